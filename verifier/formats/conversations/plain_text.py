"""Recognize a conversation in plain text."""

from verifier.formats.conversations.messages import Speaker, group_by_speaker
from verifier.formats.conversations.selection import SpeakerNames
from verifier.formats.conversations.turns import MAX_PREAMBLE_LINE_COUNT, find_lines, has_several, split_lines
from verifier.formats.escape_sequences import remove_escape_sequences
from verifier.text.patterns import lazy
lazy from verifier.formats.conversations.chat_logs import parse_chat_log
lazy from verifier.formats.conversations.transcripts import parse_transcript

_MAX_HEADER_LENGTH = 110
# One pattern for each literal prefix, which is much faster than their alternation.
_HEADER_SIGNS = (
    lazy(":"),
    lazy("："),
    lazy(r"\n(?=[\s\dQA<])(?:[^\S\n]*+(?:\d++[^\S\n]++)?[QA]\.|<\S+> )"),
    lazy(r"\](?<=\d[.h]\d\d\])"),
    lazy(r"-(?<=\d[.h]\d\d -)"),
)


def parse_conversation(text: str, names: SpeakerNames = ()) -> list[Speaker] | None:
    """Return the speakers of a chat log or a transcript, or None for any other text."""
    leading_lines = text.split("\n" if "\n" in text else "\r", MAX_PREAMBLE_LINE_COUNT)[:MAX_PREAMBLE_LINE_COUNT]
    prefixes = "\n".join(["", *[line[:_MAX_HEADER_LENGTH] for line in leading_lines if line]])
    if not has_several(find_lines(prefixes, _HEADER_SIGNS)):
        return None
    lines = [line.rstrip(" \t") for line in split_lines(remove_escape_sequences(text).replace("\xa0", " "))]
    messages = parse_chat_log(lines) or parse_transcript(lines, names)
    return None if messages is None else group_by_speaker(messages)
