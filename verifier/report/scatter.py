"""The style map as an SVG scatter plot with a legend. Each author has a colour and a marker shape."""

from collections.abc import Mapping, Sequence

from verifier.report.html import Html, note, section, tag
from verifier.sequences import evenly
from verifier.tables import counted, printable
from verifier.tasks.style_map import MapPoint, StyleMap

COLOUR_COUNT = 7  # the classes hand-N in diagnostics.css
MAX_POINT_COUNT = 2000  # of known texts, and again of questioned ones
_MAX_NUMBERED_COUNT = 20
_WIDTH, _HEIGHT, _AXIS_MARGIN, _PADDING = 440, 330, 22, 18
# Relative path data, from the marker's centre: circle, square, triangle, diamond, inverted triangle.
_SHAPES = (
    "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
    "m-4-4h8v8h-8z",
    "m0-5.5l5.5 9.5h-11z",
    "m0-5.5l5.5 5.5l-5.5 5.5l-5.5-5.5z",
    "m0 5.5l5.5-9.5h-11z",
)
_STAR = "m0-9l2.4 6.1 6.5.4-5 4.1 1.6 6.3-5.5-3.5-5.5 3.5 1.6-6.3-5-4.1 6.5-.4z"

type Marker = tuple[str, str]  # CSS class, path data
_OTHER_MARKER, _QUESTIONED_MARKER = ("nobody", _SHAPES[0]), ("asked", _STAR)


def render_style_map(
    style_map: StyleMap | None, authors: Sequence[str], numbers: Mapping[str, int] = frozendict()
) -> str:
    """The first of `authors` get distinct markers, and the rest share one. `numbers` labels questioned documents."""
    if style_map is None:
        return ""
    known = [point for point in style_map.points if not point.is_questioned]
    questioned = [point for point in style_map.points if point.is_questioned]
    points = [*evenly(known, MAX_POINT_COUNT), *evenly(questioned, MAX_POINT_COUNT)]
    plotted_authors = {point.author for point in points}
    markers: dict[str | None, Marker] = {
        author: (f"hand-{index % COLOUR_COUNT}", _SHAPES[index % len(_SHAPES)])
        for index, author in enumerate(authors[: COLOUR_COUNT * len(_SHAPES)])
        if author in plotted_authors
    }
    legend = [(printable(str(author)), marker) for author, marker in markers.items()]
    if any(point.author not in markers for point in known):
        legend.append(("others" if markers else "a text", _OTHER_MARKER))
    numbers = numbers if len(questioned) <= _MAX_NUMBERED_COUNT else {}
    if questioned:
        legend.append(("questioned" + ", numbered as above" * bool(numbers), _QUESTIONED_MARKER))
    sampled = f" An even sample of {len(points):,} is drawn." * (len(points) < len(style_map.points))
    return section(
        "Map of the texts",
        note(
            f"{counted(len(style_map.points), 'text')}, placed by how often they use the "
            f"{style_map.feature_count:,} commonest words and marks (principal components).{sampled} The two axes hold "
            f"{sum(style_map.explained_variance):.0%} of the variation, so texts that are near here may differ in the "
            "rest. Subject and length move texts too. The map is an illustration, and no part of any score."
        ),
        tag(
            "figure",
            _draw_plot(points, markers, numbers, style_map.explained_variance),
            tag("ul", *(_draw_legend_entry(*entry) for entry in legend)),
            class_="map",
        ),
    )


def _draw_plot(
    points: Sequence[MapPoint],
    markers: Mapping[str | None, Marker],
    numbers: Mapping[str, int],
    explained_variance: tuple[float, float],
) -> Html:
    """Both axes have one scale, so that distances on the page are proportional to those in the data."""
    xs, ys = [point.x for point in points], [point.y for point in points]
    width, height = _WIDTH - _AXIS_MARGIN, _HEIGHT - _AXIS_MARGIN
    x_range, y_range = (max(max(values) - min(values), 1e-9) for values in (xs, ys))
    scale = min((width - 3 * _PADDING) / x_range, (height - 2 * _PADDING) / y_range)
    x_centre, y_centre = (max(xs) + min(xs)) / 2, (max(ys) + min(ys)) / 2
    x_label, y_label = (f"component {number} ({share:.0%})" for number, share in enumerate(explained_variance, 1))
    parts = [
        tag("rect", x=str(_AXIS_MARGIN), y="1", width=str(width - 1), height=str(height)),
        tag("text", x_label, x=f"{_AXIS_MARGIN + width / 2}", y=str(_HEIGHT - 5), class_="axis"),
        tag("text", y_label, transform=f"translate(14 {height / 2}) rotate(-90)", class_="axis"),
    ]
    for point in points:
        x, y = _AXIS_MARGIN + width / 2 + scale * (point.x - x_centre), height / 2 - scale * (point.y - y_centre)
        class_, shape = _QUESTIONED_MARKER if point.is_questioned else markers.get(point.author, _OTHER_MARKER)
        parts.append(tag("path", tag("title", printable(point.document)), d=f"M{x:.1f} {y:.1f}{shape}", class_=class_))
        if point.is_questioned and point.document in numbers:
            parts.append(tag("text", str(numbers[point.document]), x=f"{x + 9:.1f}", y=f"{y + 4:.1f}"))
    return tag("svg", *parts, viewBox=f"0 0 {_WIDTH} {_HEIGHT}", role="img", aria_label="A map of the texts")


def _draw_legend_entry(label: str, marker: Marker) -> Html:
    class_, shape = marker
    icon = tag("svg", tag("path", d=f"M9 9{shape}", class_=class_), viewBox="0 0 18 18", aria_hidden="true")
    return tag("li", icon, tag("bdi", label))
