"""How many words the cleaning removes from the worst texts of the clean corpora.

python -m benchmarks.artefact_loss DATA
"""

import json
import lzma
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.pages import Rows, publish
from verifier.data.screening import is_long
from verifier.text.text import Text

MAX_LOSS = 0.05
_REASON_COUNT = 4


class Loss(NamedTuple):
    share: float  # of the text's words
    reason: str  # the one that removed most


def measure_loss(raw: str) -> Loss | None:
    """Return None for a text that is too short to judge even before cleaning."""
    text = Text(raw)
    original = Text(raw, keep_all=True) if text.left_out else text
    if not is_long(original):
        return None
    return Loss(1 - text.length / original.length, text.left_out_words.most_common(1)[0][0] if text.left_out else "")


def read_corpora(data: Path) -> Iterator[tuple[str, list[str]]]:
    """Yield a table row's name and texts. Each crowd has its own row, since their kinds of text differ most."""
    for file in sorted([*data.glob("kinds/*.jsonl"), *data.glob("books/*.xz"), *data.glob("crowds/*.xz")]):
        contents = lzma.decompress(file.read_bytes()) if file.suffix == ".xz" else file.read_bytes()
        name = f"crowds/{file.name.partition('.')[0]}" if file.parent.name == "crowds" else file.parent.name
        yield name, [json.loads(line)["text"] for line in contents.splitlines()]
    yield "authors", [file.read_text("utf-8") for file in sorted(data.glob("authors/*/*/*.txt"))]
    training_files = sorted(data.glob("pan1?/train/**/*known*.txt"))
    yield "PAN training sets", [*dict.fromkeys(file.read_text("utf-8") for file in training_files)]


def create_loss_table(data: Path) -> Rows:
    losses = defaultdict[str, list[Loss]](list)
    for name, texts in read_corpora(data):
        losses[name] += filter(None, map(measure_loss, texts))
    rows = [["corpora", "texts", f"lose over {MAX_LOSS:.0%}", "their main reasons", "worst text"]]
    for name, values in sorted(losses.items()):
        reasons = Counter(loss.reason for loss in values if loss.share > MAX_LOSS)
        summary = ", ".join(f"{reason} {count:,}" for reason, count in reasons.most_common(_REASON_COUNT))
        worst = max(values)
        rows.append([name, f"{len(values):,}", f"{reasons.total():,}", summary, f"{worst.share:.1%} ({worst.reason})"])
    return rows


if __name__ == "__main__":
    publish("prose.md", {"loss": create_loss_table(Path(sys.argv[1]))})
