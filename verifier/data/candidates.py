"""Screening for a ranking: as for one problem, but each text is screened once and not once for each candidate."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from verifier.arrays import Hashes, Ints
from verifier.data import screening
from verifier.data.screening import FEW_WORDS, FEWEST_WORDS, ScreenedProblem
from verifier.problem import LeftOut, Notice
from verifier.text.conventions import Convention, one_sided, without_convention
from verifier.text.copies import find_copies, find_repeats, is_among
from verifier.text.hashing import SpanHasher
from verifier.text.language import common_language
from verifier.text.passages import phrase_length
from verifier.text.prose.cuts import COPIED, Cut
from verifier.text.text import Text
from verifier.text.transliteration import Transliteration, find_transliteration


class Candidate(NamedTuple):
    sources: tuple[Text, ...]
    known: tuple[Text, ...]  # those that count, without repeats
    words: int
    notices: tuple[Notice, ...]
    left_out: tuple[LeftOut, ...]


@dataclass(frozen=True, eq=False)
class Field:
    """The candidates as the questioned texts of one language and spelling meet them."""

    candidates: Sequence[Candidate]
    conventions: tuple[Convention, ...]  # that were taken out of every text

    @cached_property
    def judged(self) -> list[int]:
        """The candidates who have enough text."""
        return [at for at, candidate in enumerate(self.candidates) if candidate.words >= FEWEST_WORDS]

    @cached_property
    def texts(self) -> list[Text]:
        """The known texts of the judged candidates. The others must not affect anyone's ratio."""
        return [text for index in self.judged for text in self.candidates[index].known]

    def sharing(self, questioned: Text) -> list[int]:
        """The judged candidates who may have a passage or a template in common with the text."""
        found = {at for form in questioned.edge_lines for at in self._edge_lines.get(form, ())}
        length = phrase_length(questioned.language_signs.script)
        phrases, owners = self._phrases(length)
        own = SpanHasher(questioned.words).windows(length)
        starts = is_among(own, phrases).nonzero()[0]
        if questioned.passage_cuts(starts, length, COPIED):  # with all candidates together, which is seldom so
            places = defaultdict(list)
            edges = (phrases.searchsorted(own[starts], side).tolist() for side in ("left", "right"))
            for start, first, past in zip(starts.tolist(), *edges, strict=True):
                for owner in owners[first:past].tolist():
                    places[owner].append(start)
            found |= {at for at, each in places.items() if questioned.passage_cuts(np.array(each), length, COPIED)}
        return sorted(found.intersection(self.judged))

    def _phrases(self, length: int) -> tuple[Hashes, Ints]:
        """Each candidate's distinct phrases, sorted together, and whose each is."""
        if length not in self._indexes:
            own = [
                np.unique(
                    np.concatenate([np.zeros(0, np.uint64), *(SpanHasher(t.words).windows(length) for t in known)])
                )
                for _, known, *_ in self.candidates
            ]
            phrases, owners = np.concatenate(own), np.arange(len(own), dtype=np.int32).repeat([*map(len, own)])
            order = phrases.argsort()
            self._indexes[length] = phrases[order], owners[order]
        return self._indexes[length]

    @cached_property
    def _indexes(self) -> dict[int, tuple[Hashes, Ints]]:
        return {}

    @cached_property
    def _edge_lines(self) -> dict[str, list[int]]:
        owners = defaultdict(list)
        for at, candidate in enumerate(self.candidates):
            for form in {form for text in candidate.sources for form in text.edge_lines}:
                owners[form].append(at)
        return owners


@dataclass(frozen=True, eq=False)
class ScreenedQuestion:
    """A questioned text, without whatever it has in common word for word with any candidate."""

    field: Field
    source: Text
    text: Text
    language: str
    cuts: tuple[Cut, ...] = ()
    notices: tuple[Notice, ...] = ()
    copied_from: Sequence[int] = ()  # the candidates
    is_language: bool = True

    @property
    def answerable(self) -> bool:
        return self.is_language and screening.is_long(self.text) and bool(self.field.judged)

    def problems(self) -> list[ScreenedProblem]:
        """One for each candidate."""
        text, words = self.text, self.text.length
        left_out, answerable = tuple(screening.left_out_of("questioned", [text])), self.answerable
        copied, short = [], []
        if self.copied_from:
            total = self.source.length
            copied = [screening.copied_notice(min(text.left_out_words[COPIED], total), total)]
        if words < FEW_WORDS and self.is_language:
            short = [screening.length_notice(words, True, [text])]
        found = []
        for at, (sources, known, their_words, theirs, their_left_out) in enumerate(self.field.candidates):
            notices = (*self.notices, *theirs, *copied * (at in self.copied_from), *short)
            counts = answerable and their_words >= FEWEST_WORDS
            about = (*sources, self.source), self.cuts, their_left_out + left_out
            found.append(ScreenedProblem(known, text, self.language, notices, counts, *about))
        return found


