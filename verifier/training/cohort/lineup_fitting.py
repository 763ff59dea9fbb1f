"""Fit the network that gives candidates' ratios against an outsider, and the probabilities that name one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from verifier.arrays import Floats, Ints
from verifier.methods.cohort.cohort import Background
from verifier.methods.cohort.lineup import CohortLineup
from verifier.methods.cohort.model import ModelParameters
from verifier.methods.cohort.profile import Representation
from verifier.methods.cohort.task_calibration import NAMING_CANDIDATE_COUNTS, PackedNetwork, apply_network
from verifier.methods.protocol import Representations
from verifier.training.cohort.task_network_fitting import Batch, fit_network, sample_batches
from verifier.training.cohort.task_sampler import TaskSampler

OUTSIDER_NAMING_RATE = 0.06  # over all kinds; the worst kind has three or four times as much
_BATCH_SIZE, _DECAY = 128, 0.5


class ScoredLineup(NamedTuple):
    inputs: Floats  # text × candidate × input
    authors: Ints  # for each text, its candidate; an outsider is one past the last
    is_shortened: bool


def score_lineups(sampler: TaskSampler, parameters: ModelParameters, language: str) -> Iterator[ScoredLineup]:
    representations = Representations(lambda spans: [*map(Representation, spans)])
    for sample in sampler.sample_lineups():
        documents = [(span,) for span in sample.background]
        cohorts = (Background.from_documents("background", documents),) if documents else ()
        candidates = [*map(representations.of, sample.candidates)]
        lineup = CohortLineup(replace(parameters, cohorts=cohorts), candidates, language)
        _, inputs = lineup.score(representations.of(sample.questioned))
        yield ScoredLineup(inputs.astype(np.float32), np.array(sample.authors), sample.is_shortened)


def fit_lineup_network(lineups: Sequence[ScoredLineup]) -> PackedNetwork:
    """Maximise the authors' likelihood. One of n candidates has odds of ratio / n against an outsider."""
    inputs = np.vstack([lineup.inputs.reshape(-1, lineup.inputs.shape[2]) for lineup in lineups])
    authors = np.concatenate([lineup.authors for lineup in lineups])
    counts = np.repeat([lineup.inputs.shape[1] for lineup in lineups], [len(lineup.authors) for lineup in lineups])
    first_rows = counts.cumsum() - counts

    def create_batch(texts: Ints) -> Batch:
        sizes = counts[texts]
        starts = sizes.cumsum() - sizes
        candidates = np.arange(sizes.sum()) - starts.repeat(sizes)

        def compute_gradient(log_ratios: Floats) -> Floats:
            log_totals = np.logaddexp(np.logaddexp.reduceat(log_ratios, starts), np.log(sizes))
            is_author = candidates == authors[texts].repeat(sizes)
            gradient: Floats = (np.exp(log_ratios - log_totals.repeat(sizes)) - is_author) / len(texts)
            return gradient

        return first_rows[texts].repeat(sizes) + candidates, compute_gradient

    indices = sample_batches(np.ones(len(authors)), _BATCH_SIZE)
    return fit_network(inputs, map(create_batch, indices), len(indices), _DECAY)


def fit_naming_probabilities(lineups: Sequence[ScoredLineup], network: PackedNetwork) -> tuple[float, ...]:
    """Return, for each of `NAMING_CANDIDATE_COUNTS`, what `OUTSIDER_NAMING_RATE` of outsiders reach, and at least ½.

    Shortened texts seldom name anyone, and would lower the limit for the others.
    """
    by_knot = [[0.0] for _ in NAMING_CANDIDATE_COUNTS]
    for inputs, authors, is_shortened in lineups:
        if not is_shortened:
            count = inputs.shape[1]
            log_ratios = apply_network(network, inputs[authors == count])
            log_totals = np.logaddexp(np.logaddexp.reduce(log_ratios, axis=1), np.log(count))
            knot = abs(np.log(np.divide(NAMING_CANDIDATE_COUNTS, count))).argmin()
            by_knot[knot] += np.exp(log_ratios.max(axis=1) - log_totals).tolist()
    return tuple(round(max(float(np.quantile(own, 1 - OUTSIDER_NAMING_RATE)), 0.5), 3) for own in by_knot)
