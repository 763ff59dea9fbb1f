"""Ensembles of one-class classifiers (Jankowska, Kešelj and Milios, PAN 2014)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple, Self
from weakref import WeakKeyDictionary

import numpy as np

from verifier.arrays import Flags, Floats, Ints
from verifier.data.labelled import LabelledCorpus, problems_and_labels
from verifier.data.screening import ScreenedProblem, is_long
from verifier.evaluate.measures import area_under_curve
from verifier.methods.checks import checked_array, require, require_problems
from verifier.methods.cng.distance import compute_distances
from verifier.methods.logistic import logit
from verifier.methods.protocol import Comparison, Judgement, Method
from verifier.problem import UNDECIDED
from verifier.sequences import evenly
from verifier.text.text import Span, Text


class Classifier(NamedTuple):
    tokens: str  # "char" or "word"
    n: int
    profile_length: int


POOL = tuple(
    Classifier(tokens, n, length)
    for tokens, orders in (("char", range(3, 11)), ("word", range(1, 7)))
    for n in orders
    for length in (200, 500, 1000, 1500, 2000, 2500, 3000)
)
MEMBER_COUNT = 31
CUTOFF = 0.2
MAX_KNOWN_COUNT = 200  # the cost is quadratic, so more are sampled evenly
_MAX_CLASSIFIER = Classifier("", 100, 10**7)
_MAX_MEMBER_COUNT = 1000
_MIN_DISTANCE = 1e-9

_pool_ratios: WeakKeyDictionary[ScreenedProblem, Floats] = WeakKeyDictionary()  # the folds train on the same problems


def compute_mean_ratios(known: Sequence[Text], questioned: Text, classifiers: Sequence[Classifier]) -> Floats:
    """Return M for each of `classifiers`: the mean over `known` d of D(d, questioned) / max D(d, other known).

    M is NaN where one of those maxima is zero.
    """
    ratios = np.empty(len(classifiers))
    for tokens, orders, profile_lengths, member_indices, cells in _group_classifiers(tuple(classifiers)):
        documents = _stack_documents(known, questioned, tokens)
        ratio_batches = []
        for distances in compute_distances(documents, orders, profile_lengths):
            max_distances = distances[..., :-1, :-1].max(axis=-1)
            ratio_batches.append(
                distances[..., :-1, -1] / np.where(max_distances > _MIN_DISTANCE, max_distances, np.nan)
            )
        ratios[member_indices] = np.concatenate(ratio_batches).mean(axis=-1).take(cells)
    return ratios


class _ClassifierGroup(NamedTuple):
    """The classifiers of one token kind, as cells of the grid of `orders` × `profile_lengths`."""

    tokens: str
    orders: list[int]
    profile_lengths: list[int]
    member_indices: list[int]
    cells: list[int]


@lru_cache
def _group_classifiers(classifiers: tuple[Classifier, ...]) -> list[_ClassifierGroup]:
    groups = []
    for tokens in {classifier.tokens for classifier in classifiers}:
        members = {index: member for index, member in enumerate(classifiers) if member.tokens == tokens}
        orders = sorted({member.n for member in members.values()})
        lengths = sorted({member.profile_length for member in members.values()})
        cells = [orders.index(n) * len(lengths) + lengths.index(length) for _, n, length in members.values()]
        groups.append(_ClassifierGroup(tokens, orders, lengths, list(members), cells))
    return groups


def _stack_documents(known: Sequence[Text], questioned: Text, tokens: str) -> Ints:
    """Return a row of `tokens` per document, `questioned` last, truncated to the shortest. One `known` is halved."""
    known = list(filter(is_long, known)) or known  # a short text would truncate all the others
    texts = (*evenly(known, MAX_KNOWN_COUNT), questioned)
    rows = [text.codes if tokens == "char" else text.words for text in texts]
    if len(rows) == 2:
        half = len(rows[0]) // 2
        rows[:1] = rows[0][:half], rows[0][half:]
    min_length = min(map(len, rows))
    return np.array([row[:min_length] for row in rows])


def best_threshold(ratios: Floats, labels: Flags) -> tuple[float, float]:
    """Return the most accurate threshold, midway between two `ratios`, and its accuracy. Ties go to the median one."""
    values = np.unique(ratios)
    thresholds = np.concatenate([values[:1] - 1e-6, (values[1:] + values[:-1]) / 2, values[-1:] + 1e-6])
    same, different = np.sort(ratios[labels]), np.sort(ratios[~labels])
    correct_counts = same.searchsorted(thresholds) + len(different) - different.searchsorted(thresholds)
    best_indices = (correct_counts == correct_counts.max()).nonzero()[0]
    return float(thresholds[best_indices[len(best_indices) // 2]]), float(correct_counts.max() / len(labels))


@dataclass(frozen=True)
class CngEnsemble(Method[Text]):
    name: ClassVar[str] = "cng"
    classifiers: tuple[Classifier, ...]
    threshold: float
    cutoff: float = CUTOFF
    records: tuple[Mapping[str, Any], ...] = ()  # each member's figures on the training data

    @classmethod
    def fit(cls, corpora: Sequence[LabelledCorpus]) -> Self:
        require_problems(corpora, fewest=1)
        problems, labels = problems_and_labels(corpora)
        for problem in problems:
            if problem not in _pool_ratios:
                _pool_ratios[problem] = compute_mean_ratios(problem.known, problem.questioned, POOL)
        ratios = np.nan_to_num([_pool_ratios[problem] for problem in problems], nan=1.0).round(12).T
        aucs = np.array([area_under_curve(labels, -row) for row in ratios])
        best_indices = np.argsort(-aucs, kind="stable")[:MEMBER_COUNT]
        thresholds, accuracies = zip(*(best_threshold(ratios[member], labels) for member in best_indices), strict=True)
        records = (
            {"training_auc": round(float(auc), 4), "training_accuracy": round(accuracy, 4)}
            for auc, accuracy in zip(aucs[best_indices], accuracies, strict=True)
        )
        return cls(
            tuple(POOL[member] for member in best_indices),
            round(float(np.mean(thresholds)), 6),
            CUTOFF,
            tuple(records),
        )

    def represent(self, spans: Sequence[Span]) -> list[Text]:
        """Return the text of each of `spans`. Profiles depend on the comparison, which truncates its documents."""
        return [span.as_text() for span in spans]

    def compare(self, comparisons: Sequence[Comparison[Text]]) -> list[Judgement]:
        """Score each of `comparisons` as the mean of clip(0.5 + (θ − M) / (2 · cutoff), 0, 1); a NaN M is 0.5."""
        ratios = np.array(
            [compute_mean_ratios(known, questioned, self.classifiers) for known, questioned, _ in comparisons]
        )
        votes = np.clip(UNDECIDED + (self.threshold - ratios) / (2 * self.cutoff), 0, 1)
        return [Judgement(float(logit(row.mean()))) for row in np.nan_to_num(votes, nan=UNDECIDED)]

    def state(self) -> dict[str, Any]:
        records = self.records or ({},) * len(self.classifiers)
        members = [{**member._asdict(), **record} for member, record in zip(self.classifiers, records, strict=True)]
        return {"threshold": self.threshold, "cutoff": self.cutoff, "classifiers": members}

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> Self:
        members = state["classifiers"]
        require(
            0 < len(members) <= _MAX_MEMBER_COUNT,
            f"an ensemble has 1 to {_MAX_MEMBER_COUNT} classifiers, got {len(members)}",
        )
        classifiers = tuple(Classifier(*(member[field] for field in Classifier._fields)) for member in members)
        for tokens, *sizes in classifiers:
            require(tokens in ("char", "word"), 'tokens must be "char" or "word"')
            require(
                all(
                    type(size) is int and 0 < size <= max_size
                    for size, max_size in zip(sizes, _MAX_CLASSIFIER[1:], strict=True)
                ),
                f"n must be 1 to {_MAX_CLASSIFIER.n}, and profile_length 1 to {_MAX_CLASSIFIER.profile_length}",
            )
        threshold, cutoff = checked_array([state["threshold"], state["cutoff"]], 2).tolist()
        require(cutoff > 1e-9, f"the cutoff must be positive, got {cutoff}")
        records = ({key: value for key, value in member.items() if key not in Classifier._fields} for member in members)
        return cls(classifiers, threshold, cutoff, tuple(records))
