"""Training data and backgrounds: PAN corpora, and collections."""

import heapq
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from verifier import limits
from verifier.data.labelled import LabelledCorpus
from verifier.errors import InputError, Unreadable, Warn
from verifier.formats.conversations.selection import SpeakerNames
from verifier.formats.conversations.strings import select_in_problem
from verifier.formats.corpora.collected import CollectedDocument
from verifier.formats.corpora.collection import Collection, is_collection_file, read_collection
from verifier.formats.corpora.corpus import Corpus
from verifier.formats.corpora.finding import open_corpora
from verifier.formats.corpora.jsonl import folded_id
from verifier.formats.corpora.problem_rows import holds_problems, read_labelled_problems
from verifier.formats.corpora.speaker_documents import SpeakerPolicy
from verifier.formats.corpora.truth import read_truth, truth_in
from verifier.formats.documents.finding import documents_in, only_documents
from verifier.formats.files import reading
from verifier.formats.folders import NothingFoundError, listing
from verifier.formats.zip_paths import open_path
from verifier.problem import Problem
from verifier.text.cleaning import DEFAULT_CLEANING, Cleaning
from verifier.text.normalize import normalize
lazy from verifier.data.task_reading import find_sets, group_by_language, pose_problems, read_texts
lazy from verifier.formats.corpora.task_sets import TaskSet


def read_labelled(
    sources: Sequence[Collection],
    encoding: str,
    warn: Warn,
    cleaning: Cleaning = DEFAULT_CLEANING,
    speaker_names: SpeakerNames = (),
) -> list[LabelledCorpus]:
    """Corpora of the same name are numbered, and one that repeats another is passed over."""
    if not sources:
        raise InputError("there is nothing to train on")
    corpora, seen, contents = [], Counter[str](), set()
    for corpus in (corpus for source in sources for corpus in _read(source, encoding, warn, cleaning, speaker_names)):
        digests = tuple(text.digest for problem in corpus.problems for text in problem.sources)
        if digests and digests in contents:
            warn(f"passed over {corpus.name}, which repeats an earlier corpus")
            continue
        contents.add(digests)
        seen[corpus.name] += 1
        corpora.append(
            corpus if seen[corpus.name] == 1 else replace(corpus, name=f"{corpus.name} ({seen[corpus.name]})")
        )
    return corpora


def _read(
    source: Collection, encoding: str, warn: Warn, cleaning: Cleaning, speaker_names: SpeakerNames
) -> Iterator[LabelledCorpus]:
    if not isinstance(source, str | PathLike) and holds_problems(source):
        rows = ((select_in_problem(problem, speaker_names), same) for problem, same in read_labelled_problems(source))
        problems = _within_limits(rows, warn)
        yield LabelledCorpus.from_problems("problems", problems, cleaning=cleaning)
        return
    corpora = _corpora_in(source, encoding, warn, speaker_names)
    if not corpora and (task_sets := find_sets(source)):
        for task_set in task_sets:
            yield from _read_task_set(task_set, encoding, warn, cleaning, speaker_names)
    elif not corpora:
        documents = read_collection(source, encoding, warn, needs_authors=True, policy=SpeakerPolicy(speaker_names))
        name = Path(source).resolve().name if isinstance(source, str | PathLike) else "collection"
        yield LabelledCorpus.from_documents(name, documents, cleaning)
    for corpus in corpora:
        folder = corpus.path.parent if corpus.is_pairs else corpus.path
        problems = _within_limits(_with_truth(corpus, folder, encoding, warn), warn)
        yield LabelledCorpus.from_problems(
            corpus.name or folder.resolve().name, problems, corpus.language, corpus.genre, cleaning
        )


def _read_task_set(
    task_set: TaskSet, encoding: str, warn: Warn, cleaning: Cleaning, speaker_names: SpeakerNames
) -> Iterator[LabelledCorpus]:
    """Yield one corpus for each language of an attribution or clustering set."""
    if task_set.task == "style-change":
        raise InputError(f"{task_set.directory} is a style-change set, whose labels do not give each text an author")
    groups, name = group_by_language(task_set, encoding, warn), task_set.name or task_set.directory.resolve().name
    if not groups:
        raise InputError(f"{task_set.directory} lists no problem")
    for language, locations in groups.items():
        problems = _within_limits(pose_problems(locations, encoding, speaker_names, warn), warn)
        corpus_name = f"{name}-{language}" if language and len(groups) > 1 else name
        yield LabelledCorpus.from_problems(corpus_name, problems, cleaning=cleaning)


