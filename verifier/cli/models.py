"""`verifier models`: list the bundled models."""

import argparse
import json
from typing import Any

from verifier.cli.options import add_json
from verifier.methods import GENERAL, METHODS
from verifier.tables import table
lazy from verifier.engine.catalog import STYLE_CHANGE, bundled_files
lazy from verifier.engine.style_change import BUNDLED_NAMES, PARAGRAPH_MODEL, SENTENCE_MODEL
lazy from verifier.formats import modelfile

_JSON_KEYS = ("method", "language", "genre", "trained_on", "cross_validation")


def configure(parser: argparse.ArgumentParser) -> None:
    add_json(parser)


def execute(options: argparse.Namespace) -> int:
    cards = {f"{method}/{name}": _read_card(method, name) for method in METHODS for name in bundled_files(method)}
    genres = {PARAGRAPH_MODEL: "forum paragraphs", SENTENCE_MODEL: "forum sentences"}
    for name, (stem, _) in BUNDLED_NAMES.items():
        description = {} if stem == GENERAL else {"language": "english", "genre": genres[stem]}
        cards[f"{STYLE_CHANGE}/{name}"] = _read_card(STYLE_CHANGE, stem) | description
    if options.json:
        print(json.dumps({name: {key: card.get(key) for key in _JSON_KEYS} for name, card in cards.items()}, indent=1))
        return 0
    rows = [["model", "language", "genre", "texts", "cross-validated AUC", "final"]]
    for name, card in cards.items():
        text_count, validation = sum(corpus["texts"] for corpus in card["trained_on"]), card.get("cross_validation")
        figures = [f"{validation[key]:.3f}" if validation else "-" for key in ("auc", "final")]
        rows.append([name, card.get("language") or "any", card.get("genre") or "any", str(text_count), *figures])
    print(table(rows))
    return 0


def _read_card(method: str, name: str) -> dict[str, Any]:
    return modelfile.decode(modelfile.read(bundled_files(method)[name]), with_arrays=False)
