"""ROC curves, score distributions by true class, reliability diagrams and Tippett plots."""

from collections.abc import Mapping
from io import BytesIO
from typing import TYPE_CHECKING

import numpy as np

from verifier.errors import MissingExtraError
from verifier.evaluate.counts import AnswerCounter, Outcomes
from verifier.evaluate.curves import tippett
from verifier.evaluate.measures import auc, cllr, min_cllr, roc
from verifier.tables import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SAME, _DIFFERENT = "#2b6cb2", "#cc6614"
# Marks a file as ours, which a later run may replace.
_METADATA: dict[str, dict[str, str | None]] = {
    "png": {"Software": "verifier"},
    "svg": {"Creator": "verifier", "Date": None},
}


def draw(series: Mapping[str, Outcomes], form: str = "png") -> dict[str, bytes]:
    """Pictures by file name, as `png` or `svg`."""
    try:
        from matplotlib import rc_context
        from matplotlib.figure import Figure
    except ImportError:
        raise MissingExtraError.of("--plot", "plot") from None
    curves, reliability, ratios = (Figure((6, 6 + 0.25 * len(series)), layout="constrained") for _ in range(3))
    spreads = Figure((6.5, 0.8 + 1.7 * len(series)), layout="constrained")
    curve_axes = _square(curves.subplots(), "ROC", "false positive rate", "true positive rate")
    reliability_axes = _square(reliability.subplots(), "Reliability", "mean score", "share that is same-author")
    ratio_axes = _tippett_axes(ratios.subplots())
    panels = spreads.subplots(len(series), sharex=True, squeeze=False)[:, 0]
    for (name, outcomes), panel in zip(series.items(), panels, strict=True):
        label = " " + printable(name).replace("$", r"\$")  # matplotlib reads $…$ as maths, and hides _names
        if outcomes.truth.any() and not outcomes.truth.all():
            counts = AnswerCounter(outcomes).counts()
            curve_axes.plot(*roc(counts), label=f"{label} (AUC {auc.of(counts):.3f})")
            _tippett(ratio_axes, outcomes, f"{label} (Cllr {cllr.of(counts):.3f}, minimum {min_cllr.of(counts):.3f})")
        _reliability(reliability_axes, outcomes, label)
        _distribution(panel, outcomes, label)
    panels[0].legend(frameon=False, loc="upper center")
    panels[-1].set_xlabel("score")
    for figure, axes in ((curves, curve_axes), (reliability, reliability_axes), (ratios, ratio_axes)):
        if axes.get_legend_handles_labels()[0]:
            figure.legend(loc="outside lower center", frameon=False)
    pictures = {}
    for name, figure in (("roc", curves), ("scores", spreads), ("reliability", reliability), ("tippett", ratios)):
        buffer = BytesIO()
        with rc_context({"svg.hashsalt": "verifier"}):  # the same answers give the same bytes
            figure.savefig(buffer, format=form, dpi=150, metadata=_METADATA[form])
        pictures[f"{name}.{form}"] = buffer.getvalue()
    return pictures


def _square(axes: Axes, title: str, x: str, y: str) -> Axes:
    axes.plot([0, 1], [0, 1], color="0.7", linestyle=":")
    axes.set(title=title, xlabel=x, ylabel=y, xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), aspect="equal")
    return axes


def _tippett_axes(axes: Axes) -> Axes:
    axes.axvline(0, color="0.7", linestyle=":")
    axes.set(xlabel="log₁₀ likelihood ratio", ylabel="share of problems with at least this ratio", ylim=(-0.02, 1.02))
    axes.set_title("Tippett plot: same author solid, different authors dashed")
    return axes


def _tippett(axes: Axes, outcomes: Outcomes, label: str) -> None:
    ratios, same, different = tippett(outcomes.truth, outcomes.scores)
    x = np.concatenate([ratios[:1] - 0.1, ratios, ratios[-1:] + 0.1])
    (line,) = axes.step(x, np.concatenate([[1], same, [0]]), where="pre", label=label)
    axes.step(x, np.concatenate([[1], different, [0]]), where="pre", color=line.get_color(), linestyle="--")


def _reliability(axes: Axes, outcomes: Outcomes, label: str) -> None:
    """Ten bins, or five for few problems. A point's area shows how many it holds."""
    count = 10 if len(outcomes.scores) >= 500 else 5
    bins = np.minimum(outcomes.scores * count, count - 1).astype(int)
    sizes = np.bincount(bins)
    x, y = (np.bincount(bins, values)[sizes > 0] / sizes[sizes > 0] for values in outcomes[1::-1])
    (line,) = axes.plot(x, y, label=label)
    axes.scatter(x, y, 8 + 200 * sizes[sizes > 0] / sizes.sum(), color=line.get_color())


def _distribution(axes: Axes, outcomes: Outcomes, label: str) -> None:
    for same, name, colour in ((False, "different authors", _DIFFERENT), (True, "same author", _SAME)):
        axes.hist(outcomes.scores[outcomes.truth == same], bins=25, range=(0, 1), color=colour, alpha=0.6, label=name)
    axes.set_title(label, loc="left", fontsize="medium")
    axes.set_ylabel("problems")
