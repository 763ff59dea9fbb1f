"""Level what an edition chose, where one text is enough to tell: vowel points, letter forms, emphasis, entities."""

import re

from verifier.text.patterns import LETTER, lazy

_ENTITY = lazy(r"&(?:amp;){0,3}(#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|[A-Za-z][A-Za-z0-9]{1,30};)")
_EMPHASIS = {
    "_": lazy(r"(_(?<![A-Za-z0-9_]_)_?)(?![\s_])([^_]{1,1000}+)(?<!\s)\1(?![A-Za-z0-9_])"),
    "*": lazy(r"(\*(?<![A-Za-z0-9*]\*)\*{0,2})(?![\s*])([^*]{1,1000}+)(?<!\s)\1(?![A-Za-z0-9*])"),
    "[": lazy(r"\[([biuBIU])\]([^\[]{1,1000}+)\[/\1\]"),
    "\\": lazy(r"\\(emph|textit|textbf|textsc)\{([^{}]{1,1000}+)\}"),
}
# Hebrew points and cantillation; Arabic vowel marks, Quranic signs and tatweel. Hamza and madda are spelling.
_POINTS = lazy(
    "[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0610-\u061a\u0640\u064b-\u0652\u0656-\u065f\u0670"
    "\u06d6-\u06dc\u06df-\u06e8\u06ea-\u06ed]+"
)
# The pattern is slow, and the rarer marks come only with many of these.
_COMMON_POINTS = "\u05b4\u05b7\u05b8\u05bc\u0591"
_ARABIC_MARKS = "\u0640\u064b\u064c\u064d\u064e\u064f\u0650\u0651\u0652\u0670"
_FINAL_LUNATE = lazy(r"ϲ(?<=\wϲ)(?![\w’'])")
_STRESS = lazy("\u0301(?<=[аеиоуыэюяієїАЕИОУЫЭЮЯ]\u0301)")
# Transcriptions of blackletter and OCR output mark a hyphen with these. The logical operator follows no letter.
_HYPHEN_SIGNS = "¬⸗⹀"
_HYPHEN = lazy(rf"[{_HYPHEN_SIGNS}](?:(?<={LETTER}.)(?=\s|{LETTER})|(?<!¬))")
_SPACED_HYPHEN = lazy(rf" (?<={LETTER} )(?=[{_HYPHEN_SIGNS}]\n)")
_EQUALS_HYPHEN = lazy(rf"=(?<={LETTER}{{2}}=)(?=\n[a-zß-öø-ÿ]{{2}})")
_MIN_EQUALS_HYPHEN_COUNT = 3
_MIN_I_RATE = 0.03  # of characters; Turkish has about 0.11
_DOTTED_I_IN_WORD = lazy(f"İ(?<={LETTER}İ)")
_LETTER_FORMS = {"ϲ": "σ", "Ϲ": "Σ", "ϐ": "β", "ϑ": "θ", "ſ": "s", "ٱ": "ا"}


def without_entities(text: str) -> str:
    """Only with their semicolon: `R&D` and `a=1&copy=2` are meant as they stand."""
    return _ENTITY.sub(_character, text) if "&" in text and ";" in text else text


def _character(entity: re.Match[str]) -> str:
    from html import entities, unescape  # slow to load, and most texts never get here

    return unescape(f"&{entity[1]}") if entity[1][0] == "#" or entity[1] in entities.html5 else entity[0]


def without_emphasis(text: str) -> str:
    for mark, pattern in _EMPHASIS.items():
        if mark in text:
            text = pattern.sub(r"\2", text)
    return text


def normalize_hyphens(text: str, special_characters: str) -> str:
    """Replace `¬`, `⸗` and a recurring line-end `=` with `-`. `text` has no trailing spaces."""
    if special_characters and any(map(special_characters.__contains__, _HYPHEN_SIGNS)):
        text = _HYPHEN.sub("-", _SPACED_HYPHEN.sub("", text))
    if "=" in text and len(_EQUALS_HYPHEN.findall(text)) >= _MIN_EQUALS_HYPHEN_COUNT:
        text = _EQUALS_HYPHEN.sub("-", text)
    return text


def with_plain_letters(text: str) -> str:
    if text.isascii():
        return text
    if "ו" in text and any(map(text.__contains__, _COMMON_POINTS)):
        text = _POINTS.sub("", text)
    if "ل" in text:
        length = len(text)
        for mark in filter(text.__contains__, _ARABIC_MARKS):
            text = text.replace(mark, "")
        if 20 * (length - len(text)) > length:
            text = _POINTS.sub("", text)
    if "ϲ" in text:
        text = _FINAL_LUNATE.sub("ς", text)
    for form, plain in _LETTER_FORMS.items():
        if form in text:
            text = text.replace(form, plain)
    if "\u0301" in text:
        text = _STRESS.sub("", text)
    if "\u0307" in text:
        # The first is İ, lowered by a program that knows no Turkish; the second is İ decomposed.
        text = text.replace("i\u0307", "i").replace("I\u0307", "İ")
    if "İ" in text and _is_turkish_upper_case(text):
        text = text.replace("I", "ı").replace("İ", "i").lower()  # shouting counts as lower case in any event
    return text


def _is_turkish_upper_case(text: str) -> bool:
    """Whether `text` is mostly in capitals made by Turkish rules, where I stands for ı and İ for i.

    A program without those rules turns both into I, and leaves İ only at the start of a word.
    """
    capital_count = text.count("I")
    if text.count("İ") + capital_count <= max(text.count("i") + text.count("ı"), _MIN_I_RATE * len(text)):
        return False
    return 4 * len(_DOTTED_I_IN_WORD.findall(text)) > capital_count
