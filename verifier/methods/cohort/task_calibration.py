"""The parameters that turn the scorer's log-odds into answers about several texts at once."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np

from verifier.arrays import Floats
from verifier.methods.checks import checked_array, require
from verifier.methods.cohort.collection_inputs import AFFINITY_INPUT_COUNT, MISFIT_INPUT_COUNT
from verifier.methods.cohort.lineup_inputs import LINEUP_INPUT_COUNT
from verifier.methods.cohort.mlp import Mlp

HIDDEN_SIZE = 16
NAMING_CANDIDATE_COUNTS = 2, 3, 10, 100
_BATCH_SIZE = 20_000

type PackedNetwork = tuple[float, ...]  # the inputs' standard deviations and means, then the layers


def pack_network(mlp: Mlp) -> PackedNetwork:
    arrays = mlp.std, mlp.mean, mlp.skip, *mlp.matrices, *mlp.biases
    return tuple(np.concatenate([array.ravel() for array in arrays], dtype=float).round(5).tolist())


def apply_network(network: PackedNetwork, inputs: Floats) -> Floats:
    """Return the first of `inputs` (… × input) plus the network's correction."""
    count = inputs.shape[-1]
    std, mean, skip, first, second, first_bias, second_bias = np.split(
        np.array(network), np.cumsum([count, count, count, count * HIDDEN_SIZE, HIDDEN_SIZE, HIDDEN_SIZE])
    )
    mlp = Mlp(mean, std, skip[:, None], (first.reshape(count, -1), second[:, None]), (first_bias, second_bias))
    rows = inputs.reshape(-1, count)
    outputs = [mlp.predict(batch) for batch in np.split(rows, range(_BATCH_SIZE, len(rows), _BATCH_SIZE))]
    # Rounded, so that the order of summation cannot break a tie.
    corrected: Floats = (inputs[..., 0] + np.concatenate(outputs).reshape(inputs.shape[:-1])).round(8)
    return corrected


def _create_identity(input_count: int) -> PackedNetwork:
    return (1.0,) * input_count + (0.0,) * ((input_count + 2) * HIDDEN_SIZE + 2 * input_count + 1)


class TaskCalibration(NamedTuple):
    """The defaults leave the log-odds as they are. The fields' names are keys of the model file."""

    lineup: PackedNetwork = _create_identity(LINEUP_INPUT_COUNT)  # gives a candidate's log ratio against an outsider
    naming_probabilities: tuple[float, ...] = (0.5,) * len(NAMING_CANDIDATE_COUNTS)
    affinity: PackedNetwork = _create_identity(AFFINITY_INPUT_COUNT)  # gives a pair's log-odds within its collection
    tree_cut: tuple[float, ...] = (0, 0)  # the intercept and slope of `compute_min_likeness`
    misfit: PackedNetwork = _create_identity(MISFIT_INPUT_COUNT)  # is negative for a misfit
    stranger_prior: tuple[float, ...] = (0, 1, 1)  # as `compute_excess` takes it
    stranger_tail: tuple[float, ...] = (0, 1)  # the log probability of an excess x is intercept − slope · x

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> Self:
        defaults = cls._field_defaults
        tasks = cls._make(tuple(checked_array(state[name], len(defaults[name])).tolist()) for name in cls._fields)
        scales = (
            *tasks.lineup[:LINEUP_INPUT_COUNT],
            *tasks.affinity[:AFFINITY_INPUT_COUNT],
            *tasks.misfit[:MISFIT_INPUT_COUNT],
            *tasks.stranger_prior[1:],
            tasks.stranger_tail[1],
        )
        require(min(scales) > 1e-6, "task calibration: expected positive scales")
        return tasks

    def get_naming_probability(self, candidate_count: int) -> float:
        knots = np.log(NAMING_CANDIDATE_COUNTS)
        return round(float(np.interp(np.log(candidate_count), knots, self.naming_probabilities)), 3)

    def compute_tail_probabilities(self, excess: Floats) -> Floats:
        intercept, slope = self.stranger_tail
        probabilities: Floats = np.exp(np.minimum(intercept - slope * excess, 0))
        return probabilities
