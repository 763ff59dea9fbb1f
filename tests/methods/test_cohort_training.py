import random
from dataclasses import replace

import numpy as np
import pytest

import verifier
from tests.support import OTHERS, remix, scores_of
from verifier import Problem
from verifier.data.bundled import Kind
from verifier.data.labelled import LabelledCorpus
from verifier.errors import TrainingError
from verifier.evaluate.measures import area_under_curve
from verifier.methods.cohort.calibration import apply_curve
from verifier.methods.cohort.features import count_features
from verifier.methods.cohort.scorer import CohortScorer
from verifier.methods.cohort.vectors import compute_cosines
from verifier.methods.cohort.weights import WEIGHT_INPUT_COUNTS, FeatureWeights
from verifier.methods.logistic import sigmoid
from verifier.text.text import Text
from verifier.training.cohort import metric_training
from verifier.training.cohort.calibration_fitting import SURE_LOG_ODDS, HeldOutAnswers, fit_curve
from verifier.training.cohort.cohort_sampler import CohortType, sample_cohort
from verifier.training.cohort.network_training import Settings
from verifier.training.cohort.optimizer import MlpOptimizer, create_mlp
from verifier.training.cohort.pipeline import Budget, run_training
from verifier.training.cohort.problem_sampler import Plan, ProblemSampler, Writer
from verifier.training.cohort.weight_training import GramBatch

GENERAL = verifier.load("general").scorer


def writers(voice, seed, count=8, texts=3):
    """Each has a vocabulary of their own, drawn from one voice."""
    source = " ".join(OTHERS[4 * voice : 4 * voice + 4])
    vocabularies = [remix(source, seed + author, 400) for author in range(count)]
    return [[remix(words, n, 150 + 50 * n) for n in range(texts)] for words in vocabularies]


def kind_of(voice, seed=0):
    authors = tuple(tuple(map(Text, own)) for own in writers(voice, seed, 10, 4))
    return Kind(f"voice-{voice}", "english", f"voice-{voice}", authors, ("",) * len(authors))


def test_sampled_problems_have_their_labels_and_one_length():
    kind, rng = kind_of(0), random.Random(0)
    sampler = ProblemSampler(kind._replace(machine_texts=kind_of(1).authors[0]), rng)
    author_of = dict(zip(sampler.texts, sampler.author_of.tolist(), strict=True))
    for _ in range(10):
        episode = sampler.sample_episode(Plan([1, 3], 4, has_even_lengths=True))
        assert set(episode.problems[:, 2]) == set(Writer) - {Writer.PROMPTED}
        assert len({span.stop - span.start for span in episode.questioned}) == 1
        for side, index, writer in episode.problems:
            known, questioned = [span.text for span in episode.sides[side]], episode.questioned[index].text
            (author,) = set(map(author_of.get, known))
            assert questioned not in known
            assert (author_of.get(questioned) == author, questioned not in author_of) == (
                writer == Writer.SAME,
                writer == Writer.MACHINE,
            )
        background = sample_cohort(CohortType.OWN, 20, episode, sampler, [kind_of(1)], rng)
        assert episode.side_authors.isdisjoint(author_of[span.text] for ((span,),) in background)


def test_a_perceptron_learns_what_no_line_can_and_its_gradient_is_its_slope():
    rng = np.random.default_rng(0)
    inputs, mlp = rng.normal(size=(500, 3)), create_mlp((3, 16, 8, 1), rng)
    labels, optimizer = inputs[:, :1] * inputs[:, 1:2] > 0, MlpOptimizer(mlp, 0.01)
    for _ in range(300):
        activations = mlp.forward(inputs)
        optimizer.update(activations, (sigmoid(activations[-1]) - labels) / len(labels), 0.02)
    assert ((mlp.predict(inputs) > 0) == labels).mean() > 0.95
    slopes = mlp.get_input_gradient(mlp.backward(mlp.forward(inputs[:20]), np.ones((20, 1))))
    differences = mlp.predict(inputs[:20] + np.array([1e-7, 0, 0])) - mlp.predict(inputs[:20])
    assert differences[:, 0] / 1e-7 == pytest.approx(slopes[:, 0], abs=1e-3)


def create_batch():
    rng = np.random.default_rng(0)
    networks = [create_mlp((size, 4, 2), rng) for size in WEIGHT_INPUT_COUNTS]
    networks = [network._replace(skip=network.skip.astype(float)) for network in networks]
    return list(count_features([[Text(text).whole] for text in OTHERS[:4]])), networks


def test_training_sees_the_cosines_that_scoring_does():
    counts, networks = create_batch()
    first, second = (FeatureWeights(tuple(networks)).weigh(text)[0] for text in counts[:2])
    assert (
        pytest.approx(compute_cosines(first, second)[2:], abs=0.003)
        == GramBatch(counts, networks).cosines[:, :, 0, 1].T
    )


@pytest.mark.parametrize("view", [0, 4, 12])
def test_the_weights_gradient_is_that_of_their_cosines_and_norms(view):
    (counts, networks), rng = create_batch(), np.random.default_rng(1)
    batch = GramBatch(counts, networks)
    by_cosine, by_norm = np.triu(rng.normal(size=batch.cosines.shape), 1), rng.normal(size=batch.log_norms.shape)
    gradient = batch.activations[view][0].T @ batch.backward(by_cosine + by_cosine.swapaxes(2, 3), by_norm)[view]

    def compute_loss(shift):
        networks[view].skip[0, 1] = shift
        shifted = GramBatch(counts, networks)
        return (shifted.cosines * by_cosine).sum() + (shifted.log_norms * by_norm).sum()

    assert gradient[0, 1] == pytest.approx((compute_loss(1e-5) - compute_loss(-1e-5)) / 2e-5, rel=1e-4)


