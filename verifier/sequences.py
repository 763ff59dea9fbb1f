"""Batches and samples of sequences."""

from collections.abc import Callable, Iterable, Iterator, Sequence

# Enough that each of a model's cohorts gets a share worth a matrix product; about 50 MB in all.
_PROBLEMS = 200
_CHARACTERS = 2_000_000


def batches[T](
    items: Iterable[T], size_of: Callable[[T], int], full_size: int, most_items: int | None = None
) -> Iterator[list[T]]:
    """A batch ends with the item that brings it to `full_size`, or to `most_items`."""
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if size >= full_size or len(batch) == most_items:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def problem_batches[T](items: Iterable[T], characters_of: Callable[[T], int]) -> Iterator[list[T]]:
    return batches(items, characters_of, _CHARACTERS, _PROBLEMS)


def evenly[T](items: Sequence[T], most: int) -> Sequence[T]:
    """Take at most `most` items at even intervals, deterministically."""
    return items if len(items) <= most else [items[index * len(items) // most] for index in range(most)]
