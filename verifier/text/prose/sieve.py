"""Look for many cues at once. Python searches a string for one at a time, at a few microseconds each."""

from collections.abc import Iterable

import numpy as np

from verifier.arrays import Hashes
from verifier.text.characters import code_points

CUE_LENGTH = 8
_MULTIPLIER, _SHIFT = np.uint64(0x9E3779B97F4A7C15), np.uint64(48)


class Sieve:
    """Cues are eight characters long. A character is known by its lowest byte, and A to Z in either case."""

    def __init__(self, cues: Iterable[str]) -> None:
        self._hashes = {int(hashed) for cue in cues for hashed in _windows(cue)}
        self._table = np.zeros(2**64 >> int(_SHIFT), bool)
        self._table[[hashed >> int(_SHIFT) for hashed in self._hashes]] = True

    def places(self, text: str) -> list[int]:
        """Where the cues start."""
        hashes = _windows(text)
        likely = self._table.take((hashes >> _SHIFT).view(np.intp)).nonzero()[0]
        return [at for at in likely.tolist() if hashes.item(at) in self._hashes]


def _windows(text: str) -> Hashes:
    letters = code_points(text.replace("\n", " ").ljust(CUE_LENGTH)).astype(np.uint8)
    letters |= 0x20
    windows: Hashes = np.ndarray(len(letters) - CUE_LENGTH + 1, np.uint64, letters, strides=(1,))
    return windows * _MULTIPLIER
