"""`run`, `evaluate`, `train`, `crossval` and the API on style-change, attribution and clustering sets."""

import json
import shutil
import subprocess
import sys

import pytest

import verifier
from tests.fixtures.task_sets import AUTHORS, write_attribution_set, write_clustering_set, write_style_change_set
from tests.support import EXAMPLES, ROOT, cli, pair_lines, write
from verifier import limits
from verifier.data.reading import read_background
from verifier.data.task_reading import find_sets, pose_problems
from verifier.formats.corpora.layouts import list_problems
from verifier.formats.corpora.style_change import split_units
from verifier.tasks.attribution_solver import choose_author
from verifier.tasks.style_change import predict_changes

WRITERS = {
    "style-change": write_style_change_set,
    "attribution": write_attribution_set,
    "clustering": write_clustering_set,
}
CANDIDATES = ["candidate00001", "candidate00002", "candidate00003"]


def read_json(file):
    return json.loads(file.read_text("utf-8"))


def read_tree(directory):
    return {file.relative_to(directory).as_posix(): file.read_bytes() for file in directory.rglob("*.json")}


def read_authors(directory, problem="problem00001"):
    return [record["predicted-author"] for record in read_json(directory / f"answers-{problem}.json")]


@pytest.fixture(scope="module")
def style_model(tmp_path_factory):
    directory = tmp_path_factory.mktemp("style")
    run = cli("train", "-i", write_style_change_set(directory / "set", problem_count=8), "-o", directory / "model")
    assert (run.status, run.out.split()[:4]) == (0, ["Wrote", "a", "style-change", "model"])
    return directory / "model"


@pytest.fixture
def run_style_change(tmp_path, style_model):
    return lambda source: cli("run", "-i", source, "-o", tmp_path / "out", "-m", style_model, "--jobs", 1)


@pytest.fixture
def run_set(tmp_path):
    return lambda *options: cli("run", "-i", tmp_path / "set", "-o", tmp_path / "out", "--jobs", 1, *options)


@pytest.mark.parametrize("task", WRITERS)
def test_workers_archives_and_reruns_give_the_same_files(task, tmp_path, style_model):
    source, options = WRITERS[task](tmp_path / "set"), ["-m", style_model] * (task == "style-change")
    assert cli("run", "-i", source, "-o", tmp_path / "out", "--jobs", 1, *options).status == 0
    expected, archive = read_tree(tmp_path / "out"), shutil.make_archive(tmp_path / "set", "zip", tmp_path, "set")
    assert cli("run", "-i", archive, "-o", tmp_path / "out", "--jobs", 2, *options).status == 0
    assert read_tree(tmp_path / "out") == expected
    for _ in range(2):
        run = cli("evaluate", "-t", archive, "-a", tmp_path / "out", "-o", tmp_path / "figures", "--json")
        assert (run.status, run.json["task"], run.json["missing"], run.json["unknown"]) == (0, task, [], [])
    assert run.json["bcubed_f" if task == "clustering" else "macro_f1"] > 0.8


@pytest.mark.parametrize(
    ("levels", "source", "directories"),
    [
        (["easy", "hard"], "", ["easy/", "hard/"]),
        (["easy/test", "hard/test"], "", ["easy/", "hard/"]),
        (["unzipped/Medium/test"], "", ["medium/"]),
        (["easy/train", "easy/validation"], "", ["easy/train/", "easy/validation/"]),
        (["easy/test", "hard/test"], "hard", [""]),
        (["fiction"], "", [""]),
    ],
)
def test_solutions_keep_the_level_and_drop_a_single_split(levels, source, directories, tmp_path, run_style_change):
    source = write_style_change_set(tmp_path / "set", levels, 1) / source
    assert run_style_change(source).status == 0
    solutions = read_tree(tmp_path / "out")
    assert sorted(solutions) == [f"{directory}solution-problem-1.json" for directory in directories]
    assert {len(json.loads(solution)["changes"]) for solution in solutions.values()} == {5}
    evaluation = cli("evaluate", "-t", source, "-a", tmp_path / "out", "--json").json
    assert (evaluation["documents"], evaluation["missing"]) == (len(directories), [])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a\rb\u2028c\x0bd\x85e\nf", ["a\rb\u2028c\x0bd\x85e", "f"]),
        ("\r\na  \r\n b\r\n\r\n", ["a", "b"]),
        ("a\n\nb\n", ["a", "", "b"]),
        ("a\rb", ["a", "b"]),
    ],
)
def test_only_a_line_feed_ends_a_unit(text, expected):
    assert split_units(text) == expected


