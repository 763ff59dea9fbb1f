"""`--speaker` and `speaker`: a conversation scores as its speakers' clean texts do."""

import csv
import html
import io
import json
import re

import pytest

import verifier
from tests.formats.conversation_samples import build_android_log
from tests.formats.samples import mail, mbox, zipped
from tests.support import DISPUTED, KNOWN, STRANGER, VOICES, answers_in, cli, write, write_corpus
from verifier import limits
from verifier.data.reading import read_background


def split_messages(*texts):
    return [sentence for text in texts for sentence in re.split(r"(?<=[.!?])\s+|\n+", text.strip())]


def interleave_messages(messages_by_speaker):
    indexed = [(index, name, text) for name, texts in messages_by_speaker.items() for index, text in enumerate(texts)]
    return [(name, text) for _, name, text in sorted(indexed)]


def build_chat(messages_by_speaker):
    return build_android_log(placeholders=(), messages=interleave_messages(messages_by_speaker))


def build_table(rows):
    csv.writer(output := io.StringIO()).writerows([("speaker", "message"), *rows])
    return output.getvalue()


ANN, QUESTIONED, OTHER = split_messages(*KNOWN), split_messages(DISPUTED), split_messages(STRANGER)
GROUP = {name: split_messages(*texts) for name, texts in VOICES.items()} | {"Ann": ANN}
KNOWN_CHAT, QUESTIONED_CHAT = build_chat({"Ann": ANN, "Bo": OTHER}), build_chat({"Ann": QUESTIONED, "Cy": OTHER})


@pytest.fixture(scope="module")
def expected_score():
    return verifier.verify("\n".join(ANN), "\n".join(QUESTIONED)).score


@pytest.fixture
def group_chat(tmp_path):
    return write(tmp_path / "group.txt", build_chat(GROUP))


@pytest.fixture
def questioned(tmp_path):
    return write(tmp_path / "questioned.txt", "\n".join(QUESTIONED))


def run_check(known, questioned, *options):
    return cli("check", "--known", known, "--questioned", questioned, "--json", *options)


def test_check_selects_the_speaker_on_both_sides(tmp_path, expected_score):
    known = write(tmp_path / "known.zip", zipped({"_chat.txt": KNOWN_CHAT}))
    questioned = write(tmp_path / "questioned.zip", zipped({"_chat.txt": QUESTIONED_CHAT}))
    result = run_check(known, questioned, "--speaker", "Ann", "--report", tmp_path / "report.html")
    assert (result.status, result.json["score"], result.json["input_warnings"]) == (0, expected_score, [])
    assert "--speaker=Ann" in html.unescape((tmp_path / "report.html").read_text("utf-8"))
    refused = run_check(known, questioned)
    assert (refused.status, all(word in refused.err for word in ("Ann", "Cy", "--speaker"))) == (2, True)


def test_check_with_a_different_speaker_on_each_side(tmp_path, expected_score):
    both = write(tmp_path / "both.txt", build_chat({"Ann": ANN, "Anon": QUESTIONED}))
    assert run_check(both, both, "--speaker", "Ann", "--questioned-speaker", "Anon").json["score"] == expected_score
    assert run_check(both, both, "--speaker", "Ann").status == 2
    known, single = write(tmp_path / "a.txt", KNOWN_CHAT), write(tmp_path / "b.txt", build_chat({"Anon": QUESTIONED}))
    assert run_check(known, single, "--speaker", "Ann").json["score"] == expected_score
    assert run_check(single, known, "--speaker", "Nobody").status == 2


def test_check_reads_tables_of_messages(tmp_path, expected_score):
    known = write(tmp_path / "known.csv", build_table(interleave_messages({"Ann": ANN, "Bo": OTHER})))
    questioned = write(tmp_path / "q.jsonl", "\n".join(json.dumps({"text": text}) for text in QUESTIONED))
    assert run_check(known, questioned, "--speaker", "Ann").json["score"] == expected_score
    documents = write(tmp_path / "letters.csv", build_table(("Ann", text) for text in KNOWN))
    assert run_check(documents, questioned).json["score"] == verifier.verify(KNOWN, "\n".join(QUESTIONED)).score


