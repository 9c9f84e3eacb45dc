"""A table whose rows stay in the engine. Whatever is asked about its cells is answered by a query."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import count
from typing import Any, overload

import numpy as np
from sqlglot import exp

from rulelearn.backends import answers
from rulelearn.backends.table_columns import ScannedColumn, TypedColumn
from rulelearn.backends.table_profiles import ColumnProfile
from rulelearn.backends.table_scans import Scan
from rulelearn.errors import Origin, SourceError
from rulelearn.sources.cells import NUMERIC, Cells
from rulelearn.sources.clues import Clues, settled_notations
from rulelearn.sources.table import Column, Table
from rulelearn.sources.totals import FEWEST_ROWS, are_totals, is_labelled_total
from rulelearn.sql import operands
from rulelearn.sql.operands import NUMBERS, Holds, Kind, Operand, Sql, fill, labelled
from rulelearn.sql.tables import ViewedTable, row_label, view_columns
from rulelearn.sql.whole_numbers import is_large
from rulelearn.values import Number, Value

_FEW = 10_000
_SERIALS = count(1)
_TYPES: dict[Holds, tuple[type, ...]] = {
    Kind.INTEGER: (int,),
    Kind.REAL: (int, float),
    Kind.DATE: (str,),
    Kind.SYMBOL: (str,),
    Kind.TAGGED: (int, float, str),
}


@dataclass(frozen=True, eq=False, kw_only=True)
class EngineTable(ViewedTable):
    scan: Scan = field(repr=False)

    total_line = None

    def __len__(self) -> int:
        return self.scan.size(keeps_empty=not self._key_candidates)

    def cells(self, column: Column) -> "EngineCells":
        if column not in self._cells:
            self._cells[column] = self._with_compact_dates(
                column, lambda clues: EngineCells(self.scan, self._typed_column(column, clues), len(self))
            )
        return self._cells[column]

    def kinds(self, column: Column) -> tuple[Kind | None, Kind | None]:
        value = self.cells(column).typed.value
        kinds = [each.kind for each in value.parts or (value,) if isinstance(each.kind, Kind)]
        return kinds[0] if kinds[0] in NUMBERS else None, None if kinds[-1] in NUMBERS else kinds[-1]

    def has_large_integers(self, column: Column) -> bool:
        return self.cells(column).has_large_integers

    def without_totals(self) -> "EngineTable":
        """A table of the catalog has no order, and so no last row."""
        texts = [each.sql for each in self.scan.fields if each.form]
        if self.title or not texts or len(self) < FEWEST_ROWS:
            return self
        if not is_labelled_total(filter(None, self.scan.last_row(*texts))):
            return self
        pairs = [pair for each in self.columns if (pair := self._total_and_sum(each))]
        return replace(self, scan=self.scan.without_last_row()) if are_totals(pairs, len(self) - 1) else self

    def counts_up(self, column: Column) -> bool:
        """In some order, since a catalog keeps none."""
        cells = self.cells(column)
        if not cells.is_integral or len(cells.values) < len(self):
            return False
        return int(cells.values[-1]) - int(cells.values[0]) == len(self) - 1

    def glimpse(self, column: Column) -> Cells:
        return self.cells(column)

    def count_distinct(self, columns: Sequence[Column]) -> int:
        rows = self._filled([self.cells(each).typed.value.sql for each in columns]).distinct()
        return int(self.scan.ask(exp.select("COUNT(*)").from_(rows.subquery("each_once")))[0][0])

    def first_repeat(self, columns: Sequence[Column]) -> None:
        return None

    def count_matches(self, columns: Sequence[Column], parent: Table, key: Sequence[Column]) -> tuple[int, int]:
        assert isinstance(parent, EngineTable)
        pairs = [(self.cells(a).typed.value, parent.cells(b).typed.value) for a, b in zip(columns, key, strict=True)]
        mine, its = zip(*(self._comparable(*each) for each in pairs), strict=True)
        same = " AND ".join(f"mine.x{place} = its.x{place}" for place in range(len(pairs)))
        counts = exp.select("COUNT(its.x0)", "COUNT(*)").from_(self._filled(mine).subquery("mine"))
        keys = parent._filled(its).distinct().subquery("its")
        [(found, filled)] = self.scan.ask(counts.join(keys, on=same, join_type="left"))
        return int(found), int(filled)

    def _comparable(self, one: Operand, other: Operand) -> tuple[Sql, Sql]:
        if one.kind == other.kind or {one.kind, other.kind} <= NUMBERS:
            return one.sql, other.sql
        return operands.tagged(one, self.scan.connection.dialect), operands.tagged(other, self.scan.connection.dialect)

    def _filled(self, cells: Sequence[Sql]) -> exp.Select:
        """The rows in which none of the cells is empty, as the columns x0, x1 and so on."""
        names = [f"x{place}" for place in range(len(cells))]
        rows = self.scan.select(*map(labelled, cells, names)).subquery("cells")
        return exp.select(*names).from_(rows).where(*(f"{each} IS NOT NULL" for each in names))

    def check(self) -> None:
        _ = self.key

    @cached_property
    def view(self) -> str:
        columns = [sql for each in self.columns for sql in view_columns(self, each, self.cells(each).typed.value)]
        if self.key:
            rows = self.scan.keyed_rows(columns)
        else:
            rows = self.scan.numbered_rows(columns, row_label(self), keeps_empty=not self._key_candidates)
        self.scan.connection.view(name := f"rulelearn_table_{next(_SERIALS)}", rows)
        return name

    @cached_property
    def keys(self) -> Cells:
        return self.cells(self.key) if self.key else RowNumbers(len(self))

    @cached_property
    def _cells(self) -> dict[Column, "EngineCells"]:
        return {}

    @cached_property
    def _settled_notations(self) -> set[str]:
        fields = (self.scan.fields[each.position] for each in self.columns if each.declared_kind != "nominal")
        return settled_notations(
            (ColumnProfile(self.scan, each.sql).counts for each in fields if each.form), self.missing
        )

    def _typed_column(self, column: Column, clues: Clues | None = None) -> TypedColumn:
        field = self.scan.fields[column.position]
        return ScannedColumn(self.scan, field, column.header, clues or self.clues(column), self.source).typed()

    def _total_and_sum(self, column: Column) -> tuple[Number, float] | None:
        """The last row's number and the sum of those above it, whatever an option or a model makes of the column."""
        try:
            with warnings.catch_warnings(action="ignore"):
                value = operands.number_part(
                    self._typed_column(Column(column.header, column.name, column.position)).value
                )
        except SourceError:
            return None
        if value.kind not in NUMBERS or (last := self.scan.last_row(value.sql)[0]) is None:
            return None
        [(total,)] = self.scan.ask(self.scan.select(fill("SUM(CAST(:x AS DOUBLE))", x=value.sql)))
        return float(last), total - last

    def _key_fault(self, column: Column) -> SourceError | None:
        cells = self.cells(column)
        if empty := len(self) - cells.typed.filled:
            return SourceError(f"the key {column.header} is empty in {empty:,} of the rows", Origin(self.source))
        if len(cells.values) < len(self):
            return SourceError(
                f"the key {column.header} repeats {cells.values.first_repeated()!r}", Origin(self.source)
            )
        return None


