"""Lorem ipsum, which is told from Latin by its small stock of words."""

from functools import cache
from pathlib import Path

from verifier.text.prose.cuts import Cut
from verifier.text.prose.lines import Sheet

LOREM_IPSUM = "lorem ipsum"
_LEAST_SHARE = 0.7  # Latin prose has 0.2 to 0.4
_SAMPLE = 600


@cache
def _stock() -> frozenset[str]:
    return frozenset(Path(__file__).with_name("lorem_ipsum.txt").read_text("utf-8").split())


def is_lorem_ipsum(text: str) -> bool:
    words = text[:_SAMPLE].lower().replace(".", " ").replace(",", " ").split()
    return sum(map(_stock().__contains__, words)) >= max(_LEAST_SHARE * len(words), 3)


def filler(sheet: Sheet) -> list[Cut]:
    """Lines of it that a template left among real ones."""
    if "m ipsum" not in sheet.text:
        return []
    return [sheet.cut(index, index, LOREM_IPSUM) for index, line in enumerate(sheet.lines) if is_lorem_ipsum(line)]
