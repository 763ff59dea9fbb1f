"""Plays in plain text. Speaker labels, scene headings and stage directions are cut, and the speeches stay."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from verifier.text.patterns import UNSPACED, UPPER, any_of, lazy
from verifier.text.prose.cuts import Cut
from verifier.text.prose.lines import Sheet

_DIRECTION_REASON = "stage direction"
_MIN_TURN_COUNT = 6
_MIN_ALTERNATION_RATE = 0.3  # of consecutive labels that name different speakers
_MAX_MEAN_TURN_LENGTH = 1500  # characters
_MAX_SETTING_LENGTH = 2000  # characters between a scene heading and the first speech

_NAME_WORD = rf"{UPPER}[\w'’-]{{0,20}}+"
_TITLE = r"(?:(?:M|M[Rr][Ss]?|M[Ss]|D[Rr]?|M[Mm][Ee]|M[Ll][Ll][Ee]|S[Rr][Aa]?|S[Tt])\. |\d\.? )"
_NAME = (
    rf"{_TITLE}?{_NAME_WORD}(?: (?:(?:de|la|von|van|di|of|and|et|und|y|и) )?(?:{_NAME_WORD}|\d\b)){{0,3}}+"
    rf"|[{UNSPACED}가-힣]{{1,8}}+|[\u05d0-\u06d3]{{2,12}}+(?: [\u05d0-\u06d3]{{2,12}}+)?"
)
_BRACKETED = r"[(\[（](?:[^()\[\]（）\n]|\n(?!\n)){1,1000}+[)\]）]"
# The start of most lines of prose or verse. Rejecting it first is faster than failing to find a name and a delimiter.
_RUNNING_WORDS = (
    r"[\na-zа-я\u0900-\u0965\u0980-\u09e3]|[A-ZА-Я][a-zа-яé']{0,20}+ [a-zа-я]{1,20}+[ ,]++[a-zа-я]"
    rf"|[{UNSPACED}]++[，。、]|[\u05d0-\u06d3]++ [\u05d0-\u06d3]++ [\u05d0-\u06d3]"
)
_LABEL = lazy(
    rf"\n[ \t]*+(?!{_RUNNING_WORDS})"
    rf"(?P<name>{_NAME})(?P<direction>[.,]? ?{_BRACKETED}|, [^\n.:!?]{{1,80}}+(?=[.:]))?"
    r"(?P<delimiter> ?[.:：]?(?=\n)|\. ?[—–-]++| ?:(?=\s)|：|\.(?= )| [—–-](?= )|\t|\u3000|  |(?<=[)\]）])|(?=「))"
)
_HEADING_WORDS = any_of(
    r"""act[eo]? atto ato akt aufzug auftritt szene sc[eè]n[ea]? escena cena cuadro tableau jornada bedrijf toneel
    dějství výstup felvonás jelenet действие явление сцена картина дія ява πράξη σκηνή"""
)
_INTERJECTIONS = any_of("yes yeah no oh ah um uh ok okay well so oui non eh ja nein nee s[iíì] да нет ну ах")
_NON_NAME = lazy(rf"{UPPER}|[IVX]+|(?i:mrs?|ms|dr|mme|sra?|st|{_INTERJECTIONS}|{_HEADING_WORDS}(?: .*)?)")
_ORDINAL = r"(?:\d{1,2}\.?|[^\W\d_]{1,12}\.?)"
_CAST_HEADINGS = any_of("dramatis~person\\w+ characters personnages personen personajes personaggi действующие~лица")
_HEADING = lazy(
    rf"(?im)^[ \t]*+(?:(?:{_HEADING_WORDS}(?: {_ORDINAL})?|{_ORDINAL} {_HEADING_WORDS})"
    rf"(?:[ ,.:—–-]+{_HEADING_WORDS} {_ORDINAL})?(?: ?[.:—–-].{{0,200}})?"
    rf"|{_CAST_HEADINGS} ?[.:]?|第.{{1,3}}[幕场場景].{{0,20}})$"
)
_INLINE_DIRECTION = lazy(_BRACKETED)
_DIRECTION_LINE = lazy(rf"(?m)^[ \t]*+{_BRACKETED}\.?$")
_UNBRACKETED_DIRECTION = lazy(
    rf"(?m)\[[^\[\]\n]{{1,200}}+$|^[ \t]*+(?:(?:Re-e|E)nter (?:(?:an?|the|two|three) )?{UPPER}[^\n!?]{{1,200}}"
    rf"|Ex(?:it|eunt)\b[^\n!?]{{0,80}}"
    r"|(?i:curtain|rideau|vorhang|telón|sipario|занавес)\.?)$"
)


def find_play_apparatus(sheet: Sheet) -> list[Cut]:
    """Return no cuts unless recurring speakers take turns through most of the text."""
    if len(sheet.openers) < _MIN_TURN_COUNT:
        return []
    text = f"\n{sheet.text}"  # a literal prefix makes the search fast; match offsets are one too high
    matches = list(_LABEL.finditer(text))
    if len(matches) < _MIN_TURN_COUNT or len({match["name"] for match in matches}) > len(matches) - 3:
        return []
    if not (labels := _select_labels(matches)) or not _is_play(sheet, labels):
        return []
    label_cuts = [Cut(label.start(), label.end() - 1, "speaker label") for label in labels]
    return [*label_cuts, *_find_headings(sheet.text, label_cuts), *_find_directions(sheet.text, label_cuts)]


def _is_standalone(label: re.Match[str]) -> bool:
    return label.string.startswith("\n", label.end())


def _select_labels(matches: list[re.Match[str]]) -> list[re.Match[str]]:
    """Return the matches in the layout that has the most turns by recurring speakers."""
    layouts = defaultdict(list)
    for match in matches:
        if not _NON_NAME.fullmatch(match["name"]):
            is_upper = match["name"].isupper()
            layouts[is_upper, _is_standalone(match) and not is_upper].append(match)
    candidates = []
    for (is_upper, _), layout in layouts.items():
        layout = layout if is_upper else _remove_short_speeches(layout)
        turn_counts = Counter(match["name"] for match in layout)
        recurring = [match for match in layout if turn_counts[match["name"]] > 1]
        if len(recurring) >= _MIN_TURN_COUNT:
            # A name that occurs once is a label only if it is in capitals and is delimited like the others.
            forms = {(match["delimiter"], _is_standalone(match)) for match in recurring}
            labels = [match for match in layout if (match["delimiter"], _is_standalone(match)) in forms]
            candidates.append((len(recurring) * (1 + is_upper), labels if is_upper else recurring))
    return max(candidates, key=lambda candidate: candidate[0])[1] if candidates else []


def _remove_short_speeches(matches: list[re.Match[str]]) -> list[re.Match[str]]:
    """Drop each match that directly follows a standalone label: it is a speech such as "Yes."."""
    labels: list[re.Match[str]] = []
    for match in matches:
        if not labels or match.start() - labels[-1].end() > 1 or not _is_standalone(labels[-1]):
            labels.append(match)
    return labels


def _is_play(sheet: Sheet, labels: list[re.Match[str]]) -> bool:
    text = sheet.text
    change_count = sum(first["name"] != second["name"] for first, second in pairwise(labels))
    if change_count < _MIN_ALTERNATION_RATE * (len(labels) - 1):
        return False
    turn_counts = Counter(label["name"] for label in labels)
    if 2 * len(turn_counts) > len(labels) or len(text) > _MAX_MEAN_TURN_LENGTH * len(labels):
        return False
    blank_line_count = text.count("\n\n")
    paragraph_count = blank_line_count + 1 if 2 * blank_line_count >= len(labels) else len(sheet.openers)
    is_upper = labels[0]["name"].isupper() and not sheet.is_shouted
    if not is_upper and 6 * len(labels) < paragraph_count:
        return False
    shortfall = len(text) - 2 * (labels[-1].end() - labels[0].start())  # the speeches must span half of the text
    if shortfall > _MAX_SETTING_LENGTH or (shortfall > 0 and not _HEADING.search(text)):
        return False
    if is_upper:
        return True
    # In other letter case, labels resemble short sentences or a form's fields, so more evidence is required.
    direction_count = len(_DIRECTION_LINE.findall(text)) + sum(
        (label["direction"] or ",").endswith((")", "]", "）")) for label in labels
    )
    if direction_count > 2 or _HEADING.search(text):
        return True
    has_stops = all("." in label["delimiter"] or label["direction"] for label in labels)
    return has_stops and 2 * len(labels) >= paragraph_count - len(labels) * _is_standalone(labels[0])


def _find_headings(text: str, labels: list[Cut]) -> Iterator[Cut]:
    """Yield each heading with the cast list and the setting that precede the next speech."""
    starts = [label.start for label in labels]
    for heading in _HEADING.finditer(text):
        index = bisect_left(starts, heading.end())
        is_speech = index and heading.start() - labels[index - 1].end < 2
        if is_speech or heading[0].lstrip()[0].islower():  # the end of a wrapped sentence is in lower case
            continue
        has_setting = index < len(starts) and starts[index] - heading.end() <= _MAX_SETTING_LENGTH
        yield Cut(heading.start(), starts[index] - 1 if has_setting else heading.end(), _DIRECTION_REASON)


def _find_directions(text: str, labels: list[Cut]) -> Iterator[Cut]:
    """A lower-case parenthesis inside a sentence is part of the speech. All other brackets are directions."""
    label_ends = {label.end for label in labels}
    for match in _INLINE_DIRECTION.finditer(text, labels[0].start):
        start, end = match.span()
        preceding = text[max(start - 2, 0) : start].removesuffix(" ")[-1:]
        is_in_sentence = (preceding.isalnum() or preceding == ",") and start - 1 not in label_ends
        if not (is_in_sentence and match[0][0] == "(" and match[0][1].islower()):
            yield Cut(start, end + (not is_in_sentence and text.startswith(".", end)), _DIRECTION_REASON)
    for match in _UNBRACKETED_DIRECTION.finditer(text, labels[0].start):
        yield Cut(*match.span(), _DIRECTION_REASON)
