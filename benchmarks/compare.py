"""Regenerate the tables of docs/compare.md: `python -m benchmarks.compare DATA [TABLE ...]`.

Each kind is judged by a model that has not seen it. Its groups, flags and misfits were fitted without it too.
"""

import random
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
from scipy.cluster.hierarchy import cut_tree, linkage
from sklearn.feature_extraction.text import TfidfVectorizer

import verifier
from benchmarks import classes
from benchmarks.classes import ASSIGNMENT_KINDS, CLOSE_KINDS, INFERRED_KINDS, REPORTED_KINDS, Drawn
from benchmarks.pages import Rows, publish
from benchmarks.unseen import model_without
from verifier.arrays import Floats, Ints
from verifier.evaluate import auc
from verifier.methods.linkage import compute_b_cubed
from verifier.tasks.compared import Compared


def baseline(drawn: Drawn) -> Floats:
    """B-cubed F for 1 to 20 groups, by average linkage on centred TF-IDF of character 2- to 4-grams."""
    vectorizer = TfidfVectorizer(analyzer="char", ngram_range=(2, 4), sublinear_tf=True, min_df=2)
    rows = vectorizer.fit_transform([text for _, text in drawn]).toarray()
    cuts = cut_tree(linkage(rows - rows.mean(axis=0), "average", "cosine")).T[::-1]
    return np.array([compute_b_cubed(cuts[min(count, len(cuts) - 1)], _authors(drawn))[0] for count in range(20)])


