"""Ways to add to a text what its writer did not compose. Most are templates in artefact_templates.txt."""

import html
import random
import re
import textwrap
import unicodedata
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

_SYLLABLES = ("bar", "len", "mo", "ri", "kal", "ves", "tor", "an", "del", "su", "wick", "ner", "ha", "lo", "sen")
_CYRILLIC_SYLLABLES = ("бар", "лен", "мо", "ри", "кал", "вес", "тор", "дел")
_SENTENCE_END = re.compile(r"(?<=[.!?]) +(?=\w)|(?<=。)(?=\w)")
_LIST_ENTRIES, _PAGE_LINES, _WIDTH = 6, 18, 72


class Addition(NamedTuple):
    """What a style has to work with."""

    text: str
    other: str  # someone else's, in the same language
    chance: random.Random


class Style(NamedTuple):
    kind: str
    name: str
    add: Callable[[Addition], str]


class _Slots(dict[str, str]):
    """Draws a new value each time that a template asks for one."""

    def __init__(self, addition: Addition, number: int = 1) -> None:
        text, other, self._chance = addition
        self._words = re.findall(r"[^\W\d_]{1,12}", other.lower())
        lines = textwrap.wrap(other[:900], 66)
        super().__init__(
            count=str(number),
            text=text,
            other=other,
            quoted="\n".join(f"> {line}" for line in lines),
            barred="\n".join(f"| {line}" for line in lines),
            indented="\n".join(f"    {line}" for line in lines),
            unquoted=re.sub('["“”„«»「」]', "", " ".join(lines)),
            paragraphs="\n".join(f"<p>{html.escape(line)}</p>" for line in text.split("\n") if line),
        )

    def __missing__(self, slot: str) -> str:
        chance, number = self._chance, self._chance.randint
        name, words = "".join(chance.sample(_SYLLABLES, number(2, 3))), chance.choices(self._words, k=number(3, 7))
        page = number(10, 300)
        return {
            **dict.fromkeys(("Surname", "Given", "City"), name.title()),
            "SURNAME": name.upper(),
            "name": name,
            "I": name[0].upper(),
            "Фамилия": "".join(chance.sample(_CYRILLIC_SYLLABLES, 2)).title() + "ов",
            "И": chance.choice("АВИМНС"),
            "姓名": chance.choice("王李张田山") + "".join(chance.sample("明华文子一中", 2)),
            "title": " ".join(words).capitalize(),
            "Title": " ".join(words[:4]).title(),
            "year": str(number(1960, 2024)),
            "d": str(number(1, 9)),
            "n": str(number(10, 99)),
            "id": str(number(10_000, 99_999)),
            "pages": f"{page}-{page + number(2, 30)}",
            "date": f"{number(10, 28)}.0{number(1, 9)}.{number(2001, 2024)}",
            "time": f"{number(1, 12)}:{number(10, 59)}",
            "email": f"{name}@harbourline.example",
            "phone": f"+44 20 7946 0{number(100, 999)}",
        }[slot]


