"""Files that give a value for each id, as JSON Lines or as a table with any common separator."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from verifier.errors import InputError
from verifier.formats.corpora.jsonl import numbered_lines, parse_object, record_id, require_line

LABELS = {
    "y": True,
    "yes": True,
    "true": True,
    "1": True,
    "n": False,
    "no": False,
    "false": False,
    "0": False,
}
_ID_HEADINGS = {"id", "ids", "problem", "problems", "problemid", "pair", "pairid", "case", "name", "folder"}
_VALUE_HEADINGS = {
    "same",
    "sameauthor",
    "truth",
    "label",
    "class",
    "answer",
    "decision",
    "score",
    "value",
    "probability",
}
_MAX_TITLE_LINE_COUNT = 20
# An id may hold a comma, and so may a score: "a,b 0.5" and "a 0,5" are split at the space.
_SPACED = re.compile(r'[^\s"]*[^\s",;](?: +(?:[^\s",;]+|[01],\d+))+')


def as_label(value: object) -> bool | None:
    """Whether it says "same author", if it is a label at all."""
    return LABELS.get(str(value).strip().lower().removesuffix(".0"))


def read_rows[T](
    path: Path, encoding: str, field: str, parse: Callable[[Sequence[object]], T]
) -> Iterator[tuple[int, str, T]]:
    """Yield the line number, the id, and `parse` of the JSON `field` or of the cells after the id."""
    columns: list[int] | None = None
    separator = ""  # of the first row, which later rows are taken to share
    lines = numbered_lines(path, encoding)
    first_lines = list(islice(lines, _MAX_TITLE_LINE_COUNT))
    for number, line in chain(first_lines[_count_title_lines(first_lines, parse) :], lines):
        try:
            if require_line(line).startswith("{"):
                record = parse_object(line)
                if field not in record:
                    raise InputError(f'there is no "{field}"')
                yield number, str(record_id(record)), parse([record[field]])
                continue
            if not line.strip('\t;," ') or (not separator and line.lower().startswith(("sep=", "# "))):
                continue
            is_first, separator = not separator, separator or _separator(line)
            cells = _split(line, separator if separator in line and separator != " " else _separator(line))
            if is_first and (columns := _heading_columns(cells)):
                continue
            id, *values = [cells[column] if column < len(cells) else "" for column in columns] if columns else cells
            if not id or not any(values):
                raise InputError(f"expected an id and a value; found {line[:40]!r}")
            yield number, id, parse([value for value in values if value])
        except InputError as error:
            hint = "; if the file is UTF-16, say so with --encoding" if "\0" in line else ""
            raise InputError(f"{path}, line {number}: {error}{hint}") from None


def _count_title_lines(lines: Sequence[tuple[int, str]], parse: Callable[[Sequence[object]], object]) -> int:
    """Return how many of the numbered `lines` precede the header or the first row.

    Without a header, a leading line is a title only if it starts unlike the ids, so a damaged first row is an error.
    """
    ids = [_parse_row_id(line, parse) for _, line in lines]
    content_indices = [index for index, (_, line) in enumerate(lines) if line.strip('\t;," ')]
    for index in reversed(content_indices):
        earlier_shapes, later_shapes = ({_get_shape(id) for id in part if id} for part in (ids[:index], ids[index:]))
        if not ids[index] and earlier_shapes.isdisjoint(later_shapes) and _is_header(lines[index][1]):
            return index
    for index in content_indices:
        line, later_ids = lines[index][1], list(filter(None, ids[index + 1 :]))
        first_word = re.split(r"[\s,;]", line[:200].lstrip('"'))[0]
        if ids[index] or not later_ids or line.startswith("{") or _get_shape(first_word) in map(_get_shape, later_ids):
            return index
    return 0


def _parse_row_id(line: str, parse: Callable[[Sequence[object]], object]) -> str | None:
    """Return the id if `line` is a valid row by itself."""
    with suppress(InputError):
        if require_line(line).startswith("{"):
            return str(record_id(parse_object(line)))
        id, *values = _split(line, _separator(line))
        parse([value for value in values if value])
        return id or None
    return None


def _is_header(line: str) -> bool:
    """A title such as "Truth for the second run" has a column's name too, but more words than a header has."""
    with suppress(InputError):
        cells = _split(require_line(line), _separator(line))
        is_title = (_separator(line) == " " and len(cells) > 3) or sum(map(bool, cells)) < 2
        return not line.startswith("{") and not is_title and _heading_columns(cells) is not None
    return False


def _get_shape(id: str) -> str:
    """Return "0" for an id with a digit, and otherwise its letter case."""
    return "0" if any(map(str.isdigit, id)) else "a" if id.islower() else "A" if id.isupper() else "Aa"


def _separator(line: str) -> str:
    return " " if _SPACED.fullmatch(line) else next((mark for mark in "\t;," if mark in line), " ")


def _split(line: str, separator: str) -> list[str]:
    if '"' not in line:
        return line.split() if separator == " " else [cell.strip() for cell in line.split(separator)]
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
    except csv.Error as error:
        raise InputError(str(error)) from None


def _heading_columns(cells: list[str]) -> list[int] | None:
    """If this row is a header: the id's column, then the values'."""
    names = [re.sub("[^a-z0-9]", "", cell.lower()) for cell in cells]
    ids = [column for column, name in enumerate(names) if name in _ID_HEADINGS]
    values = [column for column, name in enumerate(names) if name in _VALUE_HEADINGS]
    if len(cells) < 2 or not (ids or values) or any(name in LABELS or name.isdigit() for name in names):
        return None
    if len(ids) > 1 or " ".join(names).startswith(("problem id", "pair id")):
        return list(range(len(cells)))
    id = ids[0] if ids else next((column for column in range(len(cells)) if column not in values), 0)
    return [id, *(values or [column for column in range(len(cells)) if column != id])]
