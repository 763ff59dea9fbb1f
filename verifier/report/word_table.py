"""The table of the words and marks that separate some authors."""

from collections.abc import Sequence

from verifier.report.html import Html, joined, note, scrollable, table, tag
from verifier.report.wording import format_rate
from verifier.tables import printable
from verifier.tasks.distinctive_words import DistinctiveWord

_TITLES = frozendict(style="style", subject="perhaps the subject")


def render_spellings(text: str, spellings: Sequence[str]) -> Html:
    """Show a word as written, or all its written forms with a note if they were counted as one."""
    if not spellings:
        return tag("bdi", text)
    forms = [part for form in spellings for part in (" / ", tag("bdi", form))][1:]
    return joined([*forms, tag("small", "matched after normalisation", class_="normalized")])


def render_word_table(words: Sequence[DistinctiveWord]) -> Html:
    if not words:
        return tag("p", "No word or mark separates them by more than chance would.")
    authors, has_questioned = list(words[0].rates), words[0].questioned_rate is not None

    def render_cell(rate: float, count: int, is_highest: bool) -> Html:
        return joined([tag("b" if is_highest else "span", format_rate(rate)), " ", tag("small", f"({count:,})")])

    def render_row(word: DistinctiveWord) -> list[Html]:
        cells = [render_cell(word.rates[name], word.counts[name], name == word.author) for name in authors]
        if word.questioned_rate is not None and word.questioned_count is not None:
            cells.append(render_cell(word.questioned_rate, word.questioned_count, False))
        return [render_spellings(word.text, word.spellings), *cells]

    columns = [*(tag("bdi", printable(name)) for name in authors), *["questioned"] * has_questioned]
    class_ = "rates with-questioned" if has_questioned else "rates"
    tables = [
        scrollable(table(class_, [title, *columns], rows))
        for kind, title in _TITLES.items()
        if (rows := [render_row(word) for word in words if word.kind == kind])
    ]
    caption = note(
        "Rates in 1,000 words and marks, with counts in brackets and the highest in bold. ",
        "They were picked from the known texts, without looking at the questioned one. " * has_questioned,
        "Any writers differ in some words, and small counts vary by chance, so these add nothing to the evidence.",
    )
    return joined([caption, *tables])
