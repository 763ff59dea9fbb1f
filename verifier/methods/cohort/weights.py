"""The weight of each feature of a text, in each channel: the root of its count, its presence, and learned ones."""

import math
from dataclasses import dataclass, field

import numpy as np

from verifier.arrays import Floats, Ints
from verifier.methods.cohort.features import CELL_EDGES, HASH_BITS, KEY_EDGES, VIEWS, Counts
from verifier.methods.cohort.mlp import Mlp
from verifier.methods.cohort.vectors import Vector, normalize_vector

LEARNED_CHANNEL_COUNT = 2
ROOT_CHANNEL, PRESENCE_CHANNEL, FIRST_LEARNED_CHANNEL = range(3)
BUCKET_COUNTS = np.array(sorted({round(2 ** (step / 8)) for step in range(81)}), float)  # the tabulated counts
_BUCKET_OF_COUNT = abs(np.log(np.arange(BUCKET_COUNTS[-1] + 1).clip(1)[:, None] / BUCKET_COUNTS)).argmin(axis=1)
_STEPS_PER_OCTAVE = 3  # of a text's length
_MAX_LOG_WEIGHT = 12
# For each view, cell × input: the one-hot class of each of the feature's tokens.
_CELL_INPUTS = [
    np.hstack([np.eye(size)[classes.ravel()] for size, classes in zip(view.shape, np.indices(view.shape), strict=True)])
    for view in VIEWS
]
WEIGHT_INPUT_COUNTS = [5 + sum(view.shape) for view in VIEWS]


@dataclass(frozen=True, eq=False)
class FeatureWeights:
    """One network for each view gives a feature's log weight in each learned channel. It is tabulated on demand."""

    networks: tuple[Mlp, ...]
    _tables: dict[int, Floats] = field(default_factory=dict, init=False, repr=False)

    def weigh(self, counts: Counts) -> tuple[Vector, Floats]:
        """Return the weighted vector, and its squared norms before normalisation (channel × view)."""
        if (step := get_length_step(counts.token_count)) not in self._tables:
            self._tables[step] = self._tabulate(step)
        values = self._tables[step].take(get_table_indices(counts), axis=1, mode="clip")
        return normalize_vector(counts.keys, values, counts.keys.searchsorted(KEY_EDGES))

    def _tabulate(self, step: int) -> Floats:
        log_weights = []
        for view, network in enumerate(self.networks):
            indices = np.arange(*CELL_EDGES[view : view + 2] * len(BUCKET_COUNTS))
            log_weights.append(network.forward(build_weight_inputs(view, indices, np.full(len(indices), step)))[-1])
        roots = np.tile(np.sqrt(BUCKET_COUNTS), CELL_EDGES[-1])
        learned = get_weights(np.concatenate(log_weights)).T
        return np.ascontiguousarray([roots, np.ones(len(roots)), *learned], np.float32)


def get_weights(log_weights: Floats) -> Floats:
    return np.exp(log_weights.clip(-_MAX_LOG_WEIGHT, _MAX_LOG_WEIGHT))


def get_length_step(token_count: int) -> int:
    return round(_STEPS_PER_OCTAVE * math.log2(max(token_count, 16)))


def get_step_length(steps: Ints | int) -> Floats:
    lengths: Floats = np.exp2(np.divide(steps, _STEPS_PER_OCTAVE))
    return lengths


def get_table_indices(counts: Counts) -> Ints:
    """Return cell · number of buckets + bucket, for each key."""
    indices: Ints = (counts.keys >> HASH_BITS) * np.uint32(len(BUCKET_COUNTS)) + _BUCKET_OF_COUNT.take(
        counts.counts, mode="clip"
    )
    return indices


def build_weight_inputs(view: int, table_indices: Ints, length_steps: Ints) -> Floats:
    """Return feature × input: the log count and log length, the root rate, whether the count is 1 or 2, the classes."""
    cells, buckets = np.divmod(table_indices, len(BUCKET_COUNTS))
    counts, lengths = BUCKET_COUNTS.take(buckets), get_step_length(length_steps)
    columns = np.log(counts) / 2, (np.log(lengths) - 6) / 1.5, 5 * np.sqrt(counts / lengths), counts == 1, counts == 2
    return np.hstack([np.column_stack(columns), _CELL_INPUTS[view][cells - CELL_EDGES[view]]], dtype=np.float32)
