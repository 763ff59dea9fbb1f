"""Learn a style-change detector's lexicon from documents, without their labels."""

from collections.abc import Sequence

import numpy as np

from verifier.arrays import Floats, Ints
from verifier.methods.changes import Units
from verifier.methods.cohort.changes.lexicon import (
    RARITY_BITS,
    RARITY_STEPS,
    SUBJECT_SIZE,
    Lexicon,
    RowTable,
    get_slots,
    get_word_hashes,
)
from verifier.methods.cohort.changes.units import extract_batches
from verifier.methods.cohort.features import HASH_BITS, KEY_EDGES
from verifier.text.hashing import run_edges

_MAX_WORD_COUNT, _MAX_EMBEDDED_COUNT = 12_000, 24_000
_MIN_FREQUENCY = 5  # a rarer feature gets no vector, which could only identify the units that have it
_STOP_WORD_COUNT = 100
_ITERATION_COUNT, _BLOCK_SIZE = 3, 512


def train_lexicon(documents: Sequence[Units], is_style_only: bool, rng: np.random.Generator) -> Lexicon:
    """With `is_style_only`, only short words and marks are embedded, and no word has a subject."""
    frequencies, unit_count, document_count = np.zeros(2**RARITY_BITS), 0, 0
    candidates, document_words = [], []
    for batch in extract_batches(documents):
        np.add.at(frequencies, get_slots(batch.keys, RARITY_BITS), 1.0)
        token_keys = batch.keys[: batch.keys.searchsorted(KEY_EDGES[4])]
        is_style = (token_keys < KEY_EDGES[1]) | (token_keys >= KEY_EDGES[3])
        candidates += [token_keys[is_style]] if is_style_only else [token_keys, batch.edge_keys.ravel()]
        hashes = get_word_hashes(batch)
        owners = batch.documents.take(batch.key_units[: len(hashes)]) + document_count
        packed = np.sort(owners << HASH_BITS | hashes)
        document_words.append(packed[run_edges(packed)[:-1]])
        unit_count, document_count = unit_count + len(batch.documents), document_count + batch.documents[-1] + 1
    rarities = np.rint(RARITY_STEPS * np.log((unit_count + 2) / (frequencies + 1))).clip(1).astype(np.uint8)
    pairs = np.concatenate(document_words)
    hashes = (pairs & 2**HASH_BITS - 1).astype(np.uint32)
    words = np.zeros(1, np.uint32) if is_style_only else _select_frequent(hashes, _MAX_WORD_COUNT, _STOP_WORD_COUNT)
    entries, columns = RowTable(words).match(hashes)
    subjects = _train_subjects(pairs[entries] >> HASH_BITS, columns, len(words), rng)
    return Lexicon(rarities, words, subjects, _select_frequent(np.concatenate(candidates), _MAX_EMBEDDED_COUNT))


def _select_frequent(keys: Ints, max_count: int, skipped_count: int = 0) -> Ints:
    """Return the most frequent of `keys` after the first `skipped_count`, ascending. It always has key 0."""
    distinct, counts = np.unique(keys, return_counts=True)
    order = np.argsort(-counts, kind="stable")[skipped_count:max_count]
    return np.union1d(distinct[order[counts[order] >= _MIN_FREQUENCY]], np.zeros(1, np.uint32))


def _train_subjects(documents: Ints, words: Ints, word_count: int, rng: np.random.Generator) -> Ints:
    """Return word × SUBJECT_SIZE by latent semantic analysis: subspace iteration on the document × word matrix.

    `documents` is ascending, and has an entry for each of `words`.
    """
    subjects = np.zeros((word_count, SUBJECT_SIZE), np.int8)
    if word_count <= SUBJECT_SIZE:
        return subjects
    frequencies = np.bincount(words, minlength=word_count) + 1
    # With these weights the leading directions are those of correspondence analysis, and not of the commonest words.
    word_weights = frequencies.astype(np.float32) ** -0.5
    values = word_weights.take(words) * np.bincount(documents).take(documents).astype(np.float32) ** -0.5
    edges = documents.searchsorted(np.arange(0, documents[-1] + _BLOCK_SIZE + 1, _BLOCK_SIZE))
    basis: Floats = rng.normal(size=(word_count, 2 * SUBJECT_SIZE)).astype(np.float32)
    for _ in range(_ITERATION_COUNT):
        product = np.zeros_like(basis)
        for block_entries in map(slice, edges[:-1], edges[1:], strict=True):
            block = np.zeros((_BLOCK_SIZE, word_count), np.float32)
            block[documents[block_entries] % _BLOCK_SIZE, words[block_entries]] = values[block_entries]
            product += block.T @ (block @ basis)
        basis = np.linalg.svd(product, full_matrices=False)[0]
    vectors = basis[:, 1 : SUBJECT_SIZE + 1]  # the first direction is frequency
    rarities = np.log((documents[-1] + 2) / frequencies)[:, None]
    vectors = vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9) * rarities
    subjects[:, : vectors.shape[1]] = np.rint(vectors * (127 / abs(vectors).max()))
    return subjects
