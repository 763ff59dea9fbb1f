"""`verifier rank`: rank the candidate authors of one text or of several."""

import argparse
import json
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from verifier import limits
from verifier.cli.inputs import read_questioned
from verifier.cli.options import add_json, add_scoring, verifier_from
from verifier.cli.results import as_json, say_notices
from verifier.cli.terminal import Warnings, first_few, say
from verifier.formats.conversations.strings import as_document
from verifier.formats.corpora.collected import texts_by_author
from verifier.formats.corpora.collection import read_collection
from verifier.formats.corpora.speaker_documents import SpeakerMode, SpeakerPolicy
from verifier.formats.documents.finding import distinct_documents, documents_in
from verifier.formats.outputs import REPORT, require_replaceable
from verifier.problem import Notice
from verifier.report.ranking_wording import (
    NONE,
    describe_not_judged,
    excerpt,
    format_candidate,
    group_by_candidate_set,
    hand,
    summary,
)
from verifier.tables import counted, printable, table
from verifier.tasks.ranking_labels import format_probability
lazy from verifier.report.diagnostics_text import describe_ranking_diagnostics
lazy from verifier.report.ranking import ranking_page
lazy from verifier.report.usage import summarize_ranking_omissions
lazy from verifier.tasks.diagnose_rankings import rank_with_diagnostics

if TYPE_CHECKING:
    from verifier.report.page import Page
    from verifier.tasks.rank import Ranking


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--candidates",
        type=Path,
        required=True,
        metavar="COLLECTION",
        help="author folders, Author_Title.txt files, a zip of either, a table, or a conversation",
    )
    parser.add_argument(
        "--questioned",
        type=Path,
        nargs="+",
        action="extend",
        required=True,
        metavar="FILE",
        help="the text in question; several, or a folder's, are each judged alone",
    )
    parser.add_argument("--closed", action="store_true", help="the author is surely among the candidates")
    parser.add_argument("--passages", action="store_true", help="also say who wrote each stretch of the text")
    parser.add_argument("--report", type=Path, metavar="OUT.html", help="also write a page that shows the ranking")
    parser.add_argument("--diagnostics", action="store_true", help="add Delta, distinctive words, accuracy and a map")
    add_json(parser)
    add_scoring(parser)


def execute(options: argparse.Namespace) -> int:
    if options.report:
        require_replaceable(options.report, REPORT, [options.candidates, *options.questioned, *options.exclude])
    with Warnings() as warn:
        files, names = distinct_documents(options.questioned, warn), tuple(options.speaker)
        # A speaker is not a candidate for the same messages.
        mode: SpeakerMode = "except" if os.path.realpath(options.candidates) in files else "all"
        policy = SpeakerPolicy(names, mode, limits.KNOWN_DOCUMENTS)
        documents = read_collection(options.candidates, options.encoding, warn, True, files.values(), policy)
        candidates = texts_by_author(documents)
        limits.require_ranking_size(len(candidates), len(documents), len(files), 0)
        questioned, is_table = read_questioned(options.questioned, [*files.values()], options.encoding, names, warn)
        verifier = verifier_from(options, warn)
    if options.diagnostics or options.report:
        found = rank_with_diagnostics(verifier.selection, documents, questioned, options.closed, options.passages)
    else:
        selected = {name: list(map(as_document, texts)) for name, texts in candidates.items()}
        found = verifier.rank_all(selected, questioned.values(), closed=options.closed, passages=options.passages)
    rankings = dict(zip(questioned, found, strict=True))
    signature = verifier.signature({ranking.results[0].model for ranking in found})
    if options.report:
        page = ranking_page(rankings, verifier.method)._replace(input_warnings=warn.shown)
        _write_report(options, page, [*files.values()], signature)

    if options.json:
        answers = [{"file": name, **_as_json(ranking, options.passages)} for name, ranking in rankings.items()]
        about: dict[str, object] = {"method": verifier.method, "input_warnings": warn.shown, "signature": signature}
        for answer, ranking in zip(answers, found, strict=True):
            if ranking.diagnostics:
                answer["diagnostics"] = ranking.diagnostics.as_json(include_shared=not is_table)
        if is_table and (groups := group_by_candidate_set(rankings)):
            about["candidate_sets"] = [{"files": names, **shared.serialize_shared()} for shared, names in groups]
        # Indenting takes longer than the ranking itself, once there are thousands of answers.
        shown = json.dumps({"results": answers} | about) if is_table else json.dumps(answers[0] | about, indent=1)
    else:
        paragraphs = [*(_several(rankings) if is_table else _one(found[0])), *summarize_ranking_omissions(rankings)]
        shown = "\n\n".join([*paragraphs, *(describe_ranking_diagnostics(rankings) if options.diagnostics else ())])
    print(shown, flush=True)
    if is_table:
        _say_notices(rankings)
    else:
        say_notices({result.id: result for result in found[0].results})
    say(f"signature: {signature}")
    return warn.exit_status


