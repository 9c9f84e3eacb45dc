"""Filters: the literals that bring no variable for later use. Each is held as the set of bindings that pass it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.bitset import Bitset, pack
from rulelearn.core.dictionary import Codes
from rulelearn.core.tuple_set import number_rows
from rulelearn.language.syntax import Atom, Comparison, Literal, Negation, Predicate, Variable
from rulelearn.search.bindings import Bindings, Mask, Rows, spread
from rulelearn.search.mdl import Costs
from rulelearn.search.refinement import ANYTHING, Pattern, patterns, variable
from rulelearn.tasks.bias import Slot
from rulelearn.tasks.bins import cut_places
from rulelearn.tasks.quantities import comparable
from rulelearn.tasks.relational import RelationalTask
from rulelearn.values import Value

LOCAL = Variable("Local")
"""The quantity in a filter such as `size(P, Local), Local > 3`. It is another variable in each filter."""

_MOST_CUTS = 16
"""Thresholds are tried coarsely here, and set exactly once a rule is chosen."""

_FEW_CONSTANTS, _MOST_CONSTANTS, _CONSTANT_CELLS = 24, 400, 300_000
"""Each constant costs a cell for each binding. More are tried where that is cheap: a telling word is seldom common."""

_MANY_THINGS = 32
_ENTITY_SHARE = 0.25
"""A constant that names an entity is tried only if so many of the positives have it."""

_CALL_WORK = 40_000
_FILTER_WORK = 4000
"""The overhead of a call into NumPy and of making a filter, charged so that the budget follows the time."""


class Filter(NamedTuple):
    literals: tuple[Literal, ...]
    bits: float
    binds: int = 0
    """A bit for each variable that it makes safe."""

    @property
    def length(self) -> int:
        """How many literals it adds to a rule. An equality is written in place."""
        match self.literals:
            case [Comparison(operator="=")]:
                return 0
        return len(self.literals)

    @property
    def shape(self) -> object:
        """What it does to the number of a rule's variables."""
        calls = (each for each in self.literals if isinstance(each, Atom))
        return sum(each.terms.count(ANYTHING) for each in calls) if self.length else self.literals


Block = tuple[list[Filter], Mask]
"""Filters, and a row for each that says which bindings pass."""


class Batch(NamedTuple):
    filters: list[Filter]
    passes: Bitset
    work: int


