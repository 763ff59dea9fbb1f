"""Split a CSV or TSV file into rows, whatever its separator and whatever stands above its header."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from verifier import limits
from verifier.errors import InputError
from verifier.formats.corpora.table_columns import column_names, rank_header, require_columns, resolve_columns
from verifier.formats.files import read_text

MAX_TITLE_LINE_COUNT = 20  # the header is among these lines

type Record = Mapping[str, object]
type Row = tuple[str, Record | InputError]  # its location, and its cells by column or why it cannot be read


class _ParsedRow(NamedTuple):
    line_indices: range
    cells: list[str]


def read_delimited_rows(file: Path, encoding: str) -> Iterator[Row]:
    lines = io.StringIO(read_text(file, encoding, limits.UNPACKED_BYTES), newline="").readlines()
    previous_limit = csv.field_size_limit(limits.LINE_CHARACTERS)  # it holds for the whole process
    try:
        header_index, separator, names = _find_header(lines, file)
        rows = _split_rows(lines, header_index + 1, separator, resolve_columns(tuple(names)), file)
    finally:
        csv.field_size_limit(previous_limit)
    for line_indices, cells in rows:
        location = f"line {line_indices.start + 1}"
        if any(map(str.strip, cells[len(names) :])):
            cause = f"it has {len(cells)} cells, and the header {len(names)}; put a text with {separator!r} in quotes"
            yield location, InputError(cause)
        elif any(map(str.strip, cells)) and column_names(cells) != names:  # joined files repeat the header
            yield location, dict(zip(names, [*cells, *[""] * len(names)], strict=False))


def _find_header(lines: list[str], file: Path) -> tuple[int, str, list[str]]:
    """Return the header's index in `lines`, the separator, and the column names."""
    separators = "\t,;|" if file.suffix.lower() == ".tsv" else ",;\t|"
    candidates = []
    for index, line in enumerate(lines[:MAX_TITLE_LINE_COUNT]):
        for separator in separators:
            with suppress(csv.Error):
                names = column_names(next(csv.reader([line], delimiter=separator, skipinitialspace=True)))
                candidates += [(index, separator, names)] * any(names)
    if not candidates:
        raise InputError(f"{file} is empty")
    header = max(candidates, key=lambda candidate: (rank_header(candidate[2]), -candidate[0], len(candidate[2])))
    require_columns(header[2], file)
    return header


def _split_rows(lines: list[str], start: int, separator: str, columns: Sequence[str], file: Path) -> list[_ParsedRow]:
    """Parse with quoting, as spreadsheets write, unless the file is TSV as IANA defines it, which has none."""
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True, strict=True)
    rows, index = [], start
    try:
        for cells in reader:
            rows.append(_ParsedRow(range(index, start + reader.line_num), cells))
            index = start + reader.line_num
    except csv.Error as error:
        if separator == "\t":
            return _split_unquoted_rows(lines, start)
        raise InputError(
            f'{file}, line {index + 1}: {error}; a quotation mark inside a quoted cell must be doubled ("")'
        ) from None
    multiline_rows = [row for row in rows if len(row.line_indices) > 1]
    if separator == "\t" and any(_has_complete_lines(row, lines, len(columns)) for row in multiline_rows):
        return _split_unquoted_rows(lines, start)
    if "author" in columns and len(columns) > 1:
        _require_no_swallowed_rows(multiline_rows, rows, lines, separator, columns, file)
    return rows


def _split_unquoted_rows(lines: list[str], start: int) -> list[_ParsedRow]:
    return [
        _ParsedRow(range(index, index + 1), line.rstrip("\r\n").split("\t"))
        for index, line in enumerate(lines[start:], start)
    ]


def _has_complete_lines(row: _ParsedRow, lines: list[str], column_count: int) -> bool:
    """Return whether each non-blank line of `row` is a row by itself. A tab that indents a paragraph makes none."""
    split_lines = (lines[index].strip(" \r\n").split("\t") for index in row.line_indices if lines[index].strip())
    return column_count > 1 and all(len(cells) == column_count and cells[0] for cells in split_lines)


def _require_no_swallowed_rows(
    multiline_rows: Sequence[_ParsedRow],
    rows: Sequence[_ParsedRow],
    lines: list[str],
    separator: str,
    columns: Sequence[str],
    file: Path,
) -> None:
    """Refuse a quoted cell with a line that has an author of the table in the author column."""
    author_index = columns.index("author")
    from_end = author_index > columns.index("text")  # the text itself may contain the separator
    authors = {row.cells[author_index] for row in rows if len(row.cells) > author_index} - {""}
    for row in multiline_rows:
        for index in row.line_indices[:-1] if from_end else row.line_indices[1:]:
            cells = lines[index].rstrip("\r\n").split(separator)
            if len(cells) < len(columns) or (not from_end and cells[author_index + 1].startswith(" ")):
                continue
            if (author := cells[author_index - len(columns) * from_end]) in authors:
                raise InputError(
                    f"{file}, line {row.line_indices.start + 1}: a quoted cell runs over line {index + 1}, which looks "
                    f'like a row by {author}; quote a text that starts with ", and double its quotation marks ("")'
                )
