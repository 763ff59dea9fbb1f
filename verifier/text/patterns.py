"""Regular expressions that are compiled on first use, and ways to avoid trying one at every offset of a text.

`re` scans for a literal prefix several times faster than for a character class, and for a character class several
times faster than it tries any other pattern.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any, cast

UPPER = "[" + "".join(filter(str.isupper, map(chr, range(0x560)))) + "]"
LETTER = r"[^\W\d_]"
YEAR = r"[12](?<!\d\d)(?:(?<=1)[5-9]|(?<=2)0)\d\d(?!\d)"  # 1500 to 2099
UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"  # ranges for a character class


class _Lazy:
    def __init__(self, source: str) -> None:
        self._source = source

    def __getattr__(self, name: str) -> Any:
        value = getattr(re.compile(self._source), name)
        setattr(self, name, value)
        return value


def lazy(source: str) -> re.Pattern[str]:
    return cast(re.Pattern[str], _Lazy(source))


class GuardedPattern:
    """A slow pattern with a fast `guard` pattern, which must be found in every string in which `source` is found."""

    def __init__(self, source: str, *, guard: str) -> None:
        self._pattern, self._guard = lazy(source), lazy(guard)

    def search(self, string: str) -> re.Match[str] | None:
        return self._guard.search(string) and self._pattern.search(string)

    def findall(self, string: str) -> list[Any]:
        return self._pattern.findall(string) if self._guard.search(string) else []


def match_at(pattern: re.Pattern[str], text: str, offsets: Iterable[int]) -> Iterator[re.Match[str]]:
    """Yield what `pattern.finditer(text)` does, given ascending `offsets` that include the start of every match."""
    end = 0
    for offset in offsets:
        if offset >= end and (match := pattern.match(text, offset)):
            end = match.end()
            yield match


def any_of(words: str) -> str:
    """A pattern for any of these blank-separated patterns, in which `~` stands for blank space."""
    return "(?:" + "|".join(words.split()).replace("~", r"\s+") + ")"
