"""Find how a span of a screened text is written in its source, before spelling conventions were normalised."""

from collections import Counter
from collections.abc import Iterable, Sequence

from verifier.tasks.source_offsets import locate_range
from verifier.text.concordance import characters_of
from verifier.text.function_words import is_function_word
from verifier.text.text import Span, Text

MAX_SPELLING_SAMPLES = 30  # occurrences to look up on each side of a comparison


def locate_in_source(span: Span) -> tuple[str, int, int]:
    """Return the source's string, and the start and end offsets of `span` in it."""
    return locate_range(span.text, *characters_of(span))


def collect_spellings(spans: Iterable[Span]) -> list[str]:
    """Return the written forms of `spans` that differ by more than case, the most frequent first.

    Of forms that differ only in case, the lower-case one is returned if it occurs.
    """
    counts = Counter(" ".join(string[start:end].split()) for string, start, end in map(locate_in_source, spans))
    spellings: dict[str, str] = {}
    for form in sorted(counts, key=lambda form: (not form.islower(), -counts[form])):
        spellings.setdefault(form.casefold(), form)
    return list(spellings.values())


def is_function_word_in_source(spans: Sequence[Span], language: str, is_widespread: bool) -> bool:
    """Return whether the word at `spans` is a function word in any written form, as "für" is and "fur" is not."""
    if is_function_word(spans[0], language, is_widespread):
        return True
    forms = collect_spellings(span for span in spans if span.text is not span.text.source)
    return any(is_function_word(Text(form, keep_all=True).whole, language, is_widespread) for form in forms)
