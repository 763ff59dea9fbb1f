"""Choosing among candidate authors, or none of them. docs/rank.md gives the method."""

import math
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from verifier import limits
from verifier.arrays import Floats
from verifier.data.candidates import Candidates, Field, ScreenedQuestion
from verifier.engine.scoring import Scoring, result_of, score_of
from verifier.engine.validation import evidence_for
from verifier.methods.protocol import Judgement, Lineup, Method
from verifier.problem import LEAST_RATIO, Problem, Result, Results, require_text
from verifier.sequences import batches
from verifier.tables import html_table
from verifier.tasks.passages import SMOOTHING, Blocks, Smoothing, likeliest_runs
from verifier.tasks.ranking_labels import format_probability, format_score
from verifier.tasks.source_offsets import restore_script
from verifier.text.prose.cuts import COPIED, merged
from verifier.text.text import Span

if TYPE_CHECKING:
    from verifier.tasks.diagnostics import RankingDiagnostics

SEPARATE_NAMING_PROBABILITY = 0.55
_DOUBT = 0.01  # the share of the probability that stays where it was before the texts were read
_TOKENS_TOGETHER, _SPANS_TOGETHER = 400_000, 512
_MOST_SHOWN = 20


def get_naming_limits(method: Method[Any], candidate_count: int, is_joint: bool) -> tuple[float, float]:
    """Return the least score and the least probability at which one of the candidates is named.

    Where each is judged alone, trying more people gives more chances of a false match. Where they are judged against
    each other, the probability allows for their number, and `method` gives its limit.
    """
    if is_joint:
        return round(LEAST_RATIO / (LEAST_RATIO + 1), 3), method.get_naming_probability(candidate_count)
    return round(candidate_count / (candidate_count + 1), 3), SEPARATE_NAMING_PROBABILITY


class Stretch(NamedTuple):
    """Characters of `Ranking.text` that are by one hand."""

    start: int
    end: int
    best: str | None
    is_copied: bool = False  # from a candidate's text, so that it shows nobody's style


@dataclass(frozen=True)
class Ranking:
    results: Sequence[Result]  # best first; each id is a candidate's name
    probabilities: Mapping[str, float] = field(default_factory=dict)  # in the same order, of judged candidates only
    none_of_these: float = 0.0  # with the probabilities, it sums to one; the prior if the text was not judged
    closed: bool = False  # whether the author was said to be among the candidates
    best: str | None = None  # the first candidate, or None for "none of these"
    text: str = field(default="", repr=False)  # the prose of the questioned text, as `verifier text` prints it
    passages: Sequence[Stretch] = ()  # if they were asked for
    is_judged: bool = True  # if not, the results' warnings say why
    diagnostics: RankingDiagnostics | None = field(default=None, repr=False)  # if they were asked for
    threshold: float = 0.0  # the least score, and the least probability, at which a candidate is named
    min_probability: float = 0.0

    @property
    def not_judged(self) -> list[str]:
        """The names of the candidates without a probability. Their results come last, with a warning that says why."""
        return [result.id for result in self.results if result.id not in self.probabilities]

    def _repr_html_(self) -> str:
        rows = [
            [each.id, format_probability(self.probabilities[each.id]), format_score(each)]
            if each.id in self.probabilities
            else [each.id, "not judged", ""]
            for each in self.results[:_MOST_SHOWN]
        ]
        rows += [["none of these", format_probability(self.none_of_these), ""]] * (self.is_judged and not self.closed)
        best = self.best if self.best is not None else "none of these" if self.is_judged else "not judged"
        return html_table([["candidate", "probability", "score"], *rows], f"Best match: {best}")


