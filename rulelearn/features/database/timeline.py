"""The rules of time in a database: which date says when a row is known, and at which the target is predicted."""

from collections.abc import Collection, Sequence
from functools import cache, cached_property

import numpy as np

from rulelearn.errors import Origin, ProgramError, SettingError, did_you_mean
from rulelearn.features.database.clocks import Clock, Moment
from rulelearn.features.database.dates import Dates, dates_of, is_written_with
from rulelearn.knowledge import Knowledge
from rulelearn.moments import canonical_moment
from rulelearn.sources.links import Link
from rulelearn.sources.table import Column, Table
from rulelearn.tasks.attributes import Floats
from rulelearn.tasks.selection import is_linked
from rulelearn.tasks.targets import ColumnTarget

_NEARLY_ALL = 0.9
_DATE_HINT = "--date-format and --missing say how to read them"


class Timeline:
    """It reads every link and date, as to ignore a table does not undate the rows that hang from it."""

    def __init__(
        self,
        knowledge: Knowledge,
        target: ColumnTarget,
        as_of: str | None,
        outcomes: Sequence[str] = (),
        trusted: Collection[Table] = (),
    ) -> None:
        """The user vouches that the undated rows of the `trusted` tables came in time."""
        self._catalog, self._target, self.table, self._trusted = knowledge.catalog, target, target.table, trusted
        self.outcomes = [_outcome(self.table, each) for each in outcomes]
        self._unknown = {(self.table, each) for each in (target.column, *self.outcomes)}
        links = knowledge.links if is_linked(knowledge, self.table) else ()
        self._links = [each for each in links if self._unknown.isdisjoint(each.cells)]
        self.declared = _declared(knowledge)
        self.parents, self.dates, self._own = cache(Link.parent_rows), cache(self._dates), cache(self._own_clock)
        self._found, self.clock = cache(self._found_clock), cache(self._clock)
        self._coverage = cache(Link.coverage)
        self.beginnings: list[Clock] = []
        """The dates that would have been the moment, if they did not only say when something began."""
        self.moment = self._default_moment() if as_of is None else self._read_moment(as_of)

    def is_left_out(self, table: Table) -> bool:
        """Whether there is a moment, and nothing says if the table's rows came before it."""
        if not self.moment or table in (*self.declared, *self._trusted, *self._described):
            return False
        clock = self.clock(table)
        return not clock or bool(clock.route and not self._is_usual(clock.route[0]))

    def is_beginning(self, table: Table, dates: Dates) -> bool:
        """Whether nearly all the dated rows that point at the table's come after these dates."""
        lags = [self._lags(link, dates) for link in self._links if link.parent is table and link.table is not table]
        return _follow(np.concatenate([np.empty((2, 0)), *lags], axis=1))

    def later_clock(self, table: Table, column: Column) -> Clock | None:
        """When the column is known, if that may be later than its row: by the date that it holds or goes with."""
        dates, clock = next((each for each in self.dates(table) if column in each.columns), None), self.clock(table)
        if not self.moment:
            return None
        if not dates and table is self.table and column in self.outcomes:
            return self.moment.clock
        if not dates:
            fellows = (each.columns[0] for each in self.dates(table) if is_written_with(table, column, each))
            return next(filter(None, (self.later_clock(table, each) for each in fellows)), None)
        if dates.is_birth:
            return None
        if not clock:
            is_later = not self.is_beginning(table, dates)
        elif is_spelling(dates, clock):
            is_later = False
        else:
            is_later = not dates.is_period or bool((dates.first > clock.numbers).any())
        return Clock.of(self._catalog, table, dates) if is_later else None

    def comes_later(self, table: Table, column: Column) -> bool:
        """Whether the column of some row is known only after the row."""
        later, clock = self.later_clock(table, column), self.clock(table)
        is_outcome = table is self.table and column in self.outcomes
        return is_outcome or bool(later and (not clock or (later.numbers > clock.numbers).any()))

    @cached_property
    def routes(self) -> dict[Table, tuple[Link, ...]]:
        """The shortest way up from the target's table to each table."""
        routes: dict[Table, tuple[Link, ...]] = {self.table: ()}
        for table in (tables := [self.table]):
            for link in (each for each in self._links_up(table) if each.parent not in routes):
                routes[link.parent] = (*routes[table], link)
                tables.append(link.parent)
        return routes

    def _dates(self, table: Table) -> list[Dates]:
        return dates_of(self._catalog, table, self.declared.get(table))

    def _clock(self, table: Table) -> Clock | None:
        """None if the rows are always known, or if nothing dates them."""
        if not self.moment:
            return None
        if table is self.table and self.moment.clock and table not in self.declared:
            return self.moment.clock
        clock = self._found(table)
        if not clock or table in self.declared:
            return clock
        if clock.route:
            return None if table in self._described and not self._is_usual(clock.route[0]) else clock
        is_root = table is not self.table and not self._links_up(table)
        lags = [self._lags(link, clock.dates) for link in self._links if link.parent is table]
        only_describes = is_root and any(each.size for each in lags) and all(_follow(x) for x in lags if x.size)
        is_moment = self.moment.clock and self.moment.clock.source is table
        return None if only_describes and not is_moment else clock

    def _found_clock(self, table: Table, below: tuple[Table, ...] = ()) -> Clock | None:
        """Its own date, or else that of its latest parent."""
        links = [each for each in self._links_up(table) if each.parent not in (table, *below)]
        if declared := [each for each in links if self.declared.get(table) in each.columns]:
            links = declared
        if (own := self._own(table)) and not (declared and self.declared[table] not in own.dates.columns):
            return own
        above = ((link, self._found(link.parent, (*below, table))) for link in links)
        clocks = [clock.through(link, self.parents) for link, clock in above if clock]
        return max((each for each in clocks if np.isfinite(each.numbers).any()), key=_middle, default=None)

    def _own_clock(self, table: Table) -> Clock | None:
        """Of the dates that most rows have, the earliest."""
        if column := self.declared.get(table):
            is_link = any(column in each.columns for each in self._links_up(table))
            if (named := self._named(table, column)) or is_link:
                return named
            message = f"dated needs dates or a link, and {table.name}.{column.name} holds other values"
            raise ProgramError(message, Origin(table.source), _DATE_HINT)
        clocks = self._candidates(table)
        if table is self.table:  # a date that only some of its rows have may be their outcome
            has_dated_parent = any(self._candidates(each.parent) for each in self._links_up(table))
            clocks = [each for each in clocks if self._is_complete(each) or not has_dated_parent]
        counts = [np.isfinite(each.numbers).sum() for each in clocks]
        return _earliest(
            [each for each, count in zip(clocks, counts, strict=True) if count >= _NEARLY_ALL * max(counts)]
        )

    def _candidates(self, table: Table) -> list[Clock]:
        """Each time in its finest spelling. A period counts only where there is no date."""
        found = [
            each for each in self.dates(table) if each.may_date_rows and (table, each.columns[0]) not in self._unknown
        ]
        finest = [each for each in found if not any(_is_coarser(each, other) for other in found)]
        return [Clock.of(self._catalog, table, each) for each in [x for x in finest if not x.is_period] or finest]

    def _named(self, table: Table, column: Column) -> Clock | None:
        found = (each for each in dates_of(self._catalog, table, column) if column in each.columns)
        return next((Clock.of(self._catalog, table, each) for each in found), None)

    def _default_moment(self) -> Moment | None:
        if self.table in self.declared:
            return Moment.at(clock) if (clock := self._found(self.table)) else None
        if not self._links_up(self.table) and all(each.parent is not self.table for each in self._links):
            return None
        above = ((link, self._found(link.parent, (self.table,))) for link in self._links_up(self.table))
        inherited = [
            clock.through(link, self.parents) for link, clock in above if clock and link.parent is not self.table
        ]
        clocks = [each for each in (*self._candidates(self.table), *inherited) if self._is_complete(each)]
        self.beginnings = [each for each in clocks if self._only_begins(each)]
        clocks = [each for each in clocks if each not in self.beginnings]
        finest = [each for each in clocks if not any(_is_within(other, each) for other in clocks)]
        return Moment.at(clock) if (clock := _earliest(finest)) else None

    def _is_complete(self, clock: Clock) -> bool:
        """Whether it dates every labelled row."""
        return bool(np.isfinite(clock.first[self.table.cells(self._target.column).filled]).all())

    def _only_begins(self, clock: Clock) -> bool:
        """An order that is followed by one return or review is an event all the same."""
        table = clock.source
        below = [each for each in self._links if each.parent is table and self._lags(each, clock.dates).size]
        is_event = self._links_up(table) and all(
            each.table is not self.table and self._is_single(each) for each in below
        )
        return not is_event and self.is_beginning(table, clock.dates)

    def _read_moment(self, text: str) -> Moment:
        for table, route in self.routes.items():
            if not (column := table.column(text)):
                continue
            if (table, column) == self._target:
                raise SettingError(f"{column.header} is the target, so --as-of cannot also name it")
            if (table, column) in self._unknown:
                raise SettingError(f"{column.header} is an outcome, so --as-of cannot also name it")
            if not (clock := self._named(table, column)):
                message = f"--as-of needs dates, and the column {column.header} holds other values"
                raise SettingError(message, Origin(table.source), _DATE_HINT)
            for link in reversed(route):
                clock = clock.through(link, self.parents)
            return Moment.at(clock)
        if date := canonical_moment(text):
            return Moment.fixed(self._catalog.name_of(self.table).name, len(self.table), date, ":" in text)
        dated = [each.columns[0].header for each in self.dates(self.table)]
        dated += [f"{x.name}.{each.name}" for x in self.routes if x is not self.table for each in self.dates(x)]
        wanted = f"a date such as 2025-06-30, or a column of {self.table.name} or of a table that it points to"
        hint = did_you_mean(text, dated) or (f"these hold dates: {', '.join(dated)}" if dated else "")
        raise SettingError(f"--as-of takes {wanted}, not {text}", hint=hint)

    @cached_property
    def _described(self) -> set[Table]:
        """The target's table, and those that describe it or dated rows."""
        found = [self.table, *(each.parent for each in self._links if self._own(each.table))]
        found += [
            x.parent for x in self._links if (y := self._found(x.table)) and y.route and self._is_usual(y.route[0])
        ]
        for table in found:
            found.extend({each.parent for each in self._links_up(table)}.difference(found))
        return set(found)

    def _links_up(self, table: Table) -> list[Link]:
        return [each for each in self._links if each.table is table]

    def _is_usual(self, link: Link) -> bool:
        """Whether nearly every parent has such rows, so that they were written with it."""
        parents, pointed_at, _ = self._coverage(link)
        return pointed_at >= _NEARLY_ALL * parents

    def _is_single(self, link: Link) -> bool:
        _, pointed_at, rows = self._coverage(link)
        return pointed_at >= _NEARLY_ALL * rows

    def _lags(self, link: Link, dates: Dates) -> Floats:
        """For each row with a date that is not this parent's, the days since the start and since the end of that."""
        clock = self._found(link.table)
        if not clock or clock.source is link.parent:
            return np.empty((2, 0))
        lags = np.array(
            [clock.numbers - np.append(each, np.nan)[self.parents(link)] for each in (dates.first, dates.last)]
        )
        return lags[:, ~np.isnan(lags[0])]


