"""Read the texts of one file, with the reader for its type."""

import re
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from verifier import limits
from verifier.errors import InputError, Unreadable, Warn, warn_in_python
from verifier.formats.conversations.export_directories import find_export_files
from verifier.formats.conversations.messages import Speaker, group_by_speaker, merge_by_name
from verifier.formats.conversations.plain_text import parse_conversation
from verifier.formats.conversations.selection import SpeakerNames, select_speaker
from verifier.formats.documents.body import Body, ConversationBody
from verifier.formats.documents.finding import documents_in
from verifier.formats.documents.source import Source, parsing
from verifier.formats.outputs import is_own_output
from verifier.formats.suffixes import DOCUMENT_TYPES, EXPLICIT_DOCUMENT_TYPES
from verifier.problem import Document
lazy from verifier.formats.conversations.json_exports import read_json_messages

_NAMES_A_TYPE = re.compile(r"\.\d?[a-z][a-z0-9]{0,9}")  # unlike the end of "letter.1" or "To Mr. Hall"
_TRANSCRIPT_READERS = ("docx", "odt", "rtf", "pdf", "markdown", "html")  # whose running text may be a conversation


class Writing(NamedTuple):
    """One text. A file holds one, unless it is a mailbox, a TEI corpus or a conversation."""

    file: Path
    part: str  # such as "#3" for the third message; empty for a file's only text and for a speaker's
    writer: str | None  # as the file itself says
    text: Document
    speaker: Speaker | None = None  # if `text` is the joined messages of a conversation's speaker

    @property
    def name(self) -> str:
        return f"{self.file}{self.part}"


def read_writings(file: Path, encoding: str, warn: Warn, speaker_names: SpeakerNames = ()) -> list[Writing]:
    """Return the texts of `file`, which may be a chat export's directory. A conversation has one for each speaker.

    `speaker_names` selects nothing here: it is evidence that a text with those labels is a transcript.
    """
    source = Source(file, encoding, warn, speaker_names)
    bodies = [_read_export(source)] if file.is_dir() else _read_bodies(source)
    if bodies and isinstance(bodies[0], ConversationBody):
        return _convert_speakers(file, bodies[0].speakers)
    writings = [
        Writing(file, f"#{number}" * (len(bodies) > 1), body.writer, body.document())
        for number, body in enumerate(bodies, 1)
    ]
    for writing in writings:
        limits.require_document_length(len(writing.text), writing.name)
    reader = DOCUMENT_TYPES.get(file.suffix.lower(), DOCUMENT_TYPES[".txt"]).module_name
    if reader in _TRANSCRIPT_READERS and (speakers := parse_conversation(writings[0].text, speaker_names)):
        return _convert_speakers(file, speakers)
    if found := [writing for writing in writings if writing.text.strip()]:
        if len(found) < len(writings) and reader != "mbox":  # many a message is only an attachment
            warn(Unreadable(f"{len(writings) - len(found)} of the documents in {file} hold no running text"))
        return found
    reasons = sorted({reason for writing in writings for reason, _ in writing.text.left_out})
    raise InputError(f"{file} holds no running text" + f", only: {', '.join(reasons)}" * bool(reasons))


def _read_bodies(source: Source) -> list[Body]:
    file, suffix = source.path, source.path.suffix.lower()
    document_type = DOCUMENT_TYPES.get(suffix) or EXPLICIT_DOCUMENT_TYPES.get(suffix)
    if document_type is None and _NAMES_A_TYPE.fullmatch(suffix):
        raise InputError(
            f"cannot read {file}: {suffix} is not a type of document that verifier reads; "
            "save it as .txt, .docx or .pdf, or if it is plain text, rename it to .txt"
        )
    if is_own_output(file):
        raise InputError(f"{file} was written by verifier, and is nobody's text")
    module_name, description = document_type or DOCUMENT_TYPES[".txt"]
    with parsing(file, description):
        return list(import_module(f"{__package__}.{module_name}").read(source))


