"""Split the lines of a plain-text conversation at its message headers."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

MAX_PREAMBLE_LINE_COUNT = 80  # the first headers must be within these lines
_MAX_UNATTRIBUTED_SHARE = 0.5


class Turn(NamedTuple):
    header: re.Match[str]
    lines: list[str]  # the rest of the header's line, then the lines before the next header

    @property
    def text(self) -> str:
        return "\n".join(self.lines).strip()


def split_lines(text: str) -> list[str]:
    """Split at CR, LF and CRLF only: the other separators of `str.splitlines` occur inside messages."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")


def find_lines(text: str, patterns: Iterable[re.Pattern[str]]) -> Iterator[str]:
    """Yield each line of `text` in which a match of one of `patterns` ends, once and in no particular order."""
    ends = set()
    for pattern in patterns:
        end = 0
        while match := pattern.search(text, end):
            end = text.find("\n", match.end()) % (len(text) + 1)
            if end not in ends:
                ends.add(end)
                yield text[text.rfind("\n", 0, end) + 1 : end]


def has_several(items: Iterable[object]) -> bool:
    """Return whether two of `items` are true, without consuming more."""
    return len(list(islice(filter(None, items), 2))) == 2


def split_turns(lines: Sequence[str], match_header: Callable[[str], re.Match[str] | None]) -> list[Turn]:
    """Return a turn for each line that `match_header` matches. Lines before the first belong to none."""
    turns: list[Turn] = []
    for line in lines:
        if header := match_header(line):
            turns.append(Turn(header, [line[header.end() :]]))
        elif turns:
            turns[-1].lines.append(line)
    return turns


def get_preamble(turns: Sequence[Turn], lines: Sequence[str]) -> list[str]:
    """Return the non-blank lines before `turns`, which are the last turns of `lines`."""
    return [line for line in lines[: len(lines) - sum(len(turn.lines) for turn in turns)] if line.strip()]


def covers_text(turns: Sequence[Turn], lines: Sequence[str]) -> bool:
    """Return False for prose that only quotes a conversation.

    Most of such a text precedes the `turns` or follows them or, if it has a title, lies between two of them.
    """
    preamble = get_preamble(turns, lines)
    continuation_length = max(map(_count_continuation_characters, turns if preamble else turns[-1:]))
    return sum(map(len, preamble)) + continuation_length <= _MAX_UNATTRIBUTED_SHARE * sum(map(len, lines))


def _count_continuation_characters(turn: Turn) -> int:
    return len(turn.text.partition("\n")[2])
