"""From screened problems to results. Every interface scores through here."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from verifier.data.screening import ScreenedProblem
from verifier.engine.model import TrainedModel
from verifier.engine.validation import evidence_for
from verifier.methods.logistic import probability
from verifier.methods.protocol import Judgement, Method, Representations
from verifier.problem import UNDECIDED, Notice, Result
from verifier.text.cleaning import DEFAULT_CLEANING, Cleaning

_OTHER_LANGUAGE_SHRINK = 0.5


class Scoring:
    """One piece of work, in which each text is represented once for each model."""

    def __init__(
        self,
        model_for: Callable[[str], TrainedModel],
        cleaning: Cleaning = DEFAULT_CLEANING,
        judges_messages: bool = False,
    ) -> None:
        self.cleaning, self.judges_messages = cleaning, judges_messages
        self.model_for = model_for  # gives the model for a language
        self._representations: dict[TrainedModel, Representations[Any]] = {}

    def representations(self, model: TrainedModel) -> Representations[Any]:
        return self._representations.setdefault(model, Representations(model.scorer.represent))

    def results(self, problems: Sequence[ScreenedProblem], ids: Sequence[str] = ()) -> list[Result]:
        models = [self.model_for(problem.language) for problem in problems]
        groups = defaultdict(list)
        for problem, model in zip(problems, models, strict=True):
            if problem.answerable:
                groups[model].append(problem)
        judgements: dict[ScreenedProblem, Judgement] = {}
        for model, group in groups.items():
            comparisons = self.representations(model).comparisons(group)
            judgements.update(zip(group, model.scorer.judgements(comparisons), strict=True))
        return [
            result_of(problem, model, judgements.get(problem, Judgement(0.0)), id)
            for problem, model, id in zip(problems, models, ids or [""] * len(problems), strict=True)
        ]


def score_of(log_odds: float, method: Method[Any], shrink: float = 1) -> float:
    """The probability as results give it: 0.5 within the method's band, and to three decimals as in PAN's files."""
    score = probability(log_odds)
    if shrink != 1:
        score = UNDECIDED + shrink * (score - UNDECIDED)
    return UNDECIDED if abs(score - UNDECIDED) < method.undecided_band else round(score, 3)


def shrinking(model: TrainedModel, language: str) -> tuple[float, tuple[Notice, ...]]:
    """How far to draw the model's scores towards 0.5 for texts in this language, and why."""
    if model.scorer.is_calibrated or model.language in (None, language):
        return 1.0, ()
    message = f"the model is for {str(model.language).title()} and these texts are not, so the answer is less sure"
    return _OTHER_LANGUAGE_SHRINK, (Notice("poor-fit", message),)


def result_of(problem: ScreenedProblem, model: TrainedModel, judgement: Judgement, id: str = "") -> Result:
    shrink, doubts = shrinking(model, problem.language) if problem.answerable else (1.0, ())
    notices = problem.notices + judgement.notices + doubts
    score = score_of(judgement.log_odds, model.scorer, shrink)
    evidence = evidence_for(score, model.validation_for(notices), model.scorer.is_calibrated)._replace(
        **judgement.details
    )
    return Result(
        score, model.name, problem.language, evidence, notices, id, judgement.log_odds, problem.words, problem.left_out
    )
