"""Conversations as collections: each speaker is an author, whose messages are joined into a few documents."""

from collections.abc import Sequence
from typing import Literal, NamedTuple
lazy from statistics import median_low

from verifier import limits
from verifier.errors import Unreadable, Warn
from verifier.formats.conversations.chunking import chunk_messages, get_chunk_count_range, sample_messages
from verifier.formats.conversations.messages import Speaker
from verifier.formats.conversations.selection import ALL_SPEAKERS, SpeakerNames, find_speakers, select_speaker
from verifier.formats.corpora.collected import CollectedDocument, texts_by_author
from verifier.problem import Document

_MAX_MESSAGE_LENGTH = 1000  # median characters of the rows of a table of messages
_UNSCORABLE_MESSAGE_LENGTH = 150  # about 30 words
_MIN_MESSAGES_PER_AUTHOR = 10  # mean

type SpeakerMode = Literal["all", "only", "except"]


class SpeakerPolicy(NamedTuple):
    """How the conversations of a collection become documents."""

    names: SpeakerNames = ()
    mode: SpeakerMode = "all"  # which speakers become authors: all, only those in `names`, or all except those
    max_document_count: int | None = None  # that the caller accepts; past it, the rows of a table are joined too

    def filter_speakers(self, speakers: Sequence[Speaker], source_name: object) -> list[Speaker]:
        if self.mode == "all" or not self.names or ALL_SPEAKERS in self.names:
            return list(speakers)
        matches = find_speakers(speakers, self.names)
        if self.mode == "only":
            return matches or [select_speaker(speakers, self.names, source_name)]  # raises, and lists the speakers
        excluded_names = {speaker.name for speaker in matches}
        return [speaker for speaker in speakers if speaker.name not in excluded_names]

    def filter_documents(self, documents: list[CollectedDocument], source_name: object) -> list[CollectedDocument]:
        """Apply `filter_speakers` to the authors of a table or a mailbox."""
        if self.mode == "all" or not self.names or not (authors := texts_by_author(documents)):
            return documents
        speakers = [Speaker(author, messages=texts) for author, texts in authors.items()]
        kept: set[str | None] = {speaker.name for speaker in self.filter_speakers(speakers, source_name)}
        return [document for document in documents if document.author in kept | {None}]


def build_speaker_documents(
    speakers: Sequence[Speaker], max_document_count: int | None, source_name: object, warn: Warn
) -> list[CollectedDocument]:
    """Return each speaker's chunks, with ids such as `Ann/2`. `max_document_count` is the budget for all of them."""
    if len(speakers) > limits.CANDIDATES:
        warn(
            Unreadable(
                f"{source_name} has {len(speakers):,} speakers, past the limit of {limits.CANDIDATES:,}; "
                "those with the least text were passed over"
            )
        )
        speakers = sorted(speakers, key=lambda speaker: -sum(map(len, speaker.messages)))[: limits.CANDIDATES]
    samples = sample_messages([speaker.messages for speaker in speakers], limits.MAX_CONVERSATION_CHARACTERS)
    if (sample_count := sum(map(len, samples))) < (total_count := sum(len(speaker.messages) for speaker in speakers)):
        warn(
            f"{source_name} is past the limit of {limits.MAX_CONVERSATION_CHARACTERS:,} characters of messages, "
            f"so an even sample of {sample_count:,} of its {total_count:,} messages is used"
        )
    count_range = get_chunk_count_range(len(speakers), max_document_count)
    return [
        CollectedDocument(f"{speaker.name}/{number}", speaker.name, Document(chunk))
        for speaker, messages in zip(speakers, samples, strict=True)
        for number, chunk in enumerate(chunk_messages(messages, *count_range), 1)
    ]


def join_message_rows(
    documents: list[CollectedDocument], policy: SpeakerPolicy, source_name: object, warn: Warn
) -> list[CollectedDocument]:
    """Return a table's `documents` joined by author if they are messages that the caller cannot take one by one."""
    authors = texts_by_author(documents)
    if policy.max_document_count is None or not 0 < _MIN_MESSAGES_PER_AUTHOR * len(authors) <= len(documents):
        return documents
    is_past_limit = len(documents) > policy.max_document_count
    max_length = _MAX_MESSAGE_LENGTH if is_past_limit else _UNSCORABLE_MESSAGE_LENGTH * (policy.mode == "only")
    if median_low(len(document.text) for document in documents) >= max_length:
        return documents
    warn(f"{source_name}: the {len(documents):,} rows are short messages, so each author's were joined")
    speakers = [Speaker(author, messages=texts) for author, texts in authors.items()]
    unnamed = [document for document in documents if document.author is None]
    return build_speaker_documents(speakers, policy.max_document_count, source_name, warn) + unnamed
