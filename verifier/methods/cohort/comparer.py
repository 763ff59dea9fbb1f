"""Score pairs of sides with one model's parameters."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from verifier.methods.cohort.cohort import Background, Cohort
from verifier.methods.cohort.model import ALL_PART_NAMES, ModelParameters, Scores
from verifier.methods.cohort.normalization import Pairs
from verifier.methods.cohort.profile import Profile, Representation, build_profiles
from verifier.methods.cohort.similarity import SimilarityTable
from verifier.methods.protocol import Comparison, Judgement
from verifier.problem import Notice

MIN_COHORT_SIZE = 20  # documents
_BATCH_PAIR_COUNT = 12_000


def judge_comparisons(
    parameters: ModelParameters, comparisons: Sequence[Comparison[Representation]]
) -> list[Judgement]:
    indices_by_language, judgements = defaultdict(list), dict[int, Judgement]()
    for index, comparison in enumerate(comparisons):
        indices_by_language[comparison.language].append(index)
    for language, indices in indices_by_language.items():
        profiles, pairs = build_pairs(parameters, [comparisons[index] for index in indices])
        judgements.update(zip(indices, judge_pairs(parameters, profiles, pairs, language), strict=True))
    return [judgements[index] for index in range(len(comparisons))]


def build_pairs(
    parameters: ModelParameters, comparisons: Sequence[Comparison[Representation]]
) -> tuple[list[Profile], Pairs]:
    """Return each distinct side's profile, and a pair for each comparison. They must be in one language."""
    sides: dict[tuple[Representation, ...], int] = {}
    indices = [
        [sides.setdefault(side, len(sides)) for side in (tuple(comparison.known), (comparison.questioned,))]
        for comparison in comparisons
    ]
    metric = parameters.metrics.get(comparisons[0].language)
    return build_profiles(list(sides), parameters.weights, metric), Pairs(*np.array(indices).T)


def judge_pairs(
    parameters: ModelParameters,
    profiles: Sequence[Profile],
    pairs: Pairs,
    language: str,
    second_start: int = 0,
    with_parts: bool = True,
) -> Iterator[Judgement]:
    (log_odds, selections, fits, parts), cohorts = score_pairs(
        parameters, profiles, pairs, language, second_start, with_parts
    )
    rows = [[]] * len(fits) if parts is None else parts.tolist()
    for value, selection, fit, row, cohort in zip(
        log_odds.tolist(), selections.tolist(), fits.tolist(), rows, cohorts, strict=True
    ):
        views = tuple(part for part in zip(ALL_PART_NAMES, row, strict=False) if part[1])
        details = {"cohort": cohort.name if cohort else None, "fit": fit, "views": views}
        yield Judgement(value, (describe_poor_fit(cohort),) if cohort and fit < 0.5 else (), details, selection)


def score_pairs(
    parameters: ModelParameters,
    profiles: Sequence[Profile],
    pairs: Pairs,
    language: str,
    second_start: int = 0,
    with_parts: bool = False,
) -> tuple[Scores, list[Cohort | None]]:
    """Return the scores, and the cohort that judged each pair: of those in `language`, the one that fits it best."""
    cohorts, by_cohort = get_cohorts(parameters, language), []
    for cohort in cohorts:
        table = SimilarityTable(profiles, parameters.metrics.get(language), cohort, second_start)
        edges = range(_BATCH_PAIR_COUNT, len(pairs.first), _BATCH_PAIR_COUNT)
        batches = map(Pairs, np.split(pairs.first, edges), np.split(pairs.second, edges), strict=True)
        scores = [parameters.score(table.compute_inputs(batch), cohort, with_parts) for batch in batches]
        by_cohort.append([np.concatenate(column) for column in list(zip(*scores, strict=True))[: 3 + with_parts]])
    columns = [np.array(column) for column in zip(*by_cohort, strict=True)]
    best = columns[2].round(6).argmax(axis=0)
    log_odds, selections, fits, *parts = (column[best, np.arange(len(best))] for column in columns)
    return Scores(log_odds, selections, fits, parts[0] if parts else None), [cohorts[index] for index in best.tolist()]


def get_cohorts(parameters: ModelParameters, language: str) -> Sequence[Cohort | None]:
    """Return those in `language` or, since close languages are often confused, failing that all."""
    return (
        [cohort for cohort in parameters.cohorts if cohort.sample.language == language] or parameters.cohorts or [None]
    )


def describe_poor_fit(cohort: Cohort) -> Notice:
    if isinstance(cohort, Background):
        owner, advice = f"the {cohort.name}", "use a background of their own language, genre and length"
    else:
        owner, advice = (
            "the model's own",
            f"give --background {MIN_COHORT_SIZE} or more texts of their kind by other people",
        )
    return Notice("poor-fit", f"these texts are unlike {owner}, which therefore counted for little; {advice}")
