"""The examples in the docs run as they stand."""

import doctest
import re
import shlex
import shutil

import pytest

import verifier.evaluate
from tests.support import EXAMPLES, ROOT, cli

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.usefixtures("scratch")
def test_every_block_of_the_python_page_runs():
    blocks = re.findall(r"```(\w*)\n(.*?)```", (ROOT / "docs" / "python.md").read_text("utf-8"), re.DOTALL)
    names, runner = {"__name__": "__main__"}, doctest.DocTestRunner()
    for kind, code in blocks:
        if kind == "python":
            exec(code, names)
        else:
            examples = doctest.DocTestParser().get_doctest(code, names, "python.md", None, 0)
            failed, attempted = runner.run(examples, clear_globs=False)
            assert (failed, attempted > 0) == (0, True)
            names |= examples.globs
    assert issubclass(names["Trigrams"], verifier.Method)
    assert doctest.testmod(verifier.evaluate) == (0, 1)


@pytest.mark.usefixtures("scratch")
@pytest.mark.parametrize("page", ["README.md", "docs/guide.md", "docs/compare.md", "docs/rank.md"])
def test_commands_print_what_the_page_shows(page):
    blocks = "".join(re.findall(r"```console\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL))
    examples = re.findall(r"^\$ verifier (.*)\n((?:(?!\$ ).*\n)*)", blocks, re.MULTILINE)
    assert examples
    for command, shown in examples:
        run = cli(*shlex.split(command))
        assert run.status == 0
        assert run.out == shown or not shown


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_to_sections_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#([^)]+)\)", page.read_text("utf-8")):
        headings = re.findall(r"(?m)^#+ (.*)", (page.parent / (target or page.name)).read_text("utf-8"))
        assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
