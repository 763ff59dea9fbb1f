"""Split labelled corpora so that no author, and so no text, is on both sides of a fold."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from verifier.data.labelled import LabelledCorpus
from verifier.data.screening import ScreenedProblem, screen
from verifier.errors import TrainingError
from verifier.text.text import Text

FOLDS = 5
FEWEST_AUTHORS = 4  # two to train on, and two to pose a different-author problem between
_FEWEST_TEXTS = 4  # likewise, of one author

Fold = tuple[list[LabelledCorpus], list[LabelledCorpus]]  # the training corpora and the held-out corpora


def can_keep_authors_apart(corpora: Sequence[LabelledCorpus]) -> bool:
    return any(corpus.prolific_authors >= FEWEST_AUTHORS for corpus in corpora)


def folds(corpora: Sequence[LabelledCorpus]) -> Iterator[Fold]:
    """Fewer than FOLDS where a fold would not get two authors with several texts."""
    prolific = max(corpus.prolific_authors for corpus in corpora)
    if not can_keep_authors_apart(corpora):
        raise TrainingError(
            f"keeping authors apart needs {FEWEST_AUTHORS} authors with two or more texts each; found {prolific}"
        )
    for held_out in zip(*(_parts(corpus, min(FOLDS, prolific // 2)) for corpus in corpora), strict=True):
        digests = {text.digest for part in held_out for text in part.author_of}
        yield [corpus.without(digests) for corpus in corpora], list(held_out)


def text_folds(corpora: Sequence[LabelledCorpus]) -> Iterator[Fold]:
    """For too few authors: each is on both sides, and no text is. Problems are posed anew on each side."""
    second_most = max(sorted([0, 0, *map(len, corpus.long_texts)])[-2] for corpus in corpora)
    if second_most < _FEWEST_TEXTS:
        raise TrainingError(
            f"cross-validation needs {FEWEST_AUTHORS} authors with two or more texts each, or two authors with "
            f"{_FEWEST_TEXTS}; found {max(corpus.prolific_authors for corpus in corpora)} with two or more"
        )
    count = min(FOLDS, second_most // 2)
    for part in range(count):
        held_out = [_posed(corpus, [texts[part::count] for texts in corpus.long_texts]) for corpus in corpora]
        digests = {text.digest for each in held_out for text in each.author_of}
        rests = [[[t for t in texts if t.digest not in digests] for texts in corpus.long_texts] for corpus in corpora]
        yield list(map(_posed, corpora, rests, strict=False)), held_out


def _posed(corpus: LabelledCorpus, authors: Sequence[Sequence[Text]]) -> LabelledCorpus:
    return replace(corpus, problems=(), labels=(), authors=tuple(tuple(texts) for texts in authors if texts)).posed()


def _parts(corpus: LabelledCorpus, count: int) -> list[LabelledCorpus]:
    """A problem whose two authors fall in different parts gets a questioned text from the known one's part."""
    author_of, links = corpus.author_of, list(map(corpus.authors_in, corpus.problems))
    part_of = assign_parts(len(corpus.authors), links, count)
    chance = random.Random(0)
    parts = []
    for part in range(count):
        members = [author for author in range(len(corpus.authors)) if part_of[author] == part]
        stand_ins = [c.sources[-1] for c, link in zip(corpus.problems, links, strict=True) if part_of[link[1]] == part]
        posed: list[tuple[ScreenedProblem, bool]] = []
        for problem, same, link in zip(corpus.problems, corpus.labels, links, strict=True):
            if part_of[link[0]] != part:
                continue
            if part_of[link[1]] == part:
                posed.append((problem, same))
            elif others := [text for text in stand_ins if author_of[text] != link[0]]:
                posed.append((screen(problem.sources[:-1], chance.choice(others)), False))
        posed = [(problem, same) for problem, same in posed if problem.answerable]
        problems, labels = tuple(problem for problem, _ in posed), tuple(same for _, same in posed)
        parts.append(
            replace(corpus, problems=problems, labels=labels, authors=tuple(corpus.authors[a] for a in members))
        )
    return parts


def assign_parts(authors: int, links: Sequence[tuple[int, int]], count: int) -> list[int]:
    """Give each author a part, keeping linked authors together as far as each class stays evenly spread."""
    load = np.zeros((authors, 2))
    neighbours = defaultdict(list)
    for known, questioned in links:
        load[known, int(known == questioned)] += 1
        neighbours[known].append(questioned)
        neighbours[questioned].append(known)
    part_of, totals = [-1] * authors, np.zeros((count, 2))
    room = load.sum(axis=0) / count
    for author in np.argsort(-load.sum(axis=1), kind="stable").tolist():
        has_room = ((totals + load[author] <= room) | (load[author] == 0)).all(axis=1)
        linked = [part_of[other] for other in neighbours[author] if part_of[other] >= 0]
        roomy = [part for part in linked if has_room[part]]
        lightest = int((totals @ (load[author] + 0.01)).argmin())
        part_of[author] = Counter(roomy).most_common(1)[0][0] if roomy else lightest
        totals[part_of[author]] += load[author]
    return part_of
