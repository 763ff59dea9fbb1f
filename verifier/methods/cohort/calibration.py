"""The map from the network's log-odds to those that hold on unseen kinds of text."""

from typing import NamedTuple

import numpy as np

from verifier.arrays import Flags, Floats

# "Several" is of known texts. The last curve is for choosing among candidates, and is not held to the limits.
ALONE, ALONE_SEVERAL, WITH_COHORT, WITH_COHORT_SEVERAL, SELECTION = SITUATIONS = range(5)
KNOTS = np.array([-8, -5, -3, -1.5, 0, 1, 2, 3, 4, 6])
_TAIL_SLOPE = 0.5  # past the held-out answers' range, the log-odds grow only as a logarithm


class Calibration(NamedTuple):
    curves: Floats  # situation × KNOTS: the calibrated log-odds, which rise

    def get_even_points(self) -> Floats:
        """Return, for each situation, the log-odds that its curve maps to zero."""
        return np.array([np.interp(0, curve, KNOTS) for curve in self.curves])

    def apply(self, log_odds: Floats, has_several: Flags, fit: Floats) -> Floats:
        """The curves without a cohort and with one are mixed in proportion to `fit`."""
        alone, with_cohort = (
            np.where(has_several, *(apply_curve(self.curves[index], log_odds) for index in situations))
            for situations in ((ALONE_SEVERAL, ALONE), (WITH_COHORT_SEVERAL, WITH_COHORT))
        )
        calibrated: Floats = alone + fit * (with_cohort - alone)
        return calibrated


def apply_curve(curve: Floats, log_odds: Floats) -> Floats:
    """Interpolate linearly between the knots."""
    excess = log_odds - log_odds.clip(KNOTS[0], KNOTS[-1])
    calibrated: Floats = np.interp(log_odds, KNOTS, curve) + _TAIL_SLOPE * np.arcsinh(excess)
    return calibrated
