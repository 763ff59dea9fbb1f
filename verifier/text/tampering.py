"""Undo invisible characters and homoglyphs, which hide a text from copy detection and change its features."""

from operator import add
from typing import NamedTuple

import numpy as np

from verifier.arrays import Ints
from verifier.text.character_scan import ANY_SCRIPT, IGNORABLE, MATHEMATICAL, CharacterScan
from verifier.text.homoglyphs import restore_homoglyphs
from verifier.text.invisible import remove_invisible_characters

_MIN_INVISIBLE_COUNT = 3  # fewer come from copying and pasting


class Tampering(NamedTuple):
    """How much was undone in one text."""

    homoglyph_word_count: int = 0
    invisible_character_count: int = 0

    def add_counts(self, other: Tampering) -> Tampering:
        return Tampering(*map(add, self, other, strict=True))


def _has_mixed_words(flags: Ints) -> bool:
    scripts = flags & ANY_SCRIPT
    first, second = scripts[:-1], scripts[1:]
    return int(np.count_nonzero((first != second) & (first > 0) & (second > 0))) > 2


def undo_tampering(text: str, scan: CharacterScan) -> tuple[str, Tampering]:
    """Return the restored text and the counts. `scan` describes `text`."""
    flags, union, _ = scan
    homoglyph_count = invisible_count = 0
    if union & IGNORABLE:
        mask = flags & IGNORABLE != 0
        text, invisible_count = remove_invisible_characters(text, mask.nonzero()[0].tolist())
        flags = flags[~mask]
    if union & MATHEMATICAL or ((union & ANY_SCRIPT).bit_count() > 1 and _has_mixed_words(flags)):
        text, homoglyph_count = restore_homoglyphs(text)
    return text, Tampering(homoglyph_count, invisible_count if invisible_count >= _MIN_INVISIBLE_COUNT else 0)
