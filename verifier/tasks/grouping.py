"""Group texts by author: average linkage, cut at the likeness that the method gives."""

from collections.abc import Sequence

import numpy as np

from verifier.arrays import Floats
from verifier.methods.linkage import Merge, average_linkage
from verifier.methods.logistic import sigmoid


def group_texts(affinity: Floats, order: Sequence[int], min_likeness: float) -> tuple[list[Merge], list[list[int]]]:
    """Return the tree and the groups, the largest first. `affinity` is in log-odds, and `order` breaks its ties."""
    merges = average_linkage(sigmoid(affinity[np.ix_(order, order)].astype(float)))
    numbers = [*order, *range(len(order), 2 * len(order))]
    tree = [Merge(numbers[first], numbers[second], round(likeness, 4)) for first, second, likeness in merges]
    groups = map(sorted, clusters(tree, sum(merge.likeness > min_likeness for merge in merges)))
    return tree, sorted(groups, key=lambda group: (-len(group), group))


def clusters(merges: Sequence[Merge], joins: int) -> list[list[int]]:
    """The texts of each cluster after so many joins, in the order in which the tree is drawn."""
    count = len(merges) + 1
    members = {text: [text] for text in range(count)}
    for number, (first, second, _) in enumerate(merges[:joins], count):
        members[number] = members.pop(first) + members.pop(second)
    return list(members.values())
