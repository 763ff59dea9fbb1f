"""What is left out of a problem, and what is not judged. A model wrote the texts."""

import random
import unicodedata
from pathlib import Path

import pytest

import verifier
from tests.support import CHINESE, DISPUTED, FRENCH, GREEK, KNOWN, OTHERS, STRANGER, case_of, remix
from verifier.text.cleaning import Cleaning
from verifier.text.text import Text

LATIN = (
    "Mane ad forum descendi, quod domi neque panis neque lac erat. In via vicinum conveni, qui, ut semper, de caelo "
    "et de raedis tardis querebatur. Tempus non habebam, sed eum diu audivi, quia senex est et solus vivit. Cum tandem "
    "ad pistrinum pervenissem, iam clausum erat, itaque vacuis manibus redii."
)
SWAHILI = (
    "Asubuhi nilienda sokoni kwa sababu hakukuwa na mkate nyumbani. Njiani nilikutana na jirani yangu ambaye "
    "alilalamika kuhusu hali ya hewa na basi lililochelewa. Sikuwa na muda lakini nilimsikiliza kwa robo saa kwa "
    "sababu ni mzee. Nilipofika dukani lilikuwa limefungwa tayari."
)
THAI = "ตอนเช้าฉันไปซื้อขนมปังที่ร้านใกล้บ้าน แต่ร้านยังไม่เปิดจึงต้องรอ"
TURKISH = "Sabah kapıyı açtım ve dışarı çıktım, çünkü evde ekmek kalmamıştı. Yolda yaşlı komşumla karşılaştım."
FILLER = "dolor sit amet, consectetur elit. Nunc vitae mauris nec tellus porta varius eget quis urna. Sed lorem"
PROMPT = "Discuss whether a town that closes its library has saved any money at all, giving your own examples."


def kinds(problem):
    return [notice.kind for notice in problem.notices]


def edited(words, one_in):
    return " ".join("changed" if at % one_in == one_in - 1 else word for at, word in enumerate(words))


@pytest.mark.parametrize("one_in", [6, 8, 12, 1000])
def test_a_lightly_edited_copy_is_cut_from_both_sides(one_in):
    problem = case_of(KNOWN, f"{STRANGER}\n{edited(KNOWN[0].split()[:150], one_in)}")
    assert "copied" in kinds(problem)
    assert 0 <= Text(STRANGER).length - problem.questioned.length <= 12
    assert 150 <= sum(Text(text).length for text in KNOWN) - problem.words[0] <= 170


def test_an_edited_copy_is_found_without_spaces():
    other = remix(CHINESE, 1, 200)
    problem = case_of(
        [remix(CHINESE, 2, 200) + CHINESE], other + CHINESE.replace("邻居", "朋友").replace("面包", "米饭")
    )
    assert other.startswith(problem.questioned.string[:150]) and len(problem.questioned.string) <= len(other)


@pytest.mark.parametrize(
    "ending",
    [
        "Growing together since the flood",
        "Nothing that {} says here is advice, and what you put in may shrink as well as grow over the years.",
    ],
)
def test_what_ends_ten_known_texts_counts_once_and_on_both_sides_not_at_all(ending):
    known = [f"{text}\n{ending.format(f'Firm{chr(97 + n)}')}" for n, text in enumerate(OTHERS[:10])]
    for questioned, expected in ((DISPUTED, 1), (f"{DISPUTED}\n{ending.format('Weir')}", 0)):
        problem = case_of(known, questioned)
        assert sum(ending[-20:] in text.string for text in (*problem.known, problem.questioned)) == expected


def test_a_passage_counts_once_within_a_text():
    passage = DISPUTED.split("\n\n")[1]
    result = verifier.verify(KNOWN, f"{DISPUTED}\n{passage}")
    assert result.score == verifier.verify(KNOWN, DISPUTED).score
    assert [each[:2] for each in result.left_out] == [("questioned", "repeated")]
    assert verifier.verify(KNOWN, f"{DISPUTED}\n{passage}", keep_all=True).left_out == ()


