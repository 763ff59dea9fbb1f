"""Tell from a document's own units which bundled style-change model suits it."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from verifier.arrays import Floats, Ints
from verifier.engine.style_change import PARAGRAPH_MODEL, ROUTER, ROUTER_FILE, SENTENCE_MODEL
from verifier.formats import modelfile
from verifier.methods import GENERAL
from verifier.methods.changes import Units
from verifier.methods.checks import checked_array

FORMAT_VERSION = 1
SLOT_BITS, RATIO_STEPS = 17, 16  # the table's size, and its steps for each nat
UNIT_TERM_COUNT = 5
_MAX_CHARACTER_COUNT = 3000


class Router(NamedTuple):
    log_ratios: Ints  # for each slot of `get_slots`: how much likelier it is in PAN's forum comments than elsewhere
    kind_coefficients: Floats  # of `build_kind_terms`, for the log-odds of forum comments
    unit_coefficients: Floats  # of `build_unit_terms`, for the log-odds that the units are sentences

    def choose_models(self, documents: Sequence[Units]) -> list[str]:
        """Return the stem of a bundled model's name for each of `documents`."""
        are_comments = build_kind_terms(self.log_ratios, documents) @ self.kind_coefficients > 0
        are_sentences = build_unit_terms(documents) @ self.unit_coefficients > 0
        stems: list[str] = np.where(
            are_comments, np.where(are_sentences, SENTENCE_MODEL, PARAGRAPH_MODEL), GENERAL
        ).tolist()
        return stems

    def save(self, file: Path) -> Path:
        card = {
            "format_version": FORMAT_VERSION,
            "method": ROUTER,
            "kind_coefficients": self.kind_coefficients.tolist(),
            "unit_coefficients": self.unit_coefficients.tolist(),
        }
        return modelfile.write(modelfile.encode({**card, "log_ratios": self.log_ratios}), file)

    @classmethod
    def from_file(cls, file: Path) -> Self:
        with modelfile.open_model(file, ROUTER, FORMAT_VERSION) as (state, _):
            return cls(
                checked_array(state["log_ratios"], 2**SLOT_BITS).astype(np.int8),
                checked_array(state["kind_coefficients"], 3),
                checked_array(state["unit_coefficients"], UNIT_TERM_COUNT),
            )


@cache
def load_router() -> Router:
    return Router.from_file(ROUTER_FILE)


def get_slots(units: Units) -> Ints:
    """Return a hash of each run of four bytes at the start of the document."""
    data = f"  {' '.join(units)[:_MAX_CHARACTER_COUNT]}  ".encode(errors="replace")
    slots: Ints = np.ndarray(len(data) - 3, "<u4", data, strides=1) * np.uint32(0x9E3779B1) >> 32 - SLOT_BITS
    return slots


def build_kind_terms(log_ratios: Ints, documents: Sequence[Units]) -> Floats:
    """Return document × term: the mean log ratio, that times the log of the length, and 1."""
    totals, counts = np.reshape([(log_ratios.take(s).sum(), len(s)) for s in map(get_slots, documents)], (-1, 2)).T
    means = totals / counts / RATIO_STEPS
    return np.column_stack([means, means * np.log(counts / 1000), np.ones(len(means))])


def build_unit_terms(documents: Sequence[Units]) -> Floats:
    """Return document × UNIT_TERM_COUNT, from the units' number and lengths and the stops inside them."""
    counts = [
        (
            len(units),
            sum(map(len, units)),
            min(map(len, units), default=0),
            sum(". " in unit or "? " in unit or "! " in unit for unit in map(str.rstrip, units)),
        )
        for units in documents
    ]
    unit_counts, lengths, min_lengths, stop_counts = np.reshape(counts, (-1, 4)).T + 1
    logs = np.log([unit_counts, lengths / unit_counts, min_lengths, stop_counts])
    return np.column_stack([*logs, np.ones(len(documents))])
