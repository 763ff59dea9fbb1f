"""The measures, each as its definition reads."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from verifier.arrays import Flags, Floats
from verifier.evaluate.counts import AnswerCounter, Counts, Outcomes, UndefinedMeasureError
from verifier.evaluate.isotonic import pool_adjacent_violators
from verifier.problem import NO, OPEN, YES

CLLR_CLIP = 0.0005  # what a score written as 0.000 may stand for


class Measure(NamedTuple):
    key: str
    of: Callable[[Counts], float]
    higher_is_better: bool = True

    def __call__(self, truth: ArrayLike, scores: ArrayLike) -> float:
        return float(self.of(AnswerCounter(Outcomes.of(truth, scores)).counts()))


def _auc(t: Counts) -> float:
    """The share of (same, different) pairs in which the same-author problem scores higher. A tie is half."""
    t.require_both_classes()
    return float(t.same @ (t.different.cumsum() - t.different / 2) / (t.same.sum() * t.different.sum()))


def _correct(t: Counts) -> float:
    return float(t.decisions[0, NO] + t.decisions[1, YES])


def _c_at_1(t: Counts) -> float:
    """(correct + undecided · correct / n) / n."""
    n = t.decisions.sum()
    return float((_correct(t) + t.decisions[:, OPEN].sum() * _correct(t) / n) / n)


def _f1(t: Counts) -> float:
    """2 TP / (2 TP + FP + FN), over the decided answers."""
    _answered(t)
    hits, misses = t.decisions[1, YES], t.decisions[0, YES] + t.decisions[1, NO]
    return _ratio(2 * hits, 2 * hits + misses, "no decided problem is same-author, in truth or in answer")


def _f_05_u(t: Counts) -> float:
    """1.25 TP / (1.25 TP + 0.25 (FN + undecided) + FP)."""
    hits, lost = 1.25 * t.decisions[1, YES], t.decisions[1, NO] + t.decisions[:, OPEN].sum()
    return _ratio(hits, hits + 0.25 * lost + t.decisions[0, YES], "no problem is same-author, in truth or in answer")


def _f_05_u_2020(t: Counts) -> float:
    """F0.5u as PAN 2020's evaluator had it, which took an undecided answer for "same author"."""
    decisions = t.decisions.copy()
    decisions[:, YES] += decisions[:, OPEN]
    decisions[:, OPEN] = 0
    return _f_05_u(t._replace(decisions=decisions))


def _brier(t: Counts) -> float:
    """1 − the mean squared error, as PAN reports it."""
    return float(1 - (t.same @ (1 - t.scores) ** 2 + t.different @ t.scores**2) / t.decisions.sum())


def _cllr(t: Counts) -> float:
    """The mean over the two classes of the mean −log₂ of the probability given to the truth."""
    t.require_both_classes()
    scores = t.scores.clip(CLLR_CLIP, 1 - CLLR_CLIP)
    return float(-(t.same @ np.log2(scores) / t.same.sum() + t.different @ np.log2(1 - scores) / t.different.sum()) / 2)


def _min_cllr(t: Counts) -> float:
    """Cllr after the best calibration that keeps the scores' order. The rest of Cllr is lost to miscalibration."""
    t.require_both_classes()
    same, different = (pooled / pooled.sum() for pooled in pool_adjacent_violators(t.same, t.different))
    shares, totals = np.append(same, different), np.tile(same + different, 2)
    return float(shares[shares > 0] @ np.log2(totals[shares > 0] / shares[shares > 0]) / 2)


def roc(t: Counts) -> tuple[Floats, Floats]:
    """The false and the true positive rate, from the strictest threshold down."""
    t.require_both_classes()
    false, true = (np.append(0, counts[::-1].cumsum()) for counts in (t.different, t.same))
    return false / false[-1], true / true[-1]


def _eer(t: Counts) -> float:
    """Where the ROC curve, joined by straight lines, has as many misses as false alarms."""
    false, true = roc(t)
    return float(np.interp(1, false + true, false))


def _answered(t: Counts) -> float:
    answered = float(t.decisions[:, [NO, YES]].sum())
    if not answered:
        raise UndefinedMeasureError("nothing was answered")
    return answered


def _ratio(above: float, below: float, reason_if_undefined: str) -> float:
    if not below:
        raise UndefinedMeasureError(reason_if_undefined)
    return float(above / below)


auc = Measure("auc", _auc)
c_at_1 = Measure("c@1", _c_at_1)
final_score = Measure("final", lambda t: _auc(t) * _c_at_1(t))
f_05_u = Measure("f_05_u", _f_05_u)
f1 = Measure("F1", _f1)
brier = Measure("brier", _brier)
overall = Measure("overall", lambda t: (_auc(t) + _c_at_1(t) + _f_05_u(t) + _f1(t) + _brier(t)) / 5)
cllr = Measure("cllr", _cllr, higher_is_better=False)
min_cllr = Measure("min_cllr", _min_cllr, higher_is_better=False)
eer = Measure("eer", _eer, higher_is_better=False)

MEASURES = (auc, c_at_1, final_score, f_05_u, f1, brier, overall, cllr, min_cllr, eer)

# PAN 2013 counted right answers of either class.
PAN13_MEASURES = (
    Measure("precision", lambda t: _correct(t) / _answered(t)),
    Measure("recall", lambda t: _correct(t) / float(t.decisions.sum())),
    Measure("F1_2013", lambda t: 2 * _correct(t) / (_answered(t) + float(t.decisions.sum()))),
)

PAN20_MEASURES = (
    Measure("f_05_u_2020", _f_05_u_2020),
    Measure("overall_2020", lambda t: (_auc(t) + _c_at_1(t) + _f_05_u_2020(t) + _f1(t)) / 4),
)

# Over several corpora it is the mean AUC × the mean c@1, which `System` works out.
final_2015 = final_score._replace(key="final_2015")


def area_under_curve(truth: Flags, values: Floats) -> float:
    """The AUC of values on any scale."""
    return _auc(AnswerCounter(Outcomes(truth, values, np.full(len(truth), OPEN))).counts())
