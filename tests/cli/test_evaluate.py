import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import ROOT, cli, write, write_corpus
from verifier.cli.evaluate import _YEARS
from verifier.evaluate.editions import EDITIONS
from verifier.formats.corpora.answers import answer_line, read_answers

TRUTH = "EN1 Y\nEN10 N\nEN2 Y\nEN3 N\nEN4 Y\nEN5 N\n"
ANSWERS = "EN1 0.9\nEN10 0.2\nEN2 0.5\nEN3 0.7\nEN4 0.7\n"
FINAL = pytest.approx(0.51852, abs=1e-5)


@pytest.fixture
def evaluate(tmp_path):
    def run(*options, truth=TRUTH, answers=ANSWERS):
        files = write(tmp_path / "t" / "truth.txt", truth), write(tmp_path / "a" / "answers.txt", answers)
        return cli("evaluate", "-t", files[0].parent, "-a", files[1], *options)

    return run


def test_table_json_and_prototext(evaluate, tmp_path):
    assert "0.778  0.667  0.519" in evaluate().out
    assert "| 0.778 | 0.667 | 0.519 |" in evaluate("--markdown").out
    assert evaluate("--json", "-o", tmp_path / "out").json["final"] == FINAL
    assert (tmp_path / "out" / "evaluation.prototext").read_text("utf-8") == "".join(
        f'measure {{\n  key: "{key}"\n  value: "{value}"\n}}\n'
        for key, value in (("AUC", 0.778), ("C1", 0.667), ("finalScore", 0.519))
    )


def test_python_m_evaluate(evaluate, tmp_path):
    expected = evaluate().out
    command = [sys.executable, "-m", "evaluate", "-t", tmp_path / "t", "-a", tmp_path / "a"]
    assert subprocess.run(command, capture_output=True, encoding="utf-8", cwd=ROOT).stdout == expected


@given(
    separator=st.sampled_from([" ", "  ", "\t", ",", ", ", ";"]),
    end=st.sampled_from(["\n", "\r\n", "\r", "\n\n", " \n"]),
    start=st.sampled_from(["", "\ufeff", "\n"]),
    header=st.sampled_from([None, ("id", "label"), ("Problem", "Score"), ("doc", "truth"), ("ID", "result")]),
    labels=st.sampled_from([("Y", "N"), ("y", "n"), ("TRUE", "false"), ("1", "0"), ("yes", "No")]),
    quote=st.sampled_from(["", '"']),
)
def test_files_as_people_save_them(tmp_path_factory, separator, end, start, header, labels, quote):
    def saved(name, text):
        rows = [*([header] if header else []), *map(str.split, text.splitlines())]
        spelled = dict(zip("YN", labels, strict=True))
        lines = (separator.join(f"{quote}{spelled.get(cell, cell)}{quote}" for cell in row) + end for row in rows)
        return write(tmp_path_factory.mktemp("saved") / name, start + "".join(lines))

    assert (
        cli("evaluate", "-t", saved("truth.txt", TRUTH), "-a", saved("a.txt", ANSWERS), "--json").json["final"] == FINAL
    )


@pytest.mark.parametrize(
    "answers",
    [
        ANSWERS.replace(".", ","),
        ANSWERS.replace(" ", ";").replace(".", ","),
        ANSWERS.lower(),
        "score,id\n" + "".join(f"{score},{id}\n" for id, score in map(str.split, ANSWERS.splitlines())),
        "".join(json.dumps({"id": id, "value": [float(s)]}) + "\n" for id, s in map(str.split, ANSWERS.splitlines())),
    ],
)
def test_other_forms_of_answers(evaluate, answers):
    assert evaluate("--json", answers=answers).json["final"] == FINAL


@given(
    st.dictionaries(st.text("aZé_,;-1", min_size=1).map("p{}x".format), st.integers(0, 1000), min_size=1), st.booleans()
)
def test_answers_survive_writing_and_reading(tmp_path_factory, answers, is_pairs):
    lines = b"".join(answer_line(id, score / 1000, is_pairs) for id, score in answers.items())
    sheet = read_answers(write(tmp_path_factory.mktemp("answers") / "answers", lines), "utf-8")
    assert (sheet.ids, sheet.scores) == (list(answers), [score / 1000 for score in answers.values()])


