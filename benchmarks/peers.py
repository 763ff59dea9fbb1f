"""Ordinary implementations to time verifier against: `python -m benchmarks.peers PEER PATH ...`.

PEER is a key of `PEERS`, and the paths are its function's arguments. Peers share no code with verifier, and each
imports only what it needs.
"""

import json
import pickle
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import combinations, islice
from pathlib import Path
from statistics import fmean
from typing import Any

type Problem = tuple[str, list[str], str]


def read_problems(corpus: Path) -> Iterator[Problem]:
    if (corpus / "pairs.jsonl").exists():
        with (corpus / "pairs.jsonl").open(encoding="utf-8") as file:
            for record in map(json.loads, file):
                yield record["id"], record["pair"][:1], record["pair"][1]
    for unknown in sorted(corpus.glob("*/unknown.txt")):
        known = [file.read_text("utf-8-sig") for file in sorted(unknown.parent.glob("known*.txt"))]
        yield unknown.parent.name, known, unknown.read_text("utf-8-sig")


def fit_tfidf(texts: Iterable[str]) -> Any:
    from sklearn.feature_extraction.text import TfidfVectorizer

    return TfidfVectorizer(analyzer="char", ngram_range=(4, 4), max_features=3000).fit(texts)


def tfidf_cosines(vectorizer: Any, problems: Iterator[Problem]) -> Iterator[tuple[str, float]]:
    """Yield the id and the score of PAN's baseline for each of `problems`, with its known texts joined."""
    while batch := list(islice(problems, 500)):
        known = vectorizer.transform("\n".join(known) for _, known, _ in batch)
        questioned = vectorizer.transform(questioned for _, _, questioned in batch)
        yield from zip((id for id, _, _ in batch), known.multiply(questioned).sum(axis=1).A1.clip(0, 1), strict=True)


def score_tfidf(model_file: Path, corpus: Path) -> Iterator[tuple[str, float]]:
    return tfidf_cosines(pickle.loads(model_file.read_bytes()), read_problems(corpus))


def score_cng(models: Path, corpus: Path) -> Iterator[tuple[str, float]]:
    model = json.loads((models / f"pan14-{corpus.name}.json").read_text("utf-8"))
    for id, known, questioned in read_problems(corpus):
        ranked: dict[tuple[str, int], list[list[tuple[Any, int]]]] = {}
        documents = {kind: _prepare_cng_documents(kind, known, questioned) for kind in ("char", "word")}
        scores = []
        for member in model["classifiers"]:
            kind, n = key = member["tokens"], member["n"]
            if key not in ranked:
                counters = (Counter(d[i : i + n] for i in range(len(d) - n + 1)) for d in documents[kind])
                ranked[key] = [counter.most_common() for counter in counters]
            length = min(member["profile_length"], *map(len, ranked[key]))
            *profiles, last = (dict(grams[:length]) for grams in ranked[key])
            max_distances = [1e-9] * len(profiles)
            for i, j in combinations(range(len(profiles)), 2):
                distance = _compute_cng_distance(profiles[i], profiles[j])
                max_distances[i], max_distances[j] = max(max_distances[i], distance), max(max_distances[j], distance)
            ratio = fmean(
                _compute_cng_distance(profile, last) / maximum
                for profile, maximum in zip(profiles, max_distances, strict=True)
            )
            scores.append(min(1, max(0, 0.5 + (model["threshold"] - ratio) / (2 * model["cutoff"]))))
        yield id, fmean(scores)


def _prepare_cng_documents(kind: str, known: list[str], questioned: str) -> list[Any]:
    documents = [t if kind == "char" else tuple(re.findall(r"\w+", t.upper())) for t in (*known, questioned)]
    if len(known) == 1:
        half = len(documents[0]) // 2
        documents[:1] = documents[0][:half], documents[0][half:]
    min_length = min(map(len, documents))
    return [document[:min_length] for document in documents]


def _compute_cng_distance(first: dict[Any, int], second: dict[Any, int]) -> float:
    total = 0.0
    for gram in first.keys() | second.keys():
        f1, f2 = first.get(gram, 0), second.get(gram, 0)
        total += (2 * (f1 - f2) / (f1 + f2)) ** 2
    return total


