"""Cosine Delta: 1 - cos(z(a), z(b)), where z gives the z-scores of word frequencies."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from verifier.arrays import Floats
from verifier.data.screening import is_long
from verifier.tasks.word_counts import Standardizer, WordCounts, build_frequency_matrix
from verifier.text.text import Text

MAX_WORD_COUNT = 1000  # the most frequent words are the features
_DECIMALS = 6


class DeltaRanking(NamedTuple):
    """Delta's opinion on one questioned text. It has no threshold, so some candidate is always the nearest."""

    distances: dict[str, float]  # by candidate, nearest first; from 0 to 2
    nearest: str | None  # None if the first two are tied
    agrees: bool  # whether `nearest` is the first candidate of the ranking
    word_count: int  # the number of features


class DeltaModel:
    """The vocabulary and the z-scores come from the known texts alone. A candidate's profile pools their texts."""

    def __init__(self, candidates: Mapping[str, Sequence[Text]]) -> None:
        self._names, groups = list(candidates), list(candidates.values())
        all_texts = [text for texts in groups for text in texts]
        self._keys = WordCounts(all_texts).select_most_frequent(MAX_WORD_COUNT, include_marks=False)
        # A text of a few words would inflate the deviations. A candidate who has only such texts is one sample.
        samples = [sample for own in groups for sample in [[text] for text in own if is_long(text)] or [list(own)]]
        self._standardizer = Standardizer(build_frequency_matrix(samples, self._keys))
        self._profiles = self._standardizer.transform(build_frequency_matrix(groups, self._keys))

    def rank_candidates(self, questioned: Text, first_candidate: str) -> DeltaRanking:
        """`first_candidate` is the one that the main method puts first."""
        (vector,) = self._standardizer.transform(build_frequency_matrix([[questioned]], self._keys))
        distances = (1 - self._profiles @ vector).round(_DECIMALS)
        order = np.argsort(distances, kind="stable").tolist()
        nearest = self._names[order[0]] if distances[order[0]] < distances[order[1]] else None
        by_name = {self._names[index]: float(distances[index]) for index in order}
        return DeltaRanking(by_name, nearest, nearest == first_candidate, len(self._keys))


def compute_pairwise_distances(texts: Sequence[Text]) -> Floats:
    """Return text × text: cosine Delta, with the vocabulary and the z-scores of `texts` themselves."""
    keys = WordCounts(texts).select_most_frequent(MAX_WORD_COUNT, include_marks=False)
    frequencies = build_frequency_matrix([[text] for text in texts], keys)
    vectors = Standardizer(frequencies).transform(frequencies)
    distances: Floats = (1 - vectors @ vectors.T).round(_DECIMALS)
    return distances
