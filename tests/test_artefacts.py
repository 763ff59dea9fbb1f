"""Artefacts do not decide verdicts on real texts. These need the corpora."""

import random
from statistics import fmean

import pytest

from benchmarks import artefacts
from benchmarks.artefact_loss import MAX_LOSS, measure_loss
from tests.support import cli
from verifier import Verifier
from verifier.sequences import evenly

DIFFERENT = """references signature mail-headers quoted-reply pdf-header tei-both html-css-both verse-numbers
hebrew-niqqud-both"""
SAME = """gutenberg-licence underscore-italics hebrew-niqqud-one-side greek-accents-one-side lunate-sigma arabic-tatweel
mojibake"""
# Without their artefacts some of these are close calls, so the bounds are on the score and not on the verdict.
SCORES = {
    **dict.fromkeys([*DIFFERENT.split(), "uv-spelling"], (0, 0.45)),
    **dict.fromkeys(SAME.split(), (0.5, 1)),
    "thai-one-sentence": (0.5, 0.5),
    "set-book": (0, 0.8),
}


@pytest.mark.parametrize("name", SCORES)
def test_inputs_that_once_got_a_wrong_answer(data, name):
    folder = data.with_name("faults") / name
    if not folder.is_dir():
        pytest.skip("there is no faults folder beside DATA")
    background = [word for path in folder.glob("background") for word in ("--background", path)]
    files = "--known", *folder.glob("known*"), "--questioned", *folder.glob("questioned.*")
    lowest, highest = SCORES[name]
    assert lowest <= cli("check", *files, *background, "--json").json["score"] <= highest


@pytest.fixture(scope="module")
def kinds(data):
    if not (data / "kinds").is_dir():
        pytest.skip("DATA has no kinds folder")
    return data / "kinds"


@pytest.fixture(scope="module")
def cases(kinds):
    names = ("english-victorians", "german-speeches", "russian-novels")
    source = artefacts.cases([artefacts.read_authors(kinds / f"{name}.jsonl") for name in names])
    return [next(source) for _ in range(40)]


def test_artefacts_hardly_move_the_scores(cases):
    """With so few pairs, one answer is more than 2 in 100, so the shares are of all kinds together."""
    judge, chance = Verifier(), random.Random(0)
    effects = {
        kind: artefacts.effect(judge, chance.sample(styles, len(styles)), cases)
        for kind, styles in artefacts.styles_by_kind().items()
    }
    assert {kind: effect.rise for kind, effect in effects.items() if effect.rise > 0.08} == {}
    assert fmean(effect.more_sure for effect in effects.values()) <= 0.03
    assert fmean(effect.turned for effect in effects.values()) <= 0.05


def test_clean_text_loses_few_words(kinds):
    corpora = ([text for texts in artefacts.read_authors(file) for text in texts] for file in kinds.glob("*.jsonl"))
    samples = (evenly(texts, 300 if fmean(map(len, texts)) < 2000 else 15) for texts in corpora)
    losses = [[*filter(None, map(measure_loss, texts))] for texts in samples]
    mean_shares = [fmean(loss.share for loss in corpus) for corpus in losses]
    assert fmean(mean_shares) <= 0.02 and max(mean_shares) <= 0.1
    distinct_losses = [loss for corpus in losses for loss in corpus if loss.reason != "repeated"]  # real duplicates
    assert fmean(loss.share > MAX_LOSS for loss in distinct_losses) <= 0.01


@pytest.mark.parametrize("name", ["02-04/01", "05-08/08", "04-03/07"])
def test_stories_that_resemble_quotations_or_mail_stay(data, name):
    file = data / "authors" / "english-fanfiction" / f"{name}.txt"
    if not file.is_file():
        pytest.skip("DATA has no English fan fiction")
    assert measure_loss(file.read_text("utf-8")).share <= MAX_LOSS
