"""A table: a schema, and rows that are split and typed when they are first needed."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TypeVar

import numpy as np

from rulelearn.core.dictionary import Codes, Dictionary
from rulelearn.errors import Origin, SourceError, warn
from rulelearn.language.syntax import Facts
from rulelearn.language.words import snake_case
from rulelearn.sources.categories import MOST_CATEGORIES
from rulelearn.sources.cells import EMPTY, Cells, NumberCells
from rulelearn.sources.clues import Clues, Form, settled_notations
from rulelearn.sources.compact_dates import compact_format
from rulelearn.sources.matching import first_rows, matching_rows
from rulelearn.sources.names import key_names
from rulelearn.sources.notation import Kind, Notation
from rulelearn.sources.text import Grid, Positions
from rulelearn.sources.text_columns import text_cells
from rulelearn.sources.totals import FEWEST_ROWS, are_totals, is_labelled_total
from rulelearn.values import Number, Value

_SAMPLE_ROWS = 1000
_GLIMPSED = 200
_Cells = TypeVar("_Cells", bound=Cells)


@dataclass(frozen=True)
class Column:
    header: str
    name: str
    position: int
    declared_kind: Kind | None = None
    """With none, the cells decide: see `Table.cells(column).kind`."""
    trained: Notation | None = None
    """How the column was written where it was seen before."""
    mentioned: frozenset[Value] = frozenset()
    """The values that a model names. A cell that spells one of them is that value."""
    takes_new_values: bool = False


@dataclass(frozen=True)
class Layout:
    """Where the cells were found in a text file."""

    separator: str
    skipped: int = 0
    """The lines above the header."""


@dataclass(frozen=True)
class Reference:
    """A foreign key, as a database declares it."""

    positions: tuple[int, ...]
    source: str
    """That of the table pointed at."""
    columns: tuple[str, ...] = ()
    """With none, its key."""

    def key_in(self, table: "Table") -> tuple[Column, ...]:
        """The columns pointed at, if they are of this table."""
        if table.source != self.source:
            return ()
        own = [table.key] if len(self.positions) == 1 else [table.columns[each] for each in table.compound_key]
        key = tuple(filter(None, map(table.column, self.columns) if self.columns else own))
        return key if len(key) == len(self.positions) else ()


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
    states_all_links: bool = False
    """Whether there are none to find beyond the `references`."""
    derived_from: frozenset[tuple[str, str]] = frozenset()
    """For a view, the source and the header of each column that it reads."""
    found_key: int | None = None
    """The position of a column that is the key because other tables point at it."""
    compound_key: tuple[int, ...] = ()
    """The positions of columns that are stated to be a key together. They do not name the rows."""
    whole: "Table | None" = field(default=None, repr=False)
    """The table that the rows were first taken from."""
    as_triples: Callable[[], list[Facts]] | None = field(default=None, repr=False)
    """Reads its source again as a graph, if that has three columns."""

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
        notation = cells.notation
        values = tuple(
            cells.words if notation.is_ordered else cells.values if len(cells.values) <= MOST_CATEGORIES else ()
        )
        return replace(column, trained=replace(notation, decimal=notation.decimal or ".", values=values))

    def column(self, name: str) -> Column | None:
        """The column with this header or name, also if `table.` stands before it."""
        if not self.has_header:
            return None
        table, dot, rest = name.partition(".")
        found = self._by_name.get(snake_case(name)) or next((c for c in self.columns if c.header == name), None)
        return found or (self.column(rest) if dot and snake_case(table) == self.name else None)

    def cells(self, column: Column) -> Cells:
        if column not in self._typed:
            self._typed[column] = self._with_compact_dates(column, partial(self._read, column, self._grid))
        return self._typed[column]

    def texts(self, column: Column) -> list[str]:
        """Each row's cell as it is written. A number by type has no text."""
        return self._texts(column.position, self._grid)

    @property
    def total_texts(self) -> list[str]:
        """The cells of `total_line`, if there is one."""
        last = self._without_empty_rows[-1:]
        return [] if self.total_line is None else [self._texts(each.position, last)[0] for each in self.columns]

    def clues(self, column: Column) -> Clues:
        """What the typer should know of a column."""
        return Clues(
            form=self._form,
            separator=self.layout.separator if self.layout else None,
            is_key=column.position in (each.position for each in self._key_candidates),
            declared_kind=column.declared_kind,
            missing=self.missing,
            decimal=self.decimal,
            date_format=self.date_format,
            trained=column.trained,
            mentioned=column.mentioned,
            takes_new_values=column.takes_new_values or self.taken is not None,
            settled_elsewhere=lambda: self._settled_notations,
        )

    @cached_property
    def total_line(self) -> int | None:
        """The line of the totals with which the table ends. They are no row."""
        grid = self._without_empty_rows
        if not self.has_header or len(grid) < FEWEST_ROWS:
            return None
        if not is_labelled_total(self._texts(each.position, grid[-1:])[0] for each in self.columns):
            return None
        pairs = [pair for each in self.columns if (pair := self._last_and_sum(each, grid))]
        return int(grid.lines[-1]) if are_totals(pairs, len(grid) - 1) else None

    @cached_property
    def key(self) -> Column | None:
        """The column that names the rows. With none they are numbered from 1."""
        if self.taken is not None:
            return self.declared_key
        faults = []
        for column in self._key_candidates:
            if (fault := self._key_fault(column)) is None:
                return column
            if self.declared_key:
                raise fault
            if self._seems_meant_as_key(column):
                faults.append(fault)
        if faults:
            warn(f"{faults[0].message}, so the rows are numbered instead", faults[0].origin)
        return None

    @cached_property
    def keys(self) -> Cells:
        """What each row is called."""
        if self.key:
            return self.cells(self.key)
        numbers = np.arange(1, len(self) + 1) if self.taken is None else self.taken.astype(np.int64) + 1
        return NumberCells(numbers, np.ones(len(self), bool))

    @property
    def key_is_named(self) -> bool:
        """Whether it has a key with no help from other tables."""
        return self.found_key is None and self.key is not None

    def keyed_by(self, column: Column) -> "Table":
        """The table with a key on trial. If the column is not filled and unique, it has none."""
        if column not in self._trials:
            self._trials[column] = replace(self, found_key=column.position)
        return self._trials[column]

    def could_be_key(self, column: Column) -> bool:
        """Whether it is filled, unique and free of fractions."""
        try:
            cells = self.glimpse(column)
            if cells.kind == "numeric" and not cells.is_integral and isinstance(cells.values[0], float):
                return False
            if len(cells.values) + len(cells.respellings) < len(cells):  # a key is not respelt
                return False
            if self.key:
                return self.is_unique([column])
            is_likely = 2 * self.count_distinct([column]) > len(self)
            return is_likely and self.keyed_by(column).key is not None
        except SourceError:
            return False

    def glimpse(self, column: Column) -> Cells:
        """The cells of the first rows and of some others, which mostly settle a question without the rest."""
        if column not in self._glimpses:
            with warnings.catch_warnings(action="ignore"):
                self._glimpses[column] = self._read(column, self._glimpsed_rows, self.clues(column))
        return self._glimpses[column]

    def is_unique(self, columns: Sequence[Column]) -> bool:
        return self.count_distinct(columns) == len(self)

    def count_distinct(self, columns: Sequence[Column]) -> int:
        """How many combinations of values the columns have, with no empty cell."""
        return int((first_rows([self.cells(each) for each in columns]) == np.arange(len(self))).sum())

    def first_repeat(self, columns: Sequence[Column]) -> int | None:
        """The first row that keeps the columns from being a key, if that can be told."""
        return int((first_rows([self.cells(each) for each in columns]) != np.arange(len(self))).argmax())

    def count_matches(self, columns: Sequence[Column], parent: "Table", key: Sequence[Column]) -> tuple[int, int]:
        """How many rows have the cells of some row of the parent, and how many have no empty cell."""
        cells = [self.cells(each) for each in columns]
        found = matching_rows(cells, [parent.cells(each) for each in key]) >= 0
        return int(found.sum()), int(np.all([each.filled for each in cells], axis=0).sum())

    @property
    def entire(self) -> "Table":
        """The table in an engine from which these rows were drawn, or else this one."""
        return self

    def counts_up(self, column: Column) -> bool:
        """Whether each row holds a whole number that is one more than the row above."""
        numbers = self.cells(column).numbers
        return bool(numbers[0] % 1 == 0 and (np.diff(numbers) == 1).all())

    def written_keys(self, keys: Sequence[Value]) -> Sequence[Value]:
        """As the file spells them. Only dates, and whole numbers such as `2.0`, are spelt otherwise in its facts."""
        if not self.key or self.keys.is_integral or not self.keys.notation.is_ordered:
            return keys
        plain = replace(self.clues(self.key), trained=None, date_format=None, declared_kind="nominal")
        typed, written = self.keys, self._read(self.key, self._grid, plain)
        spellings = {
            typed.values[code]: written.values[text] for code, text in zip(typed.codes, written.codes, strict=True)
        }
        return [spellings.get(each, each) for each in keys]

    def row_codes(self, dictionary: Dictionary) -> Codes:
        return self.keys.encode(dictionary)

    def check(self) -> None:
        """Reads whatever could be at fault, so that it is reported now. A guessed key waits: a directive may follow."""
        len(self.keys if self.declared_key else self)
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
    def _trials(self) -> dict[Column, "Table"]:
        return {}

    @cached_property
    def _glimpses(self) -> dict[Column, Cells]:
        return {}

    @cached_property
    def _glimpsed_rows(self) -> Grid:
        size = len(self)
        spread = np.arange(0, size, size // _GLIMPSED + 1)
        rows = self._grid[np.union1d(np.arange(min(size, _GLIMPSED // 4)), spread)]
        return rows[np.delete(np.arange(len(rows)), rows.empty_rows())]

    @cached_property
    def _settled_notations(self) -> set[str]:
        grid = self._without_empty_rows
        rows = grid[:: len(grid) // _SAMPLE_ROWS + 1]
        columns = (set(self._texts(each.position, rows)) for each in self.columns if each.declared_kind != "nominal")
        return settled_notations(columns, self.missing)

    @cached_property
    def _key_candidates(self) -> Sequence[Column]:
        if self.declared_key:
            return [self.declared_key]
        if self.found_key is not None:
            return [self.columns[self.found_key]]
        return [self._by_name[name] for name in key_names(self.name) if name in self._by_name]

    @cached_property
    def _grid(self) -> Grid:
        grid = self._without_empty_rows
        grid = grid if self.total_line is None else self._without_empty(grid[:-1])
        return grid if self.taken is None else grid[self.taken]

    @cached_property
    def _without_empty_rows(self) -> Grid:
        return self._without_empty(self.read_grid())

    def _without_empty(self, grid: Grid) -> Grid:
        """Where rows are numbered, an empty one between others counts: it is a case of which nothing is known."""
        empty = grid.empty_rows()
        if self.has_header and not self._key_candidates:
            empty = empty[empty == np.arange(len(grid) - len(empty), len(grid))]
        return grid[np.delete(np.arange(len(grid)), empty)] if len(empty) else grid

    @property
    def _form(self) -> Form:
        return "fact" if not self.has_header else "written" if self.layout else "sheet"

    def _with_compact_dates(self, column: Column, read: Callable[[Clues], _Cells]) -> _Cells:
        """Only all the values together tell such dates from numbers. Keys, and what a model knows, are kept."""
        cells = read(clues := self.clues(column))
        is_open = self.has_header and not (clues.is_key or clues.trained or clues.declared_kind or clues.mentioned)
        form = is_open and compact_format(column.name, cells)
        return read(replace(clues, date_format=form)) if form else cells

    def _read(self, column: Column, grid: Grid, clues: Clues) -> Cells:
        return text_cells(column.header, grid.column(column.position), clues, self._origins(grid))

    def _texts(self, position: int, grid: Grid) -> list[str]:
        return [each.decode() for each in grid.column(position).stripped().spellings()]

    def _origins(self, grid: Grid) -> Callable[[int], Origin]:
        return lambda row: Origin(self.source, int(grid.lines[row]))

    def _last_and_sum(self, column: Column, grid: Grid) -> tuple[Number, float] | None:
        """The last row's number and the sum of those above it, whatever an option or a model makes of the column."""
        try:
            with warnings.catch_warnings(action="ignore"):
                numbers = self._read(
                    column, grid, replace(self.clues(column), trained=None, declared_kind=None)
                ).numbers
        except SourceError:
            return None
        return None if np.isnan(numbers[-1]) else (float(numbers[-1]), float(np.nansum(numbers[:-1])))

    def _seems_meant_as_key(self, column: Column) -> bool:
        """A few repeats are a fault. Where most cells repeat, as a team does each season, it is only part of a key."""
        return self.found_key is None and not self.compound_key and 2 * self.count_distinct([column]) >= len(self)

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
