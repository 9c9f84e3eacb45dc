"""When rows happened, and the moment after which they are hidden."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulelearn.engine.arithmetic import days
from rulelearn.errors import Origin, SettingError, did_you_mean
from rulelearn.features.aggregates.feature import Field
from rulelearn.language.syntax import Comparison, Literal, Operation, Term, Variable
from rulelearn.moments import canonical_moment
from rulelearn.sources.table import Column, Table
from rulelearn.tasks.attributes import Floats, Numeric, RowNumbers, as_nominal
from rulelearn.tasks.quantities import column_quantity, holds_dates

AS_OF = Variable("AsOf")


class Cutoff(NamedTuple):
    """An as-of that is the same for all rows."""

    moment: str
    next_day: str | None = None
    """Only if no time was given: the day is then visible to its end."""


@dataclass(frozen=True, eq=False)
class Age(Field):
    """The days from a date to the as-of, which hides later dates. With no as-of, to the last of the dates."""

    attribute: Numeric
    as_of: Numeric | Cutoff | None = None
    wording: ClassVar[dict[str, str]] = {
        "value": "days_since_{}",
        "min": "days_since_last_{}",
        "max": "days_since_first_{}",
        "<=": "{}_within_{}_days",
        ">": "{}_before_{}_days",
    }

    @property
    def number(self) -> Variable:
        return Variable(f"days {self.cell.name}")

    @property
    def literals(self) -> list[Literal]:
        since = Operation("-", (Operation("days", (self._now,)), Operation("days", (self.cell,))))
        return [*self.known_literals, Comparison(self.number, "=", since)]

    @property
    def known_literals(self) -> list[Literal]:
        return [*super().literals, Comparison(self.cell, *self._limit)] if self.as_of else super().literals

    def is_known(self, rows: RowNumbers, examples: RowNumbers) -> NDArray[np.bool_]:
        """Whether each row has a date that is not after the as-of of its example. Dates compare as text does."""
        own, (operator, limit) = as_nominal(self.attribute), self._limit
        dates, codes = np.array(own.values, str), own.codes[rows]
        if isinstance(self.as_of, Numeric):
            moments = as_nominal(self.as_of)
            ends = np.append(np.searchsorted(dates, np.array(moments.values, str), "right"), 0)[moments.codes[examples]]
        else:
            ends = np.searchsorted(dates, [str(limit)], "left" if operator == "<" else "right")
        return (codes >= 0) & (codes < ends)

    def numbers(self, things: RowNumbers, examples: RowNumbers) -> Floats:
        today = self.as_of.numbers[examples] if isinstance(self.as_of, Numeric) else days(str(self._now))
        ages: Floats = today - self.attribute.numbers[things]
        return np.where(self.is_known(things, examples), ages, np.nan) if self.as_of else ages

    def axis(self, numbers: Floats) -> Numeric:
        return Numeric(self.name, numbers)

    @property
    def _now(self) -> Term:
        if isinstance(self.as_of, Cutoff):
            return self.as_of.moment
        return AS_OF if self.as_of else as_nominal(self.attribute).values[-1]

    @property
    def _limit(self) -> tuple[str, Term]:
        """The comparison that a date must pass to be known."""
        if isinstance(self.as_of, Cutoff) and self.as_of.next_day and (self.attribute.numbers % 1 > 0).any():
            return "<", self.as_of.next_day
        return "<=", self._now


def time_column(table: Table) -> Column | None:
    """The column that dates the rows: of the columns that have most dates, the first."""
    dated = [column for column in table.columns if holds_dates(table.cells(column))]
    return max(dated, key=lambda column: _count_dates(table, column), default=None)


def read_as_of(text: str, table: Table, target: Column) -> Column | Cutoff:
    """A column of the target's table, or a day or moment in ISO 8601."""
    if column := table.column(text):
        if column == target:
            raise SettingError(f"{column.header} is the target, so --as-of cannot also name it")
        if not (holds_dates(table.cells(column)) and _count_dates(table, column)):
            message = f"--as-of needs dates, and the column {column.header} holds other values"
            raise SettingError(message, Origin(table.source), "--date-format and --missing say how to read them")
        return column
    if moment := canonical_moment(text):
        is_day = ":" not in text and moment != date.max.isoformat()
        return Cutoff(moment, (date.fromisoformat(moment) + timedelta(1)).isoformat() if is_day else None)
    dated = [each.header for each in table.columns if holds_dates(table.cells(each))]
    message = f"--as-of takes a date such as 2025-06-30, or a column of {table.name}, not {text}"
    raise SettingError(message, hint=did_you_mean(text, dated))


def _count_dates(table: Table, column: Column) -> int:
    return int(np.isfinite(column_quantity(column.name, table.cells(column)).numbers).sum())
