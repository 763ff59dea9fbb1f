"""Reading text from files."""

import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from verifier import limits
from verifier.errors import InputError
from verifier.formats.escape_sequences import remove_escape_sequences

DEFAULT_ENCODING = "utf-8"


def undecodable(name: object, encoding: str) -> InputError:
    return InputError(
        f"{name} is not {encoding} text; convert this file to {encoding}, for example with a text editor's Save As. "
        "Give --encoding only if all the files are alike, since it would garble the others"
    )


@contextmanager
def reading(path: Path, encoding: str = DEFAULT_ENCODING) -> Iterator[None]:
    """Turn the ways in which reading `path` can fail into an InputError that names it."""
    try:
        yield
    except UnicodeError as error:
        raise undecodable(path, encoding) from error
    except LookupError as error:
        raise InputError(f"{encoding!r} is not a text encoding") from error
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error


def require_regular(path: Path) -> Path:
    """A pipe or a device might never end."""
    with reading(path):
        if not stat.S_ISREG(path.stat().st_mode):
            raise InputError(f"{path} is not a regular file")
    return path


def require_size(path: Path, most: int) -> Path:
    with reading(path):
        if require_regular(path).stat().st_size > most:
            raise InputError(f"{path} is past the limit of {most:,} bytes")
    return path


def read_bytes(path: Path, most: int) -> bytes:
    with reading(path):
        return require_size(path, most).read_bytes()


def decoded(data: bytes, path: Path, encoding: str) -> str:
    with reading(path, encoding):
        return data.decode(encoding).removeprefix("\ufeff")


def read_text(path: Path, encoding: str = DEFAULT_ENCODING, most: int = limits.DOCUMENT_BYTES) -> str:
    return decoded(read_bytes(path, most), path, encoding)


def read_document(path: Path, encoding: str, most: int = limits.DOCUMENT_BYTES) -> str:
    return require_document(read_text(path, encoding, most), path)


def require_document(text: str, name: object) -> str:
    if not text.lstrip("\ufeff") or text.isspace():
        raise InputError(f"{name} is empty")
    if "\0" in text and text.count("\0") > len(text) // 100:
        raise InputError(f"{name} is binary, or text in another encoding; if so, convert it to UTF-8")
    limits.require_document_length(len(text), name)
    return remove_escape_sequences(text)
