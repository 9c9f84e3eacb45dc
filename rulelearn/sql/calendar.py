"""The functions of a date. Each is NULL for what is no day of the calendar, and never fails."""

from sqlglot import exp

from rulelearn.language.functions import Function
from rulelearn.sql.dates import days_since_1970
from rulelearn.sql.operands import Dialect, Kind, Operand, Sql, fill

_MADE = "MAKE_DATE(CAST(:y AS INT), CAST(:m AS INT), CAST(:d AS INT))"
_DAYS_OF_PARTS = {
    "duckdb": f"{_MADE} - CAST('1970-01-01' AS DATE)",
    "postgres": f"{_MADE} - CAST('1970-01-01' AS DATE)",
    "spark": f"UNIX_DATE({_MADE})",
    "sqlite": "JULIANDAY(PRINTF('%04d-%02d-%02d', :y, :m, :d)) - 2440587.5",
}
_IS_IN_RANGE = ":y BETWEEN 1 AND 9999 AND :y = ROUND(:y) AND :m IN (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12)"
_LAST_DAY = (
    "CASE WHEN :m IN (4, 6, 9, 11) THEN 30 WHEN :m <> 2 THEN 31"
    " WHEN CAST(:y AS INT) % CASE WHEN CAST(:y AS INT) % 100 = 0 THEN 400 ELSE 4 END = 0 THEN 29 ELSE 28 END"
)


def of_date(function: Function, text: Sql, dialect: Dialect) -> Operand:
    sql = fill(function.sql, a=text, days=days_since_1970(text, dialect))
    return Operand(sql, Kind.INTEGER if function.is_whole else Kind.REAL)


def days_of_parts(year: Sql, month: Sql, day: Sql, dialect: Dialect) -> Operand:
    is_day = fill(":d >= 1 AND :d = ROUND(:d) AND :d <= :last", d=day, last=fill(_LAST_DAY, y=year, m=month))
    days = fill(f"CAST({_DAYS_OF_PARTS[dialect]} AS BIGINT)", dialect, y=year, m=month, d=day)
    checked = exp.case().when(fill(_IS_IN_RANGE, y=year, m=month), exp.case().when(is_day, days))
    return Operand(checked, Kind.INTEGER)
