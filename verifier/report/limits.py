"""The limits that apply to one case, in plain words."""

from collections.abc import Iterator

from verifier.data.screening import FEW_WORDS
from verifier.problem import CaseValidation
from verifier.tables import counted
from verifier.tasks.explain import Explanation

_NEAR = 1.5  # lengths within this factor count as the case's
_NAMED = 3


def limits(explanation: Explanation, questioned: int) -> Iterator[str]:
    """Those of this case first, and then those of every case. `questioned` is how many texts were checked."""
    result, validation = explanation.result, explanation.result.validation
    if explanation.totals is None:
        yield "The texts were not compared, so this report is no evidence for either proposition."
        return
    if validation and validation.used:
        yield from _of_validation(explanation, validation)
    else:
        yield (
            "The method was not calibrated on writers supplied for this case. Its error rates come from other tests, "
            "and here they may be higher."
        )
    if min(result.words) < FEW_WORDS:
        yield f"One side has only {min(result.words)} words. So little text shows few of a writer’s habits."
    if explanation.known_texts == 1:
        yield "There is only one known text, so nothing shows how much that author varies from one text to the next."
    else:
        yield "It assumes that one person wrote all the known texts."
    shared = [f"“{habit.text}”" for habit in explanation.habits if habit.kind == "subject" and habit.shared]
    if shared and result.verdict == "same":
        yield (
            f"Both sides use words that may follow from their subject, such as {', '.join(shared[:_NAMED])}. "
            "The method reads these too, so part of the likeness may be of subject and not of style."
        )
    if questioned > 1:
        yield f"{questioned:,} texts were checked. The more are tried, the likelier it is that one matches by chance."
    if result.verdict != "different":
        yield "A shared subject, house style or editor can make two people look alike."
    if result.verdict != "same":
        yield "A change of genre or subject, or many years, can make one person look like two."
    yield "The result does not hold against deliberate imitation, disguise, or text written by a machine."


def _of_validation(explanation: Explanation, validation: CaseValidation) -> Iterator[str]:
    yield (
        f"The ratio holds only if the {validation.authors} tested writers are like those who could have written the "
        "text, and if each name in the background is one person. With so many writers it cannot pass "
        f"{validation.authors} in either direction."
    )
    if validation.known_texts != explanation.known_texts:
        count = counted(validation.known_texts or 0, "known text")
        yield f"The tests had {count} each, and this case has {explanation.known_texts}."
    for side, theirs, ours in zip(
        ("known", "questioned"), validation.words or (), explanation.result.words, strict=True
    ):
        if max(theirs, ours) > _NEAR * min(theirs, ours):
            yield f"The tests had about {theirs:,} words on the {side} side, and this case has {ours:,}."
