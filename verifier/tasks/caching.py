"""A Scoring for repeated rankings of the same strings, which cleans and represents each string once."""

from collections.abc import Iterable
from dataclasses import fields, replace
from functools import cached_property

from verifier.engine.scoring import Scoring
from verifier.engine.selection import Selection
from verifier.text.cleaning import Cleaning
from verifier.text.text import Text


class _CachingCleaning(Cleaning):
    def texts(self, raws: Iterable[str]) -> dict[str, Text]:
        raws = list(raws)
        self._cache.update(super().texts([raw for raw in raws if raw not in self._cache]))
        return {raw: self._cache[raw] for raw in raws}

    @cached_property
    def _cache(self) -> dict[str, Text]:
        return {}


def create_caching_scoring(selection: Selection) -> Scoring:
    """Representations are cached by the identity of a Text, so the cleaning must return the same objects."""
    settings = {field.name: getattr(selection.cleaning, field.name) for field in fields(selection.cleaning)}
    return replace(selection, cleaning=_CachingCleaning(**settings)).scoring()
