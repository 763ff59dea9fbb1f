"""`check --export`: the report's figures as SVG, and the validation's scores as a table."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from verifier.formats.outputs import PLOT, TRIALS, replace_all
from verifier.formats.spreadsheets import guarded
from verifier.problem import Trial
from verifier.report.figures import as_file
from verifier.report.reliability import figures
from verifier.tasks.explain import Explanation


def export(folder: Path, explanations: Sequence[Explanation]) -> list[Path]:
    """Give the files written. With several questioned texts, each name starts with its text's number."""
    files = []
    for number, explanation in enumerate(explanations, 1):
        prefix, validation = f"{number}-" * (len(explanations) > 1), explanation.result.validation
        files += [(folder / f"{prefix}{name}.svg", PLOT, as_file(each)) for name, each in figures(explanation).items()]
        if validation and validation.trials:
            files.append((folder / f"{prefix}validation.csv", TRIALS, _table(validation.trials)))
    replace_all(files)
    return [path for path, _, _ in files]


def _table(trials: Sequence[Trial]) -> bytes:
    writer = csv.writer(text := io.StringIO(), lineterminator="\n")
    writer.writerow(["same", *Trial._fields])
    for each in trials:
        names = each.known_author, each.questioned_author, " | ".join(each.known), each.questioned
        cells = map(guarded, names)
        writer.writerow([int(each.same), *cells, each.general_log_odds, each.score, each.likelihood_ratio])
    return text.getvalue().encode(errors="replace")
