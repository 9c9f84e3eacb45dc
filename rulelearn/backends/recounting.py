"""Counts the rules of a model on all the data, and writes those counts, chances and means in place of the sample's."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

import numpy as np
from sqlglot import exp

from rulelearn.backends.answers import marked
from rulelearn.backends.connection import Connection
from rulelearn.backends.driver import Driver
from rulelearn.knowledge import Knowledge
from rulelearn.language.chances import chances_of, classes_of, numbered
from rulelearn.language.printer import show_program
from rulelearn.language.syntax import Atom, Comparison, Directive, Literal, Operation, Predicate, Rule, Variable
from rulelearn.learners.estimates import error_comment, round_quantity, smoothed, stated_chances, tally_comment
from rulelearn.models.model import SavedModel
from rulelearn.sql.operands import Kind
from rulelearn.tasks.attributes import Floats
from rulelearn.values import Value, sort_key

_FIRED = "rule that fired"
_ROW, _RULE, _TRUTH, _GUESS, _ERROR = map(Variable, ("Row", "Rule", "Truth", "Guess", "Error"))


class Counts(NamedTuple):
    summary: str
    rules: Sequence[Rule] = ()
    """Each rule of the model's own predicate with its new comment and numbers, or none."""


def count_classes(connection: Connection, view: Knowledge, model: SavedModel, truth: Atom, is_sample: bool) -> Counts:
    """A row counts for the first rule that fires. `view` holds the model, and `truth` reads the target column."""
    rules = _decision_list(view, model)
    guessed = Atom(_FIRED if rules else model.header.defines.name, (_ROW, _GUESS))
    with Driver(connection, _with_numbered(view, rules)) as driver:
        cases = driver.select([guessed, replace(truth, terms=(_ROW, _TRUTH))], (_GUESS, _TRUTH, _ROW))
        pair = [exp.column(each.name, quoted=True) for each in (_GUESS, _TRUTH)]
        grouped = exp.select(*pair, "COUNT(*)").from_(cases.subquery("cases")).group_by(*pair)
        counted = driver.values(marked(grouped, [*cases.meta["kinds"][:2], Kind.INTEGER]))
        tally = {(guess, true): int(number) for guess, true, number in counted}
    total, right = sum(tally.values()), sum(number for (guess, true), number in tally.items() if guess == true)
    if rules:
        classes = sorted({*classes_of(rules), *(true for _, true in tally)}, key=sort_key)
        counts = np.array([[tally.get((number, each), 0) for each in classes] for number in range(1, len(rules) + 1)])
        if is_sample and any(each.numbers for each in rules):
            rules = _with_chances(rules, counts.astype(float), classes)
        rights = [int(own[classes.index(_value(rule))]) for rule, own in zip(rules, counts, strict=True)]
        tallies = zip(rules, counts.sum(axis=1).tolist(), rights, strict=True)
        rules = [replace(rule, comment=tally_comment(size, size - hits)) for rule, size, hits in tallies]
        right = sum(rights)
    return Counts(f"Of all the rows it gives {total:,} a value, and gets {total - right:,} wrong.", rules)


def count_errors(connection: Connection, view: Knowledge, model: SavedModel, truth: Atom, is_sample: bool) -> Counts:
    """Each rule of a list is given the mean of all its rows."""
    rules = _decision_list(view, model) if is_sample else []
    body: list[Literal] = [
        Atom(model.header.defines.name, (_ROW, _GUESS)),
        Atom(_FIRED, (_ROW, _RULE)) if rules else Comparison(_RULE, "=", 1),
        replace(truth, terms=(_ROW, _TRUTH)),
        Comparison(_ERROR, "=", Operation("-", (_GUESS, _TRUTH))),
    ]
    rule, error = exp.column(_RULE.name, quoted=True), exp.cast(exp.column(_ERROR.name, quoted=True), "DOUBLE")
    with Driver(connection, _with_numbered(view, rules)) as driver:
        errors = driver.select(body, (_RULE, _ROW, _ERROR)).subquery("errors")
        moments = exp.select(rule, "COUNT(*)", exp.Avg(this=error), exp.Avg(this=error * error.copy()))
        found = {number: rest for number, *rest in connection.rows(moments.from_(errors).group_by(rule))}
    sizes, biases, squares = np.array([found.get(at + 1, (0, 0, 0)) for at in range(len(rules) or 1)], float).T
    if rules:
        rules, squares = _with_means(rules, sizes, biases, squares)
    rmse = math.sqrt(np.average(squares, weights=sizes))
    return Counts(f"Of all the rows it gives {sizes.sum():,.0f} a value, with an RMSE of {rmse:.4g}.", rules)


