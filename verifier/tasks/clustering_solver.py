"""Answer PAN's clustering problems with `compare`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import override

import numpy as np

from verifier import limits
from verifier.engine.selection import Selection
from verifier.errors import InputError, Warn
from verifier.formats.conversations.selection import SpeakerNames
from verifier.formats.corpora.clustering import Link, encode_answer, read_problem
from verifier.formats.corpora.collected import CollectedDocument
from verifier.formats.corpora.task_sets import ProblemLocation, select_readable
from verifier.tasks.compare import compare
from verifier.tasks.compared import Compared
from verifier.tasks.solver import Solution, Solver


@dataclass(frozen=True)
class ClusteringAnswer:
    id: str
    clusters: list[list[str]]
    links: list[Link] = field(repr=False)  # the highest score first

    def encode(self) -> list[bytes]:
        return encode_answer(self.clusters, self.links)


type _Batch = tuple[str, dict[str, str | None]]


@dataclass(frozen=True)
class ClusteringSolver(Solver[_Batch, ClusteringAnswer]):
    selection: Selection
    encoding: str
    speaker_names: SpeakerNames

    @override
    def read_batches(self, problems: Sequence[ProblemLocation], warn: Warn) -> Iterator[_Batch]:
        return ((problem.id, read_problem(problem, self.encoding, self.speaker_names, warn)) for problem in problems)

    @override
    def solve_batch(self, batch: _Batch) -> list[Solution[ClusteringAnswer]]:
        id, texts = batch
        documents = [CollectedDocument(name, None, text) for name, text in select_readable(texts).items()]
        singletons = ClusteringAnswer(id, [[name] for name in texts], [])
        if len(documents) < 2:
            return [Solution(singletons, bool(documents))]
        try:
            compared = compare(self.selection, documents)
        except InputError as error:
            return [Solution(singletons, False, fault=str(error))]
        clusters = [*compared.groups, *([name] for name, text in texts.items() if text is None)]
        notices = tuple(
            (notice.kind, f"{id}/{name}")
            for names, notice in compared.warnings
            for name in names
            if notice.kind != "too-short"  # such a text is grouped all the same
        )
        return [Solution(ClusteringAnswer(id, clusters, rank_links(compared)), True, compared.models, notices)]

    @override
    def get_signature(self, model_names: Iterable[str]) -> str:
        return self.selection.signature(model_names, encoding=self.encoding)


def rank_links(compared: Compared) -> list[Link]:
    """Return the pairs of documents by the mean of their score and the likeness at which the dendrogram joins them.

    The likeness orders the pairs that have no score of their own, and the score orders the pairs of one join.
    """
    names = compared.documents
    likeness, members = np.zeros(compared.scores.shape), {index: [index] for index in range(len(names))}
    for number, (first, second, value) in enumerate(compared.tree, len(names)):
        left, right = members.pop(first), members.pop(second)
        likeness[np.ix_(left, right)] = likeness[np.ix_(right, left)] = value
        members[number] = left + right
    rows, columns = np.triu_indices(len(names), 1)
    scores = (likeness + compared.scores)[rows, columns] / 2
    order = np.argsort(-scores, kind="stable")[: limits.MAX_LINK_COUNT]
    return [Link(names[rows[index]], names[columns[index]], round(float(scores[index]), 5)) for index in order]
