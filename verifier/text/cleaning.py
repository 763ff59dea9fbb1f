"""The user's choice of what to leave out of every text, and the one place where strings become Texts by it."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from verifier.arrays import Hashes
from verifier.text.copies import is_among
from verifier.text.hashing import SpanHasher
from verifier.text.passages import phrase_length
from verifier.text.prose.cuts import Cut
from verifier.text.prose.lines import create_sheets
from verifier.text.prose.templates import form_of
from verifier.text.text import Text, analysed

_EXCLUDED = "excluded"
_FEWEST_EXCLUDED_WORDS = 8  # in a row, unless the whole prompt is shorter


@dataclass(frozen=True)
class Cleaning:
    exclude: tuple[str, ...] = ()  # set prompts and templates
    keep_all: bool = False

    def text(self, raw: str) -> Text:
        return self._without_excluded(Text(raw, keep_all=self.keep_all))

    def texts(self, raws: Iterable[str]) -> dict[str, Text]:
        """The Text of each distinct string."""
        return {raw: self._without_excluded(text) for raw, text in analysed(raws, self.keep_all).items()}

    @property
    def settings(self) -> dict[str, str]:
        """For the signature: those that are not the default."""
        digests = "".join(sorted({text.digest for text in self._excluded}))
        digest = digests and hashlib.sha256(digests.encode()).hexdigest()[:12]
        return {"exclude": digest, "keep-all": "yes" * self.keep_all}

    @cached_property
    def _excluded(self) -> list[Text]:
        return [Text(raw, keep_all=True) for raw in self.exclude]

    @cached_property
    def _phrases(self) -> list[tuple[Hashes, int, int]]:
        """For each excluded text: its sorted phrases, their length, and the fewest words that make a match."""
        found = []
        for text in self._excluded:
            # A prompt is short, so shorter phrases than those of copies match by chance no more often.
            if length := min(phrase_length(text.language_signs.script) * 3 // 5, len(text.words)):
                fewest = min(_FEWEST_EXCLUDED_WORDS, text.length - 1)
                found.append((np.sort(SpanHasher(text.words).windows(length)), length, fewest))
        return found

    @cached_property
    def _lines(self) -> set[str]:
        return {form_of(line).casefold() for text in self._excluded for line in text.string.split("\n") if line}

    def _without_excluded(self, text: Text) -> Text:
        if not self.exclude:
            return text
        (sheet,) = create_sheets([text.string])
        cuts: list[Cut] = [
            sheet.cut(index, index, _EXCLUDED)
            for index, line in enumerate(sheet.lines)
            if form_of(line).casefold() in self._lines
        ]
        hasher = SpanHasher(text.words)
        for phrases, length, fewest in self._phrases:
            starts = is_among(hasher.windows(length), phrases).nonzero()[0]
            cuts += text.passage_cuts(starts, length, _EXCLUDED, fewest)
        return text.without(cuts, as_source=True)


DEFAULT_CLEANING = Cleaning()
