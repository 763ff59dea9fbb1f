"""Leave-one-text-out accuracy in words, and its confusion table."""

from verifier.report.html import Html, note, scrollable, section, table, tag
from verifier.tables import counted, printable
from verifier.tasks.leave_one_out import LeaveOneOut

_MAX_MATRIX_SIZE = 12  # candidates; for more, only the non-zero errors are listed
_MAX_LISTED_COUNT = 40
_FEW_TRIALS = 20


def describe_accuracy(outcome: LeaveOneOut) -> str:
    trials = outcome.trials
    if outcome.accuracy is None:
        return "No text could be tested, since that takes an author with two texts that can be judged."
    named = [trial.named == trial.author for trial in trials if trial.named is not None]
    sentences = [
        f"Each tested text was set aside and ranked among {len(outcome.candidates):,} writers. Its author came "
        f"first for {outcome.correct_count:,} of {counted(len(trials), 'text')} ({outcome.accuracy:.0%}).",
        f"The author was named for {sum(named):,}, and someone else for {len(named) - sum(named):,}.",
    ]
    if (sampled_count := len(trials) + outcome.skipped_count) < outcome.eligible_count:
        sentences.append(f"To limit the work, {sampled_count:,} of {outcome.eligible_count:,} texts were sampled.")
    if outcome.is_batched:
        sentences.append("One text of each author was set aside at a time.")
    if outcome.skipped_count:
        sentences.append(f"{counted(outcome.skipped_count, 'text')} could not be tested.")
    if untested_count := len(outcome.candidates) - len(outcome.confusion):
        sentences.append(f"{counted(untested_count, 'author')} had no text tested.")
    if len(trials) < _FEW_TRIALS:
        sentences.append("So few tests give only a rough figure.")
    return " ".join(sentences)


def render_accuracy(outcome: LeaveOneOut | None) -> str:
    if outcome is None:
        return ""
    parts = [tag("p", describe_accuracy(outcome))]
    if outcome.trials:
        parts += [_render_matrix(outcome)] if len(outcome.candidates) <= _MAX_MATRIX_SIZE else _render_errors(outcome)
        if tie_count := sum(trial.first is None for trial in outcome.trials):
            parts.append(note(f"{counted(tie_count, 'tie')} counted as wrong, and left out of the table."))
        parts.append(
            note(
                "This shows how well these writers’ texts can be told apart. It does not show how often an outsider "
                "would be taken for one of them, and it is too high if each writer keeps to a subject of their own."
            )
        )
    return section("How well the writers are told apart", *parts)


def _render_matrix(outcome: LeaveOneOut) -> Html:
    confusion, names = outcome.confusion, outcome.candidates

    def render_cell(author: str, first: str) -> Html:
        count = confusion[author].get(first, 0)
        return tag("span", f"{count:,}", class_="faint" if not count else "right" if author == first else "wrong")

    rows = (
        [tag("bdi", f"{number}. ", printable(author)), *(render_cell(author, first) for first in names)]
        for number, author in enumerate(names, 1)
        if author in confusion
    )
    return scrollable(table("confusion", ["author ↓ ranked first →", *map(str, range(1, len(names) + 1))], rows))


def _render_errors(outcome: LeaveOneOut) -> list[Html]:
    errors = [(a, b, count) for a, row in outcome.confusion.items() for b, count in row.items() if a != b]
    errors.sort(key=lambda error: -error[2])
    rows = [[tag("bdi", printable(a)), tag("bdi", printable(b)), f"{n:,}"] for a, b, n in errors[:_MAX_LISTED_COUNT]]
    parts = [table("listing", ["author", "taken for", "texts"], rows)] if rows else []
    if len(errors) > len(rows):
        parts.append(note(f"The JSON output has all {len(errors):,} confusions."))
    return parts
