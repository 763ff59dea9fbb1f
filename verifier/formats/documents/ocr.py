"""OCR output: PAGE XML, ALTO and hOCR. Each is read as regions of lines, with every word counted once."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from lxml import etree

from verifier.formats.documents import body as reasons
from verifier.formats.documents.body import LINE, SPACE, Body
from verifier.formats.documents.trees import Element, name_of

_DROP_CAPITAL = "drop capital"  # not left out: it is joined to the next region
_REGION_TYPES = frozendict(
    {
        reasons.MARGIN: "header footer page-number signature-mark catch-word pageno runningtitle running-title "
        "topmargin bottommargin leftmargin rightmargin innermargin outermargin runningtitlezone numberingzone "
        "quiremarkszone",
        reasons.NOTE: "footnote footnote-continued endnote marginalia margintextzone",
        reasons.CAPTION: "caption credit illustration imageregion graphicregion chartregion advertregion advertisement "
        "photo image linedrawing graphiczone stampzone",
        reasons.CONTENTS: "toc-entry",
        reasons.TABLE: "table tableregion tablezone",
        reasons.FORMULA: "mathsregion chemregion math chem",
        reasons.QUOTATION: "blockquote",
        _DROP_CAPITAL: "drop-capital dropcapitalzone",
    }
)
_REASONS = frozendict((name, reason) for reason, names in _REGION_TYPES.items() for name in names.split())
_CUSTOM_TYPE = re.compile(r"structure\s*\{[^{}]*?type:\s*([\w-]+)")  # as Transkribus writes it
_HOCR_LINE_CLASSES = frozenset(("ocr_line", "ocrx_line", "ocr_header", "ocr_caption", "ocr_textfloat", "ocr_footer"))
_LINE_END_HYPHENS = ("-", "¬", "⸗", "\xad", "\u2010")


class _Region(NamedTuple):
    lines: list[str]
    reason: str | None  # why it is left out


def read_ocr_xml(root: Element) -> Body | None:
    """Return the text of a PAGE or ALTO file, or None for other XML."""
    match name_of(root).lower():
        case "pcgts":
            return _build_body(region for page in root.iter("{*}Page") for region in _read_page_regions(page))
        case "alto":
            return _build_body(_read_alto_regions(root))
    return None


def read_hocr(root: Element) -> Body | None:
    """Return the text of an hOCR file, or None for other HTML."""
    if not root.xpath("boolean(//*[contains(@class, 'ocr_line') or contains(@class, 'ocrx_')])"):
        return None
    regions: dict[Element | None, _Region] = {}
    for line in list(root.iter("{*}*")):
        ancestors = list(line.iterancestors()) if _is_hocr_line(line) else None
        if ancestors is None or any(map(_is_hocr_line, ancestors)):
            continue
        # Tesseract gives the class ocr_header to the lines of a heading, and hOCR to a page header's block.
        types = [name for element in (line, *ancestors) for name in _get_classes(element)]
        types = [name for name in types if name != "ocr_header" or name not in _get_classes(line)]
        reason = _find_reason(name.removeprefix("ocr_") for name in types if name.startswith("ocr_"))
        regions.setdefault(line if reason else line.getparent(), _Region([], reason)).lines.append(_get_hocr_text(line))
    return _build_body(regions.values()) if regions else None


def _read_page_regions(page: Element) -> Iterator[_Region]:
    """Regions that `ReadingOrder` does not list follow the others, in file order."""
    positions = {id: position for position, id in enumerate(_list_region_ids(page.find("{*}ReadingOrder")))}

    def get_position(region: Element) -> int:
        ids = (element.get("id") for element in (region, *region.iterancestors()))
        return next((positions[id] for id in ids if id in positions), len(positions))

    for region in sorted(page.iter("{*}TextRegion", "{*}TableCell"), key=get_position):
        lines = [_get_page_line(line) for line in _sort_by_index(region.iterfind("{*}TextLine"))]
        if not any(lines) and region.find("{*}TextRegion") is None:
            lines = _get_text_equivalent(region).splitlines()
        types = (
            name
            for element in (region, *region.iterancestors())
            if name_of(element).endswith("Region")
            for name in (element.get("type", ""), *_CUSTOM_TYPE.findall(element.get("custom", "")), name_of(element))
        )
        yield _Region(lines, _find_reason(types))


def _list_region_ids(group: Element | None) -> Iterator[str]:
    for member in _sort_by_index(() if group is None else group):
        yield from filter(None, [member.get("regionRef")])
        yield from _list_region_ids(member)


def _get_page_line(line: Element) -> str:
    words = (
        _get_text_equivalent(word) or "".join(map(_get_text_equivalent, word.iterfind("{*}Glyph")))
        for word in line.iterfind("{*}Word")
    )
    return _get_text_equivalent(line) or SPACE.join(words)


def _get_text_equivalent(element: Element) -> str:
    """Of several readings, the one with the lowest index is the main one."""
    for reading in _sort_by_index(element.iterfind("{*}TextEquiv"))[:1]:
        return (reading.findtext("{*}Unicode") or reading.findtext("{*}PlainText") or "").strip()
    return ""


def _sort_by_index(elements: Iterable[Element]) -> list[Element]:
    return sorted(elements, key=lambda element: int(index) if (index := element.get("index", "")).isdecimal() else 0)


def _read_alto_regions(root: Element) -> Iterator[_Region]:
    labels = {tag.get("ID", ""): tag.get("LABEL", "") for tag in root.iterfind("{*}Tags/*")}
    references = (reference.get("REF") for reference in root.iterfind("{*}ReadingOrder//{*}ElementRef"))
    positions = {id: position for position, id in enumerate(references) if id}
    blocks = sorted(root.iter("{*}TextBlock"), key=lambda block: positions.get(block.get("ID", ""), len(positions)))
    for block in blocks:
        lines = [_get_alto_line(line) for line in block.iterfind("{*}TextLine")]
        yield _Region(lines, _find_reason(_list_alto_types(block, labels)))


def _list_alto_types(block: Element, labels: Mapping[str, str]) -> Iterator[str]:
    for element in (block, *block.iterancestors()):
        yield from (name_of(element), element.get("TYPE", ""))
        yield from (labels.get(id, "").partition(":")[0] for id in element.get("TAGREFS", "").split())


def _get_alto_line(line: Element) -> str:
    """`SUBS_CONTENT` holds the whole of a hyphenated word. `SP` is optional, so every word gets a space."""
    text, is_word_complete = "", False
    for element in line:
        substitution = element.get("SUBS_TYPE") if element.get("SUBS_CONTENT") else None
        if name_of(element) == "String" and substitution != "HypPart2":
            is_word_complete = substitution == "HypPart1"
            text += SPACE + element.get("SUBS_CONTENT" if is_word_complete else "CONTENT", "")
        elif name_of(element) == "HYP" and not is_word_complete:
            text = text.rstrip("".join(_LINE_END_HYPHENS)) + "\xad"
    return text.strip()


def _is_hocr_line(element: Element) -> bool:
    classes = _get_classes(element)
    if "ocr_line" in classes or "ocrx_line" in classes:
        return True
    has_words = any("ocrx_word" in _get_classes(child) for child in element)
    return has_words or (not len(element) and bool(classes & {*_HOCR_LINE_CLASSES, "ocr_pageno", "ocr_par"}))


def _get_hocr_text(line: Element) -> str:
    """Of alternative readings, `<ins>` is the chosen one. Characters may each have an element."""
    etree.strip_elements(line, "{*}del", with_tail=False)
    words = [element for element in line.iter("{*}*") if "ocrx_word" in _get_classes(element)]
    if words:
        return SPACE.join("".join("".join(map(str, word.itertext())).split()) for word in words)
    return SPACE.join("".join(map(str, line.itertext())).split())


def _get_classes(element: Element) -> set[str]:
    return set(element.get("class", "").split())


def _find_reason(type_names: Iterable[str]) -> str | None:
    return next(filter(None, (_REASONS.get(name.lower()) for name in type_names)), None)


def _build_body(regions: Iterable[_Region]) -> Body:
    """A paragraph continues into the next region if a word is hyphenated across them, or after a drop capital."""
    body, paragraphs, is_continued = Body(), list[list[str]](), False
    side_regions = []
    for region in regions:
        lines = [line.strip() for line in region.lines if line.strip()]
        if region.reason not in (None, _DROP_CAPITAL):
            side_regions.append(region)
        elif lines:
            lines[-1] += "\xad" * (region.reason == _DROP_CAPITAL)
            paragraphs.append(paragraphs.pop() + lines if is_continued else lines)
            is_continued = lines[-1].endswith(_LINE_END_HYPHENS)
    for lines in paragraphs:
        body.add_paragraph(_join_lines(lines))
    for region in side_regions:
        body.add_paragraph(LINE.join(region.lines), region.reason)
    return body


def _join_lines(lines: list[str]) -> str:
    """Keep the line breaks. An ordinary hyphen may belong to a compound, which the text layer decides."""
    parts = []
    for line, next_line in pairwise([*lines, ""]):
        is_soft_hyphen = line.endswith(("\xad", "¬")) and next_line
        parts.append(line[:-1] if is_soft_hyphen else line + LINE)
    return "".join(parts)
