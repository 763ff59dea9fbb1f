"""The report's figures, as SVG that stands in the page or in a file of its own."""

import math
from collections.abc import Iterator

from verifier.engine.validation import BINS, SIDE_BINS, Validation
from verifier.evaluate.curves import tippett_of_ratios
from verifier.problem import UNDECIDED, CaseValidation
from verifier.report import wording
from verifier.report.html import Html, tag

_SAME, _DIFFERENT, _INK, _FAINT, _RULE = "#2b6cb2", "#cc6614", "#1b1f24", "#5c6470", "#d9dde3"
_WIDTH, _HEIGHT = 440, 270
_LEFT, _RIGHT, _TOP, _BOTTOM = 46, 424, 46, 226
_TICKS = (1, 3, 10, 30, 100, 300)
_MARK = '<metadata xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>verifier</dc:title></metadata>'


def as_file(figure: Html) -> bytes:
    """With the mark by which a later run knows that it may replace the file."""
    opening, rest = figure.split(">", 1)
    return (
        f'<?xml version="1.0" encoding="utf-8"?>\n{opening} xmlns="http://www.w3.org/2000/svg">{_MARK}{rest}\n'.encode()
    )


def tippett_plot(validation: CaseValidation, ratio: float | None) -> Html:
    """The share of each class with at least a given ratio. `ratio` is the case's, if it is on the same scale."""
    trials = validation.trials
    ratios, *curves = tippett_of_ratios([t.same for t in trials], [math.log10(t.likelihood_ratio) for t in trials])
    reach = math.log10(validation.authors) * 1.1

    def x(log_ratio: float) -> float:
        return _across((log_ratio + reach) / (2 * reach))

    def y(share: float) -> float:
        return _BOTTOM - share * (_BOTTOM - _TOP)

    parts = [_text(_across(0.5), _HEIGHT - 8, "likelihood ratio"), *_legend(dashed=True)]
    for share in (0, 0.25, 0.5, 0.75, 1):
        parts += [_path(f"M{_LEFT} {y(share)}H{_RIGHT}", _RULE), _text(_LEFT - 5, y(share) + 4, f"{share:.0%}", "end")]
    for tick in sorted({each for size in _TICKS if math.log10(size) <= reach for each in (size, 1 / size)}):
        at = x(math.log10(tick))
        parts += [_path(f"M{at:.1f} {_TOP}V{_BOTTOM}", _RULE), _text(at, _BOTTOM + 16, wording.number(tick))]
    for shares, colour, dashes in zip(curves, (_SAME, _DIFFERENT), ("none", "6 3"), strict=True):
        steps = "".join(f"H{x(at):.1f}V{y(share):.1f}" for at, share in zip(ratios, [*shares[1:], 0], strict=True))
        parts.append(_path(f"M{_LEFT} {_TOP}{steps}H{_RIGHT}", colour, 2, dashes))
    if ratio is not None:
        parts += _case(x(math.log10(ratio)), f"this case: {wording.number(ratio)}")
    return _svg("Tippett plot: the share of test comparisons with at least each likelihood ratio", parts)


def score_chart(record: Validation, score: float) -> Html:
    """A histogram of each class's scores: same author above the line, different authors below."""
    middle, width = (_TOP + _BOTTOM) / 2, (_RIGHT - _LEFT) / BINS
    tallest = max(max(counts) / sum(counts) for counts in (record.same, record.different))
    parts = [_text(_across(0.5), _HEIGHT - 8, "score"), *_legend(dashed=False)]
    for counts, colour, is_above in ((record.same, _SAME, True), (record.different, _DIFFERENT, False)):
        for at, count in enumerate(counts):
            height = count / sum(counts) / tallest * (middle - _TOP)
            box = {"x": _LEFT + at * width + 1, "y": middle - height * is_above, "width": width - 2, "height": height}
            sizes = {name: f"{value:.1f}" for name, value in box.items()}
            parts.append(tag("rect", tag("title", f"{count:,} comparisons"), fill=colour, **sizes))
    parts.append(_path(f"M{_LEFT} {middle}H{_RIGHT}", _FAINT))
    for place, label, anchor in ((0, "0 different", "start"), (0.5, "0.5 undecided", "middle"), (1, "same 1", "end")):
        parts.append(_text(_across(place), _BOTTOM + 16, label, anchor))
    # The bin of undecided answers stands between the two halves of the scale.
    place = (2 * SIDE_BINS * score + (score > UNDECIDED) + (score == UNDECIDED) / 2) / BINS
    return _svg("The scores of the test comparisons", [*parts, *_case(_across(place), f"this case: {score:.3f}")])


def _across(share: float) -> float:
    return _LEFT + share * (_RIGHT - _LEFT)


def _svg(title: str, parts: list[Html]) -> Html:
    paper = tag("rect", width="100%", height="100%", fill="#fff")
    looks = {"font_family": "system-ui, sans-serif", "font_size": "13"}
    return tag("svg", tag("title", title), paper, *parts, viewBox=f"0 0 {_WIDTH} {_HEIGHT}", role="img", **looks)


def _text(x: float, y: float, words: str, anchor: str = "middle", colour: str = _FAINT) -> Html:
    return tag("text", words, x=f"{x:.1f}", y=f"{y:.1f}", text_anchor=anchor, fill=colour)


def _path(steps: str, colour: str, width: int = 1, dashes: str = "none") -> Html:
    return tag("path", d=steps, fill="none", stroke=colour, stroke_width=str(width), stroke_dasharray=dashes)


def _legend(dashed: bool) -> Iterator[Html]:
    for x, label, colour in ((_LEFT, "same author", _SAME), (_LEFT + 140, "different authors", _DIFFERENT)):
        yield _path(f"M{x} 10h24", colour, 2 if dashed else 9, "6 3" if dashed and colour == _DIFFERENT else "none")
        yield _text(x + 30, 14, label, "start", _INK)


def _case(x: float, label: str) -> list[Html]:
    anchor = "end" if x > _across(0.85) else "start" if x < _across(0.15) else "middle"
    return [_path(f"M{x:.1f} {_TOP - 6}V{_BOTTOM}", _INK, 2), _text(x, _TOP - 10, label, anchor, _INK)]
