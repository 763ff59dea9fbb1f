"""Copying in a collection: who shares what, and the texts that remain to be compared by style."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from verifier.tasks.source_offsets import locate_range
from verifier.text.passages import PASSAGE_WORDS
from verifier.text.prose.cuts import COPIED, Cut, Omission, merged
from verifier.text.sharing import MOST_HOLDERS, find_sharing
from verifier.text.text import Text

_VERSION_SHARE = 0.8  # two texts that each have this much in the other are versions of one
_EXCERPT = 200  # characters


class Shared(NamedTuple):
    """Words that some texts, given by their numbers, have in common."""

    texts: tuple[int, ...]
    words: int
    shares: tuple[float, ...]  # of each text
    excerpt: str  # the start of the longest passage


class Copying(NamedTuple):
    shared: list[Shared]
    stand_ins: list[int]  # for each text, the one that is compared in its place: itself, or its longest version
    remains: dict[int, Text]  # each of those without what it shares, in an order that follows from the texts alone


def find_copying(texts: Sequence[Text]) -> Copying:
    alike = defaultdict(list)
    for number in sorted(range(len(texts)), key=lambda at: (-texts[at].length, texts[at].digest)):
        alike[texts[number].words.tobytes() or number].append(number)
    twins = list(alike.values())  # texts with the same words, which are indexed once
    distinct = [texts[first] for first, *_ in twins]
    sharing, leaders = find_sharing(distinct), list(range(len(distinct)))

    def shared(cuts: Mapping[int, Sequence[Cut]]) -> Shared:
        passages = {at: _passages(distinct[at], own) for at, own in cuts.items()}
        holders = {text: _share(distinct[at], own) for at, own in passages.items() for text in twins[at]}
        words = min(sum(passage.words for passage in own) for own in passages.values())
        ranges = ((distinct[at], *cut[:2]) for at, own in cuts.items() for cut in merged(distinct[at].string, own))
        longest = _quote_source(*max(ranges, key=lambda each: each[2] - each[1]))
        return Shared(tuple(holders), words, tuple(holders.values()), _excerpt(longest))

    found = [
        Shared(tuple(each), text.length, (1.0,) * len(each), _excerpt(text.source.string))
        for each, text in zip(twins, distinct, strict=True)
        if len(each) > 1 and text.length >= PASSAGE_WORDS
    ]
    found += [each for each in map(shared, sharing.common) if len(each.texts) > 1]
    for first, second in sorted(pair for pair in sharing.copies if pair[0] < pair[1] and pair[::-1] in sharing.copies):
        found.append(shared({first: sharing.copies[first, second], second: sharing.copies[second, first]}))
        if min(found[-1].shares) >= _VERSION_SHARE:
            leaders[second] = min(leaders[second], leaders[first])

    cuts = defaultdict(list, sharing.templates)
    for passage in sharing.common:
        for at, own in passage.items():
            cuts[at] += own
    for (at, other), own in sharing.copies.items():
        cuts[at] += own * (leaders[at] != leaders[other])
    stand_ins = {text: twins[leader][0] for each, leader in zip(twins, leaders, strict=True) for text in each}
    remains = {twins[at][0]: distinct[at].without(cuts[at], as_source=True) for at in sorted(set(leaders))}
    return Copying(found, [stand_ins[at] for at in range(len(texts))], remains)


def entangled(copying: Copying, least_share: float) -> set[frozenset[int]]:
    """The pairs of stand-ins of which either has at least that share in the other. A set prompt entangles none."""
    holders = (
        {copying.stand_ins[at] for at in each.texts} for each in copying.shared if max(each.shares) >= least_share
    )
    return {frozenset(pair) for each in holders if len(each) <= MOST_HOLDERS for pair in combinations(each, 2)}


def _passages(text: Text, cuts: Iterable[Cut]) -> list[Omission]:
    return [Omission(COPIED, text.string[start:end]) for start, end, _ in merged(text.string, cuts)]


def _share(text: Text, passages: Iterable[Omission]) -> float:
    return round(sum(len(passage.text) for passage in passages) / len(text.string), 3)


def _quote_source(text: Text, start: int, end: int) -> str:
    string, start, end = locate_range(text, start, end)
    return string[start:end]


def _excerpt(passage: str) -> str:
    return " ".join(passage[:_EXCERPT].split()) + "…" * (len(passage) > _EXCERPT)
