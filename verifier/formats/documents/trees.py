"""Parse XML within the limits, and walk a tree of markup into a Body."""

import re
from collections.abc import Callable
from functools import cache
from html.entities import html5
from pathlib import Path
from typing import Any, NamedTuple

from lxml import etree

from verifier import limits
from verifier.errors import InputError
from verifier.formats.documents.body import LINE, PARAGRAPH, PREFORMATTED, TABLE, Body
from verifier.formats.documents.source import TooDeepError

type Element = etree._Element

_MAX_PROLOG_BYTES = 1 << 16
_INTERNAL_SUBSET = re.compile(rb"(?s)(<!DOCTYPE[^\[<>]{1,500})\[(.*?)\]\s*>")
_EXTERNAL_PARAMETER_ENTITY = re.compile(rb"<!ENTITY\s+%\s+([\w.:-]+)\s+(?:SYSTEM|PUBLIC)\b")


class Role(NamedTuple):
    """What an element means for the text."""

    gap: str = ""  # between it and its neighbours
    reason: str | None = None  # why its text is left out
    text: str | None = None  # stands for all that it holds
    keeps_blanks: bool = False
    indent: float = 0  # in points


INLINE, BLOCK, NO_TEXT = Role(), Role(PARAGRAPH), Role(text="")


class _CharacterNames(etree.Resolver):
    """Answers for any DTD that a file names, so that &mdash; is known and no other file is ever opened."""

    def resolve(self, _url: str, _id: str, context: Any = None) -> Any:
        return self.resolve_string(_character_entities(), context)  # type: ignore[call-arg]


@cache
def _character_entities() -> str:
    names = {name[:-1]: text for name, text in html5.items() if name.endswith(";") and text not in "<>&'\""}
    return "".join(f'<!ENTITY {name} "{"".join(f"&#{ord(c)};" for c in text)}">' for name, text in names.items())


def parse_xml(data: bytes, path: Path) -> Element:
    """libxml2 reads the declared encoding, and bounds the expansion of entities."""
    parser = etree.XMLParser(
        load_dtd=True,
        resolve_entities="internal",  # type: ignore[arg-type]
        huge_tree=True,  # or one long text would be refused
        remove_comments=True,
        remove_pis=True,
    )
    parser.resolvers.add(_CharacterNames())
    try:
        return etree.fromstring(_remove_external_parameter_entities(data.lstrip()), parser)
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg:
            raise TooDeepError from error
        if "amplification" in error.msg:
            raise InputError(
                f"{path} has entities that expand past the limit of 1 MB and five times its size"
            ) from error
        raise InputError(f"{path} is damaged, or is not well-formed XML: {error.msg}") from error


def _remove_external_parameter_entities(data: bytes) -> bytes:
    """Remove references such as `%ISOlat1;` from the DOCTYPE. `_CharacterNames` defines what they usually hold."""
    doctype = _INTERNAL_SUBSET.search(data, 0, _MAX_PROLOG_BYTES)
    if doctype is None:
        return data
    subset = doctype[2]
    for name in {*_EXTERNAL_PARAMETER_ENTITY.findall(subset)}:
        subset = subset.replace(b"%" + name + b";", b"")
    if subset == doctype[2]:
        return data
    has_dtd = re.search(rb"\s(?:SYSTEM|PUBLIC)\s", doctype[1])
    declaration = doctype[1] + b' SYSTEM "characters.dtd" ' * (not has_dtd) + b"[" + subset + b"]>"
    return data[: doctype.start()] + declaration + data[doctype.end() :]


def name_of(element: Element) -> str:
    """Without its namespace, which differs between editions of a format."""
    return element.tag.rpartition("}")[2]


def attribute(element: Element | None, name: str) -> str | None:
    """In any namespace."""
    if element is None:
        return None
    return next((str(value) for key, value in element.items() if str(key).rpartition("}")[2] == name), None)


def walk(
    root: Element, role_of: Callable[[Element], Role], body: Body, reason_now: Callable[[], str | None] = lambda: None
) -> None:
    """`role_of` is called once for each element, in reading order. The outermost reason holds.

    `reason_now` is for what the nesting does not show, such as a stretch between two marks.
    """

    def add(text: str | None, role: Role) -> None:
        if text:
            is_literal = role.keeps_blanks or role.text is not None
            (body.add if is_literal else body.add_flowing)(text, reason_now() or role.reason)

    roles = [INLINE]
    walker = etree.iterwalk(root, events=("start", "end"))
    for event, element in walker:
        outer = roles[-1]
        if event == "start":
            if len(roles) > limits.NESTING:
                raise TooDeepError
            role = role_of(element)
            # A table may turn out to be mere layout, and a quotation in it must then stay out.
            why = role.reason or outer.reason if outer.reason in (None, TABLE, PREFORMATTED) else outer.reason
            role = role._replace(reason=why, keeps_blanks=role.keeps_blanks or outer.keeps_blanks)
            roles.append(role)
            _separate(body, role, outer)
            if role.indent:
                body.set_indent(role.indent)
            if role.text is None:
                add(element.text, role)
            else:
                add(role.text, role)
                walker.skip_subtree()
        else:
            _separate(body, roles.pop(), roles[-1])
            add(element.tail, roles[-1])


def _separate(body: Body, role: Role, outer: Role) -> None:
    if role.gap == PARAGRAPH and outer.reason in (None, TABLE, PREFORMATTED):
        body.end_paragraph()
    elif role.gap == PARAGRAPH:  # those of a footnote must not split the sentence that it hangs from
        body.add(LINE, outer.reason)
    elif role.gap:
        body.separate(role.gap, outer.reason)
