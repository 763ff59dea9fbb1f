import pickle
import sys

import numpy as np
import pandas
import pytest
from sklearn import config_context
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import get_scorer
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_score, cross_validate
from sklearn.utils import get_tags
from sklearn.utils.estimator_checks import estimator_checks_generator

import verifier
import verifier.evaluate
from tests.support import OTHERS, remix
from verifier.estimator import AuthorKFold, PairClassifier

TEXTS = [[remix(OTHERS[author], 10 * author + n, 60) for n in range(6)] for author in range(12)]
GROUPS = np.array([(a, b) for a in range(12) for b in (a, a ^ 1, (a + 2) % 12)])
X = np.array([(TEXTS[a][n % 3], TEXTS[b][3 + n % 3]) for n, (a, b) in enumerate(GROUPS)], object)
y = GROUPS[:, 0] == GROUPS[:, 1]


@pytest.mark.parametrize("method", ["cohort", "cng"])
def test_cross_val_score_with_groups(method):
    frame = pandas.DataFrame(X, columns=["known", "questioned"])
    options = {"groups": GROUPS[:, 0], "cv": GroupKFold(2), "scoring": "roc_auc", "error_score": "raise"}
    assert cross_val_score(PairClassifier(method), frame, y, **options).min() > 0.8


def test_it_scores_as_the_model_that_train_gives_and_survives_pickling():
    labels = np.where(y, "Y", "N")
    fitted = pickle.loads(pickle.dumps(clone(PairClassifier("cng")).fit(X, labels)))
    pairs = [*X, ("too", "short")]
    scores = [result.score for result in verifier.train(np.c_[X, y], "cng").score(pairs)]
    assert fitted.predict_proba(pairs).tolist() == [[1 - score, score] for score in scores]
    assert fitted.predict(pairs).tolist() == ["Y" if score > 0.5 else "N" for score in scores]


@pytest.mark.parametrize(
    ("same", "different", "same_label"), [("Y", "N", None), ("True", "false", None), ("match", "other", "match")]
)
def test_classes_are_sorted_and_the_columns_match(same, different, same_label):
    labels = np.where(y, same, different)
    fitted = PairClassifier("cng", train=False, same_label=same_label).fit(X, labels)
    pairs = [*X, ("too", "short")]
    scores = [result.score for result in verifier.Verifier("cng").score(pairs)]
    assert fitted.classes_.tolist() == sorted([same, different])
    assert fitted.predict_proba(pairs)[:, sorted([same, different]).index(same)].tolist() == scores
    assert fitted.predict(pairs).tolist() == [same if score > 0.5 else different for score in scores]
    assert get_scorer("roc_auc")(fitted, X, labels) == pytest.approx(verifier.evaluate.auc(y, scores[:-1]))


def test_metadata_routing_passes_groups_to_the_splitter():
    classifier, splitter = PairClassifier("cng", train=False), AuthorKFold(3)
    with config_context(enable_metadata_routing=True):
        results = cross_validate(classifier, X, y, cv=splitter, params={"groups": GROUPS}, return_indices=True)
        search = GridSearchCV(classifier.set_score_request(sample_weight=True), {"keep_all": [True]}, cv=splitter)
        search.fit(X, y, groups=GROUPS, sample_weight=np.ones(len(y)))
    expected = [test.tolist() for _, test in splitter.split(X, y, GROUPS)]
    assert [test.tolist() for test in results["indices"]["test"]] == expected
    assert expected != [test.tolist() for _, test in splitter.split(X, y)]
    assert search.best_score_ == pytest.approx(results["test_score"].mean())


def test_tags():
    tags = get_tags(PairClassifier())
    assert (tags.estimator_type, tags.input_tags.string, tags.classifier_tags.multi_class) == (
        "classifier",
        True,
        False,
    )


class LengthMethod(verifier.Method):
    """A method that costs nothing, and whose score depends on the questioned text."""

    name = "length"

    def represent(self, spans):
        return [span.stop for span in spans]

    def compare(self, comparisons):
        return [verifier.Judgement(each.questioned % 5 - 2.5) for each in comparisons]

    def fit(self, corpora):
        return self


