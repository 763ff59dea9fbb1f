"""What `compare` found, in the words that the terminal and the report share."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from verifier.tables import counted
from verifier.tasks.compared import Compared

_BACKGROUNDS = {
    "collection": "with the collection as its own background",
    "given": "against the given background",
    "none": "without a background",
}
Names = Callable[[Sequence[str]], str]  # writes a list of documents


class Finding(NamedTuple):
    title: str
    summary: str
    header: list[str]
    rows: list[list[str]]


def scope(found: Compared) -> str:
    count = len(found.documents)
    pairs = count * (count - 1) // 2
    estimated = f" The scores of {found.estimated_pairs:,} of the less alike are estimates." * bool(
        found.estimated_pairs
    )
    return f"{count:,} texts make {counted(pairs, 'pair')}, judged {_BACKGROUNDS[found.background]}.{estimated}"


def findings(found: Compared, names: Names) -> list[Finding]:
    own_author = [_misfits(found)] * any(each.known for each in found.own_author)
    return [_copies(found, names), _flags(found), *own_author, _groups(found, names)]


def _copies(found: Compared, names: Names) -> Finding:
    rows = [[names(each.documents), f"{each.words:,}", _shares(each.shares)] for each in found.copies]
    summary = f"{counted(len(rows), 'case')}. Shared passages do not count as style." if rows else "none found."
    return Finding("Copying", summary, ["texts", "words", "share of each"], rows)


def _shares(shares: Sequence[float]) -> str:
    if len(shares) == 2:
        return f"{shares[0]:.0%}, {shares[1]:.0%}"
    return " to ".join(dict.fromkeys(f"{share:.0%}" for share in (min(shares), max(shares))))


def _flags(found: Compared) -> Finding:
    title = "One hand under different names" if found.own_author else "Pairs that look like one hand"
    rows = [[*pair, f"{score:.3f}", _chance(by_chance)] for pair, score, by_chance in found.flags]
    summary = f"{len(rows) or 'none'} of {counted(found.tested_pairs, 'pair')} flagged. "
    summary += f"The threshold is set to allow {found.expected_false_flags:g} false flags."
    if not found.tested_pairs:
        summary = "no pair was tested. That takes the default method, and texts with scores that share no name."
    return Finding(title, summary, ["text", "other text", "score", "expected by chance"], rows)


def _chance(expected: float) -> str:
    return "under 0.001" if expected < 0.001 else f"{expected:.3f}"


def _misfits(found: Compared) -> Finding:
    rows = [[each.document, each.author, f"{each.score:.3f}"] for each in found.misfits]
    judged = sum(each.known > 0 for each in found.own_author)
    summary = f"{len(rows) or 'none'} of {counted(judged, 'text')}." + " Genuine texts can score so too." * bool(rows)
    return Finding("Unlike their author's other texts", summary, ["text", "author", "score"], rows)


def _groups(found: Compared, names: Names) -> Finding:
    rows = [[str(number), str(len(each)), names(each)] for number, each in enumerate(found.groups, 1) if len(each) > 1]
    alone = len(found.groups) - len(rows)
    summary = (
        f"{counted(len(rows), 'group')}, and {counted(alone, 'text')} alone. This is a best guess, and not evidence."
    )
    return Finding("Groups by style", summary, ["group", "size", "texts"], rows)
