"""`verifier run` on a style-change, attribution or clustering dataset."""

import argparse
import time
from collections.abc import Sequence
from contextlib import closing

from verifier.api import create_solver
from verifier.cli.notices import NoticeSummary
from verifier.cli.terminal import Progress, Warnings, say
from verifier.engine.cores import usable_cores
from verifier.errors import InputError
from verifier.formats.corpora.layouts import get_answer_files, list_problems
from verifier.formats.corpora.task_sets import AnswerFile, TaskSet
from verifier.formats.outputs import replacing, require_replaceable
from verifier.tables import counted


def run_task(options: argparse.Namespace, task_sets: Sequence[TaskSet], warn: Warnings, start_time: float) -> None:
    """Write each problem's files as it is answered, but none before some problem has been read."""
    task, models, notices, read_count = task_sets[0].task, set[str](), NoticeSummary(), 0
    with warn:
        problems = [problem for task_set in task_sets for problem in list_problems(task_set, options.encoding, warn)]
        for problem in problems:
            for name, kind in get_answer_files(problem):
                require_replaceable(options.output / name, kind)
        solver = create_solver(
            task,
            options.closed,
            options.method,
            options.model,
            options.background,
            options.encoding,
            warn,
            exclude=options.exclude,
            keep_all=options.keep_all,
            speaker=options.speaker,
        )
        progress, pending = Progress(len(problems)), list[tuple[AnswerFile, bytes]]()
        with closing(solver.solve(problems, warn, options.jobs or usable_cores())) as solutions:
            for number, (problem, solution) in enumerate(zip(problems, solutions, strict=True), 1):
                read_count += solution.is_read
                pending += zip(get_answer_files(problem), solution.answer.encode(), strict=True)
                while read_count and pending:
                    (name, kind), contents = pending.pop()
                    with replacing(options.output / name, kind) as file:
                        file.write(contents)
                models.update(solution.models)
                for notice in solution.notices:
                    notices.add(*notice)
                progress.show(number)
    if not read_count:
        raise InputError(f"no problem in {options.input} could be read, so nothing was written")
    notices.show("answer")
    say(f"signature: {solver.get_signature(models)}")
    unread = f" ({len(problems) - read_count:,} could not be read)" if len(problems) > read_count else ""
    say(f"{counted(len(problems), f'{task} problem')}{unread} in {time.perf_counter() - start_time:.1f} s")
