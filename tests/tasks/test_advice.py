import pytest

import verifier
from tests.support import DISPUTED, EXAMPLES, GREEK, KNOWN, cli, write
from verifier.engine.validation import evidence_for
from verifier.problem import CaseValidation, Notice, Result
from verifier.tasks.advice import suggest_improvements


def make_result(words, score=0.6, model="general", bound=None, **fields):
    evidence = evidence_for(score, None, is_calibrated=True)._replace(bound=bound)
    return Result(score, model, "english", evidence, log_odds=0.4, words=words, **fields)


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        (make_result((5000, 100)), ["questioned", "background"]),
        (make_result((100, 800)), ["known", "background", "questioned"]),
        (make_result((900, 400), score=0.2), ["background", "questioned", "known"]),
        (make_result((5000, 5000)), ["background"]),
        (make_result((400, 5000), model="general+background"), ["known"]),
        (make_result((5000, 5000), model="general+background"), ["known"]),
        (make_result((5000, 5000), model="g+background", warnings=(Notice("poor-fit", "unlike"),)), ["background"]),
        (
            make_result((5000, 5000), 0.9, "g+background", "validation", validation=CaseValidation(10, 10)),
            ["background"],
        ),
        (make_result((100, 100), score=0.95), []),
        (make_result((100, 100), score=0.05), []),
    ],
)
def test_the_largest_shortage_comes_first(result, expected):
    assert [each.kind for each in suggest_improvements(result, "cohort")] == expected


def test_a_method_without_backgrounds_is_not_told_to_use_one():
    assert [each.kind for each in suggest_improvements(make_result((900, 400)), "cng")] == ["questioned", "known"]


@pytest.mark.parametrize(
    ("known", "questioned", "kind", "words"),
    [
        (KNOWN, "Too short.", "questioned", "longer"),
        ("Too short.", DISPUTED, "known", "more known"),
        (KNOWN, GREEK, "known", "language"),
        (KNOWN, "12 345 " * 100, "questioned", "prose"),
        ("12 345 " * 100, DISPUTED, "known", "prose"),
    ],
)
def test_texts_that_were_not_compared_get_only_the_remedy(known, questioned, kind, words):
    judge = verifier.Verifier()
    (advice,) = judge.suggest_improvements(judge.verify(known, questioned))
    assert (advice.kind, words in advice.message) == (kind, True)


def test_every_output_of_check_has_the_advice(tmp_path):
    command = "check", "--known", EXAMPLES / "known", "--questioned", write(tmp_path / "short.txt", "Too short.")
    message = "longer questioned text (it has 2 words)"
    assert cli(*command, "--json").json["advice"] == [{"kind": "questioned", "message": f"a {message}"}]
    assert message in cli(*command, "--report", tmp_path / "r.html").out
    assert message in (tmp_path / "r.html").read_text("utf-8")
    assert cli(*command, EXAMPLES / "disputed.txt").out.splitlines()[1].endswith("a longer questioned text")
