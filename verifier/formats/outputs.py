"""Write files that appear whole or not at all, and that replace nothing but our own earlier output.

Every output has a kind, which knows such a file by how it starts. A new sort of output is a line in `KINDS`:

    require_replaceable(path, REPORT)  # before the work
    with replacing(path, REPORT) as file:
        file.write(page)
"""

import errno
import io
import os
import re
import stat
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from verifier.errors import InputError, OutputError

_START = 1 << 16  # how many bytes of a file show its kind


class OutputKind(NamedTuple):
    name: str
    suffixes: tuple[str, ...]
    start: bytes  # a regular expression, which should match no one else's file

    def describes(self, path: Path) -> bool:
        try:
            if not path.is_file():  # opening a pipe would wait for a writer
                return False
            with path.open("rb") as file:
                start = file.read(_START)
        except OSError, InputError:  # the latter from a damaged archive
            return False
        whole_lines = start if len(start) < _START else start[: start.rfind(b"\n") + 1] or start
        return re.match(self.start, whole_lines, re.DOTALL) is not None


_GENERATOR = b'<meta name="generator" content="verifier">'  # near the top of each of our pages
_FIRST_REPORTS = rb"<title>Authorship verification report</title>\s<style>"  # as 0.1.0 wrote them

REPORT = OutputKind("report", (".html", ".htm"), rb"<!DOCTYPE html>.{0,500}(?:%b|%b)" % (_GENERATOR, _FIRST_REPORTS))
MODEL = OutputKind("model", (".json", ".npz"), rb'\{\s+"format_version": \d+,\s+"method": "|PK\x03\x04.{26}model\.json')
MODEL_POINTER = OutputKind("model pointer", (".current",), rb"model\.(?:json|npz)\r?\n\Z")
ANSWERS = OutputKind(
    "answers file", (".txt", ".jsonl"), rb'(?:\S++ [01]\.\d{3}\n|\{"id": [^\n]{1,1000}, "value": [01]\.\d{1,3}\}\n)++\Z'
)
PROTOTEXT = OutputKind("evaluation", (".prototext",), rb'(?:measure \{\n  key: "[^"]*"\n  value: "[^"]*"\n\}\n)++\Z')
PLOT = OutputKind(
    "plot", (".png", ".svg"), rb"\x89PNG.{0,200}tEXtSoftware\x00verifier|<\?xml.{0,1000}<dc:title>verifier</dc:title>"
)
TRIALS = OutputKind(
    "table of scores", (".csv",), rb"same,known_author,questioned_author,known,questioned,general_log_odds,"
)
COMPARISON = OutputKind("comparison", (".json",), rb'\{"method": "[^"]*", "signature": "verifier:')
COMPARISON_TABLE = OutputKind(
    "table",
    (".csv",),
    rb"\xef\xbb\xbf(?:same-author score,|document,author,group,own_author_score,own_author_verdict\r"
    rb"|document,other,score,by_chance\r|copy,document,words,share,excerpt\r)",
)
STYLE_CHANGE_ANSWER = OutputKind("solution", (".json",), rb'\{"changes": \[[01, ]*+(?:\]\}\n)?\Z')
_RECORD_LINES = rb"\[\n(?:%b[^\n]*+\n)*+(?:\]\n)?\Z"  # a JSON array with one element a line
ATTRIBUTION_ANSWER = OutputKind("answers file", (".json",), _RECORD_LINES % rb'\{"unknown-text": ')
CLUSTERS = OutputKind("clustering", (".json",), _RECORD_LINES % rb'\[\{"document": ')
LINKS = OutputKind("ranking of links", (".json",), _RECORD_LINES % rb'\{"document1": ')
FIGURES = OutputKind(
    "evaluation",
    (".json",),
    rb'\{\n {4}"(?:AUC|F1|overall_score)": (?:null|[\d.]+),\n|\[\n {4}\{\n {8}"Av-Precision": ',
)
KINDS = (
    *(REPORT, MODEL, MODEL_POINTER, ANSWERS, PROTOTEXT, PLOT, TRIALS, COMPARISON, COMPARISON_TABLE),
    *(STYLE_CHANGE_ANSWER, ATTRIBUTION_ANSWER, CLUSTERS, LINKS, FIGURES),
)


