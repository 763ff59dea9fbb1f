"""Tables and lists of numbers."""

from collections import Counter
from collections.abc import Iterator

from verifier.text.patterns import GuardedPattern, lazy
from verifier.text.prose.cuts import Cut
from verifier.text.prose.lines import STOPS, Sheet

_NUMBERS = lazy(r"(?<![\w.,:/-])(?:[-+$€£(]?\d[\d.,:/%)-]{0,30}+(?:[\s;|]{1,20}+|$)){8,}+|(?<!\d)(?:\d++[,;]){12,}+\d*")
_DIGITS_AS_ZERO = bytes.maketrans(b"123456789", b"0" * 9)
_NUMBER_SEPARATORS = b" \n\t.,;:|/%-+$()"
_EIGHT_DIGITS = lazy(r"\d(?:\W*+\d){7}")
_CELL_GAP = GuardedPattern(
    r"(?<=[^\s.!?])(?: {3,}+|[ ]*+\t\s*+)(?=\S)|[|│](?<!\|\|)|(?:\. ?){5,}+", guard=r"\t|   |\||│|\. ?\."
)
_DELIMITER = lazy(r"(?<=\S)(?: {3,}+|[ ]*+\t\s*+)|[|│;]|,(?=\S)(?<!\d,)|(?:\. ?){5,}+")
_NUMBER = lazy(r"[-+$€£\d](?<![^\s,;|(].)(?:(?<=\d)|\d)[\d.,:/–-]*+%?(?![^\s,;|)])")
_ITEM_NUMBER = lazy(r"\s*(?:# )?\d{1,3}[.)]? (?=[^\d\s])")
_COMMA_CELLS = lazy(r"[,;](?=\S)")
_RULE = lazy(r"[-=+|:_ ─-╬]{8,}")
_CAPTION = lazy(r"\s*(?:Tab\w{0,5}\.?|Табл\w*\.?|Cuadro|Πίνακας|表) ?\d")
_LONGEST_ROW = 400
_FEWEST_DIGITS = 12  # in a list of numbers


def tables(sheet: Sheet) -> list[Cut]:
    text, signs, cuts = sheet.text, sheet.signs, list[Cut]()
    if sheet.open_lines > 1 and (sheet.digits > 3 or "|" in signs or "\t" in signs or "│" in text or "    " in text):
        cuts += _rows(sheet)
    if sheet.digits >= _FEWEST_DIGITS and _may_have_number_list(sheet):
        cuts += [Cut(*run.span(), "numbers") for run in _NUMBERS.finditer(text)]
    return cuts


def _may_have_number_list(sheet: Sheet) -> bool:
    if sheet.has_other_digits:
        return bool(_EIGHT_DIGITS.search(sheet.text))
    return b"0" * _FEWEST_DIGITS in sheet.signs.encode().translate(_DIGITS_AS_ZERO, _NUMBER_SEPARATORS) and (
        b"0" * _FEWEST_DIGITS in sheet.text.encode("ascii", "replace").translate(_DIGITS_AS_ZERO, _NUMBER_SEPARATORS)
    )


def _rows(sheet: Sheet) -> Iterator[Cut]:
    """Two or more rows, with the caption and the column names above them."""
    lines = sheet.lines
    has_gaps = "│" in sheet.text or "   " in sheet.text
    likely = [
        index
        for index in (range(len(lines)) if has_gaps else sheet.signed_indices)
        if len(line := lines[index]) <= _LONGEST_ROW
        and (
            14 * len(signs := sheet.line_signs[index]) > len(line)
            or "|" in signs
            or "\t" in signs
            or "│" in line
            or "   " in line.lstrip()
            or (signs and "...." in line)
        )
    ]
    for likely_run in _runs(lines, likely):
        for run in _runs(lines, [index for index in likely_run if _is_row(sheet, lines[index])]):
            if _is_table([lines[index] for index in run]):
                last = run[-1] + bool(run[-1] + 1 < len(lines) and _RULE.fullmatch(lines[run[-1] + 1]))
                has_words = any(character.isalpha() for index in run for character in lines[index])
                yield sheet.cut(_head_start(sheet, run[0]), last, "table" if has_words else "numbers")


def _is_table(rows: list[str]) -> bool:
    """Whether `rows` have columns: equally many delimited cells, or in three rows or more equally many numbers."""
    cell_count, row_count = Counter(len(_DELIMITER.findall(row)) + 1 for row in rows).most_common(1)[0]
    if cell_count > 1 and row_count > 1:
        return True
    number_count, row_count = Counter(map(_count_numbers, rows)).most_common(1)[0]
    return number_count > 0 and row_count > 2 and 2 * row_count > len(rows)


def _count_numbers(line: str) -> int:
    """A list item's own number does not count."""
    return len(_NUMBER.findall(line)) - bool(_ITEM_NUMBER.match(line))


def _runs(lines: list[str], indices: list[int]) -> list[list[int]]:
    """Of two or more lines, with no more than a rule or a short line between neighbours."""
    runs: list[list[int]] = []
    for index in indices:
        step = index - runs[-1][-1] if runs else 3
        if step > 2 or (step == 2 and len(lines[index - 1]) > 30 and not _RULE.fullmatch(lines[index - 1])):
            runs.append([])
        runs[-1].append(index)
    return [run for run in runs if len(run) > 1]


def _head_start(sheet: Sheet, first: int) -> int:
    for index in range(first - 1, max(first - 4, -1), -1):
        line = sheet.lines[index]
        if _CAPTION.match(line) and len(line) < 150:
            return index
        is_names = not sheet.words(line[:100]).are_running or " " not in line or "  " in line
        if not line or line.endswith(STOPS) or len(line) > 100 or not is_names:
            break
        first = index
    return first


def _is_row(sheet: Sheet, line: str) -> bool:
    words = sheet.words(line)
    plain = words.lower + words.caseless
    cells = len(_CELL_GAP.findall(line)) + 1
    if cells > 2 and plain <= 4 * cells and (words.odd or "|" in line or "\t" in line or not words.are_running):
        return True
    if len(_COMMA_CELLS.findall(line)) > 2 and line.count(" ") < 4 and not words.caseless:
        return True
    if line.count(";") > 2 and words.odd and words.total <= 2 * line.count(";") + 2:
        return True
    numbers = _count_numbers(line)
    if cells == 2 and words.total < 12 and (numbers or ("\t" in line and not words.are_running)):
        return True
    return numbers > plain and 3 * numbers >= words.total and not line.endswith(STOPS)
