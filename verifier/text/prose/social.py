"""Handles, hashtags and links: they identify an addressee or a topic, not the writer."""

import re
from collections.abc import Iterator

from verifier.text.patterns import UNSPACED, lazy, match_at
from verifier.text.prose.cuts import Cut
from verifier.text.prose.lines import Sheet

# `\w` excludes combining marks, which Indic scripts and Thai need.
_SPACED_NAME = rf"(?:[^\W{UNSPACED}]|[\u0900-\u0963\u0966-\u0dff\u200c]){{2,100}}+"
# In a script without spaces, only a delimiter shows where the name ends.
_NAME = rf"(?:[\w{UNSPACED}]{{2,40}}+(?<=[{UNSPACED}])(?![^\s:：#])|{_SPACED_NAME})"
# A marker follows whitespace, punctuation or a script without spaces. `C#` and `f@#k` contain none.
_BEFORE_MARKER = rf"(?<![^\W{UNSPACED}].)(?<![@#$%&*/=].)"
_HANDLE = lazy(rf"@{_BEFORE_MARKER}(?!\d+(?:[ap]m|h|k|ish)?\b){_NAME}(?:[.@-][a-z\d_]{{1,40}}+){{0,4}}+(?:#\d{{4}})?")
_HASHTAG = lazy(rf"#{_BEFORE_MARKER}(?=[\d_]{{0,8}}[^\W\d_]){_NAME}(?:#(?<=[{UNSPACED}].))?")
_PLATFORM_MENTION = lazy(r"<[@#!][!&]?\w{1,30}(?:\|[^<>\n]{1,80})?>")
_HAS_REDDIT_NAME = lazy(r"/(?<=[ur]/)")
_REDDIT_NAME = lazy(r"(?<![\w/])/?[ur]/[A-Za-z][\w-]{2,20}")

_URL_CHARACTER = rf"[^\s<>\"“”«»‘’()\[\]{{}}|،؛\u2014\u3000-\u303f\uff00-\uffef{UNSPACED}]"
_URL_TAIL = rf"(?:{_URL_CHARACTER}|\({_URL_CHARACTER}{{1,100}}\)){{1,2000}}(?<![.,;:!?'*-])"
_URL = lazy(rf"(?:(?:https?|ftp|HTTPS?|Https?)://|www\.){_URL_TAIL}")
_TOP_LEVEL_DOMAIN = r"\.(?:com|org|net|edu|gov|info|io|co|ly|be|me|gl|gg|tv|eu|uk|de|fr|nl|ru|jp|cn|br)/"
_MAX_HOST_LENGTH = 101
_HAS_BARE_URL = lazy(_TOP_LEVEL_DOMAIN)
_BARE_URL = lazy(rf"(?<![\w./@-])[a-z\d][a-z\d.-]{{0,{_MAX_HOST_LENGTH - 1}}}?{_TOP_LEVEL_DOMAIN}{_URL_TAIL}")


def find_handles_and_hashtags(sheet: Sheet) -> list[Cut]:
    """Return a cut for each `@handle`, `u/name` and `#hashtag`. `#1` and `@5pm` are prose."""
    text, signs, cuts = sheet.text, sheet.signs, []
    if "<@" in signs or "<#" in signs:
        cuts += [Cut(*match.span(), "handle") for match in _PLATFORM_MENTION.finditer(text)]
    if "@" in signs:
        for match in _HANDLE.finditer(text):
            start, end = match.span()
            is_vocative = (not start or text[start - 1] == "\n") and text.startswith((": ", ", "), end)
            cuts.append(Cut(start, end + is_vocative, "handle"))
    if "#" in signs:
        cuts += [Cut(*match.span(), "hashtag") for match in _HASHTAG.finditer(text)]
    if "/" in signs:
        cuts += [Cut(*match.span(), "handle") for match in _find_around(_REDDIT_NAME, text, _HAS_REDDIT_NAME, 2)]
    return cuts


def find_links(sheet: Sheet) -> list[Cut]:
    """Return a cut for each URL, with or without its scheme."""
    text, signs, matches = sheet.text, sheet.signs, list[re.Match[str]]()
    if "://" in signs or "www" in text:
        matches += _URL.finditer(text)
    if "/" in signs:
        matches += _find_around(_BARE_URL, text, _HAS_BARE_URL, _MAX_HOST_LENGTH)
    return [Cut(*match.span(), "link") for match in matches]


def _find_around(pattern: re.Pattern[str], text: str, sign: re.Pattern[str], distance: int) -> Iterator[re.Match[str]]:
    """Yield the matches of `pattern`, each of which starts at most `distance` characters before a match of `sign`."""
    offsets = {offset for each in sign.finditer(text) for offset in range(each.start() - distance, each.start())}
    return match_at(pattern, text, sorted(offsets))
