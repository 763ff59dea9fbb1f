"""Training examples for the scorer: the inputs of sampled problems, each with a sampled cohort."""

import math
import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from verifier.arrays import Floats, Ints
from verifier.data.bundled import Kind
from verifier.methods.cohort.cohort import Background, Cohort, TrainedCohort
from verifier.methods.cohort.documents import MAX_CHUNK_TOKEN_COUNT
from verifier.methods.cohort.metric import Metric
from verifier.methods.cohort.normalization import Pairs
from verifier.methods.cohort.profile import Representation, build_profiles
from verifier.methods.cohort.similarity import PairInputs, SimilarityTable
from verifier.methods.cohort.weights import FeatureWeights
from verifier.training.cohort.augmentation import augment_kind
from verifier.training.cohort.cohort_sampler import CohortType, sample_cohort
from verifier.training.cohort.problem_sampler import MIN_TOKEN_COUNT, Episode, Plan, ProblemSampler, get_kind_weight

_COHORT_TYPE_WEIGHTS = 5, 1.5, 3.5, 2, 3, 1.5, 2.5, 1  # in the order of CohortType
_AUGMENTED_SHARE = 0.25  # of a kind's number of episodes, for each of its augmentations
_WITHOUT_METRIC_RATE = 0.2
_MIN_BRIEF_TOKEN_COUNT = 5


class Examples(NamedTuple):
    inputs: PairInputs
    labels: Ints  # example × (Writer, CohortType, index of the kind, 0 or the number of its augmentation)

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        inputs = PairInputs._make(map(np.concatenate, zip(*(part.inputs for part in parts), strict=True)))
        return cls(inputs, np.concatenate([part.labels for part in parts]))


def sample_examples(
    kind: Kind,
    kind_index: int,
    foreign_kinds: Sequence[Kind],
    weights: FeatureWeights,
    metric: Metric | None,
    episode_count: int,
) -> Examples:
    """`episode_count` is for a kind of the greatest weight. The inputs are stored in half precision."""
    rng, parts = random.Random(kind.name), []
    count = episode_count * (1 if kind.is_books or not kind.has_real_pairs else max(get_kind_weight(kind), 10) / 20)
    for version, source in enumerate([kind, *([] if kind.is_books else augment_kind(kind, kind_index, rng))]):
        sampler = ProblemSampler(source, rng)
        source_metric = metric if source.found_language == kind.found_language else None
        for episode, cohort_type, cohort in _sample_episodes(
            sampler, foreign_kinds, count * (_AUGMENTED_SHARE if version else 1), rng
        ):
            texts = {span: Representation(span) for side in (*episode.sides, episode.questioned) for span in side}
            sides = [
                [texts[span] for span in side] for side in (*episode.sides, *([span] for span in episode.questioned))
            ]
            episode_metric = source_metric if rng.random() > _WITHOUT_METRIC_RATE else None
            table = SimilarityTable(build_profiles(sides, weights, episode_metric), episode_metric, cohort)
            side_indices, questioned_indices, writers = episode.problems.T
            inputs = table.compute_inputs(Pairs(side_indices, questioned_indices + len(episode.sides)))
            labels = np.column_stack(np.broadcast_arrays(writers, cohort_type, kind_index, version))
            parts.append(Examples(PairInputs._make(map(_to_half_precision, inputs)), labels))
    return Examples.concatenate(parts)


def _to_half_precision(array: Floats | None) -> Floats:
    return np.ascontiguousarray(array, np.float16)


def _sample_episodes(
    sampler: ProblemSampler, foreign_kinds: Sequence[Kind], count: float, rng: random.Random
) -> Iterator[tuple[Episode, CohortType, Cohort]]:
    for cohort_type in rng.choices(list(CohortType), _COHORT_TYPE_WEIGHTS, k=math.ceil(count)):
        if not (episode := sampler.sample_episode(plan := _sample_plan(sampler, cohort_type, rng))):
            continue
        size = round(20 * 8 ** rng.random() ** 1.5)
        token_count = plan.questioned_token_count if rng.random() < 0.5 else None
        token_count = min(max(token_count or MAX_CHUNK_TOKEN_COUNT, 2 * MIN_TOKEN_COUNT), MAX_CHUNK_TOKEN_COUNT)
        authors = sample_cohort(cohort_type, size, episode, sampler, foreign_kinds, rng, token_count)
        if len(authors) < 2:
            continue
        if cohort_type in (CohortType.TRAINED, CohortType.WRONG_TRAINED):
            yield episode, cohort_type, TrainedCohort.from_authors("", authors, has_layout=rng.random() < 0.5)
        else:
            yield episode, cohort_type, Background.from_documents("", [document for (document,) in authors])


def _sample_plan(sampler: ProblemSampler, cohort_type: CohortType, rng: random.Random) -> Plan:
    is_books = np.median(sampler.lengths) > 2 * MAX_CHUNK_TOKEN_COUNT

    def sample_length() -> int | None:
        if is_books:
            return rng.choice([None, None, round(MAX_CHUNK_TOKEN_COUNT * math.pow(10, rng.random()))])
        if rng.random() < 0.6:
            return None
        return round(MIN_TOKEN_COUNT * math.pow(75, rng.random()))

    is_brief = rng.random() < 0.12 and not is_books  # a message or two, against long known texts
    known_counts = [1, rng.choice([2, 2, 3, 4, 4, 6, 9])]
    author_count = min(max(sampler.count_authors(1) // 2, 3), 14)
    if cohort_type == CohortType.CANDIDATES:
        known_counts, author_count = [rng.choice([1, 2, 2, 3, 4, 8])], rng.choice([2, 3, 4, 6, 10, 10, 20])
    elif cohort_type == CohortType.COLLECTION:
        known_counts, author_count = [1, *known_counts[rng.random() < 0.5 :]], rng.choice([3, 6, 12, 20])
    return Plan(
        [min(known_counts) if sampler.count_authors(min(known_counts)) >= 4 else 1, *known_counts[1:]],
        min(author_count, 6) if is_books else author_count,
        None if is_brief else sample_length(),
        round(_MIN_BRIEF_TOKEN_COUNT * 16 ** rng.random()) if is_brief else sample_length(),
        has_even_lengths=True,
        message_count=rng.randint(6, 60) * (rng.random() < (0.4 if is_brief else 0.05)),
        is_close=rng.random() < 0.2,
        intruder_rate=0.06,
    )
