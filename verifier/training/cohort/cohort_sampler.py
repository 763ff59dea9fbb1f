"""The cohorts that a problem may meet, good and bad."""

import random
from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from verifier.data.bundled import Kind
from verifier.methods.cohort.documents import Document, group_documents
from verifier.text.text import Span
from verifier.training.cohort.problem_sampler import Episode, ProblemSampler, crop_text


class CohortType(IntEnum):
    OWN = 0  # texts of the kind, by other people
    WITH_AUTHORS = 1  # the same, with other texts by the problem's authors among them
    CANDIDATES = 2  # half of the episode's known sides and one more, as in `rank`; the other writers are outsiders
    COLLECTION = 3  # all the texts of the episode, as in `compare`
    TRAINED = 4  # other people's texts with their authors, as `train` keeps them
    MIXED = 5  # mostly of another kind
    WRONG = 6  # wholly of another kind
    WRONG_TRAINED = 7


def sample_cohort(
    cohort_type: CohortType,
    size: int,
    episode: Episode,
    sampler: ProblemSampler,
    foreign_kinds: Sequence[Kind],
    rng: random.Random,
    token_count: int | None = None,
) -> list[list[Document]]:
    """Return the documents of each author in the cohort. Those that the episode lacks are cut to `token_count`."""
    if cohort_type == CohortType.CANDIDATES:
        outsiders = np.flatnonzero(~np.isin(sampler.author_of, list(episode.side_authors)))
        unused = [index for index in outsiders.tolist() if index not in episode.used_indices]
        rivals = [
            [crop_text(sampler.texts[index], token_count, random.Random(index))]
            for index in unused[size % max(len(unused), 1) :][:1]
        ]
        sides = [*episode.sides[: len(episode.sides) // 2], *rivals]
        return [[document] for side in sides for document in group_documents(side)]
    if cohort_type == CohortType.COLLECTION:
        documents = {document: None for side in episode.sides for document in group_documents(side)}
        known_texts = {span.text for document in documents for span in document}
        return [
            [document]
            for document in (*documents, *((span,) for span in episode.questioned if span.text not in known_texts))
        ]

    excluded = episode.side_authors if cohort_type != CohortType.WITH_AUTHORS else set()
    by_author: dict[int, list[Span]] = {}
    for index, author in enumerate(sampler.author_of.tolist()):
        if author not in excluded and index not in episode.used_indices:
            by_author.setdefault(author, []).append(sampler.texts[index].whole)
    own, foreign = (
        list(by_author.values()),
        [[text.whole for text in author] for author in rng.choice(foreign_kinds).authors],
    )
    own_size = 0 if cohort_type >= CohortType.WRONG else size // 4 if cohort_type == CohortType.MIXED else size
    by_whole_author = cohort_type in (CohortType.TRAINED, CohortType.WRONG_TRAINED)
    authors = _sample_authors(own, own_size, by_whole_author, rng) + _sample_authors(
        foreign, size - own_size, by_whole_author, rng
    )
    return [[(crop_text(span.text, token_count, rng),) for span in author] for author in authors]


def find_foreign_kinds(kind: Kind, kinds: Sequence[Kind]) -> list[Kind]:
    """Return those that someone might bring as a background by mistake: in the same language, if there are any."""
    others = [other for other in kinds if other.family != kind.family and other.has_real_pairs]
    return [other for other in others if other.language == kind.language] or others


def _sample_authors(
    authors: list[list[Span]], size: int, by_whole_author: bool, rng: random.Random
) -> list[list[Span]]:
    """Return about `size` texts, either as whole authors or each as an author of its own."""
    groups = (
        [author[:8] for author in authors] if by_whole_author else [[span] for author in authors for span in author]
    )
    rng.shuffle(groups)
    sample = []
    while size > 0 and groups:
        sample.append(groups.pop())
        size -= len(sample[-1])
    return sample
