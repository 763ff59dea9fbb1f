"""What `compare` finds in a collection, as plain data. Documents go by their paths or ids."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from verifier.arrays import Flags, Floats
from verifier.methods.linkage import Merge
from verifier.problem import Notice, Verdict

if TYPE_CHECKING:
    from verifier.tasks.diagnostics import CollectionDiagnostics

Background = Literal["collection", "given", "none"]


class OwnAuthor(NamedTuple):
    """A document against its author's other documents. With none to judge by, the score is 0.5.

    The score is that of `check`. The verdict is "different" only if the document also stands out in its collection.
    """

    document: str
    author: str
    score: float
    verdict: Verdict
    known: int  # how many of the author's documents it was compared with


class Flag(NamedTuple):
    """Two documents under different names, or none, that look like one hand."""

    documents: tuple[str, str]
    score: float
    by_chance: float  # how many pairs this alike to expect, if strangers wrote all the pairs that were tested


class Copy(NamedTuple):
    """Passages that some documents share. It does not show who copied, or whether all quote one source."""

    documents: tuple[str, ...]
    words: int
    shares: tuple[float, ...]  # of each document
    excerpt: str


class Remark(NamedTuple):
    documents: tuple[str, ...]  # none, if it is about the whole collection
    notice: Notice


class DocumentUsage(NamedTuple):
    """How much of one document was compared."""

    document: str
    compared_as: str  # the document itself, or the longest version of it, to which the other fields then refer
    language_group: int | None  # only documents of one group are compared, and 0 is the largest; None if not judged
    words: int
    left_out: dict[str, int]  # word counts by reason


@dataclass(frozen=True, eq=False)
class Compared:
    documents: tuple[str, ...]
    authors: tuple[str | None, ...] = field(repr=False)
    scores: Floats = field(repr=False)  # document × document; 1 on the diagonal, and 0.5 for what cannot be judged
    is_estimated: Flags = field(repr=False)
    groups: list[list[str]]
    tree: list[Merge] = field(repr=False)
    own_author: list[OwnAuthor] = field(repr=False)
    flags: list[Flag]
    tested_pairs: int
    expected_false_flags: float
    copies: list[Copy]
    warnings: list[Remark] = field(repr=False)
    models: tuple[str, ...]
    background: Background
    usage: list[DocumentUsage] = field(default_factory=list, repr=False)  # in the order of `documents`
    diagnostics: CollectionDiagnostics | None = field(default=None, repr=False)  # if they were asked for

    @property
    def misfits(self) -> list[OwnAuthor]:
        """The documents that are unlike their author's others, the least like first."""
        found = (each for each in self.own_author if each.verdict == "different")
        return sorted(found, key=lambda each: (each.score, each.document))

    @property
    def estimated_pairs(self) -> int:
        return int(self.is_estimated.sum()) // 2

    def as_json(self) -> dict[str, Any]:
        return {
            "documents": self.documents,
            "authors": self.authors,
            "groups": self.groups,
            **({"own_author": [each._asdict() for each in self.own_author]} if self.own_author else {}),
            "flags": [each._asdict() for each in self.flags],
            "tested_pairs": self.tested_pairs,
            "expected_false_flags": self.expected_false_flags,
            "copies": [each._asdict() for each in self.copies],
            "warnings": [{"documents": whose, "kind": text.kind, "message": text} for whose, text in self.warnings],
            "models": self.models,
            "background": self.background,
            "estimated_pairs": self.estimated_pairs,
            "usage": [each._asdict() for each in self.usage],
            **({"diagnostics": self.diagnostics.as_json()} if self.diagnostics else {}),
            "tree": self.tree,
            "scores": self.scores.tolist(),
        }
