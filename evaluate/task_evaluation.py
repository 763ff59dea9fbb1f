"""Evaluate systems' answer files for a style-change, attribution or clustering dataset."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from verifier.errors import InputError, Warn
from verifier.evaluate.presentation import format_comparisons, format_out_json, format_prototext, number, round_values
from verifier.evaluate.systems import (
    SystemComparison,
    compare_systems,
    get_system_names,
    match_corpora,
    require_measure,
    serialize_systems,
)
from verifier.evaluate.task_figures import (
    MEASURE_KEYS,
    LevelAnswers,
    TaskFigures,
    format_parts,
    summarize_levels,
    summarize_problems,
)
from verifier.evaluate.task_measures import Measures, compute_average_precision, measure_attribution, measure_clusters
from verifier.formats.corpora import attribution, clustering, style_change
from verifier.formats.corpora.jsonl import folded_id
from verifier.formats.corpora.layouts import list_problems
from verifier.formats.corpora.task_sets import ProblemLocation, TaskSet, find_file, join_names
from verifier.formats.folders import find_below

type _Finder = Callable[[Path], dict[str, Path]]  # returns the answers in a directory by problem name
type _Mismatches = dict[str, list[str]]

_OUT_JSON_KEYS = frozendict(
    {
        "macro_f1": "macro-f1",
        "macro_precision": "macro-precision",
        "macro_recall": "macro-recall",
        "accuracy": "micro-accuracy",
        "bcubed_f": "F-Bcubed",
        "bcubed_precision": "P-Bcubed",
        "bcubed_recall": "R-Bcubed",
        "map": "Av-Precision",
    }
)


class TaskEvaluation(NamedTuple):
    ranked_by: str
    systems: list[tuple[str, TaskFigures]]  # by name, best first

    def compare_systems(self) -> list[SystemComparison]:
        return compare_systems([(name, system.mean.figures[self.ranked_by]) for name, system in self.systems])

    def as_json(self) -> dict[str, Any]:
        systems = [(name, system.as_json()) for name, system in self.systems]
        return serialize_systems(systems, self.ranked_by, self.compare_systems())

    def format_tables(self, markdown: bool) -> str:
        if len(self.systems) == 1:
            return self.systems[0][1].format_table(markdown)
        rows = [(f"{rank}. {name}", system.mean) for rank, (name, system) in enumerate(self.systems, 1)]
        tests = format_comparisons(self.compare_systems(), self.ranked_by, markdown)
        return f"{format_parts(f'by {self.ranked_by}', rows, markdown)}\n\n{tests}"

    def format_files(self) -> dict[str, str]:
        """Return the files that PAN's evaluator for the task writes, for the best system."""
        system = self.systems[0][1]
        # TIRA's parser has no escapes, and a key may hold a directory's name.
        values = {re.sub(r"[^\w -]", " ", key, flags=re.ASCII): number(value) for key, value in system.official.items()}
        files = {"evaluation.prototext": format_prototext(values)}
        rows = {
            name: round_values({_OUT_JSON_KEYS[key]: figure.value for key, figure in part.figures.items()})
            for name, part in system.parts.items()
        }
        if system.task == "attribution":
            problems = [{"problem-name": name, **row} for name, row in rows.items()]
            overall = round_values({"overall_score": system.figures["macro_f1"]})
            files["out.json"] = format_out_json({**overall, "problems": problems})
        elif system.task == "clustering":
            files["out.json"] = format_out_json([{"problem": name, **row} for name, row in rows.items()])
        return files


def evaluate_task(
    task_sets: Sequence[TaskSet],
    answers: Sequence[Path],
    encoding: str,
    resample_count: int,
    seed: int,
    rank_by: str | None,
    warn: Warn,
) -> TaskEvaluation:
    """Measure each directory in `answers` against the truth in `task_sets`."""
    task = task_sets[0].task
    key = require_measure(rank_by or MEASURE_KEYS[task][0], MEASURE_KEYS[task])
    if task == "style-change":
        systems = [_evaluate_levels(task_sets, path, encoding, resample_count, seed) for path in answers]
    else:
        problems = [problem for task_set in task_sets for problem in list_problems(task_set, encoding, warn)]
        if not problems:
            raise InputError(f"{task_sets[0].directory} lists no problem")
        systems = [_evaluate_problems(problems, path, encoding, resample_count, seed) for path in answers]
    named = zip(get_system_names(answers), systems, strict=True)
    return TaskEvaluation(key, sorted(named, key=lambda item: -(item[1].figures[key] or 0)))


def _find_directories(path: Path, find_answers: _Finder, description: str) -> dict[str, Path]:
    directories = find_below(path, lambda directory: directory if find_answers(directory) else None, description)
    if not all(directory.is_dir() for directory in directories.values()):
        raise InputError(f"{path} is a file; expected the directory that holds {description}")
    return directories


def _match_names[Value](
    answers: Mapping[str, Value], names: Iterable[str], prefix: str, mismatches: _Mismatches
) -> dict[str, Value]:
    """Return `answers` under the truth's `names`, and record the others in `mismatches`, with `prefix`."""
    spellings = {name: name for name in names}
    folded = {folded_id(name): name for name in spellings}
    true_names = {name: spellings.get(name) or folded.get(folded_id(name)) for name in answers}
    matched = {true_name: answers[name] for name, true_name in true_names.items() if true_name}
    mismatches["missing"] += [join_names(prefix, name) for name in spellings if name not in matched]
    mismatches["unknown"] += [join_names(prefix, name) for name, true_name in true_names.items() if not true_name]
    return matched


