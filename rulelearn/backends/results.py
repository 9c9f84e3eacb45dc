"""Answers that stay in the engine until they are read."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from sqlglot import exp

from rulelearn.backends.answers import decoded, in_order, marked, overflow_in
from rulelearn.backends.connection import Connection
from rulelearn.core.dictionary import Dictionary
from rulelearn.knowledge.answers import Answers, as_array
from rulelearn.sql.operands import Holds, Kind, Operand, Sql, labelled, symbol_part
from rulelearn.sql.rules import NO_ARGUMENTS
from rulelearn.sql.tables import Stored, aliased
from rulelearn.sql.terms import without_mark
from rulelearn.values import Value


def kept(connection: Connection, query: exp.Query) -> Stored:
    """A query of the driver's as a temporary table, which outlives those that it read."""
    kinds: tuple[Holds, ...] = query.meta["kinds"]
    with overflow_in("the goal"):
        return Stored(connection.store(query), tuple(query.named_selects[: len(kinds)]), kinds)


def selected(operands: list[Operand], labels: tuple[str, ...]) -> exp.Select:
    """A query with no source yet, whose rows can be decoded."""
    columns = [labelled(each.sql, label) for each, label in zip(operands, labels, strict=True)]
    query = exp.Select(expressions=columns or [labelled(exp.true(), NO_ARGUMENTS)])
    return marked(query, [each.kind for each in operands])


@dataclass(repr=False, eq=False)
class StoredAnswers(Answers):
    connection: Callable[[], Connection]
    """Fails once the knowledge base is closed."""
    columns: tuple[str, ...]
    table: Stored
    """Columns beyond those that are shown go first, and only give the order."""
    terms: Mapping[Value, Value] = field(default_factory=dict)
    """Each term by the text that stands for it in the engine."""

    def __len__(self) -> int:
        return self._size

    @property
    def may_hold_terms(self) -> bool:
        return bool(self.terms)

    def rows(self) -> Iterator[tuple[Value, ...]]:
        query = self._sorted_query(self.table.columns[self._hidden :])
        rows = decoded(query, self.connection().rows(query))
        yield from (tuple(self.terms.get(each, each) for each in row) for row in rows) if self.terms else rows

    def write(self, path: Path) -> None:
        """The engine writes the file itself."""
        is_clear = len({each.casefold() for each in self.columns}) == len(self.columns)
        query = self._sorted_query(self.columns if is_clear else self.table.columns[self._hidden :])
        for column, kind in zip(query.expressions, query.meta["kinds"], strict=False):
            cell = _without_tag(column.unalias()) if kind is Kind.TAGGED else column.unalias()
            if kind is Kind.TAGGED or (self.terms and kind is Kind.SYMBOL):
                column.replace(labelled(without_mark(cell) if self.terms else cell, column.alias_or_name))
        self.connection().write(query, path)

    @cached_property
    def _size(self) -> int:
        return self.connection().count(self.table.name)

    @property
    def _hidden(self) -> int:
        return len(self.table.columns) - len(self.columns)

    def _sorted_query(self, labels: tuple[str, ...]) -> exp.Select:
        operands = self.table.operands("kept")
        query = selected(operands[self._hidden :], labels).from_(aliased(self.table.name, "kept"), copy=False)
        return query.order_by(*in_order(operands), copy=False) if operands else query

    def _arrays(self) -> dict[str, NDArray[Any]]:
        dictionary, rows = Dictionary(), list(self)
        cells = ([row[place] for row in rows] for place in range(len(self.columns)))
        arrays = (as_array(dictionary.encode_all(each), dictionary) for each in cells)
        return dict(zip(self.columns, arrays, strict=True))


def _without_tag(cell: Sql) -> Sql:
    return exp.Coalesce(this=symbol_part(Operand(cell, Kind.TAGGED)).sql, expressions=[cell.copy()])
