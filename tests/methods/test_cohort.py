from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import verifier
from tests.support import (
    CHINESE,
    DISPUTED,
    GREEK,
    KNOWN,
    OTHERS,
    POLISH,
    STRANGER,
    VOICES,
    case_of,
    foreign_prose,
    prose,
    remix,
    scores_of,
    wrapped,
)
from verifier.data.labelled import LabelledCorpus
from verifier.engine.scoring import score_of
from verifier.methods.cohort.cohort import TrainedCohort
from verifier.methods.cohort.features import VIEWS
from verifier.methods.logistic import fit_logistic
from verifier.text.text import Text

GENERAL = verifier.load("general").scorer
AUTHORS = [[Text(text) for text in texts] for texts in VOICES.values()]
texts = st.one_of(prose, foreign_prose)
JUDGES = [verifier.Verifier(), verifier.Verifier(background=OTHERS)]


@pytest.mark.parametrize("judge", JUDGES)
@given(texts, texts)
def test_a_pair_scores_the_same_either_way_round(judge, first, second):
    one_way, other_way = judge.score([(first, second), (second, first)])
    assert one_way.log_odds == pytest.approx(other_way.log_odds, abs=1e-9)


@pytest.mark.parametrize("judge", JUDGES)
def test_log_odds_do_not_depend_on_the_batch(judge):
    problems = [
        ([remix(OTHERS[n], m, 200) for m in range(1 + n % 3)], remix(OTHERS[n // 2], 9, 300)) for n in range(20)
    ]
    together = [result.log_odds for result in judge.score(problems)]
    assert together == pytest.approx([judge.score([problem])[0].log_odds for problem in problems], abs=1e-9)


def test_the_examples_come_out_right():
    assert verifier.verify(KNOWN, DISPUTED).score > 0.7
    assert verifier.verify(KNOWN, STRANGER).score < 0.2


@pytest.mark.parametrize("judge", JUDGES)
def test_the_views_add_up_to_the_log_odds(judge):
    result = judge.verify(KNOWN, DISPUTED)
    views = dict(result.evidence.views)
    assert sum(views.values()) == pytest.approx(result.log_odds)
    assert {view.name for view in VIEWS} < views.keys()
    assert abs(views["starting point"]) < 1


def test_general_models_are_blind_to_an_editors_choices():
    retyped = wrapped(STRANGER, 40).replace("'", "’")
    assert verifier.verify([wrapped(text, 40) for text in KNOWN], retyped) == verifier.verify(KNOWN, STRANGER)


@pytest.mark.parametrize("source", [POLISH, CHINESE, "no marks nor capitals just some words that go on and on"])
def test_any_script_gets_an_answer_that_is_never_certain(source):
    assert 0.5 < verifier.verify(remix(source, 1, 400), remix(source, 2, 400)).score < 0.998


@pytest.mark.parametrize("model", ["cohort/pan14-dutch-essays", "cng/pan14-dutch-essays", "svm/pan14-dutch-essays"])
def test_a_model_of_another_language_says_so(model):
    result = verifier.verify(remix(GREEK, 1, 400), remix(GREEK, 2, 400), model=model)
    assert [notice.kind for notice in result.warnings] == ["poor-fit"]
    assert result.score <= 0.75 or "cohort" in model


@given(st.floats(-15, 15), st.floats(0.01, 5), st.booleans(), st.floats(0, 1))
def test_the_calibration_rises(log_odds, step, has_several, fit):
    low, high = GENERAL.parameters.calibration.apply(
        np.array([log_odds, log_odds + step]), np.full(2, has_several), fit
    )
    assert low < high


def test_scores_near_even_are_undecided():
    assert [score_of(each, GENERAL) for each in (-0.5, -0.1, 0.15, 0.5)] == [0.378, 0.5, 0.5, 0.622]


def test_copies_in_the_background_are_left_out():
    clean = verifier.verify(KNOWN, DISPUTED, background=OTHERS)
    spoiled = verifier.verify(KNOWN, DISPUTED, background=[*OTHERS, wrapped(DISPUTED, 50), KNOWN[0][:900], KNOWN[1]])
    assert clean.model == "general+background"
    assert spoiled.score == pytest.approx(clean.score, abs=0.03)


def test_a_cohort_recognises_its_own_texts_and_no_others():
    prints = TrainedCohort.from_authors(
        "", [[(text.whole,) for text in texts] for texts in AUTHORS], False
    ).sample.fingerprints
    assert prints.find_authors((Text(DISPUTED + OTHERS[9]).whole,)) == [2]
    assert prints.find_authors((Text(DISPUTED).whole,)) == []


@pytest.mark.parametrize("background", [OTHERS[:19], OTHERS[:1] * 30, []])
def test_a_small_background_is_refused(background):
    with pytest.raises(verifier.InputError, match="needs 20 different texts"):
        verifier.Verifier(background=background)


def test_a_background_in_another_language_does_no_harm():
    result = verifier.verify(remix(POLISH, 1), remix(POLISH, 2), background=OTHERS)
    assert "unlike the background" in result.warnings[-1]
    assert result.score == pytest.approx(verifier.verify(remix(POLISH, 1), remix(POLISH, 2)).score, abs=0.005)


def test_the_nearest_cohort_judges():
    corpora = [LabelledCorpus.unposed(name, AUTHORS[at : at + 2]) for name, at in (("chatty", 0), ("promotional", 2))]
    cases = [case_of([remix(VOICES[name][0], 1)], remix(VOICES[name][1], 2)) for name in ("chatty", "promotional")]
    assert [each.details["cohort"] for each in GENERAL.fit(corpora).judge(cases)] == ["chatty", "promotional"]


def test_cohorts_with_and_without_layout_serve_one_batch():
    greek = LabelledCorpus.from_authors("greek", [[remix(GREEK, 2 * n + m) for m in (0, 1)] for n in range(5)])
    scorer = GENERAL.fit([LabelledCorpus.unposed("english", AUTHORS), replace(greek, language="greek")])
    cases = [
        case_of(KNOWN, DISPUTED),
        case_of([remix(GREEK, 20)], remix(GREEK, 21)),
        case_of([POLISH], remix(POLISH, 1)),
    ]
    assert scores_of(scorer, cases) == pytest.approx([scores_of(scorer, [case])[0] for case in cases])


def split_into_messages(text, word_count=9):
    words = text.split()
    return [" ".join(words[start : start + word_count]) for start in range(0, len(words), word_count)]


def test_every_part_of_a_long_text_counts():
    parts = [remix(" ".join(KNOWN), seed, 2000) for seed in range(24)]
    known, judge = "\n".join(parts), verifier.Verifier(keep_all=True)
    # The replacement has as many tokens, so that it moves no chunk's edge.
    variants = [
        "\n".join([*parts[:index], parts[index].replace("the", "thy"), *parts[index + 1 :]]) for index in range(24)
    ]
    results = judge.score([(text, DISPUTED) for text in (known, *variants)])
    assert len({result.log_odds for result in results}) == 25


def test_known_messages_are_pooled():
    messages = [message for text in KNOWN for message in split_into_messages(text)]
    same, different = verifier.Verifier().score([(messages, DISPUTED), (messages, STRANGER)])
    assert same.words[0] == verifier.verify(KNOWN, DISPUTED).words[0]
    assert (same.verdict, different.verdict) == ("same", "different")


@pytest.mark.parametrize("has_authors", [True, False])
def test_a_background_of_messages_is_pooled(has_authors):
    authors = {
        f"{name} {index}": split_into_messages(remix(" ".join(voice), index, 500))
        for name, voice in VOICES.items()
        for index in range(4)
    }
    background = authors if has_authors else [message for messages in authors.values() for message in messages]
    result = verifier.verify(remix(OTHERS[0], 90, 400), remix(OTHERS[1], 91, 400), background=background)
    assert result.evidence.cohort == "background"
    assert (result.validation.authors if result.validation else None) == (20 if has_authors else None)


def test_one_message_is_judged_against_enough_known_text():
    message = " ".join(STRANGER.split()[:14])
    result = verifier.verify(KNOWN, message)
    assert (result.log_odds < 0, [notice.kind for notice in result.warnings]) == (True, ["short"])


@pytest.mark.parametrize(
    ("known", "message", "method", "expected_kind"),
    [
        (KNOWN, " ".join(KNOWN[0].split()[10:20]), "cohort", "too-short"),  # copied from a known text
        (KNOWN, "Just four short words.", "cohort", "too-short"),
        (KNOWN[0][:600], " ".join(STRANGER.split()[:14]), "cohort", "too-short"),
        (KNOWN, " ".join(STRANGER.split()[:14]), "cng", "too-short"),
        (KNOWN, " ".join(GREEK.split()[:14]), "cohort", "languages"),
    ],
)
def test_a_message_that_cannot_be_judged_is_undecided(known, message, method, expected_kind):
    result = verifier.verify(known, message, method=method)
    assert (result.log_odds, result.warnings[0].kind) == (0, expected_kind)


@settings(max_examples=8)
@given(st.integers(0, 1000), st.sampled_from(sorted(VOICES)))
def test_the_same_texts_and_cohort_get_one_score_from_every_command(seed, name):
    questioned = remix(OTHERS[seed % len(OTHERS)], seed, 200)
    checked = verifier.Verifier(background=VOICES).score([(VOICES[name], questioned)])[0]
    ranked = next(result for result in verifier.Verifier().rank(VOICES, questioned).results if result.id == name)
    assert ranked.log_odds == pytest.approx(checked.log_odds, abs=1e-9)

    judge = verifier.Verifier(background=OTHERS)
    compared = judge.compare([*KNOWN, DISPUTED, STRANGER, questioned]).scores[0, -1]
    assert (
        compared == judge.verify(KNOWN[0], questioned).score == judge.rank({"a": KNOWN[0]}, questioned).results[0].score
    )


def test_logistic_regression_equals_scikit_learns():
    from sklearn.linear_model import LogisticRegression

    chance = np.random.default_rng(0)
    design, labels, weights = chance.normal(size=(80, 3)), chance.random(80) < 0.5, chance.random(80)
    expected = LogisticRegression(C=0.5, fit_intercept=False, tol=1e-10).fit(design, labels, weights).coef_[0]
    assert fit_logistic(design, labels, np.full(3, 2.0), weights=weights) == pytest.approx(expected, abs=1e-5)
