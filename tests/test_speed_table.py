"""The arithmetic and the merging of the speed table. Nothing here is timed."""

import pytest

from benchmarks import pages
from benchmarks.speed import merge_row
from benchmarks.speed_rows import Row, add_memory_target, build_ratio_row, build_slowest_row, parse_rows
from benchmarks.timing import Measurement
from tests.support import write

FAST, SLOW = Measurement(2, 1500), Measurement(8, 100)


@pytest.mark.parametrize(
    ("ours", "peer", "unit", "expected"),
    [
        (FAST, SLOW, "as fast", ("4.00× as fast", "≥ 3×", "yes")),
        (SLOW, FAST, "as fast", ("0.25× as fast", "≥ 3×", "no")),
        (FAST, SLOW, "as long", ("0.25× as long", "≤ 3×", "yes")),
        (FAST, SLOW, "the memory", ("15.00× the memory", "≤ 3×", "no")),
    ],
)
def test_ratio_is_compared_with_its_target(ours, peer, unit, expected):
    row = build_ratio_row("work", ours, peer, 3, unit)
    assert (row.ratio, row.target, row.met) == expected


@pytest.mark.parametrize(("ours", "peer"), [(FAST, SLOW), (SLOW, FAST)])
def test_a_row_must_meet_both_its_targets(ours, peer):
    row = add_memory_target(build_ratio_row("work", ours, peer, 1), ours)
    assert (row.target, row.met) == ("≥ 1×, ≤ 1 GB", "no")


def test_the_slowest_kind_is_reported():
    row = build_slowest_row("run", {"news": (FAST, SLOW), "poems": (FAST, FAST)}, 2)
    assert (row.work, row.ratio, row.met) == ("run: poems (news 4.00×)", "1.00× as fast", "no")


def test_a_remeasured_row_replaces_only_itself(tmp_path, monkeypatch):
    monkeypatch.setattr(pages, "DOCS", tmp_path)
    page = write(tmp_path / "speed.md", "<!-- speed -->\n<!-- end -->\n")
    kept, updated = Row("a | b*", "1 s"), Row("c", "3 s", memory="5 MB")
    for name, row in (("second", kept), ("first", Row("c", "2 s")), ("first", updated)):
        merge_row(name, row, ["first", "second"])
    assert list(parse_rows(page.read_text("utf-8")).items()) == [("first", updated), ("second", kept)]
