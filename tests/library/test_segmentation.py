"""`Verifier.segment`."""

import pytest

import verifier
from tests.support import EXAMPLES, cli


def test_it_gives_the_commands_segments():
    file = EXAMPLES / "leaflet.txt"
    segmentation = verifier.Verifier().segment(file.read_text("utf-8"))
    expected = [(row["start"], row["end"], row["author"]) for row in cli("segment", file, "--json").json["segments"]]
    assert isinstance(segmentation, verifier.Segmentation)
    assert [segment[:3] for segment in segmentation.segments] == expected


def test_it_selects_the_speaker():
    turns = [("Ann", "The apples are ripe"), ("Bob", "The pears are not")] * 3
    chat = "\n".join(f"[01/02/2024, 10:0{index}:00] {name}: {text} {index}" for index, (name, text) in enumerate(turns))
    text = verifier.Verifier().segment(chat, speaker="Ann").text
    assert ("apples" in text, "pears" in text) == (True, False)
    with pytest.raises(verifier.InputError, match="2 speakers"):
        verifier.Verifier().segment(chat)
