import json
import os
import shutil
import subprocess
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import (
    COMMAND,
    DISPUTED,
    EARLIER_ANSWERS,
    EXAMPLES,
    FRENCH,
    GREEK,
    KNOWN,
    METHODS,
    POLISH,
    ROOT,
    STRANGER,
    answers_in,
    cli,
    pair_lines,
    posix_only,
    process,
    prose,
    remix,
    symlink,
    write,
    write_corpus,
)
from verifier import limits

PROBLEMS = {"A": (KNOWN, DISPUTED), "B": (KNOWN[:1], STRANGER), "C": (KNOWN[:2], KNOWN[2])}
RESAVINGS = [
    lambda text: "\ufeff" + text,
    lambda text: text.replace("\n", "\r\n"),
    lambda text: text.replace("\n", "\r"),
    lambda text: unicodedata.normalize("NFD", text),
    lambda text: text.replace(" the ", "\u00a0the "),
    lambda text: text.replace("er", "e\u00adr").replace("in", "i\u200bn"),
    lambda text: text.replace("\n", "  \n"),
    lambda text: f"\n\n{text}\n \n",
    lambda text: text.replace("\n\n", "<new>").replace("\n", "<nl>"),
]


@pytest.fixture
def corpus(tmp_path):
    return write_corpus(tmp_path / "corpus", PROBLEMS)


def run(source, *options):
    output = source.parent / "out"
    done = cli("run", "-i", source, "-o", output, *options)
    return done, answers_in(output) if done.status < 2 else None


def fill_the_disk():
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))


def test_answers_and_the_closing_line(corpus):
    done, answers = run(corpus)
    assert (done.status, done.out, list(answers)) == (0, "", ["A", "B", "C"])
    assert answers["A"] > 0.5 > answers["B"]
    assert done.err.splitlines()[-1].startswith("3 problems with cohort/general-english in ")
    assert "a general one was used" in done.err
    assert "|method:cohort|models:general-english@" in done.err
    assert [file.name for file in (corpus.parent / "out").iterdir()] == ["answers.txt"]


@pytest.mark.parametrize(
    ("contents", "options", "model"),
    [
        ({"language": "english", "genre": "essays"}, [], "cohort/pan14-english-essays"),
        ({"Language": "EN", "genre": "Novels"}, ["--method", "svm"], "svm/pan14-english-novels"),
        ({"language": "English"}, [], "cohort/pan15-english"),
        ({"language": "english", "genre": "poems"}, [], "cohort/general-english"),
        ({"language": "english", "genre": "poems"}, ["--method", "cng"], "cng/general"),
        ({"language": "klingon"}, ["--method", "cng"], "cng/pan15-english"),
        ({"language": "english", "genre": "essays"}, ["-m", "cng/general"], "cng/general"),
        ({"language": "english"}, ["-m", "general", "--method", "svm"], "svm/general"),
    ],
)
def test_which_model(tmp_path, contents, options, model):
    assert f" with {model} in " in run(write_corpus(tmp_path / "c", PROBLEMS, contents), *options)[0].err


def test_each_problems_own_texts_choose_its_model(tmp_path):
    sources = {"EN1": GREEK, "GR1": FRENCH, "SP1": POLISH}
    corpus = write_corpus(tmp_path / "c", {id: ([remix(text, 1)], remix(text, 2)) for id, text in sources.items()})
    assert "with cohort/general, cohort/general-french, cohort/general-greek in" in run(corpus)[0].err


def test_a_folder_of_corpora(tmp_path):
    write_corpus(tmp_path / "all" / "folders", PROBLEMS)
    write(tmp_path / "all" / "pairs" / "pairs.jsonl", json.dumps({"id": 7, "pair": [KNOWN[0], STRANGER], "more": 1}))
    assert cli("run", "-i", tmp_path / "all", "-o", tmp_path / "out").status == 0
    assert answers_in(tmp_path / "out" / "pairs") == {7: answers_in(tmp_path / "out" / "folders")["B"]}


paragraphs = st.lists(prose, min_size=2, max_size=2).map(lambda parts: f"{parts[0]}\nA naïve café.\n\n{parts[1]}")


