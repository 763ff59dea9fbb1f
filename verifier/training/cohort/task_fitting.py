"""Fit each model's TaskCalibration to the answers of models that had not seen the kinds of text."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from verifier.data.bundled import Kind
from verifier.methods.cohort.model import ModelParameters
from verifier.methods.cohort.scorer import CohortScorer
from verifier.methods.cohort.task_calibration import TaskCalibration
from verifier.training.cohort.collection_fitting import (
    ScoredCollection,
    fit_affinity,
    fit_misfit_network,
    fit_strangers,
    score_collections,
)
from verifier.training.cohort.lineup_fitting import (
    ScoredLineup,
    fit_lineup_network,
    fit_naming_probabilities,
    score_lineups,
)
from verifier.training.cohort.task_sampler import TaskSampler
from verifier.training.processes import map_in_processes


class ScoredTasks(NamedTuple):
    lineups: list[ScoredLineup]
    collections: list[ScoredCollection]


def calibrate_tasks(
    parameters_by_fold: Sequence[ModelParameters], kinds: Sequence[Kind], fold_of: Mapping[str, int]
) -> list[ModelParameters]:
    """`parameters_by_fold` were learned without each fold, and the last from all."""
    kinds = [kind for kind in kinds if kind.has_sure_strangers and kind.has_real_pairs and not kind.is_books]
    folds = [fold_of[kind.name] for kind in kinds]
    by_kind = map_in_processes(
        lambda index: score_tasks(kinds[index], parameters_by_fold[folds[index]]), range(len(kinds))
    )
    calibrations = map_in_processes(
        lambda fold: fit_tasks([own for own, own_fold in zip(by_kind, folds, strict=True) if own_fold != fold]),
        range(len(parameters_by_fold)),
    )
    return [replace(own, tasks=tasks) for own, tasks in zip(parameters_by_fold, calibrations, strict=True)]


def score_tasks(kind: Kind, parameters: ModelParameters) -> ScoredTasks:
    """`parameters` were learned without `kind`."""
    sampler = TaskSampler(kind)
    lineups = [*score_lineups(sampler, parameters, kind.found_language)]
    return ScoredTasks(lineups, [*score_collections(sampler, CohortScorer(parameters))])


def fit_tasks(by_kind: Sequence[ScoredTasks]) -> TaskCalibration:
    lineups = [lineup for own in by_kind for lineup in own.lineups]
    collections = [collection for own in by_kind for collection in own.collections]
    network = fit_lineup_network(lineups)
    return TaskCalibration(
        network,
        fit_naming_probabilities(lineups, network),
        *fit_affinity(collections),
        fit_misfit_network(collections),
        *fit_strangers(collections),
    )
