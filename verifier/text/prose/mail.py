"""Mail headers, and the mail that a reply quotes or forwards."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from verifier.text.patterns import any_of, lazy
from verifier.text.prose.cuts import QUOTE_MARK, Cut
from verifier.text.prose.lines import OPENING_QUOTES, STOPS, Sheet
from verifier.text.prose.markers import EMAIL, FIELD, HEADER_NAME, SENDER_NAME, VALEDICTION

_QUOTED = "quoted mail"
_EMAIL = lazy(EMAIL)
_CLOCK_OR_DATE = lazy(r"\d[:h]\d\d|\d[-/.]\d\d?[-/.]\d|\d\b.{1,20}\b(?:19|20)\d\d|\d年\d")
_CLOCK = lazy(r"(?<![\d:.])[0-2]?\d(?:[:h][0-5]\d(?!\d)|\.[0-5]\d(?![\d.]))")
_RECENT_DATE = lazy(r"\d(?:(?<!\d\d)(?:(?<=1)9[6-9]|(?<=2)0\d)\d(?![\d:)])|[-/.]\d\d?[-/.]\d\d(?!\d)| ?[AP]M\b)")
_WROTE = lazy(
    any_of(
        """wrote writes schrieb écrit escribió scritto schreef escreveu skrev napisał napsal írta kirjoitti yazdı
        a~scris писал пишет пише έγραψε 写道 寫道 書きました 작성 كتب כתב"""
    )
)
_FORWARD_WORDS = any_of(
    """original forward ursprünglich weitergeleitet origine transféré reenviado inoltrato oorspronkelijk doorgestuurd
    encaminhad ursprunglig vidarebefordr opprinnelig oprindelig oryginaln przekazan původní исходное пересыла переслан
    αρχικό 原始 转发 元の 転送"""
)
_MESSAGE_WORDS = any_of(
    """messag mail nachricht mensa[jg]e bericht meddel melding wiadomość zpráva сообщение письмо μήνυμα 邮件 メッセージ
    forwarded~by"""
)
_FORWARDED = lazy(
    rf"(?i)[ \t]*(?:[-_]{{2,40}}+(?=.{{0,20}}{_MESSAGE_WORDS}).{{0,15}}{_FORWARD_WORDS}"
    rf"(?:.{{0,20}}|ed by .{{0,100}})[-_]{{2,40}}"
    r"|(?:Begin forwarded message|Anfang der weitergeleiteten|Début du message).{0,15}:)$"
)
_SEPARATOR = lazy(r"[ \t]*[-_=*]{2}")
_QUOTE_MARKS = lazy(r"(?m)^[ \t]{0,4}(?:[>|][ \t]?)+")
_QUOTE_MARK = lazy(r"[ \t]{0,4}(?:[A-Z]{2,3})?>(?![.:_]?[<(]|From )|\|(?: [^|]*)?$")
_SIGN_OF_FIELDS = lazy(r":[^\n:]*+\n{1,2}[^\n:]*+:")
_SIGN_OF_HISTORY = lazy("[-_=*:：]")
_LONGEST_ATTRIBUTION = 200
_MAX_UNTIMED_HEADER_COUNT = 3  # more headers without a time stamp indicate a story told as mails


def quoted_lines(sheet: Sheet) -> list[Cut]:
    """Lines that open with `>`, with the line that says who wrote them."""
    if ">" not in sheet.signs and "|||" not in sheet.openers:
        return []
    is_quoted = list(map(bool, map(_QUOTE_MARK.match, sheet.lines)))
    if not any(is_quoted):
        return []
    if all(quoted or not line for quoted, line in zip(is_quoted, sheet.lines, strict=True)):
        # Nobody replies here: the text was copied out of a reply, and is what the user means.
        return [Cut(*marks.span(), QUOTE_MARK) for marks in _QUOTE_MARKS.finditer(sheet.text)]
    for index in range(1, len(is_quoted) - 1):  # a long quoted line that was wrapped again
        if is_quoted[index - 1] and is_quoted[index + 1] and 0 < len(sheet.lines[index]) < 25:
            is_quoted[index] |= len(sheet.lines[index - 1]) > 60 and sheet.lines[index - 1][-1].isalpha()
    cuts, count = [], sum(is_quoted)
    has_guillemets = sheet.text.count("»") > count
    for quoted, run in groupby(range(len(is_quoted)), is_quoted.__getitem__):
        if quoted:
            indices = list(run)
            if len(indices) == 1 and sheet.lines[indices[0]][1:2].isalpha() and (count == 1 or has_guillemets):
                continue  # a quotation mark that OCR misread
            first, before = indices[0], sheet.neighbour(indices[0], -1)
            if before is not None and _introduces(sheet.lines[before]):
                first = _attribution_start(sheet, before)
            cuts.append(sheet.cut(first, indices[-1], _QUOTED))
    return cuts


def _introduces(line: str) -> bool:
    is_dated = _EMAIL.search(line[:_LONGEST_ATTRIBUTION]) or _CLOCK_OR_DATE.search(line[:_LONGEST_ATTRIBUTION])
    return len(line) <= _LONGEST_ATTRIBUTION and line.endswith((":", "：")) and bool(is_dated or _WROTE.search(line))


def _attribution_start(sheet: Sheet, index: int) -> int:
    """It may be wrapped over two lines."""
    before = sheet.lines[index - 1] if index else ""
    is_first_half = len(before) < 100 and _CLOCK_OR_DATE.search(before) and not before.endswith(".")
    return index - 1 if is_first_half and not _CLOCK_OR_DATE.search(sheet.lines[index]) else index


def headers_and_history(sheet: Sheet) -> list[Cut]:
    """A header goes. So does the text below it, unless the header opens the document or has that one's sender."""
    text, signs, end = sheet.text, sheet.signs, len(sheet.lines) - 1
    if not end:
        return []
    is_wide = "：" in text
    blocks = list(_header_blocks(sheet)) if (is_wide or _SIGN_OF_FIELDS.search(signs)) and _has_fields(sheet) else []
    history = next(_history_starts(sheet), end + 1) if _SIGN_OF_HISTORY.search(sheet.closers) else end + 1
    if not blocks and history > end:
        return []
    cuts = [sheet.cut(history, end, _QUOTED)] if history <= end else []
    blocks = _joined(sheet, [block for block in blocks if block[0] < history])
    opens = bool(blocks) and _is_opening(sheet, blocks[0][0])
    generated = [block for block in blocks if _is_generated(sheet, block[0], block[1])]
    if not opens or len(blocks) - len(generated) > _MAX_UNTIMED_HEADER_COUNT:
        blocks, opens = generated, opens and generated[:1] == blocks[:1]
    for number, (first, last, sender) in enumerate(blocks):
        if opens and (not number or (sender and sender == blocks[0][2])):
            cuts.append(sheet.cut(first if number else 0, last, "mail header"))
        elif last == end or (number + 1 < len(blocks) and blocks[number + 1][0] == first):
            cuts.append(sheet.cut(first, last, "mail header"))
        else:
            cuts.append(sheet.cut(first, blocks[number + 1][0] - 1 if number + 1 < len(blocks) else end, _QUOTED))
    return cuts