def _from_template(template: str, place: str, addition: Addition) -> str:
    def filled(part: str, number: int = 1) -> str:
        return part.format_map(_Slots(addition, number))

    text, (*head, last) = addition.text, template.split("\n")
    if place == "around":
        return filled(template)
    if place == "pages":
        lines, header = textwrap.wrap(text, _WIDTH), filled(head[0])
        footer = filled(last.replace("{count}", "#"))
        pages = [lines[at : at + _PAGE_LINES] for at in range(0, len(lines), _PAGE_LINES)]
        pages = pages if addition.chance.random() < 0.5 else [lines]
        return "\n".join("\n".join([header, *page, footer.replace("#", str(n))]) for n, page in enumerate(pages, 1))
    if place in ("list", "rows"):
        block = "\n".join([*map(filled, head), *(filled(last, n + 1) for n in range(_LIST_ENTRIES))])
    else:
        block = filled(template)
    if place in ("middle", "rows"):
        at = _SENTENCE_END.search(text, len(text) // 2) or re.compile("\n").search(text, len(text) // 2)
        middle = at.end() if at else len(text)
        return f"{text[:middle].rstrip()}\n\n{block}\n\n{text[middle:].lstrip()}"
    return f"{block}\n\n{text}" if place == "start" else f"{text}\n\n{block}"


def _wrapped(text: str) -> str:
    return "\n".join(textwrap.fill(line, _WIDTH) if line[:1] not in ">| " else line for line in text.split("\n"))


def _laid_out(layout: str, add: Callable[[Addition], str], addition: Addition) -> str:
    text = add(addition)
    if layout == "run in":  # as when a form or a database drops the line breaks
        before, own, after = text.partition(addition.text)
        return " ".join([*before.split(), own, *after.split()])
    if layout == "from Word":  # where every line is a paragraph
        return re.sub(r"\n+", "\n\n", text)
    return _wrapped(text) if layout == "wrapped" else re.sub(r"\n+", "\n", _wrapped(text))


def _templates() -> Iterator[Style]:
    source = Path(__file__).with_name("artefact_templates.txt").read_text("utf-8")
    for entry in source.rstrip().split("\n== ")[1:]:
        heading, template = entry.split("\n", 1)
        kind, name, place = heading.split(": ")
        add = partial(_from_template, template, place)
        yield Style(kind, name, add)
        if place in ("start", "end", "list"):
            for layout in ("wrapped", "from a PDF", "from Word", *["run in"] * (kind != "quoted mail")):
                yield Style(kind, f"{name}, {layout}", partial(_laid_out, layout, add))


def _labelled(form: str, by_sentence: bool, gap: str, addition: Addition) -> str:
    """Put a running number or a time before each line or sentence."""
    parts = _SENTENCE_END.split(addition.text) if by_sentence else textwrap.wrap(addition.text, _WIDTH)
    start = addition.chance.randrange(30_000, 60_000)
    labelled = []
    for n, part in enumerate(parts):
        hours, minutes, seconds = ((start + 37 * n) // unit % 60 for unit in (3600, 60, 1))
        clock = f"{hours:02}:{minutes:02}"
        values = {"n": n + 1, "chapter": n // 9 + 1, "verse": n % 9 + 1, "clock": clock, "s": f"{seconds:02}"}
        labelled.append(form.format(**values, part=part, fifth=f"    {n + 1}" * (n % 5 == 4)))
    return gap.join(labelled)


def _cited(form: str, addition: Addition) -> str:
    numbers = count(1)
    return re.sub(
        r"(?<=\w\w\w)(?=\. |\.$|。)", lambda _: form.format_map(_Slots(addition, next(numbers))), addition.text
    )


def _emphasised(mark: str, closing: str, addition: Addition) -> str:
    def marked(word: re.Match[str]) -> str:
        return f"{mark}{word[0]}{closing}" if addition.chance.random() < 0.1 else word[0]

    return re.sub(r"(?<= )\w+(?=[ ,.])", marked, addition.text)


def _copied(one_in: int, addition: Addition) -> str:
    """150 words of the other text, some changed."""
    gap = " " if addition.other.count(" ") > 50 else ""
    words = addition.other.split() if gap else list(addition.other)
    chance = addition.chance
    changed = (chance.choice(words) if chance.random() < 1 / one_in else word for word in words[: 150 if gap else 240])
    return f"{addition.text}\n\n{gap.join(changed)}"


def _without_accents(addition: Addition) -> str:
    decomposed = unicodedata.normalize("NFD", addition.text)
    return unicodedata.normalize("NFC", re.sub("(?<=[A-Za-zΑ-ω])[\u0300-\u036f]+", "", decomposed))


def _misread(encoding: str, addition: Addition) -> str:
    return addition.text.encode().decode(encoding, "replace")


def _edits() -> Iterator[Style]:
    for kind, name, form, by_sentence, gap in (
        ("numbering", "lines", "{n:4}  {part}", False, "\n"),
        ("numbering", "every fifth line", "{part}{fifth}", False, "\n"),
        ("numbering", "verses", "{chapter}:{verse} {part}", True, "\n"),
        ("numbering", "verses with a book", "Gen {chapter}:{verse} {part}", True, "\n"),
        ("numbering", "verses, run in", "{n} {part}", True, " "),
        ("numbering", "sections in brackets", "[{chapter}.{verse}] {part}", True, " "),
        ("time stamps", "log", "[{clock}:{s}] {part}", True, "\n"),
        ("time stamps", "messenger", "12/03/2021, {clock} - Ann Lane: {part}", True, "\n"),
        ("time stamps", "ISO", "2021-03-12T{clock}:{s}Z {part}", True, "\n"),
        ("time stamps", "transcript", "Speaker 1 ({clock}):\n{part}", True, "\n\n"),
        ("time stamps", "subtitles", "{n}\n00:{clock},{s}0 --> 00:{clock},990\n{part}", False, "\n\n"),
        ("time stamps", "video", "{chapter}:{s}\n{part}", False, "\n"),
        ("time stamps", "chat", "Ann Lane — Today at {clock}\n{part}", True, "\n"),
        ("time stamps", "after the line", "{part} [{clock}]", True, "\n"),
        ("numbering", "paragraphs", "§ {n}. {part}", True, "\n\n"),
        ("numbering", "after the verse", "{part} ({n})", True, " "),
        ("numbering", "padded", "L{n:03}: {part}", False, "\n"),
        ("time stamps", "run in", "({clock}) {part}", True, " "),
    ):
        yield Style(kind, name, partial(_labelled, form, by_sentence, gap))
    for name, form in (
        ("author and year", " ({Surname} et al., {year})"),
        ("with pages", " (see {Surname} & {Surname} {year}: {pages}; {Surname} {year})"),
        ("author and page", " ({Surname} {n})"),
        ("German", " (vgl. {Surname}/{Surname} {year}, S. {n} f.)"),
        ("in brackets", " [{Surname}, {year}]"),
        ("footnote marks", "[^{count}]"),
        ("LaTeX", " \\cite{{{name}{year}}}"),
        ("with a title", ' ({Surname}, "{Surname}" {n})'),
        ("numbered", " [{count}]"),
    ):
        yield Style("citations", name, partial(_cited, form))
    for mark, closing in (("_", "_"), ("*", "*"), ("**", "**"), ("<i>", "</i>")):
        yield Style("emphasis and entities", mark, partial(_emphasised, mark, closing))
    yield Style(
        "emphasis and entities",
        "entities",
        lambda each: html.escape(each.text).encode("ascii", "xmlcharrefreplace").decode(),
    )
    yield from (Style("copies", f"one word in {n} changed", partial(_copied, n)) for n in (8, 12))
    yield Style("repeats", "pasted twice", lambda each: f"{each.text}\n\n{each.text}")
    yield Style("repeats", "a part, run in", lambda each: f"{each.text[:900]} {each.text}")
    yield Style("no accents", "stripped", _without_accents)
    yield from (Style("wrong decoding", each, partial(_misread, each)) for each in ("cp1252", "latin-1", "mac-roman"))


STYLES = [*_templates(), *_edits()]
