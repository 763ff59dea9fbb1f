"""Fit the small networks of a TaskCalibration."""

from collections.abc import Callable, Iterable

import numpy as np

from verifier.arrays import Flags, Floats, Ints
from verifier.methods.cohort.task_calibration import HIDDEN_SIZE, PackedNetwork, pack_network
from verifier.methods.logistic import sigmoid
from verifier.training.cohort.optimizer import MlpOptimizer, create_mlp, fit_input_moments, get_rate_factor

_MAX_STEP_COUNT, _BATCH_SIZE, _RATE = 1000, 256, 7e-3

# Rows of the inputs, and the function from their outputs to the gradient of the mean loss.
type Batch = tuple[Ints, Callable[[Floats], Floats]]


def sample_batches(weights: Floats, batch_size: int) -> Ints:
    """Return step × index, drawn in proportion to `weights`. Few examples get few steps."""
    step_count = min(_MAX_STEP_COUNT, len(weights) // 5 + 1)
    return np.random.default_rng(0).choice(len(weights), (step_count, batch_size), p=weights / weights.sum())


def fit_network(inputs: Floats, batches: Iterable[Batch], step_count: int, decay: float) -> PackedNetwork:
    """`inputs` is row × input, as `apply_network` takes them."""
    mlp = create_mlp((inputs.shape[1], HIDDEN_SIZE, 1), np.random.default_rng(0))
    fit_input_moments(mlp, inputs)
    optimizer, scores = MlpOptimizer(mlp, decay), mlp.standardize(inputs).astype(np.float32)
    for step, (rows, compute_gradient) in enumerate(batches):
        activations = mlp.forward(scores[rows])
        gradient = compute_gradient(inputs[rows, 0] + activations[-1][:, 0])
        optimizer.update(activations, gradient[:, None], _RATE * get_rate_factor(step, step_count))
    return pack_network(mlp)


def fit_classifier(inputs: Floats, labels: Flags, weights: Floats, decay: float) -> PackedNetwork:
    """Minimise the weighted log loss."""

    def create_batch(rows: Ints) -> Batch:
        return rows, lambda log_odds: (sigmoid(log_odds) - labels[rows]) / len(rows)

    indices = sample_batches(weights, _BATCH_SIZE)
    return fit_network(inputs, map(create_batch, indices), len(indices), decay)
