"""Collections with known authors, drawn from the corpora with a fixed seed, for `benchmarks.compare`."""

import random
import re
from collections import defaultdict
from functools import cache
from pathlib import Path

from verifier.data.reading import read_labelled
from verifier.formats.files import DEFAULT_ENCODING
from verifier.training.corpora import DISGUISES, read_records

Authors = list[list[str]]
Drawn = list[tuple[int, str]]  # each text with its author's number

REPORTED_KINDS = (
    *("english-news", "english-reviews", "english-crossgenre", "pan14-english-essays", "english-fanfiction"),
    *("norwegian-reviews", "spanish-speeches", "persian-poems", "chinese-blogs", "spanish-learners"),
)
CLOSE_KINDS = ("english-presidents", "english-sermons", "english-opinions")
ASSIGNMENT_KINDS = ("english-crossgenre", "spanish-learners")  # everyone answers the same few assignments
# Their authors are inferred, and two of them may be one person, so they hold no sure strangers.
INFERRED_KINDS = ("pan14-dutch-essays", "pan14-greek-articles")

_LONGEST = 6000  # characters of a whole text
_SENTENCE_END = re.compile(r"(?<=[.!?;؟।])\s+|(?<=[。！？])|\n+")


@cache
def authors_of(kind: str, data: Path) -> Authors:
    if kind.startswith("pan14"):
        (corpus,) = read_labelled([data / "pan14" / "train" / kind.removeprefix("pan14-")], DEFAULT_ENCODING, print)
        authors = [[text.string for text in author] for author in corpus.authors]
    elif (folder := data / "authors" / kind).exists():
        authors = [
            [file.read_text("utf-8-sig") for file in sorted(each.iterdir())] for each in sorted(folder.iterdir())
        ]
    else:
        by_name = defaultdict(list)
        for record in _read_kind_records(kind, data):
            if record.get("role") not in DISGUISES:
                by_name[record["author"]].append(record["text"])
        authors = list(by_name.values())
    return [[text[:_LONGEST] for text in dict.fromkeys(author)] for author in authors]


def read_assignments(kind: str, data: Path) -> dict[str, str]:
    """Return the set prompt or genre of each text of one of `ASSIGNMENT_KINDS`."""
    records = _read_kind_records(kind, data)
    return {row["text"][:_LONGEST]: str(row.get("thread", row.get("role"))).split("-")[0] for row in records}


def _read_kind_records(kind: str, data: Path) -> list[dict[str, str]]:
    file = data / "kinds" / f"{kind}.jsonl"
    return read_records(file if file.exists() else data / "crowds" / f"{kind}.jsonl.xz")


def whole_texts(authors: Authors, sizes: list[int], chance: random.Random) -> Drawn:
    """One author for each size while any are left, with that many texts or as many as the most prolific has."""
    left, drawn = chance.sample(authors, len(authors)), []
    for number, size in enumerate(sorted(sizes, reverse=True)[: len(authors)]):
        own = left.pop(max(range(len(left)), key=lambda at: min(len(left[at]), size)))
        drawn += [(number, text) for text in chance.sample(own, min(size, len(own)))]
    return drawn


def uneven_sizes(texts: int, authors: int, chance: random.Random) -> list[int]:
    extra = chance.choices(range(authors), [chance.expovariate(1) + 0.5 for _ in range(authors)], k=texts - authors)
    return [1 + extra.count(author) for author in range(authors)]


def paragraphs(authors: Authors, chance: random.Random, most_sources: int) -> Drawn:
    """Like a problem of PAN 2017's clustering task: 20 paragraphs of 100 to 500 characters, by 3 to 10 authors.

    An author's paragraphs come in turn from up to `most_sources` of their texts.
    """
    left, drawn = chance.sample(authors, len(authors)), []
    for number, size in enumerate(uneven_sizes(20, chance.randint(3, 10), chance)):
        own: list[str] = []
        while left and len(own) < size:
            texts = left.pop()
            sources = [_cut_up(text, chance) for text in chance.sample(texts, min(len(texts), most_sources))]
            own = [source[turn] for turn in range(size) for source in sources if turn < len(source)]
        drawn += [(number, text) for text in own[:size]]
    return drawn


def _cut_up(text: str, chance: random.Random) -> list[str]:
    found, current, wanted = [], "", chance.randint(100, 400)
    for sentence in _SENTENCE_END.split(text):
        current = f"{current} {sentence}".strip()
        if len(current) >= wanted:
            found += [current] * (len(current) <= 500)
            current, wanted = "", chance.randint(100, 400)
    return chance.sample(found, len(found))
