"""An aggregate as a query. It ranges over distinct tuples, where SQL's range over rows."""

from collections.abc import Callable, Sequence, Set

from sqlglot import exp

from rulelearn.language.syntax import Aggregate
from rulelearn.sql import tables
from rulelearn.sql.arithmetic import in_order, mixture
from rulelearn.sql.moments import in_time, respelt, sortable
from rulelearn.sql.operands import (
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

_FUNCTIONS = {"count": "COUNT(*)", "sum": "SUM(:v)", "mean": "AVG(:v)"}
_EXTREMES = {"min": "MIN(:v)", "max": "MAX(:v)", "latest": "MIN(:v)"}


def result_kind(function: str, value: Operand) -> Holds:
    kind = value.kind
    if function == "count":
        return Kind.INTEGER
    if isinstance(kind, RowOf):
        raise kind.refusal()
    if kind is Kind.MIXED:
        raise mixture(f"take the {function} of")
    if kind is Kind.NOTHING or (kind in SYMBOLS and function in ("sum", "mean")):
        return Kind.NOTHING
    if kind is Kind.NULLABLE or function == "mean":
        return Kind.REAL
    return number_part(value).kind if function == "sum" else kind


def aggregated(
    aggregate: Aggregate,
    terms: Sequence[Operand],
    keys: dict[str, Operand],
    select: Callable[[list[Sql]], exp.Select],
    dialect: Dialect,
    *,
    is_distinct: bool,
    moments: Set[str],
) -> exp.Select:
    """A column for each key, and one named after the function.

    `select` gives the query of the aggregate's body. If it `is_distinct`, no two of its rows have one tuple.
    `moments` are those that it may meet in a spelling of the program's own.
    """
    function = aggregate.function
    values = {label: exact(each, dialect) for label, each in keys.items()}
    parts = parts_of(function, terms[0], dialect)

    def columns(groups: dict[str, Sql], parts: Sequence[Operand]) -> list[Sql]:
        total = _total(function, parts, moments, dialect)
        return [*(labelled(sql, label) for label, sql in groups.items()), labelled(total, function) if keys else total]

    query = select(columns(values, parts))
    own = {each.alias for each in query.find_all(exp.Table, exp.Subquery)}
    # SQL gives an aggregate of outer columns to the outer query, and takes a constant in GROUP BY for a position.
    is_own = function == "count" or all(
        {x.table in own for x in each.sql.find_all(exp.Column)} == {True} for each in parts
    )
    has_plain_keys = all(isinstance(each, exp.Column) for each in values.values())
    must_merge = not is_distinct and function not in _EXTREMES
    if must_merge or function == "latest" or not (is_own and has_plain_keys):
        listed = [*parts, *(each for each in terms if must_merge and exact(each, dialect) != parts[0].sql)]
        members = {**values, **{f"term {place}": exact(each, dialect) for place, each in enumerate(listed, 1)}}
        tuples = select([labelled(sql, label) for label, sql in members.items()]).distinct(distinct=must_merge)
        values = {label: tables.field("tuples", label) for label in keys}
        parts = [Operand(tables.field("tuples", f"term {place}"), each.kind) for place, each in enumerate(parts, 1)]
        if function == "latest":
            tuples = _latest(tuples, aggregate.rank, list(values.values()), parts, moments, dialect)
        query = exp.Select(expressions=columns(values, parts))
        query.from_(tables.aliased(tuples, "tuples"), copy=False)
    return query.group_by(*(each.copy() for each in values.values()), copy=False) if keys else query


def refuse_deep_correlation(query: exp.Select) -> None:
    """In Spark, a subquery sees the query around it, and none further out."""
    own = {each.alias for each in query.find_all(exp.Table, exp.Subquery)}
    if any(column.table not in own for test in query.find_all(exp.Exists) for column in test.find_all(exp.Column)):
        message = "Spark cannot take a calculated value into a `not` inside an aggregate"
        raise InexpressibleError(message, hint="calculate it in a rule of its own")


def parts_of(function: str, value: Operand, dialect: Dialect) -> list[Operand]:
    """What is aggregated. Symbols among numbers count only for `min` and `max`, in a group with no number."""
    if value.kind is not Kind.TAGGED or function == "count":
        return [Operand(exact(value, dialect), value.kind)]
    return [number_part(value), *([symbol_part(value)] if function in _EXTREMES else [])]


def extreme(function: str, parts: Sequence[Operand], moments: Set[str], dialect: Dialect) -> Sql:
    if len(parts) > 1:
        number, symbol = (tagged(Operand(extreme(function, [x], moments, dialect), x.kind), dialect) for x in parts)
        return fill("COALESCE(:number, :symbol)", number=number, symbol=symbol)
    sql, kind, texts = parts[0].sql, parts[0].kind, sortable(moments)
    found = fill(_EXTREMES[function], v=in_order(respelt(sql, kind, texts), kind, dialect))
    return respelt(found, kind, {text: moment for moment, text in texts.items()})


def _total(function: str, parts: Sequence[Operand], moments: Set[str], dialect: Dialect) -> Sql:
    if function in _EXTREMES:
        return extreme(function, parts, moments, dialect)
    return fill(_FUNCTIONS[function], v=cast(parts[0].sql, "DOUBLE") if function == "mean" else parts[0].sql)


def _latest(
    tuples: exp.Select, rank: int, keys: Sequence[Sql], parts: Sequence[Operand], moments: Set[str], dialect: Dialect
) -> exp.Select:
    """The tuples with the greatest values of their group. Its symbols come after its numbers, and empty cells last."""
    values = (in_order(in_time(each, moments).sql, each.kind, dialect) for each in parts)
    order = exp.Order(expressions=[exp.Ordered(this=each, desc=True, nulls_first=False) for each in values])
    place = exp.Window(this=exp.DenseRank(), partition_by=[each.copy() for each in keys], order=order, over="OVER")
    ranked = tables.all_rows(tuples, "tuples").select(labelled(place, "place"), copy=False)
    return tables.all_rows(ranked, "ranked").where(fill(f":x <= {rank}", x=tables.field("ranked", "place")), copy=False)
