"""Training and cross-validation on texts in memory, with our methods and with a user's own."""

import math
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pandas
import pytest

import verifier
from tests.support import DISPUTED, EXAMPLES, KNOWN, METHODS, OTHERS, VOICES, cli, remix
from verifier import InputError, Judgement, ModelError, OutputError, Problem, TrainingError
from verifier.evaluate import auc

TEXTS = [[remix(OTHERS[2 * author], 10 * author + n, 60) for n in range(4)] for author in range(10)]
LABELLED = [(own[0], own[1], True) for own in TEXTS] + [(TEXTS[a][2], TEXTS[a - 1][3], False) for a in range(10)]
THREE = {name: [remix(" ".join(VOICES[name]), n, 150) for n in range(12)] for name in list(VOICES)[:3]}


class Overlap(verifier.Method):
    """Fails if it is asked about a text that it was trained on, or is trained twice."""

    name = "overlap"

    def __init__(self, middle=0.2):
        self.middle, self.seen = middle, []

    def represent(self, spans):
        return [span.as_text().string for span in spans]

    def compare(self, comparisons):
        assert not {text for each in comparisons for text in (*each.known, each.questioned)} & {*self.seen}
        words = [({*each.known[0].split()}, {*each.questioned.split()}) for each in comparisons]
        return [Judgement(20 * (len(a & b) / len(a | b) - self.middle)) for a, b in words]

    def fit(self, corpora):
        assert not self.seen
        self.seen += [text.string for corpus in corpora for author in corpus.authors for text in author]
        self.seen += [text.string for corpus in corpora for problem in corpus.problems for text in problem.sources]
        return self


class Saved(Overlap):
    name = "saved"

    def state(self):
        return {"middle": self.middle}

    @classmethod
    def from_state(cls, state):
        return cls(state["middle"])


def test_the_command_gives_what_the_function_gives_for_texts_in_memory():
    found = verifier.crossval(VOICES, "cng", bootstrap=50)
    shown = cli("crossval", "-i", EXAMPLES / "authors", "--method", "cng", "--json", "--bootstrap", 50).json
    assert [each["score"] for each in shown["answers"]] == found.scores
    assert (shown["auc"], shown["intervals"]["auc"]) == (auc(found.truth, found.scores), list(found.intervals["auc"]))
    assert (shown["groups"], shown["signature"]) == (len(VOICES), found.signature)


def test_each_score_names_its_texts_and_authors():
    rows = [(f"{author}-{n}", author, text) for author, texts in VOICES.items() for n, text in enumerate(texts)]
    text_of = {id: text for id, _, text in rows}
    found = verifier.crossval(pandas.DataFrame(rows, columns=["id", "author", "text"]), Overlap)
    folds = {}
    for answer in found.answers:
        assert {id.split("-")[0] for id in answer.known} == {answer.known_author}
        assert answer.questioned.startswith(answer.questioned_author)
        assert answer.same == (answer.known_author == answer.questioned_author)
        for author in (answer.known_author, answer.questioned_author):
            assert folds.setdefault(author, answer.fold) == answer.fold
        result = verifier.verify(map(text_of.get, answer.known), text_of[answer.questioned], method=Overlap())
        assert (result.score, result.log_odds) == (answer.score, answer.log_odds)
    assert "40 problems in 2 folds, with authors kept apart." in (
        repr(found),
        ElementTree.fromstring(found._repr_html_())[0].text,
    )


@pytest.mark.parametrize(
    "labelled",
    [
        iter(LABELLED[::-1]),
        [(Problem(known, questioned), int(same)) for known, questioned, same in LABELLED],
        pandas.DataFrame(LABELLED, columns=["known", "questioned", "same"]).iloc[:, ::-1],
        pandas.DataFrame(LABELLED, columns=["left", "right", "y"]),
        np.array(LABELLED),
        [{"pair": pair, "label": "YN"[not same]} for *pair, same in LABELLED],
    ],
    ids=lambda labelled: type(labelled).__name__,
)
def test_labelled_problems_in_any_form_train_one_model(labelled):
    assert verifier.train(labelled, "cng").digest == verifier.train(LABELLED, "cng").digest


