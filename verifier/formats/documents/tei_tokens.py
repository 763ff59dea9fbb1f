"""Restore the spaces of tokenized TEI, whose `<w>` and `<pc>` elements may have no white space between them."""

import unicodedata
from collections.abc import Iterator
from itertools import pairwise

from lxml import etree

from verifier.formats.documents.trees import Element, name_of

_CLOSING_PUNCTUATION = ".,;:!?…%"
_JOINING_PUNCTUATION = ("-", "'", "’", "/")
_UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN", "IDEOGRAPHIC")


def insert_token_spaces(root: Element) -> None:
    """Insert a space between adjacent tokens, unless `@join`, `@part` or the punctuation says otherwise.

    If the file spaces most of its words itself, adjacent ones are clitics such as "do" and "n't", and stay joined.
    """
    if root.find(".//{*}w") is None:
        return
    tokens = list(_iterate_tokens(root))
    word_gaps = [
        is_spaced
        for (first, _), (second, is_spaced) in pairwise(tokens)
        if name_of(first) == name_of(second) == "w" and not _is_marked_as_joined(first, second)
    ]
    if 2 * sum(word_gaps) > len(word_gaps):
        return
    is_in_quotation = False
    for (first, _), (second, is_spaced) in pairwise(tokens):
        first_text, second_text = _get_text(first), _get_text(second)
        is_in_quotation ^= first_text == '"'
        if not is_spaced and not _is_marked_as_joined(first, second):
            first.tail = (first.tail or "") + " " * _takes_space(first_text, second_text, is_in_quotation)


def _iterate_tokens(root: Element) -> Iterator[tuple[Element, bool]]:
    """Yield each outermost token, and whether any text stands between it and the previous one."""
    walker, has_text = etree.iterwalk(root, events=("start", "end")), False
    for event, element in walker:
        if event == "start" and name_of(element) in ("w", "pc", "c") and _get_text(element):
            yield element, has_text
            has_text = False
            walker.skip_subtree()
        else:
            has_text |= bool(element.text if event == "start" else element.tail)


def _is_marked_as_joined(first: Element, second: Element) -> bool:
    is_fragment = first.get("part") in ("I", "M")
    return is_fragment or first.get("join") in ("right", "both") or second.get("join") in ("left", "both")


def _takes_space(first: str, second: str, is_in_quotation: bool) -> bool:
    if first in _JOINING_PUNCTUATION or second.startswith(_JOINING_PUNCTUATION) or second[0] in _CLOSING_PUNCTUATION:
        return False
    if is_in_quotation and '"' in (first, second):
        return False
    if unicodedata.category(first[-1]) in ("Ps", "Pi") or unicodedata.category(second[0]) in ("Pe", "Pf"):
        return False
    return not any(unicodedata.name(edge, "").startswith(_UNSPACED_SCRIPTS) for edge in (first[-1], second[0]))


def _get_text(token: Element) -> str:
    return "".join(map(str, token.itertext())).strip()
