"""One table lookup per character tells normalisation which of its slower steps a text needs."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from verifier.arrays import Ints
from verifier.text.characters import CodePointTable, code_points, join_code_points
from verifier.text.composition import is_unstable
from verifier.text.homoglyphs import get_script
from verifier.text.invisible import is_ignorable

# The bit flags of a code point. The lowest five are scripts of cased letters.
_OTHER_SCRIPT, MATHEMATICAL, IGNORABLE, UNSTABLE, _CLASSIFIED, _SPECIAL = 8, 16, 32, 64, 128, 256
_SCRIPT_FLAGS = frozendict({"": 0, "LATIN": 1, "CYRILLIC": 2, "GREEK": 4, "MATHEMATICAL": MATHEMATICAL})
ANY_SCRIPT = 31


class CharacterScan(NamedTuple):
    flags: Ints  # one entry for each character
    union: int  # of `flags`
    special_characters: str  # the controls, spaces, ligatures and signs that normalisation may replace


def _is_special(character: str) -> bool:
    is_control_or_space = unicodedata.category(character) in ("Cc", "Zs", "Zl", "Zp") and character not in "\n\t "
    return is_control_or_space or character in "<…¬⸗⹀" or "ﬀ" <= character <= "ﬆ"


def _compute_flags(character: str) -> int:
    if is_ignorable(character):
        return _CLASSIFIED | IGNORABLE | UNSTABLE * is_unstable(character)
    script_flag = _SCRIPT_FLAGS.get(get_script(character), _OTHER_SCRIPT)
    return _CLASSIFIED | script_flag | UNSTABLE * is_unstable(character) | _SPECIAL * _is_special(character)


_FLAGS = CodePointTable(_compute_flags, np.uint16)


def scan_characters(texts: Sequence[str]) -> Iterator[CharacterScan]:
    """Scan all of `texts`, none of which is empty, in one pass."""
    if not texts:
        return
    codes = code_points("".join(texts))
    flags = _FLAGS.look_up(codes)
    edges = list(accumulate(map(len, texts), initial=0))
    unions = np.bitwise_or.reduceat(flags, edges[:-1]).tolist()
    for (start, end), union in zip(pairwise(edges), unions, strict=True):
        special_characters = (
            join_code_points(codes[start:end][flags[start:end] >= _SPECIAL]) if union & _SPECIAL else ""
        )
        yield CharacterScan(flags[start:end], union, special_characters)
