"""Restore letters that were replaced with look-alikes from another script."""

import re
import unicodedata
from collections import Counter
from functools import cache
from itertools import pairwise

from verifier.text.patterns import LETTER, lazy
from verifier.text.unicode_tables import read_table

# For each script that a text can be restored to, the code points of its basic letters.
_ALPHABETS = frozendict(
    LATIN=range(0x41, 0x7B), CYRILLIC=range(0x400, 0x460), GREEK=range(0x391, 0x3CA), ARMENIAN=range(0x531, 0x587)
)
_WORD = lazy(f"{LETTER}+")
# Symbols such as "Hα" and typing errors mix scripts too, so a few mixed words are no evidence.
_MIN_WORD_COUNT, _SUFFICIENT_WORD_COUNT = 3, 20
_MIN_WORD_SHARE = 0.005


@cache
def _load_classes() -> dict[str, str]:
    return {letter: letters for letters in read_table("homoglyph_classes.txt") for letter in letters}


@cache
def get_script(character: str) -> str:
    """Return the first word of a cased letter's name, such as CYRILLIC or FULLWIDTH, and "" for other characters."""
    return unicodedata.name(character, "").partition(" ")[0] if unicodedata.category(character) in ("Lu", "Ll") else ""


@cache
def _find_homoglyph(letter: str, script: str) -> str | None:
    """Return the letter of `script` that has the shape, case and accents of `letter`."""
    if get_script(letter) in (script, ""):
        return letter
    base, *marks = list(unicodedata.normalize("NFKD", letter))
    for candidate in base + _load_classes().get(base, ""):
        if ord(candidate) in _ALPHABETS[script] and candidate.isupper() == letter.isupper():
            composed = unicodedata.normalize("NFC", candidate + "".join(marks))
            return composed if len(composed) == 1 else None
    return None


def restore_homoglyphs(text: str) -> tuple[str, int]:
    """Return the text with each word in one script, and the number of changed words; or `text` and 0."""
    word_counts = Counter(_WORD.findall(text))
    mixed_words = [word for word in word_counts if not word.isascii() and _is_mixed(word)]
    if len(mixed_words) < _MIN_WORD_COUNT:
        return text, 0
    scripts = _rank_scripts(text)
    evidence_count = sum(_convert_word(word, scripts) is not None for word in mixed_words)
    if evidence_count < max(_MIN_WORD_COUNT, min(_MIN_WORD_SHARE * word_counts.total(), _SUFFICIENT_WORD_COUNT)):
        return text, 0
    restored = {word: _restore_word(word, scripts) for word in word_counts}

    def replace_word(match: re.Match[str]) -> str:
        return restored[match[0]]

    return _WORD.sub(replace_word, text), sum(count for word, count in word_counts.items() if restored[word] != word)


def _is_mixed(word: str) -> bool:
    """Whether neighbouring letters of one case differ in script, or `word` is spelled in mathematical letters."""
    scripts = [*map(get_script, word)]
    if len(set(scripts)) == 1:
        return scripts[0] == "MATHEMATICAL" and len(word) > 3
    return len(word) > 2 and any(
        first_script != second_script and first_script and second_script and first.isupper() == second.isupper()
        for (first, first_script), (second, second_script) in pairwise(zip(word, scripts, strict=True))
    )


def _rank_scripts(text: str) -> list[str]:
    """Sort the scripts by how many letters of `text` each can spell."""
    letter_counts = Counter(text).items()
    return sorted(
        _ALPHABETS, key=lambda script: -sum(n for letter, n in letter_counts if _find_homoglyph(letter, script))
    )


def _convert_word(word: str, scripts: list[str]) -> str | None:
    """Return `word` in the first of `scripts` that has all its letters."""
    for script in scripts:
        letters = [_find_homoglyph(letter, script) for letter in word]
        if all(letters):
            return "".join(filter(None, letters))
    return None


def _restore_word(word: str, scripts: list[str]) -> str:
    """A word in one script changes only if it is spelled wholly in look-alikes of the text's main script."""
    if len(set(map(get_script, word))) == 1:
        return _convert_word(word, scripts[:1]) or word
    return _convert_word(word, scripts) or "".join(_find_homoglyph(letter, scripts[0]) or letter for letter in word)
