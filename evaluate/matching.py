"""Match one system's answers to the truth, by id."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from verifier.arrays import Ints
from verifier.evaluate.counts import Outcomes
from verifier.evaluate.groups import joined
from verifier.formats.corpora.answers import AnswerSheet
from verifier.formats.corpora.jsonl import folded_id
from verifier.problem import OPEN, UNDECIDED


class Matched(NamedTuple):
    ids: list[str]
    outcomes: Outcomes
    missing: list[str]
    unknown: list[str]
    duplicate: list[str]
    authors: Ints | None = None  # of each problem, known and questioned, where intervals are wanted

    def worst_errors(self, count: int) -> list[dict[str, str | bool | float]]:
        """The wrong answers that were surest."""
        truth, scores, _ = self.outcomes
        error = abs(truth - scores)
        worst = np.argsort(-error, kind="stable")[:count]
        return [
            {"id": self.ids[i], "same": bool(truth[i]), "score": float(scores[i])}
            for i in worst
            if error[i] > UNDECIDED
        ]


def match(truth: dict[str, bool], sheet: AnswerSheet, authors: Ints | None = None) -> Matched:
    """A problem without an answer, or with answers that disagree, is undecided."""
    ids = list(truth)
    row_of = dict(zip(ids, range(len(ids)), strict=True))
    rows = np.array([row_of.get(id, -1) for id in sheet.ids], int)
    if (rows < 0).any():
        spellings = Counter(map(folded_id, ids))
        row_of = {key: row for row, key in enumerate(map(folded_id, ids)) if spellings[key] == 1}
        rows[rows < 0] = [row_of.get(folded_id(sheet.ids[line]), -1) for line in (rows < 0).nonzero()[0]]
    is_known = rows >= 0
    rows, given = rows[is_known], np.array([sheet.scores, sheet.decisions], float).reshape(2, -1)[:, is_known]
    blank = np.array([[UNDECIDED], [OPEN]])
    answers = blank.repeat(len(ids), axis=1)
    answers[:, rows] = given
    answers[:, rows[(answers[:, rows] != given).any(axis=0)]] = blank
    times = np.bincount(rows, minlength=len(ids))
    return Matched(
        ids,
        Outcomes(np.array(list(truth.values()), bool), answers[0], answers[1].astype(int)),
        missing=[ids[row] for row in (times == 0).nonzero()[0]],
        unknown=[sheet.ids[line] for line in (~is_known).nonzero()[0]],
        duplicate=[ids[row] for row in (times > 1).nonzero()[0]],
        authors=authors,
    )


def pooled(corpora: dict[str, Matched]) -> Matched:
    """Ids take their corpus's name, since corpora reuse them."""

    def named(field: str) -> list[str]:
        return [f"{name}/{id}" for name, matched in corpora.items() for id in getattr(matched, field)]

    outcomes = Outcomes.joined(matched.outcomes for matched in corpora.values())
    authors = [matched.authors for matched in corpora.values() if matched.authors is not None]
    mismatches = named("missing"), named("unknown"), named("duplicate")
    return Matched(named("ids"), outcomes, *mismatches, joined(authors) if authors else None)
