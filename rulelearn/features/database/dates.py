"""The times that a table's rows hold, however they are spelt: dates, years, dates in parts, and Unix seconds."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from rulelearn.engine.dates import days_of_parts
from rulelearn.language.syntax import Atom, Comparison, Expression, Literal, Operation, Variable
from rulelearn.sources.catalog import Catalog
from rulelearn.sources.table import Column, Table
from rulelearn.tasks.attributes import Floats, Numeric
from rulelearn.tasks.quantities import column_quantity, holds_dates

NEARLY_ALL = 0.9
_YEAR = re.compile(r"(?P<before>(?:.*_)?)(?:year|yr|season)(?P<after>(?:_.*)?)")
_OF_THE_ROW = re.compile(r"(?:(?:fiscal|calendar|financial|school|academic|tax)_)?(?:year|yr|season)(?:_?(?:id|key))?")
_TIMELY = re.compile(r"date|time|epoch|unix|(?:^|_)(?:ts|dt|at|on|day|when|created|issued|utc)(?:_|$)")
_BIRTH = re.compile(r"birth|(?:^|_)(?:dob|born)(?:_|$)")
_YEARS = (1000, 2200)
_UNIX_SECONDS = (1e8, 5e9)
"""From 1973 to 2128. Smaller numbers are more likely to be durations."""
_FEWEST_EXPECTED = 5
_SECONDS_A_DAY = 86_400
_Formula: TypeAlias = Callable[..., Expression]


@dataclass(frozen=True, eq=False)
class Dates:
    """One time for each row, in days since 1970. A period, such as a year, has a first and a last day."""

    cells: Mapping[Column, Numeric]
    first: Floats
    last: Floats
    first_formula: _Formula
    last_formula: _Formula
    """Each takes a variable for each of the cells."""

    @property
    def columns(self) -> tuple[Column, ...]:
        return tuple(self.cells)

    @property
    def name(self) -> str:
        return self.columns[0].name

    @property
    def is_period(self) -> bool:
        return self.first is not self.last

    @property
    def has_times(self) -> bool:
        return bool((self.first % 1 > 0).any())

    @property
    def is_birth(self) -> bool:
        return bool(_BIRTH.search(self.name))

    @property
    def may_date_rows(self) -> bool:
        """A date of birth or a `model_year` describes a thing, and does not say when its row was written."""
        return not self.is_birth and (
            not self.is_period or len(self.cells) > 1 or bool(_OF_THE_ROW.fullmatch(self.name))
        )

    def literals(self, row: Variable, day: Variable, at_end: bool) -> list[Literal]:
        """Those that bind the day, and never read a stray word."""
        body: list[Literal] = []
        cells = [Variable(f"{column.name} {day.name}") for column in self.cells]
        for cell, attribute in zip(cells, self.cells.values(), strict=True):
            atom = Atom(attribute.name, (row, cell))
            body += [atom, *attribute.guards(atom)]
        return [*body, Comparison(day, "=", (self.last_formula if at_end else self.first_formula)(*cells))]


def dates_of(catalog: Catalog, table: Table, named: Column | None = None) -> list[Dates]:
    """A number is a time only if its column's name suggests one, or if the user has `named` it."""
    cells = {each: table.cells(each) for each in table.columns}
    timely = (each for each in table.columns if holds_dates(cells[each]) or cells[each].kind == "numeric")
    quantities = {each: column_quantity(catalog.name_of(table, each).name, cells[each]) for each in timely}
    found = (_spelt_in(column, quantities, column == named) for column in quantities)
    return [dates for each in found if (dates := next(each, None))]


def is_coarser(one: Dates, other: Dates) -> bool:
    """Whether both spell the same time, and the other more finely. A day may be local where a time is in UTC."""
    is_finer = one.is_period > other.is_period or one.has_times < other.has_times
    if one.is_period and other.is_period:
        is_finer = len(one.cells) < len(other.cells)
    both = ~np.isnan(one.first + other.first)
    if not is_finer or both.sum() < NEARLY_ALL * np.isfinite(one.first).sum():
        return False
    return bool(((other.first > one.first - 1) & (other.last < one.last + 1.5))[both].mean() >= NEARLY_ALL)


def is_written_with(table: Table, column: Column, dates: Dates) -> bool:
    """Whether the column is filled only where the dates are, and not by chance: a reason for leaving, say."""
    filled, is_undated = table.cells(column).filled, np.isnan(dates.first)
    expected = filled.sum() * is_undated.mean() if len(table) else 0
    return bool(expected >= _FEWEST_EXPECTED and (filled & is_undated).sum() <= expected / 20)


