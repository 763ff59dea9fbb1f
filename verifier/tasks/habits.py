"""The words, marks and short phrases that two sides share or differ in, counted in the texts themselves."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from verifier.arrays import Flags, Floats, Hashes, Ints
from verifier.data.screening import ScreenedProblem
from verifier.problem import Habit, HabitKind, Line, Side
from verifier.sequences import evenly
from verifier.tasks.spellings import (
    MAX_SPELLING_SAMPLES,
    collect_spellings,
    is_function_word_in_source,
    locate_in_source,
)
from verifier.text.concordance import Concordance, Phrases, units_of
from verifier.text.conventions import one_sided, without_convention
from verifier.text.text import Span, Text
from verifier.text.transliteration import find_transliteration

_PER = 1000
_ALIKE = 2  # two rates within this factor of each other
_CHANCE = 3.84  # χ² at 5%
_LEAST_COUNT = 3
_COUNTED = 20_000  # phrases of each length from each side
_OTHERS_TOKENS = 2_000_000
_LOOKED_AT = 150  # of the shared and of the differing, for each length
_TAKEN = {1: {"style": 5, "subject": 3}, 2: {"style": 2, "subject": 1}, 3: {"style": 1, "subject": 1}}  # by length
_LINES = 2  # on each side
_CONTEXT = 36  # characters
_SIDES: tuple[Side, Side] = "known", "questioned"


class Totals(NamedTuple):
    """The words and marks of which a habit's counts are a part."""

    known: int
    questioned: int
    cohort: int  # these two are 0 without a background
    cohort_texts: int
    available_cohort_texts: int  # more than `cohort_texts` if those are a sample


