"""Time stamps, and the numbers of lines and verses."""

import re
from collections import Counter
from itertools import pairwise

from verifier.text.patterns import LETTER, UPPER, lazy, match_at
from verifier.text.prose.cuts import LINE_NUMBER, TIME_STAMP, Cut, Omission
from verifier.text.prose.lines import Sheet

_FEWEST = 5
_MIN_COVERAGE = 0.9  # of the text's characters
_MIN_SECTION_WORD_COUNT = 20
_LIST_MARKER = lazy(r"\s*\d+[.):]\s*")
_CLOCK = (
    r"\d{1,2}[:.h]\d\d(?:[:.]\d\d)?(?:[.,]\d{1,6})?(?: ?[AaPp]\.? ?[Mm]\b\.?| Uhr)?(?:Z| ?[+-]\d\d:?\d\d| UTC| GMT)?"
)
_MONTH = rf"{LETTER}{{3,9}}\.?"
_DAY = (
    rf"(?:{LETTER}{{2,9}}\.?,? )?"
    rf"(?:\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}|{_MONTH} \d\d?(?:,? \d{{4}})?|\d\d?\.? {_MONTH}(?: \d{{4}})?)"
)
_STAMP = (
    rf"(?:{_DAY}(?:,? (?:at |- )?|T))?{_CLOCK}(?:,? \d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}})?(?: ?(?:-->|[-–,]) ?{_CLOCK})?"
)
_MAX_STAMP_LENGTH = 120  # no match of `_STAMP` is longer
_SPEAKER = r"(?:<[^<>\n]{1,25}>|[^\s:]{1,20}(?: [^\s:]{1,20})?:)[ \t]"
# A stamp opens or ends a line, or stands in brackets. A log's name for the speaker goes with it.
_STAMPS = lazy(
    rf"(?m)^(?:\d+\n(?=.*-->))?[ \t]*+(?:[\[(]?{_STAMP}[\])]?(?:[ \t]*[-–|:](?!\S))?(?:[ \t]+|$)(?:{_SPEAKER})?"
    rf"|(?:{UPPER}[\w.]{{0,20}}+ ){{1,2}}(?:\w{{1,20}} )?(?:[—–-] (?:\w+ ){{0,2}}| )?[\[(]?{_STAMP}(?:[\])]:? ?|:? *$))"
    rf"|[\[(]{_STAMP}[\])] ?|[ \t](?=.{{0,{_MAX_STAMP_LENGTH}}}+$){_STAMP}$"
)
_SIGN_OF_CLOCK = lazy(r"\d:\d\d")
_NUMBER = r"[\[({§¶L]? ?(\d{1,7}(?:[:.,]\d{1,3}){0,2})(?:[\])}.:|]| \|)?"
_BOOK = rf"(?:(?:\d ?)?{LETTER}{{1,14}}\.? (?=\d+[:.,]\d))?"
_OPENING_LINE = lazy(rf"(?m)^[ \t]*+{_BOOK}{_NUMBER}(?:[ \t]+|$|(?={LETTER}))")
_ENDING_LINE = lazy(rf"(?m)[ \t](?<=\S.)[ \t]*+{_NUMBER}$")
_OPENING_SENTENCE = lazy(rf"(?m)(?:^|(?<=[^\w\s] )|(?<=[。！？]))(?<!\d[.,] ){_BOOK}{_NUMBER}(?: |(?={LETTER}))")
_MAX_BRACKET_LENGTH, _MAX_BOOK_LENGTH = 2, 18  # of what precedes the first digit of `_NUMBER`
_DIGIT_RUN = lazy(r"\d\d*+((?=[:.,]\d))?")
_SIGN_AT_START = lazy(r"(?<=\n)[ \t]*+[\[({§¶L]? ?(?:\d|\S{1,14} \d+[:.,]\d)")
_SIGN_AT_END = lazy(r"\n(?<=[\d\])]\n)")
_SIGN_IN_LINE = lazy(r"\. [\[({]?(?:\d{1,7}[:.,]){0,2}(\d{1,7})")
_SIGNS_AFTER_STOP = [lazy(rf"{stop} ?[\[({{]?\d") for stop in "。׃"]
_RAISED = lazy("[⁰¹²³⁴-⁹]+ ?")
_SEPARATOR = lazy(r"[:.,]")


