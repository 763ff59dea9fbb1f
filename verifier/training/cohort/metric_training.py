"""Learn a language's metric from several kinds of text in it."""

import random
from collections.abc import Sequence

import numpy as np

from verifier.arrays import Floats, Ints, sums_by
from verifier.data.bundled import Kind
from verifier.methods.cohort.documents import MAX_CHUNK_TOKEN_COUNT
from verifier.methods.cohort.features import KEY_EDGES, Counts, count_features
from verifier.methods.cohort.metric import (
    CENTRE_TOKEN_COUNTS,
    DEVIATION_NORM,
    DIRECTION_NORM,
    DISCOUNT,
    Metric,
    compute_strengths,
    get_centre_weights,
)
from verifier.methods.cohort.vectors import KeyTable
from verifier.methods.logistic import balanced, sigmoid
from verifier.sequences import evenly
from verifier.text.text import Text
from verifier.training.cohort.optimizer import Adam, get_rate_factor
from verifier.training.cohort.problem_sampler import crop_text

FEATURE_COUNT, DIRECTION_COUNT = 5120, 32
_SAMPLE_SIZE = 300  # texts of each kind, for the centres and directions
_MAX_STEP_COUNT, _MAX_AUTHOR_COUNT, _BATCH_AUTHOR_COUNT, _BATCH_TEXTS_PER_AUTHOR = 800, 500, 24, 3
_MACHINE_STEP_COUNT, _MACHINE_BATCH_SIZE = 200, 64
_SHARPNESS = 30.0  # turns cosines into log-odds in the loss


class CountedKind:
    """One kind's counts: by author, samples of whole and of cropped texts, and a sample of its model-written texts."""

    def __init__(self, kind: Kind) -> None:
        rng, self.family = random.Random(0), kind.family
        prolific = evenly([author for author in kind.authors if len(author) > 1], _MAX_AUTHOR_COUNT)
        chunks = ([[crop_text(text, MAX_CHUNK_TOKEN_COUNT, rng)] for text in author] for author in prolific)
        authors = [list(count_features(author)) for author in chunks]
        self.authors = authors if kind.has_real_pairs else []
        self.sample = rng.choices([counts for author in authors for counts in author], k=_SAMPLE_SIZE)
        self.crops = _count_crops(rng.choices([text for author in prolific for text in author], k=_SAMPLE_SIZE), rng)
        self.machine_crops = _count_crops(kind.machine_texts * 2, rng)


def _count_crops(texts: Sequence[Text], rng: random.Random) -> list[Counts]:
    shortest = CENTRE_TOKEN_COUNTS[0]
    lengths = (round(shortest * (MAX_CHUNK_TOKEN_COUNT / shortest) ** rng.random()) for _ in texts)
    return list(count_features([[crop_text(text, length, rng)] for text, length in zip(texts, lengths, strict=True)]))


def train_metric(kinds: Sequence[CountedKind]) -> Metric:
    """Every kind counts alike for what is ordinary, and by the root of its number of authors for the weights."""
    sample = [counts for kind in kinds for counts in kind.sample]
    keys, frequencies = np.unique(np.concatenate([counts.keys for counts in sample]), return_counts=True)
    keys = np.sort(keys[np.argsort(-frequencies, kind="stable")[:FEATURE_COUNT]])
    table = KeyTable(keys)

    def build_rows(texts: Sequence[Counts]) -> tuple[Floats, Floats]:
        rows = np.zeros((len(texts), len(keys)), np.float32)
        for row, counts in zip(rows, texts, strict=True):
            row.put(*compute_strengths(counts, table))
        return rows, get_centre_weights([counts.token_count for counts in texts])

    rows, weights = build_rows([*sample, *(counts for kind in kinds for counts in kind.crops)])
    smoothing = np.diff(np.eye(len(CENTRE_TOKEN_COUNTS)), axis=0)  # for a length that no text reaches
    centres = np.linalg.solve(weights.T @ weights + smoothing.T @ smoothing, weights.T @ rows).astype(np.float32)
    rows -= weights @ centres
    std, (rows, crop_rows) = rows.std(axis=0), np.split(rows, [len(sample)])
    scales = (std + std.mean() / 2) ** np.float32(-0.7)  # short of 1, or rare features would be all noise
    directions = _find_principal_directions(rows * scales)

    def build_deviations(texts: Sequence[Counts]) -> Floats:
        strengths, centre_weights = build_rows(texts)
        deviations: Floats = (strengths - centre_weights @ centres) * scales
        deviations -= (np.float32(1 - (1 - DISCOUNT) ** 0.5) * (deviations @ directions.T)) @ directions
        return deviations

    deviations = [[build_deviations(author) for author in kind.authors] for kind in kinds if kind.authors]
    scales *= np.exp(_fit_log_importance(deviations, _classify_keys(keys, centres[-2])) / 2, dtype=np.float32)
    scales *= DEVIATION_NORM / np.linalg.norm(rows * scales, axis=1).mean()
    machine_direction: Floats = np.zeros(len(keys))
    if machine_crops := [counts for kind in kinds for counts in kind.machine_crops]:
        strengths, weights = build_rows(machine_crops)
        # The people who answered the same prompts as the models are the most telling, and get half of the weight.
        is_paired = np.repeat([bool(kind.machine_crops) for kind in kinds], _SAMPLE_SIZE)
        machine_rows = (strengths - weights @ centres) * scales
        machine_direction = _fit_machine_direction(machine_rows, crop_rows * scales, balanced(is_paired))
    rounded = np.rint(DIRECTION_NORM * np.vstack([_find_principal_directions(rows * scales), machine_direction]))
    *directions, rounded_direction = rounded.astype(np.int16)
    family_count = len({kind.family for kind in kinds if kind.authors})
    return Metric(keys, centres, scales, np.array(directions), rounded_direction, family_count)


