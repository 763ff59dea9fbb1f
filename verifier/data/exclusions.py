"""The prompts and templates that a user wants left out, given as texts or as files."""

from collections.abc import Iterable
from os import PathLike
from os.path import isfile
from pathlib import Path

from verifier.errors import InputError, warn_in_python
from verifier.formats.documents.reading import join_writings, read_writings
from verifier.problem import require_text
from verifier.text.cleaning import Cleaning

Exclusions = str | PathLike[str] | Iterable[str | PathLike[str]]


def cleaning_for(exclude: Exclusions, keep_all: bool, encoding: str) -> Cleaning:
    """A string is a text, and a Path is a file."""
    is_many = isinstance(exclude, Iterable) and not isinstance(exclude, str | bytes)
    texts = []
    for each in exclude if is_many and isinstance(exclude, Iterable) else [exclude]:
        if isinstance(each, str) and isfile(each):  # noqa: PTH113, since Path refuses a long text
            raise InputError(f"exclude takes texts; to exclude what the file {each} holds, give it as a Path")
        texts.append(_read_all_text(Path(each), encoding) if isinstance(each, PathLike) else require_text(each))
    return Cleaning(tuple(texts), keep_all)


def _read_all_text(file: Path, encoding: str) -> str:
    """A template may be an interview script, all of whose speakers are excluded."""
    return join_writings(read_writings(file, encoding, warn_in_python))
