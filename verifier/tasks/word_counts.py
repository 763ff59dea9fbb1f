"""Exact counts of the words and punctuation marks in a group of texts. A key is the hash of one word or mark."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from verifier.arrays import Floats, Hashes, Ints
from verifier.text.concordance import Concordance, Phrases
from verifier.text.text import Span, Text


class WordCounts:
    def __init__(self, texts: Sequence[Text]) -> None:
        self.texts = texts
        self._concordance = Concordance(texts)
        self.total = len(self._concordance)
        self.keys, self._first_indexes, self.counts = np.unique(
            self._concordance.hashes(1), return_index=True, return_counts=True
        )

    def get_counts(self, keys: Hashes) -> Ints:
        """Return the count of each element of `keys`, which is 0 for one that does not occur."""
        if not self.total:
            return np.zeros(len(keys), np.intp)
        indexes = self.keys.searchsorted(keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[indexes] == keys, self.counts[indexes], 0)

    def get_frequencies(self, keys: Hashes) -> Floats:
        return self.get_counts(keys) / max(self.total, 1)

    def count_texts_with(self, key: np.uint64) -> int:
        return self._phrases.texts_with(key)

    def find_spans(self, key: np.uint64, max_count: int) -> list[Span]:
        return self._phrases.spans(key, max_count)

    def select_most_frequent(self, max_count: int, include_marks: bool) -> Hashes:
        """Return at most `max_count` keys by falling count. Ties go by key, so the texts' order has no effect."""
        selected: list[int] = []
        for index in np.argsort(-self.counts, kind="stable"):
            if len(selected) == max_count:
                break
            span = self._concordance.span(int(self._first_indexes[index]), 1)
            if include_marks or span.text.tokens.is_word[span.start]:
                selected.append(int(index))
        return self.keys[selected]

    @cached_property
    def _phrases(self) -> Phrases:
        return Phrases(self._concordance, 1)


def build_frequency_matrix(groups: Sequence[Sequence[Text]], keys: Hashes) -> Floats:
    """Return group × key: the relative frequency of each key in the pooled texts of each group."""
    matrix = np.empty((len(groups), len(keys)))
    for row, texts in zip(matrix, groups, strict=True):
        row[:] = WordCounts(texts).get_frequencies(keys)
    return matrix


class Standardizer:
    """Z-scores by the column means and standard deviations of `frequencies`, with each row scaled to unit length."""

    def __init__(self, frequencies: Floats) -> None:
        self._mean, std = frequencies.mean(axis=0), frequencies.std(axis=0)
        self._std = np.where(std > 1e-12, std, np.inf)  # a constant column gets the z-score 0

    def transform(self, frequencies: Floats) -> Floats:
        z_scores = (frequencies - self._mean) / self._std
        unit_rows: Floats = z_scores / np.maximum(np.linalg.norm(z_scores, axis=1, keepdims=True), 1e-12)
        return unit_rows
