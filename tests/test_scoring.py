"""What holds for every method."""

import pickle
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import verifier
from tests.support import (
    DISPUTED,
    EXAMPLES,
    FRENCH,
    GREEK,
    KNOWN,
    METHODS,
    OTHERS,
    ROOT,
    STRANGER,
    any_text,
    prose,
)
from verifier import Problem, Verifier, sequences
from verifier.engine.validation import BINS, Validation, bin_of, evidence_for
from verifier.report import wording

every_method = pytest.mark.parametrize("method", METHODS)


def kinds(result):
    return [notice.kind for notice in result.warnings]


@every_method
@given(st.lists(any_text, min_size=1, max_size=3), any_text)
def test_any_text_scores_between_0_and_1(method, known, questioned):
    assert 0 <= verifier.verify(known, questioned, method=method).score <= 1


@every_method
@given(st.lists(st.tuples(st.lists(prose, min_size=1, max_size=3), prose), min_size=2, max_size=4), st.randoms())
def test_a_score_depends_on_no_order_no_id_and_no_other_problem(method, problems, chance):
    alone = [Verifier(method).score([problem])[0].score for problem in problems]
    shuffled = [Problem(chance.sample(known, len(known)), q, str(n)) for n, (known, q) in enumerate(problems)]
    chance.shuffle(shuffled)
    assert {int(result.id): result.score for result in Verifier(method).score(shuffled)} == dict(enumerate(alone))


@every_method
def test_batch_size_changes_nothing(method, monkeypatch):
    whole = [result.score for result in Verifier(method).score(EXAMPLES / "corpus")]
    monkeypatch.setattr(sequences, "_PROBLEMS", 3)
    assert [result.score for result in Verifier(method).score(EXAMPLES / "corpus")] == whole


@every_method
@pytest.mark.parametrize(
    ("known", "questioned", "kind"),
    [
        (KNOWN, "Too few words.", "too-short"),
        ([""], DISPUTED, "too-short"),
        (KNOWN, GREEK, "languages"),
        ([FRENCH], DISPUTED, "languages"),
        (KNOWN, KNOWN[1], "copied"),
    ],
)
def test_what_cannot_be_judged_is_undecided_with_a_warning(method, known, questioned, kind):
    result = verifier.verify(known, questioned, method=method)
    assert (result.score, result.verdict, kinds(result)[0]) == (0.5, "undecided", kind)


@pytest.mark.parametrize(
    ("known", "method", "floor"),
    [(KNOWN, "cng", 30), (KNOWN, "svm", 30), (KNOWN[0][:900], "cohort", 30), (KNOWN, "cohort", 5)],
)
def test_the_floor_is_30_words_or_one_message(known, method, floor):
    words = STRANGER.replace("'", "").split()
    assert "too-short" in kinds(verifier.verify(known, " ".join(words[: floor - 1]), method=method))
    assert "too-short" not in kinds(verifier.verify(known, " ".join(words[:floor]), method=method))


def test_a_known_text_in_another_language_is_left_out():
    result = verifier.verify([*KNOWN, GREEK], DISPUTED)
    assert (result.score, kinds(result)[0]) == (verifier.verify(KNOWN, DISPUTED).score, "languages")


def test_copied_passages_are_reported_and_are_not_style():
    passage = KNOWN[0].split("\n\n")[1]
    result = verifier.verify(KNOWN, f"{STRANGER}\n\n{passage.upper()}")
    assert "copied" in kinds(result)
    assert result.score == verifier.verify([KNOWN[0].replace(passage + "\n\n", ""), *KNOWN[1:]], STRANGER).score
    assert "copied" not in kinds(verifier.verify(KNOWN, STRANGER + " ".join(passage.split()[:14])))


def test_a_known_text_unlike_the_others_is_named():
    result = Verifier().verify([*KNOWN, STRANGER], DISPUTED, names=["a", "b", "c", "d"])
    twice = verifier.verify([*KNOWN, STRANGER, STRANGER], DISPUTED)
    assert kinds(twice) == kinds(result)
    assert [notice[:12] for notice in result.warnings if notice.kind == "odd-known"] == ["known text d"]


@every_method
def test_a_known_text_saved_twice_counts_once(method):
    twice = verifier.verify([KNOWN[0], KNOWN[0].replace(" ", "  ")], DISPUTED, method=method).score
    assert twice in [
        verifier.verify(text, DISPUTED, method=method).score for text in (KNOWN[0], KNOWN[0].replace(" ", "  "))
    ]


@every_method
def test_an_explanation_represents_each_span_once(method, monkeypatch):
    scorer, seen = type(verifier.load("general", method).scorer), []
    represent = scorer.represent
    monkeypatch.setattr(scorer, "represent", lambda self, spans: seen.extend(spans) or represent(self, spans))
    explanation = Verifier(method).explain(KNOWN, DISPUTED + STRANGER)
    stretch_count = len({passage.score for passage in explanation.passages})
    assert stretch_count == 2
    assert len(seen) == len(set(seen)) == len(KNOWN) + 1 + len(explanation.passages) + stretch_count