def test_an_unreadable_document_gets_zeros_of_the_right_length(tmp_path, run_style_change, monkeypatch):
    source = write_style_change_set(tmp_path / "set", ["easy"])
    run_style_change(source)
    expected = read_tree(tmp_path / "out")
    monkeypatch.setattr(limits, "MAX_STYLE_CHANGE_UNIT_COUNT", 6)
    for number, contents in enumerate([b"caf\xe9\nb\nc\n", b"", "a\nb".encode("utf-16"), b"a\n" * 7], 4):
        write(source / "easy" / f"problem-{number}.txt", contents)
    run = run_style_change(source)
    assert (run.status, "(4 could not be read)" in run.err, "limit of 6 lines" in run.err) == (1, True, True)
    assert expected.items() <= read_tree(tmp_path / "out").items()
    solutions = [read_json(tmp_path / "out" / "easy" / f"solution-problem-{number}.json") for number in range(4, 8)]
    assert solutions == [{"changes": [0] * count} for count in (2, 0, 1, 6)]


def test_each_directory_gives_the_model_its_level(tmp_path, run_style_change, monkeypatch):
    levels = []

    def record_level(documents, level, model):
        levels.append(level)
        return predict_changes(documents, level, model)

    monkeypatch.setattr("verifier.tasks.style_change_solver.predict_changes", record_level)
    run_style_change(write_style_change_set(tmp_path / "set", ["easy/test", "fiction", "hard"], 1))
    assert levels == ["easy", None, "hard"]


def test_nothing_is_written_if_nothing_can_be_read(tmp_path, run_style_change):
    run = run_style_change(write(tmp_path / "easy" / "problem-1.txt", b"\xff\n\xff").parent)
    assert (run.status, (tmp_path / "out").exists()) == (2, False)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--method", "cng"], "method does not apply"),
        (["--background", EXAMPLES / "authors"], "background does not apply"),
        (["--keep-all"], "keep-all does not apply"),
        (["-m", ROOT / "models" / "cng" / "general.json"], "needs a style-change model"),
    ],
)
def test_style_change_refuses_options_that_it_would_ignore(options, message, tmp_path, run_set):
    write_style_change_set(tmp_path / "set", ["easy"], 1)
    run = run_set(*options)
    assert (run.status, message in run.err) == (2, True)


def test_an_open_set_has_unk_and_a_closed_set_has_not(tmp_path, run_set):
    write_attribution_set(tmp_path / "set")
    assert (run_set().status, read_authors(tmp_path / "out")) == (0, [*CANDIDATES, "<UNK>"])
    assert "closed:yes" in run_set("--closed").err
    *authors, last_author = read_authors(tmp_path / "out")
    assert (authors, last_author in CANDIDATES) == (CANDIDATES, True)


def test_the_most_probable_outcome_is_chosen_even_where_rank_abstains():
    assert choose_author(verifier.Ranking([], {"a": 0.4, "b": 0.25}, 0.35, best=None)) == "a"
    assert choose_author(verifier.Ranking([], {"a": 0.4, "b": 0.15}, 0.45, best=None)) is None


@pytest.mark.parametrize(("options", "default"), [([], "<UNK>"), (["--closed"], CANDIDATES[0])])
def test_unreadable_attribution_input_is_answered_all_the_same(options, default, tmp_path, run_set):
    source = write_attribution_set(tmp_path / "set")
    write(source / "problem00001" / "unknown" / "unknown00004.txt", b"\xff\xfe\xfd")
    write(source / "problem00001" / "candidate00001" / "known00009.txt", "")
    write(source / "problem00001" / "problem-info.json", "{")
    for candidate in CANDIDATES:
        shutil.rmtree(source / "problem00002" / candidate)
    names = ["problem00001", "problem00002", "absent", "../outside"]
    write(source / "collection-info.json", json.dumps([{"problem-name": name} for name in names]))
    assert run_set(*options).status == 1
    assert sorted(read_tree(tmp_path / "out")) == sorted(f"answers-{name}.json" for name in names[:3])
    answers = [read_authors(tmp_path / "out", name) for name in names[:3]]
    assert answers == [[*CANDIDATES, default], [default] * 4, []]


