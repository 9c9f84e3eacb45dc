"""Skeletons: the literals of a body that bring in variables. Each is joined once, and serves every rule built on it."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby, permutations, product

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.bitset import Bitset, pack, unpack
from rulelearn.core.relation import Relation
from rulelearn.language.renaming import substituted
from rulelearn.language.syntax import Atom, Rule, Variable
from rulelearn.search.bindings import Bindings, Rows, spread
from rulelearn.search.budget import Budget
from rulelearn.search.filters import LOCAL, Filter, FilterMaker
from rulelearn.search.refinement import Pattern, patterns, variable
from rulelearn.search.rewriting import without_equalities
from rulelearn.tasks.bias import Slot

MOST_COMPLETE_BINDINGS = 2_000_000
_MOST_BINDINGS = 16_000
"""With more, a skeleton is searched on a sample of the examples."""
_MOST_CACHED_BYTES = 400_000_000
_JOIN_WORK = 200_000


@dataclass(frozen=True)
class FilterSet:
    """Filters that differ in what they pass or bind, the cheapest of each kind. The first has no literal."""

    filters: list[Filter]
    passes: Bitset
    bits: NDArray[np.float64]
    binds: NDArray[np.int64]
    lengths: NDArray[np.int64]
    work: int
    """What it took to make them."""


@dataclass(eq=False)
class Skeleton:
    joins: tuple[Atom, ...]
    slots: tuple[Slot, ...]
    """For each variable, the argument that brought it in. The head's variables come first."""
    binds: int
    bindings: Bindings
    maker: FilterMaker
    budget: Budget
    parent: "Skeleton | None" = None
    origins: Rows | None = None
    """For each binding, the parent's binding that it extends."""

    @cached_property
    def filters(self) -> FilterSet:
        parent, size = self.parent, len(self.bindings)
        filters, rows = [Filter((), 0.0)], [pack(np.ones((1, size), bool))]
        if parent is not None:
            filters, rows = list(parent.filters.filters), list(self._inherited(parent))
        work = 0
        for batch in self.maker.batches(self.bindings, self.slots, len(parent.slots) if parent else 0):
            filters += batch.filters
            rows.append(batch.passes)
            work += batch.work
        packed = np.vstack(rows)
        work += 20 * packed.size + 1000 * len(filters)
        self.budget.charge(work)
        return self._distinct(filters, packed, work)

    @property
    def has_filters(self) -> bool:
        return "filters" in vars(self)

    def brought_in(self, join: Atom) -> list[Variable]:
        """The variables that are new in one of the joins."""
        assert self.parent
        if self.joins[-1] != join:
            return self.parent.brought_in(join)
        return list(map(variable, range(len(self.parent.slots), len(self.slots))))

    def _inherited(self, parent: "Skeleton") -> Iterator[Bitset]:
        passes, size = parent.filters.passes, len(parent.bindings)
        assert self.origins is not None
        if np.array_equal(self.origins, np.arange(size)):
            yield passes
        else:
            for start in range(0, len(passes), 256):
                yield spread(unpack(passes[start : start + 256], size), self.origins)

    def _distinct(self, filters: list[Filter], passes: Bitset, work: int) -> FilterSet:
        unbound = ((1 << self.maker.task.target.arity) - 1) & ~self.binds
        bits = np.array([each.bits for each in filters])
        binds = np.array([each.binds & unbound for each in filters], np.int64)
        useful = np.flatnonzero((passes & pack(self.bindings.of_positives)).any(axis=1))
        first: dict[tuple[bytes, int, object], int] = {}
        for row in useful[np.argsort(bits[useful], kind="stable")].tolist():
            shape = filters[row].shape if self.maker.is_complete else None
            first.setdefault((passes[row].tobytes(), filters[row].binds & unbound, shape), row)
        kept = list(first.values()) or [0]
        filters = [filters[row] for row in kept]
        lengths = np.array([each.length for each in filters], np.int64)
        return FilterSet(filters, passes[kept], bits[kept], binds[kept], lengths, work)


