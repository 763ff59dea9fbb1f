"""Predicting, training, saving and loading style-change models."""

import random
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import verifier
from tests.support import CHINESE, GREEK, ROOT, VOICES, cli, remix, write
from verifier.data.unit_folds import find_independent, find_shared_units, split_folds
from verifier.engine import catalog
from verifier.formats import modelfile
from verifier.tasks.style_change import (
    StyleChangeDocument,
    is_style_change_model,
    load_style_change_model,
    predict_changes,
)
from verifier.training.style_change import cross_validate_style_change, train_style_change
from verifier.training.style_change_recipes import split_sentences

# A model wrote these.
COMMENTS = [
    "I don't think the senate will pass this bill. They had two years to do it and they did nothing. Why would "
    "they start now? People keep voting for them anyway.",
    "Yeah, that's pretty much it. The republicans don't care about the deficit when they're in power. It's just "
    "something they say to get elected, and the media lets them get away with it.",
    "You should talk to a lawyer before you sign anything. Your landlord can't just keep the deposit because he "
    "feels like it. If he doesn't pay, you can take him to small claims court.",
]
NOVEL = [
    "She stood at the window until the lamps were lit. He had not come, and she knew now that he would not.",
    '"Come away, child," said her aunt softly. The girl turned her pale face towards the fire, and sighed.',
    "That night the wind rose over the moor. She lay awake and listened to it, thinking of his eyes and of his hands.",
]


def create_documents(count, seed):
    rng, documents = random.Random(seed), []
    for _ in range(count):
        authors = rng.choices(["chatty", "scholarly"], k=4)
        units = [remix(VOICES[author][0], rng.random(), 25) for author in authors]
        documents.append(StyleChangeDocument(units, [int(a != b) for a, b in pairwise(authors)]))
    return documents


def compute_accuracy(documents, all_changes):
    return np.mean(np.equal([document.changes for document in documents], all_changes))


@pytest.fixture(scope="module")
def model():
    return train_style_change({"easy": create_documents(20, 0), "hard": create_documents(20, 1)})


@pytest.mark.parametrize("level", ["easy", "medium", None])
def test_a_trained_model_finds_changes_at_any_level(model, level):
    documents = create_documents(30, 2)
    predictions = predict_changes([document.units for document in documents], level, model)
    assert compute_accuracy(documents, [prediction.changes for prediction in predictions]) > 0.85


def test_a_saved_model_answers_alike(model, tmp_path):
    model.save(tmp_path)
    loaded = load_style_change_model(tmp_path)
    assert is_style_change_model(tmp_path)
    assert (loaded.name, loaded.digest) == (model.name, model.digest)
    assert predict_changes([COMMENTS], "hard", loaded) == predict_changes([COMMENTS], "hard", model)
    with pytest.raises(verifier.ModelError, match="style-change"):
        catalog.load(tmp_path)


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("layer.1", np.zeros((3, 3)), "shape"),
        ("scaler.0", None, "lacks 'scaler.0'"),
        ("thresholds", [0, float("nan"), 0], "missing or out of range"),
        ("levels", ["easy", "hard", "easy"], "distinct levels"),
        ("window_sizes", [3, 10**9], "window sizes"),
        ("words", np.zeros(0, np.uint32), "words"),
        ("format_version", 99, "upgrade verifier"),
        ("method", "cng", "is a cng model"),
    ],
)
def test_a_damaged_model_is_refused(model, tmp_path, key, value, message):
    contents = modelfile.decode(model.save(tmp_path).read_bytes()) | {key: value}
    file = write(tmp_path / "bad.npz", modelfile.encode({k: v for k, v in contents.items() if v is not None}))
    with pytest.raises(verifier.ModelError, match=message):
        load_style_change_model(file)


@settings(max_examples=25)
@given(
    st.lists(st.lists(st.text(max_size=12) | st.sampled_from([GREEK, CHINESE, "\x01", " "]), max_size=5), max_size=4)
)
def test_each_document_is_answered_as_if_alone(model, documents):
    for units, prediction in zip(documents, predict_changes(documents, "easy", model), strict=True):
        assert len(prediction.changes) == len(units[1:])
        alone = predict_changes([units], "easy", model)[0]
        assert prediction.probabilities == pytest.approx(alone.probabilities, abs=0.0011)


def test_a_blank_unit_has_the_author_before_it(model):
    first, second = predict_changes([COMMENTS], "easy", model)[0].probabilities
    units = ["", COMMENTS[0], " ", *COMMENTS[1:]]
    assert predict_changes([units], "easy", model)[0].probabilities == [0, 0, first, second]


def test_cross_validation_answers_every_document_in_order():
    documents = create_documents(45, 3)
    changes = cross_validate_style_change({"easy": [*documents, StyleChangeDocument(["One."], [])], "hard": []})
    assert (changes["easy"].pop(), changes["hard"]) == ([], [])
    assert compute_accuracy(documents, changes["easy"]) > 0.8


@pytest.mark.parametrize(
    ("changes", "message"), [([1, 1], "found 20 and 0"), ([1], "needs 2 labels"), (None, "has no labels")]
)
def test_unusable_labels_are_refused(changes, message):
    with pytest.raises(verifier.TrainingError, match=message):
        train_style_change({None: [StyleChangeDocument(COMMENTS, changes)] * 10})


def test_folds_keep_shared_units_on_one_side():
    boilerplate, (a, b, _) = NOVEL[0], COMMENTS
    documents = [[a], ["Yes."], [b], [a, b], ["Yes."], [NOVEL[1]], *[[boilerplate]] * 21]
    shared_units = find_shared_units(documents)
    assert split_folds(shared_units[:6], 2) == [[0, 3, 2], [1, 4, 5]]
    assert find_independent(shared_units, [0, 1, 6]) == [2, 4, 5, *range(7, 27)]


def test_dividing_paragraphs_keeps_each_change_at_its_boundary():
    document = split_sentences(StyleChangeDocument(["One. Two, e.g. this.", "Three? Four!", "Five."], [1, 0]))
    assert document == (["One.", "Two, e.g. this.", "Three?", "Four!", "Five."], [0, 1, 0, 0])


def test_the_level_and_the_units_choose_a_bundled_model():
    sentences = split_sentences(StyleChangeDocument(COMMENTS, [1, 1])).units
    documents = [COMMENTS, sentences, NOVEL, [GREEK, GREEK]]
    names = [prediction.model.removeprefix("style-change/") for prediction in predict_changes(documents, "hard")]
    assert names == ["pan24-hard", "pan25-hard", "general", "general"]
    assert {prediction.model for prediction in predict_changes(documents, None)} == {"style-change/general"}
    assert predict_changes([COMMENTS], "easy")[0].changes == [1, 1]


def test_a_bundled_name_fixes_the_level():
    model = load_style_change_model("pan24-easy")
    assert predict_changes([COMMENTS], "hard", model) == predict_changes([COMMENTS], "easy")
    assert [source.partition("@")[0] for source in model.sources] == ["style-change/pan24-easy", "style-change/router"]


def test_every_listed_model_loads_and_all_are_small():
    names = [name for name in cli("models", "--json").json if is_style_change_model(name)]
    assert [load_style_change_model(name).name for name in names] == names
    assert len(names) == 9
    assert not any(map(is_style_change_model, ["general", "cng/general", "missing", ROOT / "README.md", ROOT]))
    assert sum(file.stat().st_size for file in (ROOT / "models" / "style-change").iterdir()) < 12_000_000
