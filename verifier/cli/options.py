"""Options that several commands share."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from verifier.errors import Warn
from verifier.formats.files import DEFAULT_ENCODING
from verifier.methods import DEFAULT_METHOD, METHODS

if TYPE_CHECKING:
    from verifier.api import Verifier
    from verifier.text.cleaning import Cleaning

RESAMPLES = 1000


def add_encoding(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--encoding", type=_encoding, default=DEFAULT_ENCODING, help="of the files read (default: UTF-8)"
    )


def add_speaker(parser: argparse.ArgumentParser, option: str, summary: str) -> None:
    parser.add_argument(option, type=_parse_speaker_name, action="append", default=[], metavar="NAME", help=summary)


def add_reading(parser: argparse.ArgumentParser) -> None:
    """How files become texts."""
    add_encoding(parser)
    add_speaker(
        parser, "--speaker", "whose words to take from a chat or transcript, or '*' for all; repeat it for other names"
    )
    parser.add_argument(
        "--exclude",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="a set prompt or template to leave out of every text; may be repeated",
    )
    parser.add_argument(
        "--keep-all", action="store_true", help="the texts are clean: keep references, signatures, quotations and so on"
    )


def add_method(parser: argparse.ArgumentParser, default: str | None = DEFAULT_METHOD) -> None:
    parser.add_argument("--method", choices=METHODS, default=default, help=f"default: {DEFAULT_METHOD}")


def add_scoring(parser: argparse.ArgumentParser) -> None:
    """The arguments of `Verifier`."""
    add_method(parser, default=None)  # a model names its own method
    parser.add_argument("-m", "--model", help="a name from `verifier models`, or what `verifier train` wrote")
    parser.add_argument(
        "--background",
        type=Path,
        metavar="COLLECTION",
        help="other people's texts of the same kind, to compare with: a folder, a table, a conversation or a corpus",
    )
    add_reading(parser)


def add_labelled(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-i",
        "--input",
        type=Path,
        action="append",
        required=True,
        metavar="LABELLED",
        help="a PAN corpus or set with its truth, author folders, Author_Title.txt files, or a table; may be repeated",
    )
    add_method(parser)
    add_reading(parser)


def add_bootstrap(parser: argparse.ArgumentParser) -> None:
    summary = f"95%% intervals from N resamples ({RESAMPLES} if no N is given)"
    parser.add_argument("--bootstrap", type=whole_number(0), nargs="?", const=RESAMPLES, metavar="N", help=summary)


def add_json(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def verifier_from(options: argparse.Namespace, warn: Warn) -> Verifier:
    from verifier.api import Verifier

    return Verifier(
        options.method,
        options.model,
        options.background,
        options.encoding,
        warn,
        exclude=options.exclude,
        keep_all=options.keep_all,
        speaker=[*options.speaker, *getattr(options, "questioned_speaker", ())],
    )


def cleaning_of(options: argparse.Namespace) -> Cleaning:
    from verifier.data.exclusions import cleaning_for

    return cleaning_for(options.exclude, options.keep_all, options.encoding)


def whole_number(least: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of at least {least}")
        return int(text)

    return parse


def _parse_speaker_name(name: str) -> str:
    if not name.strip():
        raise argparse.ArgumentTypeError("expected a speaker's name, got an empty string")
    return name


def _encoding(name: str) -> str:
    try:
        "a".encode(name)
    except LookupError, ValueError:
        raise argparse.ArgumentTypeError(f"{name!r} is not a text encoding") from None
    return name
