"""Dates and times in any common spelling as `canonical_moment` spells them, in SQL that never fails on a cell.

SQLite has neither patterns nor a parser of dates, so the fields are cut out with plain functions of text.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from typing import TypeAlias

from sqlglot import exp

from rulelearn.moments import canonical_moment
from rulelearn.sources.dates import ISO, last_day
from rulelearn.sources.notation import Notation
from rulelearn.sql.operands import Dialect, Sql, fill
from rulelearn.values import Value

Naming: TypeAlias = Callable[[str, Sql], Sql]
"""Gives what stands for a value that is used several times: a column with a name like this, or the value itself."""

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_FORMAT = re.compile(r"(%[YymdbB])(,?[-/. ]?)(%[YymdbB])(,?[-/. ]?)(%[Yyd])(?:[T ]%H:%M(?::%S)?)?")
_FIELDS = {"%Y": "[0-9]{4}", "%y": "[0-9]{2}", "%m": "[0-9]{1,2}", "%d": "[0-9]{1,2}"}
_GLOBS = {"%Y": "[0-9][0-9][0-9][0-9]", "%y": "[0-9][0-9]", "%m": "[0-9]*", "%d": "[0-9]*"}
_TIME = (
    "(?:(?:T|,? )(?:[01]?[0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9](?:[.][0-9]{1,9})?)?"
    "(?: ?[AaPp][Mm]| ?Z| ?UTC| ?[-+][01][0-9](?::?[0-5][0-9])?)?)?"
)
_CALENDAR = (
    "^(?!0000)(?:[0-9]{4}-(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1[0-9]|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)"
    "|(?:0[13578]|1[02])-31)|(?:[0-9]{2}(?:0[48]|[2468][048]|[13579][26])|(?:[02468][048]|[13579][26])00)-02-29)"
)
_IS_DAY = {
    "duckdb": "TRY_CAST(:x AS DATE) IS NOT NULL",
    "postgres": f":x ~ '{_CALENDAR}$'",  # it has no cast that may fail
    "spark": "TRY_CAST(:x AS DATE) IS NOT NULL",
    "sqlite": "DATE(:x, '+0 days') = :x",
}
_LATER = {
    "duckdb": "CAST(TRY_CAST(:day AS TIMESTAMP) + TO_MINUTES(:minutes) AS TEXT)",
    "postgres": "TO_CHAR(CAST(:day AS TIMESTAMP) + :minutes * INTERVAL '1 minute', 'YYYY-MM-DD HH24:MI')",
    "spark": "CAST(TIMESTAMPADD(MINUTE, :minutes, TRY_CAST(:day AS TIMESTAMP_NTZ)) AS STRING)",
    "sqlite": "DATETIME(:day, :minutes || ' minutes')",
}
_SECONDS = {
    "duckdb": "EPOCH(TRY_CAST(:x AS TIMESTAMP))",
    "postgres": "CAST(EXTRACT(EPOCH FROM CAST(:x AS TIMESTAMP)) AS DOUBLE PRECISION)",
    "spark": "TIMESTAMPDIFF(MICROSECOND, CAST('1970-01-01' AS TIMESTAMP_NTZ), TRY_CAST(:x AS TIMESTAMP_NTZ)) / 1e6",
    "sqlite": "(STRFTIME('%s', SUBSTRING(:x, 1, 19)) + CAST(SUBSTRING(:x, 20, 7) AS REAL))",
}
_PLAIN_TIME = "(?:[T ](?:[01][0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9](?:[.][0-9]+)?)?)?"


def days_since_1970(text: Sql, dialect: Dialect) -> Sql:
    """NULL unless the text is a day of the calendar, or a moment of one with no zone."""
    if dialect == "sqlite":
        is_day = "DATE(:x, '+0 days') = SUBSTRING(:x, 1, 10) AND NOT SUBSTRING(:x, 12) GLOB '*[^0-9:.]*'"
        is_date = fill(is_day, dialect, x=text)
    else:
        day = _CALENDAR if dialect == "postgres" else "^[0-9]{4}-[0-9]{2}-[0-9]{2}"
        is_date = _matches(text, f"{day}{_PLAIN_TIME}$")
    return exp.case().when(is_date, fill(f"{_SECONDS[dialect]} / 86400", dialect, x=text))


@dataclass(frozen=True)
class DateFormat:
    """Three fields, with one kind of separator or with none."""

    fields: tuple[str, str, str]
    separators: tuple[str, str]

    @classmethod
    def parse(cls, form: str) -> "DateFormat | None":
        if not (parts := _FORMAT.fullmatch(form)):
            return None
        found = cls((parts[1], parts[3], parts[5]), (parts[2], parts[4]))
        is_of_digits = all(each in _FIELDS for each in found.fields)
        is_even = found.separators[1].lstrip(",") == found._separator and (found._separator or is_of_digits)
        return found if is_even else None

    @cached_property
    def pattern(self) -> str:
        fields = [_FIELDS.get(each, "[A-Za-z]{3,9}") for each in self.fields]
        fields = fields if self._separator else [each.replace("{1,2}", "{2}") for each in fields]
        return f"^{self._joined(fields).replace('.', '[.]')}{_TIME}$"

    @cached_property
    def glob(self) -> str:
        """For the text with a blank after it."""
        globs = [_GLOBS.get(each, "[A-Za-z]*") for each in self.fields]
        return self._joined(globs if self._separator else [each.replace("*", "[0-9]") for each in globs]) + "[ T,]*"

    def fits(self, text: Sql, dialect: Dialect) -> Sql:
        if dialect == "sqlite":
            return fill(f"(:x || ' ') GLOB '{self.glob}'", dialect, x=text)
        return _matches(text, self.pattern)

    def day(self, text: Sql, last: str, dialect: Dialect, named: Naming) -> Sql:
        """In ISO's order, whether or not the calendar has it. A year of two digits is the latest up to `last`."""
        cut = dict(zip(self.fields, self._cut(text, dialect, named), strict=True))
        if "%m" in cut:
            month = _two_digits(cut["%m"], dialect)
        else:
            month = exp.case(fill("LOWER(SUBSTRING(:x, 1, 3))", x=cut["%b" if "%b" in cut else "%B"]))
            for place, each in enumerate(_MONTHS, 1):
                month = month.when(exp.Literal.string(each), exp.Literal.string(f"{place:02}"), copy=False)
        year = cut["%Y" if "%Y" in cut else "%y"]
        day = fill(":y || '-' || :m || '-' || :d", y=year, m=month, d=_two_digits(cut["%d"], dialect))
        if "%Y" in cut:
            return day
        century = int(last[:2])
        template = f"CASE WHEN :x <= '{last[2:]}' THEN '{century}' ELSE '{century - 1}' END || :x"
        return fill(template, x=named("short day", day))

    @property
    def _separator(self) -> str:
        return self.separators[0].lstrip(",")

    def _joined(self, fields: Sequence[str]) -> str:
        return f"{fields[0]}{self.separators[0]}{fields[1]}{self.separators[1]}{fields[2]}"

    def _cut(self, text: Sql, dialect: Dialect, named: Naming) -> list[Sql]:
        widths = [4 if each == "%Y" else 2 for each in self.fields]
        if not self._separator:
            return [fill(f"SUBSTRING(:x, {1 + sum(widths[:at])}, {widths[at]})", x=text) for at in range(3)]
        text = fill("REPLACE(:x, ',', '')", x=text) if "," in "".join(self.separators) else text
        if dialect == "sqlite":
            before = f"SUBSTRING(:x, 1, INSTR(:x, '{self._separator}') - 1)"
            after = f"SUBSTRING(:x, INSTR(:x, '{self._separator}') + 1)"
            rest = named("rest", fill(after, dialect, x=text))
            parts = [fill(before, dialect, x=text), fill(before, dialect, x=rest), fill(after, dialect, x=rest)]
        else:
            parts = [fill(f"SPLIT_PART(:x, '{self._separator}', {at})", dialect, x=text) for at in (1, 2, 3)]
        last = fill(f"SUBSTRING(:x, 1, {widths[2]})", x=parts[2])
        return [*parts[:2], _without(last, " T,", "TRAILING") if self.fields[2] == "%d" else last]


