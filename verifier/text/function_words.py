"""Tell the words that any subject needs from those that may come with one."""

import unicodedata
from functools import cache
from pathlib import Path

from verifier.text.characters import DIGIT, UNSPACED, UPPER, code_points, describe
from verifier.text.text import Span

_ALWAYS_LETTERS = 2
_MOST_LETTERS = 4


def is_function_word(word: Span, language: str, is_widespread: bool) -> bool:
    """Where in doubt, no.

    Nine languages have a full list. In the others the short list of common words counts, and so does a word of
    two letters, or one of up to four that `is_widespread` among the texts at hand.
    """
    text, start, stop = word
    starts, ends, _, is_word = (column[start:stop] for column in text.tokens)
    parts = ["".join(map(chr, text.plain.folded[a:b])) for a, b in zip(starts[is_word], ends[is_word], strict=True)]
    full = _lists("function_words.txt").get(language)
    listed = full or _lists("common_words.txt").get(language, frozenset())
    if listed.issuperset(parts):
        return True
    kinds = text.plain.kinds[starts[0] : ends[-1]]
    if full or DIGIT in kinds or UNSPACED in kinds or (kinds == UPPER).sum() > 1:
        return False
    letters = sum(map(str.isalpha, unicodedata.normalize("NFD", "".join(parts))))  # a Korean syllable has two or three
    return letters <= (_MOST_LETTERS if is_widespread and UPPER not in kinds else _ALWAYS_LETTERS)


@cache
def _lists(name: str) -> dict[str, frozenset[str]]:
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    folded = ("".join(map(chr, describe(code_points(line))[1])) for line in lines)
    return {language: frozenset(words) for language, *words in map(str.split, folded)}
