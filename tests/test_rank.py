from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import DISPUTED, FRENCH, GREEK, KNOWN, METHODS, STRANGER, VOICES, remix
from verifier import InputError, Judgement, Method, Verifier, limits, load
from verifier.methods.cohort.scorer import CohortScorer
from verifier.methods.cohort.task_calibration import TaskCalibration
from verifier.tasks.passages import likeliest_runs
from verifier.tasks.rank import get_naming_limits
from verifier.text.text import Text

CANDIDATES = {**VOICES, "letters": KNOWN[:2]}
TWO_HANDS = "\n\n".join([DISPUTED, KNOWN[2], STRANGER, VOICES["chatty"][0]])
SPLICE_CANDIDATES = {**CANDIDATES, "chatty": VOICES["chatty"][1:]}


def kinds(result):
    return [notice.kind for notice in result.warnings]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("count", [1, 2, 6])
def test_probabilities_sum_to_one_in_the_order_of_the_results(method, closed, count):
    ranking = Verifier(method).rank(dict(list(CANDIDATES.items())[:count]), STRANGER, closed=closed, passages=True)
    shares = list(ranking.probabilities.values())
    assert sum(shares) + ranking.none_of_these == pytest.approx(1)
    assert (ranking.none_of_these == 0) == closed
    assert list(ranking.probabilities) == [result.id for result in ranking.results]
    assert shares == sorted(shares, reverse=True)
    assert "".join(ranking.text[start:end] for start, end, *_ in ranking.passages) == ranking.text
    assert ranking.best in ([ranking.results[0].id] if closed else [ranking.results[0].id, None])


def test_the_author_is_named_and_an_outsider_only_in_a_closed_set():
    assert Verifier().rank(CANDIDATES, DISPUTED).best == "letters"
    assert Verifier().rank(VOICES, DISPUTED).best is None
    assert Verifier().rank(VOICES, DISPUTED).none_of_these > 0.5
    assert Verifier().rank(VOICES, DISPUTED, closed=True).best in VOICES


def test_the_naming_limits_follow_the_number_of_candidates():
    tasks = TaskCalibration(naming_probabilities=(0.7, 0.65, 0.6, 0.5))
    scorer = CohortScorer(replace(load("general").scorer.parameters, tasks=tasks))
    assert [get_naming_limits(scorer, count, is_joint=False)[0] for count in (1, 3, 9)] == [0.5, 0.75, 0.9]
    limits_by_count = [get_naming_limits(scorer, count, is_joint=True) for count in (2, 3, 10, 32, 100, 1000)]
    assert limits_by_count == [(0.667, expected) for expected in (0.7, 0.65, 0.6, 0.549, 0.5, 0.5)]


def test_naming_takes_the_threshold_and_the_probability():
    known = {name: texts[:1] for name, texts in VOICES.items()}
    questioned = [text[:size] for texts in (*VOICES.values(), KNOWN) for text in texts[1:] for size in (250, 900)]
    rankings = Verifier().rank_all(known, questioned)
    named = [each.best is not None for each in rankings]
    assert 0 < sum(named) < len(named)
    assert named == [
        each.results[0].score >= each.threshold and max(each.probabilities.values()) >= each.min_probability
        for each in rankings
    ]


def test_neither_order_nor_company_changes_an_answer():
    together = Verifier().rank_all(CANDIDATES, [STRANGER, GREEK, DISPUTED])
    backwards = {name: texts[::-1] for name, texts in reversed(CANDIDATES.items())}
    for ranking, text in zip(together, [STRANGER, GREEK, DISPUTED], strict=True):
        assert Verifier().rank(backwards, text).probabilities == pytest.approx(ranking.probabilities)


@pytest.mark.parametrize(("method", "candidates"), [("cng", VOICES), ("svm", VOICES), ("cohort", {"a": KNOWN})])
def test_a_candidate_who_is_judged_alone_has_the_score_of_verify(method, candidates):
    for result in Verifier(method).rank(candidates, STRANGER).results:
        assert result.score == Verifier(method).verify(candidates[result.id], STRANGER).score


def test_a_copied_passage_counts_for_nobody():
    copied = Verifier().rank(CANDIDATES, f"{STRANGER}\n{KNOWN[0]}\n{KNOWN[1]}", passages=True)
    assert copied.probabilities == pytest.approx(Verifier().rank(CANDIDATES, STRANGER).probabilities, abs=0.01)
    assert [each.id for each in copied.results if "copied" in kinds(each)] == ["letters"]
    assert [each[2:] for each in copied.passages] == [("chatty", False), (None, True)]


@pytest.mark.parametrize("text", [KNOWN[0], "Too short.", "", "12 345 " * 100, GREEK])
@pytest.mark.parametrize("closed", [False, True])
def test_a_text_that_cannot_be_judged_names_nobody(text, closed):
    ranking = Verifier().rank(CANDIDATES, text, closed=closed, passages=True)
    assert (ranking.best, {each.score for each in ranking.results}) == (None, {0.5})
    assert all(each.warnings for each in ranking.results)
    assert {each.best for each in ranking.passages} <= {None}


def test_candidates_who_cannot_be_judged_stay_undecided():
    ranking = Verifier().rank({**VOICES, "brief": "Hello.", "french": [remix(FRENCH, 1)]}, STRANGER)
    found = {each.id: (each.score, kinds(each)[0]) for each in ranking.results if each.id not in VOICES}
    assert (ranking.best, found) == ("chatty", {"brief": (0.5, "too-short"), "french": (0.5, "languages")})


UNJUDGEABLE_TEXTS = {
    "empty": "",
    "brief": "Hello.",
    "french": remix(FRENCH, 1),
    "short greek": " ".join(GREEK.split()[:25]),
    "numbers": "12 345 " * 100,
    "quoting": " ".join(STRANGER.split()[5:30]),
}


