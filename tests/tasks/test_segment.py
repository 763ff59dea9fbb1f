"""`segment`: the task, the command and its report, and the training of its model."""

import json
import random
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings

from tests.support import CHINESE, GREEK, KNOWN, VOICES, any_text, cli, remix, wrapped, write
from verifier.engine import catalog
from verifier.engine.segmenter import SEGMENTER_FILE, Segmenter
from verifier.engine.selection import Selection
from verifier.errors import InputError, ModelError
from verifier.formats import modelfile
from verifier.tasks.passages import likeliest_runs
from verifier.tasks.segment import segment, segment_prose
from verifier.text.blocks import find_layout, get_block_strings, get_character_offsets, split_evenly
from verifier.text.cleaning import Cleaning
from verifier.text.text import Text
from verifier.training.segmenter import Budget, label_splice, train_segmenter
from verifier.training.splices import MIN_HAND_WORD_COUNT, ONE_TEXT, SEVERAL_AUTHORS, SpliceSampler, sample_splices

SELECTION = Selection("cohort")
PARTS = [
    "\n\n".join(map(str.strip, texts)) for texts in (VOICES["chatty"][:2], VOICES["scholarly"], VOICES["chatty"][2:])
]
MIXED = "\n\n".join(PARTS)
CHANGES = [MIXED.index(part) for part in PARTS[1:]]


def assert_covers(result):
    assert [0, *(part.end for part in result.segments)] == [*(p.start for p in result.segments), len(result.text)]
    assert all(first.author != second.author for first, second in pairwise(result.segments))
    assert {part.start for part in result.segments[1:]} <= {offset for offset, _ in result.boundaries}
    assert all(0 <= probability <= 1 for _, probability in result.boundaries)


def test_a_returning_author_gets_the_same_number():
    result = segment(SELECTION, MIXED)
    assert_covers(result)
    assert [(part.start, part.author) for part in result.segments] == [(0, 1), (CHANGES[0], 2), (CHANGES[1], 1)]
    assert [offset for offset, probability in result.boundaries if probability > 0.5] == CHANGES
    assert [offset for offset, _ in result.boundaries] == [
        i + 2 for i in range(len(MIXED)) if MIXED[i : i + 2] == "\n\n"
    ]


def test_several_texts_by_one_author_are_one_segment():
    result = segment(SELECTION, "\n\n".join(KNOWN))
    assert (result.is_judged, result.author_count, len(result.segments)) == (True, 1, 1)


def test_a_text_without_paragraph_breaks_is_divided_at_sentences():
    result = segment(SELECTION, " ".join(MIXED.split()))
    assert_covers(result)
    assert [part.start for part in result.segments[1:]] == pytest.approx(CHANGES, abs=400)


def test_a_text_longer_than_those_of_training_is_divided_only_at_its_change():
    sources = (" ".join(VOICES[voice]) for voice in ("chatty", "scholarly"))
    parts = ["\n\n".join(remix(source, seed, 60) for seed in range(45)) for source in sources]
    result = segment(Selection("cohort", cleaning=Cleaning(keep_all=True)), "\n\n".join(parts))
    assert [part.start for part in result.segments] == [0, len(parts[0]) + 2]


def test_line_wrapping_changes_no_answer():
    assert [part.word_count for part in segment(SELECTION, wrapped(MIXED, 72)).segments] == [
        part.word_count for part in segment(SELECTION, MIXED).segments
    ]


def test_a_change_of_script_without_spaces_is_found():
    parts = ["\n\n".join(remix(source, seed, 130) for seed in range(6)) for source in (GREEK, CHINESE)]
    assert segment(SELECTION, "\n\n".join(parts)).segments[1].start == len(parts[0]) + 2


@pytest.mark.parametrize("string", ["", "?!", "One paragraph.\n\nAnd another."])
def test_a_short_text_is_not_judged(string):
    result = segment(SELECTION, string)
    assert_covers(result)
    assert (result.is_judged, [notice.kind for notice in result.warnings]) == (False, ["too-short"])
    assert result.boundaries == [(16, 0.0)] * string.count("\n\n")


@settings(max_examples=15)
@given(any_text, any_text)
def test_segments_cover_any_text(first, second):
    assert_covers(segment(Selection("cng"), "\n".join([first, remix(KNOWN[0], 0, 290), second])))


def test_only_a_string_is_a_text():
    with pytest.raises(InputError):
        segment(SELECTION, None)


