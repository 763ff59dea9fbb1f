"""A cohort: other people's texts of one kind, as rows that any profile can be compared with."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple, Self

import numpy as np

from verifier.arrays import Flags, Floats, Ints
from verifier.methods.cohort.documents import MAX_CHUNK_TOKEN_COUNT, Chunk, Document, split_document
from verifier.methods.cohort.features import KEY_EDGES, Counts, count_features, count_tokens
from verifier.methods.cohort.fingerprints import Fingerprints
from verifier.methods.cohort.profile import Profile
from verifier.methods.cohort.slots import SLOT_EDGES, count_slot_roots
from verifier.methods.cohort.vectors import Matches, Vector, VectorIndex, add_vectors, find_columns, normalize_vector
from verifier.methods.cohort.weights import ROOT_CHANNEL
from verifier.sequences import evenly
from verifier.text.language import common_language

MAX_ROW_COUNT = 256  # the work for each profile grows with this
_TRAINED_ROW_TOKEN_COUNT = 2000
_MIN_TRAINED_ROWS_PER_AUTHOR = 4


class Sample(NamedTuple):
    """What every cohort keeps of its texts, besides their counts."""

    authors: Ints  # of each row, ascending
    token_counts: Ints  # of each row
    fingerprints: Fingerprints
    language: str


class WeightedVector(NamedTuple):
    vector: Vector  # of one channel
    squares: Floats  # for each view, the squared norm of the profile's mean unit vector
    matches: Matches  # of its keys among those of the cohort's index


@dataclass(frozen=True, eq=False)
class Cohort(ABC):
    """Compares in one channel: root counts."""

    name: str
    sample: Sample

    @property
    @abstractmethod
    def key_edges(self) -> Ints: ...

    @abstractmethod
    def weigh(self, profile: Profile) -> WeightedVector:
        """Return the profile's mean root counts, in this cohort's keys and with its weights."""

    @abstractmethod
    def weigh_rows(self) -> list[Vector]: ...

    def find_copies(self, profile: Profile) -> Flags:
        """Return which rows are by an author who has one of the profile's documents."""
        authors = [
            author for document in profile.documents for author in self.sample.fingerprints.find_authors(document)
        ]
        return (self.sample.authors == np.array(authors, int)[:, None]).any(axis=0)

    @property
    def index(self) -> VectorIndex:
        return self._index_and_cosines[0]

    @property
    def row_cosines(self) -> Floats:
        """view × row × row."""
        return self._index_and_cosines[1]

    @cached_property
    def _index_and_cosines(self) -> tuple[VectorIndex, Floats]:
        vectors = self.weigh_rows()
        index = VectorIndex(vectors, self.key_edges)
        return index, index.compute_cosines(vectors)[0].astype(float)


@dataclass(frozen=True, eq=False)
class Background(Cohort):
    """Texts that come with the problem. Each document stands as an author, and rare features weigh more."""

    rows: Sequence[Counts]
    documents: Sequence[Document]

    @classmethod
    def from_documents(cls, name: str, documents: Sequence[Document]) -> Self:
        """Past `MAX_ROW_COUNT` documents, the first count."""
        documents = documents[:MAX_ROW_COUNT]
        chunks, sample = _sample_rows([[document] for document in documents], MAX_CHUNK_TOKEN_COUNT, 1)
        return cls(name, sample, list(count_features(chunks)), documents)

    @property
    def key_edges(self) -> Ints:
        return KEY_EDGES

    def weigh(self, profile: Profile) -> WeightedVector:
        keys, values, edges = profile.vector
        entries, columns = matches = self.index.table.match(keys)
        weights = np.full((1, len(keys)), self._compute_weights(np.ones(1, int)))  # as if seen once
        weights[0, entries] = self._weights.take(columns, mode="clip")
        weights *= values[ROOT_CHANNEL]
        return WeightedVector(normalize_vector(keys, weights, edges)[0], profile.squares[ROOT_CHANNEL], matches)

    def weigh_rows(self) -> list[Vector]:
        weights = np.split(self._weights.take(self._columns), np.cumsum([len(row.keys) for row in self.rows]))
        return [
            _normalize(row.keys, np.sqrt(row.counts, dtype=np.float32) * row_weights, KEY_EDGES)
            for row, row_weights in zip(self.rows, weights, strict=False)
        ]

    def _compute_weights(self, frequencies: Ints) -> Floats:
        """Return log((rows + 2) / (rows with the key + 1)) + ½."""
        weights: Floats = np.log((len(self.rows) + 2) / (frequencies + 1)) + 0.5
        return weights.astype(np.float32)

    @cached_property
    def _columns(self) -> Ints:
        """For the keys of one row after another, the index among the distinct keys."""
        return find_columns(np.concatenate([row.keys for row in self.rows]))[1]

    @cached_property
    def _weights(self) -> Floats:
        return self._compute_weights(np.bincount(self._columns))


