"""Train a model, and validate it on authors that it has not seen."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from verifier.data.labelled import LabelledCorpus
from verifier.engine import catalog
from verifier.engine.model import TrainedModel
from verifier.engine.scoring import score_of
from verifier.engine.validation import Validation
from verifier.errors import TrainingError, Warn
from verifier.evaluate.counts import Outcomes
from verifier.methods.own import MethodChoice, class_of, fit_of_a_copy, instance_of
from verifier.methods.protocol import OWN, Fit, Recipe
from verifier.problem import UNKNOWN
from verifier.training.crossval import cross_validate


def prepared(method: MethodChoice, corpora: Sequence[LabelledCorpus]) -> tuple[Fit, TrainedModel | None]:
    """What trains this method on these corpora, if they are enough, and the bundled model that it starts from."""
    if isinstance(method, str):
        general = catalog.general(class_of(method).name)
        general.scorer.check_data(corpora)
        return general.scorer.fit, general
    own = instance_of(method)
    own.check_data(corpora)
    return fit_of_a_copy(own), None


def train_model(
    corpora: Sequence[LabelledCorpus], method: MethodChoice, warn: Warn, validate: bool = True
) -> TrainedModel:
    fit, general = prepared(method, corpora)
    recipe = Recipe(corpora[0].name if len(corpora) == 1 else "trained", corpora, fit)
    return replace(trained_model(recipe, warn, validate), situations=general.situations if general else {})


def trained_model(recipe: Recipe, warn: Warn, validate: bool = True) -> TrainedModel:
    name, corpora, fit, fit_in_folds, held_out, language = recipe
    scorer = fit(corpora)
    situations = {
        situation: Validation.of(Outcomes.of(truth, [score_of(each, scorer) for each in log_odds.tolist()]))
        for situation, (truth, log_odds) in held_out.items()
    }
    validation = situations.pop(OWN, None)
    try:
        if validate and not validation:
            validation = Validation.of(Outcomes.joined(cross_validate(corpora, fit_in_folds or fit).values()))
    except TrainingError as error:
        warn(f"the model has no cross-validated figures, and so no record of its own errors: {error}")
    language = language or _only({problem.language for corpus in corpora for problem in corpus.problems})
    genre = _only({corpus.genre for corpus in corpora})
    language = None if language == UNKNOWN else language
    return TrainedModel(name, scorer, language, genre, summaries(corpora), validation, situations)


def summaries(corpora: Iterable[LabelledCorpus]) -> tuple[dict[str, str | int], ...]:
    return tuple(
        {
            "name": c.name,
            "problems": len(c.problems),
            "authors": len(c.authors),
            "texts": sum(map(len, c.authors)),
        }
        for c in corpora
    )


def _only(values: set[str | None]) -> str | None:
    return values.pop() if len(values) == 1 else None
