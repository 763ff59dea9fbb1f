"""The bundled models, and which of them suits a problem."""

import os
from functools import cache
from os import PathLike
from pathlib import Path

from verifier import models
from verifier.engine.model import TrainedModel
from verifier.errors import ModelError
from verifier.formats import modelfile
from verifier.methods import DEFAULT_METHOD, GENERAL, METHODS
from verifier.methods.own import MethodChoice, class_of

FOLDER = Path(models.__file__).parent
STYLE_CHANGE = "style-change"  # the directory, and the method in the files, of the models for changes of author


@cache
def bundled_files(method: str) -> dict[str, Path]:
    return {file.stem: file for file in sorted((FOLDER / method).glob("*")) if file.suffix in modelfile.SUFFIXES}


@cache
def bundled(method: str, name: str) -> TrainedModel:
    if name not in bundled_files(method):
        raise ModelError(f"there is no bundled model {method}/{name}; `verifier models` lists them")
    return TrainedModel.from_file(bundled_files(method)[name], general)


def general(method: str) -> TrainedModel:
    return bundled(method, GENERAL)


def load(model: str | PathLike[str], choice: MethodChoice | None = None) -> TrainedModel:
    """Open what `train` wrote, or a bundled model: `cng/general`, or just `general` for that of a method."""
    chosen = None if choice is None else class_of(choice)
    method = chosen.name if chosen else None
    prefix, _, name = str(model).rpartition("/")
    named_method = prefix or method or DEFAULT_METHOD
    if os.path.exists(model):  # noqa: PTH110 - Path.exists raises for a name that is too long
        found = TrainedModel.from_file(modelfile.locate(Path(model)), general, chosen)
    elif named_method in METHODS and name in bundled_files(named_method):
        found = bundled(named_method, name)
    else:
        raise ModelError(f"{model} is neither a file, a folder nor a bundled model; `verifier models` lists those")
    if method not in (None, found.method):
        raise ModelError(f"{model} is a {found.method} model, and the method asked for is {method}")
    return found


def name_for_corpus(method: str, language: str | None, genre: str | None) -> str | None:
    """The model that a contents.json selects, if any."""
    name = f"pan14-{language}-{genre}" if genre else f"pan15-{language}"
    return name if name in bundled_files(method) else None


def name_for_texts(method: str, language: str, has_genre: bool) -> str:
    """The PAN 2015 models have no genre, so they stand for their language unless another genre was declared."""
    names = [f"{GENERAL}-{language}", *([] if has_genre else [f"pan15-{language}"])]
    return next((name for name in names if name in bundled_files(method)), GENERAL)
