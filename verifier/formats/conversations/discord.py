"""Discord messages: DiscordChatExporter's JSON and text, the API's objects, and an account's data package."""

import re
from collections.abc import Sequence

from verifier.formats.conversations.json_values import JsonObject, get_list, get_object, get_string
from verifier.formats.conversations.messages import HANDLE_OR_LINK, PLACEHOLDER, Message
from verifier.text.patterns import lazy

_ACCOUNT_OWNER = "account owner"  # a data package holds one user's messages, and does not name the user in them
_USER_MESSAGE_TYPES = ("", "Default", "Reply", "0", "19")
_MARKUP = lazy(r"<(?:@[!&]?\d+|#\d+|a?:\w{1,64}:\d+|t:\d+(?::\w)?|https?://[^\s<>]+)> ?")
_DISCRIMINATOR = lazy(r"#\d{4}$")
_SECTIONS = lazy(r"(?ms)^\{(?:Attachments|Embed|Reactions|Stickers|Forwarded Message)\}$.*")
_FOOTER = lazy(r"(?m)^={20,}\s*\nExported [^\n]*\n={20,}\s*\Z")
_SYSTEM_MESSAGE = lazy(
    r"(?:Pinned a message|Joined the server|Left the group|Started a (?:thread|call(?: that lasted .*)?)"
    r"|(?:Added|Removed) .{1,80} (?:to|from) the group|(?:Added|Removed) a recipient|Changed the channel (?:icon|name))"
    r"\.|Changed the channel name: .*"
)


def has_banner(lines: Sequence[str]) -> bool:
    """Return whether `lines` start with DiscordChatExporter's preamble."""
    first_lines = [line for line in lines if line.strip()][:2]
    return len(first_lines) == 2 and first_lines[0].startswith("=" * 20) and first_lines[1].startswith("Guild:")


def is_message(record: JsonObject) -> bool:
    return ("content" in record and isinstance(record.get("author"), dict)) or {"Contents", "Timestamp"} <= {*record}


def parse_json_message(record: JsonObject) -> Message | None:
    """Return None for a system message or a bot's message."""
    if "Contents" in record:
        return remove_markup(Message(_ACCOUNT_OWNER, get_string(record, "Contents")))
    author = get_object(record, "author")
    if get_string(record, "type") not in _USER_MESSAGE_TYPES or author.get("isBot") or author.get("bot"):
        return None
    name = get_string(author, "name", "username", "nickname", "id")
    aliases = get_string(author, "nickname", "global_name"), f"{name}#{get_string(author, 'discriminator')}"
    message = Message(name, get_string(record, "content"), (), get_string(author, "id"), aliases)
    for user in get_list(record, "mentions"):  # the exporter writes a mention as "@" and a name, which may have spaces
        if isinstance(user, dict) and (mention := get_string(user, "nickname", "name")):
            message = message.remove_matches(re.compile(f"@{re.escape(mention)} ?"), HANDLE_OR_LINK)
    return remove_markup(message)


def parse_text_message(speaker: str, text: str) -> Message:
    """`text` is what follows a `[date time] name` header."""
    message = Message(speaker, _FOOTER.sub("", text), aliases=(_DISCRIMINATOR.sub("", speaker),))
    message = remove_markup(message.remove_matches(_SECTIONS, PLACEHOLDER))
    return message.remove_text(PLACEHOLDER) if _SYSTEM_MESSAGE.fullmatch(message.text.strip()) else message


def remove_markup(message: Message) -> Message:
    """Remove mentions, custom emoji, timestamps and links in Discord's `<...>` notation."""
    return message.remove_matches(_MARKUP, HANDLE_OR_LINK)
