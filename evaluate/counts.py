"""Answers reduced to counts, from which every measure follows."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from verifier.arrays import Flags, Floats, Ints
from verifier.errors import InputError, VerifierError
from verifier.problem import OPEN, UNDECIDED


class UndefinedMeasureError(VerifierError, ValueError):
    """A measure has no value for these answers. The message says why."""


class Counts(NamedTuple):
    scores: Floats  # distinct, ascending
    different: Floats  # how many different-author problems got each
    same: Floats
    decisions: Floats  # truth (different, same) × answer (NO, OPEN, YES)

    def require_both_classes(self) -> None:
        if not self.decisions.sum(axis=1).all():
            raise UndefinedMeasureError("the truth has one class only")


class Outcomes(NamedTuple):
    """One entry for each problem."""

    truth: Flags
    scores: Floats
    decisions: Ints  # follow from the scores, except in PAN 2013's form

    @classmethod
    def of(cls, truth: ArrayLike, scores: ArrayLike) -> Self:
        try:
            labels, values = np.asarray(truth, float), np.asarray(scores, float)
        except TypeError, ValueError:
            raise InputError("truth must hold booleans, and scores numbers") from None
        if labels.ndim != 1 or labels.shape != values.shape or not len(labels):
            raise InputError("truth and scores must be sequences of one length, and not empty")
        if not ((labels == 0) | (labels == 1)).all():
            raise InputError("truth must hold True or 1 for same author, and False or 0 for different")
        if not ((values >= 0) & (values <= 1)).all():
            raise InputError("scores must lie in [0, 1]")
        return cls(labels == 1, values, np.sign(values - UNDECIDED).astype(int) + OPEN)

    @classmethod
    def joined(cls, parts: Iterable[Outcomes]) -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


class AnswerCounter:
    """Sorts once, then counts all the problems or any resample of them."""

    def __init__(self, outcomes: Outcomes) -> None:
        self._scores, ranks = np.unique(outcomes.scores, return_inverse=True)
        self._score_cells = ranks + len(self._scores) * outcomes.truth
        self._decision_cells = outcomes.decisions + 3 * outcomes.truth

    def counts(self, weights: Floats | None = None) -> Counts:
        counts = np.bincount(self._score_cells, weights, minlength=2 * len(self._scores)).astype(float)
        decisions = np.bincount(self._decision_cells, weights, minlength=6).reshape(2, 3).astype(float)
        return Counts(self._scores, counts[: len(self._scores)], counts[len(self._scores) :], decisions)
