"""Paths into a zip archive, so that code written for directories reads it without extracting it."""

import errno
import io
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
from pathlib import Path, PurePosixPath
from typing import IO, Any, Self, override
lazy import zipfile

from verifier import limits
from verifier.errors import InputError, VerifierError
from verifier.formats.suffixes import READABLE_SUFFIXES

_UTF8_NAME_FLAG, _ENCRYPTED_FLAG, _UNIX_SYSTEM = 0x800, 0x1, 3

type _Key = tuple[str, ...]  # the components of a path inside the archive


def open_path(path: Path) -> Path:
    """Return the root directory of `path` if it is a .zip file, and otherwise `path` itself."""
    if path.suffix.lower() == ".zip" and path.is_file():
        return ZipPath(path, archive=_Archive(path))
    return path


def get_disk_path(path: Path) -> Path:
    """Return the file on disk that holds `path`: the outermost archive, or `path` itself."""
    return get_disk_path(path.archive.path) if isinstance(path, ZipPath) else path


class ZipPath(Path):
    """A read-only path whose string form is the archive's path followed by the member's name."""

    def __init__(self, *segments: str | os.PathLike[str], archive: _Archive) -> None:
        super().__init__(*segments)
        self.archive = archive

    @override
    def with_segments(self, *segments: str | os.PathLike[str]) -> Any:
        path, root = Path(*segments), self.archive.path.parts
        return ZipPath(path, archive=self.archive) if path.parts[: len(root)] == root else path

    @property
    def _key(self) -> _Key:
        return self.parts[len(self.archive.path.parts) :]

    @override
    def absolute(self) -> Self:
        return self

    @override
    def resolve(self, strict: bool = False) -> Self:
        return self

    @override
    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return not self._key or self._key in self.archive.children

    @override
    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return not self.is_dir() and self._key in self.archive.members

    @override
    def iterdir(self) -> Any:
        return (self / name for name in self.archive.children.get(self._key, ()))

    @override
    def stat(self, *, follow_symlinks: bool = True) -> os.stat_result:
        mode, size = (stat.S_IFDIR, 0) if self.is_dir() else (stat.S_IFREG, self._get_member().file_size)
        return os.stat_result((mode | stat.S_IRUSR, 0, 0, 1, 0, 0, size, 0, 0, 0))

    @override
    def open(  # type: ignore[override]
        self,
        mode: str = "r",
        buffering: int = -1,
        encoding: str | None = None,
        errors: str | None = None,
        newline: str | None = None,
    ) -> IO[Any]:
        file = io.BytesIO(self.archive.read_member(self._get_member(), self))
        return file if "b" in mode else io.TextIOWrapper(file, encoding, errors, newline)

    def _get_member(self) -> zipfile.ZipInfo:
        if not self.is_file():
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(self))
        return self.archive.members[self._key]


class _Archive:
    """The index of one archive, which is read and checked against the limits on first use."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.parent = path.archive if isinstance(path, ZipPath) else None
        self._unpacked_bytes = 0  # including that of nested archives

    @cached_property
    def members(self) -> dict[_Key, zipfile.ZipInfo]:
        if self.parent and self.parent.parent:
            raise InputError(f"{self.path} is nested past the limit of 2 levels of zip archives")
        entries = _open_zip_file(self).infolist()
        if len(entries) > limits.MAX_ZIP_ENTRY_COUNT:
            raise InputError(
                f"{self.path} has {len(entries):,} entries, past the limit of {limits.MAX_ZIP_ENTRY_COUNT:,}"
            )
        members = {key: entry for entry in entries if not entry.is_dir() and (key := _get_key(entry))}
        if any(len(key) > limits.MAX_ZIP_DIRECTORY_DEPTH for key in members):
            raise InputError(f"{self.path} is nested past the limit of {limits.MAX_ZIP_DIRECTORY_DEPTH} directories")
        readable = (
            entry for key, entry in members.items() if PurePosixPath(key[-1]).suffix.lower() in READABLE_SUFFIXES
        )
        outermost = self.parent or self
        outermost._unpacked_bytes += sum(entry.file_size for entry in readable)
        if outermost._unpacked_bytes > limits.UNPACKED_BYTES:
            raise InputError(f"{outermost.path} unpacks past the limit of {limits.UNPACKED_BYTES:,} bytes of documents")
        return members

    @cached_property
    def children(self) -> dict[_Key, set[str]]:
        """The entry names of each directory."""
        children: dict[_Key, set[str]] = {}
        for key in self.members:
            for depth, name in enumerate(key):
                children.setdefault(key[:depth], set()).add(name)
        return children

    def read_member(self, member: zipfile.ZipInfo, path: Path) -> bytes:
        if member.flag_bits & _ENCRYPTED_FLAG:
            raise InputError(f"{path} is encrypted; extract the archive with its password first")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # zipfile does not bound the others
            raise InputError(f"{path} uses zip compression method {member.compress_type}; extract the archive first")
        with _translate_zip_errors(path), _open_zip_file(self).open(member) as file:
            return file.read(member.file_size)  # never more than the size that was checked


@lru_cache(maxsize=2)  # an archive and one nested in it; a directory of archives must not exhaust file descriptors
def _open_zip_file(archive: _Archive) -> zipfile.ZipFile:
    with _translate_zip_errors(archive.path):
        return zipfile.ZipFile(archive.path.open("rb") if archive.parent else archive.path)


@contextmanager
def _translate_zip_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except VerifierError, MemoryError, PermissionError:
        raise
    except Exception as error:  # zipfile and zlib raise many types for damaged input
        raise InputError(f"{path} is damaged, or is not a zip archive") from error


def _get_key(entry: zipfile.ZipInfo) -> _Key:
    name = entry.filename
    if entry.create_system == _UNIX_SYSTEM and not entry.flag_bits & _UTF8_NAME_FLAG:  # macOS omits the flag
        name = name.encode("cp437", "replace").decode(errors="replace")
    return tuple(part for part in name.replace("\\", "/").split("/") if part not in ("", ".", ".."))
