"""One short text in every format, among things that are not its writer's. A model wrote all of it."""

import base64
import io
import zipfile

FIRST = "The ferry was late again, and the café had shut, so we stood under the clock and argued about the tide."
SECOND = "Nobody won. By the time it came, we had forgotten which of us had said that x < y & which had denied it."
TEXT = f"{FIRST}\n\n{SECOND}"
ESCAPED = SECOND.replace("&", "&amp;").replace("<", "&lt;")
LONG = "These are the words of another person, who goes on for long enough to fill several lines of a page. " * 2
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
STRICT_WORD = "http://purl.oclc.org/ooxml/wordprocessingml/main"


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, contents in members.items():
            archive.writestr(zipfile.ZipInfo(name), contents, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(text, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{text if text.startswith('<') else run(text)}</w:p>"


def docx_members(body, namespace=WORD):
    def relations(**targets):
        links = "".join(f'<Relationship Type="x/{kind}" Target="{name}"/>' for kind, name in targets.items())
        return f"<Relationships>{links}</Relationships>"

    styles = (
        '<w:style w:styleId="Zitat"><w:name w:val="Quote"/></w:style>'
        '<w:style w:styleId="Mine"><w:name w:val="Mine"/><w:basedOn w:val="Zitat"/></w:style>'
        '<w:style w:styleId="Loop"><w:name w:val="Loop"/><w:basedOn w:val="Loop"/></w:style>'
        '<w:style w:styleId="Secret"><w:name w:val="Secret"/><w:rPr><w:vanish/></w:rPr></w:style>'
    )
    return {
        "_rels/.rels": relations(officeDocument="/word/main.xml"),
        "word/_rels/main.xml.rels": relations(styles="styles.xml", header="header1.xml"),
        "word/main.xml": f'<w:document xmlns:w="{namespace}" xmlns:mc="mc"><w:body>{body}</w:body></w:document>',
        "word/styles.xml": f'<w:styles xmlns:w="{namespace}">{styles}</w:styles>',
        "word/header1.xml": f'<w:hdr xmlns:w="{namespace}">{paragraph("Harbour Notes")}</w:hdr>',
    }


def odt_members(text):
    spaces = " ".join(f'xmlns:{name}="{name}"' for name in ("office", "text", "style", "table", "fo"))
    styles = (
        '<style:style style:name="Quotations"/><style:style style:name="P1" style:parent-style-name="Quotations"/>'
        '<style:style style:name="T1"><style:text-properties text:display="none"/></style:style>'
        '<style:style style:name="P2"><style:paragraph-properties fo:margin-left="1.27cm"/></style:style>'
    )
    content = f"<office:automatic-styles>{styles}</office:automatic-styles><office:body><office:text>{text}"
    return {"content.xml": f"<office:document {spaces}>{content}</office:text></office:body></office:document>"}


def epub_members():
    def chapter(body):
        doctype = '<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.1//EN" "xhtml11.dtd">'
        return f'{doctype}<html xmlns="h" xmlns:epub="e"><head><title/></head><body>{body}</body></html>'

    files = {"title": "t.xhtml", "two": "a.xhtml", "one": "z%20z.xhtml"}
    items = "".join(f'<item id="{id}" href="{f}" media-type="application/xhtml+xml"/>' for id, f in files.items())
    spine = "".join(f'<itemref idref="{id}"/>' for id in ("title", "one", "two"))
    guide = '<guide><reference type="title-page" href="t.xhtml"/></guide>'
    return {
        "META-INF/container.xml": '<container><rootfile full-path="book/p.opf"/></container>',
        "book/p.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine>{guide}</package>",
        "book/t.xhtml": chapter("<p>Harbour Press</p>"),
        "book/a.xhtml": f"<p>{ESCAPED}<br><p epub:type=footnote>A note.",
        "book/z z.xhtml": chapter(f"<p>{FIRST.replace('é', '&eacute;')}</p><blockquote>Theirs.</blockquote>"),
    }


def pdf(*pages, packed=False, turn=0, glyphs=None):
    """Each page is a list of (text, left, depth, size), or raw operators. `glyphs` gives letters other meanings."""
    import pypdf
    from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

    def dictionary(**entries):
        names = {key: NameObject(value) if isinstance(value, str) else value for key, value in entries.items()}
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in names.items()})

    def shown(text, left, depth, size):
        return f"BT /F1 {size} Tf {left} {792 - depth} Td <{text.encode('cp1252', 'replace').hex()}> Tj ET"

    writer, output = pypdf.PdfWriter(), io.BytesIO()
    font = dictionary(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica", Encoding="/WinAnsiEncoding")
    if glyphs:
        entries = " ".join(f"<{ord(code):02x}> <{text.encode('utf-16-be').hex()}>" for code, text in glyphs.items())
        meanings = DecodedStreamObject()
        meanings.set_data(f"begincmap {len(glyphs)} beginbfchar {entries} endbfchar endcmap".encode())
        font[NameObject("/ToUnicode")] = writer._add_object(meanings)
    for lines in pages:
        page, stream = writer.add_blank_page(612, 792).rotate(turn), DecodedStreamObject()
        stream.set_data("\n".join(line if isinstance(line, str) else shown(*line) for line in lines).encode())
        page[NameObject("/Resources")] = dictionary(Font=dictionary(F1=font))
        page.replace_contents(stream.flate_encode() if packed else stream)
    writer.write(output)
    return output.getvalue()


def typeset(text, top=84, left=72, leading=14, width=50):
    import textwrap

    lines = []
    for block in text.split("\n\n"):
        for line in textwrap.wrap(block, width):
            lines.append((line, left, top, 11))
            top += leading
        top += 9
    return lines


def mail(sender, text, headers=""):
    return f"From: {sender}\nSubject: Tides\n{headers}\n{text}\n"


def mbox(*messages):
    return "\n".join(f"From x@example.org Sat Jan  2 10:00:00 2027\n{message}" for message in messages)


_DOCX = (
    paragraph(run(FIRST) + run("Unseen.", "<w:vanish/>"))
    + paragraph("Theirs.", '<w:pStyle w:val="Mine"/>')
    + f"<w:tbl><w:tr><w:tc>{paragraph('12')}</w:tc></w:tr></w:tbl>"
    + paragraph(ESCAPED, '<w:pStyle w:val="Loop"/>')
)
_ODT = (
    f'<text:p>{FIRST}<text:span text:style-name="T1">Unseen.</text:span></text:p>'
    '<text:p text:style-name="P1">Theirs.</text:p>'
    f"<text:p>{ESCAPED[:6]}<text:note><text:note-citation>1</text:note-citation><text:note-body><text:p>A note."
    f"</text:p></text:note-body></text:note><text:s/>{ESCAPED[7:]}</text:p>"
)
_HTML = (
    "<!DOCTYPE html><title>Tides</title><style>p { margin: 0 }</style><nav>Home</nav><script>if (a < b) go()</script>"
    f"<p>{FIRST.replace('late', '<em>late</em>')}<span hidden>Unseen.</span><!-- no -->"
    f"<blockquote><p>Theirs.</blockquote><p>{ESCAPED}"
)
_MIME = (
    '--a\nContent-Type: multipart/alternative; boundary="b"\n\n'
    "--b\nContent-Type: text/plain; charset=iso-8859-1\nContent-Transfer-Encoding: base64\n\n"
    f"{base64.encodebytes(TEXT.encode('latin-1')).decode()}\n--b\nContent-Type: text/html\n\n<p>Again.</p>\n--b--\n"
    "--a\nContent-Type: text/plain\nContent-Disposition: attachment; filename=times.txt\n\nTheirs.\n"
    f"--a\nContent-Type: message/rfc822\n\n{mail('b@example.org', 'Theirs.')}\n--a--"
)
_QUOTED, _HIDDEN, _NOTE = "block quotation", "hidden text", "note"

ARCHIVES = {"a.docx": docx_members(_DOCX), "a.odt": odt_members(_ODT), "a.epub": epub_members()}
# Each file, with the reasons for what it leaves out.
SAMPLES = {
    "a.txt": (TEXT, []),
    "a.md": (
        f"---\nby: me\n---\n{FIRST.replace('ferry', '[*ferry*][1]')}[^n]\n\n> Theirs.\n\n```\ngo()\n```\n\n"
        f"| a |\n|---|\n| 1 |\n\n{SECOND}\n\n[1]: https://example.org\n[^n]: A note.\n\n<!-- no -->\n",
        [_QUOTED, "code", _NOTE, "table"],
    ),
    "a.docx": (zipped(ARCHIVES["a.docx"]), [_QUOTED, _HIDDEN, "page margin", "table"]),
    "strict.docx": (zipped(docx_members(_DOCX, STRICT_WORD)), [_QUOTED, _HIDDEN, "page margin", "table"]),
    "a.odt": (zipped(ARCHIVES["a.odt"]), [_QUOTED, _HIDDEN, _NOTE]),
    "a.fodt": (ARCHIVES["a.odt"]["content.xml"], [_QUOTED, _HIDDEN, _NOTE]),
    "a.epub": (zipped(ARCHIVES["a.epub"]), [_QUOTED, "front or back matter", _NOTE]),
    "a.html": (_HTML, [_QUOTED, _HIDDEN, "navigation or site matter"]),
    "a.xml": (
        '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><title>Tides</title></teiHeader><text><body>'
        f"<p><s>{FIRST[:6]}\n<lb break='no'/>{FIRST[6:]}</s><note>A note.</note></p><quote>Theirs.</quote>"
        f"<p><choice>\n<corr>No one</corr>\n<sic>Nobody</sic>\n</choice>{ESCAPED[6:]}</p></body></text></TEI>",
        [_QUOTED, "editorial matter", "front or back matter", _NOTE],
    ),
    "a.rtf": (
        r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Plain;}{\f1\fcharset204 Other;}}{\stylesheet{Normal;}{\s2 Quote;}}"
        r"{\header Harbour Notes\par}\f0 "
        + FIRST.replace("é", r"\'e9").replace("ferry", r'{\field{\*\fldinst HYPERLINK "x"}{\fldrslt ferry}}')
        + r"{\v Unseen.}{\pict\bin2 }}}\par\pard\s2 Theirs.\par\pard\intbl 12\cell\row\pard "
        + SECOND
        + r"{\footnote A note.\par}\par}",
        [_QUOTED, _HIDDEN, _NOTE, "page margin", "table"],
    ),
    "a.tex": (
        "\\documentclass{article}\\title{Tides}\n\\begin{document}\\maketitle\\def\\x{Unseen}\n"
        + FIRST.replace("é", r"\'e").replace("ferry", r"\href{x}{\emph{ferry}}").replace(", so", ",\nso")
        + "\\footnote{A note.} % no\n\n\\begin{quote}Theirs.\\end{quote}\\begin{lstlisting}{ $\\end{lstlisting}\n"
        + SECOND.replace("&", r"\&").replace("<", r"\textless{}")
        + "\\cite[p.~2]{key}\n\\end{document}\nAfter.",
        [_QUOTED, "citation", "code", "comment", _NOTE],
    ),
    "a.pdf": (
        pdf([("Harbour Notes, issue 4", 72, 46, 11), *typeset(TEXT), ("Not to be copied.", 72, 750, 11)]),
        ["page margin"],
    ),
    "a.eml": (
        mail("a@example.org", _MIME, 'Content-Type: multipart/mixed; boundary="a"\n'),
        ["attachment", "forwarded mail", "mail header"],
    ),
    "html.eml": (
        mail("a@example.org", _HTML, "Content-Type: text/html; charset=utf-8\n"),
        [_QUOTED, _HIDDEN, "mail header", "navigation or site matter"],
    ),
    "a.mbox": (mbox(mail("Ann <a@example.org>", FIRST), mail("A@example.org", SECOND)), ["mail header"]),
    "a.srt": (
        f"1\n00:00:01,000 --> 00:00:02,000\n<i>{FIRST}</i>\n\n2\n00:00:03,000 --> 00:00:04,000\n[horn] {SECOND}\n",
        ["sound description"],
    ),
    "a.vtt": (
        f"WEBVTT\n\n00:01.000 --> 00:02.000 line:0\n<v Ann>{FIRST}\n\nNOTE no\n\n"
        f"second cue\n00:03.000 --> 00:04.000\n{FIRST}\n<00:03.500>{ESCAPED}\n",
        [],
    ),
    "a.ass": (
        "[Script Info]\n[V4+ Styles]\n[Events]\n"
        + "".join(f"Dialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,{{\\i1}}{line}\n" for line in (FIRST, SECOND)),
        [],
    ),
}
