"""Block quotations in plain text: set in from the prose around them, or introduced and put in quotation marks."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from verifier.text.patterns import lazy
from verifier.text.prose.cuts import Cut
from verifier.text.prose.lines import OPENING_QUOTES, STOPS, Sheet

_REASON = "block quotation"
_INDENTS = ("  ", "\t")
_COLONS = (":", "：")
_DIALOGUE_OPENERS = (*OPENING_QUOTES, "—", "–", "―", "--", "'")
_LIST_ITEM = lazy(r"\s*(?:[-*•+]|\(?\w{1,2}[.)])\s")
_QUOTED_PARAGRAPH = lazy(
    r'\n(?<=[:：]\n)\n?(["“„«‘「](?:[^"“”„«»「」\n]|\n(?!\n)){100,5000}+(?:["”“»」]|(?<=’))[.。]?'
    r"(?: ?[(\[][^()\n]{1,60}[)\]]\.?)?)(?=\n|$)"
)
_SOURCE_AT_END = lazy(r"\d[^()]{0,8}[)\]]\.?$")
_MIN_INDENTED_WORD_COUNT, _MIN_QUOTED_WORD_COUNT = 20, 30
_MAX_WRAP_WIDTH = 132


def block_quotations(sheet: Sheet) -> list[Cut]:
    """In fiction, speeches and letters are the writer's, so only a passage with a cited source is a quotation."""
    text, cuts = sheet.text, list[Cut]()
    if len(sheet.lines) < 2:
        return []
    if " " in sheet.openers or "\t" in sheet.openers:
        cuts += _find_indented_blocks(sheet)
    if any(map(sheet.closers.__contains__, _COLONS)) and any(map(sheet.openers.__contains__, OPENING_QUOTES)):
        matches = _QUOTED_PARAGRAPH.finditer(text)
        cuts += [
            Cut(*each.span(1), _REASON) for each in matches if sheet.words(each[1]).total >= _MIN_QUOTED_WORD_COUNT
        ]
    if cuts and _has_dialogue(sheet):
        return [cut for cut in cuts if _has_source(text[cut.start : cut.end])]
    return cuts


def _has_source(passage: str) -> bool:
    return bool(_SOURCE_AT_END.search(passage[-20:]))


def _has_dialogue(sheet: Sheet) -> bool:
    """Whether several paragraphs open with a quotation mark or a dash without being introduced by a colon."""
    pairs = pairwise(filter(None, sheet.lines))
    return sum(before.endswith(STOPS) and line.lstrip().startswith(_DIALOGUE_OPENERS) for before, line in pairs) > 1


def _find_indented_blocks(sheet: Sheet) -> Iterator[Cut]:
    """Indentation also marks a paragraph's first line, so a block must be introduced, cited or wrapped."""
    lines = sheet.lines
    flush = [line for line in lines if line and not line.startswith(_INDENTS)]
    if 4 * sum(map(len, flush)) < len(sheet.text) or _is_verse(flush):
        return
    runs = groupby(range(len(lines)), lambda index: lines[index].startswith(_INDENTS))
    blocks = [list(run) for is_indented, run in runs if is_indented]
    first_line_count = sum(len(indices) == 1 and lines[indices[0] - 1].endswith(STOPS) for indices in blocks)
    for indices in blocks:
        first, last = indices[0], indices[-1]
        block, before = lines[first : last + 1], sheet.neighbour(first, -1) or 0
        is_introduced, is_adjacent = lines[before].endswith(_COLONS), before == first - 1
        if _LIST_ITEM.match(block[0]) or (is_adjacent and not is_introduced):
            is_quotation = not _LIST_ITEM.match(block[0]) and _has_source(block[-1]) and lines[before].endswith(STOPS)
        elif first_line_count > 1:  # paragraphs are indented, so one that follows a colon is no exception
            is_quotation = _has_source(block[-1]) or (len(block) > 2 and _is_wrapped_paragraph(block))
        elif max(map(len, block)) > _MAX_WRAP_WIDTH:
            is_quotation = len(block) == 1 and (is_introduced or _has_source(block[0]))
        else:
            is_quotation = len(block) > 1 and (is_introduced or _is_wrapped_paragraph(block))
        if is_quotation and sheet.words(" ".join(block)).total >= _MIN_INDENTED_WORD_COUNT:
            yield sheet.cut(first, last, _REASON)


def _is_wrapped_paragraph(lines: list[str]) -> bool:
    """Whether `lines` have one indentation, and most of them break inside a sentence."""
    stripped = [line.lstrip() for line in lines]
    indent_widths = {len(line) - len(content) for line, content in zip(lines, stripped, strict=True)}
    continuation_count = sum(not line[0].isupper() and not line.startswith(_DIALOGUE_OPENERS) for line in stripped[1:])
    return len(indent_widths) == 1 and 2 * continuation_count >= len(lines) - 1 and not _is_verse(stripped)


def _is_verse(lines: list[str]) -> bool:
    """Its lines are short, or nearly all open with a capital."""
    longest = sorted(map(len, lines))[len(lines) * 3 // 4]
    return longest < (50 if " " in lines[0] or lines[0].isascii() else 25) or (
        longest < 80 and 10 * sum(line[0].isupper() for line in lines) > 8 * len(lines) > 40
    )
