"""The part of a database that features may read: its paths from the target's table, and the columns along them."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from rulelearn.errors import ProgramError
from rulelearn.features.database.dates import Cutoff, time_column
from rulelearn.features.database.feature import Field, Path, Step
from rulelearn.knowledge import Knowledge
from rulelearn.sources.links import Link
from rulelearn.sources.table import Column, Table
from rulelearn.tasks.attributes import Nominal, RowNumbers, as_nominal
from rulelearn.tasks.quantities import column_quantity, holds_dates
from rulelearn.tasks.row_order import row_ranks
from rulelearn.tasks.targets import ColumnTarget

_MOST_STEPS = 4
_MOST_PATHS = 60


class Schema:
    def __init__(
        self,
        knowledge: Knowledge,
        target: ColumnTarget,
        links: Sequence[Link],
        as_of: Column | Cutoff | None,
        allows: Callable[[Table, Column | None], bool],
    ) -> None:
        self.knowledge, self.target, self.table, self.as_of = knowledge, target, target.table, as_of
        self.allows = allows
        self.links = [each for each in links if self._is_readable(each.table, each.column)]
        self.parents = cache(self._parents)
        self.ranks = cache(row_ranks)
        self.quantity = cache(lambda table, column: column_quantity(column.name, table.cells(column)))
        self.clock = cache(lambda table: time_column(table) if as_of else None)

    def name(self, table: Table, column: Column | None = None) -> str:
        return self.knowledge.catalog.name_of(table, column).name

    def paths(self) -> list[Path]:
        """The shortest first."""
        found: list[Path] = [()]
        for path in found:
            if len(path) < _MOST_STEPS and len(found) <= _MOST_PATHS:
                found.extend((*path, step) for step in self._steps_after(path))
        return [path for path in found[1:] if self._is_wanted(path[-1].end)][:_MOST_PATHS]

    def fields(self, path: Path) -> Iterator[Field]:
        """Keys only name rows, so they are left out."""
        references = {(each.table, each.column) for each in self.knowledge.links}
        for place, table in enumerate(step.end for step in path):
            for column in table.columns:
                is_key = column == table.key or (table, column) in references
                if not is_key and self.allows(table, column) and self._is_readable(table, column):
                    is_date = holds_dates(table.cells(column))
                    if not is_date or self._dates(table, column).values:
                        yield Field(place, column, is_date)

    def now(self, table: Table, column: Column) -> Column | str:
        """From when the age of a date is counted. With no as-of, that is the column's last date."""
        if isinstance(self.as_of, Cutoff):
            return self.as_of.moment
        return self.as_of or str(self._dates(table, column).values[-1])

    def limit(self, table: Table, column: Column) -> tuple[str, Column | str]:
        """The comparison that a column's dates must pass to be known at the as-of."""
        if (
            isinstance(self.as_of, Cutoff)
            and self.as_of.next_day
            and (self.quantity(table, column).numbers % 1 > 0).any()
        ):
            return "<", self.as_of.next_day
        return "<=", self.now(table, column)

    def is_known(self, table: Table, column: Column, rows: RowNumbers, roots: RowNumbers) -> NDArray[np.bool_]:
        """Whether each row has a date that is not after the as-of of its root. Dates compare as text does."""
        own, (operator, limit) = self._dates(table, column), self.limit(table, column)
        dates, codes = np.array(own.values, str), own.codes[rows]
        if isinstance(limit, Column):
            moments = self._dates(self.table, limit)
            ends = np.append(np.searchsorted(dates, np.array(moments.values, str), "right"), 0)[moments.codes[roots]]
        else:
            ends = np.searchsorted(dates, [limit], "left" if operator == "<" else "right")
        return (codes >= 0) & (codes < ends)

    def has_moment(self, roots: RowNumbers) -> NDArray[np.bool_]:
        if isinstance(self.as_of, Column):
            return self._dates(self.table, self.as_of).codes[roots] >= 0
        return np.ones(len(roots), bool)

    def _dates(self, table: Table, column: Column) -> Nominal:
        return as_nominal(self.quantity(table, column))

    def _steps_after(self, path: Path) -> Iterator[Step]:
        """To go down a link and up again leads nowhere. Up and down again leads to a row's siblings."""
        here = path[-1].end if path else self.table
        for step in (Step(link, is_down) for link in self.links for is_down in (True, False)):
            turns_back = bool(path) and path[-1].is_down and path[-1].link == step.link and not step.is_down
            if step.start is here and not turns_back and step not in path[:-1]:
                yield step

    def _is_wanted(self, table: Table) -> bool:
        return any(self.allows(table, column) for column in (None, *table.columns))

    def _is_readable(self, table: Table, column: Column) -> bool:
        """The target is not, in any row. Nor is a column whose predicate means more than its cells."""
        predicate = self.knowledge.catalog.name_of(table, column)
        try:
            meaning = self.knowledge.catalog.find(predicate)
        except ProgramError:
            return False
        is_plain = not (self.knowledge.rules(predicate) or self.knowledge.has_facts(predicate))
        return is_plain and meaning is not None and meaning.role == "cell" and (table, column) != self.target

    def _parents(self, link: Link) -> RowNumbers:
        """For each row, the number of the row that it refers to, or -1."""
        cells, dictionary = link.table.cells(link.column), self.knowledge.dictionary
        keys, wanted = link.parent.row_codes(dictionary), cells.encode(dictionary)
        parents = np.full(len(cells), -1)
        if len(keys):
            order = np.argsort(keys)
            nearest = order[np.searchsorted(keys[order], wanted).clip(max=len(keys) - 1)]
            parents[cells.filled] = np.where(keys[nearest] == wanted, nearest, -1)
        return parents
