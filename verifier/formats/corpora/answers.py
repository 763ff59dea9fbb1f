"""Answer files of every PAN edition."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from verifier.errors import InputError
from verifier.formats.corpora.id_tables import LABELS, read_rows
from verifier.formats.files import require_regular
from verifier.formats.folders import file_named, find_below, listing
from verifier.problem import NO, OPEN, UNDECIDED, YES

_NAMES = [f"answers.{suffix}" for suffix in ("txt", "jsonl", "csv", "tsv")]
_DECISIONS = {"-": OPEN} | {word: YES if same else NO for word, same in LABELS.items() if not word.isdigit()}


class AnswerSheet(NamedTuple):
    """One entry for each line."""

    ids: list[str]
    scores: list[float]
    decisions: list[int]
    is_2013: bool = False


def file_name(is_pairs: bool) -> str:
    return "answers.jsonl" if is_pairs else "answers.txt"


def answer_line(id: str | int, score: float, is_pairs: bool) -> bytes:
    line = json.dumps({"id": id, "value": score}) if is_pairs else f"{id} {score:.3f}"
    return f"{line}\n".encode(errors="backslashreplace")


def find_answers(path: Path) -> dict[str, Path]:
    return find_below(path, _answers_in, "answers.txt or answers.jsonl")


def _answers_in(folder: Path) -> Path | None:
    """On TIRA, a run's one .jsonl file may have any name."""
    others = [f for f in listing(folder)[1] if f.suffix == ".jsonl" and f.stem.lower() not in ("pairs", "truth")]
    return file_named(folder, _NAMES) or (require_regular(others[0]) if len(others) == 1 else None)


def read_answers(file: Path, encoding: str) -> AnswerSheet:
    ids, scores, decisions, is_2013 = [], [], [], False
    for _, id, (score, decision) in read_rows(file, encoding, "value", _answer):
        ids.append(id)
        scores.append(score)
        if decision is None:
            decisions.append(OPEN if score == UNDECIDED else YES if score > UNDECIDED else NO)
        else:
            decisions.append(decision)
            is_2013 = True
    if not ids:
        raise InputError(f"{file} holds no answers; the run that wrote it may have failed")
    return AnswerSheet(ids, scores, decisions, is_2013)


def _answer(cells: Sequence[object]) -> tuple[float, int | None]:
    """A score, or PAN 2013's Y, N or - with perhaps a score after it."""
    decision = _DECISIONS.get(cells[0].lower()) if cells and isinstance(cells[0], str) else None
    rest = cells if decision is None else cells[1:]
    if decision is not None and not rest:
        return decision / YES, decision
    value = rest[0] if len(rest) == 1 else " ".join(map(str, rest))
    if isinstance(value, list) and len(value) == 1:  # as one real submission has them
        (value,) = value
    try:
        score = float(value if isinstance(value, int | float) else str(value).replace(",", "."))
    except ValueError, OverflowError:
        raise InputError(f"expected an id and then a score; found {str(value)[:40]!r}") from None
    if not 0 <= score <= 1:
        raise InputError(f"the score {score} is outside [0, 1]")
    return score, decision
