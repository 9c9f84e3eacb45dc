"""An aggregate as a subquery. It ranges over distinct tuples, where SQL's range over rows."""

from collections.abc import Callable, Sequence

from sqlglot import exp

from rulelearn.export.sql import tables
from rulelearn.export.sql.arithmetic import in_order, mixture
from rulelearn.export.sql.operands import (
    NO_RESULT,
    SYMBOLS,
    Dialect,
    Kind,
    Operand,
    RowOf,
    Sql,
    cast,
    exact,
    fill,
    name,
)

_FUNCTIONS = {"count": "COUNT(*)", "sum": "COALESCE(SUM(:v), 0)", "mean": "AVG(:v)", "min": "MIN(:v)", "max": "MAX(:v)"}


def aggregated(
    function: str,
    terms: Sequence[Operand],
    select: Callable[[list[Sql]], exp.Select],
    dialect: Dialect,
    *,
    is_distinct: bool,
) -> Operand:
    """`select` gives the query of the aggregate's body. If it `is_distinct`, no two of its rows have one tuple."""
    kind = terms[0].kind
    if function == "count":
        kind = Kind.INTEGER
    elif isinstance(kind, RowOf):
        raise kind.refusal()
    elif kind is Kind.MIXED:
        raise mixture(f"take the {function} of")
    elif kind is Kind.NOTHING or (kind in SYMBOLS and function in ("sum", "mean")):
        return Operand(exp.Literal.number(0), Kind.INTEGER) if function == "sum" else NO_RESULT
    elif kind is Kind.GAPPED or function == "mean":
        kind = Kind.REAL

    def over(value: Sql) -> Sql:
        value = cast(value, "DOUBLE") if function == "mean" else value
        return fill(_FUNCTIONS[function], v=in_order(value, kind, dialect))

    first = exact(terms[0], dialect)
    query = select([over(first)])
    own = {each.alias for each in query.find_all(exp.Table, exp.Subquery)}
    is_own = function == "count" or {each.table in own for each in first.find_all(exp.Column)} == {True}
    if not (is_distinct and is_own):  # SQL gives an aggregate of outer columns to the outer query
        columns: list[Sql] = [
            exp.Alias(this=exact(each, dialect).copy(), alias=name(f"term{place}"))
            for place, each in enumerate(terms, 1)
        ]
        members = tables.aliased(select(columns).distinct(copy=False), "tuples")
        query = exp.Select(expressions=[over(tables.field("tuples", "term1"))]).from_(members, copy=False)
    return Operand(exp.Subquery(this=query), kind)
