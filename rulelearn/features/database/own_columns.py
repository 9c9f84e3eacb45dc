"""The columns of the target's own row that a prediction at its moment must do without."""

from typing import Literal, TypeAlias

import numpy as np

from rulelearn.features.database.dates import Dates, is_written_with
from rulelearn.features.database.restating import names_days, restates
from rulelearn.features.database.timeline import Timeline, is_spelling
from rulelearn.sources.table import Column

Reason: TypeAlias = Literal["moment", "restates", "later"]


def unread_columns(timeline: Timeline) -> dict[Column, Reason]:
    table, moment = timeline.table, timeline.moment
    if not moment:
        return {}
    found: dict[Column, Reason] = {}
    clock = moment.clock
    for dates in timeline.dates(table):
        if clock and not clock.route and dates.columns == clock.dates.columns:
            found[dates.columns[0]] = "moment"  # its month and day come round again
        elif clock and is_spelling(dates, clock):
            found[dates.columns[0]] = "restates"
        elif _is_later(timeline, dates):
            written = (each for each in table.columns if is_written_with(table, each, dates))
            found |= dict.fromkeys([*dates.columns, *written], "later")
    if clock and clock.route and (column := clock.route[0].column):
        found.setdefault(column, "restates")
    for column in (each for each in table.columns if clock and each not in found):
        cells = table.cells(column)
        if any(names_days(column, each) for each in timeline.dates(table)) or restates(
            cells.numbers if cells.kind == "numeric" else np.where(cells.filled, cells.codes, np.nan), moment.numbers
        ):
            found[column] = "restates"
    return {each: why for each, why in found.items() if each != table.key and each not in timeline.outcomes}


def _is_later(timeline: Timeline, dates: Dates) -> bool:
    """Then even its absence tells the future. A row may well begin after a fixed day."""
    moment = timeline.moment
    assert moment
    if dates.is_birth or (not moment.clock and timeline.chronology.is_beginning(timeline.table, dates)):
        return False
    if not moment.clock and not moment.has_times:
        return bool((dates.first >= moment.numbers + 1).any())
    return bool((dates.first > moment.numbers).any())
