"""`rank` on kinds of text that it has not learned from, for docs/rank.md: `python -m benchmarks.attribution DATA`."""

import random
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks import peers
from benchmarks.lineups import OUTSIDER, Posed, Sample, mixtures, pose, samples
from benchmarks.pages import Rows, publish
from benchmarks.splices import CLOSE_POPULATIONS, NOBODY, cases
from benchmarks.unseen import model_without
from verifier.api import Verifier
from verifier.arrays import Floats
from verifier.data.labelled import Author
from verifier.tasks.passages import SMOOTHING

_LINEUPS, _SPLICES = 3, 12  # for each kind
_QUESTIONS = 24  # of each sort, for each kind in each situation
_DECIDED = np.log(2)  # nearer to even odds than this, a verdict is undecided
_BANDS = (0.1, 0.3, 0.55, 0.8, 0.9, 0.95)


class Situation(NamedTuple):
    counts: Sequence[int]  # of each candidate's texts
    known_tokens: int | None = None
    questioned_tokens: int | None = None
    kind_step: int = 3  # it is measured on every so many kinds, to bound the cost


SITUATIONS = {
    "2 candidates, 1 text each": Situation([1] * 2),
    "3 candidates, 4 texts each": Situation([4] * 3),
    "10 candidates, 1 text each": Situation([1] * 10, kind_step=6),
    "10 candidates, 7 texts each": Situation([7] * 10),
    "100 candidates, 2 texts each": Situation([2] * 100, kind_step=2),
    "6 candidates with 1, 1, 1, 2, 4 and 5 texts": Situation([1, 1, 1, 2, 4, 5], kind_step=6),
    "10 candidates, 2 texts each, 120 tokens questioned": Situation([2] * 10, None, 120, kind_step=6),
    "10 candidates, 2 texts each, all of 120 tokens": Situation([2] * 10, 120, 120, kind_step=6),
}


class Outcome(NamedTuple):
    is_outsider: bool
    is_right: bool  # whether the first candidate is the author
    is_named: bool
    probability: float  # of the first candidate


def outcomes(verifier: Verifier, posed: Posed) -> list[Outcome]:
    candidates = {str(at): [text.string for text in known] for at, known in enumerate(posed.known)}
    found = []
    for ranking, truth in zip(
        verifier.rank_all(candidates, [t.string for t in posed.questioned]), posed.truth, strict=True
    ):
        first = ranking.results[0].id
        found.append(
            Outcome(
                truth == OUTSIDER, first == str(truth), ranking.best is not None, ranking.probabilities.get(first, 0)
            )
        )
    return found


def rates(found: Sequence[Outcome]) -> list[float]:
    """The author first; the author named; another named in their place; someone named for an outsider, and surely."""
    is_outsider, is_right, is_named, probability = np.array(found).T
    own, others = is_outsider == 0, is_outsider == 1
    shares = is_right[own], (is_right * is_named)[own], ((1 - is_right) * is_named)[own], is_named[others]
    return [float(each.mean()) for each in (*shares, probability[others] >= 0.9)]


def contest(sample: Sample, verifier: Verifier) -> tuple[list[Outcome], list[float]]:
    """Ten candidates with two texts each: our outcomes, and how often the SVM and Delta put the author first."""
    authors, chance = sample.authors(26, 4), random.Random(f"contest {sample.name}")
    lineups = [posed for _ in range(_LINEUPS) if (posed := pose(authors, [2] * 10, chance, 20))]
    if not lineups:
        return [], []
    row_of = {text: at for at, text in enumerate(text for author in authors for text in author)}
    grams, words = (
        each.fit_transform(text.string for text in row_of) for each in (peers.char_ngrams(), peers.word_counts())
    )
    ours, theirs = [], []
    for posed in lineups:
        ours += outcomes(verifier, posed)
        known, labels = [row_of[text] for own in posed.known for text in own], np.arange(20) // 2
        asked, truth = [row_of[text] for text in posed.questioned[::2]], posed.truth[::2]
        seen = grams[:, np.unique(grams[known].indices)]  # as if the n-grams had been counted in the known texts alone
        answers = (
            peers.linear_svm().fit(seen[known], labels).predict(seen[asked]),
            peers.cosine_delta(words[known], labels, words[asked]),
        )
        theirs.append(np.equal(answers, truth))
    return ours, np.hstack(theirs).mean(axis=1).tolist()


def in_situation(authors: Sequence[Author], situation: Situation, verifier: Verifier, seed: str) -> list[Outcome]:
    chance, found = random.Random(seed), list[Outcome]()
    tokens = (lambda: situation.known_tokens), (lambda: situation.questioned_tokens)
    while len(found) < 2 * _QUESTIONS and (
        posed := pose(authors, situation.counts, chance, min(2 * len(situation.counts), _QUESTIONS), tokens)
    ):
        found += outcomes(verifier, posed)
    return found


def percent(shares: Iterable[float]) -> list[str]:
    return [f"{share:.0%}" for share in shares]