@dataclass(frozen=True)
class Dates:
    """How a column's dates are read. ISO is always among the formats, since a database writes its own dates so."""

    formats: tuple[DateFormat, ...]
    last: str
    has_times: bool
    are_spelt_by_a_database: bool
    """As days or as whole seconds with no zone, so that little is left to do."""

    @classmethod
    def of(cls, notation: Notation, moments: Mapping[str, str]) -> "Dates | None":
        """None if SQL cannot read one of the formats. `moments` has what some texts are known to spell."""
        formats = [*map(DateFormat.parse, dict.fromkeys((*notation.date_formats, ISO)))]
        if None in formats:
            return None
        is_simple = len(formats) == 1 and all(_simply(text) == moment for text, moment in moments.items())
        has_times = any(":" in each for each in moments)
        return cls(
            tuple(dict.fromkeys(filter(None, formats))), str(last_day(notation.looks_ahead)), has_times, is_simple
        )

    def fits(self, text: str) -> bool:
        """Whether `sql` takes the text for a date. SQLite's test is the loosest."""
        if self.are_spelt_by_a_database:
            return _simply(text) is not None
        return any(fnmatchcase(f"{text} ", each.glob) for each in self.formats)

    def gives(self, text: str, value: Value | None) -> bool:
        """Whether `sql` reads a text that fits as the typer did."""
        if self.are_spelt_by_a_database:
            return _simply(text) == value
        is_moment = isinstance(value, str) and canonical_moment(value) == value
        return is_moment and any(re.fullmatch(each.pattern, text) for each in self.formats)

    def sql(self, text: Sql, dialect: Dialect, named: Naming) -> Sql:
        """NULL for a text that is no date."""
        if self.are_spelt_by_a_database:
            spelt = "REPLACE(REPLACE(SUBSTRING(:x, 1, 19), ' ', 'T'), 'T00:00:00', '')"
            return fill(f"CASE WHEN :x LIKE '____-__-__%' THEN {spelt} END", x=text)
        found = exp.case()
        for each in self.formats:
            found = found.when(each.fits(text, dialect), each.day(text, self.last, dialect, named), copy=False)
        day = named("day", found)
        day = exp.case().when(fill(_IS_DAY[dialect], dialect, x=day), day)
        return _moment(text, day, dialect, named) if self.has_times else day


