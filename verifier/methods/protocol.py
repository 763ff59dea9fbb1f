"""What every method can do: represent spans of text, and compare the representations."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import permutations
from types import MappingProxyType
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

import numpy as np

from verifier.arrays import Flags, Floats, Hashes, Ints
from verifier.data.bundled import TrainingData
from verifier.data.labelled import LabelledCorpus
from verifier.data.screening import ScreenedProblem, screen
from verifier.errors import InputError, ModelError, OutputError
from verifier.methods import GENERAL
from verifier.methods.checks import require_problems
from verifier.methods.logistic import sigmoid
from verifier.methods.pair_table import CollectionScores, PairTable
from verifier.problem import LEAST_RATIO, Notice
from verifier.sequences import batches
from verifier.text.text import Span, Text

# Situations that a model keeps a record for: texts that it fits, texts that it does not, and a background.
OWN, POOR_FIT, WITH_BACKGROUND = "own", "poor-fit", "background"

R = TypeVar("R")  # a method's representation of one span


class Comparison[R](NamedTuple):
    """Is the questioned span by the author of the known ones?"""

    known: Sequence[R]
    questioned: R
    language: str


class Judgement(NamedTuple):
    log_odds: float  # for the same author, at even prior odds; never rounded
    notices: tuple[Notice, ...] = ()
    details: Mapping[str, Any] = MappingProxyType({})  # optional fields of Evidence
    # Without the method's guard against a sure "same". Candidates are chosen, and texts grouped, by these.
    selection_log_odds: float | None = None

    def get_selection_log_odds(self) -> float:
        return self.log_odds if self.selection_log_odds is None else self.selection_log_odds


# For each questioned span, one judgement for each candidate: that they wrote it, against that none of them did.
Lineup = Callable[[Sequence[R]], list[list[Judgement]]]
Fit = Callable[[Sequence[LabelledCorpus]], "Method[Any]"]


class Recipe(NamedTuple):
    """How one bundled model is made."""

    name: str
    corpora: Sequence[LabelledCorpus]
    fit: Fit
    fit_in_folds: Fit | None = None  # for cross-validation, if `fit` has seen the corpora by another way
    # The truth and log-odds of held-out problems, by situation. Those of OWN take the place of cross-validation.
    situations: Mapping[str, tuple[Flags, Floats]] = MappingProxyType({})
    language: str | None = None  # if the corpora's problems do not show it


class Method[R](ABC):
    """A verification method with what it has learned. It touches no path, no catalog and no terminal."""

    name: ClassVar[str]
    file_suffix: ClassVar[str] = ".json"
    undecided_band: ClassVar[float] = 0.0  # a probability this near to 0.5 is given as 0.5
    is_calibrated: ClassVar[bool] = False  # whether its log-odds hold for any text, and so are the likelihood ratio
    is_pretrained: ClassVar[bool] = False  # whether `fit` builds on what the general model has learned
    judges_messages: ClassVar[bool] = False  # whether a questioned text may be as short as one message
    most_compared: ClassVar[int] = 60  # texts that `compare_all` takes

    @abstractmethod
    def represent(self, spans: Sequence[Span]) -> list[R]:
        """Do all the work that needs only one span."""

    @abstractmethod
    def compare(self, comparisons: Sequence[Comparison[R]]) -> list[Judgement]:
        """Judge each comparison as if it were alone."""

    @abstractmethod
    def fit(self, corpora: Sequence[LabelledCorpus]) -> Self:
        """A new instance, trained on the corpora."""

    def state(self) -> dict[str, Any]:
        """What a model file keeps: JSON values and, at the top level, numpy arrays."""
        raise OutputError(f"the {self.name} method cannot be saved")

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> Self:
        """Undo `state`. Raises KeyError, TypeError or ValueError for a state that could not score."""
        raise ValueError(f"the {cls.name} method cannot be loaded")

    def migrated(self, state: Mapping[str, Any]) -> Self:
        """Open a state of an earlier format version. A pretrained method is asked through its general model."""
        return self.from_state(state)

    def check_data(self, corpora: Sequence[LabelledCorpus]) -> None:
        """Raise a TrainingError that says how much is needed, if there is too little."""
        require_problems(corpora)

    def with_background(self, authors: Sequence[Sequence[Text]]) -> Self:
        """A new instance that judges against these texts by other people, which are grouped by author."""
        raise InputError(f"the {self.name} method takes no background; the default method does")

    def needs_background(self, texts: Sequence[Text]) -> bool:
        """Whether it has no other texts to judge against, and these are enough for `with_background`."""
        return False

    def compare_all(self, texts: Sequence[Text]) -> PairTable:
        """Every pair of some texts in one language. By default, the mean of judging it both ways round."""
        odds, made = np.zeros((len(texts), len(texts))), Representations(self.represent)
        for pairs in batches(permutations(range(len(texts)), 2), lambda _: 1, len(texts)):
            problems = {(a, b): each for a, b in pairs if (each := screen([texts[a]], texts[b])).answerable}
            judged = self.judgements(made.comparisons(list(problems.values()))) if problems else []
            for pair, judgement in zip(problems, judged, strict=True):
                odds[pair] = judgement.log_odds
        log_odds = (odds + odds.T)[np.triu_indices(len(texts), 1)] / 2
        token_counts = np.array([text.whole.stop for text in texts])
        return PairTable(log_odds, log_odds.copy(), np.ones(len(log_odds), bool), token_counts)

    def assess_collection(self, table: PairTable) -> CollectionScores:
        """By default, groups are joined above even odds if they are nearer to the closest pair than to the mean."""
        probabilities = sigmoid(table.selection_log_odds)
        midpoint = float(probabilities.mean() + probabilities.max()) / 2
        return CollectionScores(table.selection_log_odds, max(midpoint - 1e-6, 0.5))

    def find_misfits(self, log_odds: Floats, authors: Ints) -> Flags | None:
        """Return which texts stand out from their author's others, given the selection log-odds as text × text.

        None leaves it to each text's own verdict.
        """
        return None

    def get_naming_probability(self, candidate_count: int) -> float:
        """Return the least probability at which a candidate is named, where they are judged against each other."""
        return round(LEAST_RATIO / (LEAST_RATIO + 1), 3)

    def lineup(self, candidates: Sequence[Sequence[R]], language: str) -> Lineup[R]:
        """Prepare to attribute texts among candidates, given each one's known spans. By default each stands alone."""
        return lambda questioned: [
            self.judgements([Comparison(known, each, language) for known in candidates]) for each in questioned
        ]

    def effects(self, comparison: Comparison[R], phrases: Iterable[Hashes]) -> list[float]:
        """What each run of tokens adds to the log-odds, or nothing if the method cannot tell."""
        return []

    @classmethod
    def recipes(cls, data: TrainingData) -> Iterator[Recipe]:
        """The bundled models of a method that is not pretrained: one for each PAN corpus, and one from them all."""
        fit: Any = cls.fit  # a class method
        yield from (Recipe(corpus.name, [corpus], fit) for corpus in data.pan)
        yield Recipe(GENERAL, data.pan, fit)

    def judge(self, problems: Sequence[ScreenedProblem]) -> list[Judgement]:
        """Compare whole texts. The problems must be answerable."""
        return self.judgements(Representations(self.represent).comparisons(problems))

    def judgements(self, comparisons: Sequence[Comparison[R]]) -> list[Judgement]:
        """`compare`, checked, since the method may be a user's own."""
        found = list(self.compare(comparisons))
        if len(found) != len(comparisons) or not all(isinstance(each, Judgement) for each in found):
            raise ModelError(f"the {self.name} method's compare must give one Judgement for each comparison")
        if not all(math.isfinite(each.log_odds) for each in found):
            raise ModelError(f"the {self.name} method gave log-odds that are not finite")
        return found


class Representations[R]:
    """Remembers one method's representations, so that no span is represented twice."""

    def __init__(self, represent: Callable[[Sequence[Span]], list[R]]) -> None:
        self._represent = represent
        self._made: dict[Span, R] = {}

    def of(self, spans: Iterable[Span]) -> list[R]:
        spans = list(spans)
        if new := [span for span in dict.fromkeys(spans) if span not in self._made]:
            self._made.update(zip(new, self._represent(new), strict=True))
        return [self._made[span] for span in spans]

    def comparisons(self, problems: Sequence[ScreenedProblem]) -> list[Comparison[R]]:
        made = iter(self.of(text.whole for problem in problems for text in (*problem.known, problem.questioned)))
        return [Comparison([next(made) for _ in each.known], next(made), each.language) for each in problems]
