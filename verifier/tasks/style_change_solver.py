"""Answer PAN's style-change problems with a style-change model."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple, override

from verifier.engine.catalog import STYLE_CHANGE
from verifier.engine.signature import signature
from verifier.errors import Warn
from verifier.formats.corpora.style_change import encode_answer, get_level, read_units
from verifier.formats.corpora.task_sets import ProblemLocation
from verifier.sequences import problem_batches
from verifier.tasks.solver import Solution, Solver
from verifier.tasks.style_change import StyleChangeModel, load_style_change_model, predict_changes


@dataclass(frozen=True)
class StyleChangeAnswer:
    id: str
    changes: list[int]  # one for each two adjacent units
    probabilities: list[float]  # empty if the problem could not be read

    def encode(self) -> list[bytes]:
        return encode_answer(self.changes)


class _Document(NamedTuple):
    id: str
    units: list[str] | None
    boundary_count: int


type _Batch = tuple[str | None, list[_Document]]  # with the level


@dataclass(frozen=True)
class StyleChangeSolver(Solver[_Batch, StyleChangeAnswer]):
    model: StyleChangeModel | None  # without one, the level and the units choose a bundled one
    encoding: str

    @override
    def read_batches(self, problems: Sequence[ProblemLocation], warn: Warn) -> Iterator[_Batch]:
        for task_set, members in groupby(problems, attrgetter("task_set")):
            documents = (_Document(problem.id, *read_units(problem.path, self.encoding, warn)) for problem in members)
            for batch in problem_batches(documents, lambda document: sum(map(len, document.units or ()))):
                yield get_level(task_set.directory), batch

    @override
    def solve_batch(self, batch: _Batch) -> list[Solution[StyleChangeAnswer]]:
        level, documents = batch
        readable = [document.units for document in documents if document.units]
        predictions, solutions = iter(predict_changes(readable, level, self.model) if readable else ()), []
        for id, units, boundary_count in documents:
            if units:
                prediction = next(predictions)
                answer = StyleChangeAnswer(id, prediction.changes, prediction.probabilities)
                solutions.append(Solution(answer, True, (prediction.model,)))
            else:
                solutions.append(Solution(StyleChangeAnswer(id, [0] * boundary_count, []), False))
        return solutions

    @override
    def get_signature(self, model_names: Iterable[str]) -> str:
        models = [self.model] if self.model else [load_style_change_model(name) for name in sorted(model_names)]
        return signature(STYLE_CHANGE, models, encoding=self.encoding)
