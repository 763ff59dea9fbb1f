"""Plain text."""

from collections.abc import Iterator

from verifier import limits
from verifier.errors import InputError
from verifier.formats.conversations.plain_text import parse_conversation
from verifier.formats.documents.body import Body, ConversationBody, Verbatim
from verifier.formats.documents.source import Source
from verifier.formats.files import read_text, require_document

_SIGNATURES = {"%PDF-": ".pdf", "{\\rtf": ".rtf"}  # these can decode as text


def read(source: Source) -> Iterator[Body]:
    text = read_text(source.path, source.encoding, limits.MAX_CHAT_LOG_BYTES)
    for signature, suffix in _SIGNATURES.items():
        if text.startswith(signature):
            raise InputError(f"{source.path} is a {suffix} file under another name; rename it")
    speakers = parse_conversation(text, source.speaker_names)
    yield Verbatim(require_document(text, source.path)) if speakers is None else ConversationBody(speakers)
