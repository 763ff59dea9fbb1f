import shutil

import pytest

import verifier
from tests.support import (
    DISPUTED,
    EXAMPLES,
    GREEK,
    KNOWN,
    METHODS,
    answers_in,
    cli,
    symlink,
    write,
    write_corpus,
    write_docx,
    write_pdf,
)
from verifier.cli.main import COMMANDS

SCORE = verifier.verify(KNOWN, DISPUTED).score


def check(questioned, *options, known=EXAMPLES / "known"):
    return cli("check", "--known", known, "--questioned", questioned, *options)


def test_plain_lines():
    run = check(EXAMPLES / "disputed.txt")
    lines = dict(map(str.strip, line.split(":", 1)) for line in run.out.splitlines())
    assert (run.status, lines["Verdict"], lines["Score"][:5], lines["Language"]) == (
        0,
        "same author",
        f"{SCORE:.3f}",
        "English",
    )
    assert "support for the same author (likelihood ratio" in lines["Evidence"]
    assert lines["Record"].startswith("wrong in ")


@pytest.mark.parametrize("options", [*({"method": method} for method in METHODS), {"background": EXAMPLES / "authors"}])
def test_check_run_and_python_agree(tmp_path, options):
    flags = [word for name, value in options.items() for word in (f"--{name}", value)]
    cli("run", "-i", write_corpus(tmp_path / "c", {"A": (KNOWN, DISPUTED)}), "-o", tmp_path, *flags)
    found, result = check(EXAMPLES / "disputed.txt", "--json", *flags).json, verifier.verify(KNOWN, DISPUTED, **options)
    assert found["score"] == result.score == answers_in(tmp_path)["A"]
    assert (found["verdict"], found["model"], found["warnings"]) == (
        result.verdict,
        result.model,
        list(result.warnings),
    )


def test_several_questioned_files_give_a_table(tmp_path):
    files = [EXAMPLES / "stranger.txt", write(tmp_path / "greek.txt", GREEK), tmp_path / "missing.txt"]
    run = check(EXAMPLES / "disputed.txt", *files)
    assert [line.split()[1] for line in run.out.splitlines()] == ["verdict", "same", "different", "undecided"]
    assert (run.status, "different languages" in run.err, "missing.txt" in run.err) == (1, True, True)


def test_every_format_gives_the_same_score(tmp_path):
    marked = DISPUTED.replace("rather worse", "*rather* **worse**").replace("the boiler", "[the boiler](b.html)")
    files = (
        write_docx(tmp_path / "a.DOCX", DISPUTED),
        write_pdf(tmp_path / "a.pdf", DISPUTED),
        write(tmp_path / "a.md", marked),
    )
    assert [check(file, "--json").json["score"] for file in files] == [SCORE] * 3


def test_a_known_folder_with_the_questioned_file_and_a_bad_one_in_it(tmp_path):
    known = shutil.copytree(EXAMPLES / "known", tmp_path / "known")
    write(known / "old" / "latin.txt", b"caf\xe9")
    symlink(known / "old" / "loop", known)
    run = check(write(known / "disputed.txt", DISPUTED), "--json", known=known)
    assert (run.status, run.json["score"]) == (1, SCORE)
    assert ["not counted as known" in run.err, "--encoding" in run.err] == [True, True]


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(command):
    assert f"example:\n  verifier {command}" in cli(command, "--help").out
    assert cli("--version").out == f"verifier {verifier.__version__}\n"
