"""Validation on a case's own population: test the method on the background's authors, and calibrate it on them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import median_low
from typing import NamedTuple

import numpy as np

from verifier.data.population import Member, Population, Posed, Shape, authors_for, twins
from verifier.data.screening import ScreenedProblem
from verifier.engine.model import TrainedModel
from verifier.engine.recalibration import Recalibration, Scored, resampled
from verifier.engine.scoring import score_of
from verifier.engine.validation import Validation, evidence_for
from verifier.errors import InputError
from verifier.evaluate.counts import Outcomes
from verifier.evaluate.measures import area_under_curve, auc, cllr, eer, min_cllr
from verifier.formats.corpora.collected import CollectedDocument
from verifier.methods.logistic import sigmoid
from verifier.methods.protocol import Judgement
from verifier.problem import Bound, CaseValidation, Result, Trial
from verifier.sequences import evenly
from verifier.text.text import Text

FEWEST_AUTHORS = 10
_MOST_FOLDS = 5
_FOLD_AUTHORS = 3  # at least
_FEW_TEXTS = 36
_MOST_COHORT_TEXTS = 400
_RESAMPLES = 200
_CHANCE_AUC = 0.75
_ODD_SHARE = 0.05
_REMEMBERED = 64
_PART = "calibration on the background's authors"


class _Study(NamedTuple):
    """All that follows from a population and a shape, whatever the case's own score."""

    validation: CaseValidation
    calibration: Recalibration | None = None  # without one, the general calibration stands
    resamples: Sequence[Recalibration] = ()
    least_fit: float = 1.0  # nearly all the population's own problems fit it at least this well


class Validator:
    def __init__(self, background: Sequence[CollectedDocument], texts: Sequence[Text], model: TrainedModel) -> None:
        """`texts` has the prose of each document."""
        self.population, self._scorer = Population(background, texts), model.scorer
        self._studies: dict[tuple[tuple[Member, ...], Shape], _Study] = {}

    def validated(self, problem: ScreenedProblem, result: Result) -> Result:
        """The result with its validation, and calibrated by it if that can be relied on."""
        if not self.population.names:
            return result
        if not problem.answerable:
            return replace(result, validation=_unused(0, "the texts could not be compared"))
        if self.population.is_by_date:
            return replace(result, validation=_unused(0, "the background is filed by dates, which are not authors"))
        key = self.population.others(problem), Shape.of(problem)
        if key not in self._studies:
            if len(self._studies) >= _REMEMBERED:
                self._studies.clear()
            self._studies[key] = self._study(*key)
        validation, calibration, resamples, least_fit = self._studies[key]
        is_misfit = any(notice.kind == "poor-fit" for notice in result.warnings)
        if calibration and is_misfit and (result.evidence.fit or 0) < least_fit:
            reason = "the background's texts are of another kind than these, so tests on them say little of this case"
            validation, calibration = replace(validation, reason=reason), None
        if calibration is None:
            return replace(result, validation=validation)

        log_odds = calibration(result.log_odds)
        score, before = score_of(log_odds, self._scorer), result.evidence
        evidence = evidence_for(score, record_of(validation), is_calibrated=True)._replace(
            cohort=before.cohort,
            fit=before.fit,
            views=(*before.views, (_PART, log_odds - result.log_odds)),
            bound=before.bound if log_odds == result.log_odds else _find_bound(calibration, result.log_odds),
        )
        low, high = (
            math.exp(end)
            for end in np.quantile([each.by_population(result.log_odds) for each in resamples], [0.025, 0.975])
        )
        interval = min(low, evidence.likelihood_ratio), max(high, evidence.likelihood_ratio)
        validation = replace(validation, interval=interval)
        return replace(result, score=score, log_odds=log_odds, evidence=evidence, validation=validation)

    def _study(self, members: Sequence[Member], shape: Shape) -> _Study:
        authors, shape = authors_for(members, shape, FEWEST_AUTHORS)
        if len(authors) < FEWEST_AUTHORS:
            return _Study(_too_few(len(authors)))
        # Small folds give each author few strangers, but a small background cannot spare larger ones.
        texts = sum(len(member.texts) for member in members)
        count = len(authors) // 2 if texts < _FEW_TEXTS else min(len(authors) // _FOLD_AUTHORS, _MOST_FOLDS)
        folds = [authors[start::count] for start in range(count)]
        try:
            judged = [each for fold in folds for each in self._judged(fold, members, shape, 1 / count)]
        except InputError as error:
            reason = f"more texts are needed, since once the authors under test are set aside {error}"
            return _Study(_unused(len(authors), reason))
        posed = [each for each, _ in judged]
        names = {name: number for number, name in enumerate(dict.fromkeys(n for each in posed for n in each[1:]))}
        if (tested := len({each.known_author for each in posed})) < FEWEST_AUTHORS:
            reason = (
                f"only {tested} of its authors have enough text for tests like this case, and it needs {FEWEST_AUTHORS}"
            )
            return _Study(_unused(tested, reason))
        known, questioned = np.array([(names[each.known_author], names[each.questioned_author]) for each in posed]).T
        scored = Scored(np.array([judgement.log_odds for _, judgement in judged]), known, questioned)

        # Each fold's figures come from a calibration on the other folds' authors.
        fold_of = {author.name: number for number, fold in enumerate(folds) for author in fold}
        numbers = np.array([fold_of[name] for name in names])
        without = [Recalibration.fit(scored, len(names), (numbers != fold) * 1.0) for fold in range(count)]
        trials = [self._trial(each, found.log_odds, without[fold_of[each.known_author]]) for each, found in judged]
        validation = _summary(len(names), posed, trials)
        if _are_not_authors(scored):
            reason = (
                "texts filed under one name were mostly judged to be by different people, so either the names "
                "are not authors or the method does not work on such texts"
            )
            return _Study(replace(validation, reason=reason))
        calibration = Recalibration.fit(scored, len(names), np.ones(len(names)))
        least_fit = float(np.quantile([judgement.details.get("fit", 1) for _, judgement in judged], _ODD_SHARE))
        return _Study(validation, calibration, list(resampled(scored, len(names), _RESAMPLES)), least_fit)

    def _judged(
        self, fold: Sequence[Member], members: Sequence[Member], shape: Shape, share: float
    ) -> list[tuple[Posed, Judgement]]:
        """Problems among the fold's authors, judged against a background of everyone else."""
        names = {author.name for author in fold}
        rest = [text for member in members if member.name not in names for text in member.texts]
        scorer = self._scorer.with_background([[text] for text in evenly(rest, _MOST_COHORT_TEXTS)])
        posed = [each for pair in twins(fold, shape, share) for each in pair]
        return list(zip(posed, scorer.judge([each.problem for each in posed]), strict=True))

    def _trial(self, posed: Posed, log_odds: float, calibration: Recalibration) -> Trial:
        *known, questioned = (self.population.ids[text.source.digest] for text in posed.problem.sources)
        score = score_of(calibration(log_odds), self._scorer)
        ratio = evidence_for(score, None, is_calibrated=True).likelihood_ratio
        return Trial(posed.known_author, posed.questioned_author, tuple(known), questioned, log_odds, score, ratio)


