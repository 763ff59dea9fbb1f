"""Learn the feature weights end to end, through the cosines of a batch of texts and a head that is then discarded."""

import random
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from verifier.arrays import Flags, Floats, Ints
from verifier.data.bundled import Kind
from verifier.methods.cohort.documents import MAX_CHUNK_TOKEN_COUNT
from verifier.methods.cohort.features import CELL_EDGES, KEY_EDGES, VIEWS, Counts, count_features
from verifier.methods.cohort.mlp import Mlp
from verifier.methods.cohort.normalization import compute_logit
from verifier.methods.cohort.vectors import find_columns
from verifier.methods.cohort.weights import (
    BUCKET_COUNTS,
    LEARNED_CHANNEL_COUNT,
    WEIGHT_INPUT_COUNTS,
    FeatureWeights,
    build_weight_inputs,
    get_length_step,
    get_table_indices,
    get_weights,
)
from verifier.methods.logistic import sigmoid
from verifier.training.cohort.optimizer import MlpOptimizer, create_mlp, get_rate_factor
from verifier.training.cohort.problem_sampler import MIN_TOKEN_COUNT, crop_text, get_kind_weight

_BATCH_TEXT_COUNT = 32
_HIDDEN_SIZE, _HEAD_SIZES = 24, (96, 48, 1)
_RATE, _HEAD_RATE, _DECAY, _HEAD_DECAY = 2e-2, 2e-3, 0.01, 0.3
_RANKING_WEIGHT = 6  # of the loss on a true pair's margin over a false one, beside the log loss
_KERNEL_COUNT = len(VIEWS) * LEARNED_CHANNEL_COUNT


def train_weights(kinds: Sequence[Kind], step_count: int) -> FeatureWeights:
    rng, sampler = np.random.default_rng(0), random.Random(0)
    networks = [create_mlp((size, _HIDDEN_SIZE, LEARNED_CHANNEL_COUNT), rng) for size in WEIGHT_INPUT_COUNTS]
    for network in networks:
        network.skip[0] = np.linspace(0.2, 1.4, LEARNED_CHANNEL_COUNT)  # the channels start at different powers
    head = create_mlp((4 * _KERNEL_COUNT + 2, *_HEAD_SIZES), rng)
    optimizers, head_optimizer = (
        [MlpOptimizer(network, _DECAY) for network in networks],
        MlpOptimizer(head, _HEAD_DECAY),
    )
    for step, kind in enumerate(sampler.choices(kinds, [*map(get_kind_weight, kinds)], k=step_count)):
        counts, authors = _sample_batch(kind, sampler)
        if (authors == authors[0]).all():
            continue
        batch, factor = GramBatch(counts, networks), get_rate_factor(step, step_count)
        pairs = _PairBatch(batch.cosines, batch.log_norms, np.log([text.token_count for text in counts]))
        _track_moments(head, pairs.inputs, max(1 / (step + 1), 0.01))
        activations = head.forward(head.standardize(pairs.inputs))
        gradient = _compute_loss_gradient(activations[-1][:, 0], authors[:, None] == authors)
        gradients = head_optimizer.update(activations, gradient[:, None], _HEAD_RATE * factor)
        by_view = batch.backward(*pairs.backward(head.get_input_gradient(gradients) / head.std))
        for optimizer, view_activations, view_gradient in zip(optimizers, batch.activations, by_view, strict=True):
            optimizer.update(view_activations, view_gradient, _RATE * factor)
    return FeatureWeights(tuple(networks))


class GramBatch:
    """The learned channels' cosines (view × channel × text × text) and log squared norms (view × channel × text).

    The features of one text with one cell and count bucket form a group, and have one weight.
    """

    def __init__(self, counts: Sequence[Counts], networks: Sequence[Mlp]) -> None:
        size = len(counts)
        texts = np.arange(size).repeat([len(text.keys) for text in counts])
        codes = np.concatenate([get_table_indices(text) for text in counts]).astype(np.intp) * size + texts
        group_sizes = np.bincount(codes)
        used = group_sizes.nonzero()[0]
        self._group_sizes, (table_indices, group_texts) = group_sizes[used, None], np.divmod(used, size)
        group_sizes[used] = np.arange(len(used))
        groups, steps = group_sizes.take(codes), np.array([get_length_step(text.token_count) for text in counts])
        self._edges = table_indices.searchsorted(CELL_EDGES * len(BUCKET_COUNTS))
        self.activations = [
            network.forward(build_weight_inputs(view, table_indices[start:stop], steps[group_texts[start:stop]]))
            for view, (network, (start, stop)) in enumerate(zip(networks, pairwise(self._edges), strict=True))
        ]
        weights = get_weights(np.concatenate([activations[-1] for activations in self.activations]))
        self._cells = np.arange(len(VIEWS)).repeat(np.diff(self._edges)) * size + group_texts
        self._squares = _sum_rows(self._cells, self._group_sizes * weights**2, len(VIEWS) * size) + 1e-6
        self._units = (weights / np.sqrt(self._squares[self._cells])).astype(weights.dtype)
        self.log_norms = np.log(self._squares + 0.5).reshape(len(VIEWS), size, -1).swapaxes(1, 2)

        keys, columns = find_columns(np.concatenate([text.keys for text in counts]))
        is_shared = np.bincount(columns) > 1
        entries = is_shared.take(columns).nonzero()[0]
        self._positions = (is_shared.cumsum() - 1).take(columns.take(entries)) * size + texts.take(entries)
        self._groups, column_edges = groups.take(entries), keys[is_shared].searchsorted(KEY_EDGES)
        self._matrix = np.zeros((weights.shape[1], column_edges[-1] * size), weights.dtype)
        for channel, units in zip(self._matrix, self._units.T, strict=True):
            channel[self._positions] = units.take(self._groups)
        self._blocks = np.split(self._matrix.reshape(len(self._matrix), -1, size), column_edges[1:-1], axis=1)
        self.cosines = np.array([block.swapaxes(1, 2) @ block for block in self._blocks])

    def backward(self, by_cosine: Floats, by_log_norm: Floats) -> list[Floats]:
        """Return the gradient at each network's outputs. `by_cosine` is symmetric, with a zero diagonal. Call once."""
        for block, gradient in zip(self._blocks, by_cosine.astype(self._matrix.dtype), strict=True):
            block[:] = block @ gradient
        by_unit = [np.bincount(self._groups, row.take(self._positions), len(self._units)) for row in self._matrix]
        direct = np.array(by_unit).T * self._units
        by_log_square = by_log_norm.swapaxes(1, 2).reshape(self._squares.shape) * self._squares / (self._squares + 0.5)
        by_log_square -= _sum_rows(self._cells, direct, len(self._squares)) / 2
        return np.split(direct + 2 * by_log_square[self._cells] * self._group_sizes * self._units**2, self._edges[1:-1])


