"""What the readers of collections give."""

from collections.abc import Iterable
from typing import NamedTuple

from verifier.errors import Warn
from verifier.formats.corpora.jsonl import folded_id


class CollectedDocument(NamedTuple):
    id: str  # the path inside the collection, the table's id, or the row's number from 1
    author: str | None
    text: str


def texts_by_author(documents: Iterable[CollectedDocument]) -> dict[str, list[str]]:
    """Without those that have no author."""
    authors: dict[str, list[str]] = {}
    for document in documents:
        if document.author is not None:
            authors.setdefault(document.author, []).append(document.text)
    return authors


def with_one_spelling(documents: list[CollectedDocument], name: object, warn: Warn) -> list[CollectedDocument]:
    """Names that were typed and differ only in letter case, or in how an accent is stored, are one author's."""
    spellings: dict[str, str] = {}
    authors = {author: spellings.setdefault(folded_id(author), author) for author in texts_by_author(documents)}
    if others := [author for author, first in authors.items() if author != first]:
        example = f"{others[0]!r} for {authors[others[0]]!r}"
        warn(f"{name}: took {len(others)} spelling(s) for an earlier author's, such as {example}")
    return [each._replace(author=authors[each.author]) if each.author else each for each in documents]
