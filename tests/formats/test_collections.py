"""A collection gives the same documents however it is kept."""

import csv
import io
import json
import shutil
from collections import namedtuple

import numpy as np
import pytest
from hypothesis import given

import verifier
from tests.formats.samples import mail, mbox
from tests.formats.test_damage import damaged
from tests.support import DISPUTED, EXAMPLES, KNOWN, OTHERS, STRANGER, VOICES, cli, write, write_corpus
from verifier import InputError, limits
from verifier.data.reading import read_background
from verifier.errors import Unreadable
from verifier.formats.corpora.collection import read_collection

ROWS = [("ann", '"Late," she said;\n\nagain.'), ("ann", "Still late, café shut."), ("bob", "On time.")]
EXAMPLE_ROWS = [(author, text) for author, texts in VOICES.items() for text in texts]


def delimited(rows, header=("author", "text"), **options):
    output = io.StringIO()
    csv.writer(output, **options).writerows([header, *rows])
    return output.getvalue()


def kept_as(form, folder, rows):
    files = {
        "folders": {f"{author}/{n:02}.txt": text for n, (author, text) in enumerate(rows)},
        "stylo": {f"{author}_Work_{n:02}.txt": text for n, (author, text) in enumerate(rows)},
        "a.csv": {form: delimited(rows)},
        "a.tsv": {form: delimited(rows, delimiter="\t")},
        "a.jsonl": {form: "\n".join(json.dumps({"author": author, "text": text}) for author, text in rows)},
        "a.mbox": {form: mbox(*(mail(author, text) for author, text in rows))},
    }[form]
    for name, contents in files.items():
        write(folder / name, contents)
    return folder / form if form in files else folder


FORMS = ["folders", "stylo", "a.csv", "a.tsv", "a.jsonl", "a.mbox"]


class Frame:
    """As much of a pandas DataFrame as is used. Iterating over one gives its columns."""

    def __init__(self, columns):
        self._cells, self.columns = columns, list(columns)

    def __getitem__(self, column):
        return self._cells[column]

    def __iter__(self):
        return iter(self.columns)


@pytest.fixture
def read():
    def read(source, needs_authors=True):
        read.documents = read_collection(source, "utf-8", read.warnings.append, needs_authors)
        return [(each.author, each.text) for each in read.documents]

    read.warnings = []
    return read


@pytest.mark.parametrize("needs_authors", [True, False])
@pytest.mark.parametrize("form", FORMS)
def test_each_form_on_disk(read, tmp_path, form, needs_authors):
    assert (read(kept_as(form, tmp_path, ROWS), needs_authors), read.warnings) == (ROWS, [])
    last = {"folders": "bob/02.txt", "stylo": "bob_Work_02.txt", "a.mbox": "a.mbox#3"}.get(form, "3")
    assert read.documents[-1].id == last
    assert read(tmp_path, needs_authors) == ROWS


_AUTHORS, _TEXTS = map(list, zip(*ROWS, strict=True))


@pytest.mark.parametrize(
    "source",
    [
        {"ann": _TEXTS[:2], "bob": _TEXTS[2]},
        {"ann": {"x": _TEXTS[0], "y": _TEXTS[1]}, "bob": iter(_TEXTS[2:])},
        ROWS,
        iter(ROWS),
        [("Text", "Author"), *(row[::-1] for row in ROWS)],
        [(n, *row) for n, row in enumerate(ROWS)],
        [{"Author": author, "text": text, "year": 1} for author, text in ROWS],
        [namedtuple("Row", "text author")(text, author) for author, text in ROWS],
        {"author": _AUTHORS, "text": _TEXTS},
        Frame({"Text": _TEXTS, "author": _AUTHORS}),
        {"author": dict(enumerate(_AUTHORS)), "text": dict(enumerate(_TEXTS))},
        Frame({0: _AUTHORS, 1: _TEXTS}),
        np.array(ROWS),
        np.array(ROWS, object),
        np.array([row[::-1] for row in ROWS], [("text", "U40"), ("author", "U9")]),
    ],
)
def test_each_form_in_python(read, source):
    assert (read(source), read.warnings) == (ROWS, [])
    assert len({each.id for each in read.documents}) == 3


@pytest.mark.parametrize(
    "table",
    [
        "\ufeff" + delimited(ROWS, (" Author", "TEXT "), delimiter=";"),
        "sep=;\n" + delimited(ROWS, delimiter=";", quoting=csv.QUOTE_ALL),
        "Essays, spring\n,\n" + delimited([ROWS[0], ("", ""), (), ("author", "text"), *ROWS[1:]], lineterminator="\n"),
        delimited([(text, 7, f" {author} ", "") for author, text in ROWS], ("text", "mark", "author")),
    ],
)
def test_tables_as_spreadsheets_save_them(read, tmp_path, table):
    assert (read(write(tmp_path / "a.CSV", table)), read.warnings) == (ROWS, [])