def test_blocks_join_short_paragraphs_and_divide_long_ones():
    sentence = "“Here are ten words that make up one whole sentence.”"
    text = Text("\n\n".join([*[sentence] * 5, " ".join([sentence] * 12), " ".join([sentence] * 5)]), keep_all=True)
    layout = find_layout(text)
    assert layout.edges.tolist() == [0, 40, 110, 170, 220]
    assert layout.boundaries.tolist() == [10, 20, 30, 40, 50, 170]
    assert "".join(get_block_strings(text, layout)) == text.string
    assert {text.string[offset] for offset in get_character_offsets(text, layout.edges[:-1])} == {"“"}


def test_an_edge_moves_to_a_sentence_only_within_half_a_block():
    assert split_evenly(np.array([0, 90, 140]), 0, 300, 3) == [90, 200]


@pytest.mark.parametrize(("gain", "run_count"), [(2.2, 1), (2.4, 2)])
def test_a_change_costs_the_log_of_the_number_of_blocks(gain, run_count):
    assert len(likeliest_runs(np.array([[1, 0]] * 9 + [[0, gain]]))) == run_count


def test_the_json_counts_characters_of_what_the_text_command_prints(tmp_path):
    file = write(tmp_path / "essay.txt", f"\ufeff{MIXED}\n".replace("\n", "\r\n"))
    run, text = cli("segment", file, "--json"), cli("text", file, "--json").json["text"]
    assert run.status == 0
    assert [(text[part["start"] : part["end"]].strip(), part["author"]) for part in run.json["segments"]] == list(
        zip(PARTS, (1, 2, 1), strict=True)
    )
    assert set(run.json["boundaries"][0]) == {"offset", "probability"}
    assert "style-change/segment@" in run.json["signature"]


def test_the_report_colours_each_author_and_keeps_text_as_text(tmp_path):
    file = write(tmp_path / "essay.txt", f"{MIXED} And 1 <script 2 & so on.")
    run = cli("segment", file, "--keep-all", "--report", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "The style changes 2 times, as if by 2 authors." in run.out
    assert (page.count('class="row hand-1"'), page.count('class="row hand-2"')) == (PARTS[1].count("\n\n") + 1, 0)
    assert "1 &lt;script 2 &amp; so on" in page


def test_a_missing_file_is_an_error(tmp_path):
    run = cli("segment", tmp_path / "missing.txt")
    assert (run.status, run.out, "missing.txt" in run.err) == (2, "", True)


def test_a_damaged_segmenter_is_refused(tmp_path):
    contents = modelfile.decode(SEGMENTER_FILE.read_bytes()) | {"peak_coefficients": json.loads("[1, NaN]")}
    with pytest.raises(ModelError, match="not a usable model"):
        Segmenter.from_file(write(tmp_path / "segment.npz", modelfile.encode(contents)))


@pytest.fixture(scope="module")
def sampler():
    rng = random.Random(0)
    sources = [" ".join(texts) for texts in VOICES.values()]
    return SpliceSampler(
        "voices",
        [["\n\n".join(remix(source, rng.random(), 80) for _ in range(8)) for _ in range(4)] for source in sources],
    )


def test_splices_have_long_hands_and_true_labels(sampler):
    splices = list(sample_splices([sampler], 20, np.random.default_rng(0)))
    assert {ONE_TEXT, SEVERAL_AUTHORS} < {splice.construction for splice in splices}
    for splice in splices:
        _, edges, authors = label_splice(splice)
        assert (len(authors) > 1) == (splice.construction == SEVERAL_AUTHORS)
        assert np.diff(edges).min() >= MIN_HAND_WORD_COUNT
        assert len(set(splice.paragraphs)) == len(splice.paragraphs)


def test_a_trained_segmenter_finds_changes_and_survives_saving(sampler, tmp_path):
    scorer = catalog.general("cohort").scorer
    trained = train_segmenter([sampler], scorer, Budget(30, 12))
    loaded = Segmenter.from_file(trained.save(tmp_path / "segment.npz"))
    text, edges, _ = label_splice(sampler.assemble(SEVERAL_AUTHORS, [400, 400], np.random.default_rng(5)))
    result = segment_prose(loaded, scorer, text)
    assert [part.start for part in result.segments] == get_character_offsets(text, edges[:-1])
    assert (result, loaded.sources) == (segment_prose(trained, scorer, text), trained.sources)
