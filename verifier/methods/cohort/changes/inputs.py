"""The network's inputs: rates for each unit, and for each boundary the cosines of the units and windows around it."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from verifier.arrays import Flags, Floats, Ints
from verifier.methods.cohort.changes.lexicon import SUBJECT_SIZE, Lexicon, sum_rows
from verifier.methods.cohort.changes.units import RATE_COUNT, TYPED_CLASSES, UnitBatch
from verifier.methods.cohort.features import KEY_EDGES, VIEWS

_GRID_SIZE = 3  # units on each side of a boundary whose pairs are read singly
_KERNEL_COUNT = len(VIEWS) + 1  # the last is the subject
_CONTENT_VIEWS = ("long words", "capitalised words", "word beginnings")
_CONTENT_KERNELS = [*(index for index, view in enumerate(VIEWS) if view.name in _CONTENT_VIEWS), len(VIEWS)]
# These also hold content words, or parts of them.
_MIXED_VIEWS = ("pairs of words", "clause openings", "word endings", "pairs of endings")
_PAIR_STATISTIC_COUNT, _WINDOW_STATISTIC_COUNT, _POSITION_COUNT = 5, 3, 6
UNIT_INPUT_COUNT = RATE_COUNT + 1 + SUBJECT_SIZE

type WindowSizes = tuple[int, ...]  # units on each side of a boundary; ascending from _GRID_SIZE or more


class Evidence(IntEnum):
    """What a detector may read. Each includes those before it."""

    STYLE = 0  # the views without content words
    SHARED_WORDS = 1  # how many words the units share, but not which
    ALL = 2  # the subject, embeddings of all words, and the form of quotes and dashes


class Inputs(NamedTuple):
    units: Floats  # unit × UNIT_INPUT_COUNT
    boundaries: Floats  # boundary × `count_boundary_inputs`
    left_units: Ints  # for each boundary, the index of the unit before it
    documents: Ints  # for each boundary, the index of its document
    embedded: tuple[Ints, Ints, Floats]  # as `Lexicon.find_embedded` returns


def build_inputs(batch: UnitBatch, lexicon: Lexicon, window_sizes: WindowSizes) -> Inputs:
    """Each document of `batch` must have at least two units."""
    sizes = np.bincount(batch.documents)
    left = (batch.documents[:-1] == batch.documents[1:]).nonzero()[0]
    documents = batch.documents.take(left)
    before = left + 1 - (sizes.cumsum() - sizes).take(documents)
    after = sizes.take(documents) - before
    subjects = lexicon.compute_subjects(batch)
    products, cosines = _compute_cosines(batch, lexicon, subjects, 2 * window_sizes[-1] - 1)
    counts = np.column_stack([batch.counts, batch.token_counts.astype(np.float32)])
    cosine_sums = np.concatenate([0 * cosines[:1], cosines.cumsum(axis=0)])
    windows = [_compare_windows(cosine_sums, counts, left, before, after, size) for size in window_sizes]
    document_means = sum_rows(windows[0][:, :_KERNEL_COUNT], documents, len(sizes)) / (sizes - 1)[:, None]

    # left offset × right offset × boundary × kernel; a pair that leaves the document has a cosine of zero
    offsets = np.arange(_GRID_SIZE)[:, None]
    grid = cosines[offsets[:, None] + offsets, (left - offsets).clip(0)[:, None]] * (offsets < before)[:, None, :, None]
    statistics = [grid[0, 0], grid[1, 0], grid[0, 1], document_means[documents], np.log1p(products[left])]
    content = grid[..., _CONTENT_KERNELS].transpose(2, 0, 1, 3).reshape(len(left), -1)
    rates = _compute_rates(counts)
    left_rates, right_rates = rates[left], rates[left + 1]
    gaps = [abs(left_rates - right_rates), np.minimum(left_rates, right_rates)]
    positions = [np.log(before), np.log(after), np.log(before + after), before == 1, after == 1, 1 / (before + after)]
    return Inputs(
        np.hstack([rates, np.log1p(counts[:, -1:]), subjects]),
        np.hstack([*statistics, content, *gaps, *windows, np.column_stack(positions)], dtype=np.float32),
        left,
        documents,
        lexicon.find_embedded(batch),
    )


def find_read_inputs(window_sizes: WindowSizes, evidence: Evidence) -> tuple[Flags, Flags]:
    """Return which unit inputs and which boundary inputs `evidence` allows."""
    has_words, has_all = evidence >= Evidence.SHARED_WORDS, evidence >= Evidence.ALL
    kernels = [*(has_words or view.name not in (*_CONTENT_VIEWS, *_MIXED_VIEWS) for view in VIEWS), has_all]
    rates = [has_all or index > len(TYPED_CLASSES) for index in range(RATE_COUNT)]
    pairs = kernels * _PAIR_STATISTIC_COUNT + [kernels[index] for index in _CONTENT_KERNELS] * _GRID_SIZE**2 + rates * 2
    windows = (kernels * _WINDOW_STATISTIC_COUNT + rates) * len(window_sizes)
    return np.array(rates + [True] + [has_all] * SUBJECT_SIZE), np.array(pairs + windows + [True] * _POSITION_COUNT)


def count_boundary_inputs(window_sizes: WindowSizes) -> int:
    return len(find_read_inputs(window_sizes, Evidence.ALL)[1])


def _compare_windows(cosine_sums: Floats, counts: Floats, left: Ints, before: Ints, after: Ints, size: int) -> Floats:
    """Compare up to `size` units on each side of each boundary. `cosine_sums` is cumulative in the lag, from 0.

    Return side by side: the mean cosine across the boundary; by how much the mean cosine within the left window
    exceeds that, and that within the right one; and the gap between the windows' rates.
    """
    offsets = np.arange(size)[:, None]
    left_units, right_units = (left - offsets).clip(0), (left + 1 + offsets).clip(max=len(counts) - 1)
    has_left, has_right = (offsets < before)[..., None], (offsets < after)[..., None]
    left_size, right_size = np.minimum([before, after], size).astype(np.float32)[..., None]
    left_sum = cosine_sums[offsets, left_units].sum(axis=0, where=has_left)
    right_sum = cosine_sums[size - 1 - offsets, right_units].sum(axis=0, where=has_right)
    across = (cosine_sums[offsets + size, left_units].sum(axis=0, where=has_left) - left_sum) / (left_size * right_size)
    excesses = [
        (2 * total - count * (count - 1) * across) / np.maximum(count * (count - 1), 1)
        for total, count in ((left_sum, left_size), (right_sum, right_size))
    ]
    left_rates = _compute_rates(counts[left_units].sum(axis=0, where=has_left))
    right_rates = _compute_rates(counts[right_units].sum(axis=0, where=has_right))
    return np.hstack([across, *excesses, abs(left_rates - right_rates)])


def _compute_rates(counts: Floats) -> Floats:
    """The last column of `counts` is the number of tokens."""
    rates: Floats = np.sqrt(counts[:, :-1] / (counts[:, -1:] + 4))
    return rates


def _compute_cosines(batch: UnitBatch, lexicon: Lexicon, subjects: Floats, max_lag: int) -> tuple[Floats, Floats]:
    """Return each unit's product with the next (unit × kernel), and its cosines (lag − 1 × unit × kernel).

    A unit's vector has the rarity of each feature that it holds. The views' cosines are given as square roots.
    """
    unit_count, keys, units = len(batch.documents), batch.keys, batch.key_units
    cell_count = unit_count * _KERNEL_COUNT
    cells = units * _KERNEL_COUNT + np.arange(len(VIEWS)).repeat(np.diff(keys.searchsorted(KEY_EDGES)))
    squares = np.square(lexicon.get_weights(keys))
    norms = np.sqrt(np.bincount(cells, squares, cell_count) + 1, dtype=np.float32).reshape(unit_count, -1)
    # Units of different documents are more than max_lag apart on this scale, and so are different keys.
    positions = keys.astype(np.int64) << 31 | (np.arange(unit_count) + max_lag * batch.documents).take(units)
    entries = (np.diff(positions) <= max_lag).nonzero()[0]
    positions, pair_cells, pair_squares = np.append(positions, 2**63 - 1), [], []
    for offset in range(1, max_lag + 1):
        lags = positions.take(entries + offset) - positions.take(entries)
        is_near = lags <= max_lag
        entries = entries.compress(is_near)
        pair_cells.append((lags.compress(is_near) - 1) * cell_count + cells.take(entries))
        pair_squares.append(squares.take(entries))
    sums = np.bincount(np.concatenate(pair_cells), np.concatenate(pair_squares), max_lag * cell_count)
    products = sums.astype(np.float32).reshape(max_lag, unit_count, _KERNEL_COUNT)
    others = np.arange(unit_count) + np.arange(1, max_lag + 1)[:, None]
    cosines = np.sqrt(products / (norms * norms.take(others, axis=0, mode="clip")))
    is_inside = np.append(batch.documents, -1).take(others, mode="clip") == batch.documents
    cosines[..., -1] = np.vecdot(subjects, subjects.take(others, axis=0, mode="clip")) * is_inside
    return products[0], cosines
