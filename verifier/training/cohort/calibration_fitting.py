"""Fit the calibration to answers on kinds of text that the network had not seen."""

import math
from typing import NamedTuple

import numpy as np

from verifier.arrays import Flags, Floats, Ints, sums_by
from verifier.errors import TrainingError
from verifier.methods.cohort.calibration import KNOTS, SITUATIONS, Calibration, apply_curve
from verifier.methods.logistic import fit_logistic
from verifier.training.cohort.problem_sampler import Writer

SURE_LOG_ODDS = math.log(9)
# The shares of strangers that may get a sure answer, in each situation. These go before accuracy.
# They are below the 5% and 3% that whole texts must keep to, since the problems here are cut to even lengths.
MAX_MEAN_FALSE_RATE, MAX_KIND_FALSE_RATE, MAX_NEAREST_FALSE_RATE = 0.01, 0.03, 0.015
# The slope of each piece of a curve is drawn towards a prior, which matters where the answers are few.
_PRIOR_SLOPES, _MIN_SLOPE, _RIDGE = np.array([0.2, 0.4, 0.7, 1, 1, 1, 0.9, 0.7, 0.4]), 0.05, 30.0
_BEND_START = 1.0  # a curve that must be lowered stays as it is below these log-odds
_BEND_SCALES = np.geomspace(100, 0.05, 80)


class HeldOutAnswers(NamedTuple):
    """One entry for each problem."""

    log_odds: Floats
    writers: Ints
    kinds: Ints
    situations: Ints
    is_limited: Flags  # whether the limits hold for it: its label is sure, and it is among its kind's longer problems

    def select(self, mask: Flags) -> HeldOutAnswers:
        return HeldOutAnswers._make(column[mask] for column in self)


def fit_calibration(answers: HeldOutAnswers) -> Calibration:
    """Raises TrainingError if in some situation no curve keeps to the limits."""
    return Calibration(
        np.array([fit_curve(answers.select(answers.situations == situation)) for situation in SITUATIONS])
    )


def fit_curve(answers: HeldOutAnswers) -> Floats:
    """Minimise the log loss against random strangers, then bend the top down as far as the limits require."""
    judged = answers.select(answers.writers <= Writer.RANDOM)
    is_same = judged.writers == Writer.SAME
    cells = 2 * judged.kinds + is_same
    weights = len(cells) / (np.bincount(cells)[cells] * len(np.unique(cells)))  # they average 1
    ramps, ridge = _compute_ramps(judged.log_odds), np.append(np.full(len(_PRIOR_SLOPES), _RIDGE), 1)
    design = np.column_stack([ramps, np.ones(len(ramps))])
    *changes, bias = fit_logistic(design, is_same, ridge, ramps @ _PRIOR_SLOPES, weights)
    curve = _compute_ramps(KNOTS) @ np.maximum(_PRIOR_SLOPES + changes, _MIN_SLOPE) + bias
    excess = np.maximum(curve - _BEND_START, 0)
    for scale in _BEND_SCALES:
        bent: Floats = curve - excess + scale * np.arcsinh(excess / scale)
        if _is_safe(bent, answers):
            return bent
    raise TrainingError(f"no calibration keeps false sure answers within their limits; the best curve is {curve}")


def _compute_ramps(log_odds: Floats) -> Floats:
    """Return answer × piece: the signed length of the part of each piece between zero and the log-odds."""
    ramps: Floats = log_odds[:, None].clip(KNOTS[:-1], KNOTS[1:]) - np.clip(0, KNOTS[:-1], KNOTS[1:])
    return ramps


def _is_safe(curve: Floats, answers: HeldOutAnswers) -> bool:
    """Each of many kinds has few strangers in one situation, so its count may pass the limit by two standard errors."""
    for writer, max_rate in ((Writer.RANDOM, MAX_MEAN_FALSE_RATE), (Writer.NEAREST, MAX_NEAREST_FALSE_RATE)):
        strangers = answers.select((answers.writers == writer) & answers.is_limited)
        totals = np.bincount(strangers.kinds)
        false_counts = sums_by(strangers.kinds, apply_curve(curve, strangers.log_odds) >= SURE_LOG_ODDS)
        if totals.any() and np.mean(false_counts[totals > 0] / totals[totals > 0]) > max_rate:
            return False
        allowed = MAX_KIND_FALSE_RATE * totals
        if writer == Writer.RANDOM and (false_counts > allowed + 2 * np.sqrt(allowed)).any():
            return False
    return True
