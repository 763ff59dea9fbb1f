"""Answer the problems of a style-change, attribution or clustering dataset as a stream, on one core or several."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from typing import NamedTuple, Protocol

from verifier.errors import Unreadable, Warn
from verifier.formats.corpora.task_sets import ProblemLocation
lazy from verifier.engine.workers import map_in_workers


class TaskAnswer(Protocol):
    @property
    def id(self) -> str: ...

    def encode(self) -> list[bytes]:
        """Return the contents of the files that `get_answer_files` names."""


class Solution[Answer](NamedTuple):
    answer: Answer
    is_read: bool  # if not, `answer` is well-formed and rests on no text
    models: tuple[str, ...] = ()
    notices: tuple[tuple[str, str], ...] = ()  # the kind, and the id of the text
    fault: str | None = None  # why a problem that was read could not be answered


class Solver[Batch, Answer: TaskAnswer](ABC):
    """Files are read in the calling process, so a batch holds only plain data."""

    @abstractmethod
    def read_batches(self, problems: Sequence[ProblemLocation], warn: Warn) -> Iterator[Batch]:
        """Yield every one of `problems`, in order, and pass each fault to `warn`."""

    @abstractmethod
    def solve_batch(self, batch: Batch) -> list[Solution[Answer]]: ...

    @abstractmethod
    def get_signature(self, model_names: Iterable[str]) -> str: ...

    def solve(self, problems: Sequence[ProblemLocation], warn: Warn, jobs: int = 1) -> Generator[Solution[Answer]]:
        """Yield one solution for each of `problems`, in order. Close the generator to stop the workers early."""
        batches = self.read_batches(problems, warn)
        if jobs > 1 and len(problems) > 1:
            solved = map_in_workers(self.solve_batch, batches, jobs)
        else:
            solved = ((batch, self.solve_batch(batch)) for batch in batches)
        with closing(solved):
            for _, solutions in solved:
                for solution in solutions:
                    if solution.fault:
                        warn(Unreadable(f"{solution.answer.id}: {solution.fault}"))
                    yield solution
