"""Select one speaker of a conversation by name."""

from collections.abc import Iterable, Sequence

from verifier.errors import InputError
from verifier.formats.conversations.messages import Speaker, fold_name, merge_speakers

ALL_SPEAKERS = "*"
_MAX_LISTED_SPEAKER_COUNT = 30

type SpeakerOption = str | Iterable[str] | None  # the `speaker` argument of the API
type SpeakerNames = tuple[str, ...]


def parse_speaker_option(speaker: SpeakerOption) -> SpeakerNames:
    """Validate `speaker`, and return its names."""
    if speaker is None:
        return ()
    names = tuple(speaker) if isinstance(speaker, Iterable) and not isinstance(speaker, str) else (speaker,)
    if not all(isinstance(name, str) and name.strip() for name in names):
        raise InputError(f"speaker must be a non-empty string or a list of them, got {speaker!r:.80}")
    return names


def find_speakers(speakers: Sequence[Speaker], names: SpeakerNames) -> list[Speaker]:
    """Return the elements of `speakers` that `names` match.

    For each name, an exact match takes precedence over a folded one, and a folded one over an alias.
    """
    matches: dict[str, Speaker] = {}
    for name in names:
        key = fold_name(name)
        matches |= {
            speaker.name: speaker
            for speaker in [speaker for speaker in speakers if speaker.name == name]
            or [speaker for speaker in speakers if fold_name(speaker.name) == key]
            or [speaker for speaker in speakers if key in map(fold_name, speaker.aliases)]
        }
    return list(matches.values())


def select_speaker(speakers: Sequence[Speaker], names: SpeakerNames, source_name: object) -> Speaker:
    """Return the one speaker that `names` match or, if `names` is empty, the only speaker."""
    if ALL_SPEAKERS in names:
        return merge_speakers(ALL_SPEAKERS, speakers)
    matches = find_speakers(speakers, names) if names else speakers
    if len(matches) == 1:
        return matches[0]
    quoted_names = " or ".join(map(repr, names))
    if not names:
        cause = f"{source_name} has {len(speakers):,} speakers"
    elif matches:
        cause = f"{source_name} has {len(matches):,} speakers named {quoted_names}"
    else:
        cause = f"{source_name} has no speaker named {quoted_names}, only"
    all_hint = "" if names else f", or all with --speaker '{ALL_SPEAKERS}'"
    raise InputError(f"{cause}: {_format_speakers(matches or speakers)}; select one with --speaker NAME{all_hint}")


def resolve_names(
    names: SpeakerNames, side: Sequence[Sequence[Speaker]], other_side: Sequence[Sequence[Speaker]]
) -> SpeakerNames:
    """Return the names to apply to the conversations of one `side` of a problem.

    If `names` match only on `other_side`, and each conversation of `side` has one speaker, they do not apply to it.
    """
    is_unambiguous = all(len(speakers) <= 1 and not find_speakers(speakers, names) for speakers in side)
    return () if is_unambiguous and any(find_speakers(speakers, names) for speakers in other_side) else names


def _format_speakers(speakers: Sequence[Speaker]) -> str:
    """List the speakers with their message counts, in descending order."""
    listed = sorted(speakers, key=lambda speaker: -len(speaker.messages))[:_MAX_LISTED_SPEAKER_COUNT]
    remainder = f" and {len(speakers) - len(listed):,} more" * (len(speakers) > len(listed))
    return ", ".join(f"{speaker.name} ({len(speaker.messages):,})" for speaker in listed) + remainder
