"""The scorer's inputs for pairs of profiles. All of them follow from inner products."""

from collections.abc import Sequence
from functools import cached_property
from itertools import batched
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from verifier.arrays import Flags, Floats, Ints
from verifier.methods.cohort.cohort import Background, Cohort, TrainedCohort, WeightedVector
from verifier.methods.cohort.features import KEY_EDGES, VIEWS
from verifier.methods.cohort.metric import Metric
from verifier.methods.cohort.normalization import STATISTIC_COUNT, Normalizer, Pairs, Placement, compute_logit
from verifier.methods.cohort.profile import Profile
from verifier.methods.cohort.slots import SLOT_BITS, SLOT_EDGES
from verifier.methods.cohort.vectors import Vector, VectorIndex, compute_cosines

SIZE_COUNT, CHANNEL_INPUT_COUNT, SINGLETON_INPUT_COUNT, METRIC_INPUT_COUNT, COHORT_SIZE_COUNT = 7, 6, 2, 9, 5
# A background fills the first kernels, one for each view and one for the metric. A trained cohort fills the rest.
SLOT_KERNELS = slice(len(VIEWS) + 1, None)
KERNEL_COUNT = len(VIEWS) + 1 + len(SLOT_BITS)
_PLACEMENT_BATCH_SIZE = 64


class PairInputs(NamedTuple):
    """The first axis is the pair. What needs a metric or a cohort is NaN without one."""

    sizes: Floats
    channels: Floats  # pair × channel × input × view
    singletons: Floats  # pair × input × view
    metric: Floats
    cohort: Floats | None = None  # pair × kernel × statistic
    cohort_sizes: Floats | None = None

    @property
    def has_several(self) -> Flags:
        """Whether each pair has several known documents."""
        return self.sizes[:, -1] > 0


class _Deviations(NamedTuple):
    """Rows in a language's metric."""

    values: Floats
    projections: Floats
    squares: Floats  # 2 × row: plain and discounted
    machine_cosines: Floats  # with the metric's machine direction

    @classmethod
    def stack(cls, rows: Sequence[Floats | None], metric: Metric) -> _Deviations:
        values = np.array(rows)
        (projections, machine_products), squares = metric.project(values), np.vecdot(values, values).astype(float)
        both_squares = np.maximum([squares, squares - np.vecdot(projections, projections)], 1)
        return cls(values, projections, both_squares, machine_products / np.sqrt(both_squares[0]))

    def compute_cosines(self, other: _Deviations) -> Floats:
        """Return 1 × row × other row, discounted."""
        products = self.values @ other.values.T - self.projections @ other.projections.T
        cosines: Floats = products[None] / np.sqrt(np.outer(self.squares[1], other.squares[1]))
        return cosines


class _VectorPairs:
    """Gives channel × view × pair cosines among some vectors. A grid of pairs goes through an index of the seconds."""

    def __init__(self, vectors: Sequence[Vector], key_edges: Ints, second_start: int) -> None:
        self._vectors, self._key_edges, self._second_start = vectors, key_edges, second_start

    def compute_cosines(self, pairs: Pairs) -> Floats:
        if not pairs.is_grid():
            indices = zip(pairs.first.tolist(), pairs.second.tolist(), strict=True)
            return np.stack([compute_cosines(self._vectors[a], self._vectors[b]) for a, b in indices], axis=2)
        rows, inverse = np.unique(pairs.first, return_inverse=True)
        grid = self._index.compute_cosines([self._vectors[row] for row in rows.tolist()])
        return grid[:, :, inverse, pairs.second - self._second_start]

    @cached_property
    def _index(self) -> VectorIndex:
        return VectorIndex(self._vectors[self._second_start :], self._key_edges)


_normalizers: WeakKeyDictionary[Cohort, dict[Metric | None, tuple[Normalizer, _Deviations | None]]] = (
    WeakKeyDictionary()
)


