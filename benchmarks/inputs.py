"""Benchmark inputs: real texts from the corpora, sampled with a fixed seed."""

import json
import lzma
import random
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path
from typing import Any

EXCERPT_LENGTH = 4000
DEVANAGARI_KIND = "bengali-poems in Devanagari"
_BENGALI_TO_DEVANAGARI = {code: code - 0x80 for code in range(0x980, 0xA00)}  # the two blocks are parallel
_MIN_SOURCE_COUNT = 40

type Record = dict[str, Any]


def read_records(file: Path) -> Iterator[Record]:
    """Yield the objects of a .jsonl or .jsonl.xz `file`."""
    with lzma.open(file) if file.suffix == ".xz" else file.open("rb") as lines:
        yield from map(json.loads, lines)


def read_kind(data_directory: Path, kind: str) -> list[str]:
    if kind == DEVANAGARI_KIND:
        return [text.translate(_BENGALI_TO_DEVANAGARI) for text in read_kind(data_directory, "bengali-poems")]
    return [record["text"] for record in read_records(data_directory / "kinds" / f"{kind}.jsonl")]


def sample_excerpts(texts: Sequence[str], length: int = EXCERPT_LENGTH) -> Iterator[str]:
    """Yield substrings of `length` characters from distinct offsets. If few `texts` are that long, join them first."""
    rng, seen = random.Random(0), set()
    sources = [text for text in texts if len(text) > length + 200]
    if len(sources) < _MIN_SOURCE_COUNT:
        sources = ["\n\n".join(texts)]
    while True:
        index = rng.randrange(len(sources))
        start = rng.randrange(len(sources[index]) - length)
        if (index, start) not in seen:
            seen.add((index, start))
            yield sources[index][start : start + length]


def write_records(file: Path, records: Iterable[Record]) -> Path:
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("w", encoding="utf-8") as output:
        output.writelines(f"{json.dumps(record)}\n" for record in records)
    return file


def write_pairs(directory: Path, texts: Iterator[str], pair_count: int) -> Path:
    records = ({"id": f"p{index}", "pair": [next(texts), next(texts)]} for index in range(pair_count))
    return write_records(directory / "pairs.jsonl", records).parent


def write_texts(directory: Path, texts: Iterable[str], count: int, prefix: str = "") -> list[Path]:
    """Write the first `count` of `texts` to `directory` as `<prefix>1.txt` and so on."""
    directory.mkdir(parents=True)
    files = [directory / f"{prefix}{index + 1}.txt" for index in range(count)]
    for file, text in zip(files, islice(texts, count), strict=True):
        file.write_text(text, "utf-8")
    return files


def write_lineup(directory: Path, records: Iterable[Record], author_count: int) -> tuple[Path, Path]:
    """Write candidates with two texts each, and one questioned text by each. Return the two directories."""
    texts_by_author = defaultdict(list)
    for record in records:
        texts_by_author[record["author"]].append(record["text"])
    joined = ("\n\n".join(texts) for texts in texts_by_author.values())
    sources = list(islice((text for text in joined if len(text) >= 3 * EXCERPT_LENGTH), author_count))
    for index, source in enumerate(sources):
        known = (source[start : start + EXCERPT_LENGTH] for start in (EXCERPT_LENGTH, 2 * EXCERPT_LENGTH))
        write_texts(directory / "candidates" / str(index), known, 2)
    write_texts(directory / "questioned", (source[:EXCERPT_LENGTH] for source in sources), author_count)
    return directory / "candidates", directory / "questioned"


def write_corpus_sample(directory: Path, corpora: Path, stride: int) -> Path:
    """Copy every `stride`-th problem of each PAN corpus in `corpora` to `directory`."""
    for contents_file in corpora.glob("*/contents.json"):
        contents, corpus = json.loads(contents_file.read_bytes()), contents_file.parent
        contents["problems"] = sorted(problem.name for problem in corpus.glob("*/"))[::stride]
        for problem_id in contents["problems"]:
            (problem := directory / corpus.name / problem_id).mkdir(parents=True)
            for file in (corpus / problem_id).iterdir():
                shutil.copyfile(file, problem / file.name)
        write_records(directory / corpus.name / contents_file.name, [contents])
    return directory


def write_group_chat(file: Path, records: Iterable[Record], member_count: int) -> Path:
    """Write `records` as a WhatsApp export, shuffled, with their authors merged into `member_count` members."""
    messages = list(records)
    random.Random(0).shuffle(messages)
    with file.open("w", encoding="utf-8") as output:
        for index, message in enumerate(messages):
            timestamp = datetime(2024, 1, 1) + timedelta(minutes=index)
            sender = f"Member {int(message['author']) % member_count}"
            output.write(f"{timestamp:%d/%m/%Y, %H:%M} - {sender}: {message['text']}\n")
    return file
