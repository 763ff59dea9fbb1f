import re
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import CHINESE, DISPUTED, FRENCH, GREEK, HEBREW, POLISH, any_text, wrapped
from verifier.text.hashing import SpanHasher
from verifier.text.language import differ
from verifier.text.normalize import normalize
from verifier.text.sentences import paragraph_starts, sentence_starts
from verifier.text.text import Text, analysed


def plain(text):
    return "".join(map(chr, Text(text).plain.folded))


def words(text, chosen=slice(None)):
    return [text.string[start:end] for start, end in np.transpose(text.word_spans())[chosen]]


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeffcafé au lait\nnext\n\nlast",
        "café au lait\r\nnext\r\n\r\nlast\r\n",
        "café au lait\rnext\r\rlast",
        unicodedata.normalize("NFD", "café au lait\nnext\n\nlast"),
        "ca\u00adfé\u00a0au \u200blait \t\nnext\n \nlast",
        "\n\ncafé au lait<nl>next<new>last\n\n",
        "café au lait\u2028ne\x02xt\u2029last",
    ],
)
def test_how_a_text_was_saved_is_removed(saved):
    assert normalize(saved) == "café au lait\nnext\n\nlast"


@pytest.mark.parametrize(
    "wrap",
    [
        lambda lines: [f"> > {line}" for line in lines],
        lambda lines: [f"{number:6}\t{line}" for number, line in enumerate(lines, 1)],
        lambda lines: [f'<span class="x"><i>{line}</i></span>'.replace("'", "&#39;") for line in lines],
    ],
)
def test_quoting_line_numbers_and_html_are_taken_off(wrap):
    text = wrapped(DISPUTED, 70)
    assert Text("\n".join(wrap(text.splitlines()))).string == text


def test_numbers_and_angles_in_prose_stay():
    text = "1984 was cold.\n2 < 3 > 1, said <name>.\n3 came."
    assert Text(text).string == text


def test_shouting_is_levelled():
    assert Text(DISPUTED.upper()).plain.kinds.tolist() == Text(DISPUTED.lower()).plain.kinds.tolist()


@given(st.lists(any_text | st.text("aB -'\"—.\n漢", max_size=8), min_size=2, max_size=5))
def test_texts_analysed_together_are_as_if_alone(raws):
    def arrays(text):
        return [each.tolist() for each in (*text.plain[:2], text.positions, *text.tokens, text.words, text.shingles)]

    assert [arrays(text) for text in analysed(raws).values()] == [arrays(Text(raw)) for raw in dict.fromkeys(raws)]


def test_a_pile_of_accents_is_cut_short():
    assert len(normalize("q" + "\u0301\u0323" * 1000)) == 31


@given(any_text)
def test_normalising_twice_changes_nothing(text):
    assert normalize(normalize(text)) == normalize(text)


@pytest.mark.parametrize(
    "typed",
    [
        '"Well--it\'s a well-known fact..." he said.',
        "“Well—it’s a well-\nknown fact…” he  said.",
        "‘Well – it’s a well-known\n\nfact...’ he said.",
        "« Well - it's a well-known fact... » he said.",
    ],
)
def test_an_editors_choices_are_levelled(typed):
    assert plain(typed) == '"well—it\'s a wellknown fact..."he said.'


@given(st.integers(12, 120))
def test_line_width_is_levelled(width):
    text = DISPUTED + " A well-known, half-baked plan--or so I'm told - failed."
    assert plain(wrapped(text, width)) == plain(text)
    assert plain(re.sub(f"(.{{{width}}})", "\\1\n", CHINESE)) == plain(CHINESE)


def test_words_in_scripts_with_and_without_spaces():
    assert words(Text("Ça va, 2 fois: 漢字 हिन्दी!")) == ["Ça", "va", "2", "fois", "漢", "字", "हिन्दी"]
    assert len(set(Text("ΟΔΟΣ οδος Οδος").words)) == 1


@given(st.lists(st.integers(0, 3), max_size=40), st.integers(1, 5))
def test_windows_hash_alike_exactly_when_they_are_equal(values, n):
    windows = [tuple(values[i : i + n]) for i in range(len(values) - n + 1)]
    hashes = SpanHasher(np.array(values, np.uint32)).windows(n).tolist()
    assert len(set(zip(windows, hashes, strict=True))) == len(set(windows)) == len(set(hashes))


def test_a_word_hashes_the_same_however_far_into_a_text():
    assert Text("filler " * 30_000 + "word").words[-1] == Text("word").words[0]


def test_languages_are_named_and_told_apart():
    names = {
        DISPUTED: "english",
        FRENCH: "french",
        GREEK: "greek",
        POLISH: "polish",
        HEBREW: "unknown",
        CHINESE: "chinese",
    }
    signs = {text: Text(text).language_signs for text in names}
    assert {text: each.language for text, each in signs.items()} == names
    assert all(differ(signs[a], signs[b]) == (a != b) for a in names for b in names)


@pytest.mark.parametrize(
    ("text", "openings"),
    [
        ('Mr. Lane paid 3.50 to J. Hill. "Why?" he asked. So did I. Then what?!', ["Mr", "Why", "So", "Then"]),
        ("Ποιος ήρθε; Κανείς. Ο κ. Νίκος έφυγε· Ήταν αργά.", ["Ποιος", "Κανείς", "Ο"]),
        ("Llegó la Sra. Ruiz. ¿Quién es? ¡Nadie! Dijo; Bien.", ["Llegó", "Quién", "Nadie", "Dijo"]),
        ("Het regent , bijv. Vandaag . Dus blijf ik thuis .", ["Het", "Dus"]),
        ("all in lower case. still two", ["all", "still"]),
        ("A Heading\n\nand its text", ["A", "and"]),
    ],
)
def test_sentences(text, openings):
    text = Text(text)
    assert words(text, sentence_starts(text, paragraph_starts(text))) == openings


@pytest.mark.parametrize("layout", [DISPUTED, wrapped(DISPUTED, 60), DISPUTED.replace("\n\n", "\n")])
def test_paragraphs_are_found_in_any_layout(layout):
    assert paragraph_starts(Text(layout)).sum() == 4
