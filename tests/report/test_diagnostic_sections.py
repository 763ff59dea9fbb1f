"""The diagnostics and the account of omitted text, in the reports, the JSON and the terminal."""

import json
import re
from dataclasses import replace

import pytest

import verifier
from tests.support import DISPUTED, EXAMPLES, GREEK, OTHERS, STRANGER, VOICES, cli, remix, write
from verifier.report.accuracy import describe_accuracy, render_accuracy
from verifier.report.ranking import ranking_page
from verifier.report.scatter import MAX_POINT_COUNT, render_style_map
from verifier.report.second_opinion import render_collection_opinion
from verifier.tasks.diagnostics import NearestText
from verifier.tasks.leave_one_out import HeldOutText, LeaveOneOut
from verifier.tasks.style_map import MapPoint, StyleMap

HEADINGS = "Map of the texts", "Words and marks that separate", "told apart", "A second opinion: cosine Delta"
MARKUP = "<img src=x>"


def write_table(directory, rows):
    lines = (json.dumps(dict(zip(("id", "author", "text"), row, strict=True))) for row in rows)
    return write(directory / "texts.jsonl", "\n".join(lines))


def list_rows(count=2):
    return [(f"{MARKUP}{name}{n}", MARKUP + name, texts[n]) for name, texts in VOICES.items() for n in range(count)]


@pytest.mark.parametrize("command", ["rank", "compare"])
def test_diagnostics_are_computed_only_on_request(tmp_path, command):
    table = write_table(tmp_path, list_rows())
    inputs = ("--candidates", table, "--questioned", EXAMPLES / "stranger.txt") if command == "rank" else ("-i", table)
    plain = cli(command, *inputs, "--json").json
    detailed = cli(command, *inputs, "--json", "--report", tmp_path / "r.html").json
    assert detailed == cli(command, *inputs, "--json", "--diagnostics").json
    assert set(detailed.pop("diagnostics")) == {"distinctive_words", "delta", "style_map", "leave_one_out"}
    assert detailed == plain
    page = (tmp_path / "r.html").read_text("utf-8")
    assert all(heading in page for heading in HEADINGS)
    assert "<img" not in page
    assert re.search(r"(?s)Delta.*set aside.*per 1,000", cli(command, *inputs, "--diagnostics").out)


def test_several_questioned_texts_share_one_map(tmp_path):
    files = [write(tmp_path / f"{n}.txt", text) for n, text in enumerate([STRANGER, "Too short.", DISPUTED])]
    command = "rank", "--candidates", write_table(tmp_path, list_rows()), "--questioned", *files
    output = cli(*command, "--json", "--report", tmp_path / "r.html").json
    (shared,), judged_files = output["candidate_sets"], [str(files[0]), str(files[2])]
    assert [point["document"] for point in shared["style_map"]["points"] if point["is_questioned"]] == judged_files
    assert shared["files"] == [each["file"] for each in output["results"] if "diagnostics" in each] == judged_files
    assert (tmp_path / "r.html").read_text("utf-8").count(HEADINGS[0]) == 1


def test_a_disagreement_is_stated_before_the_ranking():
    ranking = verifier.Verifier().rank({name: texts[:1] for name, texts in VOICES.items()}, STRANGER, diagnostics=True)
    first, second = list(ranking.probabilities)[:2]

    def render_with(nearest):
        delta = ranking.diagnostics.delta._replace(nearest=nearest, agrees=nearest == first)
        return ranking_page({"q": replace(ranking, diagnostics=replace(ranking.diagnostics, delta=delta))}).body

    page = render_with(second)
    statement = f"disagree: the ranking puts {first} first, and cosine Delta finds {second} nearest"
    assert page.index(statement) < page.index('class="candidates"')
    assert "disagree" not in render_with(first) + render_with(None)


def test_a_collection_lists_the_texts_on_which_the_methods_disagree():
    nearest_texts = [NearestText("a", "b", 0.5, "c", False), NearestText("c", "b", 0.5, "b", True)]
    section = render_collection_opinion(nearest_texts, {"a": "ann", "b": "bob", "c": "ann"})
    assert "one of those for 1, and Delta’s nearest is for 0" in section
    assert "disagree on 1 of 2 texts" in section
    assert re.findall("<bdi>(.)", section) == ["a", "c", "b"]


@pytest.mark.parametrize(("candidate_count", "expected_cells"), [(3, "a 1 2 0 b 0 1 0"), (20, "a b 2")])
def test_the_confusion_table(candidate_count, expected_cells):
    trials = [HeldOutText("", author, first, None) for author, first in ("aa", "ab", "ab", "bb")]
    outcome = LeaveOneOut(trials, list("abcdefghijklmnopqrst"[:candidate_count]), 9, 1, True)
    cells = re.findall("<td>(.*?)</td>", render_accuracy(outcome))
    assert " ".join(re.sub(r"<.*?>|\d\. ", "", cell) for cell in cells) == expected_cells
    description = describe_accuracy(outcome)
    assert all(
        words in description for words in ("2 of 4 texts (50%)", "5 of 9 texts were sampled", "1 text could not")
    )


def test_a_large_map_says_that_it_is_sampled_and_keeps_the_questioned_text():
    points = [MapPoint(str(n), str(n // 50), False, n % 7, n % 11) for n in range(MAX_POINT_COUNT + 500)]
    style_map = StyleMap([*points, MapPoint("q", None, True, 0, 0)], (0.2, 0.1), 300)
    section = render_style_map(style_map, [str(n) for n in range(50)])
    assert (section.count("<title>"), "<title>q<" in section) == (MAX_POINT_COUNT + 1, True)
    assert f"sample of {MAX_POINT_COUNT + 1:,}" in section
    legend_markers = re.findall(r'<path d="M9 9(m.*?)" class="(.*?)"', section[section.index("<ul>") :])
    assert len(set(legend_markers)) == len(legend_markers) > 30


@pytest.mark.parametrize("command", ["rank", "compare"])
def test_omitted_words_are_reported(tmp_path, command):
    prompt = "Describe in your own words a place that you know well, and say why it matters."
    table = write_table(tmp_path, [("a1", "ann", f"{prompt}\n\n{OTHERS[0]}"), ("b1", "bob", OTHERS[5])])
    inputs = ("--candidates", table, "--questioned", EXAMPLES / "stranger.txt") if command == "rank" else ("-i", table)
    options = "--exclude", write(tmp_path / "prompt.txt", prompt), "--report", tmp_path / "r.html", "--method", "cng"
    output, page = cli(command, *inputs, *options).out, (tmp_path / "r.html").read_text("utf-8")
    for text in (output, page):
        assert re.search(r"(ann|a1)(: |</bdi></td><td>)16 of \d+ words \(excluded 16\)", text)
    assert "length of the shortest" in page


def test_the_heat_map_shows_no_score_for_a_pair_that_was_not_judged(tmp_path):
    rows = [("a", "a", OTHERS[0]), ("b", "b", OTHERS[5]), ("c", "c", "Hello."), ("d", "d", remix(GREEK, 1))]
    cli("compare", "-i", write_table(tmp_path, rows), "--report", tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text("utf-8")
    assert (page.count('<td class="unscored"'), page.count('<td class="shade')) == (10, 2)