def test_a_tsv_without_quoting_and_a_long_cell(read, tmp_path):
    rows, earlier = [("ann", '"Late," she said.'), ("bob", '"On time')], csv.field_size_limit()
    assert read(write(tmp_path / "a.tsv", "\n".join(map("\t".join, [("author", "text"), *rows])))) == rows
    rows = [("ann", "late, " * 50_000)]
    assert (read(write(tmp_path / "a.csv", delimited(rows))), csv.field_size_limit()) == (rows, earlier)


@pytest.mark.parametrize(
    ("name", "table", "cause"),
    [
        ("a.csv", "author,text\nbob,Late, again\nann,Fine.", "line 2: it has 3 cells"),
        ("a.csv", "author,text\nbob\nann,Fine.", "line 2: the text is empty"),
        ("a.csv", "author,text\n,Whose?\nann,Fine.", "1 document(s) with no author"),
        ("a.jsonl", '{"author": "bob", "te\n{"author": "ann", "text": "Fine."}', "line 1: not valid JSON"),
        (
            "a.jsonl",
            b'{"author": "bob", "text": "\xe9"}\n{"author": "ann", "text": "Fine."}',
            "line 1: it is not utf-8",
        ),
        ("a.jsonl", '{"author": ["a", "b"], "text": "x"}\n{"author": "ann", "text": "Fine."}', "not list"),
    ],
)
def test_a_bad_row_costs_only_itself(read, tmp_path, name, table, cause):
    assert read(write(tmp_path / name, table)) == [("ann", "Fine.")]
    assert [(cause in warning, type(warning)) for warning in read.warnings] == [(True, Unreadable)]


def test_gaps_numbers_spellings_and_repeated_ids(read):
    frame = Frame({"id": [7, 7, 8, 9, 10], "author": [1.0, np.nan, "Zoë", "zoe\u0308", 2], "text": [*"abcd", np.nan]})
    assert read(frame, needs_authors=False) == [("1", "a"), (None, "b"), ("Zoë", "c"), ("Zoë", "d")]
    assert ([each.id for each in read.documents], len(read.warnings)) == (["7", "7 (2)", "8", "9"], 3)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.csv": "author,essay\nann,x"}, "no column named \"text\", only 'author', 'essay'"),
        ({"a.csv": "text,Text\nx,y"}, "two columns"),
        ({"a.csv": "town,text\nLeith,x"}, "does not show its authors"),
        ({"a.csv": 'author,text\nann,"one\nbob,two'}, "line 2"),
        ({"a.csv": "", "README.md": "x"}, "is empty"),
        ({"a.csv": "text\nx", "b.jsonl": "{}"}, "2 tables"),
        ({"essay_1.txt": "x", "essay_2.txt": "y"}, "does not show its authors"),
        ({"a.txt": "x", "b.txt": "y"}, "Author_Title.txt"),
        ({"primary_set/a_1.txt": "x", "secondary_set/b_1.txt": "y"}, "stylo's sets"),
        ({"a.jpg": "x"}, "no text that can be read"),
    ],
)
def test_ambiguous_files_name_the_cause(read, tmp_path, files, cause):
    for name, contents in files.items():
        write(tmp_path / name, contents)
    with pytest.raises(InputError, match=cause):
        read(tmp_path)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ([row[::-1] for row in ROWS], "seems to come earlier"),
        ([(DISPUTED, KNOWN[0] * 2)], "seems to come earlier"),
        ([("a", "b"), ("a",)], "must all be"),
        ({"author": ["a"], "text": ["x", "y"]}, "one length"),
        (Frame({"essay": ["x"]}), "no column named"),
        ([{"essay": "x"}], "no column named"),
        (["x", None], "must be a string"),
        (_TEXTS, "does not show its authors"),
        (7, "must be a path"),
        (EXAMPLES / "disputed.txt", "is not a collection"),
        ([("a", "b")] * 5, "past the limit of 4"),
    ],
)
def test_ambiguous_objects_name_the_cause(read, monkeypatch, source, cause):
    monkeypatch.setattr(limits, "COLLECTION_DOCUMENTS", 4)
    with pytest.raises(InputError, match=cause):
        read(source)


