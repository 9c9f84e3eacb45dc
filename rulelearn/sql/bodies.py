"""One rule body as one SELECT. All cells of a row are columns of one alias, so only links are joins."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import TypeGuard

from sqlglot import exp

from rulelearn.language.builtins import Builtin, SqlCall
from rulelearn.language.functions import reads_date
from rulelearn.language.solutions import COPY, original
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
from rulelearn.sql import builtins, tables
from rulelearn.sql.arithmetic import calculated, compared
from rulelearn.sql.grouping import result_of
from rulelearn.sql.joins import Joins
from rulelearn.sql.moments import has_zone, in_time, loose
from rulelearn.sql.operands import (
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

MAX_NODES = 20_000


@dataclass
class Body:
    """What the literals so far have bound, joined and tested. A subquery is a body inside another."""

    places: Places
    dialect: Dialect
    bindings: dict[str, Operand] = field(default_factory=dict)
    rows: dict[tuple[Table, Term], str] = field(default_factory=dict)
    cells: dict[str, dict[int, Term]] = field(default_factory=dict)
    """For each row's alias, the terms that its cells were matched with, by position."""
    aliases: Counter[str] = field(default_factory=Counter)
    joins: Joins = field(default_factory=Joins)
    unchecked: dict[str, Sql] = field(default_factory=dict)
    """For each variable that may be NULL and is in no test yet, the condition that it is not."""
    is_correlated: bool = False
    is_recursive: bool = False
    """Whether it reads its own stratum, which SQL then keeps out of window functions."""
    beside: Joins | None = None
    """Those of the query around it, if a row that bound values single out is to be joined there."""
    moments: set[str] = field(default_factory=set)
    """Those that a variable may hold in a spelling of the program's own."""

    def inner(self) -> Body:
        return Body(
            self.places,
            self.dialect,
            dict(self.bindings),
            dict(self.rows),
            aliases=self.aliases,
            is_correlated=True,
            beside=self.beside,
            moments=self.moments,
        )

    def apart(self) -> Body:
        """For a subquery that sees nothing of this one."""
        return Body(self.places, self.dialect, moments=self.moments)

    def go_on_from(self, query: exp.Query, alias: str, bindings: dict[str, Operand]) -> None:
        """The query has a row for each that the literals so far gave, and takes their place."""
        self.joins = Joins({alias: query}, identities=self.joins.identities, implied=self.joins.implied)
        self.bindings, self.rows, self.unchecked = bindings, {}, {}

    def add(self, literals: Sequence[Literal]) -> Body:
        """Atoms first, then each other literal once its variables are bound."""
        outer = {each.name for each in outer_variables(*literals)}
        pending = [each for each in literals if not self.is_joined(each)]
        for literal in filter(self.is_joined, literals):
            if literal.label == COPY:
                self._look_up_copies(literal)
            else:
                self.look_up(literal, self.places(literal.predicate))
        while pending:
            stuck = (each for each in pending if isinstance(each, Atom))  # which is then refused
            pending.remove(ready := next(chain((each for each in pending if self._is_ready(each, outer)), stuck)))
            self._test(ready, literals)
        return self

    def is_joined(self, literal: Literal) -> TypeGuard[Atom]:
        """Whether it is an atom with rows of its own, which a built-in has not."""
        return isinstance(literal, Atom) and (
            literal.label == COPY or not isinstance(self.places(literal.predicate), Builtin)
        )

    def look_up(self, atom: Atom, place: tables.Place) -> None:
        if isinstance(place, Builtin):
            self._call(atom, place)
        elif isinstance(place, Stored):
            self.moments |= place.moments
            key, others = atom.terms[: place.key_width], atom.terms[len(place.kinds[: place.key_width]) :]
            alias = self._join(place.name, place.name, key, lambda alias: place.operands(alias)[: len(key)])
            self.joins.implied += [(key, each) for each in others]
            self._match(others, place.operands(alias)[len(key) :])
        elif isinstance(place, Formula):
            row, term = atom.terms
            self.joins.implied.append(([row], term))
            self.moments |= loose(each.name for each in place.value.sql.find_all(exp.Literal))
            self._bind(term, place.of(self.row(place.table, row)), may_be_null=not place.is_total)
        elif place.role == "positional":
            alias = self.alias(place.table.name)
            self.joins.add(alias, place.table, [Variable("_")])
            self._match(atom.terms, [tables.argument(place.table, each, alias) for each in place.table.columns])
        else:
            self._look_up_cell(atom, place)

    def row(self, table: Table, term: Term) -> str:
        """The alias of the row that the term names."""
        if _is_blank(term) or (table, term) not in self.rows:
            self.rows[table, term] = self._join(table, table.name, [term], lambda alias: [tables.row(table, alias)])
        return self.rows[table, term]

    def value(self, expression: Expression) -> Operand:
        if isinstance(expression, Variable):
            return self.bindings[expression.name]
        if not isinstance(expression, Operation):
            return constant(expression)
        operands = [self.value(each) for each in expression.operands]
        if reads_date(expression):
            operands = [in_time(operands[0], set(filter(has_zone, self.moments)))]
        return _within_bounds(calculated(expression, operands, self.dialect))

    def conditions(self) -> list[Sql]:
        return [*self.joins.conditions, *self.unchecked.values()]

    def select(self, columns: Iterable[Sql]) -> exp.Select:
        return self.joins.select(list(columns), self.conditions(), hides_filters=self.dialect == "postgres")

    def holds(self) -> Sql:
        """The body as a condition in the query around it."""
        return self.joins.exist(self.conditions())

    def _join(self, source: Table | str, title: str, key: Sequence[Term], of: Callable[[str], list[Operand]]) -> str:
        """The alias of a source in which these terms single out a row. `of` gives their columns under an alias."""
        is_known = bool(key) and not any(map(self._is_free, key)) and not self.joins.sources
        if not (self.beside and is_known and _are_plain([*of("partner"), *map(self.value, key)])):
            self.joins.add(alias := self.alias(title), source, key)
            self._match(key, of(alias))
            return alias

        def on(alias: str) -> Sql:
            return all_of(compared(a, "=", self.value(b), self.dialect) for a, b in zip(of(alias), key, strict=True))

        alias = self.beside.partner(source, on, lambda: self.alias(title))
        self.joins.conditions.append(is_not(of(alias)[0].sql, exp.Null()))
        self.checked(*key)
        return alias

    def _formula(self, atom: Atom, builtin: Builtin) -> SqlCall | None:
        signs = "".join("_" if _is_blank(each) else "?" if self._is_free(each) else "+" for each in atom.terms)
        return builtins.formula_for(builtin, signs, self.dialect)

    def _call(self, atom: Atom, builtin: Builtin) -> None:
        if not (formula := self._formula(atom, builtin)):
            raise builtins.refusal(builtin, self.dialect, atom.origin)
        given = [
            self.value(each) if sign == "+" else None for each, sign in zip(atom.terms, formula.signs, strict=True)
        ]
        result = builtins.applied(builtin, formula, given, self.dialect)
        if "=" not in formula.signs:
            self.joins.conditions.append(exp.false() if result.kind is Kind.NOTHING else exp.paren(result.sql))
        elif self._is_free(term := atom.terms[formula.signs.index("=")]):
            self._bind(term, _within_bounds(result), may_be_null=True)
        else:
            wanted = builtins.read(builtin, self.value(term), formula.result_type, self.dialect)
            self.joins.conditions.append(compared(result, "=", wanted, self.dialect))

    def _look_up_cell(self, atom: Atom, place: TablePredicate) -> None:
        alias = self.row(place.table, atom.terms[0])
        if place.column:
            term = atom.terms[1] if place.value is None else place.value
            self.joins.implied.append((atom.terms[:1], term))
            cells = self.cells.setdefault(alias, {})
            cells[place.column.position] = term
            if (key := place.table.compound_key) and cells.keys() >= set(key):
                self.joins.implied.append(([cells[each] for each in key], atom.terms[0]))
            self._bind(term, tables.cell(place.table, place.column, alias), may_be_null=True)

    def repeating_table(self, predicate: Predicate) -> Table | None:
        """The table that may give the predicate the same row twice."""
        place = self.places(predicate)
        claim = place.claim if isinstance(place, Stored) else place
        return claim.table if isinstance(claim, TablePredicate) and claim.role == "positional" else None

    def _look_up_copies(self, atom: Atom) -> None:
        """The last term takes the table's row, or NULL for a fact that only the program gives."""
        *terms, copy = atom.terms
        place, table = self.places(original(atom.predicate)), self.repeating_table(original(atom.predicate))
        assert table is not None
        alias = self.alias(table.name)
        cells = [tables.argument(table, each, alias) for each in table.columns]
        if isinstance(place, Stored):
            self.look_up(Atom(atom.name, tuple(terms)), place)
            same = (
                compared(cell, "=", self.value(each), self.dialect) for cell, each in zip(cells, terms, strict=True)
            )
            rows = tables.aliased(tables.title(table), alias)
            self.joins.optional.append(exp.Join(this=rows, side="LEFT", on=all_of(same)))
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
            self.checked(right, *also)
        else:
            sides = (each for each in (left, other) if each.value is None and each.kind is not Kind.NULLABLE)
            self.joins.conditions += [is_not(each.sql, exp.Null()) for each in sides]
        self.joins.conditions.append(test)

    def checked(self, *expressions: Expression) -> None:
        for variable in variables(*expressions):
            self.unchecked.pop(variable.name, None)

    def _is_ready(self, literal: Literal, outer: set[str]) -> bool:
        if isinstance(literal, Atom) and isinstance(place := self.places(literal.predicate), Builtin):
            return self._formula(literal, place) is not None
        needs = [each.name for each in variables(literal) if each.name in outer and each.name not in self.bindings]
        if len(needs) != 1 or not isinstance(literal, Comparison | Aggregate) or literal.operator != "=":
            return not needs
        sides = [literal.left, literal.right] if isinstance(literal, Comparison) else [literal.left]
        return Variable(needs[0]) in sides

    def _test(self, literal: Literal, body: Sequence[Literal]) -> None:
        match literal:
            case Atom():
                self.look_up(literal, self.places(literal.predicate))
            case Negation(atom):
                found = self.inner().add([atom]).holds()
                self.joins.conditions.append(exp.Not(this=found) if isinstance(found, exp.Exists) else _fails(found))
            case Comparison(left, operator, right):
                if self._is_free(right):
                    left, right = right, left
                if self._is_free(left):
                    self._bind(left, self.value(right), may_be_null=self._may_fail(right))
                    if left.name in self.unchecked:  # type: ignore[union-attr]
                        self.checked(right)
                else:
                    self._compare(self.value(left), operator, right, left)
            case Aggregate(left, operator, function):
                result = result_of(literal, body, self)
                if function in ("count", "sum"):
                    kind = Kind.INTEGER if result.kind is Kind.NOTHING else result.kind
                    result = Operand(fill("COALESCE(:total, 0)", total=result.sql), kind)
                if self._is_free(left):
                    self._bind(left, result, may_be_null=function not in ("count", "sum"))
                else:
                    self._compare(result, _MIRRORED[operator], left)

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

    def alias(self, table: str) -> str:
        initial = table[0].lower() if table[:1].isascii() and table[:1].isalpha() else "t"
        self.aliases[initial] += 1
        return initial if self.aliases[initial] == 1 else f"{initial}{self.aliases[initial]}"


_MIRRORED = {"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}


def _within_bounds(result: Operand) -> Operand:
    if sum(1 for _ in result.sql.walk()) > MAX_NODES:
        raise InexpressibleError("this arithmetic is too large once its variables are written out")
    return result


def _are_plain(operands: Iterable[Operand]) -> bool:
    """Whether NULL is none of their values."""
    return all(each.kind is not Kind.NULLABLE for each in operands)


def _is_blank(term: Term) -> bool:
    return isinstance(term, Variable) and term.is_anonymous


def _fails(condition: Sql) -> Sql:
    """Unlike NOT, this holds where the condition is NULL."""
    return is_not(condition, exp.true())
