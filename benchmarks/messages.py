"""The default method on a few short messages, beside centred character TF-IDF: `python -m benchmarks.messages DATA`."""

import random
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.pages import Rows, publish
from benchmarks.unseen import model_without
from verifier.api import Verifier
from verifier.arrays import Floats
from verifier.evaluate import auc
from verifier.training.corpora import read_records

KINDS = ("english-tweets", "icelandic-forums")
QUESTIONED_COUNTS = (1, 2, 5, 20)
_MIN_MESSAGE_COUNT, _CASE_AUTHOR_COUNT, _BACKGROUND_AUTHOR_COUNT = 50, 150, 50


def compute_tfidf_scores(problems: list[tuple[list[str], str]], background: list[list[str]]) -> Floats:
    """Cosines of sublinear TF-IDF of character 2- to 4-grams, fitted to the background and centred on it."""
    vectorizer = TfidfVectorizer(analyzer="char", ngram_range=(2, 4), sublinear_tf=True, dtype=np.float32)
    centre = vectorizer.fit_transform(map("\n".join, background)).toarray().mean(axis=0)
    known = vectorizer.transform("\n".join(messages) for messages, _ in problems).toarray() - centre
    questioned = vectorizer.transform(text for _, text in problems).toarray() - centre
    cosines = np.vecdot(known, questioned) / np.sqrt(np.vecdot(known, known) * np.vecdot(questioned, questioned))
    scores: Floats = (1 + cosines) / 2
    return scores


def measure_kind(kind: str, data: Path) -> Rows:
    by_author = defaultdict(list)
    for record in read_records(data / "crowds" / f"{kind}.jsonl.xz"):
        by_author[record["author"]].append(record["text"])
    authors = [messages for messages in by_author.values() if len(messages) >= _MIN_MESSAGE_COUNT]
    random.Random(0).shuffle(authors)
    background, cases = authors[:_BACKGROUND_AUTHOR_COUNT], authors[_BACKGROUND_AUTHOR_COUNT:][:_CASE_AUTHOR_COUNT]
    judge = Verifier(
        model=model_without(kind), speaker="*", background={str(index): texts for index, texts in enumerate(background)}
    )
    truth, rows = np.resize([True, False], 2 * len(cases)), []
    for count in QUESTIONED_COUNTS:
        problems = [
            (messages[:-count], "\n\n".join(writer[-count:]))
            for index, messages in enumerate(cases)
            for writer in (messages, cases[index - 1])
        ]
        scores = np.array([result.score for result in judge.score(problems)])
        areas = auc(truth, scores), auc(truth, compute_tfidf_scores(problems, background))
        sizes = len(cases), round(np.median([len(known) for known, _ in problems])), count
        rates = (f"{(scores[truth == label] >= 0.9).mean():.0%}" for label in (True, False))
        rows.append([kind, *map(str, sizes), *(f"{area:.3f}" for area in areas), *rates])
    return rows


if __name__ == "__main__":
    header = ["kind", "authors", "known messages", "questioned", "AUC", "TF-IDF", "true pairs sure", "strangers sure"]
    publish(
        "results.md", {"messages": [header, *(row for kind in KINDS for row in measure_kind(kind, Path(sys.argv[1])))]}
    )
