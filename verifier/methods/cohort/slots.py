"""Counts in a fixed number of hashed slots, which is how a trained model keeps its cohort.

Slots are few, so no text can be recovered from them. Every model format holds these same hashes.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from verifier.arrays import Floats, Hashes, Ints
from verifier.text.characters import MARK, SPACE, UNSPACED, UPPER, describe
from verifier.text.text import Span
from verifier.text.tokens import Tokens

# Each view's name, and the log2 of its number of slots. A cohort may lack the last.
SLOT_BITS = frozendict(
    {
        "words and marks": 13,
        "character 4-grams": 13,
        "long words": 12,
        "pairs of short words": 12,
        "clause openings": 10,
        "names": 10,
        "short words": 9,
        "capitals and marks": 8,
        "clause lengths": 8,
        "punctuation": 8,
        "layout": 10,
    }
)
SLOT_EDGES = np.cumsum([0, *(1 << bits for bits in SLOT_BITS.values())])
_ROOT_SCALE = 5
_A, _B = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)
_A32, _B32 = np.uint32(0x9E3779B1), np.uint32(0x85EBCA6B)
_CLAUSE_BANDS = np.searchsorted([1, 2, 4, 8, 16], np.arange(18)).astype(np.uint64)


def count_slot_roots(spans: Sequence[Span], has_layout: bool) -> Ints:
    """Return round(5 · √count) for each slot, over all the spans, as bytes."""
    roots: Floats = np.rint(_ROOT_SCALE * np.sqrt(np.sum([count_slots(span, has_layout) for span in spans], axis=0)))
    return roots.clip(max=255).astype(np.uint8)


def count_slots(span: Span, has_layout: bool) -> Ints:
    streams = [*_hash_tokens(span), *([_hash_layout(span)] if has_layout else [])]
    return np.concatenate(
        [
            np.bincount((hashes >> np.uint64(64 - bits)).view(np.int64), minlength=1 << bits)
            for hashes, bits in zip(streams, SLOT_BITS.values(), strict=False)
        ]
    )


def _hash_tokens(span: Span) -> Iterator[Hashes]:
    """Yield the features of each view but the layout."""
    starts, ends, hashes, is_word = Tokens._make(column[span.start : span.stop] for column in span.text.tokens)
    lengths, kinds = ends - starts, span.text.plain.kinds.take(starts)
    is_name = (kinds == UPPER) & (lengths > 1) & np.append(False, is_word[:-1])  # after a mark it may open a sentence
    is_common, cases, marks = is_word & ~is_name, kinds * _A, (~is_word).nonzero()[0]
    skeleton, shapes = np.where((lengths <= 4) & ~is_name, hashes, cases), np.where(is_word, cases, hashes)
    yield hashes
    yield _hash_character_4grams(span)
    yield hashes[is_common & (lengths > 5)]
    yield _join(skeleton[:-1], skeleton[1:])
    yield _join(hashes[:-1], hashes[1:])[is_word[1:] > is_word[:-1]]
    yield hashes[is_name]
    yield hashes[is_common & (lengths <= 3)]
    yield _join(_join(shapes[:-2], shapes[1:-1]), shapes[2:])
    yield _join(hashes[marks], _CLAUSE_BANDS.take(np.diff(marks, prepend=-1), mode="clip"))
    yield hashes[marks]


def _hash_character_4grams(span: Span) -> Hashes:
    """Spaces beside punctuation are left out: some corpora are tokenised, and French type adds them."""
    text = span.text
    characters = slice(text.tokens.starts[span.start], text.tokens.ends[span.stop - 1])
    kinds = text.plain.kinds[characters]
    is_mark, is_kept = kinds == MARK, kinds != SPACE
    is_kept[1:-1] |= ~(is_mark[:-2] | is_mark[2:])
    codes = text.plain.folded[characters][is_kept]
    pairs = (codes[:-1] * _A32 + codes[1:]) * _B32
    pairs ^= pairs >> np.uint32(15)
    return (pairs[:-2] * _A32 + pairs[2:]).astype(np.uint64) * _B


def _hash_layout(span: Span) -> Hashes:
    """Hash 3-grams of spaces, line breaks and marks as they were typed, with each run of letters as one symbol."""
    text = span.text
    first, last = text.positions[[text.tokens.starts[span.start], text.tokens.ends[span.stop - 1] - 1]]
    codes = text.codes[first : last + 1]
    kinds, _ = describe(codes)
    in_word = kinds <= UNSPACED
    is_kept = np.append(True, ~in_word[1:] | (kinds[1:] != kinds[:-1]))
    symbols = np.where(in_word, kinds, codes).compress(is_kept) * _B
    return _join(_join(symbols[:-2], symbols[1:-1]), symbols[2:])


def _join(first: Hashes, second: Hashes) -> Hashes:
    return (first * _A + second) * _B
