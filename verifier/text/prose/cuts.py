"""Stretches of a text that are left out, and the text that remains."""

from collections.abc import Iterable
from typing import NamedTuple

from verifier.text.normalize import trimmed
from verifier.text.patterns import UNSPACED, lazy

LINE_NUMBER, TIME_STAMP, QUOTE_MARK = "line number", "time stamp", "quote mark"
_LABELS = (LINE_NUMBER, TIME_STAMP, QUOTE_MARK)  # their lines stay, even if empty
COPIED, REPEATED = "copied", "repeated"
_SPACED_WORD = lazy(rf"[^\W{UNSPACED}][^\s{UNSPACED}<]*")
_UNSPACED_WORD = lazy(f"[{UNSPACED}](?:(?<=[\u0e00-\u17ff]).{{0,3}}|[{UNSPACED}]|)")


class Cut(NamedTuple):
    start: int
    end: int
    reason: str


class Omission(NamedTuple):
    """Something that was left out."""

    reason: str
    text: str

    @property
    def words(self) -> int:
        unspaced = 0 if self.text.isascii() else len(_UNSPACED_WORD.findall(self.text))
        return max(len(_SPACED_WORD.findall(self.text)) + unspaced, 1)


def merged(text: str, cuts: Iterable[Cut]) -> list[Cut]:
    """In order and without overlap. Neighbours with one reason become one cut."""
    found: list[Cut] = []
    for start, end, reason in sorted(cuts):
        last = found[-1] if found else Cut(0, 0, "")
        start = max(start, last.end)
        if reason == last.reason and reason not in _LABELS and not text[last.end : start].strip():
            found[-1] = last._replace(end=max(end, last.end))
        elif start < end:
            found.append(Cut(start, end, reason))
    return found


def apply_cuts(text: str, cuts: Iterable[Cut]) -> tuple[str, list[Omission]]:
    """What remains and what went."""
    cuts = merged(text, cuts)
    starts = [*(cut.start for cut in cuts), len(text)]
    kept = [text[: starts[0]]]
    for (_, end, reason), following in zip(cuts, starts[1:], strict=True):
        piece = text[end:following]
        if reason not in _LABELS:
            before = kept.pop()
            left, right = before.rstrip(), piece.lstrip()
            kept.append(left)
            piece = _seam(before[len(left) :], piece[: len(piece) - len(right)], right) + right
        kept.append(piece)
    return trimmed("".join(kept)), [Omission(reason, text[start:end].strip()) for start, end, reason in cuts]


def _seam(before: str, after: str, following: str) -> str:
    """The blank space that stays where a cut had some on both sides: the larger break."""
    if before.count("\n") > after.count("\n"):
        return before.rstrip(" \t")
    return after or (before if following[:1].isalnum() or not following else "")
