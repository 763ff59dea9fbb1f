import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

import verifier
from tests.support import DISPUTED, EXAMPLES, KNOWN, STRANGER
from verifier.data.reading import read_labelled
from verifier.methods.svm.classifier import SvmClassifier
from verifier.methods.svm.features import Document, compute_features, compute_measures
from verifier.text.text import Text


def test_the_seven_measures():
    # 31 characters, 7 words of 22 letters, 3 marks, 3 sentences, 2 paragraphs
    expected = [31 / 3, 7 / 3, 22 / 7, 7 / 2, 3 / 2, 3 / 7, 3 / 7]
    assert compute_measures(Text("One two go. Is it?\n\nSeven eight.")) == pytest.approx(expected)


def test_the_ten_features():
    features = compute_features(
        [Document.from_text(Text(text)) for text in KNOWN[1:]], Document.from_text(Text(DISPUTED))
    )
    measures = [compute_measures(Text(text)) for text in (*KNOWN[1:], DISPUTED)]
    assert features[:7] == pytest.approx(abs((measures[0] + measures[1]) / 2 - measures[2]))
    for n in (1, 2, 3):
        texts = [text.replace("-", "") for text in (*KNOWN[1:], DISPUTED)]
        counts = CountVectorizer(token_pattern=r"\w+", ngram_range=(n, n)).fit_transform(texts)
        assert features[6 + n] == pytest.approx(cosine_similarity(counts[0] + counts[1], counts[2])[0, 0])


@given(st.integers(0, 999))
def test_decision_values_equal_libsvms(seed):
    rng = np.random.default_rng(seed)
    rows, unseen = rng.normal(3, 5, (2, 40, 10))
    labels = rows[:, 0] + rng.normal(0, 3, 40) > np.median(rows[:, 0])
    scaler = MinMaxScaler().fit(rows)
    scaled = [(batch - scaler.data_min_) / scaler.data_range_ for batch in (rows, unseen)]
    expected = SVC(C=1, gamma=0.5, tol=0.001).fit(scaled[0], labels).decision_function(scaled[1])
    classifier = SvmClassifier.from_state(SvmClassifier.fit_uncalibrated(rows, labels).state())
    assert classifier.compute_decisions(unseen) == pytest.approx(expected, abs=1e-9)


def test_calibration_sharpens_a_good_machine_and_flattens_one_trained_on_noise():
    (corpus,) = read_labelled([EXAMPLES / "authors"], "utf-8", print)
    noise = replace(corpus, labels=tuple(np.random.default_rng(0).permutation(corpus.labels)))
    assert SvmClassifier.fit([corpus]).platt[0] > 1.5 > 1 > SvmClassifier.fit([noise]).platt[0]


def test_only_training_needs_the_extra(monkeypatch):
    with_extra = verifier.verify(KNOWN, STRANGER, method="svm")
    monkeypatch.setitem(sys.modules, "sklearn.svm", None)
    assert verifier.verify(KNOWN, STRANGER, method="svm") == with_extra
    with pytest.raises(verifier.MissingExtraError, match=r'pip install "\.\[svm\]"'):
        verifier.train(EXAMPLES / "authors", "svm")
