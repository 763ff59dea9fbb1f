"""General models that have not seen a given kind. `make models` saves them in build/."""

import json
from functools import cache

from verifier.api import load
from verifier.engine.model import TrainedModel
from verifier.training.rebuild import HELD_OUT_DIRECTORY


@cache
def get_folds() -> dict[str, int]:
    """Return the fold of each kind, by its name."""
    if not HELD_OUT_DIRECTORY.exists():
        raise SystemExit(f"error: {HELD_OUT_DIRECTORY} is missing; run `make models METHODS=cohort` first")
    return dict(json.loads((HELD_OUT_DIRECTORY / "folds.json").read_text("utf-8")))


def model_without(kind: str) -> TrainedModel:
    return _load_fold(get_folds()[kind])


@cache
def _load_fold(fold: int) -> TrainedModel:
    return load(HELD_OUT_DIRECTORY / f"{fold}.npz")
