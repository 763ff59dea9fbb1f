"""Judge texts against several candidates, who serve as each other's cohort."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from verifier.arrays import Floats
from verifier.methods.cohort.cohort import Background, TrainedCohort
from verifier.methods.cohort.comparer import describe_poor_fit, get_cohorts, judge_pairs, score_pairs
from verifier.methods.cohort.documents import list_cohort_documents
from verifier.methods.cohort.lineup_inputs import LineupInputs
from verifier.methods.cohort.model import ModelParameters, Scores
from verifier.methods.cohort.normalization import Pairs
from verifier.methods.cohort.profile import Profile, Representation, build_profiles
from verifier.methods.cohort.task_calibration import apply_network
from verifier.methods.protocol import Judgement
from verifier.sequences import evenly

_MAX_ROW_COUNT = 300  # of documents in `LineupInputs`, unless there are more candidates


class CohortLineup:
    """The candidates' texts join any background as the cohort. A trained model keeps its own."""

    def __init__(
        self, parameters: ModelParameters, candidates: Sequence[Sequence[Representation]], language: str
    ) -> None:
        self._parameters, self._language = parameters, language
        self._known, self._inputs = self._build_profiles(candidates), None
        if len(candidates) > 1 and not isinstance(cohort := get_cohorts(parameters, language)[0], TrainedCohort):
            documents = list_cohort_documents([[text.span for text in known] for known in candidates])
            name, others = (
                ("background", cohort.documents) if isinstance(cohort, Background) else ("other candidates", ())
            )
            self._cohort = Background.from_documents(name, [*documents, *others])
            self._parameters = replace(parameters, cohorts=(self._cohort,))
            rows = [*map(self._select_rows, candidates, self._known, strict=True)]
            self._inputs = LineupInputs(self._known, rows, len(others) / (len(documents) + len(others)))

    def judge(self, questioned: Sequence[Representation]) -> list[list[Judgement]]:
        count = len(self._known)
        if not self._inputs:
            profiles, pairs = self._build_pairs(questioned)
            judgements = list(judge_pairs(self._parameters, profiles, pairs, self._language, count, count == 1))
            return [judgements[index :: len(questioned)] for index in range(len(questioned))]
        scores, inputs = self.score(questioned)
        log_ratios = apply_network(self._parameters.tasks.lineup, inputs)
        name, notices = self._cohort.name, (describe_poor_fit(self._cohort),)
        return [
            [
                Judgement(log_odds, notices * (fit < 0.5), {"cohort": name, "fit": fit, "views": ()}, log_ratio)
                for log_odds, fit, log_ratio in zip(*row, strict=True)
            ]
            for row in zip(scores.log_odds.tolist(), scores.fit.tolist(), log_ratios.tolist(), strict=True)
        ]

    def score(self, questioned: Sequence[Representation]) -> tuple[Scores, Floats]:
        """Return the scores and the line-up network's inputs, as text × candidate. The candidates must be a cohort."""
        assert self._inputs
        (profiles, pairs), count = self._build_pairs(questioned), len(self._known)
        scores, _ = score_pairs(self._parameters, profiles, pairs, self._language, count)
        log_odds, selection, fit = (
            values.reshape(count, -1).T for values in (scores.log_odds, scores.selection_log_odds, scores.fit)
        )
        return Scores(log_odds, selection, fit, None), self._inputs.build(profiles[count:], selection, log_odds, fit)

    def _build_pairs(self, questioned: Sequence[Representation]) -> tuple[list[Profile], Pairs]:
        first, second = np.indices((len(self._known), len(questioned))).reshape(2, -1)
        profiles = [*self._known, *self._build_profiles([[text] for text in questioned])]
        return profiles, Pairs(first, second + len(self._known))

    def _build_profiles(self, sides: Sequence[Sequence[Representation]]) -> list[Profile]:
        return build_profiles(sides, self._parameters.weights, self._parameters.metrics.get(self._language))

    def _select_rows(self, texts: Sequence[Representation], profile: Profile) -> list[Profile]:
        """Return the profiles of a candidate's texts or, for pooled messages or many candidates, `profile` alone."""
        limit = _MAX_ROW_COUNT // len(self._known)
        if limit < 2 or len(profile.documents) < len(texts):
            return [profile]
        return self._build_profiles([[text] for text in evenly(texts, limit)])
