"""Evaluate systems' answer files against the truth, for each corpus and pooled."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from verifier.errors import Warn, warn_in_python
from verifier.evaluate.authors import problem_authors
from verifier.evaluate.bootstrap import Figure, figures, product_of_means
from verifier.evaluate.editions import EDITIONS, Edition, corpus_labels
from verifier.evaluate.groups import Groups
from verifier.evaluate.matching import Matched, match, pooled
from verifier.evaluate.measures import MEASURES, PAN13_MEASURES, PAN20_MEASURES, Measure, auc, c_at_1, final_2015
from verifier.evaluate.systems import (
    SystemComparison,
    compare_systems,
    get_system_names,
    match_corpora,
    require_measure,
    serialize_systems,
)
from verifier.formats.corpora.answers import AnswerSheet, find_answers, read_answers
from verifier.formats.corpora.truth import find_truth, read_truth


class Scored(NamedTuple):
    matched: Matched
    figures: dict[str, Figure]
    groups: Groups | None = None  # that were resampled

    @classmethod
    def of(cls, matched: Matched, measures: Sequence[Measure], resamples: int, seed: int) -> Scored:
        groups = Groups.of(matched.authors) if resamples and matched.authors is not None else None
        return cls(matched, figures(matched.outcomes, measures, resamples, seed, groups), groups)

    @property
    def resampling(self) -> str | None:
        """What the intervals rest on, as a sentence."""
        if self.groups is None:
            return None
        if self.groups.are_single_problems:
            return "Intervals take the problems as independent: nothing shows that any share an author or a text."
        if not self.groups.are_enough(self.matched.outcomes.truth):
            return (
                "The authors are too few to resample: intervals take their problems as independent, and are too narrow."
            )
        return "Intervals resample groups of problems that share an author or a text."

    def as_json(self, worst: int) -> dict[str, Any]:
        intervals = {key: figure.interval for key, figure in self.figures.items() if figure.interval}
        return {
            **{key: figure.value for key, figure in self.figures.items()},
            "problems": len(self.matched.ids),
            "undefined": {key: figure.reason for key, figure in self.figures.items() if figure.reason},
            **({"intervals": intervals} if intervals else {}),
            **({"groups": self.groups.size, "resampling": self.resampling} if self.groups else {}),
            **{kind: getattr(self.matched, kind) for kind in ("missing", "unknown", "duplicate")},
            **({"worst_errors": self.matched.worst_errors(worst)} if worst else {}),
        }


class System(NamedTuple):
    name: str
    pooled: Scored
    corpora: dict[str, Scored]  # empty for a single corpus

    @classmethod
    def of(
        cls, name: str, corpora: dict[str, Matched], measures: Sequence[Measure], resamples: int, seed: int
    ) -> System:
        if len(corpora) == 1:
            return cls(name, Scored.of(next(iter(corpora.values())), measures, resamples, seed), {})
        whole = Scored.of(pooled(corpora), measures, resamples, seed)
        parts = {corpus: Scored.of(each, measures, resamples, seed) for corpus, each in corpora.items()}
        if final_2015 in measures:
            columns = ([part.figures[measure.key] for part in parts.values()] for measure in (auc, c_at_1))
            whole.figures[final_2015.key] = product_of_means(*columns)
        return cls(name, whole, parts)

    @property
    def mean(self) -> dict[str, float | None]:
        """Each measure's mean over the corpora. PAN 2015's own figure is already one."""
        columns = {key: [each.figures[key].value for each in self.corpora.values()] for key in self.pooled.figures}
        if final_2015.key in columns:
            columns[final_2015.key] = [self.pooled.figures[final_2015.key].value]
        return {
            key: None if None in values else sum(filter(None, values)) / len(values) for key, values in columns.items()
        }

    def as_json(self, worst: int = 0) -> dict[str, Any]:
        if not self.corpora:
            return self.pooled.as_json(worst)
        corpora = {name: each.as_json(worst) for name, each in self.corpora.items()}
        return {**self.pooled.as_json(worst), "mean": self.mean, "corpora": corpora}


class Evaluation(NamedTuple):
    edition: Edition
    ranked_by: str
    systems: list[System]  # best first
    files: list[Path]
    labels: dict[str, str]  # the language and genre, for the editions that name them

    def comparisons(self) -> list[SystemComparison]:
        return compare_systems([(system.name, system.pooled.figures[self.ranked_by]) for system in self.systems])

    def as_json(self, worst: int) -> dict[str, Any]:
        systems = [(system.name, system.as_json(worst)) for system in self.systems]
        return serialize_systems(systems, self.ranked_by, self.comparisons())


def evaluate_files(
    truth: Path,
    answers: Sequence[Path],
    encoding: str,
    resamples: int = 0,
    seed: int = 0,
    rank_by: str | None = None,
    year: int | None = None,
    warn: Warn = warn_in_python,
) -> Evaluation:
    """Without the `year` of a PAN edition, the form of the files chooses 2013, 2014 or 2021."""
    truth_files = find_truth(truth)
    truths = {corpus: read_truth(file, encoding) for corpus, file in truth_files.items()}
    files = [match_corpora(find_answers(path), list(truths), path) for path in answers]
    sheets = [{corpus: read_answers(file, encoding) for corpus, file in each.items()} for each in files]
    is_2013 = any(sheet.is_2013 for each in sheets for sheet in each.values())
    is_pairs = all(file.suffix.lower() == ".jsonl" for file in truth_files.values())
    edition = EDITIONS[year or (2013 if is_2013 else 2021 if is_pairs else 2014)]
    extra = (*PAN13_MEASURES * is_2013, *PAN20_MEASURES * is_pairs, *edition.measures)
    measures = {measure.key: measure for measure in (*MEASURES, *extra)}
    key = require_measure(rank_by or edition.ranked_by, measures)

    authors = {c: problem_authors(truths[c], truth_files[c], encoding, warn) if resamples else None for c in truths}
    systems = []
    for name, each in zip(get_system_names(answers), sheets, strict=True):
        matched = {c: match(truths[c], each.get(c, AnswerSheet([], [], [])), authors[c]) for c in truths}
        systems.append(System.of(name, matched, list(measures.values()), resamples, seed))
    sign = -1 if measures[key].higher_is_better else 1
    systems.sort(key=lambda system: ((value := system.pooled.figures[key].value) is None, sign * (value or 0)))
    read = [file for each in (truth_files, *files) for file in each.values()]
    ids = systems[0].pooled.matched.ids if year == 2014 else []
    labels = corpus_labels(list(truth_files.values()), ids, encoding) if "finalScore" in edition.prototext else {}
    return Evaluation(edition, key, systems, read, labels)
