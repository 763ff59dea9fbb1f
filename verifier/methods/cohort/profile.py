"""The profile of one side of a problem: the weighted mean of its chunks' vectors."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np

from verifier.arrays import Floats
from verifier.methods.cohort.documents import Chunk, Document, group_documents, split_document
from verifier.methods.cohort.features import KEY_EDGES, Counts, count_features
from verifier.methods.cohort.metric import Metric
from verifier.methods.cohort.vectors import Vector, add_vectors, sum_by_view
from verifier.methods.cohort.weights import FeatureWeights
from verifier.text.text import Span


@dataclass(eq=False, slots=True)
class Profile:
    """With unit vectors v of the chunks and shares w that add up to 1, it stands for m = Σ w · v."""

    vector: Vector  # the direction of m
    squares: Floats  # channel × view: |m|²
    log_norms: Floats  # channel × view: the mean log squared norm of the chunks before they were made unit vectors
    log_singletons: Floats  # for each view, the mean log number of features that occur once in a chunk
    log_length: float  # the mean log number of tokens in a chunk
    deviation: Floats | None  # the mean deviation in the language's metric
    chunks: Sequence[Chunk]
    shares: Sequence[float] = (1.0,)
    documents: Sequence[Document] = ()
    document_concentration: float = 1.0  # the sum of the documents' squared shares
    cohesion: Floats | None = None  # channel × view: the mean cosine between chunks of different documents

    @property
    def chunk_concentration(self) -> float:
        return math.sumprod(self.shares, self.shares)


@dataclass(eq=False, slots=True)
class Representation:
    """A span. Its profile is made on demand, since a message has none of its own and the metric is not yet known."""

    span: Span
    profiles: dict[Metric | None, Profile] = field(default_factory=dict)


def build_profiles(
    sides: Sequence[Sequence[Representation]], weights: FeatureWeights, metric: Metric | None
) -> list[Profile]:
    """Return one profile for each side. A document's share grows with the root of its length."""
    by_span = {text.span: text for side in sides for text in side}
    documents_by_side = [group_documents([text.span for text in side]) for side in sides]
    by_document: dict[Document, Profile] = {
        (span,): text.profiles[metric] for span, text in by_span.items() if metric in text.profiles
    }
    missing: dict[Document, list[Chunk]] = {
        document: split_document(document)
        for documents in documents_by_side
        for document in documents
        if document not in by_document
    }
    chunks = [chunk for document_chunks in missing.values() for chunk in document_chunks]
    chunk_profiles = (_weigh_chunk(*pair, weights, metric) for pair in zip(chunks, count_features(chunks), strict=True))
    for document, document_chunks in missing.items():
        profile = by_document[document] = _merge(list(islice(chunk_profiles, len(document_chunks))), False)
        profile.documents = [document]
        if len(document) == 1:
            by_span[document[0]].profiles[metric] = profile
    return [_merge([by_document[document] for document in documents], True) for documents in documents_by_side]


def _weigh_chunk(chunk: Chunk, counts: Counts, weights: FeatureWeights, metric: Metric | None) -> Profile:
    vector, squares = weights.weigh(counts)
    singletons = sum_by_view((counts.counts == 1)[None].astype(np.float32), vector.edges)[0]
    deviation = metric.compute_deviation(counts) if metric else None
    log_norms, log_length = np.log(squares + np.float32(0.5)), math.log(counts.token_count)
    return Profile(vector, np.sign(squares), log_norms, np.log1p(singletons), log_length, deviation, [chunk])


def _merge(parts: Sequence[Profile], are_documents: bool) -> Profile:
    if len(parts) == 1:
        return parts[0]
    shares = np.sqrt([len(part.chunks) * math.exp(part.log_length) for part in parts])
    shares /= shares.sum()
    own_squares = np.array([part.squares * share**2 for part, share in zip(parts, shares, strict=True)])
    vector, squares = add_vectors([part.vector for part in parts], np.sqrt(own_squares), KEY_EDGES)

    def average(name: str) -> Any:
        return sum(getattr(part, name) * share for part, share in zip(parts, shares.tolist(), strict=True))

    profile = Profile(
        vector,
        squares,
        average("log_norms"),
        average("log_singletons"),
        float(average("log_length")),
        None if parts[0].deviation is None else np.rint(average("deviation")),
        [chunk for part in parts for chunk in part.chunks],
        [share * inner for part, share in zip(parts, shares.tolist(), strict=True) for inner in part.shares],
        [document for part in parts for document in part.documents],
    )
    if are_documents:
        profile.document_concentration = float(shares @ shares)
        profile.cohesion = (squares - own_squares.sum(axis=0)) / (1 - profile.document_concentration)
    return profile
