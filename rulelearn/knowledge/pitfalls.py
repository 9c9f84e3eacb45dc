"""Warnings for clauses that run, but perhaps not as someone who knows Prolog would expect."""

import difflib
from collections.abc import Iterator

from rulelearn.errors import RulelearnWarning
from rulelearn.knowledge.program import Program
from rulelearn.language.functions import FUNCTIONS
from rulelearn.language.renaming import instance
from rulelearn.language.scheduling import names_in
from rulelearn.language.syntax import (
    Atom,
    Comparison,
    Compound,
    Control,
    Form,
    Literal,
    Negation,
    Query,
    Rule,
    Variable,
    head_parts,
    variables,
)

_NEAR = 0.8


def pitfalls(clause: Rule | Query, program: Program) -> Iterator[RulelearnWarning]:
    known: set[str] = set()
    given = names_in(*head_parts(clause))
    for literal in clause.body:
        yield from _bound_late(literal, known | given)
        if isinstance(literal, Comparison):
            yield from _misspelt_function(literal)
        elif isinstance(literal, Atom | Negation):
            yield from _tested_output(literal.atom if isinstance(literal, Negation) else literal, known, program)
        known |= names_in(literal)


def _misspelt_function(comparison: Comparison) -> Iterator[RulelearnWarning]:
    """`Y = sqr(X)` builds a term."""
    if type(comparison.left) is Variable and isinstance(term := comparison.right, Compound):
        alike = [name for name, sizes in FUNCTIONS.items() if len(term.arguments) in sizes and name != term.functor]
        for name in difflib.get_close_matches(term.functor, alike, 1, _NEAR):
            yield RulelearnWarning(
                f"{term.functor} is no function, so this is a term", term.origin, f"did you mean {name}?"
            )


def _bound_late(literal: Literal, known: set[str]) -> Iterator[RulelearnWarning]:
    """Prolog goes from left to right, so there such a variable would be local."""
    match literal:
        case Negation(Control() as control) | (
            Control(form=Form(kind="forall" | "findall" | "aggregate_all")) as control
        ):
            result = names_in(*instance(control).terms[:1])
            for each in variables(*control.terms[: len(control.form.parameters)]):
                if each.name not in known | result:
                    message = f"{each.name} takes its value from a later literal, which it would not in Prolog"
                    yield RulelearnWarning(message, each.origin, "write that literal first, or rename one of the two")


def _tested_output(call: Atom, known: set[str], program: Program) -> Iterator[RulelearnWarning]:
    """Given `max(X, Y, X) :- X >= Y, !. max(_, Y, Y).`, Prolog finds that `max(3, 1, 1)` holds."""
    definition = program.definitions.get(call.predicate)
    for column in definition.tested_outputs if definition else ():
        if (term := call.terms[column]) != Variable("_") and names_in(term) <= known:
            yield RulelearnWarning(
                f"argument {column + 1} of {call.predicate} is a result here, so it is compared only after the cut",
                call.origin,
                "Prolog would compare it first, and might try a later clause: set it after the cut, or use not for !",
            )
