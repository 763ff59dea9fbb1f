"""What the texts of a collection have in common word for word, found with one index of all their phrases."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from verifier.arrays import Hashes, Ints
from verifier.text.copies import TEMPLATE
from verifier.text.hashing import SpanHasher, run_edges, select_pairs, sort_with_indices
from verifier.text.passages import phrase_length
from verifier.text.prose.cuts import COPIED, Cut
from verifier.text.text import Text

MOST_HOLDERS = 5  # a passage in more texts is reported once, and not for each pair of them
_FEWEST_PHRASES, _WITHIN = 7, 16  # in so many phrases' length; fewer or sparser matches make no passage


class Sharing(NamedTuple):
    """Texts go by their numbers."""

    copies: dict[tuple[int, int], list[Cut]]  # what the first text shares with the second, as cuts in the first
    common: list[dict[int, list[Cut]]]  # each passage that many texts hold, with its place in each
    templates: dict[int, list[Cut]]  # headers and signatures


def find_sharing(texts: Sequence[Text]) -> Sharing:
    """Phrases that a text shares with different texts never add up to a passage, unless many hold each of them."""
    lengths = [phrase_length(text.language_signs.script) for text in texts]
    keys, owners, places = _repeated_phrases(texts, lengths)
    phrases, holders, counts = _holders(keys, owners)

    def cuts(owner: int, at: Ints) -> list[Cut]:
        return texts[owner].passage_cuts(places[at], lengths[owner], COPIED)

    common: dict[int, dict[int, list[Cut]]] = defaultdict(dict)
    is_rare = counts[phrases] <= MOST_HOLDERS
    many = (~is_rare).nonzero()[0]
    for owner, run in _dense_runs(owners[many], places[many], max(lengths)):
        own, starts = (owners == owner).nonzero()[0], texts[owner].word_spans()[0]
        for cut in cuts(owner, many[run]):
            inside = own[(cut.start <= starts[places[own]]) & (starts[places[own]] < cut.end)]
            is_rare[inside] = False
            commonest = phrases[inside][np.lexsort((phrases[inside], -counts[phrases[inside]]))[0]]
            common[int(commonest)].setdefault(owner, []).append(cut)

    at, partners = _partners(is_rare.nonzero()[0], phrases, holders, counts)
    at, partners = at[partners != owners[at]], partners[partners != owners[at]]
    copies = {}
    for pair, run in _dense_runs(owners[at] * len(texts) + partners, places[at], max(lengths)):
        if found := cuts(pair // len(texts), at[run]):
            copies[divmod(pair, len(texts))] = found
    return Sharing(copies, list(common.values()), _templates(texts))


def _repeated_phrases(texts: Sequence[Text], lengths: Sequence[int]) -> tuple[Hashes, Ints, Ints]:
    """The hash, the text and the first word of each phrase that occurs twice or more, by hash and then by text."""
    each = [SpanHasher(text.words).windows(length) for text, length in zip(texts, lengths, strict=True)]
    keys, firsts = np.concatenate(each), np.cumsum([0, *map(len, each)])
    order = _find_possible_duplicates(keys)
    order = order[keys[order].argsort(kind="stable")]
    keys = keys[order]
    sizes = np.diff(run_edges(keys))
    is_repeated = (sizes > 1).repeat(sizes)
    order = order[is_repeated]
    owners = firsts.searchsorted(order, "right") - 1
    return keys[is_repeated], owners, order - firsts[owners]


def _find_possible_duplicates(keys: Hashes) -> Ints:
    """Return the ascending indices of all `keys` that occur twice, and of a few others. It is faster than `argsort`."""
    tagged, index_mask, indices = sort_with_indices(keys.copy())
    return np.sort(select_pairs(tagged, indices) & index_mask).astype(np.intp)


def _holders(keys: Hashes, owners: Ints) -> tuple[Ints, Ints, Ints]:
    """Each occurrence's phrase by number; the texts that hold each phrase, in one array; and how many they are."""
    starts_phrase = np.ones(len(keys), bool)
    starts_phrase[1:] = keys[1:] != keys[:-1]
    phrases = starts_phrase.cumsum() - 1
    is_new = starts_phrase | (np.diff(owners, prepend=-1) != 0)
    return phrases, owners[is_new], np.bincount(phrases[is_new])


def _partners(at: Ints, phrases: Ints, holders: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """Each of these occurrences once for every text that holds its phrase, and that text."""
    sizes, pasts = counts[phrases[at]], counts.cumsum()[phrases[at]]
    return at.repeat(sizes), holders[np.arange(sizes.sum()) + (pasts - sizes.cumsum()).repeat(sizes)]


def _dense_runs(groups: Ints, places: Ints, length: int) -> Iterator[tuple[int, Ints]]:
    """Each group with places close enough for a passage, and the indices of all its places in their order."""
    order = np.lexsort((places, groups))
    groups, places, step = groups[order], places[order], _FEWEST_PHRASES - 1
    is_dense = (groups[step:] == groups[:-step]) & (places[step:] - places[:-step] <= _WITHIN * length)
    dense = set(groups[step:][is_dense].tolist())
    for start, stop in pairwise(run_edges(groups).tolist() if dense else []):
        if (group := int(groups[start])) in dense:
            yield group, order[start:stop]


def _templates(texts: Sequence[Text]) -> dict[int, list[Cut]]:
    places, cuts = defaultdict(list), defaultdict(list)
    for number, text in enumerate(texts):
        for form, span in () if text.keeps_all else text.edge_lines.items():
            places[form].append((number, span))
    for number, span in (each for found in places.values() if len(found) > 1 for each in found):
        cuts[number].append(Cut(*span, TEMPLATE))
    return cuts
