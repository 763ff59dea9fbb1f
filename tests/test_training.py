import json
import shutil
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

import verifier
from tests.support import DISPUTED, EXAMPLES, KNOWN, METHODS, OTHERS, STRANGER, VOICES, cli, remix, write
from verifier import Problem, limits
from verifier.data.folds import folds
from verifier.data.labelled import LabelledCorpus
from verifier.data.reading import read_labelled

TEXTS = [[remix(OTHERS[author], 10 * author + n, 50) for n in range(4)] for author in range(10)]
picks = st.tuples(st.integers(0, 9), st.integers(0, 9), st.permutations(range(4)))


def strings(corpora):
    in_cases = {text.string for corpus in corpora for case in corpus.problems for text in case.sources}
    return in_cases | {text.string for corpus in corpora for author in corpus.authors for text in author}


@given(st.lists(picks, max_size=20))
def test_no_author_and_no_text_is_on_both_sides_of_a_fold(picks):
    problems = [(Problem(texts[:3], texts[3]), True) for texts in TEXTS]
    problems += [(Problem(TEXTS[a][order[0]], TEXTS[b][order[1]]), a == b) for a, b, order in picks]
    corpora = [LabelledCorpus.from_problems("a", problems), LabelledCorpus.from_authors("b", TEXTS[3:])]
    author_of = {text: author for author, texts in enumerate(TEXTS) for text in texts}
    same_author_cases = 0
    for training, held_out in folds(corpora):
        assert {author_of[text] for text in strings(training)}.isdisjoint(author_of[text] for text in strings(held_out))
        for part in held_out:
            for case, same in zip(part.problems, part.labels, strict=True):
                assert (author_of[case.known[0].string] == author_of[case.questioned.string]) == same
        same_author_cases += sum(held_out[0].labels)
    assert same_author_cases == sum(same for _, same in problems)


def test_known_texts_that_are_short_alone_stay_on_one_side_too():
    notes = [[remix(texts[0], n, 20) for n in range(4)] for texts in TEXTS]
    problems = [(Problem(notes[a], TEXTS[b][int(a == b)]), a == b) for a in range(10) for b in (a, (a + 3) % 10)]
    for training, held_out in folds([LabelledCorpus.from_problems("", problems)]):
        assert strings(held_out)
        assert strings(training).isdisjoint(strings(held_out))


def test_author_folders_given_twice_or_with_a_misleading_file_name(tmp_path):
    authors = shutil.copytree(EXAMPLES / "authors", tmp_path / "authors")
    (authors / "chatty" / "1.txt").rename(authors / "chatty" / "unknown-soldier.txt")
    run = cli("crossval", "-i", authors, "-i", EXAMPLES / "authors", "--method", "cng", "--json")
    assert (run.json["problems"], "repeats an earlier corpus" in run.err) == (40, True)


@pytest.mark.parametrize("method", METHODS)
def test_a_model_is_the_same_every_time_and_survives_saving(method, tmp_path):
    model = verifier.train(EXAMPLES / "authors", method)
    run = cli("train", "-i", EXAMPLES / "authors", "-o", tmp_path / "cli", "--method", method)
    file = model.save(tmp_path / "api")
    assert file.read_bytes() == (tmp_path / "cli" / file.name).read_bytes()
    loaded, problems = verifier.load(tmp_path / "api"), [(KNOWN, DISPUTED), (VOICES["chatty"], STRANGER)]
    assert (loaded.score(problems), loaded.digest) == (model.score(problems), model.digest)
    figures = cli("crossval", "-i", EXAMPLES / "authors", "--method", method, "--json").json
    assert loaded.validation.figures["auc"] == pytest.approx(figures["auc"], abs=1e-4)
    assert f"auc {loaded.validation.figures['auc']:.3f}" in run.out
    assert figures["auc"] > 0.6


def test_training_from_pairs(tmp_path):
    pairs = [(TEXTS[a][0], TEXTS[a][1], True) for a in range(10)] + [
        (TEXTS[a][2], TEXTS[a - 1][3], False) for a in range(10)
    ]
    write(tmp_path / "pairs.jsonl", "\n".join(json.dumps({"id": n, "pair": pair[:2]}) for n, pair in enumerate(pairs)))
    write(tmp_path / "truth.jsonl", "\n".join(json.dumps({"id": n, "same": pair[2]}) for n, pair in enumerate(pairs)))
    model = verifier.train(tmp_path / "pairs.jsonl")
    assert (model.trained_on[0]["problems"], model.trained_on[0]["texts"], model.language) == (20, 40, "english")


def test_a_corpus_past_the_limit_is_sampled(monkeypatch):
    monkeypatch.setattr(limits, "TRAINING_PROBLEMS", 7)
    with pytest.warns(UserWarning, match="a sample of 7 of its 8 problems"):
        (corpus,) = read_labelled([EXAMPLES / "corpus"], "utf-8", warnings.warn)
    assert len(corpus.problems) == 7


def test_too_little_data_says_how_much_is_needed(tmp_path):
    shutil.copytree(EXAMPLES / "authors", tmp_path / "few", ignore=shutil.ignore_patterns("4.txt"))
    run = cli("train", "-i", tmp_path / "few", "-o", tmp_path / "model")
    assert (run.status, "needs 20 texts" in run.err, "found 15" in run.err) == (2, True, True)
    assert not (tmp_path / "model").exists()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("label", ["Y", "N"])
def test_labels_of_one_class_are_refused_and_the_earlier_model_stays(method, label, tmp_path):
    corpus = shutil.copytree(EXAMPLES / "corpus", tmp_path / "corpus")
    write(corpus / "truth.txt", "".join(f"EX00{n} {label}\n" for n in range(1, 9)))
    earlier = write(tmp_path / "model" / "model.json", '{ "format_version": 1, "method": "cng" }')
    run = cli("train", "-i", corpus, "-o", earlier.parent, "--method", method)
    assert (run.status, "both classes" in run.err, "cng" in earlier.read_text("utf-8")) == (2, True, True)


def test_training_again_replaces_the_model_of_another_method(tmp_path):
    for method in ("cng", "cohort"):
        cli("train", "-i", EXAMPLES / "authors", "-o", tmp_path, "--method", method)
    assert verifier.load(tmp_path).method == "cohort"
