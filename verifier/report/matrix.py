"""A collection's scores as a heat map, and its groups as a dendrogram. Both have the texts in the tree's order."""

from collections import defaultdict
from itertools import groupby

import numpy as np

from verifier.report.html import Html, joined, note, tag
from verifier.tables import printable
from verifier.tasks.compared import Compared
from verifier.tasks.grouping import clusters

_MOST_FIGURES, _MOST_NAMED = 10, 32  # texts, for a heat map with each score written in, and for one with names
_MOST_CELLS = 250  # on a side; past that, each cell is the mean of a block
_SHADES = 5  # on each side of 0.5
_TICKS = 4


def heat_map(found: Compared) -> Html:
    order = _order(found)
    is_named = len(order) <= _MOST_NAMED
    about = "Each cell is the score of two texts, which are numbered as in the dendrogram."
    if len(order) > _MOST_CELLS:
        about = "Each cell is the mean score of a block of texts, which are numbered as in the dendrogram."
    marks = " A dot marks a flag." if is_named and found.flags else "" if is_named else " Groups are outlined."
    if not all(_is_scored(found, 0, other) for other in range(1, len(order))) or any(
        usage.compared_as != usage.document for usage in found.usage
    ):
        marks += f" Pairs that could not be judged are {'hatched' if is_named else 'shaded as 0.5'}."
    swatches = (tag("span", class_=f"shade{shade}") for shade in range(2 * _SHADES + 1))
    legend = tag("div", "0 different", tag("span", *swatches), "1 same", class_="legend")
    picture = _named_cells(found, order) if is_named else _small_cells(found, order)
    return tag("figure", note(about, marks), legend, picture)


def dendrogram(found: Compared) -> Html:
    order, group_of = _order(found), _group_numbers(found)
    places = {text: (100.0, row + 0.5) for row, text in enumerate(order)}
    groups: list[int | None] = list(group_of)
    lines: dict[bool, list[str]] = {False: [], True: []}
    for number, (first, second, likeness) in enumerate(found.tree, len(order)):
        (x1, y1), (x2, y2), x = places[first], places[second], 1 + 97 * likeness
        places[number] = x, (y1 + y2) / 2
        groups.append(groups[first] if groups[first] == groups[second] else None)
        lines[groups[-1] is not None].append(f"M{x1:.1f} {y1:.2f}H{x:.1f}V{y2:.2f}H{x2:.1f}")
    paths = (tag("path", d="".join(own), class_="inside" if key else "between") for key, own in lines.items())
    tree = _svg(100, len(order), "A dendrogram of the texts", *paths)
    names = []
    for group, run in groupby(enumerate(order, 1), lambda each: group_of[each[1]]):
        rows = [_label(found, number, text) for number, text in run]
        mark = tag("small", f"group {group}") if len(rows) > 1 else ""
        names.append(tag("div", tag("div", *rows), mark, class_="group" if mark else "alone"))
    about = (
        "The further right two branches join, the more alike their texts are beside the rest of the collection. "
        "Those within a group are blue."
    )
    axis = tag("div", *(tag("span", each) for each in ("0", "0.5", "1")), class_="tree-axis")
    return tag("figure", note(about), axis, tag("div", tag("div", tree), tag("div", *names), class_="tree"))


def _order(found: Compared) -> list[int]:
    return clusters(found.tree, len(found.tree))[0]


def _group_numbers(found: Compared) -> list[int]:
    numbers = {name: number for number, group in enumerate(found.groups, 1) for name in group}
    return [numbers[name] for name in found.documents]


def _label(found: Compared, number: int, text: int) -> Html:
    name = printable(found.documents[text])
    return tag("div", tag("span", str(number)), tag("bdi", name), class_="name", title=name)


def _shade(score: float) -> int:
    return round(2 * _SHADES * score)


def _is_scored(found: Compared, first: int, second: int) -> bool:
    """Return whether the two documents were compared. If not, their entry in `scores` is a placeholder."""
    a, b = found.usage[first], found.usage[second]
    return a.language_group is not None and a.language_group == b.language_group and a.compared_as != b.compared_as


def _named_cells(found: Compared, order: list[int]) -> Html:
    flagged, names = {frozenset(flag.documents) for flag in found.flags}, found.documents
    has_figures = len(order) <= _MOST_FIGURES

    def cell(first: int, second: int) -> Html:
        if first == second:
            return tag("td", class_="self")
        if not _is_scored(found, first, second):
            return tag("td", class_="unscored", title=printable(f"{names[first]} and {names[second]}: not judged"))
        score, dot = float(found.scores[first, second]), "•" * ({names[first], names[second]} in flagged)
        title = printable(f"{names[first]} and {names[second]}: {score:.3f}")
        return tag("td", f"{score:.2f}".lstrip("0") * has_figures, dot, class_=f"shade{_shade(score)}", title=title)

    numbers = (str(number) * (has_figures or number % 5 == 0 or number == 1) for number in range(1, len(order) + 1))
    head = tag("tr", tag("th"), *(tag("th", tag("span", number)) for number in numbers))
    rows = (
        tag("tr", tag("th", _label(found, number, text)), *(cell(text, other) for other in order))
        for number, text in enumerate(order, 1)
    )
    return tag("table", tag("thead", head), *rows, class_="heat figures" if has_figures else "heat")


def _small_cells(found: Compared, order: list[int]) -> Html:
    """One path for each shade, with a stroke for each run of cells in a row."""
    count, side = len(order), min(len(order), _MOST_CELLS)
    edges = np.arange(side + 1) * count // side
    sums = np.add.reduceat(np.add.reduceat(found.scores[np.ix_(order, order)], edges[:-1]), edges[:-1], axis=1)
    strokes = defaultdict(list)
    for y, row in enumerate((sums / np.outer(np.diff(edges), np.diff(edges))).tolist()):
        x = 0
        for shade, run in groupby(map(_shade, row)):
            strokes[shade].append(f"M{x} {y}.5h{(length := len(list(run)))}")
            x += length
    paths = [tag("path", d="".join(own), class_=f"shade{shade}") for shade, own in sorted(strokes.items())]
    group_of, outlines, start = _group_numbers(found), [], 0.0
    for _, members in groupby(group_of[text] for text in order):
        size = (texts := len(list(members))) * side / count
        outlines += [f"M{start:.2f} {start:.2f}h{size:.2f}v{size:.2f}h-{size:.2f}z"] * (texts > 1)
        start += size
    picture = _svg(side, side, "A heat map of the scores", *paths, tag("path", d="".join(outlines), class_="outline"))
    ticks = (tag("span", f"{max(count * step // _TICKS, 1):,}") for step in range(_TICKS + 1))
    return joined([tag("div", *ticks, class_="tree-axis whole"), tag("div", picture, class_="cells")])


def _svg(width: int, height: int, label: str, *children: Html) -> Html:
    box = f"0 0 {width} {height}"
    return tag("svg", *children, viewBox=box, preserveAspectRatio="none", role="img", aria_label=label)
