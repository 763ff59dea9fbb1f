"""Compare every text of a collection with every other."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import compress
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np

from verifier import limits
from verifier.arrays import Floats, square
from verifier.data.screening import FEW_WORDS, FEWEST_WORDS, fault_in, find_tampering_notices, is_long, screen
from verifier.engine.model import TrainedModel
from verifier.engine.scoring import Scoring, score_of, shrinking
from verifier.engine.selection import Selection
from verifier.errors import InputError, Warn
from verifier.formats.corpora.collected import CollectedDocument
from verifier.formats.corpora.collection import Collection, read_collection
from verifier.formats.corpora.speaker_documents import SpeakerPolicy
from verifier.formats.documents.finding import documents_in
from verifier.formats.zip_paths import open_path
from verifier.methods.pair_table import PairTable
from verifier.problem import UNDECIDED, Notice, Result, Verdict
from verifier.sequences import batches, evenly
from verifier.tasks.compared import Background, Compared, Copy, DocumentUsage, Flag, OwnAuthor, Remark
from verifier.tasks.copying import Copying, entangled, find_copying
from verifier.tasks.grouping import group_texts
from verifier.tasks.pair_scores import score_all_pairs
from verifier.text.language import common_language, differ
from verifier.text.text import Text
from verifier.text.transliteration import find_transliteration

FALSE_FLAGS = 0.05  # to expect in a collection by strangers, whatever its size
_LEAST_FLAGGED = 0.75  # score
_ENTANGLED = 0.05  # where this share of a text was copied, more may have been reworded, so the pair is not flagged
_LARGEST_AUTHOR = 0.25  # of a collection that serves as its own background, which should be mostly by others
_MOST_PEERS, _PEERS_IN_ALL, _FEWEST_PEERS = 30, 4000, 4
_PROBLEMS_TOGETHER = 100
_SURE = 20.0  # the affinity of versions of one text, and minus that of texts that cannot be compared


class Part(NamedTuple):
    """The texts in one language, by their documents' numbers, and the model that judges them."""

    texts: dict[int, Text]
    language: str
    model: TrainedModel
    background: Background


def read_within_limits(
    selection: Selection,
    collection: Collection,
    encoding: str,
    warn: Warn,
    but: Sequence[Path] = (),
    speaker_names: tuple[str, ...] = (),
) -> list[CollectedDocument]:
    """A folder with too many files is refused before any is read."""
    if isinstance(collection, str | PathLike) and open_path(Path(collection)).is_dir():
        files = documents_in(Path(collection), lambda _: None)
        count = sum(file.stem.lower() != "readme" for file in files) - len(but)
        limits.require_comparable(count, selection.most_compared, selection.method)
    policy = SpeakerPolicy(speaker_names, "only", selection.most_compared)
    return read_collection(collection, encoding, warn, but=but, policy=policy)


