"""Sparse vectors and their cosines.

A vector has several channels over one set of keys, and the keys fall into views. In each view and channel its
values are whole numbers with a norm of about `NORM`. Sums of their products stay under 2^24, so they are exact in
single precision, and no batch size, thread count or order of summation can change a score.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from verifier.arrays import Floats, Ints
from verifier.text.hashing import run_edges

NORM = 4000
_DENSE_SHARE = 1 / 12  # a key in this share of an index's rows gets a dense column; a rarer one gets postings


type Matches = tuple[Ints, Ints]  # the indices of the keys that two ascending arrays share, in each of them


class Vector(NamedTuple):
    keys: Ints  # distinct and ascending
    values: Floats  # channel × key
    edges: Ints  # the index in `keys` at which each view starts, and then their number


def sum_by_view(values: Floats, edges: Ints) -> Floats:
    """Return channel × view sums of `values` (channel × key)."""
    is_filled = edges[:-1] < edges[1:]
    if is_filled.all():
        return np.add.reduceat(values, edges[:-1], axis=1)
    sums = np.zeros((len(values), len(edges) - 1), values.dtype)
    sums[:, is_filled] = np.add.reduceat(values, edges[:-1][is_filled], axis=1)
    return sums


def normalize_vector(keys: Ints, values: Floats, edges: Ints) -> tuple[Vector, Floats]:
    """Scale and round `values` in place. Also return their squared norms before that, as channel × view."""
    squares = sum_by_view(values * values, edges)
    values *= (NORM / np.sqrt(squares + np.float32(1e-12))).repeat(edges[1:] - edges[:-1], axis=1)
    return Vector(keys, np.rint(values, out=values), edges), squares


def add_vectors(vectors: Sequence[Vector], scales: Floats, key_edges: Ints) -> tuple[Vector, Floats]:
    """Return the direction and squared norms of Σ scale · vector / NORM. `scales` is vector × channel × view."""
    keys, columns = find_columns(np.concatenate([vector.keys for vector in vectors]))
    values, start = np.zeros((len(vectors[0].values), len(keys)), np.float32), 0
    for vector, scale in zip(vectors, (scales / NORM).astype(np.float32), strict=True):
        vector_columns = columns[start : (start := start + len(vector.keys))]
        for totals, terms in zip(values, vector.values * scale.repeat(np.diff(vector.edges), axis=1), strict=True):
            totals[vector_columns] += terms
    return normalize_vector(keys, values, keys.searchsorted(key_edges))


def find_columns(keys: Ints) -> tuple[Ints, Ints]:
    """As `np.unique(keys, return_inverse=True)`, but with one sort of packed values, which is faster."""
    packed = keys.astype(np.int64) << 31 | np.arange(len(keys))
    packed.sort()
    sorted_keys, columns = (packed >> 31).astype(np.uint32), np.empty(len(keys), np.intp)
    edges = run_edges(sorted_keys)
    columns[packed & 2**31 - 1] = np.arange(len(edges) - 1).repeat(edges[1:] - edges[:-1])
    return sorted_keys.take(edges[:-1]), columns


def match_keys(keys: Ints, other_keys: Ints) -> Matches:
    if not len(other_keys):
        return np.zeros(0, np.intp), np.zeros(0, np.intp)
    positions = other_keys.searchsorted(keys)
    indices = (other_keys.take(positions, mode="clip") == keys).nonzero()[0]
    return indices, positions.take(indices)


class KeyTable:
    """Finds keys among `keys` through a hash table, which is several times faster than `match_keys`."""

    def __init__(self, keys: Ints) -> None:
        self.keys, self._shift = keys, np.uint32(32 - min(len(keys).bit_length() + 4, 22))
        slots, indices = self._hash(keys), np.arange(len(keys))
        self._indices = np.zeros(2**32 >> int(self._shift), np.min_scalar_type(len(keys)))
        self._indices[slots] = indices
        self._indices[slots[self._indices.take(slots) != indices]] = len(keys)  # marks a slot of several keys

    def match(self, keys: Ints) -> Matches:
        """As `match_keys(keys, self.keys)`."""
        indices = self._indices.take(self._hash(keys), mode="clip").astype(np.intp)
        collided = (indices == len(self.keys)).nonzero()[0]
        indices[collided] = self.keys.searchsorted(keys.take(collided))
        entries = (self.keys.take(indices, mode="clip") == keys).nonzero()[0]
        return entries, indices.take(entries, mode="clip")

    def _hash(self, keys: Ints) -> Ints:
        slots: Ints = keys * np.uint32(0x9E3779B1) >> self._shift
        return slots


def compute_cosines(first: Vector, second: Vector) -> Floats:
    """Return channel × view."""
    first_indices, second_indices = match_keys(first.keys, second.keys)
    products = first.values.take(first_indices, axis=1, mode="clip")
    products *= second.values.take(second_indices, axis=1, mode="clip")
    cosines: Floats = sum_by_view(products, first_indices.searchsorted(first.edges)) / np.float32(NORM**2)
    return cosines


class VectorIndex:
    """Gives `compute_cosines` of any vectors with all of its rows, by matrix products."""

    def __init__(self, rows: Sequence[Vector], key_edges: Ints) -> None:
        keys, columns = find_columns(np.concatenate([row.keys for row in rows]))
        self.table = KeyTable(keys)
        row_indices = np.arange(len(rows), dtype=np.int32).repeat([len(row.keys) for row in rows])
        values, frequencies = np.concatenate([row.values for row in rows], axis=1), np.bincount(columns)
        is_dense = frequencies >= max(_DENSE_SHARE * len(rows), 3)
        self._dense_columns = np.where(is_dense, is_dense.cumsum() - 1, -1)
        self._dense_edges = keys[is_dense].searchsorted(key_edges).tolist()
        self._dense = np.zeros((len(values), np.count_nonzero(is_dense), len(rows)), np.float32)
        entries: Ints = is_dense.take(columns).nonzero()[0]
        self._dense[:, self._dense_columns.take(columns.take(entries)), row_indices.take(entries)] = values[:, entries]

        entries = (~is_dense).take(columns).nonzero()[0]
        entries = np.sort(columns.take(entries) << 31 | entries) & 2**31 - 1
        self._posting_counts = frequencies * ~is_dense
        self._posting_ends = self._posting_counts.cumsum()
        views = np.arange(len(key_edges) - 1, dtype=np.int32).repeat(np.diff(keys.searchsorted(key_edges)))
        self._posting_cells = views.take(columns.take(entries)) * len(rows) + row_indices.take(entries)
        self._posting_values = values.take(entries, axis=1)

    def compute_cosines(self, vectors: Sequence[Vector], matches: Sequence[Matches] = ()) -> Floats:
        """Return channel × view × vector × row. `matches` is `table.match` of each vector's keys, if at hand."""
        (channel_count, column_count, row_count), view_count = self._dense.shape, len(self._dense_edges) - 1
        dense = np.zeros((channel_count, len(vectors), column_count + 1), np.float32)  # the last column is discarded
        products = np.empty((channel_count, view_count, len(vectors), row_count), np.float32)
        for index, vector in enumerate(vectors):
            entries, columns = matches[index] if matches else self.table.match(vector.keys)
            dense_columns, counts = self._dense_columns.take(columns), self._posting_counts.take(columns)
            postings = np.arange(counts.sum()) + (self._posting_ends.take(columns) - counts.cumsum()).repeat(counts)
            cells = self._posting_cells.take(postings).astype(np.intp)
            for channel, values in enumerate(vector.values.take(entries, axis=1)):
                dense[channel, index, dense_columns] = values
                terms = values.repeat(counts) * self._posting_values[channel].take(postings)
                products[channel, :, index] = np.bincount(cells, terms, view_count * row_count).reshape(view_count, -1)
        for view, (start, stop) in enumerate(pairwise(self._dense_edges)):
            products[:, view] += dense[:, :, start:stop] @ self._dense[:, start:stop]
        products /= np.float32(NORM**2)
        return products
