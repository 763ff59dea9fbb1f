"""Problems from tables, and results into them."""

import csv
import io
import pickle
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pandas
import pytest

import verifier
from tests.support import DISPUTED, KNOWN, ROOT, STRANGER
from verifier import InputError, Problem

PAIRS = [(KNOWN[0], DISPUTED), (KNOWN[1], STRANGER), (STRANGER, KNOWN[2])]
FRAME = pandas.DataFrame(PAIRS, columns=["known", "questioned"])
CNG = verifier.Verifier("cng")


@pytest.mark.parametrize(
    "table",
    [
        FRAME,
        FRAME[["questioned", "known"]].assign(same=True, note="x"),
        FRAME.set_axis(["Text 1", "text_2"], axis=1),
        FRAME.set_axis(["left", "right"], axis=1),
        FRAME.set_axis([7, 3, 5]),
        pandas.DataFrame(PAIRS),
        pandas.DataFrame({"pair": PAIRS}),
        pandas.Series(PAIRS),
        FRAME.to_numpy(),
        np.array(PAIRS),
        FRAME.to_records(),
        list(FRAME.to_records()),
        FRAME.to_dict(),
        FRAME.to_dict("list"),
        FRAME.to_dict("records"),
        list(FRAME.itertuples()),
        [row for _, row in FRAME[["questioned", "known"]].iterrows()],
        [(np.array([known]), questioned) for known, questioned in PAIRS],
    ],
    ids=lambda table: type(table).__name__,
)
def test_every_form_of_table_gives_the_scores_of_its_pairs(table):
    assert CNG.score(table) == CNG.score(PAIRS)


def test_ids_come_from_a_column_or_an_index_of_that_name():
    named = FRAME.assign(id=[10, 11, 12])
    for table in (named, named.set_index("id"), named.to_dict("records")):
        assert [result.id for result in CNG.score(table)] == ["10", "11", "12"]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (FRAME.assign(questioned=[DISPUTED, None, STRANGER]), "row 2: a text must be a string"),
        (FRAME.set_axis(["author", "text"], axis=1), "found the columns author, text"),
        (FRAME.set_axis(["known", "known"], axis=1), "one name"),
        (FRAME.set_axis(["questioned", "other"], axis=1), "found the columns"),
        (pandas.DataFrame(PAIRS).assign(more="x"), "each problem must be"),
        ({"first": PAIRS[0], "second": PAIRS[1]}, "each problem must be"),
        ({"known": KNOWN[0], "questioned": DISPUTED}, "lists of one length"),
        ([{"pair": "ab"}], "two texts"),
        ([set(PAIRS[0])], "each problem must be"),
        (PAIRS[0], "each problem must be"),
        (None, "a list or a table"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_table_that_could_be_misread_is_refused(table, cause):
    with pytest.raises(InputError, match=cause):
        CNG.score(table)


def test_scoring_imports_neither_pandas_nor_scikit_learn():
    script = (
        "import sys, verifier; verifier.Verifier().score([('a', 'b')]); print({'pandas', 'sklearn'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT).strip() == b"set()"


def test_results_go_into_a_frame_whole():
    results = verifier.Verifier().score(PAIRS)
    frame = pandas.DataFrame(results)
    assert frame["verdict"].tolist() == [result.verdict for result in results]
    assert (frame["log_odds"].dtype, frame["log_odds"].tolist()) == (float, [result.log_odds for result in results])
    for name in ("likelihood_ratio", "strength", "validated_answers", "validated_errors", "cohort", "fit"):
        assert frame[name].tolist() == [getattr(result.evidence, name) for result in results]


def test_rows_hold_plain_values_and_each_view():
    results = verifier.Verifier().score([(KNOWN, DISPUTED), (KNOWN, "Too short.")])
    first, second = results.rows()
    assert all(isinstance(value, str | int | float | None) for value in (*first.values(), *second.values()))
    assert (
        {name: first[f"view_{name}"] for name, _ in results[0].evidence.views} == dict(results[0].evidence.views) != {}
    )
    saved = list(csv.DictReader(io.StringIO(pandas.DataFrame(results.rows()).to_csv())))
    assert (saved[1]["warning_kinds"], saved[1]["verdict"], saved[1]["questioned_words"]) == (
        "too-short",
        "undecided",
        "2",
    )


def test_the_verdict_follows_a_copy():
    (result,) = verifier.Verifier().score([(KNOWN, DISPUTED)])
    assert (pickle.loads(pickle.dumps(result)).verdict, replace(result, score=0.1).verdict) == ("same", "different")


def test_a_notebook_shows_text_as_text_and_only_the_first_results():
    id = '<script>alert("$x$")</script> & more'
    results = CNG.score([Problem("a", "b", id)] * 60)
    for shown, count in ((results[0], 1), (results[:3], 3), (results, 50)):
        table = ElementTree.fromstring(shown._repr_html_())
        assert [row[0].text for row in table.find("tbody")] == [id] * count
        assert "mathjax_ignore" in table.get("class")
    assert table.find("caption").text == "The first 50 of 60 results"
