"""Remove the directories of absolute paths from a report, since they identify the user and the machine."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path


def shorten_paths(arguments: Iterable[str]) -> dict[str, str]:
    """Map each absolute path in `arguments` to a relative one. Different paths stay different.

    A path inside the working directory becomes relative to it. Any other keeps its name, and as many parent
    directories as tell it from the other arguments.
    """
    paths, working_directory = list(dict.fromkeys(map(Path, arguments))), Path.cwd()
    labels = {path: path for path in paths if not path.is_absolute()}
    if working_directory.parent != working_directory:  # relative to the root, a path would keep all its directories
        labels |= {
            path: path.relative_to(working_directory) for path in paths if path.is_relative_to(working_directory)
        }
    pending, depth = [path for path in paths if path not in labels and path.name], 1
    while pending:
        tails = {path: Path(*path.parts[1:][-depth:]) for path in pending}
        counts = Counter([*tails.values(), *labels.values()])
        labels |= {path: tail for path, tail in tails.items() if counts[tail] == 1 or depth >= len(path.parts)}
        pending, depth = [path for path in pending if path not in labels], depth + 1
    return {os.fspath(path): os.fspath(label) for path, label in labels.items() if path.is_absolute()}


def create_path_replacer(labels: dict[str, str], encode: Callable[[str], str] = str) -> Callable[[str], str]:
    """Return a function that replaces the keys of `labels` where they start a path. `encode` is the text's escaping."""
    if not labels:
        return str
    encoded = {encode(path): encode(label) for path, label in labels.items()}
    alternatives = "|".join(map(re.escape, sorted(encoded, key=len, reverse=True)))
    pattern = re.compile(rf"(?<![\w<./\\])(?:{alternatives})(?![\w-])")
    return lambda text: pattern.sub(lambda match: encoded[match[0]], text)
