"""Collect a document's text in reading order, each piece either running text or left out for a reason."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from verifier.formats.conversations.messages import Speaker
from verifier.formats.escape_sequences import remove_escape_sequences
from verifier.problem import Document

SPACE, LINE, PARAGRAPH = " ", "\n", "\n\n"
JOIN = "\b"  # takes back the space before it

CAPTION = "caption"
CITATION = "citation"
CODE = "code"
COMMENT = "comment"
CONTENTS = "table of contents"
FORMULA = "formula"
FRONT_MATTER = "front or back matter"
HIDDEN = "hidden text"
INSERTION = "tracked insertion"
MARGIN = "page margin"
NOTE = "note"
PREFORMATTED = "preformatted text"
QUOTATION = "block quotation"
REFERENCES = "reference list"
RUBY = "ruby reading"
SPEAKER = "speaker's name"
TABLE = "table"

_LONG_PARAGRAPH = 150  # characters: more than a label, a heading or a cell of data has
_LONG_LINE = 30
_MAX_VERSE_LINE_LENGTH = 80
_SET_IN = 20  # points: word processors indent a quotation by a centimetre or more
_BLANKS = re.compile(r"[ \t\r\n\f]+")


@dataclass
class _Paragraph:
    indent: float = 0
    pieces: list[tuple[str | None, str]] = field(default_factory=list)

    def length(self, reason: str | None) -> int:
        return sum(len(text.strip()) for why, text in self.pieces if why == reason)

    def relabel(self, old: str | None, new: str | None) -> None:
        self.pieces = [(new if why == old else why, text) for why, text in self.pieces]


class Body:
    """One text of a file. `writer` is set where the file itself says who wrote it."""

    def __init__(self, writer: str | None = None) -> None:
        self.writer = writer
        self._paragraphs = [_Paragraph()]

    def add(self, text: str, reason: str | None = None) -> None:
        if text:
            self._paragraphs[-1].pieces.append((reason, text))

    def add_flowing(self, text: str, reason: str | None = None) -> None:
        """Add text in which, as in HTML, any run of blank space is one space."""
        self.add(_BLANKS.sub(" ", text), reason)

    def add_paragraph(self, text: str, reason: str | None = None) -> None:
        self.end_paragraph()
        self.add(text, reason)
        self.end_paragraph()

    def separate(self, gap: str, reason: str | None = None) -> None:
        """Put `gap` in place of the blank space at the end, so that two gaps in a row are one."""
        pieces = self._paragraphs[-1].pieces
        while pieces and pieces[-1][1].isspace():
            pieces.pop()
        if pieces:
            pieces[-1] = pieces[-1][0], pieces[-1][1].rstrip()
        self.add(gap.replace(JOIN, ""), reason)

    def end_paragraph(self) -> None:
        if self._paragraphs[-1].pieces:
            self._paragraphs.append(_Paragraph())
        self._paragraphs[-1].indent = 0

    def set_indent(self, points: float) -> None:
        """How far the current paragraph is set in from the margin, unless that is for a list."""
        self._paragraphs[-1].indent = points

    def document(self) -> Document:
        for reason in (TABLE, PREFORMATTED):
            self._keep_if_layout(reason)
        self._leave_out_indented()
        texts = (_tidy("".join(text for why, text in each.pieces if why is None)) for each in self._paragraphs)
        return Document(remove_escape_sequences(PARAGRAPH.join(filter(None, texts))), self._left_out())

    def _keep_if_layout(self, reason: str) -> None:
        """Forms, old web pages and much mail put the text itself into a table or a preformatted block.

        So long paragraphs there count if they outweigh all the running text outside. Where there is hardly any
        outside, a line of verse or a short sentence is long enough.
        """
        outside = sum(each.length(None) for each in self._paragraphs)
        least = _LONG_PARAGRAPH if outside >= _LONG_PARAGRAPH else _LONG_LINE
        long = [paragraph for paragraph in self._paragraphs if paragraph.length(reason) >= least]
        if sum(each.length(reason) for each in long) > outside:
            first, last = (next(at for at, p in enumerate(self._paragraphs) if p is long[end]) for end in (0, -1))
            for paragraph in self._paragraphs[first : last + 1]:
                paragraph.relabel(reason, None)

    def _leave_out_indented(self) -> None:
        """Most writers mark a quotation by indenting it, and not by a style. Verse is indented too, but has lines."""
        lengths = Counter[float]()
        for paragraph in self._paragraphs:
            lengths[paragraph.indent] += paragraph.length(None)
        usual = min((indent for indent, n in lengths.items() if n >= lengths.total() / 3), default=float("inf"))

        def is_indented(paragraph: _Paragraph) -> bool:
            return paragraph.indent >= usual + _SET_IN and not any(LINE in text for _, text in paragraph.pieces)

        non_empty = (paragraph for paragraph in self._paragraphs if paragraph.length(None))
        for run in [list(group) for indented, group in groupby(non_empty, is_indented) if indented]:
            run_lengths = [paragraph.length(None) for paragraph in run]
            if sum(run_lengths) >= _LONG_PARAGRAPH and max(run_lengths) > _MAX_VERSE_LINE_LENGTH:
                for paragraph in run:
                    paragraph.relabel(None, QUOTATION)

    def _left_out(self) -> Iterator[tuple[str, str]]:
        """Neighbours with the same reason are joined, such as the cells of a table."""
        reason, parts = None, list[str]()
        for paragraph in self._paragraphs:
            for why, pieces in groupby(paragraph.pieces, key=lambda piece: piece[0]):
                if text := _tidy("".join(text for _, text in pieces)):
                    if why != reason:
                        if reason:
                            yield reason, LINE.join(parts)
                        reason, parts = why, []
                    parts.append(text)
        if reason:
            yield reason, LINE.join(parts)


class Verbatim(Body):
    """Plain text, whose layout stays as it was typed. Anything added to it is left out."""

    def __init__(self, text: str, writer: str | None = None) -> None:
        super().__init__(writer)
        self._text = text

    def document(self) -> Document:
        return Document(remove_escape_sequences(self._text), self._left_out())


class ConversationBody(Body):
    """A chat or a transcript, which has a text for each speaker and none of its own."""

    def __init__(self, speakers: list[Speaker]) -> None:
        super().__init__()
        self.speakers = speakers


def _tidy(text: str) -> str:
    """Single spaces, since markup between two words leaves one on each side."""
    return LINE.join(SPACE.join(filter(None, line.strip().split(SPACE))) for line in text.strip().split(LINE))
