"""CSV for spreadsheets, in which users' text stays text."""

import csv
import io
import re
from collections.abc import Iterable

from verifier.tables import printable

# Where a formula could start: some locales split cells at a semicolon.
_BEFORE_FORMULA = re.compile(r"""(?:^|(?<=;))(?=[ "]*+[=+\-@＝＋－＠])""")


def encode_csv(rows: Iterable[Iterable[object]]) -> bytes:
    """UTF-8 with a BOM, which Excel needs. An apostrophe goes before what would be read as a formula."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows(map(guarded, row) for row in rows)
    return buffer.getvalue().encode("utf-8-sig")


def guarded(value: object) -> object:
    """A cell that no spreadsheet will run."""
    return _BEFORE_FORMULA.sub("'", printable(value)) if isinstance(value, str) else value
