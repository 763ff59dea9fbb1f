"""Take the tags out of pasted HTML or XML, and keep the text's own line breaks."""

import re
from collections import defaultdict
from html.parser import HTMLParser

from verifier.text.prose.cuts import Omission

_LEFT_OUT = {
    **dict.fromkeys(
        [
            "head",
            "script",
            "style",
            "title",
            "nav",
            "footer",
            "svg",
            "noscript",
            "teiheader",
            "front",
            "back",
            "fw",
            "rt",
            "del",
        ],
        "markup",
    ),
    **dict.fromkeys(["blockquote", "cit", "epigraph"], "block quotation"),
    **dict.fromkeys(["bibl", "listbibl", "note"], "reference"),
    "pre": "code",
    "table": "table",
}
_LINE, _PARAGRAPH = "\x01", "\x02"  # stand for breaks until the blank space around them is gone
_BREAKS = {
    **dict.fromkeys(["br", "lb", "l", "li", "tr", "item"], _LINE),
    **dict.fromkeys(
        [
            "p",
            "div",
            "h1",
            "h2",
            "h3",
            "h4",
            "h5",
            "h6",
            "lg",
            "sp",
            "ul",
            "ol",
            "section",
            "article",
            "blockquote",
            "table",
            "pre",
            "para",
        ],
        _PARAGRAPH,
    ),
}
_UNCLOSED = frozenset(["html", "body", "p", "li", "tr", "td", "br", "hr", "img", "meta", "link", "input", "lb", "pb"])
_END_TAG = re.compile(r"</([\w:.-]+)\s*>")
_ATTRIBUTE = r"""\s++(?:[\w:.-]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>]++)|async|defer|hidden|nowrap|itemscope)"""
_ANGLE = re.compile(rf"<(?:/?([A-Za-z][\w:.-]*+)((?:{_ATTRIBUTE})*+\s*+/?)>|([!?][A-Za-z][^<>]*+>)|(!--))?")
_BLANK = re.compile(rf"[\s{_LINE}{_PARAGRAPH}]{{2,}}|[{_LINE}{_PARAGRAPH}]")
_WRAPPING = ("table", "pre")  # old pages put their whole text in one


class TagStripper(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self._pieces: list[tuple[str, str]] = []  # each with the element that rules it out, if any
        self._inside, self._depth = "", 0
        self._closed: set[str] = set()
        self._tags: list[str] = []

    def strip(self, text: str) -> tuple[str, list[Omission]]:
        self._closed = {name.lower() for name in _END_TAG.findall(text)}
        self.feed(self._escaping_angles(text))
        self.close()
        sizes = defaultdict[str, int](int)
        for element, piece in self._pieces:
            sizes[element] += len(piece.strip())
        staying = {"", *(element for element in _WRAPPING if sizes[element] > 4 * sizes[""])}
        omitted = [Omission(_LEFT_OUT[element], piece) for element, piece in self._pieces if element not in staying]
        kept = "".join(piece for element, piece in self._pieces if element in staying)
        tags = Omission("markup", "".join(self._tags))
        return _BLANK.sub(_blank, kept), [each for each in (tags, *_joined(omitted)) if each.text]

    def _escaping_angles(self, text: str) -> str:
        """The parser would take `x<a and y>b` for a tag, and is slow on a tag or comment that never ends."""
        last_comment_end = text.rfind("-->")

        def escaped(angle: re.Match[str]) -> str:
            name, rest, declaration, comment = angle.groups()
            is_tag = name and (rest.strip() or name.lower() in self._closed or name.lower() in _UNCLOSED)
            if is_tag and name.lower() in ("script", "style") and name.lower() not in self._closed:
                return ""
            if is_tag or declaration or (comment and angle.end() <= last_comment_end):
                return angle[0]
            return "&lt;" + angle[0][1:].replace("<", "&lt;")

        return _ANGLE.sub(escaped, text)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._tags.append(f"<{tag}>")
        if not self._inside and tag in _LEFT_OUT and tag in self._closed:
            self._inside = tag
        self._depth += tag == self._inside
        if tag in _BREAKS and dict(attrs).get("break") != "no":
            self.handle_data(_BREAKS[tag])
        elif tag in ("td", "th", "cell"):
            self.handle_data("\t")

    def handle_endtag(self, tag: str) -> None:
        if tag == self._inside:
            self._depth -= 1
            self._inside = tag if self._depth else ""
        if _BREAKS.get(tag) == _PARAGRAPH:
            self.handle_data(_PARAGRAPH)

    def handle_data(self, data: str) -> None:
        self._pieces.append((self._inside, data))


def _blank(space: re.Match[str]) -> str:
    if _PARAGRAPH in space[0] or space[0].count(_LINE) > 1:
        return "\n\n"
    if _LINE in space[0]:
        return "\n"
    return space[0].rstrip(" \t") if "\n" in space[0] else space[0]  # the source's indentation is not the text's


def _joined(omissions: list[Omission]) -> list[Omission]:
    """One for each reason."""
    pieces = defaultdict(list)
    for reason, text in omissions:
        pieces[reason].append(text)
    return [Omission(reason, _BLANK.sub(_blank, "".join(texts)).strip()) for reason, texts in pieces.items()]