def extract_svm_features(problems: Iterable[Problem]) -> Any:
    import numpy as np
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.preprocessing import normalize

    def compute_measures(text: str) -> list[float]:
        words = re.findall(r"\w+", text)
        count, marks = max(len(words), 1), len(re.findall(r"[^\w\s]", text))
        sentences, paragraphs = len(re.split(r"[.!?]+\s", text)), len(re.split(r"\n+", text))
        per_sentence, per_paragraph = (
            [len(text) / sentences, count / sentences],
            [count / paragraphs, sentences / paragraphs],
        )
        return [*per_sentence, sum(map(len, words)) / count, *per_paragraph, marks / count, sentences / count]

    problems = list(problems)
    columns = [
        np.array(
            [np.mean([compute_measures(t) for t in known], axis=0) - compute_measures(q) for _, known, q in problems]
        )
    ]
    texts = [text for _, known, questioned in problems for text in ("\n".join(known), questioned)]
    for n in (1, 2, 3):
        counts = normalize(CountVectorizer(token_pattern=r"\w+", ngram_range=(n, n)).fit_transform(texts))
        columns.append(np.asarray(counts[::2].multiply(counts[1::2]).sum(axis=1)))
    return np.hstack(columns)


def fit_svm(problems: Iterable[Problem], labels: list[bool]) -> Any:
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import MinMaxScaler
    from sklearn.svm import SVC

    return make_pipeline(MinMaxScaler(), SVC(C=1, gamma=0.5, tol=0.001)).fit(extract_svm_features(problems), labels)


def score_svm(models: Path, corpus: Path) -> Iterator[tuple[str, float]]:
    from scipy.special import expit

    problems = list(read_problems(corpus))
    decisions = pickle.loads((models / f"{corpus.name}.svm").read_bytes()).decision_function(
        extract_svm_features(problems)
    )
    return zip((id for id, _, _ in problems), expit(decisions), strict=True)


def char_ngrams() -> Any:
    from sklearn.feature_extraction.text import CountVectorizer

    return CountVectorizer(analyzer="char", ngram_range=(2, 4))


def linear_svm() -> Any:
    """For attribution, on the counts of `char_ngrams`."""
    from sklearn.feature_extraction.text import TfidfTransformer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    return make_pipeline(TfidfTransformer(sublinear_tf=True), LinearSVC(random_state=0))


def word_counts() -> Any:
    """A Chinese or Japanese character counts as a word."""
    from sklearn.feature_extraction.text import CountVectorizer

    return CountVectorizer(token_pattern=r"[\u3040-\u30ff\u4e00-\u9fff]|[^\s\u3040-\u30ff\u4e00-\u9fff!-@।،]+")


def cosine_delta(known: Any, authors: Any, questioned: Any, words: int = 1000) -> Any:
    """Return the author whose mean z-scores are nearest to each row of `questioned`. Rows are from `word_counts`."""
    import numpy as np
    from sklearn.preprocessing import StandardScaler, normalize

    known, questioned = (normalize(counts.astype(float), "l1") for counts in (known, questioned))
    totals = known.sum(axis=0).A1
    top_words = (-totals).argsort(kind="stable")[: min(words, np.count_nonzero(totals))]
    scaler = StandardScaler().fit(known[:, top_words].toarray())
    known, questioned = (scaler.transform(rates[:, top_words].toarray()) for rates in (known, questioned))
    centroids = np.array([known[authors == author].mean(axis=0) for author in range(authors.max() + 1)])
    return (questioned @ normalize(centroids).T).argmax(axis=1)


def print_attributions(candidates: Path, questioned: Path) -> None:
    """Fit on the author directories in `candidates`, and print the author of each text in `questioned`."""
    known, questioned_files, counter = (
        sorted(candidates.glob("*/*.txt")),
        sorted(questioned.glob("*.txt")),
        char_ngrams(),
    )
    counts = counter.fit_transform(file.read_text("utf-8-sig") for file in known)
    model = linear_svm().fit(counts, [file.parent.name for file in known])
    names = model.predict(counter.transform(file.read_text("utf-8-sig") for file in questioned_files))
    for file, name in zip(questioned_files, names, strict=True):
        print(file.name, name)


