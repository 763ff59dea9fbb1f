"""Measures with their bootstrap intervals, and the paired test between two systems."""

import math
from collections.abc import Sequence
from itertools import islice
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from verifier.arrays import Floats
from verifier.evaluate.counts import AnswerCounter, Counts, Outcomes, UndefinedMeasureError
from verifier.evaluate.groups import Groups, resampled_weights
from verifier.evaluate.measures import MEASURES, Measure

_TAIL = 0.025
_NORMAL = NormalDist()


class Figure(NamedTuple):
    value: float | None
    reason: str | None = None  # why it is undefined
    resampled: Floats | None = None  # NaN where a resample leaves it undefined
    widening: float = 1.0  # by how much the resamples vary too little, for being drawn from few groups

    @property
    def interval(self) -> tuple[float, float] | None:
        return None if self.resampled is None else _interval(self.resampled, self.widening)


class Difference(NamedTuple):
    value: float
    interval: tuple[float, float]
    p_value: float


def figures(
    outcomes: Outcomes,
    measures: Sequence[Measure] = MEASURES,
    resamples: int = 0,
    seed: int = 0,
    groups: Groups | None = None,
) -> dict[str, Figure]:
    """Without enough groups, problems count as independent. The same truth and seed draw alike for any system."""
    counter = AnswerCounter(outcomes)
    whole = counter.counts()
    found = {measure.key: _figure(measure, whole) for measure in measures}
    if resamples:
        groups = groups if groups and not groups.are_single_problems and groups.are_enough(outcomes.truth) else None
        widening = 1.0 if groups is None else get_widening(groups.effective_size(outcomes.truth))
        defined, rows = [measure for measure in measures if found[measure.key].value is not None], []
        for weights in islice(resampled_weights(outcomes.truth, groups, seed), resamples):
            counts = counter.counts(weights)
            rows.append([_figure(measure, counts).value for measure in defined])
        columns = np.array(rows, float).T.round(12)  # with fractions for weights, a tie or a 1 must stay one
        for measure, column in zip(defined, columns, strict=True):
            found[measure.key] = found[measure.key]._replace(resampled=column, widening=widening)
    return found


def product_of_means(*columns: Sequence[Figure]) -> Figure:
    """Each column holds one measure for every corpus."""
    every = [figure for column in columns for figure in column]
    if undefined := [figure for figure in every if figure.value is None]:
        return undefined[0]

    def combined(field: str) -> Floats:
        means = [np.mean([getattr(figure, field) for figure in column], axis=0) for column in columns]
        return np.asarray(np.prod(means, axis=0))

    resampled = None if every[0].resampled is None else combined("resampled")
    return Figure(float(combined("value")), None, resampled, max(figure.widening for figure in every))


def difference(first: Figure, second: Figure) -> Difference | None:
    """The paired bootstrap: p is twice the share of resamples on the rarer side of zero, widened like the interval."""
    if first.value is None or second.value is None or first.resampled is None or second.resampled is None:
        return None
    gaps = first.resampled - second.resampled
    interval = _interval(gaps, first.widening)
    if interval is None:
        return None
    share = float((min((gaps <= 0).sum(), (gaps >= 0).sum()) + 1) / (np.isfinite(gaps).sum() + 1))
    if share < 0.5 and first.widening != 1:
        share = _NORMAL.cdf(_NORMAL.inv_cdf(share) / first.widening)
    return Difference(first.value - second.value, interval, min(1.0, 2 * share))


def _figure(measure: Measure, counts: Counts) -> Figure:
    try:
        return Figure(measure.of(counts))
    except UndefinedMeasureError as error:
        return Figure(None, str(error))


def get_widening(groups: float) -> float:
    """√(n / (n − 1)) · t / z, as in Hesterberg's expanded percentile interval. Student's t is from its series in z."""
    freedom, square = max(groups - 1, 1), _NORMAL.inv_cdf(_TAIL) ** 2
    t_over_z = 1 + (square + 1) / (4 * freedom) + (5 * square**2 + 16 * square + 3) / (96 * freedom**2)
    return math.sqrt(1 + 1 / freedom) * t_over_z


def _interval(values: Floats, widening: float) -> tuple[float, float] | None:
    values = values[np.isfinite(values)]
    if not len(values):
        return None
    tail = _NORMAL.cdf(_NORMAL.inv_cdf(_TAIL) * widening)
    low, high = np.quantile(values, [tail, 1 - tail]).tolist()
    return low, high