class RowNumbers(Cells):
    def __init__(self, size: int) -> None:
        self.notation, self.filled, self.is_integral = NUMERIC, np.broadcast_to(True, size), True

    @property
    def values(self) -> Sequence[Value]:
        return range(1, len(self) + 1)


class EngineCells(Cells):
    """There is no array of the rows: `filled` has a mark for all filled cells, and one for all empty ones."""

    def __init__(self, scan: Scan, typed: TypedColumn, size: int) -> None:
        self.typed, self._scan, self._size = typed, scan, size
        self.notation = typed.notation
        self.is_integral = typed.value.kind is Kind.INTEGER
        self.filled = np.array([True, False])[[typed.filled > 0, typed.filled < size]]

    def __len__(self) -> int:
        return self._size

    @cached_property
    def values(self) -> "DistinctValues":
        return DistinctValues(self._scan, self.typed.value)

    @property
    def some_value(self) -> Value | None:
        return self.values.least()

    @cached_property
    def has_large_integers(self) -> bool:
        number = operands.number_part(self.typed.value)
        return number.kind is Kind.INTEGER and self._scan.has_row(is_large(number.sql))

    def count_known(self, values: Sequence[Value]) -> int:
        return self.values.count_among(values)

    def repeats(self, other: Cells) -> bool:
        assert isinstance(other, EngineCells)
        mine, its = (operands.tagged(each.typed.value, self._scan.connection.dialect) for each in (self, other))
        [(same,)] = self._scan.ask(self._scan.select(fill("COUNT(CASE WHEN :a = :b THEN 1 END)", a=mine, b=its)))
        return bool(2 * same > len(self))


