"""Read the messages of JSON chat exports, whichever application wrote them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from verifier.errors import InputError, Unreadable, Warn
from verifier.formats.conversations import discord, slack, telegram
from verifier.formats.conversations.json_values import JsonObject, get_string, load_json
from verifier.formats.conversations.messages import Message
from verifier.formats.corpora.table_columns import column_names, resolve_columns
from verifier.formats.folders import file_named

# The keys under which an export nests its messages. Messages under other keys, such as the one
# that a reply refers to, are copies.
_CONTAINER_KEYS = ("messages", "chats", "left_chats", "list")


def read_json_messages(files: Sequence[Path], encoding: str, warn: Warn) -> list[Message]:
    """Return the messages of one export. If it has several `files`, a damaged one is reported and skipped."""
    messages: list[Message] = []
    for file in files:
        try:
            messages += _read_file(file, encoding)
        except InputError as error:
            if len(files) == 1:
                raise
            warn(Unreadable(error))
    if not slack.DAY_FILE_NAME.fullmatch(files[0].name):
        return messages
    names = {message.account_id: message.aliases for message in messages if message.aliases}
    names |= _read_slack_user_names(files[0], encoding, warn)
    return [
        message._replace(speaker=aliases[0], aliases=aliases) if (aliases := names.get(message.account_id)) else message
        for message in messages
    ]


def _read_file(file: Path, encoding: str) -> list[Message]:
    root = load_json(file, encoding, _convert_object)
    try:
        nodes = list(_find_messages(root))
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    if not nodes and root != []:
        raise InputError(f"{file} holds no messages of a Telegram, Discord or Slack export")
    return [node for node in nodes if node.speaker]


def _convert_object(record: JsonObject) -> object:
    """Replace a message object by a `Message`, which has no speaker if no user wrote it."""
    for application in (slack, telegram, discord):
        if application.is_message(record):
            return application.parse_json_message(record) or Message("", "")
    return record


def _find_messages(node: object) -> Iterator[Message]:
    if isinstance(node, Message):
        yield node
    elif isinstance(node, list):
        for child in node:
            yield from _find_messages(child)
    elif isinstance(node, dict):
        for key in _CONTAINER_KEYS:
            yield from _find_messages(node.get(key))
        yield from _convert_row(node)


def _convert_row(record: JsonObject) -> Iterator[Message]:
    """Yield `record` as a message if it has a text and an author under the keys that a table's columns may have."""
    cells = dict(zip(resolve_columns(tuple(column_names(record))), record.values(), strict=True))
    if (speaker := get_string(cells, "author")) and isinstance(text := cells.get("text"), str):
        yield Message(speaker, text)


def _read_slack_user_names(day_file: Path, encoding: str, warn: Warn) -> dict[str, tuple[str, ...]]:
    """Return each account's names, from the user list beside the channel directories, if there is one."""
    try:
        file = file_named(day_file.absolute().parent.parent, slack.USER_FILE_NAMES)
        users = load_json(file, encoding, dict) if file else []
    except InputError as error:
        warn(f"speakers are named by their message profiles or ids: {error}")
        return {}
    records = [user for user in users if isinstance(user, dict)] if isinstance(users, list) else []
    return {get_string(user, "id"): names for user in records if (names := slack.get_user_names(user))}
