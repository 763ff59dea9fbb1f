"""Page numbers and running heads in the middle of a text."""

from collections import defaultdict
from itertools import pairwise

from verifier.text.patterns import LETTER, any_of, lazy
from verifier.text.prose.cuts import Cut
from verifier.text.prose.lines import STOPS, Sheet
from verifier.text.prose.templates import LONGEST_LINE, form_of

_PAGE_WORD = any_of(
    "page seite página pagina pág p s sida side strona strana стр страница с σελίδα σελ blz oldal sivu sayfa صفحة"
)
PAGE = rf"(?i:\b{_PAGE_WORD}\.? ?\d{{1,4}}(?: ?(?:/|{LETTER}{{1,4}}) ?\d{{1,4}})?)|第 ?\d+ ?[页頁]"
PAGE_NUMBER = lazy(rf"\s*(?:{PAGE}|[-–—\[] ?\d{{1,4}} ?[-–—\]]|\d{{1,3}} ?(?:/|of) ?\d{{1,3}}|\[(?:Pg|Page) \w+\])")
_SHORTEST_PAGE = 700  # characters
_NARROWEST_PAGE = 50  # below this, a line that comes again is a refrain


def running_heads(sheet: Sheet) -> list[Cut]:
    """Page numbers, and short lines that come again, but for their numbers, a page apart."""
    lines = sheet.lines
    if len(lines) < 5 or not sheet.open_lines:
        return []
    has_repeats = sheet.width >= _NARROWEST_PAGE and _has_repeated_line(lines)
    if not has_repeats and not sheet.digits and "[P" not in sheet.text:
        return []
    places, found = defaultdict(list), []
    for index in range(len(lines)) if has_repeats else sheet.signed_indices:
        if 0 < len(line := lines[index]) <= LONGEST_LINE:
            signs = sheet.line_signs[index]
            if signs and len(line) < 30 and PAGE_NUMBER.fullmatch(line):
                found.append(index)
            places[form_of(line) if signs else line.strip()].append(index)
    for form, indices in places.items():
        if len(indices) > 1 and _is_running_head(sheet, form, indices):
            found += indices
    return [sheet.cut(index, index, "page header") for index in found]


def _has_repeated_line(lines: list[str]) -> bool:
    open_ended = [line for line in lines if 0 < len(line) <= LONGEST_LINE and line[-1] not in '.,;:!?"”']
    return len(set(open_ended)) < len(open_ended)


def _is_running_head(sheet: Sheet, form: str, indices: list[int]) -> bool:
    starts = [sheet.starts[index] for index in indices]
    if any(second - first < _SHORTEST_PAGE for first, second in pairwise(starts[: max(len(starts) - 1, 2)])):
        return False  # the last page may be short
    words = sheet.words(form)
    if "0" in form and len({sheet.lines[index] for index in indices}) > 1:
        if form.endswith(STOPS):  # it may be a diary's date
            return words.total > 4 and not sheet.is_sentence(form)
        return form == "0" or words.total > 2  # unlike "Chapter 2"
    if form.endswith((*STOPS, ",", ";", ":")) and ("0" not in form or sheet.is_sentence(form)):
        return False
    if words.total < 3 or ("0" not in form and sheet.width < _NARROWEST_PAGE):
        return False
    if not words.are_running:
        return len(indices) > 2 or sheet.is_wrapped
    # A refrain recurs too. A running head interrupts wrapped prose.
    return sheet.is_wrapped and (len(indices) > 2 or indices[0] < 2 or indices[-1] > len(sheet.lines) - 3)
