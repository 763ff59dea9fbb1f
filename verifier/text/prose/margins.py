"""What stands above and below a text: cover sheets, signatures, and a single page's header and footer.

These are short lines of names, titles and figures. So are headings and verse, which stay: a block goes only
as far as its last *anchor*, a line with an address, a date, a field, a page number or an institution.
Lists and short posts have dates and fields too, so a block with only those must be a small part of the text.
"""

from collections.abc import Iterable
from enum import Enum, auto
from itertools import islice

from verifier.text.patterns import GuardedPattern, any_of, lazy
from verifier.text.prose.cuts import Cut
from verifier.text.prose.lines import STOPS, Sheet, Words
from verifier.text.prose.markers import CONTACT, FIELD, FORM_LABEL, SENDER_NAME, VALEDICTION
from verifier.text.prose.pages import PAGE, PAGE_NUMBER
from verifier.text.prose.templates import LONGEST_LINE

_WEB_OR_SEPARATOR = lazy(r"[:.|·•](?:(?<=http:)//|(?<=https:)//|(?<=www\.)|(?<=\S [|·•]) \S)")
_FIGURES = GuardedPattern(
    rf"{PAGE}|\d{{5}}|\b[A-Z]{{2,5}}[ -]?\d{{3}}|\b(?:19|20)\d\d\b|\d[-/.]\d\d?[-/.]\d|\d{{4}}年|\d:\d\d", guard=r"\d"
)
_PAGE_AT_EDGE = GuardedPattern(
    rf"(?:\s[-–—|/]\s|\s{{3}})(?:{PAGE}|\d{{1,4}}(?: ?/ ?\d+)?)$|^\d{{1,4}}(?:\s{{3}}|\s[–—|]\s)",
    guard=r"\s[-–—|/\s]\s",
)
_INSTITUTION = lazy(
    any_of(
        r"""[Uu]ni[vw]ers(?!e\b|al) UNIVERS ÜNİVERS FAKÜLT Hochschule College Colegio Institut Istituto
        Facult Fakult Depart[ae]?ment Départ Dipartiment School Academy Gymnasium Lycée Coursework
        Hausarbeit [Cc]over~[Ss]heet vorgelegt~von \b(?:Ltd|Inc|LLC|LLP|GmbH|plc|PLC|Corp|AG|B\.V|S\.A|S\.r\.l|ООО)\b
        [Уу]н[иі]верситет Кафедра Факультет М[иі]н[иі]стерство Πανεπιστήμιο 大学 学院 公司 株式会社 대학교 جامعة
        Manager Director Officer Professor Journal~of"""
    )
)
_DEVICE = any_of("iphone ipad android blackberry outlook galaxy smartphone mobile phone")
_SENT = any_of("sent envoyé enviado inviato verzonden verstuurd skickat sendt wysłane отправлено von~meinem get 发自")
_STOCK_OPENING = any_of(
    r"""(?:strictly~)?(?:confidential|draft|vertraulich|confidentiel|confidencial)(?:$|\s?[:–—|,-])
    (?:this~content~)?downloaded~from (?:an?~\w+~)?submitted~(?:by|to|in|for)\b registered~(?:in|office)"""
)
_STOCK_WORDS = lazy(
    any_of(
        """all~rights~reserved alle~rechte~vorbehalten tous~droits~réservés derechos~reservados
        environment~before~printing for~internal~use~only do~not~distribute to~unsubscribe"""
    )
)
_STOCK_START = lazy(rf"\s*+(?:{_SENT}.{{0,25}}{_DEVICE}.{{0,45}}$|{_STOCK_OPENING})")
_SIGN_OF_ANCHOR = lazy(r"\d|[@|/]|:\n+:")
_INNER_STOP = lazy(r"(?:[a-z]{4}|\d)[.!?][\"”]? +\S")
_LONGEST_SLOGANS = 300
_MOST_LINES = 30
_MAX_UNMARKED_SHARE = 0.04  # of the text's characters, for a block that has only dates, figures and unknown fields
_MAX_LINES_PER_MARKER = 8
_MAX_SIGNATURE_WORD_COUNT = 40  # below `--`
_NEAR = 10  # lines from the edge, within which a block shows a digit or a symbol


