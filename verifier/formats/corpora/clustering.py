"""PAN's author clustering, 2016–17: a directory of documents for each problem, and its truth under `truth/`."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from verifier import limits
from verifier.errors import InputError, Unreadable, Warn
from verifier.formats.conversations.selection import SpeakerNames
from verifier.formats.corpora.jsonl import folded_id
from verifier.formats.corpora.task_sets import (
    AnswerFile,
    ProblemLocation,
    TaskSet,
    encode_records,
    find_entry,
    find_file,
    list_indexed_problems,
    parse_records,
    read_documents,
    read_json,
)
from verifier.formats.files import read_bytes
from verifier.formats.folders import listing
from verifier.formats.outputs import CLUSTERS, LINKS

CLUSTERS_NAME, LINKS_NAME = "clustering.json", "ranking.json"

_INDEX_NAME, _TRUTH_DIRECTORY = "info.json", "truth"
_PROBLEM_DIRECTORY = re.compile(r"problem\d+", re.IGNORECASE)


class Link(NamedTuple):
    document1: str
    document2: str
    score: float


def holds_set(directory: Path) -> bool:
    """Other datasets have an info.json too, so it must mention `"folder"`, or stand beside a `problemNNN`."""
    index_file = find_file(directory, _INDEX_NAME)
    if index_file is None or not index_file.is_file():
        return False
    if any(_PROBLEM_DIRECTORY.fullmatch(path.name) for path in listing(directory)[0]):
        return True
    is_small = index_file.stat().st_size <= limits.DOCUMENT_BYTES
    return is_small and b'"folder"' in read_bytes(index_file, limits.DOCUMENT_BYTES).replace(b"\0", b"").lower()


def find_cluster_directories(directory: Path) -> dict[str, Path]:
    """Return the subdirectories that hold a clustering.json, as those of the truth and of the answers do."""
    return {path.name: path for path in listing(directory)[0] if find_file(path, CLUSTERS_NAME)}


def list_problems(task_set: TaskSet, encoding: str, warn: Warn) -> list[ProblemLocation]:
    """Return the problems of a set, which may be a directory that holds only their truth."""
    directories = [
        path
        for path in listing(task_set.directory)[0]
        if _PROBLEM_DIRECTORY.fullmatch(path.name) or find_file(path, CLUSTERS_NAME)
    ]
    return list_indexed_problems(task_set, _INDEX_NAME, "folder", directories, encoding, warn)


def read_problem(
    location: ProblemLocation, encoding: str, speaker_names: SpeakerNames, warn: Warn
) -> dict[str, str | None]:
    """Return the documents by file name, with None for each that cannot be read, and pass each fault to `warn`."""
    try:
        if documents := read_documents(location.path, encoding, speaker_names, warn):
            return documents
        raise InputError(f"{location.path} holds no .txt file")
    except InputError as error:
        warn(Unreadable(f"{location.id}: {error}"))
        return {}


def find_truth_file(problem: ProblemLocation) -> Path:
    """Return `truth/<problem>/clustering.json`, or else the problem's own, unless `run` wrote that into the set."""
    set_directory = problem.task_set.directory
    truth_directory = find_entry(listing(set_directory)[0], _TRUTH_DIRECTORY)
    directory = find_entry(listing(truth_directory or set_directory)[0], problem.name)
    file = directory and find_file(directory, CLUSTERS_NAME)
    if file is None or (truth_directory is None and holds_set(set_directory) and CLUSTERS.describes(file)):
        raise InputError(f"{set_directory} has no {_TRUTH_DIRECTORY}/{problem.name}/{CLUSTERS_NAME}")
    return file


def read_clusters(file: Path, encoding: str) -> list[list[str]]:
    return read_json(file, encoding, _parse_clusters)


def _parse_clusters(value: object) -> list[list[str]]:
    if not isinstance(value, list):
        raise InputError('expected a list of clusters, each a list of objects with "document"')
    clusters = [[record["document"] for record in parse_records(cluster, "document")] for cluster in value]
    for name, count in Counter(folded_id(name) for cluster in clusters for name in cluster).most_common(1):
        if count > 1:
            raise InputError(f"{name} occurs {count} times; expected each document in one cluster")
    return list(filter(None, clusters))


def read_links(file: Path, encoding: str) -> list[Link]:
    return read_json(file, encoding, _parse_links)


def _parse_links(value: object) -> list[Link]:
    links = []
    for number, record in enumerate(parse_records(value, "document1", "document2"), 1):
        score = record.get("score")
        if not isinstance(score, int | float) or not -math.inf < score < math.inf:
            raise InputError(f'element {number}: expected a number at "score", got {score!r:.40}')
        links.append(Link(record["document1"], record["document2"], score))
    return links


def get_answer_files(problem: ProblemLocation) -> list[AnswerFile]:
    return [(f"{problem.id}/{CLUSTERS_NAME}", CLUSTERS), (f"{problem.id}/{LINKS_NAME}", LINKS)]


def encode_answer(clusters: Sequence[Sequence[str]], links: Sequence[Link]) -> list[bytes]:
    return [
        encode_records([{"document": name} for name in cluster] for cluster in clusters),
        encode_records(link._asdict() for link in links),
    ]
