"""Answer whole corpora as a stream, on one core or several."""

from collections.abc import Generator, Sequence
from contextlib import closing
from functools import partial
from itertools import chain
from typing import NamedTuple

from verifier.engine.selection import Selection
from verifier.engine.validation import evidence_for
from verifier.errors import Unreadable, Warn
from verifier.formats.corpora.corpus import Corpus, Entry
from verifier.problem import UNDECIDED, UNKNOWN, Problem, Result
from verifier.sequences import problem_batches
from verifier.tasks.verify import score_batch

_FEW_PROBLEMS, _FEW_CHARACTERS = 1000, 8_000_000  # too little to be worth workers


class _Batch(NamedTuple):
    corpus: int
    language: str | None
    genre: str | None
    entries: list[Entry]


def score_corpora(selection: Selection, corpora: Sequence[Corpus], warn: Warn) -> list[Result]:
    """Answer `corpora` on one core."""
    results = []
    for _, entry, result in answer_corpora(selection, corpora, jobs=1):
        if entry.fault:
            warn(Unreadable(entry.fault))
        if entry.id is not None:
            results.append(result)
    return results


def answer_corpora(
    selection: Selection, corpora: Sequence[Corpus], jobs: int
) -> Generator[tuple[Corpus, Entry, Result]]:
    """Yield every entry in order. One that could not be read is undecided."""
    tasks = (
        _Batch(index, corpus.language, corpus.genre, entries)
        for index, corpus in enumerate(corpora)
        for entries in problem_batches(corpus.entries(), lambda entry: entry.characters)
    )
    work = partial(_answer, selection)
    first, problems, characters = [], 0, 0
    while jobs > 1 and problems <= _FEW_PROBLEMS and characters <= _FEW_CHARACTERS and (task := next(tasks, None)):
        first.append(task)
        problems += len(task.entries)
        characters += sum(entry.characters for entry in task.entries)
    if problems <= _FEW_PROBLEMS and characters <= _FEW_CHARACTERS:
        answered = ((task, work(task)) for task in chain(first, tasks))
    else:
        from verifier.engine.workers import map_in_workers

        answered = map_in_workers(work, chain(first, tasks), jobs)
    with closing(answered):
        for task, results in answered:
            for entry, result in zip(task.entries, results, strict=True):
                yield corpora[task.corpus], entry, result


def _answer(selection: Selection, batch: _Batch) -> list[Result]:
    problems: list[Problem] = [entry.problem for entry in batch.entries if entry.problem]
    results = iter(score_batch(selection.scoring(batch.language, batch.genre), problems))
    return [
        next(results)
        if entry.problem
        else Result(UNDECIDED, "", UNKNOWN, evidence_for(UNDECIDED, None), (), str(entry.id))
        for entry in batch.entries
    ]