def is_spelling(dates: Dates, clock: Clock) -> bool:
    """Whether a table's dates are those of its clock, or a coarser spelling of them."""
    return (not clock.route and dates.columns == clock.dates.columns) or _is_coarser(dates, clock.as_dates)


def _is_coarser(one: Dates, other: Dates) -> bool:
    """Whether both spell the same time, and the other more finely. A day may be local where a time is in UTC."""
    is_finer = one.is_period > other.is_period or one.has_times < other.has_times
    if one.is_period and other.is_period:
        is_finer = len(one.cells) < len(other.cells)
    both = ~np.isnan(one.first + other.first)
    if not is_finer or both.sum() < _NEARLY_ALL * np.isfinite(one.first).sum():
        return False
    return bool(((other.first > one.first - 1) & (other.last < one.last + 1.5))[both].mean() >= _NEARLY_ALL)


def _is_within(one: Clock, period: Clock) -> bool:
    inside = (period.first <= one.first) & (one.numbers <= period.numbers)
    return period.dates.is_period and not one.dates.is_period and bool(inside.mean() >= _NEARLY_ALL)


def _follow(lags: Floats) -> bool:
    """Nearly none is earlier, and most are not of the same day or period."""
    return bool(lags.size and (lags[0] >= 0).mean() >= _NEARLY_ALL and (lags[1] >= 1).mean() > 0.5)


def _earliest(clocks: list[Clock]) -> Clock | None:
    """Judged on the rows that have them all."""
    shared = np.all([np.isfinite(each.first) for each in clocks], axis=0)
    return min(clocks, key=lambda each: float(np.sort(each.first[shared]).sum()), default=None)


def _middle(clock: Clock) -> float:
    return float(np.nanmedian(clock.numbers))


def _outcome(table: Table, name: str) -> Column:
    if not (column := table.column(name)):
        hint = did_you_mean(name, [each.header for each in table.columns])
        raise SettingError(f"--outcome takes a column of {table.name}, not {name}", Origin(table.source), hint)
    if column == table.key:
        raise SettingError(f"{column.header} is the key: it names the rows, and is no outcome", Origin(table.source))
    return column


def _declared(knowledge: Knowledge) -> dict[Table, Column]:
    stated = [each for each in knowledge.corrections if each.action == "dated"]
    return {table: column for each in stated for table in knowledge.catalog.tables for column in each.columns_of(table)}
