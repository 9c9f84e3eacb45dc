"""A model of an earlier format as one of today's that predicts the same."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import fields, is_dataclass, replace
from functools import partial
from typing import Any

from rulelearn.errors import RulelearnError
from rulelearn.knowledge.versions import VERSION
from rulelearn.language.parser import parse_goal, parse_program
from rulelearn.language.solutions import takes_every_solution
from rulelearn.language.syntax import (
    Aggregate,
    Atom,
    Choice,
    Comparison,
    Directive,
    Literal,
    Query,
    Rule,
    Statement,
    Variable,
    outer_variables,
    variables,
)
from rulelearn.models.header import Header, TableRecord
from rulelearn.models.mentions import Mentions
from rulelearn.moments import canonical_moment
from rulelearn.sources.categories import is_word
from rulelearn.sources.notation import Notation
from rulelearn.spelling import quote
from rulelearn.values import GroundTerm, Value


def migrated(statements: Sequence[Statement]) -> list[Statement]:
    """The first statement is the header.

    A nominal column stays nominal, so such constants as `"$1,200"` and `"NA"` still match their cells.
    """
    opening, *body = statements
    assert isinstance(opening, Directive)
    if opening.options.get("version") == VERSION:
        return [opening, *body]
    header = Header.from_directive(opening)
    if any(record.columns for record in (header.table, *header.other_tables)):
        body = _rewritten(body, _as_cell)
    mentions = Mentions(header, body)
    others = tuple(_record(each, mentions) for each in header.other_tables)
    [current] = parse_program(str(replace(header, table=_record(header.table, mentions), other_tables=others)))
    assert isinstance(current, Directive)
    if moments := _old_moments(header, mentions):
        body = _rewritten(body, partial(_respelt, moments))
    return [replace(current, origin=opening.origin), *map(_with_distinct_sums, body)]


def _record(record: TableRecord, mentions: Mentions) -> TableRecord:
    columns = ((name, _migrated_notation(old, mentions.of(record, name))) for name, old in record.columns)
    return replace(record, columns=tuple(columns))


def _migrated_notation(old: Notation, mentioned: frozenset[Value]) -> Notation:
    """Format 1 read a workbook's 12% as 0.12, and does not say whether `Aa` stood beside `AA`."""
    if old.is_ordered:
        return replace(old, takes_shares=old.kind == "numeric")
    return replace(old, is_verbatim=any(_is_code(each) for each in mentioned if isinstance(each, str)))


def _is_code(text: str) -> bool:
    return text.lower() != text.upper() and not (is_word(text) or text.lower() == "no" or canonical_moment(text))


def _old_moments(header: Header, mentions: Mentions) -> dict[str, str]:
    """Today's spelling of each moment that a column is tested for."""
    columns = ((record, name) for record in (header.table, *header.other_tables) for name, _ in record.columns)
    symbols = {each for column in columns for each in mentions.of(*column) if isinstance(each, str)}
    return {each: moment for each in symbols if (moment := canonical_moment(each)) and moment != each}


def _respelt(spellings: Mapping[str, str], symbol: str) -> str:
    name, sign, value = symbol.partition(' = "')  # a weight is labelled as `seen = "2024-05-01T10:00"`
    if sign and value[:-1] in spellings:
        return f'{name}{sign}{spellings[value[:-1]]}"'
    return spellings.get(symbol, symbol)


def _as_cell(symbol: str) -> str:
    """Format 1 saved the text `f(b)` without quotes, also in a weight's label. A table holds no terms."""
    name, sign, value = symbol.partition(" = ")
    if sign and value.endswith((")", "]")) and not isinstance(symbol, GroundTerm):
        with suppress(RulelearnError):
            match parse_goal(f"p({value})").body:
                case [Atom(terms=[GroundTerm() as term])] if str(term) == value:
                    return f"{name}{sign}{quote(value)}"
    return str(symbol)


def _rewritten(node: Any, rewrite: Callable[[str], str]) -> Any:
    """Statements, or a part of one, with each symbol rewritten."""
    if isinstance(node, str):
        return rewrite(node)
    if type(node) in (tuple, list):
        return type(node)(_rewritten(each, rewrite) for each in node)
    if is_dataclass(node) and not isinstance(node, type):
        parts = (each.name for each in fields(node) if each.compare)
        return replace(node, **{name: _rewritten(getattr(node, name), rewrite) for name in parts})
    return node


def _with_distinct_sums(statement: Statement) -> Statement:
    if not isinstance(statement, Rule | Choice | Query):
        return statement
    return replace(statement, body=tuple(_distinct(each, statement.body) for each in statement.body))


def _distinct(literal: Literal, body: tuple[Literal, ...]) -> Literal:
    """In format 1, a sum or mean with one term took equal values once."""
    if not (isinstance(literal, Aggregate) and literal.function in ("sum", "mean") and len(literal.terms) == 1):
        return literal
    doubled = replace(literal, terms=literal.terms * 2)
    if not takes_every_solution(doubled, set(outer_variables(*body))):
        return doubled
    # Its body has no variable of its own, so it is given one to leave out.
    unlisted = Variable("_Once" + max((each.name for each in variables(*body)), key=len, default=""))
    return replace(doubled, body=(*doubled.body, Comparison(unlisted, "=", 1)))
