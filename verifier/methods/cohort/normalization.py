"""Normalise the cosines of pairs by those that their two sides have with a cohort's rows."""

from typing import NamedTuple

import numpy as np

from verifier.arrays import Flags, Floats, Ints

STATISTIC_COUNT = 6
SIMILARITY_STATISTICS = slice(4)  # the rest say how typical of the cohort the two sides are
_RIDGE = 0.5  # of the whitening, in mean distances between rows
_AUTHOR_SHARE = 0.7  # of an author's mean that is removed from their rows, so that whitening spares most of it
_EPSILON = 1e-3
_MAX_BLOCK_SIZE = 200_000  # numbers for each kernel, in the matrices that are solved together


class Pairs(NamedTuple):
    """Indices into one list of profiles."""

    first: Ints
    second: Ints

    def multiply(self, left: Floats, right: Floats) -> Floats:
        """Return left[..., first, :] · right[..., second, :], through one matrix product if the pairs fill a grid."""
        if not self.is_grid():
            products: Floats = np.vecdot(left.take(self.first, axis=-2), right.take(self.second, axis=-2))
            return products
        rows, inverse = np.unique(self.first, return_inverse=True)
        grid: Floats = left.take(rows, axis=-2) @ right.swapaxes(-1, -2)
        return grid[..., inverse, self.second]

    def is_grid(self) -> bool:
        return len(self.first) > 4 * sum(int(np.count_nonzero(np.bincount(side))) for side in self)


class Placement(NamedTuple):
    """Where profiles lie among the rows. Each is kernel × profile × row, but for `squares` and `copies`."""

    centred: Floats  # the cosine with each row, less that row's mean cosine with other authors' rows
    projections: Floats  # the products with the vectors R that whitening discounts
    coefficients: Floats  # projections @ (RRᵀ + λ)⁻¹
    totals: Floats  # 3 × kernel × profile: Σ centred, Σ centred², and projections · coefficients
    squares: Floats  # kernel × profile
    copies: Flags  # profile × row: those that must not judge it


class Normalizer:
    """`cosines` is kernel × row × row. With `by_author`, mainly the variation within an author counts as ordinary."""

    def __init__(self, cosines: Floats, authors: Ints, by_author: bool) -> None:
        is_same = authors[:, None] == authors
        self._row_means = (cosines * ~is_same).sum(axis=2) / np.maximum((~is_same).sum(axis=1), 1)
        self._mean = self._row_means.mean(axis=1, keepdims=True)
        sizes = is_same.sum(axis=1)
        self._mixing = np.eye(len(authors)) - _AUTHOR_SHARE * is_same * (sizes > 1) / sizes if by_author else None
        mixed = cosines if self._mixing is None else self._mixing @ cosines @ self._mixing
        ridge = _RIDGE * np.maximum(1 - self._mean[..., None], 0) + _EPSILON
        self._inverse = np.linalg.inv(mixed + ridge * np.eye(len(authors)))

    def place(self, cosines: Floats, squares: Floats, copies: Flags) -> Placement:
        centred = cosines - self._row_means[:, None]
        projections = cosines if self._mixing is None else cosines @ self._mixing
        coefficients = projections @ self._inverse
        totals = np.array([centred.sum(axis=2), np.vecdot(centred, centred), np.vecdot(projections, coefficients)])
        return Placement(centred, projections, coefficients, totals, squares, copies)

    def compute_statistics(self, placement: Placement, pairs: Pairs, products: Floats) -> tuple[Floats, Ints]:
        """Return pair × kernel × statistic, and how many rows judged each pair. `products` is kernel × pair.

        The statistics are: the cosine about the rows' centre; the centred product as a z-score among those with the
        rows; the correlation of the sides' cosines with the rows; the whitened cosine, from the product
        x·y − (Rx)ᵀ (RRᵀ + λ)⁻¹ (Ry); and the sum and the gap of the sides' typicality.
        """
        ends = np.array(pairs)
        sums, sums_of_squares, explained = placement.totals[:, :, ends].swapaxes(1, 2)  # each is side × kernel × pair
        cross = pairs.multiply(placement.centred, placement.centred)
        shared = pairs.multiply(placement.coefficients, placement.projections)
        is_copy = placement.copies[pairs.first] | placement.copies[pairs.second]
        copy_counts = is_copy.sum(axis=1)
        for count in np.bincount(copy_counts[copy_counts > 0]).nonzero()[0].tolist():
            indices, step = (copy_counts == count).nonzero()[0], max(_MAX_BLOCK_SIZE // count**2, 1)
            for batch in np.split(indices, range(step, len(indices), step)):
                rows, profiles = is_copy[batch].nonzero()[1].reshape(-1, count), ends[:, batch, None]
                centred = placement.centred[:, profiles, rows].swapaxes(0, 1)
                sums[..., batch] -= centred.sum(axis=3)
                sums_of_squares[..., batch] -= np.vecdot(centred, centred)
                cross[:, batch] -= np.vecdot(*centred)
                # The Schur complement gives the inverse without those rows.
                sides = placement.coefficients[:, profiles, rows]  # kernel × side × pair × row
                blocks = self._inverse[:, rows[..., None], rows[:, None]]
                if count == 1:  # most pairs of a large collection; `solve` takes far longer than a division
                    solved = sides / blocks[:, None, :, 0]
                else:
                    solved = np.moveaxis(np.linalg.solve(blocks, np.moveaxis(sides, 1, 3)), 3, 1)
                explained[..., batch] -= (sides * solved).sum(axis=3).swapaxes(0, 1)
                shared[:, batch] -= (sides[:, 0] * solved[:, 1]).sum(axis=2)

        row_counts, squares = is_copy.shape[1] - copy_counts, placement.squares[:, ends].swapaxes(0, 1)
        divisors, mean = np.maximum(row_counts, 1), self._mean
        means = sums / divisors
        variances = np.maximum(sums_of_squares / divisors - means**2, 0) + (0.003 * (1 - mean)) ** 2 + 1e-6
        centred = products - mean - means.sum(axis=0)
        norms = np.maximum(squares - mean - 2 * means + (1 - mean) / divisors, 0) + _EPSILON
        typicality = compute_logit(means + mean) - compute_logit(mean)
        statistics = [
            np.arcsinh(10 * centred / np.sqrt(norms.prod(axis=0))),
            np.arcsinh(centred / np.sqrt(variances.mean(axis=0) + variances.mean(axis=0) * 4 / divisors)),
            (cross / divisors - means.prod(axis=0)) / np.sqrt(variances.prod(axis=0)),
            np.arcsinh(10 * (products - shared) / np.sqrt(np.maximum(squares - explained, _EPSILON).prod(axis=0))),
            typicality.sum(axis=0),
            abs(typicality[0] - typicality[1]),
        ]
        return np.array(statistics).T, row_counts


def compute_logit(cosines: Floats) -> Floats:
    """Return log((cosine + 0.02) / (1.02 − cosine)), which spreads both ends and stays finite."""
    cosines = cosines.clip(0, 1)
    logits: Floats = np.log((cosines + 0.02) / (1.02 - cosines))
    return logits
