"""PAN's TF-IDF baseline as a method, so that it is evaluated with the same folds and measures."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from benchmarks.peers import fit_tfidf, tfidf_cosines
from verifier.arrays import Floats
from verifier.data.labelled import LabelledCorpus, problems_and_labels
from verifier.methods.cng.ensemble import best_threshold
from verifier.methods.logistic import logit
from verifier.methods.protocol import Comparison, Judgement, Method, Representations
from verifier.text.text import Span


@dataclass
class TfidfBaseline(Method[str]):
    """The cosine is rescaled so that the best threshold on the training data is 0.5."""

    name: ClassVar[str] = "tfidf"
    vectorizer: Any
    threshold: float = 0.5

    @classmethod
    def fit(cls, corpora: Sequence[LabelledCorpus]) -> Self:
        fitted = cls(fit_tfidf(text.string for corpus in corpora for author in corpus.authors for text in author))
        problems, labels = problems_and_labels(corpora)
        cosines = fitted._compute_cosines(Representations(fitted.represent).comparisons(problems))
        return cls(fitted.vectorizer, -best_threshold(-cosines, labels)[0])

    def represent(self, spans: Sequence[Span]) -> list[str]:
        return [span.as_text().string for span in spans]

    def compare(self, comparisons: Sequence[Comparison[str]]) -> list[Judgement]:
        scores = np.interp(self._compute_cosines(comparisons), [0, self.threshold, 1], [0, 0.5, 1])
        return [Judgement(log_odds) for log_odds in logit(scores).tolist()]

    def _compute_cosines(self, comparisons: Sequence[Comparison[str]]) -> Floats:
        problems = (("", list(known), questioned) for known, questioned, _ in comparisons)
        return np.array([cosine for _, cosine in tfidf_cosines(self.vectorizer, problems)])
