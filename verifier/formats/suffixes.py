"""The file name suffixes of each input format."""

from typing import NamedTuple


class DocumentType(NamedTuple):
    module_name: str  # in `verifier.formats.documents`; its `read(source)` yields a Body for each text of the file
    description: str


def _map_suffixes(*types: tuple[str, str, str]) -> frozendict[str, DocumentType]:
    return frozendict(
        (suffix, DocumentType(module_name, description))
        for module_name, description, suffixes in types
        for suffix in suffixes.split()
    )


DOCUMENT_TYPES = _map_suffixes(
    ("text", "plain text", ".txt .text"),
    ("markdown", "Markdown", ".md .markdown"),
    ("docx", "a Word document", ".docx .docm"),
    ("odt", "an OpenDocument text", ".odt .fodt"),
    ("rtf", "RTF", ".rtf"),
    ("pdf", "a PDF", ".pdf"),
    ("html", "HTML", ".html .htm .hocr"),
    ("xml", "XML", ".xml .tei .xhtml .alto"),
    ("epub", "an EPUB", ".epub"),
    ("latex", "LaTeX", ".tex"),
    ("eml", "a mail message", ".eml"),
    ("mbox", "a mailbox", ".mbox"),
    ("captions", "subtitles", ".srt .vtt"),
    ("substation", "subtitles", ".ass .ssa"),
    ("chat_json", "a chat export", ".json"),
)
DELIMITED_SUFFIXES, JSON_LINES_SUFFIXES = (".csv", ".tsv"), (".jsonl", ".ndjson")
TABLE_SUFFIXES = DELIMITED_SUFFIXES + JSON_LINES_SUFFIXES
# A file of one of these types is a document only if the user names it, not when a directory is scanned.
EXPLICIT_DOCUMENT_TYPES = _map_suffixes(
    ("message_table", "a table of messages", " ".join(TABLE_SUFFIXES)), ("text", "plain text", ".log")
)
READABLE_SUFFIXES = frozenset((*DOCUMENT_TYPES, *TABLE_SUFFIXES, ".zip"))
