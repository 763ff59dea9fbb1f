"""Samples of every kind, which are kept in build/, and line-ups of candidates from them."""

import pickle
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from benchmarks.unseen import get_folds
from verifier.data.labelled import Author
from verifier.text.cleaning import DEFAULT_CLEANING
from verifier.text.text import Text
from verifier.training.cohort.problem_sampler import crop_text
from verifier.training.corpora import read_training_data

OUTSIDER = -1
_SAMPLES = Path(__file__).parents[1] / "build" / "lineup-samples.pickle"
_MOST_AUTHORS, _MOST_TEXTS = 120, 12


class Posed(NamedTuple):
    known: list[list[Text]]  # for each candidate
    questioned: list[Text]
    truth: list[int]  # for each questioned text, its candidate or OUTSIDER


class Sample(NamedTuple):
    name: str
    language: str
    strings: list[list[str]]  # by author

    def authors(self, most: int = _MOST_AUTHORS, texts: int = _MOST_TEXTS) -> list[Author]:
        chosen = [own[:texts] for own in self.strings[:most]]
        made = DEFAULT_CLEANING.texts(string for own in chosen for string in own)
        return [tuple(made[string] for string in own) for own in chosen]


@cache
def samples(data: Path) -> list[Sample]:
    """The kinds whose authors are known for sure. Of one with several circles, the largest circle."""
    if not _SAMPLES.exists():
        found = []
        for kind in read_training_data(data).kinds():
            chance, circle = random.Random(kind.name), Counter(kind.circles).most_common(1)[0][0]
            authors = [own for own, theirs in zip(kind.authors, kind.circles, strict=True) if theirs == circle]
            authors = sorted(chance.sample(authors, len(authors)), key=lambda own: -min(len(own), 3))[:_MOST_AUTHORS]
            strings = [[text.string for text in chance.sample(own, min(len(own), _MOST_TEXTS))] for own in authors]
            if not kind.is_books:
                found += [(kind.name, kind.language, strings)] * (kind.has_sure_strangers and kind.has_real_pairs)
        _SAMPLES.write_bytes(pickle.dumps(found))
    return [Sample(*each) for each in pickle.loads(_SAMPLES.read_bytes())]


def mixtures(data: Path) -> Iterator[tuple[str, list[Author]]]:
    """Authors of several genres in one language, which one model has not seen, and the first genre's name."""
    groups = defaultdict(list)
    for sample in samples(data):
        groups[sample.language, get_folds()[sample.name]].append(sample)
    for group in groups.values():
        if len(group) > 1:
            yield group[0].name, [author for sample in group for author in sample.authors(15, 6)]


def pose(
    authors: Sequence[Author],
    counts: Sequence[int],
    rng: random.Random,
    questions: int,
    tokens: tuple[Callable[[], int | None], Callable[[], int | None]] = (lambda: None, lambda: None),
) -> Posed | None:
    """Candidates with these numbers of texts, or None if there are too few authors.

    There are `questions` texts by candidates, and as many by outsiders. `tokens` draws the lengths of known and of
    questioned texts, where they are to be shortened.
    """
    rest, chosen = [rng.sample(author, len(author)) for author in rng.sample(authors, len(authors))], []
    for count in sorted(counts, reverse=True):
        at = next((at for at, author in enumerate(rest) if len(author) > count), None)
        if at is None or len(rest) < 2:
            return None
        author = rest.pop(at)
        chosen.append((author[:count], author[count:]))
    rng.shuffle(chosen)
    own = _in_turns([[(text, at) for text in spare] for at, (_, spare) in enumerate(chosen)])
    others = _in_turns([[(text, OUTSIDER) for text in author] for author in rest])
    asked = [each for pair, _ in zip(zip(own, others, strict=False), range(questions), strict=False) for each in pair]
    return Posed(
        [[crop_text(text, tokens[0](), rng).as_text() for text in known] for known, _ in chosen],
        [crop_text(text, tokens[1](), rng).as_text() for text, _ in asked],
        [truth for _, truth in asked],
    )


def _in_turns(groups: Sequence[Sequence[tuple[Text, int]]]) -> Iterator[tuple[Text, int]]:
    return (group[turn] for turn in range(max(map(len, groups))) for group in groups if turn < len(group))