def test_missing_unknown_and_duplicate_ids_are_reported(evaluate):
    run = evaluate("--json", answers=ANSWERS + "EN1 0.9\nEN2 0.9\nEN99 0.1\n")
    assert [run.json[kind] for kind in ("missing", "unknown", "duplicate")] == [["EN5"], ["EN99"], ["EN1", "EN2"]]
    assert run.json["final"] == FINAL
    assert all(word in run.err for word in ("1 missing id", "1 unknown id", "2 duplicate ids"))


@pytest.mark.parametrize("line", ["EN5 1.2", "EN5 -0.1", "EN5 nan", "EN5 high", "EN5", '{"id": "EN5"}', "{"])
def test_a_bad_score_is_refused_with_its_line(evaluate, line):
    run = evaluate(answers=f"{ANSWERS}\n{line}\n")
    assert (run.status, "answers.txt, line 7" in run.err) == (2, True)


@pytest.mark.parametrize(
    ("truth", "cause"),
    [
        ("EN1 maybe\n", "line 1"),
        ("EN1 Y\nEN1 N\n", "duplicate"),
        ("", "no labels"),
        (",Y\n", "expected an id"),
        ("label\nY\nN\n", "line 1"),
        ("a,Y\nb,about N\n", "line 2"),
    ],
)
def test_a_bad_truth_is_refused(evaluate, truth, cause):
    run = evaluate(truth=truth)
    assert (run.status, cause in run.err) == (2, True)


def test_undefined_measures_are_shown_with_the_reason(evaluate):
    found = evaluate("--json", "--bootstrap", "5", truth="EN1 Y\nEN2 Y\n").json
    assert (found["auc"], found["undefined"]["auc"], found["c@1"]) == (None, "the truth has one class only", 0.75)
    assert "Undefined where nothing was answered: F1" in evaluate(answers="EN1 0.5").out


def test_pan_2013_answers(evaluate, tmp_path):
    found = evaluate("--json", "-o", tmp_path, answers="EN1 Y 0.9\nEN10 N\nEN2 -\nEN3 Y 0.6\nEN4 Y\nEN5 - 0.4\n").json
    assert [found[key] for key in ("precision", "recall", "F1_2013", "auc")] == pytest.approx(
        [3 / 4, 3 / 6, 0.6, 8 / 9]
    )
    assert 'key: "F1"\n  value: "0.600"' in (tmp_path / "evaluation.prototext").read_text("utf-8")


def test_corpora_that_share_ids_are_pooled(tmp_path):
    for name, answers in (("a", "x 0.9\ny 0.8\n"), ("b", "x 0.3\ny 0.1\n")):
        write(tmp_path / "truth" / name / "truth.txt", "x Y\ny N\n")
        write(tmp_path / "answers" / name / "answers.txt", answers)
    found = cli("evaluate", "-t", tmp_path / "truth", "-a", tmp_path / "answers", "--json", "--worst").json
    assert (found["auc"], found["mean"]["auc"], found["corpora"]["b"]["auc"]) == (0.75, 1, 1)
    assert [error["id"] for error in found["worst_errors"]] == ["a/y", "b/x"]


def test_systems_are_ranked_compared_and_plotted(evaluate, tmp_path):
    perfect = write(tmp_path / "_per|fect$.txt", TRUTH.replace(" Y", " 1").replace(" N", " 0"))
    found = evaluate("-a", perfect, "--json", "--plot", "-o", tmp_path / "plots").json
    assert [system["name"] for system in found["systems"]] == [perfect.name, "a"]
    assert found["comparisons"][0]["difference"]["value"] == pytest.approx(1 - 0.51852, abs=1e-5)
    assert [file.read_bytes()[1:4] for file in (tmp_path / "plots").iterdir()] == [b"PNG"] * 4
    assert r"1. \_per\|fect\$.txt" in evaluate("-a", perfect, "--markdown").out


