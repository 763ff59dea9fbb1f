"""How often the method was wrong in tests: on the case's own population if there was one, or else in general."""

from verifier.problem import CaseValidation
from verifier.report import wording
from verifier.report.figures import score_chart, tippett_plot
from verifier.report.html import Html, joined, note, section, table, tag
from verifier.tables import counted
from verifier.tasks.explain import Explanation

_CAPTIONS = {
    "tippett": "A Tippett plot: the share of test comparisons that got at least each ratio. "
    "The further apart the lines, the better the method tells authors apart.",
    "scores": "The scores of the test comparisons. Where bars of both colours are tall, a score settles little.",
}


def figures(explanation: Explanation) -> dict[str, Html]:
    """By name."""
    result, found = explanation.result, {}
    if result.validation and result.validation.trials:
        ratio = result.evidence.likelihood_ratio if result.validation.used else None
        found["tippett"] = tippett_plot(result.validation, ratio)
    if explanation.validation and explanation.totals:
        found["scores"] = score_chart(explanation.validation, result.score)
    return found


def reliability(explanation: Explanation) -> Html:
    result, validation, drawn = explanation.result, explanation.result.validation, figures(explanation)
    parts = []
    if validation and validation.reason:
        parts.append(tag("p", f"The result was not calibrated on the background’s authors: {validation.reason}."))
    if validation and validation.trials:
        parts.append(_tests(validation))
    if interval := wording.interval(result):
        parts.append(
            note(
                f"The range, {interval}, holds 95% of the ratios when these authors are drawn again at random. "
                "No draw can pass the number of authors in it, so an end of the range may be that limit."
            )
        )
    if explanation.validation:
        if not (validation and validation.used):
            count = explanation.validation.problems
            parts.append(
                tag(
                    "p",
                    f"The model’s own record has {count:,} test comparisons, among authors new to it.",
                )
            )
        if result.verdict != "undecided":
            parts.append(tag("p", f"Answers like this one: {wording.record(result)}."))
    else:
        parts.append(tag("p", "This model has no record of tests on such texts."))
    plots = (tag("figure", each, tag("figcaption", _CAPTIONS[name]), class_="plot") for name, each in drawn.items())
    return section("How reliable the method is", *parts, *plots)


def _tests(validation: CaseValidation) -> Html:
    known, questioned = validation.words or (0, 0)

    def row(label: str, same: bool) -> list[str]:
        counts = validation.verdicts(same)
        return [label, *(f"{count:,} ({count / sum(counts.values()):.0%})" for count in counts.values())]

    return joined(
        [
            tag(
                "p",
                f"The method was tested on {len(validation.trials):,} comparisons among {validation.authors} authors "
                f"of the background. A typical one had {counted(validation.known_texts or 0, 'known text')} with "
                f"{known:,} words in all, and a questioned text of {questioned:,}. Each was judged and calibrated "
                "without its own authors’ other texts. Anyone with a text of this case was left out.",
            ),
            table(
                "outcomes",
                ["in truth", "answered “same”", "undecided", "answered “different”"],
                [row("same author", True), row("different authors", False)],
            ),
            note(
                f"Cllr is {validation.cllr:.2f}, where 0 is perfect and 1 is no better than saying nothing. The best "
                f"calibration of the same scores would give {validation.min_cllr:.2f}. The equal error rate is "
                f"{validation.eer:.0%}."
            ),
        ]
    )
