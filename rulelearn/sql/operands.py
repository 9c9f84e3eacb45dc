"""SQL expressions that know what they hold. A constant of the language has no type, but a column of SQL has one."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from functools import cache, reduce
from typing import Literal, TypeAlias

from sqlglot import exp, parse_one

from rulelearn.errors import RulelearnError
from rulelearn.moments import ISO_DATE
from rulelearn.values import GroundTerm, Value

Dialect: TypeAlias = Literal["duckdb", "sqlite", "postgres", "spark"]
Sql: TypeAlias = exp.Expr

_NUMERAL = "^-?(0|[1-9][0-9]*)([.][0-9]+)?([eE][-+]?[0-9]+)?$"
TAG = "'"
CAN_FAIL = {"duckdb": "ERROR", "spark": "RAISE_ERROR"}


class InexpressibleError(RulelearnError):
    """Something that the engine can evaluate and SQL cannot."""


class Kind(Enum):
    NOTHING = "no value at all"
    INTEGER = "whole numbers"
    REAL = "numbers"
    NULLABLE = "numbers, with NULL for the symbol null"
    DATE = "dates, as ISO text"
    SYMBOL = "symbols"
    MIXED = "numbers and symbols, all as text"
    TAGGED = "numbers and symbols, all as text, and each symbol after a tag"


NUMBERS = {Kind.INTEGER, Kind.REAL}
SYMBOLS = {Kind.DATE, Kind.SYMBOL}


@dataclass(frozen=True)
class RowOf:
    """The kind of a row of a table with no key. Its number is not the engine's, so it only tells rows apart."""

    table: str

    def refusal(self) -> InexpressibleError:
        message = f"this needs the row numbers of {self.table}, and a table in SQL has none"
        return InexpressibleError(message, hint="name its rows with --key, or write _ for the row")


Holds: TypeAlias = Kind | RowOf


@dataclass(frozen=True)
class Operand:
    """NULL stands for no result, except in the kind NULLABLE."""

    sql: Sql
    kind: Holds
    value: Value | None = None
    """If it is a constant."""
    parts: "tuple[Operand, Operand] | None" = None
    """Of a tagged cell: its number and its symbol, of which at most one is not NULL."""


NO_RESULT = Operand(exp.Null(), Kind.NOTHING)


def constant(value: Value) -> Operand:
    if isinstance(value, str):
        check_text(value)
        return Operand(exp.Literal.string(value), kind_of([value]), value)
    return Operand(exp.Literal.number(repr(value)), kind_of([value]), value)


def check_text(text: str) -> None:
    if isinstance(text, GroundTerm):
        raise InexpressibleError(f"SQL would take the term {text} for a text here")
    if "\0" in text:
        raise InexpressibleError("a text in SQL cannot hold the character NUL")


def kind_of(values: Iterable[Value]) -> Holds:
    def one(value: Value) -> Kind:
        if isinstance(value, str):
            return Kind.DATE if ISO_DATE.fullmatch(value) else Kind.SYMBOL
        return Kind.INTEGER if isinstance(value, int) else Kind.REAL

    return common_kind(set(map(one, values)))


def shown_kind(kind: Holds) -> Holds:
    """An exported query returns no tags."""
    return Kind.MIXED if kind is Kind.TAGGED else kind


def common_kind(kinds: Iterable[Holds]) -> Holds:
    """The kind of a column that takes all of these."""
    found = set(kinds) - {Kind.NOTHING}
    if len(found) <= 1:
        return found.pop() if found else Kind.NOTHING
    if rows := sorted((each for each in found if isinstance(each, RowOf)), key=str):
        raise rows[0].refusal()
    mixed = Kind.TAGGED if Kind.TAGGED in found else Kind.MIXED
    widest = ((NUMBERS, Kind.REAL), (NUMBERS | {Kind.NULLABLE}, Kind.NULLABLE), (SYMBOLS, Kind.SYMBOL))
    return next((kind for members, kind in widest if found <= members), mixed)


def converted(operand: Operand, kind: Holds, dialect: Dialect) -> Sql:
    """The operand as a value of a column of this kind."""
    if operand.kind is Kind.NOTHING:
        return typed(exp.Null(), kind)
    if kind is Kind.TAGGED:
        return tagged(operand, dialect)
    if kind in (Kind.MIXED, Kind.SYMBOL):
        return as_text(operand)
    return exact(operand, dialect)


def typed(sql: Sql, kind: Holds) -> Sql:
    if kind in (Kind.REAL, Kind.NULLABLE):
        return cast(sql, "DOUBLE")
    return cast(sql, "TEXT" if kind in (*SYMBOLS, Kind.MIXED, Kind.TAGGED) else "BIGINT")


def exact(operand: Operand, dialect: Dialect) -> Sql:
    """Only SQLite reads 0.1 as the float that the engine has. The others read a decimal."""
    if not isinstance(operand.value, float) or dialect == "sqlite":
        return operand.sql
    if dialect == "postgres":
        return cast(operand.sql, "DOUBLE")
    text = repr(abs(operand.value))
    number = exp.Literal(this=text if "e" in text else f"{text}e0", is_string=False)
    return exp.Neg(this=number) if operand.value < 0 else number


def as_text(operand: Operand) -> Sql:
    if operand.value is not None:
        return exp.Literal.string(str(operand.value))
    if operand.kind in (*SYMBOLS, Kind.MIXED):
        return operand.sql
    if operand.kind is Kind.TAGGED:
        return fill("COALESCE(:symbol, :x)", symbol=symbol_part(operand).sql, x=operand.sql)
    text = cast(operand.sql, "TEXT")
    if operand.kind in (Kind.REAL, Kind.NULLABLE):  # 2.0 is the constant 2
        whole = cast(cast(operand.sql, "BIGINT"), "TEXT")
        text = fill("CASE WHEN :x = ROUND(:x) AND ABS(:x) < 9e18 THEN :a ELSE :b END", x=operand.sql, a=whole, b=text)
    return fill("COALESCE(:x, 'null')", x=text) if operand.kind is Kind.NULLABLE else text


