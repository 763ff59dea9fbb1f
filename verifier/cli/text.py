"""`verifier text`: show what counts of a file."""

import argparse
import json
import re
from pathlib import Path

from verifier.cli.options import add_json, add_reading, cleaning_of
from verifier.cli.terminal import Warnings, say
from verifier.data.screening import find_tampering_notices
from verifier.formats.documents.reading import read_any
from verifier.report import wording

# A terminal would act on these. Each is replaced by one character, so that the offsets of passages stay valid.
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_REPLACEMENT_CHARACTER = "\ufffd"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="any document that `check` reads")
    add_json(parser)
    add_reading(parser)


def execute(options: argparse.Namespace) -> int:
    with Warnings() as warn:
        text = cleaning_of(options).text(read_any(options.file, options.encoding, warn, tuple(options.speaker)))
        for notice in find_tampering_notices([text], "the text"):
            warn(notice)
    if options.json:
        spans = [{"reason": each.reason, "words": each.words, "text": each.text} for each in text.left_out]
        print(
            json.dumps({"text": text.string, "words": text.length, "left_out": spans, "warnings": warn.shown}, indent=1)
        )
    else:
        print(_CONTROL_CHARACTER.sub(_REPLACEMENT_CHARACTER, text.string), flush=True)
        if text.left_out:
            say(f"note: left out {wording.share_left_out(text.left_out_words.most_common(), text.length)}")
    return warn.exit_status
