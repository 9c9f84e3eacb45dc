"""The rules of time in a database: given the target's moment, when each row and each cell is known."""

from collections.abc import Collection, Sequence
from functools import cache

from rulelearn.errors import Origin, SettingError, did_you_mean
from rulelearn.features.database.chronology import Chronology
from rulelearn.features.database.clocks import Clock
from rulelearn.features.database.dates import Dates, is_coarser, is_written_with
from rulelearn.features.database.target_moment import default_moment, read_moment
from rulelearn.knowledge import Knowledge
from rulelearn.sources.table import Column, Table
from rulelearn.tasks.targets import ColumnTarget


class Timeline:
    def __init__(
        self,
        knowledge: Knowledge,
        target: ColumnTarget,
        as_of: str | None,
        outcomes: Sequence[str] = (),
        trusted: Collection[Table] = (),
    ) -> None:
        """The user vouches that the undated rows of the `trusted` tables came in time."""
        self.table, self._trusted = target.table, trusted
        self.outcomes = [_outcome(self.table, each) for each in outcomes]
        self.chronology = chronology = Chronology(knowledge, target, self.outcomes)
        self.parents, self.dates, self.routes = chronology.parents, chronology.dates, chronology.routes
        self.moment = default_moment(chronology) if as_of is None else read_moment(chronology, as_of)
        self.clock, self.later_clock = cache(self._clock), cache(self._later_clock)
        self.is_left_out = cache(self._is_left_out)

    def comes_later(self, table: Table, column: Column) -> bool:
        """Whether the column of some row is known only after the row."""
        later, clock = self.later_clock(table, column), self.clock(table)
        is_outcome = table is self.table and column in self.outcomes
        return is_outcome or bool(later and (not clock or (later.numbers > clock.numbers).any()))

    def _is_left_out(self, table: Table) -> bool:
        """Whether there is a moment, and nothing says if the table's rows came before it."""
        found = self.chronology
        is_vouched_for = table in found.declared or table in self._trusted
        return bool(self.moment) and not (is_vouched_for or table in found.described or found.is_dated(table))

    def _clock(self, table: Table) -> Clock | None:
        """None if the rows are always known, or if nothing dates them."""
        if not self.moment:
            return None
        found, moment = self.chronology, self.moment.clock
        if table is self.table and moment and table not in found.declared:
            return moment
        if not (clock := found.clock(table)) or table in found.declared:
            return clock
        if clock.route:
            return None if table in found.described and not found.is_dated(table) else clock
        if table is self.table or found.links_up(table) or (moment and moment.source is table):
            return clock
        below = found.dated_below(table)
        only_describes = below and all(found.follow([each], clock.dates) for each in below)
        return None if only_describes else clock

    def _later_clock(self, table: Table, column: Column) -> Clock | None:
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
            is_later = not self.chronology.is_beginning(table, dates)
        elif is_spelling(dates, clock):
            is_later = False
        else:
            is_later = not dates.is_period or bool((dates.first > clock.numbers).any())
        return Clock.of(self.chronology.catalog, table, dates) if is_later else None


def is_spelling(dates: Dates, clock: Clock) -> bool:
    """Whether a table's dates are those of its clock, or a coarser spelling of them."""
    return (not clock.route and dates.columns == clock.dates.columns) or is_coarser(dates, clock.as_dates)


def _outcome(table: Table, name: str) -> Column:
    if not (column := table.column(name)):
        hint = did_you_mean(name, [each.header for each in table.columns])
        raise SettingError(f"--outcome takes a column of {table.name}, not {name}", Origin(table.source), hint)
    if column == table.key:
        raise SettingError(f"{column.header} is the key: it names the rows, and is no outcome", Origin(table.source))
    return column
