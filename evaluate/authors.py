"""Who wrote the texts of each problem, as far as the truth and the corpus beside it show."""

import hashlib
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from verifier.arrays import Ints
from verifier.errors import InputError, Warn
from verifier.evaluate.groups import numbered
from verifier.formats.corpora.finding import corpus_in, open_corpora
from verifier.formats.corpora.jsonl import folded_id
from verifier.formats.corpora.truth import read_authors
from verifier.problem import Problem

Link = tuple[Hashable, Hashable]


def problem_authors(truth: Mapping[str, bool], truth_file: Path, encoding: str, warn: Warn) -> Ints:
    """A number for each problem's known and questioned author. One that nothing reveals gets a number of its own."""
    named = read_authors(truth_file, encoding)
    problems = _problems_in(truth_file.parent, list(truth), encoding, warn) if len(named) < len(truth) else ()
    return linked_authors(list(truth.values()), [named.get(id, ()) for id in truth], problems)


def linked_authors(
    labels: Sequence[bool], names: Sequence[Sequence[Hashable]], problems: Iterable[tuple[int, Problem]]
) -> Ints:
    """Number the authors from each row's label, its names (none, the known author's, or both) and its texts."""
    sides = [(("known", row), ("questioned", row)) for row in range(len(labels))]
    links: list[Link] = [pair for pair, same in zip(sides, labels, strict=True) if same]
    links += [link for pair, own in zip(sides, names, strict=True) for link in zip(pair, own, strict=False)]
    for row, problem in problems:
        links += [(sides[row][0], _digest(text)) for text in problem.known]
        links.append((sides[row][1], _digest(problem.questioned)))
    return numbered(sides, links)


def _problems_in(folder: Path, ids: Sequence[str], encoding: str, warn: Warn) -> Iterator[tuple[int, Problem]]:
    """Those of the corpus in the folder, if there is one, each with its place among the ids."""
    rows = {folded_id(id): row for row, id in enumerate(ids)} | {id: row for row, id in enumerate(ids)}
    faults = []
    try:
        for corpus in open_corpora(folder, encoding, lambda _: None) if corpus_in(folder) else []:
            for id, problem, fault in corpus.entries():
                if problem is None:
                    faults.append(str(fault))
                elif (row := rows.get(str(id), rows.get(folded_id(str(id))))) is not None:
                    yield row, problem
    except InputError as error:
        faults.append(str(error))
    if faults:
        warn(f"problems whose texts cannot be read count as independent, so intervals may be too narrow: {faults[0]}")


def _digest(text: str) -> bytes:
    """The same whatever the line ends and spacing."""
    return hashlib.sha256(" ".join(text.split()).encode(errors="surrogatepass")).digest()
