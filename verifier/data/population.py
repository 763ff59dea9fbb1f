"""A background as the population of a case: who in it is someone else, and problems among them like the case."""

import hashlib
import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple, Self

import numpy as np

from verifier.data.messages import pool_messages
from verifier.data.screening import FEWEST_WORDS, ScreenedProblem, distinct, is_long, screen
from verifier.formats.corpora.collected import CollectedDocument
from verifier.text.copies import is_among
from verifier.text.language import differ
from verifier.text.text import Span, Text

# These bound the work, whatever the size of the background and of the case.
MOST_AUTHORS = 200
MOST_KNOWN = 24
MOST_WORDS = 8192  # of one text
_MOST_TEXTS = 32  # of one author
_MOST_UNNAMED = 1000
_MOST_CHARACTERS = 20_000_000
_MOST_TWINS = 600
_TWIN_WORDS = 1_500_000

_COPIED_SHARE = 0.3
_STEPS_IN_AN_OCTAVE = 6
_DATE = re.compile(
    r"(1[5-9]|20)\d\d(s|[-_. ]?(0[1-9]|1[0-2]|Q[1-4])([-_. ]?[0-3]\d)?|[-_–/](\d\d){1,2})?", re.IGNORECASE
)


class Member(NamedTuple):
    """An author of the background, or a text whose author is not known."""

    name: str | None
    texts: tuple[Text, ...]


class Shape(NamedTuple):
    """The words in each text of a case, rounded by at most 7% so that like cases share their problems."""

    known: tuple[int, ...]
    questioned: int

    @classmethod
    def of(cls, problem: ScreenedProblem) -> Self:
        known = sorted(map(_rounded_words, problem.known), reverse=True)
        return cls(tuple(known), _rounded_words(problem.questioned)).within(MOST_KNOWN)

    def within(self, texts: int) -> Self:
        """With the known words shared among at most this many texts."""
        shares = (sum(self.known[start::texts]) for start in range(min(texts, len(self.known))))
        return self._replace(known=tuple(min(words, MOST_WORDS) for words in shares))


class Posed(NamedTuple):
    problem: ScreenedProblem
    known_author: str
    questioned_author: str


