"""Learn the general parameters from all kinds, and once without each fold of them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from verifier.arrays import Flags, Ints
from verifier.data.bundled import Kind
from verifier.methods.cohort.calibration import ALONE, SELECTION, WITH_COHORT, apply_curve
from verifier.methods.cohort.metric import Metric
from verifier.methods.cohort.mlp import Mlp
from verifier.methods.cohort.model import ModelParameters
from verifier.methods.cohort.network import Network, get_branch_inputs
from verifier.methods.cohort.similarity import PairInputs
from verifier.methods.cohort.weights import FIRST_LEARNED_CHANNEL, LEARNED_CHANNEL_COUNT, FeatureWeights
from verifier.problem import UNKNOWN
from verifier.training.cohort.calibration_fitting import HeldOutAnswers, fit_calibration
from verifier.training.cohort.cohort_sampler import CohortType, find_foreign_kinds
from verifier.training.cohort.examples import Examples, sample_examples
from verifier.training.cohort.metric_training import CountedKind, train_metric
from verifier.training.cohort.network_training import Settings, train_branches, train_cohort_term
from verifier.training.cohort.task_fitting import calibrate_tasks
from verifier.training.cohort.weight_training import train_weights
from verifier.training.processes import map_in_processes

FOLD_COUNT = 3


@dataclass(frozen=True)
class Budget:
    weight_step_count: int = 6000
    episode_count: int = 34  # for each kind
    settings: Settings = Settings()  # noqa: RUF009 - a tuple


@dataclass(frozen=True)
class TrainingRun:
    fold_of: Mapping[str, int]  # by the kind's name
    parameters: Sequence[ModelParameters]  # without each fold, and last without none
    answers: HeldOutAnswers  # each calibrated without its fold


def run_training(kinds: Sequence[Kind], budget: Budget) -> TrainingRun:
    fold_of = assign_folds(kinds)
    weights, metrics = train_representations(kinds, fold_of, budget)
    kinds = share_machine_texts(kinds, fold_of)
    examples = collect_examples(kinds, fold_of, weights, metrics, budget)
    folds = np.array([fold_of[kind.name] for kind in kinds])
    networks = train_networks(examples, folds, budget.settings)
    answers = predict_held_out(examples, folds, networks, kinds)
    run = calibrate(fold_of, kinds, answers, weights, networks, metrics)
    return replace(run, parameters=calibrate_tasks(run.parameters, kinds, fold_of))


def assign_folds(kinds: Sequence[Kind]) -> dict[str, int]:
    """Kinds of one family share a fold, and a language's families go into different folds as far as they can."""
    families = dict.fromkeys(kind.family for kind in sorted(kinds, key=lambda kind: (kind.language, kind.family)))
    fold_of = {family: index % FOLD_COUNT for index, family in enumerate(families)}
    return {kind.name: fold_of[kind.family] for kind in kinds}


def share_machine_texts(kinds: Sequence[Kind], fold_of: Mapping[str, int]) -> list[Kind]:
    """Each kind also meets the model-written texts of its language and fold."""
    texts = {(kind.language, fold_of[kind.name]): kind.machine_texts for kind in kinds if kind.machine_texts}
    return [kind._replace(machine_texts=texts.get((kind.language, fold_of[kind.name]), ())) for kind in kinds]


def train_representations(
    kinds: Sequence[Kind], fold_of: Mapping[str, int], budget: Budget
) -> tuple[list[FeatureWeights], list[dict[str, Metric]]]:
    """Return the weights, and the metrics by language, without each fold."""
    real_kinds, by_language = [kind for kind in kinds if kind.has_real_pairs], defaultdict(list)
    for kind in kinds:
        by_language[kind.found_language].append(kind)
    languages = sorted(by_language.keys() - {UNKNOWN}, key=lambda name: (-len(by_language[name]), name))

    def train_language(language: str) -> list[Metric | None]:
        counted = [(CountedKind(kind), fold_of[kind.name]) for kind in by_language[language]]
        subsets = [tuple(kind for kind, own_fold in counted if own_fold != fold) for fold in range(FOLD_COUNT + 1)]
        trained = {subset: train_metric(subset) for subset in set(subsets) if any(kind.authors for kind in subset)}
        return [trained.get(subset) for subset in subsets]

    def train_fold(fold: int) -> FeatureWeights:
        return train_weights([kind for kind in real_kinds if fold_of[kind.name] != fold], budget.weight_step_count)

    metrics = dict(zip(languages, map_in_processes(train_language, languages), strict=True))
    by_fold = [
        {name: metric for name in sorted(metrics) if (metric := metrics[name][fold])} for fold in range(FOLD_COUNT + 1)
    ]
    return map_in_processes(train_fold, range(FOLD_COUNT + 1)), by_fold


def collect_examples(
    kinds: Sequence[Kind],
    fold_of: Mapping[str, int],
    weights: Sequence[FeatureWeights],
    metrics: Sequence[Mapping[str, Metric]],
    budget: Budget,
) -> Examples:
    """The inputs have the learned channels of every fold's weights, and a metric that was learned without the kind."""
    stacked = FeatureWeights(tuple(map(_stack_mlps, zip(*(fold.networks for fold in weights), strict=True))))

    def sample_kind(index: int) -> Examples:
        kind = kinds[index]
        metric = metrics[fold_of[kind.name]].get(kind.found_language)
        return sample_examples(kind, index, find_foreign_kinds(kind, kinds), stacked, metric, budget.episode_count)

    return Examples.concatenate(map_in_processes(sample_kind, range(len(kinds))))


