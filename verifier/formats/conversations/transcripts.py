"""Speaker-labelled transcripts, as distinct from plays, forms and prose with labelled paragraphs."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import compress, takewhile
from typing import NamedTuple
lazy from statistics import median_low

from verifier.formats.conversations.annotations import has_play_heading, has_stage_directions, remove_annotations
from verifier.formats.conversations.messages import Message, fold_name
from verifier.formats.conversations.selection import SpeakerNames
from verifier.formats.conversations.turns import (
    MAX_PREAMBLE_LINE_COUNT,
    Turn,
    covers_text,
    find_lines,
    get_preamble,
    has_several,
    split_turns,
)
from verifier.text.patterns import lazy

_TIME = r"(?P<time>\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?(?:\s?[AaPp][Mm])?)"
_LABEL = (
    r"(?P<speaker>[^\W\d_][^\s:：()\[\]<>*!?,;\"“”«»，。、/=]{0,39}+(?: [^\s:：()\[\]<>*!?,;\"“”«»，。=]{1,20}+){0,4})"
)
_COLON = r"\*{0,2}\s?(?::\*{0,2}(?:\s+|$)|：)"
_QUALIFIER = r"(?: ?[(\[](?P<qualifier>[^()\[\]\n]{1,60})[)\]])?"
_TIME_SIGN = lazy(r":(?<=\d:)\d\d")


class _Layout(NamedTuple):
    header: str  # a regular expression for the start of a turn
    signs: tuple[re.Pattern[str], ...]  # fast patterns, of which every match of `header` contains one


_LAYOUTS = (
    # Zoom's chat log
    _Layout(rf"\s*{_TIME}\s+From\s+(?P<speaker>\S[^:]{{0,60}}?)(?:\s+[Tt]o\s[^:\n]{{1,80}})?{_COLON}", (_TIME_SIGN,)),
    _Layout(rf"\s*(?:[(\[]?{_TIME}[)\]]?\s+)?<[ @+]?(?P<speaker>[^\s<>/!]{{1,30}})> ", (lazy("> "),)),  # IRC
    _Layout(
        rf"\s*+(?:[(\[#]?{_TIME}[)\]#]?\s+(?:[-–] )?|\d{{1,4}}\.?\s+|>> ?|- )?\*{{0,2}}"
        rf"(?:(?P<abbreviation>[QA])\.(?:\s+|$)|(?=[^:：]*+[:：]){_LABEL}{_QUALIFIER}{_COLON})",
        (lazy(":"), lazy("："), lazy(r"\.(?<=[QA]\.)")),
    ),
    _Layout(rf"\s*\[?{_LABEL}\]?,?(?P<gap>\s+(?:[-–|] )?[(\[]?){_TIME}[)\]]?(?:\s*$|{_COLON})", (_TIME_SIGN,)),
    _Layout(rf"\s*[(\[]?{_TIME}[)\]]?\s+(?:[-–] )?{_LABEL}\s*$", (_TIME_SIGN,)),
)
_NAME_PARTICLE = lazy("al|bin|d[aeiu]|del|della|der|el|l[ae]|te[nr]|v[ao]n|y")
_ROLE = lazy(
    r"(?i)(?:interview(?:er(?:in)?|ee)|intervieweur|enquêt(?:eur|rice)|entrevistad(?:ora?|[oa])|intervistat(?:ore|[oa])"
    r"|befragter?|интервьюер|респондент|respondent|participant|moderator|facilitator|researcher|speaker|sprecher"
    r"|locuteur|hablante|spreker|the court|the witness|caller|采访者|受访者)(?:[ _]?\d{1,2}|[ _]\w)?|q"
)
# Labels of paragraphs, form fields and mail headers. They recur in texts by one author.
_NON_SPEAKER_LABEL = lazy(
    r"(?i)(?:note|nb|n\.b\.|p\.?p?\.?s\.?|update|edit|example|warning|tip|hint|step|part|section|chapter|figure|table"
    r"|day|week|level|rule|reason|point|lesson|case|option|theorem|lemma|proof|definition|remark|problem|solution"
    r"|exercise|pros?|cons?|claim|evidence|argument|counterargument|objection|reply|rebuttal|thesis|myth|fact|cause"
    r"|effect|advantages?|disadvantages?|strengths?|weakness(?:es)?|summary|introduction|conclusion|background|aim"
    r"|methods?|results?|analysis|source|quote|translation|input|output|before|after|first|second|third|finally"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|morning|afternoon|evening|from|to|cc|bcc|subject|re|sent|date|time"
    r"|title|author|location|duration|topic|participants|attendees|present|rating|mood|music|verse|chorus|ingredients"
    r"|beispiel|hinweis|anmerkung|these|einwand|von|an|betreff|datum|exemple|remarque|objet|ejemplo|nota|fecha|esempio"
    r"|[ap]\.?m\.?|error|voorbeeld|пример|примечание)(?: [\dIVX.]{1,6})?|.*[说說道曰问問]|گفت.*|قال.*"
)
_SENTENCE_END = lazy(r"[.?!…。？！।؟][\"”’)]?\s*\Z")
_MIN_TURN_COUNT = 4
_MIN_RECURRING_SHARE = 0.6  # of the turns have a label that recurs
# The minimum share of characters in labelled paragraphs, by (has role labels, has a prose preamble).
# An interviewee's answer may run to many paragraphs, of which only the first has a label.
_MIN_LABELLED_SHARES = frozendict({(True, False): 0, (True, True): 0.5, (False, False): 0.4, (False, True): 0.8})
_MIN_SINGLE_SPEAKER_SHARE = 0.9
_MAX_PREAMBLE_LENGTH = 300  # characters of prose before the first turn, unless the labels are roles
_MAX_FIELD_WORD_COUNT = 8
_MIN_WRAPPED_LINE_LENGTH, _MAX_WRAPPED_LINE_LENGTH = 45, 120


def parse_transcript(lines: Sequence[str], names: SpeakerNames = (), is_timed: bool = False) -> list[Message] | None:
    """Return the turns as messages, or None if `lines` are not a transcript.

    A label among `names`, which the user selected, is evidence of a transcript. So is `is_timed`, for subtitle cues.
    """
    keys, leading_lines = frozenset(map(fold_name, names)), lines[:MAX_PREAMBLE_LINE_COUNT]
    allows_phrases = any(line.startswith(name) for name in names if not _is_name(name) for line in leading_lines)
    leading_text = "\n".join(leading_lines)
    lines_by_signs = {signs: list(find_lines(leading_text, signs)) for signs in {layout.signs for layout in _LAYOUTS}}
    for header, signs in _LAYOUTS:
        if len(candidates := lines_by_signs[signs]) < 2:
            continue
        match_header = partial(_match_header, re.compile(header), keys, allows_phrases)
        if not has_several(map(match_header, candidates)):
            continue
        turns = _merge_false_turns(_skip_metadata(split_turns(lines, match_header)), keys)
        if covers_text(turns, lines) and _is_transcript(turns, lines, keys, is_timed):
            return _convert_turns(turns, "\n".join(get_preamble(turns, lines)))
    return None


def is_role_label(name: str) -> bool:
    """Return whether `name`, such as "Speaker 1" or "P2", can mean different people in different files."""
    return re.fullmatch(r"[A-Za-z]\d{0,2}", name) is not None or _ROLE.fullmatch(name) is not None


def _match_header(
    pattern: re.Pattern[str], keys: frozenset[str], allows_phrases: bool, line: str
) -> re.Match[str] | None:
    header = pattern.match(line)
    if header is None or (keys and fold_name(_get_label(header)) in keys):
        return header
    label = _get_label(header)
    return header if (allows_phrases or _is_name(label)) and not _NON_SPEAKER_LABEL.fullmatch(label) else None


def _is_name(label: str) -> bool:
    return all(not word[0].islower() or _NAME_PARTICLE.fullmatch(word) for word in label.split()[1:])


def _get_label(header: re.Match[str]) -> str:
    return header["speaker"] or header["abbreviation"]


def _skip_metadata(turns: list[Turn]) -> list[Turn]:
    """Skip leading fields such as `Project: Harbour Voices`, whose label occurs once and whose value is no sentence."""
    counts = Counter(fold_name(_get_label(turn.header)) for turn in turns)

    def is_field(turn: Turn) -> bool:
        value = turn.lines[0].strip()
        is_short = 0 < len(value.split()) <= _MAX_FIELD_WORD_COUNT and not _SENTENCE_END.search(value)
        return counts[fold_name(_get_label(turn.header))] == 1 and is_short

    return turns[len(list(takewhile(is_field, turns))) :] if max(counts.values()) > 1 else turns


def _merge_false_turns(turns: list[Turn], keys: frozenset[str]) -> list[Turn]:
    """Append a turn to the previous one if its label occurs once and lacks a feature of all the recurring labels.

    So "Said Arthur:" inside a speech is text where the labels are in capitals, are roles, or have times.
    """
    counts = Counter(fold_name(_get_label(turn.header)) for turn in turns)
    is_established = [counts[key] > 1 or key in keys for key in (fold_name(_get_label(turn.header)) for turn in turns)]
    feature_sets = [_get_label_features(turn.header) for turn in compress(turns, is_established)]
    if len(feature_sets) < _MIN_TURN_COUNT:
        return turns
    shared_features, merged = set.intersection(*feature_sets), turns[:1]
    for turn, is_speaker in zip(turns[1:], is_established[1:], strict=True):
        if is_speaker or not shared_features or shared_features & _get_label_features(turn.header):
            merged.append(turn)
        else:
            merged[-1].lines.extend([turn.header.string, *turn.lines[1:]])
    return merged


def _get_label_features(header: re.Match[str]) -> set[str]:
    label = _get_label(header)
    features = {"capitals": label.isupper(), "role": is_role_label(label), "time": _has_time(header)}
    return {feature for feature, is_present in features.items() if is_present}


def _is_transcript(turns: Sequence[Turn], lines: Sequence[str], keys: frozenset[str], is_timed: bool) -> bool:
    labels = [_get_label(turn.header) for turn in turns]
    counts, preamble = Counter(map(fold_name, labels)), get_preamble(turns, lines)
    if any(counts[key] > 1 for key in keys):
        return True
    is_timed = is_timed or _has_timestamps(turns)
    has_roles = len(counts) > 1 and any(_ROLE.fullmatch(label) for label in {*labels})
    if "gap" in turns[0].header.re.groupindex and not is_timed:
        return False
    if len(turns) < _MIN_TURN_COUNT:
        is_recurring_or_role = has_roles or (is_timed and len(counts) < len(turns))
        if preamble or not is_recurring_or_role:
            return False
    elif sum(count for count in counts.values() if count > 1) < _MIN_RECURRING_SHARE * len(turns):
        return False
    if is_timed:
        return True
    has_prose = any(len(line.split()) > _MAX_FIELD_WORD_COUNT and ":" not in line[:30] for line in preamble)
    if has_prose and not has_roles and sum(map(len, preamble)) > _MAX_PREAMBLE_LENGTH:
        return False
    min_share = _MIN_LABELLED_SHARES[has_roles, has_prose] if len(counts) > 1 else _MIN_SINGLE_SPEAKER_SHARE
    if sum(map(_count_labelled_characters, turns)) < min_share * sum(map(len, lines)) or has_play_heading(turns, lines):
        return False
    return has_roles or not (
        _is_form(turns, len(counts)) or _is_fiction(turns) or has_stage_directions(turns, labels, lines)
    )


def _has_timestamps(turns: Sequence[Turn]) -> bool:
    """Return whether most headers have a time. "John 3:16" has none, unless the first such time is under a minute."""
    first_header = turns[0].header
    if first_header.groupdict().get("gap") == " " and re.fullmatch(r"[1-9]\d?:\d\d", first_header["time"]):
        return False
    return 2 * sum(_has_time(turn.header) for turn in turns) > len(turns)


def _has_time(header: re.Match[str]) -> bool:
    return bool(header["time"] or re.fullmatch(_TIME, header.groupdict().get("qualifier") or ""))


def _count_labelled_characters(turn: Turn) -> int:
    """Return the length of the header and of the turn's first paragraph, which may be hard-wrapped."""
    lines = turn.text.partition("\n\n")[0].split("\n")
    wrapped_count = len(list(takewhile(_is_wrapped_line, lines)))
    return turn.header.end() + sum(map(len, lines[: wrapped_count + 1]))