def _spelt_in(column: Column, quantities: Mapping[Column, Numeric], is_named: bool) -> Iterator[Dates]:
    """The ways to read a time that begins in the column, the best first."""
    own = quantities[column]
    numbers, cells = own.numbers, {column: own}
    if np.isnan(numbers).all():
        return
    if isinstance(own.origin, str):
        yield _instants(cells, numbers, _days)
    elif own.exact:
        return
    elif (is_named or _YEAR.fullmatch(column.name)) and _are_whole(numbers, *_YEARS):
        yield from _in_parts(column, quantities)
        first, last = _day(numbers, 1, 1), _day(numbers, 12, 31)
        yield Dates(cells, first, last, lambda year: _days(year, 1, 1), lambda year: _days(year, 12, 31))
    elif is_named or _TIMELY.search(column.name):
        yield from _in_digits(cells, numbers)
        for unit in (1, 1000):
            if _UNIX_SECONDS[0] * unit <= np.nanmin(numbers) and np.nanmax(numbers) <= _UNIX_SECONDS[1] * unit:
                yield _counted(cells, numbers, _SECONDS_A_DAY * unit)


def _in_parts(year: Column, quantities: Mapping[Column, Numeric]) -> Iterator[Dates]:
    """With the month and the day that are named like the year."""
    if not (name := _YEAR.fullmatch(year.name)):
        return
    named = {each.name: each for each in quantities if not quantities[each].exact}
    month, day = (named.get(f"{name['before']}{part}{name['after']}") for part in ("month", "day"))
    if not (month and _are_whole(quantities[month].numbers, 1, 12)):
        return
    cells, years, months = (
        {each: quantities[each] for each in (year, month)},
        *(quantities[each].numbers for each in (year, month)),
    )
    if day and (numbers := _valid_days(years, months, quantities[day].numbers)) is not None:
        yield _instants({**cells, day: quantities[day]}, numbers, _days)

    def last_day(year: Variable, month: Variable) -> Expression:
        following = _days(_of("+", year, _of("//", month, 12)), _of("+", _of("mod", month, 12), 1), 1)
        return _of("-", following, 1)

    first, last = _day(years, months, 1), _day(years + months // 12, months % 12 + 1, 1) - 1
    yield Dates(cells, first, last, lambda year, month: _days(year, month, 1), last_day)


def _in_digits(cells: Mapping[Column, Numeric], numbers: Floats) -> Iterator[Dates]:
    """As 19930705, or 930705. Two digits of a year lie between 1969 and 2068, as in POSIX."""
    is_short = _are_whole(numbers, 101, 991231) and np.nanmax(numbers) > 10_000

    def formula(cell: Variable) -> Expression:
        year = _of("//", cell, 10_000)
        year = _of("+", 1969, _of("mod", _of("+", year, 31), 100)) if is_short else year
        return _days(year, _of("mod", _of("//", cell, 100), 100), _of("mod", cell, 100))

    if is_short or _are_whole(numbers, _YEARS[0] * 10_000, _YEARS[1] * 10_000):
        years = 1969 + (numbers // 10_000 + 31) % 100 if is_short else numbers // 10_000
        if (days := _valid_days(years, numbers // 100 % 100, numbers % 100)) is not None:
            yield _instants(cells, days, formula)


def _counted(cells: Mapping[Column, Numeric], numbers: Floats, in_a_day: int) -> Dates:
    return _instants(cells, numbers / in_a_day, lambda cell: _of("/", cell, in_a_day))


def _instants(cells: Mapping[Column, Numeric], numbers: Floats, formula: _Formula) -> Dates:
    return Dates(cells, numbers, numbers, formula, formula)


def _valid_days(years: Floats, months: Floats, days: Floats) -> Floats | None:
    """None if a row has all its parts and they make no date, since `days` would refuse it."""
    numbers = _day(years, months, days)
    return numbers if (np.isnan(numbers) == np.isnan(years + months + days)).all() else None


def _day(*parts: Floats | int) -> Floats:
    return days_of_parts(*(np.asarray(each, np.float64) for each in np.broadcast_arrays(*parts)))


def _are_whole(numbers: Floats, least: int, most: int) -> bool:
    known = numbers[~np.isnan(numbers)]
    return bool(len(known) and least <= known.min() and known.max() <= most and (known % 1 == 0).all())


def _days(*operands: Expression) -> Expression:
    return Operation("days", operands)


def _of(operator: str, *operands: Expression) -> Expression:
    return Operation(operator, operands)
