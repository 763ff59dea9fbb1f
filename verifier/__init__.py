"""Authorship verification: did the author of the known texts write the questioned one?"""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from verifier.errors import (
    InputError,
    MissingExtraError,
    ModelError,
    OutputError,
    TrainingError,
    VerifierError,
)

if TYPE_CHECKING:
    from verifier.api import Model, Verifier, answer, compare, crossval, load, train, verify
    from verifier.data.labelled import LabelledCorpus
    from verifier.evaluate.task_figures import TaskFigures
    from verifier.methods.protocol import Comparison, Judgement, Method
    from verifier.problem import Evidence, Notice, Problem, Result, Results
    from verifier.tasks.attribution_solver import AttributionAnswer
    from verifier.tasks.clustering_solver import ClusteringAnswer
    from verifier.tasks.compared import Compared
    from verifier.tasks.explain import Explanation
    from verifier.tasks.rank import Ranking
    from verifier.tasks.segment import Segmentation
    from verifier.tasks.style_change import StyleChangeModel
    from verifier.tasks.style_change_solver import StyleChangeAnswer
    from verifier.text.text import Span
    from verifier.training.crossval import CrossValidation

__version__ = "0.2.0"
__all__ = [
    "AttributionAnswer",
    "ClusteringAnswer",
    "Compared",
    "Comparison",
    "CrossValidation",
    "Evidence",
    "Explanation",
    "InputError",
    "Judgement",
    "LabelledCorpus",
    "Method",
    "MissingExtraError",
    "Model",
    "ModelError",
    "Notice",
    "OutputError",
    "Problem",
    "Ranking",
    "Result",
    "Results",
    "Segmentation",
    "Span",
    "StyleChangeAnswer",
    "StyleChangeModel",
    "TaskFigures",
    "TrainingError",
    "Verifier",
    "VerifierError",
    "answer",
    "compare",
    "crossval",
    "load",
    "train",
    "verify",
]

# Imported on first use, so that `import verifier` and `--help` do not wait for numpy.
_HOMES = {
    "AttributionAnswer": "tasks.attribution_solver",
    "ClusteringAnswer": "tasks.clustering_solver",
    "Compared": "tasks.compared",
    "Comparison": "methods.protocol",
    "CrossValidation": "training.crossval",
    "Evidence": "problem",
    "Explanation": "tasks.explain",
    "Judgement": "methods.protocol",
    "LabelledCorpus": "data.labelled",
    "Method": "methods.protocol",
    "Model": "api",
    "Notice": "problem",
    "Problem": "problem",
    "Ranking": "tasks.rank",
    "Result": "problem",
    "Results": "problem",
    "Segmentation": "tasks.segment",
    "Span": "text.text",
    "StyleChangeAnswer": "tasks.style_change_solver",
    "StyleChangeModel": "tasks.style_change",
    "TaskFigures": "evaluate.task_figures",
    "Verifier": "api",
    "answer": "api",
    "compare": "api",
    "crossval": "api",
    "load": "api",
    "train": "api",
    "verify": "api",
}

# In a checkout, evaluate/ and models/ sit beside this package; installed, they are inside it.
if "models" not in os.listdir(__path__[0]):  # noqa: PTH208
    __path__.append(os.path.dirname(__path__[0]))  # noqa: PTH120

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'verifier' has no attribute {name!r}")
        return getattr(import_module(f"verifier.{_HOMES[name]}"), name)
