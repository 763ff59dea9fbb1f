"""The report of `rank`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from verifier.methods import DEFAULT_METHOD
from verifier.report import wording
from verifier.report.accuracy import render_accuracy
from verifier.report.html import Html, joined, note, section, table, tag
from verifier.report.page import Page, read_stylesheets
from verifier.report.ranking_wording import (
    NONE,
    NOT_JUDGED,
    describe_not_judged,
    format_candidate_probability,
    group_by_candidate_set,
    hand,
    summary,
)
from verifier.report.scatter import COLOUR_COUNT, render_style_map
from verifier.report.second_opinion import describe_ranking_opinion, render_ranking_opinion
from verifier.report.usage import describe_known_omissions, describe_questioned_omissions, render_omissions
from verifier.report.word_table import render_word_table
from verifier.tables import printable
from verifier.tasks.rank import Ranking, Stretch
from verifier.tasks.ranking_labels import format_probability

_MOST_OPEN = 5  # with more questioned texts, each starts folded
_MOST_ROWS, _MOST_ROWS_EACH = 25, 6  # candidates shown for a lone questioned text, and for each of several
_MOST_NAMES = 5
_MAX_WARNING_COUNT = 100
_LIMITS = (
    "It measures how alike the texts are in style. It does not show who wrote anything, and it is no proof.",
    "It assumes that each candidate wrote all the texts under their name.",
    "A candidate who alone shares the text’s subject, genre or editor can be named for that. Candidates’ texts "
    "should be of one kind with each other and with the questioned text.",
    "It was not tested against deliberate imitation, disguise, or text written by a machine.",
)


def ranking_page(rankings: Mapping[str, Ranking], method: str = DEFAULT_METHOD) -> Page:
    """`rankings` has one entry for each questioned text, by its name."""
    (name, first), *others = rankings.items()
    body: list[str]
    if others:
        body = [*_overview(rankings), *_folded(rankings)]
    else:
        body = [tag("h1", *_headline(name, first)), *_answer(first, is_only_text=True)]
    body += [*_render_candidate_sets(rankings), _render_usage(rankings, method)]
    if first.closed:
        prior = "The probabilities assume that one of the candidates is the author. If none is, one is still named."
    else:
        min_probability = min(ranking.min_probability for ranking in rankings.values())
        prior = (
            "The probabilities assume that, before reading, the author was as likely to be among the candidates as "
            f"not, and each candidate as likely as the next. Nobody is named below {min_probability}: “{NONE}” "
            "means that nobody stands out enough, not that all are cleared."
        )
    limits = tag("ul", *(tag("li", each) for each in (_LIMITS[0], prior, *_LIMITS[1:])))
    body.append(tag("section", tag("h2", "What this does and does not show"), limits))
    return Page("Authorship attribution report", joined(body), read_stylesheets("diagnostics.css", "ranking.css"))


def _order_candidates(ranking: Ranking) -> list[str]:
    """Return the judged candidates in the order that assigns colours: by share of the passages, then by rank."""
    shares = Counter[str]()
    for start, end, best, _ in ranking.passages:
        if best is not None:
            shares[best] += end - start
    return sorted(ranking.probabilities, key=lambda name: -shares[name])


def _render_candidate_sets(rankings: Mapping[str, Ranking]) -> Iterator[str]:
    """Yield the map and the accuracy once for each set of candidates' texts that the questioned texts met."""
    groups = group_by_candidate_set(rankings)
    numbers = {name: number for number, name in enumerate(rankings, 1)} if len(rankings) > 1 else {}
    for diagnostics, names in groups:
        if len(groups) > 1:
            yield tag("h2", "The candidates as compared with ", _name(_list_names(names)), class_="divider")
        authors = sorted(rankings[names[0]].probabilities) if numbers else _order_candidates(rankings[names[0]])
        yield render_style_map(diagnostics.style_map, authors, numbers)
        yield render_accuracy(diagnostics.leave_one_out)


def _render_usage(rankings: Mapping[str, Ranking], method: str) -> Html:
    sampling = wording.describe_sampling(method)
    return section(
        "What was left out of the candidates’ texts",
        render_omissions(describe_known_omissions(rankings), "candidate"),
        note(sampling) if sampling else "",
    )


