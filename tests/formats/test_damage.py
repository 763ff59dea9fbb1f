"""Damaged bytes give an answer or one of our errors, never a traceback."""

import io
import pickle
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import verifier
from tests.support import DISPUTED, KNOWN, METHODS, ROOT, cli, pair_lines, write, write_corpus
from verifier import limits
from verifier.formats import modelfile

FIXTURES = ROOT / "tests" / "fixtures"
MODELS = {method: next((FIXTURES / "format-1" / method).iterdir()) for method in METHODS}
SPLICES = st.one_of(
    st.binary(max_size=3), st.sampled_from([b'"', b"\n", b",", b"[", b"null", b"-1", b"1e999", b"\\ud800", b"{}"])
)


@st.composite
def damaged(draw, data):
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(data)))
        data = data[:at] + draw(SPLICES) + data[at + draw(st.sampled_from([0, 1, 5, len(data)])) :]
    return data


def loads_and_scores_or_is_refused(file):
    try:
        return 0 <= verifier.verify(KNOWN[0], DISPUTED, model=file).score <= 1
    except verifier.ModelError as error:
        return str(file) in str(error)


@pytest.mark.parametrize("method", METHODS)
@given(st.data())
def test_damaged_models(tmp_path_factory, method, data):
    file = write(
        tmp_path_factory.mktemp("model") / MODELS[method].name, data.draw(damaged(MODELS[method].read_bytes()))
    )
    assert loads_and_scores_or_is_refused(file)


odd_values = st.sampled_from(
    [None, -1, 0, 1e300, "x", [], [[]], [0], {}, True, np.zeros(0), np.zeros((2, 2)), np.array(["x"])]
)


@pytest.mark.parametrize("method", METHODS)
@given(st.data(), odd_values)
def test_models_with_one_wrong_field(tmp_path_factory, method, data, value):
    contents = modelfile.decode(MODELS[method].read_bytes())
    contents[data.draw(st.sampled_from(sorted(contents)))] = value
    assert loads_and_scores_or_is_refused(write(tmp_path_factory.mktemp("model") / "model", modelfile.encode(contents)))


@given(damaged("\n".join(pair_lines(2)).encode()) | damaged(b'{"id": 1, "pair": ["a", "b"]}'))
def test_damaged_pairs(tmp_path_factory, data):
    folder = tmp_path_factory.mktemp("pairs")
    status = cli("run", "-i", write(folder / "pairs.jsonl", data), "-o", folder).status
    assert (folder / "answers.jsonl").exists() == (status in (0, 1))


@given(damaged(b'{"language": "en", "genre": "x", "problems": ["A"]}'))
def test_damaged_contents(tmp_path_factory, data):
    corpus = write_corpus(tmp_path_factory.mktemp("corpus"), {"A": (KNOWN[:1], DISPUTED)})
    write(corpus / "contents.json", data)
    assert cli("run", "-i", corpus, "-o", corpus).status in (0, 1)


@given(
    damaged(b"id,same\na,Y\nb,N\n") | damaged(b'{"id": "a", "same": true, "authors": ["x", 1]}'),
    damaged(b"a 0.9\nb N 0.1\n") | damaged(b'{"id": "a", "value": 1}'),
)
def test_damaged_truth_and_answers(tmp_path_factory, truth, answers):
    folder = tmp_path_factory.mktemp("files")
    for files in ((truth, b"a 0.9"), (b"a Y\nb N", answers)):
        run = cli(
            "evaluate",
            "-t",
            write(folder / "t", files[0]),
            "-a",
            write(folder / "a", files[1]),
            "--json",
            "--bootstrap",
            2,
        )
        assert 0 <= run.json["c@1"] <= 1 if run.status == 0 else run.err.startswith("error: ")


@pytest.mark.parametrize("method", METHODS)
def test_a_truncated_model_and_a_newer_one_are_named(tmp_path, method):
    data = MODELS[method].read_bytes()
    with pytest.raises(verifier.ModelError, match="cut short"):
        verifier.load(write(tmp_path / "cut", data[: len(data) // 2]))
    with pytest.raises(verifier.ModelError, match="newer version"):
        verifier.load(write(tmp_path / "new", modelfile.encode(modelfile.decode(data) | {"format_version": 99})))


def test_a_model_cannot_run_code(tmp_path):
    class Payload:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    member = io.BytesIO()
    np.save(member, np.array([Payload()]), allow_pickle=True)
    file = write(tmp_path / "model.npz", MODELS["cohort"].read_bytes())
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("extra.npy", member.getvalue())
    for model in (file, write(tmp_path / "model.pkl", pickle.dumps(Payload()))):
        with pytest.raises(verifier.ModelError):
            verifier.load(model)
    assert not (tmp_path / "ran").exists()


def test_a_model_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 2 * MODELS["cohort"].stat().st_size)
    with pytest.raises(verifier.ModelError, match="unpacks to more than the limit"):
        verifier.load(MODELS["cohort"])
