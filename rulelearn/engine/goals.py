"""A rule's body as the planner sees it: look-ups in sources of rows, and comparisons."""

from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, TypeAlias

from rulelearn.core.relation import Relation
from rulelearn.core.rows import Rows
from rulelearn.engine.on_demand import OnDemand
from rulelearn.language.scheduling import Call, assignment, bound_columns, names_in
from rulelearn.language.syntax import Comparison, Expression, Term


class Source(Protocol):
    def stored(self) -> Sequence[Relation] | None:
        """All the rows, or None if they are worked out only when asked for."""

    def supply(self, key_columns: tuple[int, ...], keys: Rows) -> Sequence[Relation]:
        """Disjoint relations that hold at least the rows with these keys."""


@dataclass(frozen=True)
class Stored:
    """Rows that are at hand. In a recursion they differ from round to round."""

    parts: Callable[[], Sequence[Relation]]

    @classmethod
    def of(cls, relation: Relation) -> "Stored":
        return cls(lambda: (relation,))

    def stored(self) -> Sequence[Relation]:
        return self.parts()

    def supply(self, key_columns: tuple[int, ...], keys: Rows) -> Sequence[Relation]:
        return self.parts()


@dataclass(frozen=True, eq=False)
class Lookup:
    terms: tuple[Term, ...]
    source: Source
    negated: bool = False
    needs: frozenset[str] = frozenset()
    """The variables that something else must bind first."""

    @cached_property
    def names(self) -> frozenset[str]:
        return names_in(*self.terms)

    def is_ready(self, bound: Set[str]) -> bool:
        if isinstance(self.source, OnDemand) and not self.source.allows(
            Call(self.source.predicate, self.key_columns(bound))
        ):
            return False
        return self.needs <= bound

    @property
    def may_be_endless(self) -> bool:
        return isinstance(self.source, OnDemand) and self.source.may_be_endless

    def key_columns(self, bound: Set[str]) -> tuple[int, ...]:
        return bound_columns(self.terms, bound)


@dataclass(frozen=True, eq=False)
class Condition:
    comparison: Comparison
    may_be_endless = False

    @cached_property
    def names(self) -> frozenset[str]:
        return names_in(self.comparison.left, self.comparison.right)

    def is_ready(self, bound: Set[str]) -> bool:
        return self.names <= bound or self.assignment(bound) is not None

    def assignment(self, bound: Set[str]) -> tuple[str, Expression] | None:
        return assignment(self.comparison, bound)


Goal: TypeAlias = Lookup | Condition


def determined(names: Iterable[str], goals: Sequence[Goal]) -> set[str]:
    """These variables, and all that can have but one value once they have theirs, as a row's cells do."""
    known, size = set(names), -1
    while size < (size := len(known)):
        for goal in goals:
            if not goal.names <= known and _is_fixed(goal, known):
                known |= goal.names
    return known


def _is_fixed(goal: Goal, known: Set[str]) -> bool:
    if isinstance(goal, Condition):
        return goal.assignment(known) is not None
    if goal.needs:  # an aggregate has one result
        return not goal.negated and goal.needs <= known
    match goal.source.stored():
        case [rows] if not goal.negated:
            return any(rows.distinct_count(column) == len(rows) for column in goal.key_columns(known))
    return False