def test_text_selects_a_sender_and_reports_an_unused_speaker(tmp_path, questioned):
    mailbox = write(tmp_path / "a.mbox", mbox(mail("a@example.org", DISPUTED), mail("b@example.org", STRANGER)))
    assert cli("text", mailbox, "--speaker", "A@example.org").out == DISPUTED
    assert "--speaker 'Ann' had no effect" in cli("text", questioned, "--speaker", "Ann").err


def test_run_leaves_an_unselected_conversation_undecided(tmp_path, expected_score):
    corpus = write_corpus(tmp_path / "corpus", {"chat": ([KNOWN_CHAT], QUESTIONED_CHAT), "prose": (KNOWN, DISPUTED)})
    result = cli("run", "-i", corpus, "-o", tmp_path / "out")
    assert (result.status, answers_in(tmp_path / "out")["chat"], "--speaker" in result.err) == (1, 0.5, True)
    assert cli("run", "-i", corpus, "-o", tmp_path / "out", "--speaker", "Ann").status == 0
    assert answers_in(tmp_path / "out")["chat"] == expected_score


def test_api_takes_speaker(expected_score):
    judge = verifier.Verifier(speaker="Ann")
    scores = [
        verifier.verify([KNOWN_CHAT], QUESTIONED_CHAT, speaker="Ann").score,
        verifier.Verifier().explain(KNOWN_CHAT, QUESTIONED_CHAT, speaker=["Ann", "Annie"]).result.score,
        judge.score([(KNOWN_CHAT, QUESTIONED_CHAT)])[0].score,
    ]
    assert scores == [expected_score] * 3
    clean_ranking = judge.rank({"Ann": "\n".join(ANN), "Bo": "\n".join(OTHER)}, "\n".join(QUESTIONED))
    assert judge.rank({"Ann": KNOWN_CHAT, "Bo": KNOWN_CHAT}, QUESTIONED_CHAT).results == clean_ranking.results
    with pytest.raises(verifier.InputError, match=r"2 speakers: Bo .* Ann"):
        verifier.verify(KNOWN_CHAT, DISPUTED)
    with pytest.raises(verifier.InputError, match="row 2: the questioned text has 2 speakers"):
        verifier.Verifier().score([(KNOWN, DISPUTED), (KNOWN, QUESTIONED_CHAT)])
    with pytest.raises(verifier.InputError, match="speaker must be a non-empty string"):
        verifier.Verifier(speaker=7)


def test_rank_takes_speakers_as_candidates(group_chat, questioned):
    result = cli("rank", "--candidates", group_chat, "--questioned", questioned, "--closed", "--json").json
    assert (result["best"], {candidate["name"] for candidate in result["candidates"]}) == ("Ann", {*GROUP})
    result = cli("rank", "--candidates", group_chat, "--questioned", group_chat, "--speaker", "Ann", "--json").json
    assert {candidate["name"] for candidate in result["candidates"]} == {*VOICES}


def test_rank_joins_a_table_past_the_document_limit(tmp_path, questioned, monkeypatch):
    monkeypatch.setattr(limits, "KNOWN_DOCUMENTS", 20)
    table = write(tmp_path / "group.csv", build_table(interleave_messages(GROUP)))
    assert cli("rank", "--candidates", table, "--questioned", questioned, "--closed", "--json").json["best"] == "Ann"


def test_compare_splits_each_speaker_into_documents(tmp_path, group_chat):
    result = cli("compare", "-i", group_chat, "--json").json
    assert result["documents"] == [f"{name}/{number}" for name in sorted(GROUP) for number in (1, 2)]
    assert all(row["known"] == 1 for row in result["own_author"])
    table = write(tmp_path / "group.csv", build_table(interleave_messages(GROUP)))
    assert cli("compare", "-i", table, "--json").json["scores"] == result["scores"]
    assert verifier.compare(group_chat, speaker="ann").documents == ("Ann/1", "Ann/2")


def test_background_is_the_other_speakers(group_chat, questioned):
    assert {document.author for document in read_background(group_chat, "utf-8", pytest.fail, ("Ann",))} == {*VOICES}
    result = run_check(group_chat, questioned, "--speaker", "Ann", "--background", group_chat)
    assert (result.status, result.json["validation"]["authors"]) == (0, len(VOICES))


def test_crossval_takes_speakers_as_authors(group_chat):
    assert verifier.crossval(group_chat, "cng", warn=lambda _: None).as_json()["auc"] > 0.5
