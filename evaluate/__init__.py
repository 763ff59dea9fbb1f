"""Measures for any verifier's answers. Each takes the truth, then the scores.

>>> round(final_score([True, False, True, False], [0.9, 0.2, 0.5, 0.7]), 3)
0.469
"""

from verifier.evaluate.counts import UndefinedMeasureError
from verifier.evaluate.curves import tippett, tippett_of_ratios
from verifier.evaluate.measures import auc, brier, c_at_1, cllr, eer, f1, f_05_u, final_score, min_cllr, overall

__all__ = [
    "UndefinedMeasureError",
    "auc",
    "brier",
    "c_at_1",
    "cllr",
    "eer",
    "f1",
    "f_05_u",
    "final_score",
    "min_cllr",
    "overall",
    "tippett",
    "tippett_of_ratios",
]
