"""PDF, through PDFium: the lines of each page, with their places."""

import ctypes
import math
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from verifier import limits
from verifier.errors import InputError
from verifier.formats.documents.body import HIDDEN, Body
from verifier.formats.documents.pages import HYPHEN, RIGHT_TO_LEFT_LETTER, Line, Page, body_of
from verifier.formats.documents.pdf_visibility import remove_hidden_text
from verifier.formats.documents.source import Source

_LINE = re.compile(rf"[^\s{HYPHEN}][^\r\n{HYPHEN}]*{HYPHEN}?")
_STREAM = re.compile(rb"(?<!end)stream\r?\n")
_RIGHT_TO_LEFT = re.compile(rf"{RIGHT_TO_LEFT_LETTER}{{2,}}")
# Programs differ in whether they store a bracket's meaning or its shape, so its place beside the word decides.
_BACKWARD_BRACKET = re.compile(rf"(?<!\S)[)\]»](?={RIGHT_TO_LEFT_LETTER})|(?<={RIGHT_TO_LEFT_LETTER})[(\[«](?!\w)")
_MIRRORED = str.maketrans("()[]«»", ")(][»«")
_FEWEST_CHARACTERS = 100  # a scanned page may carry a stamp or a number as text


def read(source: Source) -> Iterator[Body]:
    data = source.data(limits.UNPACKED_BYTES)
    _require_small_streams(data, source)
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise InputError(f"{source.path} is encrypted; save a copy without a password") from None
        raise
    pages, hidden_texts, blank, characters = [], [], [], 0
    with closing(document):
        if len(document) > limits.PDF_PAGES:
            raise InputError(f"{source.path} is past the limit of {limits.PDF_PAGES:,} pages")
        for number in range(len(document)):
            with closing(document[number]) as page, closing(page.get_textpage()) as text:
                characters += (count := text.count_chars())
                limits.require_document_length(characters, source.path)
                visible_page, hidden_text = _page(page, text)
                pages.append(visible_page)
                hidden_texts.append(hidden_text)
                if not pages[-1].lines or (count < _FEWEST_CHARACTERS and _has_picture(page)):
                    blank.append(number + 1)
    if not any(page.lines for page in pages):
        raise InputError(f"{source.path} has no text in it; if it is a scan, run OCR on it first")
    if blank:
        source.warn(
            f"{source.path} has no text on {len(blank):,} of its {len(pages):,} pages, such as page {blank[0]}; "
            "if they are scans, run OCR on it first"
        )
    body = body_of(pages)
    body.add_paragraph(" ".join(hidden_texts), HIDDEN)
    yield body


def _require_small_streams(data: bytes, source: Source) -> None:
    """PDFium would unpack up to a gigabyte for each stream. It never unpacks pictures, so they do not count."""
    left, starts = limits.UNPACKED_BYTES, [found.end() for found in _STREAM.finditer(data)]
    for start, end in zip(starts, [*starts[1:], len(data)], strict=False):
        if re.search(rb"/Subtype\s*/Image", data[max(start - 1000, 0) : start].rpartition(b" obj")[2]):
            continue
        stream = data[start:end]
        with suppress(zlib.error):  # which ends the loop: a stream can be packed twice, or not at all
            while stream := zlib.decompressobj().decompress(stream, limits.PDF_STREAM_BYTES + 1):
                left -= len(stream)
                if left < 0 or len(stream) > limits.PDF_STREAM_BYTES:
                    raise InputError(
                        f"{source.path} unpacks past the limit of {limits.UNPACKED_BYTES:,} bytes, "
                        f"or {limits.PDF_STREAM_BYTES:,} in one stream"
                    )


def _has_picture(page: Any) -> bool:
    return any(page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]))


