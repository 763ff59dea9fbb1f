"""What the corpus readers give."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from verifier.problem import Problem


class Entry(NamedTuple):
    """A problem, or the reason why it could not be read."""

    id: str | int | None  # None where no answer can be written
    problem: Problem | None
    fault: str | None = None

    @property
    def characters(self) -> int:
        return self.problem.characters if self.problem else 0


@dataclass(frozen=True, eq=False)
class Corpus:
    name: str  # its place in a folder of corpora; empty if it is alone
    path: Path  # the folder of problems, or the file of pairs
    is_pairs: bool
    entries: Callable[[], Iterator[Entry]]  # reads them as they are asked for
    size: int | None = None
    language: str | None = None
    genre: str | None = None
