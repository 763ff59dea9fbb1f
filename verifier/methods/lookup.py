"""Find a method by its name."""

from pkgutil import resolve_name
from typing import Any

from verifier.errors import InputError
from verifier.methods import METHODS
from verifier.methods.protocol import Method


def method_class(name: str) -> type[Method[Any]]:
    if name not in METHODS:
        raise InputError(f"there is no method {name!r}; choose from {', '.join(METHODS)}")
    found: type[Method[Any]] = resolve_name(METHODS[name])
    return found
