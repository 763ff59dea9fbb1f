"""64-bit hashes of spans and n-grams, the same on every machine and in every run."""

from functools import cache

import numpy as np

from verifier.arrays import Hashes, Ints

_BASE = 0x9E3779B97F4A7C15
_INVERSE = pow(_BASE, -1, 2**64)
_STEP = np.uint64(0xD6E8FEB86659FD93)
_MAX_CACHED_POWER_COUNT = 1 << 18
_HALF = np.uint64(32)


def _compute_powers(count: int) -> tuple[Hashes, ...]:
    """Return the first `count` powers of `_BASE`, and those of its inverse."""
    return tuple(np.full(count, base, np.uint64).cumprod(dtype=np.uint64) for base in (_BASE, _INVERSE))


_get_cached_powers = cache(_compute_powers)


class SpanHasher:
    """Hashes any span of a sequence from one cumulative sum: Σ value[i] · BASE^(i − start), mod 2^64."""

    def __init__(self, values: Ints) -> None:
        size = len(values)
        is_cached = size < _MAX_CACHED_POWER_COUNT
        powers, self._inverses = _get_cached_powers(1 << size.bit_length()) if is_cached else _compute_powers(size)
        self._sums = np.empty(size + 1, np.uint64)
        self._sums[0] = 0
        np.multiply(values, powers[:size], out=self._sums[1:], dtype=np.uint64, casting="unsafe")
        self._sums.cumsum(out=self._sums)

    def spans(self, starts: Ints, ends: Ints) -> Hashes:
        sums = self._sums[ends]
        sums -= self._sums[starts]
        sums *= self._inverses[starts]
        return _mix_in_place(sums)

    def windows(self, length: int) -> Hashes:
        """Hash every run of `length` values."""
        return _mix_in_place(self.sum_windows(length))

    def sum_windows(self, length: int) -> Hashes:
        """As `windows`, without the mixing, which values that are hashes themselves do not need."""
        sums = self._sums[length:] - self._sums[:-length]
        sums *= self._inverses[: len(sums)]
        return sums


def _mix_in_place(hashes: Hashes) -> Hashes:
    """Spread every bit of each hash over the others."""
    hashes *= _STEP
    hashes ^= hashes >> _HALF
    hashes *= _STEP
    return hashes


def sort_with_indices(hashes: Hashes) -> tuple[Hashes, np.uint64, Ints]:
    """Replace the low bits of `hashes` with their indices and sort in place, so equal hashes are adjacent and in order.

    Return `hashes`, the mask of the low bits, and the index of each entry whose other bits equal the next entry's.
    """
    index_mask = np.uint64((1 << len(hashes).bit_length()) - 1)
    hashes &= ~index_mask
    hashes |= np.arange(len(hashes), dtype=np.uint64)
    hashes.view(np.int64).sort()  # faster than an unsigned sort
    return hashes, index_mask, ((hashes[1:] ^ hashes[:-1]) <= index_mask).nonzero()[0]


def select_pairs(hashes: Hashes, indices: Ints) -> Hashes:
    """Return the entries of `hashes` at `indices` and those that follow them, each once."""
    is_selected = np.zeros(len(hashes), bool)
    is_selected[indices] = is_selected[indices + 1] = True
    return hashes.compress(is_selected)


def run_edges(values: Ints) -> Ints:
    """Where each run of equal values starts, and then where the last one ends."""
    is_edge = np.ones(len(values) + 1, bool)
    np.not_equal(values[1:], values[:-1], out=is_edge[1:-1])
    return is_edge.nonzero()[0]