class Bench:
    def __init__(self, data: Path) -> None:
        self.data = data

    def compare(self, kind: str, drawn: Drawn, names: Iterable[object] | None = None) -> Compared:
        """The documents' ids are their numbers from 1."""
        texts = [text for _, text in drawn]
        collection = texts if names is None else list(zip(map(str, names), texts, strict=True))
        return verifier.compare(collection, model=model_without(kind))

    def draw(self, kind: str, count: int, how: Callable[[classes.Authors, random.Random], Drawn]) -> list[Drawn]:
        chance = random.Random(kind)
        return [how(classes.authors_of(kind, self.data), chance) for _ in range(count)]

    def grouped(
        self, kinds: Sequence[str], count: int, how: Callable[[classes.Authors, random.Random], Drawn]
    ) -> Floats:
        """kind × 3: our mean B-cubed F and precision, and the baseline's F at the best number of groups over all."""
        ours, theirs = [], []
        for kind in kinds:
            problems = self.draw(kind, count, how)
            ours.append(np.mean([_measure_groups(self.compare(kind, each), each) for each in problems], axis=0))
            theirs.append(np.mean([baseline(each) for each in problems], axis=0))
        return np.column_stack([ours, np.array(theirs)[:, np.mean(theirs, axis=0).argmax()]])

    def groups(self) -> Rows:
        def whole(authors: classes.Authors, chance: random.Random) -> Drawn:
            return classes.whole_texts(authors, classes.uneven_sizes(24, chance.randint(3, 20), chance), chance)

        kinds = [*REPORTED_KINDS, *INFERRED_KINDS]
        columns = [
            self.grouped(kinds, 8, lambda authors, chance: classes.paragraphs(authors, chance, 2)),
            self.grouped(kinds, 8, lambda authors, chance: classes.paragraphs(authors, chance, 20)),
            self.grouped(kinds, 4, whole),
        ]
        header = ["kind", "paragraphs of two texts an author", "TF-IDF", "of all their texts", "TF-IDF"]
        figures = np.hstack([column[:, ::2] for column in columns])
        return _table([*header, "whole texts", "TF-IDF"], kinds, figures, [".3f"] * 6, [min] * 6)

    def close_authors(self) -> Rows:
        figures = self.grouped(
            CLOSE_KINDS, 6, lambda authors, rng: classes.whole_texts(authors, [10] * rng.randint(3, 5), rng)
        )
        return _table(["kind", "B-cubed F", "precision", "TF-IDF's F"], CLOSE_KINDS, figures, [".3f"] * 3, [min] * 3)

    def assignments(self) -> Rows:
        rows = [["kind", "B-cubed F", "precision", "grouped: one writer", "one assignment", "neither"]]
        for kind in ASSIGNMENT_KINDS:
            assignment_of, measures, pairs = classes.read_assignments(kind, self.data), [], []
            for drawn in self.draw(kind, 6, lambda authors, rng: classes.whole_texts(authors, [4] * 10, rng)):
                measures.append(_measure_groups(found := self.compare(kind, drawn), drawn))
                labels = _groups(found), _authors(drawn), np.array([assignment_of[text] for _, text in drawn])
                pairs.append([(own[:, None] == own)[np.triu_indices(len(drawn), 1)] for own in labels])
            is_grouped, has_one_writer, has_one_assignment = np.hstack(pairs)
            masks = has_one_writer, has_one_assignment & ~has_one_writer, ~has_one_assignment & ~has_one_writer
            shares = (f"{is_grouped[mask].mean():.1%}" for mask in masks)
            rows.append([kind, *(f"{value:.3f}" for value in np.mean(measures, axis=0)), *shares])
        return rows

    def flags(self) -> Rows:
        figures = []
        for kind in REPORTED_KINDS:
            by_class = []
            for drawn in self.draw(kind, 12, lambda a, rng: classes.whole_texts(a, [2] * 3 + [1] * 24, rng)):
                found, authors = self.compare(kind, drawn), _authors(drawn)
                false_count, is_single = _false_flags(found, drawn), np.bincount(authors)[authors] == 1
                high_count = np.triu((found.scores >= 0.9) & (authors[:, None] != authors)).sum()
                alone = np.mean(np.bincount(groups := _groups(found))[groups[is_single]] == 1)
                by_class.append([false_count, high_count, alone, (len(found.flags) - false_count) / 3])
            small = self.draw(kind, 20, lambda authors, chance: classes.whole_texts(authors, [1] * 6, chance))
            false_count, *others = np.array(by_class, float).mean(axis=0).tolist()
            figures.append([false_count, np.mean([len(self.compare(kind, each).flags) for each in small]), *others])
        header = [
            "kind",
            "false flags a class",
            "in a class of 6",
            "strangers at 0.9",
            "lone texts in no group",
        ]
        forms, worst = [".2f", ".2f", ".1f", ".0%", ".0%"], [max, max, max, min, min]
        return _table([*header, "true pairs flagged"], REPORTED_KINDS, np.array(figures), forms, worst)

    def own_author(self) -> Rows:
        figures = []
        for kind in REPORTED_KINDS:
            truth, found, false = [], [], []
            for drawn in self.draw(kind, 6, lambda a, chance: classes.whole_texts(a, [4] * 10 + [1] * 3, chance)):
                for replaced in range(3):  # authors 10 to 12 each write a text in the name of 0 to 2
                    drawn.remove(next(each for each in drawn if each[0] == replaced))
                compared = self.compare(kind, drawn, (author % 10 for author, _ in drawn))
                truth += [author < 10 for author, _ in drawn]
                found += compared.own_author
                false.append(_false_flags(compared, drawn))
            is_own, is_listed = np.array(truth), np.array([each.verdict == "different" for each in found])
            area = auc(is_own, [each.score for each in found])
            figures.append([area, is_listed[~is_own].mean(), is_listed[is_own].mean(), np.mean(false)])
        header = ["kind", "AUC", "planted texts listed", "genuine texts listed", "false flags a class"]
        return _table(header, REPORTED_KINDS, np.array(figures), [".3f", ".0%", ".0%", ".2f"], [min, min, max, max])

    def large(self) -> Rows:
        rows = [["kind", "texts", "pairs estimated", "mean error", "AUC", "in full", "B-cubed F", "flags", "false"]]
        for kind, sizes in {
            "english-news": [12] * 25,
            "norwegian-reviews": [4] * 80,
            "english-reviews": [3] * 100 + [1] * 400,
        }.items():
            (drawn,) = self.draw(kind, 1, lambda a, chance, sizes=sizes: classes.whole_texts(a, sizes, chance))  # type: ignore[misc]
            found, authors, texts = self.compare(kind, drawn), _authors(drawn), [text for _, text in drawn]
            is_same, chance = authors[:, None] == authors, random.Random(0)
            sides = (np.argwhere(np.triu(is_same == same, 1)).tolist() for same in (True, False))
            first, second = np.array([pair for side in sides for pair in chance.sample(side, 150)]).T
            judge = verifier.Verifier(model=model_without(kind), background=texts)
            full = np.array(
                [r.score for r in judge.score([(texts[a], texts[b]) for a, b in zip(first, second, strict=True)])]
            )
            ours, truth, count = found.scores[first, second], is_same[first, second], len(texts)
            share, error = found.estimated_pairs / (count * (count - 1) / 2), abs(ours - full)
            figures = error[found.is_estimated[first, second]].mean(), auc(truth, ours), auc(truth, full)
            shown = (f"{each:.3f}" for each in (*figures, _measure_groups(found, drawn)[0]))
            rows.append(
                [kind, str(count), f"{share:.0%}", *shown, str(len(found.flags)), str(_false_flags(found, drawn))]
            )
        return rows


def _authors(drawn: Drawn) -> Ints:
    return np.array([author for author, _ in drawn])


def _groups(found: Compared) -> Ints:
    numbers = {name: number for number, group in enumerate(found.groups) for name in group}
    return np.array([numbers[name] for name in found.documents])


def _measure_groups(found: Compared, drawn: Drawn) -> tuple[float, float]:
    return compute_b_cubed(_groups(found), _authors(drawn))


def _false_flags(found: Compared, drawn: Drawn) -> int:
    return sum(len({drawn[int(name) - 1][0] for name in flag.documents}) > 1 for flag in found.flags)


def _table(
    header: list[str],
    kinds: Sequence[str],
    figures: Floats,
    forms: list[str],
    worst: Sequence[Callable[[Floats], float]],
) -> Rows:
    rows = dict(zip(kinds, figures.tolist(), strict=True))
    rows |= {"mean": figures.mean(axis=0), "worst": [of(column) for of, column in zip(worst, figures.T, strict=True)]}
    return [header, *([name, *map(format, row, forms, strict=False)] for name, row in rows.items())]


if __name__ == "__main__":
    bench = Bench(Path(sys.argv[1]))
    for name in sys.argv[2:] or ("groups", "close_authors", "assignments", "flags", "own_author", "large"):
        publish("compare.md", {name: getattr(bench, name)()})
