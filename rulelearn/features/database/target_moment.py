"""The moment at which the target is predicted: the one that `--as-of` names, or else the likeliest."""

from rulelearn.errors import Origin, SettingError, did_you_mean
from rulelearn.features.database.chronology import DATE_HINT, Chronology, earliest
from rulelearn.features.database.clocks import Clock, Moment
from rulelearn.features.database.dates import NEARLY_ALL
from rulelearn.moments import canonical_moment


def default_moment(chronology: Chronology) -> Moment | None:
    if chronology.table in chronology.declared:
        clock = chronology.clock(chronology.table)
    else:
        clocks = [each for each in possible_moments(chronology) if not _only_begins(chronology, each)]
        clock = earliest([each for each in clocks if not any(_is_within(other, each) for other in clocks)])
    return Moment.at(clock) if clock else None


def possible_moments(chronology: Chronology) -> list[Clock]:
    """The dates of a row or of its parents that every labelled row has. A table with no links has none."""
    table, links = chronology.table, chronology.links_up(chronology.table)
    if not (links or chronology.links_down(table)):
        return []
    return list(filter(chronology.is_complete, [*chronology.candidates(table), *chronology.inherited(table, links)]))


def read_moment(chronology: Chronology, text: str) -> Moment:
    """A column of the nearest table that has it, or a day or instant in ISO 8601."""
    own = chronology.table
    for table, route in chronology.routes.items():
        if not (column := table.column(text)):
            continue
        if (table, column) in chronology.unknown:
            role = "the target" if column == chronology.target.column else "an outcome"
            raise SettingError(f"{column.header} is {role}, so --as-of cannot also name it")
        if not (clock := chronology.named(table, column)):
            message = f"--as-of needs dates, and the column {column.header} holds other values"
            raise SettingError(message, Origin(table.source), DATE_HINT)
        for link in reversed(route):
            clock = clock.through(link, chronology.parents)
        return Moment.at(clock)
    if date := canonical_moment(text):
        return Moment.fixed(chronology.catalog.name_of(own).name, len(own), date, ":" in text)
    prefix = f"{own.name}." if "." in text else ""  # else a slip in loan.date is nearest to account.date
    dated = [prefix + each.columns[0].header for each in chronology.dates(own)]
    dated += [f"{x.name}.{each.name}" for x in chronology.routes if x is not own for each in chronology.dates(x)]
    wanted = f"a date such as 2025-06-30, or a column of {own.name} or of a table that it points to"
    hint = did_you_mean(text, dated) or (f"these hold dates: {', '.join(dated)}" if dated else "")
    raise SettingError(f"--as-of takes {wanted}, not {text}", hint=hint)


def _only_begins(chronology: Chronology, clock: Clock) -> bool:
    """A customer has a history. An order, which has a parent and is followed by one return or review, is an event."""
    table, below = clock.source, chronology.dated_below(clock.source)
    is_followed_once = all(parents >= NEARLY_ALL * rows for _, parents, rows in map(chronology.coverage, below))
    is_event = chronology.links_up(table) and is_followed_once and all(x.table is not chronology.table for x in below)
    return not is_event and chronology.follow(below, clock.dates)


def _is_within(one: Clock, period: Clock) -> bool:
    inside = (period.first <= one.first) & (one.numbers <= period.numbers)
    return period.dates.is_period and not one.dates.is_period and bool(inside.mean() >= NEARLY_ALL)
