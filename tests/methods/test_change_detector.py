"""The style-change detector's vectorised parts, against plain formulas."""

import math
import textwrap
from itertools import combinations, product

import numpy as np
import pytest

from tests.support import CHINESE, DISPUTED, GREEK, VOICES
from verifier.methods.cohort.changes.inputs import Evidence, build_inputs, count_boundary_inputs, find_read_inputs
from verifier.methods.cohort.changes.units import extract_batches
from verifier.methods.cohort.features import KEY_EDGES, VIEWS
from verifier.methods.logistic import sigmoid
from verifier.training.cohort.change_training import compute_gradients, create_network, find_best_threshold
from verifier.training.cohort.lexicon_training import train_lexicon

DOCUMENTS = [textwrap.wrap(DISPUTED, 100)[:9], textwrap.wrap(VOICES["chatty"][0], 100)[:4], [GREEK, "!", CHINESE]]
KERNEL_COUNT = len(VIEWS) + 1
WINDOW_SIZES = (3, 5)


@pytest.fixture(scope="module")
def lexicon():
    return train_lexicon(DOCUMENTS * 5, False, np.random.default_rng(0))


def compute_plain_cosines(batch, lexicon, first, second):
    """Return the root of the cosine in each view, for two units whose vectors hold each feature's rarity."""
    squares = dict(zip(batch.keys.tolist(), (lexicon.get_weights(batch.keys) ** 2).tolist(), strict=True))
    sides = [set(batch.keys[batch.key_units == unit].tolist()) for unit in (first, second)]
    cosines = []
    for view in range(len(VIEWS)):
        a, b = ({key for key in side if KEY_EDGES[view] <= key < KEY_EDGES[view + 1]} for side in sides)
        shared, first_square, second_square = (sum(map(squares.get, keys)) for keys in (a & b, a, b))
        cosines.append(math.sqrt(shared / math.sqrt((first_square + 1) * (second_square + 1))))
    return np.array(cosines)


@pytest.mark.parametrize(("row", "left", "start", "stop"), [(0, 0, 0, 9), (4, 4, 0, 9), (7, 7, 0, 9), (9, 10, 9, 13)])
def test_pair_and_window_cosines_match_their_formulas(lexicon, row, left, start, stop):
    (batch,) = extract_batches(DOCUMENTS)
    inputs = build_inputs(batch, lexicon, WINDOW_SIZES)
    assert inputs.left_units[row] == left
    assert inputs.boundaries.shape == (13, count_boundary_inputs(WINDOW_SIZES))

    def compute_mean(pairs):
        return np.mean([compute_plain_cosines(batch, lexicon, *pair) for pair in pairs], axis=0)

    assert inputs.boundaries[row, : len(VIEWS)] == pytest.approx(compute_mean([(left, left + 1)]), abs=1e-5)
    sides = range(max(left - 4, start), left + 1), range(left + 1, min(left + 6, stop))
    across = compute_mean(product(*sides))
    expected = [across, *(compute_mean(combinations(side, 2)) - across if side[1:] else 0 * across for side in sides)]
    window = inputs.boundaries[row, count_boundary_inputs(WINDOW_SIZES[:1]) - 6 :][: 3 * KERNEL_COUNT]
    assert window.reshape(3, -1)[:, :-1] == pytest.approx(np.array(expected), abs=1e-5)


def test_inputs_do_not_depend_on_other_documents(lexicon):
    def compute_rows(documents):
        return build_inputs(next(extract_batches(documents)), lexicon, WINDOW_SIZES).boundaries

    alone = np.concatenate([compute_rows([units]) for units in DOCUMENTS])
    assert compute_rows(DOCUMENTS) == pytest.approx(alone, abs=1e-5)


def test_style_inputs_ignore_content_words_and_the_form_of_quotes(lexicon):
    def compute_rows(*units):
        inputs = build_inputs(next(extract_batches([units])), lexicon, WINDOW_SIZES)
        masks = find_read_inputs(WINDOW_SIZES, Evidence.STYLE)
        return np.append(inputs.units[:, masks[0]], inputs.boundaries[:, masks[1]]), inputs.boundaries

    shared = compute_rows("It's the garden of Martha.", "We saw a garden, and Martha.")
    distinct = compute_rows("It’s the garden of Martha.", "We saw a violin, and Rupert.")
    assert shared[0] == pytest.approx(distinct[0])
    assert shared[1] != pytest.approx(distinct[1])


def test_gradients_match_finite_differences(lexicon):
    rng = np.random.default_rng(0)
    inputs = build_inputs(next(extract_batches(DOCUMENTS)), lexicon, WINDOW_SIZES)
    network = create_network(len(lexicon.embedded_keys), 2, inputs.boundaries.shape[1], rng)
    network.embeddings[:] = rng.normal(0, 0.1, network.embeddings.shape)
    levels, errors = inputs.documents % 2, rng.normal(size=(len(inputs.documents), 1)).astype(np.float32)
    row_counts = len(inputs.units), len(levels)
    masks = tuple(
        (rng.random((count, len(matrix))) > 0.2).astype(np.float32)
        for count, matrix in zip(row_counts, network.matrices, strict=False)
    )
    trace = network.forward(inputs, levels, masks)
    gradients, rows, row_gradients = compute_gradients(network, inputs, levels, masks, trace, errors)
    embedding_gradient = np.zeros_like(network.embeddings)
    embedding_gradient[rows] = row_gradients
    arrays = [*network.matrices, *network.biases, network.level_biases, network.embeddings]
    for array, gradient in zip(arrays, [*gradients, embedding_gradient], strict=True):
        step, losses = 3e-4 * gradient / np.linalg.norm(gradient), []
        for factor in (1, -2, 1):
            array += factor * step
            losses.append((network.forward(inputs, levels, masks).outputs[-1] * errors).sum(dtype=float))
        assert (losses[0] - losses[1]) / 6e-4 == pytest.approx(np.linalg.norm(gradient), rel=0.05)


def test_the_threshold_maximises_the_expected_macro_f1():
    log_odds = np.random.default_rng(0).normal(-2, 1.5, 200)
    probabilities = sigmoid(log_odds)

    def compute_macro_f1(threshold):
        sides = (probabilities, log_odds > threshold), (1 - probabilities, log_odds <= threshold)
        return sum(truth[answers].sum() / (truth.sum() + answers.sum()) for truth, answers in sides)

    assert find_best_threshold(log_odds) == pytest.approx(max(log_odds, key=compute_macro_f1), abs=1e-3)
    assert find_best_threshold(log_odds) < 0
