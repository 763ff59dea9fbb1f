"""What a detector has learned about single features without labels: their rarity, and the subjects of words."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from verifier.arrays import Floats, Ints
from verifier.methods.cohort.changes.units import UnitBatch
from verifier.methods.cohort.features import HASH_BITS, KEY_EDGES

RARITY_BITS, RARITY_STEPS = 19, 4  # the table's size, and its steps for each nat
SUBJECT_SIZE = 64
_TABLE_BITS = 21
WORD_KEY_STOP = KEY_EDGES[3]  # the first three views hold single words


class RowTable:
    """Finds keys in any order and with repeats, unlike `KeyTable`. Of two `keys` in one slot, one is never found."""

    def __init__(self, keys: Ints) -> None:
        self._keys, self._rows = keys, np.zeros(2**_TABLE_BITS, np.min_scalar_type(len(keys)))
        self._rows[get_slots(keys, _TABLE_BITS)] = np.arange(len(keys))

    def match(self, keys: Ints) -> tuple[Ints, Ints]:
        """Return the indices of those of `keys` that the table has, and their rows."""
        rows = self._rows.take(get_slots(keys, _TABLE_BITS)).astype(np.intp)
        entries = (self._keys.take(rows) == keys).nonzero()[0]
        return entries, rows.take(entries)


@dataclass(frozen=True, eq=False)
class Lexicon:
    rarities: Ints  # for each slot of `get_slots`, the inverse document frequency in RARITY_STEPS
    words: Ints  # distinct results of `get_word_hashes`
    subjects: Ints  # word × SUBJECT_SIZE, in 8 bits
    embedded_keys: Ints  # distinct keys, one for each row of the network's embeddings

    def get_weights(self, keys: Ints) -> Floats:
        return np.divide(self.rarities.take(get_slots(keys, RARITY_BITS)), RARITY_STEPS, dtype=np.float32)

    def compute_subjects(self, batch: UnitBatch) -> Floats:
        """Return unit × SUBJECT_SIZE: the direction of the sum of each unit's word vectors."""
        entries, rows = self._word_table.match(get_word_hashes(batch))
        units, rows = sort_by_unit(batch.key_units.take(entries), rows)
        sums = sum_rows(self._subjects.take(rows, axis=0), units, len(batch.documents))
        directions: Floats = sums / np.sqrt(np.vecdot(sums, sums) + 1)[:, None]
        return directions

    def find_embedded(self, batch: UnitBatch) -> tuple[Ints, Ints, Floats]:
        """Return the unit, the embedding's row and the weight of each embedded feature, by ascending unit."""
        token_keys = batch.keys[: batch.keys.searchsorted(KEY_EDGES[4])]
        entries, rows = self._embedded_table.match(np.append(token_keys, batch.edge_keys))
        edge_units = np.arange(len(batch.documents)).repeat(batch.edge_keys.shape[1])
        units, rows = sort_by_unit(np.append(batch.key_units[: len(token_keys)], edge_units).take(entries), rows)
        scales = (batch.token_counts.astype(np.float32) + 4) ** -0.5 * 2
        return units, rows, np.where(self.embedded_keys.take(rows) < KEY_EDGES[-1], scales.take(units), 1)

    @cached_property
    def _word_table(self) -> RowTable:
        return RowTable(self.words)

    @cached_property
    def _embedded_table(self) -> RowTable:
        return RowTable(self.embedded_keys)

    @cached_property
    def _subjects(self) -> Floats:
        return self.subjects.astype(np.float32)


def get_slots(keys: Ints, bit_count: int) -> Ints:
    slots: Ints = keys * np.uint32(0x9E3779B1) >> 32 - bit_count
    return slots


def get_word_hashes(batch: UnitBatch) -> Ints:
    """Return the hash without the class, and so without letter case, of the first of `batch.keys`: the words."""
    hashes: Ints = batch.keys[: batch.keys.searchsorted(WORD_KEY_STOP)] & np.uint32(2**HASH_BITS - 1)
    return hashes


def sort_by_unit(units: Ints, rows: Ints) -> tuple[Ints, Ints]:
    packed = np.sort(units << 32 | rows)
    return packed >> 32, packed & 2**32 - 1


def sum_rows(values: Floats, groups: Ints, group_count: int) -> Floats:
    """Return the sum of the rows of `values` in each group. `groups` is ascending."""
    edges = groups.searchsorted(np.arange(group_count + 1))
    is_filled, sums = edges[:-1] < edges[1:], np.zeros((group_count, values.shape[1]), np.float32)
    sums[is_filled] = np.add.reduceat(values, edges[:-1][is_filled])
    return sums
