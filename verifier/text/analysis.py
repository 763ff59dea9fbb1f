"""Level and tokenise several texts in one pass: on short arrays, numpy's time goes on its calls."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from verifier.arrays import Hashes
from verifier.text.characters import code_points
from verifier.text.plain import PlainText, level, unshout
from verifier.text.tokens import Tokens, tokenize

_SEPARATOR = " \0 "  # one token, which no normalised text holds


class Analysis(NamedTuple):
    plain: PlainText
    tokens: Tokens
    words: Hashes  # a hash for each word, blind to letter case


def analyse(strings: Sequence[str]) -> Iterator[Analysis]:
    """Each normalised string's analysis, the same as if it were alone."""
    folded, kinds, is_kept = plain = level(code_points(_SEPARATOR.join(strings)))
    starts, ends, hashes, is_word = tokenize(plain)
    words = hashes.compress(is_word)
    separators = [*starts.searchsorted((folded == 0).nonzero()[0]).tolist(), len(starts)]
    character = token = word = 0
    for string, separator in zip(strings, separators, strict=True):
        own = slice(token, separator)
        start, end = (starts.item(token), ends.item(separator - 1)) if string else (0, 0)
        starts[own] -= start
        ends[own] -= start
        count = int(np.count_nonzero(is_word[own]))
        yield Analysis(
            PlainText(folded[start:end], unshout(kinds[start:end]), is_kept[character : character + len(string)]),
            Tokens(starts[own], ends[own], hashes[own], is_word[own]),
            words[word : word + count],
        )
        character, token, word = character + len(string) + len(_SEPARATOR), separator + 1, word + count
