"""What calibrating on a background's authors does to cases of a kind that the model has not seen.

Each kind's authors are split: some are the background, and the cases are posed among the rest. In the last two
situations the background's folders mislead: each holds texts by several people, or each author is of another kind.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from benchmarks.unseen import model_without
from verifier.api import Verifier
from verifier.tables import table
from verifier.training.corpora import read_records

Authors = Mapping[str, Sequence[str]]

# Each kind with the words of a text in its cases. Equal lengths let the cases share one validation.
KINDS = {
    "english-blogs": 200,
    "english-letters": 250,
    "german-speeches": 400,
    "norwegian-reviews": 250,
    "arabic-news": 200,
}
KNOWN_TEXTS = 2
CASE_AUTHORS = 30
SURE = 0.9


def authors_of(kind: str, data: Path) -> dict[str, list[str]]:
    authors = defaultdict(list)
    for record in read_records(data / "kinds" / f"{kind}.jsonl"):
        if len(record["text"].split()) >= KINDS.get(kind, 0):
            authors[record["author"]].append(record["text"])
    names = sorted(name for name, texts in authors.items() if len(texts) > KNOWN_TEXTS)
    random.Random(0).shuffle(names)
    return {name: authors[name][:5] for name in names}


def cases(authors: Authors, words: int) -> Iterator[tuple[list[str], str, bool]]:
    cut = [[" ".join(text.split(" ")[:words]) for text in texts] for texts in authors.values()]
    for at, own in enumerate(cut):
        for turn in range(KNOWN_TEXTS + 1):
            known = [*own[turn + 1 :], *own][:KNOWN_TEXTS]
            yield known, own[turn], True
            yield known, cut[(at + 1 + turn) % len(cut)][turn], False


def backgrounds(kind: str, rest: Authors, data: Path) -> Iterator[tuple[str, Authors]]:
    names = list(rest)
    yield "12 authors", {name: rest[name] for name in names[:12]}
    yield "40 authors", {name: rest[name] for name in names[:40]}
    yield (
        "folders of three authors",
        {f"source {n}": [t for name in names[n:36:12] for t in rest[name][:2]] for n in range(12)},
    )
    if kind.startswith("english"):
        others = [list(authors_of(f"english-{other}", data).items())[:6] for other in ("sermons", "peps", "poetry")]
        yield "authors of four kinds", {name: rest[name] for name in names[:6]} | dict(sum(others, []))  # noqa: RUF017


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--kinds", nargs="+", default=list(KINDS), choices=KINDS)
    options = parser.parse_args()
    found = defaultdict(list)
    for kind in options.kinds:
        authors = list(authors_of(kind, options.data).items())
        posed = list(cases(dict(authors[:CASE_AUTHORS]), KINDS[kind]))
        for situation, background in backgrounds(kind, dict(authors[CASE_AUTHORS:]), options.data):
            judge = Verifier(model=model_without(kind), background=background)
            for (known, questioned, same), general in zip(posed, judge.score(case[:2] for case in posed), strict=True):
                own = judge.verify(known, questioned)
                found[situation].append((same, bool(own.validation and own.validation.used), general.score, own.score))
    print(table([_HEADER, *(_row(situation, np.array(rows)) for situation, rows in found.items())], markdown=True))


_HEADER = [
    "background",
    "cases",
    "calibrated",
    "Brier loss",
    "sure false “same”",
    "sure false “different”",
    "sure and right",
]


def _row(situation: str, rows: np.typing.NDArray[np.float64]) -> list[str]:
    same, used, scores = rows[:, 0] == 1, rows[:, 1], rows[:, 2:]
    losses = ((scores - same[:, None]) ** 2).mean(axis=0)
    high, low = scores >= SURE, scores <= 1 - SURE + 1e-9
    counts = high[~same].sum(axis=0), low[same].sum(axis=0), high[same].sum(axis=0) + low[~same].sum(axis=0)
    changes = ["{:.3f} → {:.3f}".format(*losses), *("{} → {}".format(*each) for each in counts)]
    return [situation, str(len(rows)), f"{used.mean():.0%}", *changes]


if __name__ == "__main__":
    main()