class DistinctValues(Sequence[Value]):
    """In the order of `sort_key`. Only those that are asked for leave the engine."""

    def __init__(self, scan: Scan, value: Operand) -> None:
        self._scan, self._x = scan, Operand(exp.column("x"), value.kind)
        self._cells = scan.select(labelled(value.sql, "x")).subquery("cells")
        self._slice = cache(self._fetch)

    def __len__(self) -> int:
        return self._size

    @cached_property
    def _size(self) -> int:
        return int(self._scan.ask(exp.select("COUNT(*)").from_(self._distinct().subquery("each_once")))[0][0])

    @cached_property
    def _few(self) -> frozenset[Value] | None:
        """All of them, where that is cheaper than a query for each question."""
        return frozenset(self[:]) if len(self) <= _FEW else None

    def __iter__(self) -> Iterator[Value]:
        return (
            answers.value(each, self._x.kind) for (each,) in self._scan.connection.rows(self._sorted(self._distinct()))
        )

    def __contains__(self, value: Any) -> bool:
        return self.count_among([value]) > 0

    @overload
    def __getitem__(self, index: int) -> Value: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Value]: ...
    def __getitem__(self, index: int | slice) -> Value | Sequence[Value]:
        if not isinstance(index, slice):
            index = range(len(self))[index]
            return self[index : index + 1][0]
        return self._slice(*index.indices(len(self)))

    def _fetch(self, first: int, end: int, step: int) -> Sequence[Value]:
        place = (
            exp.Window(this=exp.RowNumber(), order=exp.Order(expressions=answers.in_order([self._x])), over="OVER") - 1
        )
        placed = exp.select("x", place.as_("place")).from_(self._distinct().subquery("each_once")).subquery("placed")
        chosen = (
            exp.select("x")
            .from_(placed)
            .where(f"place >= {first} AND place < {end} AND place % {step} = {first % step}")
        )
        return [answers.value(each, self._x.kind) for (each,) in self._scan.ask(chosen.order_by("place"))]

    def count_among(self, values: Sequence[Value]) -> int:
        if self._few is not None:
            return len(self._few.intersection(values))
        kind, dialect = self._x.kind, self._scan.connection.dialect
        constants = [operands.constant(each) for each in values if isinstance(each, _TYPES[kind])]
        if not constants:
            return 0
        is_wanted = self._x.sql.isin(*(operands.converted(each, kind, dialect) for each in constants))
        return int(self._scan.ask(exp.select("COUNT(DISTINCT x)").from_(self._cells).where(is_wanted))[0][0])

    def least(self) -> Value | None:
        [(least,)] = self._scan.ask(exp.select("MIN(x)").from_(self._cells))
        return None if least is None else answers.value(least, self._x.kind)

    def first_repeated(self) -> Value:
        [(first,)] = self._scan.ask(self._sorted(self._distinct().having("COUNT(*) > 1")).limit(1))
        return answers.value(first, self._x.kind)

    def _distinct(self) -> exp.Select:
        return exp.select("x").from_(self._cells).where("x IS NOT NULL").group_by("x")

    def _sorted(self, values: exp.Select) -> exp.Select:
        return values.order_by(*answers.in_order([self._x]))
