"""The evidence on one questioned text in detail: habits, views and passages."""

from collections.abc import Iterator, Sequence

from verifier.problem import UNDECIDED, Habit, Line
from verifier.report.html import Html, joined, note, section, table, tag
from verifier.report.word_table import render_spellings
from verifier.report.wording import format_rate
from verifier.tables import counted
from verifier.tasks.explain import Explanation
from verifier.tasks.passages import Passage

_GROUPS = (
    ("style", True, "Style: used on both sides"),
    ("style", False, "Style: where the sides differ"),
    ("subject", True, "Perhaps the subject: used on both sides"),
    ("subject", False, "Perhaps the subject: where the sides differ"),
)


def habits(explanation: Explanation) -> str:
    totals = explanation.totals
    if not explanation.habits or totals is None:
        return ""
    header = tag(
        "tr", *(tag("th", each) for each in ("", "known", "questioned", *["other people"] * bool(totals.cohort)))
    )

    def group(kind: str, shared: bool, title: str) -> str:
        chosen = [habit for habit in explanation.habits if (habit.kind, habit.shared) == (kind, shared)]
        chosen.sort(key=lambda habit: -habit.known_rate - habit.questioned_rate)
        rows = tag("table", tag("thead", header), *map(_habit, chosen), class_="habits")
        return joined([tag("h3", title), rows]) if chosen else ""

    others = f", and {totals.cohort:,} in {counted(totals.cohort_texts, 'text')} of the background" * bool(
        totals.cohort
    )
    if totals.cohort_texts < totals.available_cohort_texts:
        others += f" (an even sample of its {totals.available_cohort_texts:,})"
    return section(
        "Habits of wording",
        note(
            "Each figure is a count, with its rate in 1,000 words and marks in brackets. There are "
            f"{totals.known:,} words and marks in the known texts, {totals.questioned:,} in the questioned one"
            f"{others}. Capitals, hyphens and the form of quotation marks and dashes are ignored."
        ),
        note(
            "These were picked because they stand out, and any two texts have some. They illustrate the comparison "
            "and add nothing to its strength. Marks and grammatical words count as style, and all others are set apart."
        ),
        *(group(*each) for each in _GROUPS),
    )


def _habit(habit: Habit) -> Html:
    counts = habit.known_count, habit.questioned_count, habit.cohort_count
    rates = habit.known_rate, habit.questioned_rate, habit.cohort_rate
    cells = [
        tag("td", f"{n:,} ({format_rate(rate)})") for n, rate in zip(counts, rates, strict=True) if rate is not None
    ]
    lines = tag("td", *map(_line, habit.lines), colspan=str(len(cells) + 1))
    return tag(
        "tbody",
        tag("tr", tag("td", render_spellings(habit.text, habit.spellings)), *cells),
        tag("tr", lines, class_="lines"),
    )


def _line(line: Line) -> Html:
    return tag("div", tag("span", line.side), tag("bdi", line.before, tag("mark", line.text), line.after, lang=""))


def views(parts: Sequence[tuple[str, float]]) -> str:
    if not parts:
        return ""
    largest = max(0.5, *(abs(part) for _, part in parts))

    def row(name: str, part: float) -> list[str]:
        bar = tag("div", class_=_side(part), style=f"width:{abs(part) / largest / 2:.1%}")
        return [name, tag("div", bar, class_="track"), f"{part:+.2f}"]

    return section(
        "What each view of the texts contributed",
        note(
            "Right speaks for the same author, left against. The parts add up to "
            f"{sum(part for _, part in parts):+.2f}, the natural logarithm of the ratio before it is rounded. "
            "The views overlap, so one may pull back what another counted twice."
        ),
        table("views", [], (row(*view) for view in sorted(parts, key=lambda view: -view[1]))),
    )


def _side(value: float) -> str:
    return "same" if value > 0 else "different" if value < 0 else ""


def shaded_text(explanation: Explanation) -> Html:
    def shaded(passage: Passage) -> Html:
        lean = passage.score - UNDECIDED
        style = f"--shade:{abs(lean) * 0.7:.2f}"
        parts = _marking_copies(explanation, passage)
        return tag("span", *parts, class_=f"passage {_side(lean)}", style=style, data_score=f"{passage.score:.2f}")

    return section(
        "The questioned text, passage by passage",
        note(
            "Each passage has the score of the stretch by one hand that it seems to lie in: ",
            tag("span", "like the known texts", class_="key same"),
            " or ",
            tag("span", "unlike them", class_="key different"),
            ". Scores of so little text are rough, and no part of the result: look for long runs of one colour.",
            *(
                [" ", tag("span", "Copied or repeated passages", class_="copied"), " were left out."]
                if explanation.copied
                else []
            ),
        ),
        tag("div", *map(shaded, explanation.passages), class_="text", dir="auto", lang=""),
    )


def _marking_copies(explanation: Explanation, passage: Passage) -> Iterator[str]:
    at = passage.start
    for start, end in explanation.copied:
        start, end = max(start, at), min(end, passage.end)
        if start < end:
            yield explanation.text[at:start]
            yield tag("span", explanation.text[start:end], class_="copied")
            at = end
    yield explanation.text[at : passage.end]
