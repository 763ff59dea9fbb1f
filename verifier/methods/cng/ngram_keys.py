"""Integer keys that sort as the n-grams of a problem's documents do, for several n at once."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from verifier.arrays import Hashes, Ints

_KEY_BITS = 64
_MAX_TABLE_RATIO = 8  # lookup table entries per value, past which sorting ranks the values faster


class NgramKeys(NamedTuple):
    """One key for each token position. `keys >> shifts[i]` identifies the n-gram of the i-th order that starts there.

    The lowest bits hold the document index. The token at `shifts[i]` is 0 where that n-gram overruns its document.
    """

    keys: Hashes  # shape (document, position)
    shifts: Hashes
    token_bits: int


def build_ngram_keys(documents: Ints, orders: Sequence[int]) -> Iterator[NgramKeys]:
    """Yield keys for the rows of `documents`, until each of the ascending `orders` is covered.

    A key concatenates token ranks. If the highest order overflows it, its leading tokens are replaced by their rank.
    """
    document_count, token_count = documents.shape
    tokens = np.zeros((document_count, token_count + orders[-1]), np.uint32)
    tokens[:, :token_count], token_bits = _rank_values(documents)
    document_bits = (document_count - 1).bit_length()
    prefixes: Ints = tokens[:, :token_count]
    prefix_bits, prefix_length = token_bits, 1

    def extend_prefixes(length: int) -> Hashes:
        keys = prefixes.astype(np.uint64)
        for offset in range(prefix_length, length):
            keys <<= np.uint64(token_bits)
            keys |= tokens[:, offset : offset + token_count]
        return keys

    while orders:
        length = min(orders[-1], prefix_length + (_KEY_BITS - document_bits - prefix_bits) // token_bits)
        if length < orders[-1] and prefix_length < orders[0] - 1:
            prefixes, prefix_bits = _rank_values(extend_prefixes(prefix_length + 1))
            prefix_length += 1
            continue
        keys = extend_prefixes(length)
        keys <<= np.uint64(document_bits)
        keys |= np.arange(document_count, dtype=np.uint64)[:, None]
        covered = [order for order in orders if order <= length]
        shifts = np.array([document_bits + (length - order) * token_bits for order in covered], np.uint64)
        yield NgramKeys(keys, shifts, token_bits)
        orders = orders[len(covered) :]


def _rank_values(values: Ints) -> tuple[Ints, int]:
    """Return the dense rank of each of `values`, counted from 1, and the bit length of the highest rank."""
    table_size = int(values.max()) + 1
    if table_size > _MAX_TABLE_RATIO * values.size:
        distinct, ranks = np.unique(values, return_inverse=True)
        return ranks.astype(np.uint32) + 1, len(distinct).bit_length()
    indices, is_present = values.astype(np.intp), np.zeros(table_size, bool)
    is_present[indices] = True
    distinct, rank_table = is_present.nonzero()[0], np.empty(table_size, np.uint32)
    rank_table[distinct] = np.arange(1, len(distinct) + 1)
    return rank_table.take(indices), len(distinct).bit_length()