def _read_export(source: Source) -> Body:
    files = find_export_files(source.path)
    if not files:
        raise InputError(f"{source.path} is a directory, not a document")
    if files[0].suffix.lower() == ".json":
        with parsing(source.path, "a chat export"):
            return ConversationBody(group_by_speaker(read_json_messages(files, source.encoding, source.warn)))
    bodies = [body for file in files for body in _read_bodies(source._replace(path=file))]
    conversations = [body.speakers for body in bodies if isinstance(body, ConversationBody)]
    if len(bodies) > max(len(conversations), 1):
        raise InputError(f"{source.path} has the file names of a chat export, but not its messages; name the files")
    return ConversationBody(merge_by_name(conversations)) if conversations else bodies[0]


def _convert_speakers(file: Path, speakers: Sequence[Speaker]) -> list[Writing]:
    if not speakers:
        raise InputError(f"{file} holds no message with text")
    return [Writing(file, "", speaker.name, speaker.join_messages(), speaker) for speaker in speakers]


def get_speakers(writings: Sequence[Writing]) -> list[Speaker]:
    """Return the speakers of one file's `writings`, or [] if it is not a conversation."""
    return [writing.speaker for writing in writings if writing.speaker]


def select_writings(writings: Sequence[Writing], speaker_names: SpeakerNames, one_writer: bool = True) -> list[Writing]:
    """Return those of one file's `writings` that are by the selected speaker or sender.

    Without `speaker_names`, several speakers are an error, and so are several senders if `one_writer` is set.
    """
    file = writings[0].file
    if speakers := get_speakers(writings):
        (writing,) = _convert_speakers(file, [select_speaker(speakers, speaker_names, file)])
        limits.require_document_length(len(writing.text), f"the text of {writing.writer} in {file}")
        return [writing]
    senders: dict[str | None, Speaker] = {}
    for writing in writings:
        senders.setdefault(writing.writer, Speaker(writing.writer or "someone unnamed")).messages.append(writing.text)
    if len(senders) > 1 and speaker_names:
        selected_texts = {*select_speaker(list(senders.values()), speaker_names, file).messages}
        return [writing for writing in writings if writing.text in selected_texts]
    if len(senders) > 1 and one_writer:
        most_frequent = sorted(senders.values(), key=lambda sender: -len(sender.messages))[:3]
        examples = ", ".join(f"{sender.name} ({len(sender.messages)})" for sender in most_frequent)
        raise InputError(
            f"{file} holds texts by {len(senders)} people, such as {examples}; "
            "select one with --speaker NAME, or give the file as a collection, where each is an author"
        )
    return list(writings)


def read_any(file: Path, encoding: str, warn: Warn = warn_in_python, speaker_names: SpeakerNames = ()) -> Document:
    """All the text of a file by one writer. `warn` is told of doubts about it."""
    files = documents_in(file, warn)
    if len(files) != 1:
        raise InputError(f"{file} holds {len(files):,} documents; expected one document or one chat export")
    writings = read_writings(files[0], encoding, warn, speaker_names)
    warn_if_unused(speaker_names, [writings], warn)
    return join_writings(select_writings(writings, speaker_names))


def join_writings(writings: Sequence[Writing]) -> Document:
    texts = [writing.text for writing in writings]
    limits.require_document_length(sum(map(len, texts)), writings[0].file)
    left_out = (omission for text in texts for omission in text.left_out)
    return texts[0] if len(texts) == 1 else Document("\n\n".join(texts), left_out, texts)


def warn_if_unused(speaker_names: SpeakerNames, files: Sequence[Sequence[Writing]], warn: Warn) -> None:
    """`files` holds each file's writings. A transcript in an unknown layout must not pass for one speaker's text."""
    if speaker_names and not any(writing.writer for writings in files for writing in writings):
        warn(f"--speaker {speaker_names[0]!r} had no effect: no file is a chat or a transcript in a known layout")
