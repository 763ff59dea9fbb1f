import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.isotonic import IsotonicRegression

from benchmarks.coverage import coverage
from verifier import InputError
from verifier.evaluate import (
    UndefinedMeasureError,
    auc,
    brier,
    c_at_1,
    cllr,
    eer,
    f1,
    f_05_u,
    final_score,
    min_cllr,
    overall,
    tippett,
    tippett_of_ratios,
)
from verifier.evaluate.bootstrap import difference, figures
from verifier.evaluate.counts import Outcomes
from verifier.evaluate.measures import MEASURES

score = st.one_of(st.sampled_from([0.0, 0.5, 1.0]), st.integers(0, 100).map(lambda n: n / 100))
answers = st.tuples(score, st.lists(st.tuples(st.booleans(), score), max_size=30)).map(
    lambda drawn: tuple(map(np.array, zip((True, 0.7), (False, drawn[0]), *drawn[1], strict=True)))
)


def test_the_worked_example():
    truth, scores = [1, 0, 1, 0, 1, 0], [0.9, 0.2, 0.5, 0.7, 0.7, 0.5]
    assert [m(truth, scores) for m in (auc, c_at_1, final_score)] == pytest.approx(
        [0.77778, 0.66667, 0.51852], abs=1e-5
    )


@given(answers)
def test_each_measure_equals_its_definition(answers):
    truth, scores = answers
    decided, says_same, n = scores != 0.5, scores > 0.5, len(truth)
    pairs = [(a > b) + (a == b) / 2 for a in scores[truth] for b in scores[~truth]]
    correct, hits = (says_same == truth)[decided].sum(), (says_same & truth).sum()
    expected = {
        auc: np.mean(pairs),
        c_at_1: (correct + (~decided).sum() * correct / n) / n,
        f1: metrics.f1_score(truth[decided], says_same[decided]),
        f_05_u: 1.25
        * hits
        / (1.25 * hits + 0.25 * ((truth & (scores < 0.5)).sum() + (~decided).sum()) + (says_same & ~truth).sum()),
        brier: 1 - metrics.brier_score_loss(truth, scores),
    }
    expected[overall] = np.mean(list(expected.values()))
    balance = np.where(truth, 1 / truth.sum(), 1 / (~truth).sum())
    expected[cllr] = metrics.log_loss(truth, scores.clip(0.0005, 0.9995), sample_weight=balance) / math.log(2)
    assert [measure(truth, scores) for measure in expected] == pytest.approx(list(expected.values()))


@given(answers)
def test_the_equal_error_rate_lies_on_the_roc_curve(answers):
    false, true, _ = metrics.roc_curve(*answers)
    after = np.argmax(false >= 1 - true)
    (x0, x1), (y0, y1) = false[after - 1 : after + 1], 1 - true[after - 1 : after + 1]
    assert eer(*answers) == pytest.approx(x0 + (x1 - x0) * (y0 - x0) / (x1 - x0 + y0 - y1))


@given(answers)
def test_the_minimum_cllr_is_the_log_loss_of_isotonic_regression(answers):
    truth, scores = answers
    balance = np.where(truth, 1 / truth.sum(), 1 / (~truth).sum())
    best = IsotonicRegression().fit_transform(scores, truth, sample_weight=balance).clip(0, 1)
    expected = metrics.log_loss(truth, best, sample_weight=balance) / math.log(2)
    assert min_cllr(truth, scores) == pytest.approx(expected, abs=1e-9)
    assert 0 <= min_cllr(truth, scores) <= min(1, cllr(truth, scores)) + 1e-12


@given(answers)
def test_tippett_curves_count_the_ratios_at_or_above_each_one(answers):
    truth, scores = answers
    ratios = 20 * scores - 10
    curves = tippett_of_ratios(truth, ratios)
    assert curves.log10_ratios.tolist() == sorted(set(ratios))
    for shares, members in ((curves.same, truth), (curves.different, ~truth)):
        assert shares == pytest.approx([np.mean(ratios[members] >= each) for each in curves.log10_ratios])


def test_tippett_curves_read_scores_as_odds():
    ratios = tippett([0, 0, 1, 1], [0, 0.5, 10 / 11, 1]).log10_ratios
    assert ratios == pytest.approx([-math.log10(1999), 0, 1, math.log10(1999)])


@given(answers)
def test_c_at_1_is_accuracy_when_nothing_is_undecided(answers):
    truth, scores = answers[0], np.where(answers[1] == 0.5, 0.4, answers[1])
    assert c_at_1(truth, scores) == pytest.approx(metrics.accuracy_score(truth, scores > 0.5))


@given(answers)
def test_invariances(answers):
    truth, scores = answers
    for measure in MEASURES:
        assert measure(np.tile(truth[::-1], 2), np.tile(scores[::-1], 2)) == pytest.approx(measure(truth, scores))
    for measure in (auc, min_cllr, eer):
        assert measure(truth, scores**3) == pytest.approx(measure(truth, scores))
    for measure in (auc, c_at_1, brier, cllr, eer):
        assert measure(~truth, 1 - scores) == pytest.approx(measure(truth, scores))


def test_undefined_measures_say_why():
    with pytest.raises(UndefinedMeasureError, match="one class"):
        auc([True, True], [0.1, 0.9])
    with pytest.raises(UndefinedMeasureError, match="nothing was answered"):
        f1([True, False], [0.5, 0.5])


@pytest.mark.parametrize(
    ("truth", "scores"), [([1], [1.5]), ([1], [math.nan]), ([1, 0], [0.5]), (["Y"], [0.5]), ([], []), ([0.3], [1])]
)
def test_bad_arguments_are_refused(truth, scores):
    with pytest.raises(InputError):
        c_at_1(truth, scores)


def noisy(seed, separation, count=1000):
    truth = np.arange(count) % 2 == 0
    return Outcomes.of(truth, np.clip(np.random.default_rng(seed).normal(0.5 + separation * (truth - 0.5), 0.2), 0, 1))


def test_intervals_are_seeded_and_as_wide_as_theory_says():
    first, again, other = (figures(noisy(0, 0.2), [c_at_1], 1000, seed)["c@1"] for seed in (1, 1, 2))
    assert first.interval == again.interval != other.interval
    margin = 1.96 * math.sqrt(first.value * (1 - first.value) / 1000)
    assert first.interval == pytest.approx((first.value - margin, first.value + margin), abs=0.003)


def test_the_paired_test_finds_a_small_steady_gain_and_none_between_equals():
    weak, strong, unrelated = (figures(noisy(*each), [auc], 999)["auc"] for each in ((0, 0.2), (0, 0.21), (1, 0.2)))
    assert strong.interval[0] < weak.interval[1]
    assert difference(strong, weak).p_value == 0.002
    assert difference(weak, weak).p_value == 1
    assert difference(weak, unrelated).p_value > 0.05


def test_intervals_cover_and_tests_hold_their_level_only_if_authors_are_resampled():
    found = coverage(authors=20, problems=300, share=0.5, trials=30, resamples=100)
    (covered, false_alarms), (covered_singly, false_alarms_singly) = found["groups"], found["problems"]
    assert covered >= 0.85 > 0.7 > covered_singly
    assert false_alarms <= 0.1 < 0.25 < false_alarms_singly
