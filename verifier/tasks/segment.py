"""Where the author changes in one text, with no candidates. docs/segment.md gives the method."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from verifier import limits
from verifier.data.screening import fault_in, find_tampering_notices
from verifier.engine import catalog
from verifier.engine.segmenter import Segmenter, load_segmenter
from verifier.engine.selection import Selection
from verifier.engine.signature import signature
from verifier.methods import DEFAULT_METHOD
from verifier.methods.protocol import Method
from verifier.problem import Notice, require_text
from verifier.tables import html_table
from verifier.text.blocks import find_layout, get_character_offsets
from verifier.text.text import Text

MIN_WORD_COUNT = 300  # with fewer, no change is answered
RELIABLE_WORD_COUNT = 800  # two hands of the least length that was tested


class Segment(NamedTuple):
    """Characters of `Segmentation.text` that are by one author."""

    start: int
    end: int
    author: int  # from 1; it recurs when an author returns
    word_count: int
    probability: float | None = None  # of a change of author at or near `start`; None for the first segment


class Boundary(NamedTuple):
    offset: int  # of a paragraph's first character
    probability: float  # that the author changes exactly here


@dataclass(frozen=True)
class Segmentation:
    segments: Sequence[Segment]  # they cover `text`
    boundaries: Sequence[Boundary] = field(repr=False)  # between paragraphs, and at some sentences of a very long one
    text: str = field(repr=False)  # the prose, as `verifier text` prints it
    is_judged: bool = True  # if not, there is one segment, every probability is 0, and a warning says why
    warnings: Sequence[Notice] = ()
    signature: str = field(default="", repr=False)

    @property
    def author_count(self) -> int:
        return max(segment.author for segment in self.segments)

    def _repr_html_(self) -> str:
        rows = [[f"{start}-{end}", str(author), str(word_count)] for start, end, author, word_count, _ in self.segments]
        return html_table([["characters", "author", "words"], *rows], f"Authors: {self.author_count}")


def segment(selection: Selection, text: str) -> Segmentation:
    """Only the cleaning of `selection` counts: the probabilities hold for the bundled general models alone."""
    limits.require_document_length(len(require_text(text)), "the text")
    prose, segmenter = selection.cleaning.text(text), load_segmenter()
    model = catalog.bundled(DEFAULT_METHOD, catalog.name_for_texts(DEFAULT_METHOD, prose.language_signs.language, True))
    line = signature(DEFAULT_METHOD, [segmenter, model], **selection.cleaning.settings)
    return segment_prose(segmenter, model.scorer, prose, line)


def segment_prose(segmenter: Segmenter, scorer: Method[Any], text: Text, signature: str = "") -> Segmentation:
    notices = find_tampering_notices([text], "the text")
    if fault := fault_in(text, "the text") or _find_length_fault(text):
        offsets = get_character_offsets(text, find_layout(text).boundaries) if len(text.words) else []
        segments, boundaries = [Segment(0, len(text.string), 1, text.length)], [Boundary(o, 0.0) for o in offsets]
        return Segmentation(segments, boundaries, text.string, False, (*notices, fault), signature)
    if text.length < RELIABLE_WORD_COUNT:
        cause = f"the text has {text.length} words, and a change is seldom found with fewer than {RELIABLE_WORD_COUNT}"
        notices.append(Notice("short", f"short text gives weak evidence: {cause}"))
    layout, probabilities, indices, confidences = segmenter.find_changes(scorer, text)
    edges = np.array([0, *layout.boundaries[indices], len(text.words)])
    rows = zip(
        pairwise(get_character_offsets(text, edges)),
        segmenter.assign_authors(scorer, text, edges),
        np.diff(layout.word_counts[edges]).round().astype(int).tolist(),
        [None, *confidences.round(3).tolist()],
        strict=True,
    )
    segments = [Segment(*offsets, author, count, probability) for offsets, author, count, probability in rows]
    offsets = get_character_offsets(text, layout.boundaries)
    boundaries = [*map(Boundary, offsets, probabilities.round(3).tolist(), strict=True)]
    return Segmentation(segments, boundaries, text.string, True, tuple(notices), signature)


def _find_length_fault(text: Text) -> Notice | None:
    if text.length >= MIN_WORD_COUNT:
        return None
    cause = f"the text has {text.length} words of prose, and {MIN_WORD_COUNT} are needed"
    return Notice("too-short", f"too short to judge: {cause}")
