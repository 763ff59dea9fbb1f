import numpy as np
import pytest

from tests.support import OTHERS, remix
from verifier.arrays import square
from verifier.data.bundled import Kind
from verifier.methods.cohort.collection_inputs import build_misfit_inputs, compute_excess
from verifier.methods.cohort.task_calibration import TaskCalibration, apply_network
from verifier.methods.pair_table import PairTable
from verifier.text.text import Text
from verifier.training.cohort.collection_fitting import (
    GENUINE_MISFIT_RATE,
    ScoredCollection,
    fit_misfit_network,
    fit_strangers,
)
from verifier.training.cohort.lineup_fitting import (
    OUTSIDER_NAMING_RATE,
    ScoredLineup,
    fit_lineup_network,
    fit_naming_probabilities,
)
from verifier.training.cohort.task_sampler import TaskSampler


def create_collection(authors, rng, shift=0):
    """Strangers' log-odds have mean `shift` and deviation 1, and those of one author are 3 higher."""
    is_same = np.equal.outer(authors, authors)[np.triu_indices(len(authors), 1)]
    log_odds = rng.normal(shift + 3 * is_same)
    return ScoredCollection(PairTable(log_odds, log_odds, is_same, np.ones(len(authors)), fit=1), authors, False)


def test_sampled_tasks_have_true_labels_and_share_no_text():
    authors = tuple(tuple(Text(remix(text, seed, 250)) for seed in range(4)) for text in OTHERS[:8])
    author_of = {text: index for index, own in enumerate(authors) for text in own}
    sampler = TaskSampler(Kind("kind", "english", "kind", authors, ("",) * len(authors)))
    lineups = [*sampler.sample_lineups()]
    assert {len(lineup.candidates) for lineup in lineups} == {2, 3, 5}
    for lineup in lineups:
        names = [author_of[own[0].text] for own in lineup.candidates]
        expected = [[*names, author_of[span.text]].index(author_of[span.text]) for span in lineup.questioned]
        assert lineup.authors == expected
        assert {span.text for own in lineup.candidates for span in own}.isdisjoint(s.text for s in lineup.questioned)
    for labels, spans, _ in sampler.sample_collections():
        assert len({*zip(labels, (author_of[span.text] for span in spans), strict=True)}) == len({*labels})
        tokens = [(span.text, index) for span in spans for index in range(span.start, span.stop)]
        assert len(tokens) == len({*tokens})


@pytest.mark.parametrize("scale", [0.5, 2])
def test_the_lineup_network_finds_the_likelihood_ratio_at_any_scale(scale):
    rng, authors = np.random.default_rng(0), np.tile([0, 1, 2, 2], 1000)
    scores = rng.normal(1.5 * np.eye(3)[authors, :2])
    lineups = [ScoredLineup(scale * scores[..., None], authors, False)]
    network = fit_lineup_network(lineups)
    log_ratios = apply_network(network, lineups[0].inputs)
    assert abs(log_ratios - (1.5 * scores - 1.5**2 / 2)).mean() < 0.2
    ratios = np.exp(log_ratios[authors == 2])
    is_named = ratios.max(axis=1) / (2 + ratios.sum(axis=1)) >= fit_naming_probabilities(lineups, network)[0]
    assert is_named.mean() == pytest.approx(OUTSIDER_NAMING_RATE, abs=0.005)


def test_the_tail_gives_the_rate_among_new_strangers():
    rng = np.random.default_rng(0)
    collections = [create_collection(np.arange(40), rng, rng.normal()) for _ in range(120)]
    prior, tail = fit_strangers(collections[:60])
    excess = np.concatenate([compute_excess(collection.table, prior) for collection in collections[60:]])
    assert np.mean(TaskCalibration(stranger_tail=tail).compute_tail_probabilities(excess) < 1e-3) == pytest.approx(
        1e-3, rel=0.5
    )


@pytest.mark.parametrize("shift", [-4, 0])
def test_misfits_are_found_whatever_is_usual_in_the_collection(shift):
    rng, authors = np.random.default_rng(0), np.array([*np.arange(6).repeat(4), 6, 7])
    network = fit_misfit_network([create_collection(authors, rng, rng.uniform(-5, 1)) for _ in range(30)])
    is_listed = []
    for _ in range(20):
        log_odds = square(create_collection(authors, rng, shift).table.log_odds, len(authors))
        is_listed.append(apply_network(network, build_misfit_inputs(log_odds, authors % 6)) < 0)
    assert np.mean(is_listed, axis=0)[:24].mean() < 2 * GENUINE_MISFIT_RATE
    assert np.mean(is_listed, axis=0)[24:].mean() > 0.9


def test_a_calibration_without_a_positive_scale_is_refused():
    state = TaskCalibration()._asdict()
    assert TaskCalibration.from_state(state) == TaskCalibration()
    with pytest.raises(ValueError, match="expected positive scales"):
        TaskCalibration.from_state(state | {"misfit": (0, *state["misfit"][1:])})
