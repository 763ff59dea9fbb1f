"""The user's choice of method, model and background, and the model that follows from it for each problem."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from verifier.data.screening import is_long
from verifier.engine import catalog
from verifier.engine.model import TrainedModel
from verifier.engine.scoring import Scoring
from verifier.engine.signature import signature
from verifier.methods.lookup import method_class
from verifier.methods.protocol import OWN, WITH_BACKGROUND, Method
from verifier.text.cleaning import DEFAULT_CLEANING, Cleaning
from verifier.text.text import Text


@dataclass(frozen=True)
class Selection:
    method: str
    model: TrainedModel | None = None  # without one, the corpus or the texts choose a bundled one
    background_digest: str = "none"
    cleaning: Cleaning = DEFAULT_CLEANING

    @property
    def most_compared(self) -> int:
        return (self.model.scorer if self.model else self._method).most_compared

    @property
    def _method(self) -> type[Method[Any]]:
        return type(self.model.scorer) if self.model else method_class(self.method)

    def with_background(self, texts: Sequence[Text], authors: Sequence[str | None]) -> Self:
        """`authors` has the name for each text. Without one, a text stands alone, and messages stand together."""
        groups = defaultdict(list)
        for text, author in zip(texts, authors, strict=True):
            groups[text if author is None and is_long(text) else author].append(text)
        model = self.model or catalog.general(self.method)
        scorer, record = model.scorer.with_background(list(groups.values())), model.situations.get(WITH_BACKGROUND)
        model = replace(
            model,
            name=f"{model.name}+background",
            scorer=scorer,
            situations={**model.situations, **({OWN: record} if record else {})},
            file_digest=model.digest,
        )
        digests = "".join(sorted({text.digest for text in texts}))
        return replace(self, model=model, background_digest=hashlib.sha256(digests.encode()).hexdigest()[:12])

    def model_named(self, name: str) -> TrainedModel:
        return self.model or catalog.bundled(self.method, name)

    def scoring(self, language: str | None = None, genre: str | None = None) -> Scoring:
        """`language` and `genre` are what a corpus's contents.json declares."""
        declared = catalog.name_for_corpus(self.method, language, genre)
        return Scoring(
            lambda found: self.model_named(declared or catalog.name_for_texts(self.method, found, bool(genre))),
            self.cleaning,
            self._method.judges_messages,
        )

    def signature(self, model_names: Iterable[str], **settings: object) -> str:
        models = [self.model_named(name) for name in sorted(set(model_names))]
        return signature(self.method, models, **settings, background=self.background_digest, **self.cleaning.settings)
