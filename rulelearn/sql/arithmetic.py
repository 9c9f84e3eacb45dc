"""Comparisons and arithmetic with the engine's meaning. What has no result there is NULL here."""

from sqlglot import exp

from rulelearn.engine.arithmetic import COMPARE, UndefinedError, evaluate
from rulelearn.errors import EvaluationError
from rulelearn.language.functions import Function, function_of
from rulelearn.language.syntax import Operation
from rulelearn.sql.calendar import days_of_parts, of_date
from rulelearn.sql.operands import (
    NO_RESULT,
    NUMBERS,
    SYMBOLS,
    Dialect,
    InexpressibleError,
    Kind,
    Operand,
    RowOf,
    Sql,
    as_text,
    bracketed,
    cast,
    common_kind,
    constant,
    exact,
    fill,
    number_part,
    symbol_part,
    tagged,
)
from rulelearn.sql.whole_numbers import may_be_rounded, unrounded

_COMPARISONS = {"=": exp.EQ, "!=": exp.NEQ, "<": exp.LT, "<=": exp.LTE, ">": exp.GT, ">=": exp.GTE}
_SAFE_DIGITS = 15
_DIVISIONS = ("/", "//", "div", "mod", "rem")
_QUOTIENT = {"duckdb": ":a // :b", "sqlite": ":a / :b", "postgres": ":a / :b", "spark": "(:a) DIV (:b)"}
_LEAST_EXPONENT = -745.1332191019411
"""Below it a power of e is 0, which to PostgreSQL is an error."""


def compared(left: Operand, operator: str, right: Operand, dialect: Dialect) -> Sql:
    kinds, is_order = {left.kind, right.kind}, operator not in ("=", "!=")
    if Kind.NOTHING in kinds:
        return exp.false()
    kind = common_kind(kinds)
    if is_order and isinstance(kind, RowOf):
        raise kind.refusal()
    if kind is Kind.TAGGED:
        return _compared_with_tags(left, operator, right, dialect)
    if is_order and Kind.MIXED in kinds:
        raise mixture("order")
    if kinds & NUMBERS and kinds & SYMBOLS:
        return exp.Boolean(this=operator == "!=")
    if left.value is not None and right.value is not None:
        return exp.Boolean(this=COMPARE[operator](left.value, right.value))
    if Kind.NULLABLE in kinds:
        if kinds & SYMBOLS:
            null = Operand(fill("CASE WHEN :a IS NULL THEN 'null' END", a=_nullable(left, right).sql), Kind.SYMBOL)
            sides = [null if each.kind is Kind.NULLABLE else each for each in (left, right)]
            test = compared(sides[0], operator, sides[1], dialect)
            return fill("COALESCE(:a, TRUE)", a=test) if operator == "!=" else test
        if kind is Kind.NULLABLE:
            return _compared_with_nulls(left, operator, right, dialect)
    if kind in (Kind.MIXED, Kind.SYMBOL):
        first, second = as_text(left), as_text(right)
    else:
        first, second = (exact(x, dialect) if len(str(x.value)) > _SAFE_DIGITS else x.sql for x in (left, right))
    first = in_order(first, kind, dialect) if is_order else first.copy()
    test = _COMPARISONS[operator](this=first, expression=second.copy())
    return unrounded(test, left.kind is Kind.REAL) if may_be_rounded(left, right, dialect) else test


def _compared_with_tags(left: Operand, operator: str, right: Operand, dialect: Dialect) -> Sql:
    """A number is ordered only against a number, and a symbol against a symbol."""
    is_by_parts = bool(left.parts or right.parts) if operator == "=" else operator != "!="
    for part, kinds in ((number_part, NUMBERS), (symbol_part, SYMBOLS)):
        if is_by_parts and {left.kind, right.kind} & kinds:
            return compared(part(left), operator, part(right), dialect)
    sides = [Operand(tagged(each, dialect).copy(), Kind.TAGGED) for each in (left, right)]
    if operator in ("=", "!="):
        return _COMPARISONS[operator](this=sides[0].sql, expression=sides[1].sql)
    sides = [own if own.parts else side for own, side in zip((left, right), sides, strict=True)]
    a, b = (compared(part(sides[0]), operator, part(sides[1]), dialect) for part in (number_part, symbol_part))
    return fill("COALESCE(:a, :b)", a=a, b=b)


def _nullable(left: Operand, right: Operand) -> Operand:
    return left if left.kind is Kind.NULLABLE else right


def _compared_with_nulls(left: Operand, operator: str, right: Operand, dialect: Dialect) -> Sql:
    """The symbol null equals itself, and differs from every number."""
    test = _COMPARISONS[operator](this=exact(left, dialect).copy(), expression=exact(right, dialect).copy())
    if left.kind is right.kind and operator not in ("<", ">"):
        otherwise = ":a IS NULL AND :b IS NULL" if operator != "!=" else "NOT COALESCE(:a, :b) IS NULL"
    elif operator == "!=":
        otherwise = "NOT COALESCE(:a, :b) IS NULL" if left.kind is right.kind else "NOT :b IS NULL"
        left, right = (left, right) if left.kind is Kind.NULLABLE else (right, left)
    else:
        return test
    return fill(f"COALESCE(:test, {otherwise})", test=test, a=left.sql, b=right.sql)