@pytest.mark.parametrize(
    ("submission", "published"),
    [
        ("boenninghoff20-large", [0.969, 0.928, 0.918, 0.936, 0.933, 0.937]),
        ("ordonez20-large", [0.696, 0.640, 0.655, 0.748, 0.654, 0.679]),
        ("faber20-small", [0.293, 0.331, 0.294, 0.262, 0.610, 0.358]),
    ],
)
def test_pan_2020_figures(data, tmp_path, submission, published):
    cli("evaluate", "-t", data / "pan20", "-a", data / "pan20" / submission, "-o", tmp_path)
    fields = (tmp_path / "evaluation.prototext").read_text("utf-8").split('"')[1::2]
    assert fields[::2] == ["auc", "c@1", "f_05_u", "F1", "brier", "overall"]
    assert list(map(float, fields[1::2])) == published


def prototext_in(folder):
    fields = (folder / "evaluation.prototext").read_text("utf-8").split('"')[1::2]
    return dict(zip(fields[::2], fields[1::2], strict=True))


def test_pan_2020s_own_figures_are_those_that_it_published(data, tmp_path):
    answers = data / "pan20" / "boenninghoff20-large"
    found = cli("evaluate", "-t", data / "pan20", "-a", answers, "-o", tmp_path, "--edition", 2020, "--json").json
    published = {"auc": "0.969", "c@1": "0.928", "f_05_u": "0.907", "F1": "0.936", "overall": "0.935"}
    assert (prototext_in(tmp_path), round(found["overall"], 3)) == (published, 0.937)


def test_each_edition_ranks_by_its_own_figure(tmp_path):
    truth = write(tmp_path / "truth.jsonl", "".join(f'{{"id": {n}, "same": {n % 2}}}\n' for n in range(20)))
    timid = write(tmp_path / "timid.txt", "".join(f"{n} {0.49 + 0.02 * (n % 2)}\n" for n in range(20)))
    bold = write(tmp_path / "bold.txt", "".join(f"{n} {n % 2 if n else 0.6}\n" for n in range(20)))

    def best(*options):
        found = cli("evaluate", "-t", truth, "-a", timid, "-a", bold, "--json", "--bootstrap", 0, *options).json
        return found["ranked_by"], found["systems"][0]["name"]

    assert best() == best("--edition", 2021) == ("overall", "bold.txt")
    assert best("--edition", 2020) == best("--rank-by", "overall_2020") == ("overall_2020", "timid.txt")
    assert tuple(EDITIONS) == _YEARS


def test_pan_2015_multiplies_the_means(tmp_path):
    for name, answers in (("a", "x 0.9\ny 0.1\n"), ("b", "x 0.7\ny 0.7\n")):
        write(tmp_path / "t" / name / "truth.txt", "x Y\ny N\n")
        write(tmp_path / "a" / name / "answers.txt", answers)
    options = "--edition", 2015, "--json", "--bootstrap", 5, "-o", tmp_path
    found = cli("evaluate", "-t", tmp_path / "t", "-a", tmp_path / "a", *options).json
    assert (found["final_2015"], found["mean"]["final"]) == (0.75 * 0.75, (1 + 0.25) / 2)
    assert found["intervals"]["final_2015"] == [0.5625, 0.5625]
    assert (prototext_in(tmp_path)["language"], prototext_in(tmp_path)["genre"]) == ("all", "all")


@pytest.mark.parametrize(
    ("contents", "options", "labels"),
    [
        ({"language": "Greek", "genre": "articles"}, [], {"language": "gr", "genre": "articles"}),
        ({"language": "Dutch"}, [], {"language": "nl"}),
        ({"genre": 'a"\n}: b'}, [], {"genre": "a b"}),
        ({}, ["--edition", 2014], {"language": "en", "genre": "novels"}),
    ],
)
def test_the_prototext_names_the_language_and_genre(evaluate, tmp_path, contents, options, labels):
    write(tmp_path / "t" / "contents.json", json.dumps(contents))
    assert [evaluate("-o", tmp_path, *options).status for _ in range(2)] == [0, 0]
    expected = labels | {"AUC": "0.778", "C1": "0.667", "finalScore": "0.519"}
    assert list(prototext_in(tmp_path).items()) == list(expected.items())


@pytest.mark.parametrize("answers", ["", "\ufeff\r\n", "id,score\n"])
def test_an_empty_answers_file_is_an_error(evaluate, tmp_path, answers):
    run = evaluate("-o", tmp_path / "out", answers=answers)
    assert (run.status, "holds no answers" in run.err, (tmp_path / "out").exists()) == (2, True, False)


