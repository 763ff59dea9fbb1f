"""Each fast path of the text layer gives the result of its plain definition."""

import re
import sys
import unicodedata
from itertools import accumulate

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verifier.text.composition import convert_to_nfc, is_unstable
from verifier.text.hashing import select_pairs, sort_with_indices
from verifier.text.patterns import match_at
from verifier.text.prose.lines import create_sheets
from verifier.text.prose.markers import CONTACT
from verifier.text.text import Text

COMPOSING_CHARACTERS = (
    "ae é\u0301\u0313\u0323\u0344α\u1f71\u212b\u0928\u093c\u094d\u0958\u0995\u09bc\u09be\u09c7\u09cd\u09d7\u09df"
    "\u0cc6\u0cc2\u0cd5\u0dd9\u0dcf\u0dca\u0f73\u1100\u1161\u11a8가\U00016d63\U00016d67"
)


@settings(max_examples=100)
@given(st.text(COMPOSING_CHARACTERS, max_size=8))
def test_pairwise_composition_equals_nfc(prefix):
    text = prefix + " padding" * 60
    assert convert_to_nfc(text) == unicodedata.normalize("NFC", text)


def test_every_character_that_composes_with_an_earlier_one_is_unstable():
    composites = filter(unicodedata.decomposition, map(chr, range(sys.maxunicode + 1)))
    decompositions = (
        unicodedata.normalize("NFD", each) for each in composites if unicodedata.is_normalized("NFC", each)
    )
    later_parts = {part for decomposition in decompositions for part in decomposition[1:]}
    assert "\u09be" in later_parts
    assert [part for part in later_parts if not is_unstable(part)] == []


@given(st.text("ab ", max_size=30))
def test_matching_at_candidate_offsets_equals_finditer(text):
    pattern = re.compile(r"(?<!b)a[ab]?")
    offsets = [-1, *(offset for offset, character in enumerate(text) if character == "a")]
    assert [each.span() for each in match_at(pattern, text, offsets)] == [
        each.span() for each in pattern.finditer(text)
    ]


@given(st.lists(st.text("a文1:( \n\n", max_size=20), max_size=4))
def test_sheets_of_a_batch_describe_each_text_alone(texts):
    for text, sheet in zip(texts, create_sheets(texts), strict=True):
        lines = text.split("\n")
        assert sheet.signs == re.sub("[a文 ]", "", text)
        assert sheet.openers == "".join(line[:1] for line in lines)
        assert sheet.closers == "".join(line[-1:] for line in lines)
        assert sheet.starts == [0, *accumulate(len(line) + 1 for line in lines)]
        assert sheet.signed_indices == [index for index, line in enumerate(lines) if re.search("[1:(]", line)]


def test_width_is_the_ninth_decile_of_lines_that_are_not_blank():
    (sheet,) = create_sheets(["\n\n".join("a" * length for length in range(70, 50, -1))])
    assert sheet.width == 69


@pytest.mark.parametrize(
    "line",
    ["ann@example.org", "+44 20 7946 0000", "(020) 79 46", "Tel. 1234567", "© Ann", "Copyright 2", "copyright (c)"],
)
def test_the_guard_admits_each_form_of_contact(line):
    assert CONTACT.search(line)


def test_line_numbers_are_found_in_other_digits_without_a_one():
    verses = ["the river (in 24680) rose", "and took the field", "the barn", "the gate", "and the lane"]
    text = Text("\n".join(f"{number} {verse}" for number, verse in zip("৩৪৫৬৭", verses, strict=True)))
    assert [omission.text for omission in text.left_out] == list("৩৪৫৬৭")


def test_a_page_marker_without_digits_is_left_out():
    text = Text("It was late.\nThe lamp was out.\n[Pg iv]\nNobody came.\nWe went home.")
    assert text.left_out == [("page header", "[Pg iv]")]


def test_sorting_with_indices_selects_the_repeated_hashes_in_order():
    hashes = np.array([7, 3, 7, 5, 3, 7], np.uint64) << np.uint64(40)
    tagged, index_mask, indices = sort_with_indices(hashes)
    assert (select_pairs(tagged, indices) & index_mask).tolist() == [1, 4, 0, 2, 5]
