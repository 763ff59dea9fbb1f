"""Fit what `compare` needs: the affinity of pairs, the cut of the tree, the tail of strangers, and misfits."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from verifier.arrays import Flags, Floats, Ints, square
from verifier.data.screening import is_long
from verifier.methods.cohort.collection_inputs import (
    build_affinity_inputs,
    build_misfit_inputs,
    compute_excess,
    compute_min_likeness,
)
from verifier.methods.cohort.kernels import average_where
from verifier.methods.cohort.scorer import CohortScorer
from verifier.methods.cohort.task_calibration import PackedNetwork, apply_network
from verifier.methods.linkage import average_linkage, compute_b_cubed
from verifier.methods.logistic import sigmoid
from verifier.methods.pair_table import PairTable
from verifier.training.cohort.task_network_fitting import fit_classifier
from verifier.training.cohort.task_sampler import TaskSampler

GENUINE_MISFIT_RATE = 0.03  # over the kinds that it is fitted on; an unseen kind has more
_TAIL_SHARE = 0.002  # of strangers' pairs, to which the exponential tail is fitted
_MAX_SAME_SHARE = 0.15  # of the pairs of a collection that counts as one of strangers
_MAX_TAIL_PAIR_COUNT = 1000  # from one collection
_LABELLING_COUNT, _PLANTED_SHARE = 6, 0.08
_ASSIGNMENT_SHARE = 0.25  # of the labellings
_AFFINITY_DECAY, _MISFIT_DECAY = 1.0, 0.3
_TREE_CUTS = [*product(np.linspace(-1.5, 0.5, 11).round(2).tolist(), np.linspace(-1, 0, 6).round(2).tolist())]


class ScoredCollection(NamedTuple):
    table: PairTable
    authors: Ints
    is_paragraphs: bool

    @property
    def is_same(self) -> Flags:
        """For each pair, whether it has one author."""
        is_same: Flags = np.equal.outer(self.authors, self.authors)[np.triu_indices(len(self.authors), 1)]
        return is_same

    def select(self, indices: Ints) -> ScoredCollection:
        """Return the collection of the texts at `indices`, which ascend, with the scores that they have here."""
        table, is_kept = self.table, np.isin(np.triu_indices(len(self.authors), 1), indices).all(axis=0)
        assert table.subject_cosines is not None
        table = table._replace(
            log_odds=table.log_odds[is_kept],
            selection_log_odds=table.selection_log_odds[is_kept],
            is_exact=table.is_exact[is_kept],
            token_counts=table.token_counts[indices],
            subject_cosines=table.subject_cosines[is_kept],
        )
        return self._replace(table=table, authors=self.authors[indices])


def score_collections(sampler: TaskSampler, scorer: CohortScorer) -> Iterator[ScoredCollection]:
    """As in `compare`, enough texts are their own background. Without one, a subset is a collection at no cost."""
    rng = np.random.default_rng(0)
    for authors, spans, is_paragraphs in sampler.sample_collections():
        texts = [span.as_text() for span in spans]
        long_texts = [*filter(is_long, texts)]
        has_background = scorer.needs_background(long_texts)
        judge = scorer.with_background([[text] for text in long_texts]) if has_background else scorer
        if len(texts) > 1:
            yield (collection := ScoredCollection(judge.compare_all(texts), np.array(authors), is_paragraphs))
            if not has_background and not is_paragraphs:
                for size in (rng.integers(2, 5), rng.integers(5, 10)):
                    indices = np.sort(rng.permutation(len(texts))[:size])
                    yield collection.select(indices)


def fit_affinity(collections: Sequence[ScoredCollection]) -> tuple[PackedNetwork, tuple[float, ...]]:
    """Return the network, and the cut of the tree that gives the highest mean B-cubed F with it."""
    inputs = [build_affinity_inputs(collection.table) for collection in collections]
    pair_counts = np.array([*map(len, inputs)])
    labels = np.concatenate([collection.is_same for collection in collections])
    # A collection weighs as the root of its number of texts.
    network = fit_classifier(np.vstack(inputs), labels, (pair_counts**-0.75).repeat(pair_counts), _AFFINITY_DECAY)
    totals = np.zeros(len(_TREE_CUTS))
    for own_inputs, (_, authors, _) in zip(inputs, collections, strict=True):
        affinity, count = apply_network(network, own_inputs), len(authors)
        merges, groups = average_linkage(sigmoid(square(affinity, count))), np.arange(count)
        likenesses = np.array([merge.likeness for merge in merges])
        join_counts = [np.sum(likenesses > compute_min_likeness(affinity, count, cut)) for cut in _TREE_CUTS]
        f_scores = [compute_b_cubed(groups, authors)[0]]
        for number, (first, second, _) in enumerate(merges[: max(join_counts)], count):
            groups[(groups == first) | (groups == second)] = number
            f_scores.append(compute_b_cubed(groups, authors)[0])
        totals += np.take(f_scores, join_counts) * count**0.5
    return network, _TREE_CUTS[totals.argmax()]


def fit_strangers(collections: Sequence[ScoredCollection]) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """Return `stranger_prior`, by the method of moments, and `stranger_tail`, by maximum likelihood.

    Paragraphs, and collections by a few authors, are left out: they would make the tail too thin for the others.
    """
    collections = [own for own in collections if not own.is_paragraphs and own.is_same.mean() < _MAX_SAME_SHARE]
    by_text = []
    for table, authors, _ in collections:
        log_odds, is_stranger = square(table.selection_log_odds, len(authors)), authors[:, None] != authors
        own_means = average_where(log_odds, is_stranger, axis=1)
        by_text.append([own_means, average_where((log_odds - own_means[:, None]) ** 2, is_stranger, axis=1)])
    means, variances = np.hstack(by_text)
    prior = tuple(np.round([means.mean(), variances.mean() / means.var(), variances.mean()], 4).tolist())
    rng = np.random.default_rng(0)
    by_collection = (compute_excess(own.table, prior)[~own.is_same] for own in collections)
    excess = np.concatenate([rng.permutation(own)[:_MAX_TAIL_PAIR_COUNT] for own in by_collection])
    start = np.quantile(excess, 1 - _TAIL_SHARE)
    slope = 1 / np.mean(excess[excess >= start] - start + 1e-3)
    return prior, tuple(np.round([np.log(_TAIL_SHARE) + slope * start, slope], 4).tolist())


def fit_misfit_network(collections: Sequence[ScoredCollection]) -> PackedNetwork:
    """Its last bias is set so that it is negative for `GENUINE_MISFIT_RATE` of genuine texts."""
    rng = np.random.default_rng(0)
    examples = [example for own in collections if not own.is_paragraphs for example in _plant_texts(own, rng)]
    inputs, is_genuine = map(np.concatenate, zip(*examples, strict=True))
    sizes = np.array([len(labels) for _, labels in examples])
    weights = (1 / np.sqrt(sizes.clip(min=30))).repeat(sizes)
    network = fit_classifier(inputs, is_genuine, weights, _MISFIT_DECAY)
    outputs = apply_network(network, inputs[is_genuine])
    threshold = np.quantile(outputs, GENUINE_MISFIT_RATE, weights=weights[is_genuine], method="inverted_cdf")
    return *network[:-1], round(network[-1] - float(threshold), 5)


def _plant_texts(collection: ScoredCollection, rng: np.random.Generator) -> Iterator[tuple[Floats, Flags]]:
    """Give a few texts another author's name, and yield the texts' inputs and whether each is genuine.

    Some labellings keep only the authors with several texts and, without a background, some only one author.
    """
    table, authors, _ = collection
    sizes, count = np.bincount(authors), len(authors)
    prolific, log_odds = np.flatnonzero(sizes > 1), square(table.selection_log_odds, count)
    chances = 1 / sizes[authors] ** 2
    for index in range(_LABELLING_COUNT * bool(len(prolific))):
        kept_names = [authors, prolific, prolific if table.fit else rng.choice(prolific, 1)][index % 3]
        hosts = np.intersect1d(kept_names, prolific)
        planted_count = rng.binomial(sizes[hosts].sum(), _PLANTED_SHARE)
        planted = rng.choice(count, planted_count, replace=False, p=chances / chances.sum())
        names = authors.copy()
        names[planted] = rng.choice(hosts, planted_count)
        kept = np.flatnonzero(np.isin(names, kept_names))
        names, is_genuine = names[kept], (names == authors)[kept]
        # A genuine text whose only peers are planted is as unlike them as they are unlike it.
        has_peers = np.bincount(names, is_genuine)[names] > is_genuine
        if has_peers.any():
            own_log_odds = log_odds[np.ix_(kept, kept)]
            if rng.random() < _ASSIGNMENT_SHARE:
                own_log_odds = _add_assignments(own_log_odds, float(table.selection_log_odds.std()), rng)
            yield build_misfit_inputs(own_log_odds, names)[has_peers], is_genuine[has_peers]


def _add_assignments(log_odds: Floats, spread: float, rng: np.random.Generator) -> Floats:
    """Simulate a class with a few assignments, which few kinds have: pairs within one gain, and the others lose.

    The style of an author shows less across assignments, so `log_odds` (text × text) are also drawn to their mean.
    """
    assignments, mean = rng.integers(rng.integers(3, 8), size=len(log_odds)), log_odds.mean()
    is_shared = assignments[:, None] == assignments
    shifted = (
        mean + rng.uniform(0.3, 1) * (log_odds - mean) + rng.uniform(1, 5) * spread * (is_shared - is_shared.mean())
    )
    np.fill_diagonal(shifted, 0)
    return np.asarray(shifted)
