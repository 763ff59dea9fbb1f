"""How often 95% intervals hold the true AUC when problems share authors: `python -m benchmarks.coverage [TRIALS]`.

A problem's value is ±SEPARATION / 2, plus an effect of its author or of each of its two authors, plus noise. Half of
the variance is the authors'. Two equally good systems are drawn, so a p-value under 0.05 is a false alarm.
"""

import math
import sys
from statistics import NormalDist

import numpy as np

from verifier.arrays import Flags, Ints
from verifier.evaluate.bootstrap import difference, figures
from verifier.evaluate.counts import Outcomes
from verifier.evaluate.groups import Groups
from verifier.evaluate.measures import auc
from verifier.tables import table

SEPARATION = 1.2
TRUE_AUC = NormalDist().cdf(SEPARATION / math.sqrt(2))
# Authors, problems, and the share of the variance that is the authors'.
DESIGNS = [(5, 200, 0.5), (10, 200, 0.5), (25, 400, 0.5), (100, 400, 0.5), (1000, 400, 0.5), (25, 400, 0.0)]


def coverage(authors: int, problems: int, share: float, trials: int, resamples: int) -> dict[str, tuple[float, float]]:
    """For each way to resample, the share of intervals that hold the truth, and the share of false alarms."""
    chance, truth = np.random.default_rng(0), np.arange(problems) % 2 == 0
    found: dict[str, list[tuple[bool, bool]]] = {"problems": [], "groups": []}
    for trial in range(trials):
        known = chance.integers(authors, size=problems)
        pairs = np.stack([known, np.where(truth, known, (known + chance.integers(1, authors, problems)) % authors)], 1)
        systems = [_answers(chance, truth, pairs, share) for _ in range(2)]
        for way, groups in (("problems", None), ("groups", Groups.of(pairs))):
            first, second = (figures(each, [auc], resamples, trial, groups)["auc"] for each in systems)
            interval, gap = first.interval, difference(first, second)
            assert interval and gap
            found[way].append((interval[0] <= TRUE_AUC <= interval[1], gap.p_value < 0.05))
    means = {way: np.mean(rows, axis=0).tolist() for way, rows in found.items()}
    return {way: (covered, rejected) for way, (covered, rejected) in means.items()}


def _answers(chance: np.random.Generator, truth: Flags, pairs: Ints, share: float) -> Outcomes:
    own, stranger = chance.normal(size=(2, int(pairs.max()) + 1))
    effects = np.where(truth, own[pairs[:, 0]], stranger[pairs].sum(axis=1) / math.sqrt(2))
    noise = chance.normal(size=len(truth))
    values = SEPARATION * (truth - 0.5) + math.sqrt(share) * effects + math.sqrt(1 - share) * noise
    return Outcomes.of(truth, 1 / (1 + np.exp(-values)))


def main() -> None:
    rows = [
        ["authors", "problems", "authors' share", "covered: problems", "groups", "false alarms: problems", "groups"]
    ]
    for design in DESIGNS:
        found = coverage(*design, int(sys.argv[1]) if sys.argv[1:] else 400, resamples=400)
        rows.append([*map(str, design), *(f"{found[way][column]:.0%}" for column in (0, 1) for way in found)])
    print(table(rows, markdown=True))


if __name__ == "__main__":
    main()