class Population:
    def __init__(self, documents: Sequence[CollectedDocument], texts: Sequence[Text]) -> None:
        """`texts` has the prose of each document."""
        self._documents = list(pool_messages(documents, texts))
        self.names = {each.author for each in documents if each.author is not None}

    @cached_property
    def is_by_date(self) -> bool:
        """Whether most names are years or dates, as in an archive."""
        return 2 * sum(bool(_DATE.fullmatch(name)) for name in self.names) > len(self.names)

    @cached_property
    def digest(self) -> str:
        """Of which texts share an author, for the signature."""
        groups = sorted("".join(sorted(digests)) for digests in self._digests.values())
        return hashlib.sha256(" ".join(groups).encode()).hexdigest()[:12] if groups else ""

    @cached_property
    def ids(self) -> dict[str, str]:
        """A document's id by its text's digest."""
        return {text.digest: document.id for document, text in reversed(self._documents)}

    def others(self, problem: ScreenedProblem) -> tuple[Member, ...]:
        """The members in the case's language, without any who has a text of the case or much of one."""
        shingles = np.sort(np.concatenate([text.shingles for text in problem.sources]))
        shortest = min((len(text.shingles) for text in problem.sources if is_long(text)), default=0)
        digests, signs = {text.digest for text in problem.sources}, problem.questioned.language_signs

        def is_copy(text: Text) -> bool:
            return bool(is_among(text.shingles, shingles).sum() > _COPIED_SHARE * min(len(text.shingles), shortest))

        kept = (
            Member(name, tuple(text for text in texts if not differ(text.language_signs, signs)))
            for name, texts in self._members
            if digests.isdisjoint(self._digests.get(name or "", ())) and not any(map(is_copy, texts))
        )
        return tuple(member for member in kept if member.texts)

    @cached_property
    def _digests(self) -> dict[str, set[str]]:
        found = defaultdict(set)
        for document, text in self._documents:
            if document.author is not None and not self.is_by_date:
                found[document.author].add(text.digest)
        return dict(found)

    @cached_property
    def _members(self) -> list[Member]:
        """All of a small background, or a sample chosen by digest. A text under two names is dropped."""
        texts = {text.digest: text for _, text in self._documents}
        owners = defaultdict(list)
        for name, digests in self._digests.items():
            for digest in digests:
                owners[digest].append(name)
        own = {name: sorted(d for d in digests if len(owners[d]) == 1) for name, digests in self._digests.items()}
        names = sorted(filter(own.get, own), key=lambda name: (len(own[name]) < 2, own[name][0]))
        unnamed = sorted(texts.keys() - owners.keys())[:_MOST_UNNAMED]
        # A few large folders are more likely sources than authors, and all their texts count towards rates.
        each = max(_MOST_TEXTS, _MOST_UNNAMED // max(len(names), 1))
        groups: list[tuple[str | None, list[str]]] = [(name, own[name][:each]) for name in names[:_MOST_UNNAMED]]
        members: list[Member] = []
        characters = 0
        for author, sample in [*groups, *((None, [digest]) for digest in unnamed)]:
            chosen = [texts[digest] for digest in sample]
            if long := tuple(filter(is_long, distinct(chosen))):
                members.append(Member(author, long))
            characters += sum(min(len(text.string), 6 * MOST_WORDS) for text in chosen)
            if characters > _MOST_CHARACTERS:
                break
        return members


def authors_for(members: Sequence[Member], shape: Shape, fewest: int) -> tuple[list[Member], Shape]:
    """Those with enough texts for the shape. If fewer than `fewest` have, the shape loses known texts."""
    authors = [member for member in members if member.name is not None and len(member.texts) > 1]
    sizes = sorted((len(author.texts) for author in authors), reverse=True)
    count = min(len(shape.known), sizes[fewest - 1] - 1 if len(sizes) >= fewest else 1)
    chosen = [author for author in authors if len(author.texts) > count][:MOST_AUTHORS]
    return chosen, shape.within(count)


def twins(authors: Sequence[Member], shape: Shape, share: float) -> Iterator[tuple[Posed, Posed]]:
    """Each set of known texts against another text by their author, and against one by another of `authors`.

    Texts are cut to the shape. `share` is the part of all the work that these authors may take.
    """
    most = share * min(_MOST_TWINS, _TWIN_WORDS / (sum(shape.known) + shape.questioned))
    rounds = max(int(most / len(authors)), 1)
    usable = [_longest(author.texts, shape) for author in authors]
    cuts: dict[tuple[Text, int], Text] = {}

    def cut(text: Text, words: int) -> Text:
        if (text, words) not in cuts:
            cuts[text, words] = _opening(text, words)
        return cuts[text, words]

    for at, own in enumerate(usable):
        for turn in range(min(rounds, len(own))):
            rest = sorted(islice([*own[turn + 1 :], *own], len(shape.known)), key=lambda text: -len(text.words))
            known = [cut(text, words) for text, words in zip(rest, shape.known, strict=True)]
            other = (at + 1 + turn % (len(authors) - 1)) % len(authors)
            same, different = (
                Posed(
                    screen(known, cut(usable[whose][turn % len(usable[whose])], shape.questioned), allows_message=True),
                    str(authors[at].name),
                    str(authors[whose].name),
                )
                for whose in (at, other)
            )
            if same.problem.answerable and different.problem.answerable:
                yield same, different


def _rounded_words(text: Text) -> int:
    if text.length < 2 * FEWEST_WORDS:  # rounding could make it too short to judge
        return len(text.words)
    steps = round(_STEPS_IN_AN_OCTAVE * math.log2(len(text.words)))
    return min(round(2 ** (steps / _STEPS_IN_AN_OCTAVE)), MOST_WORDS)


def _longest(texts: Sequence[Text], shape: Shape) -> list[Text]:
    """Those that are long enough for any place in the shape, or else the longest that fill it."""
    ordered = sorted(texts, key=lambda text: -len(text.words))
    enough = sum(len(text.words) >= max(*shape.known, shape.questioned) for text in texts)
    return sorted(ordered[: max(enough, len(shape.known) + 1)], key=lambda text: text.digest)


def _opening(text: Text, words: int) -> Text:
    if len(text.words) <= words:
        return text
    return Span(text, 0, int(text.tokens.is_word.nonzero()[0][words])).as_text()
