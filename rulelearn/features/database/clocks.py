"""When a row is known, when the target is predicted, and the test between the two."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from rulelearn.features.database.dates import Dates
from rulelearn.language.syntax import Atom, Comparison, Expression, Literal, Operation, Variable
from rulelearn.sources.catalog import Catalog
from rulelearn.sources.links import Link
from rulelearn.sources.table import Table
from rulelearn.tasks.attributes import ROW, Floats, RowNumbers

NOW = Variable("Now")


@dataclass(frozen=True, eq=False)
class Clock:
    """For each row of a table, a date of its own or of the row that some links lead up to."""

    catalog: Catalog
    source: Table
    """The table that has the dates."""
    dates: Dates
    route: tuple[Link, ...]
    first: Floats
    numbers: Floats
    """When each row is known: on the last day of a period. NaN hides the row."""

    @classmethod
    def of(cls, catalog: Catalog, table: Table, dates: Dates) -> Self:
        return cls(catalog, table, dates, (), dates.first, dates.last)

    @property
    def as_dates(self) -> Dates:
        """Its times, to compare with the dates of the rows that it is for."""
        return replace(self.dates, first=self.first, last=self.numbers if self.dates.is_period else self.first)

    def through(self, link: Link, parents: Callable[[Link], RowNumbers]) -> "Clock":
        """For the rows that point at these."""
        first, last = (np.append(each, np.nan)[parents(link)] for each in (self.first, self.numbers))
        return Clock(self.catalog, self.source, self.dates, (link, *self.route), first, last)

    def literals(self, row: Variable, day: Variable, at_end: bool = True) -> list[Literal]:
        """Those that bind the day. Their other variables are named after it."""
        body: list[Literal] = []
        for at, link in enumerate(self.route):
            parent = Variable(f"{link.name.removesuffix('_id')} {day.name} {at}")
            body += link.literals(self.catalog, row, parent)
            row = parent
        return [*body, *self.dates.literals(row, day, at_end)]

    def __str__(self) -> str:
        return f"{self.source.name}.{self.dates.name}"


@dataclass(frozen=True, eq=False)
class Moment:
    """When each row of the target's table is predicted: at the start of its clock's period, or at one fixed time."""

    numbers: Floats
    literals: tuple[Literal, ...]
    """They bind NOW from ROW."""
    has_times: bool
    name: str
    clock: Clock | None = None
    """None if the moment is fixed."""

    @classmethod
    def at(cls, clock: Clock) -> Self:
        return cls(clock.first, tuple(clock.literals(ROW, NOW, at_end=False)), clock.dates.has_times, str(clock), clock)

    @classmethod
    def fixed(cls, rows: str, size: int, date: str, has_times: bool) -> Self:
        day = (np.datetime64(date, "us") - np.datetime64(0, "us")) / np.timedelta64(1, "D")
        literals = (Atom(rows, (ROW,)), Comparison(NOW, "=", Operation("days", (date,))))
        return cls(np.full(size, day), literals, has_times, date)

    def limit(self, clock: Clock, same_moment: bool = False) -> "Limit":
        """What a row on the clock must pass. With `same_moment` it need not be strictly earlier."""
        if self.clock and same_moment:
            return self._limit("<=")
        if self.has_times and not clock.dates.has_times:  # a day, too, is known at its end
            return self._limit("<=", -1)
        if self.clock:
            return self._limit("<")
        return self._limit("<", 1) if clock.dates.has_times and not self.has_times else self._limit("<=")

    def _limit(self, operator: str, days: int = 0) -> "Limit":
        if not days:
            return Limit(operator, NOW, self.numbers)
        return Limit(operator, Operation("+" if days > 0 else "-", (NOW, abs(days))), self.numbers + days)


class Limit(NamedTuple):
    """A row may be read if `Day operator bound`."""

    operator: str
    bound: Expression
    numbers: Floats
    """The bound, for each row of the target's table."""

    def literal(self, day: Variable) -> Comparison:
        return Comparison(day, self.operator, self.bound)

    def admits(self, days: Floats, examples: RowNumbers) -> NDArray[np.bool_]:
        """Whether each day is known to the row of the target's table that stands beside it."""
        return days < self.numbers[examples] if self.operator == "<" else days <= self.numbers[examples]
