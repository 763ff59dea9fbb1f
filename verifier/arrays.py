"""Names for the array types, sums by group, and matrices of pairs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Hashes = NDArray[np.uint64]
Flags = NDArray[np.bool_]


def sums_by(groups: Ints, values: Floats | Flags, count: int = 0) -> Floats:
    """The sum of the values in each group, for at least `count` groups."""
    return np.bincount(groups, values, count).astype(float, copy=False)


def square(by_pair: Floats, count: int) -> Floats:
    """The symmetric matrix, with zeros on its diagonal, of values in the order of `triu_indices`."""
    matrix = np.zeros((count, count), by_pair.dtype)
    matrix[np.triu_indices(count, 1)] = by_pair
    return matrix + matrix.T
