"""Pose problems as users do, from texts whose authors are known."""

import random
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from verifier.arrays import Floats, Ints
from verifier.data.bundled import Kind
from verifier.methods.cohort.documents import MAX_CHUNK_TOKEN_COUNT
from verifier.methods.cohort.features import KEY_EDGES, VIEWS, count_features
from verifier.sequences import evenly
from verifier.text.text import Span, Text

MIN_TOKEN_COUNT = 40
_MAX_TEXT_COUNT = 1000  # of a kind, to pose problems from
_MESSAGE_TOKEN_COUNTS = 8, 60
_SUBJECT_SLOT_COUNT = 8191
_SUBJECT_VIEWS, _UNSPACED_SUBJECT_VIEWS = ("long words", "capitalised words"), ("pairs of words",)


class Writer(IntEnum):
    """Who wrote the questioned text."""

    SAME = 0
    RANDOM = 1  # any stranger of the kind
    NEAREST = 2  # the stranger whose text is nearest in subject to the known ones
    MACHINE = 3  # a language model, whose text is likewise the nearest
    PROMPTED = 4  # the same, where the models answered the prompts that the people did


class Plan(NamedTuple):
    """How to pose one episode: a group of problems that share their texts."""

    known_counts: Sequence[int]  # an author gets a known side of each size, or of as many texts as they have
    author_count: int
    known_token_count: int | None = None  # texts are cut to these lengths; None leaves them whole
    questioned_token_count: int | None = None
    has_even_lengths: bool = False  # whether all questioned texts get one length, so that length says nothing
    message_count: int = 0  # if any, a known side is this many short snippets of its texts
    is_close: bool = False  # whether the authors are those nearest to one of them
    intruder_rate: float = 0  # the share of the sides of three or more texts in which one is by someone else


class Episode(NamedTuple):
    sides: list[list[Span]]
    questioned: list[Span]
    problems: Ints  # problem × (index of the side, index of the questioned text, Writer)
    used_indices: set[int]  # of the sampler's texts
    side_authors: set[int]


def get_kind_weight(kind: Kind) -> float:
    """A kind counts by the root of its size, up to a limit, and less where its labels are less reliable."""
    size = min(sum(map(len, kind.authors)), 400)
    return float(size**0.5 * (1 if kind.has_sure_strangers and kind.has_real_pairs else 0.5))


def crop_text(text: Text, token_count: int | None, rng: random.Random) -> Span:
    """Return at most `token_count` tokens from a random position, or for None the whole text."""
    spare = max(text.whole.stop - token_count, 0) if token_count else 0
    start = rng.randint(0, spare)
    return Span(text, start, start + text.whole.stop - spare)


