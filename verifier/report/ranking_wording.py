"""A ranking in words, the same on the terminal and in the report."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from verifier.problem import Result
from verifier.report import wording
from verifier.tables import counted
from verifier.tasks.ranking_labels import format_probability, format_score

if TYPE_CHECKING:
    from verifier.tasks.diagnostics import RankingDiagnostics
    from verifier.tasks.rank import Ranking

NONE = "none of these"
NOT_JUDGED = "not judged"
_EXCERPT = 48  # characters


def hand(best: str | None, ranking: Ranking) -> str:
    if best is not None:
        return best
    return NOT_JUDGED if not ranking.is_judged else "cannot tell" if ranking.closed else NONE


def format_candidate_probability(result: Result, ranking: Ranking) -> str:
    if result.id not in ranking.probabilities:
        return NOT_JUDGED
    return format_probability(ranking.probabilities[result.id])


def format_candidate(result: Result, ranking: Ranking) -> list[str]:
    """Return the name, probability, score and evidence. A candidate who was not judged gets no number."""
    if result.id not in ranking.probabilities:
        return [result.id, NOT_JUDGED, "", ""]
    is_floor = result.evidence.bound == "floor"
    evidence = (
        "support for different authors (too low for the scale to measure)" if is_floor else wording.strength(result)
    )
    return [result.id, format_candidate_probability(result, ranking), format_score(result), evidence]


def describe_not_judged(ranking: Ranking) -> str:
    """Return the caveat on a judged text whose candidates were not all judged, or an empty string."""
    if not ranking.is_judged or not ranking.not_judged:
        return ""
    consequence = "the best match holds only if the author is among the others"
    if not ranking.closed:
        consequence = f"“{NONE}” includes them"
    return (
        f"{counted(len(ranking.not_judged), 'candidate')} could not be judged and may be the author, so {consequence}."
    )


def group_by_candidate_set(rankings: Mapping[str, Ranking]) -> list[tuple[RankingDiagnostics, list[str]]]:
    """Group the keys of `rankings` by the map and the leave-one-out result that their diagnostics share."""
    groups: dict[tuple[int, int], tuple[RankingDiagnostics, list[str]]] = {}
    for name, ranking in rankings.items():
        if diagnostics := ranking.diagnostics:
            key = id(diagnostics.style_map), id(diagnostics.leave_one_out)
            groups.setdefault(key, (diagnostics, []))[1].append(name)
    return list(groups.values())


def summary(ranking: Ranking) -> list[str]:
    """The best match; the first two judged candidates, each with their probability; and that of none."""
    if not ranking.is_judged:
        return [hand(None, ranking), *[""] * 5]
    results = ranking.results[: min(len(ranking.probabilities), 2)]
    leaders = [cell for result in results for cell in (result.id, format_candidate_probability(result, ranking))]
    return [hand(ranking.best, ranking), *[*leaders, "", ""][:4], format_probability(ranking.none_of_these)]


def excerpt(text: str, start: int, end: int) -> str:
    words = " ".join(text[start : min(end, start + 4 * _EXCERPT)].split())
    return words if len(words) <= _EXCERPT else f"{words[:_EXCERPT].rsplit(' ', 1)[0]} …"
