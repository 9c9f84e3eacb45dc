"""A table whose columns come with their types, so that no cell is parsed from text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial

import numpy as np

from rulelearn.errors import Origin, SourceError
from rulelearn.sources.arrays import Array, Labels, UnsupportedTypeError
from rulelearn.sources.cells import Cells
from rulelearn.sources.delimited import named_columns
from rulelearn.sources.table import Column, Table
from rulelearn.sources.text import Grid, Positions

UTC = "+00:00"


@dataclass(frozen=True, eq=False, kw_only=True)
class TypedTable(Table):
    read_array: Callable[[int], Array] = field(repr=False)
    """Gives all of the column at a position, with its empty rows."""

    @classmethod
    def of(
        cls, name: str, origin: Origin, headers: list[str], lines: Positions, read_array: Callable[[int], Array]
    ) -> "TypedTable":
        if not headers:
            raise SourceError("this table has no columns", origin)
        outline = cache(partial(_outline, lines, len(headers), read_array))
        return cls(name, origin.source, named_columns(headers, origin), outline, read_array=read_array)

    def cells(self, column: Column) -> Cells:
        if column not in self._typed:

            def not_a_number(row: int, text: str) -> SourceError:
                message = f"column {column.header} must hold numbers, but has {text[:40]!r}"
                return SourceError(message, self.origin(row), "if that marks a missing value, say so with --missing")

            array = self.read_array(column.position)[self._rows]
            if isinstance(array, Labels) and (form := self.date_format or column.habit.date_format):
                array = array.with_iso_dates(form)
            self._typed[column] = array.cells(column.declared_kind, self.missing, not_a_number)
        return self._typed[column]

    @cached_property
    def _rows(self) -> slice | Positions:
        """The places of this table's rows in the arrays."""
        all_lines = self.read_grid().lines
        return slice(None) if np.array_equal(all_lines, self.lines) else all_lines.searchsorted(self.lines)


def typed_table(name: str, source: str, columns: Sequence[tuple[str, Callable[[], Array]]]) -> Table:
    """Reads each column now. The rows have no lines, so their numbers stand for those."""
    arrays = []
    for header, read in columns:
        try:
            arrays.append(read())
        except UnsupportedTypeError as error:
            message = f"column {header} holds {error}, but a cell is one number, text, date or truth value"
            raise SourceError(message, Origin(source), "drop the column or convert it") from None
    lines = np.arange(1, len(arrays[0].filled) + 1 if arrays else 1)
    return TypedTable.of(name, Origin(source), [header for header, _ in columns], lines, arrays.__getitem__)


def _outline(lines: Positions, width: int, read_array: Callable[[int], Array]) -> Grid:
    """One column with an `x` for each row that holds anything: enough for the rules on empty rows to apply."""
    is_filled = np.zeros(len(lines), bool)
    for position in range(width):
        if not is_filled.all():
            is_filled |= read_array(position).filled
    return Grid(b"x\n", np.stack([np.full(len(lines), -1, np.int8), is_filled.astype(np.int8)]), lines)
