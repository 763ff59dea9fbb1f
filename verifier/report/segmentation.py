"""The report of `segment`: the text coloured by author, beside the probability of a change at each boundary."""

from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise

from verifier.report.html import Html, folded_table, joined, note, section, tag
from verifier.report.page import Page, read_stylesheets
from verifier.report.scatter import COLOUR_COUNT
from verifier.tables import counted, printable
from verifier.tasks.ranking_labels import format_probability
from verifier.tasks.segment import Segment, Segmentation

_OPENING_LENGTH = 40  # characters
_MIN_LABELLED_PROBABILITY = 0.05
_LIMITS = (
    "It finds changes of style. A long quotation, a letter in a novel or a change of genre is one too, with no other "
    "writer. It does not show who wrote anything, and it is no proof.",
    "It was tested on parts of 400 words or more. A shorter part, or one that was edited to match, is mostly missed, "
    "so finding no change does not show that there is one author.",
    "The probabilities assume that, before reading, more than one author was about as likely as not. Where that is "
    "rare, as in a class's essays, many of the changes that it finds are false.",
    "Author numbers are less sure than the changes: one writer may have two numbers.",
)


def build_segmentation_page(name: str, result: Segmentation) -> Page:
    body: list[str] = [tag("h1", tag("bdi", printable(name))), tag("p", describe_finding(result), class_="finding")]
    body += (tag("p", notice, class_="warning") for notice in result.warnings)
    if result.is_judged:
        body += [_draw_overview(result), _render_table(result)]
    guide = "The curve on the left is the probability that the author changes exactly at that point, from 0 to 1."
    body.append(section("The text", note(guide) if result.is_judged else "", *_render_rows(result)))
    body.append(section("What this does and does not show", tag("ul", *(tag("li", limit) for limit in _LIMITS))))
    return Page("Change of author report", joined(body), read_stylesheets("diagnostics.css", "segmentation.css"))


def describe_finding(result: Segmentation) -> str:
    if not result.is_judged:
        return "The text could not be judged."
    if len(result.segments) == 1:
        return "No change of author was found."
    return f"The style changes {counted(len(result.segments) - 1, 'time')}, as if by {result.author_count} authors."


def get_opening(string: str) -> str:
    opening = " ".join(string[: 4 * _OPENING_LENGTH].split())
    return opening if len(opening) <= _OPENING_LENGTH else f"{opening[:_OPENING_LENGTH].rsplit(' ', 1)[0]} …"


def _get_colour(segment: Segment) -> str:
    return f"hand-{(segment.author - 1) % COLOUR_COUNT}"


def _draw_overview(result: Segmentation) -> Html:
    """The whole text from left to right: a band for each segment, under the curve."""
    length = len(result.text)
    bands = (
        tag(
            "rect",
            x=f"{1000 * segment.start / length:.1f}",
            width=f"{1000 * (segment.end - segment.start) / length:.1f}",
            height="100",
            class_=_get_colour(segment),
        )
        for segment in result.segments
    )
    points = (
        f"{1000 * offset / length:.1f},{99 - 98 * p:.1f}" for offset, p in [(0, 0), *result.boundaries, (length, 0)]
    )
    label = "The probability of a change of author at each paragraph boundary, from the start of the text to its end."
    curve = tag("polyline", points=" ".join(points))
    plot = tag("svg", *bands, curve, viewBox="0 0 1000 100", preserveAspectRatio="none", role="img", aria_label=label)
    axis = tag("div", tag("span", "1"), tag("span", "0"), class_="range")
    return tag("figure", axis, plot, tag("figcaption", label), class_="course")


def _render_table(result: Segmentation) -> Html:
    rows = [
        [
            tag("a", f"Author {segment.author}", href=f"#at-{segment.start}", class_=f"author {_get_colour(segment)}"),
            f"{segment.word_count:,}",
            "" if segment.probability is None else format_probability(segment.probability),
            tag("bdi", get_opening(result.text[segment.start : segment.end])),
        ]
        for segment in result.segments
    ]
    return folded_table("segments", ["part", "words", "change near its start", "begins"], rows)


def _render_rows(result: Segmentation) -> Iterator[Html]:
    """Each row has the text between two boundaries, and the piece of the curve that joins their probabilities."""
    starts = [segment.start for segment in result.segments]
    for (start, top), (end, bottom) in pairwise([(0, 0.0), *result.boundaries, (len(result.text), 0.0)]):
        segment = result.segments[bisect(starts, start) - 1]
        shape = tag("polygon", points=f"0,0 {100 * top:.1f},0 {100 * bottom:.1f},100 0,100")
        plot = tag("svg", shape, viewBox="0 0 100 100", preserveAspectRatio="none", aria_hidden="true")
        label = tag("span", f"{top:.2f}") if top >= _MIN_LABELLED_PROBABILITY else ""
        is_first = start == segment.start and len(starts) > 1
        heading = tag("b", f"Author {segment.author}", id=f"at-{start}") if is_first else ""
        text = tag("div", result.text[start:end].strip(), class_="text", dir="auto", lang="")
        cells = tag("div", plot, label, class_="curve"), tag("div", heading, text, class_="paragraph")
        yield tag("div", *cells, class_=f"row {_get_colour(segment)}")
