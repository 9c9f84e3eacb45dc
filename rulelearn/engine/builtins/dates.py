"""The parts of a date, which is a symbol in ISO 8601 or a term `date(Year, Month, Day)`."""

from contextlib import suppress
from datetime import UTC, datetime

from rulelearn.engine.builtins.store import Answers, Open, Solvers, Store
from rulelearn.engine.dates import FIELDS, moment_of

solves = Solvers()


def _moment(store: Store, date: int) -> datetime:
    match store.cell(date):
        case None if moment := moment_of(store.decode(date)):
            return moment
        case "date", year, month, day:
            with suppress(ValueError):
                return datetime(year, month, day)
    raise store.mismatch(date, 'a date such as "2025-03-31"')


@solves("parse_time", 2)
def _parse_time(store: Store, date: int, _seconds: Open) -> Answers:
    if store.is_symbol(date) and (moment := moment_of(store.decode(date))):
        yield date, store.encode(moment.replace(tzinfo=UTC).timestamp())


@solves("date_time_value", 3)
def _part(store: Store, _key: Open, date: int, _value: Open) -> Answers:
    moment = _moment(store, date)
    return [(store.encode(each), date, getattr(moment, each)) for each in FIELDS[: 3 if store.cell(date) else None]]


@solves("day_of_the_week", 2)
def _weekday(store: Store, date: int, _day: Open) -> Answers:
    yield date, _moment(store, date).isoweekday()