class _Sort(Enum):
    ANCHOR = auto()
    FIELD = auto()  # "Name: anything", which may as well be a speaker
    NAMES = auto()
    SHORT = auto()
    PROSE = auto()


def cover_and_signature(sheet: Sheet) -> list[Cut]:
    lines, cuts = sheet.lines, []
    if len(lines) < 2:
        return []
    top = _block(sheet, range(len(lines))) if _may_open_block(sheet, 0, slice(_NEAR)) else []
    if top and (_is_margin(sheet, 0, top[-1]) or _is_detached_form(sheet, top)):
        cuts.append(sheet.cut(0, top[-1], "cover sheet" if len(top) > 2 else "page header"))
    last = len(lines) - 1
    if "--" in lines[-_NEAR:] and (delimiter := _find_signature_delimiter(sheet)):
        return [*cuts, sheet.cut(delimiter, last, "signature")]
    contact = _last_contact(sheet)
    if contact or _may_open_block(sheet, -1, slice(-_NEAR, None)):
        bottom = _block(sheet, reversed(range(len(lines))))
        if contact and (not bottom or bottom[-1] > contact):
            bottom = [last, *_block(sheet, reversed(range(contact + 1)))]
        first = _signature_start(sheet, bottom[-1] if bottom else len(lines), is_anchored=bool(bottom))
        is_margin = 0 < first <= last and (VALEDICTION.match(lines[first]) or _is_margin(sheet, first, last))
        if is_margin and not any(
            field and SENDER_NAME.fullmatch(field[1].lower()) for field in map(FIELD.match, lines[first:])
        ):
            is_signature = not bottom or first < bottom[-1] or len(bottom) > 2
            cuts.append(sheet.cut(first, last, "signature" if is_signature else "page footer"))
    return cuts


def _is_margin(sheet: Sheet, first: int, last: int) -> bool:
    """Whether lines `first` to `last` have a marker of a cover sheet or signature, or are too few to need one."""
    if sheet.starts[last + 1] - sheet.starts[first] <= _MAX_UNMARKED_SHARE * len(sheet.text):
        return True
    lines = sheet.lines[first : last + 1]
    if any(map(_is_stock_line, lines)):
        return True
    if len(lines) == len(sheet.lines):
        return False  # there is no text for it to be the margin of
    label_count = sum(map(_has_form_label, lines))
    may_be_footer = len(lines) <= 2
    marker_count = sum(
        bool(PAGE_NUMBER.fullmatch(line) or CONTACT.search(line) or _INSTITUTION.search(line))
        or (may_be_footer and bool(_PAGE_AT_EDGE.search(line)))
        for line in lines
    )
    marker_count += label_count if label_count > 1 else 0
    return _MAX_LINES_PER_MARKER * marker_count >= len(lines) - lines.count("")


def _is_stock_line(line: str) -> bool:
    lowered = line.lower()
    return bool(_STOCK_START.match(lowered) or _STOCK_WORDS.search(lowered))


def _has_form_label(line: str) -> bool:
    """Whether `line` is a known field of a cover sheet, with a colon or, in a form, without one."""
    field = FIELD.match(line)
    return bool(FORM_LABEL.search(field[1]) if field else not line.endswith(STOPS) and FORM_LABEL.search(line[:16]))


def _is_detached_form(sheet: Sheet, block: list[int]) -> bool:
    """Whether `block` is several lines that a blank line separates from a much longer text."""
    following = block[-1] + 1
    is_detached = following < len(sheet.lines) and not sheet.lines[following]
    return len(block) > 2 and is_detached and 4 * sheet.starts[following] < len(sheet.text)


