"""Collections as Python objects: a mapping, a list of texts, or a table of rows. Nothing here imports pandas."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from typing import Any

from verifier import limits
from verifier.errors import InputError, Warn
from verifier.formats.corpora.collected import CollectedDocument
from verifier.formats.corpora.delimited import Row
from verifier.formats.corpora.table_columns import COLUMNS, column_names, require_columns, resolve_columns
from verifier.formats.corpora.text_tables import documents_of, label
from verifier.problem import require_text

NAME = "the collection"
_LONGEST_LABEL = 100  # characters, on average: a longer id or author is a text in the wrong place
_FORMS = "a path, a mapping of authors to texts, a list of texts, or rows with a text and perhaps an author and an id"


def read_objects(source: Any, warn: Warn) -> list[CollectedDocument]:
    if type(source) is bytes or not hasattr(source, "__iter__"):
        raise InputError(f"a collection must be {_FORMS}; not {type(source).__name__}")
    if maps_authors(source):
        return _from_mapping(source.items())
    if {"id", "author"} & {*column_names(getattr(getattr(source, "index", None), "names", ()))}:
        source = source.reset_index(drop=bool({*source.index.names} & {*(_columns(source) or ())}))  # of pandas
    if (columns := _columns(source)) is not None:
        cells = [source[column] for column in columns]
        rows: list[Any] = list(zip(*(c.values() if isinstance(c, Mapping) else c for c in cells), strict=True))
        is_named = any(isinstance(column, str) for column in columns)
        return documents_of(_sequence_rows(rows, column_names(columns) if is_named else None), NAME, warn)
    rows = list(source)
    limits.require_collection_size(len(rows), NAME)
    if all(isinstance(row, Mapping) or hasattr(row, "_asdict") for row in rows):
        return documents_of(_record_rows(rows), NAME, warn)
    if all(isinstance(row, Sized) and not isinstance(row, str | bytes | Mapping | set) for row in rows):
        return documents_of(_sequence_rows(rows, None), NAME, warn)
    return [CollectedDocument(str(number), None, require_text(text)) for number, text in enumerate(rows, 1)]


def has_keys(source: Any) -> bool:
    """Whether it has authors or columns that iterating over it would lose."""
    return maps_authors(source) or _columns(source) is not None


def maps_authors(source: Any) -> bool:
    """A mapping that is not one of columns, or a pandas Series of lists, as `groupby` gives."""
    if isinstance(source, Mapping):
        return _columns(source) is None
    is_series = hasattr(source, "items") and not hasattr(source, "columns")
    return is_series and all(isinstance(texts, list) for texts in source)


def _columns(source: Any) -> list[object] | None:
    """Those of a data frame, a structured array, or a mapping such as {"author": [...], "text": [...]}."""
    if not isinstance(source, Mapping):
        columns = getattr(source, "columns", getattr(getattr(source, "dtype", None), "names", None))
        return None if columns is None else list(columns)
    names = column_names(source)
    if "text" not in names or not {"id", "author"} & {*resolve_columns(tuple(names))}:
        return None
    sizes = {
        len(cells) if isinstance(cells, Sized) and not isinstance(cells, str) else None for cells in source.values()
    }
    if len(sizes) > 1 or None in sizes:
        raise InputError(f"the columns of {NAME} must be lists of one length")
    return list(source)


def _from_mapping(items: Iterable[tuple[object, Any]]) -> list[CollectedDocument]:
    documents = []
    for key, texts in items:
        author = key if isinstance(key, str) else label(key, "author")
        if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
            documents.append(CollectedDocument(str(author), author, require_text(texts)))
        else:
            named = texts.items() if isinstance(texts, Mapping) else enumerate(texts, 1)
            documents += [CollectedDocument(f"{author}/{id}", author, require_text(text)) for id, text in named]
        limits.require_collection_size(len(documents), NAME)
    return documents


def _record_rows(rows: list[Any]) -> Iterator[Row]:
    for number, row in enumerate(rows, 1):
        record = row if isinstance(row, Mapping) else row._asdict()
        names = column_names(record)
        if number == 1:
            require_columns(names, NAME)
        yield f"row {number}", dict(zip(names, record.values(), strict=True))


def _sequence_rows(rows: list[Sequence[object]], names: list[str] | None) -> Iterator[Row]:
    """Without names or a header row, a row is (text,), (author, text) or (id, author, text)."""
    if names is None and rows and "text" in column_names(rows[0]):
        names, rows = column_names(rows[0]), rows[1:]
    widths = {len(row) for row in rows} | ({len(names)} if names else set())
    if len(widths) > 1 or (names is None and not widths <= {1, 2, 3}):
        raise InputError(f"the rows of {NAME} must all be (author, text) or (id, author, text), or have a header")
    if names is None:
        names = list(COLUMNS[-max(widths, default=1) :])
        lengths = [sum(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
        if any(length > lengths[-1] or length > _LONGEST_LABEL * len(rows) for length in lengths[:-1]):
            raise InputError(f"the rows of {NAME} must be ({', '.join(names)}), but a text seems to come earlier")
    require_columns(names, NAME)
    for number, row in enumerate(rows, 1):
        yield f"row {number}", dict(zip(names, row, strict=True))