def test_the_declared_encoding_and_an_invented_chat_are_read(tmp_path):
    source = write_attribution_set(tmp_path / "set")
    shutil.rmtree(source / "problem00002")
    write(source / "collection-info.json", '[{"Problem-Name": "problem00001", "encoding": "UTF-16"}]')
    lines = [
        f"[01/02/2024, 10:{index:02}:00] {'AB'[index % 2]}nn: {text}" for index, text in enumerate(AUTHORS["chatty"])
    ]
    write(source / "problem00001" / "unknown" / "unknown00004.txt", "\n".join(lines))
    for file in source.rglob("*.txt"):
        file.write_bytes(file.read_text("utf-8").encode("utf-16"))
    with pytest.warns(UserWarning, match="was read whole"):
        (answer,) = verifier.answer(source, closed=True)
    assert [*answer.authors.values()][:3] == CANDIDATES
    assert sum(answer.probabilities["unknown00001.txt"].values()) == pytest.approx(1)


def test_clustering_ranks_every_pair_and_isolates_an_unreadable_document(tmp_path, run_set):
    source = write_clustering_set(tmp_path / "set")
    write(source / "problem002" / "document0009.txt", b"\xff")
    write(source / "info.json", '[{"folder": "problem001"')
    assert run_set().status == 1
    clusters = read_json(tmp_path / "out" / "problem002" / "clustering.json")
    expected = [*read_json(source / "truth" / "problem002" / "clustering.json"), [{"document": "document0009.txt"}]]
    assert clusters == expected
    links = read_json(tmp_path / "out" / "problem002" / "ranking.json")
    scores = [link["score"] for link in links]
    assert len({frozenset((link["document1"], link["document2"])) for link in links}) == len(links) == 28
    assert (scores, 0 <= scores[-1] < scores[0] <= 1) == (sorted(scores, reverse=True), True)


