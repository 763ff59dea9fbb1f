"""Words and punctuation marks."""

from typing import NamedTuple

import numpy as np

from verifier.arrays import Flags, Hashes, Ints
from verifier.text.characters import DIGIT, SPACE, UNSPACED
from verifier.text.hashing import SpanHasher
from verifier.text.plain import PlainText


class Tokens(NamedTuple):
    """One entry for each token. Starts and ends count characters of the plain text."""

    starts: Ints
    ends: Ints
    hashes: Hashes  # equal for tokens that differ only in letter case
    is_word: Flags


def tokenize(plain: PlainText) -> Tokens:
    """A word is a run of letters and digits, or one character of a script without spaces."""
    in_word = plain.kinds <= DIGIT
    boundary = np.ones(len(in_word) + 1, bool)
    boundary[1:-1] = ~(in_word[1:] & in_word[:-1])
    visible = plain.kinds != SPACE
    starts = (boundary[:-1] & visible).nonzero()[0]
    ends = (boundary[1:] & visible).nonzero()[0] + 1
    hashes = SpanHasher(plain.folded).spans(starts, ends)
    return Tokens(starts, ends, hashes, plain.kinds.take(starts) <= UNSPACED)
