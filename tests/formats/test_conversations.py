"""A conversation gives each speaker's own words, and other text is never taken for one."""

import codecs
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.formats.conversation_samples import (
    ANN,
    BO,
    CONVERSATIONS,
    EXPECTED,
    MESSAGES,
    SLACK_EXPORT,
    build_android_log,
    build_ios_log,
    build_telegram_chat,
    format_messages,
)
from tests.formats.test_damage import damaged
from tests.support import DISPUTED, KNOWN, OTHERS, any_text, write
from verifier import InputError, limits
from verifier.formats.conversations.chunking import chunk_messages
from verifier.formats.conversations.plain_text import parse_conversation
from verifier.formats.documents.reading import read_any

TEXT_SAMPLES = [name for name, contents in CONVERSATIONS.items() if isinstance(contents, str)]
PARAGRAPHS = [paragraph.strip() for text in KNOWN for paragraph in text.split("\n\n") if len(paragraph) > 150]


def read_speaker(path, *names):
    return read_any(path, "utf-8", pytest.fail, names)


def parse_texts(text, *names):
    speakers = parse_conversation(text, names)
    return speakers and {speaker.name: speaker.join_messages() for speaker in speakers}


@pytest.mark.parametrize("name", CONVERSATIONS)
def test_each_format_gives_each_speakers_words(tmp_path, name):
    file = write(tmp_path / name, CONVERSATIONS[name])
    assert {speaker: read_speaker(file, speaker) for speaker in EXPECTED} == EXPECTED
    with pytest.raises(InputError, match=r"has 2 speakers: Ann Lee \(3\), Bo \(3\); select one with --speaker"):
        read_speaker(file)


@pytest.mark.parametrize("name", TEXT_SAMPLES)
def test_bom_and_crlf_give_the_same_words(tmp_path, name):
    file = write(tmp_path / name.upper(), codecs.BOM_UTF8 + CONVERSATIONS[name].replace("\n", "\r\n").encode())
    assert read_speaker(file, ANN) == EXPECTED[ANN]


@pytest.mark.parametrize("name", [name for name in TEXT_SAMPLES if name.endswith(".txt")])
@pytest.mark.parametrize(("old", "new"), [("\n", " \n"), ("\n", "\r"), (" ", "\xa0"), ("\n", "\x1b[0m\n\x1b[32m")])
def test_trailing_spaces_line_ends_and_colour_codes_give_the_same_words(name, old, new):
    assert parse_texts(CONVERSATIONS[name].replace(old, new)) == EXPECTED


TIMESTAMPS = [
    "14/03/2026, 21:05",
    "14.03.26, 9:05 nachm.",
    "14/3/26, 9:05\xa0p.\xa0m.",
    "14-03-2026 21:05",
    "2026-03-14 21 h 05",
    "14/03/2026 à 21:05",
    "14.3.2026 klo 21.05",
    "14/03/26 9:05 da tarde",
    "14.03.26 г., 21:05 ч.",
    "2026. 03. 14. 21:05",
    "2026. 3. 14. 오후 9:05",
    "2026/3/14 下午9:05",
    "2026年3月14日 21:05",
    "21:05, 14/03/2026",
    "١٤\u200f/٣\u200f/٢٠٢٦، ٩:٠٥ م",
    "۱۴۰۴/۱۲/۲۳،\u200f ۲۱:۰۵",
    "Mar 14, 2026, 9:05:09 PM",
    "14 de mar. de 2026 21:05",
]


@pytest.mark.parametrize("timestamp", TIMESTAMPS)
@pytest.mark.parametrize("build_log", [build_android_log, build_ios_log])
def test_whatsapp_timestamp_locales(build_log, timestamp):
    assert parse_texts(build_log(timestamp)) == EXPECTED


