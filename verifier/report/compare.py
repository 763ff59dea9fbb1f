"""The report of `compare`."""

from collections import Counter
from collections.abc import Iterator, Sequence

from verifier.methods import DEFAULT_METHOD
from verifier.report.accuracy import render_accuracy
from verifier.report.findings import Finding, findings, scope
from verifier.report.html import Html, folded_table, joined, note, section, tag
from verifier.report.matrix import dendrogram, heat_map
from verifier.report.page import Page, read_stylesheets
from verifier.report.scatter import render_style_map
from verifier.report.second_opinion import render_collection_opinion
from verifier.report.usage import describe_document_omissions, render_omissions
from verifier.report.word_table import render_word_table
from verifier.report.wording import describe_sampling
from verifier.tables import counted, printable
from verifier.tasks.compared import Compared
from verifier.tasks.diagnostics import CollectionDiagnostics

_MOST_ROWS, _MOST_NAMES = 500, 40
_CAUTIONS = (
    "A flag is a reason to read the two texts and to ask. It is no proof, and no ground for a penalty by itself.",
    "Two people can look like one if they share a subject, a source, a tutor, a first language or a writing aid that "
    "the rest of the collection does not. False flags are then more frequent than stated.",
    "Most texts by one hand are not flagged, so the lack of a flag clears nobody.",
    "Among many pairs some score high by chance. Flags allow for that; scores, groups and the pictures do not.",
    "A text can be unlike its author’s others because of its genre, its subject or its length.",
    "Shared passages do not show who copied, or whether all quote one source. Nothing outside the collection was "
    "searched.",
    "It was not tested against deliberate imitation, disguise, or text written by a machine.",
)


def page(found: Compared, method: str = DEFAULT_METHOD) -> Page:
    copies, *others = findings(found, _names)
    excerpts = (each.excerpt for each in found.copies)
    copies = copies._replace(
        header=[*copies.header, "begins"],
        rows=[[*row, start] for row, start in zip(copies.rows, excerpts, strict=True)],
    )
    body = [
        tag("h1", f"A comparison of {len(found.documents):,} texts"),
        tag("p", scope(found)),
        *(tag("p", _remark(whose, notice, found), class_="warning") for whose, notice in found.warnings),
        _section(copies, "copies"),
        *(_section(each, "listing") for each in others),
        tag("section", tag("h2", "Heat map"), heat_map(found)),
        tag("section", tag("h2", "Dendrogram"), dendrogram(found)),
        *(_render_diagnostics(found, found.diagnostics) if found.diagnostics else ()),
        _render_usage(found, method),
        tag("section", tag("h2", "What this does and does not show"), tag("ul", *(tag("li", x) for x in _CAUTIONS))),
    ]
    return Page("Collection report", joined(body), read_stylesheets("diagnostics.css", "compare.css"))


def _names(names: Sequence[str], most: int = _MOST_NAMES) -> str:
    return ", ".join(names[:most]) + f" and {len(names) - most:,} more" * (len(names) > most)


def _remark(whose: Sequence[str], notice: str, found: Compared) -> Html:
    if not 0 < len(whose) < len(found.documents):
        return joined([notice[:1].upper() + notice[1:]])
    return joined([tag("bdi", printable(_names(whose, 5))), f": {notice}"])


def _section(finding: Finding, class_: str) -> Html:
    title, summary, header, rows = finding
    parts = [tag("p", summary[:1].upper() + summary[1:])]
    if rows:
        cells = [[tag("bdi", printable(cell)) for cell in row] for row in rows[:_MOST_ROWS]]
        parts.append(folded_table(class_, header, cells))
    if len(rows) > _MOST_ROWS:
        parts.append(note(f"The CSV and JSON outputs have all {len(rows):,}."))
    return section(title, *parts)


def _render_usage(found: Compared, method: str) -> Html:
    word_count = sum(usage.words for usage in found.usage if usage.compared_as == usage.document)
    facts = [f"{word_count:,} words counted.", describe_sampling(method)]
    sizes = Counter(found.authors[i] for i, usage in enumerate(found.usage) if usage.compared_as == usage.document)
    if partial_counts := [each.known for each in found.own_author if 0 < each.known < sizes[each.author] - 1]:
        facts.append(
            f"For {counted(len(partial_counts), 'text')}, only some of the author’s other texts were compared "
            f"(at most {max(partial_counts):,})."
        )
    omissions = render_omissions(describe_document_omissions(found), "text")
    return section("What was examined", tag("p", " ".join(filter(None, facts))), omissions)


def _render_diagnostics(found: Compared, diagnostics: CollectionDiagnostics) -> Iterator[str]:
    """Authors colour the map and head the table of words. In a collection without authors, the groups do."""
    style_map, words = diagnostics.style_map, diagnostics.distinctive_words
    has_authors = any(author is not None for author in found.authors)
    if style_map:
        if not has_authors:
            names = {id: f"group {n}" for n, group in enumerate(found.groups, 1) if len(group) > 1 for id in group}
            points = [point._replace(author=names.get(point.document)) for point in style_map.points]
            style_map = style_map._replace(points=points)
        sizes = Counter(point.author for point in style_map.points if point.author is not None)
        yield render_style_map(style_map, sorted(sizes, key=lambda author: (-sizes[author], author)))
    if diagnostics.label_count > 1:
        noun, shown_count = "authors" if has_authors else "groups", len(words[0].rates) if words else 0
        is_partial = 0 < shown_count < diagnostics.label_count
        scope_note = note(f"The {shown_count} {noun} with the most texts, of {diagnostics.label_count:,}.")
        yield section(
            f"Words and marks that separate the {noun}", scope_note if is_partial else "", render_word_table(words)
        )
    yield render_accuracy(diagnostics.leave_one_out)
    yield render_collection_opinion(diagnostics.delta, dict(zip(found.documents, found.authors, strict=True)))
