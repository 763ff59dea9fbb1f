"""The scorer: from a pair's inputs to its log-odds, before calibration."""

from typing import NamedTuple

import numpy as np

from verifier.arrays import Floats
from verifier.methods.cohort.features import VIEWS
from verifier.methods.cohort.mlp import Mlp
from verifier.methods.cohort.normalization import SIMILARITY_STATISTICS, STATISTIC_COUNT
from verifier.methods.cohort.similarity import (
    CHANNEL_INPUT_COUNT,
    COHORT_SIZE_COUNT,
    KERNEL_COUNT,
    METRIC_INPUT_COUNT,
    SINGLETON_INPUT_COUNT,
    SIZE_COUNT,
    SLOT_KERNELS,
    PairInputs,
)
from verifier.methods.cohort.slots import SLOT_BITS
from verifier.methods.cohort.weights import FIRST_LEARNED_CHANNEL, LEARNED_CHANNEL_COUNT
from verifier.methods.logistic import sigmoid

PART_NAMES = (*(view.name for view in VIEWS), "the language's habits")
_VIEW_WIDTHS = (
    FIRST_LEARNED_CHANNEL * CHANNEL_INPUT_COUNT + SINGLETON_INPUT_COUNT,
    LEARNED_CHANNEL_COUNT * CHANNEL_INPUT_COUNT,
)
BRANCH_INPUT_COUNTS = [len(VIEWS) * width + METRIC_INPUT_COUNT + SIZE_COUNT for width in _VIEW_WIDTHS]
COHORT_INPUT_COUNT = KERNEL_COUNT * STATISTIC_COUNT + COHORT_SIZE_COUNT + SIZE_COUNT + len(_VIEW_WIDTHS)
SLOT_STATISTIC_COUNT = len(SLOT_BITS) * SIMILARITY_STATISTICS.stop


class Outputs(NamedTuple):
    """One entry for each pair."""

    pair: Floats  # the log-odds without a cohort
    cohort: Floats  # what the cohort adds
    selection: Floats  # the same without its caution, for choosing among candidates and for grouping
    fit: Floats  # the probability that the texts are of the cohort's kind
    parts: Floats | None  # pair × PART_NAMES: what each added to `pair`, to first order


class Network(NamedTuple):
    """log-odds = the mean of the branches + fit · the cohort's term."""

    branches: tuple[Mlp, ...]  # one reads the fixed channels, and one the learned ones
    cohort: Mlp  # gives the cohort's term, the log-odds of the fit, and the term for selection

    def predict(self, inputs: PairInputs, with_parts: bool = False) -> Outputs:
        """The layers work in double precision, since a batch's size changes the order in which BLAS adds."""
        log_odds, parts = [], []
        for branch, branch_inputs, width in zip(self.branches, get_branch_inputs(inputs), _VIEW_WIDTHS, strict=True):
            activations = branch.forward(branch.standardize(branch_inputs).astype(float))
            log_odds.append(activations[-1][:, 0])
            if with_parts:
                gradient = branch.get_input_gradient(branch.backward(activations, np.ones_like(activations[-1])))
                terms, view_stop = gradient * activations[0], width * len(VIEWS)
                by_view = terms[:, :view_stop].reshape(len(terms), width, -1).sum(axis=1)
                parts.append(np.column_stack([by_view, terms[:, view_stop:-SIZE_COUNT].sum(axis=1)]))
        fit: Floats = np.zeros(len(inputs.sizes))
        term = selection = fit
        if inputs.cohort_sizes is not None:
            scores = self.cohort.standardize(get_cohort_inputs(inputs, np.array(log_odds)))
            term, fit, selection = self.cohort.forward(scores.astype(float))[-1].T
            fit = sigmoid(fit) * (inputs.cohort_sizes[:, 0] > 0)
        return Outputs(
            np.mean(log_odds, axis=0), fit * term, fit * selection, fit, np.mean(parts, axis=0) if parts else None
        )

    def get_slot_statistics(self, cohort_statistics: Floats) -> Floats:
        """Return the standard scores of a trained cohort's similarity statistics, as pair × (view, statistic)."""
        flat = cohort_statistics.reshape(len(cohort_statistics), -1)
        padded = np.pad(flat, ((0, 0), (0, COHORT_INPUT_COUNT - flat.shape[1])))
        scores = self.cohort.standardize(padded)[:, : flat.shape[1]].reshape(cohort_statistics.shape)
        return scores[:, SLOT_KERNELS, SIMILARITY_STATISTICS].reshape(len(flat), -1)


def get_branch_inputs(inputs: PairInputs) -> list[Floats]:
    """Return pair × input for each branch: each input for all the views, then the metric's, then the sizes."""
    fixed, learned = inputs.channels[:, :FIRST_LEARNED_CHANNEL], inputs.channels[:, FIRST_LEARNED_CHANNEL:]
    shared = inputs.metric, inputs.sizes
    return [_join_columns(fixed, inputs.singletons, *shared), _join_columns(learned, *shared)]


def get_cohort_inputs(inputs: PairInputs, branch_log_odds: Floats) -> Floats:
    assert inputs.cohort is not None and inputs.cohort_sizes is not None
    return _join_columns(inputs.cohort, inputs.cohort_sizes, inputs.sizes, branch_log_odds.T)


def _join_columns(*arrays: Floats) -> Floats:
    return np.hstack([array.reshape(len(array), -1) for array in arrays], dtype=np.float32)
