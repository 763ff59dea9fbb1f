"""Truth files of every PAN edition."""

from collections.abc import Sequence
from pathlib import Path

from verifier.errors import InputError
from verifier.formats.corpora.id_tables import as_label, read_rows
from verifier.formats.corpora.jsonl import numbered_lines, parse_object, record_id
from verifier.formats.folders import file_named, find_below

_NAMES = [f"truth.{suffix}" for suffix in ("txt", "jsonl", "csv", "tsv")]


def truth_in(folder: Path) -> Path | None:
    return file_named(folder, _NAMES)


def find_truth(path: Path) -> dict[str, Path]:
    return find_below(path, truth_in, "truth.txt or truth.jsonl")


def read_truth(file: Path, encoding: str) -> dict[str, bool]:
    truth: dict[str, bool] = {}
    for number, id, same in read_rows(file, encoding, "same", _label):
        if truth.setdefault(id, same) != same:
            raise InputError(f"{file}, line {number}: duplicate id {id}, with the opposite label")
    if not truth:
        raise InputError(f"{file} holds no labels")
    return truth


def read_authors(file: Path, encoding: str) -> dict[str, tuple[str, str]]:
    """The two `authors` of each problem that has them, as since PAN 2020, in a file that `read_truth` has accepted."""
    authors = {}
    for _, line in numbered_lines(file, encoding):
        record = parse_object(line) if line.startswith("{") else {}
        names = record.get("authors")
        if isinstance(names, list) and len(names) == 2 and all(isinstance(n, str | int) and n != "" for n in names):
            authors[str(record_id(record))] = str(names[0]), str(names[1])
    return authors


def _label(cells: Sequence[object]) -> bool:
    written = " ".join(map(str, cells))
    label = as_label(written)
    if label is None:
        raise InputError(f"expected an id and then Y or N, true or false, or 1 or 0; found {written[:40]!r}")
    return label