def test_labelled_problems_keep_their_ids():
    found = verifier.crossval([(Problem(k, q, f"p{n}"), same) for n, (k, q, same) in enumerate(LABELLED)], Overlap)
    assert {answer.id for answer in found.answers if answer.same} == {f"p{n}" for n in range(10)}
    assert all(answer.questioned == f"{answer.id}/unknown" for answer in found.answers if answer.id)


@pytest.mark.parametrize(
    ("labelled", "cause"),
    [
        ([*LABELLED, (KNOWN, DISPUTED, math.nan)], "row 21: the label"),
        ([Problem(KNOWN, DISPUTED)], "needs its label"),
        ([], "nothing to train on"),
    ],
    ids=["gap", "none", "empty"],
)
def test_missing_labels_are_refused(labelled, cause):
    with pytest.raises(InputError, match=cause):
        verifier.crossval(labelled, "cng")


@pytest.mark.parametrize("method", [*METHODS, Overlap])
def test_three_authors_are_cross_validated_by_text_and_train_a_model_without_a_record(method):
    with pytest.warns(UserWarning, match="only texts were kept apart"):
        found = verifier.crossval(THREE, method)
    assert (found.kept_apart, len(found.answers), found.figures["auc"] > 0.8) == ("texts", 72, True)
    with pytest.warns(UserWarning, match="no cross-validated figures"):
        model = verifier.train(THREE, method)
    new = [remix(" ".join(VOICES[name]), 100 + n, 150) for name in THREE for n in (0, 1)]
    pairs = list(combinations(range(6), 2))
    scores = [result.score for result in model.score((new[a], new[b]) for a, b in pairs)]
    assert (model.validation, auc([a // 2 == b // 2 for a, b in pairs], scores) > 0.8) == (None, True)


def test_too_few_texts_for_either_way_say_what_is_needed():
    with pytest.raises(TrainingError, match="or two authors with 4"):
        verifier.crossval({name: texts[:3] for name, texts in THREE.items()}, "cng")


def test_an_own_method_is_trained_as_a_copy_and_gets_cleaned_text():
    method = Overlap()
    model = verifier.train(VOICES, method, exclude=VOICES["chatty"][0].split("\n\n")[0])
    assert (method.seen, model.method, model.validation.figures["auc"] > 0.6) == ([], "overlap", True)
    assert not any(VOICES["chatty"][0][:40] in text for text in model.scorer.seen)
    assert len({*model.scorer.seen}) == len(OTHERS)
    assert "collection@unsaved" in verifier.Verifier(model=model).signature([model.name])


def test_an_own_model_opens_only_with_its_class(tmp_path):
    with pytest.raises(OutputError, match="cannot be saved"):
        verifier.train(VOICES, Overlap).save(tmp_path)
    model = verifier.train(VOICES, Saved(middle=0.1))
    model.save(tmp_path)
    assert verifier.load(tmp_path, Saved).score([(KNOWN, DISPUTED)]) == model.score([(KNOWN, DISPUTED)])
    for other in (None, Overlap):
        with pytest.raises(ModelError, match="saved"):
            verifier.load(tmp_path, other)


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"name": "cng"}, "a `name` of its own"),
        ({"fit": lambda *_: None}, "must return the trained method"),
        ({"compare": lambda _, comparisons: [0.3] * len(comparisons)}, "one Judgement for each"),
        ({"compare": lambda *_: []}, "one Judgement for each"),
        ({"compare": lambda _, comparisons: [Judgement(math.nan)] * len(comparisons)}, "not finite"),
    ],
)
def test_a_method_that_breaks_the_protocol_is_told_how(members, cause):
    for work in (verifier.train, verifier.crossval):
        with pytest.raises(verifier.VerifierError, match=cause):
            work(VOICES, type("Broken", (Overlap,), members)())


def test_a_function_is_no_method():
    with pytest.raises(InputError, match=r"or a verifier\.Method"):
        verifier.Verifier(method=len)
