"""Each diagnostic against a plain implementation of its definition."""

import json
import math
import re
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest

import verifier
from tests.support import DISPUTED, EXAMPLES, FRENCH, GREEK, METHODS, STRANGER, VOICES, remix
from verifier.formats.corpora.collected import CollectedDocument
from verifier.tasks import leave_one_out
from verifier.tasks.distinctive_words import compute_log_likelihood
from verifier.tasks.leave_one_out import evaluate_leave_one_out
from verifier.tasks.style_map import LabelledText, build_style_map
from verifier.text.text import Text

# Fewer distinct words and marks than any limit on features, so the reference needs no rule for ties.
CANDIDATES = {
    name: [remix(" ".join(re.findall(r"[a-z]+", texts[0].lower())[:70]), seed) for seed in range(3)]
    for name, texts in list(VOICES.items())[:4]
}
QUESTIONED = remix(CANDIDATES["lyrical"][0], 99)


def rank_with_diagnostics(candidates, questioned, **options):
    return verifier.Verifier(keep_all=True).rank(candidates, questioned, diagnostics=True, **options)


def compute_frequencies(texts, vocabulary):
    return np.array([[text.split().count(word) / len(text.split()) for word in vocabulary] for text in texts])


def list_known_texts():
    return [text for texts in CANDIDATES.values() for text in texts]


@pytest.fixture(scope="module")
def ranking():
    return rank_with_diagnostics(CANDIDATES, QUESTIONED)


@pytest.mark.parametrize("method", METHODS)
def test_diagnostics_change_no_answer(method):
    judge, candidates = verifier.Verifier(method), {name: texts[:2] for name, texts in VOICES.items()}
    expected = judge.rank(candidates, STRANGER, passages=True)
    actual = judge.rank(candidates, STRANGER, passages=True, diagnostics=True)
    assert expected.diagnostics is None
    assert vars(actual) | {"diagnostics": None} == vars(expected)
    assert len(json.loads(json.dumps(actual.diagnostics.as_json(), allow_nan=False))["leave_one_out"]["trials"]) == 10


def test_delta_is_the_cosine_distance_of_z_scores(ranking):
    vocabulary = sorted({word for text in list_known_texts() for word in text.split()})
    known = compute_frequencies(list_known_texts(), vocabulary)
    texts = [QUESTIONED, *(" ".join(own) for own in CANDIDATES.values())]
    questioned, *profiles = (compute_frequencies(texts, vocabulary) - known.mean(0)) / known.std(0)
    expected = [1 - each @ questioned / np.linalg.norm(each) / np.linalg.norm(questioned) for each in profiles]
    delta = ranking.diagnostics.delta
    assert delta.distances == pytest.approx(dict(zip(CANDIDATES, expected, strict=True)), abs=1e-6)
    assert list(delta.distances.values()) == sorted(delta.distances.values())
    assert (delta.nearest, delta.word_count) == ("lyrical", len(vocabulary))
    assert delta.agrees == (ranking.results[0].id == "lyrical")


def test_delta_chooses_neither_of_two_identical_candidates():
    texts = CANDIDATES["lyrical"]
    assert rank_with_diagnostics({"a": texts, "b": texts}, QUESTIONED).diagnostics.delta.nearest is None


def test_the_map_is_the_first_two_principal_components(ranking):
    style_map = ranking.diagnostics.style_map
    texts = {f"{name}/{n}": text for name, own in CANDIDATES.items() for n, text in enumerate(own, 1)}
    ordered = [QUESTIONED if point.is_questioned else texts[point.document] for point in style_map.points]
    frequencies = compute_frequencies(ordered, sorted({word for text in ordered for word in text.split()}))
    rows = (frequencies - frequencies.mean(0)) / frequencies.std(0)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    left, singular_values, _ = np.linalg.svd(rows - rows.mean(0))
    actual = np.array([(point.x, point.y) for point in style_map.points])
    expected = left[:, :2] * singular_values[:2]
    assert actual == pytest.approx(expected * np.sign((actual * expected).sum(0)), abs=1e-4)
    assert style_map.explained_variance == pytest.approx(
        (singular_values**2 / (singular_values**2).sum())[:2], abs=1e-4
    )
    assert Counter(point.author for point in style_map.points) == {**dict.fromkeys(CANDIDATES, 3), None: 1}


@pytest.mark.parametrize("string", ["word " * 40, QUESTIONED])
def test_identical_texts_map_to_the_origin(string):
    style_map = build_style_map([LabelledText(name, None, Text(string, keep_all=True)) for name in "abc"])
    assert ({point[3:] for point in style_map.points}, style_map.explained_variance) == ({(0, 0)}, (0, 0))


def test_distinctive_words_have_plain_counts(ranking):
    words, leaders = ranking.diagnostics.distinctive_words, list(ranking.probabilities)[:3]
    assert {word.author for word in words} == set(leaders)
    for word in words:
        expected = {name: " ".join(CANDIDATES[name]).split().count(word.text) for name in leaders}
        assert word.counts == expected
        assert word.rates == pytest.approx({name: 1000 * count / 360 for name, count in expected.items()})
        assert word.questioned_count == QUESTIONED.split().count(word.text)
        assert word.questioned_rate == pytest.approx(1000 * word.questioned_count / 120)
        assert [name for name in leaders if expected[name] >= expected[word.author]] == [word.author]


def test_a_word_of_one_text_alone_is_not_distinctive():
    first, *rest = CANDIDATES["chatty"]
    candidates = {"a": [first.replace(" ", " zinc ", 40), *rest], "b": CANDIDATES["lyrical"]}
    assert "zinc" not in [
        word.text for word in rank_with_diagnostics(candidates, QUESTIONED).diagnostics.distinctive_words
    ]


