"""A trained scorer with its card: what it is for, what it learned from, and how well it did."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Self

from verifier.engine.validation import Validation
from verifier.errors import ModelError, OutputError
from verifier.formats import modelfile
from verifier.methods.lookup import method_class
from verifier.methods.protocol import OWN, POOR_FIT, WITH_BACKGROUND, Method
from verifier.problem import Notice

FORMAT_VERSION = 3


@dataclass(frozen=True, eq=False)
class TrainedModel:
    name: str
    scorer: Method[Any] = field(repr=False)
    language: str | None = None
    genre: str | None = None
    trained_on: tuple[Mapping[str, Any], ...] = ()
    validation: Validation | None = None
    # The records of held-out answers in situations of which `validation` says nothing.
    situations: Mapping[str, Validation] = field(default_factory=dict, repr=False)
    file_digest: str | None = field(default=None, repr=False)
    base: TrainedModel | None = field(default=None, repr=False)  # the general model, if it migrated this one

    @property
    def method(self) -> str:
        return self.scorer.name

    @cached_property
    def digest(self) -> str:
        """The start of the SHA-256 of the model's file."""
        try:
            return self.file_digest or modelfile.compute_digest(self._encoded())
        except OutputError:  # a user's own method need not have a `state`
            return "unsaved"

    @property
    def sources(self) -> tuple[str, ...]:
        """`name@digest` of each model file that its results depend on."""
        return (f"{self.name}@{self.digest}", *(self.base.sources if self.base else ()))

    def validation_for(self, notices: Iterable[Notice]) -> Validation | None:
        """A model's own cross-validation says nothing of texts that it does not fit."""
        if any(notice.kind == "poor-fit" for notice in notices):
            return self.situations.get(POOR_FIT)
        return self.situations.get(OWN, self.validation)

    def save(self, path: str | PathLike[str]) -> Path:
        """Write the model into the folder `path`, and give the file's path."""
        return modelfile.write(self._encoded(), Path(path))

    def _encoded(self) -> bytes:
        card = {
            "format_version": FORMAT_VERSION,
            "method": self.method,
            "name": self.name,
            "language": self.language,
            "genre": self.genre,
            "trained_on": self.trained_on,
            "cross_validation": self.validation and self.validation.as_json(),
            "situations": {name: validation.as_json() for name, validation in self.situations.items()},
        }
        state = self.scorer.state()
        if taken := sorted(card.keys() & state.keys()):
            raise OutputError(f"the state of the {self.method} method has the key {taken[0]!r}, which is the model's")
        return modelfile.encode(card | state)

    @classmethod
    def from_file(
        cls, file: Path, general: Callable[[str], TrainedModel], own: type[Method[Any]] | None = None
    ) -> Self:
        """`general` gives a method's general model, through which an earlier format version is migrated.

        A file never brings code: one of a user's own method opens only if that class is given as `own`.
        """
        data = modelfile.read(file)
        try:
            saved = modelfile.decode(data)
            version = _version(file, saved)
            name = saved.get("method", "cng")  # an ensemble written by hand names none
            method = own if own and own.name == name else method_class(name)
            base = general(method.name) if version < FORMAT_VERSION and method.is_pretrained else None
            validation, language, genre = (saved.get(key) for key in ("cross_validation", "language", "genre"))
            model = cls(
                str(saved.get("name") or file.stem),
                base.scorer.migrated(saved) if base else method.from_state(saved),
                str(language).lower() if language else None,
                str(genre) if genre else None,
                tuple(map(dict, saved.get("trained_on", ()))),
                Validation.from_json(validation) if validation else None,
                {name: Validation.from_json(each) for name, each in saved.get("situations", {}).items()},
                modelfile.compute_digest(data),
            )
        except KeyError as error:
            raise ModelError(f"{file} is not a usable model: it lacks {error}") from None
        except (ValueError, IndexError, TypeError, AttributeError, OverflowError) as error:
            raise ModelError(f"{file} is not a usable model: {error}") from None
        if base is None:
            return model
        # Its cross-validated figures were those of the earlier release, and are no record of today's answers.
        return replace(model, situations={**base.situations, OWN: base.situations[WITH_BACKGROUND]}, base=base)


def _version(file: Path, saved: Mapping[str, Any]) -> int:
    if "format_version" not in saved and "method" not in saved and "classifiers" in saved:
        return 1  # an ensemble written by hand, in the form that the manual gives
    version = saved["format_version"]
    if type(version) is not int or version < 1:
        raise ValueError(f"{version!r} is not a format version")
    if version > FORMAT_VERSION:
        raise ModelError(
            f"{file} is from a newer version of verifier (model format {version}, and this one reads "
            f"{FORMAT_VERSION}); upgrade verifier"
        )
    return version
