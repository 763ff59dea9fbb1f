import csv
import json
import shutil

import pytest

from tests.support import EXAMPLES, OTHERS, cli, remix, write

NAMES = ["=1+1", "+1", "-1", "@SUM(A1)", "a;=1", "<script>alert(1)</script>"]


def table_of(tmp_path, names, texts):
    rows = (json.dumps({"id": name, "author": name, "text": text}) for name, text in zip(names, texts, strict=False))
    return write(tmp_path / "texts.jsonl", "\n".join(rows))


def test_json_has_the_fixed_names():
    found = cli("compare", "-i", EXAMPLES / "authors", "--json").json
    assert (found["documents"][0], len(found["scores"]), len(found["scores"][0])) == ("chatty/1.txt", 20, 20)
    assert [f"lyrical/{n}.txt" for n in range(1, 5)] in found["groups"]
    first = found["own_author"][0]
    assert (first["document"], first["author"], first["score"] > 0.7) == ("chatty/1.txt", "chatty", True)
    assert "own_author" not in cli("compare", "-i", EXAMPLES / "known", "--json").json


def test_names_stay_text(tmp_path):
    table = table_of(tmp_path, NAMES, [f"=1 {OTHERS[0]}"] * 2 + OTHERS[1:])
    assert cli("compare", "-i", table, "-o", tmp_path / "out", "--report", tmp_path / "r.html").status == 0
    tables = {f.stem: list(csv.reader(f.read_text("utf-8-sig").splitlines())) for f in (tmp_path / "out").glob("*.csv")}
    assert tables["scores"][0][1:] == ["'=1+1", "'+1", "'-1", "'@SUM(A1)", "a;'=1", NAMES[-1]]
    assert (len(tables), len(tables["copies"])) == (4, 3)
    assert not [cell for rows in tables.values() for row in rows for cell in row if cell.startswith(tuple("=+-@"))]
    page = (tmp_path / "r.html").read_text("utf-8")
    assert ("<script" in page, "&lt;script" in page) == (False, True)


@pytest.mark.parametrize("output", ["", "results"])
def test_results_beside_the_texts_change_nothing(tmp_path, output):
    folder = shutil.copytree(EXAMPLES / "class", tmp_path / "class")
    first, second = (cli("compare", "-i", folder, "-o", folder / output, "--json") for _ in range(2))
    assert (first.status, first) == (0, second)
    assert json.loads((folder / output / "compare.json").read_text("utf-8")) == first.json


def test_a_file_of_the_users_is_not_replaced(tmp_path):
    marks = write(tmp_path / "scores.csv", "pupil,mark\nAda,9\n")
    assert cli("compare", "-i", EXAMPLES / "class", "-o", tmp_path).status == 2
    assert (list(tmp_path.iterdir()), marks.read_text("utf-8")) == ([marks], "pupil,mark\nAda,9\n")


def test_too_many_files_are_refused_unread(tmp_path):
    for number in range(61):
        write(tmp_path / f"{number}.txt", b"\xff")
    run = cli("compare", "-i", tmp_path, "--method", "cng")
    assert (run.status, "61 documents is past the limit of 60" in run.err, "warning" in run.err) == (2, True, False)


@pytest.mark.parametrize(("count", "heat_map"), [(2, '<table class="heat'), (40, 'class="cells"')])
def test_the_report_has_both_pictures(tmp_path, count, heat_map):
    table = table_of(tmp_path, map(str, range(count)), (remix(OTHERS[n % 20], n) for n in range(count)))
    assert cli("compare", "-i", table, "--report", tmp_path / "r.html").status == 0
    page = (tmp_path / "r.html").read_text("utf-8")
    assert heat_map in page
    assert page[page.index('class="tree"') :].count('class="name"') == count
