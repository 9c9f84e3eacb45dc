"""A feature as helper rules, which give in the engine the values that its join gave."""

import re

from rulelearn.features.database.feature import Childless, Feature, Field, Filter, place_of
from rulelearn.features.database.naming import singular
from rulelearn.features.database.schema import Schema
from rulelearn.language.syntax import (
    Aggregate,
    Atom,
    Comparison,
    Literal,
    Negation,
    Operation,
    Rule,
    Term,
    Variable,
    variables,
)
from rulelearn.sources.table import Column
from rulelearn.tasks.attributes import ANY, ROW

_AS_OF = Variable("AsOf")
_RESULT = Variable("N")


def helper_rules(schema: Schema, feature: Feature, name: str) -> list[Rule]:
    function, place, field = feature.summary
    body = _Body(schema, feature)
    moment = _moment(schema, _AS_OF if _AS_OF in variables(*body.literals) else ANY)
    if function == "exists":
        return [Rule(Atom(name, (ROW,)), (*moment, *body.literals))]
    row, literals, further = body.rows[place], body.literals, []
    terms = [body.numbers[field]] if field else [row]
    if function == "value":
        return [Rule(Atom(name, (ROW, *terms)), (*moment, *literals))]
    if field and function in ("sum", "mean"):
        if len(feature.path) == 1:
            terms = list(dict.fromkeys([*terms, row, *body.cells.values()]))
        else:  # a row counts once, however many ways lead to it
            further = [Rule(Atom(f"{name}_terms", (ROW, row, *terms)), (*moment, *literals))]
            terms, literals = [*terms, row], [further[0].head]
            moment = _moment(schema, ANY)
    rows = moment or [Atom(schema.name(schema.table), (ROW,))]
    summary = Aggregate(_RESULT, "=", function, tuple(terms), tuple(literals))
    return [Rule(Atom(name, (ROW, _RESULT)), (*rows, summary)), *further]


def _moment(schema: Schema, date: Term) -> list[Literal]:
    """Holds of a row that has its own as-of date."""
    if not isinstance(schema.as_of, Column):
        return []
    moments = schema.quantity(schema.table, schema.as_of)
    cell = Atom(schema.name(schema.table, schema.as_of), (ROW, _AS_OF if moments.words else date))
    return [cell, *moments.guards(cell)]


class _Body:
    """The literals that lead from `R` along a feature's path, through its filters, to the number that it summarises."""

    def __init__(self, schema: Schema, feature: Feature) -> None:
        self._schema, self._path = schema, feature.path
        self._taken = {ROW.name, _AS_OF.name, _RESULT.name}
        self.literals: list[Literal] = []
        self.rows: list[Variable] = []
        self.cells: dict[tuple[int, Column], Variable] = {}
        self.numbers: dict[Field, Variable] = {}
        for place in range(len(feature.path)):
            self._arrive(place, feature)

    def _arrive(self, place: int, feature: Feature) -> None:
        step, summed = self._path[place], feature.summary.field
        start, row = self.rows[-1] if self.rows else ROW, self._fresh(singular(step.end.name))
        self.rows.append(row)
        ends = (row, start) if step.is_down else (start, row)
        self.literals.append(Atom(self._schema.name(step.link.table, step.link.column), ends))
        arrived = len(self.literals)
        if clock := self._schema.clock(step.end):
            self._cell(Field(place, clock, is_date=True))
        for test in feature.filters:
            if place_of(test) == place:
                self.literals.append(self._test(test))
        if summed and summed.place == place:
            self._number(summed)
        if not (step.is_down or any(isinstance(each, Atom) for each in self.literals[arrived:])):
            self.literals.insert(arrived, Atom(self._schema.name(step.end), (row,)))  # the reference may dangle

    def _test(self, test: Filter | Childless) -> Literal:
        if isinstance(test, Childless):
            return Negation(Atom(self._schema.name(test.link.table, test.link.column), (ANY, self.rows[test.place])))
        if test.is_bound:
            return Comparison(self._number(test.field), test.operator, test.value)
        atom = self._atom(test.field, ANY if test.operator == "missing" else test.value)
        return atom if test.operator == "=" else Negation(atom)

    def _number(self, field: Field) -> Variable:
        if field not in self.numbers:
            self.numbers[field] = cell = self._cell(field)
            if field.is_date:
                self.numbers[field] = age = self._fresh("days")
                since = Operation("-", (Operation("days", (self._now(field),)), Operation("days", (cell,))))
                self.literals.append(Comparison(age, "=", since))
        return self.numbers[field]

    def _cell(self, field: Field) -> Variable:
        if (field.place, field.column) not in self.cells:
            self.cells[field.place, field.column] = cell = self._fresh(field.column.name)
            self.literals.append(self._atom(field, cell))
            table = self._path[field.place].end
            self.literals += self._schema.quantity(table, field.column).guards(self._atom(field, cell))
            if field.is_date and self._schema.as_of:
                operator, limit = self._schema.limit(table, field.column)
                self.literals.append(Comparison(cell, operator, _AS_OF if isinstance(limit, Column) else limit))
        return self.cells[field.place, field.column]

    def _now(self, field: Field) -> Term:
        now = self._schema.now(self._path[field.place].end, field.column)
        return _AS_OF if isinstance(now, Column) else now

    def _atom(self, field: Field, value: Term) -> Atom:
        return Atom(self._schema.name(self._path[field.place].end, field.column), (self.rows[field.place], value))

    def _fresh(self, noun: str) -> Variable:
        stem = "".join(word.capitalize() for word in re.findall(r"[a-z][a-z0-9]*", noun)) or "V"
        name, number = stem, 1
        while name in self._taken:
            number += 1
            name = f"{stem}{number}"
        self._taken.add(name)
        return Variable(name)