def with_worst(by_kind: Floats, worst: Sequence[Callable[[Floats], float]]) -> list[str]:
    return [f"{own.mean():.1%} ({of(own):.0%})" for own, of in zip(by_kind.T, worst, strict=True)]


def attribution_tables(data: Path) -> dict[str, Rows]:
    by_kind, situations, pooled = {}, defaultdict(list), []
    for number, sample in enumerate(samples(data)):
        verifier = Verifier(model=model_without(sample.name))
        ours, theirs = contest(sample, verifier)
        if ours:
            by_kind[sample.name] = [*theirs, *rates(ours)]
            situations["10 candidates, 2 texts each"].append(rates(ours))
            pooled += ours
        for name, situation in SITUATIONS.items():
            if number % situation.kind_step or len(sample.strings) <= len(situation.counts):
                continue
            authors = sample.authors(len(situation.counts) + 20, max(situation.counts) + 3)
            if found := in_situation(authors, situation, verifier, name + sample.name):
                situations[name].append(rates(found))
                pooled += found
    for name, authors in mixtures(data):
        found = in_situation(authors, Situation([2] * 4), Verifier(model=model_without(name)), f"mixed {name}")
        situations["4 candidates of mixed genres, 2 texts each"].append(rates(found))
        pooled += found

    figures = np.array(list(by_kind.values()))
    errors = 1 - figures[:, :3]
    better = errors[:, :2].mean(axis=0).min()
    first = [["", "author first", "worst kind", "errors, against the better peer", "kinds where it is best"]]
    for at, name in enumerate(["linear SVM, character 2- to 4-grams", "cosine Delta, 1,000 words", "rank"]):
        own, wins = errors[:, at], np.count_nonzero(errors[:, at] == errors.min(axis=1))
        first.append(
            [
                name,
                f"{1 - own.mean():.1%}",
                f"{1 - own.max():.0%}",
                f"{own.mean() / better - 1:+.0%}",
                f"{wins} of {len(own)}",
            ]
        )
    header = ["author first", "author named", "another named", "named for an outsider", "at 0.9 or more"]
    worst = [np.min, np.min, np.max, np.max, np.max]
    return {
        "first-place": first,
        "situations": [
            ["situation", "kinds", *header],
            *([name, str(len(own)), *with_worst(np.array(own), worst)] for name, own in situations.items()),
        ],
        "reliability": reliability(pooled),
        "by-kind": [
            ["kind", "SVM", "Delta", "rank", *header[1:4]],
            *([name, *percent(own[:6])] for name, own in sorted(by_kind.items())),
        ],
    }


def reliability(found: Sequence[Outcome]) -> Rows:
    _, is_right, _, probability = np.array(found).T
    bands, edges = np.digitize(probability, _BANDS), (0, *_BANDS, 1)
    rows = [["first candidate's probability", "trials", "mean probability", "was the author"]]
    for band in np.unique(bands).tolist():
        own = bands == band
        rows.append(
            [
                f"{edges[band]} to {edges[band + 1]}",
                f"{own.sum():,}",
                *percent([probability[own].mean(), is_right[own].mean()]),
            ]
        )
    return rows


def passage_tables(data: Path) -> dict[str, Rows]:
    ranked, checked = {}, {}
    for sample in (each for each in samples(data) if each.name in CLOSE_POPULATIONS):
        among, against = list[Sequence[Any]](), list[Sequence[Any]]()
        for splice, one_hand, insertion, outsider, one_hand_open in cases(sample, data, _SPLICES):
            (inserted, by), (named, truth) = insertion.ranked(SMOOTHING), outsider.ranked(SMOOTHING)
            is_split = one_hand.is_split(SMOOTHING)
            among.append(
                [
                    splice.ranked_right(SMOOTHING),
                    is_split,
                    (inserted[by == 1] == 1).mean(),
                    (named[truth == 0] == 0).mean(),
                    (named[truth == NOBODY] != NOBODY).mean(),
                    one_hand_open.is_split(SMOOTHING),
                ]
            )
            spliced, whole = splice.checked(), one_hand.checked()
            against.append([splice.checked_right(), (spliced > _DECIDED).all(), whole.min() < -_DECIDED])
        ranked[sample.name], checked[sample.name] = np.mean(among, axis=0), np.mean(against, axis=0)

    def rows(header: list[str], by_kind: dict[str, Floats]) -> Rows:
        mean = np.mean(list(by_kind.values()), axis=0)
        return [["kind", *header], *([name, *percent(own)] for name, own in (*by_kind.items(), ("mean", mean)))]

    header = [
        "splice: to its writer",
        "one hand: split",
        "insertion: found",
        "open: to the candidate",
        "open: outsider's half named",
        "open: one hand split",
    ]
    return {
        "splices": rows(header, ranked),
        "check-passages": rows(
            ["splice: on the right side", "splice: all as the known author", "one hand: a stretch as another's"],
            checked,
        ),
    }


if __name__ == "__main__":
    parts = {"attribution": attribution_tables, "passages": passage_tables}
    for part in sys.argv[2:] or parts:
        publish("rank.md", parts[part](Path(sys.argv[1])))
