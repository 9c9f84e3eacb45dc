"""How an aggregate meets the body around it: as running totals, a grouped join, or else a subquery for each row."""

from collections.abc import Iterable, Sequence
from typing import Protocol, Self, TypeGuard

from sqlglot import exp

from rulelearn.language.solutions import over_tuples
from rulelearn.language.syntax import Aggregate, Atom, Expression, Literal, Predicate, Variable, variables
from rulelearn.language.windows import Window, window_of
from rulelearn.sources.table import Table
from rulelearn.sql import tables
from rulelearn.sql.aggregates import aggregated, refuse_deep_correlation, result_kind
from rulelearn.sql.arithmetic import compared, in_order
from rulelearn.sql.joins import Joins
from rulelearn.sql.moments import in_time
from rulelearn.sql.operands import (
    NO_RESULT,
    NUMBERS,
    SYMBOLS,
    Dialect,
    Holds,
    Kind,
    Operand,
    Sql,
    all_of,
    common_kind,
    exact,
    is_not,
    labelled,
    number_part,
    symbol_part,
    tagged,
)
from rulelearn.sql.tables import Places, Stored
from rulelearn.sql.whole_numbers import has_only_whole_numbers, with_whole_numbers
from rulelearn.sql.windows import Members, Questions, answered, cut


class Body(Protocol):
    """What an aggregate needs of the body in `bodies.py`."""

    dialect: Dialect
    bindings: dict[str, Operand]
    joins: Joins
    is_correlated: bool
    is_recursive: bool
    moments: set[str]

    @property
    def places(self) -> Places: ...
    def inner(self) -> Self: ...
    def apart(self) -> Self: ...
    def add(self, literals: Sequence[Literal]) -> Self: ...
    def value(self, expression: Expression) -> Operand: ...
    def select(self, columns: Iterable[Sql]) -> exp.Select: ...
    def checked(self, *expressions: Expression) -> None: ...
    def alias(self, table: str) -> str: ...
    def repeating_table(self, predicate: Predicate) -> Table | None: ...
    def is_joined(self, literal: Literal) -> TypeGuard[Atom]: ...

    def go_on_from(self, query: exp.Query, alias: str, bindings: dict[str, Operand]) -> None: ...


def result_of(aggregate: Aggregate, around: Sequence[Literal], body: Body) -> Operand:
    """NULL where it ranges over nothing, or for `count` possibly 0. The body gains what that takes."""
    used = dict.fromkeys(variables(*aggregate.terms, *aggregate.body))
    shared = [each for each in used if each.name in body.bindings]
    aggregate = over_tuples(aggregate, shared, lambda predicate: body.repeating_table(predicate) is not None)
    has_builtin = any(isinstance(each, Atom) and not body.is_joined(each) for each in aggregate.body)
    window = None if body.is_correlated or body.is_recursive or has_builtin else window_of(aggregate, shared)
    return (window and _running(aggregate, window, body)) or _grouped(aggregate, shared, around, body)


def _running(aggregate: Aggregate, window: Window, body: Body) -> Operand | None:
    """None unless running totals can answer it."""
    if not window.position:
        return None
    function, inner = aggregate.function, body.apart().add(window.members)
    limits = [body.value(each.limit) for each in window.bounds]
    if not (ordered := _in_one_order([inner.value(window.position), *limits], body)):
        return None
    (position, *limits), terms = ordered, [inner.value(each) for each in aggregate.terms]
    sides = {each.is_upper for each in window.bounds}
    is_position = aggregate.terms[0] == window.position and (position.kind in NUMBERS or not body.moments)
    value = position if is_position else terms[0]
    if (kind := result_kind(function, value)) is Kind.NOTHING:
        return NO_RESULT
    is_placed = inner.joins.determines([*aggregate.terms, *window.keys], window.position, position.sql)
    needs_position = function == "latest" or (function in ("min", "max") and len(sides) > 1)
    if not (is_position if needs_position else is_placed or len(sides) == 1):
        return None

    inner.checked(window.position)
    keys = [_in_one_column(body.value(each), inner.value(each), body.dialect) for each in window.keys]
    columns = {f"key {place}": own for place, (_, own) in enumerate(keys, 1)}
    if function == "latest":
        tuples = inner.select(_labelled({**columns, "position": position.sql})).distinct(copy=False)
    else:
        value = _passed_on(value, "value", columns, body.dialect) if function != "count" else value
        is_distinct = function in ("min", "max") or inner.joins.is_determined_by([*aggregate.terms, *window.keys])
        others = {} if is_distinct else {f"term {n}": exact(each, body.dialect) for n, each in enumerate(terms, 1)}
        tuples = inner.select(_labelled({**columns, **others, "position": position.sql}))
        if not is_distinct:
            tuples = _merged(tuples, "MIN" if True in sides else "MAX", position, body.dialect)
    position = Operand(tables.field("members", "position"), position.kind)
    rows = tables.all_rows(tables.step(tuples, "members"), "members").where(is_not(position.sql, exp.Null()))
    own_keys = [tables.field("members", f"key {place + 1}") for place in range(len(keys))]
    members = Members(rows, own_keys, position, value, body.moments)

    bounds = list(zip(window.bounds, limits, strict=True))
    lower, upper = (
        cut([(each.operator, x.sql) for each, x in bounds if each.is_upper == side], position.kind, body.dialect)
        for side in (False, True)
    )
    alias = body.alias("window")
    carried: dict[str, Sql] = {}
    bindings = {
        variable: _passed_on(each, f"{place} {variable[:20]}", carried, body.dialect, alias)
        for place, (variable, each) in enumerate(body.bindings.items(), 1)
    }
    questions = Questions(body.select(_labelled(carried)), [asked for asked, _ in keys], lower, upper)
    query = answered(function, aggregate.rank, questions, members, body.dialect)
    body.go_on_from(tables.step(query, function), alias, bindings)
    body.joins.conditions.append(tables.field(alias, "asks"))
    return _result(tables.field(alias, function), kind, value)


