"""Read the known and questioned texts of `check` and `rank`."""

import argparse
import os
from collections.abc import Sequence
from pathlib import Path
lazy from statistics import median_low

from verifier import limits
from verifier.errors import InputError, Warn
from verifier.formats.conversations.selection import SpeakerNames, resolve_names
from verifier.formats.documents.batches import read_files, select_from_files
from verifier.formats.documents.finding import distinct_documents
from verifier.formats.documents.reading import (
    Writing,
    get_speakers,
    join_writings,
    read_writings,
    select_writings,
    warn_if_unused,
)
from verifier.formats.suffixes import TABLE_SUFFIXES
from verifier.formats.zip_paths import open_path
from verifier.problem import Document

_MIN_DOCUMENT_ROW_LENGTH = 1000  # median characters of the rows of a table that holds documents, not messages


def read_case(options: argparse.Namespace, warn: Warn) -> tuple[list[Writing], list[Writing]]:
    """Return the known and the questioned texts that the options of `check` name."""
    names: SpeakerNames = tuple(options.speaker)
    questioned_names: SpeakerNames = tuple(options.questioned_speaker) or names
    questioned_files = distinct_documents(options.questioned, warn)
    questioned = read_files(questioned_files.values(), options.encoding, warn, questioned_names)
    known_files = distinct_documents(options.known, warn)
    # One conversation may supply both sides, through two of its speakers.
    shared_paths = {os.path.realpath(writings[0].file) for writings in questioned if len(get_speakers(writings)) > 1}
    for path in sorted(questioned_files.keys() & known_files.keys()):
        if questioned_names == names or path not in shared_paths:
            warn(f"{known_files.pop(path)} is questioned, so it was not counted as known")
    known = read_files(known_files.values(), options.encoding, warn, names)
    warn_if_unused(questioned_names, [*known, *questioned], warn)
    if not options.questioned_speaker:
        known_side, questioned_side = list(map(get_speakers, known)), list(map(get_speakers, questioned))
        questioned_names = resolve_names(names, questioned_side, known_side)
        names = resolve_names(names, known_side, questioned_side)
    questioned_texts = select_from_files(questioned, questioned_names, warn, one_writer=False)
    known_texts = select_from_files(known, names, warn, one_writer=True)
    _require_texts(questioned_texts, "questioned", options.questioned)
    _require_texts(known_texts, "known", options.known)
    return [text for writing in known_texts for text in _split_document_rows(writing)], questioned_texts


def read_questioned(
    paths: Sequence[Path], files: Sequence[Path], encoding: str, names: SpeakerNames, warn: Warn
) -> tuple[dict[str, str], bool]:
    """Return the questioned texts of `rank` by name, and whether their results form a list.

    `files` are the documents that `paths` hold. A single file is a single text, even if it is a mailbox.
    """
    if len(paths) == 1 and not open_path(paths[0]).is_dir():
        _require_texts(files, "questioned", paths)
        writings = select_writings(read_writings(files[0], encoding, warn, names), names)
        return {str(files[0]): join_writings(writings)}, False
    writings = select_from_files(read_files(files, encoding, warn, names), names, warn, one_writer=False)
    _require_texts(writings, "questioned", paths)
    return {writing.name: writing.text for writing in writings}, is_batch(paths, writings)


def is_batch(paths: Sequence[Path], questioned: Sequence[Writing]) -> bool:
    """Return whether the results form a list. That of a directory does, unless it is one chat export."""
    is_directory = open_path(paths[0]).is_dir() and not (questioned[0].speaker and questioned[0].file.is_dir())
    return len(paths) > 1 or len(questioned) > 1 or is_directory


def _require_texts(texts: Sequence[object], role: str, paths: Sequence[Path]) -> None:
    if not texts:
        raise InputError(f"there is no {role} text that can be read in {', '.join(map(str, paths))}")


def _split_document_rows(writing: Writing) -> list[Writing]:
    """Return a known text for each row of a table whose rows are whole documents."""
    rows = writing.speaker.messages if writing.speaker and writing.file.suffix.lower() in TABLE_SUFFIXES else []
    if not 1 < len(rows) <= limits.KNOWN_DOCUMENTS or median_low(map(len, rows)) < _MIN_DOCUMENT_ROW_LENGTH:
        return [writing]
    return [writing._replace(part=f"#{number}", text=Document(row)) for number, row in enumerate(rows, 1)]