def _find_signature_delimiter(sheet: Sheet) -> int | None:
    """Return the index of the text's only `--` line if a name follows it. A scene break is followed by sentences."""
    lines = sheet.lines
    index = lines.index("--")
    following = sheet.neighbour(index, 1)
    if following is None or "--" in lines[following:]:
        return None
    words = sheet.words(lines[following])
    is_name = not words.are_running or (words.total <= 8 and not lines[following].endswith(STOPS))
    is_short = sheet.words(" ".join(lines[following:])).total <= _MAX_SIGNATURE_WORD_COUNT
    return index if is_name and is_short and not sheet.is_sentence(lines[following]) else None


def _last_contact(sheet: Sheet) -> int | None:
    """A line with a number or an address below a name, and with only a slogan or two after it."""
    lines, after = sheet.lines, 0
    for index in range(len(lines) - 1, max(len(lines) - _NEAR - 2, 1), -1):
        line, signs = lines[index], sheet.line_signs[index]
        if (
            (len(signs) > 7 or "@" in signs)
            and CONTACT.search(line[:LONGEST_LINE])
            and _sort(sheet, index) is _Sort.ANCHOR
        ):
            is_below_name = _sort(sheet, sheet.neighbour(index, -1) or 0) in (_Sort.NAMES, _Sort.ANCHOR)
            return index if is_below_name else None
        after += len(line)
        if after > _LONGEST_SLOGANS or line.startswith(("PS", "P.S")):
            break
    return None


def _may_open_block(sheet: Sheet, edge: int, near: slice) -> bool:
    """A quick look, which most prose and verse do not pass."""
    line = sheet.lines[edge]
    if len(line) > LONGEST_LINE:
        return False
    if sheet.line_signs[edge] or "：" in line:
        return True
    if len(line) < 80 and _SIGN_OF_ANCHOR.search("\n".join(sheet.line_signs[near])):
        return True
    if line.endswith(STOPS) or line.endswith((",", ";")):
        return (len(line) < 10 and line.isupper()) or line.endswith(("eserved.", "mail.", "only.", "Inc.", "Ltd."))
    words = line.split()
    is_names = line != line.lower() and 3 * sum(map(str.islower, words)) <= 2 * len(words)
    return is_names or "·" in line or "Phone" in line


def _block(sheet: Sheet, indices: Iterable[int]) -> list[int]:
    """The lines from an edge of the text to the last anchor before prose begins."""
    block: list[int] = []
    anchors: list[int] = []  # how long the block is at each
    fields = strays = 0
    for index in islice(filter(sheet.lines.__getitem__, indices), _MOST_LINES):
        sort = _sort(sheet, index)
        strays = 0 if sort is _Sort.ANCHOR else strays + (sort is not _Sort.FIELD)
        if sort is _Sort.PROSE or strays > 5:
            break
        block.append(index)
        fields += sort is _Sort.FIELD
        if sort is _Sort.ANCHOR or (sort is _Sort.FIELD and anchors and anchors[-1] == len(block) - 1):
            anchors.append(len(block))
    if not anchors or (len(anchors) + fields < 2 and not _is_titles(sheet, block[: anchors[0] - 1])):
        return []
    return block[: anchors[-1]]


def _is_titles(sheet: Sheet, indices: list[int]) -> bool:
    """A lone anchor takes only names and titles with it, and not the last lines of a dated poem."""
    return sum(sheet.words(sheet.lines[index]).are_running for index in indices) <= 1


