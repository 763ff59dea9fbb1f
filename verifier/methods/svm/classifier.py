"""Ten features and an RBF support vector machine (Nikolov et al., PAN 2015)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self
from weakref import WeakKeyDictionary

import numpy as np

from verifier.arrays import Flags, Floats
from verifier.data.folds import folds
from verifier.data.labelled import LabelledCorpus, problems_and_labels
from verifier.data.screening import ScreenedProblem
from verifier.errors import MissingExtraError, TrainingError
from verifier.methods.checks import checked_array, require
from verifier.methods.logistic import balanced, fit_logistic
from verifier.methods.protocol import Comparison, Judgement, Method
from verifier.methods.svm.features import FEATURES, Document, compute_features
from verifier.text.text import Span

C, GAMMA, EPSILON = 1.0, 0.5, 0.001
_PLATT_RIDGE = 1.0
_MIN_SLOPE = 0.1  # calibration may flatten the ranking, never reverse it

# The folds train on the same problems.
_training_features: WeakKeyDictionary[ScreenedProblem, Floats] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class SvmClassifier(Method[Document]):
    name: ClassVar[str] = "svm"
    most_compared: ClassVar[int] = 150
    minimum: Floats
    span: Floats
    support_vectors: Floats
    coefficients: Floats
    intercept: float
    gamma: float = GAMMA
    platt: tuple[float, float] = (1.0, 0.0)  # the slope and the offset from decision values to log-odds

    @classmethod
    def fit(cls, corpora: Sequence[LabelledCorpus]) -> Self:
        """Fit the SVM, then Platt's slope on held-out authors if there are enough, and an equal-prior offset."""
        rows, labels = _build_training_set(corpora)
        classifier = cls.fit_uncalibrated(rows, labels)
        try:
            held_out = [
                (cls.fit_uncalibrated(*_build_training_set(train)), *_build_training_set(test))
                for train, test in folds(corpora)
            ]
        except TrainingError:
            held_out = [(classifier, rows, labels)]
        decisions = np.concatenate([fold.compute_decisions(test_rows) for fold, test_rows, _ in held_out])
        truth = np.concatenate([test_labels for _, _, test_labels in held_out])
        ridge = np.array([_PLATT_RIDGE])
        (slope_delta,) = fit_logistic(decisions[:, None], truth, ridge, decisions, balanced(truth))
        slope = max(1 + float(slope_delta), _MIN_SLOPE)
        ones = np.ones((len(labels), 1))
        (offset,) = fit_logistic(ones, labels, ridge, slope * classifier.compute_decisions(rows), balanced(labels))
        return replace(classifier, platt=(slope, float(offset)))

    @classmethod
    def fit_uncalibrated(cls, rows: Floats, labels: Flags) -> Self:
        try:
            from sklearn.svm import SVC
        except ImportError:
            raise MissingExtraError.of("training an SVM", "svm") from None
        if labels.all() or not labels.any():
            raise TrainingError("an SVM needs problems of both classes")
        minimum, span = rows.min(axis=0), np.ptp(rows, axis=0)
        span[span < 1e-9] = 1
        classifier = SVC(C=C, kernel="rbf", gamma=GAMMA, tol=EPSILON).fit((rows - minimum) / span, labels)
        return cls(
            minimum, span, classifier.support_vectors_, classifier.dual_coef_[0], float(classifier.intercept_[0])
        )

    def compute_decisions(self, rows: Floats) -> Floats:
        """Return Σ coefficient · exp(−γ |x − support vector|²) + intercept for each x of `rows`, after scaling."""
        differences = (self.support_vectors - row for row in (rows - self.minimum) / self.span)
        sums = [
            np.exp(-self.gamma * np.vecdot(difference, difference)) @ self.coefficients for difference in differences
        ]
        return np.array([total + self.intercept for total in sums])

    def represent(self, spans: Sequence[Span]) -> list[Document]:
        return [Document.from_text(span.as_text()) for span in spans]

    def compare(self, comparisons: Sequence[Comparison[Document]]) -> list[Judgement]:
        slope, offset = self.platt
        decisions = self.compute_decisions(
            np.array([compute_features(known, questioned) for known, questioned, _ in comparisons])
        )
        return [Judgement(log_odds) for log_odds in (slope * decisions + offset).tolist()]

    def state(self) -> dict[str, Any]:
        return {
            "features": FEATURES,
            "minimum": self.minimum.tolist(),
            "span": self.span.tolist(),
            "support_vectors": self.support_vectors.tolist(),
            "coefficients": self.coefficients.tolist(),
            "intercept": self.intercept,
            "gamma": self.gamma,
            "platt": self.platt,
        }

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> Self:
        vector_count, feature_count = len(state["coefficients"]), len(FEATURES)
        intercept, gamma, slope, offset = checked_array([state["intercept"], state["gamma"], *state["platt"]], 4)
        span = checked_array(state["span"], feature_count)
        require(span.min() >= 1e-9 and gamma > 0, "a scale is not positive")
        return cls(
            checked_array(state["minimum"], feature_count),
            span,
            checked_array(state["support_vectors"], vector_count, feature_count),
            checked_array(state["coefficients"], vector_count),
            intercept,
            gamma,
            (slope, offset),
        )


def _build_training_set(corpora: Sequence[LabelledCorpus]) -> tuple[Floats, Flags]:
    problems, labels = problems_and_labels(corpora)
    for problem in problems:
        if problem not in _training_features:
            known = [Document.from_text(text) for text in problem.known]
            _training_features[problem] = compute_features(known, Document.from_text(problem.questioned))
    rows = np.array([_training_features[problem] for problem in problems]).reshape(-1, len(FEATURES))
    return rows, labels
