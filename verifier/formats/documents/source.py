"""A file as its reader gets it, and what goes wrong in every reader."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from verifier import limits
from verifier.errors import InputError, MissingExtraError, VerifierError, Warn
from verifier.formats.files import read_bytes, read_document


class Source(NamedTuple):
    path: Path
    encoding: str  # for a file that declares none
    warn: Warn
    speaker_names: tuple[str, ...] = ()  # that the user selected

    def data(self, most: int) -> bytes:
        if data := read_bytes(self.path, most):
            return data
        raise InputError(f"{self.path} is empty")

    def text(self, most: int = limits.DOCUMENT_BYTES) -> str:
        return read_document(self.path, self.encoding, most)


class TooDeepError(Exception):
    """Markup is nested past `limits.NESTING`."""


@contextmanager
def parsing(path: Path, what: str) -> Iterator[None]:
    """Turn whatever a parser raises into one of our errors, which names the file."""
    try:
        yield
    except VerifierError, MemoryError:
        raise
    except ImportError as error:
        raise MissingExtraError.of(f"reading {path}", "documents") from error
    except (TooDeepError, RecursionError) as error:
        raise InputError(
            f"{path} is nested past the limit of {limits.NESTING:,} levels, "
            f"or {limits.SOURCE_NESTING} in Markdown, LaTeX and mail"
        ) from error
    except (UnicodeError, LookupError) as error:
        if isinstance(error, KeyError | IndexError):
            raise InputError(f"{path} is damaged, or is not {what}") from error
        raise InputError(f"{path} cannot be decoded as it declares; save it again, as UTF-8 if you can") from error
    except Exception as error:  # each library has its own, and damage can raise nearly anything
        raise InputError(f"{path} is damaged, or is not {what}") from error
