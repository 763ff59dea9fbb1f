"""An evaluation as tables, and as TIRA's prototext."""

import json
import re
from collections.abc import Mapping, Sequence

from verifier.evaluate.bootstrap import Figure
from verifier.evaluate.evaluation import Evaluation, Scored, System
from verifier.evaluate.systems import SystemComparison
from verifier.tables import literal, table


def number(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.3f}"


def with_interval(figure: Figure) -> str:
    interval = figure.interval
    return number(figure.value) + (f" [{interval[0]:.3f}, {interval[1]:.3f}]" if interval else "")


def get_edition_values(evaluation: Evaluation) -> dict[str, float | None]:
    """Return the best system's pooled figures under the keys of the PAN edition."""
    figures = evaluation.systems[0].pooled.figures
    return {name: figures[key].value for name, key in evaluation.edition.prototext.items()}


def prototext(evaluation: Evaluation) -> str:
    # TIRA's parser has no escapes: it splits at quotation marks and colons.
    values = {name: re.sub(r"[^A-Za-z0-9-]+", " ", label).strip() for name, label in evaluation.labels.items()}
    return format_prototext(values | {name: number(value) for name, value in get_edition_values(evaluation).items()})


def format_prototext(values: Mapping[str, str]) -> str:
    return "".join(f'measure {{\n  key: "{name}"\n  value: "{value}"\n}}\n' for name, value in values.items())


def round_values(values: Mapping[str, float | None]) -> dict[str, float | None]:
    return {key: None if value is None else round(value, 3) for key, value in values.items()}


def format_out_json(contents: object) -> str:
    """Return `contents` as PAN's evaluators lay out out.json."""
    return json.dumps(contents, indent=4, sort_keys=True) + "\n"


def format_comparisons(comparisons: Sequence[SystemComparison], ranked_by: str, markdown: bool) -> str:
    rows = [["first", "second", f"difference in {ranked_by}", "p"]]
    for first, second, gap in comparisons:
        shown = f"{gap.value:+.3f} [{gap.interval[0]:+.3f}, {gap.interval[1]:+.3f}]" if gap else "undefined"
        rows.append([first, second, shown, number(gap.p_value if gap else None)])
    return table(rows, markdown)


def system_table(system: System, markdown: bool = False) -> str:
    rows = {**system.corpora, "pooled" if system.corpora else system.name: system.pooled}
    mean = [["mean", "", *map(number, system.mean.values())]] if system.corpora else []
    return _figures_table("corpus" if system.corpora else "", list(rows.items()), mean, markdown)


def tables(evaluation: Evaluation, worst: int, markdown: bool) -> str:
    systems = evaluation.systems
    if len(systems) == 1:
        parts = [system_table(systems[0], markdown)]
    else:
        ranked = [(f"{rank}. {system.name}", system.pooled) for rank, system in enumerate(systems, 1)]
        tests = format_comparisons(evaluation.comparisons(), evaluation.ranked_by, markdown)
        parts = [_figures_table(f"by {evaluation.ranked_by}", ranked, [], markdown), tests]
    errors = [
        [system.name, str(error["id"]), "same" if error["same"] else "different", f"{error['score']:.3f}"]
        for system in (systems if worst else [])  # finding them sorts every answer
        for error in system.pooled.matched.worst_errors(worst)
    ]
    if errors:
        parts.append(table([["worst errors of", "id", "truth", "score"], *errors], markdown))
    return "\n\n".join(parts)


def _figures_table(title: str, rows: list[tuple[str, Scored]], last: list[list[str]], markdown: bool) -> str:
    first = rows[0][1].figures
    cells = [[title, "problems", *first]]
    cells += [[name, str(len(each.matched.ids)), *map(with_interval, each.figures.values())] for name, each in rows]
    cells += last
    if not markdown and any(figure.interval for figure in first.values()):
        cells = [list(column) for column in zip(*cells, strict=True)]  # intervals are too wide for nine columns
    undefined: dict[str, dict[str, None]] = {}
    for _, each in rows:
        for key, figure in each.figures.items():
            if figure.reason:
                undefined.setdefault(figure.reason, {})[key] = None
    notes = [f"Undefined where {reason}: {', '.join(keys)}." for reason, keys in undefined.items()]
    bases: dict[str, list[str]] = {}
    for name, each in rows:
        if each.resampling:
            bases.setdefault(each.resampling, []).append(name)
    notes += [
        basis if len(bases) == 1 else f"{literal(', '.join(names), markdown)}: {basis}"
        for basis, names in bases.items()
    ]
    return "\n\n".join([table(cells, markdown), *notes])
