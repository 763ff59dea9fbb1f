"""Logistic regression, by Newton's method."""

import math

import numpy as np

from verifier.arrays import Flags, Floats

_MOST_STEPS = 50
_SUREST = 1 - 1e-6


def sigmoid(log_odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def probability(log_odds: float) -> float:
    """`sigmoid` of one number."""
    return 0.5 + 0.5 * math.tanh(log_odds / 2)


def logit(probabilities: Floats) -> Floats:
    """The inverse of `sigmoid`, kept finite at 0 and 1."""
    log_odds: Floats = 2 * np.arctanh((2 * probabilities - 1).clip(-_SUREST, _SUREST))
    return log_odds


def fit_logistic(
    design: Floats,
    labels: Flags | Floats,
    ridge: Floats,
    offset: Floats | float = 0,
    weights: Floats | float = 1,
) -> Floats:
    """Minimise Σ weights · logloss(offset + design @ w) + Σ ridge · w² / 2."""

    def loss(w: Floats) -> float:
        log_odds = offset + design @ w
        return float(np.sum(weights * (np.logaddexp(0, log_odds) - labels * log_odds)) + ridge @ w**2 / 2)

    fitted: Floats = np.zeros(design.shape[1])
    for _ in range(_MOST_STEPS):
        p = sigmoid(offset + design @ fitted)
        curvature = (design.T * (weights * p * (1 - p))) @ design + np.diag(ridge)
        step = np.linalg.solve(curvature, design.T @ (weights * (p - labels)) + ridge * fitted)
        if abs(step).max() < 1e-6:
            break
        before = loss(fitted)
        while loss(fitted - step) > before:
            step /= 2
        fitted = fitted - step
    return fitted


def balanced(labels: Flags) -> Floats:
    """Weights that average 1 and give the two classes even odds."""
    share = labels.sum() / max(len(labels), 1)
    return np.where(labels, 0.5 / max(share, 1e-9), 0.5 / max(1 - share, 1e-9))
