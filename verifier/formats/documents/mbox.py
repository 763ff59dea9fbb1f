"""A mailbox (RFC 4155): a text for each message, with its sender as the writer."""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterator

from verifier import limits
from verifier.errors import InputError, MissingExtraError, Unreadable
from verifier.formats.documents import eml
from verifier.formats.documents.body import Body
from verifier.formats.documents.source import Source, parsing

# Not every program escapes a sentence that starts with "From". A separator has a time, or at most one word.
_SEPARATOR = re.compile(
    rb"(?m)^From (?:\S[^\n]{0,200} \d\d?:\d\d[^\n]{0,50}\n(?=[!-9;-~]{1,100}:)"
    rb"|\S{0,200}[ \r]{0,9}\n(?=(?:[!-9;-~]{1,100}:[^\n]*\n(?:[ \t][^\n]*\n){0,50}){0,100}?(?i:from|date):))"
)
_ESCAPED = re.compile(rb"(?m)^>(?=>*From )")


def read(source: Source) -> Iterator[Body]:
    mailbox = source.data(limits.UNPACKED_BYTES).removeprefix(codecs.BOM_UTF8)
    before, *messages = _SEPARATOR.split(mailbox if b"\n" in mailbox else mailbox.replace(b"\r", b"\n"))
    if before.strip() or not messages:
        raise ValueError("it does not start with a From line")
    limits.require_collection_size(len(messages), source.path)
    bodies, senders = [], []
    for number, data in enumerate(messages, 1):
        part = source._replace(path=source.path.with_name(f"{source.path.name}#{number}"))
        sender, body = ("", ""), Body()
        try:
            with parsing(part.path, "a mail message"):
                message = eml.parse(_ESCAPED.sub(b"", data))
                sender, body = eml.sender(message), eml.body_of(message, part)
        except (InputError, MissingExtraError) as error:
            source.warn(Unreadable(error))
        bodies.append(body)
        senders.append(sender)
    for body, writer in zip(bodies, _writers(senders), strict=True):
        body.writer = writer
        yield body


def _writers(senders: list[tuple[str, str]]) -> list[str | None]:
    """The address, with the name too where people share one, as on a mailing list.

    "Ann Lee", "Lee, Ann" and "Ann B. Lee" are one name, since the longest has all the words of the others.
    """
    names = defaultdict[str, set[frozenset[str]]](set)
    for name, address in senders:
        names[address].add(frozenset(re.findall(r"\w+", name.casefold())))
    shared = {address for address, each in names.items() if frozenset().union(*each) not in each}
    return [
        f"{name} <{address}>".strip() if address in shared else address or name or None for name, address in senders
    ]
