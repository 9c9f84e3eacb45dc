"""A rule's body as the planner sees it: look-ups in sources of rows, and comparisons."""

from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, TypeAlias

from rulelearn.core.relation import Relation
from rulelearn.core.rows import Rows
from rulelearn.language.syntax import Comparison, Expression, Term, Variable, variables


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
        return self.needs <= bound

    def key_columns(self, bound: Set[str]) -> tuple[int, ...]:
        return bound_columns(self.terms, bound)


@dataclass(frozen=True, eq=False)
class Condition:
    comparison: Comparison

    @cached_property
    def names(self) -> frozenset[str]:
        return names_in(self.comparison.left, self.comparison.right)

    def is_ready(self, bound: Set[str]) -> bool:
        return self.names <= bound or self.assignment(bound) is not None

    def assignment(self, bound: Set[str]) -> tuple[str, Expression] | None:
        """The variable that this binds and its value, if it is an equation with just that side unknown."""
        left, right = self.comparison.left, self.comparison.right
        if self.comparison.operator == "=" and len(self.names - bound) == 1:
            for lone, other in ((left, right), (right, left)):
                if isinstance(lone, Variable) and lone.name not in bound and lone.name not in names_in(other):
                    return lone.name, other
        return None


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


def names_in(*expressions: Expression) -> frozenset[str]:
    return frozenset(variable.name for variable in variables(*expressions))


def bound_columns(terms: Sequence[Term], bound: Set[str]) -> tuple[int, ...]:
    return tuple(place for place, term in enumerate(terms) if not isinstance(term, Variable) or term.name in bound)
