"""One mail message (RFC 5322 and MIME)."""

import codecs
import email
import email.policy
import re
from collections.abc import Iterator
from email.headerregistry import HeaderRegistry
from email.message import EmailMessage
from email.utils import parseaddr
from typing import Any, cast

from verifier import limits
from verifier.formats.documents.body import LINE, PARAGRAPH, Body, Verbatim
from verifier.formats.documents.charsets import decode_declared
from verifier.formats.documents.source import Source, TooDeepError
from verifier.formats.files import decoded

_HEADERS = ("From", "To", "Cc", "Date", "Subject")
_HEADER_REGISTRY = HeaderRegistry()  # decodes RFC 2047 words
_LONGEST_HEADER = 2000  # the parser takes quadratic time over some
_NAME_AND_ADDRESS = re.compile(r"([^<>]*)<\s?([^\s<>]+)\s?>")


def read(source: Source) -> Iterator[Body]:
    message = parse(source.data(limits.MARKUP_BYTES).removeprefix(codecs.BOM_UTF8))
    body, (name, address) = body_of(message, source), sender(message)
    body.writer = address or name or None
    yield body


class _Policy(email.policy.EmailPolicy):
    def header_fetch_parse(self, name: str, value: str) -> Any:
        return super().header_fetch_parse(name, value[:_LONGEST_HEADER].rstrip())  # "base64 " is not decoded


def parse(data: bytes) -> EmailMessage:
    return email.message_from_bytes(data.lstrip(), policy=cast("email.policy.Policy[EmailMessage]", _Policy()))


def sender(message: EmailMessage) -> tuple[str, str]:
    """The name and the address."""
    raw_value = next((str(value) for name, value in message.raw_items() if name.lower() == "from"), "")
    # Mail programs write commas and other special characters into the name without quoting it.
    if match := _NAME_AND_ADDRESS.match(" ".join(raw_value[:_LONGEST_HEADER].split())):
        return str(_HEADER_REGISTRY("subject", match[1])).strip(' "'), match[2].lower()
    name, address = parseaddr(str(message.get("From", "")))
    return name, address.lower()


def body_of(message: EmailMessage, source: Source) -> Body:
    texts: list[str] = []
    left_out = [("mail header", f"{name}: {message[name]}") for name in _HEADERS if name in message]
    for part in _shown_parts(message, 0):
        if part.get_content_maintype() == "message":
            inner = part.get_payload(0)
            left_out.append(("forwarded mail", str(inner["Subject"] if isinstance(inner, EmailMessage) else "")))
        elif _is_attachment(part, has_body=any(map(str.strip, texts))):
            left_out.append(("attachment", part.get_filename() or part.get_content_type()))
        elif part.get_content_subtype() == "html":
            from verifier.formats.documents.html import add_html, parse_html  # plain mail needs no extra

            add_html(parse_html(_text(part, source)), page := Body())
            texts.append(document := page.document())
            left_out += document.left_out
        else:
            texts.append(_unflowed(_text(part, source), part))
    body = Verbatim(PARAGRAPH.join(text.strip(LINE) for text in texts))
    for reason, text in left_out:
        body.add_paragraph(text, reason)
    return body


def _is_attachment(part: EmailMessage, has_body: bool) -> bool:
    """A named part is the body if it is displayed inline (RFC 2183) and no text precedes it."""
    if part.is_attachment() or part.get_content_type() not in ("text/plain", "text/html"):
        return True
    return bool(part.get_filename()) and (has_body or part.get_content_disposition() != "inline")


def _shown_parts(part: EmailMessage, depth: int) -> Iterator[EmailMessage]:
    """Of alternatives, the first that has text: the plain one, if there is one."""
    if depth > limits.SOURCE_NESTING:
        raise TooDeepError
    if part.get_content_maintype() != "multipart" or part.is_attachment():
        yield part
        return
    parts = [each for each in part.iter_parts() if isinstance(each, EmailMessage)]
    if part.get_content_subtype() == "alternative":
        parts = [each for each in parts if each.is_multipart() or str(each.get_payload()).strip()][:1]
    for each in parts:
        yield from _shown_parts(each, depth + 1)


def _text(part: EmailMessage, source: Source) -> str:
    data = payload if isinstance(payload := part.get_payload(decode=True), bytes) else b""
    label = part.get_content_charset()
    text = decode_declared(data, label) if label else decoded(data, source.path, source.encoding)
    return text.removeprefix("\ufeff")


def _unflowed(text: str, part: EmailMessage) -> str:
    """Join the lines that format=flowed (RFC 3676) broke, which may be inside a word."""
    lines = text.replace("\r\n", "\n").split("\n")
    if str(part.get_param("format")).lower() != "flowed":
        return "\n".join(lines)
    deletes_space = str(part.get_param("delsp")).lower() == "yes"
    pieces = []
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        is_soft = line.endswith(" ") and line != "-- " and ">" not in (line[0], following[:1]) and following
        line = line.removeprefix(" ")
        pieces.append(line.removesuffix(" " * deletes_space) if is_soft else f"{line}\n")
    return "".join(pieces)
