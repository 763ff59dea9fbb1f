"""What a model learns from one labelled corpus, beyond keeping its texts as a cohort."""

import random
from collections.abc import Iterator, Sequence
from itertools import batched

import numpy as np

from verifier.arrays import Flags, Floats, Ints
from verifier.data.labelled import LabelledCorpus
from verifier.data.screening import ScreenedProblem
from verifier.methods.cohort.calibration import WITH_COHORT, WITH_COHORT_SEVERAL
from verifier.methods.cohort.cohort import TrainedCohort
from verifier.methods.cohort.model import ADAPTATION_SIZE, ModelParameters, build_adaptation_inputs
from verifier.methods.cohort.network import PART_NAMES, SLOT_STATISTIC_COUNT
from verifier.methods.cohort.normalization import STATISTIC_COUNT, Pairs
from verifier.methods.cohort.profile import Representation, build_profiles
from verifier.methods.cohort.similarity import KERNEL_COUNT, SLOT_KERNELS, SimilarityTable, get_normalizer
from verifier.methods.logistic import balanced, fit_logistic

# All of these were chosen by cross-validation on the PAN training corpora. The ridge is for the log-odds, the
# parts, the cohort's statistics, the bias, and the lengths of the two sides.
_RIDGE = np.repeat([10.0, 1.0, 3.0, 1.5, 0.002], [1, len(PART_NAMES), SLOT_STATISTIC_COUNT, 1, 2])
_ROW_RIDGE = np.append(np.full(SLOT_STATISTIC_COUNT, 3.0), 1.0)
_PROBLEM_SHARE, _ROW_SHARE, _ROW_SHARE_ALONE = 0.7, 0.18, 0.45  # two regressions err less than one
_MAX_PROBLEMS_PER_AUTHOR = 5
_MIN_AUTHOR_COUNT = 4  # with fewer, leaving out a problem's two leaves no variation between authors to judge it by
_MAX_ROW_PAIR_COUNT, _BATCH_SIZE = 600, 200
_MIN_SPLIT_TOKEN_COUNT = 1000  # a shorter row is a whole text


def fit_adaptation(parameters: ModelParameters, cohort: TrainedCohort, corpus: LabelledCorpus) -> Floats | None:
    """Fit a ridge regression that corrects the network on the corpus's problems, each judged without its authors.

    In some corpora length gives the label away. The regression has nearly free terms for the two lengths, which take
    all that up, and which the model then drops.
    """
    if not corpus.problems or len(corpus.authors) < _MIN_AUTHOR_COUNT:
        return None
    rng, labels = random.Random(0), np.array(corpus.labels)
    batches = [
        _measure_problems(parameters, cohort, corpus, batch, rng)
        for batch in batched(corpus.problems, _BATCH_SIZE, strict=False)
    ]
    design, offsets = map(np.concatenate, zip(*batches, strict=True))
    lengths = np.log([problem.words for problem in corpus.problems])
    # Problems that reuse a few texts, or a few authors, teach less.
    weight = min(len(labels), len(corpus.author_of), _MAX_PROBLEMS_PER_AUTHOR * len(corpus.authors)) / len(labels)
    design = np.hstack([design, lengths - lengths.mean(axis=0)])
    coefficients = fit_logistic(design, labels, _RIDGE, offsets, weight * balanced(labels))[:ADAPTATION_SIZE]
    return _PROBLEM_SHARE * coefficients + fit_row_adaptation(parameters, cohort, _ROW_SHARE)


