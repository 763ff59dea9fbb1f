"""Recognise copies of a cohort's documents, so that a text never serves as its own impostor."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from verifier.arrays import Hashes, Ints
from verifier.methods.cohort.documents import Document
from verifier.methods.cohort.vectors import match_keys
from verifier.text.hashing import SpanHasher, run_edges
from verifier.text.prose.cuts import COPIED
from verifier.text.text import SHINGLE_WORDS, Span

_SAMPLED = np.uint64(2**64 // 8)  # one shingle in eight
_MIN_COPIED_SHARE = 0.3
_MAX_SAMPLE_SIZE = 20_000
_MAX_MESSAGE_WORD_COUNT = 30  # a text this short may have no sampled shingle, and is also hashed whole


class Fingerprints(NamedTuple):
    hashes: Ints  # ascending
    texts: Ints  # the document that each hash is from
    authors: Ints  # for each document
    sizes: Ints  # for each document, its number of hashes

    @classmethod
    def from_documents(cls, authors: Mapping[int, Sequence[Document]]) -> Self:
        samples = [_sample(document)[:_MAX_SAMPLE_SIZE] for documents in authors.values() for document in documents]
        hashes, sizes = np.concatenate(samples), np.array([len(sample) for sample in samples], np.int32)
        order = hashes.argsort(kind="stable")
        owners = np.array([author for author, documents in authors.items() for _ in documents], np.int32)
        return cls(hashes[order], np.arange(len(sizes), dtype=np.int32).repeat(sizes)[order], owners, sizes)

    def find_authors(self, document: Document) -> list[int]:
        """Return the authors with a document that is largely in this one, or that this one is largely in."""
        sample = _sample(document)
        indices, starts = match_keys(sample, self.hashes)
        if not len(indices):
            return []
        counts = self.hashes.searchsorted(sample[indices], "right") - starts
        matches = np.arange(counts.sum()) + (starts + counts - counts.cumsum()).repeat(counts)
        shared_counts = np.bincount(self.texts[matches], minlength=len(self.sizes))
        authors: list[int] = self.authors[shared_counts > _MIN_COPIED_SHARE * self.sizes.clip(max=len(sample))].tolist()
        return authors


def _sample(document: Document) -> Ints:
    sample = np.concatenate([_sample_span(span) for span in document]).astype(np.uint32)
    sample.sort()
    return sample.take(run_edges(sample)[:-1])  # each once, or a repetitive text would match its like n² times


def _sample_span(span: Span) -> Hashes:
    """A whole text is sampled as it was before screening, unless that cut from it what it copied."""
    text, start, stop = span
    is_source = span == text.whole and COPIED not in text.left_out_words
    words = text.source.words if is_source else text.tokens.hashes[start:stop][text.tokens.is_word[start:stop]]
    hasher = SpanHasher(words)
    shingles = hasher.windows(SHINGLE_WORDS)
    sample = shingles.compress(shingles < _SAMPLED)
    return np.append(sample, hasher.windows(len(words))) if 0 < len(words) < _MAX_MESSAGE_WORD_COUNT else sample
