"""Reference lists. An entry is known by its parts, which all styles share, and not by their order."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise

from verifier.text.patterns import LETTER, UNSPACED, UPPER, YEAR, GuardedPattern, any_of, lazy
from verifier.text.prose.cuts import Cut
from verifier.text.prose.lines import Sheet

_PARTICLE = r"(?:(?:[vV][ao]n|[dD][aeiu]|der|den|la|le|al|el)[ -]){0,2}"
_NAME = rf"{_PARTICLE}{UPPER}[\w'’-]{{1,25}}"
_INITIAL = rf"{UPPER}\.[ -]?"
_CASELESS_NAME = rf"(?:[{UNSPACED}가-힣・]{{2,8}}|[\u0590-\u06ff]{{2,12}}(?: [\u0590-\u06ff]{{1,12}}){{0,2}})"
_LABEL = r"(?:\[\w{1,8}\]\s*|\(?\d{1,3}[.)-]?\s+|[-•*–]\s+)"
_SURE_AUTHOR = (
    rf"(?:{_NAME}(?: {_NAME})?,?\s(?:{_INITIAL}){{1,3}}(?!\w*\s[a-z]{{3}}\w*\s[a-z]{{2}}\w*\s[a-z])"
    rf"|{_NAME} {UPPER}{{1,3}}(?:[,.:]| \()|(?:{_INITIAL}){{1,3}}{_NAME}(?:[,.:]| and| et| &| \()|—{{1,3}}[.,]"
    rf"|-{{3}}\.)"
)
_LIKELY_AUTHOR = (
    rf"(?:{_NAME}(?:,?\s(?:{_NAME}|{UPPER}\.)){{1,3}}(?:[,.:;/]|\s\(|\s\d|\s(?:and|&|et)\s)"
    rf"|{_CASELESS_NAME} ?[,.，．、،:：(（『「《])"
)
_SURE_HEAD, _LIKELY_HEAD = lazy(rf"\s*{_LABEL}?{_SURE_AUTHOR}"), lazy(rf"\s*{_LABEL}?{_LIKELY_AUTHOR}")
_LABELLED = lazy(rf"\s*{_LABEL}")
_HEADINGS = any_of(
    """references? reference~list bibliogra\\w+ works~cited works~consulted literature~cited sources notes endnotes
    footnotes further~reading literatur\\w* quellen\\w* références(?:~bibliographiques)? ouvrages~cités
    refer[eê]ncias(?:~bibliográficas)? obras~citadas fuentes riferimenti(?:~bibliografici)? referenties bronnen\\w*
    referenser källor litteratur\\w* kilder referanser lähteet kaynak(?:ça|lar) irodalom\\w* piśmiennictwo
    (?:список~)?(?:использованной~)?л[иі]тератур[аыи] библиография источники βιβλιογραφία αναφορές 参考文献 參考文獻
    引用文献 참고\\s?문헌 المراجع المصادر منابع ביבליוגרפיה מקורות"""
)
_PLAIN_HEADINGS = ("references", "bibliography", "works cited", "sources", "literatur", "bibliographie", "bibliografía")
_HEADING = lazy(rf"(?i)\s*(?:\d+\.? )?{_HEADINGS}\s?[:：.]?\s*")
# Inside a paragraph, an entry starts after the end of a sentence. Matching that end first makes the search quick.
_NAMED_ENTRY = (
    rf"{_SURE_AUTHOR}|{_NAME}, {_NAME}(?: {UPPER})?(?:[.,:] | \()|{UPPER}{{3,25}} {_NAME},"
    rf"|{_NAME}, {_NAME} {YEAR}|{_NAME} {_NAME}(?:(?:,| and) {_NAME} {_NAME}){{0,5}}\. {YEAR}"
    rf"|{_CASELESS_NAME} ?[（(]{YEAR}"
)
_ENTRY_IN_LINE = lazy(
    r"[ 。](?:(?<=[.!?。\"”’:] )|(?<=。)|(?=[^\u0590-\uffff])(?![a-zа-я]{4}))(?:"
    rf"(?:(?<=[.!?。\"”’] )|(?<=。))(?=(?i:{_HEADINGS})[:：]?\s(?![a-z])|\[\d+\]|(?<![Nn]o\. )\d\d?\. {UPPER}"
    rf"|{_NAME}, {_INITIAL})"
    rf"|(?:(?<=[\w)\] ]{{2}}[.!?。] )|(?<=[.!?][\"”’] )|(?<=\w\w: )|(?<=。))(?={_NAMED_ENTRY})"
    rf"|(?<=[^\W\d]{{5}} )(?=(?:\[1\] |{_NAME}, {_INITIAL})))"
)
_LEADING_HEADING = lazy(rf"(?i)\s*{_HEADINGS}[:：]?\s+")
_YEARS = lazy(YEAR)
_SIGN_OF_YEAR = lazy(r"(?:1[5-9]|20)\d\d")
# A year after a mark, or one that ends a line or comes before figures. Opening with a digit makes the search quick.
_SET_OFF = (
    r"(?<!\d{5})(?:(?<=[(（,，.．;]....)"
    r"|(?<=[,.;:–—،\n]\s....)|(?<=[,.]\n....)|(?=\.?(?:\n|$)|[;:)]|[,.] (?:\d|[pS]p?\.)))"
)
_CENTURIES = {"1": lazy(rf"1[5-9]\d\d(?!\d){_SET_OFF}"), "2": lazy(rf"20\d\d(?!\d){_SET_OFF}")}
_YEAR_AFTER_AUTHORS = lazy(
    rf"[^\d]{{3,160}}?(?:[(（]{YEAR}[a-z]?(?:,[^()]{{3,20}})?[)）]|[.,，．]\s?{YEAR}[a-z]?(?=[.,:，．]))\s?"
    rf"(?:[.,:，．『「《\"“‘']|{UPPER})"
)
_DATED_END = lazy(rf"{YEAR}[a-z年]?[)）]?(?:[\d\s.,:;()–—，．：-]|pp?\.|[SsСсP]\.|Print|Web|頁|页)*+$")
_PARTS: list[GuardedPattern | re.Pattern[str]] = [
    GuardedPattern(  # pages
        r"\d\s?[-–]\s?\d+[.)．]|\b(?:pp?|[SsСсσ]|blz|págs?|str|σσ|σελ)\.\s?\d|\d\s[pсs]\.|\d[頁页]|ص\.? ?\d",
        guard=r"\d(?:[.)．頁页]|\s[pсs]\.|(?<=[.ص]\d)|(?<=[.ص]\s\d))",
    ),
    GuardedPattern(  # volume
        r"\d\s?\(\d[\d–-]{0,4}\)|\d;\s?\d|\d:\s?\d|(?i:\b(?:vol|no|nr|bd|jg|núm|issue)\b\.?\s?\d)|№|\d[巻卷号期권]",
        guard=r"[\d№]",
    ),
    GuardedPattern(
        r"(?i)\bdoi\b|isbn|arxiv|https?://|www\.|\s//\s|\[[A-Z]{1,2}(?:/OL)?\]|retrieved|accessed",
        guard=r"[/\[DNVWdnvw](?i:(?<=[/\[])|(?<=d)oi|(?<=isbn)|(?<=xiv)|(?<=w)ww|(?<=[vs]ed))",
    ),
    GuardedPattern(  # place
        rf"[.,)(—–]\s?{UPPER}[\w.]{{1,20}}(?: {UPPER}\w+)?(?:, {UPPER}{{2}})?\s?:\s{UPPER}"
        rf"|[.．。]\s?[{UNSPACED}]{{2,3}}[:：]",
        guard="[:：]",
    ),
    lazy(  # a publisher or editor. Each alternative starts with a literal, so `re` scans for their first letters.
        any_of(
            r"""Press Publish Verlag Édition Edition Editor Edizioni Uitgever F[oö]rlag f[oö]rlag Books Journal Review
            Revue Revista Rivista Zeitschrift Tijdschrift Quarterly Proc\b Proceedings Trans\. Univ Изд Вестник Εκδόσεις
            出版 学报 書店 書房 학회 دار\s مجلة E(?<!\wE)ds?\. e(?<!\we)ds?\. H(?<!\wH)(?:rsg|g\.) et~al\b
            I(?<!\wI)(?:n:|bid)"""
        )
    ),
    GuardedPattern(  # a title in quotation marks
        r"[,.]\s[\"“‘'«„][^\"“”]{8,200}(?:[,.][\"”’'»“]|[\"”’'»“][,.])\s|[『《「].{2,60}[』》」]",
        guard="[\"“‘'«„『《「]",
    ),
]
_YEAR_CONTEXT = GuardedPattern(
    rf"(?:(?<![^\s(])({LETTER}{{1,20}}+)\s)?{YEAR}(?=(?:,?\s({LETTER}{{1,20}}+)\s{LETTER})?)", guard=YEAR
)
_LAST_SENTENCE = lazy(r"[.!?][\"”’]?\s(?!.*[.!?][\"”’]?\s)")
_MARK = lazy(r"[,.:;(،，．、（：]")
_LONG_CLAUSE = lazy(rf"(?:\s(?!{UPPER}){LETTER}++,?(?=\s)){{16}}")
_REACH = 600  # characters: no entry is longer
_SURE, _LIKELY = 5, 3


def reference_lists(sheet: Sheet) -> list[Cut]:
    years = set(_SIGN_OF_YEAR.findall(sheet.signs)) if sheet.digits >= 4 else set()
    regions = _regions(sheet, years) if years else []
    if not regions and sheet.open_lines:  # a short list without dates
        ending = [line for line in sheet.lines[-25:-1] if 6 < len(line) < 22]
        if heading := next((line for line in ending if line.rstrip(":").lower() in _PLAIN_HEADINGS), None):
            regions = [(sheet.text.rfind(f"{heading}\n"), len(sheet.text))]
    return [cut for first, last in regions for cut in _entries(sheet, first, last)]


def _regions(sheet: Sheet, years: set[str]) -> list[tuple[int, int]]:
    """The stretches around years that stand among much punctuation, and not in a phrase like "in 1990"."""
    text, regions = sheet.text, list[tuple[int, int]]()
    patterns = [_YEARS] if sheet.has_other_digits else [_CENTURIES[digit] for digit in {year[0] for year in years}]
    for at in sorted(year.start() for pattern in patterns for year in pattern.finditer(text)):
        near = text[max(at - 100, 0) : at + 100]
        stops = near.count(".") + near.count("．")
        if (
            stops >= 3
            or (stops + near.count(",") >= 3 and "\n" in near)
            or near.count("،") > 3
            or "『" in near
            or "《" in near
        ):
            start = regions.pop()[0] if regions and regions[-1][1] >= at - _REACH else max(at - _REACH, 0)
            regions.append((start, min(at + _REACH, len(text))))
    return regions


def _entries(sheet: Sheet, first: int, last: int) -> Iterator[Cut]:
    """A sure entry goes alone. A likely one goes next to another or below a heading, and a doubtful one in a list."""
    text = sheet.text
    spans = [(start, end) for start, end in pairwise(_edges(sheet, first, last)) if text[start:end].strip()]
    units = [text[start:end].strip() for start, end in spans]
    is_heading = [bool(_HEADING.fullmatch(unit)) for unit in units]
    is_prose = [not heading and _is_prose(sheet, unit) for unit, heading in zip(units, is_heading, strict=True)]
    scores = [_SURE if is_heading[at] else -1 if is_prose[at] else _score(sheet, unit) for at, unit in enumerate(units)]
    padded = [0, *scores, 0]
    found = [
        not is_heading[at] and (score >= _SURE or (score >= _LIKELY and max(padded[at], padded[at + 2]) >= _LIKELY))
        for at, score in enumerate(scores)
    ]
    # Three short, dated and much divided lines in a row are a list, in whatever style.
    is_item = [
        len(unit) < 300 and score >= 0 and len(_MARK.findall(unit)) > 1
        for unit, score in zip(units, scores, strict=True)
    ]
    is_dated = [
        item and score > 0 and bool(_YEARS.search(unit)) and not sheet.words(unit).lower > 14
        for unit, item, score in zip(units, is_item, scores, strict=True)
    ]
    for at in range(len(units) - 2):
        if all(is_dated[at : at + 3]) and sum(len(_MARK.findall(unit)) for unit in units[at : at + 3]) > 8:
            found[at : at + 3] = True, True, True
    is_listed = False
    for at in range(1, len(units)):
        is_listed = (is_listed or is_heading[at - 1]) and is_item[at] and sheet.words(units[at]).lower < 15
        found[at] |= is_listed or (found[at - 1] and is_dated[at])
        is_between = at + 1 < len(units) and found[at + 1] and len(units[at]) < 150 and not is_prose[at]
        found[at] |= (found[at - 1] or is_heading[at - 1]) and (scores[at] >= 2 or (found[at - 1] and is_between))
    for at in reversed(range(len(units) - 1)):
        is_title = len(units[at]) < 30 and units[at][-1] not in '.!?"”' and text[spans[at][0] - 1] == "\n"
        found[at] |= found[at + 1] and (is_heading[at] or scores[at] >= 2 or (is_title and not found[at - 1]))
    for at in reversed(range(len(units) - 1)):  # a source that is cited inside a paragraph is part of its argument
        is_inside = not found[at + 1] and text[spans[at][1] - 1] != "\n"
        found[at] &= not (is_inside and (is_prose[at + 1] or scores[at + 1] < 0))
    return (
        Cut(start, start + len(text[start:end].rstrip()), "reference")
        for (start, end), is_entry in zip(spans, found, strict=True)
        if is_entry
    )


def _edges(sheet: Sheet, first: int, last: int) -> list[int]:
    """Where entries might start and end: at line breaks, unless the line was wrapped, and at authors' names."""
    text, lines = sheet.text, sheet.lines
    edges = set()
    for index in range(bisect_left(sheet.starts, first), min(bisect_right(sheet.starts, last), len(lines))):
        line, before = lines[index], lines[index - 1] if index else ""
        is_hanging = line[:1].isspace() and before and not _LIKELY_HEAD.match(line) and not _SURE_HEAD.match(line)
        if not is_hanging and not (before and sheet.runs_on(index - 1) and not _opens_entry(before, line)):
            edges.add(sheet.starts[index])
    if last >= len(text):
        edges.add(len(text))
    ordered = [first, *sorted(edges), last]
    for start, end in pairwise(ordered):
        if end - start > 150 or not _SURE_HEAD.match(text, start):
            at = start
            for entry in _ENTRY_IN_LINE.finditer(text, max(start - 1, 0), end):
                if (
                    (at == start and (entry.end() > at + 250 or not _has_head(text, at)))
                    or _YEARS.search(text, at, entry.end())
                    or _HEADING.fullmatch(text, at, entry.end())
                ):
                    edges.add(at := entry.end())
    return sorted(edges)


