"""Collections as tables: CSV, TSV or JSON Lines, with `text` and perhaps `author` and `id`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from numbers import Integral
from pathlib import Path

from verifier import limits
from verifier.errors import InputError, Unreadable, Warn
from verifier.formats.corpora.collected import CollectedDocument, with_one_spelling
from verifier.formats.corpora.delimited import MAX_TITLE_LINE_COUNT, Record, Row, read_delimited_rows
from verifier.formats.corpora.jsonl import numbered_lines, parse_object, require_decoded, require_line
from verifier.formats.corpora.table_columns import find_unrecognized_author_column, format_columns, resolve_columns
from verifier.formats.files import require_document, require_size
from verifier.formats.suffixes import DELIMITED_SUFFIXES, JSON_LINES_SUFFIXES

_MAX_SAMPLED_ROW_COUNT = 2000


def is_table(file: Path, encoding: str) -> bool:
    """JSON Lines may as well be PAN's pairs, so the first records decide."""
    if file.suffix.lower() in JSON_LINES_SUFFIXES and file.is_file():
        for _, record in islice(_json_rows(file, encoding), MAX_TITLE_LINE_COUNT):
            if not isinstance(record, InputError):
                return "pair" not in record
    return file.suffix.lower() in DELIMITED_SUFFIXES


def read_table(file: Path, encoding: str, warn: Warn, skips_empty: bool = False) -> list[CollectedDocument]:
    require_size(file, limits.UNPACKED_BYTES)
    read_rows = read_delimited_rows if file.suffix.lower() in DELIMITED_SUFFIXES else _json_rows
    return documents_of(read_rows(file, encoding), file, warn, skips_empty)


def documents_of(rows: Iterable[Row], name: object, warn: Warn, skips_empty: bool = False) -> list[CollectedDocument]:
    """A row that cannot be read is reported and left out. With `skips_empty`, one without text is not reported."""
    documents, ids, sampled_records = [], Counter[str](), list[Record]()
    for number, (place, record) in enumerate(rows, 1):
        limits.require_collection_size(number, name)
        try:
            if isinstance(record, InputError):
                raise record
            cells = dict(zip(resolve_columns(tuple(record)), record.values(), strict=True))
            if "text" not in cells:
                raise InputError(f'there is no "text", only {format_columns(record)}')
            if skips_empty and not str(cells["text"] or "").strip():
                continue
            if not isinstance(text := cells["text"], str):
                raise InputError("the text is missing, or is not a string")
            id, author = label(cells.get("id"), "id") or str(number), label(cells.get("author"), "author")
            text = require_document(text, "the text")
        except InputError as error:
            warn(Unreadable(f"{name}, {place}: {error}"))
            continue
        ids[id] += 1
        documents.append(CollectedDocument(id if ids[id] == 1 else f"{id} ({ids[id]})", author, text))
        if "author" not in cells and len(sampled_records) < _MAX_SAMPLED_ROW_COUNT:
            sampled_records.append(cells)
    if repeated := [id for id, count in ids.items() if count > 1]:
        warn(f"{name} repeats {len(repeated)} id(s), such as {repeated[0]!r}; the later rows are numbered")
    if column := find_unrecognized_author_column(sampled_records):
        warn(f'{name} has no author column, so its texts have no authors; if {column!r} names them, rename it "author"')
    return with_one_spelling(documents, name, warn)


def label(value: object, what: str) -> str | None:
    """An id or an author as a string. A table library gives a column of numbers with a gap in it as floats."""
    if isinstance(value, str):
        return " ".join(value.split()) or None
    if value is None or str(value) in ("nan", "<NA>"):
        return None
    if isinstance(value, Integral) or (isinstance(value, float) and value.is_integer()):
        return str(int(value))
    raise InputError(f"the {what} must be a string or a whole number, not {type(value).__name__}")


def _json_rows(file: Path, encoding: str) -> Iterator[Row]:
    for number, line in numbered_lines(file, encoding, errors="surrogateescape"):
        try:
            yield f"line {number}", parse_object(require_decoded(require_line(line), encoding))
        except InputError as error:
            yield f"line {number}", error
