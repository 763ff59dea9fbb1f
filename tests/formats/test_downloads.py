"""Zip archives, course systems' downloads, file names and table headers give the right authors."""

import io
import zipfile

import pytest
from hypothesis import given

from tests.formats.conversation_samples import ANN, BO, CONVERSATIONS, EXPECTED, build_android_log
from tests.formats.samples import zipped
from tests.formats.test_damage import damaged
from tests.support import EXAMPLES, answers_in, cli, write
from verifier import InputError, limits
from verifier.errors import Unreadable
from verifier.formats.corpora.collection import read_collection
from verifier.formats.corpora.speaker_documents import SpeakerPolicy

MEMBERS = {"class/Zoë/a.txt": "One.", "class/Zoë/b.txt": "Two.", "class/Bo/a.txt": "Three.", "__MACOSX/._a.txt": "x"}


def write_files(directory, files):
    for name, contents in files.items():
        write(directory / name, contents)
    return directory


def read_documents(source, needs_authors=True, speaker_names=()):
    """Return the (id, author, text) of each document, and the warnings."""
    warnings = []
    documents = read_collection(source, "utf-8", warnings.append, needs_authors, policy=SpeakerPolicy(speaker_names))
    return [tuple(document) for document in documents], warnings


def read_authors(directory, names, **options):
    documents, _ = read_documents(write_files(directory, {name: name for name in names}), **options)
    authors = {text: author for _, author, text in documents}
    return [authors.get(name) for name in names]


def zip_directory(directory):
    return zipped({file.relative_to(directory).as_posix(): file.read_bytes() for file in directory.rglob("*.*")})


def test_zip_is_read_like_its_directory(tmp_path):
    expected, _ = read_documents(write_files(tmp_path / "directory", MEMBERS))
    assert [author for _, author, _ in expected] == ["Bo", "Zoë", "Zoë"]
    windows_members = {name.replace("/", "\\"): text for name, text in MEMBERS.items()}
    for members in (MEMBERS, windows_members):
        assert read_documents(write(tmp_path / "a.ZIP", zipped(members)))[0] == expected


def test_commands_read_zip_archives(tmp_path):
    archives = {name: write(tmp_path / f"{name}.zip", zip_directory(EXAMPLES / name)) for name in ("known", "authors")}
    options = ("--questioned", EXAMPLES / "disputed.txt", "--json", "--report", tmp_path / "report.html")
    zipped_result, expected = (
        cli("check", "--known", paths["known"], "--background", paths["authors"], *options).json
        for paths in (archives, {name: EXAMPLES / name for name in archives})
    )
    assert zipped_result == expected
    cli("run", "-i", write(tmp_path / "corpus.zip", zip_directory(EXAMPLES / "corpus")), "-o", tmp_path / "zipped")
    cli("run", "-i", EXAMPLES / "corpus", "-o", tmp_path / "plain")
    assert answers_in(tmp_path / "zipped") == answers_in(tmp_path / "plain")


def test_nested_zip_is_a_directory(tmp_path):
    inner = zipped({"../../a.txt": "One.", "deeper.zip": zipped({"b.txt": "Two."})})
    documents, warnings = read_documents(write(tmp_path / "a.zip", zipped({"Ann.zip": inner, "Bo/a.txt": "Three."})))
    assert documents == [("Ann.zip/a.txt", "Ann", "One."), ("Bo/a.txt", "Bo", "Three.")]
    assert ["past the limit of 2 levels" in warning for warning in warnings] == [True]


@pytest.mark.parametrize(
    ("limit", "value", "message"),
    [
        ("MAX_ZIP_ENTRY_COUNT", 3, "4 entries, past the limit of 3"),
        ("UNPACKED_BYTES", 10, "unpacks past the limit of 10 bytes"),
        ("MAX_ZIP_DIRECTORY_DEPTH", 2, "past the limit of 2 directories"),
    ],
)
def test_zip_past_a_limit_is_refused(tmp_path, monkeypatch, limit, value, message):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(InputError, match=message):
        read_documents(write(tmp_path / "a.zip", zipped(MEMBERS)))


def test_unreadable_member_costs_only_itself(tmp_path):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("Ann/a.txt", "One.")
        archive.writestr("Ann/b.txt", "Corrupt.")
        archive.writestr("Ann/c.txt", "Three.", zipfile.ZIP_BZIP2)
    documents, warnings = read_documents(write(tmp_path / "a.zip", buffer.getvalue().replace(b"Corrupt", b"Changed")))
    assert (documents, [type(warning) for warning in warnings]) == ([("Ann/a.txt", "Ann", "One.")], [Unreadable] * 2)


@given(damaged(zipped(MEMBERS)))
def test_damaged_zip_is_read_or_refused(tmp_path_factory, data):
    try:
        documents, _ = read_documents(write(tmp_path_factory.getbasetemp() / "damaged.zip", data))
        assert {text for _, _, text in documents} <= {*MEMBERS.values()}
    except InputError as error:
        assert "damaged.zip" in str(error)


