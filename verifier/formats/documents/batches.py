"""Read several files, of which one that cannot be read is reported and skipped."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from verifier.errors import InputError, MissingExtraError, Unreadable, Warn
from verifier.formats.conversations.selection import SpeakerNames
from verifier.formats.documents.reading import Writing, read_writings, select_writings


def read_files(
    files: Iterable[Path], encoding: str, warn: Warn, speaker_names: SpeakerNames = ()
) -> list[list[Writing]]:
    """Return the writings of each readable file."""
    writings_by_file = []
    for file in files:
        try:
            writings_by_file.append(read_writings(file, encoding, warn, speaker_names))
        except (InputError, MissingExtraError) as error:
            warn(Unreadable(error))
    return writings_by_file


def select_from_files(
    writings_by_file: Iterable[Sequence[Writing]], speaker_names: SpeakerNames, warn: Warn, one_writer: bool
) -> list[Writing]:
    """Apply `select_writings` to each file. `one_writer` says that all the texts are one person's."""
    selected = []
    for writings in writings_by_file:
        try:
            selected += select_writings(writings, speaker_names, one_writer)
        except InputError as error:
            warn(Unreadable(error))
    if one_writer and not speaker_names:
        warn_of_several_writers(selected, warn)
    return selected


def warn_of_several_writers(writings: Iterable[Writing], warn: Warn) -> None:
    """This is not an error, since one person may have two addresses or accounts."""
    writers = list(dict.fromkeys(writing.writer for writing in writings if writing.writer))
    if len(writers) > 1:
        warn(f"texts from {len(writers)} senders are taken as one person's, such as {writers[0]} and {writers[1]}")
