"""Held-out macro-F1 of the style-change models: `python -m benchmarks.style_change DATA [pan24|pan25|general …]`."""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score

from benchmarks.pages import Rows, publish
from benchmarks.segments import split_samplers
from verifier.data.unit_folds import find_independent, find_shared_units, split_folds
from verifier.engine.router import load_router
from verifier.engine.style_change import PARAGRAPH_MODEL, SENTENCE_MODEL, StyleChangeModel
from verifier.formats.corpora.style_change import LEVELS
from verifier.methods import GENERAL
from verifier.methods.changes import StyleChangeDocument
from verifier.training.style_change import group_by_level
from verifier.training.style_change_recipes import (
    read_general_set,
    read_pan_set,
    read_training_sets,
    sample_short_splices,
    train_bundled_model,
    train_router,
)

_FOLD_COUNT = 5  # the last is held out
_WINNERS = {PARAGRAPH_MODEL: (0.987, 0.887, 0.834), SENTENCE_MODEL: (0.958, 0.823, 0.830)}
_FICTION = ("fanfiction", "novels", "victorians")


def compute_macro_f1(model: StyleChangeModel, documents: Sequence[StyleChangeDocument], level: str | None) -> str:
    predictions = model.predict([document.units for document in documents], level)
    truth = [change for document in documents for change in document.changes or ()]
    return f"{f1_score(truth, np.concatenate([p.changes for p in predictions]), average='macro'):.3f}"


def measure_year(data: Path, stem: str) -> Rows:
    """Train the bundled recipe without a fifth of each level, or any document that shares a unit with it."""
    rows = [(level, document) for level, own in read_training_sets(data, stem).items() for document in own]
    shared_units = find_shared_units([document.units for _, document in rows])
    indices, held_out = group_by_level((level, index) for index, (level, _) in enumerate(rows)), {}
    for level in LEVELS:
        fold = split_folds([shared_units[index] for index in indices[level]], _FOLD_COUNT)[-1]
        held_out[level] = [indices[level][position] for position in fold]
    training = find_independent(shared_units, [index for fold in held_out.values() for index in fold])
    model = train_bundled_model(stem, group_by_level(rows[index] for index in training))
    table = [["level", "documents", "macro-F1", "without the level", "winner", "given to another model"]]
    for (level, fold), winner in zip(held_out.items(), _WINNERS[stem], strict=True):
        documents = [rows[index][1] for index in fold]
        misrouted = np.not_equal(load_router().choose_models([units for units, _ in documents]), stem).mean()
        figures = (compute_macro_f1(model, documents, known_level) for known_level in (level, None))
        table.append([level, str(len(documents)), *figures, f"{winner:.3f}", f"{misrouted:.1%}"])
    return table


def measure_general(data: Path) -> Rows:
    """The general model and the router are trained without the kinds that they are measured on."""
    training, held_out = split_samplers(data)
    splices = list(sample_short_splices(training))
    model, router = train_bundled_model(GENERAL, read_general_set(data, splices)), train_router(data, training)
    sets = {
        "fiction": list(sample_short_splices([s for s in held_out if s.name.endswith(_FICTION)])),
        "English fan fiction": list(sample_short_splices([s for s in held_out if s.name == "english-fanfiction"], 400)),
        "other kinds": list(sample_short_splices([s for s in held_out if not s.name.endswith(_FICTION)])),
        **{f"PAN {stem[-2:]}, medium": read_pan_set(data, f"{stem}-medium")[1::3] for stem in _WINNERS},
    }
    table = [["text", "documents", "macro-F1", "given to the general model"]]
    for name, documents in sets.items():
        share = np.equal(router.choose_models([units for units, _ in documents]), GENERAL).mean()
        table.append([name, str(len(documents)), compute_macro_f1(model, documents, None), f"{share:.1%}"])
    return table


if __name__ == "__main__":
    directory = Path(sys.argv[1])
    for name in sys.argv[2:] or (*_WINNERS, GENERAL):
        publish("segment.md", {name: measure_general(directory) if name == GENERAL else measure_year(directory, name)})
