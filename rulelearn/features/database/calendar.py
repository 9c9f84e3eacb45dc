"""The parts of a date and the days between two, of the target's row and of the rows that it points to."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from rulelearn.features.aggregates.join import merged
from rulelearn.features.database.dates import Dates
from rulelearn.features.database.lookups import Parent, parents_of
from rulelearn.features.database.schema import Schema
from rulelearn.features.helper_rules import clause_helper
from rulelearn.language.names import FreshNames
from rulelearn.language.syntax import Atom, Comparison, Expression, Literal, Operation, Variable
from rulelearn.search.residuals import Residuals
from rulelearn.tasks.attributes import ROW, Floats, Numeric, RowNumbers
from rulelearn.tasks.bins import binned
from rulelearn.tasks.view import AttributeView

_MOST_DATES = 8
_BINS = 32
_A_YEAR = 365
_THURSDAY = 3
"""The first day of 1970, counted from a Monday."""


class _Day(NamedTuple):
    name: str
    dates: Dates
    variable: Variable
    literals: list[Literal]
    numbers: Floats


class _Formula(NamedTuple):
    name: str
    unit: str
    literals: list[Literal]
    expression: Expression
    numbers: Floats


def with_calendar(
    view: AttributeView, schema: Schema, examples: RowNumbers, residuals: Residuals, names: FreshNames
) -> AttributeView:
    """With those that say more of the target than chance would."""
    days: list[_Day] = []
    for day in _days(view, schema, examples):
        if len(days) < _MOST_DATES and not any(_is_repeat(day, each) for each in days):
            days.append(day)
    for name, unit, literals, expression, numbers in (*(part for each in days for part in _parts(each)), *_gaps(days)):
        if residuals.gain(binned(numbers, _BINS).cells) > 0:
            head = Atom(names.fresh(name), (ROW, value := Variable(f"{unit} value")))
            body = list(dict.fromkeys([*literals, Comparison(value, "=", expression)]))
            view = view.extended([Numeric(head.name, merged(numbers))], [clause_helper(head, (), body)])
    return view


def _days(view: AttributeView, schema: Schema, examples: RowNumbers) -> Iterator[_Day]:
    own, moment = {each.name for each in view.attributes}, schema.moment and schema.moment.clock
    for parent in (Parent("", schema.table, ROW, (), examples), *parents_of(schema, examples)):
        known = {each.attribute.name for each in schema.attributes(parent.table) if not each.clock}
        for dates in schema.timeline.dates(parent.table):
            is_moment = moment and moment.source is parent.table and moment.dates.columns == dates.columns
            if is_moment or (known if parent.noun else own).issuperset(each.name for each in dates.cells.values()):
                name = "_".join(filter(None, [parent.noun, dates.name]))
                day = Variable(f"{dates.name}_day {name}")
                literals = [*parent.literals, *dates.literals(parent.variable, day, at_end=False)]
                yield _Day(name, dates, day, literals, np.append(dates.first, np.nan)[parent.rows])


def _is_repeat(day: _Day, earlier: _Day) -> bool:
    return bool((np.isnan(day.numbers) | (day.numbers == earlier.numbers)).all())


def _parts(day: _Day) -> Iterator[_Formula]:
    """A month must have come round twice before it can be told from a trend."""
    *reading, last = day.literals
    assert isinstance(last, Comparison) and isinstance(last.right, Operation)
    if len(date := last.right.operands) > 1 or last.right.operator != "days" or np.isnan(day.numbers).all():
        return  # it is spelt in numbers, and the functions of a date read only dates
    seconds = np.floor(np.rint(day.numbers * 86_400_000) / 1000)
    parts = {"weekday": (seconds // 86_400 + _THURSDAY) % 7 + 1, "hour": seconds // 3600 % 24}
    if np.nanmax(day.numbers) - np.nanmin(day.numbers) >= 2 * _A_YEAR:
        months = np.nan_to_num(seconds).astype("datetime64[s]").astype("datetime64[M]").astype(np.int64) % 12 + 1
        parts["month"] = np.where(np.isnan(seconds), np.nan, months)
    for part, numbers in parts.items() if not day.dates.is_birth else ():
        yield _Formula(f"{part}_of_{day.name}", part, reading, Operation(part, date), numbers)


def _gaps(days: Sequence[_Day]) -> Iterator[_Formula]:
    for first, second in combinations(days, 2):
        if not len(gaps := (second.numbers - first.numbers)[~np.isnan(second.numbers + first.numbers)]):
            continue
        earlier, later = (first, second) if np.median(gaps) >= 0 else (second, first)
        name, literals = f"days_from_{earlier.name}_to_{later.name}", [*earlier.literals, *later.literals]
        difference = Operation("-", (later.variable, earlier.variable))
        yield _Formula(name, "days", literals, difference, later.numbers - earlier.numbers)
