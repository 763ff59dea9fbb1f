"""A style-change detector with its card, in a model file or among the bundled models."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, Self

from verifier.engine.catalog import FOLDER, STYLE_CHANGE
from verifier.errors import ModelError
from verifier.formats import modelfile
from verifier.formats.corpora.style_change import LEVELS
from verifier.methods import GENERAL
from verifier.methods.changes import ChangeDetector, Units, get_detector_class
from verifier.methods.logistic import sigmoid

FORMAT_VERSION = 1
PARAGRAPH_MODEL, SENTENCE_MODEL, ROUTER = "pan24", "pan25", "router"
ROUTER_FILE = FOLDER / STYLE_CHANGE / f"{ROUTER}.npz"
# The file's stem and the fixed level for each name of a bundled model.
BUNDLED_NAMES: Mapping[str, tuple[str, str | None]] = {
    GENERAL: (GENERAL, None),
    **{
        f"{stem}-{level}" if level else stem: (stem, level)
        for stem in (PARAGRAPH_MODEL, SENTENCE_MODEL)
        for level in (None, *LEVELS)
    },
}


class ChangePrediction(NamedTuple):
    """Each list has one entry for each two adjacent units."""

    changes: list[int]  # 1 or 0; the threshold is chosen for macro-F1, and need not be 0.5
    probabilities: list[float]
    model: str  # a name that `load_style_change_model` takes, if the model is bundled


@dataclass(frozen=True, eq=False)
class StyleChangeModel:
    name: str
    detector: ChangeDetector = field(repr=False)
    trained_on: tuple[Mapping[str, Any], ...] = ()
    fixed_level: str | None = None  # if set, it takes the place of the documents' level
    file_digest: str | None = field(default=None, repr=False)
    other_sources: tuple[str, ...] = field(default=(), repr=False)  # a bundled model has the router, which chooses it

    @cached_property
    def digest(self) -> str:
        """The start of the SHA-256 of the model's file."""
        return self.file_digest or modelfile.compute_digest(self._encode())

    @property
    def sources(self) -> tuple[str, ...]:
        return (f"{self.name}@{self.digest}", *self.other_sources)

    def predict(self, documents: Sequence[Units], level: str | None) -> list[ChangePrediction]:
        """A `level` that it has not learned counts as unknown. A blank unit has the author of the one before it."""
        level = self.fixed_level or level
        level = level if level in self.detector.thresholds else None
        filled = [[unit for unit in units if unit.strip()] for units in documents]
        predictions = []
        for units, log_odds in zip(documents, self.detector.compute_log_odds(filled, level), strict=True):
            changes = (log_odds > self.detector.thresholds[level]).astype(int).tolist()
            prediction = ChangePrediction(changes, sigmoid(log_odds).round(3).tolist(), self.name)
            predictions.append(_restore_blanks(prediction, units))
        return predictions

    def save(self, path: str | PathLike[str]) -> Path:
        """Write the model into the directory `path`, and return the file's path."""
        return modelfile.write(self._encode(), Path(path))

    def _encode(self) -> bytes:
        card: dict[str, Any] = {"format_version": FORMAT_VERSION, "method": STYLE_CHANGE, "name": self.name}
        card |= {"fixed_level": self.fixed_level, "trained_on": self.trained_on}
        return modelfile.encode(card | self.detector.to_state())

    @classmethod
    def from_file(cls, file: Path) -> Self:
        with modelfile.open_model(file, STYLE_CHANGE, FORMAT_VERSION) as (state, digest):
            detector, trained_on = get_detector_class().from_state(state), tuple(map(dict, state["trained_on"]))
            return cls(
                str(state["name"]), detector, trained_on, state["fixed_level"] and str(state["fixed_level"]), digest
            )


def _restore_blanks(prediction: ChangePrediction, units: Units) -> ChangePrediction:
    """`prediction` is for the units that are not blank."""
    if len(prediction.changes) == len(units[1:]):
        return prediction
    changes, probabilities = [0] * len(units[1:]), [0.0] * len(units[1:])
    indices = [index for index, unit in enumerate(units) if unit.strip()][1:]
    for index, change, probability in zip(indices, prediction.changes, prediction.probabilities, strict=True):
        changes[index - 1], probabilities[index - 1] = change, probability
    return ChangePrediction(changes, probabilities, prediction.model)


@cache
def load_bundled_model(name: str) -> StyleChangeModel:
    if name not in BUNDLED_NAMES:
        raise ModelError(
            f"{name} is neither a file, a directory nor a bundled style-change model; see `verifier models`"
        )
    stem, level = BUNDLED_NAMES[name]
    if level:
        return replace(load_bundled_model(stem), name=f"{STYLE_CHANGE}/{name}", fixed_level=level)
    router_source = f"{STYLE_CHANGE}/{ROUTER}@{modelfile.compute_digest(modelfile.read(ROUTER_FILE))}"
    return replace(StyleChangeModel.from_file(FOLDER / STYLE_CHANGE / f"{stem}.npz"), other_sources=(router_source,))


def load_style_change_model(location: str | PathLike[str]) -> StyleChangeModel:
    """Open what `train` wrote, or a bundled model: `style-change/pan24-hard`, or just `pan24-hard`."""
    if os.path.exists(location):  # noqa: PTH110 - Path.exists raises for a name that is too long
        return StyleChangeModel.from_file(modelfile.locate(Path(location)))
    return load_bundled_model(str(location).removeprefix(f"{STYLE_CHANGE}/"))


def is_style_change_model(location: str | PathLike[str]) -> bool:
    """`general` alone is the default method's model, so that of this task needs its prefix."""
    if not os.path.exists(location):  # noqa: PTH110
        return location != GENERAL and str(location).removeprefix(f"{STYLE_CHANGE}/") in BUNDLED_NAMES
    try:
        card = modelfile.decode(modelfile.read(modelfile.locate(Path(location))), with_arrays=False)
    except ModelError, ValueError:
        return False
    return bool(card.get("method") == STYLE_CHANGE)
