"""Plain-text chat logs with a date and time on each message: WhatsApp, Telegram, Discord and Slack."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from verifier.formats.conversations.messages import BIDI_CONTROLS, Message
from verifier.formats.conversations.turns import MAX_PREAMBLE_LINE_COUNT, Turn, covers_text, find_lines, split_turns
from verifier.text.patterns import lazy
lazy from verifier.formats.conversations import discord, telegram, whatsapp

# Dates are recognized but never interpreted, so field order, calendar and digit script do not matter.
_MARKS = f"[{BIDI_CONTROLS}]{{0,3}}"
_WORD = r"[^\W\d]{2,10}"
_DATE_SEPARATOR = rf"{_MARKS}[./\-年月년월] ?{_MARKS}"
_DATE = (
    rf"(?:{_WORD}\.?,? )?(?:\d{{1,4}}{_DATE_SEPARATOR}\d{{1,2}}{_DATE_SEPARATOR}\d{{1,4}}"
    rf"|\d{{1,2}}\.?[ /-](?:de )?{_WORD}\.?,?[ /-](?:de )?\d{{2,4}}|{_WORD}\.? \d{{1,2}},? \d{{4}})"
)
_TIME = r"\d{1,2}(?:[:.]|\s?h\s?)\d\d(?:[:.]\d\d(?:\.\d{1,6})?)?"
_TIME_SIGNS = (lazy(r":(?<=\d:)\d\d"), lazy(r"\.(?<=\d\.)\d\d"), lazy(r"h[^\S\n]?\d\d"))  # `_TIME` contains one
_DAY_PERIOD = r"[^\d\n\]:–-]{0,16}?"  # "PM", "p. m.", "nachm.", "da tarde", "م"
_ZONE = r"(?:[+-]\d\d:?\d\d)?"
_DATE_TIME = rf"(?:{_DATE}[^\d\n]{{1,16}}{_TIME}|[^\W\d]{{0,3}} ?{_TIME}[^\d\n]{{1,12}}{_DATE})"
_TIMESTAMP = rf"{_DATE_TIME}{_DAY_PERIOD}{_ZONE}"
_SHORT_TIMESTAMP = rf"\d{{1,2}}[./]\d{{1,2}}\.?,? {_TIME}{_DAY_PERIOD}"  # copied from WhatsApp, without a year
_SPEAKER = r"(?P<speaker>[^\s\[].{0,79}?)"
_MIN_ATTRIBUTED_SHARE = 0.25  # of the timestamped lines; the others are system messages


def _parse_whatsapp(turns: Sequence[Turn]) -> Iterator[Message]:
    return whatsapp.parse_turns(turns, has_system_marks=turns[0].header[0].rstrip().endswith(("]", ":")))


def _parse_telegram(turns: Sequence[Turn]) -> Iterator[Message]:
    return (telegram.parse_copied_message(turn.header["speaker"], turn.text) for turn in turns)


def _parse_discord(turns: Sequence[Turn]) -> Iterator[Message]:
    return (discord.parse_text_message(turn.header["speaker"], turn.text) for turn in turns)


class _Layout(NamedTuple):
    header: str  # a regular expression for the start of a message
    parse: Callable[[Sequence[Turn]], Iterator[Message]]
    may_be_heading: bool = False  # whether a diary's dated headings match `header` too


_LAYOUTS = (
    _Layout(rf"{_MARKS}\[{_MARKS}(?:{_TIMESTAMP}|{_SHORT_TIMESTAMP})\]:?\s", _parse_whatsapp),
    _Layout(rf"{_MARKS}{_TIMESTAMP}\s[-–]\s", _parse_whatsapp),
    _Layout(rf"{_MARKS}{_DATE_TIME}(?:\s?[AaPp]\.?\s?[Mm]\.?)?[:,]?\s(?![-–]\s|[AaPp]\.?\s?[Mm]\b)", _parse_whatsapp),
    _Layout(rf"{_SPEAKER},? \[{_TIMESTAMP}\]:?(?:\s|$)", _parse_telegram),
    _Layout(rf"\[{_TIMESTAMP}\] {_SPEAKER}(?: \(pinned\))?\s*$", _parse_discord, may_be_heading=True),
    _Layout(
        rf"{_SPEAKER} — (?:{_DATE_TIME}|[^\d\n]{{0,24}}{_TIME}){_DAY_PERIOD}\s*$", _parse_discord, may_be_heading=True
    ),
)


def parse_chat_log(lines: Sequence[str]) -> list[Message] | None:
    """Return the messages, or None if `lines` are not a chat log."""
    leading_lines = lines[:MAX_PREAMBLE_LINE_COUNT]
    if not (timed_lines := list(find_lines("\n".join(leading_lines), _TIME_SIGNS))):
        return None
    has_banner = discord.has_banner(leading_lines)
    for layout in _LAYOUTS:
        match_header = re.compile(layout.header).match
        if not any(map(match_header, timed_lines)):
            continue
        turns = split_turns(lines, match_header)
        if not has_banner and (len(turns) < 2 or not covers_text(turns, lines)):
            continue
        messages = list(layout.parse(turns))
        speaker_count = len({message.speaker for message in messages})
        if layout.may_be_heading and not has_banner and speaker_count > len(messages) / 2:
            continue
        if len(messages) >= _MIN_ATTRIBUTED_SHARE * len(turns) and speaker_count < max(len(messages), 4):
            return messages
    return None
