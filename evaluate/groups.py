"""Which problems depend on each other, and resamples that keep them together."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from verifier.arrays import Flags, Floats, Ints

# Linked problems are drawn as one group if they are at most this share of all, so there are many groups to draw.
_LARGEST_SHARE = 0.05
_FEWEST_GROUPS = 3  # every resample of two authors that has both classes is the same


def numbered(pairs: Sequence[tuple[Hashable, Hashable]], links: Iterable[tuple[Hashable, Hashable]] = ()) -> Ints:
    """The pairs of names as pairs of numbers, where names that are linked, however indirectly, get one number."""
    parents: dict[Hashable, Hashable] = {}

    def root(name: Hashable) -> Hashable:
        while (parent := parents.get(name, name)) != name:
            parents[name] = parents.get(parent, parent)
            name = parents[name]
        return name

    for first, second in links:
        parents[root(first)] = root(second)
    numbers: dict[Hashable, int] = {}
    return np.array([[numbers.setdefault(root(name), len(numbers)) for name in pair] for pair in pairs], int)


def joined(parts: Iterable[Ints]) -> Ints:
    """The authors of several corpora, which are taken to share none."""
    shifted, start = [], 0
    for authors in parts:
        shifted.append(authors + start)
        start += int(authors.max()) + 1
    return np.concatenate(shifted)


class Groups(NamedTuple):
    """What a resample draws. A problem belongs to one group, or to two if it joins two authors."""

    known: Ints
    questioned: Ints

    @classmethod
    def of(cls, authors: Ints) -> Self:
        """`authors` numbers each problem's known and questioned author.

        A few problems linked by their authors are one group. In a large web of them each author is a group.
        """
        pairs = [(known, questioned) for known, questioned in authors.tolist()]
        webs = numbered(pairs, pairs)[:, 0]
        is_small = np.bincount(webs)[webs] <= max(1, _LARGEST_SHARE * len(webs))
        # An author who is met once ties the problem to no other, so it goes with its other author.
        is_lone = np.bincount(authors.ravel())[authors] == 1
        authors = np.where(is_lone & ~is_lone[:, ::-1], authors[:, ::-1], authors)
        groups = np.where(is_small[:, None], -1 - webs[:, None], authors)
        return cls(*np.unique(groups, return_inverse=True)[1].reshape(-1, 2).T)

    @property
    def size(self) -> int:
        return int(max(self.known.max(), self.questioned.max())) + 1

    @property
    def are_single_problems(self) -> bool:
        return self.size == len(self.known) and bool((self.known == self.questioned).all())

    def are_enough(self, truth: Flags) -> bool:
        return all(np.count_nonzero(sizes) >= _FEWEST_GROUPS for sizes in self._sizes_by_class(truth))

    def effective_size(self, truth: Flags) -> float:
        """Kish's number of equal groups that these are worth, in the class where it is least."""
        return min(float(sizes.sum() ** 2 / (sizes @ sizes)) for sizes in self._sizes_by_class(truth))

    def _sizes_by_class(self, truth: Flags) -> list[Ints]:
        return [np.bincount(np.append(self.known[each], self.questioned[each])) for each in _classes(truth)]


def resampled_weights(truth: Flags, groups: Groups | None, seed: int) -> Iterator[Floats]:
    """How much each problem counts in one resample after another. Each class keeps its total.

    A problem of two groups counts the product of the times that they were drawn, as in Owen's pigeonhole bootstrap.
    """
    chance, classes = np.random.default_rng(seed), _classes(truth)
    while groups is None:
        drawn = np.concatenate([chance.choice(members, len(members)) for members in classes])
        yield np.bincount(drawn, minlength=len(truth)).astype(float)
    size, is_single = groups.size, groups.known == groups.questioned
    while True:
        times = np.bincount(chance.integers(size, size=size), minlength=size).astype(float)
        weights = times[groups.known] * np.where(is_single, 1, times[groups.questioned])
        totals = [weights[members].sum() for members in classes]
        if all(totals):
            for members, total in zip(classes, totals, strict=True):
                weights[members] *= len(members) / total
            yield weights


def _classes(truth: Flags) -> list[Ints]:
    return [members for same in (False, True) if len(members := (truth == same).nonzero()[0])]
