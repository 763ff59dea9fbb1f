"""Regenerate the table of docs/shared-tasks.md: `python -m benchmarks.pan_attribution DATA`.

`verifier run` answers PAN's two training sets, each language with a model that has not seen its fan fiction.
"""

import sys
import tarfile
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from benchmarks.pages import publish
from benchmarks.unseen import get_folds
from verifier.cli.main import main as run_command
from verifier.cli.options import RESAMPLES
from verifier.data.task_reading import group_by_language
from verifier.evaluate.presentation import number, with_interval
from verifier.evaluate.task_evaluation import evaluate_task
from verifier.formats.corpora.layouts import find_task_sets
from verifier.formats.files import DEFAULT_ENCODING
from verifier.training.rebuild import HELD_OUT_DIRECTORY

_LANGUAGES = {"en": "english", "fr": "french", "it": "italian", "pl": "polish", "sp": "spanish"}
_DATASETS = {"2018, closed set": ("pan18-train", ["--closed"]), "2019, open set": ("pan19-train", [])}


def measure_dataset(archive_file: Path, options: list[str], directory: Path) -> list[str]:
    """Return the macro-F1 of each language, and then that of all problems with its interval."""
    with tarfile.open(archive_file) as archive:
        archive.extractall(directory / "input", filter="data")
    (task_set,), answers = find_task_sets(directory / "input"), directory / "answers"
    groups = group_by_language(task_set, DEFAULT_ENCODING, print)
    for code, problems in groups.items():
        # No model trains on Polish fan fiction, so any fold will do for it.
        fold = get_folds().get(f"{_LANGUAGES[str(code)]}-fanfiction", get_folds()["english-fanfiction"])
        for problem in problems:
            arguments = ["-i", problem.path, "-o", answers, "-m", HELD_OUT_DIRECTORY / f"{fold}.npz", *options]
            if status := run_command(["run", *map(str, arguments)]):
                raise SystemExit(f"error: verifier run on {problem.id} exited with status {status}")
    ((_, system),) = evaluate_task([task_set], [answers], DEFAULT_ENCODING, RESAMPLES, 0, None, print).systems
    scores = {name: part.figures["macro_f1"].value or 0 for name, part in system.parts.items()}
    means = {code: number(fmean(scores[problem.id] for problem in problems)) for code, problems in groups.items()}
    return [*(means.get(code, "") for code in _LANGUAGES), with_interval(system.mean.figures["macro_f1"])]


def main(data: Path) -> None:
    rows = [["training set", *map(str.title, _LANGUAGES.values()), "all problems"]]
    for title, (name, options) in _DATASETS.items():
        with TemporaryDirectory() as directory:
            rows.append([title, *measure_dataset(data / "attribution" / f"{name}.tar.xz", options, Path(directory))])
    publish("shared-tasks.md", {"attribution": rows})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
