"""Word documents (ECMA-376), Transitional and Strict, which differ in their namespaces."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from verifier.formats.documents import body as reasons
from verifier.formats.documents.archive import Archive, linked
from verifier.formats.documents.body import LINE, PARAGRAPH, Body
from verifier.formats.documents.source import Source
from verifier.formats.documents.trees import BLOCK, INLINE, NO_TEXT, Element, Role, attribute, name_of, walk
from verifier.formats.documents.wordprocessing import (
    lineage,
    points,
    reason_for_field,
    reason_for_style,
    warn_of_changes,
)

_ROLES = {
    **dict.fromkeys(("pPr", "rPr", "sectPr", "sdtPr", "tblPr", "trPr", "tcPr", "rubyPr", "ffData"), NO_TEXT),
    **dict.fromkeys(("oMath", "oMathPara"), Role(reason=reasons.FORMULA)),
    "tbl": Role(PARAGRAPH, reasons.TABLE),
    "rt": Role(reason=reasons.RUBY),
    "txbxContent": BLOCK,
}
_CHARACTERS = {"br": LINE, "cr": LINE, "tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}
_SIDE_PARTS = {
    **dict.fromkeys(("header", "footer"), reasons.MARGIN),
    **dict.fromkeys(("footnotes", "endnotes"), reasons.NOTE),
    "comments": reasons.COMMENT,
}
_GALLERIES = {
    "Table of Contents": reasons.CONTENTS,
    "Bibliographies": reasons.REFERENCES,
    "Cover Pages": reasons.FRONT_MATTER,
}


def read(source: Source) -> Iterator[Body]:
    archive, body = Archive(source), Body()
    main = next(name for kind, name in _related(archive, "") if kind == "officeDocument")
    root, related = archive.xml(main), list(_related(archive, main))
    if name_of(root) != "document":
        raise ValueError("a spreadsheet or a presentation")
    styles = [style for kind, name in related if kind == "styles" for style in archive.xml(name).iterfind("{*}style")]
    roles = _Roles(styles)
    _join_drop_caps(root)
    walk(root, roles, body)
    if roles.has_changes:
        warn_of_changes(source)
    if root.find(".//{*}altChunk") is not None:
        source.warn(f"{source.path} embeds another document, which was not read; open it in Word and save it again")
    for kind, name in related:
        if kind in _SIDE_PARTS:
            for paragraph in archive.xml(name).iter("{*}p"):
                body.add_paragraph("".join(run.text or "" for run in paragraph.iter("{*}t")), _SIDE_PARTS[kind])
    yield body


def _related(archive: Archive, part: str) -> Iterator[tuple[str, str]]:
    """The kind and the name of each part that this one uses."""
    relations = linked(part, f"_rels/{part.rpartition('/')[2]}.rels")
    for relation in archive.xml(relations) if relations in archive else ():
        if (name := linked(part, relation.get("Target", ""))) in archive:
            yield relation.get("Type", "").rpartition("/")[2], name


@dataclass
class _Field:
    """Its instruction, and then its result, can run over many runs and paragraphs."""

    reason: str | None
    instruction: str = ""
    has_result: bool = False


class _Roles:
    def __init__(self, styles: list[Element]) -> None:
        self._styles = {attribute(style, "styleId") or "": (_value(style, "basedOn"), style) for style in styles}
        default_styles = (style for style in styles if attribute(style, "default") in ("1", "true", "on"))
        paragraph_styles = (style for style in default_styles if attribute(style, "type") == "paragraph")
        self._default_style_id = attribute(next(paragraph_styles, None), "styleId")
        self._fields = [_Field(None, has_result=True)]
        self._is_hidden_paragraph = False
        self.has_changes = False

    def __call__(self, element: Element) -> Role:
        name = name_of(element)
        if name in ("t", "delText", "sym", "symEx") or name in _CHARACTERS:
            field = self._fields[-1]
            return Role("", field.reason, _get_run_text(element)) if field.has_result else NO_TEXT
        if name in _ROLES:
            return _ROLES[name]
        match name:
            case "p":
                return self._paragraph(element)
            case "r":
                style = element.find("{*}rPr/{*}rStyle")
                is_hidden = _is_hidden([element, *lineage(attribute(style, "val"), self._styles)])
                is_hidden = self._is_hidden_paragraph if is_hidden is None else is_hidden
                return Role(reason=reasons.HIDDEN if is_hidden else None)
            case "ins" | "moveTo" | "del" | "moveFrom":
                self.has_changes = True
                return Role(reason=reasons.INSERTION if name in ("ins", "moveTo") else None)
            case "sdt":
                return Role(reason=_reason_for_control(element))
            case "fldSimple":
                return Role(reason=reason_for_field(attribute(element, "instr") or ""))
            case "fldChar" | "instrText" | "delInstrText":
                self._follow_field(element)
            case "Choice" | "Fallback" if element.getprevious() is not None:  # the same text box, for older programs
                return NO_TEXT
        return INLINE if len(element) else NO_TEXT  # other leaves hold settings, such as a picture's position

    def _paragraph(self, element: Element) -> Role:
        style_id = _value(element, "pPr/{*}pStyle")
        styles = list(lineage(style_id if style_id in self._styles else self._default_style_id, self._styles))
        self._is_hidden_paragraph = bool(_is_hidden(styles))
        reason = next(filter(None, (reason_for_style(_value(style, "name") or "") for style in styles)), None)
        return Role(PARAGRAPH, reason, indent=_indent([element, *styles]))

    def _follow_field(self, element: Element) -> None:
        field, kind = self._fields[-1], attribute(element, "fldCharType")
        if kind == "begin":
            self._fields.append(_Field(field.reason))
        elif len(self._fields) == 1:
            return
        elif kind == "end":
            self._fields.pop()
        elif kind == "separate":
            field.reason, field.has_result = field.reason or reason_for_field(field.instruction), True
        else:
            field.instruction = (field.instruction + (element.text or ""))[:100]


def _get_run_text(element: Element) -> str:
    """`sym` and `symEx` give a code point. One in the private use area is a symbol font's glyph, not a character."""
    if name_of(element) not in ("sym", "symEx"):
        return _CHARACTERS.get(name_of(element), element.text or "")
    code = attribute(element, "char") or ""
    character = chr(int(code, 16)) if re.fullmatch(r"0*[0-9A-Fa-f]{1,5}", code) else ""
    is_glyph = name_of(element) == "sym" and re.match(r"Symbol|W(?:ing|eb)dings", attribute(element, "font") or "")
    return character if character.isprintable() and not is_glyph else ""


