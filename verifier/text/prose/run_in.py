"""Headers and signatures that share a line with the text, as when a form or a database drops the line breaks."""

from verifier.text.patterns import lazy
from verifier.text.prose.cuts import Cut
from verifier.text.prose.lines import STOPS, Sheet
from verifier.text.prose.markers import CONTACT, FORM_LABEL, HEADER_NAME, VALEDICTION

_REACH = 500
_TOKEN = lazy(r"\S+")
_SENTENCE_START = lazy(r"[.!?”\"。](?: +|(?<=。))")
_SIGN_OF_SIGNATURE = lazy(r"[\d@/|·•©]|\w\.\w")
_LEAST_WEIGHT = 6


def run_in_margins(sheet: Sheet) -> list[Cut]:
    first, last, cuts = sheet.lines[0], sheet.lines[-1], []
    if len(first) > 150 and len(sheet.line_signs[0]) > 3 and (end := _header_end(sheet, first[:_REACH])):
        cuts.append(Cut(0, end, "mail header" if "@" in first[:end] else "cover sheet"))
    if last.endswith(STOPS):
        return cuts
    if len(last) <= 100:  # it may end a wrapped paragraph
        is_wrapped = (
            len(sheet.lines) > 2
            and len("".join(sheet.line_signs[-2:])) > 6
            and sheet.width
            and sheet.runs_on(len(sheet.lines) - 2)
        )
        last = " ".join(sheet.lines[-3:]) if is_wrapped else ""
    if last and (length := _signature_length(sheet, last[-_REACH:])):
        cuts.append(Cut(len(sheet.text) - length, len(sheet.text), "signature"))
    return cuts


def _header_end(sheet: Sheet, opening: str) -> int:
    """Where labels, figures and names outweigh running words the most, if a form's or header's labels occur."""
    if sum(opening.count(mark, 0, 250) for mark in (": ", "：", " | ")) < 2:
        return 0
    weight = best = 0.0
    end, labels, previous = 0, set[str](), ""
    for token in _TOKEN.finditer(opening):
        lower, caseless, capital, odd = sheet.words(token[0])
        is_label = token[0].endswith((":", "|")) or "：" in token[0][:8]
        if (lower and token[0].endswith(STOPS) and len(token[0]) > 4) or "。" in token[0] or weight < -5:
            break
        name = token[0].partition("：")[0].removesuffix(":").lower() or previous
        if is_label and (label := FORM_LABEL.search(f"{previous} {name}") or HEADER_NAME.fullmatch(name)):
            labels.add(label[0])
        previous = "" if is_label else name
        weight += 2 if is_label or odd else capital / 2 - lower - caseless / 2
        if (is_label or odd) and len(labels) > 1 and weight > max(best, _LEAST_WEIGHT):
            best, end = weight, token.end()
    return end


def _signature_length(sheet: Sheet, ending: str) -> int:
    """The last stretch of sentences that is mostly names and figures, with an address or closing words."""
    best = length = 0
    if ending[-40:].islower() and not _SIGN_OF_SIGNATURE.search(ending[-40:]):
        return 0
    starts = [found.end() for found in _SENTENCE_START.finditer(ending)]
    if not starts or not (CONTACT.search(ending[starts[0] :]) or any(_has_sign_off(ending[each:]) for each in starts)):
        return 0
    for start in reversed(starts):
        words = sheet.words(tail := ending[start:])
        weight = words.capital + 2 * words.odd - words.lower - words.caseless
        if weight < -10 or (length and (added := sheet.words(tail[:-length])).are_running and added.lower > 3):
            break
        is_signed = _has_sign_off(tail) and words.capital > 2 * words.lower and 4 < words.capital < 20
        if weight > max(best, 1) and (is_signed or (words.lower <= words.capital + 4 and CONTACT.search(tail))):
            best, length = weight, len(tail)
    return length


def _has_sign_off(tail: str) -> bool:
    return bool(VALEDICTION.match(tail)) or tail.startswith("-- ")
