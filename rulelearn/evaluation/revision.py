"""A model against an older one, on the same cases."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import cast

from rulelearn.errors import Origin, SettingError, TaskError
from rulelearn.evaluation.changes import revision_evaluation
from rulelearn.evaluation.experiment import plan_for
from rulelearn.evaluation.plan import Plan
from rulelearn.evaluation.ranking import FIGURES
from rulelearn.evaluation.ranking_report import scope
from rulelearn.evaluation.regression import REGRESSION
from rulelearn.evaluation.request import Request
from rulelearn.evaluation.result import Change, Evaluation, Movement
from rulelearn.evaluation.scores import ClassScore, Score
from rulelearn.evaluation.trials import CLASSIFICATION, warning_once
from rulelearn.knowledge import Knowledge
from rulelearn.language.printer import show
from rulelearn.models.model import SavedModel
from rulelearn.plurals import counted
from rulelearn.sources.options import TableOptions
from rulelearn.values import Value, sort_key

_Sides = dict[str, tuple[SavedModel, Plan]]
"""The old model and the new, each with the cases as it reads them."""


def evaluate_revision(knowledge: Knowledge, request: Request, options: TableOptions) -> Evaluation:
    old, new = _comparable(request)
    regresses = new.header.regresses
    with warning_once():
        sides = {
            name: (model, plan_for(knowledge, replace(request, model=model), options, not regresses))
            for name, model in (("old", old), ("new", new))
        }
        metric = REGRESSION if regresses else CLASSIFICATION
        trials = {name: metric.try_model(*side, has_training=False) for name, side in sides.items()}
        changes = list(_changes(sides, _effect_on_quantity if regresses else _effect_on_class))
    plan, scores = sides["new"][1], (trials["old"].score, trials["new"].score)
    figures = list(map(Movement, ("RMSE", "MAE", "R squared"), *scores)) if regresses else _class_figures(*scores)
    cases, comparison = plan.test, metric.compared("new", "old", trials, plan)
    noun = f"test {cases.noun}" if request.test else cases.noun
    title = f"{cases.name}: new against old, on {counted(len(cases.truths), noun)}"
    caution = f"A model that was learned or edited to suit these {cases.noun}s looks too good on them."
    notes = [*cases.notes] if request.test else [*cases.notes, caution]
    notes += _learned_from_these(sides)
    if not regresses:
        notes += dict.fromkeys(scope(each.probabilities) for each in scores if each.probabilities)
    return revision_evaluation(title, figures, comparison, changes, notes, cases.noun, regresses)


def _learned_from_these(sides: _Sides) -> Iterator[str]:
    for name, (model, plan) in sides.items():
        if (found := plan.test.overlap(model)) and found.shared:
            extent = "was learned from" if found.is_whole else "seems to have been learned from some of"
            yield f"The {name} model {extent} these {plan.test.noun}s."


def _comparable(request: Request) -> tuple[SavedModel, SavedModel]:
    old, new = request.against, request.model
    if not (old and new):
        raise SettingError("against needs a model to compare with it", hint="as in --model new.dl --against old.dl")
    for each in (old, new):
        if not each.header.target and (each.header.is_of_table or each.header.learner == "associations"):
            message = "this model was learned with no target, so it has no predictions to compare"
            raise TaskError(message, Origin(each.source), "evaluate each model by itself")
    if (old.header.defines, old.header.regresses) != (new.header.defines, new.header.regresses):
        raise TaskError(f"the new model predicts {_subject(new)}, and the old one {_subject(old)}", Origin(old.source))
    return old, new


def _subject(model: SavedModel) -> str:
    header = model.header
    kind = "a quantity" if header.regresses else "a class"
    return f"{header.target} as {kind}" if header.target else str(header.defines)


def _class_figures(old: Score, new: Score) -> list[Movement]:
    figures = [Movement("error", old.error, new.error)]
    if old.probabilities or new.probabilities:
        earlier, later = (each.probabilities.figures if each.probabilities else {} for each in (old, new))
        figures += [Movement(heading, earlier.get(name), later.get(name)) for name, heading in FIGURES.items()]
    before, after, unused = old.classes, new.classes, ClassScore(None, None, 0.0)
    for label in sorted({*before, *after}, key=sort_key):
        names = (f"{figure} of {show(label)}" for figure in ("precision", "recall", "F1"))
        figures += map(Movement, names, before.get(label, unused), after.get(label, unused))
    return figures


def _changes(sides: _Sides, effect: Callable[[Value, Value | None, Value | None], str]) -> Iterator[Change]:
    before, after = (plan.test.outcomes(model) for model, plan in sides.values())
    for (_, _, old), (case, truth, new) in zip(before, after, strict=True):
        if old != new:
            yield Change(case, truth, old, new, "unscored" if truth is None else effect(truth, old, new))


def _effect_on_class(truth: Value, old: Value | None, new: Value | None) -> str:
    return "fixed" if new == truth else "broken" if old == truth else "still wrong"


def _effect_on_quantity(truth: Value, old: Value | None, new: Value | None) -> str:
    before, after = (abs(cast("float", each) - cast("float", truth)) for each in (old, new))
    return "closer" if after < before else "further" if after > before else "as far"
