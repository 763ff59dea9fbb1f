"""The diagnostics of `rank` and `compare` as paragraphs for a terminal."""

from collections.abc import Iterator, Mapping, Sequence

from verifier.report.accuracy import describe_accuracy
from verifier.report.ranking_wording import group_by_candidate_set
from verifier.report.second_opinion import describe_collection_opinion, describe_ranking_opinion
from verifier.report.wording import format_rate
from verifier.tables import printable, table
from verifier.tasks.diagnostics import CollectionDiagnostics
from verifier.tasks.distinctive_words import DistinctiveWord
from verifier.tasks.rank import Ranking


def describe_ranking_diagnostics(rankings: Mapping[str, Ranking]) -> Iterator[str]:
    """The table of words is given only if `rankings` has one entry."""
    opinions = []
    for name, ranking in rankings.items():
        if ranking.diagnostics and (delta := ranking.diagnostics.delta):
            opinion = describe_ranking_opinion(delta, ranking.results[0].id, ranking.best is not None)
            opinions.append(opinion if len(rankings) == 1 else f"{printable(name)}: {opinion}")
    if opinions:
        yield "\n".join(opinions)
    for diagnostics, _ in group_by_candidate_set(rankings):
        if diagnostics.leave_one_out:
            yield describe_accuracy(diagnostics.leave_one_out)
        if len(rankings) == 1 and diagnostics.distinctive_words:
            yield _format_word_table(diagnostics.distinctive_words)


def describe_collection_diagnostics(diagnostics: CollectionDiagnostics) -> Iterator[str]:
    if diagnostics.delta:
        yield describe_collection_opinion(diagnostics.delta)
    if diagnostics.leave_one_out:
        yield describe_accuracy(diagnostics.leave_one_out)
    if diagnostics.distinctive_words:
        yield _format_word_table(diagnostics.distinctive_words)


def _format_word_table(words: Sequence[DistinctiveWord]) -> str:
    rows = [["per 1,000", "kind", *words[0].rates, *["questioned"] * (words[0].questioned_rate is not None)]]
    for word in words:
        rates = (format_rate(rate) for rate in (*word.rates.values(), word.questioned_rate) if rate is not None)
        rows.append([" / ".join(word.spellings) or word.text, word.kind, *rates])
    return table(rows)
