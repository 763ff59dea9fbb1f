"""Sample line-ups and collections from one kind of text, in the sizes that users bring."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verifier.data.bundled import Kind
from verifier.text.text import Span
from verifier.training.cohort.problem_sampler import crop_text

_MAX_AUTHOR_COUNT, _MAX_TEXTS_PER_AUTHOR, _MAX_TOKEN_COUNT = 300, 12, 1500
_CANDIDATE_COUNTS = 2, 2, 2, 2, 3, 3, 3, 5, 10, 10, 20, 100
_KNOWN_COUNTS = 1, 1, 2, 2, 2, 3, 4, 7
_MAX_KNOWN_COUNT, _MAX_QUESTIONED_COUNT, _BACKGROUND_SIZE = 100, 12, 20
_PARAGRAPH_COUNT, _PARAGRAPH_TOKEN_COUNTS = 20, (25, 100)
_LARGE_COLLECTION_SIZE = 260


class SampledLineup(NamedTuple):
    candidates: list[list[Span]]
    questioned: list[Span]
    authors: list[int]  # for each questioned span, the index of its candidate; an outsider is one past the last
    background: list[Span]
    is_shortened: bool


class SampledCollection(NamedTuple):
    authors: list[int]  # for each span
    spans: list[Span]
    is_paragraphs: bool


class TaskSampler:
    def __init__(self, kind: Kind) -> None:
        self._rng = rng = random.Random(f"tasks {kind.name}")
        by_circle = defaultdict(list)
        for author, circle in zip(kind.authors, kind.circles, strict=True):
            by_circle[circle].append(author)
        self._authors = [
            [crop_text(text, _MAX_TOKEN_COUNT, rng) for text in self._shuffle(author)[:_MAX_TEXTS_PER_AUTHOR]]
            for author in self._shuffle(max(by_circle.values(), key=len))[:_MAX_AUTHOR_COUNT]
        ]

    def sample_lineups(self) -> Iterator[SampledLineup]:
        """Each has as many questioned spans by outsiders as by candidates."""
        rng = self._rng
        for count in _CANDIDATE_COUNTS:
            if count + 2 > len(self._authors) or (count == _MAX_KNOWN_COUNT and rng.random() < 0.5):
                continue
            limit, is_uneven = min(rng.choice(_KNOWN_COUNTS), _MAX_KNOWN_COUNT // count), rng.random() < 0.25
            known_length, questioned_length = rng.choice([(None, None)] * 6 + [(None, 150), (400, 400), (150, 150)])
            authors = self._sample_authors([limit + 1] * count)
            sizes = [max(min(rng.randint(1, limit) if is_uneven else limit, len(own) - 1), 1) for own in authors]
            own = _interleave([[(index, span) for span in authors[index][sizes[index] :]] for index in range(count)])
            background_size = _BACKGROUND_SIZE * (rng.random() < 0.15 and len(authors) > count + 2 * _BACKGROUND_SIZE)
            outsiders = _interleave([[(count, span) for span in spans] for spans in authors[count + background_size :]])
            size = min(len(own), len(outsiders), 2 * count, _MAX_QUESTIONED_COUNT)
            if questioned := own[:size] + outsiders[:size]:
                yield SampledLineup(
                    [
                        [self._crop(span, known_length) for span in authors[index][: sizes[index]]]
                        for index in range(count)
                    ],
                    [self._crop(span, questioned_length) for _, span in questioned],
                    [author for author, _ in questioned],
                    [spans[0] for spans in authors[count : count + background_size]],
                    questioned_length is not None,
                )

    def sample_collections(self) -> Iterator[SampledCollection]:
        rng = self._rng
        yield self._sample_collection([rng.randint(2, 6) for _ in range(12)] + [1] * 10, None)
        yield self._sample_collection([2] * 2 + [1] * rng.randint(18, 34), rng.choice([None, None, 300]))
        yield self._sample_collection([rng.randint(5, 12) for _ in range(rng.randint(3, 5))], None)
        if sum(len(own) >= 8 for own in self._authors) >= 4:
            yield self._sample_collection([rng.randint(7, 12) for _ in range(rng.randint(2, 4))], None)
        yield self._sample_collection([rng.randint(3, 7), 3, 2] + [1] * 7, rng.choice([None, None, 200]))
        if sum(map(len, self._authors)) > 2 * _LARGE_COLLECTION_SIZE and rng.random() < 0.3:
            limit = rng.choice([3, 4, 12])
            sizes = [rng.randint(1, limit) for _ in range(2 * _LARGE_COLLECTION_SIZE // (limit + 1))]
            yield self._sample_collection(sizes, 600)
        for source_count in (1, 2, _MAX_TEXTS_PER_AUTHOR):
            yield self._sample_paragraphs(source_count)

    def _sample_collection(self, sizes: Sequence[int], token_count: int | None) -> SampledCollection:
        sizes = sorted(sizes, reverse=True)
        by_author = enumerate(zip(self._sample_authors(sizes), sizes, strict=False))
        texts = [(index, self._crop(span, token_count)) for index, (own, size) in by_author for span in own[:size]]
        return SampledCollection([index for index, _ in texts], [span for _, span in texts], False)

    def _sample_paragraphs(self, source_count: int) -> SampledCollection:
        """An author's paragraphs do not overlap, and come from at most `source_count` of their texts."""
        rng, (min_length, max_length) = self._rng, _PARAGRAPH_TOKEN_COUNTS
        paragraphs = []
        for index, own in enumerate(self._shuffle(self._authors)[: rng.randint(3, 12)]):
            windows = [
                [
                    (index, Span(text, first, first + rng.randint(min_length, max_length)))
                    for first in self._shuffle(range(start, stop - max_length + 1, max_length))
                ]
                for text, start, stop in self._shuffle(own)[:source_count]
            ]
            paragraphs.append(_interleave(windows)[: rng.randint(1, 8)])
        texts = _interleave(paragraphs)[: _PARAGRAPH_COUNT + rng.randint(0, 6)]
        return SampledCollection([index for index, _ in texts], [span for _, span in texts], True)

    def _sample_authors(self, sizes: Sequence[int]) -> list[list[Span]]:
        """Return all authors shuffled, but that the first ones have `sizes` texts, as far as any have."""
        remaining = [self._shuffle(author) for author in self._shuffle(self._authors)]
        first = [
            remaining.pop(max(range(len(remaining)), key=lambda index: min(len(remaining[index]), size)))
            for size in sizes[: len(remaining)]
        ]
        return first + remaining

    def _crop(self, span: Span, token_count: int | None) -> Span:
        return span._replace(stop=min(span.stop, span.start + token_count)) if token_count else span

    def _shuffle[T](self, items: Sequence[T]) -> list[T]:
        return self._rng.sample(items, len(items))


def _interleave[T](groups: Sequence[Sequence[T]]) -> list[T]:
    """Return each group's first item, then each one's second, and so on."""
    return [group[index] for index in range(max(map(len, groups), default=0)) for group in groups if index < len(group)]
