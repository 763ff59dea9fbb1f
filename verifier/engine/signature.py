"""One line that names all that decided a result, for a paper to quote."""

from collections.abc import Iterable
from typing import Protocol

from verifier import __version__


class Signed(Protocol):
    @property
    def sources(self) -> tuple[str, ...]:
        """`name@digest` of each model file that it depends on."""


def signature(method: str = "", models: Iterable[Signed] = (), **settings: object) -> str:
    named = ",".join(dict.fromkeys(source for model in models for source in model.sources))
    fields = {"verifier": __version__, "method": method, "models": named, **settings}
    return "|".join(f"{key}:{value}" for key, value in fields.items() if value != "")
