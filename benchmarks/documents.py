"""Write the same paragraphs in each supported file format, for timing the readers."""

import re
import textwrap
import zipfile
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path

_ODF = "urn:oasis:names:tc:opendocument:xmlns"


def write_documents(directory: Path, texts: Sequence[str]) -> list[Path]:
    paragraphs = [" ".join(re.sub(r"[^\w ,.;!?']|_", " ", text, flags=re.ASCII).split()) for text in texts]
    plain = "\n\n".join(paragraphs)
    tagged = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs)
    mail_headers = "From: a@example.org\nSubject: Notes\n\n"
    sources = {
        "txt": plain,
        "md": plain,
        "html": f"<!DOCTYPE html>{tagged}",
        "xml": f"<TEI><text><body>{tagged}</body></text></TEI>",
        "eml": mail_headers + plain,
        "mbox": "".join(
            f"From a@example.org Sat Jan  2 10:00:00 2027\n{mail_headers}{paragraph}\n\n" for paragraph in paragraphs
        ),
        "rtf": r"{\rtf1 " + r"\par ".join(paragraphs) + "}",
        "tex": rf"\begin{{document}}{plain}\end{{document}}",
        "srt": "".join(
            f"{n}\n00:00:01,000 --> 00:00:02,000\n{line}\n\n" for n, line in enumerate(textwrap.wrap(plain, 60), 1)
        ),
    }
    directory.mkdir(parents=True)
    for suffix, source in sources.items():
        (directory / f"a.{suffix}").write_text(source, "utf-8")
    body = tagged.replace("<p>", "<t:p>").replace("</p>", "</t:p>")
    namespaces = f'xmlns="{_ODF}:office:1.0" xmlns:t="{_ODF}:text:1.0"'
    _write_zip(
        directory / "a.odt",
        {"content.xml": f"<document-content {namespaces}><body><text>{body}</text></body></document-content>"},
    )
    item = '<item id="a" href="a.xhtml" media-type="application/xhtml+xml"/>'
    book = {
        "META-INF/container.xml": '<container><rootfiles><rootfile full-path="a.opf"/></rootfiles></container>',
        "a.opf": f'<package><manifest>{item}</manifest><spine><itemref idref="a"/></spine></package>',
        "a.xhtml": f"<html><body>{tagged}</body></html>",
    }
    _write_zip(directory / "a.epub", book)
    _write_docx(directory / "a.docx", paragraphs)
    _write_pdf(directory / "a.pdf", textwrap.wrap(plain, 80))
    return sorted(directory.iterdir())


def _write_zip(file: Path, members: Mapping[str, str]) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in members.items():
            archive.writestr(name, contents)


def _write_docx(file: Path, paragraphs: Sequence[str]) -> None:
    import docx

    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(str(file))


def _write_pdf(file: Path, lines: Sequence[str]) -> None:
    from matplotlib import rc_context
    from matplotlib.backends.backend_pdf import PdfPages
    from matplotlib.figure import Figure

    with rc_context({"pdf.use14corefonts": True}), PdfPages(file) as pages:
        for start in range(0, len(lines), 45):
            page = Figure((8.3, 11.7))
            page.text(0.12, 0.88, "\n".join(lines[start : start + 45]), va="top", weight="medium")
            pages.savefig(page)
