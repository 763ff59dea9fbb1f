"""A multilayer perceptron."""

from typing import NamedTuple

import numpy as np

from verifier.arrays import Floats

MAX_STANDARD_SCORE = 4  # beyond this an input would only make the network extrapolate


class Mlp(NamedTuple):
    """ReLU layers beside a linear map: `x @ skip + layers(x)`, for standardised inputs x (row × input)."""

    mean: Floats
    std: Floats
    skip: Floats  # input × output
    matrices: tuple[Floats, ...]
    biases: tuple[Floats, ...]

    def standardize(self, inputs: Floats) -> Floats:
        """Return clipped standard scores. A missing input (NaN) counts as the mean."""
        scores: Floats = inputs - self.mean
        scores /= self.std
        np.copyto(scores, 0, where=np.isnan(scores))
        return scores.clip(-MAX_STANDARD_SCORE, MAX_STANDARD_SCORE, out=scores)

    def predict(self, inputs: Floats) -> Floats:
        return self.forward(self.standardize(inputs))[-1]

    def forward(self, scores: Floats) -> list[Floats]:
        """Return the input of each layer, starting with `scores`, and last the network's output."""
        activations = [scores]
        for matrix, bias in zip(self.matrices[:-1], self.biases, strict=False):
            activations.append(np.maximum(activations[-1] @ matrix + bias, 0))
        return [*activations, activations[-1] @ self.matrices[-1] + self.biases[-1] + scores @ self.skip]

    def backward(self, activations: list[Floats], output_gradient: Floats) -> list[Floats]:
        """Return the gradient at each layer's output before its ReLU, given the result of `forward`."""
        gradients = [output_gradient]
        for matrix, activation in zip(self.matrices[:0:-1], activations[-2:0:-1], strict=True):
            gradients.insert(0, gradients[0] @ matrix.T * (activation > 0))
        return gradients

    def get_input_gradient(self, gradients: list[Floats]) -> Floats:
        """Return the gradient at the standardised inputs, given the result of `backward`."""
        gradient: Floats = gradients[0] @ self.matrices[0].T + gradients[-1] @ self.skip.T
        return gradient
