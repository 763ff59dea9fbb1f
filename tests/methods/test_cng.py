import json
from collections import Counter
from statistics import fmean

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import verifier
from tests.support import DISPUTED, EXAMPLES, KNOWN, case_of, prose, scores_of, write
from verifier.methods.cng import distance
from verifier.methods.cng.distance import compute_distances
from verifier.methods.cng.ensemble import POOL, Classifier, CngEnsemble, best_threshold, compute_mean_ratios


def compute_plain_distances(documents, n, length):
    counts = [Counter(tuple(d[i : i + n]) for i in range(len(d) - n + 1)) for d in documents]
    length = min(length, *map(len, counts))
    ranked = [sorted(counter.items(), key=lambda item: (-item[1], item[0]))[:length] for counter in counts]
    profiles = [{gram: count / len(documents[0]) for gram, count in grams} for grams in ranked]

    def compute_distance(p, q):
        return sum((2 * (p.get(x, 0) - q.get(x, 0)) / (p.get(x, 0) + q.get(x, 0))) ** 2 for x in p.keys() | q.keys())

    return [[compute_distance(p, q) for q in profiles] for p in profiles]


def compute_plain_ratio(case, classifier):
    documents = [t.string if classifier.tokens == "char" else t.words.tolist() for t in (*case.known, case.questioned)]
    if len(documents) == 2:
        half = len(documents[0]) // 2
        documents = [documents[0][:half], documents[0][half:], documents[1]]
    min_length = min(map(len, documents))
    *rows, _ = compute_plain_distances([d[:min_length] for d in documents], classifier.n, classifier.profile_length)
    return fmean(row[-1] / max(row[:-1]) if max(row[:-1]) else np.nan for row in rows)


def compute_fast_distances(documents, orders, lengths):
    return np.concatenate(list(compute_distances(np.array(documents, np.uint64), orders, lengths)))


tokens = st.sampled_from([0, 1, 2, 70_000, 2**63 + 5])
documents = st.integers(1, 40).flatmap(
    lambda size: st.lists(st.lists(tokens, min_size=size, max_size=size), min_size=2, max_size=6)
)


ascending_sizes = st.sets(st.integers(1, 30), min_size=1, max_size=4).map(sorted)


def assert_distances_equal_formula(documents, orders, lengths):
    expected = np.array([[compute_plain_distances(documents, n, length) for length in lengths] for n in orders])
    assert compute_fast_distances(documents, orders, lengths) == pytest.approx(expected, abs=1e-9)


@given(documents, ascending_sizes, ascending_sizes)
@example([[], []], [1], [1])
@example([[1], [1]], [1, 2], [1])
def test_fast_distances_equal_the_formula(documents, orders, lengths):
    assert_distances_equal_formula(documents, orders, lengths)


@pytest.mark.parametrize("max_batch_size", [1, 5000, 1 << 18])
@pytest.mark.parametrize("orders", [[1, 2, 6, 7, 8, 9, 20], [5, 6, 7, 8, 9, 10]])
def test_distances_equal_the_formula_when_orders_overflow_a_key(monkeypatch, orders, max_batch_size):
    monkeypatch.setattr(distance, "_MAX_BATCH_SIZE", max_batch_size)
    rng = np.random.default_rng(0)
    phrases = rng.integers(0, 1000, (40, 12))
    documents = phrases[rng.integers(0, 40, (4, 30))].reshape(4, -1).tolist()
    assert_distances_equal_formula(documents, orders, [20, 200, 3000])


def test_distances_of_counts_that_overflow_32_bit_sort_keys():
    documents = [[0] * 40_000 + [1, 2, 2], [0] * 30_000 + [2] * 10_003]
    assert_distances_equal_formula(documents, [1], [1, 2])


@given(documents, st.integers(1, 4))
def test_distance_is_symmetric_and_zero_on_equal_profiles(documents, n):
    distances = compute_fast_distances([*documents, documents[0]], [n], [5])[0, 0]
    assert distances == pytest.approx(distances.T)
    assert distances[0, -1] == 0


@given(st.lists(prose, min_size=1, max_size=3), prose, st.lists(st.sampled_from(POOL), min_size=1, max_size=3))
def test_ensemble_equals_the_formulas(known, questioned, classifiers):
    case = case_of(known, questioned)
    if case.answerable:
        ratios = [compute_plain_ratio(case, classifier) for classifier in classifiers]
        assert compute_mean_ratios(case.known, case.questioned, classifiers) == pytest.approx(ratios, nan_ok=True)
        expected = fmean(0.5 if np.isnan(m) else min(1, max(0, 0.5 + (1.02 - m) / 0.4)) for m in ratios)
        assert scores_of(CngEnsemble(tuple(classifiers), 1.02), [case])[0] == pytest.approx(expected, abs=1e-6)


def test_a_largest_known_distance_of_zero_is_undecided():
    case = case_of(["the " * 62], DISPUTED)
    assert scores_of(CngEnsemble((Classifier("word", 1, 200),), 1.0), [case]) == [0.5]


def test_a_short_note_among_the_known_texts_changes_nothing():
    with_note, without = (verifier.verify(known, DISPUTED, method="cng") for known in ([*KNOWN, "Thanks!"], KNOWN))
    assert with_note.score == without.score


def test_best_threshold_lies_midway():
    assert best_threshold(np.array([0.8, 0.9, 1.1, 1.2, 1.3]), np.array([True, True, False, False, True])) == (1.0, 0.8)


def test_of_equally_good_thresholds_the_middle_one_is_taken():
    assert best_threshold(np.arange(6.0), np.arange(6) % 2 == 0)[0] == 2.5


def test_training_keeps_the_best_31_of_98_and_averages_their_thresholds(tmp_path):
    from verifier.data.reading import read_labelled

    (corpus,) = read_labelled([EXAMPLES / "authors"], "utf-8", print)
    labels, ratios = (
        np.array(corpus.labels),
        np.array([compute_mean_ratios(case.known, case.questioned, POOL) for case in corpus.problems]).round(12),
    )
    aucs = {c: np.mean(np.sign(r[~labels] - r[labels][:, None])) / 2 + 0.5 for c, r in zip(POOL, ratios.T, strict=True)}
    saved = json.loads(verifier.train(EXAMPLES / "authors", "cng").save(tmp_path).read_text("utf-8"))
    members = [Classifier(m["tokens"], m["n"], m["profile_length"]) for m in saved["classifiers"]]
    assert len(POOL) == 98
    assert [aucs[member] for member in members] == pytest.approx(sorted(aucs.values(), reverse=True)[:31])
    assert [m["training_auc"] for m in saved["classifiers"]] == pytest.approx([aucs[m] for m in members], abs=1e-4)
    thresholds = [best_threshold(ratios[:, POOL.index(member)], labels)[0] for member in members]
    assert (saved["threshold"], saved["cutoff"]) == pytest.approx((fmean(thresholds), 0.2), abs=1e-6)


def test_an_ensemble_written_by_hand_loads(tmp_path):
    state = {"classifiers": [{"tokens": "char", "n": 4, "profile_length": 500}], "threshold": 1.02, "cutoff": 0.2}
    ratio = compute_plain_ratio(case_of(KNOWN, DISPUTED), Classifier("char", 4, 500))
    result = verifier.verify(KNOWN, DISPUTED, model=write(tmp_path / "mine.json", json.dumps(state)))
    assert result.score == round(0.5 + (1.02 - ratio) / 0.4, 3)
    assert result.evidence.strength == "inconclusive"
