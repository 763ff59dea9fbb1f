import hashlib
import html
import json
import os
import re
import shutil
import subprocess

import pytest

import verifier
from tests.support import DISPUTED, EXAMPLES, GREEK, HEBREW, KNOWN, METHODS, STRANGER, VOICES, cli, remix, write

ATTACK = '<script>document.title="ran"</script><img src=x onerror="document.title=\'ran\'">$files'


def report(tmp_path, text, *options, known=EXAMPLES / "known", name="questioned.txt"):
    questioned = write(tmp_path / name, text)
    assert (
        cli("check", "--known", known, "--questioned", questioned, "--report", tmp_path / "r.html", *options).status
        == 0
    )
    return (tmp_path / "r.html").read_text("utf-8")


@pytest.mark.parametrize("method", METHODS)
def test_the_page_holds_the_result_the_text_and_the_digests(tmp_path, method):
    page = report(tmp_path, DISPUTED, "--method", method)
    assert f"this case: {verifier.verify(KNOWN, DISPUTED, method=method).score:.3f}" in page
    assert DISPUTED.strip() in html.unescape(re.sub("<[^>]*>", "", page))
    assert all(hashlib.sha256(text.encode()).hexdigest() in page for text in (*KNOWN, DISPUTED))
    assert f"|method:{method}|" in page
    assert ("What each view" in page) == ("Habits of wording" in page) == (method == "cohort")
    assert not re.search(r"src=|href=|url\(|@import|<script", page)


def test_an_undecided_answer_gets_a_page(tmp_path):
    page = report(tmp_path, "Too short.")
    assert "No comparison could be made" in page
    assert not re.search(r"0 of 0|\(posterior|<svg", page)


@pytest.mark.parametrize("options", [(), ("--background", EXAMPLES / "population.csv")], ids=["alone", "validated"])
@pytest.mark.parametrize("text", [DISPUTED, STRANGER, "Too short."], ids=["same", "different", "undecided"])
def test_the_words_are_plain(tmp_path, text, options):
    page = report(tmp_path, text, *options)
    shown = re.sub("<[^>]*>", " ", page[page.index("<body>") : page.index("The questioned text, passage")])
    command = "check", "--known", EXAMPLES / "known", *options, "--questioned", tmp_path / "questioned.txt"
    for words in (shown, cli(*command).out, cli(*command, EXAMPLES / "disputed.txt").out):
        assert not re.search(r"cohort|\bfit\b|held-out|log-odds|\b0 of 0", words)
    assert "style" not in re.search("<h1>.*?<bdi>", page)[0]


def test_the_page_is_an_evaluative_report(tmp_path):
    page, ratio = report(tmp_path, DISPUTED), verifier.verify(KNOWN, DISPUTED).likelihood_ratio
    assert all(words in page for words in ("two propositions", "The population", "What was examined", "Limits"))
    assert len(re.findall('class="same here"', page)) == page.count(' here"') == 1
    rows = re.findall(r"<td>([\d.]+)%</td><td>([\d.]+)%</td>", page)
    assert len(rows) > 4
    for prior, posterior in ((float(a), float(b)) for a, b in rows):
        odds = ratio * prior / (100 - prior)
        assert posterior == pytest.approx(100 * odds / (1 + odds), abs=0.051)
        assert 0 < posterior < 100


def test_the_limits_are_those_of_the_case(tmp_path):
    whole = report(tmp_path, DISPUTED)
    thin = report(tmp_path, DISPUTED[:600], known=EXAMPLES / "known" / "orchard.txt")
    assert [(words in whole, words in thin) for words in ("only one known text", "One side has only")] == [
        (False, True)
    ] * 2


def test_a_section_by_another_hand_stands_out():
    text = "\n\n".join([DISPUTED, KNOWN[2], STRANGER, VOICES["chatty"][0]])
    explanation = verifier.Verifier().explain(KNOWN[:2], text)
    passages = explanation.passages
    assert "".join(explanation.text[start:end] for start, end, _ in passages) == explanation.text
    assert min(p.score for p in passages[:4]) > 0.5 > max(p.score for p in passages[-3:])


def test_copied_passages_are_marked(tmp_path):
    passage = KNOWN[0].split("\n\n")[1]
    marked = re.findall(r'class="copied">([^<]*)', report(tmp_path, f"{STRANGER}\n{passage}"))
    assert html.unescape("".join(marked[1:])) == passage


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
@pytest.mark.parametrize(("source", "direction"), [(GREEK, "ltr"), (HEBREW, "rtl")], ids=["greek", "hebrew"])
def test_in_a_browser_text_stays_text_and_fits_a_phone(tmp_path, source, direction):
    known = write(tmp_path / "known.txt", remix(source, 1, 400))
    page = report(tmp_path, f"{remix(source, 2, 400)} {ATTACK} {'x' * 200}", known=known, name="<b>&'\".txt")
    assert inspect_in_browser(tmp_path, page) == f"Authorship verification report|0|true|{direction}"


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
@pytest.mark.parametrize(("command", "title"), [("rank", "Authorship attribution"), ("compare", "Collection")])
def test_in_a_browser_the_diagnostics_fit_a_phone(tmp_path, command, title):
    rows = [{"author": f"{name}{'x' * 40}{ATTACK}", "text": text} for name, own in VOICES.items() for text in own[:2]]
    table = write(tmp_path / "texts.jsonl", "\n".join(map(json.dumps, rows)))
    inputs = ("--candidates", table, "--questioned", EXAMPLES / "stranger.txt") if command == "rank" else ("-i", table)
    assert cli(command, *inputs, "--report", tmp_path / "r.html").status == 0
    page = (tmp_path / "r.html").read_text("utf-8")
    assert inspect_in_browser(tmp_path, page) == f"{title} report|0|true|ltr"


def inspect_in_browser(tmp_path, page):
    """Return the title, the count of injected elements, whether the page fits 360 px, and its text's direction."""
    # The frame has the page without its policy, so that only escaping protects it.
    unguarded = html.escape(re.sub("<meta http-equiv[^>]*>", "", page))
    probe = """const page = this.contentDocument; document.body.textContent = [page.title,
        page.querySelectorAll('script, img, h1 b').length, page.documentElement.scrollWidth <= 360,
        getComputedStyle(page.querySelector('.text') ?? page.body).direction].join('|')"""
    frame = write(
        tmp_path / "frame.html",
        f'<meta charset="utf-8"><iframe width="360" srcdoc="{unguarded}" onload="{probe}"></iframe>',
    )
    flags = (
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
        "--disable-component-update --disable-sync"
    )
    command = [
        "chromium",
        *flags.split(),
        *["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0),
        f"--user-data-dir={tmp_path / 'profile'}",
    ]
    shown = subprocess.run(
        [*command, "--dump-dom", frame.as_uri()], capture_output=True, encoding="utf-8", timeout=120
    ).stdout
    return re.search("<body>(.*)</body>", shown)[1]
