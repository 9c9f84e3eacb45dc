"""The part of a database that features may read: its paths from the target's table, and the columns along them."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from rulelearn.errors import ProgramError
from rulelearn.knowledge import Knowledge
from rulelearn.sources.links import Link
from rulelearn.sources.table import Column, Table
from rulelearn.tasks.attributes import RowNumbers
from rulelearn.tasks.features.dates import day_numbers, holds_dates, time_column
from rulelearn.tasks.features.feature import Field, Path, Step
from rulelearn.tasks.targets import ColumnTarget

_MOST_STEPS = 4
_MOST_PATHS = 60


class Schema:
    def __init__(
        self,
        knowledge: Knowledge,
        target: ColumnTarget,
        links: Sequence[Link],
        as_of: Column | str | None,
        allows: Callable[[Table, Column | None], bool],
    ) -> None:
        self.knowledge, self.target, self.table, self.as_of = knowledge, target, target.table, as_of
        self.allows = allows
        self.links = [each for each in links if self._is_readable(each.table, each.column)]
        self.parents = cache(self._parents)
        self.days = cache(lambda table, column: day_numbers(table.cells(column)))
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
                    if not is_date or not np.isnan(self.days(table, column)).all():
                        yield Field(place, column, is_date)

    def now(self, table: Table, column: Column) -> Column | str:
        """From when the age of a date is counted. With no as-of, that is the column's last date."""
        return self.as_of or str(table.cells(column).values[-1])

    def is_known(self, table: Table, column: Column, rows: RowNumbers, roots: RowNumbers) -> NDArray[np.bool_]:
        """Whether each row has a date that is not after the as-of of its root. Dates compare as text does."""
        cells = table.cells(column)
        dates, codes = np.array(cells.values, str), cells.codes[rows]
        if isinstance(self.as_of, Column):
            moments = self.table.cells(self.as_of)
            ends = np.append(np.searchsorted(dates, np.array(moments.values, str), "right"), 0)[moments.codes[roots]]
        else:
            ends = np.searchsorted(dates, [str(self.as_of)], "right")
        return (codes >= 0) & (codes < ends)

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
