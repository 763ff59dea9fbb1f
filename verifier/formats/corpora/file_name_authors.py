"""Infer authors from the file names of a flat directory: `Austen_Emma.txt`, or `John_Smith_essay1.txt`."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from verifier.errors import InputError, Warn
from verifier.formats.folders import name_of

_DOCUMENT_WORD = re.compile(
    r"(?i)(?:essay|letter|paper|text|doc|document|work|draft|final|report|story|poem|novel|post|blog|mail|email|chat"
    r"|note|exam|test|sample|part|chapter|chap|vol|book|assignment|homework|thesis|review|article|speech|interview"
    r"|known|copy|the|an?)s?"
)
_NAME_PARTICLES = frozenset(["al", "da", "de", "del", "den", "der", "di", "du", "la", "le", "ten", "ter", "van", "von"])

type _Fields = list[str]  # a file's stem, split at underscores


def infer_authors(files: Sequence[Path], needs_authors: bool, warn: Warn) -> dict[Path, str]:
    """Return the author of each file whose name has one, or {} if the names do not denote authors.

    Many names have an underscore for other reasons. So they count only if they give several authors and most have
    one or, where authors are not needed, if all have one that is not a number and some author has two documents.
    """
    stems = {file: Path(name_of(file)).stem.split("_") for file in files}
    fields = {file: stem for file, stem in stems.items() if len(stem) > 1 and stem[0].strip()}
    is_complete = len(fields) == len(files) and all(any(map(str.isalpha, stem[0])) for stem in fields.values())
    if not (2 * len(fields) > len(files) if needs_authors else is_complete):
        return {}
    field_counts = _count_name_fields(fields, warn)
    authors = {file: "_".join(stem[: field_counts.get(file, 1)]).strip() for file, stem in fields.items()}
    author_count = len({author.casefold() for author in authors.values()})
    return authors if author_count > 1 and (needs_authors or author_count < len(authors)) else {}


def _count_name_fields(fields: dict[Path, _Fields], warn: Warn) -> dict[Path, int]:
    """Return how many leading fields name each file's author, or {} for one field each.

    More than one counts only where files share their first field and differ in what reads as a surname.
    """
    names = {file: _get_name_fields(stem) for file, stem in fields.items()}
    groups = defaultdict[str, list[Path]](list)
    for file, stem in fields.items():
        groups[stem[0].casefold()].append(file)
    conflicts = [
        files
        for files in groups.values()
        if all(len(names[file]) > 1 for file in files) and len({_fold_fields(names[file]) for file in files}) > 1
    ]
    full_names = Counter(_fold_fields(name) for name in names.values() if len(name) > 1)
    if not conflicts or 2 * full_names.total() <= len(fields) or _are_shared_titles(list(full_names)):
        return {}
    first = conflicts[0][0]
    second = next(file for file in conflicts[0] if _fold_fields(names[file]) != _fold_fields(names[first]))
    short_reading = f"one author, {fields[first][0]}"
    long_reading = f"two authors, {'_'.join(names[first])} and {'_'.join(names[second])}"
    subject = f"{first.parent}: {first.name} and {second.name}"
    remedy = "give each author a directory, or join the words of a name or a title with a hyphen"
    last_fields = Counter(stem[-1].casefold() for stem in fields.values())
    has_serials = all(last_fields[stem[-1].casefold()] > 1 or _is_serial(stem[-1]) for stem in fields.values())
    if not has_serials and max(full_names.values()) == 1:  # Austen_Mansfield_Park, Austen_Northanger_Abbey
        warn(f"{subject} were read as by {short_reading}; if they are by {long_reading}, {remedy}")
        return {}
    if len(groups) > 1 and 2 * len(conflicts) > len(groups):  # Austen_Emma_1, Austen_Persuasion_1, Eliot_Romola_1, ...
        raise InputError(f"{subject} may be by {short_reading}, or by {long_reading}; {remedy}")
    if min(map(len, full_names)) > 2 or not has_serials:  # the fields after the surname are part of a title
        names = {
            file: name[: 2 + sum(field.lower() in _NAME_PARTICLES for field in name)] for file, name in names.items()
        }
    if len({_fold_fields(names[first]), _fold_fields(names[second])}) > 1:
        warn(f"{subject} were read as by two authors, {'_'.join(names[first])} and {'_'.join(names[second])}")
    return {file: max(len(name), 1) for file, name in names.items()}


def _get_name_fields(stem: _Fields) -> _Fields:
    """Return the leading fields that could be a personal name. The last field is always the document's."""

    def is_name_field(field: str) -> bool:
        has_same_case = field[:1].islower() == stem[0][:1].islower() or field in _NAME_PARTICLES
        return field[:1].isalpha() and has_same_case and not _is_serial(field)

    return [stem[0], *takewhile(is_name_field, stem[1:-1])]


def _is_serial(field: str) -> bool:
    return any(map(str.isdigit, field)) or _DOCUMENT_WORD.fullmatch(field) is not None


def _are_shared_titles(full_names: Sequence[tuple[str, ...]]) -> bool:
    """Return whether every second field follows several first ones, as set topics do and surnames do not."""
    return min(Counter(second for _, second in {name[:2] for name in full_names}).values()) > 1


def _fold_fields(name: _Fields) -> tuple[str, ...]:
    return tuple(field.casefold() for field in name)
