"""An engine's cells as the constants of the language."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from sqlglot import exp

from rulelearn.backends.connection import EngineError
from rulelearn.errors import EvaluationError
from rulelearn.sources.catalog import NULL
from rulelearn.sql.operands import TAG, Holds, Kind, Operand, Sql, number_part
from rulelearn.values import Value, canonical

_OVERFLOW = re.compile(r"Overflow (in|on) |_OVERFLOW\]|INT128 .* out of range")


def marked(query: exp.Select, kinds: Sequence[Holds]) -> exp.Select:
    """The query and its copies remember what their columns hold."""
    query.meta["kinds"] = tuple(kinds)
    return query


def decoded(query: exp.Query, rows: Iterable[Sequence[Any]]) -> Iterator[tuple[Value, ...]]:
    readers = [_tagged_value if kind is Kind.TAGGED else _plain_value for kind in query.meta["kinds"]]
    with overflow_in("the goal"):
        for row in rows:
            yield tuple([read(cell) for read, cell in zip(readers, row, strict=False)])  # no terms still take a column


def value(cell: Any, kind: Holds) -> Value:
    return _tagged_value(cell) if kind is Kind.TAGGED else _plain_value(cell)


def in_order(operands: Iterable[Operand]) -> list[Sql]:
    """The terms of an ORDER BY that sorts as the embedded engine does: numbers first, then symbols."""
    terms: list[Sql] = []
    for each in operands:
        terms += [number_part(each).sql, each.sql] if each.kind is Kind.TAGGED else [each.sql]
    return [exp.Ordered(this=each.copy(), nulls_first=False) for each in terms]


@contextmanager
def overflow_in(subject: str) -> Iterator[None]:
    """Engines word an overflow in many ways, and give infinity for that of a float."""
    try:
        yield
    except (OverflowError, EngineError) as error:
        if isinstance(error, EngineError) and not _OVERFLOW.search(error.message):
            raise
        message = f"overflow in {subject}: a number is too large"
        raise EvaluationError(message, hint="integers are exact to 64 bits") from None


def _plain_value(cell: Value | None) -> Value:
    return NULL if cell is None else canonical(cell) if isinstance(cell, float) else cell


def _tagged_value(cell: str) -> Value:
    if cell.startswith(TAG):
        return cell.removeprefix(TAG)
    return int(cell) if cell.removeprefix("-").isdigit() else canonical(float(cell))
