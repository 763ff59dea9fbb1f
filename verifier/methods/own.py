"""A user's own method, which is given as an object where ours are given by name."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from verifier.data.labelled import LabelledCorpus
from verifier.errors import InputError
from verifier.methods import METHODS
from verifier.methods.lookup import method_class
from verifier.methods.protocol import Fit, Method

type MethodChoice = str | Method[Any] | type[Method[Any]]


def class_of(method: MethodChoice) -> type[Method[Any]]:
    if isinstance(method, str):
        return method_class(method)
    found = method if isinstance(method, type) else type(method)
    if not issubclass(found, Method):
        raise InputError(f"method must be one of {', '.join(METHODS)}, or a verifier.Method; not {found.__name__}")
    name = getattr(found, "name", None)
    # A model file says which method it is by name alone.
    if not isinstance(name, str) or not name or (name in METHODS and method_class(name) is not found):
        raise InputError(f"give {found.__name__} a `name` of its own, as a class attribute")
    return found


def instance_of(method: Method[Any] | type[Method[Any]]) -> Method[Any]:
    found = class_of(method)
    return found() if isinstance(method, type) else method


def fit_of_a_copy(method: Method[Any]) -> Fit:
    """A `fit` that changes its object, as in scikit-learn, must not carry one fold's training into the next."""

    def fit(corpora: Sequence[LabelledCorpus]) -> Method[Any]:
        fitted: object = deepcopy(method).fit(corpora)
        if not isinstance(fitted, Method):
            raise InputError(f"{type(method).__name__}.fit must return the trained method")
        return fitted

    return fit
