"""PAN's multi-author writing style analysis, since 2023: `problem-N.txt`, with one unit a line."""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path

from verifier import limits
from verifier.errors import InputError, Unreadable, Warn
from verifier.formats.corpora.jsonl import require_object
from verifier.formats.corpora.task_sets import AnswerFile, ProblemLocation, TaskSet, join_names, read_json
from verifier.formats.escape_sequences import remove_escape_sequences
from verifier.formats.files import decoded, read_bytes, require_document
from verifier.formats.folders import listing
from verifier.formats.outputs import STYLE_CHANGE_ANSWER

LEVELS = ("easy", "medium", "hard")  # PAN's tasks 1 to 3

_PROBLEM_FILE = re.compile(r"(problem-.+)\.txt", re.IGNORECASE)
_TRUTH_FILE = re.compile(r"truth-(problem-.+)\.json", re.IGNORECASE)
_SOLUTION_FILE = re.compile(r"solution-(problem-.+)\.json", re.IGNORECASE)


def find_problem_files(directory: Path) -> dict[str, Path]:
    return _find_files(directory, _PROBLEM_FILE)


def find_truth_files(directory: Path) -> dict[str, Path]:
    return _find_files(directory, _TRUTH_FILE)


def find_solution_files(directory: Path) -> dict[str, Path]:
    return _find_files(directory, _SOLUTION_FILE)


def _find_files(directory: Path, pattern: re.Pattern[str]) -> dict[str, Path]:
    """Return the files that match `pattern` by problem name, such as `problem-7`, in numeric order."""
    matches = ((pattern.fullmatch(file.name), file) for file in listing(directory)[1])
    files = {f"problem-{match[1].partition('-')[2]}": file for match, file in matches if match}
    return dict(sorted(files.items(), key=lambda item: (len(item[0]), item[0])))


def get_level(directory: Path) -> str | None:
    """Return the level that `directory` names, or that its parent names if `directory` is a split."""
    path = Path(os.path.abspath(directory))  # noqa: PTH100 - resolve() would replace a symlink's name
    return next((name for name in (path.name.lower(), path.parent.name.lower()) if name in LEVELS), None)


def get_set_name(name: str, directory: Path, root: Path) -> str:
    """Return `name` from `find_below`, with the level's directory put back if that was dropped as a wrapper."""
    level = get_level(directory)
    is_below_root = level in [part.lower() for part in directory.parts[len(root.parts) :]]
    if level is None or not is_below_root:
        return name
    parts = [level if part.lower() == level else part for part in name.split("/")]
    return join_names(*parts) if level in parts else join_names(level, name)


def list_problems(task_set: TaskSet) -> list[ProblemLocation]:
    return [ProblemLocation(task_set, name, file) for name, file in find_problem_files(task_set.directory).items()]


def split_units(text: str) -> list[str]:
    """Return the stripped lines of `text`, without blank ones at either end.

    PAN's units contain CR and U+2028, so only LF ends one. CR does in a file that has no LF.
    """
    lines = text.split("\n" if "\n" in text else "\r")
    indices = [index for index, line in enumerate(lines) if line.strip()]
    return [line.strip() for line in lines[indices[0] : indices[-1] + 1]] if indices else []


def read_units(file: Path, encoding: str, warn: Warn) -> tuple[list[str] | None, int]:
    """Return the units and the number of boundaries. An unreadable file has no units, but its lines are counted."""
    data = b""
    try:
        data = read_bytes(file, limits.DOCUMENT_BYTES)
        text = decoded(data, file, encoding)
        require_document(text, file)
        units = split_units(text)
        if len(units) > limits.MAX_STYLE_CHANGE_UNIT_COUNT:
            raise InputError(f"{file} is past the limit of {limits.MAX_STYLE_CHANGE_UNIT_COUNT:,} lines")
    except InputError as error:
        warn(Unreadable(str(error)))
        return None, data.replace(b"\0", b"").strip().count(b"\n")
    return list(map(remove_escape_sequences, units)), len(units) - 1


def read_changes(file: Path, encoding: str) -> list[int]:
    """Return `changes` of a truth file or a solution."""
    return read_json(file, encoding, _parse_changes)


def _parse_changes(value: object) -> list[int]:
    changes = require_object(value).get("changes")
    if not isinstance(changes, list) or not all(change in (0, 1) for change in changes):
        raise InputError(f'expected a list of 0 and 1 at "changes", got {changes!r:.40}')
    return list(map(int, changes))


def get_answer_files(problem: ProblemLocation) -> list[AnswerFile]:
    return [(join_names(problem.task_set.name, f"solution-{problem.name}.json"), STYLE_CHANGE_ANSWER)]


def encode_answer(changes: Sequence[int]) -> list[bytes]:
    return [f"{json.dumps({'changes': list(changes)})}\n".encode()]
