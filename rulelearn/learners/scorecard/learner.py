"""From a task to a scorecard: choose rules on a sample, fit their points on all rows, round them, and write them."""

from collections.abc import Callable, Sequence

import numpy as np

from rulelearn.errors import SettingError
from rulelearn.language.printer import show
from rulelearn.learners.contract import Hypothesis
from rulelearn.learners.decision_list import check_classes
from rulelearn.learners.helper_clauses import helper_counter
from rulelearn.learners.scorecard.boosting import Booster, Card, fitted
from rulelearn.learners.scorecard.losses import LogLoss, Loss, SquaredLoss, on_rows
from rulelearn.learners.scorecard.monotone import Directions
from rulelearn.learners.scorecard.points import POINTS_A_LOGIT, round_points, summary
from rulelearn.learners.scorecard.proposals import Proposer
from rulelearn.learners.scorecard.settings import ScorecardSettings
from rulelearn.learners.scorecard.terms import Term
from rulelearn.learners.scorecard.validation import choose, sample_of
from rulelearn.learners.scorecard.writing import Writer
from rulelearn.plurals import counted
from rulelearn.search.budget import Run
from rulelearn.tasks.attributes import Floats, Nominal, Numeric
from rulelearn.tasks.regression import RegressionTask
from rulelearn.tasks.row_order import row_hashes
from rulelearn.tasks.tabular import TabularTask
from rulelearn.tasks.view import AttributeView

_CLAUSES_FOR_CLASSES, _CLAUSES_FOR_QUANTITIES = 40, 50
_MOST_CLASSES = 50


def fit_table(task: TabularTask, settings: ScorecardSettings, run: Run) -> Hypothesis:
    classes = task.classes.narrowed()
    check_classes(classes, "a scorecard", _MOST_CLASSES)
    writer = Writer(task.defines, task.row_predicate, task.view.columns, classes.values)
    if len(classes.values) == 1:
        return Hypothesis(
            tuple(writer.certain()), (f"Learned from {counted(len(task.view), 'row')}, all of one class.",)
        )
    if len(classes.values) > 2 and (settings.increasing or settings.decreasing):
        message = (
            f"a monotone score needs two classes or a quantity, and {classes.name} has {len(classes.values)} classes"
        )
        raise SettingError(message)
    loss = LogLoss.of(classes.codes.astype(np.intp), len(classes.values), _weights(task))
    most = max(_room(_CLAUSES_FOR_CLASSES, task.view) - writer.overhead, 2 * len(classes.values))
    card = _learned(task, classes, loss, settings, settings.max_rules or most, run)
    meaning = "Each class has a score" if len(classes.values) > 2 else f"Points count for {show(classes.values[1])}"
    return _written(card, writer, f"{meaning}: {POINTS_A_LOGIT * np.log(2):.0f} more points double its odds.")


def fit_numbers(task: RegressionTask, settings: ScorecardSettings, run: Run) -> Hypothesis:
    writer = Writer(task.defines, task.row_predicate, task.view.columns, ())
    loss = SquaredLoss.of(task.numbers.numbers, _weights(task))
    most = _room(_CLAUSES_FOR_QUANTITIES, task.view) - writer.overhead
    return _written(_learned(task, task.numbers, loss, settings, settings.max_rules or most, run), writer)


def _weights(task: TabularTask | RegressionTask) -> Floats:
    return np.ones(len(task.view)) if task.weights is None else task.weights


def _learned(
    task: TabularTask | RegressionTask,
    target: Nominal | Numeric,
    loss: Loss,
    settings: ScorecardSettings,
    most: int,
    run: Run,
) -> Card:
    view, directions = task.view, Directions.of(settings, task.view, task.headers)
    terms: list[Term] = []
    shrinkage = settings.shrinkage
    if view.attributes:
        strata = target.codes.astype(np.intp) if isinstance(target, Nominal) else np.zeros(len(view), np.intp)
        rows, by_fold = sample_of(row_hashes([*view.attributes, target], len(view)), strata, loss.weights, run.seed)
        searched = view.take(rows)
        proposer = Proposer(searched, settings, directions, isinstance(target, Numeric))
        booster = Booster(proposer, settings, _clause_counter(view), run)
        found, shrinkage = choose(booster, on_rows(loss, rows, by_fold.sum(axis=0)), by_fold, most)
        terms = [each.of(dict(zip(searched.attributes, view.attributes, strict=True))) for each in found]
    return fitted(loss, terms, shrinkage, directions.allows)


def _clause_counter(view: AttributeView) -> Callable[[Sequence[Term]], int]:
    helpers = helper_counter(view)
    return lambda terms: len(terms) + helpers(test for term in terms for test in term.tests)


def _room(clauses: int, view: AttributeView) -> int:
    """With helpers there is twice as much, as each rule may need one."""
    return 2 * clauses if view.helpers else clauses


def _written(card: Card, writer: Writer, *notes: str) -> Hypothesis:
    """The rules whose points spread the scores most come first."""
    fit, points = card.fit, round_points(card.fit)
    weights, values = fit.loss.weights, fit.columns.values[fit.bases :]
    spreads = [
        abs(given) * np.sqrt(np.average((line - np.average(line, weights=weights)) ** 2, weights=weights))
        for given, line in zip(points.rules, values, strict=True)
    ]
    order = [at for at in np.argsort(-np.array(spreads).round(9), kind="stable").tolist() if points.rules[at]]
    rules = [
        writer.rule(number, card.terms[at], points.rules[at], counted(round(weights @ (values[at] != 0)), "row"))
        for number, at in enumerate(order, 1)
    ]
    return Hypothesis(tuple(writer.statements(points.bases, rules)), (summary(fit, points), *notes))
