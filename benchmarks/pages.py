"""Write measured tables into the docs."""

from collections.abc import Mapping
from pathlib import Path

from verifier.tables import table

Rows = list[list[str]]
DOCS = Path(__file__).parents[1] / "docs"


def publish(page: str, tables: Mapping[str, Rows]) -> None:
    """Print each table, and put it between its <!-- name --> and <!-- end --> in the page."""
    text = (DOCS / page).read_text("utf-8")
    for name, rows in tables.items():
        print(f"{name}\n{table(rows)}\n", flush=True)
        before, rest = text.split(f"<!-- {name} -->")
        text = f"{before}<!-- {name} -->\n{table(rows, markdown=True)}\n{rest[rest.index('<!-- end -->') :]}"
    (DOCS / page).write_text(text, "utf-8")