def _has_head(text: str, at: int) -> bool:
    return bool(_SURE_HEAD.match(text, at) or _LIKELY_HEAD.match(text, at))


def _opens_entry(before: str, line: str) -> bool:
    if not (before.endswith((".", "!", "?", ")", '"', "”", "。", "}")) or before[-1].isdigit() or "/" in before[-30:]):
        return False
    return (
        line[0] == "@"
        or _has_head(line, 0)
        or (line[0].isupper() and bool(_YEAR_AFTER_AUTHORS.match(line)))
        or bool(_HEADING.fullmatch(line))
        or (line[0] in "[123456789-•*–" and bool(_LABELLED.match(line)))
    )


def _is_prose(sheet: Sheet, unit: str) -> bool:
    """Whether `unit` is a sentence. An entry delimits its year by punctuation; a sentence has it in a clause."""
    if len(unit) > _REACH:
        return True
    contexts = _YEAR_CONTEXT.findall(unit)
    if not contexts:
        return sheet.is_sentence(unit) and sheet.words(unit).are_running and not _has_head(unit, 0)
    if sheet.is_sentence(unit) and all(before.islower() or after.islower() for before, after in contexts):
        return True
    boundary = _LAST_SENTENCE.search(unit)
    ending = sheet.words(unit[boundary.end() if boundary else 0 :])
    return ending.lower > 12 and not ending.odd and not _YEAR_AFTER_AUTHORS.match(unit)


