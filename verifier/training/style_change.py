"""Train and cross-validate a style-change model on labelled documents."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from verifier.data.unit_folds import find_independent, find_shared_units, split_folds
from verifier.engine.catalog import STYLE_CHANGE
from verifier.engine.style_change import StyleChangeModel
from verifier.errors import TrainingError
from verifier.methods.changes import StyleChangeDocument
from verifier.methods.checks import FEWEST_OF_EACH_CLASS
from verifier.training.cohort.change_training import Settings, train_detector

FOLD_COUNT = 3

type DocumentsByLevel = Mapping[str | None, Sequence[StyleChangeDocument]]


def train_style_change(
    documents_by_level: DocumentsByLevel, name: str = STYLE_CHANGE, settings: Settings | None = None
) -> StyleChangeModel:
    """Return one model for all the levels."""
    usable = {
        level: [document for document in map(_remove_blanks, documents) if document.changes]
        for level, documents in documents_by_level.items()
    }
    usable = {level: documents for level, documents in usable.items() if documents}
    labels = [change for documents in usable.values() for _, changes in documents for change in changes or ()]
    if min(sum(labels), len(labels) - sum(labels)) < FEWEST_OF_EACH_CLASS:
        raise TrainingError(
            f"training needs at least {FEWEST_OF_EACH_CLASS} boundaries with a change of author and as many without; "
            f"found {sum(labels)} and {len(labels) - sum(labels)}"
        )
    trained_on = tuple({"name": level, "texts": len(documents)} for level, documents in usable.items())
    return StyleChangeModel(name, train_detector(usable, settings or Settings()), trained_on)


def cross_validate_style_change(documents_by_level: DocumentsByLevel) -> dict[str | None, list[list[int]]]:
    """Return each document's changes as predicted by a model that saw no document that shares a unit with it."""
    rows = [(level, document) for level, documents in documents_by_level.items() for document in documents]
    shared_units = find_shared_units([document.units for _, document in rows])
    folds: list[list[int]] = [[] for _ in range(FOLD_COUNT)]
    for level in documents_by_level:
        indices = [index for index, row in enumerate(rows) if row[0] == level]
        for fold, part in zip(folds, split_folds([shared_units[index] for index in indices], FOLD_COUNT), strict=True):
            fold += (indices[position] for position in part)
    changes: dict[int, list[int]] = {}
    for fold in filter(None, folds):
        try:
            model = train_style_change(group_by_level(rows[index] for index in find_independent(shared_units, fold)))
        except TrainingError as error:
            raise TrainingError(f"too few documents for {FOLD_COUNT} folds that share no text: {error}") from None
        for level, indices in group_by_level((rows[index][0], index) for index in fold).items():
            predictions = model.predict([rows[index][1].units for index in indices], level)
            changes.update(zip(indices, (prediction.changes for prediction in predictions), strict=True))
    by_level = group_by_level((level, changes[index]) for index, (level, _) in enumerate(rows))
    return {level: by_level.get(level, []) for level in documents_by_level}


def group_by_level[T](rows: Iterable[tuple[str | None, T]]) -> dict[str | None, list[T]]:
    groups = defaultdict(list)
    for level, value in rows:
        groups[level].append(value)
    return dict(groups)


def _remove_blanks(document: StyleChangeDocument) -> StyleChangeDocument:
    """Two units differ in author if there is a change at any boundary between them."""
    units, changes = document
    if changes is None or len(changes) != len(units[1:]) or not set(changes) <= {0, 1}:
        got = "no labels" if changes is None else f"{len(changes)} labels"
        raise TrainingError(f"a document of {len(units)} units needs {len(units[1:])} labels of 0 or 1, and has {got}")
    indices = [index for index, unit in enumerate(units) if unit.strip()]
    return StyleChangeDocument(
        [units[index] for index in indices], [int(any(changes[start:stop])) for start, stop in pairwise(indices)]
    )
