"""The measures of PAN's other tasks, against scikit-learn and against their definitions."""

from itertools import combinations
from statistics import fmean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score, f1_score, precision_score, recall_score

from verifier.evaluate.task_figures import LevelAnswers, summarize_levels, summarize_problems
from verifier.evaluate.task_measures import compute_average_precision, measure_attribution, measure_clusters

bits = st.integers(0, 1)
authors = st.sampled_from(["a", "b", "c", None])
label_pairs = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=2, max_size=10)


def group_indices(labels):
    return [[str(index) for index, other in enumerate(labels) if other == label] for label in set(labels)]


@given(st.lists(st.lists(st.tuples(bits, bits), min_size=1, max_size=5), min_size=1, max_size=5))
def test_change_f1_pools_the_boundaries_of_a_level(documents):
    truth, changes = ([[pair[side] for pair in document] for document in documents] for side in (0, 1))
    expected = f1_score(np.concatenate(truth), np.concatenate(changes), labels=[0, 1], average="macro", zero_division=0)
    figures = summarize_levels({"hard": LevelAnswers("hard", truth, changes)}, 0, 0)
    assert figures.official == {"task3_f1_score": pytest.approx(expected)}


@given(st.lists(st.tuples(authors, st.one_of(authors, st.just("stranger"))), max_size=12))
def test_attribution_averages_over_the_true_authors_without_unk(pairs):
    truth, answers = zip(("a", "b"), *pairs, strict=True)
    measures = measure_attribution(dict(enumerate(truth)), dict(enumerate(answers)))
    options = {"labels": sorted(filter(None, set(truth))), "average": "macro", "zero_division": 0}
    for key, score in {"macro_f1": f1_score, "macro_precision": precision_score, "macro_recall": recall_score}.items():
        assert measures[key] == pytest.approx(score([*map(str, truth)], [*map(str, answers)], **options))


def test_a_missing_attribution_is_unk():
    measures = measure_attribution({"1": "a", "2": "a", "3": None}, {"1": "a"})
    assert (measures["macro_f1"], measures["accuracy"]) == pytest.approx((2 / 3, 2 / 3))
    assert measure_attribution({"1": None}, {"1": "a"})["macro_f1"] is None


@given(label_pairs)
def test_bcubed_is_the_mean_over_documents(pairs):
    precision = fmean(pairs.count(pair) / sum(other[1] == pair[1] for other in pairs) for pair in pairs)
    recall = fmean(pairs.count(pair) / sum(other[0] == pair[0] for other in pairs) for pair in pairs)
    measures = measure_clusters(*map(group_indices, zip(*pairs, strict=True)))
    assert [*measures.values()] == pytest.approx([2 * precision * recall / (precision + recall), precision, recall])


def test_an_unlisted_document_is_alone_and_no_clusters_score_zero():
    truth = [["a", "b"], ["c"]]
    assert measure_clusters(truth, [["a"]]) == measure_clusters(truth, [["a"], ["b"], ["c"]])
    assert measure_clusters(truth, [["a", "b"], ["c", "extra"]])["bcubed_precision"] == pytest.approx(2.5 / 3)
    assert measure_clusters(truth, [])["bcubed_f"] == 0


@given(st.lists(st.integers(0, 3), max_size=6), st.integers(0, 99))
def test_average_precision_of_a_complete_ranking(other_labels, seed):
    labels = [0, 0, *other_labels]
    pairs = list(combinations(range(len(labels)), 2))
    scores = np.random.default_rng(seed).random(len(pairs))
    links = [(str(second), str(first), score) for (first, second), score in zip(pairs, scores, strict=True)]
    expected = average_precision_score([labels[first] == labels[second] for first, second in pairs], scores)
    assert compute_average_precision(group_indices(labels), links) == pytest.approx(expected)


def test_average_precision_follows_pans_rules_for_odd_rankings():
    links = [("a", "a", 1), ("x", "y", 0.5), ("a", "b", 0.5), ("b", "a", 0.9)]
    assert compute_average_precision([["a", "b", "c"]], links) == pytest.approx(1 / 2 / 3)
    assert compute_average_precision([["a"], ["b"]], links) is None


def test_the_interval_over_problems_is_near_students():
    values = np.random.default_rng(1).normal(0.6, 0.1, 20)
    problems = {
        str(index): (1, measure_attribution({}, {}) | {"macro_f1": value}) for index, value in enumerate(values)
    }
    margin = 2.093 * values.std(ddof=1) / np.sqrt(20)
    interval = summarize_problems("attribution", problems, 2000, 0).intervals["macro_f1"]
    assert interval == pytest.approx((values.mean() - margin, values.mean() + margin), abs=0.005)


def test_the_interval_of_a_level_resamples_whole_documents():
    """Repeating each boundary within its document adds no evidence."""
    truth, changes = np.random.default_rng(0).integers(2, size=(2, 40, 3))
    short, long = (
        summarize_levels({"": LevelAnswers(None, truth.repeat(count, 1), changes.repeat(count, 1))}, 100, 0)
        for count in (1, 10)
    )
    low, high = short.intervals["macro_f1"]
    assert low < short.figures["macro_f1"] < high
    assert long.intervals["macro_f1"] == pytest.approx((low, high))