def test_a_problem_past_the_limit_gets_singletons(tmp_path, run_set, monkeypatch):
    source = write_clustering_set(tmp_path / "set")
    sizes = [sum(file.stat().st_size for file in source.glob(f"problem00{number}/*")) for number in (1, 2)]
    monkeypatch.setattr(limits, "COMPARED_CHARACTERS", sum(sizes) // 2)
    run = run_set()
    assert (run.status, "past the limit" in run.err) == (1, True)
    assert [*map(len, read_json(tmp_path / "out" / "problem001" / "clustering.json"))] == [1] * 12
    assert read_json(tmp_path / "out" / "problem001" / "ranking.json") == []


def test_answers_neither_replace_the_truth_nor_pass_for_it(tmp_path):
    source = write_clustering_set(tmp_path / "set")
    expected = read_tree(source)
    assert (cli("run", "-i", source, "-o", source / "truth").status, read_tree(source)) == (2, expected)
    shutil.rmtree(source / "truth")
    assert cli("run", "-i", source, "-o", source, "--jobs", 1).status == 0
    assert "has no truth/problem001/clustering.json" in cli("evaluate", "-t", source, "-a", source).err


def test_sets_of_several_tasks_are_refused(tmp_path, run_set):
    write_attribution_set(tmp_path / "set" / "first")
    write_clustering_set(tmp_path / "set" / "second")
    assert "several tasks (attribution, clustering)" in run_set().err


def write_changes(directory, prefix, documents):
    for name, changes in documents.items():
        level, number = name.split()
        write(directory / level / f"{prefix}-problem-{number}.json", json.dumps({"changes": changes}))
    return directory


def test_style_change_is_evaluated_by_level(tmp_path):
    truth = {"easy 1": [1, 1, 0], "easy 2": [0, 1], "easy 3": [1], "medium 1": [0], "hard 1": [0, 1]}
    answers = {"easy 1": [1, 0, 0], "easy 2": [1], "easy 9": [1], "hard 1": [0, 1]}
    paths = (
        "-t",
        write_changes(tmp_path / "t", "truth", truth),
        "-a",
        write_changes(tmp_path / "a", "solution", answers),
    )
    run = cli("evaluate", *paths, "-o", tmp_path, "--json")
    assert [run.json[kind] for kind in ("missing", "unknown", "wrong_length")] == [
        ["easy/problem-3", "medium/problem-1"],
        ["easy/problem-9"],
        ["easy/problem-2"],
    ]
    values = {"task1_f1_score": "0.500", "task2_f1_score": "undefined", "task3_f1_score": "1.000"}
    expected = "".join(f'measure {{\n  key: "{key}"\n  value: "{value}"\n}}\n' for key, value in values.items())
    assert (tmp_path / "evaluation.prototext").read_text("utf-8") == expected
    assert cli("evaluate", "-t", tmp_path / "t" / "medium", "-a", tmp_path / "a" / "hard").status == 2
    assert "is for verification" in cli("evaluate", *paths, "--plot").err
    write_changes(tmp_path / "a", "solution", {"hard 1": [0, 2]})
    assert "solution-problem-1.json: expected a list of 0 and 1" in cli("evaluate", *paths).err


def test_two_systems_get_a_paired_test(tmp_path):
    truth = write_changes(tmp_path / "t", "truth", {f"easy {number}": [0, 1] for number in range(20)})
    worse = write_changes(tmp_path / "worse", "solution", {f"easy {number}": [0, number % 2] for number in range(20)})
    better = write_changes(tmp_path / "better", "solution", {f"easy {number}": [0, 1] for number in range(20)})
    evaluation = cli("evaluate", "-t", truth, "-a", worse, "-a", better, "--json").json
    difference = evaluation["comparisons"][0]["difference"]
    assert [system["name"] for system in evaluation["systems"]] == ["better", "worse"]
    assert (difference["value"], difference["p_value"] < 0.05) == (pytest.approx(1 - (0.8 + 2 / 3) / 2), True)


def test_attribution_is_the_mean_over_problems(tmp_path):
    source = write_attribution_set(tmp_path / "set")
    pairs = [(1, 1), (1, 2), (2, 2), (4, 2)]  # the second answer for a text does not count
    records = [{"unknown-text": f"unknown{text:05}.txt", "predicted-author": CANDIDATES[n - 1]} for text, n in pairs]
    write(tmp_path / "out" / "answers-problem00001.json", json.dumps(records))
    run = cli("evaluate", "-t", source, "-a", tmp_path / "out", "-o", tmp_path, "--json")
    assert run.json["macro_f1"] == pytest.approx((1 + 2 / 3 + 0) / 3 / 2)
    assert run.json["missing"] == ["problem00002", "problem00001/unknown00003.txt"]
    assert 'key: "mean macro-f1"\n  value: "0.278"' in (tmp_path / "evaluation.prototext").read_text("utf-8")
    assert read_json(tmp_path / "out.json")["overall_score"] == 0.278


def test_clustering_is_evaluated_from_the_truth_directory_alone(tmp_path):
    truth = write_clustering_set(tmp_path / "set") / "truth"
    shutil.copytree(truth, tmp_path / "out")
    link = {"document1": "document0002.txt", "document2": "document0001.txt", "score": 1}
    write(tmp_path / "out" / "problem002" / "ranking.json", json.dumps([link]))
    run = cli("evaluate", "-t", truth, "-a", tmp_path / "out", "--json")
    assert [run.json[key] for key in ("Mean F-score", "Mean Average Precision")] == pytest.approx([1, 1 / 12 / 2])
    assert run.json["missing"] == ["problem001/ranking.json"]


@pytest.mark.parametrize("task", ["attribution", "clustering"])
def test_training_problems_have_the_right_labels(task, tmp_path):
    """In the attribution set, one candidate name means two people."""
    author_of = {text: author for author, texts in AUTHORS.items() for text in texts}
    (task_set,) = find_sets(WRITERS[task](tmp_path))
    problems = list(pose_problems(list_problems(task_set, "utf-8", pytest.fail), "utf-8", (), pytest.fail))
    assert len(problems) == 2 * sum(same for _, same in problems) == {"attribution": 12, "clustering": 40}[task]
    for problem, same in problems:
        (known_author,) = {author_of[text] for text in problem.known}
        assert (known_author == author_of[problem.questioned], problem.questioned in problem.known) == (same, False)


def test_a_model_trained_on_a_set_answers_it(tmp_path):
    model = verifier.train(write_attribution_set(tmp_path))
    assert model.trained_on[0]["authors"] == 5  # of six candidates, two are one person with the same known texts
    assert [*verifier.answer(tmp_path, model=model)[0].authors.values()][:3] == CANDIDATES


@pytest.mark.parametrize(("task", "text_count"), [("style-change", 9), ("attribution", 20), ("clustering", 20)])
def test_a_set_is_a_background_without_authors(task, text_count, tmp_path):
    documents = read_background(WRITERS[task](tmp_path), "utf-8", pytest.fail)
    assert [document.author for document in documents] == [None] * text_count


def test_style_change_training_checks_its_input(tmp_path):
    source = write_style_change_set(tmp_path / "set", ["easy"], 1)
    assert "cannot be combined" in cli("crossval", "-i", source, "-i", EXAMPLES / "authors").err
    write(source / "easy" / "truth-problem-1.json", '{"changes": [1]}')
    assert "expected 5 changes for problem-1.txt, got 1" in cli("crossval", "-i", source).err
    (source / "easy" / "truth-problem-1.json").unlink()
    assert "holds no truth-problem-*.json" in cli("train", "-i", source, "-o", tmp_path / "model").err


def test_crossval_gives_each_levels_macro_f1(tmp_path):
    source = write_style_change_set(tmp_path, ["easy", "hard"], 10)
    figures = cli("crossval", "-i", source, "--json", "--bootstrap", 50).json
    assert [(name, level["documents"]) for name, level in figures["levels"].items()] == [("easy", 10), ("hard", 10)]
    assert figures["macro_f1"] == pytest.approx((figures["task1_f1_score"] + figures["task3_f1_score"]) / 2)
    assert figures["intervals"]["macro_f1"][0] <= figures["macro_f1"] <= figures["intervals"]["macro_f1"][1]


def test_the_api_recognises_each_layout(tmp_path, style_model):
    source = write_style_change_set(tmp_path, ["easy"], 1)
    (answer,) = verifier.answer(source, model=verifier.load(style_model))
    assert (answer.id, len(answer.changes), len(answer.probabilities)) == ("easy/problem-1", 5, 5)
    assert verifier.answer(EXAMPLES / "corpus", method="cng") == verifier.Verifier("cng").score(EXAMPLES / "corpus")
    with pytest.raises(verifier.InputError, match=r"verifier\.answer"):
        verifier.Verifier().score(source)
    with pytest.raises(verifier.ModelError, match="verification model"):
        verifier.answer(EXAMPLES / "corpus", model=verifier.load(style_model))


def test_check_and_run_on_pairs_import_no_other_task(tmp_path):
    pairs, text = write(tmp_path / "pairs.jsonl", "\n".join(pair_lines(1))), EXAMPLES / "disputed.txt"
    commands = [["run", "-i", pairs, "-o", tmp_path], ["check", "--known", EXAMPLES / "known", "--questioned", text]]
    script = (
        "import json, sys; from verifier.cli.main import main; "
        "statuses = [*map(main, json.loads(sys.argv[1]))]; print(*statuses, *sys.modules)"
    )
    arguments = [sys.executable, "-c", script, json.dumps(commands, default=str)]
    words = subprocess.check_output(arguments, encoding="utf-8", cwd=ROOT).splitlines()[-1].split()
    suffixes = ("solver", "style_change", "task_sets", "run_task", "segment")
    assert (words[:2], [name for name in words if name.endswith(suffixes)]) == (["0", "0"], [])
