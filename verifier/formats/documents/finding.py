"""Find the documents below a directory or in a zip archive."""

import os
from collections.abc import Iterable
from pathlib import Path

from verifier.errors import InputError, Unreadable, Warn
from verifier.formats.conversations.export_directories import find_export_files, is_chat_json
from verifier.formats.folders import listing
from verifier.formats.outputs import is_own_output
from verifier.formats.suffixes import DOCUMENT_TYPES
from verifier.formats.zip_paths import open_path


def list_directory(directory: Path) -> tuple[list[Path], list[Path]]:
    """Return the subdirectories and the files. A zip archive is a subdirectory, and a chat export is a file."""
    subdirectories, files = listing(directory)
    paths = [(open_path(file), file) for file in files]
    subdirectories += [opened for opened, file in paths if opened is not file]
    exports = {subdirectory for subdirectory in subdirectories if find_export_files(subdirectory)}
    files = [file for opened, file in paths if opened is file]
    return sorted(path for path in subdirectories if path not in exports), sorted([*files, *exports])


def documents_in(path: Path, warn: Warn) -> list[Path]:
    """The file or the chat export itself, or the documents anywhere below a directory."""
    path = open_path(path)
    if not path.is_dir() or find_export_files(path):
        return [path]
    files, directories, visited = [], [path], set()
    for directory in directories:
        if directory.resolve() not in visited:  # links can loop
            visited.add(directory.resolve())
            try:
                subdirectories, directory_files = list_directory(directory)
            except InputError as error:
                if directory == path:
                    raise
                warn(Unreadable(error))
                continue
            directories += subdirectories
            files += directory_files
    return only_documents(files, warn)


def distinct_documents(paths: Iterable[Path], warn: Warn) -> dict[str, Path]:
    """By their real paths, so that a file counts once however it was named."""
    return {os.path.realpath(file): file for path in paths for file in documents_in(path, warn)}


def only_documents(files: list[Path], warn: Warn) -> list[Path]:
    """Sorted. Our own output, such as a report saved beside the texts, is passed over without a word."""
    is_document = {file: _is_document(file) for file in files if not is_own_output(file)}
    if others := [file for file in is_document if not is_document[file]]:
        warn(Unreadable(f"passed over {len(others)} file(s) of a type that is not read, such as {others[0]}"))
    return sorted(file for file in is_document if is_document[file])


def _is_document(file: Path) -> bool:
    suffix = file.suffix.lower()
    return is_chat_json(file) if suffix == ".json" else suffix in DOCUMENT_TYPES or file.is_dir()
