"""The evaluative report on a case: the conclusion and what it rests on, and then the evidence in detail."""

from collections.abc import Mapping
from itertools import pairwise

from verifier.engine.validation import STRENGTHS
from verifier.problem import INCONCLUSIVE, Result
from verifier.report import wording
from verifier.report.html import Html, joined, note, section, table, tag
from verifier.report.limits import limits
from verifier.report.page import Page
from verifier.report.reliability import reliability
from verifier.report.sections import habits, shaded_text, views
from verifier.tables import counted, printable
from verifier.tasks.advice import suggest_improvements
from verifier.tasks.explain import Explanation

_BACKGROUND = "the background (the other people’s texts that were supplied)"
_OTHERS = "so the ratio rests on tests with other writers"
_PRIORS = (0.001, 0.01, 0.1, 0.25, 0.5, 0.75, 0.9)


def check_page(explanations: Mapping[str, Explanation], method: str) -> Page:
    """`explanations` has one entry for each questioned file, by its name."""
    answers = (_answer(printable(name), each, method, len(explanations)) for name, each in explanations.items())
    return Page("Authorship verification report", joined(answers))


def _answer(name: str, explanation: Explanation, method: str, questioned: int) -> Html:
    result, is_compared = explanation.result, explanation.totals is not None
    return tag(
        "article",
        tag("h1", *_headline(tag("bdi", name), result, is_compared)),
        _conclusion(result) if is_compared else "",
        *(tag("p", wording.sentence(warning), class_="warning") for warning in result.warnings),
        _render_advice(result, method),
        _propositions(explanation),
        _examined(explanation, method),
        _posteriors(result) if result.verdict != "undecided" else "",
        section("Limits of this result", tag("ul", *(tag("li", each) for each in limits(explanation, questioned)))),
        reliability(explanation) if is_compared else "",
        habits(explanation),
        views(result.evidence.views),
        shaded_text(explanation),
    )


def _headline(name: Html, result: Result, is_compared: bool) -> list[str]:
    """It speaks of wording and not of style, since the method reads words of the subject too."""
    if not is_compared:
        return ["No comparison could be made for ", name, "."]
    if result.verdict == "undecided":
        return ["The wording does not tell whether the known author wrote ", name, "."]
    who, other = "the known author", "someone else"
    who, other = (who, other) if result.verdict == "same" else (other, who)
    return [
        f"The wording gives {result.evidence.strength} support to the view that {who}, rather than {other}, wrote ",
        name,
        ".",
    ]


def _conclusion(result: Result) -> Html:
    ratio = result.evidence.likelihood_ratio
    if result.verdict == "undecided":
        verb = "is counted as" if result.evidence.bound else "is"
        finding = [f"What was found {verb} about as probable if the known author wrote it as if someone else did."]
    else:
        who, other = ("the known author", "someone else")[:: 1 if ratio > 1 else -1]
        times = tag("strong", f"{wording.number(max(ratio, 1 / ratio))} times as probable")
        verb = "is counted as" if result.evidence.bound else "is about"
        finding = [f"What was found {verb} ", times, f" if {who} wrote it as if {other} did."]
    interval = wording.interval(result)
    spread = f". With another sample of writers it might be {interval}" * bool(interval)
    return joined(
        [
            tag(
                "p",
                *finding,
                f" The likelihood ratio is {wording.ratio(result)}{spread}.",
                class_="finding",
            ),
            _scale(result),
            note(
                "This is not the chance that the known author wrote it, and it is no proof. "
                "It is to be weighed with the other evidence."
            ),
        ]
    )


def _scale(result: Result) -> Html:
    """The verbal scale, with this case's step marked."""
    (top, strongest), *_ = STRENGTHS
    steps = [(strongest, f"{top} or more")]
    steps += [
        (words, f"{least} to {most}") for (most, _), (least, words) in pairwise(STRENGTHS) if words != INCONCLUSIVE
    ]

    def cell(side: str, words: str, sizes: str) -> Html:
        is_here = (side, words) == (result.verdict, result.evidence.strength)
        return tag("div", tag("b", words), sizes, class_=f"{side} {'here' * is_here}")

    cells = [
        *(cell("different", *step) for step in steps),
        cell("undecided", INCONCLUSIVE, f"under {STRENGTHS[-2][0]}"),
        *(cell("same", *step) for step in steps[::-1]),
    ]
    ends = tag("span", "← support for someone else"), tag("span", "support for the known author →")
    return tag("figure", tag("div", *cells, class_="scale"), tag("div", *ends, class_="ends"))


def _render_advice(result: Result, method: str) -> str:
    items = [tag("li", wording.sentence(each.message)) for each in suggest_improvements(result, method)]
    caution = "The likeliest to help comes first. It may strengthen the evidence for either view, or for neither."
    return section("What would help most", tag("ol", *items), note(caution)) if items else ""


def _propositions(explanation: Explanation) -> Html:
    return section(
        "The two propositions",
        _facts(
            [
                ("The known author", "The person who wrote the known texts also wrote the questioned text."),
                ("Someone else", "Another person from the population wrote the questioned text."),
                ("The population", _population(explanation)),
            ]
        ),
    )


def _population(explanation: Explanation) -> str:
    result = explanation.result
    if result.validation and result.validation.used:
        return f"People like the writers of {_BACKGROUND}, of whom {result.validation.authors} were tested."
    if not result.evidence.cohort:
        return f"People who write texts of this kind. None of their texts were supplied, {_OTHERS}."
    source = _BACKGROUND if wording.has_background(result) else "the texts that the model was trained on"
    if wording.is_misfit(result):
        return f"People who write texts of this kind. They are poorly represented by {source}, {_OTHERS}."
    return f"People like the writers of {source}."


def _examined(explanation: Explanation, method: str) -> Html:
    result = explanation.result
    known, questioned = result.words
    facts, sampling = dict(wording.facts(result, method)), wording.describe_sampling(method)
    return section(
        "What was examined",
        _facts(
            [
                ("Known", f"{counted(explanation.known_texts, 'text')}, {counted(known, 'word')}"),
                ("Questioned", counted(questioned, "word")),
                *(wording.left_out(result) or [("Left out", "nothing")]),
                *[("Sampled", sampling)] * bool(sampling),
                *((label, facts[label]) for label in ("Language", "Model", "Verdict", "Score")),
            ]
        ),
    )


def _posteriors(result: Result) -> Html:
    ratio = result.evidence.likelihood_ratio
    afters = (prior * ratio / (prior * ratio + 1 - prior) for prior in _PRIORS)
    return section(
        "What it means beside the other evidence",
        note(
            "Find how probable it was, on the other evidence alone, that the known author wrote the text. Beside it "
            "stands the probability once this result is added. The first figure is for you to judge."
        ),
        table(
            "posteriors",
            ["before (prior)", "after (posterior)"],
            (
                [wording.percentage(prior), wording.percentage(after)]
                for prior, after in zip(_PRIORS, afters, strict=True)
            ),
        ),
    )


def _facts(facts: list[tuple[str, str]]) -> Html:
    return tag("dl", *(joined([tag("dt", label), tag("dd", value)]) for label, value in facts))
