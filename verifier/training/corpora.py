"""Read the folder of corpora that the bundled models learn from. docs/development.md gives its layout."""

import json
import lzma
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise
from pathlib import Path

from verifier.data.bundled import Kind, TrainingData
from verifier.data.labelled import LabelledCorpus
from verifier.data.reading import read_labelled
from verifier.data.screening import is_long
from verifier.formats.files import DEFAULT_ENCODING
from verifier.formats.folders import listing
from verifier.sequences import evenly
from verifier.text.text import analysed

_FEWEST_AUTHORS = 8  # with several texts; fewer leave no strangers once a problem's authors are set aside

# What is known of the corpora beyond their texts.
_FAMILIES = {
    "english-victorians": "english-novels",
    "pan14-english-novels": "english-novels",
    "russian-drama": "russian-novels",
    "pan15-greek": "pan14-greek-articles",
    "pan14-dutch-reviews": "pan14-dutch-essays",
    "pan15-dutch": "pan14-dutch-essays",
}
_BY_SITE = "english-answers"  # an author's name starts with the site
_MANY_WRITERS = "pan14-english-essays"  # so many that two inferred authors are seldom one person
_BY_FORUM, _FORUM_SIZE = "icelandic-forums", 400  # authors are numbered forum by forum
MESSAGE_CROWDS = ("english-lists", "english-tweets", "icelandic-forums")
MACHINE_GENRES = ("essays", "stories")
_MAX_CROWD_SIZE, _MAX_CROWD_TEXT_COUNT, _MACHINE_PROMPT_COUNT = 600, 12, 300
DISGUISES = ("obfuscation", "imitation")  # roles of texts in which the writer hid their style


def read_training_data(folder: Path) -> TrainingData:
    def named(year: str) -> list[LabelledCorpus]:
        corpora = read_labelled([folder / year / "train"], DEFAULT_ENCODING, print)
        return [replace(corpus, name=f"{year}-{corpus.name}") for corpus in corpora]

    pan = named("pan14") + named("pan15")
    return TrainingData(pan, cache(lambda: _kinds(folder, pan)))


def _kinds(folder: Path, pan: Sequence[LabelledCorpus]) -> list[Kind]:
    """A corpus loses the authors of any text that an earlier one has."""
    kinds, seen = [], set[str]()
    for whole in (*pan, *read_labelled(listing(folder / "authors")[0], DEFAULT_ENCODING, print)):
        corpus = whole.without(seen)
        seen.update(text.digest for author in corpus.authors for text in author)
        authors, is_pan = tuple(filter(None, corpus.long_texts)), corpus.name.startswith("pan")
        language, is_sure = corpus.name.split("-")[is_pan], not is_pan or corpus.name == _MANY_WRITERS
        kinds.append(Kind(corpus.name, language, corpus.name, authors, ("",) * len(authors), is_sure))
    kinds += map(_read_kind, listing(folder / "kinds")[1])
    kinds += map(_read_books, listing(folder / "books")[1])
    kinds += map(_read_crowd, listing(folder / "crowds")[1])
    kinds += (_read_machine_kind(folder / "machine" / f"{genre}.jsonl.xz") for genre in MACHINE_GENRES)
    return [
        kind._replace(family=_FAMILIES.get(kind.family, kind.family))
        for kind in kinds
        if sum(len(author) > 1 for author in kind.authors) >= _FEWEST_AUTHORS
    ]


def read_records(file: Path) -> list[dict[str, str]]:
    """Read JSON Lines, which may be compressed with xz."""
    with (lzma.open if file.suffix == ".xz" else open)(file, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def get_corpus_name(file: Path) -> str:
    return file.name.partition(".")[0]


def _read_kind(file: Path) -> Kind:
    name, authors = get_corpus_name(file), defaultdict(list)
    for record in read_records(file):
        if record.get("role") not in DISGUISES:
            authors[record["author"]].append(record["text"])
    return _build_kind(name, authors, lambda author: author.split("-")[0] * (name == _BY_SITE))


def _read_books(file: Path) -> Kind:
    """Its family is that of the excerpts from the same novels."""
    kind = _read_kind(file)
    return kind._replace(name=kind.name.replace("novels", "books"))


def _read_crowd(file: Path) -> Kind:
    """A text is an author's part in one thread or, where those are messages, in a run of threads."""
    name, threads = get_corpus_name(file), defaultdict[str, defaultdict[object, list[str]]](lambda: defaultdict(list))
    for line_index, record in enumerate(read_records(file)):
        threads[record["author"]][record.get("thread", line_index)].append(record["text"])
    authors = {}
    for author in evenly([author for author in threads if len(threads[author]) > 1], _MAX_CROWD_SIZE):
        texts = ["\n\n".join(messages) for messages in threads[author].values()]
        if name in MESSAGE_CROWDS:
            count = min(len(texts), 2 + int(author) % 4)
            edges = (len(texts) * index // count for index in range(count + 1))
            texts = ["\n\n".join(texts[start:stop]) for start, stop in pairwise(edges)]
        authors[author] = texts[:_MAX_CROWD_TEXT_COUNT]
    return _build_kind(name, authors, lambda author: str(int(author) // _FORUM_SIZE) * (name == _BY_FORUM))


def select_training_prompts(records: Sequence[Mapping[str, str]]) -> dict[str, str]:
    """Return the person's text for each prompt that training uses."""
    people = [(record["prompt"], record["text"]) for record in records if record["writer"] == "human"]
    return dict(evenly(people, _MACHINE_PROMPT_COUNT))


def _read_machine_kind(file: Path) -> Kind:
    """No person wrote two of these texts, so each is cut in two. The models' texts answer the same prompts."""
    records = read_records(file)
    people = select_training_prompts(records)
    paired = [record["text"] for record in records if record["writer"] != "human" and record["prompt"] in people]
    others = [record["text"] for record in records if record["writer"] == "claude"]
    authors = {
        prompt: [text[: (cut := text.find(". ", len(text) // 2) + 1)], text[cut:]] for prompt, text in people.items()
    }
    kind = _build_kind(f"english-machine-{get_corpus_name(file)}", authors, lambda _: "")
    machine_texts = analysed([*paired, *evenly(others, _MACHINE_PROMPT_COUNT)]).values()
    return kind._replace(machine_texts=tuple(filter(is_long, machine_texts)), has_real_pairs=False)


def _build_kind(name: str, strings: Mapping[str, Sequence[str]], get_circle: Callable[[str], str]) -> Kind:
    """A string that occurs twice counts for its first author only."""
    texts = analysed(string for author_strings in strings.values() for string in author_strings)
    authors = {
        author: tuple(text for string in author_strings if (text := texts.pop(string, None)) and is_long(text))
        for author, author_strings in strings.items()
    }
    names = list(filter(authors.get, authors))
    return Kind(name, name.split("-")[0], name, tuple(map(authors.__getitem__, names)), tuple(map(get_circle, names)))