def _evaluate_levels(
    task_sets: Sequence[TaskSet], path: Path, encoding: str, resample_count: int, seed: int
) -> TaskFigures:
    def name_sets(directories: Iterable[tuple[str, Path]]) -> dict[str, Path]:
        return {name or style_change.get_level(directory) or "": directory for name, directory in directories}

    truth_directories = name_sets((task_set.name, task_set.directory) for task_set in task_sets)
    found = _find_directories(path, style_change.find_solution_files, "solution-problem-*.json").items()
    directories = name_sets((style_change.get_set_name(name, directory, path), directory) for name, directory in found)
    if {*directories, *truth_directories} <= {*style_change.LEVELS} and not directories.keys() & truth_directories:
        raise InputError(
            f"{path} answers {', '.join(directories)}, but the truth is for {', '.join(truth_directories)}"
        )
    directories = match_corpora(directories, list(truth_directories), path)
    sets, mismatches = {}, _create_mismatches("wrong_length")
    for name, truth_directory in truth_directories.items():
        truth_files = style_change.find_truth_files(truth_directory)
        if not truth_files:
            raise InputError(f"{truth_directory} holds no truth-problem-*.json")
        files = style_change.find_solution_files(directories[name]) if name in directories else {}
        files = _match_names(files, truth_files, name, mismatches)
        truth, predictions = [], list[list[int] | None]()
        for problem, truth_file in truth_files.items():
            truth.append(expected := style_change.read_changes(truth_file, encoding))
            changes = style_change.read_changes(files[problem], encoding) if problem in files else [0] * len(expected)
            mismatches["wrong_length"] += [join_names(name, problem)] * (len(changes) != len(expected))
            predictions.append(changes if files and len(changes) == len(expected) else None)
        sets[name] = LevelAnswers(style_change.get_level(truth_directory), truth, predictions)
    return replace(summarize_levels(sets, resample_count, seed), mismatches=mismatches)


def _evaluate_problems(
    problems: Sequence[ProblemLocation], path: Path, encoding: str, resample_count: int, seed: int
) -> TaskFigures:
    task = problems[0].task_set.task
    find_answers, description, measure = (
        (attribution.find_answer_files, "answers-problem*.json", _measure_attribution)
        if task == "attribution"
        else (clustering.find_cluster_directories, f"<problem>/{clustering.CLUSTERS_NAME}", _measure_clustering)
    )
    set_names = list(dict.fromkeys(problem.task_set.name for problem in problems))
    directories = match_corpora(_find_directories(path, find_answers, description), set_names, path)
    measures, mismatches = {}, _create_mismatches()
    for set_name in set_names:
        members = {problem.name: problem for problem in problems if problem.task_set.name == set_name}
        answers = find_answers(directories[set_name]) if set_name in directories else {}
        answers = _match_names(answers, members, set_name, mismatches)
        for name, problem in members.items():
            measures[problem.id] = measure(problem, answers.get(name), encoding, mismatches)
    return replace(summarize_problems(task, measures, resample_count, seed), mismatches=mismatches)


def _create_mismatches(*other_kinds: str) -> _Mismatches:
    return {kind: [] for kind in ("missing", "unknown", *other_kinds)}


def _measure_attribution(
    problem: ProblemLocation, file: Path | None, encoding: str, mismatches: _Mismatches
) -> tuple[int, Measures]:
    truth = attribution.read_truth(attribution.find_truth_file(problem), encoding)
    answers = _match_names(attribution.read_answer(file, encoding), truth, problem.id, mismatches) if file else {}
    spellings = {folded_id(author): author for author in truth.values() if author}
    for text, author in answers.items():
        if author and author != truth[text]:
            answers[text] = spellings.get(folded_id(author), author)
    return len(truth), measure_attribution(truth, answers)


def _measure_clustering(
    problem: ProblemLocation, directory: Path | None, encoding: str, mismatches: _Mismatches
) -> tuple[int, Measures]:
    truth_file = clustering.find_truth_file(problem)
    truth, clusters, links = clustering.read_clusters(truth_file, encoding), [], []
    if not truth:
        raise InputError(f"{truth_file} lists no document")
    if directory and (clusters_file := find_file(directory, clustering.CLUSTERS_NAME)):
        clusters = clustering.read_clusters(clusters_file, encoding)
        documents = {name: None for cluster in clusters for name in cluster}
        _match_names(documents, (name for cluster in truth for name in cluster), problem.id, mismatches)
        if links_file := find_file(directory, clustering.LINKS_NAME):
            links = clustering.read_links(links_file, encoding)
        else:
            mismatches["missing"].append(f"{problem.id}/{clustering.LINKS_NAME}")
    truth, clusters = ([[*map(folded_id, cluster)] for cluster in partition] for partition in (truth, clusters))
    average_precision = compute_average_precision(truth, ((folded_id(a), folded_id(b), score) for a, b, score in links))
    return sum(map(len, truth)), measure_clusters(truth, clusters) | {"map": average_precision}