def _is_generated(sheet: Sheet, first: int, last: int) -> bool:
    """Whether a mail client wrote the header on lines `first` to `last`: it has a time, or follows a reply's end."""
    above = sheet.neighbour(first, -1) or 0
    if any(_CLOCK.search(line) for line in sheet.lines[above : last + 1] if not sheet.is_sentence(line)):
        return True
    return bool(_SEPARATOR.match(sheet.lines[above])) or _follows_valediction(sheet, first)


def _follows_valediction(sheet: Sheet, index: int) -> bool:
    lines = [line.strip() for line in sheet.lines[max(index - 6, 0) : index] if line]
    return any(len(line) < 30 and VALEDICTION.match(line) and not line.endswith(".") for line in lines[-3:])


def _is_opening(sheet: Sheet, index: int) -> bool:
    """Whether nobody has written anything above this line: there is a title at most, or more of the header."""
    above, field = sheet.text[: sheet.starts[index]], FIELD.match(sheet.lines[0][:_LONGEST_ATTRIBUTION])
    if field and HEADER_NAME.fullmatch(field[1].lower()):
        return len(above) < 2000 and not any(line.endswith(STOPS) for line in sheet.lines[:index])
    return len(above) < 200 and sheet.words(above).lower < 3


def _joined(sheet: Sheet, blocks: list[tuple[int, int, str]]) -> list[tuple[int, int, str]]:
    """Parts of one header that an odd line divides. Two headers would each name a sender."""
    joined = blocks[:1]
    for first, last, sender in blocks[1:]:
        start, end, earlier = joined[-1]
        if not (sender and earlier) and sheet.starts[first] - sheet.starts[end + 1] < _LONGEST_ATTRIBUTION:
            joined[-1] = start, last, sender or earlier
        else:
            joined.append((first, last, sender))
    return joined


