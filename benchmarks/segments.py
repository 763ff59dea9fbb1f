"""`segment` on spliced documents of kinds that it has not seen: `python -m benchmarks.segments DATA`."""

import sys
from collections.abc import Sequence
from itertools import combinations, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.pages import Rows, publish
from benchmarks.unseen import get_folds, model_without
from verifier.arrays import Flags, Floats
from verifier.engine.segmenter import Segmenter
from verifier.methods.protocol import Method
from verifier.tasks.segment import segment_prose
from verifier.training.segmenter import label_splice, train_segmenter
from verifier.training.splices import (
    ONE_AUTHOR,
    ONE_TEXT,
    SEVERAL_AUTHORS,
    WITH_MACHINE,
    Sampler,
    Splice,
    read_samplers,
    sample_splices,
)

MACHINE_KIND = "english-machine-essays"  # its fold is the one that is held out
_SPLICE_COUNT = 50
_PROBABILITY_EDGES = (0, 0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 1.001)


class Outcome(NamedTuple):
    splice: Splice
    are_found: list[bool]  # for each true change, whether one is answered within a paragraph of it
    are_true: list[bool]  # the same for each change that is answered
    probabilities: Floats  # for each boundary
    labels: Flags
    author_pairs: list[tuple[bool, bool]]  # for two hands that are not adjacent: whether one author, and one number


def split_samplers(data: Path) -> tuple[list[Sampler], list[Sampler]]:
    """Return the samplers for training, and those of the held-out fold."""
    samplers, folds = read_samplers(data), get_folds()
    held_out = [sampler for sampler in samplers if folds.get(sampler.name) == folds[MACHINE_KIND]]
    return [sampler for sampler in samplers if sampler not in held_out], held_out


def judge_splice(segmenter: Segmenter, scorer: Method[Any], splice: Splice) -> Outcome:
    text, _, authors = label_splice(splice)
    result = segment_prose(segmenter, scorer, text)
    starts = np.cumsum([0, *(len(paragraph.string) + 2 for paragraph in splice.paragraphs)])
    changes = np.diff([paragraph.author for paragraph in splice.paragraphs]).nonzero()[0] + 1
    segment_starts = np.array([segment.start for segment in result.segments])
    is_near = abs(changes[:, None] - starts.searchsorted(segment_starts[1:])) <= 1
    offsets, probabilities = np.reshape(result.boundaries, (-1, 2)).T
    middles = [(start + end) // 2 for start, end in pairwise(starts[[0, *changes, -1]])]
    numbers = [result.segments[index - 1].author for index in segment_starts.searchsorted(middles, "right")]
    pairs = [(a, b) for a, b in combinations(range(len(authors)), 2) if b > a + 1 and is_near.any(axis=1).all()]
    return Outcome(
        splice,
        is_near.any(axis=1).tolist(),
        is_near.any(axis=0).tolist(),
        probabilities,
        np.isin(offsets, starts[changes]),
        [(authors[a] == authors[b], numbers[a] == numbers[b]) for a, b in pairs],
    )


def format_share(flags: Sequence[bool]) -> str:
    return f"{np.mean(flags):.0%} of {len(flags)}" if flags else "-"


def summarize_outcomes(name: str, outcomes: Sequence[Outcome]) -> list[str]:
    single = [
        format_share([bool(outcome.are_true) for outcome in outcomes if outcome.splice.construction == construction])
        for construction in (ONE_TEXT, ONE_AUTHOR)
    ]
    mixed = [outcome for outcome in outcomes if outcome.splice.construction in (SEVERAL_AUTHORS, WITH_MACHINE)]
    found = format_share([flag for outcome in mixed for flag in outcome.are_found])
    return [name, *single, found, format_share([flag for outcome in mixed for flag in outcome.are_true])]


def build_tables(people: Sequence[Outcome], machine: Sequence[Outcome]) -> dict[str, Rows]:
    header = ["one text: split", "one author's texts joined: split", "changes found", "answers right"]
    kinds = dict.fromkeys(outcome.splice.kind for outcome in people)
    by_kind = [summarize_outcomes(kind, [o for o in people if o.splice.kind == kind]) for kind in kinds]
    probabilities = np.concatenate([outcome.probabilities for outcome in people])
    labels = np.concatenate([outcome.labels for outcome in people])
    calibration = [["probability", "mean", "changes"]]
    for low, high in pairwise(_PROBABILITY_EDGES):
        if (is_inside := (probabilities >= low) & (probabilities < high)).any():
            figures = f"{probabilities[is_inside].mean():.1%}", format_share(labels[is_inside].tolist())
            calibration.append([f"{low:.2f} to {high:.2f}", *figures])
    pairs = [pair for outcome in people for pair in outcome.author_pairs]
    authors = [format_share([is_joined for is_same, is_joined in pairs if is_same == case]) for case in (True, False)]
    return {
        "segments": [
            ["documents", *header],
            summarize_outcomes("all held-out kinds", people),
            summarize_outcomes("an essay with a model's passage", machine),
        ],
        "kinds": [["kind", *header], *by_kind],
        "calibration": calibration,
        "authors": [["one author: one number", "two authors: one number"], authors],
    }


def main(data: Path) -> None:
    training, held_out = split_samplers(data)
    scorer, rng = model_without(MACHINE_KIND).scorer, np.random.default_rng(1)
    segmenter = train_segmenter(training, scorer)
    people = sample_splices([sampler for sampler in held_out if sampler.name != MACHINE_KIND], _SPLICE_COUNT, rng)
    machine = sample_splices([sampler for sampler in held_out if sampler.name == MACHINE_KIND], _SPLICE_COUNT, rng)
    outcomes = ([judge_splice(segmenter, scorer, splice) for splice in splices] for splices in (people, machine))
    publish("segment.md", build_tables(*outcomes))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