@pytest.mark.parametrize(
    "placeholder",
    [
        "<Médias omis>",
        "<メディアなし>",
        "IMG-20260314-WA0001.jpg (Datei angehängt)",
        "This message was deleted",
        "Se eliminó este mensaje.",
        "Вы удалили данное сообщение",
        "null",
        "Missed voice call",
        "location: https://maps.google.com/?q=1.5,2.5",
        "POLL:\nSoup?\nOPTION: yes (2 votes)\nOPTION: no (0 votes)",
        "[13/03, 20:01] Cy: Theirs.",
    ],
)
def test_whatsapp_placeholders_are_left_out(placeholder):
    texts = parse_texts(build_android_log(placeholders=[placeholder]))
    assert (texts, [text for _, text in texts[ANN].left_out]) == (EXPECTED, [placeholder])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the blue one <Diese Nachricht wurde bearbeitet.>", "the blue one"),
        ("IMG-1.jpg (file attached)\nlook at this", "look at this"),
        ("@\u2068Bo Hall\u2069 look", "look"),
        *((text, text) for text in ("type rm <the file>", "I think this message was deleted", ">_< oops", "a: b")),
    ],
)
def test_whatsapp_keeps_typed_text(text, expected):
    assert parse_texts(build_android_log(messages=[(BO, text)] * 2, placeholders=())) == {BO: f"{expected}\n{expected}"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Q. Where?\nA. Home.\nQ. When?\nA. Late. (pause) Ten.", {"Q": "Where?\nWhen?", "A": "Home.\nLate. Ten."}),
        ("Interviewer: Why?\n\nP1: Well.\n\nIt rained.", {"Interviewer": "Why?", "P1": "Well.\n\nIt rained."}),
        ("MR. HALL: A.\nJO: B.\nMr Hall: C.\nJO: D.\nNote: E.", {"MR. HALL": "A.\nC.", "JO": "B.\nD.\nNote: E."}),
        ("张伟：你好。\n李娜：早。\n张伟：走吧。\n李娜：好。", {"张伟": "你好。\n走吧。", "李娜": "早。\n好。"}),
        ("[10:01] <@ann> hi\n[10:02] <bo_> hey\n[10:03] <ann> ok", {"ann": "hi\nok", "bo_": "hey"}),
        (
            "JO: A.\nAL: B.\nSaid Cy: C.\nJO: D.\nAL: E.\nDI: F.",
            {"JO": "A.\nD.", "AL": "B.\nSaid Cy: C.\nE.", "DI": "F."},
        ),
        ("JO: One.\nJO: Two.\nJO: Three.\nJO: Four.", {"JO": "One.\nTwo.\nThree.\nFour."}),
        ("Jo (Green): A.\nAl (Red): B.\n(Applause)\nJo (Green): C.\nAl (Red): D.", {"Jo": "A.\nC.", "Al": "B.\nD."}),
    ],
)
def test_transcript_labels(text, expected):
    assert parse_texts(text) == expected


DIALOGUE = format_messages("{name}: {text}\n\n", [(name.upper(), text) for name, text in MESSAGES])
NON_CONVERSATIONS = {
    "essay quoting a dialogue": "\n\n".join([PARAGRAPHS[0], DIALOGUE, *PARAGRAPHS[1:4]]),
    "essay opening with a dialogue": DIALOGUE + DISPUTED,
    "essay between two dialogues": DIALOGUE + DISPUTED + "\n" + DIALOGUE,
    "essay opening with a chat": build_android_log() + "\n" + DISPUTED,
    "essay between two chats": f"On texting\n\n{build_android_log()}\n{DISPUTED}\n{build_android_log()}",
    "essay quoting an interview twice": "\n\n".join(
        [PARAGRAPHS[0], *["Interviewer: Why?\nP1: It rained.", *PARAGRAPHS[1:5]] * 2, PARAGRAPHS[0]]
    ),
    "labelled paragraphs": "".join(f"Claim: {text}\n\nEvidence: {text}\n\n" for text in PARAGRAPHS[:3]),
    "reported speech": "".join(f"He said: {text}\n\nShe replied: {text}\n\n" for text in PARAGRAPHS[:3]),
    "form": "Name: Ann\nTown: Leith\nFood: soup\nPet: none\nColour: green\n",
    "mail thread": "".join(f"From: Ann\nTo: Bo\nSubject: Tides\n\n{text}\n\n" for text in PARAGRAPHS[:3]),
    "diary": "".join(f"1{day}/03/2026, 21:05 - {text}\n" for day, text in enumerate(PARAGRAPHS[:5])),
    "diary with titles": "".join(f"[1{day}/03/2026 21:05] Walk {day}\n{PARAGRAPHS[day]}\n" for day in range(5)),
    "sermon": "".join(f"John 3:1{verse}\n{text}\nMark 4:2\n{text}\n" for verse, text in enumerate(PARAGRAPHS[:3])),
    "play with an act": f"ACT I\n\n{DIALOGUE}",
    "play with a scene": f"Erste Szene\n\n{DIALOGUE}",
    "play with an exit": f"{DIALOGUE}Exit BO.\n\n{DIALOGUE}",
    "play with directions": f"(A pier at dusk.)\n\n{DIALOGUE}(She sits down.)\n\n{DIALOGUE}",
    "play with asides": DIALOGUE.replace("BO:", "BO (aside):"),
    "play with inline directions": DIALOGUE.replace("BO: ", "BO: (turning away) "),
    "play with a role": f"SCENE 2\n\n{DIALOGUE.replace('BO:', 'INTERVIEWER:')}",
}


