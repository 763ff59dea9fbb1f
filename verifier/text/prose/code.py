"""Source code, data and logs among the lines of a text."""

from collections.abc import Iterator

from verifier.text.patterns import any_of, lazy
from verifier.text.prose.cuts import Cut
from verifier.text.prose.lines import Sheet

_FENCED = lazy(r"(?m)^[ \t]{0,4}(```|~~~)[\w+ -]{0,20}\n(?:(?![ \t]{0,4}\1).*+\n){0,2000}+[ \t]{0,4}\1$")
_KEYWORD = any_of(
    """def class import from return if elif else for while try except catch function var let const public private static
    void int print echo SELECT FROM WHERE INSERT UPDATE CREATE JOIN GROUP ORDER package using fn func end done fi"""
)
_STATEMENTS = (
    r"[{}\[\])]+[;,]?$|#include|#!/|\$ [\w.]|>>> ",
    r"(?:import [\w.]+(?: as \w+)?|from [\w.]+ import .*);?$",
    r"(?=[^=<]*+[=<])(?:\w++ ){0,2}[\w.$\[\]\"'-]++ ?(?:[-+*/:]?=|<-) ?[^\s=]",  # an assignment
    r"[\w.$:>-]++\(.*\)[;,]?$|(?=.*+(?<=\);)).*\w\(.*\);$",  # a call
    r"[a-z-]++: ?[#\w.%-]+(?: \S+)?;$|\"[\w -]+\": ?[\"\[{\dtfn-]",  # CSS and JSON
    rf"{_KEYWORD}\b.*(?:\w[(\[].*[:;)]|[=<>].*[:;])$|(?=[^{{]*+\{{).*[\w)] ?\{{(?:.*[;:].*\}})?$",
    r"(?:SELECT|FROM|WHERE|(?:GROUP|ORDER) BY|(?:LEFT |INNER )?JOIN) .*[a-z*]",
    r"@\w+\{",  # BibTeX
    r"File \".*\", line \d|at [\w.$]++\(|Traceback \(",
)
_CODE = lazy(rf"\s*+(?:{'|'.join(_STATEMENTS)})")
_EQUATION = lazy(r"[^=_\[{;]+=(?:[^_\[{;(]|(?<= )\()+")  # "Silence = consent" has no syntax of code but its `=`
_LOG_ENTRY = lazy(r"(?=[^A-Za-z]{0,40}+[A-Z])[^a-z]{0,40}\b(?:ERROR|WARN(?:ING)?|INFO|DEBUG|TRACE)\b")
_FILLER = lazy(rf"\s+\S|\s*(?:#|//|/\*|--|{_KEYWORD}\b)")
_LONGEST_LINE = 200


def code(sheet: Sheet) -> list[Cut]:
    text, signs, cuts = sheet.text, sheet.signs, []
    if "`" in sheet.openers or "~" in sheet.openers:
        cuts += [Cut(*block.span(), "code") for block in _FENCED.finditer(text) if block[0] != text]
    is_query = "W" in sheet.openers and "F" in sheet.openers and "FROM " in text
    has_statements = " " in sheet.openers and ("):\n" in signs or ");" in text)
    if len(sheet.lines) > 1 and ("=" in signs or "{" in signs or is_query or has_statements or "$$" in sheet.openers):
        cuts += _statements(sheet)
    return cuts


def _statements(sheet: Sheet) -> Iterator[Cut]:
    """Two or more lines of code, with the indented lines, comments and keywords among them."""
    lines = sheet.lines
    first = last = count = 0
    for index, line in enumerate([*lines, "The end."]):
        if _is_code(sheet, line):
            first, last, count = first if count else index, index, count + 1
        elif count and line:
            if len(line) < 100 and _FILLER.match(line) and (line[0].isspace() or sheet.words(line).total < 8):
                last = index if lines[index - 1] else last
            else:
                is_block = count > 1 or (last > first and lines[first].endswith((":", "{")))
                if is_block and not all(map(_EQUATION.fullmatch, filter(None, lines[first : last + 1]))):
                    yield sheet.cut(first, last, "code")
                count = 0


def _is_code(sheet: Sheet, line: str) -> bool:
    if len(line) > _LONGEST_LINE or line.endswith((".", "。")):
        return False
    if not _CODE.match(line):
        return bool(_LOG_ENTRY.match(line))
    words = sheet.words(line.partition(" #")[0].partition(" //")[0])
    return words.lower + words.caseless < 7 + words.odd
