"""The model behind `segment`: a detector proposes changes of author, and the default scorer weighs each one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from verifier.arrays import Flags, Floats, Ints
from verifier.engine.catalog import FOLDER, STYLE_CHANGE
from verifier.formats import modelfile
from verifier.methods.changes import ChangeDetector, get_detector_class
from verifier.methods.checks import checked_array, require
from verifier.methods.logistic import logit, sigmoid
from verifier.methods.protocol import Comparison, Method
from verifier.text.blocks import BLOCK_WORD_COUNT, Layout, find_layout, get_block_strings, get_token_indices
from verifier.text.text import Span, Text

SEGMENTER, FORMAT_VERSION = "segment", 1
SEGMENTER_FILE = FOLDER / STYLE_CHANGE / f"{SEGMENTER}.npz"
MAX_TRAINED_WORD_COUNT = 4000  # about the longest documents that it learns from
PEAK_TERM_COUNT, AUTHOR_TERM_COUNT = 10, 5
MIN_SEGMENT_WORD_COUNT = 180
_MIN_PEAK_MASS = 0.05
_EXCERPT_BLOCK_COUNT = 32  # about the median document of training
_MIN_CONFIDENCE = 1 / 3  # of an answer in a text that is divided; F1 is greatest with a threshold of half of itself
_SIDE_WORD_COUNTS = (450, 1500)  # the most that the scorer reads on each side of a peak
_MAX_AUTHOR_COUNT, _MAX_AUTHOR_SEGMENT_COUNT, _MAX_SPAN_TOKEN_COUNT = 12, 4, 4000  # these keep the time linear


class Peaks(NamedTuple):
    """The places in one text where the detector sees a possible change."""

    layout: Layout
    probabilities: Floats  # the detector's, for each of `layout.boundaries`
    indices: Ints  # of the boundary at each peak, ascending
    owners: Ints  # for each boundary, the index of the peak that its probability is part of, or -1
    terms: Floats  # peak × PEAK_TERM_COUNT


class Changes(NamedTuple):
    layout: Layout
    probabilities: Floats  # for each of `layout.boundaries`, that the author changes exactly there
    indices: Ints  # of the boundaries at which a change is answered
    confidences: Floats  # for each of those, the probability of a change at or near it


@dataclass(frozen=True, eq=False)
class Segmenter:
    detector: ChangeDetector = field(repr=False)
    peak_coefficients: Floats  # of `Peaks.terms`, for the log-odds of a change at or near a peak
    first_threshold: float  # the log-odds that a text's strongest peak needs for any change to be answered
    author_coefficients: Floats  # of `build_author_terms`, for the log-odds that an earlier author returns
    trained_on: tuple[Mapping[str, Any], ...] = ()
    file_digest: str | None = field(default=None, repr=False)

    @cached_property
    def sources(self) -> tuple[str, ...]:
        return (f"{STYLE_CHANGE}/{SEGMENTER}@{self.file_digest or modelfile.compute_digest(self._encode())}",)

    def find_changes(self, scorer: Method[Any], text: Text) -> Changes:
        """A text that is longer than those of training is taken to have no more changes than they had."""
        layout, probabilities, indices, owners, terms = find_peaks(self.detector, scorer, text)
        log_odds = terms @ self.peak_coefficients
        offset = -np.log(max(layout.word_counts[-1] / MAX_TRAINED_WORD_COUNT, 1))
        if offset < 0:  # the scorer's evidence counts by the share of the text that is beyond the trained length
            log_odds += offset + np.expm1(offset) * _compare_long_sides(scorer, text, layout, indices)
        confidences = sigmoid(log_odds)
        masses = np.bincount(owners + 1, probabilities, len(indices) + 1)[1:]
        factors = np.append(confidences / masses, np.exp(offset))
        is_answered = log_odds > self.first_threshold
        if offset == 0 and is_answered.any():  # in a long text, one change says little about its distant parts
            is_answered = confidences > _MIN_CONFIDENCE
        return Changes(layout, probabilities * factors[owners], indices[is_answered], confidences[is_answered])

    def assign_authors(self, scorer: Method[Any], text: Text, edges: Ints) -> list[int]:
        """Return a number from 1 for each segment between `edges`, which are indices of words. Neighbours differ."""
        spans, authors = build_segment_spans(text, edges), [1]
        representations = scorer.represent(spans)
        indices_by_author = {1: [0]}  # the most recent author is last
        for index in range(1, len(spans)):
            candidates = list(indices_by_author)[-_MAX_AUTHOR_COUNT:-1]
            pairs = [(indices_by_author[author], index) for author in candidates]
            log_odds = build_author_terms(scorer, spans, representations, pairs) @ self.author_coefficients
            authors.append(candidates[log_odds.argmax()] if (log_odds > 0).any() else len(indices_by_author) + 1)
            indices_by_author[authors[-1]] = [*indices_by_author.pop(authors[-1], []), index]
        return authors

    def save(self, file: Path) -> Path:
        return modelfile.write(self._encode(), file)

    def _encode(self) -> bytes:
        card = {
            "format_version": FORMAT_VERSION,
            "method": SEGMENTER,
            "trained_on": self.trained_on,
            "peak_coefficients": self.peak_coefficients.tolist(),
            "first_threshold": self.first_threshold,
            "author_coefficients": self.author_coefficients.tolist(),
        }
        return modelfile.encode(card | self.detector.to_state())

    @classmethod
    def from_file(cls, file: Path) -> Self:
        with modelfile.open_model(file, SEGMENTER, FORMAT_VERSION) as (state, digest):
            first_threshold = float(checked_array(state["first_threshold"]))
            require(first_threshold >= 0, f"expected a first_threshold of at least 0, got {first_threshold}")
            return cls(
                get_detector_class().from_state(state),
                checked_array(state["peak_coefficients"], PEAK_TERM_COUNT),
                first_threshold,
                checked_array(state["author_coefficients"], AUTHOR_TERM_COUNT),
                tuple(map(dict, state["trained_on"])),
                digest,
            )


@cache
def load_segmenter() -> Segmenter:
    return Segmenter.from_file(SEGMENTER_FILE)


def find_peaks(detector: ChangeDetector, scorer: Method[Any], text: Text) -> Peaks:
    """Take the likeliest boundary, with those within `MIN_SEGMENT_WORD_COUNT` words of it, and repeat on the rest."""
    layout = find_layout(text)
    edge_log_odds = _compute_edge_log_odds(detector, get_block_strings(text, layout))
    probabilities, is_edge = _spread_probabilities(layout, sigmoid(edge_log_odds))
    positions, owners, peaks = layout.word_counts[layout.boundaries], np.full(len(probabilities), -1), []
    starts, stops = positions.searchsorted([positions - MIN_SEGMENT_WORD_COUNT, positions + MIN_SEGMENT_WORD_COUNT])
    for index in np.lexsort((~is_edge, -probabilities)).tolist():
        near = np.arange(starts[index], stops[index])
        near = near[owners[near] < 0]
        is_inner = min(positions[index], layout.word_counts[-1] - positions[index]) >= MIN_SEGMENT_WORD_COUNT / 2
        if owners[index] < 0 and is_inner and (mass := probabilities[near].sum()) >= _MIN_PEAK_MASS:
            owners[near] = index
            peaks.append((index, mass))
    indices, masses = np.array(sorted(peaks)).reshape(-1, 2).T
    indices = indices.astype(np.intp)
    terms = _build_peak_terms(scorer, text, layout, layout.boundaries[indices], masses, probabilities[indices])
    return Peaks(layout, probabilities, indices, np.where(owners < 0, -1, indices.searchsorted(owners)), terms)


def _compute_edge_log_odds(detector: ChangeDetector, blocks: Sequence[str]) -> Floats:
    """A text longer than those of training is read in overlapping excerpts, each edge in the one that centres it."""
    if len(blocks) <= MAX_TRAINED_WORD_COUNT // BLOCK_WORD_COUNT:
        return detector.compute_log_odds([blocks], None)[0]
    starts = np.linspace(0, len(blocks) - _EXCERPT_BLOCK_COUNT, 2 * len(blocks) // _EXCERPT_BLOCK_COUNT).astype(int)
    excerpts = [blocks[start : start + _EXCERPT_BLOCK_COUNT] for start in starts.tolist()]
    edges = np.arange(len(blocks) - 1)
    nearest = ((starts[:-1] + starts[1:] + _EXCERPT_BLOCK_COUNT) / 2).searchsorted(edges + 1)
    log_odds: Floats = np.array(detector.compute_log_odds(excerpts, None))[nearest, edges - starts[nearest]]
    return log_odds


def _spread_probabilities(layout: Layout, edge_probabilities: Floats) -> tuple[Floats, Flags]:
    """Share the probability of each block edge that is a boundary among the boundaries nearest to it.

    Also return which boundaries are edges.
    """
    is_boundary = np.isin(layout.edges[1:-1], layout.boundaries)
    edges = layout.edges[1:-1][is_boundary]
    nearest = ((edges[:-1] + edges[1:]) / 2).searchsorted(layout.boundaries)
    shares = np.append(edge_probabilities[is_boundary], 0)[nearest] / np.bincount(nearest)[nearest]
    return shares, np.isin(layout.boundaries, edges)


def _build_peak_terms(
    scorer: Method[Any], text: Text, layout: Layout, words: Ints, masses: Floats, heights: Floats
) -> Floats:
    """The scorer compares the text on either side of each peak, up to the next peak that is stronger or likely."""
    if not len(words):
        return np.zeros((0, PEAK_TERM_COUNT))
    word_counts, max_size = layout.word_counts, _SIDE_WORD_COUNTS[-1]
    positions, limits = word_counts[words], []
    for index, position in enumerate(positions.tolist()):
        near = slice(*positions.searchsorted([position - max_size, position + max_size]))
        rivals = positions[near][masses[near] >= min(masses[index], 0.5)]
        limits.append(
            (rivals[rivals < position].max(initial=0), rivals[rivals > position].min(initial=word_counts[-1]))
        )
    gaps = abs(np.array(limits).T - positions)
    columns = [_compare_sides(scorer, text, layout, words, np.minimum(gaps, size)) for size in _SIDE_WORD_COUNTS]
    log_gaps = np.log(gaps.clip(max=max_size).min(axis=0) / _SIDE_WORD_COUNTS[0])
    heights_and_masses = logit(heights), logit(masses.clip(max=0.98)), np.log(masses)
    # The expected number of other changes in a text of a length that training has seen, and that length.
    word_count = min(word_counts[-1], MAX_TRAINED_WORD_COUNT)
    context = np.log1p((masses.sum() - masses) * word_count / word_counts[-1]), np.log(word_count / max_size)
    return np.column_stack(np.broadcast_arrays(*heights_and_masses, *columns, log_gaps, log_gaps**2, *context, 1))


def _compare_sides(scorer: Method[Any], text: Text, layout: Layout, words: Ints, sizes: Floats) -> Floats:
    """Return the log-odds of one author on both sides of each of `words`. `sizes` is side × word, in words."""
    starts, stops = layout.word_counts.searchsorted(layout.word_counts[words] + sizes * [[-1], [1]] - 1e-6)
    starts, middles, stops = np.reshape(get_token_indices(text, np.concatenate([starts, words, stops])), (3, -1))
    sides = zip(
        *(
            scorer.represent([Span(text, *edges) for edges in zip(first.tolist(), last.tolist(), strict=True)])
            for first, last in ((starts, middles), (middles, stops))
        ),
        strict=True,
    )
    language = text.language_signs.language
    judgements = scorer.judgements([Comparison([left], right, language) for left, right in sides])
    return np.array([judgement.get_selection_log_odds() for judgement in judgements])


def _compare_long_sides(scorer: Method[Any], text: Text, layout: Layout, indices: Ints) -> Floats:
    """Return the log-odds of one author in up to `MAX_TRAINED_WORD_COUNT` words on each side of each peak.

    All peaks near a true change see different authors, so only the lowest among them may be negative.
    """
    if not len(words := layout.boundaries[indices]):
        return np.zeros(0)
    positions, reach = layout.word_counts[words], MAX_TRAINED_WORD_COUNT
    sizes = np.minimum([positions, layout.word_counts[-1] - positions], reach)
    log_odds = _compare_sides(scorer, text, layout, words, sizes)
    lowest = [
        log_odds[start:stop].min() for start, stop in positions.searchsorted([positions - reach, positions + reach]).T
    ]
    return np.where(log_odds > lowest, log_odds.clip(0), log_odds)


def build_segment_spans(text: Text, edges: Ints) -> list[Span]:
    """Return the span between each two of `edges`, or the middle of a very long one."""
    tokens, spans = get_token_indices(text, edges), []
    for start, stop in pairwise(tokens):
        margin = max(stop - start - _MAX_SPAN_TOKEN_COUNT, 0) // 2
        spans.append(Span(text, start + margin, stop - margin))
    return spans


def build_author_terms[R](
    scorer: Method[R], spans: Sequence[Span], representations: Sequence[R], pairs: Sequence[tuple[list[int], int]]
) -> Floats:
    """Return pair × AUTHOR_TERM_COUNT. A pair has the indices of an earlier author's segments, and of a new one.

    The new segment is also compared with the one before it, by someone else, which shows how alike strangers are here.
    """
    if not pairs:
        return np.zeros((0, AUTHOR_TERM_COUNT))
    language = spans[0].text.language_signs.language
    comparisons = [
        Comparison([representations[index] for index in known], representations[questioned], language)
        for indices, new in pairs
        for known, questioned in (
            (indices[-_MAX_AUTHOR_SEGMENT_COUNT:], new),
            ([new - 1], new),
            (indices[-_MAX_AUTHOR_SEGMENT_COUNT:], new - 1),
        )
    ]
    log_odds = np.array([judgement.get_selection_log_odds() for judgement in scorer.judgements(comparisons)])
    return np.column_stack([log_odds.reshape(-1, 3), np.full(len(pairs), np.log(len(pairs))), np.ones(len(pairs))])
