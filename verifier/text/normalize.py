"""Remove the differences that come from how a text was saved or edited."""

import unicodedata
from collections.abc import Sequence

from verifier.text.character_scan import UNSTABLE, CharacterScan, scan_characters
from verifier.text.composition import convert_to_nfc
from verifier.text.edition import normalize_hyphens, with_plain_letters, without_emphasis, without_entities
from verifier.text.garbling import repaired
from verifier.text.patterns import lazy
from verifier.text.tampering import Tampering, undo_tampering

_LIGATURES = {ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ…"}
_ASCII_SPELLINGS = {
    **dict.fromkeys([chr(code) for code in (*range(9), *range(14, 32), 127)], ""),
    "\r\n": "\n",
    **dict.fromkeys("\r\v\f", "\n"),
    "<nl>": "\n",
    "<new>": "\n\n",
}
_SPELLINGS = {
    **dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u200a\u202f", " "),
    **dict.fromkeys("\x85\u2028", "\n"),
    "\u2029": "\n\n",
    **_LIGATURES,
}
_REPLACEMENTS = [(old[0], old, new) for old, new in (_SPELLINGS | _ASCII_SPELLINGS).items()]
_ASCII_SPECIAL_CHARACTERS = tuple({old[0] for old in _ASCII_SPELLINGS})
_TRAILING_SPACE = lazy(r"\n(?<=[^\S\n]\n)")


def normalize(text: str) -> str:
    """Give NFC text with LF line ends, and no invisible characters, trailing spaces or outer blank space.

    Entities, emphasis, vowel points, homoglyphs and odd letter forms are levelled too. No word is left out.
    """
    return normalize_and_inspect([text])[0][0]


def normalize_and_inspect(texts: Sequence[str]) -> list[tuple[str, Tampering]]:
    """Return the result of `normalize` for each of `texts`, and the tampering that it undid."""
    texts = [repaired(without_entities(text)) for text in texts]
    scans = scan_characters([text for text in texts if not text.isascii()])
    return [_normalize_scanned(text, None if text.isascii() else next(scans)) for text in texts]


def _normalize_scanned(text: str, scan: CharacterScan | None) -> tuple[str, Tampering]:
    """An ASCII `text` has no `scan`."""
    if scan is None:
        tampering, may_compose = Tampering(), False
        special_characters = "".join(filter(text.__contains__, _ASCII_SPECIAL_CHARACTERS))
    else:
        text, tampering = undo_tampering(text, scan)
        special_characters, may_compose = scan.special_characters, bool(scan.union & UNSTABLE)
    text = trimmed(with_plain_letters(without_emphasis(_replace_special_characters(text, special_characters))))
    text = normalize_hyphens(text, special_characters)
    return convert_to_nfc(text) if may_compose else text, tampering


def trimmed(text: str) -> str:
    return ("\n".join(map(str.rstrip, text.split("\n"))) if _TRAILING_SPACE.search(text) else text).strip()


def _replace_special_characters(text: str, special_characters: str) -> str:
    if special_characters:
        for first, spelling, plain in _REPLACEMENTS:
            if first in special_characters:
                text = text.replace(spelling, plain)
    return text
