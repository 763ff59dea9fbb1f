"""Identify the text, author and id columns of a table by their headers."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import islice

from verifier.errors import InputError

COLUMNS = ("id", "author", "text")
# The headers of each column, in tiers. The first tier that the table has decides.
_HEADER_TIERS = frozendict(
    text=("text", "message messagetext content contents body msg utterance"),
    author=(
        "author",
        "authors authorname writer writername speaker speakername sender sendername from student studentname "
        "candidate autor auteur autore verfasser автор",
        "user username screenname handle nick nickname account poster participant person",
        "authorid writerid speakerid senderid studentid fromid userid",
        "name fullname",
    ),
)
_TEXT_HEADERS = frozenset(" ".join(_HEADER_TIERS["text"]).split())
_AUTHOR_HEADERS = frozenset(" ".join(_HEADER_TIERS["author"]).split())
_METADATA_HEADER = re.compile(r"id|.*(?:date|time|year|lang|genre|topic|source|title|grade|mark|score|type|kind).*")


def column_names(cells: Iterable[object]) -> list[str]:
    return [str(cell).strip("\ufeff \t\xa0").lower() for cell in cells]


def rank_header(names: Sequence[str]) -> tuple[bool, bool, int]:
    """Return a sort key that is greatest for the row that is most likely the header."""
    keys = {*map(_get_key, names)}
    has_text = not keys.isdisjoint(_TEXT_HEADERS)
    return has_text, "text" in names, ("id" in keys) + (not keys.isdisjoint(_AUTHOR_HEADERS))


@lru_cache(maxsize=64)
def resolve_columns(names: tuple[str, ...]) -> tuple[str, ...]:
    """Return `names` with the text and author columns renamed to `text` and `author`."""
    resolved = list(names)
    for column, tiers in _HEADER_TIERS.items():
        for tier in tiers:
            indices = [index for index, name in enumerate(names) if _get_key(name) in tier.split()]
            if len(indices) > 1 and names[indices[0]] == names[indices[1]] == column:
                raise InputError(f'there are two columns named "{column}"; keep one')
            if len(indices) > 1:
                candidates = " and ".join(repr(names[index]) for index in indices[:2])
                raise InputError(f'both {candidates} could be the {column} column; rename the right one to "{column}"')
            if indices:
                resolved[indices[0]] = column
                break
    return tuple(resolved)


def require_columns(names: Sequence[str], table_name: object) -> None:
    try:
        resolved = resolve_columns(tuple(names))
    except InputError as error:
        raise InputError(f"{table_name}: {error}") from None
    if "text" not in resolved:
        raise InputError(f'{table_name} has no column named "text", only {format_columns(names)}')
    if resolved.count("id") > 1:
        raise InputError(f'{table_name} has two columns named "id"; keep one')


def find_unrecognized_author_column(records: Sequence[Mapping[str, object]]) -> str | None:
    """Return a column whose values recur as authors' names do, if `records` have no author column."""
    for name in records[0] if records else ():
        if name and name != "text" and not _METADATA_HEADER.fullmatch(_get_key(name)):
            counts = Counter(str(record.get(name) or "").strip() for record in records)
            if 1 < len(counts) <= len(records) / 2 and "" not in counts:
                return name
    return None


def format_columns(names: Iterable[str]) -> str:
    return ", ".join(repr(name[:30]) for name in islice(names, 8)) or "nothing"


def _get_key(name: str) -> str:
    return "".join(filter(str.isalnum, name[:40]))
