"""The default method on whole kinds of text that it has not learned from: `make heldout`."""

import random
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.pages import Rows, publish
from benchmarks.unseen import get_folds, model_without
from verifier.data.bundled import Kind
from verifier.data.screening import screen
from verifier.engine.scoring import score_of
from verifier.errors import InputError
from verifier.evaluate import auc
from verifier.methods.protocol import Method, Representations
from verifier.text.text import Span
from verifier.training.cohort.cohort_sampler import CohortType, find_foreign_kinds, sample_cohort
from verifier.training.cohort.pipeline import share_machine_texts
from verifier.training.cohort.problem_sampler import Episode, Plan, ProblemSampler, Writer
from verifier.training.corpora import read_training_data
from verifier.training.processes import map_in_processes

_MIN_SIDE_COUNT, _MIN_AUTHOR_COUNT = 12, 4  # for a kind to count in a situation
_BACKGROUNDS = {
    "a background": (CohortType.OWN, 120),
    "a small background": (CohortType.OWN, 24),
    "a mixed background": (CohortType.MIXED, 100),
    "a background of the wrong kind": (CohortType.WRONG, 60),
}
_NONE = "no background"
CLOSE_KINDS = ("english-presidents", "english-opinions", "english-sermons")


class Situation(NamedTuple):
    plan: Plan
    side_count: int  # for each kind, if `max_episode_count` episodes give that many
    max_episode_count: int
    backgrounds: Sequence[str] = ("a background",)


_ONE, _FOUR, _BOOKS, _FOR_BACKGROUNDS = "1 known text", "4 known texts", "2 whole books against a third", "backgrounds"
SITUATIONS = {
    _ONE: Situation(Plan([1, 1, 1], 16), 140, 10),
    "2 known texts": Situation(Plan([2, 2], 16), 30, 3),
    _FOUR: Situation(Plan([4, 4, 4], 16), 90, 7),
    "8 known texts": Situation(Plan([8, 8], 16), 30, 3),
    "1 known, 100 tokens each": Situation(Plan([1, 1, 1], 16, 100, 100), 40, 3),
    "20 short messages known": Situation(Plan([4, 4], 16, message_count=20), 30, 2),
    _FOR_BACKGROUNDS: Situation(Plan([1, 1, 1], 16), 60, 4, list(_BACKGROUNDS)[1:]),
}
BOOK_SITUATIONS = {_BOOKS: Situation(Plan([2, 2, 2], 12), 60, 2, ())}

type Answers = dict[tuple[str, str], list[tuple[int, float]]]  # by situation and background: each Writer and score


class Figures(NamedTuple):
    auc: float
    loss: float  # Brier's, at even odds
    sure: float  # the shares that score 0.9 or more: of true pairs,
    false: float  # of random strangers,
    nearest: float  # and of the strangers nearest in subject; NaN where strangers may be one person


def answer_kind(kind: Kind, kinds: Sequence[Kind]) -> Answers:
    """Problems are screened and scored as `run` does it. A background has no text by the problem's authors."""
    rng, scorer = random.Random(f"benchmark {kind.name}"), model_without(kind.name).scorer
    sampler, foreign_kinds = ProblemSampler(kind, rng), find_foreign_kinds(kind, kinds)
    answers: Answers = defaultdict(list)
    for name, situation in (BOOK_SITUATIONS if kind.is_books else SITUATIONS).items():
        for episode in _sample_episodes(sampler, situation):
            get_text = cache(Span.as_text)
            screened = [
                (screen(map(get_text, episode.sides[side]), get_text(episode.questioned[index])), writer)
                for side, index, writer in episode.problems.tolist()
            ]
            problems, writers = zip(*(pair for pair in screened if pair[0].answerable), strict=True)
            comparisons = Representations(scorer.represent).comparisons(problems)
            scorers: dict[str, Method[Any]] = {_NONE: scorer}
            for background in situation.backgrounds:
                length = situation.plan.questioned_token_count
                authors = sample_cohort(*_BACKGROUNDS[background], episode, sampler, foreign_kinds, rng, length)
                try:
                    scorers[background] = scorer.with_background([[span.as_text()] for ((span,),) in authors])
                except InputError:  # the kind has too few other texts
                    continue
            for background, judge in scorers.items():
                scores = [score_of(judgement.log_odds, scorer) for judgement in judge.compare(comparisons)]
                answers[name, background] += zip(writers, scores, strict=True)
    return dict(answers)


