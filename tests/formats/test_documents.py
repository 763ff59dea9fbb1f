"""Each type of file gives its writer's running text, and says what else it held."""

import codecs
import io
import pickle
import subprocess
import sys

import pypdf
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.formats import samples
from tests.formats.samples import ARCHIVES, FIRST, LONG, SAMPLES, SECOND, TEXT, mail, mbox, paragraph, pdf, run, typeset
from tests.formats.test_damage import damaged
from tests.support import DISPUTED, EXAMPLES, KNOWN, ROOT, STRANGER, cli, write
from verifier import InputError, limits
from verifier.formats.documents.reading import read_any, read_writings
from verifier.problem import Document


@pytest.fixture
def read(tmp_path):
    def read(name, contents, encoding="utf-8"):
        return read_any(write(tmp_path / name, contents), encoding, read.warnings.append)

    read.warnings = []
    return read


def docx(*paragraphs):
    return samples.zipped(samples.docx_members("".join(paragraphs)))


def odt(text):
    return samples.zipped(samples.odt_members(text))


def check(known, questioned, *options):
    return cli("check", "--known", known, "--questioned", questioned, "--json", *options)


def test_a_document_reaches_a_worker_whole():
    sent = pickle.loads(pickle.dumps(Document("Mine.", [("block quotation", "Hers.")])))
    assert (sent, sent.left_out) == ("Mine.", (("block quotation", "Hers."),))


@pytest.mark.parametrize("name", SAMPLES)
def test_each_type_gives_the_text_and_no_more(read, name):
    contents, reasons = SAMPLES[name]
    document = read(name.upper(), contents)
    paragraphs = document.split("\n" if name.endswith(("srt", "vtt", "ass")) else "\n\n")
    assert [each.strip() for each in paragraphs] == [FIRST, SECOND]
    assert (sorted({reason for reason, _ in document.left_out}), read.warnings) == (reasons, [])


@pytest.mark.parametrize("name", [name for name, (contents, _) in SAMPLES.items() if isinstance(contents, str)])
def test_a_bom_and_crlf_make_no_difference(read, name):
    saved = codecs.BOM_UTF8 + SAMPLES[name][0].replace("\n", "\r\n").encode()
    assert read(name, saved).split() == TEXT.split()


@pytest.mark.parametrize(
    ("name", "contents", "text"),
    [
        ("a.html", "<meta charset=shift_jis><p>港の時計".encode("shift_jis"), "港の時計"),
        ("a.html", b"<meta http-equiv=Content-Type content='text/html; charset=ISO-8859-1'>\x93\xe9", "“é"),
        ("a.html", "<title>é</title><meta charset=utf-8><p>é", "é"),
        ("a.html", "<p>é".encode("utf-16"), "é"),
        ("a.xml", "<?xml version='1.0' encoding='koi8-r'?><p>часы</p>".encode("koi8-r"), "часы"),
        ("a.xml", "<!DOCTYPE p SYSTEM 'tei.dtd' [<!ENTITY t 'tide'>]><p>&t;&mdash;&amp;</p>", "tide—&"),
        ("a.rtf", rb"{\rtf1{\fonttbl{\f1\fcharset204 A;}}\f1\'f7" + b"\xe0 " + rb"\u955?\u-10179?\u-8704?}", "ча λ😀"),
        ("a.rtf", r"{\rtf1\deff0{\fonttbl{\f0 A;}{\f1\fcharset204 B;}}\f1\'e9\plain\'e9}", "йé"),
        ("a.rtf", r"{\rtf1{\fonttbl\f0 A;\f1\fcharset204 B;}\f1\'e9\plain\'e9\f0\'e9}", "йéé"),
        ("a.rtf", r"{\rtf1\ansi\ansicpg1251{\fonttbl{\f0\fcharset1 A;}}\f0\'e9}", "й"),
        ("a.rtf", r"{\rtf1\mac caf\'8e}", "café"),
        ("a.rtf", r"{\rtf1\mac\ansicpg10000 caf\'8e}", "café"),
        ("a.rtf", r"{\rtf1\pc caf\'82}", "café"),
        ("a.eml", b"Content-Type: text/plain; charset=koi8-r\n\n" + "часы".encode("koi8-r"), "часы"),
        ("a.eml", "Content-Type: text/plain; format=flowed; delsp=yes\n\nti \nde  \nturns", "tide turns"),
        ("a.html", "<ruby>港<rp>(<rt>みなと<rp>)</ruby>の時計", "港の時計"),
        ("a.html", "<div>Menu</div><div><main><p>Mine.</p></main>Also mine?<p>Advert</div>", "Mine.\n\nAlso mine?"),
        ("a.html", "<p>One line<br>and the next", "One line\nand the next"),
        ("a.xml", "<lg>\n<l>One <hi>line</hi></l>\n<l>and the next</l>\n</lg>", "One line\nand the next"),
        ("a.xml", "<a><b>One.</b><b>T<c>w</c>o.</b></a>", "One.\n\nTwo."),
        ("a.xml", "<p>a <app><rdg>low</rdg><lem>high</lem></app> tide</p>", "a high tide"),
        ("a.md", "It costs $5 or $6, snake_case, 2 * 3 * 4 \\#1", "It costs $5 or $6, snake_case, 2 * 3 * 4 #1"),
        ("a.tex", "``Yes''---so~$x^2$ it \\iffalse no \\fi\\odd{is}.", "“Yes”—so it is."),
        ("a.md", "So if x<a and y>b, <b>stop</b>.", "So if x<a and y>b, stop."),
        ("a.eml", "Content-Transfer-Encoding: base64 \n\ndGlkZQ==", "tide"),
        ("a.html", "<title>x</title><article><p>All of it mine.</p></article><p>Advert", "All of it mine."),
        ("a.html", "<p>All of it mine.</p><article><p>This too.</p></article>", "All of it mine.\n\nThis too."),
        ("a.html", f"<table><tr><td>Name<td>Ann<tr><td><p>{FIRST}<p>{FIRST}</table>", f"{FIRST}\n\n{FIRST}"),
        ("letter.1", "Plain.", "Plain."),
        ("To Mr. Hall", "Plain.", "Plain."),
    ],
)
def test_what_a_format_declares_or_marks(read, name, contents, text):
    assert read(name, contents).strip() == text


