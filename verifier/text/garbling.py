"""Letters that an earlier program garbled by decoding them wrongly."""

import re

from verifier.text.patterns import LETTER, GuardedPattern, lazy

# What bytes 0x80 to 0xBF, which continue a UTF-8 character, look like in Windows-1252 and in Latin-1.
_BYTE_OF = {ord(shown): byte for byte in range(0x80, 0xA0) for shown in bytes([byte]).decode("cp1252", "ignore")}
_NEXT = "[\x80-\xbf" + "".join(map(chr, _BYTE_OF)) + "]"
_SEQUENCE = f"[\xc2-\xdf]{_NEXT}|[\xe0-\xef]{_NEXT}{{2}}|[\xf0-\xf4]{_NEXT}{{3}}"
_SEQUENCES = lazy(_SEQUENCE)
_SURE_SIGN = GuardedPattern(f"[ÃÂ][\x80-\xbf]|â[€\x80]|(?:{_SEQUENCE}){{3}}", guard=f"{_NEXT}(?<=[\xc2-\xf4].)")
_LOST_QUOTE = lazy("â€[\ufffd?]?")  # the last byte of ” has no character in Windows-1252
_OPENING = 60  # characters: garbled text in another script shows at once
_MOST_ROUNDS = 3

# Other wrong decodings: the encodings that UTF-8 is taken for, and characters that this brings and prose lacks.
_MISTAKEN = ("mac-roman", "cp1250", "cp1251", "cp437", "cp850")
_HIGH_BYTES = bytes(range(0x80, 0x100))
_SIGNS_ANYWHERE = "√‚Ђ├Ă"
_SIGN_IN_SAMPLE = lazy("[\ufffd\x80-\x9f─-╬∞≤≥∂∑∏∫≠¨¹³¶±¼¾©ѕµÐÎðþÿŒ]")
# Lost letters, signs inside words, or another alphabet seen as Latin-1.
_DAMAGE = lazy(rf"\ufffd|[\x80-\x9f]|[¹³¿¶±¼¾](?<={LETTER}.){LETTER}|[À-ÿ]{{5}}")
_SAMPLE, _LONG_SAMPLE = 500, 5000
_LEAST_DAMAGE = 4


def repaired(text: str) -> str:
    """Undo UTF-8 that was shown as Windows-1252 or Latin-1, as in `cafÃ©`. Nothing is lost that way."""
    for _ in range(_MOST_ROUNDS):
        if text.isascii() or not _SURE_SIGN.search(text if _has_lead(text) else text[:_OPENING]):
            break
        text = _SEQUENCES.sub(_original, text)
        text = _LOST_QUOTE.sub("”", text)
    return text


def _has_lead(text: str) -> bool:
    return "Ã" in text or "Â" in text or ("â" in text and ("€" in text or "\x80" in text))


def _original(shown: re.Match[str]) -> str:
    return shown[0].translate(_BYTE_OF).encode("latin-1").decode("utf-8", "ignore") or shown[0]


def is_garbled(text: str) -> bool:
    """Whether it shows, all through, damage that `repaired` does not undo."""
    if text.isascii():
        return False
    middle = max(len(text) - _SAMPLE, 0) // 2
    sample = text[middle : middle + _SAMPLE]
    if not _SIGN_IN_SAMPLE.search(sample) and not any(map(text.__contains__, _SIGNS_ANYWHERE)):
        return False
    return len(_DAMAGE.findall(sample)) >= _LEAST_DAMAGE or _hides_utf8(text[:_LONG_SAMPLE])


def _hides_utf8(text: str) -> bool:
    """Whether most of its characters beyond ASCII spell UTF-8 in one of `_MISTAKEN`, which real text never does."""
    ascii_count, characters = len(text.encode("ascii", "ignore")), set(text)
    min_count = max(_LEAST_DAMAGE, 0.6 * (len(text) - ascii_count))
    return any(
        # Counting first avoids the codecs' slow handling of characters that they lack.
        sum(map(text.count, characters.intersection(_HIGH_BYTES.decode(encoding, "ignore")))) >= min_count
        and len(text.encode(encoding, "ignore").decode("utf-8", "ignore").encode()) - ascii_count >= min_count
        for encoding in _MISTAKEN
    )
