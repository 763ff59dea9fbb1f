"""PAN's cross-domain authorship attribution, 2018–19: a directory of candidates and unknown texts for each problem."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from verifier import limits
from verifier.errors import InputError, Unreadable, Warn
from verifier.formats.conversations.selection import SpeakerNames
from verifier.formats.corpora.jsonl import require_object
from verifier.formats.corpora.task_sets import (
    AnswerFile,
    ProblemLocation,
    TaskSet,
    encode_records,
    find_entry,
    find_file,
    join_names,
    list_indexed_problems,
    parse_records,
    read_documents,
    read_json,
    select_readable,
)
from verifier.formats.files import DEFAULT_ENCODING
from verifier.formats.folders import listing, name_of
from verifier.formats.outputs import ATTRIBUTION_ANSWER

NO_CANDIDATE = "<UNK>"

type Authors = dict[str, str | None]  # by the name of the unknown text; None is NO_CANDIDATE

_INDEX_NAME, _INFO_NAME, _TRUTH_NAME = "collection-info.json", "problem-info.json", "ground-truth.json"
_UNKNOWN_DIRECTORY = "unknown"
_ANSWER_FILE = re.compile(r"answers-(.+)\.json", re.IGNORECASE)


class AttributionProblem(NamedTuple):
    candidates: dict[str, list[str]]  # each candidate's readable texts, which may be none
    unknown: dict[str, str | None]  # by file name; None for a file that cannot be read


def holds_set(directory: Path) -> bool:
    return bool(find_file(directory, _INDEX_NAME)) or _is_problem(directory)


def _is_problem(directory: Path) -> bool:
    return any(file.name.lower() in (_INFO_NAME, _TRUTH_NAME) for file in listing(directory)[1])


def list_problems(task_set: TaskSet, encoding: str, warn: Warn) -> list[ProblemLocation]:
    """Return the problems of a set, which may be the directory of a single problem."""
    directory = task_set.directory
    if _is_problem(directory):  # its name is in the answer's file name, so the answer needs no subdirectory for it
        parent_set = task_set._replace(name=task_set.name.rpartition("/")[0])
        return [ProblemLocation(parent_set, directory.resolve().name, directory)]
    directories = [path for path in listing(directory)[0] if path.name.lower().startswith("problem")]
    return list_indexed_problems(task_set, _INDEX_NAME, "problem-name", directories, encoding, warn)


def read_problem(
    location: ProblemLocation, encoding: str, speaker_names: SpeakerNames, warn: Warn
) -> AttributionProblem:
    """Return as much of the problem as can be read, and pass each fault to `warn`."""
    problem = AttributionProblem({}, {})
    text_encoding = location.encoding or encoding if encoding == DEFAULT_ENCODING else encoding
    try:
        directories = listing(location.path)[0]
        unknown_name, candidate_names = _read_info(location.path, encoding, warn)
        unknown_directory = find_entry(directories, unknown_name) or location.path / _UNKNOWN_DIRECTORY
        problem.unknown.update(read_documents(unknown_directory, text_encoding, speaker_names, warn))
        if not problem.unknown:
            raise InputError(f"{unknown_directory} holds no .txt file")
        problem.candidates.update({name: [] for name in candidate_names})
        document_count, character_count = 0, 0
        for name, texts in problem.candidates.items():
            limits.require_ranking_size(len(candidate_names), document_count, len(problem.unknown), character_count)
            if directory := find_entry(directories, name):
                texts += select_readable(read_documents(directory, text_encoding, speaker_names, warn)).values()
            if not texts:
                warn(Unreadable(f"{location.path}: candidate {name} has no text that can be read"))
            document_count, character_count = document_count + len(texts), character_count + sum(map(len, texts))
        if not problem.candidates:
            raise InputError("there is no candidate")
    except InputError as error:
        warn(Unreadable(f"{location.id}: {error}"))
        return AttributionProblem({name: [] for name in problem.candidates}, problem.unknown)
    return problem


def _read_info(directory: Path, encoding: str, warn: Warn) -> tuple[str, list[str]]:
    """Return the name of the directory of unknown texts, and the candidates' names."""
    try:
        return read_json(find_file(directory, _INFO_NAME) or directory / _INFO_NAME, encoding, _parse_info)
    except InputError as error:
        warn(Unreadable(f"{error}; the candidates were taken from the directories instead"))
    names = map(name_of, listing(directory)[0])
    return _UNKNOWN_DIRECTORY, [name for name in names if name.lower() != _UNKNOWN_DIRECTORY]


def _parse_info(value: object) -> tuple[str, list[str]]:
    info = require_object(value)
    candidates = parse_records(info.get("candidate-authors"), "author-name")
    return str(info.get("unknown-folder", _UNKNOWN_DIRECTORY)), [record["author-name"] for record in candidates]


def find_truth_file(problem: ProblemLocation) -> Path:
    if file := find_file(problem.path, _TRUTH_NAME):
        return file
    raise InputError(f"{problem.path} has no {_TRUTH_NAME}")


def read_truth(file: Path, encoding: str) -> Authors:
    return read_json(file, encoding, lambda value: _parse_authors(require_object(value).get("ground_truth"), "true"))


def find_answer_files(directory: Path) -> dict[str, Path]:
    """Return the answer files in `directory` by problem name."""
    return {match[1]: file for file in listing(directory)[1] if (match := _ANSWER_FILE.fullmatch(file.name))}


def read_answer(file: Path, encoding: str) -> Authors:
    return read_json(file, encoding, lambda value: _parse_authors(value, "predicted"))


def _parse_authors(value: object, key_prefix: str) -> Authors:
    """The first record of a text counts, as in PAN's evaluator."""
    authors: Authors = {}
    for record in parse_records(value, "unknown-text", f"{key_prefix}-author"):
        author = record[f"{key_prefix}-author"].strip()
        authors.setdefault(record["unknown-text"], None if author.upper() == NO_CANDIDATE else author)
    return authors


def get_answer_files(problem: ProblemLocation) -> list[AnswerFile]:
    return [(join_names(problem.task_set.name, f"answers-{problem.name}.json"), ATTRIBUTION_ANSWER)]


def encode_answer(authors: Mapping[str, str | None]) -> list[bytes]:
    records = ({"unknown-text": name, "predicted-author": author or NO_CANDIDATE} for name, author in authors.items())
    return [encode_records(records)]
