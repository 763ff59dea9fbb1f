"""Languages with two scripts: Serbian in Cyrillic and Latin, and Chinese in traditional and simplified characters."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from verifier.arrays import Flags
from verifier.text.language import differ
from verifier.text.patterns import lazy
from verifier.text.text import Text
from verifier.text.unicode_tables import read_table

_SAMPLE_LENGTH = 2000  # characters
_MIN_WORD_COUNT = 30
_MIN_TRADITIONAL_RATE = 0.05  # of characters; traditional text has about 0.3
_MIN_RATE_RATIO = 4

_SERBIAN_CYRILLIC = "абвгдђежзијклљмнњопрстћуфхцчџш"
_SERBIAN_LATIN = [*"abvgdđežzijkl", "lj", "m", "n", "nj", *"oprstćufhcč", "dž", "š"]
_TO_LATIN = str.maketrans(
    dict(
        zip(
            _SERBIAN_CYRILLIC + _SERBIAN_CYRILLIC.upper(),
            [*_SERBIAN_LATIN, *map(str.title, _SERBIAN_LATIN)],
            strict=True,
        )
    )
)
_DIGRAPH_IN_CAPITALS = lazy("[ЉЊЏ](?:(?=[Ђ-Я])|(?<=[Ђ-Я].))")
_NON_SERBIAN_LETTERS = "йыьъэюяіѓќ"  # of Russian, Ukrainian, Bulgarian and Macedonian


class Transliteration(NamedTuple):
    source_script: str
    target_script: str
    applies_to: Callable[[Text], bool]
    convert_string: Callable[[str], str]

    def convert_text(self, text: Text) -> Text:
        return text.derived(self.convert_string(text.string)) if self.applies_to(text) else text


def _is_serbian_cyrillic(text: Text) -> bool:
    if text.language_signs.script != "CYRILLIC":
        return False
    sample = text.string[:_SAMPLE_LENGTH].lower()
    return sum(map(sample.count, "јљњћђџ")) > 10 * sum(map(sample.count, _NON_SERBIAN_LETTERS))


def _convert_to_latin(string: str) -> str:
    return _DIGRAPH_IN_CAPITALS.sub(lambda match: match[0].translate(_TO_LATIN).upper(), string).translate(_TO_LATIN)


def _is_chinese(text: Text) -> bool:
    return text.language_signs.script == "CJK" and text.language_signs.language != "japanese"


@cache
def _load_simplifications() -> dict[int, str]:
    return {ord(pair[0]): pair[1] for pair in read_table("simplified_chinese.txt")}


@cache
def _create_traditional_flags() -> Flags:
    flags = np.zeros(max(_load_simplifications()) + 2, bool)
    flags[list(_load_simplifications())] = True
    return flags


def _measure_traditional_rate(text: Text) -> float:
    sample = text.plain.folded[:_SAMPLE_LENGTH]
    return int(np.count_nonzero(_create_traditional_flags().take(sample, mode="clip"))) / len(sample)


def _convert_to_simplified(string: str) -> str:
    return string.translate(_load_simplifications())


_SERBIAN = Transliteration("Serbian Cyrillic", "the Latin alphabet", _is_serbian_cyrillic, _convert_to_latin)
# Simplified texts are converted too, since some characters that they use also have a simplified form.
_CHINESE = Transliteration("traditional characters", "simplified characters", _is_chinese, _convert_to_simplified)


def find_transliteration(texts: Sequence[Text]) -> Transliteration | None:
    """Return the conversion that `texts` need if they write one language in both of its scripts."""
    scripts = {text.language_signs.script for text in texts}
    if "CJK" in scripts:
        rates = [
            _measure_traditional_rate(text) for text in texts if _is_chinese(text) and text.length >= _MIN_WORD_COUNT
        ]
        if rates and max(rates) >= max(_MIN_TRADITIONAL_RATE, _MIN_RATE_RATIO * min(rates)):
            return _CHINESE
    if {"CYRILLIC", "LATIN"} <= scripts and (cyrillic_texts := [*filter(_is_serbian_cyrillic, texts)]):
        longest = max((text.string for text in cyrillic_texts), key=lambda string: (len(string), string))
        signs = Text(_convert_to_latin(longest[:_SAMPLE_LENGTH]), keep_all=True).language_signs
        if not all(differ(signs, text.language_signs) for text in texts):
            return _SERBIAN
    return None
