"""A table whose columns come as arrays, with their types."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial

import numpy as np

from rulelearn.errors import Origin, SourceError
from rulelearn.sources.arrays import Array, UnsupportedTypeError
from rulelearn.sources.cells import Cells
from rulelearn.sources.clues import Clues, Form
from rulelearn.sources.delimited import named_columns
from rulelearn.sources.table import Column, Table
from rulelearn.sources.text import Grid, Positions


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

    @property
    def _form(self) -> Form:
        return "written"

    def _read(self, column: Column, grid: Grid, clues: Clues) -> Cells:
        return self._array(column.position, grid.lines).cells(column.header, clues, self._origins(grid))

    def _texts(self, position: int, grid: Grid) -> list[str]:
        return self._array(position, grid.lines).texts()

    def _array(self, position: int, lines: Positions) -> Array:
        all_lines = self.read_grid().lines
        return self.read_array(position)[
            slice(None) if np.array_equal(all_lines, lines) else all_lines.searchsorted(lines)
        ]


def typed_table(name: str, source: str, columns: Sequence[tuple[str, Callable[[], Array]]]) -> Table:
    """Reads each column now. The rows have no lines, so their numbers stand for those."""
    arrays = []
    for header, read in columns:
        try:
            arrays.append(read())
        except UnsupportedTypeError as error:
            raise unsupported_type(header, str(error), Origin(source)) from None
    lines = np.arange(1, len(arrays[0].filled) + 1 if arrays else 1)
    return TypedTable.of(name, Origin(source), [header for header, _ in columns], lines, arrays.__getitem__)


def unsupported_type(header: str, kind: str, origin: Origin) -> SourceError:
    message = f"column {header} holds {kind}, but a cell is one number, text, date or truth value"
    return SourceError(message, origin, "drop the column or convert it")


def _outline(lines: Positions, width: int, read_array: Callable[[int], Array]) -> Grid:
    """One column with an `x` for each row that holds anything: enough for the rules on empty rows to apply."""
    is_filled = np.zeros(len(lines), bool)
    for position in range(width):
        if not is_filled.all():
            is_filled |= read_array(position).filled
    return Grid(b"x\n", np.stack([np.full(len(lines), -1, np.int8), is_filled.astype(np.int8)]), lines)