def rank(
    scoring: Scoring,
    candidates: Mapping[str, str | Sequence[str]],
    questioned: Sequence[str],
    closed: bool = False,
    passages: bool = False,
) -> list[Ranking]:
    """One ranking for each questioned text, the same as if it were the only one."""
    names = sorted(candidates, key=str)
    known = [Problem(candidates[name], "").known for name in names]
    strings = [*(string for own in known for string in own), *map(require_text, questioned)]
    limits.require_ranking_size(len(names), sum(map(len, known)), len(questioned), sum(map(len, strings)))
    texts = scoring.cleaning.texts(strings)
    screener = Candidates([[texts[string] for string in own] for own in known])
    groups: dict[tuple[Field, str], dict[str, ScreenedQuestion]] = defaultdict(dict)
    for string in dict.fromkeys(questioned):
        question = screener.screen(texts[string])
        groups[question.field, question.language][string] = question
    found: dict[str, Ranking] = {}
    for (own, language), questions in groups.items():
        attribution = Attribution(scoring, names, own, language, closed)
        found.update(zip(questions, attribution.rankings(list(questions.values()), passages), strict=True))
    return [found[string] for string in questioned]


class Attribution:
    """One field of candidates, prepared once for all the questioned texts that meet it.

    Every array and list of judgements has one entry for each index in `field.judged`, and none for other candidates.
    """

    def __init__(self, scoring: Scoring, names: Sequence[str], field: Field, language: str, closed: bool) -> None:
        self._names, self._field, self._language, self._closed = names, field, language, closed
        self._model = scoring.model_for(language)
        self._known = scoring.representations(self._model)
        self._is_joint = self._model.scorer.is_calibrated and len(field.judged) > 1
        count = len(field.judged) or len(names)
        self._threshold, self._min_probability = (
            (0.0, 0.0) if closed else get_naming_limits(self._model.scorer, count, self._is_joint)
        )

    def rankings(self, questions: Sequence[ScreenedQuestion], passages: bool) -> Iterator[Ranking]:
        judged = self._judgements([each.text.whole for each in questions if each.answerable])
        for question in questions:
            judgements = next(judged) if question.answerable else []
            yield self._ranking(question, judgements, self.stretches(question) if passages else ())

    def stretches(self, question: ScreenedQuestion, smoothing: Smoothing = SMOOTHING) -> list[Stretch]:
        """Windows show where the hand changes. Each stretch between changes is then attributed as a text is."""
        source = question.source.string
        if not question.answerable:
            return _around_copies(question, [Stretch(0, len(source), None)])
        blocks, count = Blocks(question.source, question.text, question.cuts), len(self._field.judged)
        windows = blocks.judged(blocks.windows(), self.log_ratios, count)
        hands = windows if self._closed else np.hstack([windows, 0 * windows[:, :1] + smoothing.outsider])
        runs = likeliest_runs(hands, smoothing.among_candidates)
        found = []
        for (first, past), log_ratios in zip(runs, blocks.judged(runs, self.log_ratios, count), strict=True):
            best = None if np.isnan(log_ratios[0]) else self._named(log_ratios, int(log_ratios.argmax()))
            found.append(Stretch(blocks.edges[first], blocks.edges[past], best))
        return _around_copies(question, found)

    def log_ratios(self, spans: Sequence[Span]) -> Floats:
        """span × candidate: the log of the likelihood ratio of the candidate against someone else altogether."""
        return np.array([self._supported(each) for each in self._judgements(spans)])

    @cached_property
    def _lineup(self) -> Lineup[Any]:
        known = [self._field.candidates[at].known for at in self._field.judged]
        self._known.of(text.whole for own in known for text in own)  # together, which is quicker
        return self._model.scorer.lineup([self._known.of(text.whole for text in own) for own in known], self._language)

    def _judgements(self, spans: Sequence[Span]) -> Iterator[list[Judgement]]:
        """For each span, one for each judged candidate."""
        for batch in batches(spans, lambda span: span.stop - span.start, _TOKENS_TOGETHER, _SPANS_TOGETHER):
            yield from self._lineup(self._model.scorer.represent(batch))

    def _supported(self, judgements: Sequence[Judgement]) -> Floats:
        """Log-odds that are not calibrated count only as far as the model's validation bears them out."""
        scorer, validation = self._model.scorer, self._model.validation_for(())
        if scorer.is_calibrated:
            return np.array([each.get_selection_log_odds() for each in judgements])
        scores = (score_of(each.log_odds, scorer) for each in judgements)
        ratios = [evidence_for(score, validation).likelihood_ratio for score in scores]
        # Where validation supports nothing, or no more, the method's own order stays.
        return np.log(ratios) + 1e-6 * np.tanh([each.log_odds / 10 for each in judgements])

    def _named(self, log_ratios: Floats, first: int) -> str | None:
        is_likely = probabilities(log_ratios)[first] >= self._min_probability
        is_tied = np.count_nonzero(log_ratios == log_ratios[first]) > 1
        return self._names[self._field.judged[first]] if is_likely and not is_tied else None

    def _ranking(
        self, question: ScreenedQuestion, judgements: Sequence[Judgement], passages: Sequence[Stretch]
    ) -> Ranking:
        model, problems = self._model, question.problems()
        source, edges = restore_script(question.source, [0, *(each.end for each in passages)])
        passages = passages and [
            Stretch(*range_, *each[2:]) for range_, each in zip(pairwise(edges), passages, strict=True)
        ]
        unjudged = [
            result_of(problem, model, Judgement(0.0), name)
            for problem, name in zip(problems, self._names, strict=True)
            if not problem.answerable
        ]
        if not question.answerable:
            return Ranking(
                Results(unjudged),
                {},
                0.5 * (not self._closed),
                self._closed,
                None,
                source,
                passages,
                False,
                None,
                self._threshold,
                self._min_probability,
            )
        log_ratios = self._supported(judgements)
        if self._is_joint:
            # The record of a model is one of single problems, and says nothing of the best of several.
            model = replace(model, validation=None, situations={})
        results = [
            result_of(problems[index], model, judgement, self._names[index])
            for index, judgement in zip(self._field.judged, judgements, strict=True)
        ]
        order = sorted(range(len(results)), key=lambda at: (-log_ratios[at], -results[at].score))
        shares, first = probabilities(log_ratios, self._closed).tolist(), results[order[0]]
        is_clear = self._closed or (first.score >= self._threshold and first.verdict == "same")
        return Ranking(
            Results([*(results[at] for at in order), *unjudged]),
            {results[at].id: shares[at] for at in order},
            0.0 if self._closed else 1 - sum(shares),
            self._closed,
            self._named(log_ratios, order[0]) if is_clear else None,
            source,
            passages,
            threshold=self._threshold,
            min_probability=self._min_probability,
        )


