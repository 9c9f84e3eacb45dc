"""Rules without compound terms: each becomes a variable, and an atom that relates the whole to its parts."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import TypeVar

from rulelearn.language.syntax import (
    Aggregate,
    Atom,
    Comparison,
    Compound,
    Expression,
    Literal,
    Negation,
    Rule,
    Term,
    Variable,
)
from rulelearn.terms import LIST

CELL = "cell"
"""Labels `f(Whole, A, B)`, which says that Whole is `f(A, B)`."""

_Side = TypeVar("_Side", bound=Expression)


def flattened(rule: Rule) -> Rule:
    """A `_` in the head gets a name too. A rule that needs neither is returned itself.

    >>> from rulelearn.language.parser import parse_program
    >>> from rulelearn.language.printer import show
    >>> show(flattened(parse_program("first([X|_], X).")[0]))
    "first(Term 0, X) :- cell('[|]'(Term 0, X, _))."
    """
    if not (any(map(_needs_name, rule.head.terms)) or any(map(_has_compound, rule.body))):
        return rule
    flattener, cells = _Flattener(), list[Literal]()
    terms = tuple(
        flattener.fresh() if each == Variable("_") else flattener.term(each, cells) for each in rule.head.terms
    )
    return replace(rule, head=replace(rule.head, terms=terms), body=(*cells, *flattener.body(rule.body)))


def _needs_name(term: Term) -> bool:
    return isinstance(term, Compound) or (isinstance(term, Variable) and term.is_anonymous)


def _has_compound(part: Literal | Expression) -> bool:
    match part:
        case Atom():
            return any(isinstance(each, Compound) for each in part.terms)
        case Negation():
            return _has_compound(part.atom)
        case Comparison():
            return isinstance(part.left, Compound) or isinstance(part.right, Compound)
        case Aggregate():
            return any(map(_has_compound, (part.left, *part.terms, *part.body)))
    return isinstance(part, Compound)


class _Flattener:
    def __init__(self) -> None:
        self._numbers = count()

    def fresh(self) -> Variable:
        return Variable(f"Term {next(self._numbers)}")

    def body(self, literals: Sequence[Literal]) -> list[Literal]:
        flat: list[Literal] = []
        for literal in literals:
            flat.append(self._literal(literal, flat))
        return flat

    def term(self, term: _Side, cells: list[Literal]) -> _Side | Variable:
        return self._whole(term, cells) if isinstance(term, Compound) else term

    def _whole(self, term: Compound, cells: list[Literal]) -> Variable:
        parts: list[Term] = [self.term(each, cells) for each in term.arguments]
        size = 2 if term.functor == LIST else len(parts)  # a list is built from its end
        while True:
            whole = self.fresh()
            cells.append(Atom(term.functor, (whole, *parts[-size:]), CELL, term.origin))
            if len(parts) == size:
                return whole
            parts[-size:] = [whole]

    def _literal(self, literal: Literal, cells: list[Literal]) -> Literal:
        match literal:
            case Atom():
                return self._atom(literal, cells)
            case Negation():
                return Negation(self._atom(literal.atom, cells))
            case Comparison():
                return replace(literal, left=self.term(literal.left, cells), right=self.term(literal.right, cells))
            case Aggregate():
                inner = self.body(literal.body)
                terms = tuple(self.term(each, inner) for each in literal.terms)
                return replace(literal, left=self.term(literal.left, cells), terms=terms, body=tuple(inner))

    def _atom(self, atom: Atom, cells: list[Literal]) -> Atom:
        return replace(atom, terms=tuple(self.term(each, cells) for each in atom.terms))