def _join_drop_caps(root: Element) -> None:
    """Move the runs of each drop cap, which is a paragraph of its own, to the start of the next paragraph."""
    for frame in root.findall(".//{*}p/{*}pPr/{*}framePr"):
        paragraph = next(frame.iterancestors("{*}p"))
        following = next(paragraph.itersiblings("{*}p"), None)
        if attribute(frame, "dropCap") in ("drop", "margin") and following is not None:
            for child in reversed([child for child in paragraph if name_of(child) != "pPr"]):
                following.insert(0, child)


def _value(element: Element, path: str) -> str | None:
    return attribute(element.find(f"{{*}}{path}"), "val")


def _is_hidden(holders: list[Element]) -> bool | None:
    """As the first of these runs or styles that has a say."""
    for holder in holders:
        if (vanish := holder.find("{*}rPr/{*}vanish")) is not None:
            return attribute(vanish, "val") not in ("0", "false", "off")
    return None


def _indent(holders: list[Element]) -> float:
    """In points, by the first of this paragraph and its styles that has one. A list has none."""
    for holder in holders:
        indent = holder.find("{*}pPr/{*}ind")
        is_list = holder.find("{*}pPr/{*}numPr") is not None or (_value(holder, "name") or "").startswith("List")
        if is_list or attribute(indent, "hanging") not in (None, "0"):
            return 0
        if left := attribute(indent, "left") or attribute(indent, "start"):
            return int(left) / 20 if left.isdecimal() else points(left)
    return 0


def _reason_for_control(control: Element) -> str | None:
    for setting in control.iterfind("{*}sdtPr//*"):
        match name_of(setting), attribute(setting, "val") or "":
            case "docPartGallery", gallery if gallery in _GALLERIES:
                return _GALLERIES[gallery]
            case "bibliography", _:
                return reasons.REFERENCES
            case "citation", _:
                return reasons.CITATION
            case "showingPlcHdr", "" | "1" | "true":
                return "placeholder"
    return None