def _find_bound(calibration: Recalibration, log_odds: float) -> Bound | None:
    """Return the limit that sets `calibration(log_odds)`: the number of authors, or the cap on added support."""
    if calibration(log_odds) < calibration.by_population(log_odds):
        return "cap"
    return "validation" if abs(calibration(log_odds)) >= calibration.bound else None


def record_of(validation: CaseValidation) -> Validation:
    """Its scores in the form of a model's record."""
    return Validation.of(Outcomes.of(*zip(*((each.same, each.score) for each in validation.trials), strict=True)))


def _summary(authors: int, posed: Sequence[Posed], trials: Sequence[Trial]) -> CaseValidation:
    truth, scores = [each.same for each in trials], [each.score for each in trials]
    known, questioned = zip(*(each.problem.words for each in posed), strict=True)
    return CaseValidation(
        authors,
        FEWEST_AUTHORS,
        cllr=cllr(truth, scores),
        min_cllr=min_cllr(truth, scores),
        auc=auc(truth, scores),
        eer=eer(truth, scores),
        known_texts=median_low(len(each.problem.known) for each in posed),
        words=(median_low(known), median_low(questioned)),
        trials=tuple(trials),
    )


def _are_not_authors(scored: Scored) -> bool:
    """Whether texts under one name look like strangers', both outright and beside texts under different names."""
    same = scored.known_authors == scored.questioned_authors
    return bool(sigmoid(scored.log_odds[same]).mean() < 0.5) and area_under_curve(same, scored.log_odds) < _CHANCE_AUC


def _too_few(authors: int) -> CaseValidation:
    return _unused(
        authors,
        f"it needs {FEWEST_AUTHORS} other authors with two or more texts each in the case's language, "
        f"and the background has {authors}",
    )


def _unused(authors: int, reason: str) -> CaseValidation:
    return CaseValidation(authors, FEWEST_AUTHORS, reason)
