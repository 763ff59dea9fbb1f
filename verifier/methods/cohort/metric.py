"""A language's metric: how a text deviates from ordinary use of the language, in its commonest features."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from verifier.arrays import Floats, Ints
from verifier.methods.cohort.features import Counts
from verifier.methods.cohort.vectors import KeyTable
from verifier.methods.cohort.weights import get_length_step, get_step_length

CENTRE_TOKEN_COUNTS = (50, 200, 800, 3200)  # what is ordinary depends on the length, and is kept for these
DISCOUNT = 0.91  # the share of a product that is removed along each direction
# Deviations and directions are whole numbers of about these norms, so that their products are exact.
DEVIATION_NORM, DIRECTION_NORM = 800, 1024


@dataclass(frozen=True, eq=False)
class Metric:
    keys: Ints  # ascending
    centres: Floats  # length × key: the mean of `compute_strengths`
    scales: Floats  # for each key; large where it tells authors apart
    directions: Ints  # direction × key: those in which texts vary most, which are mainly genre and subject
    machine_direction: Ints  # along which model-written text lies from people's; zero if none was learned from
    family_count: int  # of corpora that it was learned from; the fewer, the more two texts of a new kind deviate alike
    _origins: dict[int, Floats] = field(default_factory=dict, init=False, repr=False)

    def compute_deviation(self, counts: Counts) -> Floats:
        """Return (strengths − centre) · scales, with each of the two terms rounded."""
        if (step := get_length_step(counts.token_count)) not in self._origins:
            centre = (get_centre_weights([float(get_step_length(step))]).T * self.centres).sum(axis=0)
            self._origins[step] = np.rint(-centre * self.scales)
        deviation, (indices, strengths) = self._origins[step].copy(), compute_strengths(counts, self._table)
        strengths *= self.scales.take(indices, mode="clip")
        deviation[indices] += np.rint(strengths, out=strengths)
        return deviation

    def project(self, deviations: Floats) -> tuple[Floats, Floats]:
        """Return y for each row x, such that x₁·x₂ − y₁·y₂ is their discounted product, and x · machine direction."""
        projections = (deviations @ self._columns).astype(float) / DIRECTION_NORM
        return projections[:, :-1] * DISCOUNT**0.5, projections[:, -1]

    @cached_property
    def _table(self) -> KeyTable:
        return KeyTable(self.keys)

    @cached_property
    def _columns(self) -> Floats:
        return np.column_stack([self.directions.T, self.machine_direction]).astype(np.float32, order="C")


def compute_strengths(counts: Counts, table: KeyTable) -> tuple[Ints, Floats]:
    """Return which keys of `table` occur, and count^¼ / tokens^½ for each, so that repeating a word adds little."""
    entries, indices = table.match(counts.keys)
    roots = np.sqrt(counts.counts.take(entries, mode="clip").astype(np.float32))
    return indices, np.sqrt(roots / np.float32(counts.token_count))


def get_centre_weights(token_counts: Sequence[float]) -> Floats:
    """Return text × length: linear interpolation between the centres, in log length."""
    units, knots = np.eye(len(CENTRE_TOKEN_COUNTS)), np.log(CENTRE_TOKEN_COUNTS)
    return np.array([np.interp(np.log(token_counts), knots, unit) for unit in units], np.float32).T
