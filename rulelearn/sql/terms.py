"""Ground terms in SQL. Each is its text after a mark, so it can be stored, joined and counted, and equals no text."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import replace
from typing import NamedTuple, TypeVar

from sqlglot import exp

from rulelearn.knowledge import Knowledge
from rulelearn.language.printer import show
from rulelearn.language.scheduling import names_in
from rulelearn.language.syntax import (
    Aggregate,
    Atom,
    Comparison,
    Expression,
    Literal,
    Negation,
    Operation,
    Predicate,
    Query,
    Rule,
    Variable,
    atoms,
    constants,
)
from rulelearn.sql.operands import InexpressibleError, Sql
from rulelearn.sql.refusals import EMBEDDED
from rulelearn.sql.unfolding import clauses_of
from rulelearn.values import GroundTerm, Value

_MARK = "\ufdd0"
"""Unicode keeps this code point out of texts."""

_Part = TypeVar("_Part", bound=Expression)
_Columns = Mapping[Predicate, Set[int]]


class Marked(NamedTuple):
    knowledge: Knowledge
    goal: Query
    terms: dict[Value, Value]
    """Each term by the text that stands for it."""
    holders: Set[str]
    """The goal's variables that may hold one."""


def with_marked_terms(knowledge: Knowledge, goal: Query) -> Marked:
    """For plain Datalog. A rule that would order a term, or compute with one, is refused."""
    needed = knowledge.dependencies.needed(each.predicate for each in atoms(*goal.body))
    clauses = {
        each: clauses_of(knowledge, each) if knowledge.dictionary.has_cells else knowledge.rules(each)
        for each in needed
    }
    question = Rule(Atom("goal"), goal.body, goal.origin)
    rules = [question, *(rule for each in clauses.values() for rule in each)]
    terms = {_marked(each): each for rule in rules for each in _terms_in(rule)}
    if not terms:
        return Marked(knowledge, goal, {}, set())
    columns = _columns_with_terms(rules)
    for rule in rules:
        _refuse_looking_inside(rule.body, _holders(rule.body, columns), rule, knowledge)
    changed = {
        predicate: [_marked_rule(rule) for rule in clauses_of(knowledge, predicate)]
        for predicate, own in clauses.items()
        if any(map(_terms_in, own))
    }
    marked = replace(goal, body=_marked_rule(question).body)
    return Marked(knowledge.redefined(changed), marked, terms, _holders(goal.body, columns))


def without_mark(text: Sql) -> Sql:
    return exp.Anonymous(this="REPLACE", expressions=[text.copy(), *map(exp.Literal.string, (_MARK, ""))])


def _terms_in(rule: Rule) -> list[Value]:
    return [each for each in constants(rule.head, *rule.body) if isinstance(each, GroundTerm)]


def _columns_with_terms(rules: Sequence[Rule]) -> _Columns:
    columns: defaultdict[Predicate, set[int]] = defaultdict(set)
    size = -1
    while size < (size := sum(map(len, columns.values()))):
        for rule in rules:
            holders = _holders(rule.body, columns)
            columns[rule.head.predicate] |= {at for at, it in enumerate(rule.head.terms) if _may_be_term(it, holders)}
    return columns


def _holders(body: Sequence[Literal], columns: _Columns) -> set[str]:
    found = {
        name for atom in atoms(*body) for at in columns.get(atom.predicate, ()) for name in names_in(atom.terms[at])
    }
    equations = [(it.left, it.right) for it in _within(body) if isinstance(it, Comparison) and it.operator == "="]
    for _ in equations:
        for sides in equations:
            if any(_may_be_term(each, found) for each in sides):
                found |= {each.name for each in sides if isinstance(each, Variable)}
    return found


def _within(body: Sequence[Literal]) -> Iterator[Literal]:
    for literal in body:
        yield from (literal, *literal.body) if isinstance(literal, Aggregate) else (literal,)


def _may_be_term(part: Expression, holders: Set[str]) -> bool:
    return part.name in holders if isinstance(part, Variable) else isinstance(part, GroundTerm)


def _refuse_looking_inside(body: Sequence[Literal], holders: Set[str], rule: Rule, knowledge: Knowledge) -> None:
    for literal in _within(body):
        read: Sequence[Expression] = ()
        match literal:
            case Comparison(left, operator, right):
                read = [each for each in (left, right) if operator not in ("=", "!=") or isinstance(each, Operation)]
            case Aggregate() if literal.function != "count":
                read = literal.terms[:1]
            case (Atom() as atom) | Negation(atom) if knowledge.is_builtin(atom.predicate):
                read = atom.terms
        if names_in(*read) & holders or any(isinstance(each, GroundTerm) for each in constants(*read)):
            message = f"SQL can only test terms for equality, and {show(literal)} may be given one"
            raise InexpressibleError(message, rule.origin, EMBEDDED)


def _marked(part: _Part) -> _Part | str:
    return _MARK + part if isinstance(part, GroundTerm) else part


def _marked_rule(rule: Rule) -> Rule:
    return replace(rule, head=_marked_atom(rule.head), body=tuple(map(_marked_literal, rule.body)))


def _marked_atom(atom: Atom) -> Atom:
    return replace(atom, terms=tuple(map(_marked, atom.terms)))


def _marked_literal(literal: Literal) -> Literal:
    match literal:
        case Atom():
            return _marked_atom(literal)
        case Negation(atom):
            return Negation(_marked_atom(atom))
        case Comparison(left, _, right):
            return replace(literal, left=_marked(left), right=_marked(right))
        case Aggregate(left, _, _, terms, body):
            inner = tuple(map(_marked_literal, body))
            return replace(literal, left=_marked(left), terms=tuple(map(_marked, terms)), body=inner)