def compare(selection: Selection, documents: Sequence[CollectedDocument]) -> Compared:
    """The work is done in an order that follows from the texts alone, so files' names and order change nothing."""
    ids, authors, count = tuple(d.id for d in documents), tuple(d.author for d in documents), len(documents)
    copying, parts = prepare(selection, documents)
    scores, affinity = np.full((count, count), UNDECIDED), np.full((count, count), -_SURE, np.float32)
    by_chance, is_estimated = np.full((count, count), np.nan, np.float32), np.zeros((count, count), bool)
    remarks, min_likeness, names = list(_remarks(ids, copying, parts)), None, _collect_names(documents, copying)
    max_peer_count = min(max(_PEERS_IN_ALL // count, _FEWEST_PEERS), _MOST_PEERS)
    own_results: dict[tuple[str, int], tuple[float, Verdict, int]] = {}
    for part in (part for part in parts if len(part.texts) > 1):
        table, cells = score_all_pairs(part.model.scorer, list(part.texts.values())), np.ix_(*[list(part.texts)] * 2)
        assessed = part.model.scorer.assess_collection(table)
        scores[cells], by_chance[cells], is_estimated[cells] = _matrices(part, table, assessed.tail_probabilities)
        affinity[cells] = square(assessed.affinity, len(part.texts)).clip(1 - _SURE, _SURE - 1)
        min_likeness = min_likeness or assessed.min_likeness  # that of the largest part
        own_results |= _judge_own_authors(part, table, names, max_peer_count)
        notices = (*table.notices, *shrinking(part.model, part.language)[1])
        remarks += [Remark((), each) for each in notices if part.background != "collection"]
    np.fill_diagonal(affinity, _SURE)
    cells = np.ix_(copying.stand_ins, copying.stand_ins)
    scores, affinity, by_chance, is_estimated = scores[cells], affinity[cells], by_chance[cells], is_estimated[cells]
    np.fill_diagonal(scores, 1)

    ranks = {text: rank for rank, text in enumerate(copying.remains)}
    order = sorted(range(count), key=lambda index: ranks[copying.stand_ins[index]])
    tree, groups = group_texts(affinity, order, min_likeness or UNDECIDED)
    flags, tested = _flags(documents, copying, np.where(is_estimated, UNDECIDED, scores), by_chance)
    return Compared(
        ids,
        authors,
        scores,
        is_estimated,
        [[ids[at] for at in group] for group in groups],
        tree,
        [
            OwnAuthor(id, author, *own_results.get((author, stand_in), (UNDECIDED, "undecided", 0)))
            for id, author, stand_in in zip(ids, authors, copying.stand_ins, strict=True)
            if author is not None
        ],
        flags,
        tested,
        FALSE_FLAGS if tested else 0.0,
        _copies(ids, copying),
        remarks,
        tuple(dict.fromkeys(part.model.name for part in parts)),
        parts[0].background if parts else "none",
        list(_describe_usage(ids, copying, parts)),
    )


def prepare(selection: Selection, documents: Sequence[CollectedDocument]) -> tuple[Copying, list[Part]]:
    """Take out what was copied, and sort what remains by language, the largest part first."""
    if len(documents) < 2:
        raise InputError(f"compare needs two or more texts, and the collection has {len(documents)}")
    model_for = selection.scoring().model_for
    limits.require_comparable(len(documents), selection.most_compared, selection.method)
    limits.require_compared_length(sum(len(each.text) for each in documents))
    texts = selection.cleaning.texts(each.text for each in documents)
    if transliteration := find_transliteration([*texts.values()]):
        texts = {string: transliteration.convert_text(text) for string, text in texts.items()}
    copying, parts = find_copying([texts[each.text] for each in documents]), []
    for part in _by_language({at: text for at, text in copying.remains.items() if not _fault(text)}):
        language = common_language([text.language_signs for text in part.values()])
        model = model_for(language)
        background: Background = "none" if selection.background_digest == "none" else "given"
        long = [text for text in part.values() if is_long(text)]
        sizes = Counter(each.author for at, each in enumerate(documents) if at in part and each.author is not None)
        if model.scorer.needs_background(long) and max(sizes.values(), default=0) <= _LARGEST_AUTHOR * len(part):
            model, background = (
                replace(selection, model=model).with_background(long, [None] * len(long)).model or model,
                "collection",
            )
        parts.append(Part(part, language, model, background))
    return copying, parts


def _fault(text: Text) -> Notice | None:
    if fault := fault_in(text, "the text"):
        return fault
    return None if len(text.words) else Notice("too-short", "no words of its own are left, so it was not judged")


def _by_language(texts: Mapping[int, Text]) -> list[dict[int, Text]]:
    """Each text joins the largest part whose longest text is in its language. A short one shows only a script."""
    parts: list[dict[int, Text]] = []
    for at, text in sorted(texts.items(), key=lambda item: -item[1].length):
        for part in parts:
            own, theirs = text.language_signs, next(iter(part.values())).language_signs
            if not differ(own, theirs) if is_long(text) else own.script == theirs.script:
                part[at] = text
                break
        else:
            parts.append({at: text})
        parts.sort(key=len, reverse=True)
    return parts


def _matrices(part: Part, table: PairTable, tail_probabilities: Floats | None) -> tuple[Floats, Floats, Floats]:
    """The scores, the chances among strangers (NaN for a pair that is not tested), and which are estimates."""
    count, (shrink, _) = len(part.texts), shrinking(part.model, part.language)
    scores = np.fromiter((score_of(each, part.model.scorer, shrink) for each in table.log_odds.tolist()), float)
    long = np.array([is_long(text) for text in part.texts.values()])
    is_scored = np.outer(long, long) & ~np.eye(count, dtype=bool)
    chances = np.nan if tail_probabilities is None else square(tail_probabilities, count)
    return (
        np.where(is_scored, square(scores, count), UNDECIDED),
        np.where(is_scored, chances, np.nan),
        is_scored * square(1.0 - table.is_exact, count),
    )


def _flags(
    documents: Sequence[CollectedDocument], copying: Copying, scores: Floats, by_chance: Floats
) -> tuple[list[Flag], int]:
    """Bonferroni's bound over the pairs with no name in common, and their number."""
    holders = defaultdict(list)
    for document, stand_in in zip(documents, copying.stand_ins, strict=True):
        holders[document.author].append(stand_in)
    share_a_name = np.zeros(scores.shape, bool)
    for author, texts in holders.items():
        share_a_name[np.ix_(texts, texts)] |= author is not None
    is_tested = np.triu(~np.isnan(by_chance) & ~share_a_name[np.ix_(copying.stand_ins, copying.stand_ins)])
    tested, copied = int(is_tested.sum()), entangled(copying, _ENTANGLED)
    flags = [
        Flag((documents[a].id, documents[b].id), float(scores[a, b]), float(f"{by_chance[a, b] * tested:.2g}"))
        for a, b in np.argwhere(is_tested & (by_chance * tested <= FALSE_FLAGS) & (scores >= _LEAST_FLAGGED)).tolist()
        if {copying.stand_ins[a], copying.stand_ins[b]} not in copied
    ]
    return sorted(flags, key=lambda flag: (flag.by_chance, -flag.score)), tested


def _collect_names(documents: Sequence[CollectedDocument], copying: Copying) -> dict[int, set[str]]:
    """Return the authors in whose name each stand-in, or a version of it, was given."""
    names = defaultdict(set)
    for document, stand_in in zip(documents, copying.stand_ins, strict=True):
        if document.author is not None:
            names[stand_in].add(document.author)
    return names


def _judge_own_authors(
    part: Part, table: PairTable, names: Mapping[int, set[str]], max_peer_count: int
) -> dict[tuple[str, int], tuple[float, Verdict, int]]:
    """Return the last three fields of `OwnAuthor`, by author and stand-in."""
    entries = [(author, index) for index in part.texts for author in sorted(names.get(index, ()))]
    misfits, results = _find_misfits(part, table, [entry for entry in entries if is_long(part.texts[entry[1]])]), {}
    for entry, known_count, result in _verify_against_peers(part, entries, max_peer_count):
        verdict = result.verdict
        if misfits is not None and verdict != "same":
            verdict = "different" if entry in misfits else "undecided"
        results[entry] = result.score, verdict, known_count
    return results


def _find_misfits(part: Part, table: PairTable, entries: Sequence[tuple[str, int]]) -> set[tuple[str, int]] | None:
    """Return those of `entries` (author and stand-in) that stand out, or None if the method or texts cannot tell."""
    sizes, row_of = Counter(author for author, _ in entries), {index: row for row, index in enumerate(part.texts)}
    if max(sizes.values(), default=0) < 2:
        return None
    rows, author_indices = [row_of[index] for _, index in entries], {author: n for n, author in enumerate(sizes)}
    log_odds = square(table.selection_log_odds, len(part.texts))[np.ix_(rows, rows)]
    is_misfit = part.model.scorer.find_misfits(log_odds, np.array([author_indices[author] for author, _ in entries]))
    return None if is_misfit is None else {entry for entry in compress(entries, is_misfit) if sizes[entry[0]] > 1}


def _verify_against_peers(
    part: Part, entries: Sequence[tuple[str, int]], max_peer_count: int
) -> Iterator[tuple[tuple[str, int], int, Result]]:
    """Yield each of `entries` (author and stand-in) that can be judged, its number of known texts, and its result."""
    by_author = defaultdict(list)
    for author, index in entries:
        by_author[author].append(index)
    with_peers = [(author, index) for author, own in by_author.items() if len(own) > 1 for index in own]
    scoring = Scoring(lambda _: part.model)
    for batch in batches(with_peers, lambda _: 1, _PROBLEMS_TOGETHER):
        problems = []
        for author, index in batch:
            peers = evenly([peer for peer in by_author[author] if peer != index], max_peer_count)
            problems.append(screen([part.texts[peer] for peer in peers], part.texts[index]))
        for entry, problem, result in zip(batch, problems, scoring.results(problems), strict=True):
            if problem.answerable:
                yield entry, len(problem.known), result


def _describe_usage(ids: Sequence[str], copying: Copying, parts: Sequence[Part]) -> Iterator[DocumentUsage]:
    groups = {index: group for group, part in enumerate(parts) for index, text in part.texts.items() if is_long(text)}
    for id, index in zip(ids, copying.stand_ins, strict=True):
        text = copying.remains[index]
        yield DocumentUsage(id, ids[index], groups.get(index), text.length, dict(text.left_out_words.most_common()))


def _copies(ids: Sequence[str], copying: Copying) -> list[Copy]:
    found = []
    for texts, words, shares, excerpt in sorted(copying.shared, key=lambda each: (-each.words, each.excerpt)):
        numbers, shares = zip(*sorted(zip(texts, shares, strict=True)), strict=True)
        found.append(Copy(tuple(ids[at] for at in numbers), words, shares, excerpt))
    return found


def _remarks(ids: Sequence[str], copying: Copying, parts: Sequence[Part]) -> Iterator[Remark]:
    foreign = {at for part in parts[1:] for at in part.texts}
    other_language = Notice("languages", "not in the collection's main language, so compared only within its own")
    too_short = Notice("too-short", f"under {FEWEST_WORDS} words of its own, so it is grouped but has no scores")
    short = Notice("short", f"short text gives weak evidence; bring {FEW_WORDS} words or more if you can")
    faults, whose = {at: _fault(text) for at, text in copying.remains.items()}, defaultdict(list)
    for id, at in zip(ids, copying.stand_ins, strict=True):
        words = copying.remains[at].length
        whose[faults[at] or (too_short if words < FEWEST_WORDS else short if words < FEW_WORDS else None)].append(id)
        whose[other_language if at in foreign else None].append(id)
        for notice in find_tampering_notices([copying.remains[at]], "the text"):
            whose[notice].append(id)
    return (Remark(tuple(documents), notice) for notice, documents in whose.items() if notice)
