"""Answer PAN's attribution problems with `rank`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import override

from verifier.engine.selection import Selection
from verifier.errors import InputError, Warn
from verifier.formats.conversations.selection import SpeakerNames
from verifier.formats.corpora.attribution import AttributionProblem, Authors, encode_answer, read_problem
from verifier.formats.corpora.task_sets import ProblemLocation, select_readable
from verifier.tasks.rank import Ranking, rank
from verifier.tasks.solver import Solution, Solver


@dataclass(frozen=True)
class AttributionAnswer:
    id: str
    authors: Authors  # by unknown text; None for none of the candidates
    probabilities: dict[str, dict[str, float]]  # by unknown text and candidate, where the text was judged

    def encode(self) -> list[bytes]:
        return encode_answer(self.authors)


type _Batch = tuple[str, AttributionProblem]


@dataclass(frozen=True)
class AttributionSolver(Solver[_Batch, AttributionAnswer]):
    selection: Selection
    encoding: str
    speaker_names: SpeakerNames
    closed: bool

    @override
    def read_batches(self, problems: Sequence[ProblemLocation], warn: Warn) -> Iterator[_Batch]:
        return ((problem.id, read_problem(problem, self.encoding, self.speaker_names, warn)) for problem in problems)

    @override
    def solve_batch(self, batch: _Batch) -> list[Solution[AttributionAnswer]]:
        id, problem = batch
        candidates = {name: texts for name, texts in problem.candidates.items() if texts}
        unknown = select_readable(problem.unknown)
        # A closed set's format has no way to abstain, so a text that is not judged gets the first candidate.
        default_author = next(iter(problem.candidates), None) if self.closed else None
        answer = AttributionAnswer(id, dict.fromkeys(problem.unknown, default_author), {})
        if not candidates or not unknown:
            return [Solution(answer, False)]
        try:
            rankings = rank(self.selection.scoring(), candidates, list(unknown.values()), self.closed)
        except InputError as error:
            return [Solution(answer, False, fault=str(error))]
        models, notices = set[str](), list[tuple[str, str]]()
        for name, ranking in zip(unknown, rankings, strict=True):
            models.add(ranking.results[0].model)
            notices += [(kind, f"{id}/{name}") for kind in {notice.kind for notice in ranking.results[0].warnings}]
            if ranking.is_judged:
                answer.authors[name] = choose_author(ranking)
                answer.probabilities[name] = dict(ranking.probabilities)
        return [Solution(answer, True, tuple(models), tuple(notices))]

    @override
    def get_signature(self, model_names: Iterable[str]) -> str:
        return self.selection.signature(model_names, encoding=self.encoding, closed="yes" * self.closed)


def choose_author(ranking: Ranking) -> str | None:
    """Return the most probable outcome, where None is "none of these".

    Macro-F1 costs a missed author as much as a false one, so `ranking.best`, which abstains in doubt, does not suit it.
    """
    candidate, probability = next(iter(ranking.probabilities.items()))
    return candidate if probability > ranking.none_of_these else None
