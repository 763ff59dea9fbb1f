"""The question and the answer, as plain frozen data."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Self, SupportsIndex, overload

from verifier import limits
from verifier.errors import InputError
from verifier.tables import html_table

UNDECIDED = 0.5
INCONCLUSIVE = "inconclusive"  # the strength of a likelihood ratio between 1/2 and 2
LEAST_RATIO = 2  # that supports anything
UNKNOWN = "unknown"  # a language that was not recognised
NO, OPEN, YES = range(3)  # an answer as a decision
_MOST_SHOWN = 50  # results in a notebook

Verdict = Literal["same", "different", "undecided"]
NoticeKind = Literal[
    "too-short",
    "short",
    "languages",
    "not-language",
    "garbled",
    "convention",
    "tampering",
    "copied",
    "poor-fit",
    "odd-known",
]
Side = Literal["known", "questioned"]
HabitKind = Literal["style", "subject"]
# What set a likelihood ratio, if the texts did not: the lower or upper end of the scale, or what validation supports.
Bound = Literal["floor", "cap", "validation"]


@dataclass(frozen=True, init=False)
class Problem:
    """Texts by one author, and a questioned text. A lone string is one known text."""

    known: tuple[str, ...]
    questioned: str
    id: str

    def __init__(self, known: str | Iterable[str], questioned: str, id: str = "") -> None:
        is_many = isinstance(known, Iterable) and not isinstance(known, str | bytes)
        texts = tuple(known) if is_many else (known,)
        if not texts:
            raise InputError("there is no known document")
        limits.require_known_count(len(texts))
        for text in (*texts, questioned):
            require_text(text)
        object.__setattr__(self, "known", texts)
        object.__setattr__(self, "questioned", questioned)
        object.__setattr__(self, "id", id)

    @property
    def characters(self) -> int:
        return sum(map(len, self.known)) + len(self.questioned)


def require_text(text: object) -> str:
    if not isinstance(text, str):
        raise InputError(f"a text must be a string, not {type(text).__name__}")
    if len(text) > limits.DOCUMENT_CHARACTERS:
        raise InputError(f"a text of {len(text):,} characters is past the limit of {limits.DOCUMENT_CHARACTERS:,}")
    return text


class Document(str):
    """The running text of a file, with a blank line between paragraphs.

    `left_out` holds a (reason, text) for each part that the format itself marks as not the writer's prose.
    If it joins several texts, such as a mailbox's, `parts` holds them, since each has its own signature and quotations.
    """

    left_out: tuple[tuple[str, str], ...]
    parts: tuple[str, ...]

    def __new__(cls, text: str, left_out: Iterable[tuple[str, str]] = (), parts: Iterable[str] = ()) -> Self:
        document = super().__new__(cls, text)
        document.left_out, document.parts = tuple(left_out), tuple(parts)
        return document

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        return type(self), (str(self), self.left_out, self.parts)


class Notice(str):
    """A warning about one answer: a sentence for people, with a `kind` for programs."""

    kind: NoticeKind

    def __new__(cls, kind: NoticeKind, message: str) -> Self:
        notice = super().__new__(cls, message)
        notice.kind = kind
        return notice

    def __reduce__(self) -> tuple[type[Self], tuple[NoticeKind, str]]:
        return type(self), (self.kind, str(self))


class LeftOut(NamedTuple):
    """Words of one side that did not count, and why."""

    side: Side
    reason: str
    words: int


class Line(NamedTuple):
    """One line of a concordance."""

    side: Side
    before: str
    text: str
    after: str


class Habit(NamedTuple):
    """A word, mark or short phrase that stands out. Rates are per 1,000 words and marks."""

    text: str
    effect: float  # on the log-odds: what sharing it adds, less what its uneven use takes away
    known_rate: float
    questioned_rate: float
    cohort_rate: float | None  # in the background's texts; None without a background
    known_count: int
    questioned_count: int
    cohort_count: int | None
    kind: HabitKind
    shared: bool  # by the two sides, or else they differ in it
    lines: tuple[Line, ...]
    spellings: tuple[str, ...] = ()  # the written forms, if they match only after normalisation other than of case


class Evidence(NamedTuple):
    """What stands behind a score."""

    likelihood_ratio: float  # same author against different
    strength: str  # that ratio in words
    validated_answers: int  # how many answers in validation had about this score,
    validated_errors: int  # and how many of those were wrong
    cohort: str | None = None  # the rest are the cohort method's
    fit: float | None = None  # the probability that the texts are of that cohort's kind
    views: tuple[tuple[str, float], ...] = ()  # what each view added to the log-odds
    bound: Bound | None = None  # set by whatever clips the log-odds; `Result` fills in the bounds of the score itself


class Trial(NamedTuple):
    """One problem of a validation. Texts go by their ids in the background."""

    known_author: str
    questioned_author: str
    known: tuple[str, ...]
    questioned: str
    general_log_odds: float  # before the calibration on the population
    score: float  # these two by a calibration on other authors
    likelihood_ratio: float

    @property
    def same(self) -> bool:
        return self.known_author == self.questioned_author


@dataclass(frozen=True)
class CaseValidation:
    """How the method did among the background's authors, on problems like the case. Without any, figures are None."""

    authors: int
    authors_needed: int
    reason: str | None = None  # why it does not give the case's answer, if it does not
    cllr: float | None = None
    min_cllr: float | None = None
    auc: float | None = None
    eer: float | None = None
    known_texts: int | None = None  # in the median problem
    words: tuple[int, int] | None = None  # likewise: known, questioned
    interval: tuple[float, float] | None = None  # of the case's likelihood ratio, in 95% of resamples of the authors
    trials: tuple[Trial, ...] = field(default=(), repr=False)

    @property
    def used(self) -> bool:
        return self.reason is None

    def verdicts(self, same: bool) -> dict[Verdict, int]:
        """How many of the problems with this truth got each verdict."""
        ratios = [each.likelihood_ratio for each in self.trials if each.same == same]
        sames, differents = (sum(r >= LEAST_RATIO for r in ratios), sum(r <= 1 / LEAST_RATIO for r in ratios))
        return {"same": sames, "undecided": len(ratios) - sames - differents, "different": differents}