ATTEMPT = "attempt_2026-03-01-10-15-00"
DOWNLOADS = [
    {
        "Ann Lee_11_assignsubmission_file_/a.txt": "Ann Lee",
        "Ann Lee_25_assignsubmission_onlinetext/a.txt": "Ann Lee",
        "Ann Hall_12_assignsubmission_file_/drafts/a.txt": "Ann Hall",
    },
    {"one/Ann Lee_11_assignsubmission_file_a_1.txt": "Ann Lee", "two/Bo_Hall_7_assignsubmission_file_a.txt": "Bo_Hall"},
    {
        "leeann_101_90001_essay.txt": "leeann",
        "leeann_LATE_101_90002_Second_draft.txt": "leeann",
        "hallbo_102_90003_a.txt": "hallbo (102)",
        "hallbo_103_90004_a.txt": "hallbo (103)",
        "van_der_bergcy_late_104_90005_a.txt": "van_der_bergcy",
    },
    {
        f"Essay_1_ann_lee_{ATTEMPT}_a.txt": "ann_lee",
        f"Essay_1_bo_lee_{ATTEMPT}_a_b.txt": "bo_lee",
        f"Essay_1_ann_hall_{ATTEMPT}_a.txt": "ann_hall",
        f"Essay_1_cy_{ATTEMPT}_a.txt": "cy",
        f"Essay_1_cy_{ATTEMPT}.txt": None,
        f"Opstel 2_cy_{ATTEMPT.replace('attempt', 'poging')}_a.txt": "cy",
    },
    {"Ann/notes_2026_0301_a.txt": "Ann", "Bo/notes_2026_0302_a.txt": "Bo"},
]


@pytest.mark.parametrize("needs_authors", [True, False])
@pytest.mark.parametrize("expected", DOWNLOADS)
def test_course_download_names_give_the_student(tmp_path, expected, needs_authors):
    assert read_authors(tmp_path, expected, needs_authors=needs_authors) == list(expected.values())


def test_blackboard_receipt_gives_only_the_typed_submission(tmp_path):
    receipt = "Name: Ann (ann)\nAssignment: Essay\nCurrent Grade: 0\n\nSubmission Field:\n{}\n\nComments:\nNone.\n"
    texts = {"ann": "Mine.", "bo": "There is no student submission text data for this assignment."}
    write_files(tmp_path, {f"Essay_{user}_{ATTEMPT}.txt": receipt.format(text) for user, text in texts.items()})
    assert read_documents(tmp_path) == ([(f"Essay_ann_{ATTEMPT}.txt", "ann", "Mine.")], [])


@pytest.mark.parametrize(
    ("stems", "expected"),
    [
        ("John_Smith_1 John_Smith_2 John_Doe_1", "John_Smith John_Smith John_Doe"),
        ("jo_lee_essay1 jo_hall_essay1 al_lee_essay1 cy_ray_essay2", "jo_lee jo_hall al_lee cy_ray"),
        ("Jo_Lee_Tides Jo_Lee_Boats Jo_Hall_Rain Al_Ray_Fog", "Jo_Lee Jo_Lee Jo_Hall Al_Ray"),
        ("Jo_Ann_Lee_1 Jo_Ann_Hall_1 Al_Ray_1 Cher_1", "Jo_Ann_Lee Jo_Ann_Hall Al_Ray Cher"),
        ("Jan_de_Wit_1 Jan_de_Bie_1 Eva_van_Dam_1", "Jan_de_Wit Jan_de_Bie Eva_van_Dam"),
        ("Jo_Lee_1 Jo_Lee_2 Al_Ray_1", "Jo Jo Al"),
        ("Austen_Emma Austen_Mansfield_Park Eliot_Silas_Marner", "Austen Austen Eliot"),
        ("Austen_Northanger_Abbey Austen_Mansfield_Park Eliot_Silas_Marner", "Austen Austen Eliot"),
        ("Jo_Tides_1 Jo_Boats_1 Al_Tides_1 Al_Boats_1", "Jo Jo Al Al"),
        ("Jo_Essay_1 Jo_Letter_1 Al_tides_1 Al_boats_1", "Jo Jo Al Al"),
    ],
)
def test_file_names_give_authors(tmp_path, stems, expected):
    assert read_authors(tmp_path, [f"{stem}.txt" for stem in stems.split()]) == expected.split()


def test_file_names_with_two_likely_readings_are_refused(tmp_path):
    with pytest.raises(InputError, match="one author, Al, or by two authors, Al_Fox and Al_Ray"):
        read_authors(tmp_path, ["Jo_Lee_1.txt", "Jo_Hall_1.txt", "Al_Ray_1.txt", "Al_Fox_1.txt"])


