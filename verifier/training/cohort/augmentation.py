"""Kinds of text that the corpora lack, made by rewriting every text of a kind that they have."""

import random
import re
from collections.abc import Callable, Sequence
from zlib import crc32

from verifier.data.bundled import Kind
from verifier.data.screening import is_long
from verifier.sequences import evenly
from verifier.text.text import analysed

# Given a kind's texts, it returns the function that rewrites one.
type Augmentation = Callable[[Sequence[str], random.Random], Callable[[str], str]]

_MAX_TEXT_COUNT, _MAX_CHARACTER_COUNT = 300, 30_000
_OLD_SPELLING = str.maketrans("vVjJёъ", "uUiIеь")
_FORM = "No Ref Vol p ed al See Note Fig Re cf ibid ( ) [ ] : ; , . / % & 1 2 12 24 1998 2004"
_CLAUSE_END = re.compile(r"(?<=[.!?;,] )|(?<=[。，\n])")


def _write_syllables(text: str, first_code: int) -> str:
    """Write each three letters as one of 3,000 characters from `first_code` on."""
    return re.sub(r"[^\W\d]{1,3}", lambda part: chr(first_code + crc32(part[0].encode()) % 3000), text.lower())


ORTHOGRAPHIES: tuple[Callable[[str], str], ...] = (
    str.lower,  # as in most scripts
    lambda text: re.sub(r"""[!-&(-/:-@«»“”„—–。，、！？،؛؟।]""", " ", text.lower()),  # transcripts and manuscripts
    lambda text: re.sub(r"\b(\w{1,3}) (?=\w)", r"\1", text.lower()),  # short words joined to the next, as in Hebrew
    lambda text: re.sub(r"(?<=\w{3}[nmdlrk])\b", "e", text.translate(_OLD_SPELLING)),  # an edition's spelling
    lambda text: re.sub(r"(?<=\b\w{3} )\w{5,}", lambda word: word[0].title(), text),  # capitalised nouns, as in German
    lambda text: re.sub(r"[.,;:!?()]", r" \g<0> ", text),  # a tokenised corpus
    lambda text: _write_syllables(re.sub(r"(?<=\w) (\w{1,3})\b", r"\1", text), 0xAC00),  # as in Korean
    lambda text: _write_syllables(text, 0x4E00).replace(" ", ""),  # as in Chinese
)


def _add_form(_: Sequence[str], rng: random.Random) -> Callable[[str], str]:
    """What cleaning may miss of a form that everyone fills in."""
    return lambda text: f"{text} {' '.join(rng.choices(_FORM.split(), k=rng.randint(0, 40)))}"


def _add_stock_phrases(texts: Sequence[str], rng: random.Random) -> Callable[[str], str]:
    """A few clauses that a whole population uses, as in parliaments, sermons and letters of business."""
    clauses = [clause for text in texts for clause in _CLAUSE_END.split(text) if 8 < len(clause) < 50] or [""]
    return _mix_clauses(rng.choices(clauses, k=rng.randint(10, 60)), rng.uniform(0.05, 0.2), rng)


def _add_common_editor(texts: Sequence[str], rng: random.Random) -> Callable[[str], str]:
    """Part of every text is by one hand, as where clerks or a house style blur the authors."""
    clauses = [clause for text in texts[:20] for clause in _CLAUSE_END.split(text)]
    return _mix_clauses(clauses, rng.uniform(0.15, 0.4), rng)


def _mix_clauses(pool: Sequence[str], rate: float, rng: random.Random) -> Callable[[str], str]:
    return lambda text: "".join(rng.choice(pool) if rng.random() < rate else part for part in _CLAUSE_END.split(text))


POPULATIONS: tuple[Augmentation, ...] = (_add_stock_phrases, _add_common_editor, _add_stock_phrases, _add_form)


def augment_kind(kind: Kind, index: int, rng: random.Random) -> list[Kind]:
    """Return the kind in another orthography, and as a closer population. `index` chooses which."""
    count = len(kind.authors) * _MAX_TEXT_COUNT // sum(map(len, kind.authors))
    circles = evenly(kind.circles, count)
    strings = [[text.string[:_MAX_CHARACTER_COUNT] for text in author] for author in evenly(kind.authors, count)]
    augmentation = POPULATIONS[(index + index // len(ORTHOGRAPHIES)) % len(POPULATIONS)]
    population = augmentation([string for author in strings for string in author], rng)
    kinds = []
    for rewrite in (ORTHOGRAPHIES[index % len(ORTHOGRAPHIES)], population):
        authors = [tuple(filter(is_long, analysed(map(rewrite, author), keep_all=True).values())) for author in strings]
        kept = [pair for pair in zip(authors, circles, strict=True) if pair[0]]
        kinds.append(
            kind._replace(authors=tuple(a for a, _ in kept), circles=tuple(c for _, c in kept), machine_texts=())
        )
    return kinds
