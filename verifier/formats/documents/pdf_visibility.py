"""Find the text of a PDF page that a reader cannot see."""

import ctypes
from functools import cache
from typing import Any

import pypdfium2.raw as pdfium

_MIN_WHITE_LEVEL = 250  # of 255, in each channel
_UNSTROKED_MODES = (pdfium.FPDF_TEXTRENDERMODE_FILL, pdfium.FPDF_TEXTRENDERMODE_FILL_CLIP)
_GRAPHIC_TYPES = (pdfium.FPDF_PAGEOBJ_PATH, pdfium.FPDF_PAGEOBJ_IMAGE, pdfium.FPDF_PAGEOBJ_SHADING)
_MAX_BACKDROP_COUNT = 200  # the largest are tested

type _Box = tuple[float, float, float, float]  # left, bottom, right, top


def remove_hidden_text(page: Any, text_page: Any, characters: str) -> tuple[str, str]:
    """Return `characters` with the hidden ones replaced by spaces, and the hidden text.

    Text is hidden if it is white or transparent and has no backdrop. So white text on a filled shape counts,
    as does the invisible OCR layer of a scan.
    """
    backdrops = cache(lambda: _list_backdrops(page))
    is_blank_by_address: dict[int | None, bool] = {}
    visible, hidden = list(characters), list[str]()
    for index, character in enumerate(characters):
        if character.isspace():
            hidden += " " * (bool(hidden) and hidden[-1] != " ")
            continue
        text_object = pdfium.FPDFText_GetTextObject(text_page.raw, index)
        address = ctypes.cast(text_object, ctypes.c_void_p).value
        if address not in is_blank_by_address:
            is_blank = _is_blank(text_object) and pdfium.FPDFTextObj_GetTextRenderMode(text_object) in _UNSTROKED_MODES
            is_blank_by_address[address] = is_blank
        if is_blank_by_address[address] and not _has_backdrop(text_page.get_charbox(index), backdrops()):
            hidden.append(character)
            visible[index] = " "
    return "".join(visible), "".join(hidden).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _is_blank(page_object: Any) -> bool:
    """Return whether the fill colour is white or fully transparent."""
    channels = [ctypes.c_uint() for _ in range(4)]
    if not pdfium.FPDFPageObj_GetFillColor(page_object, *channels):
        return False
    *colour, alpha = (channel.value for channel in channels)
    return alpha == 0 or min(colour) >= _MIN_WHITE_LEVEL


def _list_backdrops(page: Any) -> list[_Box]:
    """Return the bounds of the images and coloured shapes. Inside a form, those of the outermost form stand in."""
    boxes, outer_bounds = set[_Box](), (0.0, 0.0, 0.0, 0.0)
    for page_object in page.get_objects():
        if page_object.level == 0:
            outer_bounds = page_object.get_bounds()
        if page_object.type in _GRAPHIC_TYPES and (
            page_object.type != pdfium.FPDF_PAGEOBJ_PATH or _is_filled(page_object)
        ):
            boxes.add(outer_bounds)
    return sorted(boxes, key=lambda box: (box[0] - box[2]) * (box[3] - box[1]))[:_MAX_BACKDROP_COUNT]


def _is_filled(path: Any) -> bool:
    fill_mode, is_stroked = ctypes.c_int(), ctypes.c_int()
    pdfium.FPDFPath_GetDrawMode(path.raw, fill_mode, is_stroked)
    return fill_mode.value != pdfium.FPDF_FILLMODE_NONE and not _is_blank(path.raw)


def _has_backdrop(box: _Box, backdrops: list[_Box]) -> bool:
    x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    return any(left <= x <= right and bottom <= y <= top for left, bottom, right, top in backdrops)
