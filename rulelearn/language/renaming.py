"""Giving a rule's variables other names."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import TypeVar

from rulelearn.language.syntax import (
    Aggregate,
    Atom,
    Choice,
    Comparison,
    Compound,
    Control,
    Expression,
    Form,
    Literal,
    Negation,
    Operation,
    Outcome,
    Rule,
    Term,
    Variable,
    compound,
    head_parts,
    lone_variables,
    variables,
)

_Clause = TypeVar("_Clause", Rule, Choice)


def normalised(rule: _Clause) -> _Clause:
    """The same for any two rules that differ only in the names of their variables, or in their numbers."""
    first_seen = dict.fromkeys(each.name for each in variables(*head_parts(rule), *rule.body))
    terms = {name: Variable(f"V{place}") for place, name in enumerate(first_seen)}
    body = tuple(substituted(each, terms) for each in rule.body)
    if isinstance(rule, Choice):
        outcomes = (
            Outcome(_expression(each.probability, terms), substituted_atom(each.atom, terms)) for each in rule.outcomes
        )
        return replace(rule, outcomes=tuple(outcomes), body=body)
    return replace(rule, head=substituted_atom(rule.head, terms), body=body, numbers=())


def with_named_blanks(body: Sequence[Literal], prefix: str = "_") -> tuple[Literal, ...]:
    """The body with a name, which no program can spell, for each `_` of a positive atom."""
    taken = set(variables(*body))
    fresh = (each for number in count() if (each := Variable(f"{prefix} {number}")) not in taken)

    def named(term: Term) -> Term:
        if isinstance(term, Compound):
            return compound(term.functor, [*map(named, term.arguments)], term.origin)
        return next(fresh) if term == Variable("_") else term

    return tuple(
        replace(each, terms=tuple(map(named, each.terms))) if isinstance(each, Atom) else each for each in body
    )


def with_lone_variables_meant(rule: Rule) -> Rule:
    """With a `_` before each name that only the head holds, so that it is not taken for a slip."""
    terms = {each.name: Variable(f"_ {each.name}") for each in lone_variables(rule) if each in rule.head.terms}
    return replace(rule, head=substituted_atom(rule.head, terms)) if terms else rule


def substituted(literal: Literal, terms: Mapping[str, Term]) -> Literal:
    """The literal with each of these variables replaced."""
    match literal:
        case Atom():
            return substituted_atom(literal, terms)
        case Negation():
            return Negation(substituted_atom(literal.atom, terms))
        case Comparison():
            return replace(literal, left=_expression(literal.left, terms), right=_expression(literal.right, terms))
        case Aggregate():
            listed = tuple(_term(each, terms) for each in literal.terms)
            body = tuple(substituted(each, terms) for each in literal.body)
            return replace(literal, left=_expression(literal.left, terms), terms=listed, body=body)


def substituted_atom(atom: Atom, terms: Mapping[str, Term]) -> Atom:
    return replace(atom, terms=tuple(_term(each, terms) for each in atom.terms))


def substituted_form(form: Form, terms: Mapping[str, Term]) -> Form:
    bodies = tuple(tuple(substituted(each, terms) for each in body) for body in form.bodies)
    return replace(form, bodies=bodies, terms=tuple(_expression(each, terms) for each in form.terms))


def instance(control: Control) -> Form:
    """Its form with its terms in place. A local variable that has the name of one of those gets another."""
    form = control.form
    terms = {name.name: term for name, term in zip(form.parameters, control.terms, strict=False)}
    if all(term == Variable(name) for name, term in terms.items()):
        return form
    own = {each.name for each in variables(*form.terms, *(literal for body in form.bodies for literal in body))}
    brought = {each.name for each in variables(*terms.values())}
    for name in sorted((own & brought).difference(terms)):
        fresh = next(each for number in count(1) if (each := f"{name}{number}") not in own | brought)
        own.add(fresh)
        terms[name] = Variable(fresh)
    return substituted_form(form, terms)


def _expression(expression: Expression, terms: Mapping[str, Term]) -> Expression:
    if isinstance(expression, Operation):
        return Operation(expression.operator, tuple(_expression(each, terms) for each in expression.operands))
    return _term(expression, terms)


def _term(term: Term, terms: Mapping[str, Term]) -> Term:
    if isinstance(term, Compound):
        return compound(term.functor, [_term(each, terms) for each in term.arguments], term.origin)
    return terms.get(term.name, term) if isinstance(term, Variable) else term
