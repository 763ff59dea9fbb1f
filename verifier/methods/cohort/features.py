"""Count the features of spans of text, in several views.

A key is 32 bits: a cell above a hash. The cell is the view and the classes of the feature's tokens, which is all
that a feature's weight may depend on besides its count. Saved models hold keys, so a change here needs a new
model format version.
"""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from math import prod
from typing import NamedTuple

import numpy as np

from verifier.arrays import Hashes, Ints
from verifier.methods.cohort.token_classes import ClassifiedTokens
from verifier.sequences import batches
from verifier.text.characters import LOWER
from verifier.text.hashing import run_edges
from verifier.text.text import Span

HASH_BITS = 22
_BATCH_TOKEN_COUNT = 12_000  # keeps a batch's arrays in the processor's cache
_A, _B = np.uint32(0x9E3779B1), np.uint32(0x85EBCA6B)

_STOP_CODES = np.array([*map(ord, ".!?。！？।؟۔")], np.uint16)
_HIGH_MARK_CODES = np.array([*map(ord, ";:!?")], np.uint16)  # French typesetters put a space before these
_CLAUSE_BANDS = np.searchsorted([1, 2, 4, 8, 16], np.arange(18)).astype(np.uint32)
_SENTENCE_BANDS = (2 * np.log2(np.arange(1, 257))).astype(np.uint32)  # half an octave each


class View(NamedTuple):
    name: str
    shape: tuple[int, ...]  # the number of classes at each position of a feature


# The first four views divide the tokens among them by class, and the next two the pairs of tokens.
VIEWS = (
    View("short words", (4,)),
    View("long words", (5,)),
    View("capitalised words", (6,)),
    View("punctuation", (1,)),
    View("pairs of words", (8, 9)),
    View("clause openings", (1, 9)),
    View("word endings", (5,)),
    View("word beginnings", (5,)),
    View("pairs of endings", (9, 9)),
    View("pairs of short words", (9, 9)),
    View("capitals and marks", (3, 3, 3, 3)),
    View("clause lengths", (6,)),
    View("sentence lengths", (17,)),
    View("spacing of marks", (4,)),
)
CELL_EDGES = np.cumsum([0, *(prod(view.shape) for view in VIEWS)])
KEY_EDGES = (CELL_EDGES << HASH_BITS).astype(np.uint32)
NO_KEY = np.uint32(2**32 - 1)  # above every key
_FIRST_CELLS = frozendict({view.name: int(edge) for view, edge in zip(VIEWS, CELL_EDGES, strict=False)})


class Stream(IntEnum):
    """A row of `extract_keys`, with at most one feature for each token."""

    WORDS, PAIRS, SHORT_PAIRS, ENDING_PAIRS, SHAPES, ENDINGS, BEGINNINGS, SENTENCES = range(8)


class Counts(NamedTuple):
    keys: Ints  # distinct and ascending
    counts: Ints  # for each key
    token_count: int


def count_features(groups: Sequence[Sequence[Span]]) -> Iterator[Counts]:
    """Yield the pooled counts of each group of spans. No span may be empty, and no feature straddles two."""
    for batch in batches(groups, count_tokens, _BATCH_TOKEN_COUNT):
        yield from _count_batch(batch)


def get_phrase_keys(token_hashes: Hashes) -> Ints:
    """Return every key that a token can have, whatever its class, or for several tokens those of their pairs."""
    hashes: Ints = (token_hashes >> np.uint64(32)).astype(np.uint32)
    edges = 0, _FIRST_CELLS["pairs of words"]
    if len(hashes) > 1:
        hashes, edges = _join(hashes[:-1], hashes[1:]), (edges[1], _FIRST_CELLS["word endings"])
    cells = np.arange(*edges, dtype=np.uint32)
    return np.unique(cells[:, None] << HASH_BITS | hashes >> (32 - HASH_BITS))


def count_tokens(spans: Sequence[Span]) -> int:
    return sum(span.stop - span.start for span in spans)


def _count_batch(groups: Sequence[Sequence[Span]]) -> Iterator[Counts]:
    keys = extract_keys([span for group in groups for span in group])
    start = 0
    for group in groups:
        token_count = count_tokens(group)
        group_keys = np.sort(keys[:, start : (start := start + token_count)], axis=None)
        group_keys = group_keys[: group_keys.searchsorted(KEY_EDGES[-1])]
        edges = run_edges(group_keys)
        yield Counts(group_keys.take(edges[:-1], mode="clip"), edges[1:] - edges[:-1], token_count)


