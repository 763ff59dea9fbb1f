"""`verifier evaluate`: measure any system's answers against the truth."""

import argparse
import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from verifier.cli.options import RESAMPLES, add_bootstrap, add_encoding, add_json, whole_number
from verifier.cli.terminal import Warnings, first_few, say
from verifier.engine.signature import signature
from verifier.errors import InputError
from verifier.formats.folders import NothingFoundError
from verifier.formats.outputs import FIGURES, PLOT, PROTOTEXT, replace_all, require_writable
from verifier.tables import counted
lazy from verifier.evaluate.task_evaluation import evaluate_task
lazy from verifier.formats.corpora.layouts import find_task_sets
lazy from verifier.formats.corpora.task_sets import TaskSet
lazy from verifier.formats.corpora.truth import find_truth

_YEARS = (2013, 2014, 2015, 2020, 2021, 2022, 2023)  # those of EDITIONS, which --help does not wait for
_MISMATCHES = {
    "missing": "counted as 0.5",
    "unknown": "not in the truth, and ignored",
    "duplicate": "counted once, and as 0.5 where the answers differ",
}
_TASK_MISMATCHES = {
    "missing": ("missing answer", None),
    "unknown": ("unknown id", "not in the truth"),
    "wrong_length": ("answer", "of the wrong length, and skipped as by PAN's evaluator"),
}
_MISSING_ANSWERS = {
    "style-change": "counted as no change",
    "attribution": "counted as <UNK>",
    "clustering": "counted as 0, or for a document as a cluster of its own",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-t", "--truth", type=Path, required=True, help="the file, its folder, or a folder of corpora")
    parser.add_argument(
        "-a",
        "--answers",
        type=Path,
        action="append",
        required=True,
        help="likewise; repeat it to compare systems, which turns --bootstrap on",
    )
    parser.add_argument(
        "-o", "--output", type=Path, metavar="OUTDIR", help="gets evaluation.prototext, out.json and the plots"
    )
    form = parser.add_mutually_exclusive_group()
    add_json(form)
    form.add_argument("--markdown", action="store_true", help="print the tables as Markdown")
    add_bootstrap(parser)
    parser.add_argument("--seed", type=whole_number(0), default=0, help="of the resampling (default: 0)")
    parser.add_argument(
        "--edition",
        type=int,
        choices=_YEARS,
        metavar="YEAR",
        help=f"give this PAN edition's own figure, ranking and prototext: {', '.join(map(str, _YEARS))}",
    )
    parser.add_argument("--rank-by", metavar="MEASURE", help="default: the measure that the PAN edition ranked by")
    parser.add_argument(
        "--worst",
        type=whole_number(0),
        nargs="?",
        const=10,
        default=0,
        metavar="N",
        help="list the N worst errors",
    )
    parser.add_argument(
        "--plot",
        nargs="?",
        const="png",
        type=str.lower,
        choices=("png", "svg"),
        help="draw four plots into OUTDIR, or the current folder (default: png)",
    )
    add_encoding(parser)


def execute(options: argparse.Namespace) -> int:
    if options.output or options.plot:
        require_writable(options.output or Path())
    task_sets = _find_task_sets(options.truth)
    resample_count = _evaluate_task(options, task_sets) if task_sets else _evaluate_verification(options)
    if resample_count:
        say(f"signature: {signature(resamples=resample_count, seed=options.seed)}")
    return 0


def _find_task_sets(path: Path) -> list[TaskSet]:
    """Return the sets of another task at `path`, or none if it holds the truth of a verification corpus."""
    try:
        find_truth(path)
    except NothingFoundError as error:
        if task_sets := find_task_sets(path, is_truth=True):
            return task_sets
        raise NothingFoundError(f"{error}, nor truth-problem-*.json, ground-truth.json or clustering.json") from None
    return []


def _write_files(directory: Path, files: Mapping[str, bytes], inputs: Sequence[Path] = ()) -> None:
    kinds = {suffix: kind for kind in (PLOT, PROTOTEXT, FIGURES) for suffix in kind.suffixes}
    replace_all([(directory / name, kinds[Path(name).suffix], contents) for name, contents in files.items()], inputs)


def _evaluate_task(options: argparse.Namespace, task_sets: Sequence[TaskSet]) -> int:
    """Return the number of resamples."""
    for option in ("edition", "worst", "plot"):
        if getattr(options, option):
            raise InputError(f"--{option} is for verification, and {options.truth} is a set for {task_sets[0].task}")
    resample_count = RESAMPLES if options.bootstrap is None else options.bootstrap
    with Warnings() as warn:
        evaluation = evaluate_task(
            task_sets, options.answers, options.encoding, resample_count, options.seed, options.rank_by, warn
        )
    for name, system in evaluation.systems:
        for kind, ids in system.mismatches.items():
            noun, consequence = _TASK_MISMATCHES[kind]
            if ids:
                consequence = consequence or _MISSING_ANSWERS[system.task]
                say(f"warning: {name}: {counted(len(ids), noun)}, {consequence}: {first_few(ids)}")
    if options.output and len(options.answers) == 1:
        _write_files(options.output, {name: text.encode() for name, text in evaluation.format_files().items()})
    print(json.dumps(evaluation.as_json(), indent=1) if options.json else evaluation.format_tables(options.markdown))
    return resample_count


def _evaluate_verification(options: argparse.Namespace) -> int:
    """Return the number of resamples."""
    from verifier.evaluate.evaluation import evaluate_files
    from verifier.evaluate.plots import draw
    from verifier.evaluate.presentation import format_out_json, get_edition_values, prototext, round_values, tables

    is_comparison = len(options.answers) > 1
    resamples = RESAMPLES * is_comparison if options.bootstrap is None else options.bootstrap
    with Warnings() as warn:
        evaluation = evaluate_files(
            options.truth,
            options.answers,
            options.encoding,
            resamples,
            options.seed,
            options.rank_by,
            options.edition,
            warn,
        )
    for system in evaluation.systems:
        for kind, consequence in _MISMATCHES.items():
            if ids := getattr(system.pooled.matched, kind):
                say(f"warning: {system.name}: {counted(len(ids), f'{kind} id')}, {consequence}: {first_few(ids)}")

    files = {}
    if options.output and not is_comparison:
        files["evaluation.prototext"] = prototext(evaluation).encode()
        files["out.json"] = format_out_json(round_values(get_edition_values(evaluation))).encode()
    if options.plot:
        series = {system.name: system.pooled for system in evaluation.systems}
        series = series if is_comparison else evaluation.systems[0].corpora or series
        files |= draw({name: scored.matched.outcomes for name, scored in series.items()}, options.plot)
    _write_files(options.output or Path(), files, evaluation.files)
    if options.json:
        print(json.dumps(evaluation.as_json(options.worst), indent=1))
    else:
        print(tables(evaluation, options.worst, options.markdown))
    return resamples
