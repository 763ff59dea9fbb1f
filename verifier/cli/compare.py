"""`verifier compare`: compare every text of a collection with every other."""

import argparse
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from verifier.cli.options import add_json, add_scoring, verifier_from
from verifier.cli.terminal import Warnings, first_few, say
from verifier.formats.outputs import COMPARISON, COMPARISON_TABLE, REPORT, replace_all, require_replaceable
from verifier.tables import printable, table
lazy from verifier.report.compare import page
lazy from verifier.report.diagnostics_text import describe_collection_diagnostics
lazy from verifier.report.usage import summarize_collection_omissions
lazy from verifier.tasks.diagnose_collection import add_diagnostics

if TYPE_CHECKING:
    from verifier.report.page import Page
    from verifier.tasks.compared import Compared

_OUTPUTS = {
    **dict.fromkeys(("scores.csv", "documents.csv", "flags.csv", "copies.csv"), COMPARISON_TABLE),
    "compare.json": COMPARISON,
}
_MOST_ROWS = 20


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-i",
        "--input",
        type=Path,
        required=True,
        metavar="COLLECTION",
        help="a folder of documents, author folders, Author_Title.txt files, a zip, a table, or a conversation",
    )
    parser.add_argument("-o", "--output", type=Path, metavar="OUTDIR", help=f"also write {', '.join(_OUTPUTS)}")
    parser.add_argument(
        "--report", type=Path, metavar="OUT.html", help="also write a page with a heat map and a dendrogram"
    )
    parser.add_argument("--diagnostics", action="store_true", help="add Delta, distinctive words, accuracy and a map")
    add_json(parser)
    add_scoring(parser)


def execute(options: argparse.Namespace) -> int:
    from verifier.tasks.compare import compare, read_within_limits

    outputs = {options.output / name: kind for name, kind in _OUTPUTS.items()} if options.output else {}
    for path, kind in (outputs | ({options.report: REPORT} if options.report else {})).items():
        require_replaceable(path, kind, [options.input, *options.exclude])
    with Warnings() as warn:
        verifier = verifier_from(options, warn)
        documents = read_within_limits(
            verifier.selection, options.input, options.encoding, warn, options.exclude, tuple(options.speaker)
        )
    found = compare(verifier.selection, documents)
    if options.diagnostics or options.report:
        found = add_diagnostics(verifier.selection, documents, found)
    signature = verifier.signature(name.removesuffix("+background") for name in found.models)
    about = {"method": verifier.method, "signature": signature, "input_warnings": warn.shown}
    as_json = json.dumps(about | found.as_json()) if options.json or outputs else ""
    if outputs:
        from verifier.formats.spreadsheets import encode_csv

        contents = [*map(encode_csv, _tables(found)), f"{as_json}\n".encode()]
        replace_all(list(zip(outputs, outputs.values(), contents, strict=True)))
    if options.report:
        _write_report(options, page(found, verifier.method)._replace(input_warnings=warn.shown), signature)
    print(as_json if options.json else _summary(found, options.diagnostics), flush=True)
    with Warnings() as remark:
        for whose, notice in found.warnings:
            remark(f"{first_few(whose)}: {notice}" if 0 < len(whose) < len(documents) else notice)
    say(f"signature: {signature}")
    return warn.exit_status


def _tables(found: Compared) -> Iterator[Iterator[Sequence[object]] | list[Sequence[object]]]:
    """In the order of `_OUTPUTS`. Their headers are how `COMPARISON_TABLE` knows them."""
    rows = ([name, *row.tolist()] for name, row in zip(found.documents, found.scores, strict=True))
    yield (row for part in ([["same-author score", *found.documents]], rows) for row in part)
    group_of = {name: number for number, group in enumerate(found.groups, 1) for name in group}
    own = {each.document: (each.score, each.verdict) for each in found.own_author}
    yield [
        ["document", "author", "group", "own_author_score", "own_author_verdict"],
        *(
            [name, author, group_of[name], *own.get(name, ("", ""))]
            for name, author in zip(found.documents, found.authors, strict=True)
        ),
    ]
    yield [["document", "other", "score", "by_chance"], *([*pair, *figures] for pair, *figures in found.flags)]
    yield [
        ["copy", "document", "words", "share", "excerpt"],
        *(
            [number, name, copy.words, share, copy.excerpt]
            for number, copy in enumerate(found.copies, 1)
            for name, share in zip(copy.documents, copy.shares, strict=True)
        ),
    ]


def _summary(found: Compared, show_diagnostics: bool) -> str:
    from verifier.report.findings import findings, scope

    parts = [scope(found)]
    for title, summary, header, rows in findings(found, first_few):
        lines = [printable(f"{title}: {summary}")]
        if rows:
            lines += [f"  {line}" for line in table([header, *rows[:_MOST_ROWS]]).split("\n")]
        if len(rows) > _MOST_ROWS:
            lines.append(f"  and {len(rows) - _MOST_ROWS:,} more, which -o and --json give")
        parts.append("\n".join(lines))
    parts += summarize_collection_omissions(found)
    if show_diagnostics and found.diagnostics:
        parts += describe_collection_diagnostics(found.diagnostics)
    return "\n\n".join(parts)


def _write_report(options: argparse.Namespace, report_page: Page, signature: str) -> None:
    from verifier.cli.reporting import write_report
    from verifier.formats.documents.finding import documents_in

    sources = [("compared", file) for file in documents_in(options.input, lambda _: None)]
    write_report(options, report_page, sources, ["compare", "-i", options.input], signature)
