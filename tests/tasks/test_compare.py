import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import verifier
from tests.support import EXAMPLES, GREEK, KNOWN, METHODS, OTHERS, VOICES, any_text, remix
from verifier import limits
from verifier.methods.linkage import average_linkage, compute_b_cubed
from verifier.methods.logistic import logit
from verifier.tasks import pair_scores
from verifier.tasks.grouping import group_texts

CLASS = [(f.name, f.name.split("_")[0], f.read_text("utf-8")) for f in sorted((EXAMPLES / "class").iterdir())]
PASSAGE = " ".join(KNOWN[0].split()[20:70])


def test_a_class_shows_its_copy_and_its_ghost_writer():
    found = verifier.compare(CLASS)
    assert [(each.documents, each.words) for each in found.copies] == [(("Eva_phones.txt", "Finn_phones.txt"), 33)]
    assert [each.document for each in found.misfits] == ["Dev_town.txt"]
    assert ["Ada_holiday.txt", "Ada_phones.txt", "Ada_town.txt", "Dev_town.txt"] in found.groups
    assert found.background == "collection"
    assert found.tested_pairs == 21 * 18 / 2
    assert np.array_equal(found.scores, found.scores.T)


def test_only_texts_under_different_names_are_flagged(monkeypatch):
    monkeypatch.setattr("verifier.tasks.compare.FALSE_FLAGS", 1)  # these texts are short
    flags = verifier.compare(CLASS).flags
    assert {(first[:3], second) for (first, second), _, _ in flags} == {("Ada", "Dev_town.txt")}


def test_order_and_names_of_files_change_nothing():
    rows = [*CLASS, *((f"x{n}", f"x{n}", text) for n, text in enumerate([*KNOWN, KNOWN[0]]))]
    order = random.Random(0).sample(range(len(rows)), len(rows))
    first, second = verifier.compare(rows), verifier.compare([(f"n{at}", *rows[at][1:]) for at in order])
    old = {f"n{at}": rows[at][0] for at in order}
    assert np.array_equal(first.scores[np.ix_(order, order)], second.scores)
    assert sorted(map(sorted, first.groups)) == sorted(sorted(map(old.get, group)) for group in second.groups)
    assert [first.own_author[at].score for at in order] == [each.score for each in second.own_author]


@pytest.mark.parametrize("texts", [OTHERS[:6], OTHERS])
def test_a_score_is_that_of_verify(texts):
    expected = verifier.verify(texts[0], texts[5], background=texts if len(texts) >= 20 else None).score
    assert verifier.compare(texts).scores[0, 5] == expected


def test_a_collection_mostly_by_one_author_is_no_background():
    found = verifier.compare({"one": [remix(KNOWN[0], seed) for seed in range(20)], "other": OTHERS[:2]})
    assert found.background == "none"


def test_a_copied_passage_does_not_count_as_style():
    texts = [VOICES["chatty"][0], VOICES["technical"][0], VOICES["lyrical"][0]]
    found = verifier.compare([f"{texts[0]}\n{PASSAGE}", f"{PASSAGE}\n{texts[1]}", texts[2]])
    assert [each.documents for each in found.copies] == [("1", "2")]
    assert found.scores == pytest.approx(verifier.compare(texts).scores, abs=0.05)


def test_a_prompt_in_every_text_is_reported_once():
    found = verifier.compare([f"{text}\n{PASSAGE}" for text in OTHERS])
    assert [len(each.documents) for each in found.copies] == [20]
    assert found.scores == pytest.approx(verifier.compare(OTHERS).scores, abs=0.1)


@pytest.mark.parametrize("ending", ["", " And so, at last, we all went home."])
def test_versions_of_a_text_are_a_copy_and_keep_their_style(ending):
    found = verifier.compare([KNOWN[0], KNOWN[0] + ending, KNOWN[1], OTHERS[0]])
    assert [each.documents for each in found.copies] == [("1", "2")]
    assert found.scores[0, 1] == 0.5
    assert found.scores[0, 2] == found.scores[1, 2] > 0.6
    assert {"1", "2"} <= set(found.groups[0])
    assert ("1", "2") not in [each.documents for each in found.flags]


def test_what_cannot_be_judged_is_named_and_stands_alone():
    found = verifier.compare([*KNOWN, GREEK, "12 345 " * 60])
    assert (found.scores[3:, :3] == 0.5).all()
    assert found.groups[-2:] == [["4"], ["5"]]
    assert {(whose, notice.kind) for whose, notice in found.warnings} >= {
        (("4",), "languages"),
        (("5",), "not-language"),
    }


def test_texts_too_short_for_a_score_are_still_grouped():
    words = [VOICES[voice][0].split() for voice in ("chatty", "technical")]
    found = verifier.compare([remix(" ".join(own[:60]), seed, 25) for own in words for seed in range(6)])
    assert set(found.scores.ravel()) == {0.5, 1}
    assert sorted(sorted(map(int, group)) for group in found.groups) == [[1, 2, 3, 4, 5, 6], [7, 8, 9, 10, 11, 12]]


