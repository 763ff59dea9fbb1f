"""pairs.jsonl of PAN 2020–23, read as a stream."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from verifier.errors import InputError
from verifier.formats.corpora.corpus import Corpus, Entry
from verifier.formats.corpora.jsonl import numbered_lines, parse_object, record_id, require_decoded, require_line
from verifier.formats.files import require_document
from verifier.problem import Problem

_ID_FIELD = re.compile(r'"id"\s*:\s*("(?:[^"\\]|\\.){0,500}"|-?\d{1,100})')
_NEAR_THE_ENDS = 2000


def open_pairs(name: str, file: Path, encoding: str) -> Corpus:
    def entries() -> Iterator[Entry]:
        seen = set()
        for number, line in numbered_lines(file, encoding, errors="surrogateescape"):
            entry = _entry(line, encoding)
            if entry.id is not None:
                if str(entry.id) in seen:
                    entry = Entry(None, None, f"duplicate id {entry.id}; only its first line is answered")
                else:
                    seen.add(str(entry.id))
            yield entry._replace(fault=f"{file}, line {number}: {entry.fault}") if entry.fault else entry

    return Corpus(name, file, True, entries)


def _entry(line: str, encoding: str) -> Entry:
    id = None
    try:
        record = parse_object(require_decoded(require_line(line), encoding))
        id = record_id(record)
        pair = record.get("pair")
        if not isinstance(pair, list) or len(pair) != 2 or not all(isinstance(text, str) for text in pair):
            raise InputError('"pair" must be a list of two texts')
        known, questioned = (
            require_document(pair[0], "the first text"),
            require_document(pair[1], "the second text"),
        )
        return Entry(id, Problem(known, questioned, str(id)))
    except InputError as error:
        id = _salvaged_id(line) if id is None else id
        return Entry(id, None, str(error) if id is None else f"{id}: {error}")


def _salvaged_id(line: str) -> str | int | None:
    """The id of a broken line, so that it still gets its 0.5."""
    if field := _ID_FIELD.search(line[:_NEAR_THE_ENDS]) or _ID_FIELD.search(line[-_NEAR_THE_ENDS:]):
        with suppress(InputError):
            return record_id(parse_object(f"{{{field[0]}}}"))
    return None
