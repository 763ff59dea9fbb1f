"""One system's figures on a style-change, attribution or clustering dataset, with bootstrap intervals."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from verifier.arrays import Floats
from verifier.evaluate.bootstrap import Figure, get_widening, product_of_means
from verifier.evaluate.presentation import with_interval
from verifier.evaluate.task_measures import Measures, compute_change_f1, count_boundaries
from verifier.formats.corpora.style_change import LEVELS
from verifier.formats.corpora.task_sets import Task
from verifier.tables import table

MEASURE_KEYS = frozendict(  # the first is the one that PAN ranked by
    {
        "style-change": ("macro_f1",),
        "attribution": ("macro_f1", "macro_precision", "macro_recall", "accuracy"),
        "clustering": ("bcubed_f", "bcubed_precision", "bcubed_recall", "map"),
    }
)

_MIN_RESAMPLED_COUNT = 3
_UNDEFINED_REASONS = frozendict(
    {"map": "no two documents have one author", "accuracy": "the truth lists no text"}
    | dict.fromkeys(MEASURE_KEYS["attribution"][:3], "no text is by a candidate")
)


class Part(NamedTuple):
    """A row of the table: a level of style change, a problem of the other tasks, or the mean of the rows."""

    size: int  # documents
    figures: dict[str, Figure]

    def as_json(self) -> dict[str, Any]:
        intervals = {key: figure.interval for key, figure in self.figures.items() if figure.interval}
        return {
            **{key: figure.value for key, figure in self.figures.items()},
            "documents": self.size,
            "undefined": {key: figure.reason for key, figure in self.figures.items() if figure.reason},
            **({"intervals": intervals} if intervals else {}),
        }


@dataclass(frozen=True, repr=False)
class TaskFigures:
    task: Task
    parts: dict[str, Part]
    mean: Part
    official: dict[str, float | None]  # by the keys of PAN's evaluation.prototext
    mismatches: dict[str, list[str]] = field(default_factory=dict)  # ids that are missing, unknown or of wrong length
    signature: str = ""

    @property
    def figures(self) -> dict[str, float | None]:
        return {key: figure.value for key, figure in self.mean.figures.items()}

    @property
    def intervals(self) -> dict[str, tuple[float, float]]:
        return {key: interval for key, figure in self.mean.figures.items() if (interval := figure.interval)}

    def as_json(self) -> dict[str, Any]:
        parts = {name: part.as_json() for name, part in self.parts.items()}
        contents = {"task": self.task, **self.mean.as_json(), **self.official, f"{self._part_noun}s": parts}
        return contents | self.mismatches | ({"signature": self.signature} if self.signature else {})

    def format_table(self, markdown: bool = False) -> str:
        rows = [*self.parts.items(), *[("mean", self.mean)] * (len(self.parts) > 1)]
        return format_parts(self._part_noun, rows, markdown)

    def __repr__(self) -> str:
        return self.format_table()

    @property
    def _part_noun(self) -> str:
        return "level" if self.task == "style-change" else "problem"


def format_parts(title: str, rows: Sequence[tuple[str, Part]], markdown: bool) -> str:
    cells = [[title, "documents", *rows[0][1].figures]]
    cells += [[name or "all", str(part.size), *map(with_interval, part.figures.values())] for name, part in rows]
    notes = {
        f"{key} is undefined where {figure.reason}.": None
        for _, part in rows
        for key, figure in part.figures.items()
        if figure.reason
    }
    return "\n\n".join([table(cells, markdown), *notes])


class LevelAnswers(NamedTuple):
    """The changes of each document of one set. A prediction of None is left out of the measure."""

    level: str | None
    truth: Sequence[Sequence[int]]
    predictions: Sequence[Sequence[int] | None]


def summarize_levels(sets: Mapping[str, LevelAnswers], resample_count: int, seed: int) -> TaskFigures:
    """Return each set's macro-F1 over its pooled boundaries. Intervals resample its documents."""
    parts, official, rng = {}, {}, np.random.default_rng(seed)
    levels = [answers.level for answers in sets.values()]
    for name in sorted(sets, key=lambda name: (*LEVELS, None).index(sets[name].level)):
        level, truth, predictions = sets[name]
        pairs = zip(truth, predictions, strict=True)
        counts = np.array(
            [np.zeros((2, 2)) if pair[1] is None else count_boundaries(pair[0], pair[1]) for pair in pairs]
        )
        figure = _resample(lambda rows: compute_change_f1(rows.sum(axis=0)), counts, resample_count, rng)
        figure = figure if counts.any() else Figure(None, "no boundary has an answer")
        parts[name] = Part(len(truth), {"macro_f1": figure})
        key = f"task{LEVELS.index(level) + 1}_f1_score" if level else "f1_score"
        official[key if levels.count(level) == 1 else f"{key} {name}"] = figure.value
    figures = [part.figures["macro_f1"] for part in parts.values()]
    if any(figure.resampled is None for figure in figures):
        figures = [figure._replace(resampled=None) for figure in figures]
    mean = Part(sum(part.size for part in parts.values()), {"macro_f1": product_of_means(figures)})
    return TaskFigures("style-change", parts, mean, official)


def summarize_problems(
    task: Task, problems: Mapping[str, tuple[int, Measures]], resample_count: int, seed: int
) -> TaskFigures:
    """Return the mean of each measure over the problems where it is defined. Intervals resample those problems."""
    parts = {
        name: Part(size, {key: _get_figure(key, value) for key, value in measures.items()})
        for name, (size, measures) in problems.items()
    }
    means = {}
    for key in MEASURE_KEYS[task]:
        values = np.array([measures[key] for _, measures in problems.values() if measures[key] is not None], float)
        rng = np.random.default_rng(seed)
        means[key] = _resample(np.mean, values, resample_count, rng) if len(values) else _get_figure(key, None)
    keys = {"mean macro-f1": "macro_f1"}
    if task == "clustering":
        keys = {"Mean F-score": "bcubed_f", "Mean Average Precision": "map"}
    official = {name: means[key].value for name, key in keys.items()}
    return TaskFigures(task, parts, Part(sum(part.size for part in parts.values()), means), official)


def _get_figure(key: str, value: float | None) -> Figure:
    return Figure(value, _UNDEFINED_REASONS[key] if value is None else None)


def _resample(
    statistic: Callable[[Floats], Any], rows: Floats, resample_count: int, rng: np.random.Generator
) -> Figure:
    """Return `statistic` of `rows`, and of `resample_count` resamples of them if they are enough."""
    value, row_count = float(statistic(rows)), len(rows)
    if not resample_count or row_count < _MIN_RESAMPLED_COUNT:
        return Figure(value)
    resampled = np.array([statistic(rows[rng.integers(row_count, size=row_count)]) for _ in range(resample_count)])
    return Figure(value, None, resampled.round(12), get_widening(row_count))
