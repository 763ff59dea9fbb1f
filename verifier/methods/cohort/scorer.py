"""The cohort method behind the common protocol. docs/cohort.md explains it and gives its sources."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from verifier.arrays import Flags, Floats, Hashes, Ints
from verifier.data.labelled import LabelledCorpus
from verifier.data.screening import FEWEST_WORDS, is_long
from verifier.errors import InputError, TrainingError
from verifier.methods.checks import require_problems
from verifier.methods.cohort.cohort import Background, Cohort, TrainedCohort
from verifier.methods.cohort.collection_inputs import (
    build_affinity_inputs,
    build_misfit_inputs,
    compute_excess,
    compute_min_likeness,
)
from verifier.methods.cohort.comparer import MIN_COHORT_SIZE, describe_poor_fit, judge_comparisons, score_pairs
from verifier.methods.cohort.documents import Document, list_cohort_documents
from verifier.methods.cohort.kernels import compute_subject_cosines
from verifier.methods.cohort.lineup import CohortLineup
from verifier.methods.cohort.model import ModelParameters
from verifier.methods.cohort.normalization import Pairs
from verifier.methods.cohort.profile import Representation, build_profiles
from verifier.methods.cohort.serialization import deserialize_model, load_cohorts, serialize_model
from verifier.methods.cohort.task_calibration import apply_network
from verifier.methods.pair_table import CollectionScores, PairTable
from verifier.methods.protocol import Comparison, Judgement, Lineup, Method
from verifier.text.language import common_language
from verifier.text.text import Span, Text
lazy from verifier.methods.cohort.adaptation import fit_adaptation, fit_row_adaptation
lazy from verifier.methods.cohort.habits import compute_effects

MIN_AUTHOR_COUNT = 2
_MAX_BACKGROUND_DOCUMENT_COUNT = 1000  # enough to fill the cohorts of a few languages


@dataclass(frozen=True, eq=False)
class CohortScorer(Method[Representation]):
    name: ClassVar[str] = "cohort"
    file_suffix: ClassVar[str] = ".npz"
    # An answer raises the expected c@1 only if it is likelier to be right than about 0.6. A band a little
    # narrower than that gives the best product with AUC, which ties lower.
    undecided_band: ClassVar[float] = 0.05
    is_calibrated: ClassVar[bool] = True
    is_pretrained: ClassVar[bool] = True
    judges_messages: ClassVar[bool] = True
    most_compared: ClassVar[int] = 2000

    parameters: ModelParameters

    def represent(self, spans: Sequence[Span]) -> list[Representation]:
        return [Representation(span) for span in spans]

    def compare(self, comparisons: Sequence[Comparison[Representation]]) -> list[Judgement]:
        return judge_comparisons(self.parameters, comparisons)

    def compare_all(self, texts: Sequence[Text]) -> PairTable:
        language, parameters = common_language([text.language_signs for text in texts]), self.parameters
        sides, pairs = [[Representation(text.whole)] for text in texts], Pairs(*np.triu_indices(len(texts), 1))
        profiles = build_profiles(sides, parameters.weights, parameters.metrics.get(language))
        scores, cohorts = score_pairs(parameters, profiles, pairs, language)
        return PairTable(
            scores.log_odds,
            scores.selection_log_odds,
            np.zeros(len(cohorts), bool),
            np.array([text.whole.stop for text in texts]),
            (describe_poor_fit(cohorts[0]),) if cohorts[0] and np.median(scores.fit) < 0.5 else (),
            compute_subject_cosines(profiles)[pairs],
            float(scores.fit.mean()),
        )

    def assess_collection(self, table: PairTable) -> CollectionScores:
        tasks = self.parameters.tasks
        affinity = apply_network(tasks.affinity, build_affinity_inputs(table))
        return CollectionScores(
            affinity,
            compute_min_likeness(affinity, len(table.token_counts), tasks.tree_cut),
            tasks.compute_tail_probabilities(compute_excess(table, tasks.stranger_prior)),
        )

    def find_misfits(self, log_odds: Floats, authors: Ints) -> Flags:
        return apply_network(self.parameters.tasks.misfit, build_misfit_inputs(log_odds, authors)) < 0

    def get_naming_probability(self, candidate_count: int) -> float:
        return self.parameters.tasks.get_naming_probability(candidate_count)

    def lineup(self, candidates: Sequence[Sequence[Representation]], language: str) -> Lineup[Representation]:
        return CohortLineup(self.parameters, candidates, language).judge

    def effects(self, comparison: Comparison[Representation], phrases: Iterable[Hashes]) -> list[float]:
        return compute_effects(self.parameters, comparison, phrases)

    def needs_background(self, texts: Sequence[Text]) -> bool:
        return not self.parameters.cohorts and len({text.string for text in texts}) >= MIN_COHORT_SIZE

    def with_background(self, authors: Sequence[Sequence[Text]]) -> Self:
        """Put the user's texts in place of the cohorts: one for each language that has enough, or else one for all."""
        documents = list_cohort_documents([[text.whole for text in author] for author in authors])
        documents = [document for document in documents if sum(span.text.length for span in document) >= FEWEST_WORDS]
        if (text_count := _count_texts(documents)) < MIN_COHORT_SIZE:
            raise InputError(
                f"the background is too small: it needs {MIN_COHORT_SIZE} different texts of at least "
                f"{FEWEST_WORDS} words, or as many pages of messages, and has {text_count}"
            )
        by_language = defaultdict(list)
        for document in documents[:_MAX_BACKGROUND_DOCUMENT_COUNT]:
            by_language[common_language([span.text.language_signs for span in document])].append(document)
        parts = [part for _, part in sorted(by_language.items()) if _count_texts(part) >= MIN_COHORT_SIZE] or [
            documents
        ]
        cohorts = tuple(Background.from_documents("background", part) for part in parts)
        return type(self)(replace(self.parameters, cohorts=cohorts))

    def check_data(self, corpora: Sequence[LabelledCorpus]) -> None:
        if any(corpus.problems for corpus in corpora):
            require_problems(corpora, fewest=1)
        for corpus in corpora:
            if corpus.text_count < MIN_COHORT_SIZE or corpus.prolific_authors < MIN_AUTHOR_COUNT:
                raise TrainingError(
                    f"{corpus.name} is too small: for each corpus, the cohort method needs {MIN_COHORT_SIZE} texts of "
                    f"at least {FEWEST_WORDS} words, and {MIN_AUTHOR_COUNT} authors with two or more; "
                    f"found {corpus.text_count} and {corpus.prolific_authors}"
                )

    def fit(self, corpora: Sequence[LabelledCorpus]) -> Self:
        """One cohort for each language of each corpus. Layout counts only in a corpus with a contents.json."""
        cohorts = []
        for corpus in (part for whole in corpora for part in whole.by_language()):
            if sum(map(bool, corpus.long_texts)) > 1:
                authors = [[(text.whole,) for text in author] for author in corpus.long_texts]
                cohort = TrainedCohort.from_authors(corpus.name, authors, has_layout=corpus.language is not None)
                cohorts.append(replace(cohort, adaptation=fit_adaptation(self.parameters, cohort, corpus)))
        return self._with_cohorts(cohorts)

    def state(self) -> dict[str, Any]:
        return serialize_model(self.parameters)

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> Self:
        return cls(deserialize_model(state))

    def migrated(self, state: Mapping[str, Any]) -> Self:
        """An earlier format's cohorts hold the user's texts and authors. Its networks give way to these."""
        cohorts = load_cohorts(state, with_adaptations=False)
        return self._with_cohorts(
            [replace(cohort, adaptation=fit_row_adaptation(self.parameters, cohort)) for cohort in cohorts]
        )

    def _with_cohorts(self, cohorts: Sequence[Cohort]) -> Self:
        """Keep only the metrics of their languages."""
        languages = {cohort.sample.language for cohort in cohorts}
        metrics = {language: metric for language, metric in self.parameters.metrics.items() if language in languages}
        return type(self)(replace(self.parameters, metrics=metrics, cohorts=tuple(cohorts)))


def _count_texts(documents: Iterable[Document]) -> int:
    """A page of messages counts as one text, or as many as it has that are long enough to be judged alone."""
    return sum(max(sum(is_long(span.text) for span in document), 1) for document in documents)
