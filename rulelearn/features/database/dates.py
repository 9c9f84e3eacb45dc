"""When rows happened, and the moment after which they are hidden."""

from datetime import date, timedelta
from typing import NamedTuple

import numpy as np

from rulelearn.errors import Origin, SettingError, did_you_mean
from rulelearn.moments import canonical_moment
from rulelearn.sources.table import Column, Table
from rulelearn.tasks.quantities import column_quantity, holds_dates


class Cutoff(NamedTuple):
    """An as-of that is the same for all rows."""

    moment: str
    next_day: str | None = None
    """Only if no time was given: the day is then visible to its end."""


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