def is_own_output(path: Path) -> bool:
    return any(path.suffix.lower() in kind.suffixes and kind.describes(path) for kind in KINDS)


def require_replaceable(path: Path, kind: OutputKind, inputs: Iterable[Path] = ()) -> None:
    """Find out before the work that `replacing` would fail, and leave nothing behind."""
    with _writing(path):
        status = _earlier(path, kind, inputs)
        if status is None or stat.S_ISREG(status.st_mode):
            require_writable(Path(os.path.realpath(path)).parent)


def require_writable(folder: Path) -> None:
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    try:
        with _partial(nearest, 0o600):
            pass
    except OSError as error:
        raise OutputError(f"cannot write to {folder}: {error.strerror}") from error


@contextmanager
def replacing(path: Path, kind: OutputKind) -> Iterator[BinaryIO]:
    """Give a file that takes the place of `path` only if the block ends well. Makes the folder.

    An earlier file keeps its permissions. A link, a pipe or a device stays, and is written through.
    """
    with _writing(path):
        status = _earlier(path, kind)
        if status and not stat.S_ISREG(status.st_mode):
            yield (buffer := io.BytesIO())
            _pour(buffer.getvalue(), path)
            return
        target = Path(os.path.realpath(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        with _partial(target.parent, 0o600 if status else 0o666) as (partial, file):
            yield file
            file.close()
            # Look again, since the work may have taken hours.
            if status := _earlier(path, kind):
                _inherit(status, partial)
            partial.replace(target)


def replace_all(files: Sequence[tuple[Path, OutputKind, bytes]], inputs: Sequence[Path] = ()) -> None:
    """Write none of the files if one of them is refused."""
    for path, kind, _ in files:
        require_replaceable(path, kind, inputs)
    for path, kind, content in files:
        with replacing(path, kind) as file:
            file.write(content)


def _earlier(path: Path, kind: OutputKind, inputs: Iterable[Path] = ()) -> os.stat_result | None:
    """The status of what is at `path`, which is refused unless it may be written to."""
    try:
        status = path.stat()
    except FileNotFoundError, NotADirectoryError:
        return None
    if any(os.path.exists(each) and path.samefile(each) for each in inputs):  # noqa: PTH110 - never raises
        raise OutputError(f"{path} is also an input; write somewhere else")
    if stat.S_ISFIFO(status.st_mode) or stat.S_ISCHR(status.st_mode):
        return status
    if not stat.S_ISREG(status.st_mode):
        raise OutputError(f"{path} is not a file; give the {kind.name} another name")
    if status.st_size and not kind.describes(path):
        raise OutputError(f"{path} exists, and is no {kind.name} that verifier wrote; move it, or write somewhere else")
    if not os.access(path, os.W_OK):
        raise OutputError(f"{path} is read-only; move it, or write somewhere else")
    return status


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OutputError(f"cannot write {path}: {error.strerror}") from error


@contextmanager
def _partial(folder: Path, mode: int) -> Iterator[tuple[Path, BinaryIO]]:
    path = folder / f".verifier.{os.urandom(8).hex()}.partial"
    try:
        with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield path, file
    finally:
        with suppress(OSError):
            path.unlink()


def _inherit(status: os.stat_result, path: Path) -> None:
    mode = stat.S_IMODE(status.st_mode)
    if hasattr(os, "chown"):  # Windows has none
        with suppress(OSError):
            os.chown(path, -1, status.st_gid)
            os.chown(path, status.st_uid, -1)
        if path.stat().st_gid != status.st_gid:  # the group's rights must not pass to another group
            mode &= ~stat.S_IRWXG
    with suppress(PermissionError):  # some file systems have no modes, and the file is private until now
        path.chmod(mode)


def _pour(data: bytes, path: Path) -> None:
    """Into a pipe or a device. A pipe that nobody reads is an error, not a wait without end."""
    at_once = getattr(os, "O_NONBLOCK", 0)
    try:
        descriptor = os.open(path, os.O_WRONLY | at_once)
    except OSError as error:
        if error.errno == errno.ENXIO:
            raise OutputError(f"cannot write {path}: nothing is reading from it") from error
        raise
    with os.fdopen(descriptor, "wb") as file:
        if at_once:
            os.set_blocking(descriptor, True)
        file.write(data)
