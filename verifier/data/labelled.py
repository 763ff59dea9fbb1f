"""Training data: problems with their truth, and texts grouped by author."""

import random
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Self

import numpy as np

from verifier.arrays import Flags
from verifier.data.messages import pool_messages
from verifier.data.screening import ScreenedProblem, is_long, screen
from verifier.formats.corpora.collected import CollectedDocument
from verifier.problem import Problem
from verifier.text.cleaning import DEFAULT_CLEANING, Cleaning
from verifier.text.language import common_language
from verifier.text.text import Text

Author = tuple[Text, ...]

_MOST_MADE_PROBLEMS = 1000


@dataclass(frozen=True)
class LabelledCorpus:
    name: str
    problems: tuple[ScreenedProblem, ...]
    labels: tuple[bool, ...]  # True for same author
    authors: tuple[Author, ...]
    language: str | None = None  # as its contents.json declares
    genre: str | None = None
    # What the user calls them, to report each problem's score by. Texts go by their digests.
    problem_ids: Mapping[ScreenedProblem, str] = field(default_factory=dict, repr=False)
    text_ids: Mapping[str, str] = field(default_factory=dict, repr=False)
    text_authors: Mapping[str, str] = field(default_factory=dict, repr=False)

    @cached_property
    def long_texts(self) -> tuple[Author, ...]:
        """Each author's texts that are long enough to be judged by themselves."""
        return tuple(tuple(filter(is_long, author)) for author in self.authors)

    @cached_property
    def author_of(self) -> dict[Text, int]:
        """Each text's index in `authors`."""
        return {text: index for index, author in enumerate(self.authors) for text in author}

    @cached_property
    def author_names(self) -> list[str]:
        """The user's names, or numbers for authors that were inferred."""
        return [self.text_authors.get(texts[0].digest, str(number)) for number, texts in enumerate(self.authors, 1)]

    def authors_in(self, problem: ScreenedProblem) -> tuple[int, int]:
        """The index of the known and of the questioned author."""
        known = next(text for text in problem.sources if text in self.author_of)
        return self.author_of[known], self.author_of[problem.sources[-1]]

    @property
    def text_count(self) -> int:
        return sum(map(len, self.long_texts))

    @property
    def prolific_authors(self) -> int:
        """How many have two or more texts."""
        return sum(len(author) > 1 for author in self.authors)

    @classmethod
    def from_problems(
        cls,
        name: str,
        problems: Iterable[tuple[Problem, bool]],
        language: str | None = None,
        genre: str | None = None,
        cleaning: Cleaning = DEFAULT_CLEANING,
    ) -> Self:
        """Infer the authors from the known sets and the same-author labels."""
        distinct: dict[str, Text] = {}

        @cache
        def text_of(raw: str) -> Text:
            text = cleaning.text(raw)
            return distinct.setdefault(text.string, text)

        screened, problem_ids, text_ids = [], {}, dict[str, str]()
        for given, same in problems:
            known, questioned = list(map(text_of, given.known)), text_of(given.questioned)
            screened.append((screen(known, questioned), same))
            problem_ids[screened[-1][0]] = given.id
            for number, text in enumerate(known, 1):
                text_ids.setdefault(text.digest, f"{given.id}/known{number:02}")
            text_ids.setdefault(questioned.digest, f"{given.id}/unknown")
        screened.sort(key=lambda item: ([text.string for text in item[0].sources], item[1]))
        authors = _linked_groups(
            group for problem, same in screened for group in ([problem.sources] if same else _sides(problem))
        )
        usable = [(problem, same) for problem, same in screened if problem.answerable]
        kept, labels = tuple(problem for problem, _ in usable), tuple(same for _, same in usable)
        return cls(name, kept, labels, authors, language, genre, problem_ids, text_ids)

    @classmethod
    def unposed(cls, name: str, authors: Iterable[Iterable[Text]]) -> Self:
        """Authors without problems. Those who share a text are taken as one, so that it cannot cross folds."""
        distinct: dict[str, Text] = {}
        groups = ([distinct.setdefault(text.string, text) for text in texts if is_long(text)] for texts in authors)
        return cls(name, (), (), _linked_groups(groups))

    @classmethod
    def from_authors(
        cls, name: str, texts_by_author: Iterable[Iterable[str]], cleaning: Cleaning = DEFAULT_CLEANING
    ) -> Self:
        return cls.unposed(name, (map(cleaning.text, texts) for texts in texts_by_author)).posed()

    @classmethod
    def from_documents(cls, name: str, documents: Iterable[CollectedDocument], cleaning: Cleaning) -> Self:
        """As `from_authors`, and with the documents' ids and the authors' names."""
        authors, ids, names = defaultdict(list), dict[str, str](), dict[str, str]()
        documents = list(documents)
        for document, text in pool_messages(documents, [cleaning.text(document.text) for document in documents]):
            authors[document.author].append(text)
            ids.setdefault(text.digest, document.id)
            names.setdefault(text.digest, str(document.author))
        return replace(cls.unposed(name, authors.values()), text_ids=ids, text_authors=names).posed()

    def posed(self) -> Self:
        """Pose each text once against its own author and once against another in its language."""
        problems = [problem for part in self.by_language() for problem in _balanced_problems(part.authors)]
        return replace(self, problems=tuple(problems), labels=(True, False) * (len(problems) // 2))

    def by_language(self) -> list[Self]:
        groups = defaultdict(list)
        for author in self.authors:
            groups[common_language([text.language_signs for text in author])].append(author)
        return [self.only(groups[language]) for language in sorted(groups)]

    def only(self, authors: Sequence[Author]) -> Self:
        """Keep these authors, and the problems in which no other has a part."""
        dropped = set(self.author_of).difference(*authors)
        kept = [index for index, problem in enumerate(self.problems) if dropped.isdisjoint(problem.sources)]
        problems, labels = tuple(self.problems[i] for i in kept), tuple(self.labels[i] for i in kept)
        return replace(self, problems=problems, labels=labels, authors=tuple(authors))

    def without(self, digests: Container[str]) -> Self:
        """Drop the authors of the texts with these digests."""
        return self.only([a for a in self.authors if not any(text.digest in digests for text in a)])


def problems_and_labels(corpora: Sequence[LabelledCorpus]) -> tuple[list[ScreenedProblem], Flags]:
    """The problems of all the corpora, and their labels."""
    labels = np.array([label for corpus in corpora for label in corpus.labels], bool)
    return [problem for corpus in corpora for problem in corpus.problems], labels


def _balanced_problems(authors: Sequence[Author]) -> Iterator[ScreenedProblem]:
    chance = random.Random(0)
    posed = [(index, text) for index, author in enumerate(authors) if len(author) > 1 for text in author]
    if len(authors) < 2:
        return
    for index, questioned in chance.sample(posed, min(len(posed), _MOST_MADE_PROBLEMS // 2)):
        own = [text for text in authors[index] if text is not questioned]
        other = authors[(index + chance.randrange(1, len(authors))) % len(authors)]
        count = min(chance.choice([1, 1, 2, 4]), len(own), len(other))
        twins = [screen(chance.sample(known, count), questioned) for known in (own, other)]
        if all(problem.answerable for problem in twins):
            yield from twins


def _sides(problem: ScreenedProblem) -> list[Sequence[Text]]:
    return [problem.sources[:-1], problem.sources[-1:]]


def _linked_groups(groups: Iterable[Sequence[Text]]) -> tuple[Author, ...]:
    """Merge the groups that share a text. The order of the result depends on the texts alone."""
    merged: dict[Text, list[Text]] = {}
    for group in groups:
        texts = [text for text in group if len(text.words)]
        parts = {id(part): part for part in (merged.setdefault(text, [text]) for text in texts)}
        if parts:
            *smaller, largest = sorted(parts.values(), key=len)
            for part in smaller:
                largest += part
                merged.update(dict.fromkeys(part, largest))
    distinct = {id(part): part for part in merged.values()}.values()
    authors = [tuple(sorted(part, key=lambda text: text.digest)) for part in distinct]
    return tuple(sorted(authors, key=lambda author: author[0].digest))
