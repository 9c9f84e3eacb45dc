"""A call of a built-in as a condition or a value, by the formulas that the table of built-ins gives."""

from collections.abc import Sequence

from sqlglot import exp

from rulelearn.errors import Origin
from rulelearn.language.builtins import Builtin, SqlCall
from rulelearn.sql.operands import (
    NO_RESULT,
    NUMBERS,
    SYMBOLS,
    Dialect,
    InexpressibleError,
    Kind,
    Operand,
    RowOf,
    as_text,
    cast,
    exact,
    fill,
    number_part,
    symbol_part,
)
from rulelearn.sql.refusals import EMBEDDED

_KINDS = {"t": Kind.SYMBOL, "i": Kind.INTEGER}


def formula_for(builtin: Builtin, signs: str, dialect: Dialect) -> SqlCall | None:
    """`signs` has `+` for each argument that is bound, `_` for a blank, and `?` for an open variable."""
    for each in builtin.sql:
        fits = all(wanted in ("=", sign) for wanted, sign in zip(each.signs, signs, strict=True))
        if fits and each.dialect in (None, dialect):
            return each
    return None


def refusal(builtin: Builtin, dialect: Dialect, origin: Origin | None) -> InexpressibleError:
    ways = [
        f"{builtin.name}({', '.join(each.signs.replace('=', '?'))})"
        for each in builtin.sql
        if each.dialect in (None, dialect)
    ]
    if ways:
        hint = f"it has {' and '.join(ways)}, where + is bound and _ is written so"
        return InexpressibleError(f"SQL cannot express {builtin.predicate} with these arguments open", origin, hint)
    language = f"the SQL of {dialect}" if builtin.sql else "SQL"
    return InexpressibleError(f"{language} cannot express {builtin.predicate}", origin, EMBEDDED)


def applied(builtin: Builtin, formula: SqlCall, given: Sequence[Operand | None], dialect: Dialect) -> Operand:
    """The formula's value, or its condition. It has no result where an argument has the wrong type."""
    parts = {
        name: read(builtin, operand, wanted, dialect)
        for name, operand, wanted in zip("abcde", given, formula.types, strict=False)
        if operand is not None
    }
    kinds = {each.kind for each in parts.values()}
    if Kind.NOTHING in kinds:
        return NO_RESULT
    sql = fill(formula.template, formula.dialect, **{name: each.sql for name, each in parts.items()})
    return Operand(sql, _KINDS.get(formula.result_type, Kind.INTEGER if kinds == {Kind.INTEGER} else Kind.REAL))


def read(builtin: Builtin, operand: Operand, wanted: str, dialect: Dialect) -> Operand:
    """As one of `SqlCall.types`."""
    if isinstance(operand.kind, RowOf):
        raise operand.kind.refusal()
    if wanted == "a" or operand.kind is Kind.NOTHING:
        return Operand(exp.Literal.number(1), Kind.INTEGER) if operand.kind is Kind.NULLABLE else operand
    if operand.kind is Kind.MIXED or (wanted == "t" and operand.kind not in (*SYMBOLS, Kind.INTEGER)):
        message = f"SQL cannot give {builtin.predicate} an argument that holds {operand.kind.value.partition(',')[0]}"
        raise InexpressibleError(message, hint="databases differ in how they write such values as text")
    if wanted == "t":
        return Operand(cast(as_text(operand), "TEXT") if operand.kind is Kind.INTEGER else operand.sql, Kind.SYMBOL)
    if wanted == "s":
        if operand.kind is Kind.NULLABLE:
            return Operand(fill("CASE WHEN :a IS NULL THEN 'null' END", a=operand.sql), Kind.SYMBOL)
        return symbol if (symbol := symbol_part(operand)).kind in SYMBOLS else NO_RESULT
    if (number := number_part(operand)).kind not in NUMBERS | {Kind.NULLABLE}:
        return NO_RESULT
    sql = exact(number, dialect)
    if wanted == "n" or number.kind is Kind.INTEGER:
        return Operand(sql, Kind.INTEGER if number.kind is Kind.INTEGER else Kind.REAL)
    return Operand(
        fill("CASE WHEN :a = FLOOR(:a) AND ABS(:a) < 9.223372036854775e18 THEN CAST(:a AS BIGINT) END", a=sql),
        Kind.INTEGER,
    )
