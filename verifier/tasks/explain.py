"""An answer with what stands behind it: habits, passages, and the model's record."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from verifier.data.screening import ScreenedProblem
from verifier.engine.scoring import Scoring
from verifier.engine.validation import Validation
from verifier.problem import Habit, Result
from verifier.tasks.habits import Totals, habits
from verifier.tasks.passages import Passage, scored_passages
from verifier.tasks.source_offsets import restore_script
from verifier.tasks.validate import record_of
from verifier.text.prose.cuts import merged
from verifier.text.text import Text


@dataclass(frozen=True)
class Explanation:
    result: Result
    text: str  # the prose of the questioned text, as `verifier text` prints it
    passages: Sequence[Passage]
    copied: Sequence[tuple[int, int]]  # the stretches of `text` that were left out as copies or repeats
    habits: Sequence[Habit]  # empty for a method that cannot tell
    validation: Validation | None  # the record behind the answer: the population's if that was used, or the model's
    totals: Totals | None  # of which the habits' counts are a part
    known_texts: int  # that were compared


def explain(scoring: Scoring, problem: ScreenedProblem, result: Result, others: Sequence[Text]) -> Explanation:
    """`scoring` is what gave the result, and still holds the texts' representations. `others` are other people's."""
    model = scoring.model_for(problem.language)
    questioned = problem.sources[-1]
    copied = np.array([cut[:2] for cut in merged(questioned.string, problem.cuts)], np.intp).reshape(-1, 2)
    found: list[Habit] = []
    totals = None
    if problem.answerable:
        (comparison,) = scoring.representations(model).comparisons([problem])
        found, totals = habits(problem, others, partial(model.scorer.effects, comparison))
    own = result.validation
    passages = scored_passages(scoring, problem)
    text, edges = restore_script(questioned, [0, *(passage.end for passage in passages)])
    _, copy_edges = restore_script(questioned, copied.ravel().tolist())
    return Explanation(
        result,
        text,
        [Passage(*range_, passage.score) for range_, passage in zip(pairwise(edges), passages, strict=True)],
        list(zip(copy_edges[::2], copy_edges[1::2], strict=True)),
        found,
        record_of(own) if own and own.used else model.validation_for(result.warnings),
        totals,
        len(problem.known),
    )
