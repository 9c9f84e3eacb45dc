"""When rows happened, and the moment after which they are hidden."""

import re
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from rulelearn.engine.arithmetic import UndefinedError, days
from rulelearn.errors import Origin, SettingError, did_you_mean
from rulelearn.sources.cells import Cells
from rulelearn.sources.table import Column, Table

_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}($|[T ][0-9])")


def holds_dates(cells: Cells) -> bool:
    is_text = cells.kind == "nominal" and bool(cells.values)
    return is_text and all(isinstance(each, str) and _DATE.match(each) for each in cells.values)


def day_numbers(cells: Cells) -> NDArray[np.float64]:
    """What the engine's `days` makes of each row's date. If it fails on one, as on a time zone, all are NaN."""
    try:
        return np.array([*map(days, cells.values), np.nan], np.float64)[cells.codes]
    except UndefinedError:
        return np.full(len(cells), np.nan)


def time_column(table: Table) -> Column | None:
    """The column that dates the rows: of the fullest columns of dates, the first."""
    dated = [column for column in table.columns if holds_dates(table.cells(column))]
    return max(dated, key=lambda column: int(table.cells(column).filled.sum()), default=None)


def read_as_of(text: str, table: Table, target: Column) -> Column | str:
    """A column of the target's table, or a date as tables spell it."""
    if column := table.column(text):
        if column == target:
            raise SettingError(f"{column.header} is the target, so --as-of cannot also name it")
        if not holds_dates(table.cells(column)) or np.isnan(day_numbers(table.cells(column))).all():
            message = f"--as-of needs dates without a time zone, and the column {column.header} holds other values"
            raise SettingError(message, Origin(table.source), "--date-format and --missing say how to read them")
        return column
    with suppress(UndefinedError):
        days(text)
        return text.replace(" ", "T")
    dated = [each.header for each in table.columns if holds_dates(table.cells(each))]
    message = f"--as-of takes a date such as 2025-06-30, or a column of {table.name}, not {text}"
    raise SettingError(message, hint=did_you_mean(text, dated))
