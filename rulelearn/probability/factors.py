"""Tables over variables, and bucket elimination in any of several arithmetics."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulelearn.probability.nodes import Node, Observed
from rulelearn.probability.ordering import NetworkOrder, elimination_order

Table: TypeAlias = NDArray[Any]

_MOST_OPERANDS = 16
_CELLS_WORTH_MATRICES = 2000
"""From about here, it pays to rearrange tables so that a matrix product does the work."""
_CELLS_WORTH_A_PATH = 1 << 18
"""From about here, it pays to let `einsum` plan those products, which it does so as to hold little."""


class Factor(NamedTuple):
    scope: tuple[str, ...]
    table: Table


class Arithmetic(NamedTuple):
    """How probabilities are represented, multiplied, and added along an axis."""

    lift: Callable[[Table], Table]
    times: np.ufunc
    plus: np.ufunc


def _log(table: Table) -> Table:
    with np.errstate(divide="ignore"):
        return np.log(table)


PLAIN = Arithmetic(np.asarray, np.multiply, np.add)
LOGARITHMS = Arithmetic(_log, np.add, np.logaddexp)
POSSIBLE = Arithmetic(lambda table: table > 0, np.logical_and, np.logical_or)


def restricted(node: Node, observed: Observed) -> Factor:
    """A node's CPT without the axes of the observed variables."""
    family = node.family
    if observed.keys().isdisjoint(family):
        return Factor(family, node.cpt)
    scope = tuple([name for name in family if name not in observed])
    return Factor(scope, node.cpt[tuple([observed.get(name, slice(None)) for name in family])])


def split(factors: Sequence[Factor], name: str) -> tuple[list[Factor], list[Factor]]:
    """The factors that a chain of shared variables links to this variable, and the others."""
    beside: dict[str, list[str]] = defaultdict(list)
    for scope, _ in factors:
        for each in scope:
            beside[each] += scope
    linked, newest = {name}, {name}
    while newest:
        newest = set(chain.from_iterable(map(beside.__getitem__, newest))) - linked
        linked |= newest
    near = [factor for factor in factors if not linked.isdisjoint(factor.scope)]
    return near, [factor for factor in factors if linked.isdisjoint(factor.scope)]


def product(factors: Sequence[Factor], scope: Sequence[str], arithmetic: Arithmetic) -> Table:
    """A table with these axes, which are all that the factors have."""
    tables = []
    for own, table in factors:
        lined_up = table.transpose([own.index(name) for name in scope if name in own])
        tables.append(lined_up[(..., *(slice(None) if name in own else None for name in scope))])
    return reduce(arithmetic.times, sorted(tables, key=attrgetter("size")) or [arithmetic.lift(np.ones(()))])


def sum_out(name: str, factors: Sequence[Factor], arithmetic: Arithmetic) -> Factor:
    """`einsum` does the plain case in one call, and without holding the whole product."""
    axes, operands, cells = {name: 0}, list[Any](), 1
    for own, table in factors:
        operands += table, [axes.setdefault(each, len(axes)) for each in own]
        cells *= table.size
    scope = tuple(axes)
    if arithmetic is PLAIN and len(factors) <= _MOST_OPERANDS:
        if cells > _CELLS_WORTH_MATRICES:  # so far it is only an upper bound
            cells = _cells(factors)
        if len(factors) > 1 and _CELLS_WORTH_MATRICES < cells <= _CELLS_WORTH_A_PATH:
            return _by_matrices(name, factors)
        return Factor(scope[1:], np.einsum(*operands, range(1, len(scope)), optimize=cells > _CELLS_WORTH_A_PATH))
    return Factor(scope[1:], arithmetic.plus.reduce(product(factors, scope, arithmetic)))


def _by_matrices(name: str, factors: Sequence[Factor]) -> Factor:
    """Multiply the factors into two, the small ones first. What both have indexes a stack of matrix products."""
    first, second, *others = sorted(factors, key=lambda factor: factor.table.size)
    if others:
        scope = tuple(dict.fromkeys((*second.scope, *first.scope)))
        return _by_matrices(name, [Factor(scope, product((first, second), scope, PLAIN)), *others])
    shared = [each for each in second.scope if each in first.scope and each != name]
    rows = [each for each in first.scope if each not in second.scope]
    columns = [each for each in second.scope if each not in first.scope]
    left = first.table.transpose([*map(first.scope.index, (*shared, *rows, name))])
    right = second.table.transpose([*map(second.scope.index, (*shared, name, *columns))])
    stack, states = math.prod(left.shape[: len(shared)]), left.shape[-1]
    table = left.reshape(stack, -1, states) @ right.reshape(stack, states, -1)
    return Factor((*shared, *rows, *columns), table.reshape(left.shape[:-1] + right.shape[len(shared) + 1 :]))


def eliminate(
    factors: Sequence[Factor],
    kept: Sequence[str],
    arithmetic: Arithmetic,
    step: Callable[[str, Sequence[Factor], Arithmetic], Factor] = sum_out,
    known: NetworkOrder | None = None,
) -> Table:
    """The product of the factors over the kept variables. Each waits in the bucket of its first variable to go."""
    order = elimination_order([scope for scope, _ in factors], _sizes(factors), kept, known)
    last = len(order)
    rank = dict(zip(order, range(last), strict=True), **dict.fromkeys(kept, last)).__getitem__
    buckets: dict[int, list[Factor]] = defaultdict(list)
    for factor in factors:
        lifted = factor if arithmetic is PLAIN else Factor(factor.scope, arithmetic.lift(factor.table))
        buckets[min(map(rank, factor.scope)) if factor.scope else last].append(lifted)
    for place, name in enumerate(order):
        factor = step(name, buckets.pop(place), arithmetic)
        buckets[min(map(rank, factor.scope)) if factor.scope else last].append(factor)
    return product(buckets[last], kept, arithmetic)


def _sizes(factors: Sequence[Factor]) -> dict[str, int]:
    names, sizes = list[str](), list[int]()
    for scope, table in factors:
        names += scope
        sizes += table.shape
    return dict(zip(names, sizes, strict=True))


def _cells(factors: Sequence[Factor]) -> int:
    return math.prod(_sizes(factors).values())
