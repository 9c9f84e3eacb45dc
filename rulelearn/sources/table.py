"""A table: a schema, and rows that are split and typed when they are first needed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from rulelearn.core.dictionary import Codes, Dictionary
from rulelearn.errors import Origin, SourceError, warn
from rulelearn.language.words import snake_case
from rulelearn.sources.cells import EMPTY, Cells, Kind, NumberCells
from rulelearn.sources.names import key_names
from rulelearn.sources.notation import ColumnReader, Notation, settled_notations
from rulelearn.sources.text import Grid, Positions

_SAMPLE_ROWS = 1000
_TOTALS = ("total", "totals", "grand total", "sum", "summe", "gesamt")


@dataclass(frozen=True)
class Column:
    header: str
    name: str
    position: int
    declared_kind: Kind | None = None
    """With none, the cells decide: see `Table.cells(column).kind`."""
    habit: Notation = field(default_factory=Notation)
    """How the column was written where it was seen before. That settles cells which could be read in two ways."""


@dataclass(frozen=True)
class Layout:
    """Where the cells were found in a text file."""

    separator: str
    skipped: int = 0
    """The lines above the header."""


@dataclass(frozen=True)
class Reference:
    """A foreign key, as a database declares it."""

    position: int
    source: str
    """That of the table pointed at."""
    column: str | None
    """With none, its key."""

    def reaches(self, table: "Table") -> bool:
        return table.source == self.source and (self.column is None or table.column(self.column) == table.key)


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    source: str
    columns: tuple[Column, ...]
    read_grid: Callable[[], Grid] = field(repr=False)
    """Gives the text of the rows, and does the work only once."""
    declared_key: Column | None = None
    missing: tuple[str, ...] = ()
    has_header: bool = True
    """Without one, a table is its positional predicate and no more."""
    has_short_names: bool = True
    taken: Positions | None = field(default=None, repr=False)
    """The rows that `take` chose, if this is only a part of its file."""
    layout: Layout | None = None
    """None for a source that is not delimited text."""
    decimal: str | None = None
    date_format: str | None = None
    title: str | None = None
    """What its database, workbook or dict calls it."""
    references: tuple[Reference, ...] = ()
    whole: "Table | None" = field(default=None, repr=False)
    """The table that the rows were first taken from."""

    def __len__(self) -> int:
        return len(self._grid)

    def __bool__(self) -> bool:
        return True

    @property
    def lines(self) -> Positions:
        """The line of the file on which each row begins."""
        return self._grid.lines

    def origin(self, row: int) -> Origin:
        return Origin(self.source, int(self.lines[row]))

    def take(self, rows: Positions) -> "Table":
        """Some of the rows, under their old keys. Each column keeps its kind."""
        columns = tuple(self.fixed(column) for column in self.columns)
        key = columns[self.key.position] if self.key else None
        taken = rows if self.taken is None else self.taken[rows]
        return replace(self, columns=columns, declared_key=key, taken=taken, whole=self.whole or self)

    def fixed(self, column: Column) -> Column:
        """The column with the kind and notation that its cells have here, to read other rows alike."""
        cells = self.cells(column)
        return replace(column, declared_kind=cells.kind, habit=Notation(cells.decimal or ".", cells.date_format))

    def column(self, name: str) -> Column | None:
        """The column with this header or name, also if `table.` stands before it."""
        if not self.has_header:
            return None
        table, dot, rest = name.partition(".")
        found = self._by_name.get(snake_case(name)) or next((c for c in self.columns if c.header == name), None)
        return found or (self.column(rest) if dot and snake_case(table) == self.name else None)

    def cells(self, column: Column) -> Cells:
        if column not in self._typed:
            reader = ColumnReader(
                column.header,
                self._grid.column(column.position),
                self.missing,
                self.origin,
                self.layout.separator if self.layout else None,
                Notation(self.decimal, self.date_format),
                column.habit,
                lambda: self._settled_notations,
            )
            kind, warns = column.declared_kind, column not in self._key_candidates
            self._typed[column] = reader.read(kind, warns) if self.has_header else reader.plainly(kind)
        return self._typed[column]

    @cached_property
    def key(self) -> Column | None:
        """The column that names the rows. With none they are numbered from 1."""
        if self.taken is not None:
            return self.declared_key
        faults = []
        for column in self._key_candidates:
            if (fault := self._key_fault(column)) is None:
                return column
            faults.append(fault)
        if faults and self.declared_key:
            raise faults[0]
        if faults:
            warn(f"{faults[0].message}, so the rows are numbered instead", faults[0].origin)
        return None

    @cached_property
    def keys(self) -> Cells:
        """What each row is called."""
        if self.key:
            return self.cells(self.key)
        places = np.arange(len(self)) if self.taken is None else self.taken.astype(np.int64)
        return NumberCells(places + 1, np.ones(len(self), bool))

    def row_codes(self, dictionary: Dictionary) -> Codes:
        return self.keys.encode(dictionary)

    def check(self) -> None:
        """Reads whatever could be at fault, so that it is reported now."""
        len(self.keys)
        if self.layout:
            self._warn_of_totals()
        for column in self.columns:
            if column.declared_kind == "numeric":
                self.cells(column)

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @cached_property
    def _typed(self) -> dict[Column, Cells]:
        return {}

    @cached_property
    def _settled_notations(self) -> set[str]:
        rows = self._grid[:: len(self) // _SAMPLE_ROWS + 1]
        columns = (rows.column(each.position) for each in self.columns if each.declared_kind != "nominal")
        return settled_notations(columns, self.missing)

    @cached_property
    def _key_candidates(self) -> Sequence[Column]:
        if self.declared_key:
            return [self.declared_key]
        return [self._by_name[name] for name in key_names(self.name) if name in self._by_name]

    @cached_property
    def _grid(self) -> Grid:
        """Where rows are numbered, an empty one between others counts: it is a case of which nothing is known."""
        grid = self.read_grid()
        empty = grid.empty_rows()
        if self.has_header and not self._key_candidates:
            empty = empty[empty == np.arange(len(grid) - len(empty), len(grid))]
        grid = grid[np.delete(np.arange(len(grid)), empty)] if len(empty) else grid
        return grid if self.taken is None else grid[self.taken]

    def _warn_of_totals(self) -> None:
        labels = [each.decode() for each in self._grid.column(0)[-_SAMPLE_ROWS:].stripped().spellings()]
        if len(labels) > 2 and labels[-1].casefold().rstrip(":") in _TOTALS and labels.count(labels[-1]) == 1:
            message = f"the last row begins with {labels[-1]!r}, but is read as a row like the others"
            warn(message, self.origin(len(self) - 1), "if it holds totals, delete it")

    def _key_fault(self, column: Column) -> SourceError | None:
        cells = self.cells(column)
        if not cells.filled.all():
            row = int(np.argmax(cells.codes == EMPTY))
            return SourceError(f"the key {column.header} is empty in this row", self.origin(row))
        firsts = np.unique(cells.codes, return_index=True)[1][cells.codes]
        repeats = np.flatnonzero(firsts != np.arange(len(cells)))
        if not len(repeats):
            return None
        row = int(repeats[0])
        value, line = cells.values[cells.codes[row]], self.lines[firsts[row]]
        return SourceError(f"the key {column.header} repeats {value!r} from line {line}", self.origin(row))