def habits(
    problem: ScreenedProblem, others: Sequence[Text], effects: Callable[[Sequence[Hashes]], Sequence[float]]
) -> tuple[list[Habit], Totals]:
    """Chosen by their counts, and sorted by falling effect. `others` are other people's texts."""
    available_count, tokens = len(others), sum(text.whole.stop for text in others)
    others = evenly(others, max(len(others) * _OTHERS_TOKENS // max(tokens, 1), 1))
    is_normalized = any(notice.kind == "convention" for notice in problem.notices)
    sources = [text.source for text in (*problem.known, problem.questioned)]
    if is_normalized and (transliteration := find_transliteration(sources)):
        sources, others = ([*map(transliteration.convert_text, texts)] for texts in (sources, others))
    if is_normalized and (convention := one_sided(sources[:-1], sources[-1])):
        others = [without_convention(text, convention) for text in others]  # or they would seem to lack those words
    known, questioned, cohort = sides = [Concordance(texts) for texts in (problem.known, [problem.questioned], others)]
    finder = _Finder(sides, problem.language)
    chosen: list[tuple[Habit, Hashes]] = []
    for length in _TAKEN:
        chosen += finder.chosen(length, [habit for habit, _ in chosen])
    moved = effects([hashes for _, hashes in chosen])
    found = [habit._replace(effect=effect) for (habit, _), effect in zip(chosen, moved, strict=False)]
    totals = Totals(len(known), len(questioned), len(cohort), len(others), available_count)
    return sorted(found, key=lambda habit: -habit.effect), totals


class _Finder:
    def __init__(self, sides: Sequence[Concordance], language: str) -> None:
        self._sides, self._language = sides, language
        self._words = [Phrases(side, 1) for side in sides]
        self._styles: dict[np.uint64, bool] = {}
        self._totals = np.array([max(len(side), 1) for side in sides])[:, None]

    def chosen(self, length: int, shorter: Sequence[Habit]) -> Iterator[tuple[Habit, Hashes]]:
        """Each habit of this length with its tokens."""
        sides = self._words if length == 1 else [Phrases(side, length) for side in self._sides]
        phrases = np.union1d(sides[0].commonest(_COUNTED), sides[1].commonest(_COUNTED))
        counts = np.array([side.counts(phrases) for side in sides])
        for is_shared, (is_fit, interest) in zip((True, False), self._interest(counts), strict=True):
            choice, taken = is_fit.nonzero()[0], Counter[str]()
            for at in choice[np.argsort(-interest[choice], kind="stable")[:_LOOKED_AT]].tolist():
                if taken == Counter(_TAKEN[length]):
                    break
                span = next(span for side in sides[:2] for span in side.spans(phrases[at], 1))
                kind = self._kind(span)
                if kind and taken[kind] < _TAKEN[length][kind]:
                    habit = self._habit(sides[:2], phrases[at], counts[:, at], kind, is_shared)
                    if not any(_adds_nothing(habit, earlier) for earlier in shorter):
                        taken[kind] += 1
                        yield habit, span.text.tokens.hashes[span.start : span.stop]

    def _interest(self, counts: Ints) -> list[tuple[Flags, Floats]]:
        """Which phrases are shared and which differ, each with how far that stands out."""
        rates, both = counts / self._totals, counts[:2].sum(axis=0)
        low, high = np.sort(rates[:2], axis=0)
        expected = both * self._totals[:2] / self._totals[:2].sum()
        gap = ((counts[:2] - expected) ** 2 / expected).sum(axis=0)
        differs = (gap > _CHANCE) & (high > _ALIKE * low)
        is_shared = high <= _ALIKE * low
        if self._sides[2].texts:  # uneven rates are shared too, if both are well above other people's
            is_above = low > _ALIKE * (counts[2] + 1) / self._totals[2]
            is_shared, differs = is_shared | is_above, differs & ~is_above
        is_enough = both >= _LEAST_COUNT
        return [(is_shared & is_enough, np.sqrt(low) - np.sqrt(rates[2])), (differs & is_enough, gap)]

    def _habit(self, sides: Sequence[Phrases], phrase: np.uint64, counts: Ints, kind: HabitKind, shared: bool) -> Habit:
        sampled_spans = (
            s for side in sides for count in (MAX_SPELLING_SAMPLES, _LINES) for s in side.spans(phrase, count)
        )
        text, *variants = collect_spellings(dict.fromkeys(sampled_spans))
        lines = [_line(n, span) for n, side in zip(_SIDES, sides, strict=True) for span in side.spans(phrase, _LINES)]
        rates, numbers = (_PER * counts / self._totals[:, 0]).tolist(), counts.tolist()
        rate, number = (rates[2], numbers[2]) if self._sides[2].texts else (None, None)
        habit = Habit(text, 0.0, rates[0], rates[1], rate, numbers[0], numbers[1], number, kind, shared, tuple(lines))
        return habit._replace(spellings=(text, *variants)) if variants else habit

    def _kind(self, span: Span) -> HabitKind | None:
        """None for marks in a row, and for a word of the subject with a mark: the parts say as much."""
        units = list(units_of(span))
        words = [(word, key) for word, key in units if span.text.tokens.is_word[word.start]]
        if all(self._is_style(*word) for word in words):
            return "style" if words or len(units) == 1 else None
        return "subject" if len(words) == len(units) else None

    def _is_style(self, word: Span, key: np.uint64) -> bool:
        if key not in self._styles:
            texts = sum(len(side.texts) for side in self._sides)
            is_widespread = 2 * sum(side.texts_with(key) for side in self._words) > max(texts, 4)
            spans = [word, *(span for side in self._words[:2] for span in side.spans(key, _LINES))]
            self._styles[key] = is_function_word_in_source(spans, self._language, is_widespread)
        return self._styles[key]


def _adds_nothing(longer: Habit, shorter: Habit) -> bool:
    counts = [(habit.known_count, habit.questioned_count) for habit in (longer, shorter)]
    return counts[0] == counts[1] and shorter.text.casefold() in longer.text.casefold()


def _line(side: Side, span: Span) -> Line:
    """Blank space is shown as one space, and the context ends at a whole word where words are spaced."""
    string, start, end = locate_in_source(span)
    before, after = string[max(start - _CONTEXT, 0) : start], string[end : end + _CONTEXT]
    before, text, after = (" ".join(f".{part}.".split())[1:-1] for part in (before, string[start:end], after))
    if start > _CONTEXT and " " in before.strip():
        before = before.partition(" ")[2]
    if end + _CONTEXT < len(string) and " " in after.strip():
        after = after.rpartition(" ")[0]
    return Line(side, before, text, after)
