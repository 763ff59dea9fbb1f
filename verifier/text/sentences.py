"""Where paragraphs and sentences begin."""

from functools import cache

import numpy as np

from verifier.arrays import Flags, Hashes, Ints
from verifier.text.characters import DIGIT, LOWER, UPPER
from verifier.text.copies import is_among
from verifier.text.text import Text

_WIDEST_WRAP = 132
_FULL_LINE = 0.85  # of the width, counting the next line's first word
_ABBREVIATIONS = "mr mrs ms dr prof st vs sr sra srta dña dhr mevr mw ir drs bijv blz κ κα"
_STOPS = "!?。！？؟।"


def paragraph_starts(text: Text) -> Flags:
    """For each token, whether it opens a paragraph: after any line break but those of hard-wrapped lines."""
    starts = text.positions.take(text.tokens.starts)
    opens = np.zeros(len(starts), bool)
    opens[:1] = True
    breaks = (text.codes == ord("\n")).nonzero()[0]
    if len(breaks) and len(starts):
        widths = np.diff(breaks, prepend=-1, append=len(text.codes)) - 1
        width = np.sort(widths)[len(widths) * 19 // 20]
        following = starts.searchsorted(breaks).clip(max=len(starts) - 1)
        next_word = (text.tokens.ends - text.tokens.starts).take(following)
        is_wrapped = (widths[:-1] + 1 + next_word > _FULL_LINE * width) & (width <= _WIDEST_WRAP)
        opens[following[~is_wrapped | (widths[:-1] == 0)]] = True
    return opens


def sentence_starts(text: Text, paragraphs: Flags) -> Flags:
    """For each word, whether it opens a sentence.

    It does in a new paragraph, and after a stop unless it is in lower case. A Spanish ¿ or ¡ between
    the two changes nothing. In Greek ; is a stop. The dot of an initial, a title or a decimal is none.
    """
    starts, ends, hashes, is_word = text.tokens
    codes, kinds = text.plain.folded.take(starts), text.plain.kinds.take(starts)
    is_stop = _is_any(codes, _STOPS + (";" if text.language_signs.script == "GREEK" else ""))
    dots = (codes[1:-1] == ord(".")).nonzero()[0] + 1
    before, after = dots - 1, dots + 1
    is_initial = (kinds[before] == UPPER) & (ends[before] - starts[before] == 1) & (codes[before] != ord("i"))
    is_decimal = (kinds[before] == DIGIT) & (kinds[after] == DIGIT)
    is_stop[dots[~(is_initial | is_decimal | is_among(hashes[before], _abbreviations()))]] = True

    words = is_word.nonzero()[0]
    has_capitals = (kinds == UPPER).any()
    opens: Flags = _any_since_last(is_stop, words) & ((kinds.take(words) != LOWER) | ~has_capitals)
    return opens | _any_since_last(paragraphs, words)


def words_opening(text: Text, token_flags: Flags) -> Flags:
    """Move flags from tokens to the first word at or after each."""
    return _any_since_last(token_flags, text.tokens.is_word.nonzero()[0])


def _any_since_last(flags: Flags, words: Ints) -> Flags:
    return np.diff(flags.cumsum().take(words), prepend=0) > 0


def _is_any(codes: Ints, characters: str) -> Flags:
    found: Flags = (codes == np.array([[ord(character)] for character in characters], codes.dtype)).any(axis=0)
    return found


@cache
def _abbreviations() -> Hashes:
    return np.sort(Text(_ABBREVIATIONS).words)