def print_delta_matrix(collection: Path) -> None:
    """Print cosine Delta, on the 1,000 most frequent words, between all texts of `collection`."""
    import numpy as np
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.metrics.pairwise import cosine_distances
    from sklearn.preprocessing import scale

    vectorizer = TfidfVectorizer(input="filename", token_pattern=r"\w+", max_features=1000, use_idf=False, norm="l1")
    rates = vectorizer.fit_transform(sorted(collection.glob("*.txt")))
    np.savetxt(sys.stdout, cosine_distances(scale(rates.toarray())), "%.3f")


def extract_boundary_features(pipelines: list[Any], documents: list[list[str]]) -> Any:
    """Return a row for each pair of adjacent units in `documents`.

    It has the two lengths, each pipeline's TF-IDF cosines across the boundary, and the difference and minimum
    of the rates of the 90 most widespread characters.
    """
    import numpy as np

    units = [unit for document in documents for unit in document]
    owners = np.repeat(np.arange(len(documents)), [len(document) for document in documents])
    left = np.flatnonzero(owners[:-1] == owners[1:])
    right = left + 1
    before = np.where(np.isin(left - 1, left), left - 1, left)
    after = np.where(np.isin(right, left), right + 1, right)
    lengths = np.array([max(len(unit), 1) for unit in units])
    columns = [lengths[left], lengths[right]]
    counts = [pipeline[0].transform(units) for pipeline in pipelines]
    for pipeline, ngram_counts in zip(pipelines, counts, strict=True):
        vectors = pipeline[1].transform(ngram_counts)
        for first, second in ((left, right), (before, right), (left, after)):
            columns.append(vectors[first].multiply(vectors[second]).sum(axis=1).A1)
    rates = counts[0][:, pipelines[0][1].idf_.argsort()[:90]].toarray() / lengths[:, None]
    return np.column_stack([*columns, abs(rates[left] - rates[right]), np.minimum(rates[left], rates[right])])


def fit_style_change(documents: list[list[str]], changes: list[int]) -> Any:
    """Return TF-IDF pipelines for characters, character 3-grams and words, and gradient boosting on their features."""
    from sklearn.ensemble import HistGradientBoostingClassifier
    from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
    from sklearn.pipeline import make_pipeline

    units = [unit for document in documents for unit in document]
    pipelines = [
        make_pipeline(CountVectorizer(analyzer=analyzer, ngram_range=(n, n)), TfidfTransformer()).fit(units)
        for analyzer, n in (("char", 1), ("char", 3), ("word", 1))
    ]
    features = extract_boundary_features(pipelines, documents)
    return pipelines, HistGradientBoostingClassifier(random_state=0).fit(features, changes)


def write_style_changes(model_file: Path, input_directory: Path, output_directory: Path) -> None:
    pipelines, classifier = pickle.loads(model_file.read_bytes())
    files = sorted(input_directory.rglob("problem-*.txt"))
    documents = [file.read_bytes().decode().split("\n") for file in files]
    changes = iter(classifier.predict(extract_boundary_features(pipelines, documents)).tolist())
    output_directory.mkdir(exist_ok=True)
    for file, units in zip(files, documents, strict=True):
        solution = {"changes": list(islice(changes, len(units) - 1))}
        (output_directory / f"solution-{file.stem}.json").write_text(json.dumps(solution), "utf-8")


def print_scores(score_corpus: Callable[[Path, Path], Iterator[tuple[str, float]]], models: Path, source: Path) -> None:
    """Print the answers for `source`, which is a corpus or a directory of them."""
    for corpus in sorted(file.parent for file in source.glob("*/contents.json")) or [source]:
        for id, score in score_corpus(models, corpus):
            print(f"{id} {score:.3f}")


PEERS: dict[str, Callable[..., None]] = {
    "tfidf": partial(print_scores, score_tfidf),
    "cng": partial(print_scores, score_cng),
    "svm": partial(print_scores, score_svm),
    "attribution": print_attributions,
    "delta": print_delta_matrix,
    "style-change": write_style_changes,
}

if __name__ == "__main__":
    PEERS[sys.argv[1]](*map(Path, sys.argv[2:]))
