"""What the layouts of PAN's style-change, attribution and clustering tasks have in common."""

import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from verifier import limits
from verifier.errors import InputError, Unreadable, Warn
from verifier.formats.conversations.selection import SpeakerNames
from verifier.formats.conversations.strings import select_in_text
from verifier.formats.corpora.jsonl import folded_id, parse_json, require_object
from verifier.formats.files import read_document, read_text
from verifier.formats.folders import listing, name_of
from verifier.formats.outputs import OutputKind
from verifier.tables import printable

type Task = Literal["style-change", "attribution", "clustering"]
type AnswerFile = tuple[str, OutputKind]  # the path relative to the output directory, and the kind

_MAX_NAME_BYTES = 200


class TaskSet(NamedTuple):
    """One directory of problems. Each level of a style-change dataset is a set."""

    task: Task
    name: str  # its path in a directory of sets, and in the output directory; empty if it is the only set
    directory: Path


class ProblemLocation(NamedTuple):
    """A problem that has not been read yet. `path` need not exist."""

    task_set: TaskSet
    name: str
    path: Path
    language: str | None = None  # as the set's index file declares it
    encoding: str | None = None

    @property
    def id(self) -> str:
        return join_names(self.task_set.name, self.name)


def join_names(*names: str) -> str:
    return "/".join(filter(None, names))


def read_json[Value](file: Path, encoding: str, parse: Callable[[Any], Value]) -> Value:
    """Return `parse` of the JSON value in `file`. Every InputError names the file."""
    text = read_text(file, encoding)
    try:
        return parse(parse_json(text))
    except InputError as error:
        raise InputError(f"{file}: {error}") from None


def parse_records(value: object, *keys: str) -> list[dict[str, Any]]:
    """Return `value` as a list of objects with lower-case keys, each of which has a string at all of `keys`."""
    if not isinstance(value, list) or not all(isinstance(element, dict) for element in value):
        raise InputError(f"expected a list of objects with {' and '.join(map(json.dumps, keys))}")
    records = list(map(require_object, value))
    for number, record in enumerate(records, 1):
        for key in keys:
            if not isinstance(record.get(key), str):
                raise InputError(f'element {number}: expected a string at "{key}", got {record.get(key)!r:.40}')
    return records


def encode_records(records: Iterable[object]) -> bytes:
    """Return a JSON array with one element a line."""
    lines = ",\n".join(map(json.dumps, records))
    return f"[\n{lines}\n]\n".encode() if lines else b"[\n]\n"


def find_entry(paths: Sequence[Path], name: str) -> Path | None:
    """Return the element of `paths` called `name`, or else one that differs only in letter case or Unicode form."""
    matches = [path for path in paths if folded_id(name_of(path)) == folded_id(name)]
    return min(matches, key=lambda path: name_of(path) != name, default=None)


def find_file(directory: Path, name: str) -> Path | None:
    return find_entry(listing(directory)[1], name)


def list_indexed_problems(
    task_set: TaskSet, index_name: str, name_key: str, directories: Sequence[Path], encoding: str, warn: Warn
) -> list[ProblemLocation]:
    """Return the problems that the file `index_name` lists under `name_key`, and then the other `directories`."""
    records = []
    index_file = find_file(task_set.directory, index_name)
    try:
        records = read_json(index_file, encoding, lambda value: parse_records(value, name_key)) if index_file else []
    except InputError as error:
        warn(Unreadable(f"{error}; the problems were taken from the directories instead"))
    subdirectories, problems = listing(task_set.directory)[0], dict[str, ProblemLocation]()
    for record in records:
        name = record[name_key].strip()
        if not _is_file_name(name):
            warn(Unreadable(f"{index_file}: passed over {name!r:.80}, which is not the name of a subdirectory"))
            continue
        path = find_entry(subdirectories, name) or task_set.directory / name
        declared = (printable(str(record.get(key) or "")).lower() or None for key in ("language", "encoding"))
        problems.setdefault(path.name, ProblemLocation(task_set, name, path, *declared))
    unlisted = [ProblemLocation(task_set, path.name, path) for path in directories if path.name not in problems]
    if records and unlisted:
        warn(f"{index_file} does not list {len(unlisted)} of the problem directories, such as {unlisted[0].name}")
    return [*problems.values(), *unlisted]


def _is_file_name(name: str) -> bool:
    """Return whether `name` is one path component, so that it cannot lead out of the output directory."""
    is_plain = name.isprintable() and not name.startswith(".") and not set(name) & set("/\\:")
    return is_plain and 0 < len(name.encode()) <= _MAX_NAME_BYTES


def read_documents(directory: Path, encoding: str, speaker_names: SpeakerNames, warn: Warn) -> dict[str, str | None]:
    """Return the text of each .txt file in `directory` by its name, or None for a file that cannot be read."""
    documents, character_count = dict[str, str | None](), 0
    files = listing(directory)[1]
    limits.require_collection_size(len(files), directory)
    for file in files:
        if file.suffix.lower() == ".txt":
            documents[name_of(file)] = None
            try:
                if character_count <= limits.RANKED_CHARACTERS:
                    text = _select_speaker(read_document(file, encoding), speaker_names, file, warn)
                    documents[name_of(file)], character_count = text, character_count + len(text)
            except InputError as error:
                warn(Unreadable(str(error)))
        elif file.suffix.lower() != ".json":
            warn(Unreadable(f"passed over {file}: a problem holds .txt files only"))
    if character_count > limits.RANKED_CHARACTERS:
        warn(Unreadable(f"{directory} is past the limit of {limits.RANKED_CHARACTERS:,} characters"))
        return dict.fromkeys(documents)
    return documents


def _select_speaker(text: str, speaker_names: SpeakerNames, file: Path, warn: Warn) -> str:
    """Without `speaker_names` no text is refused: PAN's fan fiction includes chats that one author invented."""
    try:
        return select_in_text(text, speaker_names, str(file))
    except InputError:
        if speaker_names:
            raise
    warn(f"{file} looks like a conversation, and was read whole as one author's text; --speaker selects one person")
    return text


def select_readable(documents: dict[str, str | None]) -> dict[str, str]:
    return {name: text for name, text in documents.items() if text is not None}
