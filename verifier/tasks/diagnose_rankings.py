"""Rank questioned texts, and attach diagnostics that are computed on the same screened texts."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import islice

from verifier.data.candidates import Candidates, Field, ScreenedQuestion
from verifier.data.screening import is_long
from verifier.engine.selection import Selection
from verifier.formats.corpora.collected import CollectedDocument, texts_by_author
from verifier.tasks.caching import create_caching_scoring
from verifier.tasks.delta import DeltaModel
from verifier.tasks.diagnostics import RankingDiagnostics
from verifier.tasks.distinctive_words import DistinctiveWordTable
from verifier.tasks.leave_one_out import LeaveOneOut, evaluate_leave_one_out
from verifier.tasks.rank import Ranking, rank
from verifier.tasks.style_map import LabelledText, StyleMap, build_style_map
from verifier.tasks.word_counts import WordCounts
from verifier.text.text import Text

LEADER_COUNT = 3  # the candidates whose distinctive words are listed


def rank_with_diagnostics(
    selection: Selection,
    documents: Sequence[CollectedDocument],
    questioned: Mapping[str, str],
    closed: bool = False,
    passages: bool = False,
) -> list[Ranking]:
    """Return what `rank` does for the values of `questioned`, with `diagnostics` set where the text was judged.

    `documents` are the candidates' texts, each with its author. The keys of `questioned` label points on the map.
    """
    scoring, candidates = create_caching_scoring(selection), texts_by_author(documents)
    rankings = dict(
        zip(questioned, rank(scoring, candidates, list(questioned.values()), closed, passages), strict=True)
    )
    texts = scoring.cleaning.texts([*(document.text for document in documents), *questioned.values()])
    document_of = {(document.author, texts[document.text]): document for document in documents}
    names = sorted(candidates)
    screener = Candidates([[texts[string] for string in candidates[name]] for name in names])
    questions_by_field: dict[Field, dict[str, ScreenedQuestion]] = defaultdict(dict)
    for label, string in questioned.items():
        if rankings[label].is_judged:
            question = screener.screen(texts[string])
            questions_by_field[question.field][label] = question

    for field, questions in questions_by_field.items():
        known = {names[index]: field.candidates[index].known for index in field.judged}
        known_documents = {name: [document_of[name, text.source] for text in own] for name, own in known.items()}
        style_map = build_style_map([*_label_texts(known, known_documents, questions)])
        leave_one_out = None
        if len(known) > 1:
            rank_texts = partial(rank, scoring, closed=closed)
            leave_one_out = evaluate_leave_one_out(known_documents, rank_texts, 1 / len(questions_by_field))
        rankings |= _attach_diagnostics(rankings, known, questions, style_map, leave_one_out)
    return list(rankings.values())


def _label_texts(
    known: Mapping[str, Sequence[Text]],
    known_documents: Mapping[str, Sequence[CollectedDocument]],
    questions: Mapping[str, ScreenedQuestion],
) -> Iterator[LabelledText]:
    for name, texts in known.items():
        for text, document in zip(texts, known_documents[name], strict=True):
            if is_long(text):
                yield LabelledText(document.id, name, text)
    for label, question in questions.items():
        yield LabelledText(label, None, question.text, is_questioned=True)


def _attach_diagnostics(
    rankings: Mapping[str, Ranking],
    known: Mapping[str, Sequence[Text]],
    questions: Mapping[str, ScreenedQuestion],
    style_map: StyleMap | None,
    leave_one_out: LeaveOneOut | None,
) -> Iterator[tuple[str, Ranking]]:
    @cache
    def count_words(name: str) -> WordCounts:
        return WordCounts(known[name])

    @cache
    def build_word_table(leaders: tuple[str, ...], language: str) -> DistinctiveWordTable:
        return DistinctiveWordTable({name: count_words(name) for name in leaders}, language)

    delta_model = DeltaModel(known) if len(known) > 1 else None
    for label, question in questions.items():
        ranking, words, delta = rankings[label], [], None
        if delta_model:
            leaders = tuple(islice(ranking.probabilities, LEADER_COUNT))
            words = build_word_table(leaders, question.language).list_words(WordCounts([question.text]))
            delta = delta_model.rank_candidates(question.text, leaders[0])
        yield label, replace(ranking, diagnostics=RankingDiagnostics(words, delta, style_map, leave_one_out))