@settings(max_examples=settings().max_examples // 3)
@pytest.mark.parametrize("method", METHODS)
@given(
    problems=st.lists(st.tuples(st.lists(paragraphs, min_size=1, max_size=3), paragraphs), min_size=1, max_size=3),
    names=st.sampled_from(
        [("KNOWN0{}.TXT", "UNKNOWN.TXT"), ("known{}.txt", "Unknown.txt"), ("known-{}a.txt", "unknown.txt")]
    ),
    inside=st.sampled_from(["", "é and spaces"]),
    chance=st.randoms(),
)
def test_a_corpus_as_people_save_it_gives_the_same_answers(tmp_path_factory, method, problems, names, inside, chance):
    folder, contents = tmp_path_factory.mktemp("saved"), {"language": "english", "genre": "essays"}
    problems = {f"P{number}": problem for number, problem in enumerate(problems)}
    messy = folder / "messy" / "in" / inside
    for id, (known, questioned) in problems.items():
        files = {names[0].format(9 - n): text for n, text in enumerate(known)} | {names[1]: questioned}
        for name, text in files.items():
            write(folder / "elsewhere" / id / name, chance.choice(RESAVINGS)(text))
            write(folder / "elsewhere" / id / f"._{name}", b"\0\5\x16\7")
        write(messy / "__MACOSX" / id / "known01.txt", b"\0")
        symlink(messy / id, folder / "elsewhere" / id)
    write(messy / ".DS_Store", b"\0")
    write(messy / "Contents.json", "\ufeff" + json.dumps(contents).upper())
    done, answers = run(folder / "messy" / "in", "--method", method)
    assert (done.status, answers) == (0, run(write_corpus(folder / "clean", problems, contents), "--method", method)[1])


@pytest.mark.parametrize("method", METHODS)
def test_training_on_texts_as_people_save_them_gives_the_same_model(tmp_path, method):
    for number, file in enumerate(sorted((EXAMPLES / "authors").glob("*/*"))):
        saved = RESAVINGS[number % len(RESAVINGS)](file.read_text("utf-8"))
        write(tmp_path / "authors" / "unzipped" / file.parent.name[::-1] / f"{99 - number}.TXT", saved)
    for name, source in (("clean", EXAMPLES), ("messy", tmp_path)):
        assert cli("train", "-i", source / "authors", "-o", tmp_path / name, "--method", method).status == 0
    assert next((tmp_path / "clean").iterdir()).read_bytes() == next((tmp_path / "messy").iterdir()).read_bytes()


def test_an_ascii_locale(tmp_path):
    corpus = write_corpus(tmp_path / "córpus", {"é1": ([remix(GREEK, 1)], remix(GREEK, 2))}, {"problems": ["é1"]})
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert process("run", "-i", corpus, "-o", tmp_path / "ascii", env=ascii_only).status == 0
    assert answers_in(tmp_path / "ascii") == run(corpus)[1]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda b: write(b / "unknown.txt", " \n"), "is empty"),
        (lambda b: write(b / "unknown.txt", "\ufeff"), "is empty"),
        (lambda b: write(b / "known02.txt", b"\0\1" * 50), "is binary"),
        (lambda b: write(b / "known01.txt", "café".encode("cp1252")), "--encoding"),
        (lambda b: write(b / "known01.txt", STRANGER.encode("utf-16")), "--encoding"),
        (lambda b: write(b / "known01.txt", STRANGER.encode("utf-16-le")), "convert it"),
        (lambda b: (b / "unknown.txt").unlink(), "no unknown.txt"),
        (lambda b: (b / "known01.txt").unlink(), "no known document"),
        pytest.param(lambda b: symlink(b / "known02.txt", "gone"), "No such file", marks=posix_only),
        pytest.param(lambda b: symlink(b / "known02.txt", "known02.txt"), "symbolic links", marks=posix_only),
        pytest.param(lambda b: os.mkfifo(b / "known02.txt"), "not a regular file", marks=posix_only),
        (lambda b: os.truncate(b / "unknown.txt", limits.DOCUMENT_BYTES + 1), "past the limit"),
    ],
)
def test_a_bad_problem_gets_half_and_the_others_keep_their_scores(corpus, damage, cause):
    clean = run(corpus)[1]
    damage(corpus / "B")
    done, answers = run(corpus)
    assert (done.status, answers) == (1, clean | {"B": 0.5})
    assert any(line.startswith("warning: B: ") and cause in line for line in done.err.splitlines())


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding(tmp_path, encoding):
    texts = remix(FRENCH, 1), remix(FRENCH, 2)
    clean = run(write_corpus(tmp_path / "clean", {"A": (texts[:1], texts[1])}))[1]
    known, questioned = (text.encode(encoding) for text in texts)
    assert run(write_corpus(tmp_path / "other", {"A": ([known], questioned)}), "--encoding", encoding)[1] == clean


