"""A result in words, the same on the terminal and in the report."""

import math
from collections.abc import Sequence

from verifier.methods import DEFAULT_METHOD
from verifier.problem import UNKNOWN, Result
from verifier.tasks.advice import suggest_improvements

VERDICTS = {"same": "same author", "different": "different authors", "undecided": "undecided"}
BOUND_LABELS = frozendict(
    floor="a floor and not a measurement",
    cap="a cap and not a measurement",
    validation="the limit of what the tests support",
)
_METHOD_SAMPLING = frozendict(
    cng="The cng method cuts the texts of each comparison to the length of the shortest, passes over very short known "
    "texts, and takes an even sample if there are hundreds."
)


def sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."


def percentage(probability: float) -> str:
    """To one decimal, or to as many as keep it from being shown as 0 or 100."""
    decimals = max(-math.floor(math.log10(100 * min(probability, 1 - probability)) + 1e-9), 1)
    return f"{round(100 * probability, decimals):g}%"


def format_rate(rate: float) -> str:
    return f"{rate:.1f}" if rate >= 1 else f"{rate:.2g}"


def describe_sampling(method: str) -> str:
    """Return what `method` samples from the prose that it is given, or an empty string."""
    return _METHOD_SAMPLING.get(method, "")


def list_advice(result: Result, method: str) -> list[tuple[str, str]]:
    """Return one fact if `result` is undecided or weak, and none otherwise."""
    messages = [each.message for each in suggest_improvements(result, method)]
    return [("Would help", "; then ".join(messages))] if messages else []


def name_first_advice(result: Result, method: str) -> str:
    """Return the most useful advice without its parenthetical details, for a table cell, or an empty string."""
    return next((each.message.partition(" (")[0] for each in suggest_improvements(result, method)), "")


def number(ratio: float) -> str:
    """A likelihood ratio, rounded towards 1 so that it is never overstated."""
    size = max(ratio, 1 / ratio)
    shown = f"{int(size + 1e-9)}" if size >= 10 else f"{int(size * 10 + 1e-9) / 10:g}"
    return shown if ratio >= 1 or shown == "1" else f"1/{shown}"


def ratio(result: Result) -> str:
    """The likelihood ratio, with the name of the bound that set it, if any."""
    bound = result.evidence.bound
    return number(result.evidence.likelihood_ratio) + (f", {BOUND_LABELS[bound]}" if bound else "")


def interval(result: Result) -> str:
    """Empty without a validation on the population."""
    if not result.validation or not result.validation.interval:
        return ""
    low, high = map(number, result.validation.interval)
    return f"{low} to {high}"


def strength(result: Result) -> str:
    words = result.evidence.strength
    side = "the same author" if result.verdict == "same" else "different authors"
    support = words if words == "inconclusive" else f"{words} support for {side}"
    return f"{support} (likelihood ratio {ratio(result)})"


def is_misfit(result: Result) -> bool:
    return any(notice.kind == "poor-fit" for notice in result.warnings)


def has_background(result: Result) -> bool:
    return result.model.endswith("+background")


def errors(result: Result) -> str:
    """Of the test comparisons with about this score. An undecided answer is neither right nor wrong."""
    evidence = result.evidence
    is_known = result.verdict != "undecided" and evidence.validated_answers
    return f"{evidence.validated_errors:,} of {evidence.validated_answers:,}" if is_known else ""


def record(result: Result) -> str:
    evidence = result.evidence
    if not errors(result):
        return "no test comparison had such a score"
    where = " among the background's authors" if result.validation and result.validation.used else ""
    share = evidence.validated_errors / evidence.validated_answers
    return f"wrong in {errors(result)} ({share:.0%}) test comparisons with such a score{where}"


def validation(result: Result) -> list[tuple[str, str]]:
    """Facts on the case's own population, if the background names its authors."""
    found = result.validation
    if found is None:
        return []
    if not found.used:
        return [("Validation", f"the general record was used, and not the background's authors: {found.reason}")]
    same, different = found.verdicts(True), found.verdicts(False)
    tested = f"calibrated on {len(found.trials):,} test comparisons among {found.authors} of the background's authors"
    false_same = f"{different['same']:,} of {sum(different.values()):,} by different authors were called the same"
    false_different = f"{same['different']:,} of {sum(same.values()):,} by one author were called different"
    return [
        ("Range", f"{interval(result)} (95% of the ratios when the tested authors are drawn again at random)"),
        ("Validation", f"{tested} (Cllr {found.cllr:.2f}, minimum {found.min_cllr:.2f})"),
        ("Errors", f"{false_same}; {false_different}"),
    ]


def language(result: Result) -> str:
    return "not recognised" if result.language == UNKNOWN else result.language.title()


def model(result: Result, method: str) -> str:
    """As `-m` takes it."""
    return result.model if method == DEFAULT_METHOD else f"{method}/{result.model}"


def facts(result: Result, method: str) -> list[tuple[str, str]]:
    return [
        ("Verdict", VERDICTS[result.verdict]),
        ("Score", f"{result.score:.3f} (0 different, 0.5 cannot tell, 1 same)"),
        ("Evidence", strength(result)),
        *validation(result),
        *[("Record", record(result))] * (result.verdict != "undecided"),
        ("Language", language(result)),
        ("Model", model(result, method)),
        *left_out(result),
        *list_advice(result, method),
    ]


def left_out(result: Result) -> list[tuple[str, str]]:
    """A fact for each side that lost words."""
    facts = []
    for side, words in zip(("known", "questioned"), result.words, strict=True):
        if counts := [(each.reason, each.words) for each in result.left_out if each.side == side]:
            facts.append((f"Left out, {side}", share_left_out(counts, words)))
    return facts


def share_left_out(counts: Sequence[tuple[str, int]], kept: int) -> str:
    """`counts` has the words left out for each reason."""
    lost = sum(words for _, words in counts)
    return f"{lost:,} of {lost + kept:,} words ({', '.join(f'{reason} {words:,}' for reason, words in counts)})"
