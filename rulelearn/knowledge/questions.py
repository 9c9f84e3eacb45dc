"""The queries and the evidence that a program's rules give, as in `query(ill(P)) :- patient(P).`"""

from collections.abc import Iterator, Sequence
from typing import Protocol

from rulelearn.core.relation import Relation
from rulelearn.errors import Origin, ProgramError
from rulelearn.knowledge.answers import Answers
from rulelearn.knowledge.program import Program
from rulelearn.language.renaming import substituted_atom
from rulelearn.language.safety import check_safety
from rulelearn.language.syntax import (
    QUESTIONS,
    Atom,
    Evidence,
    Literal,
    Negation,
    Predicate,
    Query,
    Term,
    atoms,
    outer_variables,
    variables,
)
from rulelearn.values import GroundTerm

_Instance = tuple[Atom, bool, Origin | None]


class Solver(Protocol):
    def solve(self, body: Sequence[Literal], terms: Sequence[Term], origin: Origin | None = None) -> Relation: ...

    def relation(self, predicate: Predicate) -> Relation: ...

    def tuples(self, relation: Relation) -> Answers: ...

    def is_listable(self, predicate: Predicate) -> bool: ...


def derived_queries(knowledge: Solver, program: Program) -> Iterator[Query]:
    for atom, holds, origin in (
        *_instances(knowledge, program, "query"),
        *_named(knowledge, program, Predicate("query", 1)),
    ):
        yield Query((atom if holds else Negation(atom),), origin)


def derived_evidence(knowledge: Solver, program: Program) -> Iterator[Evidence]:
    named = (each for arity in (1, 2) for each in _named(knowledge, program, Predicate("evidence", arity)))
    for instance in (*_instances(knowledge, program, "evidence"), *named):
        check_safety(seen := Evidence(*instance))
        yield seen


def _instances(knowledge: Solver, program: Program, word: str) -> Iterator[_Instance]:
    """A variable that the body does not bind stays open."""
    own = [each for each in program.definitions if each.label in QUESTIONS and QUESTIONS[each.label][0] == word]
    for rule in (rule for each in own for rule in program.rules(each)):
        for atom in atoms(*rule.body):
            if atom.predicate in program.uncertain:
                message = f"the body of {word}(...) cannot depend on a probabilistic choice"
                raise ProgramError(message, atom.origin or rule.origin, "list the atoms by facts that are certain")
        bound = set(outer_variables(*rule.body))
        terms = [each for each in dict.fromkeys(variables(rule.head)) if each in bound]
        head = Atom(rule.head.name, rule.head.terms, origin=rule.head.origin)
        for row in knowledge.tuples(knowledge.solve(rule.body, terms, rule.origin)).rows():
            binding = {each.name: value for each, value in zip(terms, row, strict=True)}
            yield substituted_atom(head, binding), QUESTIONS[rule.head.label][1], rule.origin


def _named(knowledge: Solver, program: Program, predicate: Predicate) -> Iterator[_Instance]:
    """`evidence(A) :- seen(A).` is an ordinary rule, but for the values that spell an uncertain atom."""
    rules = program.plain_rules(predicate) if program.uncertain else []
    if not rules or predicate in program.uncertain or not knowledge.is_listable(predicate):
        return
    for named, *verdict in knowledge.tuples(knowledge.relation(predicate)).rows():
        atom = Atom(named.functor, named.arguments) if isinstance(named, GroundTerm) else Atom(str(named))
        if atom.predicate in program.uncertain and verdict in ([], ["true"], ["false"]):
            yield atom, verdict != ["false"], rules[0].origin