def _list_names(names: Sequence[str]) -> str:
    return ", ".join(names[:_MOST_NAMES]) + f" and {len(names) - _MOST_NAMES:,} more" * (len(names) > _MOST_NAMES)


def _delta_disagrees(ranking: Ranking) -> bool:
    delta = ranking.diagnostics.delta if ranking.diagnostics else None
    return delta is not None and delta.nearest is not None and not delta.agrees


def _name(name: str) -> Html:
    return tag("bdi", printable(name))


def _changes_hands(ranking: Ranking) -> bool:
    return len({each.best for each in ranking.passages if not each.is_copied}) > 1


def _headline(name: str, ranking: Ranking) -> list[str]:
    if not ranking.is_judged:
        return [_name(name), " could not be judged"]
    if ranking.best is None:
        return ["No candidate stands out as the author of ", _name(name)]
    return [_name(name), " is most like the writing of ", _name(ranking.best)]


def _overview(rankings: Mapping[str, Ranking]) -> Iterator[Html]:
    first, named = next(iter(rankings.values())), sum(each.best is not None for each in rankings.values())
    yield tag("h1", f"{named:,} of {len(rankings):,} texts were attributed, among {len(first.results):,} candidates")
    if not first.closed:
        yield note("Each text was judged alone. Among many texts by outsiders, expect some to be attributed by chance.")
    rows = []
    for number, (name, ranking) in enumerate(rankings.items(), 1):
        best, leader, share, *_, nobody = summary(ranking)
        has_copies = any(notice.kind == "copied" for result in ranking.results for notice in result.warnings)
        remarks = [" · has copied passages"] * has_copies
        remarks += [" · the hand changes"] * _changes_hands(ranking)
        remarks += [" · cosine Delta disagrees"] * _delta_disagrees(ranking)
        remarks += [" · some candidates not judged"] * bool(describe_not_judged(ranking))
        link = joined(
            [f"{number}. ", tag("a", _name(name), href=f"#text-{number}"), tag("span", *remarks, class_="faint")]
        )
        shown = tag("span", best, class_="faint") if ranking.best is None else tag("b", _name(best))
        rows.append([link, shown, joined([_name(leader), share and f": {share}"]), *[nobody] * (not first.closed)])
    yield table("overview", ["text", "best match", "likeliest", *[NONE] * (not first.closed)], rows)


def _folded(rankings: Mapping[str, Ranking]) -> Iterator[Html]:
    yield tag("h2", "Text by text")
    state = {"open": ""} if len(rankings) <= _MOST_OPEN else {}
    for number, (name, ranking) in enumerate(rankings.items(), 1):
        title = tag("summary", _name(name), ": ", _name(hand(ranking.best, ranking)))
        # A link to what is inside a folded section unfolds it.
        inside = tag("div", *_answer(ranking, is_only_text=False), id=f"text-{number}")
        yield tag("details", title, inside, class_="questioned", **state)


def _answer(ranking: Ranking, is_only_text: bool) -> Iterator[Html]:
    most, heading_tag = (_MOST_ROWS, "h2") if is_only_text else (_MOST_ROWS_EACH, "h3")
    colours = {name: f"hand-{index % COLOUR_COUNT}" for index, name in enumerate(_order_candidates(ranking))}
    if not is_only_text:  # the map is shared, so a colour by rank would contradict it
        colours |= dict.fromkeys(colours.keys() - {stretch.best for stretch in ranking.passages}, "other")
    yield from _warnings(ranking)
    if not ranking.is_judged:
        return
    if _changes_hands(ranking):
        yield tag(
            "p",
            "The hand seems to change, so read the passages before the figures for the whole text.",
            class_="warning",
        )
    if caveat := describe_not_judged(ranking):
        yield tag("p", caveat, class_="warning")
    first, is_named = ranking.results[0], ranking.best is not None
    delta = ranking.diagnostics.delta if ranking.diagnostics else None
    if delta and _delta_disagrees(ranking):
        yield tag("p", describe_ranking_opinion(delta, first.id, is_named), class_="warning")
    yield _candidates(ranking, most, colours)
    facts = [f"{first.words[1]:,} words counted", f"language: {wording.language(first)}"]
    facts.append(f"left out: {describe_questioned_omissions(first) or 'nothing'}")
    yield note("; ".join(facts) + ".")
    if ranking.diagnostics and delta:
        yield tag(heading_tag, "A second opinion: cosine Delta")
        yield render_ranking_opinion(delta, first.id, is_named)
        yield tag(heading_tag, "Words and marks that separate the leading candidates")
        yield render_word_table(ranking.diagnostics.distinctive_words)
    if ranking.passages:
        yield from _passages(ranking, colours, heading_tag)


