"""How far a word, mark or phrase moved an answer, found by scoring again with the cosines that it affects changed."""

from collections.abc import Iterable

import numpy as np

from verifier.arrays import Floats, Hashes, Ints
from verifier.methods.cohort.comparer import build_pairs, get_cohorts, score_pairs
from verifier.methods.cohort.features import KEY_EDGES, get_phrase_keys
from verifier.methods.cohort.model import ModelParameters
from verifier.methods.cohort.normalization import Pairs
from verifier.methods.cohort.profile import Representation
from verifier.methods.cohort.similarity import SimilarityTable
from verifier.methods.cohort.vectors import NORM, Vector, match_keys, sum_by_view
from verifier.methods.protocol import Comparison


def compute_effects(
    parameters: ModelParameters, comparison: Comparison[Representation], phrases: Iterable[Hashes]
) -> list[float]:
    """Return what sharing each phrase adds to the log-odds, less what its uneven use takes away.

    With weights a and b on the two sides, a cosine would be a·b lower if they did not share it, and (a − b)² / 2
    higher if they used it evenly. A run of tokens is its pairs of neighbours.
    """
    profiles, pair = build_pairs(parameters, [comparison])
    cohort, *others = get_cohorts(parameters, comparison.language)
    if others:
        _, (cohort,) = score_pairs(parameters, profiles, pair, comparison.language)
    table = SimilarityTable(profiles, parameters.metrics.get(comparison.language), cohort)
    cosines = table.compute_cosines(pair)[0]
    variants = [cosines]
    for keys in map(get_phrase_keys, phrases):
        a, b = (_get_values(profiles[index].vector, keys) for (index,) in pair)
        edges = keys.searchsorted(KEY_EDGES)
        for terms in (-a * b, (a - b) ** 2 / 2):
            variants.append(cosines.copy())
            variants[-1][: len(terms)] += sum_by_view(terms, edges)
    pairs = Pairs(pair.first.repeat(len(variants)), pair.second.repeat(len(variants)))
    log_odds = parameters.score(table.compute_inputs(pairs, np.array(variants)), cohort).log_odds
    effects: list[float] = (log_odds[0] - log_odds[1:]).reshape(-1, 2).sum(axis=1).tolist()
    return effects


def _get_values(vector: Vector, keys: Ints) -> Floats:
    values, (indices, entries) = np.zeros((len(vector.values), len(keys))), match_keys(keys, vector.keys)
    values[:, indices] = vector.values[:, entries] / NORM
    return values
