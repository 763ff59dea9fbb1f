"""The inputs of the network that gives each candidate's likelihood ratio against an outsider."""

from collections.abc import Sequence

import numpy as np

from verifier.arrays import Floats
from verifier.methods.cohort.features import count_tokens
from verifier.methods.cohort.kernels import KernelIndex, average_where
from verifier.methods.cohort.profile import Profile

LINEUP_INPUT_COUNT = 27
_PRIOR_PAIR_COUNT = 2  # each kernel starts with this many pairs by one author, one standard deviation above strangers


class LineupInputs:
    """What the candidates' own documents show: which kernels tell them apart, and how alike one author's texts are.

    `rows` has the profiles of each candidate's documents. There are at least two candidates.
    """

    def __init__(self, known: Sequence[Profile], rows: Sequence[Sequence[Profile]], background_share: float) -> None:
        profiles, authors = [row for own in rows for row in own], np.arange(len(rows)).repeat([*map(len, rows)])
        self._index, self._is_stranger = KernelIndex(profiles), authors[:, None] != authors
        self._is_same = ~self._is_stranger & ~np.eye(len(authors), dtype=bool)
        self._averaging = np.eye(len(rows))[authors] / np.bincount(authors)  # row × candidate
        document_counts = [len(profile.documents) for profile in known]
        self._sizes = np.log(document_counts), _compute_log_lengths(known), background_share

        cosines = self._index.compute_cosines(profiles)
        self._row_means = cosines.mean(axis=1, keepdims=True)
        centred = self._centre(cosines)
        strangers = centred[:, self._is_stranger]
        spreads = np.sqrt(np.mean(strangers**2, axis=1)) + 1e-5
        gaps = (centred[:, self._is_same] - strangers.mean(axis=1, keepdims=True)).sum(axis=1) / spreads
        # Fisher's discriminant, with the kernels taken as independent.
        self._weights = np.maximum(gaps + _PRIOR_PAIR_COUNT, 0) / spreads
        self._weights /= np.sqrt(np.mean((self._weights @ strangers) ** 2)) + 1e-9
        self._has_metric = bool(cosines[-1].any())
        self._references = [self._summarize(similarities) for similarities in self._compute_similarities(cosines)]

    def build(self, questioned: Sequence[Profile], selection: Floats, log_odds: Floats, fit: Floats) -> Floats:
        """Return text × candidate × input, given the scorer's outputs as text × candidate. NaN is a missing input.

        What raises all candidates alike says little of any one, so the inputs include the rivals' values.
        """
        count, lengths = selection.shape[1], _compute_log_lengths(questioned)[:, None]
        columns = [selection, *_summarize_rivals(selection), log_odds, fit, np.log(count), 1 / count, lengths]
        discriminant, *levels = self._compute_similarities(self._index.compute_cosines(questioned)) @ self._averaging
        cohesion, mean_cohesion, _ = self._references[0]
        columns += map(np.arcsinh, (discriminant, _summarize_rivals(discriminant)[1], cohesion, mean_cohesion))
        for level, (cohesion, mean_cohesion, strangers) in zip(levels, self._references[1:], strict=True):
            columns += level - strangers, level - cohesion, level - mean_cohesion, mean_cohesion - strangers.mean()
            columns += _summarize_rivals(level)[0] - strangers, strangers.mean()
        return np.stack(np.broadcast_arrays(*columns, *self._sizes), axis=2)

    def _centre(self, cosines: Floats) -> Floats:
        """Return the products about the rows' centre."""
        centred = cosines - self._row_means
        centred -= centred.mean(axis=2, keepdims=True)
        return centred

    def _compute_similarities(self, cosines: Floats) -> Floats:
        """Return 3 × text × row: the discriminant, the log of the views' mean cosine, and the metric's cosine."""
        discriminant = np.tensordot(self._weights, self._centre(cosines), 1)
        metric = cosines[-1] if self._has_metric else cosines[-1] * np.nan
        return np.array([discriminant, np.log(cosines[:-1].mean(axis=0) + 0.01), metric])

    def _summarize(self, similarities: Floats) -> tuple[Floats, Floats, Floats]:
        """Return the mean within each candidate, the mean within all, and each candidate's mean with the others."""
        within = average_where(similarities, self._is_same, axis=1)
        cohesion = average_where(within, self._averaging.T > 0, axis=1)
        strangers = average_where(similarities, self._is_stranger, axis=1) @ self._averaging
        return cohesion, average_where(similarities, self._is_same), strangers


def _summarize_rivals(values: Floats) -> tuple[Floats, Floats]:
    """Return, as text × candidate, the mean and the maximum of the other candidates' `values`."""
    second, first = np.sort(values, axis=1)[:, -2:].T[..., None]
    means = (values.sum(axis=1, keepdims=True) - values) / (values.shape[1] - 1)
    return means, np.where(values == first, second, first)


def _compute_log_lengths(profiles: Sequence[Profile]) -> Floats:
    return np.log([sum(map(count_tokens, profile.documents)) for profile in profiles])