def _warnings(ranking: Ranking) -> Iterator[Html]:
    whose = defaultdict(list)
    for result in ranking.results:
        for notice in result.warnings:
            whose[notice].append(result.id)
    warnings = []
    for notice, names in sorted(whose.items(), key=lambda each: (each[0].kind != "copied", -len(each[1]))):
        about = [_name(_list_names(names)), ": "] * (len(names) < len(ranking.results))
        warnings.append(tag("p", *about, notice if about else notice[0].upper() + notice[1:], ".", class_="warning"))
    yield from warnings[:_MOST_NAMES]
    if rest := warnings[_MOST_NAMES:_MAX_WARNING_COUNT]:
        yield tag("details", tag("summary", f"{len(rest):,} more warnings"), *rest, class_="more")
    if len(warnings) > _MAX_WARNING_COUNT:
        yield note(f"The JSON output has all {len(warnings):,} warnings.")


def _candidates(ranking: Ranking, most: int, colours: Mapping[str, str]) -> Html:
    def draw_bar(share: float, colour: str) -> Html:
        return tag("div", tag("div", style=f"width: {share:.1%}"), class_=f"bar {colour}")

    judged, unjudged = ranking.results[: len(ranking.probabilities)], ranking.results[len(ranking.probabilities) :]
    rows = [
        [
            _name(each.id),
            draw_bar(ranking.probabilities[each.id], colours[each.id]),
            format_candidate_probability(each, ranking),
            f"{each.words[0]:,}",
        ]
        for each in judged[:most]
    ]
    if rest := judged[most:]:
        share = sum(ranking.probabilities[each.id] for each in rest)
        rows.append([tag("i", f"{len(rest):,} more together"), draw_bar(share, "other"), format_probability(share), ""])
    if not ranking.closed:
        share = ranking.none_of_these
        rows.append([tag("i", NONE), draw_bar(share, "nobody"), format_probability(share), ""])
    rows += [[_name(each.id), "", NOT_JUDGED, f"{each.words[0]:,}"] for each in unjudged[:most]]
    if rest := unjudged[most:]:
        rows.append([tag("i", f"{len(rest):,} more"), "", NOT_JUDGED, ""])
    return table("candidates", ["candidate", "", "probability", "known words"], rows)


def _passages(ranking: Ranking, colours: Mapping[str, str], heading_tag: str) -> Iterator[Html]:
    def colour(stretch: Stretch) -> str:
        return "nobody" if stretch.best is None else colours[stretch.best]

    def label(stretch: Stretch) -> str:
        return "copied from a candidate’s text" if stretch.is_copied else printable(hand(stretch.best, ranking))

    yield tag(heading_tag, "Who wrote each stretch")
    yield note("Changes of hand are sought between blocks of about 100 words, and a short insertion may be missed.")
    strip = (
        tag("div", class_=colour(each), style=f"flex: {each.end - each.start}", title=label(each))
        for each in ranking.passages
    )
    yield tag("div", *strip, class_="strip")
    for each in ranking.passages:
        heading = tag(
            "p", tag("b", tag("bdi", label(each))), f" · characters {each.start:,} to {each.end:,}", class_="note"
        )
        text = tag("div", ranking.text[each.start : each.end].strip(), class_="text", dir="auto", lang="")
        yield tag("div", heading, text, class_=f"stretch {colour(each)}")
