"""The rows of the speed table: measurements, their ratios and whether they meet their targets."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from benchmarks.timing import Measurement

MAX_MEGABYTES = 1000


class Row(NamedTuple):
    work: str
    ours: str
    peer: str = ""
    ratio: str = ""
    target: str = ""
    met: str = ""
    memory: str = ""


HEADER = ["row", "work", "ours", "peer", "ratio", "target", "met", "our peak memory"]


def build_row(work: str, *measurements: Measurement | None) -> Row:
    """Return a row with no peer and no target. The memory is that of the first of `measurements`."""
    times = " / ".join(f"{measurement.seconds:.2f} s" if measurement else "–" for measurement in measurements)
    return Row(work, times, memory=f"{measurements[0].megabytes:.0f} MB" if measurements[0] else "")


def build_ratio_row(
    work: str,
    ours: Measurement,
    peer: Measurement,
    target: float | None,
    unit: Literal["as fast", "as long", "the memory"] = "as fast",
) -> Row:
    """`target` is the lowest acceptable ratio for "as fast", and the highest for each other `unit`."""
    ratio = {
        "as fast": peer.seconds / ours.seconds,
        "as long": ours.seconds / peer.seconds,
        "the memory": ours.megabytes / peer.megabytes,
    }[unit]
    peer_cell = f"{peer.seconds:.2f} s" + f", {peer.megabytes:.0f} MB" * (unit == "the memory")
    row = build_row(work, ours)._replace(peer=peer_cell, ratio=f"{ratio:.2f}× {unit}")
    if target is None:
        return row
    if unit == "as fast":
        return _add_target(row, f"≥ {target:g}×", ratio >= target)
    return _add_target(row, f"≤ {target:g}×", ratio <= target)


def build_slowest_row(work: str, measurements_by_kind: dict[str, Sequence[Measurement]], target: float) -> Row:
    """Return the row of the kind with the lowest speedup. Each kind has our measurement, then the peer's."""
    speedups = {kind: peer.seconds / ours.seconds for kind, (ours, peer) in measurements_by_kind.items()}
    slowest, *others = sorted(speedups, key=speedups.__getitem__)
    suffix = f" ({', '.join(f'{kind} {speedups[kind]:.2f}×' for kind in others)})" if others else ""
    ours, peer = measurements_by_kind[slowest]
    return build_ratio_row(f"{work}: {slowest}{suffix}", ours, peer, target)


def add_memory_target(row: Row, ours: Measurement) -> Row:
    return _add_target(row, "≤ 1 GB", ours.megabytes <= MAX_MEGABYTES)


def _add_target(row: Row, target: str, is_met: bool) -> Row:
    met = "yes" if is_met and row.met != "no" else "no"
    return row._replace(target=f"{row.target}, {target}" if row.target else target, met=met)


def parse_rows(page: str) -> dict[str, Row]:
    """Return the rows of the Markdown table between the speed markers of `page`, by name."""
    lines = page.split("<!-- speed -->")[1].split("<!-- end -->")[0].strip().splitlines()[2:]
    cells = ([re.sub(r"\\(.)", r"\1", cell) for cell in line[2:-2].split(" | ")] for line in lines)
    return {name: Row(*values) for name, *values in cells}
