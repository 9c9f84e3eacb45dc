"""Tables over variables, and bucket elimination (Dechter 1999) in any of four arithmetics."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from operator import attrgetter
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulelearn.probability.nodes import Node, Observed
from rulelearn.probability.ordering import elimination_order

Table: TypeAlias = NDArray[Any]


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
LIKELIEST = Arithmetic(_log, np.add, np.maximum)
POSSIBLE = Arithmetic(lambda table: table > 0, np.logical_and, np.logical_or)


def restricted(node: Node, observed: Observed) -> Factor:
    """A node's CPT without the axes of the observed variables."""
    family = node.family
    scope = tuple([name for name in family if name not in observed])
    if len(scope) == len(family):
        return Factor(scope, node.cpt)
    return Factor(scope, node.cpt[tuple([observed.get(name, slice(None)) for name in family])])


def split(factors: Sequence[Factor], name: str) -> tuple[list[Factor], list[Factor]]:
    """The factors that a chain of shared variables links to this variable, and the others."""
    holders: dict[str, list[Factor]] = {}
    for factor in factors:
        for each in factor.scope:
            holders.setdefault(each, []).append(factor)
    linked, waiting = set(), [name]
    while waiting:
        if (each := waiting.pop()) not in linked:
            linked.add(each)
            for factor in holders.get(each, ()):
                waiting += factor.scope
    near = [factor for factor in factors if not linked.isdisjoint(factor.scope)]
    return near, [factor for factor in factors if linked.isdisjoint(factor.scope)]


class Buckets:
    """Each factor waits in the bucket of its first variable, with its axes in the order of elimination.

    The last bucket holds the factors that have only kept variables.
    """

    def __init__(self, factors: Sequence[Factor], kept: Sequence[str], arithmetic: Arithmetic) -> None:
        self._arithmetic, self._kept = arithmetic, tuple(kept)
        self._sizes = {name: size for scope, table in factors for name, size in zip(scope, table.shape, strict=True)}
        self.order = elimination_order([factor.scope for factor in factors], self._sizes, kept)
        self._rank = {name: rank for rank, name in enumerate([*self.order, *kept])}
        self._buckets: list[list[Factor]] = [[] for _ in range(len(self.order) + 1)]
        for scope, table in factors:
            ordered = self._ordered(scope)
            lined_up = table if ordered == scope else table.transpose([scope.index(name) for name in ordered])
            self._add(Factor(ordered, arithmetic.lift(lined_up)))

    def eliminate(self, name: str) -> Factor:
        """Take out the next variable of the order. Gives the product of its factors, with it as the first axis."""
        bucket = self._buckets[self._rank[name]]
        scope = self._ordered({each for factor in bucket for each in factor.scope})
        table = self._product(bucket, scope)
        bucket.clear()
        self._add(Factor(scope[1:], self._arithmetic.plus.reduce(table)))
        return Factor(scope, table)

    def eliminate_all(self) -> Table:
        for name in self.order:
            self.eliminate(name)
        return self.remainder()

    def remainder(self) -> Table:
        """The product of what is left, with an axis for each kept variable."""
        one = Factor((), self._arithmetic.lift(np.ones(())))
        return self._product(self._buckets[-1] or [one], self._kept)

    def _ordered(self, names: Iterable[str]) -> tuple[str, ...]:
        return tuple(sorted(names, key=self._rank.__getitem__))

    def _add(self, factor: Factor) -> None:
        last = len(self.order)
        self._buckets[min(self._rank[factor.scope[0]], last) if factor.scope else last].append(factor)

    def _product(self, factors: Sequence[Factor], scope: tuple[str, ...]) -> Table:
        tables = [
            table if own == scope else table.reshape([self._sizes[name] if name in own else 1 for name in scope])
            for own, table in factors
        ]
        return reduce(self._arithmetic.times, sorted(tables, key=attrgetter("size")))