def tagged(operand: Operand, dialect: Dialect) -> Sql:
    """As a text that no other constant has. Databases spell a fraction differently, so that is left to them."""
    if operand.kind is Kind.TAGGED:
        return operand.sql
    if isinstance(operand.value, str | int):
        return exp.Literal.string(TAG + operand.value if isinstance(operand.value, str) else operand.value)
    if operand.kind in SYMBOLS:
        return exp.Paren(this=exp.DPipe(this=exp.Literal.string(TAG), expression=cast(operand.sql, "TEXT")))
    if operand.kind is Kind.MIXED:
        return _tagged_mixture(operand.sql, dialect)
    if operand.kind is Kind.NULLABLE:
        number = tagged(Operand(operand.sql, Kind.REAL), dialect)
        return fill("COALESCE(:number, :blank)", number=number, blank=exp.Literal.string(TAG + "null"))
    text = as_text(Operand(exact(operand, dialect), operand.kind))
    if dialect == "sqlite" and operand.kind is Kind.REAL:  # its casts keep only 15 digits
        return fill("CASE WHEN :x <> ROUND(:x) THEN QUOTE(:x) ELSE :text END", dialect, x=operand.sql, text=text)
    return text


def _tagged_mixture(text: Sql, dialect: Dialect) -> Sql:
    if dialect == "sqlite":
        is_number = fill("CAST(CAST(:x AS REAL) AS TEXT) = :x", dialect, x=text)
        is_whole = fill("CAST(CAST(:x AS INTEGER) AS TEXT) = :x", dialect, x=text)
    else:
        patterns = (_NUMERAL, "^(0|-?[1-9][0-9]*)$")
        is_number, is_whole = (exp.RegexpLike(this=text.copy(), expression=exp.Literal.string(p)) for p in patterns)
    return fill(
        "CASE WHEN :is_whole THEN :x WHEN :is_number THEN :number ELSE :symbol END",
        x=text,
        is_whole=is_whole,
        is_number=is_number,
        number=tagged(Operand(fill("CAST(:x AS DOUBLE)", x=text), Kind.REAL), dialect),
        symbol=tagged(Operand(text, Kind.SYMBOL), dialect),
    )


def number_or_symbol(number: Operand, symbol: Operand, dialect: Dialect) -> Operand:
    either = fill("COALESCE(:a, :b)", a=tagged(number, dialect), b=tagged(symbol, dialect))
    return Operand(either, Kind.TAGGED, parts=(number, symbol))


def number_part(operand: Operand, kind: Kind = Kind.REAL) -> Operand:
    """With no result where a tagged operand is a symbol."""
    if operand.kind is not Kind.TAGGED:
        return operand
    if operand.parts:
        return operand.parts[0]
    template = "CASE WHEN SUBSTRING(:x, 1, 1) <> :tag THEN :number END"
    return Operand(fill(template, x=operand.sql, tag=exp.Literal.string(TAG), number=typed(operand.sql, kind)), kind)


def symbol_part(operand: Operand) -> Operand:
    """With no result where a tagged operand is a number."""
    if operand.kind is not Kind.TAGGED:
        return operand
    if operand.parts:
        return operand.parts[1]
    template = "CASE WHEN SUBSTRING(:x, 1, 1) = :tag THEN SUBSTRING(:x, 2) END"
    return Operand(fill(template, x=operand.sql, tag=exp.Literal.string(TAG)), Kind.SYMBOL)


def failure(message: str, dialect: Dialect) -> Sql:
    """Ends the query with an error, in one of the dialects that `CAN_FAIL`."""
    return exp.Anonymous(this=CAN_FAIL[dialect], expressions=[constant(message).sql])


def cast(sql: Sql, to: str) -> Sql:
    return exp.Cast(this=sql.copy(), to=exp.DataType.build(to))


def name(text: str) -> exp.Identifier:
    """Always in quotes, since any word may be reserved in some version of some database."""
    return exp.Identifier(this=text, quoted=True)


def labelled(value: Sql, label: str) -> Sql:
    is_named = isinstance(value, exp.Column) and value.name == label
    return value.copy() if is_named else exp.Alias(this=value.copy(), alias=name(label))


def is_not(sql: Sql, what: Sql) -> Sql:
    return exp.Is(this=bracketed(sql), expression=exp.Not(this=what))


def bracketed(sql: Sql) -> Sql:
    return exp.Paren(this=sql.copy()) if isinstance(sql, exp.Binary | exp.Neg | exp.Not) else sql.copy()


def all_of(conditions: Iterable[Sql]) -> Sql:
    parts = [each.copy() for each in conditions if each != exp.true()]
    return reduce(lambda left, right: exp.And(this=left, expression=right), parts) if parts else exp.true()


def fill(template: str, dialect: Dialect | None = None, /, **parts: Sql) -> Sql:
    """A fixed piece of SQL, with a tree in the place of each `:name`."""
    tree = exp.Paren(this=_parsed(template, dialect).copy())
    for place in list(tree.find_all(exp.Placeholder)):
        part = parts[place.name]
        place.replace(bracketed(part) if isinstance(place.parent, exp.Binary | exp.Neg) else part.copy())
    return tree.args["this"].pop()  # type: ignore[no-any-return]


@cache
def _parsed(template: str, dialect: Dialect | None) -> Sql:
    return parse_one(template, dialect=dialect)
