"""Cross-validation with authors, and so texts, kept apart between the folds."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from verifier.data.folds import FEWEST_AUTHORS, Fold, can_keep_authors_apart, folds, text_folds
from verifier.data.labelled import LabelledCorpus
from verifier.engine.scoring import score_of
from verifier.errors import TrainingError, Warn
from verifier.evaluate.counts import Outcomes
from verifier.evaluate.evaluation import System
from verifier.evaluate.groups import numbered
from verifier.evaluate.matching import Matched
from verifier.evaluate.measures import MEASURES
from verifier.evaluate.presentation import system_table, with_interval
from verifier.methods.protocol import Fit
from verifier.tables import html_table


@dataclass(frozen=True)
class HeldOutAnswer:
    """One problem's score from a model that did not train on its texts. Texts go by their ids."""

    corpus: str
    id: str  # empty if the problem was posed for the fold
    fold: int
    known: tuple[str, ...]
    questioned: str
    known_author: str
    questioned_author: str
    same: bool
    score: float
    log_odds: float


@dataclass(frozen=True, repr=False)
class CrossValidation:
    answers: list[HeldOutAnswer]
    folds: int
    kept_apart: Literal["authors", "texts"]
    system: System  # the evaluator's figures, pooled and for each corpus
    signature: str = ""

    @property
    def truth(self) -> list[bool]:
        return [answer.same for answer in self.answers]

    @property
    def scores(self) -> list[float]:
        return [answer.score for answer in self.answers]

    @property
    def figures(self) -> dict[str, float | None]:
        return {key: figure.value for key, figure in self.system.pooled.figures.items()}

    @property
    def intervals(self) -> dict[str, tuple[float, float]]:
        return {key: found for key, figure in self.system.pooled.figures.items() if (found := figure.interval)}

    def as_json(self) -> dict[str, Any]:
        about = {"folds": self.folds, "kept_apart": self.kept_apart, "signature": self.signature}
        return {**self.system.as_json(), **about, "answers": [vars(answer) for answer in self.answers]}

    def __repr__(self) -> str:
        return f"{system_table(self.system)}\n\n{self._summary}"

    def _repr_html_(self) -> str:
        rows = [[key, with_interval(figure)] for key, figure in self.system.pooled.figures.items()]
        return html_table([["measure", "value"], *rows], self._summary)

    @property
    def _summary(self) -> str:
        return f"{len(self.answers):,} problems in {self.folds} folds, with {self.kept_apart} kept apart."


def cross_validate(corpora: Sequence[LabelledCorpus], fit: Fit) -> dict[str, Outcomes]:
    """Each corpus's problems, answered by models that saw nothing by their authors."""
    return {name: each.outcomes for name, each in _by_corpus(_answers(corpora, folds(corpora), fit)).items()}


def cross_validation(
    corpora: Sequence[LabelledCorpus], fit: Fit, resamples: int, seed: int, warn: Warn
) -> CrossValidation:
    """Where the authors are too few to keep apart, their texts are."""
    by_author = can_keep_authors_apart(corpora)
    splits = list(folds(corpora) if by_author else text_folds(corpora))
    if not by_author:
        warn(
            f"keeping authors apart takes {FEWEST_AUTHORS} with two or more texts, so only texts were kept apart: "
            "the figures hold among these authors, and promise too much for anyone else"
        )
    answers = _answers(corpora, splits, fit)
    system = System.of(corpora[0].name, _by_corpus(answers), MEASURES, resamples, seed)
    return CrossValidation(answers, len(splits), "authors" if by_author else "texts", system)


def _answers(corpora: Sequence[LabelledCorpus], splits: Iterable[Fold], fit: Fit) -> list[HeldOutAnswer]:
    found: list[list[HeldOutAnswer]] = [[] for _ in corpora]
    for fold, (training, held_out) in enumerate(splits, 1):
        scorer = fit(training)
        for answers, whole, part in zip(found, corpora, held_out, strict=True):
            judgements = scorer.judge(part.problems) if part.problems else []
            for problem, same, judgement in zip(part.problems, part.labels, judgements, strict=True):
                *known, questioned = (whole.text_ids.get(text.digest, text.digest) for text in problem.sources)
                known_author, questioned_author = (whole.author_names[each] for each in whole.authors_in(problem))
                answers.append(
                    HeldOutAnswer(
                        corpus=whole.name,
                        id=whole.problem_ids.get(problem, ""),
                        fold=fold,
                        known=tuple(known),
                        questioned=questioned,
                        known_author=known_author,
                        questioned_author=questioned_author,
                        same=same,
                        score=score_of(judgement.log_odds, scorer),
                        log_odds=float(judgement.log_odds),
                    )
                )
    if len({answer.same for answers in found for answer in answers}) < 2:
        raise TrainingError("cross-validation needs more authors: the folds hold problems of one class only")
    return [answer for answers in found for answer in answers]


def _by_corpus(answers: Iterable[HeldOutAnswer]) -> dict[str, Matched]:
    corpora = defaultdict(list)
    for answer in answers:
        corpora[answer.corpus].append(answer)
    return {name: _matched(own) for name, own in corpora.items()}


def _matched(answers: Sequence[HeldOutAnswer]) -> Matched:
    outcomes = Outcomes.of([each.same for each in answers], [each.score for each in answers])
    authors = numbered([(each.known_author, each.questioned_author) for each in answers])
    return Matched([each.id for each in answers], outcomes, [], [], [], authors)
