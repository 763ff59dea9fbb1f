"""A document, with each analysis of it made once and only when asked for."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property, reduce
from itertools import islice
from typing import NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from verifier.arrays import Hashes, Ints
from verifier.sequences import batches
from verifier.text.analysis import Analysis, analyse
from verifier.text.characters import code_points
from verifier.text.garbling import is_garbled
from verifier.text.hashing import SpanHasher
from verifier.text.language import LanguageSigns, read_signs
from verifier.text.length import length, word_sizes
from verifier.text.normalize import normalize_and_inspect, trimmed
from verifier.text.passages import PASSAGE_WORDS, match_phrases, passages, phrase_length
from verifier.text.plain import PlainText
from verifier.text.prose.cuts import REPEATED, Cut, Omission, apply_cuts
from verifier.text.prose.extraction import Prose, extract_prose
from verifier.text.prose.templates import edge_lines
from verifier.text.tampering import Tampering
from verifier.text.tokens import Tokens

SHINGLE_WORDS = 8
_CHARACTERS_TOGETHER = 200_000  # enough to amortise each step, with arrays of a few megabytes
_PROBE = 50  # characters
_MIN_PASTED_LENGTH = 600  # characters
# A known text loses the same repeats in every problem, and should be analysed and represented once.
_cut_texts: WeakValueDictionary[tuple[Text, tuple[Cut, ...]], Text] = WeakValueDictionary()


class Text:
    """`string` is the writer's own prose, and `left_out` the rest of the document.

    With `keep_all` the text is only normalised. One that is `cut_from` another is taken as it is.
    `prose` is what `extract_prose` gives for its parts, if that is at hand.
    """

    def __init__(
        self, raw: str, cut_from: Text | None = None, *, keep_all: bool = False, prose: Sequence[Prose] = ()
    ) -> None:
        self._cut_from = cut_from
        self.keeps_all: bool = cut_from.keeps_all if cut_from else keep_all
        self.left_out = [Omission(*each) for each in getattr(raw, "left_out", ())]  # by a document's format
        if cut_from:
            self.string = trimmed(raw)
            self.tampering: Tampering = cut_from.tampering
        elif keep_all:
            self.string, self.tampering = normalize_and_inspect([raw])[0]
        else:
            parts = prose or extract_prose(_parts(raw))
            self.string = "\n\n".join(part.string for part in parts if part.string)
            self.left_out += [omission for part in parts for omission in part.omissions]
            self.tampering = reduce(Tampering.add_counts, [part.tampering for part in parts])
            if _starts_again(self.string):
                self._cut_repeats()

    def _cut_repeats(self) -> None:
        whole = Text(self.string, cut_from=self)
        length = phrase_length(whole.language_signs.script)
        starts = match_phrases(whole.words, 0, length).repeated
        cuts = whole.passage_cuts(starts, length, REPEATED)
        min_length = min(_MIN_PASTED_LENGTH, len(self.string) // 3)  # a shorter repeat is a refrain
        self.string, omissions = apply_cuts(self.string, [cut for cut in cuts if cut.end - cut.start >= min_length])
        self.left_out += omissions

    def derived(self, string: str, omissions: Iterable[Omission] = ()) -> Text:
        """The text that this one becomes, with all that was left out on the way."""
        text = Text(string, cut_from=self)
        text.left_out = [*self.left_out, *omissions]
        return text

    def without(self, cuts: Sequence[Cut], as_source: bool = False) -> Text:
        """With `as_source`, what remains stands for the document from now on."""
        if not cuts:
            return self
        key = self, tuple(cuts)
        text = None if as_source else _cut_texts.get(key)
        if text is None:
            text = self.derived(*apply_cuts(self.string, cuts))
            if as_source:
                text._cut_from = None
            else:
                _cut_texts[key] = text
        return text

    def passage_cuts(self, starts: Ints, length: int, reason: str, fewest_words: float = PASSAGE_WORDS) -> list[Cut]:
        """Cuts for the passages made of the phrases of `length` words that start at the words `starts`."""
        starts = starts[starts <= len(self.words) - length]
        if not len(starts) or not len(found := passages(starts, length, word_sizes(self.analysis), fewest_words)):
            return []
        # A passage takes the punctuation that follows it.
        word_starts = self.tokens.starts.compress(self.tokens.is_word)
        offsets = self.positions.take(word_starts.take(found, mode="clip"))
        edges = np.where(found < len(word_starts), offsets, len(self.string)).tolist()
        return [Cut(start, start + len(self.string[start:end].rstrip()), reason) for start, end in edges]

    @property
    def source(self) -> Text:
        """The text that this one was cut from, or itself."""
        return self._cut_from.source if self._cut_from else self

    @property
    def whole(self) -> Span:
        return Span(self, 0, len(self.tokens.hashes))

    @cached_property
    def analysis(self) -> Analysis:
        return next(analyse([self.string]))

    @property
    def plain(self) -> PlainText:
        return self.analysis.plain

    @property
    def tokens(self) -> Tokens:
        return self.analysis.tokens

    @property
    def words(self) -> Hashes:
        return self.analysis.words

    @property
    def shingles(self) -> Hashes:
        """A hash for each run of SHINGLE_WORDS words."""
        return SpanHasher(self.words).windows(SHINGLE_WORDS)

    @cached_property
    def length(self) -> int:
        """In words, of which a character of a script without spaces is only a part."""
        return len(self.words) if self.string.isascii() else length(self.analysis)

    @cached_property
    def left_out_words(self) -> Counter[str]:
        """By reason."""
        counts = Counter[str]()
        for omission in self.left_out:
            counts[omission.reason] += omission.words
        return counts

    @cached_property
    def edge_lines(self) -> dict[str, tuple[int, int]]:
        return edge_lines(self.string)

    @cached_property
    def is_garbled(self) -> bool:
        return is_garbled(self.string)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.string.encode("utf-8", "surrogatepass")).hexdigest()

    @cached_property
    def codes(self) -> Ints:
        """The code points of `string`."""
        return code_points(self.string)

    @cached_property
    def positions(self) -> Ints:
        """Where each character of `plain` stands in `string`."""
        return self.plain.is_kept.nonzero()[0]

    @cached_property
    def language_signs(self) -> LanguageSigns:
        return read_signs([self.analysis])[0]

    def word_spans(self) -> tuple[Ints, Ints]:
        """Where each word starts and ends in `string`."""
        starts, ends, _, is_word = self.tokens
        return self.positions[starts[is_word]], self.positions[ends[is_word] - 1] + 1


class Span(NamedTuple):
    """The tokens of a text from `start` up to `stop`."""

    text: Text
    start: int
    stop: int

    def as_text(self) -> Text:
        text, start, stop = self
        if self == text.whole:
            return text
        first, last = text.positions[[text.tokens.starts[start], text.tokens.ends[stop - 1] - 1]]
        return Text(text.string[first : last + 1], cut_from=text)


def _starts_again(string: str) -> bool:
    """A quick sign of a text that was pasted twice. Screening finds other repeats."""
    return string.find(string[:_PROBE], _PROBE) > 0


def _parts(raw: str) -> Sequence[str]:
    return getattr(raw, "parts", None) or [raw]


def analysed(raws: Iterable[str], keep_all: bool = False) -> dict[str, Text]:
    """The Text of each distinct string. Each step processes a whole batch, which is much faster."""
    texts: dict[str, Text] = {}
    for batch in batches(dict.fromkeys(raws), len, _CHARACTERS_TOGETHER):
        found = iter(extract_prose([] if keep_all else [part for raw in batch for part in _parts(raw)]))
        own = [Text(raw, keep_all=keep_all, prose=list(islice(found, len(_parts(raw))))) for raw in batch]
        analyses = list(analyse([text.string for text in own]))
        for text, analysis, signs in zip(own, analyses, read_signs(analyses), strict=True):
            text.analysis, text.language_signs = analysis, signs
        for needed_by_screening in ("length", "is_garbled", "edge_lines"):
            for text in own:
                getattr(text, needed_by_screening)
        texts.update(zip(batch, own, strict=True))
    return texts
