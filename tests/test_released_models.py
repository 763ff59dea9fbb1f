"""Models that users trained with a release go on working."""

import hashlib
import json

import numpy as np
import pytest

import verifier
from tests.fixtures import writers
from tests.support import EXAMPLES, METHODS, ROOT, write
from verifier.evaluate import final_score
from verifier.formats import modelfile
from verifier.methods.cohort.features import KEY_EDGES, VIEWS, count_features
from verifier.methods.cohort.slots import SLOT_BITS, SLOT_EDGES, count_slots
from verifier.text.text import Text

SCRIPTS = ROOT / "tests" / "fixtures" / "format-1-scripts"


@pytest.mark.parametrize("method", ["cng", "svm"])
def test_format_1_scores_on_the_examples(method):
    folder = SCRIPTS.with_name("format-1")
    expected = json.loads((folder / "scores.json").read_text("utf-8"))[method]
    assert [result.score for result in verifier.load(folder / method).score(EXAMPLES / "corpus")] == expected


@pytest.mark.parametrize("method", ["cng", "svm"])
def test_format_1_scores_in_several_scripts(method):
    problems = [problem[:2] for problem in writers.problems(10).values()]
    expected = json.loads((SCRIPTS / "scores.json").read_text("utf-8"))[method]
    assert [result.score for result in verifier.load(SCRIPTS / method).score(problems)] == expected


@pytest.mark.parametrize(
    "folder", [SCRIPTS, *map(SCRIPTS.with_name, ("format-1", "format-2"))], ids=lambda folder: folder.name
)
def test_an_earlier_cohort_model_keeps_its_texts_its_description_and_its_skill(folder, tmp_path):
    saved, model = modelfile.decode(modelfile.read(folder / "cohort" / "model.npz")), verifier.load(folder / "cohort")
    again = modelfile.decode(modelfile.read(model.save(tmp_path)))
    kept = [name for name in saved if name.endswith(("roots", "authors", "tokens", "hashes", "texts", "sizes"))]
    assert len(kept) == 7 * len(saved["cohorts"])
    assert all(np.array_equal(saved[name], again[name]) for name in kept)
    assert all(saved[key] == again[key] for key in ("name", "language", "genre", "trained_on", "cross_validation"))

    problems, truth = EXAMPLES / "corpus", [True, False] * 4
    if folder.name != "format-1":
        *sides, truth = zip(*writers.problems(10).values(), strict=True)
        problems = list(zip(*sides, strict=True))
    results, before = model.score(problems), json.loads((folder / "scores.json").read_text("utf-8"))["cohort"]
    assert final_score(truth, [result.score for result in results]) >= final_score(truth, before) - 0.04
    assert results == verifier.load(tmp_path).score(problems)


@pytest.mark.parametrize(("version", "method"), [(2, "cng"), (2, "svm"), (3, "cohort")])
def test_later_formats_score_as_they_did_in_several_scripts(version, method):
    folder, problems = (
        SCRIPTS.with_name(f"format-{version}"),
        [problem[:2] for problem in writers.problems(10).values()],
    )
    expected = json.loads((folder / "scores.json").read_text("utf-8"))[method]
    assert [result.score for result in verifier.load(folder / method).score(problems)] == expected


def compute_digests(names, arrays):
    return {
        name: hashlib.sha256(json.dumps(array.tolist()).encode()).hexdigest()[:12]
        for name, array in zip(names, arrays, strict=True)
    }


def compute_key_digests(language):
    keys, counts, _ = next(count_features([[Text(writers.text(language, 2, 0)).whole]]))
    return compute_digests(
        [view.name for view in VIEWS], np.split(np.column_stack([keys, counts]), keys.searchsorted(KEY_EDGES[1:-1]))
    )


@pytest.mark.parametrize("language", writers.SOURCES)
def test_texts_hash_to_the_slots_that_saved_models_hold(language):
    counts = count_slots(Text(writers.text(language, 2, 0)).whole, has_layout=True)
    expected = json.loads((SCRIPTS / "slots.json").read_text("utf-8"))[language]
    assert compute_digests(SLOT_BITS, np.split(counts, SLOT_EDGES[1:-1])) == expected


@pytest.mark.parametrize("language", writers.SOURCES)
def test_texts_hash_to_the_keys_that_saved_metrics_hold(language):
    expected = json.loads((SCRIPTS.with_name("format-3") / "keys.json").read_text("utf-8"))[language]
    assert compute_key_digests(language) == expected


@pytest.mark.parametrize("method", METHODS)
def test_a_model_without_a_format_version_is_refused(method, tmp_path):
    contents = modelfile.decode(modelfile.read(modelfile.locate(SCRIPTS / method)))
    del contents["format_version"]
    with pytest.raises(verifier.ModelError, match="lacks 'format_version'"):
        verifier.load(write(tmp_path / "model", modelfile.encode(contents)))


def test_the_signature_names_the_general_model_that_a_model_leans_on():
    signature = verifier.Verifier(model=SCRIPTS / "cohort").signature(["scripts"])
    assert f",general@{verifier.load('general').digest}|" in signature
