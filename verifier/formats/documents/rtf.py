"""Rich Text Format, through striprtf.

striprtf decodes the text, and knows nothing of hidden text, tables, styles or tracked changes. So it is given
only the text and the control words that it needs, with a mark wherever the reason for leaving text out changes.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from striprtf.striprtf import destinations, rtf_to_text, specialchars

from verifier import limits
from verifier.formats.documents import body as reasons
from verifier.formats.documents.body import Body
from verifier.formats.documents.source import Source, TooDeepError
from verifier.formats.documents.wordprocessing import reason_for_field, reason_for_style, warn_of_changes

_TOKEN = re.compile(r"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'[0-9a-fA-F]{2}|\\.|[{}]|[^\\{}]+", re.DOTALL)
_EIGHT_BIT = {code: f"\\'{code:02x}" for code in range(128, 256)} | dict.fromkeys(map(ord, "\r\n\0"), "")
_MARK = "\ufdd0"  # a noncharacter, which no text holds
_DECODING = {"deff", "f", "uc"}
_CHARACTER_SETS = frozendict(mac="mac_roman", pc="cp437", pca="cp850")
_MAC_CODE_PAGES = frozendict(
    {"10000": "mac_roman", "10006": "mac_greek", "10007": "mac_cyrillic", "10029": "mac_latin2", "10081": "mac_turkish"}
)
_SIDE_TEXT = {
    **{f"{edge}{pages}": reasons.MARGIN for edge in ("header", "footer") for pages in ("", "l", "r", "f")},
    "footnote": reasons.NOTE,
    "annotation": reasons.COMMENT,
}
_TEXT_BOX = {"shp", "shpinst", "shptxt"}
_BREAKS = {"par", "sect", "page", "cell", "nestcell", "row", "\\\n", "\\\r"}
_PANDOC_HEADER = re.compile(
    r"\{\\rtf1\\ansi\\deff0\{\\fonttbl\{\\f0 \\fswiss Helvetica;\}\{\\f1 (?:\\fmodern )?Courier;\}\}"
)
_PANDOC_BLOCKS = (
    (re.compile(r"(\\fi-360 )(?:\\bullet |\\endash |\(?\w{1,6}[.)])\\tx360\\tab "), r"\1"),  # list markers
    (re.compile(r"\{\\cf1 \[image: [^\n]{0,300}?\]\\cf0\}|(?:\\emdash){5}(?=\\par\})"), ""),
    (re.compile(r"(\\li\d+ \\fi0 )(\\f1 )"), r"\1\\s2 \2"),
    (re.compile(r"(\\sa180 \\li(?:720|1440) \\fi0 )"), r"\1\\s1 "),
)


@dataclass
class _Group:
    """The state that braces save and restore."""

    destination: str | None = None  # if its text is not the document's
    reason: str | None = None
    style: str = ""
    is_hidden: bool = False
    is_inserted: bool = False
    is_in_table: bool = False
    is_list: bool = False
    indent: int = 0  # in twips


def read(source: Source) -> Iterator[Body]:
    rtf = source.data(limits.MARKUP_BYTES).decode("latin-1")  # a character for each byte
    if not rtf.lstrip("\xef\xbb\xbf \r\n").startswith("{\\rtf"):
        raise ValueError("it does not start as RTF does")
    marker = _Marker(_convert_pandoc_blocks(rtf[rtf.index("{") :]))
    text = rtf_to_text(marker.marked(), marker.encoding)
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # \u gives halves of a pair
    body, parts = Body(), text.split(_MARK)[1:]
    for (reason, indent, starts_paragraph), part in zip(marker.marks, parts, strict=True):
        if starts_paragraph:
            body.end_paragraph()
        if not reason:
            body.set_indent(indent / 20)
        body.add(part, reason)
    if marker.has_changes:
        warn_of_changes(source)
    yield body


def _convert_pandoc_blocks(rtf: str) -> str:
    """Pandoc writes no styles or list tables. Give its quotations and code a style, and drop its literal markers."""
    header = _PANDOC_HEADER.match(rtf)
    if header is None:
        return rtf
    body = rtf[header.end() :]
    for pattern, replacement in _PANDOC_BLOCKS:
        body = pattern.sub(replacement, body)
    return header[0] + r"{\stylesheet{\s1 Quote;}{\s2 Code;}}" + body


class _Marker:
    def __init__(self, rtf: str) -> None:
        self._rtf, self._output, self._groups = rtf, list[str](), [_Group()]
        self._styles: dict[str, str] = {}
        self._instruction = ""
        self._starts_paragraph = self._is_optional = False
        self.marks: list[tuple[str | None, int, bool]] = []  # a reason, an indent, and whether a paragraph starts
        self.has_changes = False
        self.encoding = "cp1252"  # for fonts that declare no character set
        self._default_font = ""

    def marked(self) -> str:
        at = 0
        while token := _TOKEN.match(self._rtf, at):
            at = token.end() + (max(int(token[2] or 0), 0) if token[1] == "bin" else 0)
            if token[0] == "{":
                if len(self._groups) > limits.NESTING:
                    raise TooDeepError
                self._groups.append(replace(self._groups[-1]))
                self._output.append("{")
            elif token[0] == "}":
                self._groups.pop()
                self._output.append("}")
                if len(self._groups) == 1:
                    return "".join(self._output)
            elif token[0] == "\\*":
                self._is_optional = True
            elif token[1] or token[0] in _BREAKS:
                self._control(token[1] or token[0], token[2] or "")
                self._is_optional = False
            else:
                self._text(token[0].translate(_EIGHT_BIT))
        raise ValueError("it is cut short")

    def _control(self, word: str, number: str) -> None:
        group = self._groups[-1]
        if group.destination == "fonttbl":  # striprtf splits the entries at ";", and font names are not passed on
            self._output.append({"f": f";\\f{number} ", "fcharset": f"\\fcharset{number} ;"}.get(word, ""))
        elif group.destination == "stylesheet":
            group.style = number if word == "s" else "other" if word in ("cs", "ds", "ts") else group.style
        elif group.destination or word in _TEXT_BOX:
            return
        elif word in _SIDE_TEXT:
            group.reason = _SIDE_TEXT[word]
        elif word in destinations or word == "listtext" or self._is_optional:
            group.destination = word
            self._output.append("\\fonttbl" * (word == "fonttbl"))
        elif word in _BREAKS and group.reason not in _SIDE_TEXT.values():
            self._starts_paragraph = True
        elif word == "u" or word in specialchars:
            self._text(f"\\{word}{number} ")
        elif word in _DECODING:
            self._default_font = number if word == "deff" else self._default_font
            self._output.append(f"\\{word}{number} ")
        elif word in _CHARACTER_SETS:
            self.encoding = _CHARACTER_SETS[word]
        elif word == "ansicpg" and number.strip("0"):
            self.encoding = _MAC_CODE_PAGES.get(number, f"cp{number}")
        else:
            self._format(group, word, number)

    def _format(self, group: _Group, word: str, number: str) -> None:
        match word:
            case "pard":
                group.style, group.is_in_table, group.is_list, group.indent = "", False, False, 0
            case "plain":
                group.is_hidden = group.is_inserted = False
                self._output.append(f"{{}}\\f{self._default_font} ")
            case "v":
                group.is_hidden = number != "0"
            case "revised":
                group.is_inserted = number != "0"
                self.has_changes |= group.is_inserted
            case "deleted":
                self.has_changes |= number != "0"
            case "intbl":
                group.is_in_table = True
            case "s":
                group.style = number
            case "li":
                group.indent = int(number or 0)
            case "ls" | "fi" if word == "ls" or number.startswith("-"):
                group.is_list = True
            case "field":
                self._instruction = ""
            case "fldrslt":
                group.reason = group.reason or reason_for_field(self._instruction)

    def _text(self, text: str) -> None:
        group = self._groups[-1]
        if group.destination == "stylesheet":
            self._styles[group.style] = (self._styles.get(group.style, "") + text)[:100]
        elif group.destination == "fldinst":
            self._instruction = (self._instruction + text)[:100]
        elif text and not group.destination:
            mark = self._reason(group), 0 if group.is_list else group.indent
            if self._starts_paragraph or not self.marks or self.marks[-1][:2] != mark:
                self.marks.append((*mark, self._starts_paragraph))
                self._output.append(f"{{}}{_MARK}")  # a brace ends the skipping of a \u's fallback
                self._starts_paragraph = False
            self._output.append(text)

    def _reason(self, group: _Group) -> str | None:
        if group.is_hidden or group.is_inserted:
            return reasons.HIDDEN if group.is_hidden else reasons.INSERTION
        by_style = reason_for_style(self._styles.get(group.style, "").partition(";")[0])
        return group.reason or by_style or (reasons.TABLE if group.is_in_table else None)
