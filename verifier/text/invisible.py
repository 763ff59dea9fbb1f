"""Remove Unicode's default-ignorable code points, except where they are part of a script's spelling or an emoji."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from itertools import batched

from verifier.text.patterns import lazy, match_at
from verifier.text.unicode_tables import read_table

# Scripts whose spelling uses joiners or selectors: Arabic and its neighbours, the Indic scripts, Khmer and Mongolian.
_JOINING_CLASS = "[\u0600-\u109f\u1700-\u1c4f\ua800-\uabff\ufb50-\ufdff\ufe70-\ufefc]"
_JOINING_CHARACTER = lazy(_JOINING_CLASS)
_SPELLING_CONTROLS = lazy("[\u200c\u200d\u180b-\u180f\ufe00-\ufe0f\U000e0020-\U000e007f]+")
_ARABIC_LETTERS = lazy("[\u0620-\u064a\u066e-\u06d3]{2}")
# Typesetting and editors insert these: the soft hyphen, bidirectional controls and ideographic variation selectors.
_TYPESETTING_CONTROLS = lazy("[\u00ad\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\ufe00-\ufe0f\U000e0100-\U000e01ef]+")
_LINE_BREAK_CONTROLS = "\u200b\u2060\ufeff"  # ordinary between words
_BLANK_FILLERS = ("\u3164", "\uffa0")  # render as a space


@cache
def _load_ignorable_ranges() -> list[tuple[str, ...]]:
    return list(batched((chr(int(code, 16)) for code in read_table("ignorable_ranges.txt")), 2, strict=True))


def is_ignorable(character: str) -> bool:
    return any(first <= character <= last for first, last in _load_ignorable_ranges())


@cache
def _compile_run_pattern() -> re.Pattern[str]:
    """The pattern skips the commonest case of `_is_spelling`: one non-joiner after a joining character."""
    ignorable = "[" + "".join(map("-".join, _load_ignorable_ranges())) + "]"
    return re.compile(f"{ignorable}(?:{ignorable}+|(?<!{_JOINING_CLASS}\u200c))")


def remove_invisible_characters(text: str, offsets: Iterable[int]) -> tuple[str, int]:
    """Return the cleaned text and the number of removed runs that no ordinary program would have inserted.

    `offsets` are those of the ignorable characters in `text`.
    """
    pieces, end, suspicious_count = list[str](), 0, 0
    for match in match_at(_compile_run_pattern(), text, offsets):
        run, before, after = match[0], text[match.start() - 1 : match.start()], text[match.end() : match.end() + 1]
        if _is_spelling(run, before, after):
            continue
        suspicious_count += _is_suspicious(run, before, after)
        is_hyphen = run == "\u00ad" and before.isalpha() and after in ("\n", "\r")  # visible at a line break
        pieces += text[end : match.start()], "-" if is_hyphen else " " if run in _BLANK_FILLERS else ""
        end = match.end()
    return "".join([*pieces, text[end:]]), suspicious_count


def _is_spelling(run: str, before: str, after: str) -> bool:
    if not _SPELLING_CONTROLS.fullmatch(run):
        return False
    if _JOINING_CHARACTER.search(before + after):
        return run != "\u200d" or not _ARABIC_LETTERS.fullmatch(before + after)  # which join by themselves
    if not before or before.isascii():
        return after == "\u20e3"  # a keycap
    category = unicodedata.category(before)
    return category[0] == "S" or category == "Cn" or (run[0] == "\ufe0f" and category[0] == "P")


def _is_suspicious(run: str, before: str, after: str) -> bool:
    is_in_word = before.isalpha() and after.isalpha()
    if _TYPESETTING_CONTROLS.fullmatch(run):
        return is_in_word and "\u00ad" not in run and max(before, after) < "\u0590"
    if not run.strip(_LINE_BREAK_CONTROLS):
        return is_in_word and not _JOINING_CHARACTER.match(before)  # Thai and Khmer delimit words with U+200B
    return before.isalnum() or after.isalnum()
