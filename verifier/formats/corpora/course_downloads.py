"""Identify students in the bulk downloads of Moodle, Canvas and Blackboard."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from verifier.formats.folders import name_of

# "Ann Lee_12345_assignsubmission_file_", as a directory or as the prefix of a file name
_MOODLE = re.compile(r"(?P<student>.+?)_\d+_assignsubmission_")
# "leeann_LATE_1234_567890_essay.docx": the user's id, then the attachment's id or the submission type
_CANVAS = re.compile(
    r"(?P<student>[^\d\s]\S*?)(?:_(?i:late))?_(?P<user_id>\d+)_(?:(?:question_\d+_)?\d{4,}_.|(?:text|link)\.html?$)"
)
# "Essay 1_alee_attempt_2026-03-01-10-15-00_essay.docx"; "attempt" is localized
_BLACKBOARD = re.compile(r"(?P<prefix>.+_.+)_[^_\d]+_\d{4}(?:-\d\d){5}(?P<rest>_.+|\.txt)")


def find_students(directory: Path, files: Sequence[Path]) -> dict[Path, str]:
    """Return the student of each submission if most `files` below `directory` are named by one course system."""
    components = {file: [name_of(Path(part)) for part in file.relative_to(directory).parts] for file in files}
    for pattern, get_students in (
        (_MOODLE, _get_moodle_students),
        (_BLACKBOARD, _get_blackboard_students),
        (_CANVAS, _get_canvas_students),
    ):
        first_matches = {file: next(filter(None, map(pattern.match, components[file])), None) for file in files}
        matches = {file: match for file, match in first_matches.items() if match}
        if 2 * len(matches) > len(files) and (students := get_students(matches)):
            return students
    return {}


def is_blackboard_receipt(file: Path) -> bool:
    """Blackboard writes a text file with the name, date and grade of each attempt."""
    return (match := _BLACKBOARD.fullmatch(file.name)) is not None and match["rest"] == ".txt"


def extract_submission_field(receipt: str) -> str:
    """Return the text that the student typed into Blackboard's form, or ""."""
    field = re.search(r"(?ms)^Submission Field:\s*$(.*?)^Comments:\s*$", receipt)
    text = field[1].strip() if field else ""
    return "" if text.startswith("There is no student submission text") else text


def _get_moodle_students(matches: dict[Path, re.Match[str]]) -> dict[Path, str]:
    """The number identifies a student within one assignment only, so it is ignored."""
    return {file: match["student"].strip() for file, match in matches.items()}


def _get_canvas_students(matches: dict[Path, re.Match[str]]) -> dict[Path, str]:
    """Namesakes are told apart by their user ids, unless most names have several: those numbers are not user ids."""
    user_ids, directories = defaultdict[str, set[str]](set), defaultdict[Path, set[str]](set)
    for file, match in matches.items():
        user_ids[match["student"]].add(match["user_id"])
        directories[file.parent].add(match["student"])
    if max(map(len, directories.values())) == 1:  # author directories, whose files have dates in their names
        return {}
    shared_names = {student for student, ids in user_ids.items() if len(ids) > 1}
    shared_names = shared_names if 2 * len(shared_names) <= len(user_ids) else set()
    return {
        file: match["student"] + f" ({match['user_id']})" * (match["student"] in shared_names)
        for file, match in matches.items()
    }


def _get_blackboard_students(matches: dict[Path, re.Match[str]]) -> dict[Path, str]:
    """The assignment's title and the username may both have underscores.

    The username starts at the field that has the most distinct values among names with the same preceding fields.
    """
    prefixes = {match["prefix"] for match in matches.values()}
    continuations = defaultdict[tuple[str, ...], set[str]](set)
    for prefix in prefixes:
        fields = prefix.split("_")
        for length in range(1, len(fields)):
            continuations[*fields[:length]].add(fields[length])
    usernames = {}
    for prefix in prefixes:
        fields = prefix.split("_")
        title_length = max(range(1, len(fields)), key=lambda length: (len(continuations[*fields[:length]]), length))
        usernames[prefix] = "_".join(fields[title_length:])
    return {file: usernames[match["prefix"]] for file, match in matches.items()}