def _is_wrapped_line(line: str) -> bool:
    is_unfinished = len(line) >= _MIN_WRAPPED_LINE_LENGTH or not _SENTENCE_END.search(line)
    return len(line) <= _MAX_WRAPPED_LINE_LENGTH and is_unfinished


def _is_form(turns: Sequence[Turn], label_count: int) -> bool:
    """The values of a form's fields are not sentences: most have figures or, with several fields, few words."""
    values = [turn.text.partition("\n")[0] for turn in turns]
    if 5 * sum(_SENTENCE_END.search(value[-10:]) is not None for value in values) >= len(values):
        return False
    has_figures = 2 * sum(any(map(str.isdigit, value)) for value in values) > len(values)
    return has_figures or (label_count > 2 and median_low(len(value.split()) for value in values) <= 3)


def _is_fiction(turns: Sequence[Turn]) -> bool:
    """A transcript does not put its speeches in quotation marks."""
    return 2 * sum(turn.text.startswith(('"', "“", "„", "«", "「")) for turn in turns) > len(turns)


def _convert_turns(turns: Sequence[Turn], preamble: str) -> list[Message]:
    """Each speaker's first message records `preamble` as left out."""
    messages, seen_keys = [], set()
    for turn in turns:
        label = _get_label(turn.header)
        key = fold_name(label)
        omissions = (("transcript's heading", preamble),) if preamble and key not in seen_keys else ()
        messages.append(remove_annotations(Message(label, turn.text, omissions, key)))
        seen_keys.add(key)
    return messages
