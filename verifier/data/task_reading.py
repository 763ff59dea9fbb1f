"""Training data and backgrounds from PAN's style-change, attribution and clustering sets."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path

from verifier import limits
from verifier.errors import InputError, Unreadable, Warn
from verifier.formats.conversations.selection import SpeakerNames
from verifier.formats.corpora import attribution, clustering, style_change
from verifier.formats.corpora.collection import Collection
from verifier.formats.corpora.jsonl import folded_id
from verifier.formats.corpora.layouts import find_task_sets, list_problems
from verifier.formats.corpora.task_sets import ProblemLocation, TaskSet, select_readable
from verifier.problem import Problem
from verifier.sequences import evenly

type LabelledUnits = tuple[list[str], list[int]]  # a document's units, and the changes between them
type _Trial = tuple[Sequence[str], str, str, bool]  # the known texts, the questioned text's name, that text, the label

_MAX_QUESTIONED_COUNT = 10  # for each author of a problem; PAN 2019 gives some candidates hundreds and others one
_MAX_KNOWN_COUNT = 4  # as for problems that are posed from a collection


def find_sets(source: Collection) -> list[TaskSet]:
    """Return the sets at `source`, or none for a collection, whose students may name their files problem-1.txt too."""
    task_sets = find_task_sets(Path(source)) if isinstance(source, str | PathLike) else []
    is_dataset = any(
        task != "style-change" or style_change.get_level(directory) or style_change.find_truth_files(directory)
        for task, _, directory in task_sets
    )
    return task_sets if is_dataset else []


def find_style_change_sets(sources: Sequence[Collection]) -> list[TaskSet]:
    """Return the sets if `sources` are style-change datasets, and none if none of them is."""
    sets = [[task_set for task_set in find_sets(source) if task_set.task == "style-change"] for source in sources]
    if any(sets) and not all(sets):
        raise InputError("style-change sets train a model of their own, so they cannot be combined with other input")
    return list({task_set.directory.resolve(): task_set for part in sets for task_set in part}.values())


def read_style_change(task_sets: Sequence[TaskSet], encoding: str, warn: Warn) -> dict[str | None, list[LabelledUnits]]:
    """Return the labelled documents by level. Sets of one level are pooled."""
    levels, character_count = dict[str | None, list[LabelledUnits]](), 0
    for _, _, directory in task_sets:
        level, truth_files = style_change.get_level(directory), style_change.find_truth_files(directory)
        if not truth_files:
            raise InputError(f"{directory} holds no truth-problem-*.json, so it cannot be trained on")
        if level in levels:
            warn(f"{directory} is pooled with an earlier set of its level; to exclude a split, name only the others")
        for name, file in style_change.find_problem_files(directory).items():
            if document := _read_labelled_units(file, truth_files.get(name), encoding, warn):
                levels.setdefault(level, []).append(document)
                character_count += sum(map(len, document[0]))
            if character_count > limits.TRAINING_CHARACTERS:
                raise InputError(f"the sets are past the limit of {limits.TRAINING_CHARACTERS:,} characters")
    if not levels:
        raise InputError(f"no problem in {task_sets[0].directory} could be read")
    return levels


def _read_labelled_units(file: Path, truth_file: Path | None, encoding: str, warn: Warn) -> LabelledUnits | None:
    units, boundary_count = style_change.read_units(file, encoding, warn)
    try:
        if truth_file is None:
            raise InputError(f"{file} has no truth file")
        changes = style_change.read_changes(truth_file, encoding)
        if units and len(changes) != boundary_count:
            raise InputError(f"{truth_file}: expected {boundary_count} changes for {file.name}, got {len(changes)}")
    except InputError as error:
        warn(Unreadable(str(error)))
        return None
    return (units, changes) if units else None


def group_by_language(task_set: TaskSet, encoding: str, warn: Warn) -> dict[str | None, list[ProblemLocation]]:
    """Return the problems by the language that the set declares for them."""
    groups = defaultdict(list)
    for problem in list_problems(task_set, encoding, warn):
        groups[problem.language].append(problem)
    return groups


def pose_problems(
    locations: Sequence[ProblemLocation], encoding: str, speaker_names: SpeakerNames, warn: Warn
) -> Iterator[tuple[Problem, bool]]:
    """Yield verification problems with their labels. Each lies within one of `locations`, as the authors' names do."""
    for location in locations:
        pose = _pose_attribution if location.task_set.task == "attribution" else _pose_clustering
        for known, name, questioned, same in pose(location, encoding, speaker_names, warn):
            yield Problem(known, questioned, f"{location.id}/{name}/{'same' if same else 'different'}"), same


def _pose_attribution(
    location: ProblemLocation, encoding: str, speaker_names: SpeakerNames, warn: Warn
) -> Iterator[_Trial]:
    """Pose each unknown text against its author's known texts and against another candidate's."""
    truth = attribution.read_truth(attribution.find_truth_file(location), encoding)
    authors = {folded_id(name): folded_id(author) for name, author in truth.items() if author}
    problem, rng = attribution.read_problem(location, encoding, speaker_names, warn), random.Random(0)
    candidates = {folded_id(name): texts for name, texts in problem.candidates.items() if texts}
    unknown = select_readable(problem.unknown)
    for candidate, known in candidates.items():
        names = [name for name in unknown if authors.get(folded_id(name)) == candidate]
        others = [texts for other, texts in candidates.items() if other != candidate]
        for name in evenly(names, _MAX_QUESTIONED_COUNT) if others else ():
            yield known, name, unknown[name], True
            yield rng.choice(others), name, unknown[name], False


def _pose_clustering(
    location: ProblemLocation, encoding: str, speaker_names: SpeakerNames, warn: Warn
) -> Iterator[_Trial]:
    """Pose each document against others of its cluster and against as many of another cluster."""
    truth = clustering.read_clusters(clustering.find_truth_file(location), encoding)
    documents = select_readable(clustering.read_problem(location, encoding, speaker_names, warn))
    texts, rng = {folded_id(name): text for name, text in documents.items()}, random.Random(0)
    clusters = [names for cluster in truth if (names := [name for name in map(folded_id, cluster) if name in texts])]
    for cluster in clusters:
        others = [other for other in clusters if other is not cluster]
        for name in evenly(cluster, _MAX_QUESTIONED_COUNT) if others and len(cluster) > 1 else ():
            peers, strangers = [peer for peer in cluster if peer != name], rng.choice(others)
            known_count = min(len(peers), len(strangers), _MAX_KNOWN_COUNT)
            for names, same in ((peers, True), (strangers, False)):
                yield [texts[known] for known in rng.sample(names, known_count)], name, texts[name], same


def read_texts(task_set: TaskSet, encoding: str, speaker_names: SpeakerNames, warn: Warn) -> Iterator[Problem]:
    """Yield each text of the set as both sides of a problem, which is the unit of sampling. No truth is read."""
    for location in list_problems(task_set, encoding, warn):
        texts: list[str | None]
        if task_set.task == "style-change":
            texts = ["\n".join(style_change.read_units(location.path, encoding, warn)[0] or ())]
        elif task_set.task == "attribution":
            problem = attribution.read_problem(location, encoding, speaker_names, warn)
            texts = [*(text for known in problem.candidates.values() for text in known), *problem.unknown.values()]
        else:
            texts = [*clustering.read_problem(location, encoding, speaker_names, warn).values()]
        for number, text in enumerate(filter(None, texts), 1):
            yield Problem(text, text, f"{location.id}/{number}")
