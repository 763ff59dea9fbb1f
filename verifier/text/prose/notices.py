"""Disclaimers and declarations. They are sentences, so only their stock ideas give them away.

`notices.txt` has the word stems of each idea in many languages.
"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from verifier.text.patterns import any_of, lazy
from verifier.text.prose.cuts import Cut
from verifier.text.prose.lines import Sheet
from verifier.text.prose.sieve import Sieve

_OPENING, _ENDING = 600, 900  # the characters that are searched for a cue
_REACH = 2500
_NEAR_A_CUE = 120  # characters, within which a second idea must stand for the search to go on
_FEWEST_IDEAS = {"disclaimer": 4, "declaration": 3}
_SENTENCE = lazy(
    r"\S(?:[^.!?。！？\n]|[.!?](?=\S|\s[a-z])|\n(?<=[^\n]{45}\n)(?<![:\"”]\n)(?<![^\n]{133}\n)(?!\n))*+[.!?。！？]?"
)
# A disclaimer refers to the message that carries it. A story about a confidential message does not.
_DEMONSTRATIVE = lazy(
    r"(?i)[本此该該这]|この|[이본] |هذ|\b"
    + any_of(
        r"""this these diese\w? ce cet cette présente? est[ea] presente quest[oa] dit deze de[nt][nt][ae] ta ten tej
        niniejsz\w+ t[ae]n?to ez jelen tämä\w* bu эт\w+ данн\w+ настоящ\w+ цей? цьо\w+ αυτ\w+ παρ[όο]ν\w*"""
    )
    + r"\b"
)
_LITERAL_PREFIX = lazy(r"\A(?:\\b)?(\w*(?![?*{]))")  # of a stem, whose alternations are all in parentheses
_UNSPACED_CUES = ("保密", "机密", "機密", "声明", "誤って", "기밀", "수신자")
_Sentence = tuple[int, int, set[int]]  # its start, its end and its ideas


@cache
def _entries() -> list[list[str]]:
    source = Path(__file__).with_name("notices.txt").read_text("utf-8")
    return [entry.split(maxsplit=2) for entry in source.split("\n\n")[1:]]


@cache
def _sieve() -> Sieve:
    return Sieve(cue.replace("~", " ") for cue in _entries()[0][2].split())


class _Idea:
    """Most stems are literal, and substring searches find those much faster than an alternation does."""

    def __init__(self, stems: list[str]) -> None:
        self._literals = [stem for stem in stems if stem.isalpha()]
        sources = [stem for stem in stems if not stem.isalpha()]
        self._patterns = [(_LITERAL_PREFIX.findall(source)[0], lazy(any_of(source))) for source in sources]

    def occurs_in(self, text: str) -> bool:
        return any(map(text.__contains__, self._literals)) or any(
            prefix in text and pattern.search(text) for prefix, pattern in self._patterns
        )


@cache
def _ideas() -> dict[str, list[_Idea]]:
    ideas: dict[str, list[_Idea]] = {}
    for kind, _, stems in _entries()[1:]:
        ideas.setdefault(kind, []).append(_Idea(stems.split()))
    return ideas


def notices(sheet: Sheet) -> list[Cut]:
    text = sheet.text
    ends = text if len(text) <= _OPENING + _ENDING else text[:_OPENING] + text[-_ENDING:]
    cues = _sieve().places(ends)
    if "。" in ends or "다" in ends:
        cues += [at for at in map(ends.find, _UNSPACED_CUES) if at >= 0]
    if not cues:
        return []
    near = ends[max(min(cues) - _NEAR_A_CUE, 0) : max(cues) + _NEAR_A_CUE].lower()
    kinds = [kind for kind, ideas in _ideas().items() if sum(idea.occurs_in(near) for idea in ideas) > 1]
    windows = [(0, len(text))] if len(text) <= 2 * _REACH else [(0, _REACH), (len(text) - _REACH, len(text))]
    return [cut for start, end in windows for kind in kinds for cut in _find(text, start, end, kind)]


def _find(text: str, start: int, end: int, kind: str) -> Iterator[Cut]:
    """Runs of sentences that are dense with the ideas of this kind."""
    ideas = _ideas()[kind]
    window = text[start:end].lower()
    if not ideas[0].occurs_in(window) or sum(idea.occurs_in(window) for idea in ideas) < _FEWEST_IDEAS[kind]:
        return
    runs: list[list[_Sentence]] = [[]]
    misses = 0
    for sentence in _SENTENCE.finditer(text, start, end):
        lowered = sentence[0].lower()
        found = {number for number, idea in enumerate(ideas) if idea.occurs_in(lowered)}
        misses = 0 if found else misses + 1
        if misses > 1:
            runs.append([])
        elif found:
            runs[-1].append((*sentence.span(), found))
    for run in runs:
        dense = [
            index
            for index, (first, last, found) in enumerate(run)
            if len(found) > 1 and last - first < 160 * len(found)
        ]
        if dense:
            first, last = dense[0], dense[-1]
            while last + 1 < len(run) and _is_next(text, run[last], run[last + 1]):
                last += 1
            if first and _is_next(text, run[first - 1], run[first]) and 0 in run[first - 1][2]:
                first -= 1
            found = set().union(*(each for _, _, each in run[first : last + 1]))
            is_self_referring = kind != "disclaimer" or _DEMONSTRATIVE.search(text, run[first][0], run[last][1])
            if 0 in found and len(found) >= _FEWEST_IDEAS[kind] and found & {1, 2} and is_self_referring:
                yield Cut(run[first][0], run[last][1], kind)


def _is_next(text: str, first: _Sentence, second: _Sentence) -> bool:
    """Whether the second follows the first at once, in the same paragraph."""
    between = text[first[1] : second[0]]
    return between in ("", " ", "  ") or (between == "\n" and "\n" in text[first[0] : second[1]].replace("\n", "", 1))
