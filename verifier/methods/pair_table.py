"""What a method says of every pair of a collection."""

from typing import NamedTuple

from verifier.arrays import Flags, Floats, Ints
from verifier.problem import Notice


class PairTable(NamedTuple):
    """Pairs are in the order of `triu_indices`."""

    log_odds: Floats  # for each pair, at even prior odds
    selection_log_odds: Floats  # as in Judgement
    is_exact: Flags  # for each pair, whether it was screened as `check` would do it
    token_counts: Ints  # for each text
    notices: tuple[Notice, ...] = ()
    subject_cosines: Floats | None = None  # for each pair, if the method groups by them too
    fit: float = 0.0  # the mean probability that the texts are of the kind of the method's cohort


class CollectionScores(NamedTuple):
    """Each pair in the light of all the others."""

    affinity: Floats  # the log-odds of one author, at this collection's prior odds
    min_likeness: float  # two groups are joined if their pairs' mean probability is higher
    tail_probabilities: Floats | None = None  # that two strangers stand out as much, if the method has measured it
