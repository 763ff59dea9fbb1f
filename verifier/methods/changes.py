"""What the engine needs of a style-change detector. docs/segment.md describes the default method's."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pkgutil import resolve_name
from typing import Any, NamedTuple, Self

from verifier.arrays import Floats

type Units = Sequence[str]  # the paragraphs or sentences of one document


class StyleChangeDocument(NamedTuple):
    units: Units
    changes: Sequence[int] | None  # for each two adjacent units, 1 if their authors differ


class ChangeDetector(ABC):
    thresholds: Mapping[str | None, float]  # by level, the log-odds above which a change is answered; None is any level

    @abstractmethod
    def compute_log_odds(self, documents: Sequence[Units], level: str | None) -> list[Floats]:
        """Return the log-odds of a change at each boundary of each document. `level` is a key of `thresholds`."""

    @abstractmethod
    def to_state(self) -> dict[str, Any]:
        """Return JSON values and, at the top level, arrays."""

    @classmethod
    @abstractmethod
    def from_state(cls, state: Mapping[str, Any]) -> Self:
        """Undo `to_state`. Raises KeyError, TypeError or ValueError for a state that could not predict."""


def get_detector_class() -> type[ChangeDetector]:
    detector_class: type[ChangeDetector] = resolve_name("verifier.methods.cohort.changes.detector:CohortChangeDetector")
    return detector_class
