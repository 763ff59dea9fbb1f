"""How a model's scores fell on held-out problems, and the strength of evidence that this supports."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from verifier.problem import INCONCLUSIVE, LEAST_RATIO, UNDECIDED, Evidence
lazy from verifier.evaluate.bootstrap import figures
lazy from verifier.evaluate.counts import Outcomes
lazy from verifier.evaluate.measures import auc, brier, c_at_1, cllr, final_score

SIDE_BINS = 10  # each 0.05 wide; the bin between the two sides is exactly 0.5
BINS = 2 * SIDE_BINS + 1
STRENGTHS = ((100, "moderately strong"), (10, "moderate"), (LEAST_RATIO, "weak"), (0, INCONCLUSIVE))
_LEAST_DOUBT = 0.0005  # what a score written as 1.000 may stand for


def bin_of(score: float) -> int:
    if score == UNDECIDED:
        return SIDE_BINS
    steps = 1 + min(round(abs(score - UNDECIDED) * 1000) // 50, SIDE_BINS - 1)
    return SIDE_BINS + steps if score > UNDECIDED else SIDE_BINS - steps


@dataclass(frozen=True)
class Validation:
    figures: Mapping[str, float]
    same: tuple[int, ...]  # the number of same-author problems in each bin
    different: tuple[int, ...]

    @classmethod
    def of(cls, outcomes: Outcomes) -> Self:
        found = figures(outcomes, (auc, c_at_1, final_score, brier, cllr))
        bins = np.array([bin_of(score) for score in outcomes.scores.tolist()])
        same, different = (np.bincount(bins[outcomes.truth == label], minlength=BINS) for label in (True, False))
        values = {key: round(figure.value, 4) for key, figure in found.items() if figure.value is not None}
        return cls(values, tuple(same.tolist()), tuple(different.tolist()))

    @property
    def problems(self) -> int:
        return sum(self.same) + sum(self.different)

    @cached_property
    def records(self) -> dict[int, tuple[int, int, float]]:
        """For each bin: the right and the wrong answers in it and beside it on its side, and the ratio supported."""
        found = {}
        for side, right, wrong in ((1, self.same, self.different), (-1, self.different[::-1], self.same[::-1])):
            supported = 1.0
            for steps in range(1, SIDE_BINS + 1):
                # The surest bin holds far more than its share, so it does not vouch for its neighbour.
                last = max(min(steps + 1, SIDE_BINS - 1), steps)
                hits, errors = (
                    sum(each[SIDE_BINS + max(steps - 1, 1) : SIDE_BINS + last + 1]) for each in (right, wrong)
                )
                supported = max(supported, hits / sum(right) / ((errors + math.sqrt(errors) + 1) / sum(wrong)))
                found[SIDE_BINS + side * steps] = hits, errors, supported
        return found

    def as_json(self) -> dict[str, Any]:
        return {**self.figures, "problems": self.problems, "same": self.same, "different": self.different}

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> Self:
        same, different = (tuple(int(count) for count in saved[key]) for key in ("same", "different"))
        if any(len(counts) != BINS or min(counts) < 0 or not 0 < sum(counts) < 1e15 for counts in (same, different)):
            raise ValueError("the cross-validation counts are wrong")
        values = {key: float(value) for key, value in saved.items() if key not in ("same", "different", "problems")}
        return cls(values, same, different)


def evidence_for(score: float, validation: Validation | None, is_calibrated: bool = False) -> Evidence:
    """The likelihood ratio is the score's odds. Unless those are calibrated, it is held to what validation bears out.

    That is the most that the answers around this score, or around any less sure one, support, so the ratio never
    falls as the score rises. Errors count as errors + √errors + 1, so a small validation supports little.
    """
    if score == UNDECIDED:
        return Evidence(1.0, INCONCLUSIVE, 0, 0)
    sureness = max(score, 1 - score)
    ratio = sureness / max(1 - sureness, _LEAST_DOUBT)
    hits, errors, supported = validation.records[bin_of(score)] if validation else (0, 0, 1.0)
    if not is_calibrated:
        ratio = min(ratio, supported)
    strength = next(words for least, words in STRENGTHS if ratio >= least)
    return Evidence(ratio if score > UNDECIDED else 1 / ratio, strength, hits + errors, errors)
