"""The log-odds of every pair of a collection."""

from collections.abc import Sequence
from itertools import batched
from typing import Any

import numpy as np

from verifier.data.screening import is_long, screen
from verifier.methods.pair_table import PairTable
from verifier.methods.protocol import Method
from verifier.text.copies import find_repeats
from verifier.text.text import Text

MAX_SCREENED_PAIR_COUNT = 7200  # all the pairs of 120 texts
MAX_SCREENED_TOKEN_COUNT = 8_000_000  # over both texts of all those pairs
_LARGE_COLLECTION_PAIR_COUNT = 500  # to screen where not all can be; far more than are ever flagged
_BATCH_SIZE = 200


def score_all_pairs(method: Method[Any], texts: Sequence[Text]) -> PairTable:
    """Screen the highest pairs as `check` would, and score again those that this changes.

    Screening cuts a text's own repeats in every one of its pairs, so that is done once, beforehand.
    """
    prepared = [text.without(find_repeats([text])[0]) if is_long(text) else text for text in texts]
    table = method.compare_all(prepared)
    pairs = np.column_stack(np.triu_indices(len(texts), 1))
    order = np.argsort(-table.log_odds, kind="stable")
    order = order[~table.is_exact[order]]
    order = order if len(order) <= MAX_SCREENED_PAIR_COUNT else order[:_LARGE_COLLECTION_PAIR_COUNT]
    order = order[table.token_counts[pairs[order]].sum(axis=1).cumsum() <= MAX_SCREENED_TOKEN_COUNT]
    for batch in batched(order.tolist(), _BATCH_SIZE, strict=False):
        changed = {}
        for index, (first, second) in zip(batch, pairs[list(batch)].tolist(), strict=True):
            if is_long(texts[first]) and is_long(texts[second]):
                problem = screen([texts[first]], texts[second])
                if problem.answerable and (*problem.known, problem.questioned) != (prepared[first], prepared[second]):
                    changed[index] = problem
        for index, judgement in zip(changed, method.judge(list(changed.values())), strict=True):
            table.log_odds[index] = judgement.log_odds
            table.selection_log_odds[index] = judgement.get_selection_log_odds()
    table.is_exact[order] = True
    return table
