"""Find passages that occur twice, even when lightly edited, from the short phrases that they share."""

from typing import NamedTuple

import numpy as np

from verifier.arrays import Floats, Hashes, Ints
from verifier.text.hashing import SpanHasher, run_edges, select_pairs, sort_with_indices

# Shorter matches are set phrases, which are style.
PASSAGE_WORDS = 15
_EDITED_PASSAGE_WORDS = 20  # that match, when there are gaps between them
_PHRASE_WORDS = 5  # with one word in eight changed, about half of these survive
# Where a token is a character, a phrase takes more of them.
_PHRASE_CHARACTERS = {"CJK": 7, **dict.fromkeys(("THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN"), 16)}
_WIDEST_GAP = 2.4  # phrases: three changed words, and the few between them
_MARGIN = 2  # phrases at each end of an edited passage, where changes can hide that it goes on
_FEWEST_PHRASES = 7
NOWHERE = np.zeros(0, np.intp)


class Matches(NamedTuple):
    """Where the phrases start that are met again, in order."""

    shared: Ints  # on both sides
    repeated: Ints  # earlier on their own side


def phrase_length(script: str) -> int:
    return _PHRASE_CHARACTERS.get(script, _PHRASE_WORDS)


def match_phrases(words: Hashes, boundary: int, length: int) -> Matches:
    """One side's words come before `boundary`. Matches too few or scattered for a passage may be left out."""
    if len(words) <= length:
        return Matches(NOWHERE, NOWHERE)
    keys, low, again = sort_with_indices(SpanHasher(words).sum_windows(length))
    if len(again) < _FEWEST_PHRASES or not _is_dense(keys.take(again + 1) & low, length):
        return Matches(NOWHERE, NOWHERE)
    keys = select_pairs(keys, again)
    places, edges = (keys & low).astype(np.intp), run_edges(keys & ~low)
    is_shared = ((places[edges[:-1]] < boundary) & (places[edges[1:] - 1] >= boundary)).repeat(np.diff(edges))
    is_first = np.zeros(len(places), bool)
    is_first[edges[:-1]] = True
    is_first[1:] |= (places[:-1] < boundary) & (places[1:] >= boundary)
    return Matches(np.sort(places[is_shared]), np.sort(places[~is_first]))


def _is_dense(places: Hashes, length: int) -> bool:
    """Whether some run of them, with no wide gap, is long enough to be a passage."""
    places.sort()
    # As in `passages`, but in tokens. Where a word takes several, it takes more than a phrase's share of them.
    to_a_word = 1 if length == _PHRASE_WORDS else 1.15 * length / _PHRASE_WORDS
    run = total = 0
    last = -PASSAGE_WORDS * length
    for place in places[:10_000].tolist():
        step, last = place - last, place
        run = run + step if step <= length else length
        total = total + min(step, length) if step <= (1 + _WIDEST_GAP) * length else length
        if run >= PASSAGE_WORDS * to_a_word or total >= _EDITED_PASSAGE_WORDS * to_a_word:
            return True
    return len(places) > 10_000


def passages(starts: Ints, length: int, sizes: Floats, fewest_words: float = PASSAGE_WORDS) -> Ints:
    """Rows of (first word, word past the last) for the passages that phrases starting at `starts` make up.

    `sizes` says how much of a word each token is.
    """
    if not len(starts):
        return np.zeros((0, 2), np.intp)
    before = np.concatenate([[0], sizes.cumsum()])
    firsts, pasts = _joined(starts, starts + length, 0)[:2]
    matched = before[pasts] - before[firsts]
    firsts, pasts, groups = _joined(firsts, pasts, _WIDEST_GAP * length)
    is_passage = np.maximum.reduceat(matched, groups) >= fewest_words
    is_passage |= np.add.reduceat(matched, groups) >= fewest_words * _EDITED_PASSAGE_WORDS / PASSAGE_WORDS
    margins = _MARGIN * length * (np.diff(groups, append=len(matched)) > 2)
    found: Ints = np.column_stack([firsts - margins, pasts + margins])[is_passage].clip(0, len(sizes))
    return found


def _joined(firsts: Ints, pasts: Ints, widest_gap: float) -> tuple[Ints, Ints, Ints]:
    """Join stretches that lie close together. Also gives the index of each group's first stretch."""
    groups = np.concatenate([[0], (firsts[1:] - pasts[:-1] > widest_gap).nonzero()[0] + 1])
    return firsts[groups], pasts[np.append(groups[1:], len(pasts)) - 1], groups