def test_log_likelihood():
    expected = 2 * (30 * math.log(30 / 10) + 10 * math.log(10 / 30))
    assert compute_log_likelihood(np.array([30, 5]), 1000, np.array([10, 15]), 3000) == pytest.approx([expected, 0])
    assert compute_log_likelihood(np.array([10]), 3000, np.array([30]), 1000) == pytest.approx([-expected])


def test_leave_one_out_equals_ranking_each_text_by_hand():
    candidates = {name: texts[:2] for name, texts in list(VOICES.items())[:3]} | {"single": [DISPUTED]}
    candidates["chatty"] = [*candidates["chatty"], VOICES["lyrical"][3]]
    judge, expected = verifier.Verifier(), []
    for name, texts in candidates.items():
        for number, text in enumerate(texts * (len(texts) > 1), 1):
            ranking = judge.rank(candidates | {name: [other for other in texts if other != text]}, text)
            expected.append((f"{name}/{number}", name, ranking.results[0].id, ranking.best))
    outcome = judge.rank(candidates, STRANGER, diagnostics=True).diagnostics.leave_one_out
    assert (outcome.trials, outcome.is_batched, outcome.eligible_count) == (expected, False, 7)
    assert outcome.confusion["chatty"]["lyrical"] >= 1
    assert outcome.accuracy == sum(row.get(name, 0) for name, row in outcome.confusion.items()) / 7


@pytest.mark.parametrize(("author_count", "text_count", "length"), [(2, 500, 10), (300, 3, 10), (3, 4, 2_000_000)])
def test_leave_one_out_bounds_its_work(author_count, text_count, length):
    candidates = {
        str(author): [
            CollectedDocument(f"{author}/{n}", str(author), f"{author} {n} ".ljust(length)) for n in range(text_count)
        ]
        for author in range(author_count)
    }
    ranked_sizes = []

    def rank_texts(known, questioned):
        texts = [text for own in known.values() for text in own]
        assert not set(texts) & set(questioned)
        assert min(map(len, known.values())) == text_count - 1
        ranked_sizes.append((len(texts), sum(map(len, texts))))
        return [SimpleNamespace(probabilities={text.split()[0]: 0.9, "other": 0.1}, best=None) for text in questioned]

    outcome = evaluate_leave_one_out(candidates, rank_texts)
    document_count, character_count = np.sum(ranked_sizes, axis=0)
    assert document_count <= leave_one_out.MAX_TOTAL_DOCUMENTS
    assert character_count <= leave_one_out.MAX_TOTAL_CHARACTERS
    assert min(author_count, 200) <= len(outcome.trials) <= leave_one_out.MAX_TRIAL_COUNT
    assert (outcome.accuracy, outcome.is_batched, outcome.eligible_count) == (1, True, author_count * text_count)


def test_a_tie_is_not_counted_as_correct():
    candidates = {name: [CollectedDocument(name + n, name, name + n) for n in "12"] for name in "ab"}
    tie = SimpleNamespace(probabilities={"a": 0.5, "b": 0.5}, best=None)
    outcome = evaluate_leave_one_out(candidates, lambda _, questioned: [tie] * len(questioned))
    assert (outcome.accuracy, outcome.confusion) == (0, {"a": {}, "b": {}})


def test_order_and_unjudgeable_candidates_change_no_diagnostic(ranking):
    candidates = {"brief": ["Hello."], "greek": [remix(GREEK, 1)]}
    candidates |= {name: dict(reversed([*enumerate(own, 1)])) for name, own in reversed(CANDIDATES.items())}
    assert rank_with_diagnostics(candidates, QUESTIONED).diagnostics == ranking.diagnostics


def test_one_candidate_has_only_a_map_and_an_unjudged_text_has_nothing():
    diagnostics = rank_with_diagnostics({"a": CANDIDATES["chatty"]}, QUESTIONED).diagnostics
    assert (diagnostics.delta, diagnostics.leave_one_out, diagnostics.distinctive_words) == (None, None, [])
    assert len(diagnostics.style_map.points) == 4
    assert rank_with_diagnostics(CANDIDATES, "Too short.").diagnostics is None


def test_a_collection_has_diagnostics_of_its_judged_texts_only():
    rows = [(f"{name}{n}", name, text) for name, own in CANDIDATES.items() for n, text in enumerate(own)]
    extra = [("brief", "chatty", "Hello."), ("french", "chatty", remix(FRENCH, 1)), ("twin", *rows[0][1:])]
    compared = verifier.compare(rows + extra, keep_all=True, diagnostics=True)
    diagnostics, ids = compared.diagnostics, [row[0] for row in rows]
    assert (
        [point.document for point in diagnostics.style_map.points]
        == [each.document for each in diagnostics.delta]
        == ids
    )
    assert sorted(trial.document for trial in diagnostics.leave_one_out.trials) == ids
    assert all(
        each.by_delta != each.document and each.by_delta[:-1] == each.document[:-1] for each in diagnostics.delta
    )
    assert [each.agrees for each in diagnostics.delta] == [
        e.by_score[:-1] == e.by_delta[:-1] for e in diagnostics.delta
    ]
    assert [(each.compared_as, each.language_group) for each in compared.usage[-3:]] == [
        ("brief", None),
        ("french", 1),
        ("chatty0", 0),
    ]
    assert compared.scores.tolist() == verifier.compare(rows + extra, keep_all=True).scores.tolist()


def test_a_collection_without_authors_has_no_accuracy():
    diagnostics = verifier.compare(EXAMPLES / "known", diagnostics=True).diagnostics
    assert (diagnostics.leave_one_out, len(diagnostics.delta), len(diagnostics.style_map.points)) == (None, 3, 3)