def _sample_episodes(sampler: ProblemSampler, situation: Situation) -> Iterator[Episode]:
    """With a background, an episode takes a third of the authors at most, and leaves the rest for that."""
    plan, side_count = situation.plan, 0
    if sampler.count_authors(plan.known_counts[0]) < _MIN_AUTHOR_COUNT:
        return
    if situation.backgrounds:
        plan = plan._replace(author_count=min(plan.author_count, max(sampler.count_authors(0) // 3, 3)))
    for _ in range(situation.max_episode_count):
        if side_count < situation.side_count and (episode := sampler.sample_episode(plan)):
            side_count += len(episode.sides)
            yield episode


def compute_figures(answers: Answers, situation: str, background: str) -> Figures | None:
    writers, scores = np.array(answers.get((situation, background), [])).reshape(-1, 2).T
    same, strangers, nearest = (scores[writers == writer] for writer in (Writer.SAME, Writer.RANDOM, Writer.NEAREST))
    if len(same) < _MIN_SIDE_COUNT:
        return None
    area = auc(writers[writers <= Writer.RANDOM] == Writer.SAME, scores[writers <= Writer.RANDOM])
    rates = (float((group >= 0.9).mean()) if len(group) else np.nan for group in (same, strangers, nearest))
    return Figures(area, float(np.mean((1 - same) ** 2) + np.mean(strangers**2)) / 2, *rates)


def summarize(by_kind: Mapping[str, Answers], rows: Mapping[str, tuple[str, str]]) -> Rows:
    """`rows` has the situation and the background for each row's title."""
    header = ["situation", "kinds", "AUC", "Brier loss", "worst", "kinds above 0.25", "true pairs sure"]
    table = [[*header, "strangers sure", "worst", "nearest strangers sure"]]
    for title, key in rows.items():
        if figures := [figure for answers in by_kind.values() if (figure := compute_figures(answers, *key))]:
            areas, losses, sure, false, nearest = np.array(figures).T
            means = f"{areas.mean():.3f}", f"{losses.mean():.3f}", f"{losses.max():.3f}", str((losses > 0.25).sum())
            rates = (f"{rate:.1%}" for rate in (sure.mean(), false.mean(), false.max(), np.nanmean(nearest)))
            table.append([title, str(len(figures)), *means, *rates])
    return table


def tabulate_kinds(by_kind: Mapping[str, Answers]) -> Rows:
    keys = [(situation, background) for background in (_NONE, "a background") for situation in (_ONE, _FOUR)]
    table = [["kind", _ONE, _FOUR, "1, with a background", "4, with a background"]]
    for name, answers in sorted(by_kind.items()):
        figures = [compute_figures(answers, *key) for key in keys]
        if any(figures):
            table.append([name, *(f"{x.auc:.2f} / {x.loss:.2f} / {x.false:.0%}" if x else "" for x in figures)])
    return table


def tabulate_machine_strangers(by_kind: Mapping[str, Answers]) -> Rows:
    table = [["situation", "kinds", "above 0.5", "worst", "0.9 or more"]]
    for situation in (_ONE, _FOUR):
        for background in (_NONE, "a background"):
            groups = (
                np.array(
                    [score for writer, score in answers.get((situation, background), ()) if writer == Writer.MACHINE]
                )
                for answers in by_kind.values()
            )
            above, sure = np.array(
                [[(x > 0.5).mean(), (x >= 0.9).mean()] for x in groups if len(x) >= _MIN_SIDE_COUNT]
            ).T
            rates = (f"{rate:.1%}" for rate in (above.mean(), above.max(), sure.mean()))
            table.append([f"{situation}, with {background}", str(len(above)), *rates])
    return table


def answer_kinds(kinds: Sequence[Kind]) -> dict[str, Answers]:
    kinds = [kind for kind in share_machine_texts(kinds, get_folds()) if kind.has_real_pairs]
    answers = map_in_processes(lambda index: answer_kind(kinds[index], kinds), range(len(kinds)))
    return dict(zip((kind.name for kind in kinds), answers, strict=True))


def build_tables(by_kind: Mapping[str, Answers]) -> dict[str, Rows]:
    situations = [name for name in (*SITUATIONS, *BOOK_SITUATIONS) if name != _FOR_BACKGROUNDS]
    rows = {name: (name, _NONE) for name in situations}
    rows |= {f"{name}, with a background": (name, "a background") for name in situations}
    backgrounds = {name: (_FOR_BACKGROUNDS, name) for name in (_NONE, *SITUATIONS[_FOR_BACKGROUNDS].backgrounds)}
    close_rows = {title: key for title, key in rows.items() if key[0] in (_FOUR, "8 known texts")}
    return {
        "held-out-kinds": summarize(by_kind, rows),
        "backgrounds": summarize(by_kind, backgrounds),
        "close-authors": summarize({name: by_kind[name] for name in CLOSE_KINDS}, close_rows),
        "machine-strangers": tabulate_machine_strangers(by_kind),
        "by-kind": tabulate_kinds(by_kind),
    }


if __name__ == "__main__":
    publish("results.md", build_tables(answer_kinds(read_training_data(Path(sys.argv[1])).kinds())))
