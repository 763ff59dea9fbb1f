"""What would most help an undecided or weak result. It is a rule of thumb on the case's sizes, not a prediction."""

from typing import Literal, NamedTuple

from verifier.data.screening import FEW_WORDS, FEWEST_WORDS
from verifier.methods import DEFAULT_METHOD
from verifier.problem import INCONCLUSIVE, Result
from verifier.tables import counted

AMPLE_WORD_COUNT = 2000  # on one side; past this, only more known texts are suggested, as a last resort
_WEAK_STRENGTHS = (INCONCLUSIVE, "weak")
_UNUSABLE_TEXT_KINDS = ("not-language", "garbled")


class Advice(NamedTuple):
    kind: Literal["background", "known", "questioned"]
    message: str


def suggest_improvements(result: Result, method: str) -> list[Advice]:
    """Return advice for `result`, the most useful first, or an empty list if its evidence is moderate or stronger.

    The order is: a side under FEW_WORDS words; a missing, unfitting or limiting background; the shorter side.
    The variance of a difference of rates is proportional to 1/known + 1/questioned, so the shorter side matters more.
    """
    if result.evidence.strength not in _WEAK_STRENGTHS:
        return []
    known_count, questioned_count = result.words
    warning_kinds = {notice.kind for notice in result.warnings}
    if "languages" in warning_kinds and not known_count:
        return [Advice("known", "known texts in the questioned text's language")]
    if faults := [notice for notice in result.warnings if notice.kind in _UNUSABLE_TEXT_KINDS]:
        if any(notice.startswith("the questioned") for notice in faults):
            return [Advice("questioned", "a questioned text of readable prose")]
        if "too-short" not in warning_kinds and not result.log_odds:
            return [Advice("known", "known texts of readable prose")]

    known_size, questioned_size = counted(known_count, "word"), counted(questioned_count, "word")
    more_known = Advice("known", f"more known texts of the same genre (the known side has {known_size})")
    longer_questioned = Advice("questioned", f"a longer questioned text (it has {questioned_size})")
    sides = sorted([(questioned_count, longer_questioned), (known_count, more_known)], key=lambda side: side[0])
    urgent = [advice for word_count, advice in sides if word_count < FEW_WORDS]
    if sides[0][0] < FEWEST_WORDS:
        return urgent
    background = _suggest_background(result) if method == DEFAULT_METHOD else []
    useful = [advice for word_count, advice in sides if FEW_WORDS <= word_count < AMPLE_WORD_COUNT]
    return [*urgent, *background, *useful] or [more_known]


def _suggest_background(result: Result) -> list[Advice]:
    validation = result.validation
    if not result.model.endswith("+background"):
        message = "a background of other people's texts of the same kind (--background)"
    elif any(notice.kind == "poor-fit" for notice in result.warnings):
        message = "a background that is closer to these texts in language, genre and length"
    elif validation and validation.used and result.evidence.bound == "validation":
        message = f"a background with more authors (its {validation.authors} cannot support a stronger ratio)"
    else:
        return []
    return [Advice("background", message)]
