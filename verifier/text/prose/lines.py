"""A text as the rules see it: its lines, and how much of each is running words."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress, count, groupby, pairwise
from typing import NamedTuple

import numpy as np

from verifier.arrays import Ints
from verifier.text.characters import CodePointTable, code_points, join_code_points
from verifier.text.patterns import LETTER, UNSPACED, lazy, match_at
from verifier.text.prose.cuts import Cut

_DIGITS = b"0123456789"
_SIGNS = "0123456789\n\t()[]{}<>|@/:=_#\\"
_OTHER_ONES = "１١۱१১"
_SEPARATOR = "\0"  # which no normalised text holds
_NOT_A_SIGN, _OTHER_ZERO = 255, 128  # entries of `_SIGN_TABLE`; that of a sign is its own code
_SEPARATOR_ENTRY = 1
_OTHER_DIGITS = bytes(range(_OTHER_ZERO, _OTHER_ZERO + 10))
_TO_ASCII_DIGITS = bytes.maketrans(_OTHER_DIGITS, _DIGITS)
_UNSPACED = lazy(f"([{UNSPACED}][{UNSPACED}]*)")
_PUNCTUATION = "\"'.,;:!?()[]-*‘’“”„«»‹›–—¿¡·،؛؟।。，、！？：；「」『』（）《》"
_ODD = lazy(r"[\d@/\\|=<>{}_#$%^&+~()\[\]]|\w\.\w\w")
_CLOSED = lazy('[.!?"”»’。]+')
_LETTER = lazy(LETTER)
_WIDEST_WRAP = 132
_NARROWEST_WRAP = 36
STOPS = (".", "!", "?", '"', "”", "»", "’", "。", "！", "？", "」", "؟", "।", "۔")
OPENING_QUOTES = ('"', "“", "„", "«", "»", "‘", "「")


class Words(NamedTuple):
    """A line's words, counted by sort. Two characters of a script without spaces count as a word."""

    lower: int
    caseless: int
    capital: int
    odd: int  # numbers, addresses and identifiers

    @property
    def total(self) -> int:
        return sum(self)

    @property
    def are_running(self) -> bool:
        """Whether they read as part of a sentence, and not as names, titles or figures."""
        return 2 * (self.lower + self.caseless) >= self.total > 0