def _page(page: Any, text: Any) -> tuple[Page, str]:
    """Return the page, turned so that most of its text is upright, and its hidden text."""
    codes = (pdfium.FPDFText_GetUnicode(text.raw, index) for index in range(text.count_chars()))
    characters = "".join(HYPHEN if code == 2 else chr(code) if 0 < code < 0x110000 else " " for code in codes)
    characters, hidden_text = remove_hidden_text(page, text, characters)
    characters = _RIGHT_TO_LEFT.sub(lambda word: _in_reading_order(word, text), characters)
    characters = _BACKWARD_BRACKET.sub(lambda bracket: bracket[0].translate(_MIRRORED), characters)
    spans = [(found.start(), found[0].rstrip()) for found in _LINE.finditer(characters)]
    turns = [pdfium.FPDFText_GetCharAngle(text.raw, start) / (math.pi / 2) for start, _ in spans]
    weights = Counter[int]()
    for (_, string), turn in zip(spans, turns, strict=True):
        weights[round(turn) % 4] += len(string)
    upright = max(weights, key=weights.__getitem__, default=0)

    def placed(left: float, bottom: float, right: float, top: float) -> tuple[float, float, float, float]:
        for _ in range(upright):
            left, bottom, right, top = -top, left, -bottom, right
        return left, bottom, right, top

    _, foot, _, head = placed(*page.get_bbox())
    lines = []
    for (start, string), turn in zip(spans, turns, strict=True):
        marks = [start + at for at, character in enumerate(string) if not character.isspace()]
        first, last = (placed(*text.get_charbox(marks[end])) for end in (0, -1))
        # A drop capital or a footnote's number does not speak for its line.
        samples = {marks[len(marks) * quarter // 4] for quarter in (1, 2, 3)}
        sizes = sorted((_size(text, index), index) for index in samples)
        size, middle = sizes[len(sizes) // 2]
        baseline = placed(*_origin(text, middle) * 2)[1]
        is_aside = 0.3 < (turn - upright) % 4 < 3.7 or _is_artifact(text, middle)
        pointers = {  # raised numbers, which point to footnotes
            index
            for index in marks[1:]
            if characters[index].isdigit() and placed(*_origin(text, index) * 2)[1] > baseline + 0.2 * size
        }
        string = "".join(each for index, each in enumerate(string, start) if index not in pointers).rstrip()
        string = string.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        lines.append(Line(string, min(first[0], last[0]), max(first[2], last[2]), head - baseline, size, is_aside))
    return Page(head - foot, lines), hidden_text


def _in_reading_order(word: re.Match[str], text: Any) -> str:
    """The letters of a right-to-left word by their places.

    PDFium turns some such words round, and always the letters of one glyph, such as lam-alef.
    """
    angle = pdfium.FPDFText_GetCharAngle(text.raw, word.start())  # clockwise

    def place(index: int) -> tuple[float, int]:
        left, bottom, right, top = text.get_charbox(index)
        return (left + right) * round(math.cos(angle)) - (bottom + top) * round(math.sin(angle)), index

    return "".join(word.string[index] for index in sorted(range(*word.span()), key=place, reverse=True))


def _origin(text: Any, index: int) -> tuple[float, float]:
    x, y = ctypes.c_double(), ctypes.c_double()
    pdfium.FPDFText_GetCharOrigin(text.raw, index, x, y)
    return x.value, y.value


def _size(text: Any, index: int) -> float:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFText_GetMatrix(text.raw, index, matrix)
    return float(abs(pdfium.FPDFText_GetFontSize(text.raw, index)) * math.hypot(matrix.c, matrix.d))


def _is_artifact(text: Any, index: int) -> bool:
    """A tagged PDF marks its headers, footers and watermarks so."""
    owner = pdfium.FPDFText_GetTextObject(text.raw, index)
    name, length = (pdfium.FPDF_WCHAR * 16)(), ctypes.c_ulong()
    for number in range(pdfium.FPDFPageObj_CountMarks(owner)):
        pdfium.FPDFPageObjMark_GetName(pdfium.FPDFPageObj_GetMark(owner, number), name, ctypes.sizeof(name), length)
        if bytes(name)[: length.value] == "Artifact\0".encode("utf-16-le"):
            return True
    return False
