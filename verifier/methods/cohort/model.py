"""All that a model of this method has learned, and the log-odds that follow from it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from verifier.arrays import Floats
from verifier.methods.cohort.calibration import SELECTION, Calibration, apply_curve
from verifier.methods.cohort.cohort import Cohort, TrainedCohort
from verifier.methods.cohort.metric import Metric
from verifier.methods.cohort.network import PART_NAMES, SLOT_STATISTIC_COUNT, Network, Outputs
from verifier.methods.cohort.similarity import PairInputs
from verifier.methods.cohort.task_calibration import TaskCalibration
from verifier.methods.cohort.weights import FeatureWeights

ALL_PART_NAMES = (*PART_NAMES, "other people's texts", "starting point")
ADAPTATION_SIZE = 1 + len(PART_NAMES) + SLOT_STATISTIC_COUNT + 1


class Scores(NamedTuple):
    """One entry for each pair."""

    log_odds: Floats
    selection_log_odds: Floats  # as in Judgement
    fit: Floats
    parts: Floats | None  # pair × ALL_PART_NAMES; each row adds up to its log-odds


@dataclass(frozen=True, eq=False)
class ModelParameters:
    weights: FeatureWeights
    network: Network
    calibration: Calibration
    metrics: Mapping[str, Metric]  # by language
    cohorts: tuple[Cohort, ...] = ()
    tasks: TaskCalibration = TaskCalibration()  # noqa: RUF009 - a tuple

    def score(self, inputs: PairInputs, cohort: Cohort | None, with_parts: bool = False) -> Scores:
        adaptation = cohort.adaptation if isinstance(cohort, TrainedCohort) else None
        outputs = self.network.predict(inputs, with_parts or adaptation is not None)
        correction = 0 * outputs.pair
        if adaptation is not None:
            correction = build_adaptation_inputs(self.network, inputs, outputs) @ adaptation
        cohort_term = outputs.cohort + correction
        raw = outputs.pair + cohort_term
        log_odds = self.calibration.apply(raw, inputs.has_several, outputs.fit)
        selection = apply_curve(self.calibration.curves[SELECTION], outputs.pair + outputs.selection + correction)
        selection = log_odds + outputs.fit * (selection - log_odds)
        if outputs.parts is None:
            return Scores(log_odds, selection, outputs.fit, None)
        origin = self.calibration.apply(0 * raw, inputs.has_several, outputs.fit)
        gain = np.divide(log_odds - origin, raw, out=np.ones_like(raw), where=raw != 0)
        parts = np.column_stack([outputs.parts, cohort_term]) * gain[:, None]
        return Scores(log_odds, selection, outputs.fit, np.column_stack([parts, log_odds - parts.sum(axis=1)]))


def build_adaptation_inputs(network: Network, inputs: PairInputs, outputs: Outputs) -> Floats:
    """Return what a model may reweigh for its own corpus: the log-odds, its parts, the cohort's statistics, a bias."""
    assert outputs.parts is not None and inputs.cohort is not None
    columns = outputs.pair + outputs.cohort, outputs.parts, network.get_slot_statistics(inputs.cohort)
    design: Floats = np.column_stack([*columns, np.ones(len(outputs.fit))]) * outputs.fit[:, None]
    return design
