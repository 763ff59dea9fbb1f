"""Documents spliced from the texts of known authors, with the author of each paragraph."""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from verifier.arrays import Floats
from verifier.formats.folders import listing
from verifier.sequences import evenly
from verifier.text.blocks import MAX_PARAGRAPH_WORD_COUNT, MIN_BLOCK_WORD_COUNT, find_layout, get_character_offsets
from verifier.text.text import Text
from verifier.training.corpora import DISGUISES, MACHINE_GENRES, get_corpus_name, read_records

MIN_HAND_WORD_COUNT, _MAX_HAND_WORD_COUNT = 400, 1000
_HAND_COUNTS = (2, 2, 2, 3, 3, 4, 5)
_MAX_AUTHOR_COUNT, _MAX_TEXT_COUNT, _MAX_TEXT_LENGTH = 60, 6, 16_000
_MIN_AUTHOR_COUNT, _NEIGHBOUR_COUNT, _SUBJECT_SIZE = 4, 3, 8192
_CONTENT_WORD = re.compile(r"[\u3040-\u9fff\uac00-\ud7a3]{2}|\b\w{6}")
# How a document was made: one text; several texts by one author; several authors; a person and a language model.
ONE_TEXT, ONE_AUTHOR, SEVERAL_AUTHORS, WITH_MACHINE = "one text", "one author", "several authors", "with machine"


class Paragraph(NamedTuple):
    string: str
    word_count: float
    author: int = 0


class Splice(NamedTuple):
    kind: str
    construction: str
    paragraphs: Sequence[Paragraph]

    @property
    def string(self) -> str:
        return "\n\n".join(paragraph.string for paragraph in self.paragraphs)


class SpliceSampler:
    """Draws from one kind of text. The text that follows is always among the nearest in subject."""

    weight = 1

    def __init__(self, name: str, authors: Sequence[Sequence[str]]) -> None:
        self.name = name
        self._strings = [string[:_MAX_TEXT_LENGTH] for strings in authors for string in strings]
        self._authors = np.arange(len(authors)).repeat([*map(len, authors)])
        self._similarities = _compute_subject_similarities(self._strings)
        self._get_paragraphs = cache(lambda index: split_paragraphs(self._strings[index]))

    def sample(self, rng: np.random.Generator) -> Splice | None:
        """Return a document, two in five of them by one author, or None if the texts that were drawn are too short."""
        construction = str(rng.choice([ONE_TEXT, ONE_AUTHOR, SEVERAL_AUTHORS], p=[0.2, 0.2, 0.6]))
        sizes = MIN_HAND_WORD_COUNT * (_MAX_HAND_WORD_COUNT / MIN_HAND_WORD_COUNT) ** rng.random(
            rng.choice(_HAND_COUNTS)
        )
        return self.assemble(construction, sizes.tolist(), rng)

    def assemble(self, construction: str, sizes: Sequence[float], rng: np.random.Generator) -> Splice | None:
        """`sizes` has the least number of words of each hand. A hand goes on in other texts by its author."""
        index, unread, indices = int(rng.integers(len(self._strings))), dict[int, list[Paragraph]](), list[int]()
        paragraphs: list[Paragraph] = []
        if construction == ONE_TEXT:
            paragraphs = _take_words(list(self._get_paragraphs(index)), sum(sizes))
            is_long = _count_words(paragraphs) >= 1.5 * MIN_HAND_WORD_COUNT
            return Splice(self.name, construction, paragraphs) if is_long else None
        for size in sizes:
            if len(indices) > 1 and construction == SEVERAL_AUTHORS and rng.random() < 0.5:
                index = indices[-2]
            elif indices and (index := self._find_neighbour(index, construction == ONE_AUTHOR, unread, rng)) < 0:
                break
            hand: list[Paragraph] = []
            while index >= 0:
                if index not in unread:
                    source = self._get_paragraphs(index)
                    spare_share = max(1 - 2 * size / (_count_words(source) + 1), 0)
                    unread[index] = source[int(rng.random() * spare_share * len(source)) :]
                hand += _take_words(unread[index], size - _count_words(hand))
                if _count_words(hand) >= min(size, MIN_HAND_WORD_COUNT):
                    break
                index = self._find_neighbour(index, True, unread, rng)
            if index < 0:
                break
            paragraphs += (paragraph._replace(author=int(self._authors[index])) for paragraph in hand)
            indices.append(index)
        return Splice(self.name, construction, paragraphs) if len(indices) > 1 else None

    def _find_neighbour(
        self, index: int, is_same_author: bool, used: dict[int, list[Paragraph]], rng: np.random.Generator
    ) -> int:
        """Return the index of a text that is not in `used`, or -1 if there is none."""
        is_eligible = (self._authors == self._authors[index]) == is_same_author
        is_eligible[list(used)] = False
        candidates = is_eligible.nonzero()[0]
        nearest = candidates[np.argsort(-self._similarities[index, candidates], kind="stable")[:_NEIGHBOUR_COUNT]]
        return int(rng.choice(nearest)) if len(nearest) else -1


