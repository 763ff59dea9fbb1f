"""No report holds an absolute path."""

import html
import shutil
from pathlib import Path

import pytest

import verifier
from tests.support import EXAMPLES, VOICES, cli, posix_only, write
from verifier.report.paths import create_path_replacer, shorten_paths


@pytest.mark.parametrize("command", ["check", "rank", "compare"])
def test_a_report_has_no_absolute_path(tmp_path, command):
    root = tmp_path / "private <&'> home"
    authors = shutil.copytree(EXAMPLES / "authors", root / "authors")
    write(authors / "chatty" / "broken.txt", b"caf\xe9")
    write(authors / "chatty" / "odd.txt", VOICES["technical"][0] + VOICES["scholarly"][0])
    questioned = [shutil.copy(EXAMPLES / name, root) for name in ("stranger.txt", "disputed.txt")]
    model = verifier.load("general").save(root / "model").parent
    inputs = {
        "check": ["--known", authors / "chatty", "--questioned", *questioned, "--background", EXAMPLES / "authors"],
        "rank": ["--candidates", authors, "--questioned", *questioned, root / "missing.txt"],
        "compare": ["-i", authors],
    }
    options = "-m", model, "--exclude", write(root / "prompt.txt", "A set question."), "--report", root / "r.html"
    assert cli(command, *inputs[command], *options).status == 1
    page = html.unescape((root / "r.html").read_text("utf-8"))
    assert [part for part in (str(tmp_path), "private <", str(EXAMPLES)) if part in page] == []
    assert "--model model" in page
    assert str(Path("chatty", "broken.txt")) in page[page.index("Warnings from reading") : page.index('class="files"')]


@posix_only
@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["/home/ann/a.txt", "b.txt", "--known"], ["a.txt"]),
        (["/home/ann/x/1.txt", "/home/ann/y/1.txt", "/home/ann/y/2.txt"], ["x/1.txt", "y/1.txt", "2.txt"]),
        (["/home/ann/1.txt", "1.txt"], ["ann/1.txt"]),
        (["/1.txt", "1.txt", "/"], ["1.txt"]),
    ],
)
def test_different_paths_stay_different(monkeypatch, arguments, expected):
    monkeypatch.chdir("/")
    labels = shorten_paths(arguments)
    assert [labels[argument] for argument in arguments if argument in labels] == expected


def test_a_path_in_the_working_directory_still_opens(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert list(shorten_paths([str(Path.cwd() / "a" / "1.txt")]).values()) == [str(Path("a", "1.txt"))]


def test_only_whole_paths_are_replaced():
    shorten = create_path_replacer({"/p": "p"})
    assert shorten("<p>/p/1.txt, and/p /pear https://p</p>") == "<p>p/1.txt, and/p /pear https://p</p>"