def test_estimates_are_near_the_full_scores(monkeypatch):
    texts = [remix(OTHERS[n % 20], n) for n in range(50)]
    full = verifier.compare(texts)
    monkeypatch.setattr(pair_scores, "MAX_SCREENED_PAIR_COUNT", 500)
    found = verifier.compare(texts)
    assert (full.estimated_pairs, found.estimated_pairs > 600) == (0, True)
    assert abs(found.scores - full.scores)[~found.is_estimated].max() < 0.002
    assert abs(found.scores - full.scores)[found.is_estimated].mean() < 0.002
    assert not found.is_estimated[full.scores > 0.9].any()


@pytest.mark.parametrize("method", METHODS)
def test_every_method_compares_and_only_a_measured_one_flags(method):
    found = verifier.compare({name: texts[:2] for name, texts in VOICES.items()}, method=method)
    is_same = np.equal.outer(found.authors, found.authors) & ~np.eye(10, dtype=bool)
    assert found.scores[is_same].mean() > found.scores[~np.equal.outer(found.authors, found.authors)].mean()
    assert (found.tested_pairs > 0) == (method == "cohort")
    assert [each.known for each in found.own_author] == [1] * 10


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(any_text.filter(str.strip), min_size=2, max_size=5))
def test_any_texts_get_an_answer(texts):
    found = verifier.Verifier(warn=lambda _: None).compare([*texts, *KNOWN[:2]])
    assert sorted(name for group in found.groups for name in group) == sorted(found.documents)
    assert ((found.scores >= 0) & (found.scores <= 1)).all()


def test_limits(monkeypatch):
    with pytest.raises(verifier.InputError, match="two or more"):
        verifier.compare(KNOWN[:1])
    with pytest.raises(verifier.InputError, match="limit of 60 that the cng"):
        verifier.compare(KNOWN * 21, method="cng")
    monkeypatch.setattr(limits, "COMPARED_CHARACTERS", 1000)
    with pytest.raises(verifier.InputError, match="limit of 1,000"):
        verifier.compare(KNOWN)


def test_average_linkage_is_scipys():
    hierarchy = pytest.importorskip("scipy.cluster.hierarchy")
    likeness = np.triu(np.random.default_rng(0).random((30, 30)), 1)
    theirs = hierarchy.linkage(1 - likeness[np.triu_indices(30, 1)], "average")
    ours = average_linkage(likeness + likeness.T)
    assert [sorted(merge[:2]) for merge in ours] == theirs[:, :2].tolist()
    assert [1 - merge.likeness for merge in ours] == pytest.approx(theirs[:, 2])


@pytest.mark.parametrize(
    ("min_likeness", "expected"),
    [(0.5, [[0, 2, 5], [1, 4], [3]]), (0.3, [[*range(6)]]), (0.96, [[n] for n in range(6)])],
)
def test_the_tree_is_cut_at_the_min_likeness(min_likeness, expected):
    authors = np.array([0, 1, 0, 2, 1, 0])
    affinity = logit(np.where(authors[:, None] == authors, 0.95, 0.4))
    assert group_texts(affinity, [5, 3, 1, 0, 2, 4], min_likeness)[1] == expected


def test_b_cubed_of_one_misplaced_text():
    precision, recall = (2 / 3 + 2 / 3 + 1 / 3 + 1) / 4, (1 + 1 + 1 / 2 + 1 / 2) / 4
    expected = 2 / (1 / precision + 1 / recall), precision
    assert compute_b_cubed(np.array([0, 0, 0, 1]), np.array([0, 0, 1, 1])) == pytest.approx(expected)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_groups_only_texts_of_one_voice(method):
    texts = {name: [remix(" ".join(VOICES[name]), seed, 60) for seed in range(3)] for name in ("chatty", "scholarly")}
    found = verifier.compare(texts, method=method)
    author_of = dict(zip(found.documents, found.authors, strict=True))
    assert len(found.groups) < 6
    assert [len({*map(author_of.get, group)}) for group in found.groups] == [1] * len(found.groups)


def test_a_low_score_that_is_usual_in_its_collection_is_no_misfit():
    """Each pupil answers the same five assignments, which differ far more than the pupils do."""
    texts = {f"pupil {n}": [OTHERS[4 * voice + n] for voice in range(5)] for n in range(4)}
    found = verifier.compare(texts)
    assert np.median([each.score for each in found.own_author]) < 0.5
    assert len(found.misfits) <= 1


def test_a_repeat_within_a_text_is_cut_as_in_verify(monkeypatch):
    texts = [f"{PASSAGE}\n{VOICES['chatty'][0]}\n{PASSAGE}", *VOICES["technical"][:2]]
    monkeypatch.setattr(pair_scores, "MAX_SCREENED_TOKEN_COUNT", 0)
    found = verifier.compare(texts)
    assert (found.estimated_pairs, found.scores[0, 1]) == (3, verifier.verify(*texts[:2]).score)


def test_a_few_words_are_no_copy_and_are_not_judged():
    found = verifier.compare({"ann": [*KNOWN[:2], "Yes, I agree."], "bob": ["Yes, I agree."]})
    assert found.copies == []
    assert [(each.known > 0, each.score == 0.5) for each in found.own_author] == [(True, False)] * 2 + [
        (False, True)
    ] * 2
