"""From rules about a numbered example to rules about its arguments."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rulelearn.language.syntax import (
    Aggregate,
    Atom,
    Directive,
    Literal,
    Negation,
    Predicate,
    Rule,
    Statement,
    Variable,
)
from rulelearn.tasks.attributes import ROW


def widened(statements: Sequence[Statement], arity: int) -> Iterator[Statement]:
    """An atom about a row has it first, and it becomes `R_1, R_2, ...`."""
    arguments = tuple(Variable(f"{ROW.name}_{place + 1}") for place in range(arity))

    def atom(each: Atom) -> Atom:
        return replace(each, terms=(*arguments, *each.terms[1:])) if each.terms[:1] == (ROW,) else each

    def literal(each: Literal) -> Literal:
        if isinstance(each, Negation):
            return Negation(atom(each.atom))
        if isinstance(each, Aggregate):
            return replace(each, body=tuple(map(literal, each.body)))
        return atom(each) if isinstance(each, Atom) else each

    for statement in statements:
        if isinstance(statement, Rule):
            yield replace(statement, head=atom(statement.head), body=tuple(map(literal, statement.body)))
        elif isinstance(statement, Directive):
            named = (each for each in statement.arguments if isinstance(each, Predicate))
            yield replace(statement, arguments=tuple(each._replace(arity=each.arity + arity - 1) for each in named))
        else:
            yield statement
