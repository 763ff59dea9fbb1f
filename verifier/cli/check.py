"""`verifier check`: judge your own texts."""

import argparse
import json
from collections import defaultdict
from dataclasses import fields
from pathlib import Path

from verifier.cli.inputs import is_batch, read_case
from verifier.cli.options import add_json, add_scoring, add_speaker, verifier_from
from verifier.cli.results import as_json, say_notices
from verifier.cli.terminal import Warnings, say
from verifier.formats.outputs import REPORT, require_replaceable, require_writable
from verifier.formats.suffixes import READABLE_SUFFIXES
from verifier.problem import CaseValidation, Result
from verifier.report import wording
from verifier.tables import printable, table


def configure(parser: argparse.ArgumentParser) -> None:
    for name, metavar, summary in (
        ("--known", "PATH", f"files or folders of one author's texts: {', '.join(sorted(READABLE_SUFFIXES))}"),
        ("--questioned", "FILE", "the text in question; several are each judged alone"),
    ):
        parser.add_argument(name, type=Path, nargs="+", action="extend", required=True, metavar=metavar, help=summary)
    parser.add_argument("--report", type=Path, metavar="OUT.html", help="also write a page that shows the evidence")
    parser.add_argument(
        "--export", type=Path, metavar="DIR", help="also write the figures as SVG, and the validation's scores as CSV"
    )
    add_json(parser)
    add_scoring(parser)
    add_speaker(parser, "--questioned-speaker", "the speaker of the questioned conversation, if it is not --speaker")


def execute(options: argparse.Namespace) -> int:
    if options.report:
        from verifier.cli.reporting import write_report
        from verifier.report.case import check_page

        require_replaceable(options.report, REPORT, [*options.known, *options.questioned, *options.exclude])
    if options.export:
        from verifier.cli.export import export

        require_writable(options.export)
    with Warnings() as warn:
        known, questioned = read_case(options, warn)
        verifier = verifier_from(options, warn)
    texts, names, method = [each.text for each in known], [each.name for each in known], verifier.method
    if options.report or options.export:
        explanations = {each.name: verifier.explain(texts, each.text, names) for each in questioned}
        results = {name: explanation.result for name, explanation in explanations.items()}
    else:
        results = {each.name: verifier.verify(texts, each.text, names) for each in questioned}
    signature = verifier.signature(result.model for result in results.values())
    if options.report:
        files = [("known", each.file) for each in known] + [("questioned", each.file) for each in questioned]
        arguments = ["check", "--known", *options.known, "--questioned", *options.questioned]
        page = check_page(explanations, method)._replace(input_warnings=warn.shown)
        write_report(options, page, files, arguments, signature)
    if options.export and not export(options.export, list(explanations.values())):
        say("warning: there was no figure or score to export")

    is_table = is_batch(options.questioned, questioned)
    if options.json:
        found = [
            {"file": name, **as_json(result), **_validation_json(result.validation)} for name, result in results.items()
        ]
        for answer, result in zip(found, results.values(), strict=True):
            answer["advice"] = [each._asdict() for each in verifier.suggest_improvements(result)]
        about = {"method": method, "input_warnings": warn.shown, "signature": signature}
        shown = json.dumps(({"results": found} if is_table else found[0]) | about, indent=1)
    else:
        shown = _table(results, method) if is_table else _lines(next(iter(results.values())), method)
    print(shown, flush=True)
    say_notices(results)
    say(f"signature: {signature}")
    return warn.exit_status


def _validation_json(validation: CaseValidation | None) -> dict[str, object]:
    if validation is None:
        return {}
    plain = {each.name: getattr(validation, each.name) for each in fields(validation) if each.name != "trials"}
    words = validation.words and dict(zip(("known", "questioned"), validation.words, strict=True))
    verdicts = {"same": validation.verdicts(True), "different": validation.verdicts(False)}
    counts = {"used": validation.used, "problems": len(validation.trials), "words": words, "verdicts": verdicts}
    return {"validation": plain | counts}


def _lines(result: Result, method: str) -> str:
    return table([(f"{label}:", value) for label, value in wording.facts(result, method)])


def _table(results: dict[str, Result], method: str) -> str:
    rows = [["file", "verdict", "score", "evidence", "likelihood ratio", "wrong in tests", "language", "model"]]
    for name, result in results.items():
        evidence = result.evidence
        wrong = wording.errors(result) or "-"
        answer = [name, result.verdict, f"{result.score:.3f}", evidence.strength, wording.ratio(result), wrong]
        rows.append([*answer, wording.language(result), wording.model(result, method)])
    advice = [wording.name_first_advice(result, method) for result in results.values()]
    if any(advice):
        rows = [[*row, cell] for row, cell in zip(rows, ["would help most", *advice], strict=True)]
    notes = defaultdict(list)
    for name, result in results.items():
        for label, fact in (*wording.validation(result), *wording.left_out(result)):
            notes[f"{label.lower()}: {fact}"].append(name)
    lines = [note for note, names in notes.items() if len(names) == len(results)]
    lines += [f"{name}: {note}" for note, names in notes.items() if len(names) < len(results) for name in names]
    return "\n".join([table(rows), *[""] * bool(lines), *map(printable, lines)])
