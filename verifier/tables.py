"""Tables for terminals, Markdown and notebooks, in which users' text stays text."""

import re
from collections.abc import Sequence


def printable(text: str) -> str:
    """Show control characters as escapes, so that a file name or an id cannot steer the terminal."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def literal(text: str, markdown: bool) -> str:
    text = printable(text)
    return re.sub(r"[\\`*<>|&~$]|\](?=[(\[])|\b_|_\b", r"\\\g<0>", text) if markdown else text


def table(rows: Sequence[Sequence[str]], markdown: bool = False) -> str:
    """The first row is the header."""
    cells = [[literal(cell, markdown) for cell in row] for row in rows]
    if markdown:
        cells.insert(1, ["---"] * len(cells[0]))
        return "\n".join(f"| {' | '.join(row)} |" for row in cells)
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths, strict=False)).rstrip() for row in cells)


def html_table(rows: Sequence[Sequence[str]], caption: str = "") -> str:
    """For notebooks, whose MathJax would otherwise typeset whatever stands between two dollar signs."""
    from html import escape  # its tables of entities would slow every command's start

    def cells(tag: str, row: Sequence[str]) -> str:
        return "".join(f"<{tag}>{escape(printable(cell))}</{tag}>" for cell in row)

    body = "".join(f"<tr>{cells('td', row)}</tr>" for row in rows[1:])
    head = f"{cells('caption', [caption] if caption else [])}<thead><tr>{cells('th', rows[0])}</tr></thead>"
    return f'<table class="tex2jax_ignore mathjax_ignore">{head}<tbody>{body}</tbody></table>'