@posix_only
def test_an_id_that_the_answers_cannot_hold(corpus):
    (corpus / "B").rename(corpus / "B 2\x1b")
    done, answers = run(corpus)
    assert (done.status, answers["B_2_"], "cannot hold" in done.err, "\x1b" in done.err) == (1, 0.5, True, False)


def test_contents_that_disagree_with_the_folders(corpus):
    write(corpus / "contents.json", json.dumps({"problems": ["C", "gone", "A"]}))
    done, answers = run(corpus)
    assert (done.status, list(answers), answers["gone"]) == (1, ["C", "gone", "A", "B"], 0.5)
    assert "does not list 1 of the folders, such as B" in done.err


@pytest.mark.parametrize("contents", ["{", "[]", '{"problems": 3}', "[" * 100_000, b"\xff"], ids=range(5))
def test_broken_contents_lose_nothing(corpus, contents):
    clean = run(corpus)[1]
    write(corpus / "contents.json", contents)
    done, answers = run(corpus)
    assert (answers, "contents.json is broken" in done.err) == (clean, True)


def test_pairs_as_people_save_them(tmp_path):
    def line(id, break_):
        return json.dumps({"id": id, "pair": [KNOWN[0].replace("\n", break_), DISPUTED]}, ensure_ascii=False)

    text = "\ufeff" + line(1, "\n") + "\r\n\r\n" + line("two", "\u2028") + "\n"
    done, answers = run(write(tmp_path / "Pairs.JSONL", text))
    assert (done.status, list(answers), answers[1]) == (0, [1, "two"], answers["two"])


@pytest.mark.parametrize(
    ("line", "cause", "added"),
    [
        (b'{"id": "bad", "pair": ["cut', "not valid JSON", {"bad": 0.5}),
        (b"garbage", "not valid JSON", {}),
        (b'{"id": "bad", "pair": ["one"]}', "two texts", {"bad": 0.5}),
        (b'{"id": "bad", "pair": ["", "x"]}', "is empty", {"bad": 0.5}),
        (b'{"id": "bad", "pair": ["caf\xe9", "x"]}', "--encoding", {"bad": 0.5}),
        (b'{"id": null, "pair": ["a", "b"]}', '"id" must be', {}),
        (b'{"id": "p0", "pair": ["a", "b"]}', "duplicate id p0", {}),
        # Since Python 3.12 the depth that JSON may reach follows the C stack, which holds thousands of levels.
        (b'{"id": 5, "x": ' + b"[" * 900_000, "nested too deeply", {5: 0.5}),
        (b'{"id": "bad", "pair": ["' + b"x" * 3_000_000, "past the limit", {"bad": 0.5}),
    ],
    ids=range(9),
)
def test_a_bad_line_among_the_pairs(tmp_path, monkeypatch, line, cause, added):
    monkeypatch.setattr(limits, "LINE_CHARACTERS", 1_000_000)
    first, last = (each.encode() for each in pair_lines(2))
    clean = run(write(tmp_path / "pairs.jsonl", first + b"\n" + last))[1]
    done, answers = run(write(tmp_path / "pairs.jsonl", b"\n".join([first, line, last])))
    assert (done.status, answers) == (1, clean | added)
    assert any("line 2" in each and cause in each for each in done.err.splitlines())


def test_a_thousand_bad_problems_give_a_summary(tmp_path):
    done, answers = run(
        write(tmp_path / "pairs.jsonl", "\n".join([*pair_lines(1), *(f'{{"id": {n}}}' for n in range(1000))]))
    )
    assert (len(answers), "and 990 more" in done.err) == (1001, True)
    assert len(done.err.splitlines()) < 20