@pytest.mark.parametrize(
    "names",
    [
        ["essay_1", "essay_2"],
        ["ann_lee", "bob_hall"],
        ["2026_a", "2026_b", "2027_a"],
        ["a_1", "a_2", "b_1", "c"],
        ["x/a", "x/b"],
    ],
)
def test_names_that_need_not_be_authors_give_none(read, tmp_path, names):
    for name in names:
        write(tmp_path / f"{name}.txt", "x")
    assert read(tmp_path, needs_authors=False) == [(None, "x")] * len(names)


def test_a_document_in_no_authors_folder(read, tmp_path):
    write(kept_as("folders", tmp_path, ROWS) / "loose.txt", "Whose?")
    write(tmp_path / "README.md", "About.")
    assert (read(tmp_path, needs_authors=False), read.warnings) == ([(None, "Whose?"), *ROWS], [])
    assert (read(tmp_path), [type(warning) for warning in read.warnings]) == (ROWS, [Unreadable])


def test_mail_from_two_senders_in_one_persons_folder_gets_a_warning(tmp_path):
    for sender, text in zip("ab", KNOWN, strict=False):
        write(tmp_path / f"{sender}.eml", mail(f"{sender}@example.org", text))
    assert "2 senders" in cli("check", "--known", tmp_path, "--questioned", EXAMPLES / "disputed.txt").err


def answers(collection):
    questioned = ("--questioned", EXAMPLES / "stranger.txt", "--json")
    ranked = cli("rank", "--candidates", collection, *questioned).json["candidates"]
    return (
        [(each["name"], each["score"]) for each in ranked],
        cli("check", "--known", EXAMPLES / "known", "--background", collection, *questioned).json["score"],
        cli("crossval", "-i", collection, "--method", "cng", "--json").json["auc"],
    )


@pytest.fixture(scope="module")
def expected():
    return answers(EXAMPLES / "authors")


@pytest.mark.parametrize("form", ["stylo", "a.csv", "a.jsonl"])
def test_the_commands_take_any_form(tmp_path, expected, form):
    assert answers(kept_as(form, tmp_path, EXAMPLE_ROWS)) == expected


def test_python_takes_any_form(tmp_path, expected):
    judge = verifier.Verifier(background=EXAMPLE_ROWS)
    assert [(each.author, each.text) for each in judge.background] == EXAMPLE_ROWS
    assert judge.verify(KNOWN, STRANGER).score == expected[1]
    for candidates in (EXAMPLE_ROWS, EXAMPLES / "authors"):
        assert [(each.id, each.score) for each in verifier.Verifier().rank(candidates, STRANGER).results] == expected[0]
    for labelled in (VOICES, iter(EXAMPLE_ROWS), [kept_as("a.tsv", tmp_path, EXAMPLE_ROWS)]):
        assert verifier.train(labelled, "cng").validation.figures["auc"] == pytest.approx(expected[2], abs=1e-4)
    with pytest.raises(InputError, match="does not show its authors"):
        verifier.train(OTHERS)


def test_a_corpus_as_background_gives_its_distinct_texts_without_labels(tmp_path):
    pairs = list(zip(OTHERS, [*OTHERS[1:], OTHERS[0]], strict=True))
    write(tmp_path / "p" / "any.jsonl", "\n".join(json.dumps({"id": n, "pair": pair}) for n, pair in enumerate(pairs)))
    shutil.copy(tmp_path / "p" / "any.jsonl", tmp_path / "p" / "pairs.jsonl")
    corpus = write_corpus(tmp_path / "c", {f"P{n}": ([a], b) for n, (a, b) in enumerate(pairs)})
    write(corpus / "truth.txt", b"\xff not read")
    for source in (tmp_path / "p" / "any.jsonl", tmp_path / "p", corpus):
        found = read_background(source, "utf-8", pytest.fail)
        assert (sorted(each.text for each in found), {each.author for each in found}) == (sorted(OTHERS), {None})
    write(tmp_path / "more" / "a.txt", "x")
    with pytest.warns(UserWarning, match="its other documents were passed over"):
        verifier.Verifier(background=tmp_path)


def test_the_real_collections_read(data, read):
    assert len(dict(read(data / "kinds" / "english-letters.jsonl"))) > 5
    assert read.warnings == []


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.jsonl"])
@given(damaged(delimited(ROWS).encode()) | damaged(b'{"id": 1, "author": "a", "text": "x"}\n{"text": "y"}'))
def test_damaged_tables(tmp_path_factory, name, table):
    try:
        found = read_background(write(tmp_path_factory.getbasetemp() / name, table), "utf-8", lambda _: None)
        assert all(each.id and each.text.strip() for each in found)
    except InputError as error:
        assert name in str(error)
