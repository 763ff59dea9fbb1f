"""OpenDocument text, zipped (.odt) or flat (.fodt)."""

from collections.abc import Iterator

from verifier import limits
from verifier.errors import InputError
from verifier.formats.documents import body as reasons
from verifier.formats.documents.archive import Archive
from verifier.formats.documents.body import LINE, PARAGRAPH, SPACE, Body
from verifier.formats.documents.source import Source
from verifier.formats.documents.trees import INLINE, NO_TEXT, Element, Role, attribute, name_of, parse_xml, walk
from verifier.formats.documents.wordprocessing import (
    lineage,
    points,
    reason_for_field,
    reason_for_style,
    warn_of_changes,
)

_INDEXES = ("table-of-content", "alphabetical-index", "illustration-index", "table-index", "object-index", "user-index")
_ROLES = {
    **dict.fromkeys(_INDEXES, Role(PARAGRAPH, reasons.CONTENTS)),
    **dict.fromkeys(("tracked-changes", "forms", "note-citation", "number"), NO_TEXT),
    **dict.fromkeys(("title", "desc", "binary-data", "object", "script"), NO_TEXT),  # of pictures and the like
    "s": Role(text=SPACE),
    "tab": Role(text="\t"),
    "line-break": Role(text=LINE),
    "table": Role(PARAGRAPH, reasons.TABLE),
    "note": Role(reason=reasons.NOTE),
    "annotation": Role(reason=reasons.COMMENT),
    "ruby-text": Role(reason=reasons.RUBY),
    "hidden-text": Role(reason=reasons.HIDDEN),
    "bibliography": Role(PARAGRAPH, reasons.REFERENCES),
    "bibliography-mark": Role(reason=reasons.CITATION),
}


def read(source: Source) -> Iterator[Body]:
    shared, content = _parts(source)
    (text,) = content.findall("{*}body/{*}text")
    body, roles = Body(), _Roles([*shared.iterfind("{*}styles/{*}style"), *content.iterfind("*/{*}style")], text)
    walk(text, roles, body, roles.range_reason)
    if text.find("{*}tracked-changes/*") is not None:
        warn_of_changes(source)
    for page in shared.iterfind(".//{*}master-page"):
        body.end_paragraph()
        walk(page, roles, body, lambda: reasons.MARGIN)
    yield body


def _parts(source: Source) -> tuple[Element, Element]:
    """The styles and the content."""
    if source.path.suffix.lower() == ".fodt":
        root = parse_xml(source.data(limits.MARKUP_BYTES), source.path)
        return root, root
    archive, manifest = Archive(source), "META-INF/manifest.xml"
    if "encrypted-package" in archive or (manifest in archive and b"encryption-data" in archive.read(manifest)):
        raise InputError(f"{source.path} is encrypted; save a copy without a password")
    content = archive.xml("content.xml")
    return archive.xml("styles.xml") if "styles.xml" in archive else content, content


class _Roles:
    def __init__(self, styles: list[Element], text: Element) -> None:
        self._styles = {attribute(s, "name") or "": (attribute(s, "parent-style-name"), s) for s in styles}
        regions = {attribute(region, "id"): region for region in text.iterfind("{*}tracked-changes/*")}
        self._insertions = {id for id, region in regions.items() if region.find("{*}insertion") is not None}
        self._ranges: dict[str | None, str] = {}  # those that have started and not ended, with their reasons
        _restore_deletions(text, regions)

    def range_reason(self) -> str | None:
        return next(reversed(self._ranges.values()), None)

    def _follow_range(self, mark: Element) -> None:
        id = attribute(mark, "change-id") or attribute(mark, "name")
        if name_of(mark).endswith("-end"):
            self._ranges.pop(id, None)
        elif reason := reasons.INSERTION if id in self._insertions else reason_for_field(id or ""):
            self._ranges[id] = reason

    def __call__(self, element: Element) -> Role:
        name = name_of(element)
        if name in _ROLES:
            return _ROLES[name]
        if name in ("change-start", "change-end", "reference-mark-start", "reference-mark-end"):
            self._follow_range(element)
        if name == "section":
            is_hidden = attribute(element, "display") == "none"
            return Role(PARAGRAPH, reasons.HIDDEN if is_hidden else reason_for_field(attribute(element, "name") or ""))
        if name not in ("p", "h", "span"):
            return INLINE
        styles = list(lineage(attribute(element, "style-name"), self._styles))
        hidden = reasons.HIDDEN if _property(styles, "text", "display") == "none" else None
        if name == "span":
            return Role(reason=hidden)
        style_names = [attribute(element, "style-name"), *(attribute(style, "name") for style in styles)]
        names = (
            name.replace("_20_", " ") for name in style_names if name
        )  # pandoc uses styles that it does not define
        reason = hidden or next(filter(None, map(reason_for_style, names)), None)
        return Role(PARAGRAPH, reason, indent=_indent(element, styles))


def _restore_deletions(text: Element, regions: dict[str | None, Element]) -> None:
    """Deleted text is kept at the start of the file, with a mark where it stood."""
    for mark in list(text.iter("{*}change")):
        if (region := regions.get(attribute(mark, "change-id"))) is not None:
            deleted = [part for part in region.iterfind("{*}deletion/*") if name_of(part) != "change-info"]
            for end in deleted[:1] + deleted[-1:]:  # these join the text on either side of the mark
                if name_of(end) in ("p", "h"):
                    end.tag, end.tail = "span", PARAGRAPH if end is not deleted[-1] else None
            mark.extend(deleted)


def _property(styles: list[Element], kind: str, name: str) -> str | None:
    return next(filter(None, (attribute(style.find(f"{{*}}{kind}-properties"), name) for style in styles)), None)


def _indent(paragraph: Element, styles: list[Element]) -> float:
    """In points. A list has none."""
    parent = paragraph.getparent()
    is_hanging = (_property(styles, "paragraph", "text-indent") or "").startswith("-")
    if is_hanging or (parent is not None and name_of(parent) == "list-item"):
        return 0
    return points(_property(styles, "paragraph", "margin-left") or "")
