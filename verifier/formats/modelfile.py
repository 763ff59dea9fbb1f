"""A model on disk: JSON, or for a model with arrays a .npz that holds the JSON too. Never a pickle."""

import hashlib
import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from verifier import limits
from verifier.errors import InputError, ModelError, OutputError
from verifier.formats.files import read_bytes
from verifier.formats.outputs import MODEL, MODEL_POINTER, replace_all

SUFFIXES = (".json", ".npz")
_CARD = "model.json"
_POINTER_NAME = "model.current"
_DAMAGE = (ValueError, TypeError, KeyError, EOFError, RuntimeError, SyntaxError, MemoryError, OverflowError)
_FLAT = re.compile(r"[\[{]\n[^\[\]{}]*[\]}]")


def encode(contents: Mapping[str, Any]) -> bytes:
    """The same contents always give the same bytes."""
    arrays = {name: value for name, value in contents.items() if isinstance(value, np.ndarray)}
    card = json.dumps({name: value for name, value in contents.items() if name not in arrays}, indent=1)
    card = _FLAT.sub(lambda flat: re.sub(r"\n *", " ", flat[0]), card) + "\n"  # one line a member or a vector
    if not arrays:
        return card.encode()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_CARD), card, zipfile.ZIP_DEFLATED)
        for name, array in arrays.items():
            member = io.BytesIO()
            np.save(member, array, allow_pickle=False)
            archive.writestr(zipfile.ZipInfo(f"{name}.npy"), member.getvalue(), zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def decode(data: bytes, with_arrays: bool = True) -> dict[str, Any]:
    """Raises ValueError, with the cause, for anything but a whole model file."""
    try:
        if not data.startswith(b"PK"):
            return {**json.loads(data)}
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > limits.UNPACKED_BYTES:
                raise ValueError(f"it unpacks to more than the limit of {limits.UNPACKED_BYTES:,} bytes")
            contents = {**json.loads(archive.read(_CARD))}
            for name in archive.namelist():
                if with_arrays and name.endswith(".npy"):
                    with archive.open(name) as member:
                        contents[name.removesuffix(".npy")] = np.lib.format.read_array(member, allow_pickle=False)
            return contents
    except (*_DAMAGE, OSError, zipfile.BadZipFile, zlib.error) as error:
        raise ValueError(f"it is cut short, damaged or too large ({error})") from None


def locate(path: Path) -> Path:
    """The file itself, or the model in the folder that `train` wrote."""
    if not path.is_dir():
        return path
    found = [file for suffix in SUFFIXES if (file := path / f"model{suffix}").is_file()]
    found = [file for file in found if MODEL.describes(file)] or found  # another program may have the other name
    if len(found) > 1 and MODEL_POINTER.describes(pointer := path / _POINTER_NAME):
        return path / read(pointer).decode().strip()
    if len(found) != 1:
        raise ModelError(f"{path} must hold exactly one of model.json and model.npz; name the file")
    return found[0]


def read(file: Path) -> bytes:
    try:
        return read_bytes(file, limits.UNPACKED_BYTES)
    except InputError as error:
        raise ModelError(str(error)) from error


def compute_digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]


@contextmanager
def open_model(file: Path, method: str, format_version: int) -> Iterator[tuple[dict[str, Any], str]]:
    """Yield the contents and the digest of a model of `method`. A fault in using them becomes a ModelError."""
    data = read(file)
    try:
        contents = decode(data)
        if contents["method"] != method:
            raise ModelError(f"{file} is a {contents['method']} model, and this task needs a {method} model")
        if contents["format_version"] != format_version:
            raise ModelError(
                f"{file} has model format {contents['format_version']}, and this version of verifier reads "
                f"{format_version}; upgrade verifier"
            )
        yield contents, compute_digest(data)
    except KeyError as error:
        raise ModelError(f"{file} is not a usable model: it lacks {error}") from None
    except (ValueError, IndexError, TypeError, AttributeError, OverflowError) as error:
        raise ModelError(f"{file} is not a usable model: {error}") from None


def destination(path: Path, suffix: str) -> Path:
    """The file `path`, if it ends in .json or .npz, or else the model in that folder."""
    if path.suffix in SUFFIXES and path.suffix != suffix:
        raise OutputError(f"cannot write {path}: this model is a {suffix} file; give a folder")
    return path if path.suffix == suffix else path / f"model{suffix}"


def find_other_model(file: Path) -> Path | None:
    """Return the model of another method that has the name of `file` with the other suffix."""
    other_files = (file.with_suffix(suffix) for suffix in SUFFIXES if suffix != file.suffix)
    return next(filter(MODEL.describes, other_files), None)


def write(data: bytes, path: Path) -> Path:
    """In a folder that also has a model with the other suffix, a pointer file records which one `locate` returns."""
    file = destination(path, ".npz" if data.startswith(b"PK") else ".json")
    outputs = [(file, MODEL, data)]
    if file != path and find_other_model(file):
        outputs.append((path / _POINTER_NAME, MODEL_POINTER, f"{file.name}\n".encode()))
    replace_all(outputs)
    return file
