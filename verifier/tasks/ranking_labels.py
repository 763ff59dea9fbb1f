"""Format a ranking's numbers for terminals, reports and notebooks, so that a bound never looks like a measurement."""

from verifier.problem import Result

MIN_SHOWN_PROBABILITY = 0.01  # closer to 0 or 1 than this, a probability is mostly the reserved share of the prior


def format_probability(probability: float) -> str:
    if probability < MIN_SHOWN_PROBABILITY:
        return f"<{MIN_SHOWN_PROBABILITY}"
    if probability > 1 - MIN_SHOWN_PROBABILITY:
        return f">{1 - MIN_SHOWN_PROBABILITY}"
    return f"{probability:.3f}"


def format_score(result: Result) -> str:
    return "floor" if result.evidence.bound == "floor" else f"{result.score:.3f}"
