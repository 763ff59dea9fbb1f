"""The lexicon and the network behind the common protocol. The names of the arrays are the file format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from verifier.arrays import Floats, Ints
from verifier.methods.changes import ChangeDetector, Units
from verifier.methods.checks import checked_array, require
from verifier.methods.cohort.changes.inputs import (
    UNIT_INPUT_COUNT,
    Inputs,
    WindowSizes,
    build_inputs,
    count_boundary_inputs,
)
from verifier.methods.cohort.changes.lexicon import RARITY_BITS, SUBJECT_SIZE, Lexicon
from verifier.methods.cohort.changes.network import EMBEDDING_SIZE, STATE_SIZE, ChangeNetwork, Scaler, get_layer_shapes
from verifier.methods.cohort.changes.units import extract_batches

_MAX_MAGNITUDE = 10_000  # of a parameter, which keeps the outputs finite


@dataclass(frozen=True, eq=False)
class CohortChangeDetector(ChangeDetector):
    lexicon: Lexicon
    window_sizes: WindowSizes
    scalers: tuple[Scaler, Scaler]  # for the inputs of units, and of boundaries
    network: ChangeNetwork
    thresholds: Mapping[str | None, float]  # in the order of `network.level_biases`

    def compute_log_odds(self, documents: Sequence[Units], level: str | None) -> list[Floats]:
        level_index = list(self.thresholds).index(level)
        outputs: list[Floats] = [np.zeros(0)]
        for batch in extract_batches([units for units in documents if len(units) > 1]):
            inputs = standardize_inputs(build_inputs(batch, self.lexicon, self.window_sizes), self.scalers)
            outputs.append(self.network.forward(inputs, level_index).outputs[-1][:, 0])
        return np.split(np.concatenate(outputs), np.cumsum([len(units[1:]) for units in documents], dtype=int))[:-1]

    def to_state(self) -> dict[str, Any]:
        lexicon, network = self.lexicon, self.network
        arrays = {"embeddings": network.embeddings, "level_biases": network.level_biases}
        for index, (matrix, bias) in enumerate(zip(network.matrices, network.biases, strict=True)):
            arrays[f"layer.{index}"] = np.vstack([matrix, bias])
        return {
            "levels": list(self.thresholds),
            "thresholds": list(self.thresholds.values()),
            "window_sizes": self.window_sizes,
            "rarities": lexicon.rarities,
            "words": lexicon.words,
            "subjects": lexicon.subjects,
            "embedded_keys": lexicon.embedded_keys,
            **{f"scaler.{index}": np.array(scaler) for index, scaler in enumerate(self.scalers)},
            **{name: array.astype(np.float16) for name, array in arrays.items()},
        }

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> Self:
        def load_floats(name: str, *shape: int) -> Floats:
            array = checked_array(state[name], *shape)
            require(abs(array).max() < _MAX_MAGNITUDE, f"{name}: expected values under {_MAX_MAGNITUDE}")
            return array.astype(np.float32)

        def load_integers(name: str, dtype: type, *shape: int) -> Ints:
            array = np.asarray(state[name])
            require(
                array.dtype == dtype and array.shape == shape and array.size,
                f"{name}: expected {shape} of {dtype.__name__}, got {array.shape} of {array.dtype}",
            )
            return array

        levels = [None if level is None else str(level) for level in state["levels"]]
        require(None in levels and len(set(levels)) == len(levels), f"expected distinct levels and null, got {levels}")
        word_count, key_count = len(state["words"]), len(state["embedded_keys"])
        lexicon = Lexicon(
            load_integers("rarities", np.uint8, 2**RARITY_BITS),
            load_integers("words", np.uint32, word_count),
            load_integers("subjects", np.int8, word_count, SUBJECT_SIZE),
            load_integers("embedded_keys", np.uint32, key_count),
        )
        window_sizes = tuple(map(int, state["window_sizes"]))
        require(
            0 < len(window_sizes) < 10 and 3 <= min(window_sizes) <= max(window_sizes) == window_sizes[-1] <= 64,
            f"expected a few ascending window sizes from 3 to 64, got {window_sizes[:10]}",
        )
        shapes = get_layer_shapes(input_count := count_boundary_inputs(window_sizes))
        layers = [load_floats(f"layer.{index}", rows + 1, size) for index, (rows, size) in enumerate(shapes)]
        network = ChangeNetwork(
            load_floats("embeddings", key_count, EMBEDDING_SIZE),
            load_floats("level_biases", len(levels), STATE_SIZE),
            tuple(layer[:-1] for layer in layers),
            tuple(layer[-1] for layer in layers),
        )
        scalers = (
            Scaler(*load_floats("scaler.0", 2, UNIT_INPUT_COUNT)),
            Scaler(*load_floats("scaler.1", 2, input_count)),
        )
        thresholds = checked_array(state["thresholds"], len(levels)).tolist()
        return cls(lexicon, window_sizes, scalers, network, dict(zip(levels, thresholds, strict=True)))


def standardize_inputs(inputs: Inputs, scalers: tuple[Scaler, Scaler]) -> Inputs:
    return inputs._replace(
        units=scalers[0].standardize(inputs.units), boundaries=scalers[1].standardize(inputs.boundaries)
    )
