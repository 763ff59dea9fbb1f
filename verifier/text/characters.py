"""Tables that describe each code point, filled as code points are met."""

import unicodedata
from array import array
from collections.abc import Callable
from functools import cache

import numpy as np
lazy import regex

from verifier.arrays import Ints

# Kinds. Those up to DIGIT run together into words; an UNSPACED character is a word by itself.
LOWER, UPPER, DIGIT, UNSPACED, SPACE, MARK, HYPHEN, APOSTROPHE, DASH, QUOTE = range(1, 11)

_PLAIN_FORMS = {
    SPACE: (" ", ""),
    HYPHEN: ("-", "‐‑"),
    APOSTROPHE: ("'", "‘’‚‛`´ʼ′"),
    DASH: ("—", "‒–―−"),
    QUOTE: ('"', "“”„‟«»‹›″「」『』"),
}
_UNSPACED_SCRIPTS = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}ー]"
_FIRST_UNSPACED = "\u0e00"

_CODE_POINTS = 0x110000
_KIND_BITS = 8


class CodePointTable:
    """The results of `classify`, which must not be 0, for each code point. They are computed on first lookup."""

    def __init__(self, classify: Callable[[str], int], dtype: type[np.unsignedinteger]) -> None:
        self._classify, self._values = classify, np.zeros(_CODE_POINTS, dtype)

    def look_up(self, codes: Ints) -> Ints:
        values = self._values.take(codes, mode="clip")  # the fastest mode; no code is out of range
        if not np.minimum.reduce(values, initial=1):
            for code in set(codes[values == 0].tolist()):
                self._values[code] = self._classify(chr(code))
            values = self._values.take(codes)
        return values


def code_points(text: str) -> Ints:
    return np.frombuffer(array("w", text), np.uint32)  # faster than encoding to UTF-32


def join_code_points(codes: Ints) -> str:
    """The inverse of `code_points`."""
    return array("w", codes.tobytes()).tounicode()


def describe(codes: Ints) -> tuple[Ints, Ints]:
    """Give each character's kind, and its code in lower case with quotes, dashes and spaces in one form."""
    descriptions = _DESCRIPTIONS.look_up(codes)
    kinds = descriptions.astype(np.uint8)
    descriptions >>= _KIND_BITS
    return kinds, descriptions


def fold_letter(letter: str) -> str:
    """Return the one character that stands for `letter` in either case."""
    return letter if letter == "ß" else letter.casefold()[0]


def _describe(character: str) -> tuple[int, str]:
    if character.isspace():
        return SPACE, " "
    for kind, (plain, others) in _PLAIN_FORMS.items():
        if character == plain or character in others:
            return kind, plain
    category = unicodedata.category(character)
    if category[0] == "N":
        return DIGIT, character
    if category[0] not in "LM" and character not in "\u200c\u200d":  # joiners are spelling in Persian and Hindi
        return MARK, character
    if character >= _FIRST_UNSPACED and _compile_unspaced_pattern().match(character):
        return UNSPACED, character
    return UPPER if category in ("Lu", "Lt") else LOWER, fold_letter(character)


@cache
def _compile_unspaced_pattern() -> regex.Pattern[str]:
    return regex.compile(_UNSPACED_SCRIPTS)


def _pack_description(character: str) -> int:
    kind, folded = _describe(character)
    return ord(folded) << _KIND_BITS | kind


_DESCRIPTIONS = CodePointTable(_pack_description, np.uint32)