def _has_fields(sheet: Sheet) -> bool:
    """Whether two lines close together have a colon near their start, and an address or a routing field occurs."""
    lines = {index: line for index, line in enumerate(sheet.lines) if ":" in line or "：" in line}
    indices = [index for index, line in lines.items() if ":" in line[:32] or "：" in line[:12]]
    if not any(second - first <= 2 for first, second in pairwise(indices)):
        return False
    names = (line.partition(":")[0].partition("：")[0].strip().lower() for line in lines.values())
    return "@" in sheet.signs or any(map(_is_routing_field, names))


def _is_routing_field(name: str) -> bool:
    return name == "to" or bool(SENDER_NAME.fullmatch(name))


def _history_starts(sheet: Sheet) -> Iterator[int]:
    """Lines like "--- Original Message ---" and "On 3 May 2021 at 10:30, Ann wrote:"."""
    for index, line in enumerate(sheet.lines):
        if line.endswith(("--", "__", ":", "：")) and len(line) <= _LONGEST_ATTRIBUTION:
            if _FORWARDED.match(line):
                yield index
            elif line.endswith((":", "：")) and len("".join(sheet.line_signs[max(index - 1, 0) : index + 1])) > 2:
                first = _attribution_start(sheet, index)
                if _is_client_attribution(sheet, first, index):
                    yield first


def _is_client_attribution(sheet: Sheet, first: int, last: int) -> bool:
    """An essay also has dates and "wrote:". A mail client adds an address or a time, and no quotation marks."""
    attribution, following = " ".join(sheet.lines[first : last + 1]), sheet.neighbour(last, 1)
    has_address = "@" in attribution and _EMAIL.search(attribution)
    has_date = bool(_RECENT_DATE.search(attribution))
    if not (has_address or has_date) or sheet.words(attribution).lower > 7:
        return False
    has_verb = bool(_WROTE.search(attribution))
    if has_address:
        return has_verb or (has_date and bool(_CLOCK.search(attribution)))
    if following is not None and sheet.lines[following].lstrip().startswith(OPENING_QUOTES):
        return False
    return has_verb and has_date and (bool(_CLOCK.search(attribution)) or _follows_valediction(sheet, first))


def _header_blocks(sheet: Sheet) -> Iterator[tuple[int, int, str]]:
    """The first and last line and the sender of each run of `Name: value` lines that is a mail header."""
    lines, index = sheet.lines, 0
    while index < len(lines):
        first, last, fields = index, index, dict[str, str]()
        while index < len(lines):
            line = lines[index]
            if (":" in line[:50] or "：" in line[:50]) and (field := FIELD.match(line)):
                name = field[1].lower()
                if index > last + 1 and not HEADER_NAME.fullmatch(name) and not _is_spread(lines, index):
                    break
                if name in fields and name != "received":
                    break
                fields[name], last = field[2][:_LONGEST_ATTRIBUTION], index
            elif fields and index == last + 1 and line and _continues(lines, index):
                last = index
            elif line or not fields or index > last + 1:
                break
            index += 1
        index = max(last + 1, first + 1)
        if len(fields) > 1 and _is_header(fields):
            sender = next((value for name, value in fields.items() if SENDER_NAME.fullmatch(name)), "")
            yield first, last, sender


def _is_spread(lines: list[str], index: int) -> bool:
    """Whether a field after a blank line is still the header's, as where every line is a paragraph."""
    return len(lines[index]) < 80 and not lines[index].endswith(STOPS) and not lines[index].endswith(":")


def _continues(lines: list[str], index: int) -> bool:
    """Whether the line is the rest of a folded field."""
    following = FIELD.match(lines[index + 1]) if index + 1 < len(lines) else None
    is_inside = bool(following and HEADER_NAME.fullmatch(following[1].lower()))
    return len(lines[index]) < 100 and (is_inside or (lines[index][0] in " \t" and "@" in lines[index]))


def _is_header(fields: dict[str, str]) -> bool:
    named = sum(bool(HEADER_NAME.fullmatch(name)) for name in fields if len(name) > 1)
    addresses = sum(bool(_EMAIL.search(value)) for value in fields.values())
    is_timed = any(":" in value and _CLOCK_OR_DATE.search(value) for value in fields.values())
    is_routed = any(map(_is_routing_field, fields))
    return (is_routed and named + bool(addresses) + is_timed >= 3) or (len(fields) > 2 and addresses + is_timed > 1)
