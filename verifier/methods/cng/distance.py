"""The Common N-Gram dissimilarity of Kešelj et al., between all documents of a problem at once.

One sort serves several n-gram orders, since keys sorted by their longest n-gram are sorted by each prefix too.
A row is one document at one order: its sorted keys, in which each distinct n-gram is a run.
"""

from collections.abc import Iterator, Sequence
from itertools import batched

import numpy as np

from verifier.arrays import Flags, Floats, Hashes, Ints
from verifier.methods.cng.ngram_keys import NgramKeys, build_ngram_keys

_MAX_BATCH_SIZE = 1 << 18  # array elements for the orders that are processed together


def compute_distances(documents: Ints, orders: Sequence[int], profile_lengths: Sequence[int]) -> Iterator[Floats]:
    """Yield D as (order, profile length, document, document), for successive batches of `orders`. Both ascend.

    D(P1, P2) = Σ (2 (f1 − f2) / (f1 + f2))² over the union of the profiles. An n-gram in only one adds 4,
    so D = 8 L − Σ (8 − term) over the n-grams in both. Of equally frequent n-grams, the lower key goes first.
    """
    if not documents.size:
        yield np.zeros((len(orders), len(profile_lengths), len(documents), len(documents)))
        return
    for ngram_keys in build_ngram_keys(documents, orders):
        yield from _compute_key_distances(ngram_keys, np.array(profile_lengths))


