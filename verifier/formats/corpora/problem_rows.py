"""Problems as Python objects: pairs, records, or a table such as a DataFrame. Nothing here imports pandas."""

from collections.abc import Iterable, Iterator, Mapping, Set, Sized
from typing import Any

from verifier.errors import InputError
from verifier.formats.corpora.id_tables import as_label
from verifier.formats.corpora.text_tables import label
from verifier.problem import Problem

Record = dict[str, Any]

_SYNONYMS = {"unknown": "questioned", "text1": "known", "text2": "questioned", "label": "same", "sameauthor": "same"}
_RESERVED = {"known", "questioned", "pair", "id", "same", "index", "author", "text"}
_FORMS = "each problem must be a Problem, a (known, questioned) pair, or a row with `known` and `questioned`"


def read_problems(source: Any) -> Iterator[Problem]:
    """In their order, and only as they are asked for."""
    return (_problem(record, number) for number, record in enumerate(_records(source, is_labelled=False), 1))


def read_labelled_problems(source: Any) -> Iterator[tuple[Problem, bool]]:
    """A problem without an id gets its row's number."""
    for number, record in enumerate(_records(source, is_labelled=True), 1):
        problem = _problem(record, number)
        if "same" not in record:
            raise InputError(f"row {number}: to train on problems, each needs its label as `same`")
        yield Problem(problem.known, problem.questioned, problem.id or str(number)), same_author(record["same"], number)


def same_author(value: object, number: int) -> bool:
    same = as_label(value)
    if same is None:
        raise InputError(f"row {number}: the label must be True or False, or 1 or 0; found {str(value)[:40]!r}")
    return same


def holds_problems(source: Any) -> bool:
    """As against a collection's texts. It looks at the first row, so `source` must not be an iterator."""
    fields = list(map(_field, _columns(source) or ()))
    if _names_a_problem(fields):
        return True
    if "text" in fields or isinstance(source, Mapping) or not isinstance(source, Iterable):
        return False
    first = next(iter(_rows(source)), None)
    if isinstance(first, Problem) or _names_a_problem(map(_field, _names(first) or ())):
        return True
    cells = _cells(first)
    return bool(cells) and (isinstance(cells[0], Problem) or (len(cells) == 3 and as_label(cells[2]) is not None))


def _records(source: Any, is_labelled: bool) -> Iterator[Record]:
    if isinstance(source, str | bytes) or not (isinstance(source, Iterable) or _columns(source) is not None):
        raise InputError("problems must be a list or a table of problems, or the path of a corpus")
    for row in _rows(source):
        if isinstance(row, Problem):
            yield {"problem": row}
            continue
        names, cells = _names(row), _cells(row)
        fields = list(map(_field, names or ()))
        if _names_a_problem(fields):
            yield dict(zip(fields, row.values() if isinstance(row, Mapping) else cells, strict=True))
        elif is_labelled and len(cells) == 2 and isinstance(cells[0], Problem):
            yield {"problem": cells[0], "same": cells[1]}
        elif len(cells) == 2 + is_labelled and _can_be_texts(fields[:2]):
            yield dict(zip(("known", "questioned", "same"), cells, strict=False))
        else:
            found = f"; found the columns {', '.join(map(str, names))[:200]}" if names else ""
            raise InputError(_FORMS + ", with its label last or as `same`" * is_labelled + found)


def _rows(source: Any) -> Iterable[Any]:
    """A table's rows as mappings, or as tuples if only the order of its columns says what they are."""
    columns = _columns(source)
    if columns is None:
        return source  # type: ignore[no-any-return]
    if len({*columns}) < len(columns):
        raise InputError("two columns of the table of problems have one name")
    cells = [each.values() if isinstance(each := source[column], Mapping) else each for column in columns]
    if any(isinstance(each, str) or not isinstance(each, Sized) or len(each) != len(cells[0]) for each in cells):
        raise InputError("the columns of a table of problems must be lists of one length")
    if not isinstance(source, Mapping) and len(columns) <= 3 and _can_be_texts(map(_field, columns[:2])):
        return zip(*cells, strict=True)
    if _field(getattr(getattr(source, "index", None), "name", None)) == "id":  # of pandas
        columns, cells = [*columns, "id"], [*cells, source.index]
    return (dict(zip(columns, row, strict=True)) for row in zip(*cells, strict=True))


def _columns(source: Any) -> list[object] | None:
    """Those of a data frame, a structured array or a mapping."""
    names = getattr(source, "columns", getattr(getattr(source, "dtype", None), "names", None))
    names = source if isinstance(source, Mapping) else names
    return None if names is None else list(names)


def _names(row: Any) -> list[object] | None:
    """Those of a mapping, a named tuple, a pandas Series or a numpy record."""
    names = row.keys() if hasattr(row, "keys") else getattr(row, "_fields", None) or _columns(row)
    return None if names is None else list(names)


def _problem(record: Record, number: int) -> Problem:
    if isinstance(problem := record.get("problem"), Problem):
        return problem
    try:
        texts = [record["known"], record["questioned"]] if {"known", "questioned"} <= {*record} else record["pair"]
        if len(_cells(texts)) != 2:
            raise InputError("`pair` must hold two texts")
        known, questioned = texts
        return Problem(known, questioned, label(record.get("id"), "id") or "")
    except InputError as error:
        raise InputError(f"row {number}: {error}") from None


def _field(name: object) -> str:
    word = "".join(filter(str.isalnum, str(name))).lower()
    return _SYNONYMS.get(word, word)


def _names_a_problem(fields: Iterable[str]) -> bool:
    found = {*fields}
    return "pair" in found or {"known", "questioned"} <= found


def _can_be_texts(fields: Iterable[str]) -> bool:
    """Whether columns of these names may be taken, in their order, for the known and the questioned text."""
    return _RESERVED.isdisjoint(fields)


def _cells(row: Any) -> list[Any]:
    """None, unless the row is an ordered sequence."""
    is_ordered = isinstance(row, Sized) and not isinstance(row, str | bytes | Mapping | Set)
    return list(row) if is_ordered else []
