"""Calibrating a method's log-odds again, on problems among the authors of one population."""

import math
from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from verifier.arrays import Floats, Ints
from verifier.methods.logistic import fit_logistic

_RIDGE = np.array([4.0, 2.0])  # holds the slope to 1 and the bias to 0, where each author counts as two problems
_LEAST_SLOPE = 0.01
_INCONCLUSIVE = math.log(1.99)


class Scored(NamedTuple):
    """One entry for each problem. Authors are numbered from 0."""

    log_odds: Floats
    known_authors: Ints
    questioned_authors: Ints


class Recalibration(NamedTuple):
    """min(slope · x + bias, max(x, log 2)), held within ± log(authors). It never falls as x rises.

    A population can take support for the same author away, but cannot add to it: authors who differ in genre or
    subject are easy to tell apart, and would make any two texts of one genre look like one person's.
    """

    slope: float
    bias: float
    authors: int

    @classmethod
    def fit(cls, scored: Scored, authors: int, counts: Floats) -> Self:
        """Logistic regression at even odds. `counts` says how often each author is drawn; 0 leaves one out."""
        x, known, questioned = scored
        same = known == questioned
        weights = counts[known] * np.where(same, 1, counts[questioned])
        totals = np.where(same, weights[same].sum(), weights[~same].sum())
        weights = weights * counts.sum() / np.maximum(totals, 1)
        slope, bias = fit_logistic(np.column_stack([x, np.ones(len(x))]), same, _RIDGE, x, weights)
        return cls(max(1 + float(slope), _LEAST_SLOPE), float(bias), authors)

    @property
    def bound(self) -> float:
        """Just under log(authors), so that a score rounded to three decimals is under it too."""
        thousandths = -(-1000 * self.authors // (self.authors + 1)) - 1
        return math.log(thousandths / (1000 - thousandths))

    def __call__(self, log_odds: float) -> float:
        return min(self.by_population(log_odds), max(log_odds, _INCONCLUSIVE))

    def by_population(self, log_odds: float) -> float:
        """What the authors alone would say, within their bound."""
        return min(max(self.slope * log_odds + self.bias, -self.bound), self.bound)


def resampled(scored: Scored, authors: int, times: int) -> Iterator[Recalibration]:
    """Fitted to authors drawn with replacement, and bounded by how many of them differ. The seed is fixed."""
    chance = np.random.default_rng(0)
    for _ in range(times):
        counts = np.bincount(chance.integers(authors, size=authors), minlength=authors)
        yield Recalibration.fit(scored, max(int(np.count_nonzero(counts)), 2), counts * 1.0)
