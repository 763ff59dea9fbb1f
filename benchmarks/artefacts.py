"""How far each kind of artefact moves the scores of real texts.

python -m benchmarks.artefacts DATA
"""

import json
import random
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from benchmarks.artefact_styles import STYLES, Addition, Style
from benchmarks.pages import Rows, publish
from verifier.api import Verifier
from verifier.text.text import Text

Authors = list[list[str]]

_HOSTS = """english-letters english-reviews english-victorians english-answers german-speeches spanish-speeches
french-blogs italian-novels norwegian-reviews russian-novels ukrainian-press chinese-blogs arabic-news"""
_CHARACTERS = 2500
_PAIRS_FOR_A_KIND = 260
_SURE = 0.9
_QUOTING = ("quoted mail", "block quotations", "copies")  # what these add to the questioned text is by the known author


class Case(NamedTuple):
    known: str
    same: str  # another text by its author
    stranger: str
    spare: tuple[str, str]  # the known author's third text, and one by a third person


class Effect(NamedTuple):
    pairs: int
    rise: float  # in the mean score of strangers
    more_sure: float  # the rise in their share of sure answers
    turned: float  # the share of true pairs answered "same" that became "different"
    stayed: float  # the share of added words that were not left out


def read_authors(file: Path) -> Authors:
    texts = defaultdict(list)
    with file.open(encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            texts[row["author"]].append(row["text"])
    return list(texts.values())


def cases(corpora: Sequence[Authors], seed: int = 0) -> Iterator[Case]:
    """Without end, from each corpus in turn."""
    chance = random.Random(seed)
    while True:
        for authors in corpora:
            own = chance.choice([texts for texts in authors if len(texts) > 2])
            stranger, third = map(chance.choice, chance.sample([texts for texts in authors if texts is not own], 2))
            known, same, spare = chance.sample(own, 3)
            yield Case(_opening(known), _opening(same), _opening(stranger), (_opening(spare), _opening(third)))


def _opening(text: str) -> str:
    end = max(text.rfind(stop, _CHARACTERS // 2, _CHARACTERS) for stop in (". ", ".\n", "。"))
    return text[: end + 1 if end > 0 and len(text) > _CHARACTERS else _CHARACTERS].strip()


def effect(judge: Verifier, styles: Sequence[Style], chosen: Sequence[Case]) -> Effect:
    """The cases take the styles in turn. Strangers get the artefact on both sides, and true pairs on one."""
    chance, problems, added, stayed = random.Random(0), [], 0, 0
    for number, (known, same, stranger, (own, third)) in enumerate(chosen):
        kind, _, add = styles[number % len(styles)]
        dressed = add(Addition(known, third, chance))
        if kind == "copies":  # the known side keeps enough to be judged once the copy is cut
            known = dressed = f"{own}\n\n{known}"
        pair = dressed, add(Addition(stranger, own if kind in _QUOTING else third, chance))
        problems += [(known, stranger), pair, (known, same), (known, add(Addition(same, third, chance)))]
    results = judge.score(problems)
    for clean, changed, (_, bare), (_, longer) in zip(
        *(each[at::4] for each in (results, problems) for at in (0, 1)), strict=True
    ):
        added += max(Text(longer, keep_all=True).length - Text(bare, keep_all=True).length, 0)
        stayed += max(changed.words[1] - clean.words[1], 0)
    before, after, true_before, true_after = ([result.score for result in results[at::4]] for at in range(4))
    refused = [any(notice.kind == "garbled" for notice in result.warnings) for result in results[1::4]]
    after = [old if is_refused else new for old, new, is_refused in zip(before, after, refused, strict=True)]
    turned = [new < 0.5 for old, new in zip(true_before, true_after, strict=True) if old > 0.5]
    more_sure = fmean(score >= _SURE for score in after) - fmean(score >= _SURE for score in before)
    return Effect(len(chosen), fmean(after) - fmean(before), more_sure, fmean(turned or [0]), stayed / max(added, 1))


def styles_by_kind() -> dict[str, list[Style]]:
    kinds = defaultdict(list)
    for style in STYLES:
        kinds[style.kind].append(style)
    return kinds


def effects_table(data: Path) -> Rows:
    source = cases([read_authors(data / "kinds" / f"{name}.jsonl") for name in _HOSTS.split()])
    chosen, judge = [next(source) for _ in range(_PAIRS_FOR_A_KIND)], Verifier(speaker="*")
    random.Random(0).shuffle(chosen)  # so that styles and corpora do not keep in step
    rows = [["artefact", "styles", "words that stay", "strangers: mean score", "strangers: sure", "true pairs turned"]]
    for kind, styles in styles_by_kind().items():
        _, rise, more_sure, turned, stayed = effect(judge, styles, chosen)
        is_addition = kind not in ("emphasis and entities", "no accents", "wrong decoding")
        shares = [f"{stayed:.1%}" if is_addition else "", f"{rise:+.3f}", f"{more_sure:+.1%}", f"{turned:.1%}"]
        rows.append([kind, str(len(styles)), *shares])
    return rows


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    publish("prose.md", {"artefacts": effects_table(folder)})
