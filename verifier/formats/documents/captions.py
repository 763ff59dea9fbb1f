"""WebVTT and SubRip. Voice spans, or `Name:` labels on the cues, make the file a conversation."""

import re
from collections.abc import Iterable, Iterator
from html import unescape
from itertools import groupby, pairwise

from verifier import limits
from verifier.formats.conversations.messages import Message, group_by_speaker
from verifier.formats.conversations.transcripts import parse_transcript
from verifier.formats.conversations.turns import split_lines
from verifier.formats.documents.body import LINE, RUBY, Body, ConversationBody
from verifier.formats.documents.source import Source

_SOUND_REASON = "sound description"
# Microsoft Teams does not pad its timestamps, although WebVTT requires it.
_TIMING_LINE = re.compile(r"\s*(?:\d+:){1,2}\d+(?:[.,:]\d+)?\s*-->")
_VOICE = re.compile(r"<v(?:\.[^\s<>]{0,100})?\s+([^<>]{1,100})>")
_RUBY_TEXT = re.compile(r"<r[tp](?:\.[^<>]{0,100})?>([^<]*)(?:</r[tp]>)?")
_TAG = re.compile(r"(?i)</?(?:[cibusv]|ruby|lang|font)(?:[.\s][^<>]{0,200})?>|<[\d:.]{5,14}>|\{\\[^{}]{1,100}\}")
_SOUND = re.compile(r"(\[[^\[\]]*\])")
_SPACED_SOUND = re.compile(r" ?\[[^\[\]]*\]")


def read(source: Source) -> Iterator[Body]:
    cues = list(_split_cues(split_lines(source.text(limits.SOURCE_BYTES).replace("\xa0", " "))))
    if not cues:
        raise ValueError("there is no cue")
    if any(map(_VOICE.search, cues)):
        yield ConversationBody(group_by_speaker(_split_voices(cues)))
        return
    texts = [_remove_markup(cue) for cue in cues]
    if messages := parse_transcript(list(_deduplicate_lines(texts)), source.speaker_names, is_timed=True):
        yield ConversationBody(group_by_speaker(messages))
        return
    body = Body()
    add_cue_lines(body, texts)
    body.add_paragraph(" ".join(_RUBY_TEXT.findall(LINE.join(cues))), RUBY)
    yield body


def add_cue_lines(body: Body, texts: Iterable[str]) -> None:
    """Add the plain `texts` of cues to `body`, with their sound descriptions left out."""
    for line in _deduplicate_lines(texts):
        for index, part in enumerate(_SOUND.split(line)):
            body.add(part, _SOUND_REASON if index % 2 else None)
        body.separate(LINE)


def _split_cues(lines: list[str]) -> Iterator[str]:
    """Yield each cue's payload: the lines from its timing line to the next empty line or cue."""
    starts = [index for index, line in enumerate(lines) if _TIMING_LINE.match(line)]
    for start, end in pairwise([*starts, len(lines)]):
        payload = lines[start + 1 : end]
        if "" in payload:
            payload = payload[: payload.index("")]
        elif end < len(lines) and len(payload) > 1 and (payload[-2].isspace() or payload[-1].strip().isdecimal()):
            payload.pop()  # the next cue's identifier
        yield LINE.join(payload)


def _split_voices(cues: Iterable[str]) -> Iterator[Message]:
    """Text outside a voice span continues the previous voice. Text before the first span has no speaker."""
    spans, speaker = list[tuple[str, str]](), ""
    for cue in cues:
        leading_text, *parts = _VOICE.split(cue)
        spans.append((speaker, leading_text))
        for speaker, text in zip(map(unescape, parts[::2]), parts[1::2], strict=True):
            spans.append((speaker, text))
    voices = {voice for voice, _ in spans if voice}
    for voice, group in groupby(spans, key=lambda span: span[0]):
        if voice or len(voices) == 1:
            text = LINE.join(_deduplicate_lines(_remove_markup(text) for _, text in group))
            yield Message(voice or min(voices), text).remove_matches(_SPACED_SOUND, _SOUND_REASON)


def _remove_markup(cue: str) -> str:
    return unescape(_TAG.sub("", _RUBY_TEXT.sub("", cue)))


def _deduplicate_lines(texts: Iterable[str]) -> Iterator[str]:
    """Yield the non-empty lines. Rolling captions repeat each line in the next cue."""
    lines = filter(None, (line.strip() for text in texts for line in text.splitlines()))
    return (line for line, _ in groupby(lines))
