"""SubStation subtitles (.ass and .ssa), through pysubs2."""

from collections.abc import Iterator

import pysubs2

from verifier import limits
from verifier.errors import InputError
from verifier.formats.documents.body import COMMENT, Body
from verifier.formats.documents.captions import add_cue_lines
from verifier.formats.documents.source import Source


def read(source: Source) -> Iterator[Body]:
    lines = source.text(limits.SOURCE_BYTES).splitlines()
    if max(map(len, lines)) > limits.CUE_CHARACTERS:
        raise InputError(f"{source.path} has a cue past the limit of {limits.CUE_CHARACTERS:,} characters")
    cues = pysubs2.SSAFile.from_string("\n".join(map(str.rstrip, lines)), source.path.suffix.lower()[1:])
    if not cues:
        raise ValueError("there is no cue")
    body = Body()
    add_cue_lines(body, (cue.plaintext for cue in cues if not cue.is_drawing and not cue.is_comment))
    for cue in cues:
        if cue.is_comment:
            body.add_paragraph(cue.plaintext, COMMENT)
    # The Name field holds the characters of a script, whose lines one person wrote.
    if len(names := {cue.name for cue in cues if cue.name}) > 1:
        source.warn(f"{source.path} names {len(names)} speakers, whose words were read as one text")
    yield body
