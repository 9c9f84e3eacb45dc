"""Recognises the aggregates that one sorting of each group answers for every row outside the braces."""

from collections.abc import Collection
from typing import NamedTuple

from rulelearn.language.syntax import Aggregate, Atom, Comparison, Expression, Literal, Variable, variables

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


class Bound(NamedTuple):
    """`position operator limit`. The operator is one of `< <= > >=`, and the limit has only outer variables."""

    operator: str
    limit: Expression

    @property
    def is_upper(self) -> bool:
        return self.operator in ("<", "<=")


class Window(NamedTuple):
    """An aggregate's body, taken apart. With no bounds it has no position, and is a plain grouping."""

    keys: tuple[Variable, ...]
    """The outer variables among the arguments of its positive atoms. Their values name a group."""
    members: tuple[Literal, ...]
    """The body without its bounds. It binds the position, and has no outer variable but the keys."""
    position: Variable | None
    bounds: tuple[Bound, ...]


def window_of(aggregate: Aggregate, outer: Collection[Variable]) -> Window | None:
    """None unless each outer variable is a key, or only bounds one and the same inner variable.

    One tuple of the aggregate may stand at several positions, unless its terms determine the position.

    >>> from rulelearn.language.parser import parse_goal
    >>> [aggregate] = parse_goal("N = count { sale(Shop, Day), Now > Day }").body
    >>> window = window_of(aggregate, {Variable("Shop"), Variable("Now")})
    >>> window.keys, window.position, window.bounds
    ((Variable(name='Shop'),), Variable(name='Day'), (Bound(operator='<', limit=Variable(name='Now')),))
    """
    joined = variables(*(each for each in aggregate.body if isinstance(each, Atom)))
    keys = tuple(dict.fromkeys(each for each in joined if each in outer))
    moving = set(outer) - set(keys)
    members = tuple(each for each in aggregate.body if moving.isdisjoint(variables(each)))
    found = [_bound(each, outer) for each in aggregate.body if not moving.isdisjoint(variables(each))]
    bounds = [each for each in found if each]
    positions = {position for position, _ in bounds}
    if len(bounds) < len(found) or len(positions) > 1 or not moving.isdisjoint(variables(*aggregate.terms)):
        return None
    return Window(keys, members, next(iter(positions), None), tuple(bound for _, bound in bounds))


def _bound(literal: Literal, outer: Collection[Variable]) -> tuple[Variable, Bound] | None:
    if not isinstance(literal, Comparison) or literal.operator not in _MIRRORED:
        return None
    left, operator, right = literal.left, literal.operator, literal.right
    for position, bound in ((left, Bound(operator, right)), (right, Bound(_MIRRORED[operator], left))):
        is_fixed = all(each in outer for each in variables(bound.limit))
        if isinstance(position, Variable) and position not in outer and is_fixed:
            return position, bound
    return None
