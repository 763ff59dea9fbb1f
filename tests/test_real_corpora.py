"""Figures on the real corpora. They run where the data is."""

import random
import re

import numpy as np
import pytest

import verifier
from tests.support import cli, wrapped, write, write_docx, write_pdf
from verifier.evaluate import auc
from verifier.formats.documents.reading import read_any
from verifier.text.text import Text

PAPER_AUC = [0.869, 0.638, 0.518, 0.491, 0.731, 0.803]
BEST_PARTICIPANT = [0.823, 0.525, 0.513, 0.508, 0.720, 0.698]


def pan14(data, folder, method):
    assert cli("run", "-i", data / "pan14" / "test", "-o", folder, "--method", method, "--jobs", 1).status == 0
    return cli("evaluate", "-t", data / "pan14" / "test", "-a", folder, "--json").json


def test_cng_reproduces_the_paper(data, tmp_path):
    found = pan14(data, tmp_path, "cng")
    assert [corpus["auc"] for corpus in found["corpora"].values()] == pytest.approx(PAPER_AUC, abs=0.05)
    assert found["final"] == pytest.approx(0.370, abs=0.005)


def test_svm_holds_its_figure(data, tmp_path):
    assert pan14(data, tmp_path, "svm")["final"] == pytest.approx(0.482, abs=0.005)


def test_the_default_beats_the_best_participant_on_every_corpus(data, tmp_path):
    found = pan14(data, tmp_path, "cohort")
    assert found["final"] > 0.76
    assert np.greater([corpus["final"] for corpus in found["corpora"].values()], BEST_PARTICIPANT).all()


@pytest.mark.parametrize("method", ["cohort", "cng", "svm"])
def test_training_gives_the_bundled_model(data, method):
    trained, corpus = verifier.train(data / "pan14/train/dutch-essays", method), data / "pan15/train/dutch"
    expected = [result.score for result in verifier.load(f"{method}/pan14-dutch-essays").score(corpus)]
    assert [result.score for result in trained.score(corpus)] == pytest.approx(expected, abs=0.002)


def test_pan_2013_is_sorted_into_its_languages(data):
    results = verifier.Verifier().score(data / "pan13" / "train")
    assert {(result.id[:2], result.model) for result in results} == {
        ("EN", "general-english"),
        ("GR", "general-greek"),
        ("SP", "general-spanish"),
    }


def pairs(data, corpus, count):
    """Alternately by one author and by two."""
    chance = random.Random(0)
    authors = [sorted(author.iterdir()) for author in sorted((data / "authors" / corpus).iterdir())]
    for _ in range(count // 2):
        own, other = chance.sample([author for author in authors if len(author) > 1], 2)
        known, same = chance.sample(own, 2)
        yield from ((known.read_text("utf-8"), file.read_text("utf-8")) for file in (same, chance.choice(other)))


def log_odds(problems):
    return np.array([result.log_odds for result in verifier.Verifier().score(problems)])


def scores(problems, **options):
    return np.array([result.score for result in verifier.Verifier(**options).score(problems)])


@pytest.mark.parametrize("corpus", ["english-news", "english-novels", "french-fanfiction"])
def test_a_shared_format_or_editor_does_not_move_the_score(data, tmp_path, corpus):
    def curled(text):
        return re.sub(r'"([^"]*)"', r"“\1”", text).replace("'", "’").replace("--", "—").replace("...", "…")

    savers = [
        lambda text: write(tmp_path / "a.txt", wrapped(curled(text), 45)),
        lambda text: write_docx(tmp_path / "a.docx", curled(text)),
        lambda text: write_pdf(tmp_path / "a.pdf", text),
    ]
    # Saving loses the indent that marks a block quotation, so those go first.
    originals = [[Text(text).string for text in pair] for pair in pairs(data, corpus, 12)]
    for save in savers:
        saved = [[read_any(save(text), "utf-8") for text in pair] for pair in originals]
        one_side = [(first, second) for (first, _), (_, second) in zip(originals, saved, strict=True)]
        for problems in (saved, one_side):
            assert log_odds(problems) == pytest.approx(log_odds(originals), abs=0.15)


@pytest.mark.parametrize(
    "spoil",
    [str.upper, lambda text: text.encode().decode("latin-1"), lambda text: wrapped(text, 70).replace("\n", "\n| ")],
    ids=["capitals", "garbled", "ruled"],
)
def test_an_artefact_that_two_strangers_share_seldom_makes_them_surely_one(data, spoil):
    strangers = list(pairs(data, "french-fanfiction", 200))[1::2]
    assert (scores((spoil(a), spoil(b)) for a, b in strangers) >= 0.9).mean() <= 0.03


def test_an_unsuitable_background_seldom_makes_strangers_surely_one(data):
    news, novels = (
        [f.read_text("utf-8") for f in sorted(data.glob(f"authors/english-{kind}/*/*"))] for kind in ("news", "novels")
    )
    strangers = [(novels[a], novels[b]) for a in range(0, 60, 3) for b in range(0, a, 3)]
    for background in (news[:84] + novels[60::3], [text[:400] for text in novels[45:]]):
        assert (scores(strangers, background=background) >= 0.9).mean() <= 0.03


def test_short_texts_are_less_sure_and_lean_to_neither_side(data):
    whole = list(pairs(data, "english-fanfiction", 300))
    long, short = scores(whole), scores([(known, questioned[:400]) for known, questioned in whole])
    truth = np.arange(300) % 2 == 0
    assert abs(short - 0.5).mean() < abs(long - 0.5).mean()
    # They are no surer than the evidence: drawing them towards 0.5 does not lower their loss.
    assert np.mean((short - truth) ** 2) <= np.mean((0.5 + 0.8 * (short - 0.5) - truth) ** 2) < 0.25
    assert short.mean() == pytest.approx(0.5, abs=0.06)


@pytest.mark.parametrize(
    "model", ["pan14-english-essays", "pan14-english-novels", "pan15-english", "pan14-greek-articles"]
)
def test_a_model_for_other_texts_is_seldom_sure_of_a_false_same(data, model):
    found = scores(pairs(data, "english-news", 300), model=model)
    assert (found[1::2] >= 0.9).mean() < 0.03
    assert auc(np.arange(300) % 2 == 0, found) > 0.7
