"""Attach diagnostics to the comparison of a collection."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from verifier import limits
from verifier.engine.scoring import Scoring
from verifier.engine.selection import Selection
from verifier.formats.corpora.collected import CollectedDocument
from verifier.sequences import evenly
from verifier.tasks.caching import create_caching_scoring
from verifier.tasks.compared import Compared
from verifier.tasks.copying import find_copying
from verifier.tasks.delta import compute_pairwise_distances
from verifier.tasks.diagnostics import CollectionDiagnostics, NearestText
from verifier.tasks.distinctive_words import DistinctiveWord, DistinctiveWordTable
from verifier.tasks.leave_one_out import LeaveOneOut, evaluate_leave_one_out
from verifier.tasks.rank import rank
from verifier.tasks.style_map import MIN_TEXT_COUNT, LabelledText, build_style_map
from verifier.tasks.word_counts import WordCounts
from verifier.text.language import common_language
from verifier.text.text import Text
from verifier.text.transliteration import find_transliteration

MAX_WORD_TABLE_COLUMNS = 8


def add_diagnostics(selection: Selection, documents: Sequence[CollectedDocument], compared: Compared) -> Compared:
    """`compared` is the result of `compare(selection, documents)`. Copied passages are left out here too."""
    scoring = create_caching_scoring(selection)
    cleaned = scoring.cleaning.texts(document.text for document in documents)
    if transliteration := find_transliteration([*cleaned.values()]):
        cleaned = {string: transliteration.convert_text(text) for string, text in cleaned.items()}
    remains = find_copying([cleaned[document.text] for document in documents]).remains
    texts = {index: text for index, text in remains.items() if compared.usage[index].language_group == 0}

    group_names = {id: f"group {number}" for number, group in enumerate(compared.groups, 1) for id in group}
    has_authors = any(document.author is not None for document in documents)
    texts_by_label: dict[str, list[Text]] = defaultdict(list)
    for index, text in texts.items():
        label = documents[index].author if has_authors else group_names[documents[index].id]
        if label is not None:
            texts_by_label[label].append(text)
    if not has_authors:
        texts_by_label = {name: own for name, own in texts_by_label.items() if len(own) > 1}

    points = [LabelledText(documents[index].id, documents[index].author, texts[index]) for index in sorted(texts)]
    diagnostics = CollectionDiagnostics(
        _list_distinctive_words(texts_by_label),
        _find_nearest_texts(compared, texts, group_names),
        build_style_map(points),
        _evaluate_authors(scoring, [documents[index] for index in texts]),
        len(texts_by_label),
    )
    return replace(compared, diagnostics=diagnostics)


def _list_distinctive_words(texts_by_label: Mapping[str, Sequence[Text]]) -> list[DistinctiveWord]:
    if len(texts_by_label) < 2:
        return []
    largest = sorted(texts_by_label, key=lambda label: (-len(texts_by_label[label]), label))[:MAX_WORD_TABLE_COLUMNS]
    language = common_language([text.language_signs for label in largest for text in texts_by_label[label]])
    return DistinctiveWordTable({label: WordCounts(texts_by_label[label]) for label in largest}, language).list_words()


def _find_nearest_texts(
    compared: Compared, texts: Mapping[int, Text], group_names: Mapping[str, str]
) -> list[NearestText]:
    """The keys of `texts` are indexes in `compared.documents`. Their order breaks ties."""
    if len(texts) < MIN_TEXT_COUNT:
        return []
    indexes = list(texts)
    ids, authors = [compared.documents[i] for i in indexes], [compared.authors[i] for i in indexes]
    distances, scores = compute_pairwise_distances(list(texts.values())), compared.scores[np.ix_(indexes, indexes)]
    np.fill_diagonal(distances, np.inf)
    np.fill_diagonal(scores, -np.inf)
    nearest_texts = []
    for row in np.argsort(indexes).tolist():
        by_delta = int(distances[row].argmin())
        # Scores are rounded, so Delta's choice may share the highest score.
        by_score = by_delta if scores[row, by_delta] == scores[row].max() else int(scores[row].argmax())
        if authors[by_delta] is None or authors[by_score] is None:
            agrees = group_names[ids[by_delta]] == group_names[ids[by_score]]
        else:
            agrees = authors[by_delta] == authors[by_score]
        distance = float(distances[row, by_delta])
        nearest_texts.append(NearestText(ids[row], ids[by_delta], distance, ids[by_score], agrees))
    return nearest_texts


def _evaluate_authors(scoring: Scoring, documents: Sequence[CollectedDocument]) -> LeaveOneOut | None:
    by_author = defaultdict(list)
    for document in documents:
        if document.author is not None:
            by_author[document.author].append(document)
    if len(by_author) < 2:
        return None
    candidates = {name: by_author[name] for name in evenly(sorted(by_author), limits.CANDIDATES)}
    return evaluate_leave_one_out(candidates, partial(rank, scoring))