def test_a_string_is_one_known_text():
    assert verifier.verify(KNOWN[0], DISPUTED) == verifier.verify([KNOWN[0]], DISPUTED)


@pytest.mark.parametrize(
    "call",
    [
        lambda: verifier.verify([], DISPUTED),
        lambda: verifier.verify(None, DISPUTED),
        lambda: verifier.verify([b"bytes"], DISPUTED),
        lambda: verifier.verify(KNOWN, [DISPUTED]),
        lambda: verifier.verify(KNOWN, "x" * 10_000_001),
        lambda: verifier.verify(["x"] * 10_001, DISPUTED),
        lambda: verifier.verify(KNOWN, DISPUTED, method="nope"),
        lambda: verifier.verify(KNOWN, DISPUTED, model="nope"),
        lambda: verifier.verify(KNOWN, DISPUTED, method="svm", model="cng/general"),
        lambda: verifier.verify(KNOWN, DISPUTED, method="cng", background=OTHERS),
        lambda: verifier.verify(KNOWN, DISPUTED, background=DISPUTED),
        lambda: Verifier().score(["ab"]),
        lambda: Verifier().score(Problem(KNOWN, DISPUTED)),
        lambda: Verifier().rank({}, DISPUTED),
        lambda: verifier.train("nowhere"),
    ],
)
def test_misuse_raises_one_family_of_errors(call):
    with pytest.raises(verifier.VerifierError):
        call()


def test_results_survive_pickling():
    result = verifier.verify(KNOWN, "Too few.")
    assert kinds(pickle.loads(pickle.dumps(result))) == ["too-short"]


def test_importing_loads_nothing_and_prints_nothing():
    code = "import sys, verifier; sys.exit('numpy' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, cwd=ROOT)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_the_record_quoted_is_that_of_the_situation():
    model, situations = verifier.load("general-english"), verifier.load("general").situations
    assert model.validation_for(()) is model.validation
    assert model.validation_for([verifier.Notice("poor-fit", "")]) == situations["poor-fit"]
    assert Verifier(model=model, background=OTHERS).selection.model.validation_for(()) == situations["background"]


@pytest.mark.parametrize(
    ("ratio", "shown"), [(19.9, "19"), (2.58, "2.5"), (1, "1"), (1 / 4, "1/4"), (1 / 30.7, "1/30")]
)
def test_a_ratio_is_shown_rounded_towards_one(ratio, shown):
    assert wording.ratio(verifier.Result(ratio / (1 + ratio), "", "", verifier.Evidence(ratio, "", 0, 0))) == shown


def validation(same, different):
    return Validation({}, *(tuple(counts.get(at, 0) for at in range(BINS)) for counts in (same, different)))


def test_bins():
    assert [bin_of(score) for score in (0, 0.05, 0.051, 0.499, 0.5, 0.501, 0.55, 0.95, 1)] == [
        0,
        0,
        1,
        9,
        10,
        11,
        12,
        20,
        20,
    ]


@pytest.mark.parametrize(
    ("score", "same", "different", "expected"),
    [
        (0.999, {20: 8}, {0: 8}, (8, "weak", 8, 0)),  # few answers support little, however sure the score
        (0.999, {20: 700}, {20: 4, 0: 696}, (100, "moderately strong", 704, 4)),
        (0.8, {17: 900}, {0: 900}, (4, "weak", 900, 0)),  # never more than the score's own odds
        (0.001, {20: 30}, {0: 30}, (1 / 30, "moderate", 30, 0)),
        (0.9, {19: 10, 20: 500}, {19: 10, 0: 500}, (1, "inconclusive", 20, 10)),
    ],
)
def test_strength_never_exceeds_what_validation_supports(score, same, different, expected):
    ratio, *rest = evidence_for(score, validation(same, different))[:4]
    assert (ratio, *rest) == (pytest.approx(expected[0]), *expected[1:])


counts = st.lists(st.integers(0, 50), min_size=BINS, max_size=BINS).filter(sum).map(tuple)


@given(counts, counts, st.booleans())
def test_the_ratio_never_falls_as_the_score_rises_and_decides_the_verdict(same, different, is_calibrated):
    scores, record = [n / 200 for n in range(201)], Validation({}, same, different)
    results = [verifier.Result(score, "", "", evidence_for(score, record, is_calibrated)) for score in scores]
    ratios = [result.evidence.likelihood_ratio for result in results]
    assert ratios == sorted(ratios)
    verdicts = ["same" if ratio >= 2 else "different" if ratio <= 0.5 else "undecided" for ratio in ratios]
    assert [result.verdict for result in results] == verdicts


def test_the_default_methods_ratio_is_the_odds_of_its_score():
    result = verifier.verify(KNOWN, DISPUTED)
    assert result.evidence.likelihood_ratio == pytest.approx(result.score / (1 - result.score))
