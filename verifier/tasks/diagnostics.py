"""The descriptive analyses that accompany a ranking or a comparison, as plain data. They never change a score."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from verifier.tasks.delta import DeltaRanking
from verifier.tasks.distinctive_words import DistinctiveWord
from verifier.tasks.leave_one_out import LeaveOneOut
from verifier.tasks.style_map import StyleMap


@dataclass(frozen=True)
class RankingDiagnostics:
    """Questioned texts that meet the same candidates' texts share one `style_map` and one `leave_one_out` object."""

    distinctive_words: list[DistinctiveWord]
    delta: DeltaRanking | None  # None, like `leave_one_out`, with fewer than two judged candidates
    style_map: StyleMap | None
    leave_one_out: LeaveOneOut | None

    def as_json(self, include_shared: bool = True) -> dict[str, Any]:
        return {
            "distinctive_words": [word._asdict() for word in self.distinctive_words],
            "delta": self.delta and self.delta._asdict(),
            **(self.serialize_shared() if include_shared else {}),
        }

    def serialize_shared(self) -> dict[str, Any]:
        return _serialize_overview(self.style_map, self.leave_one_out)


class NearestText(NamedTuple):
    """The document that is most like `document`, by cosine Delta and by score."""

    document: str
    by_delta: str
    distance: float
    by_score: str
    agrees: bool  # the two are one document, or have one author, or lack an author and are in one group


@dataclass(frozen=True)
class CollectionDiagnostics:
    """Of the judged documents in the collection's main language, with one version of each."""

    distinctive_words: list[DistinctiveWord]
    delta: list[NearestText]
    style_map: StyleMap | None
    leave_one_out: LeaveOneOut | None  # None with fewer than two authors
    label_count: int  # the authors, or without them the groups, of which `distinctive_words` covers the largest

    def as_json(self) -> dict[str, Any]:
        return {
            "distinctive_words": [word._asdict() for word in self.distinctive_words],
            "delta": [nearest._asdict() for nearest in self.delta],
            **_serialize_overview(self.style_map, self.leave_one_out),
        }


def _serialize_overview(style_map: StyleMap | None, leave_one_out: LeaveOneOut | None) -> dict[str, Any]:
    return {
        "style_map": style_map and style_map._asdict() | {"points": [point._asdict() for point in style_map.points]},
        "leave_one_out": leave_one_out
        and {
            "accuracy": leave_one_out.accuracy,
            "confusion": leave_one_out.confusion,
            **vars(leave_one_out),
            "trials": [trial._asdict() for trial in leave_one_out.trials],
        },
    }