def get_normalizer(cohort: Cohort, metric: Metric | None) -> tuple[Normalizer, _Deviations | None]:
    """Also return the cohort's rows in the metric, if it can be put into one."""
    cached = _normalizers.setdefault(cohort, {})
    if metric not in cached:
        cosines, deviations = cohort.row_cosines, None
        if metric and isinstance(cohort, Background):
            deviations = _Deviations.stack([metric.compute_deviation(row) for row in cohort.rows], metric)
            cosines = np.concatenate([cosines, deviations.compute_cosines(deviations)])
        cached[metric] = Normalizer(cosines, cohort.sample.authors, not isinstance(cohort, Background)), deviations
    return cached[metric]


class SimilarityTable:
    """Does each profile's work once, for any pairs of them. A pair's second index is at least `second_start`.

    `copies` (profile × row) says which of the cohort's rows must not judge a profile, if fingerprints are not to.
    """

    def __init__(
        self,
        profiles: Sequence[Profile],
        metric: Metric | None,
        cohort: Cohort | None,
        second_start: int = 0,
        copies: Flags | None = None,
    ) -> None:
        self.profiles, self.cohort, self._copies = profiles, cohort, copies
        self._metric, self._second_start = metric, second_start
        self._deviations = _Deviations.stack([profile.deviation for profile in profiles], metric) if metric else None
        self._squares, self._log_norms, self._log_singletons, self._log_lengths = (
            np.array([getattr(profile, name) for profile in profiles], np.float32)
            for name in ("squares", "log_norms", "log_singletons", "log_length")
        )
        concentrations = [(profile.chunk_concentration, profile.document_concentration) for profile in profiles]
        self._spreads = 1 - np.sqrt(concentrations)  # 0 for one chunk or document, and near 1 for very many
        missing = np.zeros(self._squares.shape[1:])
        cohesion = [missing if profile.cohesion is None else profile.cohesion for profile in profiles]
        self._cohesion = compute_logit(np.array(cohesion, np.float32))

    def compute_cosines(self, pairs: Pairs) -> Floats:
        """Return pair × channel × view. With a background, a last channel has its weights."""
        return np.ascontiguousarray(np.moveaxis(self._vectors.compute_cosines(pairs), 2, 0))

    def compute_inputs(self, pairs: Pairs, cosines: Floats | None = None) -> PairInputs:
        """The inputs are the same either way round, unless the first side has several documents."""
        first, second = pairs
        all_cosines = self.compute_cosines(pairs) if cosines is None else cosines
        cosines = all_cosines[:, : self._squares.shape[1]]
        length_gap = self._log_lengths[first] - self._log_lengths[second]
        order = np.tanh(length_gap)
        means = compute_logit(cosines * np.sqrt(self._squares[first] * self._squares[second]))
        channels = [
            means,
            compute_logit(cosines),
            (self._cohesion[first] - means) * (self._spreads[first, 1] > 0)[:, None, None],
            *_combine(self._log_norms[first], self._log_norms[second], order[:, None, None]),
        ]
        singletons = _combine(self._log_singletons[first], self._log_singletons[second], order[:, None])[::2]
        spreads, lengths = self._spreads, self._log_lengths[first] + self._log_lengths[second]
        sizes = [lengths, abs(length_gap), *_combine(spreads[first, 0], spreads[second, 0], order)]
        metric_inputs = self._compute_metric_inputs(pairs, order)
        inputs = PairInputs(
            np.column_stack([*sizes, spreads[first, 1], spreads[first, 1] > 0]),
            np.stack(channels, axis=2),
            np.stack(singletons, axis=1),
            metric_inputs,
        )
        return self._add_cohort_inputs(inputs, pairs, self.cohort, all_cosines[:, -1]) if self.cohort else inputs

    def _compute_metric_inputs(self, pairs: Pairs, order: Floats) -> Floats:
        """Return the plain and the discounted cosine, then the sums and gaps of the log norms and of the machine
        cosines, and last the metric's breadth.
        """
        if not (self._metric and self._deviations):
            return np.tile([*[np.nan] * (METRIC_INPUT_COUNT - 1), 0], (len(order), 1))
        values, projections, squares, machine_cosines = self._deviations
        plain = pairs.multiply(values, values)
        products = np.array([plain, plain - pairs.multiply(projections, projections)])
        first, second = np.log(squares[:, pairs.first]), np.log(squares[:, pairs.second])
        breadth = np.full(len(order), np.log(self._metric.family_count) + 1)
        machine = _combine(machine_cosines[pairs.first], machine_cosines[pairs.second], order)[:2]
        if not self._metric.machine_direction.any():
            machine = [np.full(len(order), np.nan)] * 2
        cosines = products * np.exp(-(first + second) / 2)
        return np.vstack([cosines, *_combine(first, second, order)[::2], *machine, breadth]).T

    def _add_cohort_inputs(self, inputs: PairInputs, pairs: Pairs, cohort: Cohort, last_cosines: Floats) -> PairInputs:
        placement, is_background = self._placement, isinstance(cohort, Background)
        normalizer, row_deviations = get_normalizer(cohort, self._metric)
        products = (last_cosines.T if is_background else self._slot_vectors.compute_cosines(pairs)[0]).astype(float)
        if row_deviations:
            products = np.vstack([products, inputs.metric[:, 1]])
        products *= np.sqrt(placement.squares[:, pairs.first] * placement.squares[:, pairs.second])
        statistics = np.full((len(pairs.first), KERNEL_COUNT, STATISTIC_COUNT), np.nan, np.float32)
        kernels = slice(len(products)) if is_background else SLOT_KERNELS
        statistics[:, kernels], row_counts = normalizer.compute_statistics(placement, pairs, products)
        has_layout = isinstance(cohort, TrainedCohort) and cohort.has_layout
        if not has_layout:
            statistics[:, -1] = np.nan
        length_gap = inputs.sizes[:, 0] / 2 - np.log(cohort.sample.token_counts).mean()
        columns = np.broadcast_arrays(np.log1p(row_counts), length_gap, is_background, has_layout, bool(row_deviations))
        return inputs._replace(cohort=statistics, cohort_sizes=np.column_stack(columns))

    @cached_property
    def _weighted(self) -> list[WeightedVector]:
        assert self.cohort
        return [*map(self.cohort.weigh, self.profiles)]

    @cached_property
    def _vectors(self) -> _VectorPairs:
        """A background has the profiles' own keys, so its channel joins theirs, and keys are matched once."""
        vectors = [profile.vector for profile in self.profiles]
        if isinstance(self.cohort, Background):
            vectors = [
                vector._replace(values=np.concatenate([vector.values, weighted.vector.values]))
                for vector, weighted in zip(vectors, self._weighted, strict=True)
            ]
        return _VectorPairs(vectors, KEY_EDGES, self._second_start)

    @cached_property
    def _slot_vectors(self) -> _VectorPairs:
        return _VectorPairs([weighted.vector for weighted in self._weighted], SLOT_EDGES, self._second_start)

    @cached_property
    def _placement(self) -> Placement:
        assert self.cohort
        cohort, (normalizer, row_deviations) = self.cohort, get_normalizer(self.cohort, self._metric)
        squares = np.array([weighted.squares for weighted in self._weighted], float).T
        batches = [
            cohort.index.compute_cosines([side.vector for side in batch], [side.matches for side in batch])[0]
            for batch in batched(self._weighted, _PLACEMENT_BATCH_SIZE, strict=False)
        ]
        cosines = np.concatenate(batches, axis=1) * np.sqrt(squares)[..., None]
        if row_deviations and self._deviations:
            cosines = np.concatenate([cosines, self._deviations.compute_cosines(row_deviations)])
            squares = np.vstack([squares, np.ones(len(self.profiles))])
        copies = np.array([*map(cohort.find_copies, self.profiles)]) if self._copies is None else self._copies
        return normalizer.place(cosines, squares, copies)


def _combine(first: Floats, second: Floats, order: Floats) -> list[Floats]:
    """Return the sum, the absolute difference, and the difference with the sign of the longer side."""
    difference = first - second
    return [first + second, abs(difference), difference * order]
