"""A floor or a cap is never displayed as a measurement."""

import re

import pytest

import verifier
from tests.support import DISPUTED, EXAMPLES, KNOWN, STRANGER, VOICES, cli, write
from verifier.engine.recalibration import Recalibration
from verifier.engine.validation import evidence_for
from verifier.methods.protocol import Judgement, Method
from verifier.problem import Result
from verifier.report import wording
from verifier.report.ranking_wording import format_candidate
from verifier.tasks.validate import _find_bound


def rank_with_log_odds(log_odds, closed=False):
    """Rank with a calibrated method that gives candidate i `log_odds[i]`, alone and in a line-up."""
    known_texts = [texts[0].strip() for texts in VOICES.values()]

    class FixedMethod(Method):
        name, is_calibrated = "fixed", True

        def represent(self, spans):
            return [span.text.string for span in spans]

        def compare(self, comparisons):
            return [Judgement(log_odds[known_texts.index(each.known[0])]) for each in comparisons]

        def fit(self, corpora):
            return self

    candidates = {str(index): text for index, text in enumerate(known_texts[: len(log_odds)])}
    return verifier.Verifier(FixedMethod(), keep_all=True).rank(candidates, STRANGER, closed=closed)


@pytest.mark.parametrize("closed", [False, True])
def test_a_ranking_marks_both_ends_of_the_scale(closed):
    ranking = rank_with_log_odds([30.0, -20.0, -30.0], closed)
    assert [each.evidence.bound for each in ranking.results] == ["cap", "floor", "floor"]
    first, *rest = (format_candidate(each, ranking) for each in ranking.results)
    assert (first[1], "a cap and not a measurement" in first[3]) == (">0.99", True)
    assert [row[1:3] for row in rest] == [["<0.01", "floor"]] * 2
    assert not any(re.search(r"\d|strong", row[3]) for row in rest)


def test_ratios_inside_the_scale_are_not_marked():
    ranking = rank_with_log_odds([1.0, 0.0, -1.0])
    assert [each.evidence.bound for each in ranking.results] == [None] * 3
    assert format_candidate(ranking.results[0], ranking)[1] == f"{ranking.probabilities['0']:.3f}"


@pytest.mark.parametrize(
    ("score", "is_calibrated", "expected"),
    [(1.0, True, "cap"), (0.0, True, "floor"), (0.999, True, None), (0.5, False, None), (0.9, False, "validation")],
)
def test_a_result_names_the_bound_of_its_ratio(score, is_calibrated, expected):
    result = Result(score, "model", "english", evidence_for(score, None, is_calibrated))
    assert result.evidence.bound == expected
    assert ("," in wording.ratio(result)) == (expected is not None)


@pytest.mark.parametrize(
    ("slope", "log_odds", "expected"),
    [(1, 9.0, "validation"), (1, -9.0, "validation"), (0.5, 1.0, None), (2, 1.0, "cap")],
)
def test_a_calibration_on_a_background_names_its_bound(slope, log_odds, expected):
    assert _find_bound(Recalibration(slope, 0.0, authors=10), log_odds) == expected


def test_check_says_when_the_tests_limit_the_ratio(tmp_path):
    assert verifier.verify(KNOWN, DISPUTED, method="cng").evidence.bound == "validation"
    files = "--known", EXAMPLES / "known", "--questioned", EXAMPLES / "disputed.txt"
    output = cli("check", *files, "--method", "cng", "--report", tmp_path / "r.html").out
    assert wording.BOUND_LABELS["validation"] in output
    assert wording.BOUND_LABELS["validation"] in (tmp_path / "r.html").read_text("utf-8")


def test_an_unjudged_candidate_has_no_number_in_any_output(tmp_path):
    for name, text in {"a": "Hello there.", "b": VOICES["chatty"][0], "c": VOICES["lyrical"][0]}.items():
        write(tmp_path / "candidates" / name / "1.txt", text)
    command = "rank", "--closed", "--candidates", tmp_path / "candidates", "--questioned", EXAMPLES / "disputed.txt"
    output = cli(*command, "--report", tmp_path / "r.html").out
    assert output.splitlines()[3].split() == ["a", "not", "judged"]
    assert "could not be judged and may be the author" in output
    assert "<bdi>a</bdi></td><td></td><td>not judged</td>" in (tmp_path / "r.html").read_text("utf-8")
    last = cli(*command, "--json").json["candidates"][-1]
    assert (last["name"], last["judged"], last["probability"]) == ("a", False, None)
