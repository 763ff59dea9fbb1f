"""Take the writer's own prose out of a document."""

from collections.abc import Sequence
from typing import NamedTuple

from verifier.text.normalize import normalize_and_inspect
from verifier.text.prose.aozora import find_aozora_markup
from verifier.text.prose.citations import citations
from verifier.text.prose.code import code
from verifier.text.prose.cuts import Omission, apply_cuts
from verifier.text.prose.filler import filler
from verifier.text.prose.gutenberg import gutenberg_matter
from verifier.text.prose.lines import create_sheets
from verifier.text.prose.mail import headers_and_history, quoted_lines
from verifier.text.prose.margins import cover_and_signature
from verifier.text.prose.markup import light_markup, without_tags
from verifier.text.prose.notices import notices
from verifier.text.prose.numbering import numbering
from verifier.text.prose.pages import running_heads
from verifier.text.prose.plays import find_play_apparatus
from verifier.text.prose.quotations import block_quotations
from verifier.text.prose.references import reference_lists
from verifier.text.prose.run_in import run_in_margins
from verifier.text.prose.social import find_handles_and_hashtags, find_links
from verifier.text.prose.tables import tables
from verifier.text.tampering import Tampering

# Each rule sees what the earlier ones left: a signature ends the text only once the quoted mail below it is gone.
_RULES = (
    gutenberg_matter,
    find_aozora_markup,
    quoted_lines,
    headers_and_history,
    find_play_apparatus,
    running_heads,
    code,
    numbering,
    notices,
    filler,
    reference_lists,
    tables,
    light_markup,
    run_in_margins,
    cover_and_signature,
    block_quotations,
    citations,
    find_links,
    find_handles_and_hashtags,
)


class Prose(NamedTuple):
    string: str  # normalised
    omissions: list[Omission]
    tampering: Tampering


def extract_prose(raws: Sequence[str]) -> list[Prose]:
    """Each rule goes through all the documents before the next, which keeps its code in the processor's cache."""
    untagged = [without_tags(raw) for raw in raws]
    normalized = normalize_and_inspect([text for text, _ in untagged])
    sheets = create_sheets([text for text, _ in normalized])
    for rule in _RULES:
        if any(all_cuts := list(map(rule, sheets))):
            changes = {index: apply_cuts(sheets[index].text, cuts) for index, cuts in enumerate(all_cuts) if cuts}
            for index, sheet in zip(changes, create_sheets([text for text, _ in changes.values()]), strict=True):
                sheets[index] = sheet
                untagged[index][1].extend(changes[index][1])
    results = zip(sheets, untagged, normalized, strict=True)
    return [Prose(sheet.text, omissions, tampering) for sheet, (_, omissions), (_, tampering) in results]
