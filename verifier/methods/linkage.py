"""Average linkage, and B-cubed to measure a grouping by."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from verifier.arrays import Floats, Ints


class Merge(NamedTuple):
    """One join in a tree of n texts, which are numbered from 0. The k-th join has the number n + k, as in SciPy."""

    first: int
    second: int
    likeness: float  # the mean over the pairs that it brings together


def average_linkage(likeness: Floats) -> list[Merge]:
    """The joins, the closest first, by the nearest-neighbour chain: time and memory grow with the number of pairs."""
    left, sizes = likeness.astype(float), np.ones(len(likeness))
    np.fill_diagonal(left, -np.inf)
    chain: list[int] = []
    joins: list[Merge] = []
    while len(joins) < len(left) - 1:
        chain = chain or [int(sizes.argmax())]
        last = chain[-1]
        nearest = int(left[last].argmax())
        if len(chain) < 2 or left[last, nearest] > left[last, chain[-2]]:
            chain.append(nearest)
            continue
        kept, gone = sorted((chain.pop(), chain.pop()))
        joins.append(Merge(kept, gone, round(float(left[kept, gone]), 9)))
        total = sizes[kept] + sizes[gone]
        left[kept] = left[:, kept] = (sizes[kept] * left[kept] + sizes[gone] * left[gone]) / total
        left[gone] = left[:, gone] = -np.inf
        sizes[kept], sizes[gone] = total, 0
    return _numbered(sorted(joins, key=lambda join: -join.likeness))


def _numbered(joins: Sequence[Merge]) -> list[Merge]:
    """From joins that name each cluster by one of its texts."""
    cluster_of, merges = np.arange(len(joins) + 1), []
    for number, (first, second, likeness) in enumerate(joins, len(cluster_of)):
        merges.append(Merge(int(cluster_of[first]), int(cluster_of[second]), likeness))
        cluster_of[(cluster_of == merges[-1].first) | (cluster_of == merges[-1].second)] = number
    return merges


def compute_b_cubed(groups: Ints, authors: Ints) -> tuple[float, float]:
    """Return B-cubed F and precision (Amigó et al., 2009), given each text's group and author as indices.

    A text's precision is the share of its group that is by its author, and its recall the share of its author's
    texts that are in its group.
    """
    cells = groups * (authors.max() + 1) + authors
    shared, group_sizes, author_sizes = (np.bincount(labels)[labels] for labels in (cells, groups, authors))
    precision, recall = float(np.mean(shared / group_sizes)), float(np.mean(shared / author_sizes))
    return 2 * precision * recall / (precision + recall), precision
