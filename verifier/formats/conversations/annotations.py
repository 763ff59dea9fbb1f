"""What stands between the speeches of a dialogue: a transcriber's annotations, or a playwright's directions."""

from collections import defaultdict
from collections.abc import Sequence

from verifier.formats.conversations.messages import ANNOTATION, Message
from verifier.formats.conversations.turns import Turn
from verifier.text.patterns import lazy

_ANNOTATION_WORDS = (
    r"inaudible|unintelligible|indistinct|indiscernible|unclear|cross-?talk|overlap|laugh|chuckl|pause|silence|sigh"
    r"|cough|applause|music|noise|recording|recess|off the record|whereupon|exhibit|phonetic|interrupt|transcript"
    r"|interview|lacht|lachen|unverständlich|beifall|rires?|risas?|ríe|pausa|aplausos|смех|смеется|пауза|неразборчиво"
    r"|\d:\d\d"
)
_ANNOTATION_WORD = lazy(rf"(?i)(?:\b|(?=\d))(?:{_ANNOTATION_WORDS})")
_ANNOTATION = lazy(
    rf"(?im) ?(?:\[[^\[\]\n]{{1,80}}\]|\((?:[^\s()]{{1,20}} )?(?:{_ANNOTATION_WORDS}|\d\d:\d\d)[^()\n]{{0,20}}\)"
    r"|\((?:\.{1,3}|\d{1,2}\.\d)\)|#\d\d:\d\d:\d\d(?:-\d)?#)"
    r"|^\d{1,2}:\d{1,2}(?::\d{1,2})?(?:[.,]\d{1,3})?(?: --> [\d:.,]+)?$"
)
_DIVISION = (
    "(?:act[eo]?|atto|akt|aufzug|auftritt|bedrijf|toneel|sc[eè]n[ea]?|szene|escena|cena|действие|явление|сцена|акт"
    "|картина|πράξη|σκηνή)"
)
_PLAY_HEADING = lazy(
    rf"(?im)^\W{{0,4}}(?:{_DIVISION}(?: \w{{1,12}})?(?:,? {_DIVISION} \w{{1,12}})?(?: ?[.:–—-].{{0,200}})?"
    rf"|(?!the |a |an )\w{{1,10}}\.? {_DIVISION}|dramatis personae|(?:cast of )?characters|personnages|personajes"
    r"|personaggi|действующие лица|curtain|blackout|rideau|vorhang|telón|занавес|第.{1,3}[幕场場]"
    r"|(?-i:(?:INT\.|EXT\.|Enter|Re-enter|Exit) [A-Z].{0,80}|Exeunt.{0,80}|Exit))\W{0,4}$"
)
_BRACKETED_LINE = lazy(r"(?m)^[ \t_*]{0,40}([(\[（][^\n()\[\]]{2,400}[)\]）])[ \t_*.]*$")
_LEADING_BRACKETS = lazy(r"[(\[（][^\n()\[\]]{2,400}[)\]）]")
_MIN_DIRECTION_COUNT = 2


def remove_annotations(message: Message) -> Message:
    """Remove `[inaudible]`, `(pause)`, timestamps and the like."""
    return message.remove_matches(_ANNOTATION, ANNOTATION)


def has_play_heading(turns: Sequence[Turn], lines: Sequence[str]) -> bool:
    """Return whether a paragraph is an act or scene heading, a cast list's heading, an entrance or an exit."""
    speeches = {turn.text for turn in turns}
    line_pairs = zip(["", *lines], lines, strict=False)
    return any(
        _PLAY_HEADING.match(line) and line.strip() not in speeches
        for previous_line, line in line_pairs
        if not (previous_line[-1:].islower() and line[:1].islower())  # a hard-wrapped sentence
    )


def has_stage_directions(turns: Sequence[Turn], labels: Sequence[str], lines: Sequence[str]) -> bool:
    """Return whether there are several bracketed remarks, most of which are not a transcriber's."""
    remarks = _BRACKETED_LINE.findall("\n".join(lines))
    qualifiers = defaultdict[str, list[str]](list)
    for turn, label in zip(turns, labels, strict=True):
        if qualifier := turn.header.groupdict().get("qualifier"):
            qualifiers[label].append(qualifier)
        elif brackets := _LEADING_BRACKETS.match(turn.lines[0]):
            remarks.append(brackets[0])
    for values in qualifiers.values():
        if len({*values}) > 1 or not values[0][0].isupper():  # a party or a job title is constant and capitalized
            remarks += values
    direction_count = sum(not _ANNOTATION_WORD.search(remark) for remark in remarks)
    return direction_count >= _MIN_DIRECTION_COUNT and 2 * direction_count >= len(remarks)