@posix_only
def test_a_failed_run_leaves_the_earlier_answers(tmp_path):
    earlier = write(tmp_path / "out" / "answers.jsonl", EARLIER_ANSWERS)
    assert run(write(tmp_path / "pairs.jsonl", "garbage"))[0].status == 2
    write(tmp_path / "pairs.jsonl", "\n".join(pair_lines(20)))
    done = process("run", "-i", tmp_path / "pairs.jsonl", "-o", earlier.parent, preexec_fn=fill_the_disk)
    assert (done.status, done.err.startswith("error: cannot write")) == (2, True)
    assert (list(earlier.parent.iterdir()), earlier.read_text("utf-8")) == ([earlier], EARLIER_ANSWERS)


def test_output_is_checked_first_and_is_never_the_input(corpus, tmp_path):
    done = cli("run", "-i", corpus, "-o", write(tmp_path / "file", "") / "out", "-m", "no-such-model")
    assert (done.status, "cannot write" in done.err) == (2, True)
    pairs = write(tmp_path / "answers.jsonl", pair_lines(1)[0])
    assert (cli("run", "-i", pairs, "-o", tmp_path).status, pairs.read_text("utf-8")) == (2, pair_lines(1)[0])


def test_answers_written_into_the_corpus_are_not_a_problem(corpus):
    assert [cli("run", "-i", corpus, "-o", corpus / "out").status for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("name", ["missing", "empty"])
def test_nothing_to_read(tmp_path, name):
    (tmp_path / "empty").mkdir()
    done, _ = run(tmp_path / name)
    assert (done.status, done.err.startswith("error: "), name in done.err) == (2, True, True)


@posix_only
def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "models"], stdout=writer, stderr=subprocess.PIPE, cwd=ROOT)
    os.close(writer)
    assert (done.returncode, done.stderr) == (2, b"")


@pytest.mark.parametrize("redirection", ["2>/dev/full", "2>&-", ">&-"])
@posix_only
def test_broken_streams_do_not_cost_the_answers(corpus, tmp_path, redirection):
    write(corpus / "B" / "unknown.txt", "")
    command = ["sh", "-c", f'"$@" {redirection}', "sh", *COMMAND, "run", "-i", corpus, "-o", tmp_path / "kept"]
    assert subprocess.run(command, cwd=ROOT, capture_output=True).returncode == 1
    assert answers_in(tmp_path / "kept") == run(corpus)[1]


@posix_only
def test_a_full_disk_replaces_none_of_several_answer_files(tmp_path):
    for name, count in (("a", 20), ("b", 1)):
        write(tmp_path / "in" / name / "pairs.jsonl", "\n".join(pair_lines(count)))
        write(tmp_path / "out" / name / "answers.jsonl", EARLIER_ANSWERS)
    assert process("run", "-i", tmp_path / "in", "-o", tmp_path / "out", preexec_fn=fill_the_disk).status == 2
    assert [file.read_text("utf-8") for file in (tmp_path / "out").glob("*/*")] == [EARLIER_ANSWERS] * 2


def test_a_known_document_of_another_type_is_named(corpus):
    write(corpus / "A" / "known04.md", STRANGER)
    done = run(corpus)[0]
    assert (done.status, "known04.md" in done.err) == (1, True)


@posix_only
def test_progress_shows_on_a_terminal(corpus, tmp_path):
    screen, terminal = os.openpty()
    subprocess.run([*COMMAND, "run", "-i", corpus, "-o", tmp_path / "out"], stderr=terminal, cwd=ROOT)
    assert b"1 of 3 problems" in os.read(screen, 4096)
    os.close(screen), os.close(terminal)


@pytest.mark.parametrize("arguments", [[], ["run"], ["--method", "cohort"]])
@posix_only
def test_the_entry_point_takes_tiras_variables(corpus, tmp_path, arguments):
    shim = write(tmp_path / "bin" / "verifier", f'#!/bin/sh\nexec {" ".join(COMMAND)} "$@"\n')
    shim.chmod(0o755)
    spaced = shutil.copytree(corpus, tmp_path / "a b")
    variables = {
        "PATH": f"{shim.parent}:{os.environ['PATH']}",
        "inputDataset": str(spaced),
        "outputDir": str(tmp_path / "o p"),
    }
    subprocess.run([ROOT / "entrypoint.sh", *arguments], env=os.environ | variables, cwd=ROOT, check=True)
    assert answers_in(tmp_path / "o p") == run(corpus)[1]
