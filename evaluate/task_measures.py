"""The official measures of PAN's style-change, attribution and clustering tasks."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from operator import itemgetter
from statistics import fmean

import numpy as np

from verifier.arrays import Floats

type Measures = dict[str, float | None]  # None where a measure is undefined


def count_boundaries(truth: Sequence[int], changes: Sequence[int]) -> Floats:
    """Return the confusion matrix of one document: true class × predicted class."""
    cells = 2 * np.array(truth, int) + np.array(changes, int)
    return np.bincount(cells, minlength=4).reshape(2, 2).astype(float)


def compute_change_f1(confusion: Floats) -> float:
    """Return the mean over both classes of 2 TP / (2 TP + FP + FN), which is 0 for a class that never occurs."""
    denominators = confusion.sum(axis=0) + confusion.sum(axis=1)
    return float(np.mean(2 * confusion.diagonal() / np.maximum(denominators, 1)))


def measure_attribution(truth: Mapping[str, str | None], answers: Mapping[str, str | None]) -> Measures:
    """Return the macro averages over the true authors, and the accuracy. None, or a missing answer, is `<UNK>`."""
    pairs = [(author, answers.get(text)) for text, author in truth.items()]
    true_counts = Counter(author for author, _ in pairs if author is not None)
    predicted_counts = Counter(predicted for _, predicted in pairs)
    hits = Counter(author for author, predicted in pairs if author == predicted)
    columns: dict[str, list[float]] = {
        "macro_f1": [2 * hits[author] / (count + predicted_counts[author]) for author, count in true_counts.items()],
        "macro_precision": [hits[author] / max(predicted_counts[author], 1) for author in true_counts],
        "macro_recall": [hits[author] / count for author, count in true_counts.items()],
        "accuracy": [author == predicted for author, predicted in pairs],
    }
    return {key: fmean(values) if values else None for key, values in columns.items()}


def measure_clusters(truth: Sequence[Sequence[str]], clusters: Sequence[Sequence[str]]) -> Measures:
    """Return B-cubed F, precision and recall. A document in no cluster is alone, and no clusters at all score 0."""
    precision = recall = 0.0
    cluster_indices = {document: index for index, cluster in enumerate(clusters) for document in cluster}
    document_count = sum(map(len, truth))
    for true_cluster in truth if clusters else ():
        for key, overlap in Counter(cluster_indices.get(document, document) for document in true_cluster).items():
            precision += overlap**2 / (len(clusters[key]) if isinstance(key, int) else 1) / document_count
            recall += overlap**2 / len(true_cluster) / document_count
    f_score = 2 * precision * recall / (precision + recall) if precision else 0.0
    return {"bcubed_f": f_score, "bcubed_precision": precision, "bcubed_recall": recall}


def compute_average_precision(truth: Sequence[Sequence[str]], links: Iterable[tuple[str, str, float]]) -> float | None:
    """Return Σ precision at the rank of each true link / the number of true links, or None if there are none.

    As in PAN's evaluator, a pair's first entry counts, a document is not linked to itself, and ties keep their order.
    """
    true_link_count = sum(len(cluster) * (len(cluster) - 1) // 2 for cluster in truth)
    authors = {document: index for index, cluster in enumerate(truth) for document in cluster}
    entries: dict[frozenset[str], tuple[float, bool]] = {}
    for first, second, score in links:
        if first != second:
            is_true = first in authors and authors[first] == authors.get(second)
            entries.setdefault(frozenset((first, second)), (score, is_true))
    ranked = sorted(entries.values(), key=itemgetter(0), reverse=True)
    ranks = [rank for rank, (_, is_true) in enumerate(ranked, 1) if is_true]
    return sum(hit / rank for hit, rank in enumerate(ranks, 1)) / true_link_count if true_link_count else None
