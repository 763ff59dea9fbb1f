"""What every problem goes through before a method sees it: too little text, other languages, conventions, copies."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from verifier.problem import UNKNOWN, LeftOut, Notice, Side
from verifier.text.conventions import Convention, one_sided, without_convention
from verifier.text.copies import find_copies
from verifier.text.language import common_language, differ
from verifier.text.nonlanguage import what_else
from verifier.text.prose.cuts import COPIED, Cut
from verifier.text.text import Text
from verifier.text.transliteration import Transliteration, find_transliteration

FEWEST_WORDS = 30
FEW_WORDS = 300
MIN_MESSAGE_WORD_COUNT = 5


@dataclass(frozen=True, eq=False)
class ScreenedProblem:
    """A problem after screening: copied passages are cut, and known texts are distinct and sorted."""

    known: tuple[Text, ...]
    questioned: Text
    language: str
    notices: tuple[Notice, ...]
    answerable: bool  # methods see only problems that are
    sources: tuple[Text, ...]  # the known texts, then the questioned one, before any cut
    cuts: tuple[Cut, ...] = ()  # what screening took out of the questioned source
    left_out: tuple[LeftOut, ...] = ()

    @property
    def words(self) -> tuple[int, int]:
        """How many count, on the known and on the questioned side."""
        return sum(text.length for text in self.known), self.questioned.length


def screen(known: Iterable[Text], questioned: Text, allows_message: bool = False) -> ScreenedProblem:
    """The same for any order of the known texts and, for a pair, whichever of the two is questioned.

    With `allows_message`, a questioned text of `MIN_MESSAGE_WORD_COUNT` words is judged against `FEW_WORDS` known ones.
    """
    known = distinct(known)
    sources = (*known, questioned)
    notices: list[Notice] = []
    cuts: list[Cut] = []

    def finish(answerable: bool) -> ScreenedProblem:
        kept = tuple(text for text in known if len(text.words))
        language = common_language([text.language_signs for text in (*kept, questioned)])
        left_out = (*left_out_of("known", known), *left_out_of("questioned", [questioned]))
        return ScreenedProblem(kept, questioned, language, tuple(notices), answerable, sources, tuple(cuts), left_out)

    if fault := fault_in(questioned, "the questioned text"):
        notices.append(fault)
        return finish(answerable=False)
    faults = [fault_in(text, "the known text" if len(known) == 1 else "a known text") for text in known]
    if any(faults):
        notices += dict.fromkeys(filter(None, faults))
        if all(faults):
            return finish(answerable=False)
        known = [text for text, fault in zip(known, faults, strict=True) if not fault]

    notices += find_tampering_notices(known, "the known text" if len(sources) == 2 else "a known text")
    notices += find_tampering_notices([questioned], "the questioned text")
    is_message = allows_message and _is_new_message(questioned, known)
    if is_message or _fewer_words(known, questioned) >= FEWEST_WORDS:
        if transliteration := find_transliteration([*known, questioned]):
            *known, questioned = map(transliteration.convert_text, (*known, questioned))
            sources = (*sources[:-1], select_source(sources[-1], questioned))
            notices.append(create_transliteration_notice(transliteration))

        foreign = [text for text in known if is_foreign(text, questioned)]
        if foreign:
            known = [text for text in known if not is_foreign(text, questioned)]
            notices.append(languages_notice(foreign, questioned, others_remain=bool(known)))
        if not known:
            return finish(answerable=False)

        if convention := one_sided(known, questioned):
            *known, questioned = (without_convention(text, convention) for text in (*known, questioned))
            notices.append(convention_notice(convention))

        words = questioned.length
        *known_cuts, cuts = find_copies(known, questioned)
        known = [text.without(each) for text, each in zip(known, known_cuts, strict=True)]
        questioned = questioned.without(cuts)
        if cuts and (copied := questioned.left_out_words.get(COPIED)):
            notices.append(copied_notice(min(copied, words), words))

    words = _fewer_words(known, questioned)
    is_message = is_message and not cuts and sum(text.length for text in known) >= FEW_WORDS
    if words < FEW_WORDS:
        is_questioned = words == questioned.length
        notices.append(length_notice(words, is_questioned, [questioned] if is_questioned else known, is_message))
    return finish(answerable=is_message or words >= FEWEST_WORDS)


def _is_new_message(questioned: Text, known: Sequence[Text]) -> bool:
    """Whether `questioned` is a message that no known text holds. It may be too short to be found as a copy."""
    if not MIN_MESSAGE_WORD_COUNT <= questioned.length < FEWEST_WORDS or what_else(questioned, MIN_MESSAGE_WORD_COUNT):
        return False
    words = questioned.words.tobytes()
    return sum(text.length for text in known) >= FEW_WORDS and not any(words in text.words.tobytes() for text in known)


def distinct(texts: Iterable[Text]) -> list[Text]:
    """Sorted, and without those that have the same words as an earlier one, as a file saved twice has."""
    ordered = sorted(texts, key=lambda text: text.string, reverse=True)
    if len(ordered) == 1:
        return ordered
    return list({text.words.tobytes(): text for text in ordered}.values())[::-1]


def is_long(text: Text) -> bool:
    """Whether it is long enough to be judged by itself."""
    return text.length >= FEWEST_WORDS


def _fewer_words(known: list[Text], questioned: Text) -> int:
    return min(sum(text.length for text in known), questioned.length)


def left_out_of(side: Side, texts: Iterable[Text]) -> list[LeftOut]:
    counts = [text.left_out_words for text in texts if text.left_out]
    return [LeftOut(side, *each) for each in sum(counts, Counter()).most_common()] if counts else []


def fault_in(text: Text, name: str) -> Notice | None:
    """Why a text cannot be compared with any other."""
    if contents := what_else(text, FEWEST_WORDS):
        return Notice("not-language", f"{name} is {contents} and not running language, so it was not judged")
    if text.is_garbled:
        cause = "has letters that were garbled by an earlier wrong decoding, so it was not judged"
        return Notice("garbled", f"{name} {cause}; export it again from its source, or check --encoding")
    return None


def is_foreign(text: Text, questioned: Text) -> bool:
    """A questioned message shows only its script."""
    signs, questioned_signs = text.language_signs, questioned.language_signs
    return is_long(text) and (
        differ(signs, questioned_signs) if is_long(questioned) else signs.script != questioned_signs.script
    )


def languages_notice(foreign: list[Text], questioned: Text, others_remain: bool) -> Notice:
    theirs = " and ".join(sorted({_language_name(text) for text in foreign}))
    ours = _language_name(questioned)
    if others_remain:
        message = f"left out {len(foreign)} of the known texts for being in {theirs}; the questioned text is in {ours}"
    else:
        message = (
            f"the texts are in different languages (known: {theirs}; questioned: {ours}); "
            "find known texts in the questioned text's language"
        )
    return Notice("languages", message)


def _language_name(text: Text) -> str:
    signs = text.language_signs
    return signs.language.title() if signs.language != UNKNOWN else f"{signs.script.title() or 'no'} script"


def convention_notice(convention: Convention) -> Notice:
    return Notice("convention", f"only one side has {convention.name}, so both were compared without")


def create_transliteration_notice(transliteration: Transliteration) -> Notice:
    source, target = transliteration.source_script, transliteration.target_script
    return Notice("convention", f"only some of the texts are in {source}, so all were compared in {target}")


def select_source(original: Text, converted: Text) -> Text:
    """Return the text that cuts in `converted` refer to: `original`, unless digraphs have shifted the offsets."""
    return original if len(original.string) == len(converted.string) else converted


def find_tampering_notices(texts: Iterable[Text], name: str) -> list[Notice]:
    """Return a notice for each of `texts` that had homoglyphs or invisible characters. `name` is its subject."""
    notices = []
    for word_count, character_count in filter(any, (text.tampering for text in texts)):
        findings = [f"{word_count:,} words with look-alike letters of another script"] * bool(word_count)
        findings += [f"{character_count:,} invisible characters"] * bool(character_count)
        advice = "the plain spelling was restored; find out how they got there"
        notices.append(Notice("tampering", f"possible tampering: {name} has {' and '.join(findings)}; {advice}"))
    return notices


def copied_notice(copied: int, words: int) -> Notice:
    is_whole = words - copied < FEWEST_WORDS
    return Notice(
        "copied",
        f"{copied:,} of the questioned text's {words:,} words are in passages copied from a known text; "
        + ("take that text out of the known ones" if is_whole else "they were left out, since anyone can copy"),
    )


def length_notice(words: int, is_questioned: bool, texts: Sequence[Text], is_message: bool = False) -> Notice:
    count = f"the {'questioned' if is_questioned else 'known'} text has {words} words"
    if words < FEWEST_WORDS and (left_out := sum(text.left_out_words.total() for text in texts)):
        count += f" once {left_out:,} are left out"
    if words < FEWEST_WORDS and not is_message:
        return Notice("too-short", f"too short to judge: {count}, and {FEWEST_WORDS} are needed; add more text")
    return Notice("short", f"short text gives weak evidence: {count}; bring {FEW_WORDS} or more if you can")
