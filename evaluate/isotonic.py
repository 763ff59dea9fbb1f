"""Pool adjacent violators: the best calibration that keeps the order of the scores."""

import numpy as np

from verifier.arrays import Floats


def pool_adjacent_violators(same: Floats, different: Floats) -> tuple[Floats, Floats]:
    """Merge neighbouring counts, given by ascending score, until the share of `same` rises from each to the next."""
    is_used = same + different > 0
    same, different = same[is_used], different[is_used]
    # Whole-array passes do most of the work. One may merge a single pair, so the stack finishes in linear time.
    while len(same) > 1:
        starts = np.append(True, same[1:] * different[:-1] > same[:-1] * different[1:]).nonzero()[0]
        if len(starts) > 0.9 * len(same):
            break
        same, different = np.add.reduceat(same, starts), np.add.reduceat(different, starts)
    pools: list[tuple[float, float]] = []
    for yes, no in zip(same.tolist(), different.tolist(), strict=True):
        while pools and yes * pools[-1][1] <= pools[-1][0] * no:
            earlier = pools.pop()
            yes, no = yes + earlier[0], no + earlier[1]
        pools.append((yes, no))
    same, different = np.array(pools).T
    return same, different
