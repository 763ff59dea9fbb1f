"""Train a style-change detector on labelled documents of one or several levels."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from verifier.arrays import Floats, Ints
from verifier.methods.changes import ChangeDetector, StyleChangeDocument
from verifier.methods.cohort.changes.detector import CohortChangeDetector, standardize_inputs
from verifier.methods.cohort.changes.inputs import Evidence, Inputs, WindowSizes, build_inputs, find_read_inputs
from verifier.methods.cohort.changes.network import (
    EMBEDDING_SIZE,
    STATE_SIZE,
    UNIT_SIZE,
    ChangeNetwork,
    Scaler,
    Trace,
    get_layer_shapes,
)
from verifier.methods.cohort.changes.units import extract_batches
from verifier.methods.cohort.vectors import find_columns
from verifier.methods.logistic import sigmoid
from verifier.sequences import evenly
from verifier.training.cohort.lexicon_training import train_lexicon
from verifier.training.cohort.optimizer import Adam, get_rate_factor

_SUBJECT_CHARACTER_COUNT, _RARITY_CHARACTER_COUNT = 30_000_000, 10_000_000
_MIN_STEP_COUNT = 150
_UNKNOWN_LEVEL_SHARE = 0.05  # of documents, whose level is hidden so that the network also serves an unknown one


__all__ = ["Evidence", "Settings", "train_detector"]


class Settings(NamedTuple):
    evidence: Evidence = Evidence.ALL
    window_sizes: WindowSizes = (3,)
    epoch_count: int = 5
    rate: float = 0.003
    embedding_rate: float = 0.05
    decay: float = 0.1
    dropout: float = 0.15
    feature_dropout: float = 0.3  # of embedded features


class Batch(NamedTuple):
    inputs: Inputs
    labels: Floats  # for each boundary
    levels: Ints  # for each document


def train_detector(
    documents_by_level: Mapping[str | None, Sequence[StyleChangeDocument]],
    settings: Settings,
) -> ChangeDetector:
    """Each document must have labels and two units or more. A label of -1 is not trained on."""
    rng, levels = np.random.default_rng(0), list(dict.fromkeys([None, *documents_by_level]))
    rows = [(levels.index(level), document) for level, own in documents_by_level.items() for document in own]
    rows = [rows[index] for index in rng.permutation(len(rows))]
    documents = [document.units for _, document in rows]
    has_subjects = settings.evidence == Evidence.ALL  # those need far more text than the rarities do
    max_length = _SUBJECT_CHARACTER_COUNT if has_subjects else _RARITY_CHARACTER_COUNT
    sample_size = np.cumsum([sum(map(len, units)) for units in documents]).searchsorted(max_length) + 1
    lexicon = train_lexicon(documents[:sample_size], not has_subjects, rng)
    batches, start = [], 0
    for unit_batch in extract_batches(documents):
        batch_rows = rows[start : (start := start + int(unit_batch.documents[-1]) + 1)]
        labels = np.array([change for _, document in batch_rows for change in document.changes or ()], np.float32)
        inputs = build_inputs(unit_batch, lexicon, settings.window_sizes)
        batches.append(Batch(inputs, labels, np.array([level for level, _ in batch_rows])))
    scalers = _fit_scalers([batch.inputs for batch in evenly(batches, 100)], settings)
    for index, batch in enumerate(batches):
        batches[index] = batch._replace(inputs=standardize_inputs(batch.inputs, scalers))
    network = train_network(batches, len(lexicon.embedded_keys), len(levels), settings, rng)
    thresholds = dict(zip(levels, _fit_thresholds(network, evenly(batches, 200), len(levels)), strict=True))
    detector = CohortChangeDetector(lexicon, settings.window_sizes, scalers, network, thresholds)
    # Saving rounds the parameters, and a detector must answer alike before and after that.
    return detector.from_state(detector.to_state())


def _fit_scalers(samples: Sequence[Inputs], settings: Settings) -> tuple[Scaler, Scaler]:
    def fit_scaler(index: int) -> Scaler:
        values = np.concatenate([sample[index] for sample in samples])
        is_read = find_read_inputs(settings.window_sizes, settings.evidence)[index]
        return Scaler(values.mean(axis=0), is_read / (values.std(axis=0) + np.float32(0.01)))

    return fit_scaler(0), fit_scaler(1)


def create_network(key_count: int, level_count: int, input_count: int, rng: np.random.Generator) -> ChangeNetwork:
    shapes = get_layer_shapes(input_count)
    return ChangeNetwork(
        np.zeros((key_count, EMBEDDING_SIZE), np.float32),
        np.zeros((level_count, STATE_SIZE), np.float32),
        tuple(rng.normal(0, 0.7 / shape[0] ** 0.5, shape).astype(np.float32) for shape in shapes),
        tuple(np.zeros(size, np.float32) for _, size in shapes),
    )


def train_network(
    batches: Sequence[Batch], key_count: int, level_count: int, settings: Settings, rng: np.random.Generator
) -> ChangeNetwork:
    """Minimise the log loss, by Adam for the layers and by Adagrad for each row of the embeddings."""
    network = create_network(key_count, level_count, batches[0].inputs.boundaries.shape[1], rng)
    optimizers = [Adam(matrix, settings.decay) for matrix in network.matrices]
    optimizers += map(Adam, (*network.biases, network.level_biases))
    row_squares = np.full(key_count, 1e-6, np.float32)
    epoch_count = max(settings.epoch_count, -(-_MIN_STEP_COUNT // len(batches)))
    order = np.concatenate([rng.permutation(len(batches)) for _ in range(epoch_count)])
    # Dropout masks are slices of one pool, since drawing them anew would take as long as the layers.
    pool_size = 2 * max(len(batch.inputs.units) for batch in batches) * len(network.matrices[1])
    pool = (rng.random(pool_size, np.float32) >= settings.dropout) / np.float32(1 - settings.dropout)

    def draw_mask(row_count: int, layer: int) -> Floats:
        return pool[rng.integers(pool_size // 2) :][: row_count * len(network.matrices[layer])].reshape(row_count, -1)

    for step, index in enumerate(order.tolist()):
        inputs, labels, levels = batches[index]
        is_kept = rng.random(len(inputs.embedded[0]), np.float32) >= settings.feature_dropout
        units, rows, weights = inputs.embedded
        weights = weights.compress(is_kept) / (1 - settings.feature_dropout)
        inputs = inputs._replace(embedded=(units.compress(is_kept), rows.compress(is_kept), weights))
        levels = (levels * (rng.random(len(levels)) >= _UNKNOWN_LEVEL_SHARE)).take(inputs.documents)
        masks = draw_mask(len(inputs.units), 0), draw_mask(len(labels), 1)
        trace = network.forward(inputs, levels, masks)
        errors = (sigmoid(trace.outputs[-1]) - labels[:, None]) * (labels >= 0)[:, None] / np.float32(len(labels))
        gradients, rows, row_gradients = compute_gradients(network, inputs, levels, masks, trace, errors)
        factor = get_rate_factor(step, len(order))
        for optimizer, gradient in zip(optimizers, gradients, strict=True):
            optimizer.update(gradient, settings.rate * factor)
        row_squares[rows] += np.vecdot(row_gradients, row_gradients) / EMBEDDING_SIZE
        network.embeddings[rows] -= row_gradients * (settings.embedding_rate * factor / row_squares[rows, None] ** 0.5)
    return network


def compute_gradients(
    network: ChangeNetwork, inputs: Inputs, levels: Ints, masks: tuple[Floats, Floats], trace: Trace, errors: Floats
) -> tuple[list[Floats], Ints, Floats]:
    """Backpropagate `errors`, the gradient at the log-odds.

    Return the gradients of the matrices, the biases and the level biases; the embeddings' rows in use; and theirs.
    """
    deltas, state_gradient = [errors], errors @ network.matrices[-1].T
    for layer in range(len(network.matrices) - 2, 1, -1):
        deltas.insert(0, state_gradient * (trace.outputs[layer] > 0))
        state_gradient += trace.context.scatter(deltas[0] @ network.matrices[layer].T)
    deltas.insert(0, state_gradient * (trace.outputs[1] > 0))
    level_gradient = np.eye(len(network.level_biases), dtype=np.float32)[levels].T @ deltas[0]
    pair_gradient = deltas[0] @ network.matrices[1][: 3 * UNIT_SIZE].T * masks[1][:, : 3 * UNIT_SIZE]
    left_gradient, right_gradient, gap_gradient = np.split(pair_gradient, 3, axis=1)
    units, left = trace.outputs[0], inputs.left_units
    gap_gradient = gap_gradient * np.sign(units[left] - units[left + 1])
    unit_gradient = np.zeros_like(units)
    unit_gradient[left] = left_gradient + gap_gradient
    unit_gradient[left + 1] += right_gradient - gap_gradient
    deltas.insert(0, unit_gradient * (units > 0))
    bag_gradient = deltas[0] @ network.matrices[0][:EMBEDDING_SIZE].T * masks[0][:, :EMBEDDING_SIZE]
    unit_indices, rows, weights = inputs.embedded
    rows, columns = find_columns(rows)
    row_gradients = np.zeros(len(rows) * EMBEDDING_SIZE, np.float32)
    cells = columns[:, None] * EMBEDDING_SIZE + np.arange(EMBEDDING_SIZE)
    np.add.at(row_gradients, cells.ravel(), (bag_gradient.take(unit_indices, axis=0) * weights[:, None]).ravel())
    by_matrix = [layer_inputs.T @ delta for layer_inputs, delta in zip(trace.inputs, deltas, strict=True)]
    by_bias = [delta.sum(axis=0) for delta in deltas]
    return [*by_matrix, *by_bias, level_gradient], rows, row_gradients.reshape(-1, EMBEDDING_SIZE)


def _fit_thresholds(network: ChangeNetwork, batches: Sequence[Batch], level_count: int) -> list[float]:
    """Return for each level the log-odds that maximise the expected macro-F1. Level 0 stands for all documents."""
    levels = [batch.levels.take(batch.inputs.documents) for batch in batches]
    pairs = list(zip(batches, levels, strict=True))
    known, unknown = (
        np.concatenate([network.forward(batch.inputs, own * factor).outputs[-1][:, 0] for batch, own in pairs])
        for factor in (1, 0)
    )
    by_level = [unknown, *(known[np.concatenate(levels) == level] for level in range(1, level_count))]
    return [*map(find_best_threshold, by_level)]


def find_best_threshold(log_odds: Floats) -> float:
    """Return the one of `log_odds` above which answering "change" has the best macro-F1, if they are calibrated."""
    if not len(log_odds):
        return 0.0
    log_odds = np.sort(log_odds).astype(float)
    misses, negative_counts = sigmoid(log_odds).cumsum(), np.arange(1, len(log_odds) + 1)
    change_count, positive_counts = misses[-1], len(log_odds) - negative_counts
    change_f1 = (change_count - misses) / (change_count + positive_counts + 1e-9)
    same_f1 = (negative_counts - misses) / (len(log_odds) - change_count + negative_counts)
    return round(float(log_odds[(change_f1 + same_f1).argmax()]), 3)