@pytest.mark.parametrize("keep_all", [False, True])
@pytest.mark.parametrize(
    ("make", "named"),
    [
        (lambda chance: " ".join(str(chance.randrange(9999)) for _ in range(200)), "numbers"),
        (lambda chance: "\n".join(f"{chance.random():.3f}, {chance.randrange(99)}" for _ in range(99)), "numbers"),
        (lambda chance: remix(FILLER, chance.random()), "lorem ipsum"),
        (lambda chance: "Lorem ipsum " + remix(FILLER, chance.random()), "lorem ipsum"),
        (lambda chance: "".join(chance.choices("abcdefghijklmnopqrstuvwxyz     ", k=900)), "random letters"),
    ],
)
def test_what_is_not_language_is_undecided(make, named, keep_all):
    chance = random.Random(0)
    result = verifier.verify(make(chance), make(chance), keep_all=keep_all)
    assert (result.score, [warning.kind for warning in result.warnings]) == (0.5, ["not-language"])
    assert named in result.warnings[0]


@pytest.mark.parametrize("text", [LATIN, SWAHILI])
def test_latin_and_unknown_languages_are_judged(text):
    assert case_of([text], remix(text, 0)).answerable


def test_the_floor_means_the_same_without_spaces():
    assert [Text(text).length for text in (THAI, CHINESE)] == [15, 39]
    assert kinds(case_of([THAI], THAI[::-1])) == ["too-short"]
    assert case_of([remix(THAI.replace(" ", ""), 0, 140)], remix(THAI.replace(" ", ""), 1, 140)).answerable


def bare(text):
    return "".join(each for each in unicodedata.normalize("NFD", text) if not unicodedata.combining(each))


@pytest.mark.parametrize(("source", "change"), [(GREEK, bare), (FRENCH, bare), (TURKISH, str.upper)])
def test_a_convention_of_one_side_is_taken_from_both(source, change):
    known, questioned = remix(source, 0, 300), remix(source, 1, 300)
    problem, both = case_of([known], change(questioned)), case_of([change(known)], change(questioned))
    assert "convention" in kinds(problem) and "convention" not in kinds(both) + kinds(case_of([known], questioned))
    assert problem.known[0].words.tolist() == both.known[0].words.tolist()


@pytest.mark.parametrize(
    "garble",
    [
        lambda text: text.encode().decode("mac-roman"),
        lambda text: text.encode().decode("cp1251", "replace"),
        lambda text: text.encode("cp1252").decode("utf-8", "replace"),
    ],
)
def test_garbled_letters_are_named_on_one_side_or_both(garble):
    known, questioned = remix(FRENCH, 0), garble(remix(FRENCH, 1))
    for problem in (case_of([known], questioned), case_of([garble(known)], questioned), case_of([questioned], known)):
        assert (kinds(problem), problem.answerable) == (["garbled"], False)


@pytest.mark.parametrize("typed", [PROMPT, PROMPT.upper(), PROMPT.replace("town", "city"), PROMPT.split(",")[0] + "."])
def test_an_excluded_prompt_goes(typed):
    text = Cleaning((f"Question 4\n{PROMPT}",)).text(f"Question 7\n{typed} {DISPUTED}")
    assert (text.string, text.source is text) == (DISPUTED.strip(), True)


def test_exclude_takes_texts_and_paths_and_is_signed(tmp_path):
    file = tmp_path / "prompt.txt"
    file.write_text(PROMPT, "utf-8")
    judges = [verifier.Verifier(exclude=each) for each in (PROMPT, [file], file)]
    assert {judge.verify(KNOWN, f"{PROMPT}\n{DISPUTED}").score for judge in judges} == {
        verifier.verify(KNOWN, DISPUTED).score
    }
    assert len({judge.signature([]) for judge in (*judges, verifier.Verifier(), verifier.Verifier(keep_all=True))}) == 3
    with pytest.raises(verifier.InputError, match="give it as a Path"):
        verifier.Verifier(exclude=str(file))
    with pytest.raises(verifier.InputError):
        verifier.Verifier(exclude=Path(tmp_path, "missing.txt"))


def test_a_background_is_cleaned_too():
    signed = [f"{text}\n\n> {PROMPT}" for text in OTHERS]
    assert verifier.Verifier(background=signed).signature([]) == verifier.Verifier(background=OTHERS).signature([])


def test_only_an_empty_known_text_remains_beside_foreign_ones():
    problem = case_of(["", KNOWN[0]], remix(GREEK, 0))
    assert (problem.answerable, kinds(problem)) == (False, ["languages", "too-short"])
