"""What `learn` says of a database: the moment that it took, the tables that it used, and what would help."""

import numpy as np

from rulelearn.errors import SettingError, warn
from rulelearn.features.database.schema import Schema


def check_cutoff(schema: Schema) -> None:
    """A fixed --as-of that hides nothing, or everything, is a mistake."""
    if not (moment := schema.moment) or moment.clock:
        return
    tables = {step.end for path in schema.paths() for step in path}
    if not (clocks := [clock for table in tables if (clock := schema.clock(table))]):
        if any(map(schema.timeline.dates, tables)):
            return
        message = f"--as-of has nothing to hide: no table with a column of dates is linked to {schema.table.name}"
        raise SettingError(message, hint="`rulelearn check` shows the links, and how each column was read")
    if not any(moment.limit(each).admits(each.numbers, np.zeros(1, np.intp)).any() for each in clocks):
        first = np.datetime64(int(min(np.nanmin(each.first) for each in clocks) // 1), "D")
        warn(f"--as-of {moment.name} hides every linked row that has a date: the first is of {first}")
