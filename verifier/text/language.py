"""Name a text's language from its common words, or failing that its script."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from verifier.arrays import Floats, Hashes, Ints
from verifier.problem import UNKNOWN
from verifier.text.analysis import Analysis
from verifier.text.characters import DIGIT, UNSPACED, code_points, fold_letter
from verifier.text.hashing import SpanHasher

_SLOT_SHIFT = np.uint64(47)
_SAMPLED_WORDS, _SAMPLED_LETTERS = 1000, 40
_LEAST_EVIDENCE = 0.17  # running text gives its own language 0.25 to 0.6
_CLEAR_LEAD = 1.4
_LANGUAGE_OF_SCRIPT = frozendict(GREEK="greek", HANGUL="korean", BENGALI="bengali", ARABIC="arabic")
_ONE_SCRIPT = {"HIRAGANA": "CJK", "KATAKANA": "CJK", "KATAKANA-HIRAGANA": "CJK"}
_IS_LETTER = bytes(kind <= UNSPACED and kind != DIGIT for kind in range(256))


class _Lexicon(NamedTuple):
    languages: list[str]
    row_of_slot: Ints
    hashes: Hashes  # by row; row 0 stands for every other word
    weights: Floats  # row × language


class LanguageSigns(NamedTuple):
    """What one text shows of its language."""

    evidence: Floats  # for each language, the weighted share of words that are among its common ones
    script: str
    words: int
    language: str


def _signs(evidence: Floats, script: str, words: int) -> LanguageSigns:
    best = evidence.argmax()
    otherwise = _LANGUAGE_OF_SCRIPT.get(script, UNKNOWN)
    language = _lexicon().languages[best] if evidence[best] >= _LEAST_EVIDENCE else otherwise
    return LanguageSigns(evidence, script, words, language)


@cache
def _lexicon() -> _Lexicon:
    lines = Path(__file__).with_name("common_words.txt").read_text("utf-8").splitlines()
    lists = {language: words for language, *words in map(str.split, lines)}
    vocabulary = ["?", *sorted({word for words in lists.values() for word in words})]
    rows = {word: row for row, word in enumerate(vocabulary)}
    weights = np.zeros((len(vocabulary), len(lists)), np.float32)
    # Multiples of a power of two add up exactly, so a language cannot depend on the batch.
    for column, words in enumerate(lists.values()):
        weights[[rows[word] for word in words], column] = np.linspace(1.2, 0.7, len(words)) * 4096 // 1 / 4096
    lengths = np.array([len(word) for word in vocabulary])
    ends = lengths.cumsum()
    hashes = SpanHasher(code_points("".join(map(fold_letter, "".join(vocabulary))))).spans(ends - lengths, ends)
    row_of_slot = np.zeros(2**64 >> int(_SLOT_SHIFT), np.int16)
    by_weight = weights.sum(axis=1).argsort(kind="stable")  # of two words in one slot, the commoner stays
    row_of_slot[hashes[by_weight] >> _SLOT_SHIFT] = by_weight
    return _Lexicon(list(lists), row_of_slot, hashes, weights)


def read_signs(texts: Sequence[Analysis]) -> list[LanguageSigns]:
    lexicon = _lexicon()
    samples = [text.words[:: len(text.words) // _SAMPLED_WORDS + 1] for text in texts]
    words, sizes, width = np.concatenate(samples), np.array([*map(len, samples)]), len(lexicon.hashes)
    rows = lexicon.row_of_slot.take((words >> _SLOT_SHIFT).view(np.int64), mode="clip").astype(np.intp)
    rows *= lexicon.hashes[rows] == words
    rows += np.arange(0, len(texts) * width, width).repeat(sizes)
    counts = np.bincount(rows, minlength=len(texts) * width).reshape(-1, width).astype(np.float32)
    evidence = counts @ lexicon.weights / np.maximum(sizes, 1)[:, None]
    return [_signs(row, _script(*text.plain[:2]), len(text.words)) for row, text in zip(evidence, texts, strict=True)]


def _script(folded: Ints, kinds: Ints) -> str:
    step = len(folded) // _SAMPLED_LETTERS + 1
    letters = sorted(compress(folded[::step].tolist(), kinds[::step].tobytes().translate(_IS_LETTER)))
    return _get_script_name(letters[len(letters) // 2]) if letters else ""


@cache
def _get_script_name(code: int) -> str:
    script = unicodedata.name(chr(code), "?").split()[0]
    return _ONE_SCRIPT.get(script, script)


def common_language(texts: Sequence[LanguageSigns]) -> str:
    """The language of several texts taken together."""
    if len({text.language for text in texts}) == 1:
        return texts[0].language
    words = sum(text.words for text in texts)
    evidence = sum((text.evidence * text.words for text in texts), np.zeros(1)) / max(words, 1)
    return _signs(evidence, min(text.script for text in texts), words).language


def differ(first: LanguageSigns, second: LanguageSigns) -> bool:
    """Whether two texts are clearly in different languages."""
    if first.language == second.language != UNKNOWN:
        return False
    return first.script != second.script or _is_foreign(first, second) or _is_foreign(second, first)


def _is_foreign(text: LanguageSigns, other: LanguageSigns) -> bool:
    """Whether `text` has a language that `other` is clearly not in."""
    own, others = text.evidence.argmax(), other.evidence.argmax()
    if text.language == UNKNOWN:
        return False
    if other.language == UNKNOWN:
        return bool(other.evidence[own] < text.evidence[own] / 4)
    return bool(
        text.evidence[own] > _CLEAR_LEAD * text.evidence[others]
        and other.evidence[others] > _CLEAR_LEAD * other.evidence[own]
    )