def _sort(sheet: Sheet, index: int) -> _Sort:
    line = sheet.lines[index]
    if len(line) > LONGEST_LINE:
        return _Sort.PROSE
    words = sheet.words(line)
    if (words.total < 22 and _is_stock_line(line)) or PAGE_NUMBER.fullmatch(line) or (line.isdecimal() and index > 1):
        return _Sort.ANCHOR
    is_sentence = words.lower > 1 and words.total > 4 and sheet.is_sentence(line) and not _has_form_label(line)
    if is_sentence or _is_in_paragraph(sheet, index, words):
        return _Sort.PROSE
    plain, is_ended = words.lower + words.caseless, line.endswith((*STOPS, ","))
    is_names = not words.are_running or (words.lower == 0 and words.caseless <= 10 and not is_ended)
    is_short = plain <= 8 and not is_ended
    has_contact = CONTACT.search(line) or _WEB_OR_SEPARATOR.search(line)
    if has_contact and (is_names or plain <= 3 or (is_short and any(mark in line for mark in "|·•©"))):
        return _Sort.ANCHOR
    if is_names and plain <= 10 and not line.endswith(("!", "?", '"', "”", ",")) and _FIGURES.search(line):
        return _Sort.ANCHOR
    is_wrapped = (
        sheet.width
        and len(line) > 30
        and words.lower > 3
        and (sheet.runs_on(index) or (index and sheet.runs_on(index - 1)))
    )
    if is_short and (_PAGE_AT_EDGE.search(line) or ((is_names or plain <= 4) and _INSTITUTION.search(line))):
        return _Sort.ANCHOR
    if is_short and "   " in line.lstrip() and words.total <= 6:
        return _Sort.FIELD  # a form's row
    if (field := FIELD.match(line)) and words.total <= 20 and _is_label(sheet, field[1]):
        value = sheet.words(field[2])
        is_filled_in = (value.lower <= 1 and not value.are_running) or (value.odd > 0 and value.total <= 4)
        if field[2] and is_filled_in and not is_ended:
            return _Sort.ANCHOR
        if field[2] and (not is_ended or not value.are_running) and len(line) < 100:
            return _Sort.FIELD
    if not words.are_running and words.total <= 12:
        return _Sort.NAMES
    return _Sort.PROSE if words.total > 12 or is_wrapped or (is_ended and words.total > 4) else _Sort.SHORT


def _is_in_paragraph(sheet: Sheet, index: int, words: Words) -> bool:
    """Whether wrapped sentences run through the line, however many names and figures it has."""
    line = sheet.lines[index]
    if not sheet.width or FIELD.match(line) or "|" in line:
        return False
    if index and sheet.runs_on(index - 1) and _INNER_STOP.search(line):
        return True
    is_continued = sheet.runs_on(index) and sheet.words(sheet.lines[index + 1][:LONGEST_LINE]).are_running
    return is_continued and words.lower > 0 and not _PAGE_AT_EDGE.search(line) and not CONTACT.search(line)


def _is_label(sheet: Sheet, name: str) -> bool:
    """A speaker's name comes again and again."""
    return sum(sheet.text.count(name + colon, 0, 20_000) for colon in ":：") <= 2


def _signature_start(sheet: Sheet, first: int, is_anchored: bool) -> int:
    """Move up from line `first` over the signer's name and title, to the closing words above them."""
    lines = sheet.lines
    at, names = first, 0
    while names < 6 and (above := sheet.neighbour(at, -1)):
        line = lines[above]
        words = sheet.words(line[:LONGEST_LINE])
        if (
            _INNER_STOP.search(line[:LONGEST_LINE])
            or len(line) > (65 if is_anchored else 50)
            or (line.endswith(STOPS) and words.are_running)
        ):
            break
        if words.are_running and sheet.width and sheet.runs_on(above - 1) and words.total > 4:
            break
        if line.endswith((",", "，", "،")) and words.total <= 5:
            return above if is_anchored or (names > 1 and not lines[above - 1].endswith(",")) else first
        if is_anchored and at - above > 1 and at > first and words.total > 4 and words.are_running:
            break
        if (words.lower + words.caseless > 5) if is_anchored else (words.total > 6 or words.are_running):
            break
        at, names = above, names + 1
    return at if is_anchored else first
