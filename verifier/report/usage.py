"""How much of the texts of a ranking or a collection was compared, and what was left out or sampled."""

from collections.abc import Mapping, Sequence

from verifier.problem import Result
from verifier.report import wording
from verifier.report.html import Html, folded_table, joined, note, tag
from verifier.tables import counted, printable
lazy from verifier.tasks.compared import Compared, DocumentUsage
lazy from verifier.tasks.rank import Ranking

_MAX_ROW_COUNT = 500  # in a report
_MAX_LINE_COUNT = 5  # on a terminal


def describe_known_omissions(rankings: Mapping[str, Ranking]) -> list[tuple[str, str]]:
    """Return the name and the omitted words of each candidate whose texts lost any, without repetitions."""
    results = (result for ranking in rankings.values() for result in ranking.results if result.left_out)
    omissions = (
        (each.id, fact) for each in results for label, fact in wording.left_out(each) if label.endswith("known")
    )
    return list(dict.fromkeys(omissions))


def describe_questioned_omissions(result: Result) -> str:
    return next((fact for label, fact in wording.left_out(result) if label.endswith("questioned")), "")


def describe_document_omissions(compared: Compared) -> list[tuple[str, str]]:
    """Return the id and the omissions of each document that was not compared in full."""
    return [(usage.document, fact) for usage in compared.usage if (fact := _describe_document(usage))]


def _describe_document(usage: DocumentUsage) -> str:
    if usage.compared_as != usage.document:
        return f"all of it: another version, {usage.compared_as}, was compared in its place"
    facts = [wording.share_left_out(list(usage.left_out.items()), usage.words)] if usage.left_out else []
    return "; ".join([*facts, *["it has no scores"] * (usage.language_group is None)])


def summarize_ranking_omissions(rankings: Mapping[str, Ranking]) -> list[str]:
    """Return one paragraph for a terminal, or none if nothing was left out."""
    questioned = [(name, describe_questioned_omissions(ranking.results[0])) for name, ranking in rankings.items()]
    return _summarize_omissions([*(each for each in questioned if each[1]), *describe_known_omissions(rankings)])


def summarize_collection_omissions(compared: Compared) -> list[str]:
    """Return one paragraph for a terminal, or none if nothing was left out."""
    return _summarize_omissions(describe_document_omissions(compared))


def _summarize_omissions(omissions: Sequence[tuple[str, str]]) -> list[str]:
    lines = [printable(f"  {name}: {fact}") for name, fact in omissions[:_MAX_LINE_COUNT]]
    if len(omissions) > len(lines):
        lines.append(f"  and {len(omissions) - len(lines):,} more, which --json gives")
    return ["\n".join(["Left out:", *lines])] if lines else []


def render_omissions(omissions: Sequence[tuple[str, str]], noun: str) -> Html:
    """`omissions` has a name and a description for each `noun` that lost words."""
    if not omissions:
        return note(f"No words of any {noun} were left out.")
    rows = [[tag("bdi", printable(name)), printable(fact)] for name, fact in omissions[:_MAX_ROW_COUNT]]
    rest = note(f"The JSON output has all {counted(len(omissions), noun)}.") if len(omissions) > len(rows) else ""
    return joined([folded_table("listing", [noun, "left out"], rows), rest])
