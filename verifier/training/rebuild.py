"""Rebuild the bundled models: `python -m verifier.training.rebuild DATA [METHOD …]`, which `make models` runs."""

import argparse
import json
import shutil
import time
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

from verifier.data.bundled import TrainingData
from verifier.engine import catalog
from verifier.engine.catalog import FOLDER, STYLE_CHANGE
from verifier.engine.model import TrainedModel
from verifier.engine.segmenter import SEGMENTER_FILE
from verifier.engine.style_change import PARAGRAPH_MODEL, ROUTER_FILE, SENTENCE_MODEL
from verifier.errors import VerifierError
from verifier.methods import DEFAULT_METHOD, GENERAL, METHODS
from verifier.methods.lookup import method_class
from verifier.methods.protocol import Recipe
from verifier.training.cohort.pipeline import FOLD_COUNT, Budget, TrainingRun, run_training
from verifier.training.cohort.recipes import build_recipes, get_held_out_scorer
from verifier.training.corpora import read_training_data
from verifier.training.segmenter import train_segmenter
from verifier.training.splices import read_samplers
from verifier.training.style_change_recipes import (
    read_general_set,
    read_training_sets,
    sample_short_splices,
    train_bundled_model,
    train_router,
)
from verifier.training.train import trained_model

HELD_OUT_DIRECTORY = FOLDER.parent / "build" / "held-out"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the directory of corpora; docs/development.md gives its layout")
    parser.add_argument("methods", nargs="*", default=[*METHODS, STYLE_CHANGE])
    options = parser.parse_args()
    read_data = cache(lambda: read_training_data(options.data))
    for name in options.methods:
        start_time = time.perf_counter()
        if name == DEFAULT_METHOD:
            save_default_models(run_training(read_data().kinds(), Budget()), read_data())
        elif name == STYLE_CHANGE:
            save_style_change_models(options.data)
        else:
            save_models(name, method_class(name).recipes(read_data()))
        print(f"{name}: {time.perf_counter() - start_time:.0f} s")


def save_default_models(run: TrainingRun, data: TrainingData) -> None:
    """Also save the general model without each fold, for the benchmarks."""
    general = save_models(DEFAULT_METHOD, build_recipes(run, data))[GENERAL]
    shutil.rmtree(HELD_OUT_DIRECTORY, ignore_errors=True)
    for fold in range(FOLD_COUNT):
        replace(general, scorer=get_held_out_scorer(run, fold)).save(HELD_OUT_DIRECTORY / f"{fold}.npz")
    (HELD_OUT_DIRECTORY / "folds.json").write_text(json.dumps(run.fold_of), "utf-8")


def save_style_change_models(data: Path) -> None:
    """The segmenter is fitted to the bundled default scorer, so it must be rebuilt after that."""
    directory, samplers = FOLDER / STYLE_CHANGE, read_samplers(data)
    train_segmenter(samplers, catalog.general(DEFAULT_METHOD).scorer).save(SEGMENTER_FILE)
    splices = list(sample_short_splices(samplers))
    train_router(data, samplers).save(ROUTER_FILE)
    train_bundled_model(GENERAL, read_general_set(data, splices)).save(directory / f"{GENERAL}.npz")
    for stem in (PARAGRAPH_MODEL, SENTENCE_MODEL):
        train_bundled_model(stem, read_training_sets(data, stem)).save(directory / f"{stem}.npz")


def save_models(method: str, recipes: Iterable[Recipe]) -> dict[str, TrainedModel]:
    models = {recipe.name: trained_model(recipe, print) for recipe in recipes}
    shutil.rmtree(FOLDER / method, ignore_errors=True)
    for name, model in models.items():
        model.save(FOLDER / method / f"{name}{model.scorer.file_suffix}")
        print(f"{method}/{name}: {dict(model.validation.figures) if model.validation else ''}")
    return models


if __name__ == "__main__":
    try:
        main()
    except VerifierError as error:
        raise SystemExit(f"error: {error}") from None
