"""Texts spliced from two writers, and texts by one. `python -m benchmarks.splices DATA` compares costs of a change."""

import random
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice, product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.lineups import Sample, samples
from benchmarks.unseen import model_without
from verifier.arrays import Floats, Ints
from verifier.data.candidates import Candidates, ScreenedQuestion
from verifier.data.screening import screen
from verifier.engine.scoring import Scoring
from verifier.tables import table
from verifier.tasks.passages import SMOOTHING, Blocks, Contrast, Judge, Smoothing
from verifier.tasks.rank import Attribution
from verifier.text.text import Span, Text

CLOSE_POPULATIONS = (
    *(f"english-{genre}" for genre in ("letters", "opinions", "peps", "presidents", "sermons")),
    *("french-drama", "german-speeches", "spanish-speeches"),
)
_WORDS, _INSERTED_WORDS = 1500, 500
_FEWEST_KNOWN, _MOST_KNOWN = 3, 8
_TUNING_TRIALS = 1  # for each kind

NOBODY = -1
Parts = Sequence[tuple[str, int]]  # each a text, and the candidate who wrote it


class Writer(NamedTuple):
    part: str  # _WORDS words
    known: list[Text]  # other texts than those of the part
    whole: str  # twice as many words, mostly from two or more texts
    known_beside_whole: list[Text]


def _words(string: str, count: int) -> str:
    text = Text(string, keep_all=True)
    return text.string[: text.word_spans()[1][:count][-1]]


def _writer(texts: Sequence[Text], chance: random.Random) -> Writer | None:
    texts = chance.sample(texts, len(texts))
    some, more = np.cumsum([len(text.words) for text in texts]).searchsorted([_WORDS, 2 * _WORDS]) + 1
    if len(texts) - more < _FEWEST_KNOWN:
        return None
    joined = "\n\n".join(text.string for text in texts[:more])
    known, beside = texts[some:][:_MOST_KNOWN], texts[more:][:_MOST_KNOWN]
    return Writer(_words(joined, _WORDS), known, _words(joined, 2 * _WORDS), beside)


def _remembering(judge: Judge) -> Judge:
    found: dict[Span, Floats] = {}

    def remembered(spans: Sequence[Span]) -> Floats:
        if new := [span for span in spans if span not in found]:
            found.update(zip(new, judge(new), strict=True))
        return np.array([found[span] for span in spans])

    return remembered


class _Remembering(Attribution):
    @cached_property
    def _remembered(self) -> Judge:
        return _remembering(super().log_ratios)

    def log_ratios(self, spans: Sequence[Span]) -> Floats:
        return self._remembered(spans)


class Case:
    """One text, with who wrote each character. It can be followed with another smoothing for little more work."""

    def __init__(self, scoring: Scoring, known: Sequence[Sequence[Text]], parts: Parts, closed: bool = True) -> None:
        self._scoring, self._known, self._closed = scoring, known, closed
        self._text = Text("\n\n".join(part for part, _ in parts), keep_all=True)
        hands = np.repeat([hand for _, hand in parts], [len(part) + 2 for part, _ in parts])
        self.truth = hands[: len(self._text.string)]

    def ranked(self, smoothing: Smoothing) -> tuple[Ints, Ints]:
        """For each character that is not in a copy: who `rank --passages` says wrote it, and who did."""
        question, attribution = self._attribution
        found, counts = np.full(len(self.truth), NOBODY), np.ones(len(self.truth), bool)
        for start, end, best, is_copied in attribution.stretches(question, smoothing):
            found[start:end], counts[start:end] = NOBODY if best is None else int(best), not is_copied
        return found[counts], self.truth[counts]

    def checked(self) -> Floats:
        """The log-odds that `check`'s report gives each character, with the first candidate as the known author."""
        found = np.zeros(len(self.truth))
        blocks, contrast = self.contrast
        for (first, past), log_odds in contrast.stretches() if contrast else ():
            found[blocks.edges[first] : blocks.edges[past]] = log_odds
        return found

    def ranked_right(self, smoothing: Smoothing) -> float:
        return float(np.equal(*self.ranked(smoothing)).mean())

    def is_split(self, smoothing: Smoothing) -> bool:
        return len(np.unique(self.ranked(smoothing)[0])) > 1

    def checked_right(self) -> float:
        return float(((self.checked() > 0) == (self.truth == 0)).mean())

    @cached_property
    def _attribution(self) -> tuple[ScreenedQuestion, Attribution]:
        question = Candidates(self._known).screen(self._text)
        return question, _Remembering(self._scoring, ["0", "1"], question.field, question.language, self._closed)

    @cached_property
    def contrast(self) -> tuple[Blocks, Contrast | None]:
        problem = screen(self._known[0], self._text)
        blocks = Blocks(self._text, problem.questioned, problem.cuts)
        return blocks, Contrast(self._scoring, problem, blocks) if problem.answerable else None


class Cases(NamedTuple):
    splice: Case
    one_hand: Case
    insertion: Case
    outsider: Case  # the second half is by neither candidate, and the set is open
    one_hand_open: Case


def cases(sample: Sample, data: Path, count: int) -> Iterator[Cases]:
    """Of the authors with most texts, so that the candidates have eight where the kind allows."""
    chance, model = random.Random(sample.name), model_without(sample.name)
    fullest = sorted(sample.strings, key=lambda own: -min(len(own), _MOST_KNOWN + 3))[:16]
    authors, scoring = sample._replace(strings=fullest).authors(), Scoring(lambda _: model)
    for _ in range(count):
        writers = list(islice(filter(None, (_writer(own, chance) for own in chance.sample(authors, len(authors)))), 3))
        if len(writers) == 3:
            a, b, c = writers
            known, beside, middle = [a.known, b.known], [a.known_beside_whole, b.known], len(a.part)
            inserted = (a.part, 0), (_words(b.part, _INSERTED_WORDS), 1), (a.whole[middle:].strip(), 0)
            yield Cases(
                Case(scoring, known, [(a.part, 0), (b.part, 1)]),
                Case(scoring, beside, [(a.whole, 0)]),
                Case(scoring, beside, inserted),
                Case(scoring, known, [(a.part, 0), (c.part, NOBODY)], closed=False),
                Case(scoring, beside, [(a.whole, 0)], closed=False),
            )


def tune(data: Path) -> None:
    """Print what each cost of a change gives on kinds that are not close populations."""
    found = defaultdict(list)
    for sample in (each for each in samples(data) if each.name not in CLOSE_POPULATIONS):
        for each in cases(sample, data, _TUNING_TRIALS):
            for costs in [SMOOTHING, *product((2, 3, 5), (0.5, 1))]:
                smoothing = Smoothing(*costs)
                found[costs].append(
                    [*(case.ranked_right(smoothing) for case in each), each.one_hand.is_split(smoothing)]
                )
    rows = [[str(tuple(costs)), *(f"{share:.3f}" for share in np.mean(own, axis=0))] for costs, own in found.items()]
    print(table([["cost, outsider", *Cases._fields, "one hand split"], *rows]))


if __name__ == "__main__":
    tune(Path(sys.argv[1]))
