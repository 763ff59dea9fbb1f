"""Tell a text that is not language from one in a language that we do not know."""

import numpy as np

from verifier.problem import UNKNOWN
from verifier.text.characters import DIGIT
from verifier.text.prose.filler import LOREM_IPSUM, is_lorem_ipsum
from verifier.text.text import Text

_LEFT_OUT_AS = ("numbers", "table", "code", LOREM_IPSUM)
_FEWEST_VOWELS = 0.28  # of letters: random ones have 0.23, and languages in plain Latin letters 0.35 or more
_SAMPLE = 1000


def what_else(text: Text, fewest_words: int) -> str | None:
    """What the text is made of, if that is not language."""
    if text.length < fewest_words:
        words, reason = max((text.left_out_words.get(reason, 0), reason) for reason in _LEFT_OUT_AS)
        return {"table": "a table"}.get(reason, reason) if words >= fewest_words else None
    signs = text.language_signs
    if signs.language not in (UNKNOWN, "latin") and "m ipsum" not in text.string[:_SAMPLE]:
        return None
    kinds = text.plain.kinds
    if 4 * np.count_nonzero(kinds == DIGIT) > len(kinds) or not signs.script:
        return "numbers"
    if not text.string.isascii():
        return None
    middle = text.string[len(text.string) // 2 :]
    if is_lorem_ipsum(text.string) and is_lorem_ipsum(middle):
        return LOREM_IPSUM
    sample = text.string[:_SAMPLE].lower()
    vowels, letters = sum(map(sample.count, "aeiouy")), sum(map(str.isalpha, sample))
    is_unrepeated = vowels < _FEWEST_VOWELS * letters and len(set(sample.split())) > 0.9 * len(sample.split())
    return "random letters" if is_unrepeated else None
