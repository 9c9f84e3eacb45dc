"""What the dates and links of a database say of when its rows were written, whatever the moment of prediction."""

from collections.abc import Collection
from functools import cache, cached_property

import numpy as np

from rulelearn.errors import Origin, ProgramError
from rulelearn.features.database.clocks import Clock
from rulelearn.features.database.dates import NEARLY_ALL, Dates, dates_of, is_coarser
from rulelearn.knowledge import Knowledge
from rulelearn.sources.links import Link
from rulelearn.sources.table import Column, Table
from rulelearn.tasks.attributes import Floats
from rulelearn.tasks.selection import is_linked
from rulelearn.tasks.targets import ColumnTarget

DATE_HINT = "--date-format and --missing say how to read them"


class Chronology:
    """It reads every link and date, as to ignore a table does not undate the rows that hang from it."""

    def __init__(self, knowledge: Knowledge, target: ColumnTarget, outcomes: Collection[Column]) -> None:
        self.catalog, self.target, self.table = knowledge.catalog, target, target.table
        self.unknown = {(self.table, each) for each in (target.column, *outcomes)}
        links = knowledge.links if is_linked(knowledge, self.table) else ()
        self.links = [each for each in links if self.unknown.isdisjoint(each.cells)]
        stated = (each for each in knowledge.corrections if each.action == "dated")
        self.declared = {table: x for each in stated for table in self.catalog.tables for x in each.columns_of(table)}
        self.dates = cache(lambda table: dates_of(self.catalog, table, self.declared.get(table)))
        self.parents, self.coverage = cache(Link.parent_rows), cache(Link.coverage)
        self.clock, self._own = cache(self._clock), cache(self._own_clock)

    def links_up(self, table: Table) -> list[Link]:
        return [each for each in self.links if each.table is table]

    def links_down(self, table: Table) -> list[Link]:
        return [each for each in self.links if each.parent is table]

    @cached_property
    def routes(self) -> dict[Table, tuple[Link, ...]]:
        """The shortest way up from the target's table to each table."""
        routes: dict[Table, tuple[Link, ...]] = {self.table: ()}
        for table in (tables := [self.table]):
            for link in (each for each in self.links_up(table) if each.parent not in routes):
                routes[link.parent] = (*routes[table], link)
                tables.append(link.parent)
        return routes

    @cached_property
    def described(self) -> set[Table]:
        """The target's table, and those that describe it or dated rows."""
        found = [self.table, *(each.parent for each in self.links if self.is_dated(each.table))]
        for table in found:
            found.extend({each.parent for each in self.links_up(table)}.difference(found))
        return set(found)

    def is_dated(self, table: Table) -> bool:
        """By a date of its own, or by a parent if nearly every such parent has rows here: they were written with it."""
        if not (clock := self.clock(table)) or not clock.route or table in self.declared:
            return clock is not None
        parents, pointed_at, _ = self.coverage(clock.route[0])
        return pointed_at >= NEARLY_ALL * parents

    def candidates(self, table: Table) -> list[Clock]:
        """The times that could date its rows, each in its finest spelling. A period counts only if there is no date."""
        found = [each for each in self.dates(table) if each.may_date_rows]
        found = [each for each in found if (table, each.columns[0]) not in self.unknown]
        finest = [each for each in found if not any(is_coarser(each, other) for other in found)]
        return [Clock.of(self.catalog, table, each) for each in [x for x in finest if not x.is_period] or finest]

    def inherited(self, table: Table, links: list[Link], below: tuple[Table, ...] = ()) -> list[Clock]:
        """The clocks of the parents. Links may go in a circle, so those `below` are passed over."""
        below = (*below, table)
        above = ((each, self.clock(each.parent, below)) for each in links if each.parent not in below)
        return [clock.through(link, self.parents) for link, clock in above if clock]

    def named(self, table: Table, column: Column) -> Clock | None:
        found = (each for each in dates_of(self.catalog, table, column) if column in each.columns)
        return next((Clock.of(self.catalog, table, each) for each in found), None)

    def is_complete(self, clock: Clock) -> bool:
        """Whether it dates every labelled row of the target's table."""
        return bool(np.isfinite(clock.first[self.table.cells(self.target.column).filled]).all())

    def dated_below(self, table: Table) -> list[Link]:
        """The links from other tables whose rows have dates that are not this one's."""
        clocks = ((each, self.clock(each.table)) for each in self.links_down(table) if each.table is not table)
        return [link for link, clock in clocks if clock and clock.source is not table]

    def is_beginning(self, table: Table, dates: Dates) -> bool:
        return self.follow(self.dated_below(table), dates)

    def follow(self, links: list[Link], dates: Dates) -> bool:
        """Whether nearly no row of the links is earlier than its parent's date, and most are of a later day."""
        since_start, since_end = self._lags(links, dates.first), self._lags(links, dates.last)
        return bool(len(since_start) and (since_start >= 0).mean() >= NEARLY_ALL and (since_end >= 1).mean() > 0.5)

    def _lags(self, links: list[Link], days: Floats) -> Floats:
        clocks = ((link, clock) for link in links if (clock := self.clock(link.table)))
        lags: Floats = np.concatenate(
            [[], *(each.numbers - np.append(days, np.nan)[self.parents(x)] for x, each in clocks)]
        )
        return lags[~np.isnan(lags)]

    def _clock(self, table: Table, below: tuple[Table, ...] = ()) -> Clock | None:
        """Its own date, or else that of its latest parent."""
        if own := self._own(table):
            return own
        links = self.links_up(table)
        links = [each for each in links if self.declared.get(table) in each.columns] or links
        clocks = (each for each in self.inherited(table, links, below) if np.isfinite(each.numbers).any())
        return max(clocks, key=lambda each: float(np.nanmedian(each.numbers)), default=None)

    def _own_clock(self, table: Table) -> Clock | None:
        """Of the dates that most rows have, the earliest."""
        if column := self.declared.get(table):
            if (named := self.named(table, column)) or any(column in each.columns for each in self.links_up(table)):
                return named
            message = f"dated needs dates or a link, and {table.name}.{column.name} holds other values"
            raise ProgramError(message, Origin(table.source), DATE_HINT)
        clocks = self.candidates(table)
        if table is self.table and any(self.candidates(each.parent) for each in self.links_up(table)):
            clocks = list(filter(self.is_complete, clocks))  # a date that only some rows have may be their outcome
        counts = {each: np.isfinite(each.numbers).sum() for each in clocks}
        return earliest([each for each in clocks if counts[each] >= NEARLY_ALL * max(counts.values())])


def earliest(clocks: list[Clock]) -> Clock | None:
    """Judged on the rows that have them all."""
    shared = np.all([np.isfinite(each.first) for each in clocks], axis=0)
    return min(clocks, key=lambda each: float(np.sort(each.first[shared]).sum()), default=None)
