"""From literals to goals: each atom gets the source of its rows, and each aggregate becomes one."""

from collections.abc import Callable, Iterator, Sequence

from rulelearn.engine import builtins
from rulelearn.engine.aggregates import Aggregation
from rulelearn.engine.faults import Reporter
from rulelearn.engine.goals import Condition, Goal, Lookup, Source
from rulelearn.engine.on_demand import OnDemand
from rulelearn.engine.windows import WindowAggregation
from rulelearn.language.scheduling import names_in
from rulelearn.language.solutions import over_tuples
from rulelearn.language.syntax import (
    Aggregate,
    Atom,
    Comparison,
    Literal,
    Negation,
    Predicate,
    Variable,
    outer_variables,
    variables,
)
from rulelearn.language.windows import window_of


def goals_of(
    body: Sequence[Literal],
    source_of: Callable[[Predicate], Source],
    has_repeats: Callable[[Predicate], bool],
    reporter: Reporter,
) -> list[list[Goal]]:
    """The goals that each literal stands for."""
    outer = set(outer_variables(*body))

    def source_for(atom: Atom) -> Source:
        source = source_of(atom.predicate)
        if isinstance(source, OnDemand) and source.is_builtin:
            return builtins.reporting(source, reporter, atom.origin)
        return source

    def translate(literal: Literal, place: int) -> Iterator[Goal]:
        match literal:
            case Atom():
                yield Lookup(literal.terms, source_for(literal))
            case Negation(atom):
                yield Lookup(atom.terms, source_for(atom), negated=True, needs=names_in(*atom.terms))
            case Comparison():
                yield Condition(literal)
            case Aggregate():
                shared = tuple(
                    sorted(each.name for each in outer.intersection(variables(*literal.terms, *literal.body)))
                )
                aggregate = over_tuples(literal, outer, has_repeats)
                inner = [goal for each in aggregate.body for goal in translate(each, place)]
                result = Variable(f"{literal.function} #{place}")
                window = window_of(aggregate, outer)
                source: Source = (
                    WindowAggregation(aggregate, window, shared, inner, reporter)
                    if window and window.bounds
                    else Aggregation(aggregate, shared, inner, reporter)
                )
                yield Lookup((*map(Variable, shared), result), source, needs=frozenset(shared))
                yield Condition(Comparison(literal.left, literal.operator, result, literal.origin))

    return [list(translate(literal, place)) for place, literal in enumerate(body)]