def probabilities(log_ratios: Floats, closed: bool = False) -> Floats:
    """Each candidate's: (L / n) / (1 + Σ L / n), for even odds on "none of these". If closed, L / Σ L."""
    count = len(log_ratios)
    odds = np.exp(log_ratios - log_ratios.max())
    outsider = 0 if closed else count * math.exp(min(-float(log_ratios.max()), 700))
    shares: Floats = (1 - _DOUBT) * odds / (outsider + odds.sum()) + _DOUBT / (count if closed else 2 * count)
    return shares


def _around_copies(question: ScreenedQuestion, stretches: Sequence[Stretch]) -> list[Stretch]:
    """With copied passages as stretches of their own, and neighbours by one hand joined."""
    source, starts = question.source.string, [each.start for each in stretches]
    copies = [cut for cut in merged(source, question.cuts) if cut.reason == COPIED]
    copy_edges = [edge for cut in copies for edge in cut[:2]]
    parts: list[Stretch] = []
    for start, end in pairwise(sorted({*starts, *copy_edges, len(source)})):
        if parts and not source[start:end].strip():
            parts[-1] = parts[-1]._replace(end=end)
        elif bisect(copy_edges, start) % 2:
            parts.append(Stretch(start, end, None, is_copied=True))
        else:
            parts.append(Stretch(start, end, stretches[bisect(starts, start) - 1].best))
    groups = (list(group) for _, group in groupby(parts, lambda part: part[2:]))
    return [group[0]._replace(end=group[-1].end) for group in groups]