class _PairBatch:
    """The head's inputs for every pair of a batch, in the order of `triu_indices`."""

    def __init__(self, cosines: Floats, log_norms: Floats, log_lengths: Floats) -> None:
        self._shape, (first, second) = cosines.shape, np.triu_indices(len(log_lengths), 1)
        self._cosines = cosines[..., first, second].reshape(_KERNEL_COUNT, -1).T.clip(0, 1)
        norms, gaps = log_norms.reshape(_KERNEL_COUNT, -1).T, (log_lengths[first] - log_lengths[second])[:, None]
        self._differences, self._order = norms[first] - norms[second], np.tanh(gaps)
        by_kernel = norms[first] + norms[second], abs(self._differences), self._differences * self._order
        sizes = (log_lengths[first] + log_lengths[second])[:, None], abs(gaps)
        self.inputs = np.hstack([compute_logit(self._cosines), *by_kernel, *sizes], dtype=np.float32)

    def backward(self, by_input: Floats) -> tuple[Floats, Floats]:
        """Return the arguments of `GramBatch.backward`."""
        by_logit, by_sum, by_gap, by_signed = np.split(by_input[:, :-2], 4, axis=1)
        size = self._shape[-1]
        by_cosine, (first, second) = np.zeros((size, size, _KERNEL_COUNT)), np.triu_indices(size, 1)
        slopes = 1 / (self._cosines + 0.02) + 1 / (1.02 - self._cosines)
        by_cosine[first, second] = by_cosine[second, first] = by_logit * slopes
        by_difference, ends = by_gap * np.sign(self._differences) + by_signed * self._order, np.eye(size)
        by_norm = ends[:, first] @ (by_sum + by_difference) + ends[:, second] @ (by_sum - by_difference)
        return by_cosine.T.reshape(self._shape), by_norm.T.reshape(self._shape[:-1])


def _compute_loss_gradient(log_odds: Floats, is_same: Flags) -> Floats:
    """Of the balanced log loss, plus the log loss on each true pair's margin over its first text's false pairs."""
    upper, matrix = np.triu_indices(len(is_same), 1), np.zeros(is_same.shape)
    matrix[upper] = log_odds
    matrix += matrix.T
    is_true, is_false = is_same & ~np.eye(len(is_same), dtype=bool), ~is_same
    gradient = (sigmoid(matrix) - is_same) * (is_true / is_true.sum() + is_false / is_false.sum())
    rows, columns = is_true.nonzero()
    shares = _RANKING_WEIGHT * is_false[rows] / is_false[rows].sum(axis=1, keepdims=True) / len(rows)
    errors = sigmoid(matrix[rows] - matrix[rows, columns, None]) * shares
    gradient[rows, columns] -= errors.sum(axis=1)
    gradient += _sum_rows(rows, errors, len(matrix))
    by_pair: Floats = (gradient + gradient.T)[upper]
    return by_pair


def _sample_batch(kind: Kind, rng: random.Random) -> tuple[list[Counts], Ints]:
    """Return the counts of a few texts each by several authors of one circle, cut to random lengths."""
    prolific = [index for index, author in enumerate(kind.authors) if len(author) > 1]
    circle, limit = kind.circles[rng.choice(prolific)], rng.choice([3, 5])
    prolific = [index for index in prolific if kind.circles[index] == circle]
    drawn = [
        (index, text)
        for index in rng.sample(prolific, min(len(prolific), _BATCH_TEXT_COUNT // 2))
        for text in rng.sample(kind.authors[index], min(len(kind.authors[index]), limit))
    ][:_BATCH_TEXT_COUNT]
    median = min(np.median([text.whole.stop for _, text in drawn]), 3000)
    length = median * (MIN_TOKEN_COUNT / median) ** (0.9 * rng.random() ** 2)
    lengths = (min(int(length * 2 ** rng.uniform(-0.8, 0.8)), MAX_CHUNK_TOKEN_COUNT) for _ in drawn)
    spans = [[crop_text(text, token_count, rng)] for (_, text), token_count in zip(drawn, lengths, strict=True)]
    return list(count_features(spans)), np.array([index for index, _ in drawn])


def _track_moments(mlp: Mlp, inputs: Floats, rate: float) -> None:
    mlp.mean[:] += rate * (inputs.mean(axis=0) - mlp.mean)
    variances = np.square(inputs - mlp.mean).mean(axis=0) + 0.01
    mlp.std[:] = np.sqrt(mlp.std**2 + rate * (variances - mlp.std**2))


def _sum_rows(groups: Ints, rows: Floats, group_count: int) -> Floats:
    return np.array([np.bincount(groups, column, group_count) for column in rows.T]).T
