"""Select a speaker in texts that are given as strings: by the API, or in a corpus of problems."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from verifier.errors import InputError
from verifier.formats.conversations.messages import Speaker
from verifier.formats.conversations.plain_text import parse_conversation
from verifier.formats.conversations.selection import SpeakerNames, find_speakers, resolve_names, select_speaker
from verifier.problem import Document, Problem


def select_in_text(text: str, names: SpeakerNames, description: str) -> str:
    """Return the selected speaker's messages if `text` is a conversation, and otherwise `text`."""
    return _select_text(text, _parse_string(text, names), names, description)


def select_in_candidate(texts: Any, candidate: str, names: SpeakerNames) -> Any:
    """Apply `_select_in_candidate_text` to a text, or to each of a mapping or an iterable of texts."""
    if isinstance(texts, Mapping):
        return {id: _select_in_candidate_text(text, candidate, names) for id, text in texts.items()}
    if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
        return _select_in_candidate_text(texts, candidate, names)
    return [_select_in_candidate_text(text, candidate, names) for text in texts]


def _select_in_candidate_text(text: Any, candidate: str, names: SpeakerNames) -> str:
    """As `select_in_text`, but a speaker called `candidate`, or an only speaker, takes precedence over `names`."""
    speakers = _parse_string(text, (candidate, *names))
    if speakers and (len(speakers) == 1 or find_speakers(speakers, (candidate,))):
        names = (candidate,) * (len(speakers) > 1)
    return _select_text(text, speakers, names, f"a text of {candidate}")


def select_in_problem(problem: Problem, names: SpeakerNames) -> Problem:
    """Return `problem` with each conversation replaced by the selected speaker's messages."""
    known = [_parse_string(text, names) for text in problem.known]
    questioned = _parse_string(problem.questioned, names)
    if questioned is None and all(speakers is None for speakers in known):
        return problem
    known_side, questioned_side = [speakers or [] for speakers in known], [questioned or []]
    known_names = resolve_names(names, known_side, questioned_side)
    questioned_names = resolve_names(names, questioned_side, known_side)
    return Problem(
        [
            _select_text(text, speakers, known_names, "a known text")
            for text, speakers in zip(problem.known, known, strict=True)
        ],
        _select_text(problem.questioned, questioned, questioned_names, "the questioned text"),
        problem.id,
    )


def select_in_rows(problems: Iterable[Problem], names: SpeakerNames) -> Iterator[Problem]:
    """Apply `select_in_problem` to each of `problems`. An error names the row."""
    for number, problem in enumerate(problems, 1):
        try:
            yield select_in_problem(problem, names)
        except InputError as error:
            raise InputError(f"row {number}: {error}") from None


def as_document(text: str) -> Document:
    """Mark `text` as one writer's, so that it is not parsed as a conversation."""
    return text if isinstance(text, Document) else Document(text)


def _parse_string(text: object, names: SpeakerNames) -> list[Speaker] | None:
    """A `Document` comes from a reader, which has already selected its speaker."""
    return parse_conversation(text, names) if isinstance(text, str) and not isinstance(text, Document) else None


def _select_text(text: str, speakers: Sequence[Speaker] | None, names: SpeakerNames, description: str) -> str:
    if speakers is None:
        return text
    if not speakers:
        raise InputError(f"{description} holds no message with text")
    return select_speaker(speakers, names, description).join_messages()
