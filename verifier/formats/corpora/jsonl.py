"""Lines, JSON objects and ids, as the line-by-line formats share them."""

import json
import unicodedata
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from verifier import limits
from verifier.errors import InputError
from verifier.formats.files import reading, undecodable

_DECODER = json.JSONDecoder(strict=False)  # a raw tab inside a text is not worth a lost answer


def numbered_lines(path: Path, encoding: str, errors: str = "strict") -> Iterator[tuple[int, str]]:
    """Stream the lines that are not blank, stripped. Only CR and LF end a line, never U+2028.

    A line past the limit comes cut short, for `require_line` to refuse.
    """
    with reading(path, encoding), path.open(encoding=encoding, errors=errors) as file:
        for number, line in enumerate(iter(partial(file.readline, limits.LINE_CHARACTERS + 1), ""), 1):
            if len(line) > limits.LINE_CHARACTERS:
                yield number, line
                while line and not line.endswith("\n"):
                    line = file.readline(1 << 20)
            elif line := line.removeprefix("\ufeff").strip():  # files joined by `cat` have a BOM each
                yield number, line


def require_line(line: str) -> str:
    if len(line) > limits.LINE_CHARACTERS:
        raise InputError(f"the line is past the limit of {limits.LINE_CHARACTERS:,} characters")
    return line


def require_decoded(line: str, encoding: str) -> str:
    """With errors="surrogateescape", bytes that did not decode become lone surrogates, which cannot be encoded."""
    try:
        line.encode()
    except UnicodeError:
        raise undecodable("it", encoding) from None
    return line


def parse_json(text: str) -> Any:
    try:
        return _DECODER.decode(text.strip())
    except RecursionError:
        raise InputError("the JSON is nested too deeply, past Python's limit of 1,000 levels or more") from None
    except ValueError as error:
        if "\0" in text[:2]:
            raise InputError("not valid JSON; if it is UTF-16, say so with --encoding") from None
        place = f" at character {error.pos + 1}" if isinstance(error, json.JSONDecodeError) else ""
        raise InputError(f"not valid JSON{place}") from None


def parse_object(text: str) -> dict[str, Any]:
    """Parse a JSON object. Its keys come back in lower case."""
    return require_object(parse_json(text))


def require_object(value: object) -> dict[str, Any]:
    """Return the JSON object `value` with its keys in lower case."""
    if not isinstance(value, dict):
        raise InputError("not a JSON object")
    return {key.lower(): item for key, item in value.items()}


def record_id(record: dict[str, Any]) -> str | int:
    """The id of a JSON record, in the type that it was written in."""
    id = record.get("id")
    if isinstance(id, str) or (isinstance(id, int) and not isinstance(id, bool)):
        return id
    if isinstance(id, float) and id.is_integer():
        return int(id)
    raise InputError('"id" must be a string or a whole number')


def folded_id(id: str) -> str:
    """Equal for ids that differ only as spreadsheets and file systems make them differ."""
    return unicodedata.normalize("NFC", id.strip()).casefold()
