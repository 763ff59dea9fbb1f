"""From lines placed on pages to paragraphs, without headers, footers and footnotes. Lengths are in points."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from verifier.formats.documents.body import HIDDEN, LINE, MARGIN, NOTE, SPACE, Body

HYPHEN = "\ufffe"  # at the end of a line, where a word may have been broken
RIGHT_TO_LEFT_LETTER = r"[\u0590-\u08ff\ufb1d-\ufefc]"

_MARGIN_SHARE = 0.125  # of the page's height, at the top and at the bottom
_OUTER_MARGIN = 50  # running text is seldom this near the edge
_MARGIN_LINES = 4
# With 0 for any number: a page number, or the date and the page count that a browser prints.
_PRINTED_MARGIN = re.compile(r"(?i)\W{0,5}(?:page )?0(?:(?: of |/)0)?\W{0,5}|0/0/0,? 0:0.*|\w{1,9}://\S+ 0/0")
_STOP = re.compile(r"[.!?:…。！？؟।][\"'’”»)\]\d]{0,4}$")
_RIGHT_TO_LEFT = re.compile(rf"^\W*{RIGHT_TO_LEFT_LETTER}")
_LIST_ITEM = re.compile(r"[^\w\s\"'‘“«„(\[]|\(?\w{1,3}[.)]\s")


class Line(NamedTuple):
    text: str
    left: float
    right: float
    depth: float  # of its baseline, from the top of the page
    size: float
    is_aside: bool = False  # set at an angle, or marked as no part of the text


class Page(NamedTuple):
    height: float
    lines: list[Line]  # in reading order


class _Setting(NamedTuple):
    """How the running text is set."""

    size: float
    leading: float  # from one baseline to the next
    width: float  # of a full line

    @classmethod
    def of(cls, pages: list[Page]) -> _Setting:
        size = _commonest((line.size, len(line.text)) for page in pages for line in page.lines) or 1
        steps = ((b.depth - a.depth, len(a.text)) for page in pages for a, b in pairwise(page.lines))
        leading = _commonest((step, weight) for step, weight in steps if 0.8 * size < step < 3 * size)
        widths = sorted(line.right - line.left for page in pages for line in page.lines)
        return cls(size, leading or 1.2 * size, widths[len(widths) * 3 // 4])

    def has_size(self, line: Line) -> bool:
        return abs(line.size - self.size) < 0.07 * self.size

    def is_step(self, distance: float) -> bool:
        return abs(abs(distance) - self.leading) < 0.12 * self.leading


def body_of(pages: list[Page]) -> Body:
    pages = [page._replace(lines=_whole_lines(page.lines)) for page in pages]
    setting, body, left_out = _Setting.of(pages), Body(), []
    margins = _Margins(pages, setting)
    kept: list[_Placed] = []
    for page in pages:
        reasons = margins.of(page)
        reasons |= dict.fromkeys(_footnotes([line for line in page.lines if line not in reasons], setting), NOTE)
        left_out += [(reasons[line], line.text.replace(HYPHEN, "-")) for line in page.lines if line in reasons]
        kept += _in_columns([line for line in page.lines if line not in reasons], setting)
    compounds = {word for each in kept for word in _words(each.line.text) if "-" in word}
    for paragraph in _paragraphs(kept, setting):
        body.end_paragraph()
        for each, following in pairwise(paragraph):
            body.add(_ended(each, following.line, compounds))
        body.add(paragraph[-1].line.text.replace(HYPHEN, "-"))
        if len(paragraph) > 1 and not _LIST_ITEM.match(paragraph[0].line.text):
            body.set_indent(5 * round(min(each.indent for each in paragraph) / 5))
    for reason, text in left_out:
        body.add_paragraph(text, reason)
    return body


def _whole_lines(pieces: list[Line]) -> list[Line]:
    """Raised or lowered type breaks a line into pieces. A raised number after a word points to a footnote."""
    lines: list[Line] = []
    for piece in pieces:
        last = lines[-1] if lines else piece
        size, gap = max(last.size, piece.size), max(piece.left - last.right, last.left - piece.right)
        if not lines or last.is_aside != piece.is_aside or abs(last.depth - piece.depth) > 0.6 * size or gap > size:
            lines.append(piece)
            continue
        is_pointer = piece.text.isdigit() and piece.depth < last.depth - 0.2 * size
        text = last.text.replace(HYPHEN, "-") + ("" if is_pointer else SPACE * (gap > 0.15 * size) + piece.text)
        left, right = min(last.left, piece.left), max(last.right, piece.right)
        lines[-1] = max(last, piece, key=lambda line: len(line.text))._replace(text=text, left=left, right=right)
    return lines


def _commonest(weighted: Iterable[tuple[float, int]]) -> float:
    weights = Counter[float]()
    for value, weight in weighted:
        weights[round(value * 2) / 2] += weight
    return max(weights, key=weights.__getitem__, default=0)


def _words(text: str) -> list[str]:
    return re.findall(r"[\w-]+", text.lower())


class _Margins:
    """Headers and footers are known by being repeated or, on a single page too, by where they stand."""

    def __init__(self, pages: list[Page], setting: _Setting) -> None:
        self._setting = setting
        shapes = Counter(shape for page in pages for shape in {_place(line) for line in _outermost(page)})
        self._repeated = {shape for shape, count in shapes.items() if count > max(1, len(pages) / 3)}
        lines = [line for page in pages for line in page.lines]
        # Some programs mark all their text as an artifact.
        self._trusts_marks = sum(len(line.text) * (1 - 2 * line.is_aside) for line in lines) > 0

    def of(self, page: Page) -> dict[Line, str]:
        found = {line: MARGIN for line in page.lines if line.is_aside and self._trusts_marks}
        found |= {line: HIDDEN for line in page.lines if not 0 <= line.depth <= page.height}
        for line in _outermost(page):
            if _place(line) in self._repeated or _PRINTED_MARGIN.fullmatch(_shape(line)):
                found[line] = MARGIN
        rows = _rows([line for line in page.lines if found.get(line) != HIDDEN])
        for edge, inwards in ((0.0, rows), (page.height, rows[::-1])):
            found |= {line: MARGIN for row in self._set_apart(inwards, edge, page.height) for line in row}
        return found

    def _set_apart(self, rows: list[list[Line]], edge: float, height: float) -> Iterator[list[Line]]:
        """From the edge inwards, the blocks of rows that are near it, end in a gap, and are not running text."""
        setting, block = self._setting, list[list[Line]]()
        for row, inner in pairwise(rows[: _MARGIN_LINES + 1]):
            if abs(row[0].depth - edge) > _MARGIN_SHARE * height:
                return
            block.append(row)
            gap = abs(inner[0].depth - row[0].depth)
            is_on_grid = all(setting.is_step(a[0].depth - b[0].depth) for a, b in pairwise([*block, inner]))
            if not is_on_grid and gap >= min(1.2 * setting.leading, 1.6 * setting.size):
                if self._is_running(row[0], abs(block[0][0].depth - edge), gap if edge else 0):
                    return
                yield from block
                block = []

    def _is_running(self, line: Line, from_edge: float, below_text: float) -> bool:
        """A page may begin with the end of a paragraph, and end with the start of one."""
        setting = self._setting
        if not setting.has_size(line) or below_text > 2.6 * setting.leading or line.is_aside:
            return False
        if _STOP.search(line.text):
            return line.text[0].islower() or from_edge >= _OUTER_MARGIN
        return from_edge >= _OUTER_MARGIN and line.right - line.left > 0.8 * setting.width


def _shape(line: Line) -> str:
    return re.sub(r"\d+", "0", line.text)


def _place(line: Line) -> tuple[str, int]:
    """A refrain is repeated too, but not at the same height."""
    return _shape(line), round(line.depth / 6)


def _rows(lines: list[Line]) -> list[list[Line]]:
    """The lines that share a baseline, from the top down."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.depth):
        if rows and line.depth - rows[-1][0].depth < line.size / 2:
            rows[-1].append(line)
        else:
            rows.append([line])
    return rows


