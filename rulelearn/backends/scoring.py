"""`evaluate --model` in an engine. Only counts and sums come back from it."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from typing import TypeAlias

from sqlglot import exp

from rulelearn.backends import sampling
from rulelearn.backends.cases import StoredExamples, StoredRows
from rulelearn.backends.connection import Connection
from rulelearn.errors import Origin, SettingError, TaskError
from rulelearn.evaluation.experiment import model_notes, require_predictions
from rulelearn.evaluation.ranking import probability_score
from rulelearn.evaluation.regression import BASELINE, RegressionScore, regression_evaluation, require_numbers
from rulelearn.evaluation.report import BASELINES, classification_evaluation
from rulelearn.evaluation.request import SEED, Request
from rulelearn.evaluation.result import Evaluation
from rulelearn.evaluation.scores import Comparison, Score, rule_score
from rulelearn.evaluation.statistics import mcnemar, one_sample_t
from rulelearn.evaluation.trials import hushed
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Atom, Rule
from rulelearn.models.model import SavedModel
from rulelearn.plurals import counted
from rulelearn.sql.operands import NUMBERS, cast, fill, number_part
from rulelearn.tasks.attributes import ROW
from rulelearn.tasks.targets import ColumnTarget
from rulelearn.values import Value, sort_key

_Cases: TypeAlias = StoredRows | StoredExamples
_Joint: TypeAlias = Mapping[tuple[Value | None, ...], int]
"""The number of cases by the true class, then the guesses of the model and of each baseline."""


def evaluate(connection: Connection, knowledge: Knowledge, request: Request) -> Evaluation:
    model, seed = _model(request), SEED.read("seed", request.seed)
    cases = (StoredRows if model.header.target else StoredExamples)(connection)
    with closing(cases):
        cases.find(knowledge, model, request.target)
        if not (total := connection.count(cases.truths.name)):
            raise TaskError(f"no {cases.noun} has a value in {cases.name}")
        title, notes = f"{cases.name}: all {counted(total, cases.noun)}", list(model_notes(cases.noun))
        if isinstance(cases, StoredRows):
            if unknown := len(cases.table) - total:
                notes.insert(0, f"Rows with no {cases.name} are not scored: {unknown}.")
            if model.header.regresses:
                return regression_evaluation(title, *_errors(cases, model, total), [], notes)
        if total > sampling.SIZE:
            notes.append(f"But chance was learned from a sample of about {sampling.SIZE}.")
        return classification_evaluation(title, *_classes(cases, model, seed), [], notes)


def _model(request: Request) -> SavedModel:
    hint = "the embedded engine does the rest"
    request.check()
    if request.model is None or request.against or request.test:
        raise SettingError("an engine scores one saved model on its sources: no folds, test or against", hint=hint)
    if request.involves("associations") or request.involves("kmeans"):
        raise SettingError(f"an engine does not score a model by {request.model.header.learner}", hint=hint)
    require_predictions(request.model)
    return request.model


def _classes(cases: _Cases, model: SavedModel, seed: int) -> tuple[dict[str, Score], list[Comparison]]:
    with hushed():
        chance = sampling.learn(cases.connection, cases.knowledge, target=cases.target, learner="chance", seed=seed)
        drawn, guessed = cases.guesses(chance), cases.guesses(model)
        counts = cases.tally(guessed, drawn)
        sizes = _sizes(counts)
        commonest, majority = _majority(cases, sizes)
        rankings = cases.rankings(model, sizes)
        firings = {"model": cases.firings(model, guessed), "majority": majority, "chance": cases.firings(chance, drawn)}
    joint: Counter[tuple[Value | None, ...]] = Counter()
    for (truth, *guesses), number in counts.items():
        guess, lot = (cases.no_guess if each is None else each for each in guesses)
        joint[truth, guess, commonest, lot] += number
    scores = {name: _score(joint, place, name, each) for place, (name, each) in enumerate(firings.items(), 1)}
    if rankings:
        scores["model"] = replace(scores["model"], probabilities=probability_score(rankings))
    return scores, [_compared(joint, place, name) for place, name in enumerate(BASELINES, 2)]


def _sizes(counts: _Joint) -> Counter[Value]:
    sizes: Counter[Value] = Counter()
    for (truth, *_), number in counts.items():
        assert truth is not None
        sizes[truth] += number
    return sizes


def _majority(cases: _Cases, sizes: Counter[Value]) -> tuple[Value, list[tuple[Rule, int, int]]]:
    """The commonest class, with the rule that gives it to every case."""
    commonest = max(sorted(sizes, key=sort_key), key=sizes.__getitem__)
    if isinstance(cases, StoredExamples):
        return commonest, []
    head = Atom(ColumnTarget(cases.table, cases.column).defines.name, (ROW, commonest))
    rule = Rule(head, (Atom(cases.knowledge.catalog.name_of(cases.table).name, (ROW,)),))
    return commonest, [(rule, sizes.total(), sizes[commonest])]


def _score(joint: _Joint, place: int, name: str, firings: Sequence[tuple[Rule, int, int]]) -> Score:
    confusion: Counter[tuple[Value, Value | None]] = Counter()
    for row, number in joint.items():
        assert row[0] is not None
        confusion[row[0], row[place]] += number
    error = sum(number for (truth, guess), number in confusion.items() if truth != guess) / confusion.total()
    rules, conditions = [rule_score(*each) for each in firings], sum(len(rule.body) for rule, _, _ in firings)
    return Score(dict(confusion), error if name in BASELINES else None, rules, conditions, None)


def _compared(joint: _Joint, place: int, baseline: str) -> Comparison:
    only_model = sum(number for row, number in joint.items() if row[0] == row[place] != row[1])
    only_baseline = sum(number for row, number in joint.items() if row[0] == row[1] != row[place])
    difference = (only_model - only_baseline) / sum(joint.values())
    return Comparison("model", baseline, difference, mcnemar(only_model, only_baseline), "McNemar")


def _errors(cases: StoredRows, model: SavedModel, total: int) -> tuple[dict[str, RegressionScore], list[Comparison]]:
    query, (truth, guess) = cases.joined(cases.guesses(model))
    if truth.kind not in NUMBERS:
        raise TaskError(f"a regression predicts numbers, and {cases.name} has others", Origin(cases.table.source))
    guess = number_part(guess)
    true, guessed = cast(truth.sql, "DOUBLE"), cast(guess.sql if guess.kind in NUMBERS else exp.Null(), "DOUBLE")
    totals = ("AVG(:t)", "COUNT(:g)", "MAX(:t) > MIN(:t)")
    [(mean, given, varies)] = cases.connection.rows(query.select(*(fill(each, t=true, g=guessed) for each in totals)))
    require_numbers(model, total - given, total)
    misses = {"a": guessed - true, "b": cast(exp.Literal.string(repr(mean)), "DOUBLE") - true}
    means = ("SQRT(AVG(:a * :a))", "AVG(ABS(:a))", "SQRT(AVG(:b * :b))", "AVG(ABS(:b))", "VAR_SAMP(:a * :a - :b * :b)")
    [row] = cases.connection.rows(query.select(*(fill(each, None, **misses) for each in means)))
    rmse, mae, spread, mean_mae, variance = row
    scores = {
        "model": RegressionScore(rmse, mae, 1 - (rmse / spread) ** 2 if varies else None, None, None),
        BASELINE: RegressionScore(spread, mean_mae, 0.0 if varies else None, spread, None),
    }
    p_value = one_sample_t(rmse * rmse - spread * spread, math.sqrt(variance or 0), total)
    return scores, [Comparison("model", BASELINE, rmse - spread, p_value, "paired t")]
