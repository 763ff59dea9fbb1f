"""Exact counts of whole words, marks and short phrases in some texts, and the places where they stand."""

from collections.abc import Iterator, Sequence

import numpy as np

from verifier.arrays import Hashes, Ints
from verifier.text.characters import APOSTROPHE
from verifier.text.hashing import SpanHasher, run_edges
from verifier.text.text import Span, Text

_BASE = np.uint64(0x9E3779B97F4A7C15)


class Concordance:
    """Its units are marks and whole words: unlike a token, a word goes on past an apostrophe.

    A text may have ten million of them, so arrays are narrow and are changed in place.
    """

    def __init__(self, texts: Sequence[Text]) -> None:
        self.texts = texts
        found = [_units(text.whole) for text in texts]
        self._edges, units = [edges for edges, _ in found], [hashes for _, hashes in found]
        self._units = units[0] if len(units) == 1 else np.concatenate([np.zeros(0, np.uint64), *units])
        self._starts = np.cumsum([0, *map(len, units)])

    def __len__(self) -> int:
        return len(self._units)

    def hashes(self, length: int) -> Hashes:
        """Of the run of `length` units that starts at each place, or 0 if it does not lie within one text."""
        if length == 1:
            return self._units
        hashes = self._units.copy()
        for step in range(1, length):
            hashes *= _BASE
            hashes[:-step] += self._units[step:]
        for step in range(1, length):
            hashes[self._starts[self._starts >= step] - step] = 0
        return hashes

    def span(self, place: int, length: int) -> Span:
        number = int(self.text_numbers(np.array(place)))
        edges, first = self._edges[number], place - self._starts[number]
        return Span(self.texts[number], int(edges[first]), int(edges[first + length]))

    def text_numbers(self, places: Ints) -> Ints:
        return self._starts.searchsorted(places, "right") - 1


class Phrases:
    """The runs of `length` units in a concordance."""

    def __init__(self, concordance: Concordance, length: int) -> None:
        self._concordance, self._length = concordance, length
        self._hashes = concordance.hashes(length)
        self._sorted = np.sort(self._hashes)

    def commonest(self, most: int) -> Hashes:
        """At most `most` of those that occur more than once."""
        again = self._sorted[1:][self._sorted[1:] == self._sorted[:-1]]
        again = again[np.count_nonzero(again == 0) :]
        edges = run_edges(again)
        found: Hashes = again[edges[np.argsort(-np.diff(edges), kind="stable")[:most]]]
        return found

    def counts(self, phrases: Hashes) -> Ints:
        return self._sorted.searchsorted(phrases, "right") - self._sorted.searchsorted(phrases)

    def spans(self, phrase: np.uint64, most: int) -> list[Span]:
        """At most `most` of its occurrences, at even intervals."""
        places = np.flatnonzero(self._hashes == phrase)
        count = min(most, len(places))
        return [self._concordance.span(int(places[n * len(places) // count]), self._length) for n in range(count)]

    def texts_with(self, phrase: np.uint64) -> int:
        return len(np.unique(self._concordance.text_numbers(np.flatnonzero(self._hashes == phrase))))


def characters_of(span: Span) -> tuple[int, int]:
    """Where it starts and ends in its text's string."""
    text, start, stop = span
    first, last = text.positions[[text.tokens.starts[start], text.tokens.ends[stop - 1] - 1]].tolist()
    return first, last + 1


def units_of(span: Span) -> Iterator[tuple[Span, np.uint64]]:
    """Each word or mark, with its hash as a phrase of length 1."""
    edges, hashes = _units(span)
    for start, stop, key in zip(edges.tolist(), edges[1:].tolist(), hashes, strict=False):
        yield Span(span.text, start, stop), key


def _units(span: Span) -> tuple[Ints, Hashes]:
    """The token at which each unit starts and at which the last one stops, and each unit's hash."""
    text, start, stop = span
    tokens = text.tokens.hashes[start:stop]
    is_apostrophe = text.plain.kinds.take(text.tokens.starts[start:stop]) == APOSTROPHE
    is_edge = ~(np.append(is_apostrophe, False) | np.append(False, is_apostrophe))
    edges = np.arange(start, stop + 1, dtype=np.int32)[is_edge]
    hashes, sizes = tokens[is_edge[:-1]], np.diff(edges)
    is_longer = sizes > 1
    ends = sizes[is_longer].cumsum()
    hashes[is_longer] = SpanHasher(tokens[is_longer.repeat(sizes)]).spans(ends - sizes[is_longer], ends)
    return edges, hashes