def _outermost(page: Page) -> list[Line]:
    rows = _rows(page.lines)
    return [line for row in rows[:2] + rows[2:][-2:] for line in row]


def _footnotes(lines: list[Line], setting: _Setting) -> list[Line]:
    """Small type below all the running text, from the first line that starts with a number or a mark."""
    floor = max((line.depth for line in lines if line.size > 0.93 * setting.size), default=float("inf"))
    below = [line for line in lines if line.depth > floor + setting.size]
    return next((below[at:] for at, line in enumerate(below) if line.text[0] in "0123456789*†‡¹²³"), [])


class _Placed(NamedTuple):
    line: Line
    indent: float  # from the left edge of its column
    room: float  # that it leaves in the column, at the end where it stops
    step: float | None  # from the line before; None at the top of a column


def _in_columns(lines: list[Line], setting: _Setting) -> Iterator[_Placed]:
    """A column ends where the text moves back up the page."""
    starts = [0, *(at for at in range(1, len(lines)) if lines[at].depth < lines[at - 1].depth - setting.size)]
    for start, end in pairwise([*starts, len(lines)] if lines else []):
        column = lines[start:end]
        left, right = min(line.left for line in column), max(line.right for line in column)
        for at, line in enumerate(column):
            indent, room = line.left - left, right - line.right
            if _RIGHT_TO_LEFT.search(line.text):
                indent, room = room, indent
            yield _Placed(line, indent, room, line.depth - column[at - 1].depth if at else None)


