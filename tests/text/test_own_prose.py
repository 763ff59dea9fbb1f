"""Prose that resembles mail, references, margins or quotations stays. A model wrote the texts."""

import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import DISPUTED, KNOWN, STRANGER, wrapped
from verifier.text.text import Text

BEFORE, AFTER = KNOWN[0].strip(), DISPUTED.strip()
PARAGRAPHS = AFTER.split("\n\n")
LINES = [
    "On 9 May 1913, Hale wrote:",
    "On 9 May 2019, the minister wrote:",
    "At 10:30 on 9 May 1913, Hale wrote:",
    "In 1 Corinthians 13:12, Paul wrote:",
    "Am 9. Mai 1913 schrieb Hale:",
    "Le 9 mai 1913, Hale a écrit :",
    "9 мая 1913 года Хейл писал:",
    "== Original sources ==",
    "-- Forward, always --",
    "** The original plan **",
    "--",
    "Prof. A. B. Weir, who lectured for the Open University Press in 1979, disagreed, as did C. Lane in 1994.",
    "Weir, A. and Lane, C. both left the Journal of Water in 1994, after vol. 3, and never spoke again.",
    "Dr. K. Weir, der 1979 beim Hafen Verlag in Kiel arbeitete, widersprach, wie auch M. Lane im Jahr 1994, zu Recht.",
    "M. Weir, qui écrivait dans la Revue des Eaux en 1979, pensait autrement, comme J. Lane en 1994.",
    "They spoke on 3 April 2018, at 14:15, in Hall 302 of the School of Law.",
    "Wir sahen uns am 3. April 2018 um 14:15 Uhr im Saal 302 der Universität Kiel.",
    "Nos vimos el 3 de abril de 2018, a las 14:15, en la Facultad de Derecho.",
    "Ring Ann Lane at Weir Ltd on 020 7946 0100 before Friday.",
    "In 1990, we moved to York, and stayed.\nIn 1994, Ann was born, at home.\nIn 1999, Tom left, for good.",
    "Notes\nWe left at six, tired, and slept.\nThe bus came late, as usual, in 2004.",
    "The message was confidential and intended only for its recipient, who deleted it and told the sender.",
    "Silence = consent\nNoise = trouble",
    "1. Buy bread\n2. Ring Ann\n3. Mend the gate\n4. Sleep\n5. Sleep again",
    "Frau Vorsitzende! Liebe Gäste! Nur so viel, lieber Herr Weir: Die Bilanz 2011 von Frau Lane war diese: 40 "
    "Millionen Euro Verlust, 900 Millionen Euro Umsatz, 12 Werke weniger.",
    "To: all staff\nFrom: the Director\nSubject: the kettle",
]


def assert_unchanged(text):
    assert (Text(text).string, Text(text).left_out) == (text, [])


@pytest.mark.parametrize("line", LINES, ids=lambda line: ascii(line[:30]))
@pytest.mark.parametrize("separator", ["\n", "\n\n"])
def test_a_line_in_an_essay_stays(line, separator):
    assert_unchanged(separator.join([BEFORE, line, AFTER]))


@pytest.mark.parametrize("line", [line for line in LINES if line.endswith(".")], ids=lambda line: ascii(line[:30]))
def test_a_first_or_last_sentence_stays(line):
    assert_unchanged(f"{line}\n\n{AFTER}")
    assert_unchanged(f"{AFTER}\n\n{line}")


def test_a_citation_before_a_colon_takes_nothing_with_it():
    text = Text(f"{BEFORE}\n\nLane (1998:32) writes:\n\n{AFTER}")
    assert text.string == f"{BEFORE}\n\nLane writes:\n\n{AFTER}"


def test_a_source_inside_an_argument_stays():
    argument = "The term is old. A. Weir & B. Lane, Reading Rivers: The Law of Water 73 (1999). We take it as it stands"
    assert Text(f"{BEFORE} {argument}, and so did the court below. {AFTER}").left_out_words.keys() <= {"citation"}


@pytest.mark.parametrize("indent", ["\t", "    "])
@pytest.mark.parametrize("index", range(1, len(PARAGRAPHS)))
def test_an_indented_paragraph_stays(indent, index):
    assert_unchanged("\n\n".join([BEFORE, *PARAGRAPHS[:index], indent + PARAGRAPHS[index], *PARAGRAPHS[index + 1 :]]))


def test_indented_paragraphs_stay_after_a_colon():
    paragraphs = [*BEFORE.split("\n\n"), "So it goes:", "I left at six.", "Nobody saw me.", *PARAGRAPHS]
    assert_unchanged("\n".join(textwrap.fill(each, 70, initial_indent="    ") for each in paragraphs).strip())


def test_a_scene_after_two_dashes_stays():
    assert_unchanged(f"{AFTER}\n\n--\n\nTom is late.\n\nHe buys a hat on the way home, and nobody remarks on it.")


def test_a_misread_guillemet_is_no_quoted_mail():
    assert_unchanged("»Is it late?«\n>It is,« she said.\n»Then go.«\n>I will,« she said.\n»Good.«")


def test_a_letter_in_a_story_stays():
    letter = textwrap.indent(wrapped(PARAGRAPHS[0], 60), "    ")
    assert_unchanged(
        f'{BEFORE}\n\n"Is it from Tom?"\n\n"Read it out."\n\nThis is what it said:\n\n{letter}\n\n{KNOWN[1].strip()}'
    )


def test_a_story_told_as_mails_keeps_every_body():
    bodies = [*PARAGRAPHS, "No.", "Well, I never!", "See you on Sunday, then."]
    mails = [
        f"From: p{n % 3}@a.example\nTo: all@a.example\nSubject: Re: tea\n\n{body}" for n, body in enumerate(bodies)
    ]
    string = Text("\n\n".join(mails)).string
    assert [body for body in bodies if body not in string] == []


@pytest.mark.parametrize(
    "post",
    [
        "Selling a Weir 4000\nPrice: 200\nAge: 3",
        "Which is best?\nWeir P4C800",
        "See you there\nTonight at 7:00, Town Hall",
    ],
)
def test_a_short_post_is_not_its_own_margin(post):
    assert_unchanged(post)


@pytest.mark.parametrize(
    "attribution",
    [
        "On 9 May 2019 at 10:30, Ann Lane wrote:",
        "On 9 May 2019, Ann Lane <ann@a.example> wrote:",
        "Am 09.05.19 um 10:30 schrieb Ann Lane:",
        "Regards,\nTom\n\nOn 9 May 2019, Ann Lane wrote:",
        "-----Original Message-----",
        "-------- Message d'origine --------",
        "From: Ann Lane\nSent: 9 May 2019 10:30\nTo: Tom Weir\nSubject: tea",
    ],
)
def test_a_mail_clients_attribution_starts_quoted_mail(attribution):
    text = Text(f"{AFTER}\n\n{attribution}\n\n{STRANGER}")
    assert text.string.removesuffix("\n\nRegards,\nTom") == AFTER
    assert "quoted mail" in text.left_out_words


@given(st.lists(st.tuples(st.sampled_from(LINES), st.sampled_from(["\n", "\n\n"])), min_size=4, max_size=4))
def test_no_combination_of_lines_removes_a_paragraph(insertions):
    paragraphs = BEFORE.split("\n\n")[:2] + PARAGRAPHS[:2]
    pieces = (f"{line}{gap}{paragraph}{gap}" for (line, gap), paragraph in zip(insertions, paragraphs, strict=True))
    string = Text(f"{KNOWN[1]}\n{''.join(pieces)}").string
    assert [paragraph for paragraph in paragraphs if paragraph not in string] == []
