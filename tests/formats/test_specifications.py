"""Readers follow their formats' specifications, and the conventions of the programs that write them."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.formats import samples
from tests.formats.samples import FIRST, LONG, SECOND, TEXT, mail, mbox, paragraph, pdf, run, typeset, zipped
from tests.formats.test_damage import damaged
from tests.support import ROOT, write
from verifier import InputError
from verifier.formats.corpora.answers import read_answers
from verifier.formats.corpora.truth import read_truth
from verifier.formats.documents.reading import read_any, read_writings


def read_document(directory, name, contents):
    return read_any(write(directory / name, contents), "utf-8", pytest.fail)


def build_docx(body, styles=""):
    members = samples.docx_members(body)
    members["word/styles.xml"] = members["word/styles.xml"].replace("</w:styles>", f"{styles}</w:styles>")
    return zipped(members)


def build_mail(label, text, encoding):
    return f"Content-Type: text/plain; charset={label}\n\n".encode() + text.encode(encoding)


def build_text_equivalent(text, index=0):
    return f'<TextEquiv index="{index}"><Unicode>{text}</Unicode></TextEquiv>'


def build_page_region(id, attributes, *lines):
    def build_line(line):
        words = "".join(f"<Word>{build_text_equivalent(word)}</Word>" for word in line.split())
        return f"<TextLine>{words}{build_text_equivalent('wrong', 2)}{build_text_equivalent(line, 1)}</TextLine>"

    return (
        f'<TextRegion id="{id}" {attributes}>{"".join(map(build_line, lines))}{build_text_equivalent("x")}</TextRegion>'
    )


def build_hocr_line(text, line_class="ocr_line"):
    words = "".join(f"<span class='ocrx_word' title='bbox 0 0 1 1'>{word}</span>" for word in text.split())
    return f"<span class='{line_class}'>{words}</span>"


_REFERENCES = "".join(
    f'<RegionRefIndexed index="{index}" regionRef="{id}"/>' for index, id in ((10, "c"), (2, "b"), (1, "a"))
)
_HOCR = (
    '<html xmlns="http://www.w3.org/1999/xhtml"><body><div class="ocr_page">'
    f'<div class="ocr_pageno">{build_hocr_line("12")}</div><p class="ocr_par">'
    + build_hocr_line("The ferry was de¬", "ocr_header")
    + build_hocr_line("layed <ins>again.</ins><del>agam</del>")
    + f'</p><p class="ocr_par">{build_hocr_line("A boat", "ocr_caption")}{build_hocr_line("Nobody won.")}'
    "</p></div></body></html>"
)
OCR_SAMPLES = {
    "page.xml": '<PcGts xmlns="http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15">'
    f"<Metadata><Creator>OCR</Creator></Metadata><Page><ReadingOrder><OrderedGroup>{_REFERENCES}</OrderedGroup>"
    "</ReadingOrder>"
    + build_page_region("n", 'type="page-number"', "12")
    + f'<TextRegion id="c">{build_text_equivalent("Nobody won.")}</TextRegion>'
    + build_page_region("m", 'custom="structure {type:marginalia;}"', "A note")
    + build_page_region("b", 'type="paragraph"', "he ferry was de¬", "layed again.")
    + build_page_region("a", 'type="drop-capital"', "T")
    + "</Page></PcGts>",
    "alto.xml": '<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#"><Description><fileName>1.tif</fileName>'
    '</Description><Tags><OtherTag ID="t" LABEL="MarginTextZone:note"/></Tags><Layout><Page><TopMargin><TextBlock>'
    '<TextLine><String CONTENT="12"/></TextLine></TextBlock></TopMargin><PrintSpace><TextBlock><TextLine>'
    '<String CONTENT="The"/><SP/><String CONTENT="fer"/><HYP CONTENT="-"/></TextLine><TextLine><String CONTENT="ry"/>'
    '<String CONTENT="was"><ALTERNATIVE>wns</ALTERNATIVE></String>'
    '<String CONTENT="de" SUBS_TYPE="HypPart1" SUBS_CONTENT="delayed"/><HYP CONTENT="-"/></TextLine><TextLine>'
    '<String CONTENT="layed" SUBS_TYPE="HypPart2" SUBS_CONTENT="delayed"/><String CONTENT="again."/></TextLine>'
    '</TextBlock><TextBlock TAGREFS="t"><TextLine><String CONTENT="Note"/></TextLine></TextBlock><TextBlock><TextLine>'
    '<String CONTENT="Nobody"/><String CONTENT="won."/></TextLine></TextBlock></PrintSpace></Page></Layout></alto>',
    "a.hocr": _HOCR,
    "hocr.xhtml": _HOCR,
}


@pytest.mark.parametrize("name", OCR_SAMPLES)
def test_ocr_output_gives_each_word_once_in_reading_order(tmp_path, name):
    document = read_document(tmp_path, name, OCR_SAMPLES[name])
    assert [text.split() for text in document.split("\n\n")] == [
        ["The", "ferry", "was", "delayed", "again."],
        ["Nobody", "won."],
    ]
    assert ("page margin", "12") in document.left_out


_INDENTED_DEFAULT_STYLES = (
    '<w:style w:type="paragraph" w:default="1" w:styleId="N"><w:pPr><w:ind w:left="720"/></w:pPr></w:style>'
    '<w:style w:styleId="Body"><w:basedOn w:val="N"/></w:style>'
)
_EMOJI = '<mc:Choice><w:symEx w:char="1F30A"/></mc:Choice><mc:Fallback><w:t>?</w:t></mc:Fallback>'
_EPUB = samples.epub_members()
_PANDOC_RTF = r"{\rtf1\ansi\deff0{\fonttbl{\f0 \fswiss Helvetica;}{\f1 \fmodern Courier;}}"
CASES = [
    ("a.vtt", "WEBVTT\n\nid\n0:0:0.0 --> 0:0:7.12\nOne &amp; <c.x>two</c>\n \nthree\n\nNOTE no", "One & two\nthree"),
    ("a.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\n<ruby>港<rt>みなと</rt></ruby>の<ruby>朝<rt>あさ</ruby>", "港の朝"),
    ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}One\n2\n00:00:03,000 --> 00:00:04,000\n3 < 4", "One\n3 < 4"),
    *(
        ("a.md", f"The <{tag}> tag.\n\n<{tag}> again.\n\nMore.", f"The <{tag}> tag.\n\n<{tag}> again.\n\nMore.")
        for tag in ("title", "script", "table", "textarea")
    ),
    ("a.md", "One.\n\n<script>go()</script>\n\nTwo `<title>`.", "One.\n\nTwo <title>."),
    ("a.md", f"---\n\n{FIRST}\n\n---\n\n{SECOND}", TEXT),
    ("a.md", "# One {#a .b}\n\n::: c\nH~2~O [two]{.underline}\n:::\n\n| a\n| b", "One\n\nH2O two\n\na\nb"),
    ("a.md", f"{TEXT}\n\n  port    miles\n  ------- -----\n  Leith   12\n\n  : Distances\n\nEnd.", f"{TEXT}\n\nEnd."),
    (
        "a.md",
        f"{TEXT}\n\n  ---------\n  a    b\n  ---- ----\n  c    d\n\n  e    f\n  ---------\n\nEnd.",
        f"{TEXT}\n\nEnd.",
    ),
    ("a.md", "---\rby: me\r---\rMine.", "Mine."),
    ("a.mbox", mbox(mail("a@b.org", "Mine.")).replace("\n", "\r"), "Mine."),
    ("a.vtt", "WEBVTT\n \na\n0:01.0 --> 0:02.0\nOne\n \nb\n0:02.0 --> 0:03.0\nTwo", "One\nTwo"),
    ("a.md", "Tide\n:   The sea's ~~slow~~ breath.", "Tide\n\nThe sea's slow breath."),
    ("a.html", b'<?xml version="1.0" encoding="ISO-8859-1"?><p>\x93caf\xe9', "“café"),
    ("a.html", "<!-- <meta charset=koi8-r> --><meta charset=gb2312><p>镕".encode("gbk"), "镕"),
    ("a.html", "<meta charset=utf-16><p>café", "café"),
    ("a.html", '<p class="Block_20_Text">Theirs.<p class="table-caption">No.<p>Mine.', "Mine."),
    ("a.html", f"<style>p.q {{ margin: 0 1cm }}</style><p>{FIRST * 5}<p class=q>{LONG}<p class=q>Theirs.", FIRST * 5),
    ("a.eml", build_mail("iso-8859-1", "“café” — so", "cp1252"), "“café” — so"),
    ("a.eml", build_mail("gb2312", "镕😀", "gb18030"), "镕😀"),
    ("a.eml", build_mail("ks_c_5601-1987", "똠", "cp949"), "똠"),
    ("a.eml", build_mail("Shift_JIS", "①", "cp932"), "①"),
    ("a.eml", build_mail("utf-7", "café", "utf-7"), "café"),
    ("a.eml", "Content-Disposition: inline; filename=message.txt\n\nMine.", "Mine."),
    (
        "a.mbox",
        f"From \n{mail('a@b.org', 'From here\nOn: no.')}\nFrom \n{mail('a@b.org', '>>From x')}",
        "From here\nOn: no.\n\n>From x",
    ),
    (
        "a.docx",
        build_docx(paragraph(f"{run('Tide ')}<w:r><mc:AlternateContent>{_EMOJI}</mc:AlternateContent></w:r>")),
        "Tide 🌊",
    ),
    ("a.docx", build_docx(paragraph("W", '<w:framePr w:dropCap="drop"/>') + paragraph("e left.")), "We left."),
    (
        "a.docx",
        build_docx(paragraph(LONG) * 2 + paragraph(LONG, '<w:pStyle w:val="Body"/>'), _INDENTED_DEFAULT_STYLES),
        "\n\n".join([LONG.strip()] * 3),
    ),
    (
        "a.xml",
        '<!DOCTYPE p [<!ENTITY % iso SYSTEM "iso.ent"> %iso; <!ENTITY t "tide">]><p>&t; caf&eacute;</p>',
        "tide café",
    ),
    (
        "a.xml",
        "<p><s><w>We</w><hi><w>left</w></hi><pc>,</pc><pc>(</pc><w>so</w><pc>)</pc></s><s><w>Go</w></s></p>",
        "We left, (so) Go",
    ),
    ("a.xml", '<p><w>I</w><w join="right">do</w><w>nt</w><w>港</w><w>町</w></p>', "I dont港町"),
    ("a.xml", "<p><w>So</w> <w>I</w> <w>can</w><w>not</w> <w>go</w></p>", "So I cannot go"),
    (
        "a.rtf",
        _PANDOC_RTF + r"{\pard \sa0 \li360 \fi-360 \bullet \tx360\tab Mine.\par}{\pard \sa180 \li720 \fi0 Theirs.\par}"
        r"{\pard \sa180 \li0 \fi0 \f1 go()\par}}",
        "Mine.",
    ),
    ("a.pdf", pdf([*typeset(FIRST), "1 g", *typeset("Unseen words.", 121), "0 g", *typeset(SECOND, 144)]), TEXT),
    ("a.pdf", pdf(["0 0 0.5 rg 0 0 612 792 re f 1 g", *typeset(TEXT)]), TEXT),
    (
        "a.epub",
        zipped(
            {name.replace("book/", "My Book/"): text.replace('"book/', '"My%20Book/') for name, text in _EPUB.items()}
        ),
        TEXT,
    ),
]


@pytest.mark.parametrize(
    ("name", "contents", "expected"), CASES, ids=[f"{n}-{case[0]}" for n, case in enumerate(CASES)]
)
def test_document_gives_its_text(tmp_path, name, contents, expected):
    assert read_document(tmp_path, name, contents).strip() == expected


@pytest.mark.parametrize("name", ["Lee, Ann", "Ann [Tides]; Lee", "=?utf-8?q?L=C3=A9e=2C_Ann?=", "a@b.org"])
def test_unquoted_sender_name(tmp_path, name):
    file = write(tmp_path / "a.mbox", mbox(mail(f"{name} <A@example.org>", FIRST)))
    assert [writing.writer for writing in read_writings(file, "utf-8", pytest.fail)] == ["a@example.org"]


def test_base_install_refuses_a_charset_that_needs_the_extra(tmp_path):
    file = write(tmp_path / "a.eml", build_mail("iso-8859-1", "“café”", "cp1252"))
    script = "import sys; sys.modules['webencodings'] = None; from verifier.cli.main import main; sys.exit(main())"
    result = subprocess.run([sys.executable, "-c", script, "text", file], cwd=ROOT, capture_output=True)
    assert (result.returncode, b'pip install ".[documents]"' in result.stderr) == (2, True)


@pytest.mark.parametrize("title", ["Spring run", "Truth for run 2", "Answers, spring 2026\n", "Results;;\n;;", "Score"])
@pytest.mark.parametrize("rows", ["EN1 {}\nEN2 {}", "id,label\nEN1,{}\nEN2,{}", "EN1;{}\nEN2;{}"])
def test_truth_and_answers_accept_a_title(tmp_path, title, rows):
    truth = write(tmp_path / "truth.csv", f"{title}\n{rows.format('Y', 'N')}")
    answers = write(tmp_path / "answers.csv", f"{title}\n{rows.format(0.9, 0.2)}")
    assert read_truth(truth, "utf-8") == {"EN1": True, "EN2": False}
    assert read_answers(answers, "utf-8")[:2] == (["EN1", "EN2"], [0.9, 0.2])


@pytest.mark.parametrize("first_row", ["EN1 maybe", "EN1"])
def test_damaged_first_row_is_not_a_title(tmp_path, first_row):
    with pytest.raises(InputError, match="line 1"):
        read_truth(write(tmp_path / "truth.txt", f"{first_row}\nEN2 N"), "utf-8")


@given(st.sampled_from([*OCR_SAMPLES.items(), *(case[:2] for case in CASES)]), st.data())
def test_damaged_sample_is_read_or_refused(tmp_path_factory, sample, data):
    name, contents = sample
    damaged_contents = data.draw(damaged(contents if isinstance(contents, bytes) else contents.encode()))
    try:
        assert read_any(write(tmp_path_factory.getbasetemp() / name, damaged_contents), "utf-8", lambda _: None).strip()
    except InputError as error:
        assert name in str(error)
