"""A two-dimensional map of texts: principal components of the z-scores of their most frequent words and marks."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from verifier.tasks.word_counts import Standardizer, WordCounts, build_frequency_matrix
from verifier.text.text import Text

MAX_FEATURE_COUNT = 300
MIN_TEXT_COUNT = 3


class LabelledText(NamedTuple):
    document: str
    author: str | None
    text: Text
    is_questioned: bool = False


class MapPoint(NamedTuple):
    document: str
    author: str | None
    is_questioned: bool
    x: float
    y: float


class StyleMap(NamedTuple):
    points: list[MapPoint]
    explained_variance: tuple[float, float]  # the share of each axis
    feature_count: int


def build_style_map(documents: Sequence[LabelledText]) -> StyleMap | None:
    """Return None for fewer than MIN_TEXT_COUNT documents. The authors play no part in the coordinates."""
    if len(documents) < MIN_TEXT_COUNT:
        return None
    keys = WordCounts([each.text for each in documents]).select_most_frequent(MAX_FEATURE_COUNT, include_marks=True)
    frequencies = build_frequency_matrix([[each.text] for each in documents], keys)
    vectors = Standardizer(frequencies).transform(frequencies)
    vectors = np.pad(vectors - vectors.mean(axis=0), ((0, 0), (0, max(2 - len(keys), 0))))
    eigenvalues, eigenvectors = np.linalg.eigh(vectors.T @ vectors)
    axes = eigenvectors[:, [-1, -2]]
    axes *= np.sign(axes[abs(axes).round(9).argmax(axis=0), [0, 1]])  # an eigenvector's sign is arbitrary
    first_share, second_share = (eigenvalues[[-1, -2]].clip(min=0) / max(eigenvalues.sum(), 1e-12)).round(4).tolist()
    points = [
        MapPoint(each.document, each.author, each.is_questioned, x, y)
        for each, (x, y) in zip(documents, (vectors @ axes).round(4).tolist(), strict=True)
    ]
    return StyleMap(points, (first_share, second_share), len(keys))
