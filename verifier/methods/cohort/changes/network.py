"""The network that reads each boundary in the context of its neighbours and of the whole document."""

from typing import NamedTuple

import numpy as np

from verifier.arrays import Floats, Ints
from verifier.methods.cohort.changes.inputs import UNIT_INPUT_COUNT, Inputs
from verifier.methods.cohort.changes.lexicon import sum_rows
from verifier.methods.cohort.mlp import MAX_STANDARD_SCORE

EMBEDDING_SIZE, UNIT_SIZE, STATE_SIZE, CONTEXT_LAYER_COUNT = 16, 64, 96, 2


def get_layer_shapes(boundary_input_count: int) -> list[tuple[int, int]]:
    """Return the numbers of inputs and outputs of the layers for units, boundaries, context and the log-odds."""
    return [
        (UNIT_INPUT_COUNT + EMBEDDING_SIZE, UNIT_SIZE),
        (3 * UNIT_SIZE + boundary_input_count, STATE_SIZE),
        *[(4 * STATE_SIZE, STATE_SIZE)] * CONTEXT_LAYER_COUNT,
        (STATE_SIZE, 1),
    ]


class Scaler(NamedTuple):
    mean: Floats
    scale: Floats  # the inverse of the standard deviation, or zero for an input that is not read

    def standardize(self, inputs: Floats) -> Floats:
        scores: Floats = (inputs - self.mean) * self.scale
        return scores.clip(-MAX_STANDARD_SCORE, MAX_STANDARD_SCORE, out=scores)


class Context:
    """Linear maps from each boundary's state to those of its neighbours and its document's mean."""

    def __init__(self, documents: Ints) -> None:
        self._documents, self._sizes = documents, np.bincount(documents).astype(np.float32)[:, None]
        self._is_adjacent = (documents[:-1] == documents[1:]).astype(np.float32)[:, None]

    def gather(self, states: Floats) -> Floats:
        """Return each boundary's own state, the previous one, the next one and the mean, side by side."""
        gathered = np.zeros((len(states), 4, states.shape[1]), states.dtype)
        gathered[:, 0], gathered[:, 3] = states, self._average(states)
        gathered[1:, 1], gathered[:-1, 2] = states[:-1] * self._is_adjacent, states[1:] * self._is_adjacent
        return gathered.reshape(len(states), -1)

    def scatter(self, gradient: Floats) -> Floats:
        """Apply the transpose of `gather`."""
        parts = gradient.reshape(len(gradient), 4, -1)
        total = parts[:, 0] + self._average(parts[:, 3])
        total[:-1] += parts[1:, 1] * self._is_adjacent
        total[1:] += parts[:-1, 2] * self._is_adjacent
        return total

    def _average(self, states: Floats) -> Floats:
        return (sum_rows(states, self._documents, len(self._sizes)) / self._sizes).take(self._documents, axis=0)


class Trace(NamedTuple):
    inputs: list[Floats]  # of each layer
    outputs: list[Floats]  # of each layer, after its ReLU; the last are the log-odds
    context: Context


class ChangeNetwork(NamedTuple):
    embeddings: Floats  # key × EMBEDDING_SIZE
    level_biases: Floats  # level × STATE_SIZE
    matrices: tuple[Floats, ...]
    biases: tuple[Floats, ...]

    def forward(self, inputs: Inputs, levels: Ints | int, masks: tuple[Floats, Floats] | None = None) -> Trace:
        """`inputs` are standardised. `masks` are dropout factors for the inputs of the first two layers."""
        trace = Trace([], [], Context(inputs.documents))

        def apply_layer(layer_inputs: Floats, offset: Floats | float = 0) -> Floats:
            index = len(trace.inputs)
            if masks and index < len(masks):
                layer_inputs *= masks[index]
            outputs: Floats = layer_inputs @ self.matrices[index]
            outputs += self.biases[index] + offset
            trace.inputs.append(layer_inputs)
            trace.outputs.append(outputs if outputs.shape[1] == 1 else np.maximum(outputs, 0, out=outputs))
            return outputs

        unit_indices, rows, weights = inputs.embedded
        bags = sum_rows(self.embeddings.take(rows, axis=0) * weights[:, None], unit_indices, len(inputs.units))
        units = apply_layer(np.hstack([bags, inputs.units]))
        left, right = units.take(inputs.left_units, axis=0), units.take(inputs.left_units + 1, axis=0)
        states = apply_layer(np.hstack([left, right, abs(left - right), inputs.boundaries]), self.level_biases[levels])
        for _ in range(CONTEXT_LAYER_COUNT):
            states = states + apply_layer(trace.context.gather(states))
        apply_layer(states)
        return trace