def in_order(sql: Sql, kind: Kind | RowOf, dialect: Dialect) -> Sql:
    """Symbols are ordered by their code points, where PostgreSQL would follow a language."""
    return fill(':a COLLATE "C"', dialect, a=sql) if dialect == "postgres" and kind in SYMBOLS else sql.copy()


def mixture(verb: str) -> InexpressibleError:
    hint = "give the symbols a predicate of their own"
    return InexpressibleError(f"SQL cannot {verb} an argument to which rules give both numbers and symbols", hint=hint)


def calculated(operation: Operation, operands: list[Operand], dialect: Dialect) -> Operand:
    """`operands` are the values of the operation's own."""
    operator, function = operation.operator, function_of(operation)
    operands = [*map(symbol_part if function.reads_date else number_part, operands)]
    kinds = {each.kind for each in operands}
    for kind in kinds:
        if isinstance(kind, RowOf):
            raise kind.refusal()
    if Kind.MIXED in kinds:
        raise mixture("calculate with")
    values = tuple(each.value for each in operands if each.value is not None)
    if len(values) == len(operands):
        return _folded(Operation(operator, values))
    if function.reads_date:
        return of_date(function, operands[0].sql, dialect) if kinds <= SYMBOLS else NO_RESULT
    if not kinds <= NUMBERS | {Kind.NULLABLE}:
        return NO_RESULT
    if operator == "days":
        year, month, day = (exact(each, dialect) for each in operands)
        return days_of_parts(year, month, day, dialect)
    kind = Kind.INTEGER if kinds == {Kind.INTEGER} else Kind.REAL
    a, b = exact(operands[0], dialect), exact(operands[-1], dialect)
    if kind is Kind.INTEGER and operator in ("+", "-", "*", "abs") and dialect != "sqlite":
        a = _widened(a)
    if operator in ("+", "-", "*"):
        result = _plain(operator, a, b) if len(operands) == 2 else fill("-:a", a=a)
        return Operand(_without_underflow(result, a, b, dialect), kind)
    if operator in _DIVISIONS and not operands[-1].value:
        b = fill("NULLIF(:b, 0)", b=b)
    return _by_formula(function, a, b, kind, dialect)


def _by_formula(function: Function, a: Sql, b: Sql, kind: Kind, dialect: Dialect) -> Operand:
    if not function.sql:
        raise InexpressibleError(f"SQL cannot express {function.signature}", hint="the embedded engine has it")
    if function.name in ("abs", "min", "max"):
        return Operand(fill(function.sql, a=a, b=b), kind)
    if kind is Kind.INTEGER and function.name in _DIVISIONS[1:]:
        return Operand(_whole_division(function.name, a, b, dialect), kind)
    if kind is Kind.INTEGER and function.is_whole:
        return Operand(cast(fill(function.sql, a=a), "BIGINT") if function.name == "sign" else a, kind)
    result = fill(function.sql, dialect, a=cast(a, "DOUBLE"), b=b if function.name in _DIVISIONS else cast(b, "DOUBLE"))
    return Operand(_without_underflow(result, a, b, dialect), Kind.REAL)


def _folded(operation: Operation) -> Operand:
    try:
        return constant(evaluate(operation, {}))
    except UndefinedError:
        return NO_RESULT
    except OverflowError as fault:
        raise EvaluationError(f"{fault} overflows") from None


def _widened(whole: Sql) -> Sql:
    """A constant or a count may have 32 bits. A cast would round a fraction that a later row has."""
    if isinstance(whole, exp.Add | exp.Sub | exp.Mul):
        return whole
    is_constant = isinstance(whole.this if isinstance(whole, exp.Neg) else whole, exp.Literal)
    return cast(whole, "BIGINT") if is_constant else fill("CAST(1 AS BIGINT) * :a", a=whole)


def _without_underflow(result: Sql, a: Sql, b: Sql, dialect: Dialect) -> Sql:
    """Powers of e, and their products and quotients, are how numbers come to be so small."""
    if dialect != "postgres" or not result.find(exp.Exp) or not isinstance(result, exp.Exp | exp.Mul | exp.Div):
        return result
    sizes = "LN(NULLIF(ABS(:a), 0)) {} LN(NULLIF(ABS(:b), 0))".format("+" if isinstance(result, exp.Mul) else "-")
    exponent = ":a" if isinstance(result, exp.Exp) else sizes
    return fill(f"CASE WHEN {exponent} < {_LEAST_EXPONENT} THEN 0 ELSE :result END", dialect, a=a, b=b, result=result)


def _plain(operator: str, a: Sql, b: Sql) -> Sql:
    if operator == "*":
        return fill(":a * :b", a=a, b=b)
    term = b.copy() if isinstance(b, exp.Mul) else bracketed(b)
    return (exp.Add if operator == "+" else exp.Sub)(this=a.copy(), expression=term)


def _whole_division(operator: str, a: Sql, b: Sql, dialect: Dialect) -> Sql:
    """All four databases truncate, so flooring is built from that."""
    a, b = cast(a, "BIGINT"), b if isinstance(b, exp.Literal) else cast(b, "BIGINT")
    modulus = fill("(:a % :b + :b) % :b", a=a, b=b)
    if operator in ("mod", "rem"):
        return modulus if operator == "mod" else fill(":a % :b", a=a, b=b)
    return fill(_QUOTIENT[dialect], dialect, a=a if operator == "//" else fill(":a - :m", a=a, m=modulus), b=b)
