"""Warnings about how a column was read."""

import re
import shlex
from collections.abc import Callable

import numpy as np

from rulelearn.errors import Origin, warn
from rulelearn.language.words import snake_case
from rulelearn.sources.cells import Cells

_DATE_NAME = re.compile(r"(?:^|_)(?:date|day|since|until|timestamp)(?:_|$)|datum|_(?:at|on)$")


def warn_of_day_counts(header: str, cells: Cells, origin_of_row: Callable[[int], Origin]) -> None:
    """A spreadsheet saves a date that has lost its format as the days since 1900."""
    if (
        _DATE_NAME.search(snake_case(header))
        and np.nanmin(cells.numbers) > 20_000
        and np.nanmax(cells.numbers) < 60_000
    ):
        message = f"column {header} is read as numbers, but looks like a spreadsheet's count of days"
        hint = f"format the cells as dates and save again; to keep the numbers, say --numeric {shlex.quote(header)}"
        warn(message, origin_of_row(int(cells.filled.argmax())), hint)
