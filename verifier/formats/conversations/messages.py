"""The records that conversation parsers return, and their grouping by speaker."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from verifier.formats.escape_sequences import remove_escape_sequences
from verifier.problem import Document
from verifier.text.patterns import lazy

ANNOTATION = "transcriber's annotation"
FORWARDED = "forwarded message"
HANDLE_OR_LINK = "handle or link"
PLACEHOLDER = "placeholder or system message"
QUOTED_REPLY = "quoted reply"

BIDI_CONTROLS = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\ufeff"
_DELETE_BIDI_CONTROLS = dict.fromkeys(map(ord, BIDI_CONTROLS))
_NAME_PUNCTUATION = lazy(r"[\s~@.,()\-\u2011]+")
_QUOTE = lazy(r"(?m)^>>> (?s:.*)|^> .*\n?")

type Omissions = tuple[tuple[str, str], ...]  # (reason, text), as in `Document.left_out`


class Message(NamedTuple):
    """One chat message or one turn of a transcript."""

    speaker: str
    text: str
    left_out: Omissions = ()
    account_id: str = ""  # identifies the speaker, where the format has more than a display name
    aliases: tuple[str, ...] = ()  # other names that select the speaker

    def remove_matches(self, pattern: re.Pattern[str], reason: str) -> Message:
        """Return a copy with each match of `pattern` moved from `text` to `left_out`."""
        omissions = tuple((reason, match[0].strip()) for match in pattern.finditer(self.text))
        if not omissions:
            return self
        return self._replace(text=pattern.sub("", self.text), left_out=self.left_out + omissions)

    def remove_text(self, reason: str) -> Message:
        """Return a copy with all of `text` moved to `left_out`."""
        return self._replace(text="", left_out=(*self.left_out, (reason, self.text)))


@dataclass
class Speaker:
    """One participant's non-empty messages, in file order."""

    name: str
    aliases: set[str] = field(default_factory=set)
    messages: list[str] = field(default_factory=list)
    left_out: dict[str, list[str]] = field(default_factory=dict)  # texts by reason

    def join_messages(self) -> Document:
        """Return one document, with a line break between messages."""
        omissions = ((reason, "\n".join(texts)) for reason, texts in self.left_out.items())
        return Document("\n".join(self.messages), omissions)


def group_by_speaker(messages: Iterable[Message]) -> list[Speaker]:
    """Return the speakers that have any text, in order of first appearance and with unique names."""
    speakers: dict[str, Speaker] = {}
    names: dict[str, str] = {}
    for message in messages:
        if message.speaker not in names:
            names[message.speaker] = normalize_name(message.speaker)
        name = names[message.speaker]
        key = message.account_id or name
        if key not in speakers:
            speakers[key] = Speaker(name or key)
        speaker, unquoted = speakers[key], message.remove_matches(_QUOTE, QUOTED_REPLY)
        speaker.aliases.update((name, key, *message.aliases))
        if text := remove_escape_sequences(unquoted.text).strip():
            speaker.messages.append(text)
        for reason, omitted_text in unquoted.left_out:
            speaker.left_out.setdefault(reason, []).append(omitted_text)
    speakers = {key: speaker for key, speaker in speakers.items() if speaker.messages}
    name_counts = Counter(speaker.name for speaker in speakers.values())
    for key, speaker in speakers.items():
        if name_counts[speaker.name] > 1:
            speaker.name = f"{speaker.name} ({key})"
    return list(speakers.values())


def merge_speakers(name: str, speakers: Sequence[Speaker]) -> Speaker:
    """Return one speaker called `name` with the messages of all `speakers`."""
    merged = Speaker(name)
    for speaker in speakers:
        merged.aliases |= speaker.aliases
        merged.messages += speaker.messages
        for reason, texts in speaker.left_out.items():
            merged.left_out.setdefault(reason, []).extend(texts)
    return merged


def merge_by_name(conversations: Iterable[Iterable[Speaker]]) -> list[Speaker]:
    """Return the speakers of several conversations, with those of the same name merged."""
    namesakes: dict[str, list[Speaker]] = {}
    for speakers in conversations:
        for speaker in speakers:
            namesakes.setdefault(speaker.name, []).append(speaker)
    return [merge_speakers(name, speakers) for name, speakers in namesakes.items()]


def normalize_name(name: str) -> str:
    """Remove bidirectional controls, extra white space and the `~` that WhatsApp puts before a non-contact."""
    return " ".join(name.translate(_DELETE_BIDI_CONTROLS).lstrip("~").split())


def fold_name(name: str) -> str:
    """Return a key that ignores letter case, spacing, punctuation and Unicode normalization form."""
    return _NAME_PUNCTUATION.sub("", unicodedata.normalize("NFKC", normalize_name(name)).casefold()) or name