def _score(sheet: Sheet, unit: str) -> int:
    """How many signs of an entry it shows, less those of a sentence."""
    if len(unit) > _REACH:
        return -1
    words = sheet.words(unit)
    if heading := _LEADING_HEADING.match(unit):
        unit = unit[heading.end() :]
    head = 2 if _SURE_HEAD.match(unit) else 1 if _LIKELY_HEAD.match(unit) else 0
    score = head + bool(_LABELLED.match(unit)) + sum(bool(part.search(unit)) for part in _PARTS) + bool(heading)
    if dated := _YEAR_AFTER_AUTHORS.match(unit):
        score += 2 * (sheet.words(dated[0]).lower <= 2 and sheet.words(dated[0]).caseless <= 10)
    score += bool(_DATED_END.search(unit[-60:]))
    score += 5 * words.lower < 3 * words.total and not words.caseless and words.total > 4
    score -= not _YEARS.search(unit)
    score -= not head and not dated and not words.caseless
    opening = sheet.words(unit[:70])
    score -= 2 * (head < 2 and not heading and (opening.lower > 7 or "。" in unit[:-40]))
    score -= 2 * (words.lower > 25 or words.caseless > 45 or bool(_LONG_CLAUSE.search(unit)))
    return score - 2 * (words.lower > 40)
