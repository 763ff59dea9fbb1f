"""HTML, which is also what EPUB, Markdown and much mail come down to."""

import codecs
import re
from collections.abc import Iterator, Mapping

from lxml import etree

from verifier import limits
from verifier.formats.conversations.html_exports import parse_html_export
from verifier.formats.conversations.messages import group_by_speaker
from verifier.formats.documents import body as reasons
from verifier.formats.documents.body import LINE, PARAGRAPH, Body, ConversationBody
from verifier.formats.documents.charsets import decode_declared
from verifier.formats.documents.css import get_indent, parse_class_styles
from verifier.formats.documents.ocr import read_hocr
from verifier.formats.documents.source import Source, TooDeepError
from verifier.formats.documents.trees import BLOCK, INLINE, NO_TEXT, Element, Role, attribute, name_of, walk
from verifier.formats.documents.wordprocessing import reason_for_style
from verifier.formats.files import decoded

_FURNITURE, _QUOTED_MAIL = "navigation or site matter", "quoted mail"
_BLOCKS = "p div h1 h2 h3 h4 h5 h6 li dt dd td th tr hr section article main center details summary header figure body"
# Not <head> as a whole: without a <body> tag, libxml2 puts HTML5's elements there.
_NOT_TEXT = "title script style template noscript svg canvas iframe object audio video select textarea button rp"
_ROLES = {
    **dict.fromkeys(_BLOCKS.split(), BLOCK),
    **dict.fromkeys(_NOT_TEXT.split(), NO_TEXT),
    **dict.fromkeys(("nav", "aside", "footer", "address", "dialog", "menu"), Role(PARAGRAPH, _FURNITURE)),
    **dict.fromkeys(("figcaption", "caption"), Role(PARAGRAPH, reasons.CAPTION)),
    "br": Role(text=LINE),
    "blockquote": Role(PARAGRAPH, reasons.QUOTATION),
    "table": Role(PARAGRAPH, reasons.TABLE),
    "pre": Role(PARAGRAPH, reasons.PREFORMATTED, keeps_blanks=True),
    "math": Role(reason=reasons.FORMULA),
    "rt": Role(reason=reasons.RUBY),
}
# Words of `role` (ARIA), `epub:type`, and the classes and ids that mail programs and publishing tools write.
_MARKS = {
    _FURNITURE: "navigation banner contentinfo complementary search nav navbar menu sidebar footer breadcrumbs",
    reasons.COMMENT: "comments comment-list commentlist",
    reasons.CONTENTS: "toc landmarks page-list index loi lot msotoc1 msotoc2 msotoc3",
    reasons.FRONT_MATTER: "cover titlepage halftitlepage copyright-page colophon imprint dedication "
    "title-block-header pg-boilerplate",
    reasons.NOTE: "footnote footnotes endnote endnotes rearnote rearnotes noteref footnote-ref "
    "sdfootnote sdfootnoteanc msofootnotetext msofootnotereference",
    reasons.REFERENCES: "bibliography references",
    reasons.CITATION: "citation biblioref",
    reasons.QUOTATION: "epigraph pullquote blockquote blockquot block-text msoquote msointensequote msoblocktext",
    reasons.MARGIN: "pagebreak pagenum",
    reasons.FORMULA: "math",
    _QUOTED_MAIL: "gmail_quote yahoo_quoted moz-cite-prefix moz-forward-container",
    "signature": "gmail_signature moz-signature",
}
_REASONS = {mark: reason for reason, marks in _MARKS.items() for mark in marks.split()}
_VAGUE = {"index", "cover", "search", "lot", "banner", "menu"}  # as a class or an id, these can mean anything
_HIDING = re.compile(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden|mso-hide\s*:\s*all")
_STYLE_NAME_SEPARATOR = re.compile(r"_20_|-")  # LibreOffice derives class names from the names of styles
_LIST_LABEL_STYLE = "display:block;float:left;min-width:"  # LibreOffice's bullets and numbers in XHTML
_MAX_HEAD_BYTES = 1 << 16
_COMMENT = re.compile(rb"(?s)<!--.*?(?:-->|\Z)")
_META_CHARSET = re.compile(rb"""(?i)<meta\s[^<>]{0,200}?charset\s*=\s*["']?\s*([\w.:-]{1,40})""")
_XML_ENCODING = re.compile(rb"""\s*<\?xml\s[^<>]{0,100}?encoding\s*=\s*["']([\w.:-]{1,40})""")


def read(source: Source) -> Iterator[Body]:
    yield convert_page(parse_html(_decode_page(source)))


def _decode_page(source: Source) -> str:
    """A byte order mark takes precedence over a `<meta>` charset, and that over an XML declaration."""
    data = source.data(limits.MARKUP_BYTES)
    if data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-16")
    head = _COMMENT.sub(b"", data[:_MAX_HEAD_BYTES])
    declaration = _META_CHARSET.search(head) or _XML_ENCODING.match(head)
    if declaration is None:
        return decoded(data, source.path, source.encoding)
    label = declaration[1].decode().lower()
    return decode_declared(data, "utf-8" if label.startswith("utf-16") else label)  # the label itself was ASCII


def convert_page(root: Element) -> Body:
    """Return the text of a whole page, which may be OCR output or a chat export."""
    if messages := parse_html_export(root):
        return ConversationBody(group_by_speaker(messages))
    if (body := read_hocr(root)) is None:
        add_html(root, body := Body())
    return body


def parse_html(text: str) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(text.encode(errors="replace"), parser)
    if any(
        entry.type_name == "ERR_RESOURCE_LIMIT" for entry in parser.error_log
    ):  # it stops there, with a partial tree
        raise TooDeepError
    return etree.Element("html") if root is None else root


def add_html(root: Element, body: Body, linked_styles: Mapping[str, str] = frozendict()) -> None:
    """Where a page marks its main content, all else is left out. `linked_styles` are those of other files, by class."""
    class_styles = {**linked_styles, **parse_class_styles("".join(style.text or "" for style in root.iter("{*}style")))}
    mains = {element for element in root.iter("{*}*") if name_of(element) == "main" or element.get("role") == "main"}
    articles = list(root.iter("{*}article"))
    if not mains and len(articles) == 1 and 2 * _paragraphs_length(articles[0]) > _paragraphs_length(root):
        mains = set(articles)
    around = set[Element]()
    for element in mains:
        while (parent := element.getparent()) is not None and parent not in around:
            around.add(element := parent)
    outer = {each for each in around if each not in mains and mains.isdisjoint(each.iterancestors())}

    def role_of(element: Element) -> Role:
        role = _role(element, class_styles)
        if element in around or element in mains:
            return Role(role.gap)
        return role._replace(reason=role.reason or _FURNITURE) if element.getparent() in outer else role

    for top in (root, *root.itersiblings()):  # what follows </html> shows in a browser too
        walk(top, role_of, body)


def _paragraphs_length(element: Element) -> int:
    return sum(
        len(paragraph.text or "") + sum(len(part.tail or "") for part in paragraph)
        for paragraph in element.iter("{*}p")
    )


def _role(element: Element, class_styles: Mapping[str, str]) -> Role:
    name = name_of(element)
    role = _ROLES.get(name, INLINE)
    if name == "pre" and element.find("{*}code") is not None:
        return role._replace(reason=reasons.CODE)
    if name == "header" and (parent := element.getparent()) is not None and name_of(parent) == "body":
        role = role._replace(reason=_FURNITURE)
    if not element.attrib or role.text is not None:
        return role
    style = element.get("style", "")
    if element.get("hidden") is not None or _HIDING.search(style):
        return role._replace(reason=reasons.HIDDEN)
    if name == "div" and element.get("title") in ("header", "footer"):  # as LibreOffice exports them
        return role._replace(reason=reasons.MARGIN)
    if name == "span" and style.startswith(_LIST_LABEL_STYLE):
        return NO_TEXT
    class_name = element.get("class", "")
    if name == "p":
        declarations = [*(class_styles.get(each, "") for each in class_name.split()), style]
        role = role._replace(indent=get_indent(";".join(declarations)))
    if name == "p" or "_20_" in class_name:
        role = role._replace(reason=reason_for_style(_STYLE_NAME_SEPARATOR.sub(" ", class_name)) or role.reason)
    kinds = f"{element.get('role', '')} {element.get('epub:type') or attribute(element, 'type') or ''}"
    marks = [kind.removeprefix("doc-") for kind in kinds.lower().split()]
    if name not in ("html", "body"):
        names = f"{element.get('class', '')} {element.get('id', '') if name == 'div' else ''}"
        marks += [mark for mark in names.lower().split() if mark not in _VAGUE]
    return role._replace(reason=next((_REASONS[mark] for mark in marks if mark in _REASONS), role.reason))
