"""Train the model behind `segment` on spliced documents."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from verifier.arrays import Flags, Floats, Ints
from verifier.engine.segmenter import Segmenter, build_author_terms, build_segment_spans, find_peaks
from verifier.methods.changes import ChangeDetector, StyleChangeDocument
from verifier.methods.logistic import fit_logistic
from verifier.methods.protocol import Method
from verifier.text.blocks import find_layout, get_block_strings
from verifier.text.text import Text
from verifier.training.cohort.change_training import Evidence, Settings, train_detector
from verifier.training.splices import Sampler, Splice, sample_splices

SETTINGS = Settings(Evidence.SHARED_WORDS, window_sizes=(3, 7, 14), epoch_count=4, embedding_rate=0.01)
# Of continuous texts by one author. The promise is 10%, and kinds that training has not seen fare a little worse.
_FALSE_ALARM_RATE = 0.16  # of documents by one author. Half of them join several works, and those raise most alarms


class Budget(NamedTuple):
    """Documents from each kind."""

    detector_count: int = 120
    calibration_count: int = 30


class LabelledText(NamedTuple):
    text: Text
    edges: Ints  # of the hands, as indices of words
    authors: list[int]  # of each hand


def label_splice(splice: Splice) -> LabelledText:
    text = Text(splice.string, cut_from=Text("", keep_all=True))
    authors = np.array([paragraph.author for paragraph in splice.paragraphs])
    offsets = np.cumsum([0, *(len(paragraph.string) + 2 for paragraph in splice.paragraphs)])
    firsts = np.append(0, np.diff(authors).nonzero()[0] + 1)
    return LabelledText(text, text.word_spans()[0].searchsorted(offsets[[*firsts, -1]]), authors[firsts].tolist())


def train_segmenter(samplers: Sequence[Sampler], scorer: Method[Any], budget: Budget = Budget()) -> Segmenter:  # noqa: B008
    rng = np.random.default_rng(0)
    splices = list(sample_splices(samplers, budget.detector_count, rng))
    detector = train_detector({None: [build_block_document(label_splice(splice)) for splice in splices]}, SETTINGS)
    calibration_splices = list(sample_splices(samplers, budget.calibration_count, rng))
    texts = [*map(label_splice, calibration_splices)]
    have_one_author = [len(set(authors)) == 1 for _, _, authors in texts]
    peak_coefficients, first_threshold = fit_peaks(detector, scorer, texts, have_one_author)
    terms, labels = map(np.concatenate, zip(*_collect_author_examples(scorer, texts), strict=True))
    trained_on = tuple({"name": name, "texts": count} for name, count in Counter(s.kind for s in splices).items())
    return Segmenter(detector, peak_coefficients, first_threshold, _fit(terms, labels), trained_on)


def build_block_document(labelled: LabelledText) -> StyleChangeDocument:
    """An edge inside a paragraph has the label -1, since no change is answered there."""
    layout = find_layout(labelled.text)
    edges = layout.edges[1:-1]
    labels = np.where(np.isin(edges, layout.boundaries), np.isin(edges, labelled.edges), -1)
    return StyleChangeDocument(get_block_strings(labelled.text, layout), labels.tolist())


def fit_peaks(
    detector: ChangeDetector, scorer: Method[Any], texts: Sequence[LabelledText], have_one_author: Sequence[bool]
) -> tuple[Floats, float]:
    """Return the coefficients of the peaks' terms, and the threshold that few texts by one author exceed."""
    all_terms, labels = [], []
    for text, edges, _ in texts:
        peaks = find_peaks(detector, scorer, text)
        all_terms.append(peaks.terms)
        labels.append(np.isin(np.arange(len(peaks.indices)), peaks.owners[np.isin(peaks.layout.boundaries, edges)]))
    coefficients = _fit(np.concatenate(all_terms), np.concatenate(labels))
    maxima = [(terms @ coefficients).max(initial=0) for terms in compress(all_terms, have_one_author)]
    return coefficients, round(float(np.quantile(maxima, 1 - _FALSE_ALARM_RATE)), 4)


def _collect_author_examples(scorer: Method[Any], texts: Sequence[LabelledText]) -> Iterator[tuple[Floats, Flags]]:
    """Yield the terms of each true segment with each earlier author but its neighbour, and which is its own."""
    for text, edges, authors in texts:
        spans, indices_by_author = build_segment_spans(text, edges), defaultdict[int, list[int]](list)
        representations = scorer.represent(spans)
        for index, author in enumerate(authors):
            if candidates := [other for other in indices_by_author if other != authors[index - 1]]:
                pairs = [(indices_by_author[other], index) for other in candidates]
                yield build_author_terms(scorer, spans, representations, pairs), np.equal(candidates, author)
            indices_by_author[author].append(index)


def _fit(terms: Floats, labels: Flags) -> Floats:
    return fit_logistic(terms, labels, np.ones(terms.shape[1])).round(5)