class Skeletons:
    """The tree of skeletons, grown on demand. It does not depend on which positives are left, so rules share it."""

    def __init__(self, maker: FilterMaker, budget: Budget) -> None:
        self._task = task = maker.task
        self._budget = budget
        self._most_bindings = MOST_COMPLETE_BINDINGS if maker.is_complete else _MOST_BINDINGS
        most = len(task.examples) if maker.is_complete else _MOST_BINDINGS
        bindings = Bindings.of_examples(task.examples.columns, task.examples.is_positive, most)
        self.has_skipped = False
        """Whether a complete search has left out a join for its size."""
        self.root = Skeleton((), task.bias.head.slots, 0, bindings, maker, budget)
        self._known: dict[tuple[Skeleton, Pattern], Skeleton | None] = {}
        self._calls: dict[Skeleton, dict[Pattern, object]] = {}
        self._first: dict[object, tuple[Skeleton, Pattern]] = {}

    def children(self, parent: Skeleton, among: Callable[[Pattern], bool] | None = None) -> Iterator[Skeleton]:
        """The skeletons with one more join. Those that differ only in order and names are the same object."""
        if parent not in self._calls:
            calls = patterns(self._task.bias.body, parent.slots, is_complete=parent.maker.is_complete)
            self._calls[parent] = {each: None for each in calls if each.free and each.leaves_free()}
        shapes = self._calls[parent]
        for call, known in shapes.items():
            if among and not among(call):
                continue
            shapes[call] = shape = known or self._shape((*parent.joins, _join(parent, call)))
            if child := self.joined(*self._first.setdefault(shape, (parent, call))):
                yield child

    def twins(self, parent: Skeleton) -> Iterator[Skeleton]:
        return self.children(parent, lambda call: _is_twin(parent, call))

    def joined(self, parent: Skeleton, call: Pattern) -> Skeleton | None:
        """The skeleton with one more join, unless that is past a limit or leads nowhere."""
        if (parent, call) not in self._known:
            self._known[parent, call] = self.extended(parent, call, self._task.relations[call.mode.predicate])
        return self._known[parent, call]

    def rule(self, skeleton: Skeleton, chosen: Sequence[int], is_guarded: bool = True) -> Rule:
        """The skeleton with some of its filters, and a guard for each head variable that they leave unbound."""
        filters = [skeleton.filters.filters[each] for each in chosen]
        for number, guard in enumerate(self._guards if is_guarded else ()):
            if guard and not any(binds >> number & 1 for binds in (skeleton.binds, *(each.binds for each in filters))):
                filters.append(guard)
        named = ({LOCAL.name: Variable(f"Q{number}")} for number in range(len(filters)))
        tests = (substituted(each, local) for part, local in zip(filters, named, strict=True) for each in part.literals)
        head = Atom(self._task.target.name, tuple(map(variable, range(self._task.target.arity))))
        return without_equalities(Rule(head, (*skeleton.joins, *tests)))

    @cached_property
    def guard_bits(self) -> NDArray[np.float64]:
        return np.array([guard.bits if guard else math.inf for guard in self._guards])

    @cached_property
    def _guards(self) -> list[Filter | None]:
        """For each head variable, a literal that binds it and holds for every positive, such as `person(X)`."""
        options, positives = self.root.filters, pack(self.root.bindings.of_positives)
        always = [
            options.filters[row] for row in np.flatnonzero(((options.passes & positives) == positives).all(axis=1))
        ]
        always.sort(key=lambda each: (each.bits, each.binds.bit_count()))
        numbers = range(self._task.target.arity)
        return [next((each for each in always if each.binds >> number & 1), None) for number in numbers]

    def trim(self) -> None:
        """Forget everything if it has grown large."""
        kept = [each for each in self._known.values() if each]
        size = sum(each.bindings.values.nbytes + 16 * len(each.bindings) for each in kept)
        if size + sum(each.filters.passes.nbytes for each in kept if each.has_filters) > _MOST_CACHED_BYTES:
            self._known.clear()
            self._calls.clear()
            self._first.clear()

    def extended(self, parent: Skeleton, pattern: Pattern, relation: Relation) -> Skeleton | None:
        """As `joined`, but with any facts for the call, and so outside the tree."""
        slots = (*parent.slots, *(pattern.mode.slots[position] for position in pattern.free))
        # An equality may yet take away a variable that can be a constant, or all of the head's but one.
        kept = [each for each in slots[self._task.target.arity - 1 :] if not each.takes_constant]
        if len(kept if parent.maker.is_complete else slots) > (self._task.bias.most_variables or math.inf):
            return None
        self._budget.charge(_JOIN_WORK + 30 * len(parent.bindings))
        index = relation.index(pattern.bound)
        joined = parent.bindings.join(index, pattern.inputs, pattern.free, self._most_bindings)
        if parent.maker.is_complete and not (joined and joined[0].sample.all()):
            self.has_skipped = True
            return None
        if joined is None or not joined[0].of_positives.any():
            return None
        bindings, origins = joined
        self._budget.charge(30 * len(bindings))
        old, new = np.split(bindings.values, [len(parent.slots)])
        if len(new) and all((old == values).all(axis=1).any() for values in new):
            return None  # It only leads back to what the rule has.
        binds = parent.binds | sum(1 << each for each in set(pattern.inputs))
        return Skeleton(
            (*parent.joins, _join(parent, pattern)), slots, binds, bindings, parent.maker, self._budget, parent, origins
        )

    def _shape(self, joins: Sequence[Atom]) -> object:
        """The least form of the joins, over their orders and the names of all variables but the head's."""

        def numbered(order: Iterator[Atom]) -> tuple[tuple[str, tuple[int, ...]], ...]:
            numbers: dict[object, int] = {variable(each): each for each in range(self._task.target.arity)}
            return tuple((a.name, tuple(numbers.setdefault(term, len(numbers)) for term in a.terms)) for a in order)

        groups = groupby(sorted(joins, key=lambda atom: atom.name), key=lambda atom: atom.name)
        return min(numbered(chain(*orders)) for orders in product(*(permutations(group) for _, group in groups)))


def _is_twin(parent: Skeleton, pattern: Pattern) -> bool:
    """Whether a call asks of another thing what one join has asked, so that the two answers can be compared."""
    alike = [join for join in parent.joins if join.predicate == pattern.mode.predicate]
    if len(alike) != 1:
        return False
    asked = [alike[0].terms[position] for position in pattern.bound]
    answers = [alike[0].terms[position] for position in pattern.free]
    inputs = list(map(variable, pattern.inputs))
    return asked != inputs and parent.brought_in(alike[0]) == answers and set(answers).isdisjoint(inputs)


def _join(parent: Skeleton, pattern: Pattern) -> Atom:
    return pattern.atom({position: variable(len(parent.slots) + at) for at, position in enumerate(pattern.free)})
