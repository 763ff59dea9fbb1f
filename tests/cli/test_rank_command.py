import html
import re

from tests.support import DISPUTED, EXAMPLES, STRANGER, cli, symlink, write

ATTACK = "<script>alert(1)</script>"


def rank(*arguments, candidates=EXAMPLES / "authors"):
    return cli("rank", "--candidates", candidates, "--questioned", *arguments)


def test_a_questioned_file_is_not_among_its_own_candidates_texts():
    found = rank(EXAMPLES / "authors/technical/4.txt", "--json").json
    scores = [candidate["score"] for candidate in found["candidates"]]
    probabilities = [candidate["probability"] for candidate in found["candidates"]]
    assert (found["best"], found["threshold"], scores[0]) == ("technical", 0.667, max(scores))
    assert probabilities == sorted(probabilities, reverse=True)
    assert "copied" not in found["candidates"][0]["warning_kinds"]
    assert abs(sum(each["probability"] for each in found["candidates"]) + found["none_of_these"] - 1) < 1e-9
    assert "passages" not in found


def test_the_report_states_the_probability_that_naming_takes(tmp_path):
    found = rank(EXAMPLES / "stranger.txt", "--json", "--report", tmp_path / "report.html").json
    assert f"Nobody is named below {found['min_probability']}:" in (tmp_path / "report.html").read_text("utf-8")


def test_the_best_match_in_words():
    assert "Best match: chatty" in rank(EXAMPLES / "stranger.txt").out
    assert "Best match: none of these" in rank(EXAMPLES / "disputed.txt").out
    assert "none of these" not in rank(EXAMPLES / "disputed.txt", "--closed").out


def test_a_text_that_is_too_short_is_not_said_to_be_by_an_outsider(tmp_path):
    assert "Best match: not judged" in rank(write(tmp_path / "short.txt", "Too short.")).out


def test_passages_cover_what_the_text_command_prints():
    file = EXAMPLES / "stranger.txt"
    length = len(cli("text", file).out.rstrip("\n"))
    assert rank(file, "--passages", "--json").json["passages"] == [{"start": 0, "end": length, "best": "chatty"}]


def test_several_files_are_each_judged_alone_and_a_bad_one_loses_nothing(tmp_path):
    files = [write(tmp_path / name, text) for name, text in (("a.txt", STRANGER), ("b.txt", DISPUTED))]
    write(tmp_path / "c.txt", b"\xff\xfe\xfa")
    run = rank(tmp_path, "--json")
    assert (run.status, [each["best"] for each in run.json["results"]]) == (1, ["chatty", None])
    assert [each["file"] for each in run.json["results"]] == list(map(str, files))
    assert re.search(r"b\.txt +none of these", rank(*files).out)


def test_in_the_report_text_stays_text(tmp_path):
    for number, voice in enumerate(("chatty", "lyrical")):
        text = (EXAMPLES / "authors" / voice / "1.txt").read_text("utf-8")
        write(tmp_path / "all" / f"a&b{number}" / "1.txt", text)
    files = [write(tmp_path / f"{n}&.txt", text) for n, text in enumerate([f"{STRANGER} {ATTACK}", "Too short."])]
    for given in (files[:1], files):
        options = "--passages", "--keep-all", "--report", tmp_path / "r.html"
        assert rank(*given, *options, candidates=tmp_path / "all").status == 0
        page = (tmp_path / "r.html").read_text("utf-8")
        assert not re.search(r"<script|a&b|0&\.txt|src=|url\(", page)
        assert all(part in html.unescape(page) for part in (ATTACK, "a&b0", "--passages"))


def test_a_report_never_replaces_another_file(tmp_path):
    mine = write(tmp_path / "mine.html", "<p>mine")
    assert rank(EXAMPLES / "stranger.txt", "--report", mine).status == 2
    assert mine.read_text("utf-8") == "<p>mine"


def test_a_link_that_loops_is_an_error(tmp_path):
    symlink(tmp_path / "loop.txt", tmp_path / "loop.txt")
    assert rank(tmp_path / "loop.txt").status == 2
