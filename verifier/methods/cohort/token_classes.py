"""The tokens of several spans in one set of arrays, each with its classes."""

from collections.abc import Sequence

import numpy as np

from verifier.arrays import Ints
from verifier.text.characters import DIGIT, UNSPACED, UPPER
from verifier.text.text import Span

# Classes 1 to 7 are lower-case words by length. An opener is a capitalised word that follows a mark.
_SYLLABLE, _HAN, _SHORT_OPENER, _LONG_OPENER, _INITIAL, _NAME, _CAPITALS, _NUMBER, _MARK = 0, *range(8, 16)
_CLASS_BY_LENGTH = np.array([1, 1, 2, 3, 4, 5, 5, 6, 6, 7])
_COARSE_CLASS = np.array([7, 0, 0, 1, 1, 2, 2, 3, 6, 4, 4, 4, 5, 5, 5, 8])
_AFFIX_CLASS = np.array([0, 0, 0, 0, 1, 1, 1, 1, 0, 1, 1, 0, 2, 3, 4, 0])
_IS_SHORT = np.isin(np.arange(16), [0, 1, 2, 3, 4, _SHORT_OPENER, _INITIAL, _MARK])
_FIRST_HAN_CODE = 0x3100
_MAX_LENGTH = 15
_WINDOW_LENGTH = 4  # characters, of 16 bits each
_SPACES: Ints = np.full(_WINDOW_LENGTH, 32, np.uint32)
_NO_KINDS: Ints = np.zeros(_WINDOW_LENGTH, np.uint8)


def _tabulate_classes() -> Ints:
    """Return class | coarse class << 8 | affix class << 16 | is short << 24, for each combination of properties."""
    is_han, is_capitals, follows_mark, kind, length = np.indices((2, 2, 2, 16, _MAX_LENGTH + 1)).reshape(5, -1)
    opener = np.where(length > 4, _LONG_OPENER, _SHORT_OPENER)
    classes = np.select(
        [kind > UNSPACED, kind == UNSPACED, kind == DIGIT, kind != UPPER, length == 1, is_capitals > 0],
        [_MARK, np.where(is_han, _HAN, _SYLLABLE), _NUMBER, _CLASS_BY_LENGTH[length.clip(max=9)], _INITIAL, _CAPITALS],
        np.where(follows_mark, opener, _NAME),
    )
    packed: Ints = classes | _COARSE_CLASS[classes] << 8 | _AFFIX_CLASS[classes] << 16 | _IS_SHORT[classes] << 24
    return packed.astype(np.uint32)


_PACKED_CLASSES = _tabulate_classes()


class ClassifiedTokens:
    """Every array has one entry for each token, but `stops`, which has the end of each span."""

    def __init__(self, spans: Sequence[Span]) -> None:
        starts, ends, hashes, codes, kinds, shifts = [], [], [], [_SPACES], [_NO_KINDS], []
        offset = _WINDOW_LENGTH
        for text, start, stop in spans:
            tokens, plain = text.tokens, text.plain
            first, last = int(tokens.starts[start]), int(tokens.ends[stop - 1])
            starts.append(tokens.starts[start:stop])
            ends.append(tokens.ends[start:stop])
            hashes.append(tokens.hashes[start:stop])
            codes += [plain.folded[first:last], _SPACES]
            kinds += [plain.kinds[first:last], _NO_KINDS]
            shifts.append(offset - first)
            offset += last - first + _WINDOW_LENGTH
        sizes = [*map(len, starts)]
        token_shifts = np.repeat(shifts, sizes)
        self.starts, self.ends = np.concatenate(starts) + token_shifts, np.concatenate(ends) + token_shifts
        self.stops, self.hashes = np.cumsum(sizes), (np.concatenate(hashes) >> np.uint64(32)).astype(np.uint32)
        self.lengths = np.minimum((self.ends - self.starts).astype(np.uint32), _MAX_LENGTH)
        self.codes = np.concatenate(codes, dtype="<u2", casting="unsafe")  # for each character, its low 16 bits
        windows = np.ndarray(len(self.codes) - _WINDOW_LENGTH + 1, "<u8", self.codes, strides=self.codes.strides)
        # The four characters from each token's start, and the four up to its end. The earliest is the lowest.
        self.heads, self.tails = windows[self.starts], windows[self.ends - _WINDOW_LENGTH]

        character_kinds = np.concatenate(kinds)
        self.kinds = character_kinds.take(self.starts, mode="clip")
        self.is_mark = self.kinds > UNSPACED
        follows_mark = np.append(True, self.is_mark[:-1])
        follows_mark[self.stops[:-1]] = True
        is_han = self.heads.astype(np.uint16) >= _FIRST_HAN_CODE
        is_capitals = character_kinds[1:].take(self.starts, mode="clip") == UPPER
        properties = is_han * np.uint8(64) | is_capitals * np.uint8(32) | follows_mark * np.uint8(16) | self.kinds
        packed = _PACKED_CLASSES.take(properties * np.uint32(_MAX_LENGTH + 1) + self.lengths, mode="clip")
        self.classes, self.coarse_classes, self.affix_classes = packed & 255, packed >> 8 & 255, packed >> 16 & 255
        self.is_short = packed >> 24  # 1 for a mark or a word of up to four letters that is no name

    def measure_gaps(self, indices: Ints) -> Ints:
        """Return each index's distance from the previous one, or from just before the start of its span."""
        previous = np.append(0, self.stops).take(self.stops.searchsorted(indices, "right")) - 1
        np.maximum(previous[1:], indices[:-1], out=previous[1:])
        gaps: Ints = indices - previous
        return gaps
