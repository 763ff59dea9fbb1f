import re

import pytest

import verifier
from tests.support import CHINESE, DISPUTED, GREEK, HEBREW, KNOWN, OTHERS, POLISH, STRANGER, VOICES, remix
from verifier.text.concordance import Concordance, Phrases
from verifier.text.function_words import is_function_word
from verifier.text.text import Text


def units(text):
    """A plain count's words and marks."""
    text = re.sub(r"(?<=\w)-(?=\w)", "", text.lower())
    return [unit.replace("'", '"') if len(unit) == 1 else unit for unit in re.findall(r"[一-鿿]|\w+(?:'\w+)*|\S", text)]


def plain_count(phrase, texts):
    wanted, lists = units(phrase), [units(text) for text in texts]
    count = sum(each[at : at + len(wanted)] == wanted for each in lists for at in range(len(each)))
    return count, pytest.approx(1000 * count / sum(map(len, lists)))


def remixed(source):
    texts = [remix(source, seed, 200) for seed in range(23)]
    return texts[:2], texts[2], texts[3:]


@pytest.mark.parametrize(
    ("known", "questioned", "others"),
    [(KNOWN, DISPUTED, OTHERS), (KNOWN, STRANGER, OTHERS), *map(remixed, (GREEK, POLISH, HEBREW, CHINESE))],
    ids=["same", "different", "greek", "polish", "hebrew", "chinese"],
)
def test_every_figure_is_that_of_a_plain_count(known, questioned, others):
    habits = verifier.Verifier(background=others, keep_all=True).explain(known, questioned).habits
    assert len(habits) > 8
    assert {len(units(habit.text)) for habit in habits} >= {1, 2}
    for habit in habits:
        assert (habit.known_count, habit.known_rate) == plain_count(habit.text, known)
        assert (habit.questioned_count, habit.questioned_rate) == plain_count(habit.text, [questioned])
        assert (habit.cohort_count, habit.cohort_rate) == plain_count(habit.text, others)
        assert len(habit.lines) == min(habit.known_count, 2) + min(habit.questioned_count, 2)
        for side, before, text, after in habit.lines:
            assert units(text) == units(habit.text)
            assert before + text + after in " ".join(" ".join(known if side == "known" else [questioned]).split())


def test_without_a_background_there_is_no_rate_and_words_are_whole():
    habits = {habit.text: habit for habit in verifier.Verifier().explain(KNOWN, STRANGER).habits}
    assert {(habit.cohort_rate, habit.cohort_count) for habit in habits.values()} == {(None, None)}
    assert (habits["!"].kind, habits["!"].shared, habits["!"].known_count) == ("style", False, 0)
    assert any("'" in text for text in habits)
    assert not {"s", "t", "'", "'s"} & habits.keys()


def test_the_known_author_is_not_among_other_people():
    judge = verifier.Verifier(background={**VOICES, "known": [*KNOWN[:2], remix(KNOWN[2], 0)]})
    explanation = judge.explain(KNOWN[:2], DISPUTED)
    assert explanation.totals.cohort_texts == len(OTHERS)
    assert all(habit.cohort_count == plain_count(habit.text, OTHERS)[0] for habit in explanation.habits)


def test_a_shared_subject_is_set_apart():
    known, questioned = (text.replace(" the ", " the zinc ", 9) for text in (KNOWN[0], STRANGER))
    kinds = {habit.text: habit.kind for habit in verifier.Verifier().explain(known, questioned).habits}
    assert {kind for text, kind in kinds.items() if "zinc" in text} == {"subject"}


@pytest.mark.parametrize(
    ("language", "style", "subject"),
    [
        ("english", "Whereas don't I", "war John's 12"),
        ("greek", "ωστόσο της", "λιμάνι"),
        ("french", "qu'il pourtant", "l'eau"),
        ("polish", "się że", "chleba ONZ"),
        ("unknown", "כי על", "המאפייה 학교"),
    ],
)
def test_function_words(language, style, subject):
    found = [is_function_word(Text(word).whole, language, False) for word in f"{style} {subject}".split()]
    assert found == [True] * len(style.split()) + [False] * len(subject.split())


def test_no_phrase_runs_from_one_text_into_the_next():
    texts = Concordance([Text("b"), Text("a b"), Text("a"), Text("b a")])
    assert [len(Phrases(texts, length).commonest(9)) for length in (1, 2, 3)] == [2, 0, 0]
