"""The bundled models for changes of author: those for PAN's task, the router among them, and the segmenter."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, cast

import numpy as np

from verifier.engine.catalog import STYLE_CHANGE
from verifier.engine.router import RATIO_STEPS, SLOT_BITS, Router, build_kind_terms, build_unit_terms, get_slots
from verifier.engine.style_change import PARAGRAPH_MODEL, SENTENCE_MODEL, StyleChangeModel
from verifier.formats.corpora.style_change import LEVELS
from verifier.methods import GENERAL
from verifier.methods.changes import StyleChangeDocument
from verifier.methods.logistic import fit_logistic
from verifier.sequences import evenly
from verifier.training.cohort.change_training import Evidence, Settings
from verifier.training.corpora import read_records
from verifier.training.splices import ONE_AUTHOR, SEVERAL_AUTHORS, Sampler, SpliceSampler, sample_splices
from verifier.training.style_change import DocumentsByLevel, train_style_change

SETTINGS = {
    PARAGRAPH_MODEL: Settings(epoch_count=3, embedding_rate=0.015),
    SENTENCE_MODEL: Settings(epoch_count=2),
    GENERAL: Settings(Evidence.STYLE, window_sizes=(3, 6), epoch_count=3, embedding_rate=0.01),
}
# The other sets that each model learns from, as levels of their own. For sentences, their paragraphs are divided.
_OTHER_SETS = {
    PARAGRAPH_MODEL: ("pan23-easy", "pan23-medium", "pan23-hard"),
    SENTENCE_MODEL: ("pan24-medium", "pan24-hard", "pan23-hard"),
}
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+(?=[^a-z])|(?<=[。！？])(?=\w)")
_SPLICE_COUNT, _GENERAL_PAN_COUNT, _ROUTER_PAN_COUNT = 100, 2000, 1400  # documents from each kind, and each PAN set
_MIN_HAND_WORD_COUNT, _MAX_HAND_WORD_COUNT = 25, 400
_ROUTER_SPLICE_COUNTS = (20, 150)  # from each kind in another language, and in English
_COMMENT_PRIOR = 0.9  # that a document in a directory of PAN's levels is made of forum comments


def read_pan_set(data: Path, name: str) -> list[StyleChangeDocument]:
    records = cast(list[dict[str, Any]], read_records(data / "style-change" / f"{name}-train.jsonl.xz"))
    return [StyleChangeDocument(record["text"].split("\n"), record["changes"]) for record in records]


def read_training_sets(data: Path, stem: str) -> DocumentsByLevel:
    """Return what the bundled model `stem` learns from: its year's levels, and other years' sets by their names."""
    sets: dict[str | None, list[StyleChangeDocument]] = {
        level: read_pan_set(data, f"{stem}-{level}") for level in LEVELS
    }
    for name in _OTHER_SETS[stem]:
        documents = read_pan_set(data, name)
        sets[name] = [*map(split_sentences, documents)] if stem == SENTENCE_MODEL else documents
    return sets


def train_bundled_model(stem: str, documents_by_level: DocumentsByLevel) -> StyleChangeModel:
    return train_style_change(documents_by_level, f"{STYLE_CHANGE}/{stem}", SETTINGS[stem])


def read_general_set(data: Path, splices: Sequence[StyleChangeDocument]) -> DocumentsByLevel:
    """Add PAN's hard level, in which the subject does not change with the author either."""
    hard_sets = (read_pan_set(data, f"{stem}-hard")[:_GENERAL_PAN_COUNT] for stem in _OTHER_SETS)
    return {None: [*splices, *(document for documents in hard_sets for document in documents)]}


def sample_short_splices(samplers: Sequence[Sampler], count: int = _SPLICE_COUNT) -> Iterator[StyleChangeDocument]:
    """Yield documents with hands as short as PAN's, by turns in paragraphs and in sentences."""
    rng = np.random.default_rng(0)
    for sampler in samplers:
        for index in range(count if isinstance(sampler, SpliceSampler) else 0):
            max_size = _MAX_HAND_WORD_COUNT / (1 + 2 * (index % 2))
            sizes = _MIN_HAND_WORD_COUNT * (max_size / _MIN_HAND_WORD_COUNT) ** rng.random(rng.integers(2, 7))
            construction = ONE_AUTHOR if rng.random() < 0.25 else SEVERAL_AUTHORS
            if splice := cast(SpliceSampler, sampler).assemble(construction, sizes.tolist(), rng):
                changes = [int(first.author != second.author) for first, second in pairwise(splice.paragraphs)]
                document = StyleChangeDocument([paragraph.string for paragraph in splice.paragraphs], changes)
                yield split_sentences(document) if index % 2 else document


def split_sentences(document: StyleChangeDocument) -> StyleChangeDocument:
    units, changes = list[str](), list[int]()
    for paragraph, change in zip(document.units, [*(document.changes or ()), 0], strict=True):
        units += (sentences := _SENTENCE_BREAK.split(paragraph.strip()))
        changes += [*[0] * (len(sentences) - 1), change]
    return StyleChangeDocument(units, changes[:-1])


def train_router(data: Path, samplers: Sequence[Sampler]) -> Router:
    """Half of the documents give the table of log ratios, and the others its coefficients.

    Most of the other text is English, or else all English would pass for forum comments.
    """
    paragraphs, sentences = (
        [units for level in LEVELS for units, _ in evenly(read_pan_set(data, f"{stem}-{level}"), _ROUTER_PAN_COUNT)]
        for stem in (PARAGRAPH_MODEL, SENTENCE_MODEL)
    )
    rng, comments, others = np.random.default_rng(0), [*paragraphs, *sentences], []
    for sampler in samplers:
        count = _ROUTER_SPLICE_COUNTS[sampler.name.startswith("english")]
        for splice in sample_splices([sampler], count, rng):
            others.append([paragraph.string for paragraph in splice.paragraphs[: int(rng.integers(2, 8))]])
    comment_counts, other_counts = (
        np.bincount(np.concatenate([*map(get_slots, documents[::2])]), minlength=2**SLOT_BITS) + 3.0
        for documents in (comments, others)
    )
    ratios = comment_counts / comment_counts.sum() / (other_counts / other_counts.sum())
    log_ratios = np.rint(RATIO_STEPS * np.log(ratios)).clip(-127, 127).astype(np.int8)
    terms = build_kind_terms(log_ratios, [*comments[1::2], *others[1::2]])
    labels = np.arange(len(terms)) < len(comments[1::2])
    weights = np.where(labels, _COMMENT_PRIOR / labels.mean(), (1 - _COMMENT_PRIOR) / (1 - labels.mean()))
    unit_terms, are_sentences = build_unit_terms(comments), np.arange(len(comments)) >= len(paragraphs)
    return Router(
        log_ratios,
        fit_logistic(terms, labels, np.full(terms.shape[1], 0.01), weights=weights).round(5),
        fit_logistic(unit_terms, are_sentences, np.full(unit_terms.shape[1], 0.01)).round(5),
    )
