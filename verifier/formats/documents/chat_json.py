"""A JSON export of Telegram, Discord or Slack."""

from collections.abc import Iterator

from verifier.formats.conversations.json_exports import read_json_messages
from verifier.formats.conversations.messages import group_by_speaker
from verifier.formats.documents.body import Body, ConversationBody
from verifier.formats.documents.source import Source


def read(source: Source) -> Iterator[Body]:
    yield ConversationBody(group_by_speaker(read_json_messages([source.path], source.encoding, source.warn)))
