"""The exceptions. Each message names the cause, and what to do where there is something to do."""

import warnings
from collections.abc import Callable

Warn = Callable[[str], None]  # is told of a fault that does not stop the work


class VerifierError(Exception):
    """The base of every error that verifier raises on purpose."""


class InputError(VerifierError, ValueError):
    """A text, a file or an argument cannot be used."""


class ModelError(VerifierError):
    """A model is missing, damaged, or from a newer version."""


class TrainingError(VerifierError):
    """The labelled data cannot train or validate a model."""


class OutputError(VerifierError):
    """A result cannot be written."""


class MissingExtraError(VerifierError):
    """A feature needs an optional dependency."""

    @classmethod
    def of(cls, feature: str, extra: str) -> MissingExtraError:
        return cls(f'{feature} needs the {extra} extra: in the verifier checkout, run pip install ".[{extra}]"')


def warn_in_python(message: str) -> None:
    warnings.warn(message, stacklevel=2)


class Unreadable(str):
    """A warning that some input was lost, which the exit status then shows."""