def test_the_metrics_gradient_is_that_of_its_loss():
    chance, authors = np.random.default_rng(0), np.arange(4).repeat(2)
    rows, weights = chance.normal(size=(8, 30)), chance.normal(size=30) / 4

    def loss(weights):
        scaled = rows * np.exp(weights / 2)
        scaled /= np.linalg.norm(scaled, axis=1, keepdims=True)
        odds = np.exp(30 * scaled @ scaled.T)
        return np.mean([np.log1p(odds[i, authors != authors[i]].sum() / odds[i, i ^ 1]) for i in range(8)])

    expected = [(loss(weights + step) - loss(weights - step)) / 2e-5 for step in 1e-5 * np.eye(30)]
    assert metric_training._compute_gradient(rows, np.exp(weights), authors) == pytest.approx(expected, abs=1e-3)


def test_the_metric_learns_in_which_direction_model_written_text_lies(monkeypatch):
    monkeypatch.setattr(metric_training, "_SAMPLE_SIZE", 60)

    def write_as_machine(seed):
        return Text(remix(" ".join(OTHERS[:4]) + " Moreover, it is crucial to delve deeper." * 60, seed, 200))

    kind = kind_of(0)._replace(machine_texts=tuple(map(write_as_machine, range(20))))
    metric = metric_training.train_metric([metric_training.CountedKind(kind)])
    unseen = [*map(write_as_machine, range(100, 105)), *(author[0] for author in kind_of(0, 50).authors)]
    deviations = [metric.compute_deviation(counts) for counts in count_features([[text.whole] for text in unseen])]
    machine, human = np.split(metric.project(np.array(deviations))[1], [5])
    assert machine.min() > human.max()
    assert not metric_training.train_metric([metric_training.CountedKind(kind_of(0))]).machine_direction.any()


def create_answers(close_shift):
    """Kind 0 is a close population, whose log-odds are all higher by `close_shift`."""
    rng, size = np.random.default_rng(0), 24_000
    who, kinds = rng.choice([Writer.SAME, Writer.RANDOM, Writer.NEAREST], size), rng.integers(10, size=size)
    log_odds = rng.normal(np.array([2, -2, -1])[who] + close_shift * (kinds == 0), 2)
    return HeldOutAnswers(log_odds, who, kinds, rng.integers(2, size=size), np.ones(size, bool))


def test_the_calibration_keeps_false_sure_answers_rare_in_the_worst_kind():
    answers = create_answers(3.5)
    is_sure = apply_curve(fit_curve(answers), answers.log_odds) >= SURE_LOG_ODDS
    close = (answers.writers == Writer.RANDOM) & (answers.kinds == 0)
    assert is_sure[close].mean() < 0.04 < 0.3 < (answers.log_odds[close] >= SURE_LOG_ODDS).mean()
    assert is_sure[answers.writers == Writer.SAME].mean() > 2 * is_sure[close].mean()


def test_the_calibration_undoes_a_compression_of_the_highest_log_odds():
    answers = create_answers(0)
    answers = answers._replace(is_limited=~answers.is_limited)
    true_log_odds = np.array([-2.0, 0, 1, 3])  # of two normal distributions at ±2 with a variance of 4

    def compress(log_odds):
        return np.minimum(log_odds, 0.4 + 0.6 * log_odds)

    curve = fit_curve(answers._replace(log_odds=compress(answers.log_odds)))
    assert apply_curve(curve, compress(true_log_odds)) == pytest.approx(true_log_odds, abs=0.3)


def test_a_calibration_that_cannot_keep_to_its_limits_stops_the_build():
    with pytest.raises(TrainingError, match="no calibration keeps"):
        fit_curve(create_answers(1e7))


def test_learning_from_a_few_kinds_gives_a_model_for_another(monkeypatch):
    monkeypatch.setattr(metric_training, "_SAMPLE_SIZE", 60)
    run = run_training([kind_of(voice) for voice in range(3)], Budget(20, 6, Settings(150, (8,))))
    scorer = CohortScorer.from_state(CohortScorer(run.parameters[-1]).state())
    unseen = LabelledCorpus.from_authors("", writers(4, 0))
    assert (list(scorer.parameters.metrics), sorted(run.fold_of.values())) == (["english"], [0, 1, 2])
    assert area_under_curve(np.array(unseen.labels), np.array(scores_of(scorer, unseen.problems))) > 0.85


def noise(seed, words):
    return remix(" ".join(OTHERS), seed, words)


def test_adapting_does_not_learn_a_length_trap():
    """All texts have one style, and the questioned text is long exactly when the label is "same"."""

    def corpus(numbers):
        problems = [(Problem(noise(n, 200), noise(1000 + n, 500 if n % 2 else 60)), n % 2 == 1) for n in numbers]
        return LabelledCorpus.from_problems("trap", problems)

    unseen = corpus(range(201, 261))
    is_long, trained = np.array(unseen.labels), GENERAL.fit([corpus(range(1, 101))])
    gaps = [
        np.array(scores_of(each, unseen.problems)) @ (2 * is_long - 1) / 30 for each in (trained, unadapted(trained))
    ]
    assert gaps[0] < gaps[1] + 0.1


def unadapted(scorer):
    cohorts = tuple(replace(each, adaptation=None) for each in scorer.parameters.cohorts)
    return CohortScorer(replace(scorer.parameters, cohorts=cohorts))


def test_adapting_moves_the_scores_towards_the_labels():
    corpus, unseen = (LabelledCorpus.from_authors("", writers(4, seed)) for seed in (0, 100))
    trained = GENERAL.fit([corpus])
    after, before = (
        np.mean((np.array(scores_of(each, unseen.problems)) - unseen.labels) ** 2)
        for each in (trained, unadapted(trained))
    )
    assert after < before