def train_networks(examples: Examples, folds: Ints, settings: Settings) -> list[Network]:
    """`folds` has the fold of each kind.

    The branches are surer on the kinds that they learned from than on new ones, so the cohort's term learns from the
    log-odds of branches that had not seen each example.
    """
    example_folds, all_folds = folds[examples.labels[:, 2]], range(FOLD_COUNT + 1)
    branches = map_in_processes(
        lambda fold: train_branches(_select(examples, example_folds != fold, fold), settings), all_folds
    )
    log_odds = np.zeros((len(branches[0]), len(example_folds)))
    for fold in range(FOLD_COUNT):
        inputs = get_branch_inputs(_select(examples, example_folds == fold, fold).inputs)
        log_odds[:, example_folds == fold] = [
            branch.predict(branch_inputs)[:, 0] for branch, branch_inputs in zip(branches[fold], inputs, strict=True)
        ]

    def train_term(fold: int) -> Mlp:
        is_used = example_folds != fold
        return train_cohort_term(_select(examples, is_used, fold), log_odds[:, is_used], settings)

    return list(map(Network, branches, map_in_processes(train_term, all_folds), strict=True))


def predict_held_out(
    examples: Examples, folds: Ints, networks: Sequence[Network], kinds: Sequence[Kind]
) -> HeldOutAnswers:
    """Answer each problem of a real kind without its cohort and, if that is judged to fit, with it."""
    is_real, has_sure_labels = np.array([(kind.has_real_pairs, kind.has_sure_strangers) for kind in kinds]).T
    _, _, kind_indices, versions = examples.labels.T
    parts = []
    for fold, network in enumerate(networks[:FOLD_COUNT]):
        inputs, labels = _select(
            examples, (folds[kind_indices] == fold) & (versions == 0) & is_real[kind_indices], fold
        )
        outputs, is_several, own_kinds = network.predict(inputs), inputs.has_several, labels[:, 2]
        lengths = (
            inputs.sizes[:, 0] - inputs.sizes[:, 1]
        )  # of the shorter side; false sure answers gather among the long
        is_limited = has_sure_labels[own_kinds]
        for index in np.unique(own_kinds):
            is_limited[own_kinds == index] &= lengths[own_kinds == index] >= np.median(lengths[own_kinds == index])
        alone = HeldOutAnswers(outputs.pair, labels[:, 0], own_kinds, ALONE + is_several, is_limited)
        with_cohort = alone._replace(log_odds=outputs.pair + outputs.cohort, situations=WITH_COHORT + is_several)
        selection = alone._replace(
            log_odds=outputs.pair + outputs.selection,
            situations=np.full(len(labels), SELECTION),
            is_limited=np.zeros(len(labels), bool),
        )
        parts += [alone, with_cohort.select(outputs.fit > 0.5), selection.select(labels[:, 1] == CohortType.CANDIDATES)]
    return HeldOutAnswers._make(map(np.concatenate, zip(*parts, strict=True)))


def calibrate(
    fold_of: Mapping[str, int],
    kinds: Sequence[Kind],
    answers: HeldOutAnswers,
    weights: Sequence[FeatureWeights],
    networks: Sequence[Network],
    metrics: Sequence[Mapping[str, Metric]],
) -> TrainingRun:
    """Whole books count as one kind, since each language's have too few authors to give a rate of their own."""
    answer_folds = np.array([fold_of[kind.name] for kind in kinds])[answers.kinds]
    groups = np.array([len(kinds) if kind.is_books else index for index, kind in enumerate(kinds)])
    pooled, log_odds = answers._replace(kinds=groups[answers.kinds]), np.zeros(len(answers.kinds))
    calibrations = map_in_processes(
        lambda fold: fit_calibration(pooled.select(answer_folds != fold)), range(FOLD_COUNT + 1)
    )
    for fold, calibration in enumerate(calibrations):
        for situation, curve in enumerate(calibration.curves):
            is_held_out = (answer_folds == fold) & (answers.situations == situation)
            log_odds[is_held_out] = apply_curve(curve, answers.log_odds[is_held_out])
    parameters = list(map(ModelParameters, weights, networks, calibrations, metrics, strict=True))
    return TrainingRun(fold_of, parameters, answers._replace(log_odds=log_odds))


def _select(examples: Examples, mask: Flags, fold: int) -> Examples:
    """Return the masked examples, with the learned channels of `fold` alone."""
    first = FIRST_LEARNED_CHANNEL + fold * LEARNED_CHANNEL_COUNT
    channels = examples.inputs.channels[
        :, [*range(FIRST_LEARNED_CHANNEL), *range(first, first + LEARNED_CHANNEL_COUNT)]
    ]
    inputs = PairInputs._make(np.asarray(array)[mask] for array in examples.inputs._replace(channels=channels))
    return Examples(inputs, examples.labels[mask])


def _stack_mlps(mlps: Sequence[Mlp]) -> Mlp:
    """Return one perceptron with the outputs of all `mlps`, which have one hidden layer and unscaled inputs."""
    blocks = [[mlp.matrices[1] * (mlp is other) for other in mlps] for mlp in mlps]
    biases = tuple(np.concatenate(layer) for layer in zip(*(mlp.biases for mlp in mlps), strict=True))
    matrices = np.hstack([mlp.matrices[0] for mlp in mlps]), np.block(blocks)
    return mlps[0]._replace(skip=np.hstack([mlp.skip for mlp in mlps]), matrices=matrices, biases=biases)
