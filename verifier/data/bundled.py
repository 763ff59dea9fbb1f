"""The corpora that the bundled models learn from."""

from collections.abc import Callable
from typing import NamedTuple

from verifier.data.labelled import Author, LabelledCorpus
from verifier.text.language import common_language
from verifier.text.text import Text


class Kind(NamedTuple):
    """One corpus as texts by author: one language, genre and source."""

    name: str
    language: str  # as its name says
    family: str  # kinds that may share authors have the same, and are held out together
    authors: tuple[Author, ...]
    circles: tuple[str, ...]  # for each author; strangers are drawn from within one
    has_sure_strangers: bool = True  # not where authors were inferred, and one person may be several of them
    machine_texts: tuple[Text, ...] = ()  # written by language models, to stand as strangers
    has_real_pairs: bool = True  # not where an author's texts are the halves of one

    @property
    def is_books(self) -> bool:
        """Whether its texts are the whole works that another kind has excerpts of."""
        return self.name.endswith("-books")

    @property
    def found_language(self) -> str:
        """As scoring would find it."""
        return common_language([author[0].language_signs for author in self.authors])


class TrainingData(NamedTuple):
    pan: list[LabelledCorpus]  # PAN 2014 and 2015, each with a model of its own
    kinds: Callable[[], list[Kind]]  # these and all the others, read on demand
