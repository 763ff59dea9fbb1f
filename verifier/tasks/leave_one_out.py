"""Leave-one-text-out accuracy: each known text is ranked as a questioned one, among the texts that remain."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple, Protocol

from verifier.formats.corpora.collected import CollectedDocument
from verifier.sequences import evenly

MAX_TRIAL_COUNT = 200
# One round ranks against nearly all the texts, so the number of rounds is limited by the totals over all of them.
MAX_ROUND_COUNT = 60
MAX_TOTAL_CHARACTERS = 30_000_000
MAX_TOTAL_DOCUMENTS = 10_000


class RankingOutcome(Protocol):
    @property
    def probabilities(self) -> Mapping[str, float]: ...
    @property
    def best(self) -> str | None: ...


RankTexts = Callable[[Mapping[str, Sequence[str]], Sequence[str]], Sequence[RankingOutcome]]


class HeldOutText(NamedTuple):
    document: str
    author: str
    first: str | None  # the candidate who was ranked first; None for a tie
    named: str | None  # `Ranking.best`


@dataclass(frozen=True)
class LeaveOneOut:
    trials: list[HeldOutText]
    candidates: list[str]
    eligible_count: int  # texts whose author has another; more than `trials` if some were sampled or skipped
    skipped_count: int  # held-out texts that could not be judged, or whose author then could not
    is_batched: bool  # whether one text of each author was held out at a time, to bound the work

    @property
    def correct_count(self) -> int:
        return sum(trial.first == trial.author for trial in self.trials)

    @property
    def accuracy(self) -> float | None:
        """The share of `trials` whose author was ranked first, or None without trials."""
        return self.correct_count / len(self.trials) if self.trials else None

    @property
    def confusion(self) -> dict[str, dict[str, int]]:
        """Counts by true author and then by the candidate ranked first, without zeros and ties."""
        table: dict[str, Counter[str]] = {trial.author: Counter() for trial in self.trials}
        for trial in self.trials:
            if trial.first is not None:
                table[trial.author][trial.first] += 1
        return {author: dict(row) for author, row in table.items()}


def evaluate_leave_one_out(
    candidates: Mapping[str, Sequence[CollectedDocument]], rank_texts: RankTexts, budget_share: float = 1.0
) -> LeaveOneOut:
    """`rank_texts(candidates, questioned)` does the ranking. `budget_share` scales the limit on rounds.

    Each candidate's documents must be distinct. A candidate with one document is a rival, and is never tested.
    """
    documents = [document for own in candidates.values() for document in own]
    character_count = sum(len(document.text) for document in documents)
    round_limit = min(MAX_ROUND_COUNT, MAX_TOTAL_CHARACTERS // character_count, MAX_TOTAL_DOCUMENTS // len(documents))
    round_limit = max(int(round_limit * budget_share), 1)
    eligible = [own for own in candidates.values() if len(own) > 1]
    eligible_count = sum(map(len, eligible))
    is_batched = eligible_count > round_limit
    rounds = _plan_batches(eligible, round_limit) if is_batched else ([each] for own in eligible for each in own)
    trials, skipped_count = [], 0
    for held_out in rounds:
        remaining = {name: [each.text for each in own if each not in held_out] for name, own in candidates.items()}
        for document, ranking in zip(held_out, rank_texts(remaining, [each.text for each in held_out]), strict=True):
            if (
                document.author is None
                or document.author not in ranking.probabilities
                or len(ranking.probabilities) < 2
            ):
                skipped_count += 1
                continue
            (first, first_probability), (_, second_probability), *_ = ranking.probabilities.items()
            is_tied = first_probability == second_probability
            trials.append(HeldOutText(document.id, document.author, None if is_tied else first, ranking.best))
    trials.sort(key=lambda trial: (trial.author, trial.document))
    return LeaveOneOut(trials, list(candidates), eligible_count, skipped_count, is_batched)


def _plan_batches(
    authors: Sequence[Sequence[CollectedDocument]], round_limit: int
) -> Iterator[list[CollectedDocument]]:
    """Yield at most `round_limit` batches, each with at most one document of any author."""
    authors = evenly(authors, MAX_TRIAL_COUNT)
    round_count = min(round_limit, MAX_TRIAL_COUNT // len(authors))
    for batch in zip_longest(*(evenly(own, round_count) for own in authors)):
        yield [document for document in batch if document is not None]
