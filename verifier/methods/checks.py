"""Checks that the methods share: on the data that they train on, and on the state that they load."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from verifier.arrays import Floats
from verifier.data.labelled import LabelledCorpus
from verifier.errors import TrainingError

FEWEST_OF_EACH_CLASS = 3


def require_problems(corpora: Sequence[LabelledCorpus], fewest: int = FEWEST_OF_EACH_CLASS) -> None:
    labels = [label for corpus in corpora for label in corpus.labels]
    same, different = labels.count(True), labels.count(False)
    if min(same, different) < fewest:
        raise TrainingError(
            f"training needs both classes, with at least {fewest} same-author and {fewest} different-author "
            f"problems long enough to judge; found {same} and {different}"
            + " (from author folders, that takes authors with two or more texts)"
            * (not labels)
        )


def require(condition: object, fault: str) -> None:
    if not condition:
        raise ValueError(fault)


def checked_array(value: Any, *shape: int) -> Floats:
    array = np.asarray(value, float)
    require(array.shape == shape, f"an array has the shape {array.shape}, not {shape}")
    require((abs(array) < 1e12).all(), "a number is missing or out of range")
    return array