def _measure_problems(
    parameters: ModelParameters,
    cohort: TrainedCohort,
    corpus: LabelledCorpus,
    problems: Sequence[ScreenedProblem],
    rng: random.Random,
) -> tuple[Floats, Floats]:
    """Two authors are left out of every problem, so that the cohort's size says nothing of the label."""
    texts = {text: Representation(text.whole) for problem in problems for text in (*problem.known, problem.questioned)}
    sides = [[texts[text] for text in side] for problem in problems for side in (problem.known, [problem.questioned])]
    row_authors, left_out = cohort.sample.authors, []
    for problem in problems:
        authors = {corpus.author_of[text] for text in problem.sources if text in corpus.author_of}
        if len(authors) < 2 and (others := row_authors[~np.isin(row_authors, list(authors))].tolist()):
            authors.add(rng.choice(others))
        left_out += [np.isin(row_authors, list(authors))] * 2
    metric = parameters.metrics.get(cohort.sample.language)
    table = SimilarityTable(
        build_profiles(sides, parameters.weights, metric), metric, cohort, copies=np.array(left_out)
    )
    inputs = table.compute_inputs(Pairs(*np.arange(len(sides)).reshape(-1, 2).T))
    outputs = parameters.network.predict(inputs, with_parts=True)
    offsets = outputs.pair + outputs.cohort - parameters.calibration.get_even_points()[WITH_COHORT + inputs.has_several]
    return build_adaptation_inputs(parameters.network, inputs, outputs), offsets


def fit_row_adaptation(parameters: ModelParameters, cohort: TrainedCohort, share: float = _ROW_SHARE_ALONE) -> Floats:
    """Return an adaptation that gives `share` of the log-odds to a regression on pairs of the cohort's own rows.

    That is all that can be learned from a model of an earlier format, whose problems are gone.
    """
    authors, triples = cohort.sample.authors, np.array(list(_sample_triples(*cohort.sample[:2])), int).reshape(-1, 3)
    left_out: Flags = (authors == authors[triples[:, :1]]) | (authors == authors[triples[:, 2:]])
    triples, left_out = triples[~left_out.all(axis=1)], left_out[~left_out.all(axis=1)]
    if not len(triples):
        return np.zeros(ADAPTATION_SIZE)
    cosines, (normalizer, _) = cohort.row_cosines, get_normalizer(cohort, None)
    placement = normalizer.place(
        cosines[:, triples.ravel()], np.ones((len(cosines), triples.size)), left_out.repeat(3, axis=0)
    )
    starts = np.arange(0, triples.size, 3).repeat(2)
    pairs = Pairs(starts, starts + np.resize([1, 2], len(starts)))
    statistics = np.full((len(starts), KERNEL_COUNT, STATISTIC_COUNT), np.nan)
    products = cosines[:, triples.ravel()[pairs.first], triples.ravel()[pairs.second]]
    statistics[:, SLOT_KERNELS] = normalizer.compute_statistics(placement, pairs, products)[0]
    if not cohort.has_layout:
        statistics[:, -1] = np.nan
    design = np.column_stack([parameters.network.get_slot_statistics(statistics), np.ones(len(starts))])
    coefficients = fit_logistic(design, np.resize([True, False], len(starts)), _ROW_RIDGE * max(len(starts) / 300, 1))
    coefficients[-1] += parameters.calibration.get_even_points()[[WITH_COHORT, WITH_COHORT_SEVERAL]].mean()
    adaptation: Floats = share * np.concatenate([[-1], np.zeros(len(PART_NAMES)), coefficients])
    return adaptation


def _sample_triples(authors: Ints, token_counts: Ints) -> Iterator[tuple[int, int, int]]:
    """Yield two rows by one author, and a stranger's row of about the second's length."""
    rng = random.Random(0)
    # The chunks of one text were cut to one length.
    is_one_text = (abs(token_counts[:, None] - token_counts) <= 1) & (token_counts >= _MIN_SPLIT_TOKEN_COUNT)
    pairs = np.argwhere((authors[:, None] == authors) & ~is_one_text & ~np.eye(len(authors), dtype=bool)).tolist()
    if not pairs or (authors == authors[0]).all():
        return
    weights = [1 / np.count_nonzero(authors == authors[first]) for first, _ in pairs]
    for first, second in rng.choices(pairs, weights, k=min(_MAX_ROW_PAIR_COUNT, len(pairs))):
        others = np.flatnonzero(authors != authors[first])
        nearest = others[np.argsort(abs(np.log(token_counts[others] / token_counts[second])), kind="stable")]
        yield first, second, rng.choice(nearest[: len(others) // 4 + 1].tolist())
