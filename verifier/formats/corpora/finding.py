"""Find the corpora at a path."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from verifier.errors import InputError, Warn
from verifier.formats.conversations.selection import SpeakerNames
from verifier.formats.conversations.strings import select_in_problem
from verifier.formats.corpora.corpus import Corpus, Entry
from verifier.formats.corpora.pairs import open_pairs
from verifier.formats.corpora.pan import holds_problems, open_folders
from verifier.formats.folders import NothingFoundError, file_named, find_below
lazy from verifier.formats.corpora.layouts import find_task_sets
lazy from verifier.formats.corpora.task_sets import TaskSet

_WHAT = "corpus: neither pairs.jsonl, nor problem folders with known*.txt and unknown.txt"
_OTHER_TASKS = "a set for style change (problem-*.txt), attribution (collection-info.json) or clustering (info.json)"


def open_corpora(path: Path, encoding: str, warn: Warn, speaker_names: SpeakerNames | None = None) -> list[Corpus]:
    """With `speaker_names`, even empty, each text that is a conversation is replaced by one speaker's messages."""
    corpora = [
        open_folders(name, found, encoding, warn) if found.is_dir() else open_pairs(name, found, encoding)
        for name, found in find_below(path, corpus_in, _WHAT).items()
    ]
    if speaker_names is None:
        return corpora
    return [replace(corpus, entries=partial(_select_speakers, corpus, speaker_names)) for corpus in corpora]


def open_input(
    path: Path, encoding: str, warn: Warn, speaker_names: SpeakerNames
) -> tuple[list[Corpus], list[TaskSet]]:
    """Return the verification corpora at `path`, or else the sets of another task. Exactly one list is empty."""
    try:
        return open_corpora(path, encoding, warn, speaker_names), []
    except NothingFoundError:
        if task_sets := find_task_sets(path):
            return [], task_sets
    raise NothingFoundError(f"{path} holds no {_WHAT}, nor {_OTHER_TASKS}")


def _select_speakers(corpus: Corpus, speaker_names: SpeakerNames) -> Iterator[Entry]:
    for entry in corpus.entries():
        try:
            yield entry._replace(problem=select_in_problem(entry.problem, speaker_names)) if entry.problem else entry
        except InputError as error:
            yield Entry(entry.id, None, f"{corpus.name}{'/' * bool(corpus.name)}{entry.id}: {error}")


def corpus_in(folder: Path) -> Path | None:
    return file_named(folder, ["pairs.jsonl"]) or (folder if holds_problems(folder) else None)
