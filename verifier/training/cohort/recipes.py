"""The default method's bundled models, from one training run."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from verifier.arrays import Flags, Floats
from verifier.data.bundled import TrainingData
from verifier.data.labelled import LabelledCorpus
from verifier.methods import GENERAL
from verifier.methods.cohort.calibration import WITH_COHORT, WITH_COHORT_SEVERAL
from verifier.methods.cohort.model import ModelParameters
from verifier.methods.cohort.scorer import CohortScorer
from verifier.methods.protocol import OWN, POOR_FIT, WITH_BACKGROUND, Fit, Recipe
from verifier.training.cohort.calibration_fitting import HeldOutAnswers
from verifier.training.cohort.pipeline import TrainingRun
from verifier.training.cohort.problem_sampler import Writer


def build_recipes(run: TrainingRun, data: TrainingData) -> Iterator[Recipe]:
    """Every record comes from parameters that were learned without the kind that it is measured on."""
    kinds, parameters = data.kinds(), run.parameters[-1]
    corpora = [LabelledCorpus(kind.name, (), (), kind.authors) for kind in kinds]
    alone = run.answers.select(run.answers.situations < WITH_COHORT)
    with_cohort = run.answers.select(np.isin(run.answers.situations, (WITH_COHORT, WITH_COHORT_SEVERAL)))
    situations = {POOR_FIT: _get_record(alone), WITH_BACKGROUND: _get_record(with_cohort)}
    yield Recipe(GENERAL, corpora, _keep(parameters), None, {**situations, OWN: situations[POOR_FIT]})
    for language, metric in parameters.metrics.items():  # a model with one metric is quicker to open
        record = _get_record(alone.select(np.array([kind.found_language == language for kind in kinds])[alone.kinds]))
        fit = _keep(replace(parameters, metrics={language: metric}))
        yield Recipe(f"{GENERAL}-{language}", corpora, fit, None, {**situations, OWN: record}, language)
    for corpus in data.pan:
        # A corpus that is too small to be a kind goes with the first of its language.
        fold = run.fold_of.get(corpus.name, next(run.fold_of[k.name] for k in kinds if k.language == corpus.language))
        yield Recipe(
            corpus.name, [corpus], CohortScorer(parameters).fit, get_held_out_scorer(run, fold).fit, situations
        )


def get_held_out_scorer(run: TrainingRun, fold: int) -> CohortScorer:
    return CohortScorer(run.parameters[fold])


def _keep(parameters: ModelParameters) -> Fit:
    def fit(_: Sequence[LabelledCorpus]) -> CohortScorer:
        return CohortScorer(parameters)

    return fit


def _get_record(answers: HeldOutAnswers) -> tuple[Flags, Floats]:
    """Return the truth and log-odds of the true pairs and of as many random strangers."""
    same, strangers = (np.flatnonzero(answers.writers == writer) for writer in (Writer.SAME, Writer.RANDOM))
    indices = np.append(same, strangers[np.linspace(0, len(strangers) - 1, len(same)).astype(int)])
    return answers.writers[indices] == Writer.SAME, answers.log_odds[indices]
