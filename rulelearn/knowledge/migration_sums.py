"""In a model of format 1, a sum or mean with one term took equal values once."""

from collections.abc import Iterable
from dataclasses import replace

from rulelearn.language.solutions import takes_every_solution
from rulelearn.language.syntax import (
    Aggregate,
    Choice,
    Comparison,
    Literal,
    Query,
    Rule,
    Statement,
    Variable,
    outer_variables,
    variables,
)


def with_distinct_sums(statements: Iterable[Statement]) -> list[Statement]:
    """The statements with each such aggregate spelt so that it still does."""
    return [
        replace(each, body=tuple(_distinct(literal, each.body) for literal in each.body))
        if isinstance(each, Rule | Choice | Query)
        else each
        for each in statements
    ]


def _distinct(literal: Literal, body: tuple[Literal, ...]) -> Literal:
    if not (isinstance(literal, Aggregate) and literal.function in ("sum", "mean") and len(literal.terms) == 1):
        return literal
    doubled = replace(literal, terms=literal.terms * 2)
    if not takes_every_solution(doubled, set(outer_variables(*body))):
        return doubled
    # Its body has no variable of its own, so it is given one to leave out.
    unlisted = Variable("_Once" + max((each.name for each in variables(*body)), key=len, default=""))
    return replace(doubled, body=(*doubled.body, Comparison(unlisted, "=", 1)))
