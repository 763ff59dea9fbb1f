"""Measure rows of the table in docs/speed.md, and merge each into it: `make bench DATA=… [ONLY="cng 'pairs-*'"]`."""

import argparse
import compileall
import io
import sys
import tempfile
from collections.abc import Callable
from contextlib import redirect_stdout
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from subprocess import CalledProcessError

from benchmarks import pages
from benchmarks.inputs import DEVANAGARI_KIND
from benchmarks.speed_cases import SpeedCases
from benchmarks.speed_interfaces import INVOCATIONS, InterfaceCases
from benchmarks.speed_rows import HEADER, Row, parse_rows

_PAGE = "speed.md"
_KINDS_BY_SCRIPT = {
    "cyrillic": ("russian-novels", "russian-tech", "ukrainian-press"),
    "arabic": ("arabic-news", "persian-poems"),
    "devanagari": (DEVANAGARI_KIND,),
    "bengali": ("bengali-poems",),
    "chinese": ("chinese-blogs", "chinese-poems"),
    "japanese": ("japanese-prose",),
    "korean": ("korean-stories",),
}


def list_benchmarks(cases: SpeedCases) -> dict[str, Callable[[], Row]]:
    """Return the function that measures each row, by name, in the order of the table."""
    interfaces = InterfaceCases(cases)
    return {
        "pairs-english": partial(cases.measure_pairs, ("english-blogs", "english-answers", "english-letters"), 3),
        **{f"pairs-{script}": partial(cases.measure_pairs, kinds, 2) for script, kinds in _KINDS_BY_SCRIPT.items()},
        "pairs-background": partial(cases.measure_pairs, ("english-blogs",), 2, background_size=100),
        "cng": cases.measure_cng,
        "svm": cases.measure_svm,
        "rank": cases.measure_rank,
        "compare-texts": cases.measure_compare,
        "compare-novels": cases.measure_novels,
        "style-change": cases.measure_style_change,
        "two-cores": cases.measure_two_cores,
        "startup-check": partial(cases.measure_startup, 3),
        "startup-report": partial(cases.measure_startup, 8, has_report=True),
        "memory-problems": cases.measure_memory_by_problems,
        "memory-length": cases.measure_memory_by_length,
        "memory-chat": cases.measure_group_chat,
        "readers": cases.measure_readers,
        **{f"command-{command}": partial(interfaces.measure_interfaces, command) for command in INVOCATIONS},
    }


def merge_row(name: str, row: Row, row_order: list[str]) -> None:
    """Add or replace the row `name` in the page. Rows that are not in `row_order` are dropped."""
    rows = parse_rows((pages.DOCS / _PAGE).read_text("utf-8")) | {name: row}
    with redirect_stdout(io.StringIO()):
        pages.publish(_PAGE, {"speed": [HEADER, *([key, *rows[key]] for key in row_order if key in rows)]})


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_directory", type=Path)
    parser.add_argument("patterns", nargs="*", default=["*"], help="names of rows, with shell wildcards")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the input sizes")
    parser.add_argument("--dry-run", action="store_true", help="print the rows, and leave the page as it is")
    options = parser.parse_intermixed_args()
    exit_status = 0
    with tempfile.TemporaryDirectory() as work_directory:
        benchmarks = list_benchmarks(SpeedCases(options.data_directory, Path(work_directory), options.scale))
        for pattern in options.patterns:
            if not any(fnmatchcase(name, pattern) for name in benchmarks):
                parser.error(f"no row matches {pattern!r}; the rows are {', '.join(benchmarks)}")
        for package in ("verifier", "evaluate", "benchmarks"):  # so that no row includes compilation
            compileall.compile_dir(pages.DOCS.parent / package, quiet=1)
        for name in [name for name in benchmarks if any(fnmatchcase(name, pattern) for pattern in options.patterns)]:
            try:
                row = benchmarks[name]()
            except CalledProcessError as error:
                print(f"{name} failed with exit status {error.returncode}:\n{error.stderr}", file=sys.stderr)
                exit_status = 1
                continue
            print(name, *row, sep=" | ", flush=True)
            if not options.dry_run:
                merge_row(name, row, list(benchmarks))
    return exit_status


if __name__ == "__main__":
    raise SystemExit(main())
