"""`verifier run`: answer every problem of a corpus."""

import argparse
import time
from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path

from verifier.cli.notices import NoticeSummary
from verifier.cli.options import add_scoring, verifier_from, whole_number
from verifier.cli.terminal import Progress, Warnings, say
from verifier.errors import InputError, Unreadable
from verifier.formats.corpora.answers import answer_line, file_name
from verifier.formats.corpora.corpus import Corpus
from verifier.formats.corpora.finding import open_input
from verifier.formats.outputs import ANSWERS, replacing, require_replaceable
from verifier.formats.zip_paths import get_disk_path
from verifier.methods import GENERAL
from verifier.tables import counted
lazy from verifier.cli.run_task import run_task


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-i",
        "--input",
        type=Path,
        required=True,
        help="a PAN corpus, a folder of them, pairs.jsonl, or a style-change, attribution or clustering set",
    )
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUTDIR", help="gets the answers")
    add_scoring(parser)
    parser.add_argument("--closed", action="store_true", help="in an attribution set, every author is a candidate")
    parser.add_argument("--jobs", type=whole_number(1), metavar="N", help="default: the cores that may be used")


def execute(options: argparse.Namespace) -> int:
    start_time, warn = time.perf_counter(), Warnings()
    corpora, task_sets = open_input(options.input, options.encoding, warn, tuple(options.speaker))
    if options.closed and (corpora or task_sets[0].task != "attribution"):
        say("note: --closed applies to attribution sets only, and has no effect here")
    if corpora:
        _run_verification(options, corpora, warn, start_time)
    else:
        run_task(options, task_sets, warn, start_time)
    return warn.exit_status


def _run_verification(options: argparse.Namespace, corpora: list[Corpus], warn: Warnings, start_time: float) -> None:
    from verifier.engine.cores import usable_cores
    from verifier.tasks.run import answer_corpora

    models, notices = Counter[str](), NoticeSummary()
    with warn, ExitStack() as stack:
        paths = {corpus: options.output / corpus.name / file_name(corpus.is_pairs) for corpus in corpora}
        for path in paths.values():
            require_replaceable(path, ANSWERS, [get_disk_path(corpus.path) for corpus in corpora])
        verifier = verifier_from(options, warn)
        files = {corpus: stack.enter_context(replacing(path, ANSWERS)) for corpus, path in paths.items()}
        progress = Progress(None if any(c.size is None for c in corpora) else sum(c.size or 0 for c in corpora))
        jobs = options.jobs or usable_cores()
        answers = stack.enter_context(closing(answer_corpora(verifier.selection, corpora, jobs)))
        total = 0
        for total, (corpus, entry, result) in enumerate(answers, 1):
            if entry.id is not None:
                files[corpus].write(answer_line(entry.id, result.score, corpus.is_pairs))
            if entry.fault:
                warn(Unreadable(entry.fault))
            else:
                models[result.model] += 1
            for notice in result.warnings:
                notices.add(notice.kind, entry.id)
            progress.show(total)
        if not models:
            raise InputError(f"no problem in {options.input} could be read, so nothing was written")
        for file in files.values():
            file.flush()  # a full disk must show before any file takes its place

    notices.show("problem")
    is_chosen = verifier.selection.model is None
    if general := sum(count for name, count in models.items() if name.startswith(GENERAL) and is_chosen):
        say(f"note: {counted(general, 'problem')} had no model of their own kind, so a general one was used")
    say(f"signature: {verifier.signature(models)}")
    lost = f" ({total - models.total():,} could not be read)" if total > models.total() else ""
    used = ", ".join(f"{verifier.method}/{name}" for name in sorted(models))
    say(f"{counted(total, 'problem')}{lost} with {used} in {time.perf_counter() - start_time:.1f} s")