@dataclass(frozen=True, eq=False)
class TrainedCohort(Cohort):
    """Texts by known authors that a model keeps, in hashed slots."""

    roots: Ints  # row × slot
    adaptation: Floats | None = None  # the coefficients that were learned from its labels

    @classmethod
    def from_authors(cls, name: str, authors: Sequence[Sequence[Document]], has_layout: bool) -> Self:
        chunks, sample = _sample_rows(authors, _TRAINED_ROW_TOKEN_COUNT, _MIN_TRAINED_ROWS_PER_AUTHOR)
        return cls(name, sample, np.array([count_slot_roots(chunk, has_layout) for chunk in chunks]))

    @property
    def key_edges(self) -> Ints:
        return SLOT_EDGES

    @property
    def has_layout(self) -> bool:
        return bool(self.roots.shape[1] == SLOT_EDGES[-1])

    def weigh(self, profile: Profile) -> WeightedVector:
        vectors = [_sparsify(count_slot_roots(chunk, self.has_layout)) for chunk in profile.chunks]
        squares: Floats = np.ones((1, len(SLOT_EDGES) - 1))
        vector = vectors[0]
        if len(vectors) > 1:
            vector, squares = add_vectors(vectors, np.multiply.outer(profile.shares, squares), SLOT_EDGES)
        return WeightedVector(vector, squares[0], self.index.table.match(vector.keys))

    def weigh_rows(self) -> list[Vector]:
        return [_sparsify(row) for row in self.roots]


def _normalize(keys: Ints, values: Floats, key_edges: Ints) -> Vector:
    return normalize_vector(keys, values[None], keys.searchsorted(key_edges))[0]


def _sparsify(row: Ints) -> Vector:
    slots = (row > 0).nonzero()[0]
    return _normalize(slots.astype(np.uint32), row.take(slots).astype(np.float32), SLOT_EDGES)


def _sample_rows(
    authors: Sequence[Sequence[Document]], max_token_count: int, min_rows_per_author: int
) -> tuple[list[Chunk], Sample]:
    """Where there are more chunks than `MAX_ROW_COUNT`, keep a few each of as many authors as fit."""
    chunks = [
        [chunk for document in author for chunk in split_document(document, max_token_count)] for author in authors
    ]
    limit = max(map(len, chunks))
    while limit > min_rows_per_author and sum(min(len(author), limit) for author in chunks) > MAX_ROW_COUNT:
        limit = limit * 9 // 10
    order = sorted(range(len(authors)), key=lambda author: -min(len(chunks[author]), limit))
    candidates = ((author, chunk) for author in order for chunk in evenly(chunks[author], limit))
    owners, rows = zip(*sorted(islice(candidates, MAX_ROW_COUNT), key=lambda row: row[0]), strict=True)
    return list(rows), Sample(
        np.array(owners, np.int32),
        np.array([count_tokens(row) for row in rows], np.int32),
        Fingerprints.from_documents({author: authors[author] for author in owners}),
        common_language([span.text.language_signs for row in rows for span in row]),
    )