def _write_report(options: argparse.Namespace, page: Page, files: list[Path], signature: str) -> None:
    from verifier.cli.reporting import write_report

    asked = {os.path.realpath(file) for file in files}
    theirs = [file for file in documents_in(options.candidates, lambda _: None) if os.path.realpath(file) not in asked]
    roles = [*(("candidate", file) for file in theirs), *(("questioned", file) for file in files)]
    arguments = ["rank", "--candidates", options.candidates, "--questioned", *options.questioned]
    arguments += [f"--{name}" for name in ("closed", "passages") if getattr(options, name)]
    write_report(options, page, roles, arguments, signature)


def _as_json(ranking: Ranking, has_passages: bool) -> dict[str, Any]:
    shares = ranking.probabilities
    return {
        "best": ranking.best,
        "threshold": ranking.threshold,
        "min_probability": ranking.min_probability,
        "closed": ranking.closed,
        "none_of_these": ranking.none_of_these,
        "candidates": [
            {"name": each.id, "judged": each.id in shares, "probability": shares.get(each.id), **as_json(each)}
            for each in ranking.results
        ],
        **(
            {"passages": [dict(zip(("start", "end", "best"), each, strict=False)) for each in ranking.passages]}
            if has_passages
            else {}
        ),
    }


def _one(ranking: Ranking) -> Iterator[str]:
    rows = [format_candidate(each, ranking) for each in ranking.results]
    rows += [[NONE, format_probability(ranking.none_of_these), "", ""]] * (ranking.is_judged and not ranking.closed)
    yield table([["candidate", "probability", "score", "evidence"], *rows])
    count = counted(len(ranking.probabilities), "judged candidate" if ranking.not_judged else "candidate")
    reason = (
        f"given that the author is among {count}"
        if ranking.closed
        else f"naming one of {count} takes probability {ranking.min_probability} and score {ranking.threshold}"
    )
    yield f"Best match: {printable(hand(ranking.best, ranking))}" + f" ({reason})" * ranking.is_judged
    if caveat := describe_not_judged(ranking):
        yield caveat
    if ranking.passages:
        yield _passages(ranking)


def _several(rankings: Mapping[str, Ranking]) -> Iterator[str]:
    header = ["file", "best match", "likeliest", "probability", "next", "probability", NONE]
    rows = [header, *([name, *summary(ranking)] for name, ranking in rankings.items())]
    yield table([row[:-1] if next(iter(rankings.values())).closed else row for row in rows])
    yield from (f"{printable(name)}\n{_passages(ranking)}" for name, ranking in rankings.items() if ranking.passages)


def _passages(ranking: Ranking) -> str:
    rows = [
        [f"{start}-{end}", "(copied)" if is_copied else hand(best, ranking), excerpt(ranking.text, start, end)]
        for start, end, best, is_copied in ranking.passages
    ]
    return table([["characters", "written by", "begins"], *rows])


def _say_notices(rankings: Mapping[str, Ranking]) -> None:
    """Each notice once, with the files and the candidates that it is about, unless that is all of them."""
    files, candidates = defaultdict[Notice, dict[str, None]](dict), defaultdict[Notice, dict[str, None]](dict)
    for name, ranking in rankings.items():
        for result in ranking.results:
            for notice in result.warnings:
                files[notice][name] = candidates[notice][result.id] = None
    everyone = len(next(iter(rankings.values())).results)
    with Warnings() as warn:
        for notice in files:
            sides = (files[notice], len(rankings)), (candidates[notice], everyone)
            warn(": ".join([*(first_few([*names]) for names, count in sides if len(names) < count), notice]))
