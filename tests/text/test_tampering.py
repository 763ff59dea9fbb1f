"""Homoglyphs and invisible characters are undone and reported. A model wrote the texts."""

import random
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import verifier
from tests.support import CHINESE, DISPUTED, FRENCH, GREEK, HEBREW, KNOWN, STRANGER, cli, prose, write
from verifier.text.normalize import normalize
from verifier.text.text import Text

RUSSIAN = "Утром я пошёл на рынок, потому что дома не осталось хлеба, а сосед опять жаловался на погоду и автобусы."
TO_CYRILLIC = dict(zip("aeopcxyisAEOTH", "аеорсхуіѕАЕОТН", strict=True))
INVISIBLE_CHARACTERS = "\u200b\u200c\u200d\u034f\u2060\u2062\u2063\u180e\u202c\ufe01\ufeff\U000e0041"


def substitute_letters(text, substitutions, rate=0.5, seed=0):
    rng = random.Random(seed)
    return "".join(substitutions.get(letter, letter) if rng.random() < rate else letter for letter in text)


def insert_characters(text, characters, seed=0):
    rng = random.Random(seed)
    return "".join(letter + rng.choice(characters) * (letter.isalpha() and rng.random() < 0.2) for letter in text)


@pytest.mark.parametrize("rate", [0.3, 1])
@pytest.mark.parametrize(
    ("text", "substitutions"),
    [
        (DISPUTED, TO_CYRILLIC),
        (FRENCH, TO_CYRILLIC),
        (DISPUTED, dict(zip("ovIAT", "ονΙΑΤ", strict=True))),
        (DISPUTED, dict(zip("ounh", "օսոհ", strict=True))),
        (DISPUTED, dict(zip("aet", "ａ𝖾𝗍", strict=True))),
        (DISPUTED.upper(), TO_CYRILLIC),
        (RUSSIAN, dict(zip("аеорсу", "aeopcy", strict=True))),
        (GREEK, {"ο": "o", "ν": "v"}),
    ],
    ids=["Cyrillic", "French", "Greek", "Armenian", "compatibility", "capitals", "in Russian", "in Greek"],
)
def test_homoglyphs_are_restored(text, substitutions, rate):
    tampered = Text(substitute_letters(text, substitutions, rate))
    assert tampered.string == Text(text).string
    assert tampered.tampering.homoglyph_word_count >= 3


@pytest.mark.parametrize("character", INVISIBLE_CHARACTERS, ids=ascii)
@pytest.mark.parametrize("text", [DISPUTED, RUSSIAN, CHINESE, HEBREW], ids=["English", "Russian", "Chinese", "Hebrew"])
def test_invisible_characters_are_removed(text, character):
    assert Text(insert_characters(text, character)).string == Text(text).string


@pytest.mark.parametrize("character", INVISIBLE_CHARACTERS, ids=ascii)
def test_invisible_characters_in_words_are_counted(character):
    assert Text(f"a s{character}low gr{character}ey riv{character}er").tampering == (0, 3)


@pytest.mark.parametrize(
    "text",
    [
        f"{DISPUTED.strip()} {RUSSIAN} {GREEK}",
        "The Hα line, 5 μm of TNFα, a ΔG of 3 kΩ and the αβ form.",
        "Мы писали на JavaScriptе, искали в Googleе и платили PayPalом.",
        "می\u200cروم و نمی\u200cدانم که کتاب\u200cها کجاست",
        "क्\u200dष और र्\u200dय और ශ්\u200dරී",
        "👩\u200d👩\u200d👧 ❤\ufe0f\u200d🔥 1\ufe0f\u20e3 ‼\ufe0f 🏴\U000e0067\U000e0062\U000e007f",
        "ＮＨＫのＦＡＱとiPhoneを見た。",
    ],
    ids=["quotations", "symbols", "suffixes", "Persian", "Indic", "emoji", "Japanese"],
)
def test_ordinary_mixtures_and_joiners_stay(text):
    assert (Text(text).string, Text(text).tampering) == (unicodedata.normalize("NFC", text), (0, 0))


@pytest.mark.parametrize(
    "text",
    [
        "li\u00adbra\u00adry hy\u00adphen",
        "\ufeffa\u200b b\u200b c\u200b",
        "ตอน\u200bเช้า\u200bฉัน\u200bไป",
        "\u202aa\u202c \u200eb \u200ec",
    ],
)
def test_typesetting_controls_are_not_reported(text):
    assert Text(text).tampering == (0, 0)


@pytest.mark.parametrize("keep_all", [False, True])
def test_tampering_is_reported_and_changes_no_score(keep_all):
    tampered = insert_characters(substitute_letters(DISPUTED, TO_CYRILLIC), INVISIBLE_CHARACTERS)
    result, expected = (verifier.verify(KNOWN, text, keep_all=keep_all) for text in (tampered, DISPUTED))
    (warning,) = set(result.warnings) - set(expected.warnings)
    assert (result.score, warning.kind) == (expected.score, "tampering")
    assert all(part in warning for part in ("the questioned text", "look-alike letters", "invisible characters"))


def test_a_ranking_reports_tampering_on_the_side_that_has_it():
    candidates = {"Ann": KNOWN, "Bo": [substitute_letters(STRANGER, TO_CYRILLIC)]}
    results = verifier.Verifier().rank(candidates, DISPUTED).results
    assert [result.id for result in results if "tampering" in {each.kind for each in result.warnings}] == ["Bo"]
    results = verifier.Verifier().rank({"Ann": KNOWN, "Bo": [STRANGER]}, insert_characters(DISPUTED, "\u2062")).results
    assert all("tampering" in {warning.kind for warning in result.warnings} for result in results)


def test_a_comparison_names_the_tampered_document():
    compared = verifier.Verifier().compare([*KNOWN, substitute_letters(DISPUTED, TO_CYRILLIC)])
    tampered = [remark.documents for remark in compared.warnings if remark.notice.kind == "tampering"]
    assert tampered == [compared.documents[-1:]]


def test_the_text_command_warns_and_prints_the_restored_text(tmp_path):
    run = cli("text", write(tmp_path / "essay.txt", substitute_letters(DISPUTED, TO_CYRILLIC)))
    assert (run.status, run.out.strip()) == (0, DISPUTED.strip())
    assert run.err.startswith("warning: possible tampering")


@given(prose, st.floats(0.3, 1), st.integers(0, 999))
def test_any_tampering_with_prose_is_undone(text, rate, seed):
    tampered = insert_characters(substitute_letters(text, TO_CYRILLIC, rate, seed), INVISIBLE_CHARACTERS, seed)
    assert normalize(tampered) == normalize(text)


@given(st.text("aoeTаоеТжοσλօ𝐚ａß é\u0301\u200d\u00ad\ufe0fبक👩\n", max_size=200))
def test_restoring_keeps_the_number_of_letters(text):
    assert sum(map(str.isalpha, normalize(text))) == sum(map(str.isalpha, text))
