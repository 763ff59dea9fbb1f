"""A table with one message in each row, read as a conversation."""

from collections.abc import Iterator

from verifier.formats.conversations.discord import remove_markup
from verifier.formats.conversations.messages import Message, group_by_speaker
from verifier.formats.conversations.whatsapp import remove_placeholders
from verifier.formats.corpora.text_tables import read_table
from verifier.formats.documents.body import Body, ConversationBody
from verifier.formats.documents.source import Source

_UNNAMED_SPEAKER = "unnamed"


def read(source: Source) -> Iterator[Body]:
    rows = read_table(source.path, source.encoding, source.warn, skips_empty=True)
    messages = (Message(row.author or _UNNAMED_SPEAKER, row.text.replace("\r\n", "\n").strip()) for row in rows)
    yield ConversationBody(group_by_speaker(remove_markup(remove_placeholders(message)) for message in messages))