class Candidates:
    """Each candidate's texts, ready for any number of questioned ones."""

    def __init__(self, texts: Sequence[Sequence[Text]]) -> None:
        self._texts = [screening.distinct(own) for own in texts]
        self._faults = {
            text: screening.fault_in(text, "the known text" if len(own) == 1 else "a known text")
            for own in self._texts
            for text in own
        }
        self._sound = [text for text, fault in self._faults.items() if not fault]
        self._fields: dict[tuple[object, ...], Field] = {}
        self._transliterated: dict[Transliteration, Candidates] = {}

    def screen(self, source: Text) -> ScreenedQuestion:
        notices = screening.find_tampering_notices([source], "the questioned text")
        if transliteration := find_transliteration([*self._sound, source]):
            if transliteration not in self._transliterated:
                converted_texts = [[*map(transliteration.convert_text, texts)] for texts in self._texts]
                self._transliterated[transliteration] = Candidates(converted_texts)
            converted = transliteration.convert_text(source)
            question = self._transliterated[transliteration]._screen_in_one_script(converted)
            question = replace(question, source=screening.select_source(source, converted))
            notices.append(screening.create_transliteration_notice(transliteration))
        else:
            question = self._screen_in_one_script(source)
        return replace(question, notices=(*notices, *question.notices)) if notices else question

    def _screen_in_one_script(self, source: Text) -> ScreenedQuestion:
        fault = screening.fault_in(source, "the questioned text")
        if fault or not screening.is_long(source):
            field, language = self._field(frozenset(), source), source.language_signs.language
            return ScreenedQuestion(field, source, source, language, (), (fault,) if fault else (), (), not fault)
        foreign = frozenset(text for text in self._sound if screening.is_foreign(text, source))
        field = self._field(foreign, source)
        # The candidates agree in their conventions by now, so one of them stands for all.
        if field.judged and (convention := one_sided(field.candidates[field.judged[0]].known, source)):
            field = self._field(foreign, source, (*field.conventions, convention))
        text = _levelled(source, field.conventions)
        found = {at: find_copies(field.candidates[at].sources, text)[-1] for at in field.sharing(text)}
        cuts = sorted({cut for each in found.values() or find_copies([], text) for cut in each})
        copied_from = [at for at, each in found.items() if any(cut.reason == COPIED for cut in each)]
        language = common_language([each.language_signs for each in (*field.texts, text)])
        notices = tuple(map(screening.convention_notice, field.conventions))
        return ScreenedQuestion(field, source, text.without(cuts), language, tuple(cuts), notices, copied_from)

    def _field(self, foreign: frozenset[Text], questioned: Text, conventions: tuple[Convention, ...] = ()) -> Field:
        key = foreign, bool(foreign) and questioned.language_signs.language, *(each.name for each in conventions)
        if key not in self._fields:
            field = Field([self._candidate(own, foreign, questioned, conventions) for own in self._texts], conventions)
            sides = [field.candidates[at].known for at in field.judged]
            uneven = (one_sided(sides[0], max(side, key=lambda text: text.length)) for side in sides[1:])
            if convention := next((each for each in uneven if each and each not in conventions), None):
                field = self._field(foreign, questioned, (*conventions, convention))
            self._fields[key] = field
        return self._fields[key]

    def _candidate(
        self, texts: Sequence[Text], foreign: frozenset[Text], questioned: Text, conventions: Sequence[Convention]
    ) -> Candidate:
        notices = list(dict.fromkeys(filter(None, (self._faults[text] for text in texts))))
        notices += screening.find_tampering_notices(texts, "the known text" if len(texts) == 1 else "a known text")
        sources = [_levelled(text, conventions) for text in texts if not self._faults[text] and text not in foreign]
        if theirs := [text for text in texts if text in foreign]:
            notices.append(screening.languages_notice(theirs, questioned, others_remain=bool(sources)))
        known = [*map(Text.without, sources, find_repeats(sources), strict=False)] if sources else []
        words = sum(text.length for text in known)
        if sources and words < FEW_WORDS:
            notices.append(screening.length_notice(words, False, known))
        kept, left_out = (text for text in known if len(text.words)), screening.left_out_of("known", known)
        return Candidate(tuple(sources), tuple(kept), words, tuple(notices), tuple(left_out))


def _levelled(text: Text, conventions: Sequence[Convention]) -> Text:
    for convention in conventions:
        text = without_convention(text, convention)
    return text
