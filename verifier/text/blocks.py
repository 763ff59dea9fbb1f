"""Divide a text into blocks at its paragraphs and sentences, to follow its author from one to the next."""

from bisect import bisect_left
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from verifier.arrays import Floats, Ints
from verifier.text.length import word_sizes
from verifier.text.sentences import paragraph_starts, sentence_starts, words_opening
from verifier.text.text import Text

BLOCK_WORD_COUNT, MIN_BLOCK_WORD_COUNT = 60, 35
MAX_PARAGRAPH_WORD_COUNT = 400  # the author may also change inside a longer paragraph
_OPENING_MARKS = "\"'“‘„«¿¡([「『（"


class Layout(NamedTuple):
    """Positions in a text, as ascending indices of `Text.words`."""

    edges: Ints  # of the blocks, from 0 to the number of words
    boundaries: Ints  # where the author may change: between paragraphs, and between the blocks of a very long one
    word_counts: Floats  # before each word and before the end; a character of an unspaced script is part of a word


def find_layout(text: Text) -> Layout:
    """Short paragraphs are joined into a block, and a long one is divided into several."""
    word_counts = np.append(0, word_sizes(text.analysis).cumsum())
    opens_paragraph = paragraph_starts(text)
    sentences = sentence_starts(text, opens_paragraph).nonzero()[0]
    paragraphs = words_opening(text, opens_paragraph).nonzero()[0].tolist()
    edges, boundaries = [0], paragraphs[1:]
    for start, stop in pairwise([*paragraphs, len(text.words)]):
        word_count = word_counts[stop] - word_counts[start]
        inner = split_evenly(sentences, start, stop, round(word_count / BLOCK_WORD_COUNT))
        boundaries += inner * int(word_count > MAX_PARAGRAPH_WORD_COUNT)
        for edge in (*inner, stop):
            size, rest = word_counts[edge] - word_counts[edges[-1]], word_counts[-1] - word_counts[edge]
            # The last block of a divided paragraph may be short, so that its end stays an edge.
            if rest >= MIN_BLOCK_WORD_COUNT and (size >= MIN_BLOCK_WORD_COUNT or (inner and edge == stop)):
                edges.append(edge)
    return Layout(np.array([*edges, len(text.words)]), np.array(sorted(boundaries), np.intp), word_counts)


def split_evenly(sentences: Ints, start: int, stop: int, count: int) -> list[int]:
    """Return the inner edges of `count` even blocks of the words from `start` to `stop`.

    Each is moved to the nearest of `sentences`, the words that open one, if that is within half a block.
    """
    edges = []
    for index in range(1, count):
        target = start + index * (stop - start) // count
        following = bisect_left(sentences, target)
        nearest = min(sentences[max(following - 1, 0) : following + 1].tolist(), key=lambda word: abs(word - target))
        edges.append(nearest if 2 * count * abs(nearest - target) < stop - start - count else target)
    return edges


def get_character_offsets(text: Text, words: Ints) -> list[int]:
    """Return the offset in `text.string` of each of `words`, with the marks that open its line or its sentence."""
    (starts, ends), offsets = text.word_spans(), []
    for word in words.tolist():
        if not 0 < word < len(starts):
            offsets.append(len(text.string) if word else 0)
            continue
        gap = text.string[ends[word - 1] : starts[word]]
        offsets.append(int(ends[word - 1]) + (gap.rfind("\n") + 1 or len(gap.rstrip(_OPENING_MARKS))))
    return offsets


def get_block_strings(text: Text, layout: Layout) -> list[str]:
    return [text.string[start:end] for start, end in pairwise(get_character_offsets(text, layout.edges))]


def get_token_indices(text: Text, words: Ints) -> list[int]:
    """Return the index in `text.tokens` of each of `words`. Word 0 stands for the start of the text."""
    tokens = np.append(text.tokens.is_word.nonzero()[0], text.whole.stop)
    tokens[0] = 0
    indices: list[int] = tokens[words].tolist()
    return indices