class NumericPairClassifier(PairClassifier):
    """scikit-learn's checks supply numeric X and arbitrary labels. This turns each row into a pair of texts."""

    def fit(self, X, y):
        parameters = self.get_params()
        self.set_params(
            method=LengthMethod(), same_label=None if y is None else max(np.ravel(np.asarray(y)), default=None)
        )
        try:
            return super().fit(self._make_pairs(X), y)
        finally:
            self.set_params(**parameters)

    def predict_proba(self, X):
        return super().predict_proba(self._make_pairs(X))

    def _make_pairs(self, X):
        return [(TEXTS[0][0], TEXTS[1][round(abs(float(np.sum(row))) * 10) % 6]) for row in np.asarray(X)]

    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = tags.classifier_tags.poor_score = tags.no_validation = True
        return tags


# These, and those that `no_validation` turns off, concern the validation of a matrix of numeric features.
INAPPLICABLE_CHECKS = {
    "check_array_api_input",
    "check_estimator_sparse_array",
    "check_estimator_sparse_matrix",
    "check_estimator_sparse_tag",
}
CHECKS = [
    pytest.param(estimator, check, id=check.func.__name__)
    for estimator, check in estimator_checks_generator(NumericPairClassifier(train=False, keep_all=True))
    if check.func.__name__ not in INAPPLICABLE_CHECKS
]


@pytest.mark.parametrize(("estimator", "check"), CHECKS)
def test_scikit_learn_check(estimator, check):
    check(estimator)


def test_without_training_a_bundled_model_answers():
    fitted = pickle.loads(pickle.dumps(PairClassifier(train=False).fit(X, y)))
    assert fitted.predict_proba(X)[:, 1].tolist() == [result.score for result in verifier.Verifier().score(X)]


def test_a_grid_search_over_authors_kept_apart():
    search = GridSearchCV(PairClassifier("cng"), {"train": [True, False]}, cv=AuthorKFold(2), error_score="raise")
    assert search.set_params(scoring="roc_auc").fit(X.tolist(), y, groups=GROUPS).best_score_ > 0.8


@pytest.mark.parametrize("groups", [GROUPS, GROUPS.astype(str).tolist(), pandas.DataFrame(GROUPS)])
def test_no_author_is_on_both_sides(groups):
    splits = list(AuthorKFold(3).split(X, y, groups))
    assert [{*GROUPS[train].flat} & {*GROUPS[test].flat} for train, test in splits] == [set()] * 3
    assert sorted(row for _, test in splits for row in test if y[row]) == y.nonzero()[0].tolist()


def test_without_groups_no_text_is_on_both_sides():
    shared = np.array([(TEXTS[a][0], TEXTS[b][1]) for a, b in GROUPS], object)
    assert [{*shared[train].flat} & {*shared[test].flat} for train, test in AuthorKFold(2).split(shared, y)] == [
        set()
    ] * 2


@pytest.mark.parametrize(
    ("work", "error"),
    [
        (lambda: PairClassifier().predict(X), NotFittedError),
        (lambda: PairClassifier().fit(X, y[1:]), verifier.InputError),
        (lambda: PairClassifier().fit(X, y * 2), verifier.InputError),
        (lambda: PairClassifier(train=False).fit(X, y | True), verifier.TrainingError),
        (lambda: PairClassifier(train=False).fit(X, ["Y", "yes", *["N"] * (len(y) - 2)]), verifier.InputError),
        (lambda: PairClassifier(train=False).fit(X, np.where(y, "match", "other")), verifier.InputError),
        (lambda: PairClassifier(train=False).fit(X, [None, *y[1:]]), verifier.InputError),
        (lambda: PairClassifier(train=False, same_label="Y").fit(X, y), verifier.InputError),
        (lambda: PairClassifier(model="general").fit(X, y), verifier.InputError),
        (lambda: AuthorKFold(12).split(X, y, GROUPS), verifier.TrainingError),
        (lambda: AuthorKFold().split(X, y, GROUPS[1:]), verifier.InputError),
    ],
)
def test_misuse(work, error):
    with pytest.raises(error):
        work()


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn.base", None)
    monkeypatch.delitem(sys.modules, "verifier.estimator")
    with pytest.raises(verifier.MissingExtraError, match=r"\[sklearn\]"):
        __import__("verifier.estimator")
