"""Cosine Delta's opinion beside that of the main method, with a plain statement when they disagree."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import islice

from verifier.report.html import Html, joined, note, section, table, tag
from verifier.tables import counted, printable
from verifier.tasks.delta import DeltaRanking
from verifier.tasks.diagnostics import NearestText

_MAX_CANDIDATE_ROWS, _MAX_DOCUMENT_ROWS = 5, 40
_CAUTION = (
    "Delta always finds someone nearest, even if the author is not here, and its distances are not probabilities."
)


def describe_ranking_opinion(delta: DeltaRanking, first: str, is_named: bool) -> str:
    """`first` is the main method's first candidate, and `is_named` says whether they are its best match."""
    if delta.nearest is None:
        return "Cosine Delta gives no second opinion: its two nearest candidates are tied."
    if not delta.agrees:
        return (
            f"The two methods disagree: the ranking puts {printable(first)} first, and cosine Delta finds "
            f"{printable(delta.nearest)} nearest. Treat the order of the candidates as doubtful."
        )
    if is_named:
        return f"Cosine Delta agrees: {printable(first)} is the nearest candidate."
    return f"Cosine Delta also puts {printable(first)} first, but that is no reason to name them."


def render_ranking_opinion(delta: DeltaRanking, first: str, is_named: bool) -> Html:
    nearest = islice(delta.distances.items(), _MAX_CANDIDATE_ROWS)
    rows = ([tag("bdi", printable(name)), f"{distance:.3f}"] for name, distance in nearest)
    shown = f" The nearest {_MAX_CANDIDATE_ROWS} are shown." * (len(delta.distances) > _MAX_CANDIDATE_ROWS)
    return joined(
        [
            tag("p", describe_ranking_opinion(delta, first, is_named)),
            table("distances", ["candidate", "distance"], rows),
            note(f"From 0 (alike) to 2, by the {delta.word_count:,} commonest words.{shown} {_CAUTION}"),
        ]
    )


def describe_collection_opinion(nearest_texts: Sequence[NearestText]) -> str:
    total = counted(len(nearest_texts), "text")
    if count := sum(not each.agrees for each in nearest_texts):
        return (
            f"The two methods disagree on {count:,} of {total}: the nearest text by cosine Delta and the one with the "
            "highest score belong to different authors, or groups."
        )
    return f"Cosine Delta agrees on all {total}: its nearest text has the author, or group, of the highest scoring one."


def _describe_hit_counts(nearest_texts: Sequence[NearestText], author_of: Mapping[str, str | None]) -> str:
    """Say how often each method finds a text by the same author, among the texts whose author has another."""
    text_counts = Counter(author_of.get(each.document) for each in nearest_texts)
    testable = [
        each
        for each in nearest_texts
        if (author := author_of.get(each.document)) is not None and text_counts[author] > 1
    ]
    by_score = sum(author_of[each.by_score] == author_of[each.document] for each in testable)
    by_delta = sum(author_of[each.by_delta] == author_of[each.document] for each in testable)
    return (
        f" Of {len(testable):,} texts whose author has another, the highest score is with one of those for "
        f"{by_score:,}, and Delta’s nearest is for {by_delta:,}."
    ) * bool(testable)


def render_collection_opinion(
    nearest_texts: Sequence[NearestText], author_of: Mapping[str, str | None] = frozendict()
) -> str:
    if not nearest_texts:
        return ""
    disputed = [each for each in nearest_texts if not each.agrees]
    rows = [
        [tag("bdi", printable(name)) for name in (each.document, each.by_score, each.by_delta)]
        for each in disputed[:_MAX_DOCUMENT_ROWS]
    ]
    return section(
        "A second opinion: cosine Delta",
        tag("p", describe_collection_opinion(nearest_texts), _describe_hit_counts(nearest_texts, author_of)),
        table("listing", ["text", "highest score with", "nearest by Delta"], rows) if rows else "",
        note(f"The JSON output has all {len(disputed):,}. " * (len(disputed) > len(rows)), _CAUTION),
    )