def _with_chances(rules: Sequence[Rule], counts: Floats, classes: Sequence[Value]) -> list[Rule]:
    """A rule that gave its likeliest class still does. One that was made to favour another keeps that."""
    chances, heads = smoothed(counts), []
    for rule, own in zip(rules, chances, strict=True):
        before, head = chances_of(rule, classes), _value(rule)
        is_overtaken = before[head] == max(before.values()) and own[classes.index(head)] < own.max()
        heads.append(classes[own.argmax()] if is_overtaken else head)
    numbers = stated_chances(chances, counts, classes, heads)
    return [replace(_giving(rule, head), numbers=own) for rule, head, own in zip(rules, heads, numbers, strict=True)]


def _with_means(rules: Sequence[Rule], sizes: Floats, biases: Floats, squares: Floats) -> tuple[list[Rule], Floats]:
    """From each rule's mean error and mean squared error, the moved rules and their mean squared errors."""
    means, variances = np.array([_value(each) for each in rules], float) - biases, (squares - biases**2).clip(min=0)
    spread = math.sqrt(np.average(variances + (means - np.average(means, weights=sizes)) ** 2, weights=sizes))
    values = [round_quantity(each, spread) for each in means.tolist()]
    squares = variances + (np.array(values, float) - means) ** 2
    comments = map(error_comment, sizes, sizes * squares)
    moved = zip(rules, values, comments, strict=True)
    return [replace(_giving(rule, value), comment=comment) for rule, value, comment in moved], squares


def count_examples(connection: Connection, view: Knowledge, model: SavedModel) -> Counts:
    """An example counts for each rule that derives it."""
    goal = model.header.defines.open_atom
    clauses = [*((rule.head, rule.body) for rule in _own_rules(model)), (goal, (goal,))]
    tests = [
        Rule(Atom(f"{_FIRED} on {label}", (number, *head.terms)), (replace(head, label=label), *body))
        for label in ("pos", "neg")
        for number, (head, body) in enumerate(clauses)
    ]
    terms = (_RULE, *goal.terms)
    with Driver(connection, view.view(rules=tests)) as driver:
        right, wrong = (
            _by_rule(connection, driver.select([Atom(f"{_FIRED} on {label}", terms)], terms))
            for label in ("pos", "neg")
        )
    whole = len(clauses) - 1
    summary = f"Of all the examples it covers {right[whole]:,} positive and {wrong[whole]:,} negative ones."
    return Counts(
        summary,
        [
            replace(rule, comment=f"{right[at]} positive, {wrong[at]} wrong")
            for at, rule in enumerate(_own_rules(model))
        ],
    )


def annotated(model: SavedModel, notes: Sequence[str], recounted: Sequence[Rule] = ()) -> SavedModel:
    """The model with notes below its header, and the recounted rules in place of its own."""
    lines = model.text.splitlines(keepends=True)
    rules = _own_rules(model) if recounted else []
    if rules:
        assert rules[0].origin and rules[-1].origin and rules[0].origin.line and rules[-1].origin.line
        last = rules[-1].origin.line
        end = last + sum(1 for _ in takewhile(lambda line: line.startswith(" "), lines[last:]))
        lines[rules[0].origin.line - 1 : end] = [show_program(recounted)]
    header, _, rest = "".join(lines).partition("\n\n")
    said = "".join(f"% {note}\n" for note in notes)
    return SavedModel(f"{header}\n\n{said}\n{rest}", model.source, model.header)


def _own_rules(model: SavedModel) -> list[Rule]:
    return [each for each in model.statements if isinstance(each, Rule) and each.head.predicate == model.header.defines]


def _decision_list(view: Knowledge, model: SavedModel) -> list[Rule]:
    """The model's own rules, if the first that fires gives a value that it names."""
    rules = _own_rules(model)
    is_list = view.is_ordered(model.header.defines) or len(rules) == 1
    return rules if is_list and not any(isinstance(each.head.terms[1], Variable) for each in rules) else []


def _with_numbered(view: Knowledge, rules: Sequence[Rule]) -> Knowledge:
    view = view.view()
    view.add([Directive("ordered", (Predicate(_FIRED, 2),)), *numbered(rules, _FIRED)] if rules else [])
    return view


def _value(rule: Rule) -> Value:
    value = rule.head.terms[1]
    assert not isinstance(value, Variable)
    return value


def _giving(rule: Rule, value: Value) -> Rule:
    return replace(rule, head=replace(rule.head, terms=(rule.head.terms[0], value)))


def _by_rule(connection: Connection, answers: exp.Query) -> Counter[int]:
    rule = exp.column(_RULE.name, quoted=True)
    return Counter(dict(connection.rows(exp.select(rule, "COUNT(*)").from_(answers.subquery("fired")).group_by(rule))))
