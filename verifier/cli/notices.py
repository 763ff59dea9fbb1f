"""The summary that `run` gives of its answers' notices."""

from collections import Counter

from verifier.cli.terminal import say
from verifier.tables import counted

_DESCRIPTIONS = {
    "too-short": "too short to judge, and so undecided",
    "languages": "with texts in different languages",
    "not-language": "with a text that is not language, which was not judged",
    "garbled": "with a text that an earlier wrong decoding garbled, which was not judged",
    "convention": "whose sides differ in a convention such as accents, and were compared without it",
    "tampering": "with look-alike letters or invisible characters, which may be tampering and were undone",
    "copied": "with copied passages, which were left out",
    "poor-fit": "that the model fits poorly, and so less sure",
}


class NoticeSummary:
    """Counts the notices of each kind, and keeps the first id as an example."""

    def __init__(self) -> None:
        self._counts, self._examples = Counter[str](), dict[str, object]()

    def add(self, kind: str, id: object) -> None:
        self._counts[kind] += 1
        self._examples.setdefault(kind, id)

    def show(self, noun: str) -> None:
        for kind, description in _DESCRIPTIONS.items():
            if kind in self._counts:
                say(f"warning: {counted(self._counts[kind], noun)} {description}, such as {self._examples[kind]}")
