"""The default method on text that a language model wrote or revised: `python -m benchmarks.machine DATA`."""

import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.pages import Rows, publish
from benchmarks.unseen import model_without
from verifier.api import Verifier
from verifier.training.corpora import MACHINE_GENRES, read_records, select_training_prompts

_DEGREES = ("none", "extreme_minor", "minor", "slight_major", "major")


def describe_scores(judge: Verifier, problems: Sequence[tuple[str, str]]) -> list[str]:
    scores = np.array([result.score for result in judge.score(problems)])
    rates = (f"{mask.mean():.1%}" for mask in (scores > 0.5, scores < 0.5, scores >= 0.9))
    return [f"{len(scores):,}", f"{scores.mean():.2f}", *rates]


def measure_prompts(data: Path) -> Rows:
    """A person's text against a model's answer to the same prompt, for the prompts that training does not use."""
    rows = []
    for genre in MACHINE_GENRES:
        records, by_prompt = read_records(data / "machine" / f"{genre}.jsonl.xz"), defaultdict(list)
        for record in sorted(records, key=lambda record: record["writer"] != "human"):
            by_prompt[record["prompt"]].append(record["text"])
        used = select_training_prompts(records)
        problems = [(texts[0], texts[1]) for prompt, texts in by_prompt.items() if texts[1:] and prompt not in used]
        judges = {"": Verifier(), ", genre held out": Verifier(model=model_without(f"english-machine-{genre}"))}
        rows += [
            [f"{genre}: a model's answer to the same prompt{title}", *describe_scores(judge, problems)]
            for title, judge in judges.items()
        ]
    return rows


def measure_revisions(data: Path) -> Rows:
    """No person wrote two of the revised texts, so an original's first half meets the second half of each version."""
    records, judge = read_records(data / "machine" / "polished.jsonl.xz"), Verifier()
    originals = {record["prompt"]: record["text"].split() for record in records if record["polish"] == "none"}
    problems = defaultdict(list)
    for record in records:
        original, version = originals[record["prompt"]], record["text"].split()
        halves = original[: len(original) * 9 // 20], version[len(version) * 11 // 20 :]  # a gap keeps them apart
        problems[record["polish"]].append((" ".join(halves[0]), " ".join(halves[1])))
    return [[f"revision: {degree.replace('_', ' ')}", *describe_scores(judge, problems[degree])] for degree in _DEGREES]


if __name__ == "__main__":
    directory, header = (
        Path(sys.argv[1]),
        ["questioned text", "problems", "mean score", "above 0.5", "below 0.5", "0.9 or more"],
    )
    publish("results.md", {"machine": [header, *measure_prompts(directory), *measure_revisions(directory)]})
