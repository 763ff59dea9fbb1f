"""`--report`, for every command that has it."""

import argparse
import hashlib
import os
import shlex
from collections.abc import Iterable, Sequence
from pathlib import Path

from verifier.formats.conversations.export_directories import find_export_files
from verifier.formats.files import DEFAULT_ENCODING
from verifier.formats.outputs import REPORT, replacing
from verifier.formats.zip_paths import get_disk_path
from verifier.report.page import Page, Source, render


def write_report(
    options: argparse.Namespace,
    page: Page,
    files: Iterable[tuple[str, Path]],
    arguments: Sequence[str | Path],
    signature: str,
) -> None:
    """Write to `options.report`.

    `files` has the role and path of each file read, and `arguments` the command's name and its own options.
    Those of `add_scoring`, and the excluded files, are added here.
    """
    roles = [*files, *(("excluded", file) for file in options.exclude)]
    listed = dict.fromkeys((role, file) for role, path in roles for file in _list_disk_files(path))
    sources = [Source(role, str(file), _hash_file(file)) for role, file in listed]
    words = ["verifier", *arguments]
    for name in ("method", "model", "background", "encoding"):
        if getattr(options, name, None) not in (None, DEFAULT_ENCODING):
            words += [f"--{name}", getattr(options, name)]
    for name in ("speaker", "questioned-speaker"):
        words += [f"--{name}={speaker}" for speaker in getattr(options, name.replace("-", "_"), ())]
    words += [word for file in options.exclude for word in ("--exclude", file)] + ["--keep-all"] * options.keep_all
    with replacing(options.report, REPORT) as file:
        file.write(render(page, sources, signature, shlex.join(map(str, words))))


def _list_disk_files(path: Path) -> list[Path]:
    """Return the readable files on disk that hold `path`, which may be in an archive or be a chat export."""
    files = map(get_disk_path, find_export_files(path) if path.is_dir() else [path])
    return [file for file in files if file.is_file() and os.access(file, os.R_OK)]


def _hash_file(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
