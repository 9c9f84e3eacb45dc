"""An aggregate as a query. It ranges over distinct tuples, where SQL's range over rows."""

from collections.abc import Callable, Sequence

from sqlglot import exp

from rulelearn.export.sql import tables
from rulelearn.export.sql.arithmetic import in_order, mixture
from rulelearn.export.sql.operands import (
    SYMBOLS,
    Dialect,
    Holds,
    InexpressibleError,
    Kind,
    Operand,
    RowOf,
    Sql,
    cast,
    exact,
    fill,
    labelled,
    number_part,
    symbol_part,
    tagged,
)

_FUNCTIONS = {"count": "COUNT(*)", "sum": "SUM(:v)", "mean": "AVG(:v)", "min": "MIN(:v)", "max": "MAX(:v)"}


def result_kind(function: str, kind: Holds) -> Holds:
    if function == "count":
        return Kind.INTEGER
    if isinstance(kind, RowOf):
        raise kind.refusal()
    if kind is Kind.MIXED:
        raise mixture(f"take the {function} of")
    if kind is Kind.NOTHING or (kind in SYMBOLS and function in ("sum", "mean")):
        return Kind.NOTHING
    is_real = kind is Kind.GAPPED or function == "mean" or (kind is Kind.TAGGED and function == "sum")
    return Kind.REAL if is_real else kind


def aggregated(
    function: str,
    terms: Sequence[Operand],
    keys: dict[str, Operand],
    select: Callable[[list[Sql]], exp.Select],
    dialect: Dialect,
    *,
    is_distinct: bool,
) -> exp.Select:
    """A column for each key, and one named after the function.

    `select` gives the query of the aggregate's body. If it `is_distinct`, no two of its rows have one tuple.
    """
    values = {label: exact(each, dialect) for label, each in keys.items()}
    first = exact(terms[0], dialect)

    def columns(groups: dict[str, Sql], value: Sql) -> list[Sql]:
        total = _total(function, Operand(value, terms[0].kind), dialect)
        return [*(labelled(sql, label) for label, sql in groups.items()), labelled(total, function) if keys else total]

    query = select(columns(values, first))
    own = {each.alias for each in query.find_all(exp.Table, exp.Subquery)}
    # SQL gives an aggregate of outer columns to the outer query, and takes a constant in GROUP BY for a position.
    is_own = function == "count" or {each.table in own for each in first.find_all(exp.Column)} == {True}
    has_plain_keys = all(isinstance(each, exp.Column) for each in values.values())
    must_merge = not is_distinct and function not in ("min", "max")
    if must_merge or not (is_own and has_plain_keys):
        listed = terms if must_merge else terms[:1]
        members = {**values, **{f"term {place}": exact(each, dialect) for place, each in enumerate(listed, 1)}}
        tuples = select([labelled(sql, label) for label, sql in members.items()]).distinct(distinct=must_merge)
        values = {label: tables.field("tuples", label) for label in keys}
        query = exp.Select(expressions=columns(values, tables.field("tuples", "term 1")))
        query.from_(tables.aliased(tuples, "tuples"), copy=False)
    return query.group_by(*(each.copy() for each in values.values()), copy=False) if keys else query


def refuse_deep_correlation(query: exp.Select) -> None:
    """In Spark, a subquery sees the query around it, and none further out."""
    own = {each.alias for each in query.find_all(exp.Table, exp.Subquery)}
    if any(column.table not in own for test in query.find_all(exp.Exists) for column in test.find_all(exp.Column)):
        message = "Spark cannot take a calculated value into a `not` inside an aggregate"
        raise InexpressibleError(message, hint="calculate it in a rule of its own")


def _total(function: str, value: Operand, dialect: Dialect) -> Sql:
    """Symbols among numbers are left out."""
    if value.kind is Kind.TAGGED and function in ("min", "max"):
        parts = (number_part(value), symbol_part(value))
        number, symbol = (tagged(Operand(_total(function, each, dialect), each.kind), dialect) for each in parts)
        return fill("COALESCE(:number, :symbol)", number=number, symbol=symbol)
    value = number_part(value)
    sql = cast(value.sql, "DOUBLE") if function == "mean" else in_order(value.sql, value.kind, dialect)
    return fill(_FUNCTIONS[function], v=sql)