class ProblemSampler:
    def __init__(self, kind: Kind, rng: random.Random) -> None:
        count = len(kind.authors) * _MAX_TEXT_COUNT // sum(map(len, kind.authors))
        authors, circles = evenly(kind.authors, count), evenly(kind.circles, count)
        self.texts, self._rng = [text for author in authors for text in author], rng
        self.author_of = np.arange(len(authors)).repeat([len(author) for author in authors])
        self._circle_of = np.unique(circles, return_inverse=True)[1][self.author_of]
        self._indices = [
            part.tolist() for part in np.split(np.arange(len(self.texts)), np.cumsum([*map(len, authors)])[:-1])
        ]
        self._has_sure_strangers, self._all_texts = kind.has_sure_strangers, [*self.texts, *kind.machine_texts]
        self._machine_writer = Writer.MACHINE if kind.has_real_pairs else Writer.PROMPTED
        self.lengths = np.array([text.whole.stop for text in self._all_texts])
        self._nearness = _compute_subject_cosines(self._all_texts)

    def count_authors(self, known_count: int) -> int:
        """Return how many authors have enough texts for a known side of this size."""
        return sum(len(indices) > known_count for indices in self._indices)

    def sample_episode(self, plan: Plan) -> Episode | None:
        """Return None if fewer than two authors suit the plan."""
        rng, authors = self._rng, self._sample_authors(plan)
        length, min_length = plan.questioned_token_count, 0
        if plan.has_even_lengths:
            lengths = self.lengths[: len(self.texts)][np.isin(self.author_of, authors)]
            length = min_length = min(
                int(np.quantile(lengths, rng.uniform(0.1, 0.6))), length or int(self.lengths.max())
            )
        cases = [case for author in authors for case in self._sample_cases(author, plan, min_length)]
        targets = list(dict.fromkeys(target for _, target in cases))
        if len(set(self.author_of[targets])) < 2:
            return None
        questioned, problems = dict(zip(targets, range(len(targets)), strict=True)), []
        for side, (known, target) in enumerate(cases):
            for writer, index in self._sample_questioned(known, target, targets, min_length):
                problems.append((side, questioned.setdefault(index, len(questioned)), writer))
        crops: dict[int, Span] = {}
        return Episode(
            [list(self._crop_side(known, plan, crops)) for known, _ in cases],
            [crop_text(self._all_texts[index], length, rng) for index in questioned],
            np.array(problems),
            {*questioned, *(index for known, _ in cases for index in known)},
            set(authors),
        )

    def _sample_authors(self, plan: Plan) -> list[int]:
        """An author with more texts is a little likelier to be drawn."""
        rng, min_count = self._rng, min(plan.known_counts)
        eligible = [indices for indices in self._indices if len(indices) > min_count]
        seed = rng.choice(eligible)
        eligible = [indices for indices in eligible if self._circle_of[indices[0]] == self._circle_of[seed[0]]]
        if plan.is_close:
            nearness = self._nearness[seed].mean(axis=0)
            eligible.sort(key=lambda indices: -nearness[indices].mean())
        else:
            eligible.sort(key=lambda indices: rng.expovariate(min(len(indices) - 1, 9) ** 0.5))
        return [int(self.author_of[indices[0]]) for indices in eligible[: plan.author_count]]

    def _sample_cases(self, author: int, plan: Plan, min_length: int) -> Iterator[tuple[list[int], int]]:
        """Yield the known texts of each of the author's sides, and a further text of theirs."""
        rng = self._rng
        indices = rng.sample(self._indices[author], len(self._indices[author]))
        targets = [index for index in indices if self.lengths[index] >= min_length][: len(plan.known_counts)]
        for target, known_count in zip(targets, plan.known_counts, strict=False):
            others = [index for index in indices if index != target][: max(plan.known_counts) + 1]
            known = rng.sample(others, min(known_count, len(others)))
            if len(known) > 2 and rng.random() < plan.intruder_rate:
                known[0] = rng.randrange(len(self.texts))
            yield known, target

    def _sample_questioned(
        self, known: list[int], target: int, targets: Sequence[int], min_length: int
    ) -> Iterator[tuple[Writer, int]]:
        yield Writer.SAME, target
        is_stranger = (self.author_of != self.author_of[target]) & (self.author_of != self.author_of[known[0]])
        strangers = [index for index in targets if is_stranger[index]]
        yield from ((Writer.RANDOM, index) for index in self._rng.sample(strangers, min(len(strangers), 2)))
        is_stranger &= (self._circle_of == self._circle_of[target]) & self._has_sure_strangers
        nearness, is_long = self._nearness[known].mean(axis=0), self.lengths >= min_length
        pools = is_stranger.nonzero()[0], np.arange(len(self.texts), len(self._all_texts))
        for writer, pool in zip((Writer.NEAREST, self._machine_writer), pools, strict=True):
            if len(candidates := pool[is_long[pool]]):
                yield writer, int(candidates[nearness[candidates].argmax()])

    def _crop_side(self, known: Sequence[int], plan: Plan, crops: dict[int, Span]) -> Iterator[Span]:
        rng = self._rng
        for number in range(plan.message_count):
            yield crop_text(self.texts[known[number % len(known)]], rng.randint(*_MESSAGE_TOKEN_COUNTS), rng)
        for index in known if not plan.message_count else ():
            length = plan.known_token_count
            if length and plan.has_even_lengths:  # users' known texts are seldom of one length
                length = round(length * rng.uniform(1, 2))
            yield crops.setdefault(index, crop_text(self.texts[index], length, rng))


def _compute_subject_cosines(texts: Sequence[Text]) -> Floats:
    """Return text × text TF-IDF cosines of long words and names or, in a script without spaces, of character pairs."""
    is_unspaced = np.median([len(text.plain.kinds) / text.whole.stop for text in texts]) < 2
    names = _UNSPACED_SUBJECT_VIEWS if is_unspaced else _SUBJECT_VIEWS
    is_subject = np.array([view.name in names for view in VIEWS])
    rows = np.zeros((len(texts), _SUBJECT_SLOT_COUNT), np.float32)
    openings = [[Span(text, 0, min(text.whole.stop, MAX_CHUNK_TOKEN_COUNT))] for text in texts]
    for row, (keys, counts, _) in zip(rows, count_features(openings), strict=True):
        is_kept = is_subject.repeat(np.diff(keys.searchsorted(KEY_EDGES)))
        row[:] = np.sqrt(np.bincount(keys[is_kept] % _SUBJECT_SLOT_COUNT, counts[is_kept], _SUBJECT_SLOT_COUNT))
    rows *= np.log((len(rows) + 1) / (1 + np.count_nonzero(rows, axis=0)), dtype=np.float32)
    rows /= np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)
    cosines: Floats = rows @ rows.T
    return cosines
