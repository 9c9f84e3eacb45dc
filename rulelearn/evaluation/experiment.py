"""From a request to an evaluation: find the cases, plan the rounds, try each learner, compare them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations

from rulelearn.errors import SettingError, TaskError, did_you_mean
from rulelearn.evaluation.cases import Cases
from rulelearn.evaluation.examples import ExampleCases, scored_predicate
from rulelearn.evaluation.familiarity import familiarity
from rulelearn.evaluation.plan import Plan, separate, split, unsplit
from rulelearn.evaluation.regression import REGRESSION
from rulelearn.evaluation.report import BASELINES
from rulelearn.evaluation.request import SEED, Request
from rulelearn.evaluation.result import Evaluation
from rulelearn.evaluation.rows import RowCases, scored_column
from rulelearn.evaluation.time_splits import spans_time, split_by_time
from rulelearn.evaluation.trials import CLASSIFICATION, Trial, warning_once
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Predicate
from rulelearn.learners.registry import find_learner
from rulelearn.learners.settings import describe
from rulelearn.learning.driver import learn
from rulelearn.models.fingerprint import Overlap
from rulelearn.models.model import SavedModel
from rulelearn.sources.options import TableOptions
from rulelearn.tasks.declarations import declarations_for, declared_target
from rulelearn.tasks.regression import holds_quantities


def evaluate_predictions(
    knowledge: Knowledge, request: Request, options: TableOptions, aided: Request | None = None
) -> Evaluation:
    """Each learner is tried again as `aided` asks, which lets it see clusters."""
    learners = [] if request.model else list(dict.fromkeys(request.learners or ["rules"]))
    settings, variants = shared_out(request.settings, learners), list(_variants(request, learners))
    regresses = _regresses(knowledge, request, settings)
    metric = REGRESSION if regresses else CLASSIFICATION

    def trial(name: str, learner: str, change: Mapping[str, object], asked: Request = request) -> Trial:
        task = (
            {"task": "regress" if regresses else "classify"}
            if "task" in describe(find_learner(learner).settings)
            else {}
        )
        fit = _fitting(learner, {**settings.get(learner, {}), **change, **task}, plan, asked)
        return metric.try_learner(name, fit, plan, is_quiet=bool(change) or name in unasked)

    learners = [name for name in learners if name not in BASELINES or name in metric.baselines]
    unasked = {name: learner for name, learner in metric.baselines.items() if name not in learners}
    with warning_once():
        plan = plan_for(knowledge, request, options, has_classes=not regresses)
        trials = {"model": metric.try_model(request.model, plan, bool(request.test))} if request.model else {}
        for name in learners:
            trials[name] = trial(name, name, {})
            if aided and name not in BASELINES:
                trials[f"{name}+kmeans"] = trial(f"{name}+kmeans", name, {}, aided)
        trials |= {name: trial(name, learner, {}) for name, learner in unasked.items()}
        curve = [
            metric.point(name, key, value, trial(f"{name}, {key}={value}", name, change).score)
            for name, change in variants
            for key, value in change.items()
        ]
    pairs = [pair for pair in combinations(trials, 2) if regresses or pair[0] in ("model", *learners)]
    return metric.evaluation(
        title=f"{plan.test.name}: {plan.description}",
        scores={name: each.score for name, each in trials.items()},
        comparisons=[metric.compared(*pair, trials, plan) for pair in pairs],
        curve=curve,
        notes=list(_notes(plan, request, metric.whole_model_figures)),
    )


def _regresses(knowledge: Knowledge, request: Request, settings: Mapping[str, Mapping[str, object]]) -> bool:
    """Beside a learner that predicts only quantities, those that can do either do that too. Else the target decides."""
    if request.curve and request.curve[0] == "task":
        raise SettingError("classes and quantities are scored differently, so task makes no curve")
    if request.model:
        return request.model.header.regresses
    methods = [find_learner(name) for name in settings]
    tasks = {each.name: each.task(each.settings(**settings[each.name])) for each in methods}
    regressors = [each.name for each in methods if each.fit_numbers and tasks[each.name] == "regress"]
    classifiers = [each.name for each in methods if not each.fit_numbers or tasks[each.name] == "classify"]
    if regressors and classifiers:
        message = f"{regressors[0]} predicts a quantity and {classifiers[0]} a class, so they cannot be compared"
        raise SettingError(message, hint="evaluate each by itself")
    if {*tasks.values()} != {"auto"}:
        return "regress" in tasks.values()
    goal = declared_target(knowledge, request.target, declarations_for(knowledge, request.bias))
    return not isinstance(goal, Predicate) and holds_quantities(*goal)


def plan_for(knowledge: Knowledge, request: Request, options: TableOptions, has_classes: bool = True) -> Plan:
    seed = SEED.read("seed", request.seed)
    cases = _cases(knowledge, request, seed, not has_classes)
    if not (has_classes or isinstance(cases, RowCases)):
        raise TaskError(f"a regression predicts a column of numbers, and {cases.target} is a predicate")
    if request.test:
        return separate(cases, cases.read_test(request.test, options))
    if request.model:
        return unsplit(cases)
    keys = [key for name in request.learners if (key := find_learner(name).sequential)]
    sequences = next((str(request.settings[key]) for key in keys if request.settings.get(key)), None)
    group = request.group or sequences
    is_free = group is None and not keys
    moments = cases.moments(request.as_of, request.outcome) if is_free and isinstance(cases, RowCases) else None
    is_dated = moments is not None and spans_time(moments[1])
    if moments and is_dated and request.split != "random":
        return split_by_time(cases, *moments, request.folds, request.holdout)
    if request.split == "time":
        hint = "--as-of names the column of dates at which each row is predicted"
        raise SettingError(f"the {cases.noun}s have no moments that differ, so they cannot be split by time", hint=hint)
    plan = split(cases, request.folds, request.holdout, group, seed, bool(keys), has_classes, request.ignore)
    note = "Models learned from rows that are later than those they were tested on, so these figures may flatter."
    return replace(plan, notes=[note]) if is_dated else plan


def require_predictions(model: SavedModel) -> None:
    if not model.header.target and (model.header.is_of_table or model.is_distribution):
        raise TaskError("this model was learned with no target, so it has no predictions to score")


def _cases(knowledge: Knowledge, request: Request, seed: int, regresses: bool) -> Cases:
    model = request.model
    if model and model.header.target:
        return RowCases(*scored_column(knowledge, model, request.target), regresses)
    if model:
        require_predictions(model)
        return ExampleCases(knowledge, scored_predicate(knowledge, model, request.target), seed)
    goal = declared_target(knowledge, request.target, declarations_for(knowledge, request.bias))
    return ExampleCases(knowledge, goal, seed) if isinstance(goal, Predicate) else RowCases(knowledge, goal, regresses)


def _fitting(
    learner: str, settings: Mapping[str, object], plan: Plan, request: Request
) -> Callable[[Knowledge], SavedModel]:
    """A baseline must not fail for want of a column or of time."""
    is_baseline = learner in BASELINES

    def fit(training: Knowledge) -> SavedModel:
        return learn(
            training,
            target=plan.training.target,
            learner=learner,
            settings=settings,
            bias=request.bias,
            use=request.use,
            ignore=[*request.ignore, *plan.test.lacks] if is_baseline else request.ignore,
            as_of=request.as_of,
            outcome=request.outcome,
            seed=request.seed,
            timeout=None if is_baseline else request.timeout,
        )

    return fit


def shared_out(settings: Mapping[str, object], learners: Sequence[str]) -> dict[str, dict[str, object]]:
    """Each learner's own part of the settings, checked before any work starts."""
    known = {name: describe(find_learner(name).settings) for name in learners}
    keys = list(dict.fromkeys(key for own in known.values() for key in own))
    for key in settings:
        if key not in keys:
            hint = did_you_mean(key, keys) or f"the settings are {', '.join(keys) or 'none'}"
            raise SettingError(f"there is no setting {key} of {' or '.join(learners)}", hint=hint)
    return {
        name: {key: own[key].read(key, value) for key, value in settings.items() if key in own}
        for name, own in known.items()
    }


def _variants(request: Request, learners: Sequence[str]) -> Iterator[tuple[str, dict[str, object]]]:
    if request.curve:
        key, values = request.curve
        shares = [shared_out({key: value}, learners) for value in values]
        yield from ((name, share[name]) for name in learners for share in shares if share[name])


def _notes(plan: Plan, request: Request, figures: str) -> Iterator[str]:
    yield from (*plan.test.notes, *plan.notes)
    nouns = f"{plan.test.noun}s"
    if len(plan.folds) > 1:
        yield f"{figures} are those of a model of all {nouns}."
    if request.timeout is not None:
        yield f"Each search had {request.timeout} seconds. If that cut one short, another run may differ."
    if request.model and not request.test:
        yield from model_notes(plan.test.noun, plan.test.overlap(request.model))
    elif request.model and (found := plan.test.overlap(request.model)) and found.shared:
        yield str(familiarity(found, plan.test.noun))


def model_notes(noun: str, overlap: Overlap | None = None) -> Iterator[str]:
    yield str(familiarity(overlap, noun))
    yield f"The baselines were learned from these {noun}s."
