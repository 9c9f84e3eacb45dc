"""One rule body as one SELECT. All cells of a row are columns of one alias, so only links are joins."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from sqlglot import exp

from rulelearn.language.functions import DATE_PARTS
from rulelearn.language.solutions import COPY, original, over_tuples
from rulelearn.language.syntax import (
    Aggregate,
    Atom,
    Comparison,
    Expression,
    Literal,
    Negation,
    Operation,
    Predicate,
    Term,
    Variable,
    outer_variables,
    variables,
)
from rulelearn.sources.catalog import TablePredicate
from rulelearn.sources.table import Table
from rulelearn.sql import tables
from rulelearn.sql.aggregates import aggregated, refuse_deep_correlation, result_kind
from rulelearn.sql.arithmetic import calculated, compared
from rulelearn.sql.joins import Joins
from rulelearn.sql.moments import has_zone, in_time, loose
from rulelearn.sql.operands import (
    NO_RESULT,
    NUMBERS,
    Dialect,
    InexpressibleError,
    Kind,
    Operand,
    Sql,
    all_of,
    constant,
    fill,
    is_not,
)
from rulelearn.sql.tables import Formula, Places, Stored
from rulelearn.sql.whole_numbers import has_only_whole_numbers, with_whole_numbers

MAX_NODES = 20_000


@dataclass
class Body:
    """What the literals so far have bound, joined and tested. A subquery is a body inside another."""

    places: Places
    dialect: Dialect
    bindings: dict[str, Operand] = field(default_factory=dict)
    rows: dict[tuple[Table, Term], str] = field(default_factory=dict)
    aliases: Counter[str] = field(default_factory=Counter)
    joins: Joins = field(default_factory=Joins)
    unchecked: dict[str, Sql] = field(default_factory=dict)
    """For each variable that may be NULL and is in no test yet, the condition that it is not."""
    is_correlated: bool = False
    moments: set[str] = field(default_factory=set)
    """Those that a variable may hold in a spelling of the program's own."""

    def inner(self) -> Body:
        return Body(
            self.places,
            self.dialect,
            dict(self.bindings),
            dict(self.rows),
            self.aliases,
            is_correlated=True,
            moments=self.moments,
        )

    def add(self, literals: Sequence[Literal]) -> Body:
        """Atoms first, then each other literal once its variables are bound."""
        outer = {each.name for each in outer_variables(*literals)}
        pending = [each for each in literals if not isinstance(each, Atom)]
        for literal in literals:
            if isinstance(literal, Atom) and literal.label == COPY:
                self._look_up_copies(literal)
            elif isinstance(literal, Atom):
                self.look_up(literal, self.places(literal.predicate))
        while pending:
            pending.remove(ready := next(each for each in pending if self._is_ready(each, outer)))
            self._test(ready, literals)
        return self

    def look_up(self, atom: Atom, place: tables.Place) -> None:
        if isinstance(place, Stored):
            alias = self._alias(place.name)
            self.joins.add(alias, place.name, atom.terms)
            self.moments |= place.moments
            self._match(atom.terms, place.operands(alias))
        elif isinstance(place, Formula):
            row, term = atom.terms
            self.joins.implied.append((row, term))
            self.moments |= loose(each.name for each in place.value.sql.find_all(exp.Literal))
            self._bind(term, place.of(self.row(place.table, row)), may_be_null=not place.is_total)
        elif place.role == "positional":
            alias = self._alias(place.table.name)
            self.joins.add(alias, place.table, [Variable("_")])
            self._match(atom.terms, [tables.argument(place.table, each, alias) for each in place.table.columns])
        else:
            self._look_up_cell(atom, place)

    def row(self, table: Table, term: Term) -> str:
        """The alias of the row that the term names."""
        if _is_blank(term) or (table, term) not in self.rows:
            self.rows[table, term] = alias = self._alias(table.name)
            self.joins.add(alias, table, [term])
            self._match([term], [tables.row(table, alias)])
        return self.rows[table, term]

    def value(self, expression: Expression) -> Operand:
        if isinstance(expression, Variable):
            return self.bindings[expression.name]
        if not isinstance(expression, Operation):
            return constant(expression)
        if expression.operator in DATE_PARTS or len(expression.operands) == 3:
            raise InexpressibleError(f"SQL cannot compute this use of {expression.operator}")
        operands = [self.value(each) for each in expression.operands]
        if expression.operator == "days":
            operands = [in_time(operands[0], set(filter(has_zone, self.moments)))]
        result = calculated(expression.operator, operands, self.dialect)
        if sum(1 for _ in result.sql.walk()) > MAX_NODES:
            raise InexpressibleError("this arithmetic is too large once its variables are written out")
        return result

    def conditions(self) -> list[Sql]:
        return [*self.joins.conditions, *self.unchecked.values()]

    def select(self, columns: Iterable[Sql]) -> exp.Select:
        return self.joins.select(list(columns), self.conditions())

    def holds(self) -> Sql:
        """The body as a condition in the query around it."""
        return self.joins.exist(self.conditions())

    def _look_up_cell(self, atom: Atom, place: TablePredicate) -> None:
        alias = self.row(place.table, atom.terms[0])
        if place.column:
            term = atom.terms[1] if place.value is None else place.value
            self.joins.implied.append((atom.terms[0], term))
            self._bind(term, tables.cell(place.table, place.column, alias), may_be_null=True)

    def _repeating_table(self, predicate: Predicate) -> Table | None:
        """The table that may give the predicate the same row twice."""
        place = self.places(predicate)
        claim = place.claim if isinstance(place, Stored) else place
        return claim.table if isinstance(claim, TablePredicate) and claim.role == "positional" else None

    def _look_up_copies(self, atom: Atom) -> None:
        """The last term takes the table's row, or NULL for a fact that only the program gives."""
        *terms, copy = atom.terms
        place, table = self.places(original(atom.predicate)), self._repeating_table(original(atom.predicate))
        assert table is not None
        alias = self._alias(table.name)
        cells = [tables.argument(table, each, alias) for each in table.columns]
        if isinstance(place, Stored):
            self.look_up(Atom(atom.name, tuple(terms)), place)
            same = (
                compared(cell, "=", self.value(each), self.dialect) for cell, each in zip(cells, terms, strict=True)
            )
            rows = tables.aliased(tables.title(table), alias)
            self.joins.totals.append(exp.Join(this=rows, side="LEFT", on=all_of(same)))
        else:
            self.joins.add(alias, table, [copy])
            self._match(terms, cells)
        self._match([copy], [tables.row(table, alias)])

    def _match(self, terms: Sequence[Term], operands: Sequence[Operand]) -> None:
        for term, operand in zip(terms, operands, strict=True):
            self._bind(term, operand, may_be_null=False)

    def _bind(self, term: Expression, operand: Operand, *, may_be_null: bool) -> None:
        if not isinstance(term, Variable) or term.name in self.bindings:
            self._compare(operand, "=", term)
            return
        if may_be_null and operand.value is None:
            test = exp.false() if operand.kind is Kind.NOTHING else is_not(operand.sql, exp.Null())
            if term.is_anonymous:
                self.joins.conditions.append(test)
            else:
                self.unchecked[term.name] = test
        if not term.is_anonymous:
            self.bindings[term.name] = operand

    def _compare(self, left: Operand, operator: str, right: Expression, *also: Expression) -> None:
        """A comparison with NULL fails, which spares its variables a test of their own."""
        other = self.value(right)
        if operator not in ("=", "!="):
            left, other = in_time(left, self.moments), in_time(other, self.moments)
        test = compared(left, operator, other, self.dialect)
        if isinstance(test, exp.Binary) or test == exp.false():
            self._checked(right, *also)
        else:
            sides = (each for each in (left, other) if each.value is None and each.kind is not Kind.NULLABLE)
            self.joins.conditions += [is_not(each.sql, exp.Null()) for each in sides]
        self.joins.conditions.append(test)

    def _checked(self, *expressions: Expression) -> None:
        for variable in variables(*expressions):
            self.unchecked.pop(variable.name, None)

    def _is_ready(self, literal: Literal, outer: set[str]) -> bool:
        needs = [each.name for each in variables(literal) if each.name in outer and each.name not in self.bindings]
        if len(needs) != 1 or not isinstance(literal, Comparison | Aggregate) or literal.operator != "=":
            return not needs
        sides = [literal.left, literal.right] if isinstance(literal, Comparison) else [literal.left]
        return Variable(needs[0]) in sides

    def _test(self, literal: Literal, body: Sequence[Literal]) -> None:
        match literal:
            case Negation(atom):
                found = self.inner().add([atom]).holds()
                self.joins.conditions.append(exp.Not(this=found) if isinstance(found, exp.Exists) else _fails(found))
            case Comparison(left, operator, right):
                if self._is_free(right):
                    left, right = right, left
                if self._is_free(left):
                    self._bind(left, self.value(right), may_be_null=self._may_fail(right))
                    if left.name in self.unchecked:  # type: ignore[union-attr]
                        self._checked(right)
                else:
                    self._compare(self.value(left), operator, right, left)
            case Aggregate(function="latest"):
                raise InexpressibleError("SQL cannot compute latest")
            case Aggregate(left, operator, function):
                result = self._aggregate(literal, body)
                if function in ("count", "sum"):
                    kind = Kind.INTEGER if result.kind is Kind.NOTHING else result.kind
                    result = Operand(fill("COALESCE(:total, 0)", total=result.sql), kind)
                if self._is_free(left):
                    self._bind(left, result, may_be_null=function not in ("count", "sum"))
                else:
                    self._compare(result, _MIRRORED[operator], left)

    def _aggregate(self, aggregate: Aggregate, around: Sequence[Literal]) -> Operand:
        """Grouped once and joined where that can be, since a subquery for each row is slow without an index."""
        used = dict.fromkeys(variables(*aggregate.terms, *aggregate.body))
        shared = [each for each in used if each.name in self.bindings]
        aggregate = over_tuples(aggregate, shared, lambda predicate: self._repeating_table(predicate) is not None)
        function, terms = aggregate.function, aggregate.terms
        givers = self._givers(shared, aggregate, around)
        inner = (
            self.inner()
            if givers is None
            else Body(self.places, self.dialect, aliases=self.aliases, moments=self.moments)
        )
        inner.add([*(givers or ()), *aggregate.body])
        values = [inner.value(each) for each in terms]
        if (kind := result_kind(function, values[0])) is Kind.NOTHING:
            return NO_RESULT
        if function != "count":
            inner._checked(terms[0])
        keys = {} if givers is None else {f"key {n}": inner.value(each) for n, each in enumerate(shared, 1)}
        is_distinct = inner.joins.is_determined_by(
            [*terms, *map(Variable, self.bindings)] if givers is None else [*terms, *shared]
        )
        query = aggregated(
            function, values, keys, inner.select, self.dialect, is_distinct=is_distinct, moments=inner.moments
        )
        if givers is None and self.dialect == "spark":
            refuse_deep_correlation(query)
        total = exp.Subquery(this=query) if givers is None else self._joined(query, keys, shared, function)
        is_whole = kind is Kind.TAGGED and has_only_whole_numbers(values[0])
        return with_whole_numbers(Operand(total, kind)) if is_whole else Operand(total, kind)

    def _joined(self, query: exp.Select, keys: dict[str, Operand], shared: list[Variable], column: str) -> Sql:
        alias = self._alias("grouped")
        outside = (Operand(tables.field(alias, label), key.kind) for label, key in keys.items())
        on = (compared(key, "=", self.value(each), self.dialect) for key, each in zip(outside, shared, strict=True))
        self.joins.totals.append(exp.Join(this=tables.aliased(query, alias), side="LEFT", on=all_of(on)))
        return tables.field(alias, column)

    def _givers(self, shared: list[Variable], aggregate: Aggregate, around: Sequence[Literal]) -> list[Atom] | None:
        """The atoms of tables that the aggregate's body needs to stand alone. None if there are no such."""
        if self.is_correlated or not shared or not self.joins.sources:
            return None
        unbound = set(shared).difference(variables(*(each for each in aggregate.body if isinstance(each, Atom))))
        givers = [each for each in around if isinstance(each, Atom) and unbound.intersection(variables(each))]
        if self.dialect != "spark":  # which has few kinds of correlated subquery, and no recursive CTE to name twice
            givers = [each for each in givers if not isinstance(self.places(each.predicate), Stored)]
        return None if unbound.difference(variables(*givers)) else givers

    def _may_fail(self, expression: Expression) -> bool:
        """Whether it can lack a result although its variables have values."""
        if not isinstance(expression, Operation):
            return False
        has_numbers = all(self.bindings[each.name].kind in NUMBERS for each in variables(expression))
        is_total = expression.operator in ("+", "-", "*", "abs", "min", "max")
        has_symbol = any(isinstance(each, str) for each in expression.operands)
        return not (has_numbers and is_total) or has_symbol or any(map(self._may_fail, expression.operands))

    def _is_free(self, expression: Expression) -> bool:
        return isinstance(expression, Variable) and expression.name not in self.bindings

    def _alias(self, table: str) -> str:
        initial = table[0].lower() if table[:1].isascii() and table[:1].isalpha() else "t"
        self.aliases[initial] += 1
        return initial if self.aliases[initial] == 1 else f"{initial}{self.aliases[initial]}"


_MIRRORED = {"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}


def _is_blank(term: Term) -> bool:
    return isinstance(term, Variable) and term.is_anonymous


def _fails(condition: Sql) -> Sql:
    """Unlike NOT, this holds where the condition is NULL."""
    return is_not(condition, exp.true())
