"""What each edition of PAN measured, ranked by, and wrote for TIRA."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from verifier.evaluate.measures import PAN13_MEASURES, PAN20_MEASURES, Measure, final_2015
from verifier.formats.corpora.pan import read_contents


class Edition(NamedTuple):
    ranked_by: str
    prototext: Mapping[str, str]  # its names for our keys
    measures: tuple[Measure, ...] = ()  # beside those that every evaluation has


_FINAL = {"AUC": "auc", "C1": "c@1", "finalScore": "final"}
_OVERALL = Edition("overall", {key: key for key in ("auc", "c@1", "f_05_u", "F1", "brier", "overall")})
EDITIONS = {
    2013: Edition("F1_2013", {"precision": "precision", "recall": "recall", "F1": "F1_2013", **_FINAL}, PAN13_MEASURES),
    2014: Edition("final", _FINAL),
    2015: Edition("final_2015", _FINAL, (final_2015,)),
    2020: Edition(
        "overall_2020",
        {"auc": "auc", "c@1": "c@1", "f_05_u": "f_05_u_2020", "F1": "F1", "overall": "overall_2020"},
        PAN20_MEASURES,
    ),
    2021: _OVERALL,
    2022: _OVERALL,
    2023: _OVERALL,
}

_LANGUAGE_CODES = {"dutch": "nl", "english": "en", "greek": "gr", "spanish": "es"}
_PAN14_PREFIXES = {
    "DE": ("nl", "essays"),
    "DR": ("nl", "reviews"),
    "EE": ("en", "essays"),
    "EN": ("en", "novels"),
    "GR": ("gr", "articles"),
    "SP": ("es", "articles"),
}


def corpus_labels(truth_files: Sequence[Path], ids: Sequence[str], encoding: str) -> dict[str, str]:
    """The language and genre that head PAN 2014's prototext, as far as they are known.

    `ids` are given only for PAN 2014's own corpora, since their prefixes mean other corpora in other years.
    """
    kinds = {_PAN14_PREFIXES.get(id[:2].upper()) for id in ids}
    language: str | None
    genre: str | None
    if len(truth_files) > 1 or len(kinds - {None}) > 1:
        language = genre = "all"
    elif len(kinds) == 1 and (kind := kinds.pop()):
        language, genre = kind
    else:
        language, genre, _ = read_contents(truth_files[0].parent, encoding, lambda _: None)
    labels = {"language": _LANGUAGE_CODES.get(language or "", language), "genre": genre}
    return {key: label for key, label in labels.items() if label}
