"""Regenerate the PAN and disguise tables of docs/results.md: `make results DATA=…`."""

import sys
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

import numpy as np

from benchmarks.baseline import TfidfBaseline
from benchmarks.pages import Rows, publish
from verifier.api import Verifier
from verifier.arrays import Ints
from verifier.data.bundled import TrainingData
from verifier.data.screening import screen
from verifier.engine.catalog import bundled
from verifier.engine.scoring import score_of
from verifier.evaluate import auc, c_at_1, final_score
from verifier.evaluate.authors import linked_authors
from verifier.evaluate.bootstrap import figures
from verifier.evaluate.counts import Outcomes
from verifier.evaluate.groups import Groups, joined
from verifier.evaluate.measures import Measure
from verifier.evaluate.presentation import with_interval
from verifier.formats.corpora.finding import open_corpora
from verifier.formats.corpora.truth import read_truth
from verifier.methods import METHODS
from verifier.text.text import Text
from verifier.training.corpora import DISGUISES, read_records, read_training_data
from verifier.training.crossval import cross_validate

_RESAMPLES = 1000
_BASELINE = "TF-IDF"

# From Jankowska et al. 2014, Nikolov et al. 2015, and the task overviews by Stamatatos et al. The last is pooled.
_JANKOWSKA = {
    auc: ".869 .638 .518 .491 .731 .803 .609",
    c_at_1: ".842 .560 .548 .457 .680 .730 .602",
    final_score: ".732 .357 .284 .225 .497 .586 .367",
}
_PAN14 = {
    "best participant": ".823 .525 .513 .508 .720 .698 .490",
    "all participants combined": ".867 .428 .531 .472 .635 .709 .566",
}
_PAN15 = {
    "Nikolov et al. (test)": ".089 .258 .454 .095 .224",
    "Bagnall, the winner (test)": ".451 .614 .750 .721 .634",
    "best participant (test)": ".635 .614 .750 .773 .693",
}


def _table(rows: Sequence[str], columns: dict[str, list[str]]) -> Rows:
    return [["corpus", *columns], *map(list, zip(rows, *columns.values(), strict=True))]


def _published(figures: dict[str, str]) -> dict[str, list[str]]:
    return {name: [f"0{figure}" for figure in row.split()] for name, row in figures.items()}


def _with_pooled(parts: Sequence[Outcomes], measure: Measure = final_score, authors: Sequence[Ints] = ()) -> list[str]:
    """With intervals, if the authors of each part's problems are given."""
    groups = [Groups.of(each) for each in (*authors, joined(authors))] if authors else [None] * (len(parts) + 1)
    return [
        with_interval(figures(outcomes, [measure], _RESAMPLES if own else 0, groups=own)[measure.key])
        for outcomes, own in zip((*parts, Outcomes.joined(parts)), groups, strict=True)
    ]


def pan14_test_tables(folder: Path, data: TrainingData) -> dict[str, Rows]:
    """The bundled models, as `verifier run` chooses them."""
    seen = {t.digest for c in data.pan for author in c.authors for t in author}
    answers: dict[str, list[Outcomes]] = {name: [] for name in (*METHODS, _BASELINE)}
    corpora, is_new, authors = open_corpora(folder, "utf-8", print), [], []
    for corpus in corpora:
        problems = [entry.problem for entry in corpus.entries() if entry.problem]
        truth = read_truth(corpus.path / "truth.txt", "utf-8")
        labels = [truth[problem.id] for problem in problems]
        authors.append(linked_authors(labels, [()] * len(labels), enumerate(problems)))
        cases = [screen(map(Text, problem.known), Text(problem.questioned)) for problem in problems]
        is_new.append(np.array([seen.isdisjoint(text.digest for text in case.sources) for case in cases]))
        for method in METHODS:
            answers[method].append(
                Outcomes.of(labels, [result.score for result in Verifier(method).score(corpus.path)])
            )
        baseline = TfidfBaseline.fit([c for c in data.pan if c.name == f"pan14-{corpus.name}"])
        answers[_BASELINE].append(Outcomes.of(labels, [score_of(j.log_odds, baseline) for j in baseline.judge(cases)]))

    names = [*(corpus.name for corpus in corpora), "pooled"]
    ours = {name: _with_pooled(parts, authors=authors) for name, parts in answers.items()}
    cng: dict[str, list[str]] = {}
    for measure, row in _JANKOWSKA.items():
        cng |= {f"{measure.key}, ours": _with_pooled(answers["cng"], measure)} | _published(
            {f"{measure.key}, paper": row}
        )
    overlap = {"problems left out": [str((~each).sum()) for each in (*is_new, np.concatenate(is_new))]}
    for method in METHODS:
        kept = [Outcomes._make(column[new] for column in o) for o, new in zip(answers[method], is_new, strict=True)]
        overlap[method] = _with_pooled(kept)
    return {
        "pan14": _table(names, ours | _published(_PAN14)),
        "cng": _table(names, cng),
        "overlap": _table(names, overlap),
    }


def cross_validated_tables(data: TrainingData) -> dict[str, Rows]:
    """The bundled models carry these figures: `make models` cross-validates each."""
    tables = {}
    for year, published in (("pan14", {}), ("pan15", _PAN15)):
        corpora = [corpus for corpus in data.pan if corpus.name.startswith(year)]
        finals = {method: [_own_final(method, corpus.name) for corpus in corpora] for method in METHODS}
        finals[_BASELINE] = [final_score(*cross_validate([c], TfidfBaseline.fit)[c.name][:2]) for c in corpora]
        columns = {name: [f"{final:.3f}" for final in (*own, np.mean(own))] for name, own in finals.items()}
        tables[f"{year}-train"] = _table([*(c.name[6:] for c in corpora), "mean"], columns | _published(published))
    return tables


def _own_final(method: str, name: str) -> float:
    validation = bundled(method, name).validation
    return validation.figures["final"] if validation else np.nan


def disguise_table(file: Path) -> Rows:
    """Each writer's ordinary texts, up to four, against their disguised ones and against an ordinary one."""
    texts: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for record in read_records(file):
        texts[record["role"] if record.get("role") in DISGUISES else "ordinary"][record["author"]].append(
            record["text"]
        )
    ordinary = texts["ordinary"]
    names = [name for name, own in ordinary.items() if len(own) > 1]
    posed = {"an ordinary text of theirs": [(ordinary[name][1:5], ordinary[name][0]) for name in names]}
    for role, about in zip(DISGUISES, ("their style hidden", "a novelist imitated"), strict=True):
        posed[f"theirs, with {about}"] = [(ordinary[name][1:5], text) for name in names for text in texts[role][name]]
    imitations = [text for own in texts["imitation"].values() for text in own]
    posed["two people imitating one novelist"] = [([first], second) for first, second in combinations(imitations, 2)]
    rows = [["questioned", "problems", "same", "undecided", "different", "0.9 or more"]]
    for name, problems in posed.items():
        results = Verifier().score(problems)
        shares = [np.mean([result.verdict == verdict for result in results]) for verdict in rows[0][2:5]]
        shares.append(np.mean([result.score >= 0.9 for result in results]))
        rows.append([name, str(len(results)), *(f"{share:.0%}" for share in shares)])
    return rows


def main(folder: Path) -> None:
    data = read_training_data(folder)
    publish("results.md", pan14_test_tables(folder / "pan14" / "test", data))
    publish("results.md", cross_validated_tables(data))
    publish("results.md", {"disguise": disguise_table(folder / "kinds" / "english-disguise.jsonl")})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
