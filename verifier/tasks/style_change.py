"""PAN's style-change task: whether the author changes between each two units. docs/segment.md gives the method."""

from collections import defaultdict
from collections.abc import Sequence

from verifier.engine.router import load_router
from verifier.engine.style_change import (
    ChangePrediction,
    StyleChangeModel,
    is_style_change_model,
    load_bundled_model,
    load_style_change_model,
)
from verifier.formats.corpora.style_change import LEVELS
from verifier.methods import GENERAL
from verifier.methods.changes import StyleChangeDocument, Units

__all__ = [
    "ChangePrediction",
    "StyleChangeDocument",
    "StyleChangeModel",
    "is_style_change_model",
    "load_style_change_model",
    "predict_changes",
]


def predict_changes(
    documents: Sequence[Units], level: str | None, model: StyleChangeModel | None = None
) -> list[ChangePrediction]:
    """Return one prediction for each document, the same as if it were the only one.

    Without `model`, `level` and each document's own units choose a bundled one.
    """
    if model:
        return model.predict(documents, level)
    indices_by_model, predictions = defaultdict(list), dict[int, ChangePrediction]()
    for index, chosen in enumerate(_choose_models(documents, level)):
        indices_by_model[chosen].append(index)
    for chosen, indices in indices_by_model.items():
        predictions.update(zip(indices, chosen.predict([documents[index] for index in indices], level), strict=True))
    return [predictions[index] for index in range(len(documents))]


def _choose_models(documents: Sequence[Units], level: str | None) -> list[StyleChangeModel]:
    if level not in LEVELS:
        return [load_bundled_model(GENERAL)] * len(documents)
    stems = load_router().choose_models(documents)
    return [load_bundled_model(stem if stem == GENERAL else f"{stem}-{level}") for stem in stems]
