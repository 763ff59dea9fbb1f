"""Unicode normalisation form C. `unicodedata` is slow on a text that has even one character that may compose."""

import unicodedata
from functools import lru_cache

import numpy as np
lazy import regex

from verifier.text.characters import CodePointTable, code_points
from verifier.text.hashing import run_edges

_MAX_REPLACEMENT_COUNT = 32  # each is a pass over the text
_MIN_PAIRWISE_LENGTH = 400  # characters; `unicodedata` is faster on shorter texts
_STABLE, _UNSTABLE = 1, 2


def is_unstable(character: str) -> bool:
    """Whether NFC may change `character`, reorder it, or compose it with an earlier one."""
    if unicodedata.combining(character) or not unicodedata.is_normalized("NFC", character):
        return True
    if unicodedata.category(character)[0] != "M":  # Hangul's and Kirat Rai's vowels compose, though they are letters
        return "\u1160" <= character <= "\u11ff" or "\U00016d67" <= character <= "\U00016d68"
    # A vowel sign that is the second part of another stands in the same block as that one.
    block = "".join(map(chr, range(ord(character) & ~0x7F, (ord(character) | 0x7F) + 1)))
    decomposed = unicodedata.normalize("NFD", block)
    return decomposed.count(character) != 1


_STABILITY = CodePointTable(lambda character: _UNSTABLE if is_unstable(character) else _STABLE, np.uint8)


def convert_to_nfc(text: str) -> str:
    if len(text) >= _MIN_PAIRWISE_LENGTH and (composed := _compose_pairs(text)):
        return composed
    if unicodedata.is_normalized("NFC", text):
        return text
    # No language piles up 30 accents, and putting a long pile in order takes quadratic time.
    return unicodedata.normalize("NFC", regex.sub(r"(\p{M}{30})\p{M}+", r"\1", text))


def _compose_pairs(text: str) -> str | None:
    """Return `text` in NFC, or None if that takes more than a few replacements of adjacent characters."""
    for _ in range(2):  # the second pass confirms the first
        changes = dict(filter(None, map(_find_replacement, _find_unstable_pairs(text))))
        if len(changes) > _MAX_REPLACEMENT_COUNT:
            break
        if all(old == new and _is_nfc_in_context(old, text) for old, new in changes.items()):
            return text
        for old, new in changes.items():
            text = text.replace(old, new)
    return None


def _is_nfc_in_context(marks: str, text: str) -> bool:
    """Whether each word of `text` that contains `marks` is in NFC up to them."""
    return all(unicodedata.is_normalized("NFC", piece.rpartition(" ")[2] + marks) for piece in text.split(marks)[:-1])


def _find_unstable_pairs(text: str) -> list[int]:
    """Return each distinct pair of adjacent code points whose second is unstable, with the first in the high half."""
    codes = code_points(f" {text}")
    indices = (_STABILITY.look_up(codes[1:]) == _UNSTABLE).nonzero()[0]
    pairs = codes.take(indices).astype(np.int64) << 32 | codes[1:].take(indices)
    pairs.sort()
    distinct: list[int] = pairs.take(run_edges(pairs)[:-1]).tolist()
    return distinct


@lru_cache(1 << 14)
def _find_replacement(codes: int) -> tuple[str, str] | None:
    """Return a part of the pair with its NFC form, or None if the pair is in NFC whatever precedes it.

    Two stacked marks are returned even if unchanged, since the second can compose with a letter before the first.
    """
    first, second = map(chr, divmod(codes, 1 << 32))
    for part in (first, second, first + second):
        if (normalized := unicodedata.normalize("NFC", part)) != part:
            return part, normalized
    return (first + second, first + second) if unicodedata.combining(first) and unicodedata.combining(second) else None
