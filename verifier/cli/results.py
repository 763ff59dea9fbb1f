"""Results as `check` and `rank` show them."""

from collections.abc import Mapping
from typing import Any

from verifier.cli.terminal import Warnings, first_few
from verifier.problem import Result


def say_notices(results: Mapping[str, Result]) -> None:
    """Each notice once, with the names of the results that it is about unless that is all of them."""
    with Warnings() as warn:
        for notice in dict.fromkeys(notice for result in results.values() for notice in result.warnings):
            whose = [name for name, result in results.items() if notice in result.warnings]
            warn(notice if len(whose) == len(results) else f"{first_few(whose)}: {notice}")


def as_json(result: Result) -> dict[str, Any]:
    return {
        "score": result.score,
        "verdict": result.verdict,
        "model": result.model,
        "language": result.language,
        "warnings": list(result.warnings),
        "warning_kinds": [notice.kind for notice in result.warnings],
        "words": dict(zip(("known", "questioned"), result.words, strict=True)),
        "left_out": [each._asdict() for each in result.left_out],
        **result.evidence._asdict(),
        "views": dict(result.evidence.views),
    }
