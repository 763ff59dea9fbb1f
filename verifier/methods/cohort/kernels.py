"""Plain cosines among the texts of one task, which its calibration reads beside the scorer's log-odds."""

from collections.abc import Sequence
from itertools import batched

import numpy as np

from verifier.arrays import Flags, Floats
from verifier.methods.cohort.features import KEY_EDGES, VIEWS
from verifier.methods.cohort.profile import Profile
from verifier.methods.cohort.vectors import Vector, VectorIndex, find_columns, normalize_vector
from verifier.methods.cohort.weights import FIRST_LEARNED_CHANNEL, ROOT_CHANNEL

_IS_SUBJECT_VIEW = np.array([view.name in ("long words", "capitalised words", "pairs of words") for view in VIEWS])
_BATCH_SIZE = 64


class KernelIndex:
    """There is one kernel for each view, the mean over the learned channels, and a last one for the metric."""

    def __init__(self, rows: Sequence[Profile]) -> None:
        self._index = VectorIndex([*map(_get_learned_vector, rows)], KEY_EDGES)
        self._deviations, self._norms = _stack_deviations(rows)

    def compute_cosines(self, profiles: Sequence[Profile]) -> Floats:
        """Return kernel × profile × row. Without a metric, its kernel is 0."""
        batches = batched(map(_get_learned_vector, profiles), _BATCH_SIZE, strict=False)
        by_view = np.concatenate([self._index.compute_cosines(batch).mean(axis=0) for batch in batches], axis=1)
        deviations, norms = _stack_deviations(profiles)
        return np.concatenate([by_view, [deviations @ self._deviations.T / np.outer(norms, self._norms)]])


def compute_subject_cosines(profiles: Sequence[Profile]) -> Floats:
    """Return profile × profile TF-IDF cosines, averaged over the views that show the subject most."""
    masks = [_IS_SUBJECT_VIEW.repeat(np.diff(profile.vector.edges)) for profile in profiles]
    keys = [profile.vector.keys[mask] for profile, mask in zip(profiles, masks, strict=True)]
    _, columns = find_columns(np.concatenate(keys))
    weights = np.log((len(profiles) + 1) / np.bincount(columns), dtype=np.float32)[columns]
    key_edges, vectors = np.append(KEY_EDGES[:-1][_IS_SUBJECT_VIEW], KEY_EDGES[-1]), []
    by_profile = np.split(weights, np.cumsum([*map(len, keys)])[:-1])
    for profile, mask, own_keys, own_weights in zip(profiles, masks, keys, by_profile, strict=True):
        values = profile.vector.values[ROOT_CHANNEL][mask] * own_weights
        vectors.append(normalize_vector(own_keys, values[None], own_keys.searchsorted(key_edges))[0])
    index = VectorIndex(vectors, key_edges)
    return np.vstack(
        [index.compute_cosines(batch)[0].mean(axis=0) for batch in batched(vectors, _BATCH_SIZE, strict=False)]
    )


def average_where(values: Floats, mask: Flags, axis: int | None = None) -> Floats:
    """Return the mean of `values` where `mask` is true, or NaN where it never is."""
    counts = mask.sum(axis=axis)
    means: Floats = np.where(mask, values, 0).sum(axis=axis) / np.where(counts, counts, np.nan)
    return means


def _get_learned_vector(profile: Profile) -> Vector:
    return profile.vector._replace(values=profile.vector.values[FIRST_LEARNED_CHANNEL:])


def _stack_deviations(profiles: Sequence[Profile]) -> tuple[Floats, Floats]:
    """Return the deviations in the language's metric, and their norms."""
    deviations = np.array([[0.0] if profile.deviation is None else profile.deviation for profile in profiles])
    return deviations, np.sqrt(np.vecdot(deviations, deviations), dtype=float).clip(min=1)
