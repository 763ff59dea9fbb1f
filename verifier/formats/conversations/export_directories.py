"""Recognize a directory or zip archive that is one chat export, whose attachments are nobody's messages."""

import re
from pathlib import Path

from verifier import limits
from verifier.errors import InputError
from verifier.formats.conversations import slack
from verifier.formats.files import read_bytes, reading
from verifier.formats.folders import listing
from verifier.formats.suffixes import DOCUMENT_TYPES
from verifier.formats.zip_paths import ZipPath

_SNIFFED_BYTE_COUNT = 1 << 16
_CHAT_JSON_KEYS = re.compile(rb'"(?:messages|chats|personal_information|ts|channel_id|Contents|isBot|global_name)"\s*:')
_DISCORD_MESSAGE_KEYS = re.compile(rb'"author"\s*:\s*\{')
_EXPORT_DIRECTORY_NAME = re.compile(r"(?i)whatsapp|telegram|export")
_WHATSAPP_FILE_NAME = re.compile(r"(?i)(?:_chat|.*whatsapp.*)\.txt")
_TELEGRAM_FILE_NAME = re.compile(r"result\.json|messages\d*\.html")
_TELEGRAM_DIRECTORY_NAME = re.compile(
    "chats|contacts|css|files|images|js|lists|photos|profile_\\w+|stickers|stories|video_files|\\w+_messages"
)


def is_chat_json(file: Path) -> bool:
    """Return whether the start of `file` has a key of a chat export. Other JSON in a directory is metadata."""
    try:
        if not file.is_file():
            return False
        with reading(file), file.open("rb") as stream:
            start = stream.read(_SNIFFED_BYTE_COUNT).replace(b"\0", b"")
    except InputError:  # the reader reports it
        return True
    return bool(_CHAT_JSON_KEYS.search(start) or _DISCORD_MESSAGE_KEYS.search(start))


def find_export_files(directory: Path) -> list[Path]:
    """Return the files that hold the messages if `directory` is a chat export, and otherwise []."""
    try:
        subdirectories, files = listing(directory)
        for find_files in (_find_slack_files, _find_discord_files, _find_telegram_files, _find_whatsapp_files):
            if export_files := find_files(subdirectories, files):
                is_lone_file = len(files) == 1 and not subdirectories
                return [] if is_lone_file and _may_be_author_directory(directory) else export_files
    except InputError:  # it is reported when the directory is read as an ordinary one
        return []
    return []


def _may_be_author_directory(directory: Path) -> bool:
    """`Ann/whatsapp.txt` is one of Ann's documents, unless `Ann` is an archive or all that an archive holds."""
    if directory.suffix.lower() == ".zip" or _EXPORT_DIRECTORY_NAME.search(directory.name):
        return False
    return not isinstance(directory, ZipPath) or len(listing(directory.parent)[0]) > 1


def _find_slack_files(subdirectories: list[Path], files: list[Path]) -> list[Path]:
    """The directory is a workspace or one of its channels."""
    if any(file.name.lower() in (*slack.USER_FILE_NAMES, "channels.json") for file in files):
        files = [file for channel in subdirectories for file in listing(channel)[1]]
    elif subdirectories or any(file.suffix.lower() != ".json" for file in files):
        return []
    return [file for file in files if slack.DAY_FILE_NAME.fullmatch(file.name)]


def _find_discord_files(subdirectories: list[Path], files: list[Path]) -> list[Path]:
    """The directory is an account's data package, or its `messages` directory."""
    by_name = {subdirectory.name.lower(): subdirectory for subdirectory in subdirectories}
    if {"account", "messages"} <= by_name.keys():
        subdirectories, files = listing(by_name["messages"])
    if all(file.name != "index.json" for file in files):
        return []
    return [file for channel in subdirectories for file in listing(channel)[1] if file.name == "messages.json"]


def _find_telegram_files(subdirectories: list[Path], files: list[Path]) -> list[Path]:
    is_export = all(_TELEGRAM_FILE_NAME.fullmatch(file.name) for file in files) and all(
        _TELEGRAM_DIRECTORY_NAME.fullmatch(subdirectory.name) for subdirectory in subdirectories
    )
    if not is_export:
        return []
    return [file for file in files if file.suffix == ".json"] or sorted(files, key=lambda file: (len(file.name), file))


def _find_whatsapp_files(subdirectories: list[Path], files: list[Path]) -> list[Path]:
    """There is one chat log, and it names every other document as an attachment."""
    logs = [file for file in files if _WHATSAPP_FILE_NAME.fullmatch(file.name)]
    if subdirectories or len(logs) != 1:
        return []
    documents = [file for file in files if file != logs[0] and file.suffix.lower() in DOCUMENT_TYPES]
    log = read_bytes(logs[0], limits.MAX_CHAT_LOG_BYTES) if documents else b""
    return logs if all(file.name.encode(errors="replace") in log for file in documents) else []
