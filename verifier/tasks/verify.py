"""Answer problems given as strings."""

from collections.abc import Sequence
from dataclasses import replace

from verifier.data.screening import ScreenedProblem, distinct, screen
from verifier.engine.scoring import Scoring
from verifier.errors import InputError
from verifier.problem import Notice, Problem, Result
from verifier.sequences import evenly
from verifier.text.text import Text

_ODD_SCORE = 0.25  # a known text that scores below this against the others is pointed out
_MOST_PEERS = 8


def score_batch(scoring: Scoring, problems: Sequence[Problem]) -> list[Result]:
    texts = scoring.cleaning.texts(text for problem in problems for text in (*problem.known, problem.questioned))
    screened = [
        screen([texts[text] for text in problem.known], texts[problem.questioned], scoring.judges_messages)
        for problem in problems
    ]
    return scoring.results(screened, [problem.id for problem in problems])


class KnownAuthor:
    """One author's texts, analysed and checked against each other once for any number of questioned texts."""

    def __init__(self, scoring: Scoring, texts: Sequence[str], names: Sequence[str] = ()) -> None:
        if names and len(names) != len(texts):
            raise InputError("there must be one name for each known text")
        self.texts = [scoring.cleaning.text(text) for text in texts]
        self._notices = _odd_known(scoring, self.texts, names or [f"number {n + 1}" for n in range(len(texts))])

    def verify(self, scoring: Scoring, questioned: str) -> tuple[ScreenedProblem, Result]:
        problem = screen(self.texts, scoring.cleaning.text(questioned), scoring.judges_messages)
        (result,) = scoring.results([problem])
        return problem, replace(result, warnings=result.warnings + self._notices)


def _odd_known(scoring: Scoring, known: Sequence[Text], names: Sequence[str]) -> tuple[Notice, ...]:
    """Verify each known text against the others. Of two texts, either may be the odd one."""
    name_of, known = dict(zip(known, names, strict=True)), distinct(known)
    if len(known) < 2:
        return ()
    peers = evenly(known, _MOST_PEERS)
    results = scoring.results([screen([peer for peer in peers if peer is not text], text) for text in known])
    odd = [name_of[text] for text, result in zip(known, results, strict=True) if result.score < _ODD_SCORE]
    if len(known) == 2 and odd:
        return (Notice("odd-known", "the two known texts are unlike each other; check that one person wrote both"),)
    advice = "check who wrote it, and leave it out if in doubt"
    return tuple(Notice("odd-known", f"known text {name} is unlike the others; {advice}") for name in odd)
