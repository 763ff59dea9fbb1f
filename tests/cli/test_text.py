import html
import json
import shlex
import shutil

import pytest

from tests.support import DISPUTED, EXAMPLES, VOICES, cli, write

PROMPT = "Say what your town would lose with its library."
QUOTED = "> Are you coming on Wednesday?"
ESSAY = f"{PROMPT}\n\n{DISPUTED}\n{QUOTED}\n"


@pytest.fixture
def essay(tmp_path):
    return write(tmp_path / "essay.txt", ESSAY)


@pytest.fixture
def prompt(tmp_path):
    return write(tmp_path / "prompt.txt", PROMPT)


def test_text_prints_what_counts(essay, prompt):
    run = cli("text", essay, "--exclude", prompt)
    assert (run.status, run.out) == (0, DISPUTED)
    assert "left out 14 of 331 words (excluded 9, quoted mail 5)" in run.err
    assert cli("text", essay, "--keep-all").out == ESSAY


def test_json_adds_each_span_with_its_reason(essay, prompt):
    found = cli("text", essay, "--json", "--exclude", prompt).json
    assert (found["text"], found["words"]) == (DISPUTED.strip(), 317)
    assert found["left_out"] == [
        {"reason": "quoted mail", "words": 5, "text": QUOTED},
        {"reason": "excluded", "words": 9, "text": PROMPT},
    ]


def test_a_missing_file_is_an_error(essay, tmp_path):
    for run in (cli("text", tmp_path / "no.txt"), cli("text", essay, "--exclude", tmp_path / "no.txt")):
        assert (run.status, run.out, "no.txt" in run.err) == (2, "", True)


def test_check_and_its_report_say_what_was_left_out(essay, prompt, tmp_path):
    check = ["check", "--known", EXAMPLES / "known", "--questioned", essay, "--exclude", prompt]
    summary = "14 of 331 words (excluded 9, quoted mail 5)"
    assert summary in cli(*check).out
    assert summary in cli(*check, "--questioned", EXAMPLES / "stranger.txt").out
    found = cli(*check, "--json", "--report", tmp_path / "report.html").json
    assert found["left_out"][0] == {"side": "questioned", "reason": "excluded", "words": 9}
    assert summary in (tmp_path / "report.html").read_text("utf-8")


def test_the_reports_command_reproduces_the_options(essay, prompt, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # a report shows absolute paths without their leading directories
    shutil.copytree(EXAMPLES / "known", "known")
    report = tmp_path / "report.html"
    check = ["check", "--known", "known", "--questioned", essay.name, "--exclude", prompt.name, "--keep-all"]
    found = cli(*check, "--json", "--report", report).json
    command = html.unescape(report.read_text("utf-8").split("To reproduce: <code>")[1].split("</code>")[0])
    assert cli(*shlex.split(command)[1:], "--json").json == found
    assert "|exclude:" in found["signature"] and "|keep-all:yes" in found["signature"]


def test_training_and_run_take_the_options(prompt, tmp_path):
    for name, opening in (("plain", ""), ("prompted", f"{PROMPT} ")):
        for voice, texts in VOICES.items():
            for number, text in enumerate(texts):
                write(tmp_path / name / "authors" / voice / f"{number}.txt", opening + text)
        pair = {"id": "a", "pair": [opening + text for text in VOICES["chatty"][:2]]}
        write(tmp_path / name / "pairs.jsonl", json.dumps(pair))
        folder, options = tmp_path / name, ["--exclude", prompt, "--method", "cng"]
        assert cli("train", "-i", folder / "authors", "-o", folder / "out", *options).status == 0
        assert cli("run", "-i", folder / "pairs.jsonl", "-o", folder / "out", *options).status == 0
    for output in ("model.json", "answers.jsonl"):
        assert len({(tmp_path / name / "out" / output).read_bytes() for name in ("plain", "prompted")}) == 1


@pytest.mark.parametrize("name", ["a.txt", "a.eml", "a.jsonl"])
def test_text_prints_no_control_character_or_colour_code(tmp_path, name):
    text = "We \x1b[1;31mleft\x1b(B\x1b[m the \x9b32mharbour\x9b0m \x1b]0;title\x07early \x90 that day."
    contents = {"a.txt": text, "a.eml": f"Subject: x\n\n{text}", "a.jsonl": json.dumps({"text": text})}[name]
    assert cli("text", write(tmp_path / name, contents)).out == "We left the harbour early \ufffd that day.\n"