def get_judged_answer(ranking):
    results = [(each.id, each.score, each.log_odds, each.evidence) for each in ranking.results if each.id in VOICES]
    return results, ranking.probabilities, ranking.none_of_these, ranking.best, ranking.threshold, ranking.passages


@settings(max_examples=12)
@given(
    method=st.sampled_from(METHODS),
    closed=st.booleans(),
    names=st.lists(st.sampled_from(sorted(VOICES)), min_size=1, max_size=3, unique=True),
    added_texts=st.lists(st.sampled_from(list(UNJUDGEABLE_TEXTS.values())), max_size=8),
    questioned=st.sampled_from([STRANGER, DISPUTED]),
    rng=st.randoms(use_true_random=False),
)
def test_order_and_unjudgeable_candidates_change_nothing(method, closed, names, added_texts, questioned, rng):
    candidates = {name: VOICES[name][:2] for name in names}
    added = {f"{rng.choice('amz')}{index}": [text] for index, text in enumerate(added_texts)}
    items = [(name, rng.sample(texts, len(texts))) for name, texts in (candidates | added).items()]
    expected = Verifier(method).rank(candidates, questioned, closed=closed, passages=True)
    actual = Verifier(method).rank(dict(rng.sample(items, len(items))), questioned, closed=closed, passages=True)
    assert get_judged_answer(actual) == get_judged_answer(expected)
    assert [each.id for each in actual.results[len(names) :]] == actual.not_judged == sorted(added)


@pytest.mark.parametrize("text", UNJUDGEABLE_TEXTS.values(), ids=UNJUDGEABLE_TEXTS)
def test_an_unjudgeable_candidate_is_last_even_if_all_others_are_unlikely(text):
    expected = Verifier().rank(VOICES, DISPUTED + STRANGER[:300], closed=True)
    actual = Verifier().rank({"a": text, **VOICES}, DISPUTED + STRANGER[:300], closed=True)
    assert (actual.results[-1].id, actual.not_judged) == ("a", ["a"])
    assert get_judged_answer(actual) == get_judged_answer(expected)
    assert "<td>a</td><td>not judged</td>" in actual._repr_html_()


def test_a_text_that_cannot_be_judged_gives_no_probabilities():
    ranking = Verifier().rank(VOICES, "Too short.")
    assert (ranking.probabilities, ranking.not_judged, ranking.is_judged) == ({}, sorted(VOICES), False)


def test_two_names_for_the_same_texts_name_neither():
    assert Verifier().rank({**VOICES, "twin": VOICES["chatty"]}, STRANGER).best is None


def test_accents_that_one_side_lacks_do_not_count():
    plain = str.maketrans("éèàê", "eeae")
    known = {"a": [remix(FRENCH, 1, 300)], "b": [remix(FRENCH, 2, 300)], "c": [remix(FRENCH, 3, 300)]}
    questioned = remix(FRENCH, 4, 300).translate(plain)
    uneven = Verifier().rank({**known, "b": [known["b"][0].translate(plain)]}, questioned)
    assert uneven.probabilities == pytest.approx(Verifier().rank(known, questioned).probabilities)
    assert "convention" in kinds(uneven.results[0])


def test_a_set_prompt_is_left_out():
    prompt = VOICES["technical"][0]
    with_prompt = Verifier(exclude=[prompt]).rank({"a": KNOWN, "b": VOICES["chatty"]}, f"{prompt}\n{STRANGER}")
    assert with_prompt.text == Text(STRANGER).string


def test_passages_change_hands_where_the_text_does():
    first, second = Verifier().rank(SPLICE_CANDIDATES, TWO_HANDS, passages=True).passages
    assert (first.best, second.best) == ("letters", "chatty")
    assert abs(first.end - len(DISPUTED + KNOWN[2])) < 700
    assert len(Verifier().rank(CANDIDATES, f"{DISPUTED}\n{KNOWN[2]}", passages=True).passages) == 1


def test_a_change_of_hand_must_pay_its_cost():
    log_odds = np.array([[2, 0], [2, 0], [0, 1], [0, 1], [np.nan, np.nan], [2, 0], [2, 0]])
    assert likeliest_runs(log_odds, 1.1) == [(0, 7)]
    assert [run[0] for run in likeliest_runs(log_odds, 0.9)] in ([0, 2, 4], [0, 2, 5])


@pytest.mark.parametrize(
    ("candidates", "questioned"),
    [
        ({str(n): "text" for n in range(limits.CANDIDATES + 1)}, ["text"]),
        ({str(n): "text" for n in range(1000)}, ["text"] * 251),
        ({str(n): ["text"] * 7000 for n in range(3)}, ["text"]),
    ],
)
def test_sizes_past_a_limit_are_refused(candidates, questioned):
    with pytest.raises(InputError, match="past the limit"):
        Verifier().rank_all(candidates, questioned)


def test_a_candidate_whose_own_score_supports_nothing_is_not_named():
    """The line-up is made to favour the first candidate, as two look-alikes can make an outsider seem one of them."""

    class FavouringMethod(Method):
        name, is_calibrated = "favouring", True

        def represent(self, spans):
            return [span.text.string for span in spans]

        def compare(self, comparisons):
            return [
                Judgement(0.3, selection_log_odds=9.0 * (each.known[0] == Text(KNOWN[0]).string))
                for each in comparisons
            ]

        def fit(self, corpora):
            return self

    judge, candidates = Verifier(FavouringMethod()), {"letters": KNOWN[0], "others": VOICES["technical"]}
    assert (judge.rank(candidates, STRANGER).best, judge.rank(candidates, STRANGER, closed=True).best) == (
        None,
        "letters",
    )