def _in_one_order(operands: list[Operand], body: Body) -> list[Operand] | None:
    """As numbers or as symbols, if that says how the first compares with each of the others."""
    kinds = {each.kind for each in operands}
    if kinds & NUMBERS and kinds <= {*NUMBERS, Kind.NULLABLE, Kind.TAGGED}:
        parts = [*map(number_part, operands)]
    elif kinds & SYMBOLS and kinds <= {*SYMBOLS, Kind.TAGGED}:
        parts = [in_time(symbol_part(each), body.moments) for each in operands]
    else:
        return None
    return [
        Operand(exact(each, body.dialect), Kind.REAL if each.kind is Kind.NULLABLE else each.kind) for each in parts
    ]


def _in_one_column(asked: Operand, own: Operand, dialect: Dialect) -> tuple[Sql, Sql]:
    """Equal just where the values are. A column of numbers would round a large integer beside fractions."""
    if asked.kind == own.kind or common_kind([asked.kind, own.kind]) is Kind.SYMBOL:
        return exact(asked, dialect), exact(own, dialect)
    return tagged(asked, dialect), tagged(own, dialect)


def _passed_on(
    value: Operand, label: str, columns: dict[str, Sql], dialect: Dialect, alias: str = "members"
) -> Operand:
    """The value as seen from outside a subquery, whose columns gain what it takes."""
    if value.value is not None or value.kind is Kind.NOTHING:
        return value
    columns[label] = value.sql
    parts = value.parts and (
        _passed_on(value.parts[0], f"{label} number", columns, dialect, alias),
        _passed_on(value.parts[1], f"{label} symbol", columns, dialect, alias),
    )
    return Operand(tables.field(alias, label), value.kind, parts=parts)


def _merged(tuples: exp.Select, function: str, position: Operand, dialect: Dialect) -> exp.Select:
    """A tuple that stands at several positions counts from the first that a window reaches."""
    others = [tables.field("tuples", each.alias_or_name) for each in tuples.expressions[:-1]]
    first = exp.func(function, in_order(tables.field("tuples", "position"), position.kind, dialect))
    merged = exp.Select(expressions=[*others, labelled(first, "position")]).from_(tables.aliased(tuples, "tuples"))
    return merged.group_by(*(each.copy() for each in others), copy=False)


def _labelled(columns: dict[str, Sql]) -> list[Sql]:
    return [labelled(sql, label) for label, sql in columns.items()]


def _grouped(aggregate: Aggregate, shared: list[Variable], around: Sequence[Literal], body: Body) -> Operand:
    """Grouped once and joined where that can be, since a subquery for each row is slow without an index."""
    function, terms = aggregate.function, aggregate.terms
    givers = _givers(shared, aggregate, around, body)
    inner = (body.inner() if givers is None else body.apart()).add([*(givers or ()), *aggregate.body])
    values = [inner.value(each) for each in terms]
    if (kind := result_kind(function, values[0])) is Kind.NOTHING:
        return NO_RESULT
    if function != "count":
        inner.checked(terms[0])
    keys = {} if givers is None else {f"key {n}": inner.value(each) for n, each in enumerate(shared, 1)}
    is_distinct = inner.joins.is_determined_by([*terms, *(map(Variable, body.bindings) if givers is None else shared)])
    query = aggregated(
        aggregate, values, keys, inner.select, body.dialect, is_distinct=is_distinct, moments=inner.moments
    )
    if givers is None:
        if body.dialect == "spark":
            refuse_deep_correlation(query)
        return _result(exp.Subquery(this=query), kind, values[0])
    alias = body.alias("grouped")
    outside = (Operand(tables.field(alias, label), key.kind) for label, key in keys.items())
    on = (compared(key, "=", body.value(each), body.dialect) for key, each in zip(outside, shared, strict=True))
    groups = tables.aliased(tables.step(query, "groups"), alias)
    body.joins.optional.append(exp.Join(this=groups, side="LEFT", on=all_of(on)))
    return _result(tables.field(alias, function), kind, values[0])


def _givers(shared: list[Variable], aggregate: Aggregate, around: Sequence[Literal], body: Body) -> list[Atom] | None:
    """The atoms of tables that the aggregate's body needs to stand alone. None if there are no such."""
    if body.is_correlated or not shared or not body.joins.sources:
        return None
    unbound = set(shared).difference(variables(*(each for each in aggregate.body if body.is_joined(each))))
    givers = [each for each in around if body.is_joined(each) and unbound.intersection(variables(each))]
    if body.dialect != "spark":  # which has few kinds of correlated subquery, and no recursive CTE to name twice
        givers = [each for each in givers if not isinstance(body.places(each.predicate), Stored)]
    return None if unbound.difference(variables(*givers)) else givers


def _result(total: Sql, kind: Holds, value: Operand) -> Operand:
    is_whole = kind is Kind.TAGGED and has_only_whole_numbers(value)
    return with_whole_numbers(Operand(total, kind)) if is_whole else Operand(total, kind)