class MachineSampler:
    """Draws a person's text, alone or with a passage in it that a language model wrote to the same prompt."""

    weight = 4  # only two corpora have such passages

    def __init__(self, name: str, pairs: Sequence[tuple[str, str]]) -> None:
        self.name, self._pairs = name, pairs

    def sample(self, rng: np.random.Generator) -> Splice | None:
        own, generated = map(split_paragraphs, self._pairs[int(rng.integers(len(self._pairs)))])
        passage = _take_words(generated, MIN_HAND_WORD_COUNT)
        if len(own) < 2 or min(_count_words(own) / 1.5, _count_words(passage)) < MIN_HAND_WORD_COUNT:
            return None
        if rng.random() < 0.4:
            return Splice(self.name, ONE_TEXT, own)
        opening = _take_words(own, _count_words(own) * rng.uniform(0.3, 0.6))
        inserted = (paragraph._replace(author=1) for paragraph in passage)
        return Splice(self.name, WITH_MACHINE, [*opening, *inserted, *own]) if own else None


type Sampler = SpliceSampler | MachineSampler


def read_samplers(data: Path) -> list[Sampler]:
    """Return a sampler for each corpus of `kinds`, `authors` and `machine`, under the name that the kind has."""
    samplers: list[Sampler] = []
    for name, authors in _read_corpora(data):
        longest = sorted(authors, key=lambda strings: -min(sum(map(len, strings)), 2 * _MAX_TEXT_LENGTH // 4))
        sample = [evenly(strings, _MAX_TEXT_COUNT) for strings in longest[:_MAX_AUTHOR_COUNT]]
        if len(sample) >= _MIN_AUTHOR_COUNT:
            samplers.append(SpliceSampler(name, sample))
    for genre in MACHINE_GENRES:
        records = read_records(data / "machine" / f"{genre}.jsonl.xz")
        people = {record["prompt"]: record["text"] for record in records if record["writer"] == "human"}
        generated = (record for record in records if record["writer"] != "human" and record["prompt"] in people)
        pairs = [(people[record["prompt"]], record["text"]) for record in generated]
        samplers.append(MachineSampler(f"english-machine-{genre}", pairs))
    return samplers


def sample_splices(samplers: Sequence[Sampler], count: int, rng: np.random.Generator) -> Iterator[Splice]:
    """Yield up to `count` documents for each unit of a sampler's weight: fewer if its texts are mostly too short."""
    for sampler in samplers:
        max_count = count * sampler.weight
        yield from islice(filter(None, (sampler.sample(rng) for _ in range(8 * max_count))), max_count)


def split_paragraphs(string: str) -> list[Paragraph]:
    """Short lines, as of verse or dialogue, are joined. A text that has lost its breaks gets new ones."""
    text = Text(string, keep_all=True)
    if not len(text.words):
        return []
    edges, boundaries, word_counts = find_layout(text)
    starts = [0]
    # Inside very long paragraphs every block is a boundary, and every other one is kept.
    step = 2 if word_counts[-1] > MAX_PARAGRAPH_WORD_COUNT * (text.string.count("\n") + 1) else 1
    for word in np.intersect1d(edges, boundaries).tolist()[step - 1 :: step]:
        if word_counts[word] - word_counts[starts[-1]] >= MIN_BLOCK_WORD_COUNT:
            starts.append(word)
    words = np.array([*starts, len(text.words)])
    strings = (" ".join(text.string[start:end].split()) for start, end in pairwise(get_character_offsets(text, words)))
    return [*map(Paragraph, strings, np.diff(word_counts[words]).tolist(), strict=True)]


def _read_corpora(data: Path) -> Iterator[tuple[str, list[list[str]]]]:
    for file in listing(data / "kinds")[1]:
        authors = defaultdict(list)
        for record in read_records(file):
            if record.get("role") not in DISGUISES:
                authors[record["author"]].append(record["text"])
        yield get_corpus_name(file), list(authors.values())
    for corpus in listing(data / "authors")[0]:
        yield corpus.name, [[file.read_text("utf-8") for file in listing(author)[1]] for author in listing(corpus)[0]]


def _compute_subject_similarities(strings: Sequence[str]) -> Floats:
    """Return the TF-IDF cosines of the texts' long words."""
    vectors = np.zeros((len(strings), _SUBJECT_SIZE), np.float32)
    for vector, string in zip(vectors, strings, strict=True):
        words = set(_CONTENT_WORD.findall(string[: _MAX_TEXT_LENGTH // 2].lower()))
        vector[[zlib.crc32(word.encode()) % _SUBJECT_SIZE for word in words]] = 1
    vectors *= np.log((len(strings) + 1) / (vectors.sum(axis=0) + 1))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    return vectors @ vectors.T


def _count_words(paragraphs: Sequence[Paragraph]) -> float:
    return sum(paragraph.word_count for paragraph in paragraphs)


def _take_words(paragraphs: list[Paragraph], word_count: float) -> list[Paragraph]:
    """Remove and return the fewest leading `paragraphs` that have `word_count` words, or all."""
    taken: list[Paragraph] = []
    while paragraphs and _count_words(taken) < word_count:
        taken.append(paragraphs.pop(0))
    return taken
