"""Following a questioned text window by window, to find where the hand changes. docs/rank.md gives the method."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from verifier.arrays import Floats
from verifier.data.screening import FEWEST_WORDS, ScreenedProblem
from verifier.engine.scoring import Scoring, result_of
from verifier.methods.protocol import Judgement
from verifier.problem import LEAST_RATIO, UNDECIDED
from verifier.sequences import evenly
from verifier.text.blocks import get_character_offsets, get_token_indices, split_evenly
from verifier.text.prose.cuts import Cut, merged
from verifier.text.sentences import paragraph_starts, sentence_starts
from verifier.text.text import Span, Text

_BLOCK_WORDS = 100
_MOST_PASSAGES = 100  # of an explanation, each of which is shown
_MOST_BLOCKS, _FEWEST_BLOCKS = 500, 4
_MOST_KNOWN = 8

Run = tuple[int, int]  # the first block, and the one past the last
Judge = Callable[[Sequence[Span]], Floats]  # span × hand: log-odds


class Smoothing(NamedTuple):
    """The defaults follow from the log-odds. `python -m benchmarks.splices DATA` compares them with fixed costs."""

    among_candidates: float | None = None  # the cost of a change, as `likeliest_runs` takes it
    outsider: float = math.log(LEAST_RATIO)  # the log-odds of "none of these": a weaker ratio is inconclusive


SMOOTHING = Smoothing()


class Passage(NamedTuple):
    """A block of `Explanation.text`. Alone it is too short, so it has the score of the stretch that it lies in."""

    start: int
    end: int
    score: float


class Blocks:
    """Blocks divide a source, and are judged in `text`, which is what is left of it after the cuts."""

    def __init__(self, source: Text, text: Text, cuts: Sequence[Cut], most: int = _MOST_BLOCKS) -> None:
        self.edges, self._text = _block_edges(source, most), text
        gone = np.array([cut[:2] for cut in merged(source.string, cuts)], np.intp).ravel()
        starts = source.word_spans()[0]
        kept = starts[gone.searchsorted(starts, "right") % 2 == 0]
        self._words = kept.searchsorted(self.edges).clip(max=len(text.words)).tolist()
        self._tokens = dict(zip(self._words, get_token_indices(text, np.array(self._words)), strict=True))

    def __len__(self) -> int:
        return len(self.edges) - 1

    def span(self, first: int, past: int) -> Span | None:
        """None if too little of these blocks is left to judge."""
        a, b = self._words[max(first, 0)], self._words[min(past, len(self))]
        return Span(self._text, self._tokens[a], self._tokens[b]) if b - a >= FEWEST_WORDS else None

    def judged(self, runs: Sequence[Run], judge: Judge, width: int) -> Floats:
        """run × `width`: what `judge` gives for each run's span, or NaN where there is none."""
        spans = {at: span for at, run in enumerate(runs) if (span := self.span(*run))}
        found = np.full((len(runs), width), np.nan)
        if spans:
            found[list(spans)] = judge(list(spans.values()))
        return found

    def windows(self) -> list[Run]:
        """Each block with the one on each side."""
        return [(at - 1, at + 2) for at in range(len(self))]


def likeliest_runs(log_odds: Floats, cost: float | None = None) -> list[Run]:
    """The runs of the path through block × hand with the greatest sum, less `cost` for each change (Viterbi).

    The default is the log of the number of blocks: the prior odds against a change at any one of them.
    """
    cost = math.log(max(len(log_odds), 2)) if cost is None else cost
    totals, steps = np.zeros(log_odds.shape[1]), []
    for row in np.nan_to_num(log_odds):
        changed = totals.max() - cost
        steps.append((totals >= changed, int(totals.argmax())))
        totals = np.maximum(totals, changed) + row
    hand, edges = int(totals.argmax()), [len(steps)]
    for at in range(len(steps) - 1, 0, -1):
        stays, leader = steps[at]
        if not stays[hand]:
            hand = leader
            edges.append(at)
    return list(pairwise([0, *reversed(edges)]))


def scored_passages(scoring: Scoring, problem: ScreenedProblem) -> list[Passage]:
    blocks = Blocks(problem.sources[-1], problem.questioned, problem.cuts, _MOST_PASSAGES)
    scores = [UNDECIDED] * len(blocks)
    if problem.answerable:
        model = scoring.model_for(problem.language)
        for (first, past), log_odds in Contrast(scoring, problem, blocks).stretches():
            scores[first:past] = [result_of(problem, model, Judgement(log_odds)).score] * (past - first)
    return [Passage(*edges, score) for edges, score in zip(pairwise(blocks.edges), scores, strict=True)]


class Contrast:
    """The stretches of a text against one known author.

    Two look-alikes may both score as that author. So the blocks stand as candidates for the known texts, which shows
    where the text is nearer to them and where further, whatever the level of the scores.
    """

    def __init__(self, scoring: Scoring, problem: ScreenedProblem, blocks: Blocks) -> None:
        model = scoring.model_for(problem.language)
        self._scorer, self._made = model.scorer, scoring.representations(model)
        (self._whole,) = self._made.comparisons([problem])
        nearness = self._nearness(blocks)
        runs = likeliest_runs(np.column_stack([nearness, 0 * nearness]))
        spans = {run: span for run in runs if (span := blocks.span(*run))}
        self._runs, self._stretches = list(spans), self._made.of(spans.values())

    def stretches(self) -> list[tuple[Run, float]]:
        """Each that can be judged, with its log-odds against the known texts."""
        comparisons = [self._whole._replace(questioned=stretch) for stretch in self._stretches]
        return [
            (run, each.log_odds) for run, each in zip(self._runs, self._scorer.judgements(comparisons), strict=True)
        ]

    def _nearness(self, blocks: Blocks) -> Floats:
        """For each window, in standard deviations from the mean."""

        def judge(spans: Sequence[Span]) -> Floats:
            lineup = self._scorer.lineup([[each] for each in self._made.of(spans)], self._whole.language)
            found = np.mean(
                [[each.log_odds for each in own] for own in lineup(evenly(self._whole.known, _MOST_KNOWN))], axis=0
            )
            return np.array(found - found.mean())[:, None]

        if len(blocks) < _FEWEST_BLOCKS:
            return np.zeros(len(blocks))
        own = np.nan_to_num(blocks.judged([(at, at + 1) for at in range(len(blocks))], judge, 1)[:, 0])
        windows = np.convolve(np.pad(own, 1, "edge"), np.ones(3), "valid")
        standard: Floats = (windows - windows.mean()) / (windows.std() + 1e-9)
        return standard


def _block_edges(text: Text, most: int) -> list[int]:
    """Even stretches, each moved to the start of a sentence if one is near."""
    word_count = len(text.words)
    if (count := min(word_count // _BLOCK_WORDS, most)) < 2:
        return [0, len(text.string)]
    sentences = sentence_starts(text, paragraph_starts(text)).nonzero()[0]
    return get_character_offsets(text, np.array([0, *split_evenly(sentences, 0, word_count, count), word_count]))
