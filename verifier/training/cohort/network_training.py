"""Fit the scorer to examples. Its caution comes from the loss: a stranger who is nearly sure costs extra."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from verifier.arrays import Floats, Ints, sums_by
from verifier.methods.cohort.mlp import Mlp
from verifier.methods.cohort.network import get_branch_inputs, get_cohort_inputs
from verifier.methods.logistic import sigmoid
from verifier.training.cohort.cohort_sampler import CohortType
from verifier.training.cohort.examples import Examples
from verifier.training.cohort.optimizer import Adam, MlpOptimizer, create_mlp, fit_input_moments, get_rate_factor
from verifier.training.cohort.problem_sampler import Writer

_BATCH_SIZE, _RATE = 256, 3e-3


class Settings(NamedTuple):
    """All were chosen on held-out kinds. There are few kinds to learn from, so the decay is strong."""

    step_count: int = 5000
    hidden_sizes: tuple[int, ...] = (64, 32)
    decay: float = 0.6
    cohort_decay: float = 0.5
    writer_shares: tuple[float, ...] = (1, 1, 1, 3, 16)  # of a branch's batches, in the order of Writer
    writer_weights: tuple[float, ...] = (1, 0.48, 0.04, 0.4, 0.4)  # in the log loss
    penalty_weights: tuple[float, ...] = (0, 0.1, 0.1, 0.3, 0.3)  # in softplus(3 · (log-odds − knee)) / 3
    cohort_penalty_weights: tuple[float, ...] = (0, 0.3, 0.6, 0.3, 0.3)
    knee: float = 1.8
    ranking_share: float = 0.6  # of the log loss in which each kind has a bias of its own, so that only order counts
    augmented_weight: float = 0.5
    fit_weight: float = 0.2  # of the log loss on whether the cohort is of the texts' kind
    wrong_cohort_weight: float = 2  # trusting a cohort of the wrong kind does more harm than doubting a right one
    false_fit_weight: float = 4  # likewise, within the log loss of the fit


class _Loss:
    def __init__(self, labels: Ints, settings: Settings, shares: Floats | float = 1) -> None:
        """`shares` is how often each example is drawn, where that depends on its writer."""
        writers, _, kinds, versions = labels.T
        self._is_same, self._groups, self._settings = writers == Writer.SAME, 3 * kinds + versions, settings
        weights = np.take(settings.writer_weights, writers)
        same, strangers = (sums_by(self._groups, weights * shares * mask) for mask in (self._is_same, ~self._is_same))
        totals = same / strangers.clip(1e-9)
        self._weights = weights * np.where(self._is_same, 1, totals[self._groups])  # even odds in each kind
        self._penalties = np.take(settings.penalty_weights, writers)
        self._biases = Adam(np.zeros(self._groups.max() + 1))

    def compute_gradient(self, indices: Ints, log_odds: Floats) -> Floats:
        """Also takes a step for the kinds' biases."""
        groups, is_same, weights = self._groups[indices], self._is_same[indices], self._weights[indices]
        in_group = weights * (sigmoid(log_odds + self._biases.values[groups]) - is_same)
        self._biases.update(sums_by(groups, in_group, len(self._biases.values)), 5 * _RATE)
        share, penalty = self._settings.ranking_share, sigmoid(3 * (log_odds - self._settings.knee))
        gradient: Floats = share * in_group + (1 - share) * weights * (sigmoid(log_odds) - is_same)
        gradient += 3 * self._penalties[indices] * penalty
        return gradient


def train_branches(examples: Examples, settings: Settings) -> tuple[Mlp, ...]:
    """Each branch has a loss of its own."""
    return tuple(train_branch(inputs, examples.labels, settings) for inputs in get_branch_inputs(examples.inputs))


def train_branch(inputs: Floats, labels: Ints, settings: Settings) -> Mlp:
    shares = np.where(labels[:, 3] > 0, settings.augmented_weight, 1.0) * np.take(settings.writer_shares, labels[:, 0])
    loss = _Loss(labels, settings, shares)

    def compute_gradient(indices: Ints, outputs: Floats) -> Floats:
        return loss.compute_gradient(indices, outputs[:, 0])[:, None]

    return _fit_mlp(inputs, 1, shares, compute_gradient, settings)


def train_cohort_term(examples: Examples, log_odds: Floats, settings: Settings) -> Mlp:
    """Fit the cohort's term to what the mean of the branches leaves. `log_odds` is branch × example."""
    settings = settings._replace(decay=settings.cohort_decay, penalty_weights=settings.cohort_penalty_weights)
    loss, pair_log_odds = _Loss(examples.labels, settings), log_odds.mean(axis=0)
    is_right = examples.labels[:, 1] < CohortType.WRONG
    fit_weights = settings.fit_weight * np.where(is_right, 1, settings.false_fit_weight)
    selection_loss = _Loss(
        examples.labels, settings._replace(writer_weights=(1, 0.5, 0, 0, 0), penalty_weights=(0,) * len(Writer))
    )
    selection_weights = np.where(np.isin(examples.labels[:, 1], (CohortType.CANDIDATES, CohortType.COLLECTION)), 2, 0.5)

    def compute_gradient(indices: Ints, outputs: Floats) -> Floats:
        term, fit = outputs[:, 0], sigmoid(outputs[:, 1])
        by_log_odds = loss.compute_gradient(indices, pair_log_odds[indices] + fit * term)
        by_fit = fit_weights[indices] * (fit - is_right[indices]) + by_log_odds * term * fit * (1 - fit)
        by_selection = selection_loss.compute_gradient(indices, pair_log_odds[indices] + fit * outputs[:, 2])
        return np.column_stack([by_log_odds * fit, by_fit, by_selection * fit * selection_weights[indices]])

    inputs = get_cohort_inputs(examples.inputs, log_odds)
    return _fit_mlp(inputs, 3, np.where(is_right, 1, settings.wrong_cohort_weight), compute_gradient, settings)


def _fit_mlp(
    inputs: Floats,
    output_count: int,
    shares: Floats,
    compute_gradient: Callable[[Ints, Floats], Floats],
    settings: Settings,
) -> Mlp:
    """Examples are drawn in proportion to `shares`. `compute_gradient` takes their indices and outputs."""
    rng = np.random.default_rng(0)
    mlp = create_mlp((inputs.shape[1], *settings.hidden_sizes, output_count), rng)
    fit_input_moments(mlp, inputs)
    optimizer, scores = MlpOptimizer(mlp, settings.decay), mlp.standardize(inputs)
    for step, indices in enumerate(
        rng.choice(len(inputs), (settings.step_count, _BATCH_SIZE), p=shares / shares.sum())
    ):
        activations = mlp.forward(scores[indices])
        gradient = compute_gradient(indices, activations[-1]) / _BATCH_SIZE
        optimizer.update(activations, gradient, _RATE * get_rate_factor(step, settings.step_count))
    return mlp
