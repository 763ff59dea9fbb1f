"""What the files of word processors share: lengths, named styles, fields and tracked changes."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from verifier import limits
from verifier.formats.documents import body
from verifier.formats.documents.source import Source

# Files hold the English names of built-in styles, whatever language the program shows.
_STYLES = {
    body.QUOTATION: r"(intense |block ?|long )?(quote|quotations?)|block text|epigraph",
    body.CONTENTS: r"(toc|contents|index) (\d|heading)|table of (figures|authorities)",
    body.REFERENCES: r"(endnote ?)?bibliography( \d)?|references?|works cited",
    body.CAPTION: r"((image|table|figure) ?)?caption",
    body.CODE: r"(source )?code( block)?",
    body.PREFORMATTED: r"html preformatted|preformatted text",
    body.FRONT_MATTER: r"author|date|(sub)?title",
    body.NOTE: r"(foot|end)note( text| anchor)?",
}
_FIELDS = {
    body.CONTENTS: r"(toc|index|toa)\b",
    body.REFERENCES: r"bibliography\b|(addin )?(zotero_bibl|en\.reflist|mendeley bibliography|csl_bibliography)",
    body.CITATION: r"citation\b|(addin )?(zotero_item|en\.cite|csl_citation)",
}
_POINTS = {"pt": 1, "pc": 12, "px": 0.75, "em": 12, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4}
_LENGTH = re.compile(rf"(\d{{0,9}}\.?\d{{1,9}})({'|'.join(_POINTS)})")


def points(length: str) -> float:
    """Such as "1.27cm". Anything else is 0."""
    found = _LENGTH.fullmatch(length)
    return float(found[1]) * _POINTS[found[2]] if found else 0


@lru_cache(256)
def reason_for_style(name: str) -> str | None:
    return next((why for why, pattern in _STYLES.items() if re.fullmatch(pattern, name.strip().lower())), None)


def reason_for_field(instruction: str) -> str | None:
    return next((why for why, pattern in _FIELDS.items() if re.match(pattern, instruction.strip().lower())), None)


def lineage[T](style: str | None, styles: Mapping[str, tuple[str | None, T]]) -> Iterator[T]:
    """A style and those that it is based on, given each one's parent. A damaged file can have a circle."""
    for _ in range(limits.STYLE_NESTING):
        if style is None or style not in styles:
            return
        style, found = styles[style]
        yield found


def warn_of_changes(source: Source) -> None:
    source.warn(
        f"{source.path} has pending tracked changes, and was read as it stood before them; "
        "if they are the writer's own, accept them and save a copy"
    )
