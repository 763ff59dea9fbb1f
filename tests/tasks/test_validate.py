import csv
import math
import random
from collections import Counter
from xml.etree import ElementTree

import numpy as np
import pytest

import verifier
from tests.support import DISPUTED, EXAMPLES, GREEK, KNOWN, OTHERS, VOICES, cli, remix, write
from verifier.engine.recalibration import Recalibration, Scored
from verifier.evaluate import cllr, min_cllr
from verifier.methods.cohort.scorer import CohortScorer

WORDS = sorted(set(" ".join([*KNOWN, *OTHERS]).split()))
COMMON = " ".join(KNOWN).split()[:400]


def text(writer, number, words=300):
    """Each made-up writer has favourite words."""
    taste, chance = random.Random(writer), random.Random(f"{writer}.{number}")
    return " ".join(chance.choices([*taste.sample(COMMON, 60), *taste.sample(WORDS, 60)], k=words))


PEOPLE = {f"writer {writer}": [text(writer, number) for number in range(4)] for writer in range(15)}
CASE = [text(99, 0, 180), text(99, 1, 128)], text(99, 2, 90)


@pytest.fixture(scope="module")
def judge():
    return verifier.Verifier(background=PEOPLE)


def test_the_problems_are_like_the_case(judge):
    found = judge.verify(*CASE).validation
    assert (found.used, found.authors, found.known_texts) == (True, 15, 2)
    assert found.words == pytest.approx((308, 90), rel=0.1)
    assert Counter(each.same for each in found.trials) == {True: 60, False: 60}
    assert all(each.questioned not in each.known for each in found.trials)


def test_many_short_known_texts_are_matched_by_fewer_of_the_same_length(judge):
    found = judge.verify([text(99, number, 9) for number in range(40)], CASE[1]).validation
    assert (found.authors, found.known_texts, found.words[0]) == (15, 3, pytest.approx(360, rel=0.1))


def test_authors_are_kept_apart(monkeypatch):
    """From the texts that judge them, from the case's own author, and from the calibration of their figures."""
    judge = verifier.Verifier(
        background={**PEOPLE, "the suspect": [CASE[0][0] + " And more.", text(99, 7), text(99, 8)]}
    )
    author_of = {each.text: each.author for each in judge.background}
    cohorts, tested, fitted = [], [], []
    with_background, judge_problems, fit = CohortScorer.with_background, CohortScorer.judge, Recalibration.fit

    def noting_cohort(self, authors):
        cohorts.append({author_of[text.string] for texts in authors for text in texts})
        return with_background(self, authors)

    def noting_problems(self, problems):
        tested.append({author_of[each.source.string] for problem in problems for each in problem.sources})
        return judge_problems(self, problems)

    def noting_fit(*arguments):
        fitted.append((arguments[2], fit(*arguments)))
        return fitted[-1][1]

    monkeypatch.setattr(CohortScorer, "with_background", noting_cohort)
    monkeypatch.setattr(CohortScorer, "judge", noting_problems)
    monkeypatch.setattr(Recalibration, "fit", noting_fit)
    trials = judge.verify(*CASE).validation.trials
    assert len(cohorts) == len(tested) == 5
    assert all(not cohort & own and cohort | own == set(PEOPLE) for cohort, own in zip(cohorts, tested, strict=True))
    names = list(dict.fromkeys(name for each in trials for name in each[:2]))
    for own, (counts, calibration) in zip(tested, fitted, strict=False):
        assert {name for name, count in zip(names, counts, strict=True) if not count} == own
        for each in trials:
            if each.known_author in own and each.score != 0.5:
                assert each.score == pytest.approx(1 / (1 + math.exp(-calibration(each.general_log_odds))), abs=6e-4)


@pytest.mark.parametrize("writer", [99, 97])
def test_one_answer_within_what_the_authors_support(judge, writer):
    case = CASE[0], text(writer, 2, 90)
    result = judge.verify(*case)
    assert result == judge.explain(*case).result
    assert result.verdict == ("same" if writer == 99 else "different")
    low, high = result.validation.interval
    assert 1 / 15 <= low <= result.likelihood_ratio <= high <= 15
    assert low < high
    assert result.likelihood_ratio == pytest.approx(result.score / (1 - result.score))
    assert sum(part for _, part in result.evidence.views) == pytest.approx(result.log_odds)


@pytest.mark.parametrize("seed", range(20))
def test_any_calibration_rises_is_bounded_and_adds_no_support(seed):
    chance = np.random.default_rng(seed)
    authors = int(chance.integers(10, 200))
    known = np.arange(authors).repeat(2)
    questioned = (known + np.tile([0, 1], authors)) % authors
    log_odds = chance.normal(chance.normal(0, 2) + chance.normal(0, 4) * (known == questioned))
    calibration = Recalibration.fit(Scored(log_odds, known, questioned), authors, np.ones(authors))
    before = np.linspace(-9, 9, 500)
    after = np.array([calibration(each) for each in before])
    scores = (1 / (1 + np.exp(-abs(after)))).round(3)
    assert (np.diff(after) >= 0).all()
    assert (scores / (1 - scores) <= authors).all()
    assert (after <= np.maximum(before, math.log(2))).all()