def read_background(
    source: Collection, encoding: str, warn: Warn, speaker_names: SpeakerNames = ()
) -> list[CollectedDocument]:
    """A collection, or the distinct texts of a corpus, which have no authors since its truth is not read.

    `speaker_names` are the speakers of the case, who are left out of a conversation or a table.
    """
    corpora = _corpora_in(source, encoding, warn, speaker_names)
    streams = [(corpus.name, _readable(corpus, warn)) for corpus in corpora]
    streams = streams or [("", read_texts(task_set, encoding, speaker_names, warn)) for task_set in find_sets(source)]
    if not streams:
        return read_collection(source, encoding, warn, policy=SpeakerPolicy(speaker_names, "except"))
    documents: dict[str, CollectedDocument] = {}
    for name, problems in streams:
        for problem, _ in _within_limits(((problem, None) for problem in problems), warn):
            for number, text in enumerate((*problem.known, problem.questioned), 1):
                id = f"{name}/{problem.id}/{number}".lstrip("/")
                documents.setdefault(text, CollectedDocument(id, None, text))
    if not documents:
        raise InputError(f"no problem in {source} could be read")
    return list(documents.values())


def _corpora_in(source: Collection, encoding: str, warn: Warn, speaker_names: SpeakerNames) -> list[Corpus]:
    """None, if it is a collection."""
    if not isinstance(source, str | PathLike):
        return []
    path = open_path(Path(source))
    with reading(path):
        if not path.is_dir() and is_collection_file(path, encoding):
            return []
    try:
        corpora = open_corpora(path, encoding, warn, speaker_names)
    except NothingFoundError:
        return []
    if path.is_dir() and all(corpus.path != path for corpus in corpora):
        used = {folder for corpus in corpora for folder in (corpus.path, *corpus.path.parents)}
        subfolders, files = listing(path)
        others = [file for file in files if not file.name.lower().startswith(("truth", "readme"))]
        others = only_documents(others, lambda _: None)
        others += [file for each in subfolders if each not in used for file in documents_in(each, lambda _: None)]
        if others:
            warn(Unreadable(f"{path} holds a corpus, so its other documents were passed over, such as {others[0]}"))
    return corpora


def _readable(corpus: Corpus, warn: Warn) -> Iterator[Problem]:
    for _, problem, fault in corpus.entries():
        if problem is None:
            warn(Unreadable(fault))
        else:
            yield problem


def _within_limits[Label](problems: Iterable[tuple[Problem, Label]], warn: Warn) -> list[tuple[Problem, Label]]:
    """All of them, or of a corpus too large for memory those whose questioned text has the highest checksums."""
    kept: list[tuple[int, int, Problem, Label]] = []
    characters, total, floor = 0, 0, -1
    for total, (problem, same) in enumerate(problems, 1):
        checksum = zlib.crc32(normalize(problem.questioned).encode(errors="replace"))
        if checksum >= floor:
            heapq.heappush(kept, (checksum, total, problem, same))
            characters += problem.characters
        while len(kept) > limits.TRAINING_PROBLEMS or characters > limits.TRAINING_CHARACTERS:
            floor, _, dropped, _ = heapq.heappop(kept)
            characters -= dropped.characters
    if len(kept) < total:
        warn(
            f"the corpus is past the limit of {limits.TRAINING_PROBLEMS:,} problems or "
            f"{limits.TRAINING_CHARACTERS:,} characters, so a sample of {len(kept):,} of its {total:,} problems is used"
        )
    return [(problem, same) for _, _, problem, same in kept]


def _with_truth(corpus: Corpus, folder: Path, encoding: str, warn: Warn) -> Iterator[tuple[Problem, bool]]:
    file = truth_in(folder)
    if file is None:
        raise InputError(f"{folder} has no truth.txt or truth.jsonl, so it cannot be trained on")
    truth = read_truth(file, encoding)
    folded = {folded_id(id): same for id, same in truth.items()}
    for id, problem, fault in corpus.entries():
        same = truth.get(str(id), folded.get(folded_id(str(id))))
        if problem is None or same is None:
            warn(Unreadable(fault or f"{id}: {file} has no label for it"))
        else:
            yield problem, same
