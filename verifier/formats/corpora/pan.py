"""A PAN 2013–15 corpus: one folder for each problem, and perhaps a contents.json."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from verifier import limits
from verifier.errors import InputError, Unreadable, Warn
from verifier.formats.corpora.corpus import Corpus, Entry
from verifier.formats.corpora.jsonl import folded_id, parse_object
from verifier.formats.files import read_document, read_text
from verifier.formats.folders import file_named, listing, name_of
from verifier.problem import Problem

_LANGUAGE_CODES = {
    "en": "english",
    "nl": "dutch",
    "du": "dutch",
    "el": "greek",
    "gr": "greek",
    "es": "spanish",
    "sp": "spanish",
}
_OUTPUTS = {
    "answers.txt",
    "evaluation.prototext",
    "model.current",
    "model.json",
    "model.npz",
    "out.json",
    *(f"{plot}.{form}" for plot in ("roc", "scores", "reliability", "tippett") for form in ("png", "svg")),
}
_NOT_IN_AN_ID = re.compile(r"[\s\x00-\x1f\x7f]")


class Contents(NamedTuple):
    language: str | None = None
    genre: str | None = None
    problems: list[str] | None = None


def holds_problems(folder: Path) -> bool:
    for subfolder in listing(folder)[0]:
        with suppress(InputError):
            if all(_documents(listing(subfolder)[1])):
                return True
    return False


def open_folders(name: str, folder: Path, encoding: str, warn: Warn) -> Corpus:
    """Problems come in the order of contents.json, and then by name."""
    folders = {name_of(subfolder): subfolder for subfolder in listing(folder)[0] if not _is_output(subfolder)}
    contents = read_contents(folder, encoding, warn)
    ids = list(folders)
    if contents.problems is not None:
        spelled = {folded_id(id): id for id in folders}
        listed = dict.fromkeys(id if id in folders else spelled.get(folded_id(id), id) for id in contents.problems)
        if unlisted := [id for id in folders if id not in listed]:
            warn(f"{folder}: contents.json does not list {len(unlisted)} of the folders, such as {unlisted[0]}")
        ids = [*listed, *unlisted]

    def entries() -> Iterator[Entry]:
        for id in ids:
            written = _NOT_IN_AN_ID.sub("_", id) or "_"
            try:
                if id not in folders:
                    raise InputError("contents.json lists it, but it has no folder")
                if written != id:
                    raise InputError("answers.txt cannot hold an id with a space in it; rename the folder")
                yield Entry(id, _read_problem(folders[id], encoding, warn))
            except InputError as error:
                is_taken = written != id and written in folders
                yield Entry(None if is_taken else written, None, f"{name}{'/' * bool(name)}{id}: {error}")

    return Corpus(name, folder, False, entries, len(ids), contents.language, contents.genre)


def _documents(files: list[Path]) -> tuple[list[Path], list[Path]]:
    texts = [file for file in files if file.name.lower().endswith(".txt")]
    known, unknown = ([f for f in texts if f.name.lower().startswith(start)] for start in ("known", "unknown"))
    return known, unknown


def _is_output(folder: Path) -> bool:
    """An earlier run may have written into the corpus."""
    with suppress(OSError):
        names = set(os.listdir(folder))  # noqa: PTH208
        return bool(names) and names <= _OUTPUTS
    return False


def _read_problem(folder: Path, encoding: str, warn: Warn) -> Problem:
    files = listing(folder)[1]
    known, unknown = _documents(files)
    for file in files:
        if file.name.lower().startswith("known") and file.suffix.lower() != ".txt":
            warn(Unreadable(f"passed over {file}: a corpus holds .txt files only"))
    if len(unknown) != 1:
        raise InputError("there is more than one unknown*.txt" if unknown else "there is no unknown.txt")
    if not known:
        raise InputError("there is no known document (known*.txt)")
    limits.require_known_count(len(known))
    return Problem(
        [read_document(file, encoding) for file in known], read_document(unknown[0], encoding), name_of(folder)
    )


def read_contents(folder: Path, encoding: str, warn: Warn) -> Contents:
    try:
        file = file_named(folder, ["contents.json"])
        if file is None:
            return Contents()
        contents = parse_object(read_text(file, encoding))
        language, genre = (str(contents.get(key) or "").strip().lower() or None for key in ("language", "genre"))
        problems = contents.get("problems")
        if not isinstance(problems, list | None):
            raise InputError('"problems" is not a list')
    except InputError as error:
        warn(f"{folder}: contents.json is broken and was ignored, so the texts choose the model: {error}")
        return Contents()
    return Contents(_LANGUAGE_CODES.get(language or "", language), genre, problems and list(map(str, problems)))