def numbering(sheet: Sheet) -> list[Cut]:
    text = sheet.text
    if "³" in text and len(raised := list(_RAISED.finditer(text))) >= _FEWEST and "¹" in text and "²" in text:
        return [Cut(each.start(), each.start() + len(each[0].rstrip()), LINE_NUMBER) for each in raised]
    if sheet.digits < _FEWEST:
        return []
    if len(_SIGN_OF_CLOCK.findall(sheet.signs)) >= _FEWEST - 2:
        stamps = list(sheet.search_signed_lines(_STAMPS))
        if len(stamps) >= _FEWEST - 2 and not _counting(_find_sentence_numbers(text), only_verses=True):
            return [Cut(*stamp.span(), TIME_STAMP) for stamp in stamps]
    found = []
    if len(sheet.signed_indices) >= _FEWEST - 1:
        if len(list(sheet.match_signed_lines(_SIGN_AT_START))) >= _FEWEST - 2:
            found = _counting(list(sheet.match_signed_lines(_OPENING_LINE)))
        if not found and len(_SIGN_AT_END.findall(text)) >= _FEWEST - 2:
            found = _counting(_find_final_numbers(sheet))
    if found or any(sign.search(text) for sign in _SIGNS_AFTER_STOP) or _may_count(_SIGN_IN_LINE.findall(text)):
        found = max(found, _counting(_find_sentence_numbers(text)), key=len)
    return [] if _is_enumeration(text, found) else [Cut(*number.span(), LINE_NUMBER) for number in found]


def _find_sentence_numbers(text: str) -> list[re.Match[str]]:
    offsets = set[int]()
    for digits in _DIGIT_RUN.finditer(text):
        prefix_length = _MAX_BRACKET_LENGTH + (0 if digits[1] is None else _MAX_BOOK_LENGTH)
        offsets.update(range(digits.start() - prefix_length, digits.start() + 1))
    return list(match_at(_OPENING_SENTENCE, text, sorted(offsets)))


def _find_final_numbers(sheet: Sheet) -> list[re.Match[str]]:
    starts = sheet.starts
    indices = [index for index in sheet.signed_indices if any(map(str.isdecimal, sheet.lines[index][-3:]))]
    matches = (_ENDING_LINE.search(sheet.text, starts[index], starts[index + 1] - 1) for index in indices)
    return list(filter(None, matches))


def _is_enumeration(text: str, numbers: list[re.Match[str]]) -> bool:
    """Whether `numbers` mark the writer's own list, as `1.` and `1)` do unless they number the whole text."""
    if not numbers or 2 * sum(bool(_LIST_MARKER.fullmatch(number[0])) for number in numbers) < len(numbers):
        return False
    span = numbers[-1].end() - numbers[0].start()
    is_whole_text = span * len(numbers) / (len(numbers) - 1) >= _MIN_COVERAGE * len(text)
    word_count = Omission("", text).words
    interruption_count = sum(text[number.end() : number.end() + 1].islower() for number in numbers)
    has_line_numbers = 0.5 * len(numbers) < interruption_count < len(numbers) and "\n" in text
    return not is_whole_text or (word_count < _MIN_SECTION_WORD_COUNT * len(numbers) and not has_line_numbers)


def _may_count(numbers: list[str]) -> bool:
    """A quick test on some of the numbers: the others may stand between them."""
    rises = sum(0 < second - first <= 20 for first, second in pairwise(map(int, numbers)))
    return len(numbers) >= _FEWEST - 2 and 2 * rises >= len(numbers) - 1


def _counting(matches: list[re.Match[str]], only_verses: bool = False) -> list[re.Match[str]]:
    """Those that count up by one, five or ten, if most do. A verse's number starts again with each chapter."""
    if len(matches) < _FEWEST - 1:
        return []
    parts = [[int(part) for part in _SEPARATOR.split(match[1])] for match in matches]
    if only_verses and not any(len(each[1].partition(":")[2]) == 1 for each in matches):
        return []  # a clock has two digits for its minutes
    steps = [second[-1] - first[-1] for first, second in pairwise(parts)]
    step, count = Counter(steps).most_common(1)[0]
    if step not in (1, 5, 10) or count < max(_FEWEST - 1 - (step > 1), len(steps) / 2):
        return []
    in_step = [False, *(0 < each <= 2 * step for each in steps), False]
    return [
        match
        for index, match in enumerate(matches)
        if in_step[index] or in_step[index + 1] or (len(parts[index]) > 1 and ":" in match[1])
    ]