def _simply(text: str) -> str | None:
    is_dashed = len(text) >= 10 and text[4] == text[7] == "-"
    return text[:19].replace(" ", "T").replace("T00:00:00", "") if is_dashed else None


def _moment(text: Sql, day: Sql, dialect: Dialect, named: Naming) -> Sql:
    """The day with the time that follows it in the text, in UTC if that has a zone."""
    colon = exp.StrPosition(this=text.copy(), substr=exp.Literal.string(":"))
    clock = fill("CASE WHEN :x LIKE '%:%' THEN UPPER(SUBSTRING(:x, :at - 2)) ELSE '00:00' END", x=text, at=colon)
    clock = named("clock", clock)
    zone = named("zone", _without(fill("SUBSTRING(:x, 6)", x=clock), "0123456789:. ", "LEADING"))
    seconds = named("seconds", fill("TRIM(REPLACE(SUBSTRING(:x, 6), :zone, ''))", x=clock, zone=zone))
    hour = fill("CAST(REPLACE(SUBSTRING(:x, 1, 2), 'T', '') AS INT)", x=clock)
    minutes = fill(
        "60 * CASE :zone WHEN 'AM' THEN :hour % 12 WHEN 'PM' THEN :hour % 12 + 12 ELSE :hour END"
        " + CAST(SUBSTRING(:x, 4, 2) AS INT) - CASE WHEN SUBSTRING(:zone, 1, 1) IN ('+', '-')"
        " THEN 60 * CAST(SUBSTRING(:zone, 1, 3) AS INT)"
        " + CAST(SUBSTRING(:zone, 1, 1) || SUBSTRING(REPLACE(:zone, ':', '') || '00', 4, 2) AS INT) ELSE 0 END",
        x=clock,
        zone=zone,
        hour=hour,
    )
    day = named("valid day", day)
    spelt = fill(
        "REPLACE(SUBSTRING(:later, 1, 16), ' ', 'T') || SUBSTRING(:seconds || ':00', 1, 3) || :fraction || '$'",
        later=fill(_LATER[dialect], dialect, day=day, minutes=minutes),
        seconds=seconds,
        fraction=_without(fill("SUBSTRING(:x, 4)", x=seconds), "0.", "TRAILING"),
    )
    return fill("CASE WHEN :day IS NOT NULL THEN REPLACE(REPLACE(:x, 'T00:00:00$', ''), '$', '') END", day=day, x=spelt)


def _two_digits(digits: Sql, dialect: Dialect) -> Sql:
    return fill("SUBSTRING('0' || :x, -2)" if dialect == "sqlite" else "LPAD(:x, 2, '0')", dialect, x=digits)


def _without(text: Sql, characters: str, side: str) -> Sql:
    return exp.Trim(this=text, expression=exp.Literal.string(characters), position=side)


def _matches(text: Sql, pattern: str) -> Sql:
    return exp.RegexpLike(this=text.copy(), expression=exp.Literal.string(pattern))
