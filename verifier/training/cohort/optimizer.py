"""Gradient descent for arrays and perceptrons."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from verifier.arrays import Floats
from verifier.methods.cohort.mlp import Mlp

_WARMUP_STEP_COUNT = 50


class Adam:
    """Updates an array in place: Kingma and Ba's Adam, with Loshchilov and Hutter's decoupled weight decay."""

    def __init__(self, values: Floats, decay: float = 0) -> None:
        self.values, self._decay = values, decay
        self._mean, self._square, self._step_count = np.zeros_like(values), np.zeros_like(values), 0

    def update(self, gradient: Floats, rate: float) -> None:
        self._step_count += 1
        self._mean += 0.1 * (gradient - self._mean)
        self._square += 0.01 * (gradient**2 - self._square)
        mean, square = self._mean / (1 - 0.9**self._step_count), self._square / (1 - 0.99**self._step_count)
        self.values -= rate * (mean / (np.sqrt(square) + 1e-8) + self._decay * self.values)


class MlpOptimizer:
    """Updates a perceptron in place. Its biases do not decay."""

    def __init__(self, mlp: Mlp, decay: float) -> None:
        self._mlp = mlp
        self._optimizers = [*(Adam(matrix, decay) for matrix in (mlp.skip, *mlp.matrices)), *map(Adam, mlp.biases)]

    def update(self, activations: list[Floats], output_gradient: Floats, rate: float) -> list[Floats]:
        """Take one step, and return the result of `Mlp.backward`."""
        gradients = self._mlp.backward(activations, output_gradient.astype(np.float32))
        by_matrix = [inputs.T @ gradient for inputs, gradient in zip(activations, gradients, strict=False)]
        by_array = [activations[0].T @ gradients[-1], *by_matrix, *(gradient.sum(axis=0) for gradient in gradients)]
        for optimizer, gradient in zip(self._optimizers, by_array, strict=True):
            optimizer.update(gradient, rate)
        return gradients


def create_mlp(sizes: Sequence[int], rng: np.random.Generator, gain: float = 0.6) -> Mlp:
    """Return a perceptron with `sizes` units, from inputs to outputs, that leaves its inputs unscaled."""
    matrices = [rng.normal(0, gain / shape[0] ** 0.5, shape).astype(np.float32) for shape in pairwise(sizes)]
    biases = [np.zeros(size, np.float32) for size in sizes[1:]]
    mean, skip = np.zeros(sizes[0], np.float32), np.zeros((sizes[0], sizes[-1]), np.float32)
    return Mlp(mean, mean + 1, skip, tuple(matrices), tuple(biases))


def fit_input_moments(mlp: Mlp, inputs: Floats) -> None:
    """Set `mlp.mean` and `mlp.std` from a sample of `inputs` (row × input), without the missing values."""
    sample = np.ma.masked_invalid(inputs[:: len(inputs) // 20_000 + 1])
    mlp.mean[:], mlp.std[:] = sample.mean(axis=0).filled(0), sample.std(axis=0).filled(1) + 0.01


def get_rate_factor(step: int, step_count: int) -> float:
    """Return the share of the learning rate at `step`: a linear warm-up, then a linear decay to zero."""
    return min((step + 1) / _WARMUP_STEP_COUNT, 1 - step / step_count)