def words_of(line: str) -> Words:
    lower = caseless = capital = odd = 0
    if not line.isascii():
        pieces = _UNSPACED.split(line)
        line, caseless = " ".join(pieces[::2]), sum([(len(run) + 1) // 2 for run in pieces[1::2]])
    for token in line.split():
        word = token.strip(_PUNCTUATION)
        if not word.isalpha():
            if _ODD.search(word):
                odd += any(map(str.isalnum, word))
                continue
            if not _LETTER.search(word):
                continue
        if word[0].islower():
            lower += 1
        elif word[0].isupper():
            capital += 1
        else:
            caseless += 1
    return Words(lower, caseless, capital, odd)


def _encode_sign(character: str) -> int:
    if character in _SIGNS or character == _SEPARATOR:
        return ord(character) or _SEPARATOR_ENTRY
    return _OTHER_ZERO + int(character) if character.isdecimal() else _NOT_A_SIGN


_SIGN_TABLE = CodePointTable(_encode_sign, np.uint8)


class Sheet:
    """A text, with short digests of it in which rules look first.

    `signs` is its digits, line breaks and symbols alone. `openers` and `closers` are the first and the last
    character of each line that has any.
    """

    def __init__(self, text: str, line_breaks: Ints, sign_entries: bytes, openers: str, closers: str) -> None:
        """`create_sheets` calls this. `line_breaks` has the offset in its batch of the break around each line."""
        self.text, self.lines, self.openers, self.closers = text, text.split("\n"), openers, closers
        self.has_other_digits = not sign_entries.isascii() and any(map(text.__contains__, _OTHER_ONES))
        signs = sign_entries.translate(_TO_ASCII_DIGITS, b"" if self.has_other_digits else _OTHER_DIGITS)
        self.signs = signs.decode()
        self.digits = len(signs) - len(signs.translate(None, _DIGITS))
        self._line_breaks, self._sign_entries = line_breaks, sign_entries
        self._words_by_line: dict[str, Words] = {}
        self.open_lines = len(_CLOSED.sub("", self.closers))  # that end no sentence

    @cached_property
    def line_signs(self) -> list[str]:
        return self.signs.split("\n")

    @cached_property
    def signed_indices(self) -> list[int]:
        """The indices of the lines that have a sign, or a digit of any script."""
        return list(compress(count(), self._sign_entries.split(b"\n")))

    @cached_property
    def starts(self) -> list[int]:
        """Where each line starts, and where one more would."""
        starts: list[int] = (self._line_breaks - self._line_breaks[0]).tolist()
        return starts

    @cached_property
    def width(self) -> int:
        """The width at which its lines are wrapped, or 0 if they are not."""
        sizes = self._line_breaks[1:] - self._line_breaks[:-1]  # each with its line break
        sizes.sort()
        filled_count = len(self.openers)
        width: int = sizes.item(filled_count * 9 // 10 - filled_count) - 1 if filled_count else 0
        return width if _NARROWEST_WRAP <= width <= _WIDEST_WRAP else 0

    @cached_property
    def is_wrapped(self) -> bool:
        """Whether most lines are full, as in hard-wrapped prose and not in verse or chat."""
        return bool(self.width) and 5 * sum(len(line) > 0.85 * self.width for line in self.lines) > 3 * len(
            self.openers
        )

    @cached_property
    def is_shouted(self) -> bool:
        middle = len(self.text) // 2
        return self.text[middle // 2 : middle + 200].isupper()

    def words(self, line: str) -> Words:
        if (words := self._words_by_line.get(line)) is None:
            words = self._words_by_line[line] = words_of(line.lower() if self.is_shouted else line)
        return words

    def match_signed_lines(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """Yield the matches of `pattern` at the start of each line that has signs."""
        return match_at(pattern, self.text, map(self.starts.__getitem__, self.signed_indices))

    def search_signed_lines(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """Yield the matches of `pattern` within each run of consecutive lines that have signs."""
        for _, run in groupby(enumerate(self.signed_indices), lambda pair: pair[1] - pair[0]):
            indices = [index for _, index in run]
            yield from pattern.finditer(self.text, self.starts[indices[0]], self.starts[indices[-1] + 1] - 1)

    def is_sentence(self, line: str) -> bool:
        """Whether `line` ends with a stop and has too many lower-case words to be a list of names and figures."""
        if not line.endswith(STOPS):
            return False
        words = self.words(line)
        plain_count = words.lower + words.caseless
        return plain_count > 1 and 4 * plain_count >= words.total

    def runs_on(self, index: int) -> bool:
        """Whether the line was broken only because it was full."""
        line, following = self.lines[index], self.lines[index + 1] if index + 1 < len(self.lines) else ""
        if not line or not following or len(line) > _WIDEST_WRAP:
            return False
        return len(line) + 1 + len(following.split(None, 1)[0]) > 0.85 * (self.width or 70)

    def neighbour(self, index: int, step: int) -> int | None:
        """The nearest line that is not blank, before (-1) or after (1)."""
        index += step
        while 0 <= index < len(self.lines) and not self.lines[index]:
            index += step
        return index if 0 <= index < len(self.lines) else None

    def cut(self, first: int, last: int, reason: str) -> Cut:
        """Of whole lines, `last` included."""
        return Cut(self.starts[first], self.starts[last + 1] - 1, reason)


def create_sheets(texts: Sequence[str]) -> list[Sheet]:
    """Scan all of `texts`, which are normalised, in one pass."""
    if not texts:
        return []
    codes = code_points(f"\n{_SEPARATOR}\n".join(["", *texts, ""]))
    entries = _SIGN_TABLE.look_up(codes)
    offsets = (entries != _NOT_A_SIGN).nonzero()[0]
    entries = entries[offsets]
    breaks = offsets.compress(entries == ord("\n"))
    openers, closers = (
        join_code_points(codes[edges]).replace("\n", "").split(_SEPARATOR)[1:-1]
        for edges in (breaks[:-1] + 1, breaks[1:] - 1)
    )
    separators = (codes[breaks[:-1] + 1] == ord(_SEPARATOR)).nonzero()[0].tolist()
    line_breaks = [breaks[first + 1 : last + 1] for first, last in pairwise(separators)]
    sign_entries = [each[1:-1] for each in entries.tobytes().split(bytes([_SEPARATOR_ENTRY]))[1:-1]]
    return list(map(Sheet, texts, line_breaks, sign_entries, openers, closers, strict=True))
