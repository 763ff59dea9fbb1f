"""What the texts of a problem have in common word for word: copies across its sides, and repeats within one."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from verifier.arrays import Flags, Ints
from verifier.text.passages import match_phrases, phrase_length
from verifier.text.prose.cuts import COPIED, REPEATED, Cut
from verifier.text.text import Text

TEMPLATE = "template"


def find_copies(known: Sequence[Text], questioned: Text) -> list[list[Cut]]:
    """The cuts for each known text, and last for the questioned one. Of a repeat, the first stays."""
    return _find([*known, questioned], questioned)


def find_repeats(texts: Sequence[Text]) -> list[list[Cut]]:
    """The cuts for each of one side's texts, whatever the other side is."""
    return _find([*texts, Text("", keep_all=True)], texts[-1])[:-1]


def _find(texts: Sequence[Text], model: Text) -> list[list[Cut]]:
    """The last text is a side by itself. `model` shows the script, and whether repeats are kept."""
    cuts: list[list[Cut]] = [[] for _ in texts]
    offsets = [0, *accumulate(len(text.words) for text in texts)]
    length = phrase_length(model.language_signs.script)
    shared, repeated = match_phrases(np.concatenate([text.words for text in texts]), offsets[-2], length)
    for reason, starts in ((COPIED, shared), (REPEATED, repeated)):
        if len(starts) and (reason == COPIED or not model.keeps_all):
            edges = starts.searchsorted(offsets).tolist()
            for index, text in enumerate(texts):
                cuts[index] += text.passage_cuts(
                    starts[edges[index] : edges[index + 1]] - offsets[index], length, reason
                )
    if not model.keeps_all:
        _add_templates(texts, cuts)
    return cuts


def _add_templates(texts: Sequence[Text], cuts: list[list[Cut]]) -> None:
    """A line that opens or ends several texts is a header or a signature, though too short for a passage."""
    places = defaultdict(list)
    for index, text in enumerate(texts):
        for form, span in text.edge_lines.items():
            places[form].append((index, span))
    for found in places.values():
        if len(found) > 1:
            is_shared = found[-1][0] == len(texts) - 1
            for index, span in found[not is_shared :]:
                if not any(cut.start <= span[0] < cut.end for cut in cuts[index]):
                    cuts[index].append(Cut(*span, TEMPLATE if is_shared else REPEATED))


def is_among(hashes: Ints, sorted_hashes: Ints) -> Flags:
    if not len(sorted_hashes):
        return np.zeros(len(hashes), bool)
    found: Flags = sorted_hashes.take(sorted_hashes.searchsorted(hashes), mode="clip") == hashes
    return found