def test_svg_plots_repeat_and_replace_only_our_own(evaluate, tmp_path):
    def drawn():
        assert evaluate("--plot", "svg", "-o", tmp_path / "out").status == 0
        return {file.stem: file.read_bytes() for file in (tmp_path / "out").glob("*.svg")}

    first = drawn()
    assert (sorted(first), drawn()) == (["reliability", "roc", "scores", "tippett"], first)
    assert ElementTree.fromstring(first["tippett"]).tag.endswith("svg")
    write(tmp_path / "out" / "tippett.svg", '<?xml version="1.0"?><svg/>')
    assert evaluate("--plot", "svg", "-o", tmp_path / "out").status == 2


@pytest.mark.parametrize("shown_by", ["authors", "folders", "pairs"])
def test_repeating_each_problem_does_not_narrow_the_interval(tmp_path, shown_by):
    def found(copies, shown_by):
        folder = tmp_path / f"{copies}-{shown_by}"
        problems = {f"p{n}-{copy}": (n, copy) for n in range(60) for copy in range(copies)}
        truth = [{"id": id, "same": n % 2 == 0} for id, (n, _) in problems.items()]
        texts = {id: ([f"known {n}" + "\r\n" * c], f"questioned {id}") for id, (n, c) in problems.items()}
        if shown_by == "authors":
            truth = [
                row | {"authors": [n, -1 - n if n % 2 else n]}
                for row, (n, _) in zip(truth, problems.values(), strict=True)
            ]
        elif shown_by == "folders":
            write_corpus(folder, texts)
        elif shown_by == "pairs":
            lines = (json.dumps({"id": id, "pair": [*known, other]}) for id, (known, other) in texts.items())
            write(folder / "pairs.jsonl", "\n".join(lines))
        write(folder / "truth.jsonl", "\n".join(map(json.dumps, truth)))
        answers = write(tmp_path / "a.txt", "".join(f"{id} {n * 7 % 11 / 10}\n" for id, (n, _) in problems.items()))
        result = cli("evaluate", "-t", folder, "-a", answers, "--json", "--bootstrap", 300).json
        low, high = result["intervals"]["auc"]
        return result["groups"], high - low

    width = found(1, "nothing")[1]
    assert found(4, "nothing") == (240, pytest.approx(width / 2, rel=0.2))
    assert found(4, shown_by) == (60, pytest.approx(width, rel=0.2))


def test_one_known_author_for_all_problems_is_said_to_be_too_few(evaluate, tmp_path):
    write_corpus(tmp_path / "t", {id: (["the same text"], id) for id in TRUTH.split()[::2]})
    found = evaluate("--bootstrap", 100, "--json").json
    assert ("too few" in found["resampling"], found["intervals"]["auc"][0] < found["auc"]) == (True, True)


def test_texts_that_cannot_be_read_are_named_and_cost_no_figure(evaluate, tmp_path):
    write_corpus(tmp_path / "t", {"EN1": ([b"caf\xe9"], "text")})
    run = evaluate("--bootstrap", 5, "--json")
    assert (run.status, run.json["final"], "too narrow: EN1" in run.err) == (0, FINAL, True)


def test_out_json_has_the_editions_figures_and_replaces_only_its_like(tmp_path):
    truth = write(tmp_path / "truth.txt", "a Y\nb N\nc Y\nd N\ne Y\nf N\n")
    answers = write(tmp_path / "answers.txt", "a .9\nb .2\nc .5\nd .7\ne .7\n")
    arguments, file = ["evaluate", "-t", truth, "-a", answers, "-o", tmp_path], tmp_path / "out.json"
    assert cli(*arguments).status == 0
    assert json.loads(file.read_bytes()) == {"AUC": 0.778, "C1": 0.667, "finalScore": 0.519}
    assert cli(*arguments, "--edition", 2023).status == 0
    assert [*json.loads(file.read_bytes())] == ["F1", "auc", "brier", "c@1", "f_05_u", "overall"]
    write(file, '{"notes": 1}')
    assert (cli(*arguments).status, file.read_bytes()) == (2, b'{"notes": 1}')
