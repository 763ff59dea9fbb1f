"""Telegram messages: Telegram Desktop's JSON export, and text copied from a chat."""

from verifier.formats.conversations.json_values import JsonObject, get_list, get_string
from verifier.formats.conversations.messages import FORWARDED, HANDLE_OR_LINK, PLACEHOLDER, QUOTED_REPLY, Message
from verifier.text.patterns import lazy

_ENTITY_REASONS = frozendict(
    dict.fromkeys(("mention", "mention_name", "hashtag", "cashtag", "bot_command", "link", "email"), HANDLE_OR_LINK),
    blockquote=QUOTED_REPLY,
    pre="code",
)
_FORWARD_LINE = lazy(
    r"(?i)\[ ?(?:forwarded|переслано|пересланное|weitergeleitet|reenviado|transféré|inoltrato|encaminhad|doorgestuurd)"
)
_BRACKETED_LINES = lazy(r"\A(?:\[[^\n]{1,200}\](?:\n|\Z))+")  # "[In reply to Ann]", "[ Photo ]"


def is_message(record: JsonObject) -> bool:
    return "text" in record and not record.keys().isdisjoint(("from", "from_id", "actor", "action"))


def parse_json_message(record: JsonObject) -> Message | None:
    """Return None for a service message. `text` is a string, or a list of strings and entities."""
    account_id = get_string(record, "from_id")
    name = get_string(record, "from") or account_id  # "from" is null for a deleted account
    if record.get("type") == "service" or not name:
        return None
    text, omissions, follows_omission = "", [], False
    for entity in get_list(record, "text") or [get_string(record, "text")]:
        fields = entity if isinstance(entity, dict) else {"text": entity}
        entity_text = get_string(fields, "text")
        if reason := _ENTITY_REASONS.get(get_string(fields, "type")):
            omissions.append((reason, entity_text))
        else:
            text += entity_text.lstrip(" ") if follows_omission and text.endswith(" ") else entity_text
        follows_omission = reason is not None
    message = Message(name, text, tuple(omissions), account_id)
    if "forwarded_from" in record:
        return message.remove_text(FORWARDED)
    return message.remove_text(PLACEHOLDER) if "via_bot" in record else message


def parse_copied_message(speaker: str, text: str) -> Message:
    """`text` is what follows a `Name, [date time]` header."""
    message = Message(speaker, text)
    if _FORWARD_LINE.match(text):
        return message.remove_text(FORWARDED)
    return message.remove_matches(_BRACKETED_LINES, PLACEHOLDER)
