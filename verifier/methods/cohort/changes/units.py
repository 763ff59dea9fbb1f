"""The features of all units of a batch of documents, in one set of arrays."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from verifier.arrays import Floats, Ints
from verifier.methods.changes import Units
from verifier.methods.cohort.features import HASH_BITS, NO_KEY, Stream, extract_keys
from verifier.sequences import batches
from verifier.text.analysis import analyse
from verifier.text.characters import code_points
from verifier.text.hashing import run_edges
from verifier.text.normalize import normalize
from verifier.text.text import Text

_BATCH_CHARACTER_COUNT = 60_000
_SEPARATOR = "\x01"  # a token before each unit, which no normalised text holds
_JOINT = "\n\n@\n\n"
_EMPTY_TEXT = Text("", keep_all=True)

# Each entry is counted as one class of characters. The last class is any other character beyond ASCII.
TYPED_CLASSES = ("'", "’‘", '"', "“”„«»", "-", "–—")  # the keyboard or the editor chooses among these
_CHARACTER_CLASSES = (
    *TYPED_CLASSES,
    *".,!?:;/*&%$",
    *("()", "[]", "<>=+^~_|#@\\", "0123456789", "I", "ABCDEFGHJKLMNOPQRSTUVWXYZ"),
)
_CHARACTER_CLASS_COUNT = len(_CHARACTER_CLASSES) + 2  # 0 is for those that are not counted
_CLASS_OF_CODE = np.full(0x2100, _CHARACTER_CLASS_COUNT - 1, np.uint8)
_CLASS_OF_CODE[:128] = 0
for _index, _characters in enumerate(_CHARACTER_CLASSES, 1):
    _CLASS_OF_CODE[code_points(_characters)] = _index
_TOKEN_CLASS_COUNT = 16
RATE_COUNT = _CHARACTER_CLASS_COUNT + _TOKEN_CLASS_COUNT

# (stream, offset) of the features at a unit's opening and at its close. Offset 0 is the separator before the unit.
_OPENING_FEATURES = (
    *((Stream.WORDS, offset) for offset in (1, 2, 3)),
    *((stream, 1) for stream in (Stream.PAIRS, Stream.SHORT_PAIRS, Stream.SHAPES, Stream.ENDINGS)),
    (Stream.SHORT_PAIRS, 2),
)
_CLOSING_FEATURES = ((Stream.WORDS, 1), (Stream.WORDS, 2), (Stream.PAIRS, 2), (Stream.PAIRS, 3), (Stream.SHAPES, 4))
_EDGE_KEY_START = 3 << 30  # the keys of such features are hashed again, above those of the views


class UnitBatch(NamedTuple):
    documents: Ints  # for each unit, the index of its document
    token_counts: Ints  # for each unit
    counts: Floats  # unit × RATE_COUNT: how many characters and tokens of each class it has
    keys: Ints  # ascending; each occurs once for each unit that has it
    key_units: Ints  # for each of `keys`, ascending where the keys are equal
    edge_keys: Ints  # unit × feature


def extract_batches(documents: Sequence[Units]) -> Iterator[UnitBatch]:
    """Yield consecutive documents together. Each must have a unit."""
    for batch in batches(documents, lambda units: sum(map(len, units)) + len(units), _BATCH_CHARACTER_COUNT):
        yield _extract_batch(batch)


def _extract_batch(documents: Sequence[Units]) -> UnitBatch:
    strings = [" ".join(f"{_SEPARATOR} {unit}" for unit in _normalize_units(units)).rstrip() for units in documents]
    texts = [Text(string, cut_from=_EMPTY_TEXT) for string in strings]
    for text, analysis in zip(texts, analyse(strings), strict=True):
        text.analysis = analysis
    keys = extract_keys([text.whole for text in texts])
    is_separator = np.concatenate([text.tokens.hashes for text in texts]) == texts[0].tokens.hashes[0]
    starts, token_units = is_separator.nonzero()[0], is_separator.cumsum() - 1
    stops = np.append(starts[1:], len(token_units))
    counts = np.hstack(
        [
            _count_characters("".join(strings), len(starts)),
            _count_classes(token_units, keys[Stream.WORDS] >> HASH_BITS, len(starts), _TOKEN_CLASS_COUNT),
        ]
    )
    edge_keys = _get_edge_keys(keys, starts, stops)
    keys[:, starts] = NO_KEY
    packed = (keys.astype(np.int64) << 31 | token_units).ravel().compress((keys < NO_KEY).ravel())
    packed.sort()
    packed = packed.take(run_edges(packed)[:-1])
    unit_documents = np.arange(len(documents)).repeat([*map(len, documents)])
    return UnitBatch(
        unit_documents, stops - starts - 1, counts, (packed >> 31).astype(np.uint32), packed & 2**31 - 1, edge_keys
    )


def _normalize_units(units: Units) -> list[str]:
    """One call for the document is several times faster, and serves unless it changes the number of joints."""
    normalized = normalize(_JOINT.join(units)).split(_JOINT)
    return normalized if len(normalized) == len(units) else [*map(normalize, units)]


def _count_characters(string: str, unit_count: int) -> Floats:
    codes = code_points(string)
    classes = _CLASS_OF_CODE.take(codes, mode="clip")
    indices = classes.nonzero()[0]
    units = (codes == ord(_SEPARATOR)).nonzero()[0].searchsorted(indices) - 1
    return _count_classes(units, classes.take(indices), unit_count, _CHARACTER_CLASS_COUNT)


def _count_classes(units: Ints, classes: Ints, unit_count: int, class_count: int) -> Floats:
    counts = np.bincount(units * class_count + classes, minlength=unit_count * class_count)
    return counts.reshape(unit_count, class_count).astype(np.float32)


def _get_edge_keys(keys: Ints, starts: Ints, stops: Ints) -> Ints:
    """A feature that would start outside its unit has the key for none."""
    streams, offsets = np.array([*_OPENING_FEATURES, *_CLOSING_FEATURES]).T
    is_opening = np.arange(len(streams)) < len(_OPENING_FEATURES)
    indices = np.where(is_opening, starts[:, None] + offsets, stops[:, None] - offsets)
    is_inside = (indices > starts[:, None]) & (indices < stops[:, None])
    edge_keys = np.where(is_inside, keys[streams, indices * is_inside], NO_KEY)
    salts = np.arange(len(streams), dtype=np.uint32) * np.uint32(0x85EBCA6B)
    salted: Ints = (edge_keys * np.uint32(0x9E3779B1) + salts) >> 2 | np.uint32(_EDGE_KEY_START)
    return salted
