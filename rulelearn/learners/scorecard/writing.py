"""A scorecard as plain rules: those that give points, and a few that add them up and say what the sum means."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Self

from rulelearn.language.chances import implied_by
from rulelearn.language.names import FreshNames
from rulelearn.language.syntax import (
    Aggregate,
    Atom,
    Comparison,
    Expression,
    Literal,
    Operation,
    Predicate,
    Rule,
    Statement,
    Term,
    Variable,
    variables,
)
from rulelearn.learners.scorecard import terms
from rulelearn.learners.scorecard.points import POINTS_A_LOGIT
from rulelearn.tasks.attributes import ANY, ROW, literals
from rulelearn.values import Number, Value

BASE = 0
"""The number of the rule that fires for every row."""
_CLASS, _OTHER, _RULE = map(Variable, ("Class", "Other", "Rule"))
_P, _S, _X, _E, _Z = map(Variable, "PSXEZ")


class Names(NamedTuple):
    """The score's begins as the prediction's does, since a column may be called `credit_score`."""

    predicted: str
    probability: str
    points: str
    score: str

    @classmethod
    def of(cls, predicted: Predicate) -> Self:
        name = predicted.name
        points = f"{name.removeprefix('predicted_')}_points"
        return cls(name, implied_by(predicted).probability.name, points, f"{name}_score")


class Writer:
    def __init__(self, predicted: Predicate, rows: Predicate, columns: frozenset[Predicate], classes: Sequence[Value]):
        """A quantity has no classes."""
        self._names, self._row = Names.of(predicted), Atom(rows.name, (ROW,))
        self._columns, self._classes = columns, classes

    @property
    def overhead(self) -> int:
        """The bases, and the clauses that give no points."""
        return len(self._totals()) + (len(self._classes) if self._label(0) else 1)

    def statements(self, bases: Sequence[Number], rules: Sequence[Rule]) -> list[Statement]:
        first = [_rule(self._names.points, (*self._label(at), BASE, each), self._row) for at, each in enumerate(bases)]
        return [*first, *rules, *self._totals()]

    def certain(self) -> list[Statement]:
        """Where every row has the same class."""
        names, (only,) = self._names, self._classes
        return [_rule(names.probability, (only, 1), self._row), _rule(names.predicted, (only,), self._row)]

    def rule(self, number: int, term: terms.Term, points: Number, comment: str) -> Rule:
        body = literals(term.tests, term.ramp.attribute if term.ramp else None)
        if not any(isinstance(each, Atom) and each.predicate in self._columns for each in body):
            body.insert(0, self._row)
        given: Term = points
        if term.ramp:
            given = FreshNames(each.name for each in variables(*body)).variable("Points")
            body.append(Comparison(given, "=", Operation("*", (points, _distance(term.ramp, body)))))
        return replace(_rule(self._names.points, (*self._label(term.output), number, given), *body), comment=comment)

    def _label(self, output: int) -> tuple[Value, ...]:
        return (self._classes[output],) if len(self._classes) > 2 else ()

    def _totals(self) -> list[Rule]:
        names, label = self._names, (_CLASS,) if len(self._classes) > 2 else ()
        added = Aggregate(_S, "=", "sum", (_P, _RULE), (Atom(names.points, (ROW, *label, _RULE, _P)),))
        body = Atom(names.points, (ROW, *label, BASE, ANY)) if label else self._row, added
        if not self._classes:
            return [_rule(names.predicted, (_S,), *body)]
        return [_rule(names.score, (*label, _S), *body), *(self._softmax() if label else self._logistic())]

    def _logistic(self) -> list[Rule]:
        names, score = self._names, Atom(self._names.score, (ROW, _S))
        no, yes = self._classes[0], self._classes[-1]

        def chance(against: Expression) -> Comparison:
            return Comparison(_P, "=", Operation("/", (1, Operation("+", (1, _odds(against))))))

        return [
            _rule(names.probability, (yes, _P), score, chance(Operation("-", (_S,)))),
            _rule(names.probability, (no, _P), score, chance(_S)),
            _rule(names.predicted, (yes,), score, Comparison(_S, ">", 0)),
            _rule(names.predicted, (no,), score, Comparison(_S, "<=", 0)),
        ]

    def _softmax(self) -> list[Rule]:
        names = self._names

        def score(label: Term, points: Term) -> Atom:
            return Atom(names.score, (ROW, label, points))

        total = Aggregate(_Z, "=", "sum", (_E, _OTHER), (score(_OTHER, _X), Comparison(_E, "=", _odds(_X))))
        share = Comparison(_P, "=", Operation("/", (_odds(_S), _Z)))
        best = Aggregate(_S, "=", "max", (_X,), (score(ANY, _X),))
        first = Aggregate(_CLASS, "=", "min", (_OTHER,), (score(_OTHER, _S),))
        return [
            _rule(names.probability, (_CLASS, _P), self._row, total, score(_CLASS, _S), share),
            replace(_rule(names.predicted, (_CLASS,), self._row, best, first), comment="of equals, the first by name"),
        ]


def _rule(name: str, values: tuple[Term, ...], *body: Literal) -> Rule:
    return Rule(Atom(name, (ROW, *values)), body)


def _odds(score: Expression) -> Operation:
    return Operation("exp", (Operation("/", (score, POINTS_A_LOGIT)),))


def _distance(ramp: terms.Ramp, body: Sequence[Literal]) -> Expression:
    attribute, knot, limit = ramp
    number = next(each for each in (_bound_to(attribute.name, attribute.summary, one) for one in body) if each)
    if limit < knot:
        return Operation("-", (knot, Operation("max", (number, limit))))
    capped = Operation("min", (number, limit))
    return Operation("-" if knot > 0 else "+", (capped, abs(knot))) if knot else capped


def _bound_to(name: str, summary: str, literal: Literal) -> Expression | None:
    """The variable to which the literal gives an attribute's number, if it does."""
    match literal:
        case Aggregate(left, _, function, _, (Atom() as atom, *_)) if (atom.name, function) == (name, summary):
            return left
        case Atom(own, (_, Variable() as number)) if own == name and not summary and number != ANY:
            return number
    return None