_PLAIN_EVIDENCE = Evidence._fields[: Evidence._fields.index("views")]


def _infer_bound(score: float, likelihood_ratio: float) -> Bound | None:
    """Return the bound that applies when `likelihood_ratio` is not the odds of `score`, or `score` rounds to 0 or 1."""
    if not math.isclose(likelihood_ratio / (1 + likelihood_ratio), score, abs_tol=0.0006):
        return "validation"
    return "floor" if score == 0 else "cap" if score == 1 else None


@dataclass(frozen=True)
class Result:
    """The probability, for even prior odds, that the known author wrote the questioned text."""

    score: float
    model: str
    language: str
    evidence: Evidence
    warnings: tuple[Notice, ...] = ()
    id: str = ""
    log_odds: float = 0.0  # the method's own, before rounding and the undecided band
    words: tuple[int, int] = field(default=(0, 0), compare=False)  # that counted: known, questioned
    left_out: tuple[LeftOut, ...] = field(default=(), compare=False)
    # From `verify` and `explain`, with a background that names its authors.
    validation: CaseValidation | None = field(default=None, compare=False, repr=False)
    # These follow from the rest. They are fields because pandas makes a column of each field, and of nothing else.
    verdict: Verdict = field(init=False, compare=False)
    likelihood_ratio: float = field(init=False, compare=False, repr=False)
    strength: str = field(init=False, compare=False, repr=False)
    validated_answers: int = field(init=False, compare=False, repr=False)
    validated_errors: int = field(init=False, compare=False, repr=False)
    cohort: str | None = field(init=False, compare=False, repr=False)
    fit: float | None = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        """The verdict is undecided whenever the evidence is inconclusive, although the score may lean to one side."""
        leaning = "same" if self.score > UNDECIDED else "different"
        verdict = "undecided" if self.evidence.strength == INCONCLUSIVE else leaning
        vars(self).update(zip(_PLAIN_EVIDENCE, self.evidence, strict=False), verdict=verdict)
        if self.evidence.bound is None and (bound := _infer_bound(self.score, self.evidence.likelihood_ratio)):
            vars(self)["evidence"] = self.evidence._replace(bound=bound)

    def __float__(self) -> float:
        return self.score

    def row(self) -> dict[str, str | float | None]:
        """Numbers and strings only, as a CSV file or a database takes them."""
        names = "id", "score", "verdict", "log_odds", "model", "language", *_PLAIN_EVIDENCE
        return {
            **{name: getattr(self, name) for name in names},
            "known_words": self.words[0],
            "questioned_words": self.words[1],
            "left_out_words": sum(each.words for each in self.left_out),
            "warning_kinds": " ".join(notice.kind for notice in self.warnings),
            "warnings": " | ".join(self.warnings),
            **{f"view_{name}": part for name, part in self.evidence.views},
        }

    def _repr_html_(self) -> str:
        return Results([self])._repr_html_()


class Results(list[Result]):
    """A list that a notebook shows as a table."""

    @overload
    def __getitem__(self, index: SupportsIndex) -> Result: ...
    @overload
    def __getitem__(self, index: slice) -> Results: ...
    def __getitem__(self, index: SupportsIndex | slice) -> Result | Results:
        return Results(super().__getitem__(index)) if isinstance(index, slice) else super().__getitem__(index)

    def rows(self) -> list[dict[str, str | float | None]]:
        return [result.row() for result in self]

    def _repr_html_(self) -> str:
        rows = [["id", "score", "verdict", "likelihood ratio", "strength", "log-odds", "model", "warnings"]]
        for each in self[:_MOST_SHOWN]:
            figures = f"{each.score:.3f}", each.verdict, f"{each.likelihood_ratio:.4g}", each.strength
            rows.append([str(each.id), *figures, f"{each.log_odds:+.2f}", each.model, " | ".join(each.warnings)])
        if not any(each.id for each in self):
            rows = [row[1:] for row in rows]
        return html_table(rows, f"The first {_MOST_SHOWN} of {len(self):,} results" * (len(self) > _MOST_SHOWN))
