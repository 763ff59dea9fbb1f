"""Folds of style-change documents that keep shared text on one side."""

from collections import Counter, defaultdict
from collections.abc import Sequence

_MIN_SHARED_LENGTH = 40  # characters; a shorter unit recurs by chance
_MAX_SHARED_DOCUMENT_COUNT = 20  # a unit in more documents is boilerplate, which any new document may hold too


def find_shared_units(documents: Sequence[Sequence[str]]) -> list[set[str]]:
    """Return for each document the units that it shares with another, except short ones and boilerplate."""
    unit_sets = [{unit.strip() for unit in units if len(unit) >= _MIN_SHARED_LENGTH} for units in documents]
    counts = Counter(unit for units in unit_sets for unit in units)
    return [{unit for unit in units if 1 < counts[unit] <= _MAX_SHARED_DOCUMENT_COUNT} for units in unit_sets]


def split_folds(shared_units: Sequence[set[str]], fold_count: int) -> list[list[int]]:
    """Return the documents' indices in folds of equal size, with linked documents together as far as that allows."""
    holders, order = defaultdict(list), dict[int, None]()
    for index, units in enumerate(shared_units):
        for unit in units:
            holders[unit].append(index)
    for start in range(len(shared_units)):
        stack = [start]
        while stack:
            if (index := stack.pop()) not in order:
                order[index] = None
                stack += sorted(other for unit in shared_units[index] for other in holders.pop(unit, ()))
    indices, size = list(order), len(order)
    return [indices[size * fold // fold_count : size * (fold + 1) // fold_count] for fold in range(fold_count)]


def find_independent(shared_units: Sequence[set[str]], held_out: Sequence[int]) -> list[int]:
    """Return the indices of the documents that are not in `held_out`, and share no unit with one that is."""
    indices, units = set(held_out), {unit for index in held_out for unit in shared_units[index]}
    return [index for index, own in enumerate(shared_units) if index not in indices and units.isdisjoint(own)]