def _fit_machine_direction(machine_rows: Floats, human_rows: Floats, human_weights: Floats) -> Floats:
    """Return the unit normal of a logistic regression, which is stopped early so that it stays near the means' gap."""
    rng, direction, bias = np.random.default_rng(0), Adam(np.zeros(human_rows.shape[1], np.float32)), Adam(np.zeros(1))
    is_machine = np.arange(2 * _MACHINE_BATCH_SIZE) < _MACHINE_BATCH_SIZE
    for step in range(_MACHINE_STEP_COUNT):
        humans = rng.choice(human_rows, _MACHINE_BATCH_SIZE, p=human_weights / human_weights.sum())
        rows = np.concatenate([rng.choice(machine_rows, _MACHINE_BATCH_SIZE), humans])
        rows /= np.linalg.norm(rows, axis=1, keepdims=True)
        errors = (sigmoid(rows @ direction.values + bias.values) - is_machine).astype(np.float32)
        rate = 0.02 * get_rate_factor(step, _MACHINE_STEP_COUNT)
        direction.update(errors @ rows, rate)
        bias.update(errors.sum(keepdims=True), rate)
    normal: Floats = direction.values / np.linalg.norm(direction.values)
    return normal


def _fit_log_importance(kinds: Sequence[Sequence[Floats]], classes: Ints) -> Floats:
    """Return each feature's log weight in a product. `kinds` has a text × feature matrix for each author."""
    rng, shares = np.random.default_rng(0), np.sqrt([len(authors) for authors in kinds])
    step_count = min(_MAX_STEP_COUNT, sum(len(author) for authors in kinds for author in authors) // 8)
    by_class, by_feature = Adam(np.zeros(classes.max() + 1)), Adam(np.zeros(len(classes)), decay=0.1)
    for step in range(step_count):
        authors = kinds[rng.choice(len(kinds), p=shares / shares.sum())]
        drawn = [
            authors[index][rng.permutation(len(authors[index]))[:_BATCH_TEXTS_PER_AUTHOR]]
            for index in rng.permutation(len(authors))[:_BATCH_AUTHOR_COUNT].tolist()
        ]
        importance = np.exp(by_class.values[classes] + by_feature.values, dtype=np.float32)
        gradient = _compute_gradient(
            np.concatenate(drawn), importance, np.arange(len(drawn)).repeat([*map(len, drawn)])
        )
        rate = 0.02 * min(1, 2 - 2 * step / step_count)
        by_class.update(sums_by(classes, gradient), rate / 2)
        by_feature.update(gradient, rate)
    log_importance: Floats = by_class.values[classes] + by_feature.values
    return log_importance


def _classify_keys(keys: Ints, strengths: Floats) -> Ints:
    """Features of one view and of like frequency share part of their weight."""
    edges = np.quantile(strengths, [0.4, 0.7, 0.9, 0.98])
    classes: Ints = KEY_EDGES.searchsorted(keys, "right") * (len(edges) + 1) + edges.searchsorted(strengths)
    return classes


def _find_principal_directions(rows: Floats) -> Floats:
    """By the randomised range finder of Halko, Martinsson and Tropp."""
    rows = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)
    basis = rows.T @ np.random.default_rng(0).standard_normal((len(rows), 2 * DIRECTION_COUNT), np.float32)
    for _ in range(2):
        basis = rows.T @ np.linalg.qr(rows @ basis)[0]
    return np.linalg.svd(basis, full_matrices=False)[0][:, :DIRECTION_COUNT].T.copy()


def _compute_gradient(rows: Floats, importance: Floats, authors: Ints) -> Floats:
    """Of the loss with which each same-author pair is picked out from among strangers, by each log weight."""
    products = (rows * importance) @ rows.T
    norms = np.sqrt(products.diagonal())
    cosines = products / np.outer(norms, norms)
    is_stranger = authors[:, None] != authors
    is_pair = ~is_stranger & ~np.eye(len(rows), dtype=bool)
    odds = np.exp(_SHARPNESS * (cosines - 1), dtype=float)
    strangers = (odds * is_stranger).sum(axis=1, keepdims=True)
    missed = is_pair * strangers / (odds + strangers)
    by_cosine = missed.sum(axis=1, keepdims=True) * odds * is_stranger / np.maximum(strangers, 1e-300) - missed
    by_cosine = _SHARPNESS * (by_cosine + by_cosine.T) / (2 * is_pair.sum())
    by_product = by_cosine / np.outer(norms, norms) - np.diag((by_cosine * cosines).sum(axis=1) / norms**2)
    gradient: Floats = ((by_product.astype(np.float32) @ rows) * rows).sum(axis=0) * importance
    return gradient