@pytest.mark.parametrize(("name", "start"), [("a.txt", ""), ("a.html", "<p>"), ("a.eml", "Subject: x\n\n")])
def test_a_file_that_declares_no_encoding_takes_the_given_one(read, name, start):
    assert read(name, f"{start}café".encode("cp1252"), "cp1252").strip() == "café"
    with pytest.raises(InputError, match="convert this file"):
        read(name, f"{start}café".encode("cp1252"))


def field(instruction, result):
    begin, separate, end = (f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end"))
    return f"{begin}<w:r><w:instrText>{instruction}</w:instrText></w:r>{separate}{result}{end}"


BOX = f"<w:txbxContent>{paragraph('Boxed.')}</w:txbxContent>"


@pytest.mark.parametrize(
    ("inside", "text"),
    [
        (f'{run("low")}<w:r><w:br w:type="page"/></w:r>{run("tide")}', "low\ntide"),
        (f"<w:r><w:ruby><w:rt>{run('みなと')}</w:rt><w:rubyBase>{run('港')}</w:rubyBase></w:ruby></w:r>", "港"),
        (
            f"<mc:AlternateContent><mc:Choice>{BOX}</mc:Choice><mc:Fallback>{BOX}</mc:Fallback></mc:AlternateContent>",
            "Boxed.",
        ),
        (field(" TOC \\o", field("PAGEREF", run("1")) + "</w:p><w:p>" + run("Tides 2")) + run("Mine."), "Mine."),
        (field("HYPERLINK x", run("Mine.")) + field("ADDIN ZOTERO_ITEM {}", run("(Hall)")), "Mine."),
        (run("Mine.", '<w:vanish w:val="0"/>') + run("No.", '<w:rStyle w:val="Secret"/>'), "Mine."),
        (f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>{run('Type here')}</w:sdt>{run('Mine.')}", "Mine."),
    ],
)
def test_the_parts_of_a_word_paragraph(read, inside, text):
    assert read("a.docx", docx(paragraph(inside))) == text


CHANGED = {
    "a.docx": docx(
        paragraph(
            f"{run('A ')}<w:del><w:r><w:delText>low</w:delText></w:r></w:del><w:ins>{run('neap')}</w:ins>{run(' tide')}"
        )
    ),
    "a.odt": odt(
        '<text:tracked-changes><text:changed-region text:id="d"><text:deletion><office:change-info>Ed'
        "</office:change-info><text:p>low</text:p></text:deletion></text:changed-region>"
        '<text:changed-region text:id="i"><text:insertion/></text:changed-region></text:tracked-changes>'
        '<text:p>A <text:change text:change-id="d"/><text:change-start text:change-id="i"/>neap'
        '<text:change-end text:change-id="i"/> tide</text:p>'
    ),
    "a.rtf": r"{\rtf1 A {\deleted low}{\revised neap} tide}",
}


@pytest.mark.parametrize("name", CHANGED)
def test_a_document_is_read_as_it_stood_before_its_tracked_changes(read, name):
    document = read(name, CHANGED[name])
    assert (document, document.left_out[0]) == ("A low tide", ("tracked insertion", "neap"))
    assert ["pending tracked changes" in warning for warning in read.warnings] == [True]


def test_a_warning_about_a_document_reaches_every_command(tmp_path):
    changed = docx(paragraph(run(DISPUTED) + f"<w:ins>{run('More.')}</w:ins>"))
    file, authors = write(tmp_path / "all" / "ann" / "a.docx", changed), EXAMPLES / "authors"
    write(tmp_path / "all" / "bob" / "a.txt", STRANGER)
    for command in (
        ("check", "--known", file, "--questioned", EXAMPLES / "stranger.txt"),
        ("rank", "--candidates", authors, "--questioned", file),
        ("rank", "--candidates", tmp_path / "all", "--questioned", EXAMPLES / "stranger.txt"),
        ("crossval", "-i", tmp_path / "all", "--method", "cng"),
        ("run", "-i", EXAMPLES / "corpus", "-o", tmp_path / "out", "--background", tmp_path / "all"),
    ):
        assert "pending tracked changes" in cli(*command).err


INDENTED = {
    "a.docx": docx(paragraph(FIRST * 3), paragraph(LONG, '<w:ind w:left="720"/>'), paragraph(FIRST)),
    "a.odt": odt(f'<text:p>{FIRST * 3}</text:p><text:p text:style-name="P2">{LONG}</text:p><text:p>{FIRST}</text:p>'),
    "a.rtf": rf"{{\rtf1 {FIRST * 3}\par\li720 {LONG}\par\pard {FIRST}}}".encode("cp1252"),
    "a.html": f"<p>{FIRST * 3}<p style='margin-left: .5in'>{LONG}<p>{FIRST}",
    "a.pdf": pdf([*typeset(f"{FIRST} " * 3), *typeset(LONG, 200, 108, width=42), *typeset(FIRST, 290)]),
}


@pytest.mark.parametrize("name", INDENTED)
def test_a_long_indented_paragraph_is_a_quotation(read, name):
    document = read(name, INDENTED[name])
    assert (document.count("ferry"), document.left_out[0]) == (4, ("block quotation", LONG.strip()))


@pytest.mark.parametrize("properties", ['<w:ind w:left="720" w:hanging="360"/>', '<w:numPr/><w:ind w:left="720"/>'])
def test_a_list_is_no_quotation(read, properties):
    assert LONG.strip() in read("a.docx", docx(paragraph(FIRST * 3), paragraph(LONG, properties)))


def test_a_table_that_only_lays_out_the_text_counts(read):
    table = f"<table><tr><td>Name<td>Ann<tr><td><p>{LONG}<p>Short.<blockquote>Theirs.</blockquote><p>{LONG}</table>"
    assert read("form.html", f"<p>Essay{table}").split("\n\n") == ["Essay", LONG.strip(), "Short.", LONG.strip()]
    assert "another person" not in read("rubric.html", f"<p>{FIRST * 5}{table}")


@pytest.mark.parametrize("leading", [14, 26])
@pytest.mark.parametrize(
    "margin",
    [
        [("Northern College | Essay One", 72, 44, 11), ("Candidate 12.", 72, 57, 11)],
        [("Handed in for marking, and not to be copied or shown to anyone.", 72, 752, 11)],
        [("Tides", 72, 722, 8), ("Page 1 of 1", 400, 722, 8)],
        [("7", 300, 600, 11)],
        [("1/2/27, 9:15 AM letter.html", 30, 22, 8), ("file:///letter.html 1/1", 30, 775, 8)],
        ["BT /F1 40 Tf 0.7 0.7 -0.7 0.7 200 200 Tm (DRAFT) Tj ET"],
        ["/Artifact BMC", ("Property of the harbour office", 72, 500, 11), "EMC"],
    ],
)
def test_the_margins_of_a_single_page(read, margin, leading):
    document = read("a.pdf", pdf([*margin, *typeset(f"{TEXT}\n\n{TEXT}", leading=leading)]))
    assert (document, document.left_out[0][0]) == (f"{TEXT}\n\n{TEXT}", "page margin")


@pytest.mark.parametrize("top", [40, 68, 84])
def test_running_text_near_the_edge_of_a_page_stays(read, top):
    lines = typeset(f"came at last.\n\n{TEXT}", top)
    assert read("a.pdf", pdf(lines)) == f"came at last.\n\n{TEXT}"


def test_pages_columns_hyphens_and_footnotes(read):
    def page(*lines):
        return [("Harbour Notes", 72, 70, 11), *((text, left, 84 + 14 * row, 11) for text, left, row in lines)]

    first = page(("A well-known boat, and an extra-", 72, 0), ("ordinary one, left the quay for", 72, 1))
    first += [("1", 212, 94, 7), ("1 As the timetable has it.", 72, 600, 8)]
    second = page(
        ("the island, where it was well-", 72, 0), ("known to all of those who had", 72, 1), ("waited.", 320, 0)
    )
    document = read("a.pdf", pdf(first, second, packed=True))
    assert document == (
        "A well-known boat, and an extraordinary one, left the quay for the island, "
        "where it was well-known to all of those who had waited."
    )
    assert ("note", "1 As the timetable has it.") in document.left_out


@pytest.mark.parametrize(
    ("matrix", "turn"), [("0 1 -1 0 700 0", 90), ("-1 0 0 -1 612 792", 180), ("0 -1 1 0 -180 792", 270)]
)
def test_a_page_on_its_side(read, matrix, turn):
    assert read("a.pdf", pdf([f"{matrix} cm", *typeset(TEXT, 250)], turn=turn)) == TEXT


def test_the_few_lines_of_a_last_page_stay(read):
    margins = [("Harbour Notes", 72, 46, 11), ("Not to be copied.", 72, 750, 11)]
    assert read("a.pdf", pdf([*margins, *typeset(TEXT)], [*margins, *typeset("It came.")])) == f"{TEXT}\n\nIt came."


@pytest.mark.parametrize("shown", ["bca (bca) bca", "bca )bca( bca"])
@pytest.mark.parametrize(("matrix", "turn"), [("1 0 0 1 0 0", 0), ("0 1 -1 0 700 0", 90)])
def test_arabic_keeps_its_ligatures_and_brackets(read, shown, matrix, turn):
    page = pdf([f"{matrix} cm", (shown, 72, 300, 11)], turn=turn, glyphs={"a": "س", "c": "لا", "b": "م"})
    assert read("a.pdf", page) == "سلام (سلام) سلام"


def test_pages_without_text_are_named(read):
    assert read("a.pdf", pdf(typeset(TEXT), [], [])) == TEXT
    assert ["no text on 2 of its 3 pages" in warning for warning in read.warnings] == [True]


def encrypted(password):
    writer, output = pypdf.PdfWriter(io.BytesIO(pdf(typeset(TEXT)))), io.BytesIO()
    writer.encrypt(password, "owner", algorithm="RC4-128")
    writer.write(output)
    return output.getvalue()


def test_a_pdf_that_opens_without_a_password_is_read(read):
    assert read("a.pdf", encrypted("")) == TEXT


def test_text_that_may_be_missing_or_mixed_gets_a_warning(read):
    read("a.tex", "Mine. \\input{other}")
    read("a.ass", SAMPLES["a.ass"][0].replace("Default,,", "Default,Ann,", 1).replace("Default,,", "Default,Bob,"))
    assert ["\\input{other}" in read.warnings[0], "2 speakers" in read.warnings[1]] == [True, True]


_ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
_DRM = {"META-INF/encryption.xml": '<e><CipherReference URI="book/a.xhtml"/></e>'}
REFUSED = [
    ("a.pdf", encrypted("secret"), "is encrypted"),
    ("a.pdf", pdf([]), "OCR"),
    ("a.pdf", "%PDF-1.4 no more", "damaged"),
    ("a.pdf", pdf([" " * 300_000], packed=True), "past the limit"),
    ("a.pdf", pdf(*[[]] * 4), "past the limit of 3 pages"),
    ("a.docx", "PK no more", "damaged"),
    ("a.docx", b"\xd0\xcf\x11\xe0", "password"),
    ("a.docx", docx(" " * 300_000), "past the limit"),
    ("a.odt", odt(" " * 300_000), "past the limit"),
    ("a.odt", samples.zipped({"META-INF/manifest.xml": "<encryption-data/>"}), "is encrypted"),
    ("a.epub", samples.zipped(ARCHIVES["a.epub"] | {"book/a.xhtml": " " * 300_000}), "past the limit"),
    ("a.epub", samples.zipped(ARCHIVES["a.epub"] | _DRM), "DRM"),
    ("a.xml", f'<!DOCTYPE a [<!ENTITY e0 "tide">{_ENTITIES}]><a>&e9;</a>', "expand past the limit"),
    ("a.xml", '<!DOCTYPE a [<!ENTITY e SYSTEM "other.txt">]><a>&e;</a>', "Entity 'e' not defined"),
    ("a.xml", "<a><b></a>", "line 1"),
    ("a.xml", "<svg><text>Tides</text></svg>", "is not read"),
    *(("a.xml", "<a>" * depth + "x" + "</a>" * depth, "nested past") for depth in (1100, 3000)),
    *(("a.html", "<div>" * depth + "x", "nested past") for depth in (1100, 3000)),
    ("a.html", b"<meta charset=utf-8>caf\xe9", "cannot be decoded as it declares"),
    ("a.html", "<blockquote>Theirs.</blockquote>", "no running text, only: block quotation"),
    ("a.rtf", "{\\rtf1" + "{" * 1100, "nested past"),
    ("a.rtf", "{\\rtf1 The ferry", "damaged"),
    ("a.md", "> " * 60 + "x", "nested past"),
    ("a.tex", "{" * 60 + "x" + "}" * 60, "nested past"),
    ("a.tex", "{" * 9000, "nested past"),
    ("a.eml", "".join(f"Content-Type: multipart/mixed; boundary=b{n}x\n\n--b{n}x\n" for n in range(60)), "nested past"),
    ("a.eml", "Content-Type: text/plain; charset=unheard-of\n\nx", "cannot be decoded"),
    ("a.ass", "{" * 6000, "a cue past the limit"),
    ("a.mbox", "Just a letter.", "not a mailbox"),
    ("a.srt", "Just a letter.", "not subtitles"),
    *(
        (name, "x" * 300_000, "past the limit")
        for name in ("a.html", "a.xml", "a.rtf", "a.eml", "a.md", "a.tex", "a.srt")
    ),
    *((name, "", "is empty") for name in SAMPLES),
    *((f"a.{suffix}", TEXT, f".{suffix} is not a type of document") for suffix in ("doc", "py", "xlsx", "7z")),
    ("a.json", TEXT, "line 1: not valid JSON"),
    ("a.json", '{"layers": 3}', "holds no messages"),
    ("a.csv", TEXT, 'no column named "text"'),
    ("a.txt", SAMPLES["a.rtf"][0], "under another name"),
]


@pytest.mark.parametrize(("name", "contents", "cause"), REFUSED, ids=[f"{name}-{cause}" for name, _, cause in REFUSED])
def test_a_document_that_cannot_be_read_is_named(tmp_path, monkeypatch, name, contents, cause):
    for limit in ("MARKUP_BYTES", "SOURCE_BYTES", "PDF_STREAM_BYTES"):
        monkeypatch.setattr(limits, limit, 200_000)
    monkeypatch.setattr(limits, "PDF_PAGES", 3)
    write(tmp_path / "other.txt", TEXT)
    done = check(EXAMPLES / "known", write(tmp_path / name, contents))
    assert (done.status, cause in done.err, name in done.err, done.out) == (2, True, True, "")


def test_a_base_install_reads_what_it_can_and_says_how_to_add_the_rest(tmp_path):
    names = ["a.txt", "a.md", "a.eml", "a.mbox", "a.docx", "a.pdf", "a.rtf", "a.tex", "a.ass", "a.html"]
    for name in names:
        write(tmp_path / name, SAMPLES[name][0])
    script = f"""
import pathlib, sys
sys.modules.update(dict.fromkeys("lxml markdown_it pypdfium2 striprtf pylatexenc pysubs2 webencodings".split()))
from verifier.formats.documents.batches import read_files
found = read_files([pathlib.Path(sys.argv[1], name) for name in {names}], "utf-8", print)
print(*(writing.file.name for writings in found for writing in writings))
"""
    output = subprocess.check_output([sys.executable, "-c", script, tmp_path], cwd=ROOT, encoding="utf-8")
    *warnings, found = output.splitlines()
    assert found == "a.txt a.eml a.mbox a.mbox"
    assert ['pip install ".[documents]"' in warning for warning in warnings] == [True] * 7


def test_each_message_of_a_mailbox_is_a_text(tmp_path):
    box = write(tmp_path / "a.mbox", mbox(*(mail("Ann <a@example.org>", text) for text in KNOWN)))
    assert (
        check(box, EXAMPLES / "disputed.txt").json["score"]
        == check(EXAMPLES / "known", EXAMPLES / "disputed.txt").json["score"]
    )
    mixed = write(tmp_path / "b.mbox", mbox(mail("a@example.org", DISPUTED), mail("b@example.org", STRANGER)))
    results = check(box, mixed, "--report", tmp_path / "r.html").json["results"]
    assert [(each["file"][-8:], each["verdict"]) for each in results] == [
        ("b.mbox#1", "same"),
        ("b.mbox#2", "different"),
    ]


@pytest.mark.parametrize(
    ("senders", "people"),
    [
        (["Ann Lee <a@example.org>", '"Lee, Ann B." <A@example.org>', "a@example.org"], 1),
        (["Ann <a@example.org>", "Ann <b@example.org>"], 2),
        (["Ann via Tides <list@example.org>", "Bob via Tides <list@example.org>"], 2),
        (["a@example.org", ""], 2),
    ],
)
def test_two_senders_are_never_one_known_author(tmp_path, senders, people):
    box = write(tmp_path / "a.mbox", mbox(*(mail(sender, f"{DISPUTED}\nFrom here on.") for sender in senders)))
    done = check(box, EXAMPLES / "stranger.txt")
    assert (done.status, "texts by 2 people" in done.err) == ((0, False) if people == 1 else (2, True))


def test_the_quoted_mail_in_one_message_does_not_hide_the_next(tmp_path):
    quoted = f"\n\n-----Original Message-----\nFrom: Bob\nSent: Monday\nTo: Ann\nSubject: Tides\n\n{STRANGER}"
    box = write(tmp_path / "a.mbox", mbox(*(mail("a@example.org", text + quoted) for text in KNOWN)))
    assert cli("text", box).out.split() == " ".join(KNOWN).split()


def test_a_bad_message_costs_only_itself(tmp_path):
    bad = mail("a@example.org", "x", "Content-Type: text/plain; charset=unheard-of\n")
    box, warnings = write(tmp_path / "a.mbox", mbox(bad, mail("a@example.org", ">From here."))), []
    assert [(each.part, each.text.strip()) for each in read_writings(box, "utf-8", warnings.append)] == [
        ("#2", "From here.")
    ]
    assert ["a.mbox#1 cannot be decoded" in warning for warning in warnings] == [True]


def test_a_tei_corpus_of_two_authors_is_not_one_text(read):
    def tei(author):
        header = f"<teiHeader><fileDesc><titleStmt><author>{author}</author></titleStmt></fileDesc></teiHeader>"
        return f"<TEI>{header}<text><p>{FIRST}</p></text></TEI>"

    with pytest.raises(InputError, match=r"2 people, such as Ann \(1\), Bob \(1\)"):
        read("a.xml", f"<teiCorpus>{tei('Ann')}{tei('Bob')}</teiCorpus>")


def is_read_or_refused(folder, name, data):
    try:
        return bool(read_any(write(folder / name, data), "utf-8", lambda _: None).strip())
    except InputError as error:
        return name in str(error)


def as_bytes(contents):
    return contents if isinstance(contents, bytes) else contents.encode()


@pytest.mark.parametrize("name", SAMPLES)
@given(st.data())
def test_damaged_documents(tmp_path_factory, name, data):
    assert is_read_or_refused(tmp_path_factory.getbasetemp(), name, data.draw(damaged(as_bytes(SAMPLES[name][0]))))


@pytest.mark.parametrize("name", ARCHIVES)
@given(st.data())
def test_damage_inside_an_archive(tmp_path_factory, name, data):
    member = data.draw(st.sampled_from(sorted(ARCHIVES[name])))
    members = ARCHIVES[name] | {member: data.draw(damaged(ARCHIVES[name][member].encode()))}
    assert is_read_or_refused(tmp_path_factory.getbasetemp(), name, samples.zipped(members))


placed = st.tuples(st.text("a-. 1B", min_size=1), st.integers(0, 600), st.integers(-20, 820), st.integers(0, 30))


@given(st.lists(st.lists(placed, max_size=8), max_size=3))
def test_lines_anywhere_on_a_page_are_no_damage(tmp_path_factory, pages):
    file = write(tmp_path_factory.getbasetemp() / "placed.pdf", pdf(typeset(TEXT, 300), *pages))
    assert "argued about" in " ".join(read_any(file, "utf-8", lambda _: None).split())
