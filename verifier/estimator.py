"""A scikit-learn classifier over pairs of texts, and folds that keep both authors of a pair out of training."""

from collections.abc import Iterator
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from verifier.api import Location, Model, Problems, Verifier
from verifier.arrays import Floats, Ints
from verifier.data.exclusions import Exclusions, cleaning_for
from verifier.data.folds import FOLDS, assign_parts
from verifier.data.reading import read_labelled
from verifier.errors import InputError, MissingExtraError, TrainingError, warn_in_python
from verifier.evaluate.authors import linked_authors
from verifier.formats.corpora.collection import Collection
from verifier.formats.corpora.problem_rows import read_problems, same_author
from verifier.formats.files import DEFAULT_ENCODING
from verifier.methods import DEFAULT_METHOD
from verifier.methods.own import MethodChoice
from verifier.problem import UNDECIDED, Problem
from verifier.training.train import train_model

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.model_selection import BaseCrossValidator
    from sklearn.utils.multiclass import type_of_target
    from sklearn.utils.validation import check_is_fitted, column_or_1d
except ImportError:
    raise MissingExtraError.of("verifier.estimator", "sklearn") from None


class SingleClassError(TrainingError, ValueError):
    """y has only one class. scikit-learn expects a ValueError."""


class PairClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Each row of X is a problem, as `Verifier.score` takes them, and y says whether it is same-author.

    With `train=False`, `fit` learns nothing, and `model` or a bundled one answers. `same_label` is the
    value of y that means same-author; it is needed unless the labels are such as True, 1 or "Y". The rest is as for
    `Verifier`.
    """

    def __init__(
        self,
        method: MethodChoice | None = None,
        *,
        train: bool = True,
        model: Model | Location | None = None,
        background: Collection | None = None,
        exclude: Exclusions = (),
        keep_all: bool = False,
        same_label: object = None,
    ) -> None:
        self.method = method
        self.train = train
        self.model = model
        self.background = background
        self.exclude = exclude
        self.keep_all = keep_all
        self.same_label = same_label

    def fit(self, X: Problems, y: Any) -> Self:
        problems, targets = _read_problems_and_targets(X, y)
        classes = _find_classes(targets)
        labels = _decode_labels(targets, self.same_label)
        if self.train and self.model is not None:
            raise InputError("a model that is given is not trained again; set train=False")
        if len(set(labels)) < 2:
            raise SingleClassError("y has one class; expected both same-author and different-author labels")
        model: Any = self.model
        if self.train:
            cleaning = cleaning_for(self.exclude, self.keep_all, DEFAULT_ENCODING)
            corpora = read_labelled(
                [list(zip(problems, labels, strict=True))], DEFAULT_ENCODING, warn_in_python, cleaning
            )
            model = train_model(corpora, self.method or DEFAULT_METHOD, warn_in_python, validate=False)
        self.verifier_ = Verifier(self.method, model, self.background, exclude=self.exclude, keep_all=self.keep_all)
        self.classes_ = classes
        self._same_index = classes.tolist().index(targets[labels.index(True)])
        return self

    def predict_proba(self, X: Problems) -> Floats:
        """Return one column for each element of `classes_`, which is sorted. The same-author column is the score."""
        check_is_fitted(self)
        scores = np.array([result.score for result in self.verifier_.score(read_problems(X))])
        return np.stack([1 - scores, scores] if self._same_index else [scores, 1 - scores], axis=1)

    def predict(self, X: Problems) -> Any:
        """Same-author for any score above 0.5."""
        is_same = self.predict_proba(X)[:, self._same_index] > UNDECIDED
        return self.classes_[np.where(is_same, self._same_index, 1 - self._same_index)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False  # X is a sequence of problems, not a matrix of numeric features
        tags.input_tags.string = tags.input_tags.dict = True
        tags.classifier_tags.multi_class = False
        return tags


class AuthorKFold(BaseCrossValidator):  # type: ignore[misc]
    """Splits the authors. A pair whose authors fall in two folds is trained on in the others, and is never tested.

    `groups` holds each pair's known author, or its two authors. Identical texts and same-author labels link more.
    `same_label` is as for PairClassifier.
    """

    __metadata_request__split: ClassVar = {"groups": True}  # with metadata routing, `groups` is requested by default

    def __init__(self, n_splits: int = FOLDS, *, same_label: object = None) -> None:
        if n_splits < 2:
            raise InputError("n_splits must be at least 2")
        self.n_splits = n_splits
        self.same_label = same_label

    def get_n_splits(self, X: object = None, y: object = None, groups: object = None) -> int:
        return self.n_splits

    def split(self, X: Problems, y: Any, groups: Any = None) -> Iterator[tuple[Ints, Ints]]:
        problems, targets = _read_problems_and_targets(X, y)
        labels = _decode_labels(targets, self.same_label)
        names = np.empty((len(labels), 0)) if groups is None else np.asarray(groups, object)
        if len(names) != len(labels) or names.size > 2 * len(labels):
            raise InputError("groups must hold one author, or two, for each pair")
        authors = linked_authors(
            labels, names.reshape(len(labels), names.size // len(labels)).tolist(), enumerate(problems)
        )
        parts = np.array(assign_parts(int(authors.max()) + 1, authors.tolist(), self.n_splits))[authors]
        splits = [
            ((parts != part).all(1).nonzero()[0], (parts == part).all(1).nonzero()[0]) for part in range(self.n_splits)
        ]
        if any(len({labels[row] for row in rows}) < 2 for split in splits for rows in split):
            raise TrainingError(
                f"with authors kept apart, {self.n_splits} folds cannot all hold both classes; ask for fewer"
            )
        return iter(splits)


def _read_problems_and_targets(X: Problems, y: Any) -> tuple[list[Problem], NDArray[Any]]:
    """Return the problems of X, and y as a one-dimensional array of the same length."""
    if y is None:
        raise InputError("this estimator requires y to be passed, but the target y is None")
    problems, shape = list(read_problems(X)), np.asarray(y).shape
    if not problems or shape not in ((len(problems),), (len(problems), 1)):
        raise InputError(f"y must hold one label for each row of X; got shape {shape} for {len(problems)} rows")
    return problems, column_or_1d(y, warn=True)


def _find_classes(targets: NDArray[Any]) -> NDArray[Any]:
    """Return the sorted distinct values of `targets`, of which there may be at most two."""
    try:
        classes = np.unique(targets)
    except TypeError:
        raise InputError("the labels in y must be of one type, with none missing") from None
    if len(classes) > 2:
        raise InputError(
            f"Only binary classification is supported. y is {type_of_target(classes.tolist())}, "
            f"with {len(classes)} distinct labels such as {classes[:3].tolist()}"
        )
    return classes


def _decode_labels(targets: NDArray[Any], same_label: object) -> list[bool]:
    """Return whether each target means same-author. Without `same_label`, that is never guessed from their order."""
    values = targets.tolist()
    if same_label is None:
        try:
            return [same_author(value, number) for number, value in enumerate(values, 1)]
        except InputError as error:
            raise InputError(f"{error}. For other labels, set same_label") from None
    if same_label not in values:
        raise InputError(f"same_label={same_label!r} does not occur in y")
    return [value == same_label for value in values]