@pytest.mark.parametrize("name", NON_CONVERSATIONS)
def test_other_text_is_not_a_conversation(name):
    assert parse_conversation(NON_CONVERSATIONS[name]) is None


def test_no_corpus_text_is_a_conversation(data):
    lines = (line for file in (data / "kinds").glob("*-drama.jsonl") for line in file.read_bytes().splitlines())
    assert [text for text in (json.loads(line)["text"] for line in lines) if parse_conversation(text)] == []


def test_selected_label_identifies_a_transcript():
    text = "the old man: One.\nthe girl: Two.\nthe old man: Three.\nthe girl: Four."
    assert parse_texts(text) is None
    assert parse_texts(text, "the old man") == {"the old man": "One.\nThree.", "the girl": "Two.\nFour."}


def test_speaker_names_match_loosely_and_by_alias(tmp_path):
    for name, contents in SLACK_EXPORT.items():
        write(tmp_path / name, contents)
    for name in ("ann lee", "@u101", "U101"):
        assert read_speaker(tmp_path, name) == read_speaker(tmp_path / "general", "Cy", name) == EXPECTED[ANN]
    assert read_speaker(tmp_path, "*") == f"{EXPECTED[ANN]}\n{EXPECTED[BO]}"
    with pytest.raises(InputError, match="no speaker named 'Cy', only: Ann Lee"):
        read_speaker(tmp_path, "Cy")


def test_namesakes_stay_separate(tmp_path):
    file = write(tmp_path / "a.json", json.dumps(build_telegram_chat()).replace('"from": "Bo"', '"from": "Ann Lee"'))
    with pytest.raises(InputError, match=r"2 speakers named 'Ann Lee': Ann Lee \(user101\) \(3\), Ann Lee \(user202\)"):
        read_speaker(file, ANN)
    assert read_speaker(file, "user202") == EXPECTED[BO]


def test_discord_data_package(tmp_path):
    write(tmp_path / "messages" / "index.json", "{}")
    write(tmp_path / "account" / "user.json", "{}")
    for channel, text in enumerate(("first", "<@1> second")):
        write(tmp_path / f"messages/c{channel}/messages.json", json.dumps([{"Timestamp": "", "Contents": text}]))
    assert read_speaker(tmp_path) == "first\nsecond"


def test_chat_log_may_exceed_the_document_limit(tmp_path, monkeypatch):
    file = write(tmp_path / "a.txt", build_android_log())
    monkeypatch.setattr(limits, "DOCUMENT_CHARACTERS", len(EXPECTED[BO]))
    assert read_speaker(file, BO) == EXPECTED[BO]
    with pytest.raises(InputError, match=f"past the limit of {len(EXPECTED[BO])} characters"):
        read_speaker(file, ANN)


@given(st.lists(st.sampled_from([*OTHERS[:3], "ok", "see you there"]), min_size=1, max_size=60), st.integers(1, 8))
def test_chunks_hold_every_message_in_order(messages, max_chunk_count):
    chunks = chunk_messages(messages, 1, max_chunk_count)
    assert ("\n".join(chunks), len(chunks) <= max_chunk_count) == ("\n".join(messages), True)


words = st.lists(st.sampled_from(DISPUTED.split()), min_size=1, max_size=30).map(" ".join)


@given(
    st.lists(st.tuples(st.sampled_from([ANN, BO, "+44 7700 900123"]), words), min_size=4), st.sampled_from(TIMESTAMPS)
)
def test_chat_log_round_trip(messages, timestamp):
    expected = {name: "\n".join(text for speaker, text in messages if speaker == name) for name, _ in messages}
    assert parse_texts(build_android_log(timestamp, (), messages)) == expected


@given(
    st.lists(any_text | st.sampled_from([line for name in TEXT_SAMPLES for line in CONVERSATIONS[name].split("\n")]))
)
def test_any_lines_parse_without_error(lines):
    assert all(speaker.name and speaker.messages for speaker in parse_conversation("\n".join(lines)) or ())


@pytest.mark.parametrize("name", CONVERSATIONS)
@given(st.data())
def test_damaged_conversation_is_read_or_refused(tmp_path_factory, name, data):
    contents = CONVERSATIONS[name]
    file = tmp_path_factory.getbasetemp() / "conversations" / name
    write(file, data.draw(damaged(contents if isinstance(contents, bytes) else contents.encode())))
    try:
        assert read_any(file, "utf-8", lambda _: None, (ANN,)).strip()
    except InputError as error:
        assert name in str(error)