def extract_keys(spans: Sequence[Span]) -> Ints:
    """Return Stream × token: the key of the feature that starts at each token, or `NO_KEY`."""
    tokens = ClassifiedTokens(spans)
    words, lengths, is_mark = tokens.hashes, tokens.lengths, tokens.is_mark
    keys = np.empty((len(Stream), len(words)), np.uint32)

    def put(stream: Stream, view: str, cells: Ints, hashes: Ints, width: int = 1) -> None:
        keys[stream, : len(cells)] = _pack(view, cells, hashes)
        for offset in range(1, width):
            keys[stream, (tokens.stops - offset).clip(0)] = NO_KEY

    pair_cells = tokens.coarse_classes[:-1] * 9 + tokens.coarse_classes[1:]
    put(Stream.WORDS, "short words", tokens.classes, words)
    put(Stream.PAIRS, "pairs of words", pair_cells, _join(words[:-1], words[1:]), width=2)
    skeleton = words * tokens.is_short
    put(Stream.SHORT_PAIRS, "pairs of short words", pair_cells, _join(skeleton[:-1], skeleton[1:]), width=2)

    # An affix is shorter than its word. The shifts discard the other characters of each window.
    put(Stream.ENDINGS, "word endings", tokens.affix_classes, _hash(tokens.tails >> 80 - 16 * lengths.clip(1, 4)))
    put(Stream.BEGINNINGS, "word beginnings", tokens.affix_classes, _hash(tokens.heads << 80 - 16 * lengths.clip(1, 5)))
    keys[Stream.ENDINGS : Stream.BEGINNINGS + 1] |= (lengths < 3) * NO_KEY
    endings = (tokens.tails >> 32).astype(np.uint32) >> (lengths < 2) * np.uint32(16)
    endings = _join(endings, endings >> 16)
    put(Stream.ENDING_PAIRS, "pairs of endings", pair_cells, _join(endings[:-1], endings[1:]), width=2)

    shapes, shape_classes = words * is_mark + tokens.kinds * _A, (tokens.kinds != LOWER).astype(np.uint32) + is_mark
    shape_pairs, shape_cells = _join(shapes[:-1], shapes[1:]), shape_classes[:-1] * 3 + shape_classes[1:]
    shape_hashes = _join(shape_pairs[:-2], shape_pairs[2:])
    put(Stream.SHAPES, "capitals and marks", shape_cells[:-2] * 9 + shape_cells[2:], shape_hashes, width=4)
    _put_mark_keys(keys, tokens)
    return keys


def _put_mark_keys(keys: Ints, tokens: ClassifiedTokens) -> None:
    """A mark has no affixes, so two of its features use their streams."""
    marks = tokens.is_mark.nonzero()[0]
    hashes, starts = tokens.hashes.take(marks), tokens.starts.take(marks)
    codes = tokens.codes.take(starts)
    bands = _CLAUSE_BANDS.take(tokens.measure_gaps(marks), mode="clip")
    keys[Stream.ENDINGS, marks] = _pack("clause lengths", bands, hashes)
    before = (tokens.codes.take(starts - 1) == 32) & (codes != _HIGH_MARK_CODES[:, None]).all(axis=0)
    after = tokens.codes.take(starts + 1) == 32
    keys[Stream.BEGINNINGS, marks] = _pack("spacing of marks", before * np.uint32(2) + after, hashes)
    stops = marks[(codes == _STOP_CODES[:, None]).any(axis=0)]
    bands = _SENTENCE_BANDS.take(tokens.measure_gaps(stops), mode="clip")
    keys[Stream.SENTENCES] = NO_KEY
    keys[Stream.SENTENCES, stops] = _pack("sentence lengths", bands, bands * _A)


def _pack(view: str, cells: Ints, hashes: Ints) -> Ints:
    """`cells` count from the first of `view`, and may run on into the views after it."""
    keys: Ints = cells + _FIRST_CELLS[view]
    keys <<= HASH_BITS
    keys |= hashes >> (32 - HASH_BITS)
    return keys


def _hash(windows: Hashes) -> Ints:
    hashes: Ints = _join(windows.astype(np.uint32), (windows >> 32).astype(np.uint32))
    return hashes


def _join(first: Ints, second: Ints) -> Ints:
    """Return the hash of two features in a row."""
    hashes: Ints = first * _A + second
    hashes ^= hashes >> 15
    hashes *= _B
    return hashes
