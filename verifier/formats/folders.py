"""Looking through folders as people really leave them."""

import os
from collections.abc import Callable, Collection
from pathlib import Path

from verifier.errors import InputError
from verifier.formats.files import reading, require_regular
from verifier.formats.zip_paths import ZipPath, open_path

_CLUTTER = {"__macosx", "thumbs.db", "desktop.ini"}
_DEEPEST = 3


class NothingFoundError(InputError):
    """A folder can be read, and does not hold what was looked for."""


def listing(folder: Path) -> tuple[list[Path], list[Path]]:
    """The subfolders and the files, sorted, without what systems and editors leave behind."""
    with reading(folder):
        kinds = sorted(
            (name, is_folder)
            for name, is_folder in _scan_directory(folder)
            if not name.startswith((".", "~$")) and name.lower() not in _CLUTTER
        )
    return [folder / name for name, is_folder in kinds if is_folder], [
        folder / name for name, is_folder in kinds if not is_folder
    ]


def _scan_directory(directory: Path) -> list[tuple[str, bool]]:
    """Return each entry's name, and whether it is a directory."""
    if isinstance(directory, ZipPath):
        return [(entry.name, entry.is_dir()) for entry in directory.iterdir()]
    with os.scandir(directory) as entries:
        return [(entry.name, _is_folder(entry)) for entry in entries]


def _is_folder(entry: os.DirEntry[str]) -> bool:
    return os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()  # noqa: PTH112 - no error for a looped link


def name_of(path: Path) -> str:
    """The same under any locale."""
    return os.fsencode(path.name).decode(errors="surrogateescape")


def file_named(folder: Path, names: Collection[str]) -> Path | None:
    """The file with one of these lower-case names, in any letter case."""
    found = [file for file in listing(folder)[1] if file.name.lower() in names]
    if len(found) > 1:
        raise InputError(f"{folder} holds both {found[0].name} and {found[1].name}; keep one, or name the file")
    return require_regular(found[0]) if found else None


def find_below(path: Path, look: Callable[[Path], Path | None], what: str) -> dict[str, Path]:
    """What `look` finds in a folder, or else in its subfolders, by their names. A lone find has no name."""
    with reading(path):
        path.stat()
    path = open_path(path)
    found = _search(path, look, _DEEPEST) if path.is_dir() else {"": path}
    if not found:
        raise NothingFoundError(f"{path} holds no {what}")
    return found


def _search(folder: Path, look: Callable[[Path], Path | None], depth: int) -> dict[str, Path]:
    if found := look(folder):
        return {"": found}
    below = {
        f"{subfolder.name}/{name}".rstrip("/"): found
        for subfolder in (listing(folder)[0] if depth else [])
        if isinstance(subfolder, ZipPath) or os.access(subfolder, os.R_OK | os.X_OK)
        for name, found in _search(subfolder, look, depth - 1).items()
    }
    if len({name.partition("/")[0] for name in below}) == 1:  # a wrapper, as unzipping leaves
        return {name.partition("/")[2]: found for name, found in below.items()}
    return below
