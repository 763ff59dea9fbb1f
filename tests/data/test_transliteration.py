"""One language in two scripts. A model wrote the texts."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import verifier
from tests.support import CHINESE, DISPUTED, case_of, remix
from verifier.text.text import Text
from verifier.text.transliteration import find_transliteration

LATIN = (
    "Jutros sam otišao na pijacu jer u kući nije bilo hleba. Ljudi su čekali u redu, a komšija Đorđe se žalio da je "
    "džak težak i da mu je konj star. NJEGA sam slušao dugo, što se i ne sme izbeći."
)
CYRILLIC = (
    "Јутрос сам отишао на пијацу јер у кући није било хлеба. Људи су чекали у реду, а комшија Ђорђе се жалио да је "
    "џак тежак и да му је коњ стар. ЊЕГА сам слушао дуго, што се и не сме избећи."
)
TRADITIONAL = (
    "早上我去了市場，因為家裡已經沒有麵包和牛奶了。在街上我遇到了鄰居，"
    "他像往常一樣抱怨天氣和遲到的公共汽車。我沒有時間，但還是聽他說了一刻鐘。"
)
RUSSIAN = "Утром я пошёл на рынок, потому что дома не было хлеба, а сосед опять жаловался на погоду."
JAPANESE = "朝は市場へ行ったが、時間がなくて、隣の人の話を聞いていた。電車は遅れて、店はもう閉まっていた。"
PAIRS = pytest.mark.parametrize(("target", "source"), [(LATIN, CYRILLIC), (CHINESE, TRADITIONAL)], ids=["sr", "zh"])


def list_kinds(notices):
    return [notice.kind for notice in notices]


@PAIRS
@pytest.mark.parametrize("is_known_converted", [False, True])
def test_two_scripts_score_as_one(target, source, is_known_converted):
    known, questioned = (source, target) if is_known_converted else (target, source)
    result = verifier.verify(remix(known, 0, 500), remix(questioned, 1, 500))
    expected = verifier.verify(remix(target, 0, 500), remix(target, 1, 500))
    assert result.log_odds == expected.log_odds != 0
    assert "convention" in list_kinds(result.warnings)


@PAIRS
def test_a_ranking_converts_the_candidates_and_the_questioned_text(target, source):
    def rank_texts(first, second):
        candidates = {"a": [remix(first, 0, 500)], "b": [remix(second, 1, 500)]}
        return verifier.Verifier().rank(candidates, remix(second, 2, 500)).results

    results, expected = rank_texts(target, source), rank_texts(target, target)
    assert [(each.id, each.log_odds) for each in results] == [(each.id, each.log_odds) for each in expected]
    assert all("convention" in list_kinds(result.warnings) for result in results)


@PAIRS
def test_a_collection_in_two_scripts_is_compared_as_one(target, source):
    def compare_texts(editions):
        return verifier.Verifier().compare([remix(text, seed, 500) for seed, text in enumerate(editions)]).scores

    assert compare_texts([target, source] * 2).tolist() == compare_texts([target] * 4).tolist()


@PAIRS
def test_an_explanation_quotes_text_of_either_script(target, source):
    known, questioned = remix(target, 0, 500), remix(source, 1, 500)
    habits = verifier.Verifier().explain([known], questioned).habits
    assert habits
    assert all(
        line.text in f"{target} {source} {known} {questioned} {remix(target, 1, 500)}"
        for habit in habits
        for line in habit.lines
    )


@pytest.mark.parametrize(
    "texts",
    [(CYRILLIC, CYRILLIC), (TRADITIONAL, TRADITIONAL), (RUSSIAN, LATIN), (CYRILLIC, DISPUTED), (JAPANESE, CHINESE)],
)
def test_one_script_or_two_languages_are_not_converted(texts):
    assert find_transliteration([Text(remix(text, seed, 300)) for seed, text in enumerate(texts)]) is None


def test_a_russian_known_text_stays_foreign():
    problem = case_of([remix(CYRILLIC, 0), remix(RUSSIAN, 1)], remix(LATIN, 2))
    assert [text.string for text in problem.known] == [remix(LATIN, 0)]


@given(st.sampled_from([(LATIN, CYRILLIC), (CHINESE, TRADITIONAL)]), st.integers(0, 999))
def test_a_converted_text_equals_its_other_edition(pair, seed):
    expected, source = (Text(remix(text, seed, 200)) for text in pair)
    assert find_transliteration([expected, source]).convert_text(source).string == expected.string
