"""Quotations are as written, also when screening normalised the spelling and cut passages."""

import pytest

import verifier
from tests.data.test_transliteration import CYRILLIC, LATIN, PAIRS
from tests.support import FRENCH, GREEK, case_of, cli, remix, write
from verifier.tasks.spellings import locate_in_source
from verifier.text.concordance import characters_of
from verifier.text.text import Span

STRIP_ACCENTS = str.maketrans("éèàêάέήίόύώΐ", "eeaeαεηιουωι")


@pytest.mark.parametrize("language", [FRENCH, GREEK], ids=["french", "greek"])
def test_every_token_is_found_in_its_source(language):
    copied = remix(language, 3, 60)
    source = f"{remix(language, 1, 100)} {copied} {remix(language, 2, 100)}"
    text = case_of([f"{remix(language, 4, 200)} {copied}".translate(STRIP_ACCENTS)], source).questioned
    assert len(text.string) < len(source)
    assert text.string == text.string.translate(STRIP_ACCENTS)
    for index in range(text.whole.stop):
        span = Span(text, index, index + 1)
        string, start, end = locate_in_source(span)
        screened_start, screened_end = characters_of(span)
        assert string == source
        assert string[start:end].translate(STRIP_ACCENTS) == text.string[screened_start:screened_end]
        assert start - screened_start in (0, len(source) - len(text.string))


def test_habits_quote_each_side_as_written_and_list_both_spellings():
    known, questioned = remix(FRENCH, 1, 400).translate(STRIP_ACCENTS), remix(FRENCH, 2, 400)
    others = [remix(FRENCH, seed) for seed in range(3, 23)]
    known, questioned, *others = (
        text.replace(" de ", " de là " if text != known else " de la ") for text in (known, questioned, *others)
    )
    habits = verifier.Verifier(background=others, keep_all=True).explain(known, questioned).habits
    for habit in habits:
        forms = {line.text.casefold() for line in habit.lines}
        assert forms <= {form.casefold() for form in habit.spellings or [habit.text]}
        for side, before, text, after in habit.lines:
            assert before + text + after in (known if side == "known" else questioned)
    normalized = [habit for habit in habits if habit.spellings]
    assert 0 < len(normalized) < len(habits)
    assert all(len({form.translate(STRIP_ACCENTS).casefold() for form in habit.spellings}) == 1 for habit in normalized)
    assert all(habit.cohort_count for habit in normalized if " " not in habit.text)


def test_a_function_word_stays_one_when_its_accent_is_removed():
    known, questioned = (remix(FRENCH, seed, 400).replace(" de ", " après de ") for seed in (1, 2))
    habits = verifier.Verifier().explain(known.translate(STRIP_ACCENTS), questioned).habits
    assert {habit.kind for habit in habits if habit.text in ("apres", "après", "apres de", "après de")} == {"style"}


def test_reports_say_when_a_match_needed_normalisation(tmp_path):
    def add_habit(text, word):
        return text.replace(". ", f". {word}, ").replace(" de ", f" {word} de ")

    for seed in range(2):
        write(
            tmp_path / "all" / "a" / f"{seed}.txt",
            add_habit(remix(FRENCH, seed, 400).translate(STRIP_ACCENTS), "voila"),
        )
        write(tmp_path / "all" / "b" / f"{seed}.txt", remix(FRENCH, 5 + seed, 400))
    questioned = write(tmp_path / "q.txt", add_habit(remix(FRENCH, 9, 400), "voilà"))
    for command in (("check", "--known", tmp_path / "all" / "a"), ("rank", "--candidates", tmp_path / "all")):
        assert cli(*command, "--questioned", questioned, "--report", tmp_path / "r.html").status == 0
        page = (tmp_path / "r.html").read_text("utf-8")
        assert '<bdi>voila</bdi> / <bdi>voilà</bdi><small class="normalized">matched after normalisation' in page


@PAIRS
@pytest.mark.parametrize("has_copy", [False, True])
def test_a_transliterated_text_is_quoted_in_its_own_script(target, source, has_copy):
    known = remix(target, 0, 500) + f" {remix(target, 7, 80)}" * has_copy
    copied = f" {remix(source, 7, 80)} " * has_copy
    questioned = remix(source, 1, 300) + copied + remix(source, 2, 300)
    judge = verifier.Verifier(keep_all=True)
    explanation = judge.explain(known, questioned)
    ranking = judge.rank({"a": known, "b": remix(target, 3, 500)}, questioned, passages=True, diagnostics=True)
    for text, passages in ((explanation.text, explanation.passages), (ranking.text, ranking.passages)):
        assert text == "".join(text[start:end] for start, end, *_ in passages) == questioned
        assert passages[-1].end == len(questioned)
    lines = [line for habit in explanation.habits for line in habit.lines]
    assert {line.side for line in lines} == {"known", "questioned"}
    assert all("".join(line[1:]) in (known if line.side == "known" else questioned) for line in lines)
    assert [copied.strip()[5:-5] in questioned[start:end] for start, end in explanation.copied] == [True] * has_copy


def test_a_collection_in_two_scripts_is_quoted_as_written():
    copied = remix(CYRILLIC, 7, 40)
    texts = [*(f"{remix(CYRILLIC, seed, 300)} {copied}" for seed in (1, 2)), remix(LATIN, 3, 300)]
    compared = verifier.compare(texts, keep_all=True, diagnostics=True)
    assert compared.copies[0].excerpt.removesuffix("…") in texts[0]
    assert len(compared.diagnostics.style_map.points) == 3
