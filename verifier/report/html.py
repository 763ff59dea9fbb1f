"""HTML in which a plain string is always text."""

from collections.abc import Iterable, Sequence
from html import escape

MAX_OPEN_ROW_COUNT = 12


class Html(str):
    """Markup that is already safe."""


def joined(children: Iterable[str]) -> Html:
    return Html("".join(child if isinstance(child, Html) else escape(child) for child in children))


def tag(name: str, *children: str, **attributes: str) -> Html:
    """`class_` gives class, and `data_score` gives data-score."""
    written = "".join(f' {key.strip("_").replace("_", "-")}="{escape(value)}"' for key, value in attributes.items())
    return Html(f"<{name}{written}>{joined(children)}</{name}>")


def table(class_: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> Html:
    head = tag("thead", tag("tr", *(tag("th", cell) for cell in header))) if header else ""
    return tag("table", head, *(tag("tr", *(tag("td", cell) for cell in row)) for row in rows), class_=class_)


def folded_table(class_: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> Html:
    """A table whose rows after the first MAX_OPEN_ROW_COUNT are collapsed."""
    first, rest = rows[:MAX_OPEN_ROW_COUNT], rows[MAX_OPEN_ROW_COUNT:]
    collapsed = tag("details", tag("summary", f"{len(rest):,} more"), table(class_, header, rest), class_="more")
    return joined([table(class_, header, first), collapsed if rest else ""])


def scrollable(child: Html) -> Html:
    """Let a wide table scroll by itself, so that it does not widen the page."""
    return tag("div", child, class_="scroll")


def section(title: str, *children: str) -> Html:
    return tag("section", tag("h2", title), *children)


def note(*children: str) -> Html:
    return tag("p", *children, class_="note")
