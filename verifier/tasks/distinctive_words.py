"""The words and marks that separate some authors, selected from their known texts without the questioned one."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from verifier.arrays import Floats, Ints
from verifier.problem import HabitKind
from verifier.tasks.spellings import MAX_SPELLING_SAMPLES, collect_spellings, is_function_word_in_source
from verifier.tasks.word_counts import WordCounts

RATE_UNIT = 1000  # words and marks
MAX_WORDS_PER_AUTHOR = frozendict(style=4, subject=2)
_MIN_COUNT = 3
_MIN_LOG_LIKELIHOOD = 3.84  # G² at p = 0.05 with one degree of freedom
_MAX_EXAMINED_COUNT = 100  # for each author


class DistinctiveWord(NamedTuple):
    """A word or mark that `author` uses more than each of the others. Rates are per 1,000 words and marks."""

    text: str
    author: str
    kind: HabitKind
    rates: dict[str, float]  # by author
    counts: dict[str, int]
    questioned_rate: float | None  # None without a questioned text
    questioned_count: int | None
    spellings: tuple[str, ...]  # the written forms, if they match only after normalisation other than of case


def compute_log_likelihood(counts: Ints, total: int, other_counts: Ints, other_total: int) -> Floats:
    """Return G² = 2 Σ O ln(O / E) over the two groups, negated where the first group has the lower rate."""
    observed, totals = np.array([counts, other_counts]), np.array([[total], [other_total]])
    expected = observed.sum(axis=0) * totals / totals.sum()
    g_squared = 2 * (observed * np.log(np.maximum(observed, 1) / expected)).sum(axis=0)
    signed: Floats = g_squared * np.sign(counts / total - other_counts / other_total)
    return signed


class DistinctiveWordTable:
    """The selection for two or more authors, which serves any number of questioned texts."""

    def __init__(self, authors: Mapping[str, WordCounts], language: str) -> None:
        self._authors, self._language = authors, language
        self._selected = [(name, key, kind) for name in authors for key, kind in self._select_keys(name)]
        self._keys = np.array([key for _, key, _ in self._selected], np.uint64)
        self._counts = {name: counts.get_counts(self._keys).tolist() for name, counts in authors.items()}
        self._spellings = [
            collect_spellings(span for each in authors.values() for span in each.find_spans(key, MAX_SPELLING_SAMPLES))
            for key in self._keys
        ]

    def list_words(self, questioned: WordCounts | None = None) -> list[DistinctiveWord]:
        words = []
        for index, (author, key, kind) in enumerate(self._selected):
            counts = {name: own[index] for name, own in self._counts.items()}
            rates = {name: RATE_UNIT * count / self._authors[name].total for name, count in counts.items()}
            spellings, rate, count = self._spellings[index], None, None
            if questioned:
                count = int(questioned.get_counts(self._keys)[index])
                rate = RATE_UNIT * count / questioned.total
                spellings = _merge_spellings(
                    spellings, collect_spellings(questioned.find_spans(key, MAX_SPELLING_SAMPLES))
                )
            variants = tuple(spellings) if len(spellings) > 1 else ()
            words.append(DistinctiveWord(spellings[0], author, kind, rates, counts, rate, count, variants))
        return words

    def _select_keys(self, name: str) -> Iterator[tuple[np.uint64, HabitKind]]:
        """Yield keys by falling G² against the closest rival. Each must be spread over the author's texts."""
        own = self._authors[name]
        keys, counts = own.keys[own.counts >= _MIN_COUNT], own.counts[own.counts >= _MIN_COUNT]
        rivals = [each for other_name, each in self._authors.items() if other_name != name]
        g_squared = np.min([compute_log_likelihood(counts, own.total, r.get_counts(keys), r.total) for r in rivals], 0)
        # Over a third of the texts, or of the occurrences if those are fewer; and two texts if the author has two.
        min_text_counts = np.maximum(np.minimum(len(own.texts), counts) // 3 + 1, min(len(own.texts), 2))
        selected_counts = Counter[str]()
        for index in np.argsort(-g_squared, kind="stable")[:_MAX_EXAMINED_COUNT]:
            if g_squared[index] < _MIN_LOG_LIKELIHOOD:
                break
            kind = self._classify_key(keys[index])
            if selected_counts[kind] < MAX_WORDS_PER_AUTHOR[kind] and (
                own.count_texts_with(keys[index]) >= min_text_counts[index]
            ):
                selected_counts[kind] += 1
                yield keys[index], kind

    def _classify_key(self, key: np.uint64) -> HabitKind:
        spans = [span for each in self._authors.values() for span in each.find_spans(key, 1)]
        is_widespread = len(spans) == len(self._authors)
        is_mark = not spans[0].text.tokens.is_word[spans[0].start]
        return "style" if is_mark or is_function_word_in_source(spans, self._language, is_widespread) else "subject"


def _merge_spellings(first: Sequence[str], second: Sequence[str]) -> list[str]:
    seen = {form.casefold() for form in first}
    return [*first, *(form for form in second if form.casefold() not in seen)]