def test_a_calibration_takes_out_a_lean_towards_same():
    chance, known = np.random.default_rng(0), np.arange(200).repeat(6)
    questioned = (known + np.tile([0, 1], 600)) % 200
    true = chance.normal(np.where(known == questioned, 2, -2), 2)  # these are exact log-odds
    slope, bias, _ = Recalibration.fit(Scored(true + 1.5, known, questioned), 200, np.ones(200))
    assert (slope, bias) == pytest.approx((1, -1.5), abs=0.25)


LETTERS = [row["text"] for row in csv.DictReader((EXAMPLES / "population.csv").read_text("utf-8").splitlines())]
MIXED = {f"source {n}": LETTERS[n::10] for n in range(10)}


@pytest.mark.parametrize(
    ("background", "authors", "reason"),
    [
        (VOICES, 5, "needs 10 other authors"),
        ({str(1990 + n): texts for n, texts in enumerate(PEOPLE.values())}, 0, "dates"),
        (MIXED, 10, "not authors"),
        ({name: texts[:2] for name, texts in list(PEOPLE.items())[:10]}, 10, "more texts are needed"),
        ({str(n): [remix(GREEK, 3 * n + each) for each in range(3)] for n in range(12)}, 0, "language"),
    ],
    ids=["few authors", "years", "sources", "few texts", "another language"],
)
def test_the_general_answer_stands_where_the_population_cannot_serve(background, authors, reason):
    judge = verifier.Verifier(background=background)
    result, (general,) = judge.verify(*CASE), judge.score([CASE])
    assert (result.score, result.evidence) == (general.score, general.evidence)
    assert (result.validation.used, result.validation.authors) == (False, authors)
    assert reason in result.validation.reason


def test_a_population_of_another_kind_is_not_used(judge):
    result = judge.verify(VOICES["technical"][:2], VOICES["technical"][2])
    assert ("another kind" in result.validation.reason, result.validation.cllr < 1) == (True, True)


def test_no_authors_no_validation_and_the_order_does_not_matter(judge):
    assert verifier.verify(*CASE, background=OTHERS).validation is None
    assert judge.verify(CASE[0], "Too short.").validation.cllr is None
    other = verifier.Verifier(background={name: texts[::-1] for name, texts in reversed(PEOPLE.items())})
    assert other.verify(*CASE).validation.cllr == judge.verify(*CASE).validation.cllr
    assert other.signature(["general"]) == judge.signature(["general"])


def test_the_export_guards_a_formula_after_a_semicolon(tmp_path):
    rows = (EXAMPLES / "population.csv").read_text("utf-8").replace(",brisk,", ",brisk;=1+1,")
    command = ["check", "--known", EXAMPLES / "known", "--questioned", EXAMPLES / "disputed.txt"]
    cli(*command, "--background", write(tmp_path / "people.csv", rows), "--export", tmp_path / "out")
    with (tmp_path / "out" / "validation.csv").open(encoding="utf-8", newline="") as file:
        assert "brisk;'=1+1" in {each["known_author"] for each in csv.DictReader(file)}


def test_check_gives_and_exports_the_same_figures(tmp_path):
    rows = (EXAMPLES / "population.csv").read_text("utf-8").replace(",brisk,", ",=brisk,")
    background = write(tmp_path / "people.csv", rows)
    command = ["check", "--known", EXAMPLES / "known", "--questioned", EXAMPLES / "disputed.txt"]
    command += ["--background", background, "--export", tmp_path / "out", "--report", tmp_path / "r.html"]
    lines, found = cli(*command).out, cli(*command, "--json").json  # the second run replaces the first's files
    assert found["score"] == verifier.verify(KNOWN, DISPUTED, background=background).score
    with (tmp_path / "out" / "validation.csv").open(encoding="utf-8", newline="") as file:
        trials = list(csv.DictReader(file))
    truth, scores = [each["same"] == "1" for each in trials], [float(each["score"]) for each in trials]
    validation = found["validation"]
    assert (validation["authors"], validation["problems"]) == (10, len(trials))
    assert (validation["cllr"], validation["min_cllr"]) == (cllr(truth, scores), min_cllr(truth, scores))
    false = sum(score > 2 / 3 and not same for same, score in zip(truth, scores, strict=True))
    assert validation["verdicts"]["different"]["same"] == false
    assert f"{false} of {truth.count(False)} by different authors" in lines
    assert "'=brisk" in {each["known_author"] for each in trials}
    assert f"Cllr is {validation['cllr']:.2f}" in (tmp_path / "r.html").read_text("utf-8")
    for name in ("tippett.svg", "scores.svg"):
        assert ElementTree.parse(tmp_path / "out" / name).getroot().tag == "{http://www.w3.org/2000/svg}svg"

    write(tmp_path / "out" / "validation.csv", "my own table")
    assert cli(*command).status == 2
    assert (tmp_path / "out" / "validation.csv").read_text("utf-8") == "my own table"
