"""How each pair and each text stands in its collection: the inputs for groups, flags and misfits."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from verifier.arrays import Floats, Ints, square
from verifier.methods.cohort.kernels import average_where
from verifier.methods.logistic import probability, sigmoid
from verifier.methods.pair_table import PairTable

AFFINITY_INPUT_COUNT, MISFIT_INPUT_COUNT = 23, 13
_PRIOR_VARIANCE_PAIR_COUNT = 5  # the prior variance of strangers counts as this many pairs


class _Residuals(NamedTuple):
    """Pairs' values less the means of their two texts."""

    values: Floats
    scores: Floats  # the same as standard scores
    matrix: Floats  # `scores` as text × text
    agreement: Floats  # the cosine of the two texts' rows of `matrix`: whether they are close to the same others

    @classmethod
    def from_pairs(cls, by_pair: Floats, text_count: int) -> _Residuals:
        first, second = pairs = np.triu_indices(text_count, 1)
        values = by_pair - by_pair.mean()
        means = square(values, text_count).sum(axis=1) / (text_count - 1)
        values -= means[first] + means[second]
        scores = values / (values.std() + 1e-3)
        matrix = square(scores, text_count)
        directions = matrix / (np.linalg.norm(matrix, axis=1, keepdims=True) + 1e-6)
        return cls(values, scores, matrix, (directions @ directions.T)[pairs])


def build_affinity_inputs(table: PairTable) -> Floats:
    """Return pair × input. Some inputs describe the whole collection, and so how many pairs share an author."""
    assert table.subject_cosines is not None
    count, log_odds = len(table.token_counts), table.selection_log_odds.astype(np.float32)
    first, second = pairs = np.triu_indices(count, 1)
    residuals, scores, matrix, agreement = _Residuals.from_pairs(log_odds, count)
    subject, lengths = (
        _Residuals.from_pairs(table.subject_cosines.astype(np.float32), count),
        np.log(table.token_counts),
    )
    columns: list[ArrayLike] = [log_odds, residuals, np.arcsinh(scores), agreement]
    columns += np.arcsinh(subject.scores), subject.agreement
    columns += np.mean(agreement * scores), np.mean(scores**3), log_odds.std(), log_odds.mean(), table.fit
    columns += np.log(count), 1 / count, lengths[first] + lengths[second], abs(lengths[first] - lengths[second])

    # The pair against its texts' nearest neighbours, and the mean log-odds between their likely groups.
    others = np.where(np.eye(count, dtype=bool), -np.inf, matrix)
    best, spreads = others.max(axis=1), np.sqrt(np.vecdot(matrix, matrix) / (count - 1))
    attention = np.exp(2 * (others - best[:, None]))
    through_nearest = attention / attention.sum(axis=1, keepdims=True) @ matrix
    members = square(sigmoid(log_odds - float(np.log(count)) / 2), count) + np.eye(count, dtype=np.float32)
    sizes = members.sum(axis=1)
    pair_counts = sizes[first] * sizes[second] - (members @ members.T)[pairs]
    between_groups = (members @ square(log_odds, count) @ members)[pairs] / pair_counts
    columns += np.minimum(best[first], best[second]) - scores, np.maximum(best[first], best[second]) - scores
    columns += (through_nearest + through_nearest.T)[pairs], best.mean(), between_groups - log_odds.mean()
    columns += np.log(sizes[first] * sizes[second]), spreads[first] + spreads[second], lengths.mean()
    return np.stack(np.broadcast_arrays(*columns), axis=1, dtype=np.float32)


def compute_min_likeness(affinity: Floats, text_count: int, tree_cut: Sequence[float]) -> float:
    """Return where to cut the tree. Its log-odds are linear in the log of a text's expected number of partners."""
    intercept, slope = tree_cut
    return probability(intercept + slope * float(np.log(2 * sigmoid(affinity).sum() / text_count + 1e-3)))


def compute_excess(table: PairTable, stranger_prior: Sequence[float]) -> Floats:
    """Return each pair's selection log-odds as a standard score among its two texts' other pairs.

    `stranger_prior` is strangers' usual mean, the number of pairs that this counts as, and their usual variance.
    """
    prior_mean, prior_count, prior_variance = stranger_prior
    count, log_odds = len(table.token_counts), table.selection_log_odds
    matrix, ends = square(log_odds, count), np.array(np.triu_indices(count, 1))
    sums = matrix.sum(axis=1)
    means = (sums[ends].mean(axis=0) - log_odds + prior_count * prior_mean) / (count - 2 + prior_count)
    squares = np.vecdot(matrix, matrix)[ends] - log_odds**2 - (sums[ends] - log_odds) ** 2 / max(count - 2, 1)
    variances = squares.mean(axis=0) + _PRIOR_VARIANCE_PAIR_COUNT * prior_variance
    excess: Floats = (log_odds - means) / np.sqrt(variances / (max(count - 3, 0) + _PRIOR_VARIANCE_PAIR_COUNT))
    return excess


def build_misfit_inputs(log_odds: Floats, authors: Ints) -> Floats:
    """Return text × input from the selection log-odds (text × text). Some author must have two texts.

    A text's mean with its author's others is set against what is usual for that author and in this collection.
    The row of a text whose author has no other means nothing.
    """
    authors = np.unique(authors, return_inverse=True)[1]
    is_member, is_stranger = np.eye(authors.max() + 1, dtype=bool)[authors], authors[:, None] != authors
    is_peer = ~is_stranger & ~np.eye(len(authors), dtype=bool)
    peer_counts, peer_sums = is_peer.sum(axis=1), (log_odds * is_peer).sum(axis=1)
    own, has_peers = peer_sums / np.maximum(peer_counts, 1), peer_counts > 0
    other_pair_counts = np.where(peer_counts > 1, peer_counts * (peer_counts - 1), np.nan)
    cohesion = (np.bincount(authors, peer_sums)[authors] - 2 * peer_sums) / other_pair_counts
    by_author = log_odds @ is_member / is_member.sum(axis=0)
    impostors = average_where(by_author, ~is_member, axis=0)
    impostor_spread = np.sqrt(average_where((by_author - impostors) ** 2, ~is_member))
    usual = np.median(own[has_peers])
    separation = usual - average_where(log_odds, is_stranger)
    references = usual, cohesion, average_where(log_odds, is_stranger, axis=1), impostors[authors]
    gaps, spread = [own - reference for reference in references], log_odds[np.triu_indices(len(own), 1)].std() + 0.1
    columns = [gaps[0] / (own[has_peers].std() + 0.1), *gaps, gaps[0] / spread, gaps[3] / spread, spread]
    columns += separation, separation / (impostor_spread + 0.1)
    columns += np.log(np.maximum(peer_counts, 1)), *np.log(is_member.shape)
    return np.stack(np.broadcast_arrays(*columns), axis=1)
