"""No command harms a file that is not its own earlier output."""

import os
import shutil
import signal
import stat
import subprocess
import sys

import pytest

import verifier
from tests.support import EXAMPLES, ROOT, cli, pair_lines, posix_only, process, symlink, write
from verifier.formats.outputs import ANSWERS, replacing

CHECK = ("check", "--known", EXAMPLES / "known", "--questioned", EXAMPLES / "disputed.txt")
TRAIN = ("train", "-i", EXAMPLES / "authors", "--method", "cng")


def command_for(file):
    answers = write(file.parent.parent / "given.txt", "EX001 0.9\nEX002 0.1")
    evaluate = ("evaluate", "-t", EXAMPLES / "corpus", "-a", answers, "-o", file.parent)
    return {
        "report.html": (*CHECK, "--report", file),
        "model.json": (*TRAIN, "-o", file.parent),
        "answers.txt": ("run", "-i", EXAMPLES / "corpus", "-o", file.parent, "--method", "cng"),
        "evaluation.prototext": evaluate,
        "roc.png": (*evaluate, "--plot"),
    }[file.name]


OUTPUTS = ["report.html", "model.json", "answers.txt", "evaluation.prototext", "roc.png"]


@pytest.mark.parametrize("name", OUTPUTS)
def test_someone_elses_file_is_refused_and_nothing_is_written(tmp_path, name):
    file = write(tmp_path / "out" / name, '{"mine": 1}')
    done = cli(*command_for(file))
    assert (done.status, "that verifier wrote" in done.err) == (2, True)
    assert (list(file.parent.iterdir()), file.read_bytes()) == ([file], b'{"mine": 1}')


@pytest.mark.parametrize("name", OUTPUTS)
@posix_only
def test_our_own_is_replaced_through_a_link_and_keeps_its_mode(tmp_path, name):
    target, link = tmp_path / "kept", tmp_path / "out" / name
    link.parent.mkdir()
    symlink(link, target)
    assert cli(*command_for(link)).status == 0
    target.chmod(0o600)
    os.utime(target, (0, 0))
    assert cli(*command_for(link)).status == 0
    assert (link.is_symlink(), stat.S_IMODE(target.stat().st_mode), target.stat().st_mtime > 0) == (True, 0o600, True)


def test_a_report_of_the_first_release_is_ours(tmp_path):
    page = "<!DOCTYPE html>\n<html>\n<title>Authorship verification report</title>\n<style>\n"
    assert cli(*CHECK, "--report", write(tmp_path / "r.html", page)).status == 0


def test_an_unrelated_file_with_the_other_name_of_a_model_stays(tmp_path):
    other = write(tmp_path / "model.json", '{"layers": 3}')
    shutil.copy(ROOT / "tests/fixtures/format-1/cohort/model.npz", tmp_path / "source.npz")
    verifier.load(tmp_path / "source.npz").save(tmp_path)
    assert (other.read_bytes(), verifier.load(tmp_path).method) == (b'{"layers": 3}', "cohort")


def test_model_of_another_method_is_never_removed(tmp_path):
    file = verifier.load("cohort/general").save(tmp_path)
    contents, result = file.read_bytes(), cli(*TRAIN, "-o", tmp_path)
    assert (result.status, f"{file}, a model of another method, was kept" in result.err) == (0, True)
    assert (file.read_bytes(), verifier.load(tmp_path).method) == (contents, "cng")
    verifier.load(file).save(tmp_path)
    assert (verifier.load(tmp_path).method, verifier.load(tmp_path / "model.json").method) == ("cohort", "cng")


def test_a_file_that_appears_during_the_work_stays(tmp_path):
    with pytest.raises(verifier.OutputError), replacing(tmp_path / "answers.txt", ANSWERS):
        write(tmp_path / "answers.txt", "mine")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"mine"]


@posix_only
def test_a_pipe_is_written_to_and_stays(tmp_path):
    os.mkfifo(pipe := tmp_path / "answers.txt")
    assert "nothing is reading" in cli("run", "-i", EXAMPLES / "corpus", "-o", tmp_path).err
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    assert cli("run", "-i", EXAMPLES / "corpus", "-o", tmp_path).status == 0
    assert (os.read(reader, 6), pipe.is_fifo()) == (b"EX001 ", True)
    os.close(reader)


def test_our_own_output_among_the_texts_is_not_read(tmp_path):
    known = shutil.copytree(EXAMPLES / "known", tmp_path / "known")
    command = ("check", "--known", known, *CHECK[3:], "--json", "--report", known / "report.html")
    first, second = cli(*command), cli(*command)
    assert (second.status, second.json) == (0, first.json)


@pytest.mark.parametrize("name", ["more.txt", "more.pdf", "more.mbox", "photo.jpg"])
@posix_only
def test_a_pipe_or_another_type_among_the_texts_is_passed_over(tmp_path, name):
    known = shutil.copytree(EXAMPLES / "known", tmp_path / "known")
    os.mkfifo(known / name)
    done = process("check", "--known", known, *CHECK[3:], timeout=60)
    assert (done.status, name in done.err, "same author" in done.out) == (1, True, True)


@pytest.mark.parametrize(("name", "command"), [("pairs.jsonl", "run"), ("truth.txt", "train")])
@posix_only
def test_a_pipe_in_a_corpus_does_not_hang(tmp_path, name, command):
    if name != "pairs.jsonl":
        write(tmp_path / "pairs.jsonl", pair_lines(1)[0])
    os.mkfifo(tmp_path / name)
    done = process(command, "-i", tmp_path, "-o", tmp_path / "out", timeout=60)
    assert (done.status, "not a regular file" in done.err) == (2, True)


@posix_only
def test_the_commands_run_without_sighup_as_on_windows():
    script = "import signal; del signal.SIGHUP, signal.SIGQUIT; from verifier.cli.main import main; main(['models'])"
    assert b"cng/general" in subprocess.check_output([sys.executable, "-c", script], cwd=ROOT)


@posix_only
def test_a_hangup_that_nohup_ignores_stays_ignored(monkeypatch):
    monkeypatch.setattr("verifier.cli.models.execute", lambda _: signal.raise_signal(signal.SIGHUP) or 0)
    earlier = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    try:
        assert cli("models").status == 0
    finally:
        signal.signal(signal.SIGHUP, earlier)
