"""Text without what an editor chose: line width, hyphenation, and the form of quotes and dashes."""

from typing import NamedTuple

import numpy as np

from verifier.arrays import Flags, Ints
from verifier.text.characters import APOSTROPHE, DASH, DIGIT, HYPHEN, LOWER, QUOTE, SPACE, UNSPACED, UPPER, describe

_PADDING = np.full(2, SPACE, np.uint8)


class PlainText(NamedTuple):
    """One entry for each character that is kept."""

    folded: Ints  # its code, in lower case
    kinds: Ints
    is_kept: Flags  # one entry for each character of the normalised text instead


def level(codes: Ints) -> PlainText:
    """Reduce a normalised text to what survives being retyped, rewrapped or exported.

    Any blank space is one space, and none is kept beside a quote, a dash or a script without spaces.
    `--` and a spaced `-` are a dash. A hyphen inside a word goes, with any line break after it.
    An apostrophe outside a word is a quotation mark.
    """
    kinds, folded = describe(codes)
    # Two spaces at each end give every character neighbours.
    padded = np.concatenate([_PADDING, kinds, _PADDING])
    kinds = padded[2:-2]
    is_space = padded == SPACE
    drop = is_space[1:-1] & is_space[:-2]  # this too has one spare entry at each end
    drop[0] = drop[-1] = False
    run_edges = (drop[1:] != drop[:-1]).nonzero()[0]  # of the spaces that follow a space

    at = (kinds == APOSTROPHE).nonzero()[0]
    at = at[np.maximum(padded[1:].take(at), padded[3:].take(at)) > DIGIT]
    kinds[at], folded[at] = QUOTE, ord('"')

    at = (kinds == HYPHEN).nonzero()[0]
    if len(at):
        before, after = padded[1:].take(at), padded[3:].take(at)
        joins = (before <= DIGIT) & ((after <= DIGIT) | (after == SPACE))
        kinds[at], folded[at] = DASH, ord("—")
        drop[1:][at[joins]] = True
        drop[2:][at[joins & (after == SPACE)]] = True
    is_dash = padded == DASH
    drop |= is_dash[1:-1] & is_dash[:-2]

    absorbs = (padded >= DASH) | (padded == UNSPACED)
    drop |= is_space[1:-1] & (absorbs[:-2] | absorbs[2:])
    drop[run_edges[::2][absorbs[2:].take(run_edges[1::2])]] = True  # the first space of a run that ends at one
    is_kept = ~drop[1:-1]
    return PlainText(folded[is_kept], kinds[is_kept], is_kept)


def unshout(kinds: Ints) -> Ints:
    """Text that is mostly in capitals counts as having none."""
    is_upper = kinds == UPPER
    if (upper_count := np.count_nonzero(is_upper)) and upper_count > np.count_nonzero(kinds == LOWER):
        kinds[is_upper] = LOWER
    return kinds
