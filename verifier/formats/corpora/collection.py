"""A collection of texts: folders, a zip archive, a table, a conversation, a mailbox, or Python objects."""

import os
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

from verifier.errors import InputError, Unreadable, Warn
from verifier.formats.conversations.export_directories import find_export_files
from verifier.formats.corpora import objects, text_tables
from verifier.formats.corpora.author_folders import contents, read_folder
from verifier.formats.corpora.collected import CollectedDocument
from verifier.formats.corpora.speaker_documents import SpeakerPolicy, build_speaker_documents, join_message_rows
from verifier.formats.documents.finding import only_documents
from verifier.formats.documents.reading import get_speakers, read_writings
from verifier.formats.files import reading
from verifier.formats.folders import name_of
from verifier.formats.outputs import is_own_output
from verifier.formats.suffixes import DOCUMENT_TYPES, EXPLICIT_DOCUMENT_TYPES, TABLE_SUFFIXES
from verifier.formats.zip_paths import open_path

# A path; a mapping of authors to their texts; texts; or a table of rows, such as a DataFrame.
type Collection = str | PathLike[str] | Iterable[Any]

_SPREADSHEETS = (".xlsx", ".xls", ".ods", ".numbers", ".parquet")
_LONGEST_PATH = 4096
_DEFAULT_POLICY = SpeakerPolicy()
_SNIFFED_BYTE_COUNT = 1 << 16
_WITH_AUTHORS = (
    'give one folder of documents for each author, files named Author_Title.txt, or a table with an "author" column'
)


def read_collection(
    source: Collection,
    encoding: str,
    warn: Warn,
    needs_authors: bool = False,
    but: Iterable[Path] = (),
    policy: SpeakerPolicy = _DEFAULT_POLICY,
) -> list[CollectedDocument]:
    """The documents, in the order of their paths or rows, without the files in `but`.

    With `needs_authors`, each one has an author: the others are reported and left out.
    """
    if isinstance(source, str | PathLike):
        name, documents = str(source), _read_path(Path(source), encoding, warn, needs_authors, but, policy)
    else:
        name, documents = objects.NAME, objects.read_objects(source, warn)
        documents = join_message_rows(policy.filter_documents(documents, name), policy, name, warn)
    if not documents and (needs_authors or isinstance(source, str | PathLike)):
        raise InputError(f"{name} holds no text that can be read")
    if needs_authors and (unnamed := [each for each in documents if each.author is None]):
        if len(unnamed) == len(documents):
            raise InputError(f"{name} does not show its authors; {_WITH_AUTHORS}")
        warn(Unreadable(f"{name}: passed over {len(unnamed)} document(s) with no author, such as {unnamed[0].id}"))
        return [each for each in documents if each.author is not None]
    return documents


def several(sources: Collection) -> list[Collection]:
    """A list of paths as it is, and any one collection in a list."""
    if isinstance(sources, str | PathLike) or not isinstance(sources, Iterable) or objects.has_keys(sources):
        return [sources]
    items = list(sources)
    if not all(isinstance(item, str | PathLike) for item in items):
        return [items]
    if any("\n" in str(item) or len(str(item)) > _LONGEST_PATH for item in items):
        raise InputError("a list of texts does not show its authors; give a mapping, or rows of (author, text)")
    return items


def is_collection_file(path: Path, encoding: str) -> bool:
    """As against a file of PAN's pairs, which may have any name."""
    suffix = path.suffix.lower()
    if suffix in (".txt", ".json", ".log") and path.is_file():
        with path.open("rb") as file:
            return b'"pair"' not in file.read(_SNIFFED_BYTE_COUNT).replace(b"\0", b"").lower()
    return suffix in DOCUMENT_TYPES or suffix in _SPREADSHEETS or text_tables.is_table(path, encoding)


def _read_path(
    path: Path, encoding: str, warn: Warn, needs_authors: bool, but: Iterable[Path], policy: SpeakerPolicy
) -> list[CollectedDocument]:
    with reading(path):
        path.stat()
    path = open_path(path)
    if path.is_dir() and not find_export_files(path):
        table = _lone_table(path)
        if table is None:
            return read_folder(path, encoding, warn, needs_authors, set(map(os.path.realpath, but)), policy)
        path = table
    if path.suffix.lower() in TABLE_SUFFIXES:
        rows = policy.filter_documents(text_tables.read_table(path, encoding, warn), path)
        return join_message_rows(rows, policy, path, warn)
    is_document = path.is_dir() or path.suffix.lower() in (*DOCUMENT_TYPES, *EXPLICIT_DOCUMENT_TYPES)
    writings = read_writings(path, encoding, warn, policy.names) if is_document else []
    if speakers := get_speakers(writings):
        return build_speaker_documents(policy.filter_speakers(speakers, path), policy.max_document_count, path, warn)
    if not any(writing.part for writing in writings):
        raise InputError(
            f"{path} is not a collection; give a folder, a zip archive, a conversation, a mailbox, "
            "or a table saved as .csv or .jsonl"
        )
    documents = [CollectedDocument(name_of(path) + each.part, each.writer, each.text) for each in writings]
    return policy.filter_documents(documents, path)


def _lone_table(folder: Path) -> Path | None:
    """The table in a folder that holds no documents."""
    subfolders, files = contents(folder)
    tables = [file for file in files if file.suffix.lower() in TABLE_SUFFIXES and not is_own_output(file)]
    others = [file for file in files if file not in tables] if tables else []
    if subfolders or not tables or only_documents(others, lambda _: None):
        return None
    if len(tables) > 1:
        raise InputError(
            f"{folder} holds {len(tables)} tables, such as {tables[0].name} and {tables[1].name}; name one"
        )
    return tables[0]
