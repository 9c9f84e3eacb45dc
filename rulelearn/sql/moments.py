"""Moments that a program spells in its own way, so that their text is not in time order. A table has none such."""

from collections.abc import Iterable, Mapping, Set
from dataclasses import replace

from sqlglot import exp

from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Predicate, constants
from rulelearn.sql.operands import SYMBOLS, TAG, Holds, Kind, Operand, Sql, constant
from rulelearn.values import Value, in_time_order


def loose(values: Iterable[Value]) -> frozenset[str]:
    return frozenset(each for each in values if isinstance(each, str) and in_time_order(each) != each)


def loose_in(knowledge: Knowledge, predicate: Predicate) -> frozenset[str]:
    """Those that the predicate may hold. No rule invents a symbol."""
    found: set[str] = set()
    for each in knowledge.dependencies.needed([predicate]):
        found |= loose(value for fact in knowledge.stated_facts(each) for value in fact)
        found |= loose(value for rule in knowledge.rules(each) for value in constants(rule.head, *rule.body))
    return frozenset(found)


def has_zone(moment: str) -> bool:
    return bool(moment[len("2024-05-01T") :].strip("0123456789:."))


def in_time(operand: Operand, moments: Set[str]) -> Operand:
    """With each of these in its canonical spelling."""
    if isinstance(operand.value, str):
        return constant(in_time_order(operand.value))
    sql = respelt(operand.sql, operand.kind, {each: in_time_order(each) for each in moments})
    return replace(operand, sql=sql, parts=operand.parts and (operand.parts[0], in_time(operand.parts[1], moments)))


def sortable(moments: Set[str]) -> dict[str, str]:
    """For each spelling a text of its own, which sorts by time and then by that spelling."""
    return {each: f"{in_time_order(each)} {each}" for each in {*moments, *map(in_time_order, moments)}}


def respelt(sql: Sql, kind: Holds, spellings: Mapping[str, str]) -> Sql:
    if not spellings or kind not in (*SYMBOLS, Kind.TAGGED):
        return sql
    tag = TAG if kind is Kind.TAGGED else ""
    cases = [
        exp.If(this=exp.Literal.string(tag + old), true=exp.Literal.string(tag + new))
        for old, new in sorted(spellings.items())
    ]
    return exp.Case(this=sql.copy(), ifs=cases, default=sql.copy())
