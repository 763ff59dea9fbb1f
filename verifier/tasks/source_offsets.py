"""Map character offsets in a screened text to its source, which has the spelling that the writer used.

Screening transliterates, replaces letters one for one, and deletes passages, in that order.
"""

import operator
import re
from itertools import islice
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from verifier.arrays import Ints
from verifier.text.text import Text
from verifier.text.transliteration import find_transliteration

_CONTEXT_LENGTH = 60  # characters
_MAX_MATCH_COUNT = 50  # for each context


class _Conversion(NamedTuple):
    string: str  # the whole source, transliterated
    offsets: Ints  # in `string`, of each character of the source and of its end


_conversions: WeakKeyDictionary[Text, _Conversion | None] = WeakKeyDictionary()


def locate_range(text: Text, start: int, end: int) -> tuple[str, int, int]:
    """Return the string of `text.source`, and the range in it that became `text.string[start:end]`.

    If the range cannot be found, return `text.string` and the range unchanged.
    """
    conversion = _get_conversion(text)
    shift = _find_shift(text.string, conversion.string if conversion else text.source.string, start, end)
    if shift is None:
        return text.string, start, end
    start, end = start + shift, end + shift
    if conversion:
        start, end = conversion.offsets.searchsorted([start, end]).tolist()
    return text.source.string, start, end


def restore_script(text: Text, offsets: list[int]) -> tuple[str, list[int]]:
    """Return the string of `text.source` and `offsets` in it. `text` must have had no passage deleted."""
    if text is text.source or len(text.string) == len(text.source.string):
        return text.source.string, offsets
    if conversion := _get_conversion(text):
        return text.source.string, conversion.offsets.searchsorted(offsets).tolist()
    return text.string, offsets


def _get_conversion(text: Text) -> _Conversion | None:
    """Return the transliteration from the source's script to that of `text`, or None if the script is the same."""
    source = text.source
    if text is source or text.language_signs.script == source.language_signs.script:
        return None
    if text not in _conversions:
        _conversions[text] = None
        if transliteration := find_transliteration([source, text]):
            codes, inverse = np.unique(source.codes, return_inverse=True)
            lengths = np.array([len(transliteration.convert_string(chr(code))) for code in codes.tolist()])
            offsets = np.append(0, lengths[inverse].cumsum())
            _conversions[text] = _Conversion(transliteration.convert_string(source.string), offsets)
    return _conversions[text]


def _find_shift(screened: str, source: str, start: int, end: int) -> int | None:
    """Return how many characters were deleted from `source` before the offset `start` of `screened`.

    The range is found by its context: literally if possible, and otherwise by the positions of spaces and
    punctuation, which replacing letters keeps. The match with the most equal characters wins.
    """
    if len(screened) == len(source):
        return 0
    left, right = max(start - _CONTEXT_LENGTH, 0), min(end + _CONTEXT_LENGTH, len(screened))
    # A deletion can fall inside the context, so one-sided and shorter contexts are tried too.
    windows = [(left, right), (left, end), (start, right), ((left + start) // 2, (end + right) // 2)]
    min_length = min(end - start + _CONTEXT_LENGTH // 2, len(screened))
    matches = [
        match
        for window_start, window_end in windows
        if window_end - window_start >= min_length
        for match in _match_window(screened, source, window_start, window_end)
    ]
    return max(matches, key=lambda match: match[0])[1] if matches else None


def _match_window(screened: str, source: str, start: int, end: int) -> list[tuple[float, int]]:
    """Return the share of equal characters and the offset shift for each match of `screened[start:end]` in `source`."""
    window, search_end = screened[start:end], max(end + len(source) - len(screened), 0)
    if (index := source.find(window, start, search_end)) >= 0:
        return [(1.0, index - start)]
    pattern = "".join(r"\w" if character.isalpha() else re.escape(character) for character in window)
    matches = islice(re.compile(f"(?=({pattern}))").finditer(source, start, search_end), _MAX_MATCH_COUNT)
    return [
        (sum(map(operator.eq, window, match[1], strict=True)) / len(window), match.start() - start) for match in matches
    ]
