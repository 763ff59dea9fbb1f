"""Tippett curves: how the likelihood ratios of each true class are spread."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from verifier.arrays import Floats
from verifier.errors import InputError
from verifier.evaluate.counts import AnswerCounter, Outcomes
from verifier.evaluate.measures import CLLR_CLIP


class Tippett(NamedTuple):
    """Each share holds from the ratio before it up to its own, and is 0 after the last."""

    log10_ratios: Floats  # distinct, ascending
    same: Floats  # the share of same-author problems with at least that ratio
    different: Floats


def tippett(truth: ArrayLike, scores: ArrayLike) -> Tippett:
    """A score is read as a probability at even prior odds, clipped as for Cllr."""
    clipped = Outcomes.of(truth, scores).scores.clip(CLLR_CLIP, 1 - CLLR_CLIP)
    return tippett_of_ratios(truth, np.log10(clipped / (1 - clipped)))


def tippett_of_ratios(truth: ArrayLike, log10_ratios: ArrayLike) -> Tippett:
    ratios = np.asarray(log10_ratios, float)
    if not np.isfinite(ratios).all():
        raise InputError("the log likelihood ratios must be finite")
    counts = AnswerCounter(Outcomes.of(truth, ratios > 0)._replace(scores=ratios)).counts()
    counts.require_both_classes()
    same, different = (each[::-1].cumsum()[::-1] / each.sum() for each in (counts.same, counts.different))
    return Tippett(counts.scores, same, different)
