"""What is left out of one text, and what stays. A model wrote the texts."""

import random
import re
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.artefact_styles import STYLES, Addition
from tests.support import CHINESE, DISPUTED, FRENCH, GREEK, HEBREW, KNOWN, OTHERS, POLISH, STRANGER, any_text, wrapped
from verifier.problem import Document
from verifier.text.normalize import normalize
from verifier.text.text import Span, Text

PROSE = DISPUTED.strip()
# Styles of which more than a few words stay in a text that is alone. docs/prose.md names these limits.
INCOMPLETE = re.compile(
    r"run in|of no known kind|words alone|a form, from Word|(bodies as authors|BibTeX), |^(copies|no acc|wrong dec)"
)
VERSE = """The ferry leaves at ten to four,
    And I am never on it;
I stand and count the gulls ashore,
    And fail to write a sonnet.

In 1990, when the pier was new,
    They said that it would last;
The ferry leaves at ten to four,
    And I go walking past"""
CHAT = """ann: did you try turning it off
bob: yes, at 10:30 or so
ann: and?
bob: nothing :( error 42
ann: ok
bob: ok"""
PLAY = """NORA: Where were you in 1984?
TOM: At sea.
NORA: All year?
TOM (quietly): To my shame, yes."""


@pytest.mark.parametrize(
    "text",
    [
        *KNOWN,
        *OTHERS,
        *(GREEK, POLISH, FRENCH, HEBREW, CHINESE, VERSE, CHAT, PLAY),
        wrapped(PROSE, 50),
        wrapped(
            f"Weir Holdings Ltd and Hale Corp said on Monday that they agree. {PROSE} It shut in May 1997. (So.)", 45
        ),
        re.sub(r"[^\w\s]", "", PROSE).lower(),
        PROSE.upper(),
        PROSE.upper() + " WELL, THAT IS ALL THAT I HAVE TO SAY",
        textwrap.indent(wrapped(PROSE, 60), "    "),
        f"On Libraries\n\nDear Mrs Hale,\n\n{PROSE}\n\nYours sincerely,\nEdith",
        "We stop if x<a and y>b, as R&D said; so 3 * 4 * 5 is snake_case_name, for <name> at least.",
        "J. K. Lane, who was born in Leeds in 1950, moved to York in 1971. She died there, aged 70, in 2020.",
        "The report was confidential, and the recipient of the prize did not get the message until May.",
        "I declare that I have never seen such weather. This work in the garden will be the end of me.",
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_a_writers_own_text_stays_as_it_is(text):
    assert (Text(text).string, Text(text).left_out) == (text.strip(), [])


@pytest.mark.parametrize(
    "style",
    [style for style in STYLES if not INCOMPLETE.search(f"{style.kind}/{style.name}")],
    ids=lambda style: f"{style.kind}/{style.name}",
)
def test_each_style_of_artefact_leaves_the_prose(style):
    words = Text(style.add(Addition(PROSE, STRANGER, random.Random(0)))).words.tolist()
    own = Text(PROSE).words.tolist()
    remaining = iter(words)
    assert all(word in remaining for word in own)
    assert len(words) - len(own) <= 4


@pytest.mark.parametrize(
    ("before", "after", "reason"),
    [
        ("", "\n\nReferences\nLane, A. (2003). Slow rivers. Leeds: Weir Press.", "reference"),
        ("", " Lane, A. (2003). Slow rivers. Journal of Water, 3(2), 5-9.", "reference"),
        ("Name: Ann Lane\nStudent number: 40417\nCourse: HIS201\n\n", "", "cover sheet"),
        ("Name: Ann Lane Student number: 40417 Date: 3.5.2021 ", "", "cover sheet"),
        ("Von: ann@a.example\nAn: bob@b.example\nBetreff: morgen\n\n", "", "mail header"),
        ("", "\n\nRegards,\nAnn Lane\nWeir Ltd | +44 20 7946 0100", "signature"),
        ("", " Regards, Ann Lane Weir Ltd | +44 20 7946 0100", "signature"),
        ("", "\n\nOn Monday, Bob wrote:\n> Are you coming?\n> Do say.", "quoted mail"),
        ("", "\n\n```\nrun it twice\n```", "code"),
        ("", "\n\n3 14 15 92 65 35 89 79 32", "numbers"),
        ("", "\n\nLorem ipsum dolor sit amet, consectetur adipiscing elit.", "lorem ipsum"),
        ("", f"\n\n{PROSE}", "repeated"),
    ],
)
def test_the_prose_is_exact_and_the_reason_is_given(before, after, reason):
    text = Text(before + PROSE + after)
    assert (text.string, text.left_out) == (PROSE, [(reason, (before + after).strip())])


def test_a_citation_leaves_no_gap():
    text = "It rained (Lane & Weir, 2003, p. 4). Hale (1999) agrees [3, 4], as I did (in Leeds)."
    assert Text(text).string == "It rained. Hale agrees, as I did (in Leeds)."


def test_one_writers_mails_in_a_file_all_count():
    mails = [("ann", KNOWN[0]), ("bob", STRANGER), ("ann", KNOWN[1])]
    text = Text("\n".join(f"From: {name}@a.example\nTo: c@a.example\nSubject: news\n\n{body}" for name, body in mails))
    assert text.string == f"{KNOWN[0].strip()}\n\n{KNOWN[1].strip()}"


def test_pasted_html_keeps_the_angles_of_a_sentence():
    page = (
        "<style>p { color: red }</style><p>See <a href='x'>this</a> if x<a and y>b &amp; so on.</p><p>Next<br>line</p>"
    )
    assert Text(page).string == "See this if x<a and y>b & so on.\n\nNext\nline"


@pytest.mark.parametrize(
    ("edition", "plain"),
    [
        ("בַּבֹּקֶר הָלַכְתִּי לַשּׁוּק", "בבקר הלכתי לשוק"),
        ("ذَهَبْتُ إِلَى السُّـــوقِ", "ذهبت إلى السوق"),
        ("Ϲτον δρόμο ϲαϲ", "Στον δρόμο σας"),
        ("за́мок", "замок"),
        ("İKİ KIZ GELDİ, KAPIYI AÇTI", "iki kız geldi, kapıyı açtı"),
        ("It _was_ a **very\nlong** day", "It was a very\nlong day"),
        ("it&#39;s &quot;caf&eacute;&quot; &amp;amp; a=1&copy=2", 'it\'s "café" & a=1&copy=2'),
        ("“déjà” vu".encode().decode("cp1252", "replace"), "“déjà” vu"),
        (GREEK.encode().decode("latin-1"), GREEK),
        (FRENCH.encode().decode("latin-1").encode().decode("latin-1"), FRENCH),
        ("NÃO HÁ IRMÃ. Âge", "NÃO HÁ IRMÃ. Âge"),
    ],
)
def test_what_an_edition_chose_is_levelled(edition, plain):
    assert normalize(edition) == plain


def test_keep_all_and_cutting_leave_nothing_more_out():
    raw = f"{PROSE}\n\n> Are you coming?\n> Do say.\n\nNo."
    text = Text(raw, keep_all=True)
    assert (text.string, text.left_out) == (raw, [])
    assert Span(text, 1, text.whole.stop).as_text().string == raw[2:]


def test_what_a_format_left_out_is_counted_too():
    text = Text(Document(f"{PROSE} [12]", [("table", "one two three")]))
    assert text.left_out_words == {"table": 3, "citation": 1}


PIECES = [
    *("\n", "\n\n", " ", "    ", "\t", ".", ",", ": ", "> ", "|", "--", "(", ")", "[1]", "<p>", "</p>", "<!--", "</b>"),
    *(
        "1",
        "2",
        "1:2 ",
        "10:30",
        "2003",
        "Lane, A. ",
        "From: a@b.example",
        "To: Bob",
        "References",
        "x = f(1);",
        "漢。",
    ),
    *("Page 2", "and so on", "Regards,", "*** END OF THE PROJECT GUTENBERG", "١٢", "²", '"', "Ã©", PROSE[:200]),
]


@given(any_text | st.lists(st.sampled_from(PIECES), max_size=60).map("".join))
def test_cleaning_adds_nothing_and_explains_every_loss(raw):
    text, whole = Text(raw), normalize(raw)
    assert len(text.string) <= len(whole)
    assert text.string == text.string.strip()
    assert text.left_out or text.string == whole or "<" in raw
