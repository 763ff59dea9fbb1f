"""Slack's workspace export: users.json, and one JSON array of messages for each channel and day."""

from verifier.formats.conversations.json_values import JsonObject, get_object, get_string
from verifier.formats.conversations.messages import HANDLE_OR_LINK, Message
from verifier.text.patterns import lazy

DAY_FILE_NAME = lazy(r"(?i)\d{4}-\d\d-\d\d\.json")
USER_FILE_NAMES = ("users.json", "org_users.json")
_USER_SUBTYPES = ("", "thread_broadcast", "reply_broadcast", "me_message", "file_share")
_LABELLED_LINK = lazy(r"<https?://[^<>|]+\|((?=[^<>]* )[^<>]+|[^<>./]+)>")  # the label is not itself a URL
_MARKUP = lazy(r"<(?:[@#!]|[a-z]{2,10}:)[^<>]*> ?")


def is_message(record: JsonObject) -> bool:
    return "ts" in record and (record.get("type") == "message" or {"user", "text"} <= record.keys())


def parse_json_message(record: JsonObject) -> Message | None:
    """Return None for a system message or a bot's message."""
    account_id = get_string(record, "user")
    if get_string(record, "subtype") not in _USER_SUBTYPES or record.get("bot_id") or account_id in ("", "USLACKBOT"):
        return None
    names = get_user_names(get_object(record, "user_profile"))
    text = _LABELLED_LINK.sub(r"\1", get_string(record, "text"))
    message = Message(names[0] if names else account_id, text, (), account_id, names)
    message = message.remove_matches(_MARKUP, HANDLE_OR_LINK)
    return message._replace(text=message.text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&"))


def get_user_names(user: JsonObject) -> tuple[str, ...]:
    """Return the real, display and account names of an element of users.json or of a `user_profile`."""
    keys, profile = ("real_name", "display_name", "name"), get_object(user, "profile")
    return tuple(filter(None, (get_string(user, key) or get_string(profile, key) for key in keys)))
