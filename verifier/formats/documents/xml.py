"""TEI, and other XML such as DocBook, JATS and FictionBook. OCR formats have their own module."""

from collections.abc import Iterator

from verifier import limits
from verifier.errors import InputError
from verifier.formats.documents import body as reasons
from verifier.formats.documents.body import JOIN, LINE, PARAGRAPH, SPACE, Body
from verifier.formats.documents.html import convert_page
from verifier.formats.documents.ocr import read_ocr_xml
from verifier.formats.documents.source import Source
from verifier.formats.documents.tei_tokens import insert_token_spaces
from verifier.formats.documents.trees import BLOCK, INLINE, NO_TEXT, Element, Role, name_of, parse_xml, walk

_EDITORIAL = "editorial matter"
_LEFT_OUT = {
    reasons.FRONT_MATTER: "teiheader front back facsimile sourcedoc standoff castlist "
    "info articleinfo bookinfo metadata meta description",
    reasons.NOTE: "note footnote fn",
    reasons.QUOTATION: "quote cit epigraph blockquote disp-quote",
    reasons.REFERENCES: "listbibl bibliography ref-list",
    reasons.CITATION: "bibl citation xref",
    reasons.TABLE: "table informaltable table-wrap",
    reasons.CAPTION: "figure fig caption",
    reasons.CODE: "code eg egxml programlisting screen preformat",
    reasons.FORMULA: "formula math equation disp-formula inline-formula",
    reasons.MARGIN: "fw",
    reasons.SPEAKER: "speaker",
    reasons.RUBY: "rt",
    reasons.CONTENTS: "toc",
    _EDITORIAL: "del ex gap",
}
_REASONS = {name: reason for reason, names in _LEFT_OUT.items() for name in names.split()}
_BLOCKS = {"p", "para", "simpara", "ab", "div", "head", "lg", "sp", "u", "item", "cell", "opener", "closer", "stanza"}
_INLINE = {"s", "w", "pc", "c", "seg", "hi", "emph", "emphasis", "choice", "app", "subst", "ruby", "rb", "name", "q"}
_ORIGINALS = ("orig", "sic", "abbr", "lem")  # of a TEI <choice> or <app>: what the source has
_DIVISIONS = {"contents": reasons.CONTENTS, "notes": reasons.NOTE, "bibliography": reasons.REFERENCES}


def read(source: Source) -> Iterator[Body]:
    """A <teiCorpus> gives a text for each of its documents."""
    root = parse_xml(source.data(limits.MARKUP_BYTES), source.path)
    name = name_of(root)
    if (ocr_body := read_ocr_xml(root)) is not None:
        yield ocr_body
        return
    if name in ("svg", "Workbook", "package", "wordDocument", "plist", "rss", "feed"):
        raise InputError(f"{source.path} is <{name}> XML, which is not read; save the text as .txt or .docx")
    for text in root.iter("{*}TEI", "{*}TEI.2") if name == "teiCorpus" else [root]:
        author = text.find("{*}teiHeader/{*}fileDesc/{*}titleStmt/{*}author") if text is not root else None
        body = Body(None if author is None else SPACE.join(SPACE.join(map(str, author.itertext())).split()) or None)
        if name == "html":
            body = convert_page(text)
        else:
            insert_token_spaces(text)
            walk(text, _Roles(), body)
        yield body


class _Roles:
    def __init__(self) -> None:
        self._holds_text: dict[Element, bool] = {}
        self._chosen: dict[Element, Element] = {}

    def __call__(self, element: Element) -> Role:
        name, parent = name_of(element).lower(), element.getparent()
        if parent is None:
            return BLOCK
        if name in ("binary", "binaryobject", "script", "style"):
            return NO_TEXT
        if name in ("lb", "pb", "cb", "br"):
            return _line_break(element)
        if name_of(parent) in ("choice", "app"):
            return INLINE if element is self._choose(parent) else Role(reason=_EDITORIAL)
        if name in ("choice", "app", "subst"):
            for part in element:  # the layout between alternatives is no space in the word
                element.text = part.tail = None
        if name in ("l", "v"):
            return Role(LINE)
        reason = _DIVISIONS.get(element.get("type", "")) if name.startswith("div") else _REASONS.get(name)
        # An element that we do not know is part of a sentence if there is text beside it.
        is_inline = name in _INLINE or (name not in _BLOCKS and self._is_in_text(parent))
        return INLINE if is_inline and name == "code" else Role("" if is_inline else PARAGRAPH, reason)

    def _is_in_text(self, parent: Element) -> bool:
        if parent not in self._holds_text:
            texts = (parent.text, *(child.tail for child in parent))
            is_sentence = name_of(parent) in _INLINE or name_of(parent) in ("p", "l")
            self._holds_text[parent] = is_sentence or any(text and text.strip() for text in texts)
        return self._holds_text[parent]

    def _choose(self, alternatives: Element) -> Element:
        if alternatives not in self._chosen:
            self._chosen[alternatives] = next((e for e in alternatives if name_of(e) in _ORIGINALS), alternatives[0])
        return self._chosen[alternatives]


def _line_break(element: Element) -> Role:
    """Where the source's line or page ends, which may be inside a word."""
    if element.get("break") != "no":
        return Role(text=LINE if name_of(element) == "br" else SPACE)
    element.tail = (element.tail or "").lstrip()
    return Role(JOIN, text="")
