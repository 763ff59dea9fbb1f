"""Recognise the style-change, attribution and clustering sets at a path."""

import re
from pathlib import Path

from verifier.errors import InputError, Warn
from verifier.formats.corpora import attribution, clustering, style_change
from verifier.formats.corpora.task_sets import AnswerFile, ProblemLocation, Task, TaskSet
from verifier.formats.folders import NothingFoundError, find_below, listing

_MARKER_FILE = re.compile(r"problem-|.*\.json$", re.IGNORECASE)


def find_task_sets(path: Path, *, is_truth: bool = False) -> list[TaskSet]:
    """Return the sets in the directory or archive `path`, which may be none. They must all be of one task.

    With `is_truth`, a directory that holds only truth files is a set too.
    """
    try:
        directories = find_below(path, lambda directory: directory if _get_task(directory, is_truth) else None, "set")
    except NothingFoundError:
        return []
    task_sets = []
    for name, directory in directories.items():
        if task := directory.is_dir() and _get_task(directory, is_truth):
            set_name = style_change.get_set_name(name, directory, path) if task == "style-change" else name
            task_sets.append(TaskSet(task, set_name, directory))
    if len(tasks := sorted({task_set.task for task_set in task_sets})) > 1:
        raise InputError(f"{path} holds sets of several tasks ({', '.join(tasks)}); give one task at a time")
    return task_sets


def _get_task(directory: Path, is_truth: bool) -> Task | None:
    if not is_truth and not any(_MARKER_FILE.match(file.name) for file in listing(directory)[1]):
        return None  # one listing is enough for the many directories of a collection
    if style_change.find_problem_files(directory) or (is_truth and style_change.find_truth_files(directory)):
        return "style-change"
    if attribution.holds_set(directory):
        return "attribution"
    if clustering.holds_set(directory) or (is_truth and clustering.find_cluster_directories(directory)):
        return "clustering"
    return None


def list_problems(task_set: TaskSet, encoding: str, warn: Warn) -> list[ProblemLocation]:
    match task_set.task:
        case "style-change":
            return style_change.list_problems(task_set)
        case "attribution":
            return attribution.list_problems(task_set, encoding, warn)
        case "clustering":
            return clustering.list_problems(task_set, encoding, warn)


def get_answer_files(problem: ProblemLocation) -> list[AnswerFile]:
    match problem.task_set.task:
        case "style-change":
            return style_change.get_answer_files(problem)
        case "attribution":
            return attribution.get_answer_files(problem)
        case "clustering":
            return clustering.get_answer_files(problem)
