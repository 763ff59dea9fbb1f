"""Lines in a form that is the same wherever a template was filled in."""

from verifier.text.patterns import lazy
from verifier.text.prose.lines import STOPS

LONGEST_LINE = 160
_EDGE_LINES = 4
_ENDINGS = (*STOPS, ",", ":")
_NUMBER = lazy("[0-9][0-9]*")  # twice as quick as \d+


def form_of(line: str) -> str:
    return _NUMBER.sub("0", line.strip())


def edge_lines(text: str) -> dict[str, tuple[int, int]]:
    """The place of each short line at the start and end, by its form. Greetings are too short to be among them."""
    spans, start, end = [], 0, len(text)
    for _ in range(_EDGE_LINES):
        stop = text.find("\n", start, start + LONGEST_LINE)
        if stop < 0:
            break
        spans.append((start, stop))
        start = stop + 1
    for _ in range(_EDGE_LINES):
        stop = text.rfind("\n", max(end - LONGEST_LINE, start), end)
        if stop < 0:
            break
        spans.append((stop + 1, end))
        end = stop
    return {form_of(line): span for span in spans if _is_long(line := text[span[0] : span[1]])}


def _is_long(line: str) -> bool:
    gaps = line.count(" ") if " " in line or line.isascii() else len(line) // 3
    return gaps >= (5 if line.endswith(_ENDINGS) else 2)
