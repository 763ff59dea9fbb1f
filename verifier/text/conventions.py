"""Conventions of spelling that only a second text can show up, such as accents on one side alone."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from verifier.arrays import Ints
from verifier.text.text import Text

_CODES = 0x2000  # Latin, Greek, Cyrillic and Arabic lie below
_SAMPLE = 600
_LEAST_RATE = 0.004  # of characters; less is a name or a loan word
_LEAST_EXPECTED = 8
_RARER = 8  # times, on the side that lacks the convention


class Convention(NamedTuple):
    name: str
    plain_letters: dict[int, str]


def _base(letter: str) -> str:
    return {"ł": "l", "Ł": "L", "đ": "d", "Đ": "D", "ı": "i"}.get(letter) or unicodedata.normalize("NFD", letter)[0]


def _monotonic(letter: str) -> str:
    base, *marks = list(unicodedata.normalize("NFD", letter))
    accented = unicodedata.normalize("NFC", base + "\u0301" * bool({"\u0300", "\u0301", "\u0342"} & set(marks)))
    return accented[0]


@cache
def _conventions() -> tuple[list[Convention], Ints]:
    """The conventions, the widest first, and for each code a bit for each one that changes it."""
    latin_and_greek = [chr(code) for code in (*range(0xC0, 0x250), *range(0x386, 0x3CF), *range(0x1E00, 0x2000))]
    letters = [letter for letter in latin_and_greek if letter.isalpha() and _base(letter) != letter]
    conventions = [
        Convention("accents", {ord(letter): _base(letter) for letter in letters}),
        Convention("polytonic accents", {ord(each): _monotonic(each) for each in letters if each >= "\u1f00"}),
        Convention("the dotless ı", {ord("ı"): "i", ord("İ"): "I"}),
        Convention("the Arabic forms of yeh and kaf", {ord("ي"): "ی", ord("ك"): "ک"}),
        Convention("the letter ё", {ord("ё"): "е", ord("Ё"): "Е"}),
    ]
    bits = np.zeros(_CODES + 1, np.uint8)
    for bit, convention in enumerate(conventions):
        bits[list(convention.plain_letters)] |= 1 << bit
    return conventions, bits


def one_sided(known: Sequence[Text], questioned: Text) -> Convention | None:
    """A convention that one side follows and the other does not."""
    if questioned.string.isascii() and all(text.string.isascii() for text in known):
        return None
    conventions, bits = _conventions()
    sides = [known[0].plain.folded if len(known) == 1 else np.concatenate([text.plain.folded for text in known])]
    sides.append(questioned.plain.folded)
    if not all(map(len, sides)):
        return None
    # Mostly both sides show the same conventions in a sample, which saves counting.
    samples = [bits.take(codes[:: len(codes) // _SAMPLE + 1], mode="clip") for codes in sides]
    fewer, more = sorted(map(np.count_nonzero, samples))
    if more < 2 or (3 * fewer >= more and np.maximum.reduce(samples[0]) == np.maximum.reduce(samples[1])):
        return None
    marked = [bits.take(codes, mode="clip") for codes in sides]
    for bit, convention in enumerate(conventions):
        (low, size), (high, _) = sorted((np.count_nonzero(each & 1 << bit) / len(each), len(each)) for each in marked)
        if high >= _LEAST_RATE and high * size >= _LEAST_EXPECTED and high > _RARER * low:
            return convention
    return None


def without_convention(text: Text, convention: Convention) -> Text:
    """Letter for letter, so that every place in the text stays where it was."""
    return text.derived(text.string.translate(convention.plain_letters))
