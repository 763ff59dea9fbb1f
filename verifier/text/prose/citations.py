"""Citations inside a sentence."""

from verifier.text.patterns import UNSPACED, UPPER, YEAR, lazy
from verifier.text.prose.cuts import Cut
from verifier.text.prose.lines import STOPS, Sheet

_YEARS = lazy(YEAR)
_CITED_NAME = rf"(?:{UPPER}[\w'’.-]*+|[{UNSPACED}가-힣\u0590-\u06ff]++)"
_LINKING = r"(?:et\s+al\.?|and|&|und|et|y|e|en|och|og|i|и|και|u\.\s?a\.|и\s+др\.|v[ao]n|de|der)"
_SEE = r"(?:(?:see(?:\s+also)?|e\.g\.|cf\.|vgl\.|voir|véase|zie|см\.|βλ\.|in),?\s+)"
_PAGES = r"(?:(?:pp?|[Ssсσ]|blz|págs?|str|ch|σελ)\.?\s?|pages?\s)"
_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sept?(?:ember)?|Oct(?:ober)?"
    r"|(?:Nov|Dec)(?:ember)?)"
)
_RANGE = r"\d{1,4}(?:\s?[-–]\s?\d{1,4})?(?:\s?ff?\.?)?"
_AUTHORS = rf"{_CITED_NAME}(?:[,、/]?\s*+(?:{_LINKING}\s+)?{_CITED_NAME}){{0,5}}(?:,?\s{_LINKING})?"
_ONE_CITATION = rf"{_SEE}?(?:{_AUTHORS}[,，،]?\s*+)?{YEAR}[a-z]?(?:[,:：，]\s*+{_PAGES}?{_RANGE})?"
_CITATION = lazy(
    rf"{_ONE_CITATION}(?:[;,；]\s*+{_ONE_CITATION}){{0,20}}"
    rf"|{_SEE}?(?:{_AUTHORS},?\s+|(?i:ibid|ebd)\.?,?\s)?{_PAGES}{_RANGE}"
)
_AUTHOR_AND_PAGE = lazy(rf"{_AUTHORS}(?:, [\"“][^\"”]{{1,60}}[\"”])?,?\s{_RANGE}")
_DATE = lazy(rf"{_MONTH}\.? \d")
_CLAUSE_ENDS = tuple(".,;:。，")
_NUMBERED_CITATION = lazy(rf"\^?\d{{1,3}}(?:\s?[,;–-]\s?{_PAGES}?\d{{1,4}}){{0,20}}")
_COMMAND = lazy(r"~?\\\w{0,8}cite\w?(?:\[[^\[\]]{0,50}\])?\{[^{}]{1,300}\}")
# Brackets with a digit inside. One pattern for each literal prefix is faster than a character class.
_BRACKETED = [lazy(rf"\{opener}(?=[^()\[\]（）\d]{{0,300}}+\d)[^()\[\]（）]{{1,300}}+[)\]）]") for opener in "([（"]
_SIGN_OF_CITATION = lazy(r"\d\n?[)\]]")
_AFTER_NAME = lazy(rf"(?:{UPPER}[\w'’-]+|al\.)\s$")


def citations(sheet: Sheet) -> list[Cut]:
    """Such as (Lane 2003: 12), Lane (2003), (p. 12) and [3, 4]."""
    text = sheet.text
    if "\\{" in sheet.signs and (commands := [Cut(*each.span(), "citation") for each in _COMMAND.finditer(text)]):
        return commands
    if not sheet.digits or not (_SIGN_OF_CITATION.search(sheet.signs) or "）" in text):
        return []
    cuts = []
    for found in (match for pattern in _BRACKETED for match in pattern.finditer(text)):
        inside, start = found[0][1:-1].strip(), found.start()
        if found[0][0] == "[" and _NUMBERED_CITATION.fullmatch(inside):
            is_cited = not _is_subscript(text, *found.span())
        elif inside.isdecimal():
            is_cited = bool(_YEARS.fullmatch(inside) and _AFTER_NAME.search(text, max(start - 30, 0), start))
        elif _DATE.match(inside) or not any(map(str.isdecimal, inside[-8:])):
            is_cited = False
        else:  # "(Lane 12)" has the form of "(Room 12)", so it must also end a clause or follow a quotation
            is_at_boundary = text.startswith(_CLAUSE_ENDS, found.end()) or text.endswith(STOPS, 0, max(start - 1, 0))
            is_cited = bool(_CITATION.fullmatch(inside) or (is_at_boundary and _AUTHOR_AND_PAGE.fullmatch(inside)))
        if is_cited:
            cuts.append(Cut(*found.span(), "citation"))
    return cuts


def _is_subscript(text: str, start: int, end: int) -> bool:
    """Whether the brackets from `start` to `end` follow an identifier, as in `row[1] is`, and end no clause."""
    preceding = text[start - 1 : start]
    return preceding.isascii() and preceding.isalpha() and not text.startswith(_CLAUSE_ENDS, end)