def _compute_key_distances(ngram_keys: NgramKeys, profile_lengths: Ints) -> Iterator[Floats]:
    document_count, token_count = ngram_keys.keys.shape
    key_count = ngram_keys.keys.size
    token_mask = np.uint64((1 << ngram_keys.token_bits) - 1)
    changes, document_changes, document_indices, padded, padded_keys = _sort_keys(
        ngram_keys.keys, token_mask << ngram_keys.shifts[-1]
    )
    batch_size = max(1, _MAX_BATCH_SIZE // (key_count + document_count**2 * len(profile_lengths)))
    for batch in batched(ngram_keys.shifts, batch_size, strict=False):
        shifts = np.array(batch)[:, None]
        is_ngram = np.ones((len(shifts), key_count), bool)
        is_ngram[:, padded] = padded_keys & token_mask << shifts != 0
        counts, memberships, lengths = _build_profiles(
            _find_run_starts(document_changes, shifts),
            is_ngram.reshape(len(shifts), document_count, -1),
            profile_lengths,
        )

        # Each n-gram's first key and its profile entries, unless the first key is all there is.
        is_start = _find_run_starts(changes, shifts)
        is_entry = (memberships > 0).reshape(len(shifts), -1).take(document_indices, axis=1).ravel()
        entries = np.append((is_entry | is_start[:-1]) > (is_start[:-1] & is_start[1:]), True).nonzero()[0]
        is_first = is_start.take(entries)
        entries = entries[:-1].compress(~(is_first[:-1] & is_first[1:]))
        order_starts = entries // key_count * key_count
        indices = document_indices.take(entries - order_starts) + order_starts
        overlaps = _sum_overlaps(
            is_start.take(entries),
            indices // token_count,
            counts.take(indices).astype(float),
            memberships.take(indices),
            (len(shifts), document_count, document_count, len(profile_lengths)),
        )
        distances = 8.0 * lengths[:, :, None, None] - overlaps - overlaps.swapaxes(2, 3)
        yield distances * (1 - np.eye(document_count))


def _sort_keys(keys: Hashes, last_token_mask: np.uint64) -> tuple[Hashes, Hashes, Ints, Ints, Hashes]:
    """Sort `keys` globally and within each document.

    Return `_xor_previous` of both orderings, each key's index in the second by its index in the first, and the indices
    in the second and the values of the keys that end in padding.
    """
    document_count, token_count = keys.shape
    keys = np.sort(keys, axis=None)
    owner_mask = np.uint64((1 << (document_count - 1).bit_length()) - 1)
    by_document = (keys & owner_mask).astype(np.min_scalar_type(document_count)).argsort(kind="stable")
    document_indices = np.empty_like(by_document)
    document_indices[by_document] = np.arange(keys.size)
    changes, keys = _xor_previous(keys, keys.size), keys.take(by_document)
    padded = (keys & last_token_mask == 0).nonzero()[0]
    return changes, _xor_previous(keys, token_count), document_indices, padded, keys.take(padded)


def _xor_previous(keys: Hashes, row_length: int) -> Hashes:
    """Return each key XOR its predecessor, with all bits set at the start of each row."""
    changes = np.empty_like(keys)
    np.bitwise_xor(keys[1:], keys[:-1], out=changes[1:])
    changes[::row_length] = ~np.uint64(0)
    return changes


def _find_run_starts(changes: Hashes, shifts: Hashes) -> Flags:
    """Return whether a new n-gram starts at each key, for each of `shifts` in turn, followed by one True."""
    is_start = np.ones(len(shifts) * len(changes) + 1, bool)
    np.greater_equal(changes, np.uint64(1) << shifts, out=is_start[:-1].reshape(len(shifts), -1))
    return is_start


def _build_profiles(is_start: Flags, is_ngram: Flags, profile_lengths: Ints) -> tuple[Ints, Ints, Ints]:
    """Return n-gram counts, memberships, and the profile lengths reached as (order, profile).

    A membership is the number of profiles that hold an n-gram. It and the count are stored at the start of its run.
    `is_ngram` has the shape (order, document, position). Only repeated n-grams need sorting by frequency:
    those that occur once follow them in key order.
    """
    order_count, document_count, token_count = is_ngram.shape
    is_single = is_start[:-1] & is_start[1:] & is_ngram.ravel()
    singles = np.append(is_single, True).nonzero()[0]
    run_edges = (is_start[:-1] != is_start[1:]).nonzero()[0]
    repeats = run_edges[::2].copy()
    repeat_counts = run_edges[1::2] - repeats + 1

    row_edges = np.arange(0, is_start.size, token_count)
    single_edges, repeat_edges = singles.searchsorted(row_edges)[:, None], repeats.searchsorted(row_edges)[:, None]
    row_repeats = repeat_edges[1:] - repeat_edges[:-1]
    distinct_counts = (single_edges[1:] - single_edges[:-1] + row_repeats).reshape(order_count, -1)
    lengths = np.minimum(profile_lengths, distinct_counts.min(axis=1, keepdims=True))
    row_lengths = lengths.repeat(document_count, axis=0)
    repeat_lengths = np.minimum(row_lengths, row_repeats)

    single_ends = np.minimum(singles.take(single_edges[:-1] + row_lengths - repeat_lengths), row_edges[1:, None])
    memberships = _count_memberships(row_edges[:, None], single_ends)
    memberships *= is_single

    index_bits, count_bits = token_count.bit_length(), int(repeat_counts.max(initial=0)).bit_length()
    row_starts = row_edges[:-1].repeat(row_repeats.ravel())
    sort_keys = ((row_starts // token_count << count_bits) - repeat_counts << index_bits) + repeats - row_starts
    if len(row_edges) << count_bits + index_bits < 2**31:
        sort_keys = sort_keys.astype(np.int32)  # sorts twice as fast
    sort_keys.sort()
    by_frequency = (sort_keys & (1 << index_bits) - 1) + row_starts
    memberships[by_frequency] = _count_memberships(repeat_edges, repeat_edges[:-1] + repeat_lengths)

    counts = np.ones(is_single.size, np.min_scalar_type(token_count))
    counts[repeats] = repeat_counts
    return counts, memberships, lengths


def _count_memberships(row_edges: Ints, profile_ends: Ints) -> Ints:
    """Return, for each index up to `row_edges[-1]`, how many of its row's `profile_ends` lie after it."""
    edges = np.concatenate([row_edges[:-1], profile_ends, row_edges[1:]], axis=1)
    memberships = np.empty((len(edges), edges.shape[1] - 1), np.min_scalar_type(edges.shape[1]))
    memberships[:] = np.arange(profile_ends.shape[1], -1, -1)
    return memberships.repeat((edges[:, 1:] - edges[:, :-1]).ravel())


def _sum_overlaps(is_start: Flags, rows: Ints, counts: Floats, memberships: Ints, shape: tuple[int, ...]) -> Floats:
    """Return Σ (8 − term) as (order, profile, document, document), with each shared n-gram on one side of the diagonal.

    `shape` is (order, document, document, profile). An n-gram's entries run from one `is_start` to the next.
    """
    order_count, document_count, _, profile_count = shape
    bin_count = profile_count + 1  # by the shortest profile that has the n-gram in both documents; the last bin is none
    sums = np.zeros(order_count * document_count**2 * bin_count)
    row_cells = rows * (document_count * bin_count) + profile_count
    column_cells = np.tile(np.arange(document_count) * bin_count, order_count).take(rows)
    first, offset = (~is_start[1:]).nonzero()[0], 1
    while len(first):
        f1, f2 = counts.take(first), counts[offset:].take(first)
        cells = row_cells.take(first) + column_cells[offset:].take(first)
        cells -= np.minimum(memberships[:-offset], memberships[offset:]).take(first)
        sums += np.bincount(cells, 2 - np.square((f1 - f2) / (f1 + f2)), len(sums))
        first, offset = first[:-1].compress(first[1:] == first[:-1] + 1), offset + 1
    overlaps: Floats = 4 * sums.reshape(*shape[:-1], bin_count)[..., :-1].cumsum(axis=3).transpose(0, 3, 1, 2)
    return overlaps
