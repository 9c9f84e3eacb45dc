"""Counts the rules of a model on all the data, and writes those counts in place of the sample's."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from sqlglot import exp

from rulelearn.backends.connection import Connection
from rulelearn.backends.driver import Driver
from rulelearn.knowledge import Knowledge
from rulelearn.language.printer import show_program
from rulelearn.language.syntax import Atom, Comparison, Directive, Literal, Operation, Rule, Variable
from rulelearn.models.model import SavedModel
from rulelearn.plurals import counted

_FIRED = "rule that fired"
_ROW, _RULE, _TRUTH, _GUESS, _ERROR = map(Variable, ("Row", "Rule", "Truth", "Guess", "Error"))


class Counts(NamedTuple):
    summary: str
    comments: Sequence[str] = ()
    """One for each rule of the model's own predicate, or none."""


def count_classes(connection: Connection, view: Knowledge, model: SavedModel, truth: Atom) -> Counts:
    """A row counts for the first rule that fires. `view` holds the model, and `truth` reads the target column."""
    rules = _own_rules(model)
    numbered = [Rule(Atom(_FIRED, (rule.head.terms[0], number)), rule.body) for number, rule in enumerate(rules)]
    view = view.view()
    view.add([Directive("ordered", (numbered[0].head.predicate,)), *numbered])
    known = [Atom(_FIRED, (_ROW, _RULE)), replace(truth, terms=(_ROW, _TRUTH))]
    with Driver(connection, view) as driver:
        rows = _by_rule(connection, driver.select(known, (_RULE, _ROW)))
        guessed = Atom(model.header.defines.name, (_ROW, _TRUTH))
        right = _by_rule(connection, driver.select([*known, guessed], (_RULE, _ROW)))
    comments = [f"{counted(rows[each], 'row')}, {rows[each] - right[each]} wrong" for each in range(len(rules))]
    summary = f"Of all the rows it gives {rows.total():,} a value, and gets {(rows - right).total():,} wrong."
    return Counts(summary, comments)


def count_errors(connection: Connection, view: Knowledge, model: SavedModel, truth: Atom) -> Counts:
    body: list[Literal] = [
        Atom(model.header.defines.name, (_ROW, _GUESS)),
        replace(truth, terms=(_ROW, _TRUTH)),
        Comparison(_ERROR, "=", Operation("-", (_GUESS, _TRUTH))),
    ]
    error = exp.cast(exp.column(_ERROR.name, quoted=True), "DOUBLE")
    with Driver(connection, view) as driver:
        errors = driver.select(body, (_ROW, _ERROR)).subquery("errors")
        [(rows, mean)] = connection.rows(exp.select("COUNT(*)", exp.Avg(this=error * error.copy())).from_(errors))
    return Counts(f"Of all the rows it gives {rows:,} a value, with an RMSE of {math.sqrt(mean):.4g}.")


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
    return Counts(summary, [f"{right[each]} positive, {wrong[each]} wrong" for each in range(whole)])


def annotated(model: SavedModel, notes: Sequence[str], comments: Sequence[str] = ()) -> SavedModel:
    """The model with notes below its header, and new comments beside the rules of its own predicate."""
    lines = model.text.splitlines(keepends=True)
    rules = _own_rules(model) if comments else []
    if rules:
        assert rules[0].origin and rules[-1].origin and rules[0].origin.line and rules[-1].origin.line
        last = rules[-1].origin.line
        end = last + sum(1 for _ in takewhile(lambda line: line.startswith(" "), lines[last:]))
        recounted = (replace(rule, comment=comment) for rule, comment in zip(rules, comments, strict=True))
        lines[rules[0].origin.line - 1 : end] = [show_program(recounted)]
    header, _, rest = "".join(lines).partition("\n\n")
    said = "".join(f"% {note}\n" for note in notes)
    return SavedModel(f"{header}\n\n{said}\n{rest}", model.source, model.header)


def _own_rules(model: SavedModel) -> list[Rule]:
    return [each for each in model.statements if isinstance(each, Rule) and each.head.predicate == model.header.defines]


def _by_rule(connection: Connection, answers: exp.Query) -> Counter[int]:
    rule = exp.column(_RULE.name, quoted=True)
    return Counter(dict(connection.rows(exp.select(rule, "COUNT(*)").from_(answers.subquery("fired")).group_by(rule))))
