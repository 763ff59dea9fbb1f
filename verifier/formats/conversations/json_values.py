"""Load a large JSON export in bounded memory, and read its fields by type."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from verifier import limits
from verifier.errors import InputError
from verifier.formats.files import reading, require_size
from verifier.text.patterns import lazy

type JsonObject = dict[str, Any]

_BLOCK_LENGTH = 1 << 20
_INDENTATION = lazy(r"\n[ \t]+")
_NON_LATIN1 = lazy(r"[^\x00-\xff]+")


def load_json(path: Path, encoding: str, convert_object: Callable[[JsonObject], object]) -> Any:
    """Parse the file, replacing each object by `convert_object` of it as soon as it is complete.

    One emoji would make Python store the whole file at 4 bytes a character, so such characters are escaped first.
    """
    require_size(path, limits.UNPACKED_BYTES)
    with reading(path, encoding), path.open(encoding=encoding) as file:
        text = "".join(
            _NON_LATIN1.sub(lambda run: json.dumps(run[0])[1:-1], _INDENTATION.sub("\n", block).lstrip("\ufeff"))
            for block in iter(partial(file.read, _BLOCK_LENGTH), "")
        )
    if not text or text.isspace():
        raise InputError(f"{path} is empty")
    try:
        return json.loads(text, object_hook=convert_object, strict=False)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: not valid JSON ({error.msg})") from None


def get_string(record: JsonObject, *keys: str) -> str:
    """Return the first non-empty string or integer under `keys` as a string, or else ""."""
    return next((str(value) for key in keys if type(value := record.get(key)) in (str, int) and value != ""), "")


def get_object(record: JsonObject, key: str) -> JsonObject:
    """Return the object under `key`, or an empty one."""
    return value if isinstance(value := record.get(key), dict) else {}


def get_list(record: JsonObject, key: str) -> list[Any]:
    """Return the array under `key`, or an empty one."""
    return value if isinstance(value := record.get(key), list) else []
