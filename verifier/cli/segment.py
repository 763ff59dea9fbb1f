"""`verifier segment`: find where the author changes in one text."""

import argparse
import json
from pathlib import Path
from typing import Any

from verifier.cli.options import add_json, add_reading, cleaning_of
from verifier.cli.terminal import Warnings, say
from verifier.formats.outputs import REPORT, require_replaceable
from verifier.methods import DEFAULT_METHOD
from verifier.tables import table
lazy from verifier.cli.reporting import write_report
lazy from verifier.engine.selection import Selection
lazy from verifier.formats.documents.reading import read_any
lazy from verifier.report.segmentation import build_segmentation_page, describe_finding, get_opening
lazy from verifier.tasks.ranking_labels import format_probability
lazy from verifier.tasks.segment import Segmentation, segment


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="any document that `check` reads")
    parser.add_argument("--report", type=Path, metavar="OUT.html", help="also write a page with the text by author")
    add_json(parser)
    add_reading(parser)


def execute(options: argparse.Namespace) -> int:
    if options.report:
        require_replaceable(options.report, REPORT, [options.file, *options.exclude])
    with Warnings() as warn:
        string = read_any(options.file, options.encoding, warn, tuple(options.speaker))
    result = segment(Selection(DEFAULT_METHOD, cleaning=cleaning_of(options)), string)
    if options.report:
        page = build_segmentation_page(str(options.file), result)._replace(input_warnings=warn.shown)
        write_report(options, page, [("text", options.file)], ["segment", options.file], result.signature)
    if options.json:
        print(json.dumps({**_build_json(result), "input_warnings": warn.shown}, indent=1), flush=True)
    else:
        print(_format_table(result), flush=True)
    for notice in result.warnings:
        say(f"warning: {notice}")
    say(f"signature: {result.signature}")
    return warn.exit_status


def _build_json(result: Segmentation) -> dict[str, Any]:
    return {
        "authors": result.author_count,
        "judged": result.is_judged,
        "segments": [
            {"start": start, "end": end, "author": author, "words": word_count, "probability": probability}
            for start, end, author, word_count, probability in result.segments
        ],
        "boundaries": [boundary._asdict() for boundary in result.boundaries],
        "warnings": list(result.warnings),
        "warning_kinds": [notice.kind for notice in result.warnings],
        "signature": result.signature,
    }


def _format_table(result: Segmentation) -> str:
    rows = [["characters", "author", "words", "change near start", "begins"]]
    for start, end, author, word_count, probability in result.segments:
        shown = "" if probability is None else format_probability(probability)
        rows.append([f"{start}-{end}", str(author), str(word_count), shown, get_opening(result.text[start:end])])
    return f"{table(rows)}\n\n{describe_finding(result)}"
