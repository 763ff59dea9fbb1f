"""Read the tables that scripts/generate_unicode_tables.py writes."""

from pathlib import Path


def read_table(name: str) -> list[str]:
    """Return the whitespace-separated entries of the file `name`, without its comment lines."""
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    return [entry for line in lines if not line.startswith("#") for entry in line.split()]
