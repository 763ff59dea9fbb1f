"""The Python interface. The command line is a thin layer over it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from verifier import limits
from verifier.data.exclusions import Exclusions, cleaning_for
from verifier.data.screening import ScreenedProblem
from verifier.engine import catalog
from verifier.engine.model import TrainedModel
from verifier.engine.scoring import Scoring
from verifier.engine.selection import Selection
from verifier.engine.signature import signature
from verifier.errors import InputError, ModelError, Warn, warn_in_python
from verifier.formats.conversations.selection import SpeakerNames, SpeakerOption, parse_speaker_option
from verifier.formats.conversations.strings import (
    select_in_candidate,
    select_in_problem,
    select_in_rows,
    select_in_text,
)
from verifier.formats.corpora.collected import texts_by_author
from verifier.formats.corpora.collection import Collection, read_collection, several
from verifier.formats.corpora.objects import maps_authors
from verifier.formats.corpora.speaker_documents import SpeakerPolicy
from verifier.formats.files import DEFAULT_ENCODING
from verifier.methods import DEFAULT_METHOD, GENERAL
from verifier.methods.own import MethodChoice, class_of, instance_of
from verifier.problem import Problem, Result, Results
from verifier.sequences import problem_batches
from verifier.tasks.advice import Advice, suggest_improvements
from verifier.tasks.verify import KnownAuthor, score_batch
lazy from verifier.data.reading import read_background, read_labelled
lazy from verifier.data.task_reading import find_style_change_sets, read_style_change
lazy from verifier.evaluate.task_figures import LevelAnswers, summarize_levels
lazy from verifier.formats.corpora.finding import open_input
lazy from verifier.formats.corpora.layouts import list_problems
lazy from verifier.formats.corpora.problem_rows import read_problems
lazy from verifier.formats.corpora.task_sets import Task, TaskSet
lazy from verifier.tasks.attribution_solver import AttributionSolver
lazy from verifier.tasks.clustering_solver import ClusteringSolver
lazy from verifier.tasks.diagnose_collection import add_diagnostics
lazy from verifier.tasks.diagnose_rankings import rank_with_diagnostics
lazy from verifier.tasks.run import score_corpora
lazy from verifier.tasks.segment import Segmentation, segment
lazy from verifier.tasks.solver import Solver
lazy from verifier.tasks.style_change import (
    StyleChangeDocument,
    StyleChangeModel,
    is_style_change_model,
    load_style_change_model,
)
lazy from verifier.tasks.style_change_solver import StyleChangeSolver
lazy from verifier.training.crossval import CrossValidation, cross_validation
lazy from verifier.training.style_change import cross_validate_style_change, train_style_change
lazy from verifier.training.train import prepared, train_model

if TYPE_CHECKING:
    from verifier.tasks.compared import Compared
    from verifier.tasks.explain import Explanation
    from verifier.tasks.rank import Ranking

Texts = str | Iterable[str]
Problems = Iterable[Any]  # each a Problem, a (known, questioned) pair or a record; or a table, such as a DataFrame
Location = str | PathLike[str]


class Model(TrainedModel):
    """What `train` and `load` give."""

    @classmethod
    def of(cls, model: TrainedModel) -> Self:
        return cls(*(getattr(model, field.name) for field in fields(model)))

    def score(
        self,
        problems: Problems | Location,
        *,
        exclude: Exclusions = (),
        keep_all: bool = False,
        speaker: SpeakerOption = None,
    ) -> Results:
        """As `Verifier(model=self).score`."""
        return Verifier(model=self, exclude=exclude, keep_all=keep_all, speaker=speaker).score(problems)


class Verifier:
    """A choice of method, model and background, ready to answer any number of problems.

    Without a model, each problem's own texts choose a bundled one. `background` is a collection or a corpus
    of other people's texts, and is kept as documents with their authors. `warn` is told of files
    that had to be passed over. `exclude` holds prompts or templates to leave out of every text, as texts
    or Paths. `keep_all` is for texts that are already clean. `speaker` selects one person's words from each text
    that is a chat or a transcript, and leaves that person out of the background. A method's own `speaker` overrides it.
    """

    def __init__(
        self,
        method: MethodChoice | None = None,
        model: TrainedModel | Location | None = None,
        background: Collection | None = None,
        encoding: str = DEFAULT_ENCODING,
        warn: Warn = warn_in_python,
        *,
        exclude: Exclusions = (),
        keep_all: bool = False,
        speaker: SpeakerOption = None,
    ) -> None:
        name = None if method is None else class_of(method).name
        if not isinstance(model, TrainedModel | None):
            model = catalog.load(model, method)
        elif model and name not in (None, model.method):
            raise InputError(f"the model is a {model.method} model, and the method asked for is {name}")
        elif model is None and not isinstance(method, str | None):
            model = TrainedModel(str(name), instance_of(method))
        cleaning = cleaning_for(exclude, keep_all, encoding)
        self.selection = Selection(model.method if model else name or DEFAULT_METHOD, model, cleaning=cleaning)
        self._encoding, self._warn = encoding, warn
        self._speaker_names = parse_speaker_option(speaker)
        self._last_known: tuple[object, KnownAuthor] | None = None
        self.background = [] if background is None else read_background(background, encoding, warn, self._speaker_names)
        self._validator = None
        if background is not None:
            from verifier.tasks.validate import Validator

            by_string = cleaning.texts(document.text for document in self.background)
            texts = [by_string[document.text] for document in self.background]
            self.selection = self.selection.with_background(texts, [document.author for document in self.background])
            self._validator = Validator(self.background, texts, self.selection.model_named(GENERAL))

    @property
    def method(self) -> str:
        return self.selection.method

    def verify(
        self, known: Texts, questioned: str, names: Sequence[str] = (), *, speaker: SpeakerOption = None
    ) -> Result:
        """Answer one problem, and warn of any known text that is unlike the others, by its name if given.

        If the background names its authors, the answer is validated and calibrated on them. `score` skips that.
        """
        return self._verified(self.selection.scoring(), known, questioned, names, speaker)[1]

    def score(self, problems: Problems | Location) -> Results:
        """Answer Problems, (known, questioned) pairs, a table of them, or the corpus at a path, in their order."""
        if isinstance(problems, str | PathLike):
            corpora, task_sets = open_input(Path(problems), self._encoding, self._warn, self._speaker_names)
            if task_sets:
                raise InputError(f"{problems} is a set for {task_sets[0].task}, which verifier.answer takes")
            return Results(score_corpora(self.selection, corpora, self._warn))
        selected = select_in_rows(read_problems(problems), self._speaker_names)
        grouped = problem_batches(selected, lambda problem: problem.characters)
        return Results(result for batch in grouped for result in score_batch(self.selection.scoring(), batch))

    def rank(
        self,
        candidates: Collection,
        questioned: str,
        *,
        closed: bool = False,
        passages: bool = False,
        diagnostics: bool = False,
        speaker: SpeakerOption = None,
    ) -> Ranking:
        """Which candidate wrote the text, given their texts by their name, or any other collection with authors.

        `closed` says that the author is among them. With `passages`, the text is also followed stretch by stretch.
        `diagnostics` adds cosine Delta, distinctive words, leave-one-out accuracy and a map.
        """
        return self.rank_all(
            candidates, [questioned], closed=closed, passages=passages, diagnostics=diagnostics, speaker=speaker
        )[0]

    def rank_all(
        self,
        candidates: Collection,
        questioned: Texts,
        *,
        closed: bool = False,
        passages: bool = False,
        diagnostics: bool = False,
        speaker: SpeakerOption = None,
    ) -> list[Ranking]:
        """`rank` for each of several texts. It is much faster than a loop, and gives the same answers."""
        from verifier.tasks.rank import rank

        speaker_names = self._get_speaker_names(speaker)
        if isinstance(candidates, Mapping) and maps_authors(candidates):
            candidates = {
                name: select_in_candidate(texts, str(name), speaker_names) for name, texts in candidates.items()
            }
        if diagnostics or not (isinstance(candidates, Mapping) and maps_authors(candidates)):
            policy = SpeakerPolicy(speaker_names, max_document_count=limits.KNOWN_DOCUMENTS)
            documents = read_collection(candidates, self._encoding, self._warn, needs_authors=True, policy=policy)
            candidates = texts_by_author(documents)
        if not candidates:
            raise InputError("candidates must map one or more names to their texts")
        if isinstance(questioned, Mapping) or not isinstance(questioned, Iterable):
            raise InputError(f"questioned must be a list of texts, not {type(questioned).__name__}")
        texts = [questioned] if isinstance(questioned, str) else list(questioned)
        texts = [select_in_text(text, speaker_names, "the questioned text") for text in texts]
        if diagnostics:
            labelled = {f"questioned {number}": text for number, text in enumerate(texts, 1)}
            return rank_with_diagnostics(self.selection, documents, labelled, closed, passages)
        return rank(self.selection.scoring(), candidates, texts, closed, passages)

    def compare(self, collection: Collection, *, diagnostics: bool = False) -> Compared:
        """Score every pair of a collection, group its texts by author, and find copies and unlikely authors."""
        from verifier.tasks.compare import compare, read_within_limits

        documents = read_within_limits(self.selection, collection, self._encoding, self._warn, (), self._speaker_names)
        compared = compare(self.selection, documents)
        return add_diagnostics(self.selection, documents, compared) if diagnostics else compared

    def segment(self, text: str, *, speaker: SpeakerOption = None) -> Segmentation:
        """Find where the author changes in `text`. The bundled general models answer, whatever `model` is."""
        return segment(self.selection, select_in_text(text, self._get_speaker_names(speaker), "the text"))

    def explain(
        self, known: Texts, questioned: str, names: Sequence[str] = (), *, speaker: SpeakerOption = None
    ) -> Explanation:
        """`verify`, with the habits and passages behind the answer."""
        from verifier.tasks.explain import explain

        scoring = self.selection.scoring()
        problem, result = self._verified(scoring, known, questioned, names, speaker)
        others = self._validator.population.others(problem) if self._validator else ()
        return explain(scoring, problem, result, [text for member in others for text in member.texts])

    def suggest_improvements(self, result: Result) -> list[Advice]:
        """Return what would most help `result`, the most useful first, if it is undecided or weak."""
        return suggest_improvements(result, self.method)

    def signature(self, model_names: Iterable[str]) -> str:
        """One line that names all that decided the scores of the models with these names."""
        authors = self._validator.population.digest if self._validator else ""
        return self.selection.signature(model_names, encoding=self._encoding, authors=authors)

    def _get_speaker_names(self, speaker: SpeakerOption) -> SpeakerNames:
        return parse_speaker_option(speaker) or self._speaker_names

    def _verified(
        self, scoring: Scoring, known: Texts, questioned: str, names: Sequence[str], speaker: SpeakerOption
    ) -> tuple[ScreenedProblem, Result]:
        selected = select_in_problem(Problem(known, questioned), self._get_speaker_names(speaker))
        problem, result = self._known_author(scoring, selected, names).verify(scoring, selected.questioned)
        return problem, self._validator.validated(problem, result) if self._validator else result

    def _known_author(self, scoring: Scoring, problem: Problem, names: Sequence[str]) -> KnownAuthor:
        """The same known texts often meet several questioned ones in a row."""
        key, last = (problem.known, tuple(names)), self._last_known
        if last is None or last[0] != key:
            self._last_known = last = key, KnownAuthor(scoring, problem.known, names)
        return last[1]


def verify(
    known: Texts,
    questioned: str,
    *,
    method: MethodChoice | None = None,
    model: TrainedModel | Location | None = None,
    background: Collection | None = None,
    exclude: Exclusions = (),
    keep_all: bool = False,
    speaker: SpeakerOption = None,
) -> Result:
    """Did the author of the known texts write the questioned one? For many calls, keep a `Verifier`."""
    judge = Verifier(method, model, background, exclude=exclude, keep_all=keep_all, speaker=speaker)
    return judge.verify(known, questioned)


def compare(
    collection: Collection,
    *,
    method: MethodChoice | None = None,
    model: TrainedModel | Location | None = None,
    background: Collection | None = None,
    exclude: Exclusions = (),
    keep_all: bool = False,
    diagnostics: bool = False,
    speaker: SpeakerOption = None,
) -> Compared:
    """Who wrote what in a collection? As `Verifier.compare`."""
    judge = Verifier(method, model, background, exclude=exclude, keep_all=keep_all, speaker=speaker)
    return judge.compare(collection, diagnostics=diagnostics)


def answer(
    path: Location,
    *,
    closed: bool = False,
    method: MethodChoice | None = None,
    model: TrainedModel | StyleChangeModel | Location | None = None,
    background: Collection | None = None,
    encoding: str = DEFAULT_ENCODING,
    warn: Warn = warn_in_python,
    exclude: Exclusions = (),
    keep_all: bool = False,
    speaker: SpeakerOption = None,
) -> Sequence[Any]:
    """Return one answer for each problem at `path`, whichever of PAN's layouts it has, as `verifier run` does.

    Each is a Result, a StyleChangeAnswer, an AttributionAnswer or a ClusteringAnswer. `closed` is for attribution.
    """
    options: dict[str, Any] = {"exclude": exclude, "keep_all": keep_all, "speaker": speaker}
    corpora, task_sets = open_input(Path(path), encoding, warn, parse_speaker_option(speaker))
    if corpora:
        selection = Verifier(
            method, _require_verification_model(model), background, encoding, warn, **options
        ).selection
        return Results(score_corpora(selection, corpora, warn))
    solver = create_solver(task_sets[0].task, closed, method, model, background, encoding, warn, **options)
    problems = [problem for task_set in task_sets for problem in list_problems(task_set, encoding, warn)]
    return [solution.answer for solution in solver.solve(problems, warn)]


def create_solver(
    task: Task,
    closed: bool,
    method: MethodChoice | None,
    model: TrainedModel | StyleChangeModel | Location | None,
    background: Collection | None,
    encoding: str,
    warn: Warn,
    **options: Any,
) -> Solver[Any, Any]:
    """Return the solver for `task`. `options` are the keyword-only parameters of `Verifier`."""
    if task == "style-change":
        _require_style_change_options(method, background=background is not None, **options)
        if isinstance(model, TrainedModel):
            raise ModelError(f"the model is a {model.method} model, and this task needs a style-change model")
        return StyleChangeSolver(
            load_style_change_model(model) if isinstance(model, str | PathLike) else model, encoding
        )
    selection = Verifier(method, _require_verification_model(model), background, encoding, warn, **options).selection
    speaker_names = parse_speaker_option(options.get("speaker"))
    if task == "attribution":
        return AttributionSolver(selection, encoding, speaker_names, closed)
    return ClusteringSolver(selection, encoding, speaker_names)


def _require_verification_model(
    model: TrainedModel | StyleChangeModel | Location | None,
) -> TrainedModel | Location | None:
    if not isinstance(model, TrainedModel | str | PathLike | None):
        raise ModelError(f"expected a verification model, got {type(model).__name__}")
    return model


def _require_style_change_options(method: MethodChoice | None, **options: object) -> None:
    """Refuse what a style-change model would ignore, so that no figure is reported under a setting it lacked."""
    given = ["method"] * (method not in (None, DEFAULT_METHOD)) + [name for name, value in options.items() if value]
    if given:
        raise InputError(f"the option {given[0].replace('_', '-')} does not apply to a style-change set")


def _read_style_change(
    task_sets: Sequence[TaskSet], method: MethodChoice, encoding: str, warn: Warn, **options: object
) -> dict[str | None, list[StyleChangeDocument]]:
    _require_style_change_options(method, **options)
    levels = read_style_change(task_sets, encoding, warn)
    return {level: [StyleChangeDocument(*document) for document in documents] for level, documents in levels.items()}


# `Any` in the next three return types stands for the style-change result, so that callers need not narrow a union.
def load(model: Location, method: MethodChoice | None = None) -> Model | Any:
    """Open what `train` wrote, or a bundled model: `cng/general`, or just `general` for that of `method`."""
    if method is None and is_style_change_model(model):
        return load_style_change_model(model)
    return Model.of(catalog.load(model, method))


def train(
    labelled: Collection | Iterable[Location],
    method: MethodChoice = DEFAULT_METHOD,
    encoding: str = DEFAULT_ENCODING,
    warn: Warn = warn_in_python,
    *,
    exclude: Exclusions = (),
    keep_all: bool = False,
    speaker: SpeakerOption = None,
) -> Model | Any:
    """Train on corpora or sets with their truth, on collections with authors, or on labelled problems.

    Style-change sets give a StyleChangeModel.
    """
    sources = several(labelled)
    if task_sets := find_style_change_sets(sources):
        levels = _read_style_change(
            task_sets, method, encoding, warn, exclude=exclude, keep_all=keep_all, speaker=speaker
        )
        return train_style_change(levels)
    cleaning = cleaning_for(exclude, keep_all, encoding)
    corpora = read_labelled(sources, encoding, warn, cleaning, parse_speaker_option(speaker))
    return Model.of(train_model(corpora, method, warn))


def crossval(
    labelled: Collection | Iterable[Location],
    method: MethodChoice = DEFAULT_METHOD,
    encoding: str = DEFAULT_ENCODING,
    warn: Warn = warn_in_python,
    *,
    exclude: Exclusions = (),
    keep_all: bool = False,
    speaker: SpeakerOption = None,
    bootstrap: int = 0,
    seed: int = 0,
) -> CrossValidation | Any:
    """Score each problem of what `train` takes by a model that saw nothing by its authors.

    `bootstrap` is the number of resamples for 95% intervals, and `seed` is theirs.
    Style-change sets give TaskFigures, from folds that share no unit.
    """
    if not all(isinstance(each, Integral) and each >= 0 for each in (bootstrap, seed)) or bootstrap is True:
        raise InputError("bootstrap and seed must be whole numbers, such as bootstrap=1000")
    sources, resampling = several(labelled), {"resamples": bootstrap, "seed": seed} if bootstrap else {}
    if task_sets := find_style_change_sets(sources):
        levels = _read_style_change(
            task_sets, method, encoding, warn, exclude=exclude, keep_all=keep_all, speaker=speaker
        )
        sets = {
            level or "": LevelAnswers(level, [document.changes or () for document in levels[level]], predictions)
            for level, predictions in cross_validate_style_change(levels).items()
        }
        figures = summarize_levels(sets, bootstrap, seed)
        return replace(figures, signature=signature(figures.task, (), encoding=encoding, **resampling))
    cleaning, chosen = cleaning_for(exclude, keep_all, encoding), class_of(method)
    corpora = read_labelled(sources, encoding, warn, cleaning, parse_speaker_option(speaker))
    fit, general = prepared(method, corpora)
    found = cross_validation(corpora, fit, bootstrap, seed, warn)
    settings = {"encoding": encoding, "folds": found.folds, **cleaning.settings, **resampling}
    return replace(
        found, signature=signature(chosen.name, [general] if general and chosen.is_pretrained else [], **settings)
    )
