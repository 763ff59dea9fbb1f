"""Join short messages into documents that are long enough to score."""

from collections.abc import Sequence
from itertools import accumulate, groupby
from math import ceil

from verifier import limits
from verifier.sequences import evenly

_TARGET_CHUNK_LENGTH = 3000  # characters
_MIN_CHUNK_LENGTH = 600
_MAX_CHUNK_COUNT = 8  # for each speaker, unless the speakers are few
_TARGET_DOCUMENT_COUNT = 40  # of a background or a training corpus


def get_chunk_count_range(speaker_count: int, max_document_count: int | None) -> tuple[int, int]:
    """Return the minimum and the maximum number of chunks for each of `speaker_count` speakers.

    Validation and `compare` need two texts by an author. A background or a training corpus, for which
    `max_document_count` is None, needs dozens of texts however few its speakers are.
    """
    speaker_count = max(speaker_count, 1)
    if max_document_count is None:
        min_count = max(2, ceil(_TARGET_DOCUMENT_COUNT / speaker_count))
        return min_count, max(min_count, _MAX_CHUNK_COUNT)
    max_count = max(1, min(_MAX_CHUNK_COUNT, max_document_count // speaker_count))
    return min(2, max_count), max_count


def chunk_messages(messages: Sequence[str], min_chunk_count: int, max_chunk_count: int) -> list[str]:
    """Join consecutive `messages` into chunks of about equal length. Little text gives under `min_chunk_count`."""
    offsets = list(accumulate((len(message) + 1 for message in messages), initial=0))
    length = offsets[-1]
    chunk_count = max(length // _TARGET_CHUNK_LENGTH, min(length // _MIN_CHUNK_LENGTH, min_chunk_count), 1)
    chunk_count = max(min(chunk_count, max_chunk_count), 2 * length // limits.DOCUMENT_CHARACTERS + 1)
    groups = groupby(
        range(len(messages)), lambda index: (offsets[index] + offsets[index + 1]) * chunk_count // (2 * length)
    )
    return ["\n".join(messages[index] for index in indices) for _, indices in groups]


def sample_messages(messages_by_speaker: Sequence[Sequence[str]], max_total_length: int) -> list[Sequence[str]]:
    """Return each speaker's messages, thinned evenly for those with the most text, to about `max_total_length`."""
    lengths = [sum(map(len, messages)) for messages in messages_by_speaker]
    remaining_length, max_length = max_total_length, max(lengths, default=0)
    for index, length in enumerate(sorted(lengths)):
        if length > (share := remaining_length // (len(lengths) - index)):
            max_length = share
            break
        remaining_length -= length
    return [
        messages if length <= max_length else evenly(messages, max(len(messages) * max_length // length, 1))
        for messages, length in zip(messages_by_speaker, lengths, strict=True)
    ]
