"""The ten features of Nikolov et al."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from verifier.arrays import Floats, Hashes
from verifier.text.hashing import SpanHasher, run_edges
from verifier.text.sentences import paragraph_starts, sentence_starts, words_opening
from verifier.text.text import Text

FEATURES = (
    "characters per sentence",
    "words per sentence",
    "characters per word",
    "words per paragraph",
    "sentences per paragraph",
    "punctuation marks per word",
    "sentences per word",
    "cosine of word 1-ngrams",
    "cosine of word 2-ngrams",
    "cosine of word 3-ngrams",
)


class Document(NamedTuple):
    measures: Floats
    words: Hashes

    @classmethod
    def from_text(cls, text: Text) -> Self:
        return cls(compute_measures(text), text.words)


def compute_features(known: Sequence[Document], questioned: Document) -> Floats:
    """Return FEATURES: |mean of the `known` measures − those of `questioned`|, then three n-gram cosines."""
    differences = np.mean([document.measures for document in known], axis=0) - questioned.measures
    *known_hashers, questioned_hasher = (SpanHasher(document.words) for document in (*known, questioned))
    cosines = [
        _compute_cosine([hasher.windows(n) for hasher in known_hashers], questioned_hasher.windows(n))
        for n in (1, 2, 3)
    ]
    return np.append(abs(differences), cosines)


def compute_measures(text: Text) -> Floats:
    starts, ends, _, is_word = text.tokens
    paragraph_offsets = paragraph_starts(text)
    paragraphs = int(np.count_nonzero(words_opening(text, paragraph_offsets)))
    sentences = int(np.count_nonzero(sentence_starts(text, paragraph_offsets)))
    words, characters, letters = len(text.words), len(text.plain.kinds), int((ends - starts) @ is_word)
    numerators = characters, words, letters, words, sentences, len(is_word) - words, sentences
    denominators = sentences, sentences, words, paragraphs, paragraphs, words, words
    return np.array(
        [numerator / max(denominator, 1) for numerator, denominator in zip(numerators, denominators, strict=True)]
    )


def _compute_cosine(known: Sequence[Hashes], questioned: Hashes) -> float:
    """Return the cosine of the n-gram counts, from |a + b|² = |a|² + |b|² + 2 a·b, which needs no vocabulary."""
    a, b, both = (
        _compute_squared_norm(known),
        _compute_squared_norm([questioned]),
        _compute_squared_norm([*known, questioned]),
    )
    return (both - a - b) / 2 / math.sqrt(max(a * b, 1))


def _compute_squared_norm(parts: Sequence[Hashes]) -> float:
    ngrams = np.concatenate(parts)
    ngrams.sort()
    edges = run_edges(ngrams)
    counts = edges[1:] - edges[:-1]
    return float(counts @ counts)
