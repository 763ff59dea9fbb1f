"""Length in words, meaning the same in scripts without spaces, where a token is one character."""

from operator import truediv

import numpy as np

from verifier.arrays import Floats
from verifier.text.analysis import Analysis
from verifier.text.characters import UNSPACED

# Characters to a word: in Thai and its neighbours, in kana, and in Chinese characters.
_FIRST_CODES, _WORD_LENGTHS = np.array([0x3040, 0x3100]), np.array([4.3, 2.2, 1.6])


def word_sizes(analysis: Analysis) -> Floats:
    """How much of a word each of `analysis.words` is."""
    starts = analysis.tokens.starts[analysis.tokens.is_word]
    lengths = _WORD_LENGTHS.take(_FIRST_CODES.searchsorted(analysis.plain.folded.take(starts), "right"))
    sizes: Floats = np.where(analysis.plain.kinds.take(starts) == UNSPACED, 1 / lengths, 1.0)
    return sizes


def length(analysis: Analysis) -> int:
    is_unspaced = analysis.plain.kinds == UNSPACED
    if not (total := int(np.count_nonzero(is_unspaced))):
        return len(analysis.words)
    codes = analysis.plain.folded
    thai, up_to_kana = [int(np.count_nonzero(is_unspaced & (codes < code))) for code in _FIRST_CODES.tolist()]
    counts = (thai, up_to_kana - thai, total - up_to_kana)
    return len(analysis.words) - total + round(sum(map(truediv, counts, _WORD_LENGTHS.tolist(), strict=False)))