@pytest.mark.parametrize(
    "header", ["writer,text,x", "Speaker,Message,x", "User Name,body,user_id", "name,text,x", "author,text,sender"]
)
def test_column_synonyms(tmp_path, header):
    table = write(tmp_path / "a.csv", f"{header}\nann,One.,1\nbo,Two.,2\n")
    assert read_documents(table, needs_authors=False) == ([("1", "ann", "One."), ("2", "bo", "Two.")], [])


def test_ambiguous_or_unknown_author_column_is_named(tmp_path):
    with pytest.raises(InputError, match="both 'writer' and 'sender' could be the author column"):
        read_documents(write(tmp_path / "a.csv", "writer,sender,text\na,b,One.\n"))
    table = write(tmp_path / "b.csv", "year,scribe,text\n1,a,One.\n1,a,Two.\n2,b,Three.\n2,b,Four.\n")
    assert ["if 'scribe' names them" in warning for warning in read_documents(table, False)[1]] == [True]


@pytest.mark.parametrize("order", [1, -1])
def test_stray_quotation_marks_never_merge_rows(tmp_path, order):
    rows = [
        ("author", "text"),
        ("ann", '"Late again'),
        ("bo", "Still late."),
        ("bo", 'The shelf is 12"'),
        ("ann", "Ok"),
    ]
    documents, _ = read_documents(write(tmp_path / "a.tsv", "\n".join("\t".join(row[::order]) for row in rows)))
    assert [document[1:] for document in documents] == rows[1:]
    with pytest.raises(InputError, match="line 2: a quoted cell runs over line"):
        read_documents(write(tmp_path / "a.csv", "\n".join(",".join(row[::order]) for row in [*rows, ("bo", "Ok")])))


def test_quoted_tsv_cell_may_hold_indented_paragraphs(tmp_path):
    table = write(tmp_path / "a.tsv", 'author\ttext\nann\t"One.\n\tTwo."\n')
    assert read_documents(table) == ([("1", "ann", "One.\n\tTwo.")], [])


def test_conversations_in_a_flat_directory_share_their_speakers(tmp_path):
    interview = "Interviewer: Why?\n\nP1: It rained."
    write_files(tmp_path, {name: CONVERSATIONS[name] for name in ("android.txt", "slack.zip")} | {"i.txt": interview})
    documents, warnings = read_documents(tmp_path)
    assert ({author: text for _, author, text in documents}, warnings) == (
        {name: f"{text}\n{text}" for name, text in EXPECTED.items()}
        | {"Interviewer (i.txt)": "Why?", "P1 (i.txt)": "It rained."},
        [],
    )


def test_conversation_in_an_author_directory_gives_that_author(tmp_path):
    files = {f"{name}/chat.txt": build_android_log() for name in (ANN, BO, "Cy")}
    write_files(tmp_path, files | {"Di/interview.txt": "Interviewer: Why?\n\nRespondent: It rained."})
    documents, warnings = read_documents(tmp_path, speaker_names=("Respondent",))
    assert {author: text for _, author, text in documents} == EXPECTED | {"Di": "It rained."}
    assert [("--speaker" in warning, type(warning)) for warning in warnings] == [(True, Unreadable)]


def test_author_directory_with_one_chat_file_is_not_an_export(tmp_path):
    members = {f"{ANN}/WhatsApp Chat.txt": build_android_log(), "Cy/whatsapp.txt": "see you there"}
    expected = [(f"{ANN}/WhatsApp Chat.txt", ANN, EXPECTED[ANN]), ("Cy/whatsapp.txt", "Cy", "see you there")]
    for source in (write_files(tmp_path / "directory", members), write(tmp_path / "a.zip", zipped(members))):
        assert read_documents(source) == (expected, [])
    wrapped = write(tmp_path / "b.zip", zipped({"Pier/_chat.txt": build_android_log()}))
    assert {author: text for _, author, text in read_documents(wrapped)[0]} == EXPECTED


def test_speakers_past_the_limit_are_reported(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "CANDIDATES", 1)
    documents, warnings = read_documents(write(tmp_path / "a.txt", build_android_log()))
    assert (documents, "past the limit of 1;" in warnings[0]) == ([(f"{ANN}/1", ANN, EXPECTED[ANN])], True)


def test_conversation_past_the_character_limit_samples_its_most_active_speakers(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CONVERSATION_CHARACTERS", 50)
    messages = [(BO, "short text"), *((ANN, f"message {index:02}") for index in range(40))]
    documents, warnings = read_documents(write(tmp_path / "a.txt", build_android_log(messages=messages)))
    assert [(author, len(text.split("\n"))) for _, author, text in documents] == [(BO, 1), (ANN, 4)]
    assert ["limit of 50 characters of messages, so an even sample of 5 of its 41" in text for text in warnings] == [
        True
    ]
