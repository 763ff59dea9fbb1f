"""Naming, matching and comparing several systems' answers, for any task."""

from collections.abc import Collection, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

from verifier.errors import InputError
from verifier.evaluate.bootstrap import Difference, Figure, difference

type SystemComparison = tuple[str, str, Difference | None]


def get_system_names(paths: Sequence[Path]) -> list[str]:
    names = [(path.parent if path.stem.lower() == "answers" else path).resolve().name for path in paths]
    return names if len(set(names)) == len(names) else [str(path) for path in paths]


def match_corpora(answers: Mapping[str, Path], corpora: Sequence[str], path: Path) -> dict[str, Path]:
    """Return the elements of `answers`, which were found at `path`, by the truth's names for its `corpora`."""
    if len(answers) == len(corpora) == 1:
        return dict(zip(corpora, answers.values(), strict=True))
    if not answers.keys() & set(corpora):
        raise InputError(
            f"the corpora in {path} ({', '.join(answers) or 'one'}) are not those of the truth "
            f"({', '.join(corpora) or 'one'}); give -t and -a the same corpus, or folders of the same corpora"
        )
    return {corpus: answer for corpus, answer in answers.items() if corpus in corpora}


def require_measure(key: str, keys: Collection[str]) -> str:
    if key not in keys:
        raise InputError(f"cannot rank by {key}; choose from {', '.join(keys)}")
    return key


def compare_systems(figures: Sequence[tuple[str, Figure]]) -> list[SystemComparison]:
    """Return the paired test for each two systems, given each one's name and figure."""
    return [(first[0], second[0], difference(first[1], second[1])) for first, second in combinations(figures, 2)]


def serialize_systems(
    systems: Sequence[tuple[str, dict[str, Any]]], ranked_by: str, comparisons: Sequence[SystemComparison]
) -> dict[str, Any]:
    """Return the JSON of `systems`, which come best first. The top level holds the best one's figures."""
    if len(systems) == 1:
        return systems[0][1]
    return {
        **systems[0][1],
        "ranked_by": ranked_by,
        "systems": [{"name": name, **contents} for name, contents in systems],
        "comparisons": [
            {"first": first, "second": second, "difference": gap and gap._asdict()}
            for first, second, gap in comparisons
        ],
    }