def _paragraphs(lines: list[_Placed], setting: _Setting) -> Iterator[list[_Placed]]:
    starts = [at for at in range(len(lines)) if not at or _starts_paragraph(lines[at - 1], lines[at], setting)]
    return (lines[start:end] for start, end in pairwise([*starts, len(lines)]))


def _starts_paragraph(before: _Placed, each: _Placed, setting: _Setting) -> bool:
    if before.line.text.endswith(HYPHEN) or (each.step is not None and each.step < setting.size / 2):
        return False
    if each.step is not None and each.step > 1.2 * setting.leading * max(1, each.line.size / setting.size):
        return True
    is_shifted = abs(each.indent - before.indent) > 0.8 * setting.size
    is_cut = _is_cut_short(before, each.line)
    if is_cut and each.room < 0.15 * setting.width and not each.line.text[0].islower():  # verse would go on short
        return True
    if _STOP.search(before.line.text) and not each.line.text[0].islower():
        return (is_cut and (is_shifted or each.step is None)) or (is_shifted and each.indent > before.indent)
    return is_cut and abs(each.line.size - before.line.size) > 0.1 * setting.size


def _is_cut_short(each: _Placed, following: Line) -> bool:
    """Whether the next word would have fitted on the line, so that the writer ended it."""
    word = min(len(following.text.split()[0]), 20)
    letter = (following.right - following.left) / len(following.text)
    return each.room - each.indent * (each.indent < each.room) > 1.3 * letter * (word + 2)


def _ended(each: _Placed, following: Line, compounds: set[str]) -> str:
    """The line's text, with what joins it to the next."""
    text = each.line.text
    if not text.endswith((HYPHEN, "-", "\xad")) or not text[-2:-1].isalpha():
        return text.replace(HYPHEN, "-") + (LINE if _is_cut_short(each, following) else SPACE)
    whole = "-".join([*_words(text[:-1])[-1:], *_words(following.text)[:1]])
    return text[:-1] + "-" * (whole in compounds or not following.text[0].islower())
