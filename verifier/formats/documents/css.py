"""The indents that CSS gives to paragraphs, inline or by class."""

import re

from verifier.formats.documents.wordprocessing import points

_CLASS_SELECTOR = re.compile(r"\s*(?:p|div)?\.([\w-]+)\s*")
_LEFT_MARGIN = re.compile(r"(?<![\w-])margin(-left)?\s*:([^;!]{1,100})")
_HANGING_INDENT = re.compile(r"text-indent\s*:\s*-")


def parse_class_styles(stylesheet: str) -> dict[str, str]:
    """Return the declarations of each rule whose selector is one class, by the class's name."""
    styles: dict[str, str] = {}
    for rule in re.sub(r"(?s)/\*.*?(?:\*/|\Z)", "", stylesheet).split("}"):
        selectors, _, declarations = rule.rpartition("{")
        for selector in filter(None, map(_CLASS_SELECTOR.fullmatch, selectors.split(","))):
            styles[selector[1]] = f"{styles.get(selector[1], '')};{declarations}"[-2000:]
    return styles


def get_indent(declarations: str) -> float:
    """Return the left margin in points. A hanging indent, which marks a list item or a reference, has none."""
    margins = _LEFT_MARGIN.findall(declarations)
    if not margins or _HANGING_INDENT.search(declarations):
        return 0
    lengths = margins[-1][1].split() or [""]
    return points(lengths[3 if len(lengths) > 3 else min(len(lengths) - 1, 1)])