@dataclass(frozen=True)
class FilterMaker:
    task: RelationalTask
    costs: Costs
    negation: bool
    is_complete: bool = False
    """Whether to make every filter of one literal, and not the likely ones of one or two."""

    def batches(self, bindings: Bindings, slots: Sequence[Slot], first_new: int) -> Iterator[Batch]:
        """The filters that mention a variable numbered `first_new` or later, by the variables that they test."""
        fresh = range(first_new, len(slots))
        valued = [(each,) for each in fresh if slots[each].takes_constant or slots[each].is_quantity]
        calls: dict[tuple[int, ...], list[Pattern]] = {inputs: [] for inputs in valued}
        for pattern in patterns(self.task.bias.body, slots, first_new, self.is_complete):
            calls.setdefault(tuple(pattern.inputs), []).append(pattern)
        for inputs, group in calls.items():
            keys = _Keys.of(bindings, list(inputs))
            blocks = [block for pattern in group for block in self._lookups(pattern, keys)]
            if inputs in valued:
                blocks += self._on_value(keys, inputs[0], slots[inputs[0]])
            filters = [each for block, _ in blocks for each in block]
            passes = np.vstack([np.empty((0, len(keys)), bool), *(rows for _, rows in blocks)])
            work = 20 * len(bindings) + len(group) * (20 * len(keys) + _CALL_WORK) + len(blocks) * _CALL_WORK
            yield Batch(filters, spread(passes, keys.of_binding), work + passes.size + _FILTER_WORK * len(filters))
        for number in fresh:
            for earlier in range(number):
                if slots[earlier].type == slots[number].type:
                    filters, passes = self._between(bindings, earlier, number, slots)
                    yield Batch(filters, pack(passes), _CALL_WORK + 2 * passes.size)

    @cached_property
    def _entities(self) -> set[str]:
        """The types of many things that other facts describe, such as courses. A constant would only name one."""
        subjects = (mode.slots[0] for mode in self.task.bias.body if len(mode.slots) > 1)
        return {slot.type for slot in subjects if slot.size > _MANY_THINGS}

    @cached_property
    def _names(self) -> dict[str, list[Predicate]]:
        """By type, the predicates that hold of a single value."""
        names: dict[str, list[Predicate]] = {}
        for mode in self.task.bias.body:
            if len(mode.slots) == 1 == len(self.task.relations[mode.predicate]):
                names.setdefault(mode.slots[0].type, []).append(mode.predicate)
        return names

    def _names_entity(self, slot: Slot) -> bool:
        return slot.type in self._entities and not (slot.is_attribute or self.is_complete)

    def _lookups(self, pattern: Pattern, keys: "_Keys") -> Iterator[Block]:
        """A call with `_`, constants or a compared quantity in its free positions. The columns are keys."""
        index = self.task.relations[pattern.mode.predicate].index(pattern.bound)
        owners, rows = index.matches(keys.values)
        if not len(rows):
            return
        slots, binds = pattern.mode.slots, _binds(pattern)
        if pattern.leaves_free():
            passes = np.zeros((1, len(keys)), bool)
            passes[0, owners] = True
            yield [Filter((pattern.atom(),), self.costs.literal, binds)], passes
            if self.negation:
                yield [Filter((Negation(pattern.atom()),), self.costs.literal + 1)], ~passes
        from_values = all(slots[position].takes_constant for position in pattern.bound)
        fillable = [
            position
            for position in pattern.free
            if slots[position].takes_constant and not (from_values and self._names_entity(slots[position]))
        ]
        sizes = range(1, len(fillable) + 1) if self.is_complete else (1,)
        for positions in (each for size in sizes for each in combinations(fillable, size)):
            if pattern.leaves_free(positions):
                cells = np.stack([index.columns[position][rows] for position in positions])
                constants, passes, negatable = self._constants(cells, [slots[at] for at in positions], owners, keys)
                bits = self.costs.literal + sum(self.costs.constant(slots[position]) for position in positions)
                found = [pattern.atom(dict(zip(positions, each, strict=True))) for each in constants]
                yield [Filter((atom,), bits, binds) for atom in found], passes
                if self.negation:
                    yield [Filter((Negation(found[each]),), bits + 1) for each in negatable], ~passes[negatable]
        for position in () if self.is_complete else pattern.free:
            if slots[position].type in self._names and pattern.leaves_free() and not slots[position].takes_constant:
                yield self._named(pattern, position, index.columns[position][rows], owners, len(keys))
            if slots[position].is_quantity and pattern.leaves_free():
                atom = pattern.atom({position: LOCAL})
                tests, passes = self._thresholds(
                    LOCAL, slots[position], index.columns[position][rows], owners, len(keys)
                )
                bits = self.costs.literal
                yield [Filter((atom, test), bits + self.costs.of_literal(test), binds) for test in tests], passes

    def _named(self, pattern: Pattern, position: int, cells: Codes, owners: Rows, keys: int) -> Block:
        """A call with a constant that only a predicate can name: `colour(X, Local), red(Local)`."""
        names, atom = self._names[pattern.mode.slots[position].type], pattern.atom({position: LOCAL})
        passes = np.zeros((len(names), keys), bool)
        for row, name in enumerate(names):
            passes[row, owners[cells == self.task.relations[name].columns[0, 0]]] = True
        bits = 2 * self.costs.literal
        return [Filter((atom, Atom(name.name, (LOCAL,))), bits, _binds(pattern)) for name in names], passes

    def _on_value(self, keys: "_Keys", number: int, slot: Slot) -> Iterator[Block]:
        """A variable against a constant."""
        subject, owners = variable(number), np.arange(len(keys))
        if slot.takes_constant and not self._names_entity(slot):
            constants, passes, negatable = self._constants(keys.values, [slot], owners, keys)
            bits = self.costs.constant(slot)
            yield [Filter((Comparison(subject, "=", value),), bits, 1 << number) for (value,) in constants], passes
            bits += self.costs.literal + 1
            unequal = [Filter((Comparison(subject, "!=", constants[each][0]),), bits) for each in negatable]
            yield unequal, ~passes[negatable]
        if slot.is_quantity:
            tests, passes = self._thresholds(subject, slot, keys.values[0], owners, len(keys))
            yield [Filter((test,), self.costs.of_literal(test)) for test in tests], passes

    def _between(self, bindings: Bindings, first: int, second: int, slots: Sequence[Slot]) -> Block:
        """Two variables against each other. Only the head's need `=`: a call can repeat any other."""
        left, right = bindings.values[first], bindings.values[second]
        passes = {"!=": left != right}
        if second < self.task.target.arity:
            passes["="] = left == right
        if slots[first].is_quantity and slots[second].is_quantity:
            both = comparable(np.concatenate([left, right]), self.task.dictionary, slots[first].is_dated)
            difference = both[: len(left)] - both[len(left) :]
            passes |= {"<": difference < 0, ">": difference > 0, "<=": difference <= 0, ">=": difference >= 0}
        tests = [Comparison(variable(first), operator, variable(second)) for operator in passes]
        return [Filter((test,), self.costs.of_literal(test)) for test in tests], np.stack(list(passes.values()))

    def _constants(
        self, cells: Codes, slots: list[Slot], owners: Rows, keys: "_Keys"
    ) -> tuple[list[tuple[Value, ...]], Mask, Rows]:
        """The commonest constants among the cells, the keys that have each, and which of them to try negated."""
        kinds, count = number_rows(cells)
        distinct = np.empty((len(cells), count), np.int32)
        distinct[:, kinds] = cells
        by_value = [self.task.dictionary.ranks(column) for column in distinct]
        is_entity = any(map(self._names_entity, slots))

        def commonest(weights: NDArray[np.float64], most: int) -> Rows:
            support = np.bincount(kinds, weights[owners], count)
            order = np.lexsort([*by_value, -support])[:most]
            # A constant that is seen once can only memorise.
            return order[support[order] >= max(2, _ENTITY_SHARE * weights.sum() if is_entity else 0)]

        if self.is_complete:
            wanted: Rows = np.lexsort(by_value)
            unwanted = wanted
        else:
            most = min(max(_CONSTANT_CELLS // len(keys.of_binding), _FEW_CONSTANTS), _MOST_CONSTANTS)
            wanted = commonest(keys.positives, most)
            unwanted = commonest(keys.negatives, _FEW_CONSTANTS if self.negation and not is_entity else 0)
        chosen = np.array([*dict.fromkeys([*wanted.tolist(), *unwanted.tolist()])], np.intp)
        row = np.full(count, len(chosen))
        row[chosen] = np.arange(len(chosen))
        passes = np.zeros((len(chosen) + 1, len(keys)), bool)
        passes[row[kinds], owners] = True
        constants = zip(*(self.task.dictionary.decode_all(column[chosen]) for column in distinct), strict=True)
        return list(constants), passes[:-1], row[unwanted]

    def _thresholds(
        self, subject: Variable, slot: Slot, cells: Codes, owners: Rows, keys: int
    ) -> tuple[list[Comparison], Mask]:
        """Cuts through the cells, and the keys that have a cell on either side of each."""
        numbers = comparable(cells, self.task.dictionary, slot.is_dated)
        known = np.flatnonzero(~np.isnan(numbers))
        _, firsts, counts = np.unique(numbers[known], return_index=True, return_counts=True)
        cuts = np.arange(1, len(counts)) if self.is_complete else cut_places(counts, _MOST_CUTS + 1)
        above, below = known[firsts[cuts]], known[firsts[cuts - 1]]
        highest, lowest = np.full(keys, -np.inf), np.full(keys, np.inf)
        np.fmax.at(highest, owners, numbers)
        np.fmin.at(lowest, owners, numbers)
        tests = [
            Comparison(subject, operator, value)
            for operator, places in ((">=", above), ("<=", below))
            for value in self.task.dictionary.decode_all(cells[places])
        ]
        return tests, np.vstack([highest >= numbers[above, None], lowest <= numbers[below, None]])


def _binds(pattern: Pattern) -> int:
    return sum(1 << each for each in set(pattern.inputs))


@dataclass(frozen=True)
class _Keys:
    """The distinct values of some variables, so that each is looked up once however many bindings have it."""

    values: Codes
    of_binding: Rows
    positives: NDArray[np.float64]
    negatives: NDArray[np.float64]

    @classmethod
    def of(cls, bindings: Bindings, numbers: list[int]) -> "_Keys":
        columns = bindings.values[numbers]
        numbered, count = number_rows(columns)
        ids = numbered.astype(np.intp)
        holders = np.empty(count, np.intp)
        holders[ids] = np.arange(len(ids))
        positives = np.bincount(ids[bindings.of_positives], minlength=count).astype(np.float64)
        return cls(columns.take(holders, axis=1), ids, positives, np.bincount(ids, minlength=count) - positives)

    def __len__(self) -> int:
        return len(self.positives)
