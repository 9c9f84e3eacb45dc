"""Relational pathfinding (Richards and Mooney 1992): chains of joins that gain nothing until their last literal."""

from collections.abc import Iterator
from functools import cached_property
from itertools import permutations, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.bitset import Bitset, pack, unpack
from rulelearn.core.dictionary import Codes
from rulelearn.search.bindings import Bindings, Mask, scattered
from rulelearn.search.path_scan import MOST_VARIABLES, TESTS, Graph, Paths, Walk, scan
from rulelearn.search.refinement import Pattern
from rulelearn.search.skeletons import Skeleton, Skeletons
from rulelearn.tasks.bias import Mode, Slot

MOST_STEPS = 8
_EXAMPLES_A_CLASS = 128
"""Enough to show a clause of a tenth of the positives. The search then counts it on all."""
_MOST_BINDINGS = 8192


class _Step(NamedTuple):
    mode: Mode
    source: int
    target: int

    def call(self, variable: int) -> Pattern:
        return Pattern(self.mode, tuple(variable if at == self.source else None for at in range(len(self.mode.slots))))


class Pathfinder:
    def __init__(self, skeletons: Skeletons) -> None:
        self._skeletons, self._maker = skeletons, skeletons.root.maker
        self._task = self._maker.task
        steps = (
            _Step(mode, *ends) for mode in self._task.bias.body for ends in permutations(range(len(mode.slots)), 2)
        )
        self._steps = [each for each in steps if _links_things(each)]

    def paths(self, start: Skeleton, passes: Mask, positives: Mask, count: int, work: float) -> Iterator[Skeleton]:
        """The skeleton with each of the best few paths added. Longer ones are tried for as long as the work lasts."""
        room = min(MOST_STEPS, MOST_VARIABLES - len(start.slots), self._task.bias.most_literals or MOST_STEPS)
        if not self._steps or room < 1:
            return
        walk, left = self._walk(start, passes, positives, room), int(work)
        best = Paths(np.zeros(count), np.full((count, room + 2), -1, np.int32), np.zeros(count, bool))
        for depth, origin in product(range(1, room + 1), range(len(start.slots))):
            if left > 0 and not start.budget.is_spent:
                size = min(left, 8 * int(walk.sizes[0]) * len(self._steps) ** depth)
                left = scan.sized(size)(self._graph, walk, origin, depth, best, left)
        start.budget.charge(work - left)
        for place in np.argsort(-best.scores, kind="stable")[: np.count_nonzero(best.scores)]:
            origin, *steps = best.steps[place].tolist()
            joins = steps[: steps.index(-1) - int(best.closes[place])]  # a step that closes the path is a filter
            if found := self._extended(start, origin, joins):
                yield found

    def _extended(self, skeleton: Skeleton, variable: int, steps: list[int]) -> Skeleton | None:
        for step in map(self._steps.__getitem__, steps):
            call = step.call(variable)
            if not (longer := self._skeletons.joined(skeleton, call)):
                return None
            skeleton, variable = longer, len(skeleton.slots) + call.free.index(step.target)
        return skeleton

    def _walk(self, start: Skeleton, passes: Mask, positives: Mask, depth: int) -> Walk:
        """The bindings of a sample of the examples that pass, numbered afresh with the positives first."""
        bindings, numbers = start.bindings, np.full(len(positives), -1, np.int32)
        sizes = np.bincount(bindings.example[passes], minlength=len(positives))
        order, taken = scattered(len(positives)), []
        for members in (positives, ~bindings.is_positive):
            some = order[(members & (sizes > 0))[order]][:_EXAMPLES_A_CLASS]
            taken.append(np.sort(some[np.cumsum(sizes[some]) <= _MOST_BINDINGS // 8]))
        numbers[np.concatenate(taken)] = np.arange(total := sum(map(len, taken)))
        rows = np.flatnonzero(passes & (numbers[bindings.example] >= 0))
        nodes = np.empty((depth + 1, len(start.slots) + depth, _MOST_BINDINGS), np.int32)
        examples, lengths = np.empty((depth + 1, _MOST_BINDINGS), np.int32), np.zeros(depth + 1, np.int32)
        nodes[0, : len(start.slots), : len(rows)] = [*map(self._nodes, start.slots, bindings.values[:, rows])]
        examples[0, : len(rows)], lengths[0] = numbers[bindings.example[rows]], len(rows)
        types = np.array([*map(self._type, start.slots), *[0] * depth], np.int32)
        counts = np.arange(total + 1, dtype=np.float64)
        literal_bits = self._maker.costs.literal * total / max(1, int(np.count_nonzero(sizes)))
        entropies = counts * np.log2(np.maximum(counts, 1))
        return Walk(nodes, examples, lengths, types, len(taken[0]), len(taken[1]), entropies, literal_bits)

    @cached_property
    def _domains(self) -> dict[str, Codes]:
        columns: dict[str, list[Codes]] = {}
        for mode in (self._task.bias.head, *self._task.bias.body):
            facts = self._task.examples if mode is self._task.bias.head else self._task.relations[mode.predicate]
            for slot, column in zip(mode.slots, facts.columns, strict=True):
                columns.setdefault(slot.type, []).append(column)
        return {name: _distinct(np.concatenate(each)) for name, each in columns.items()}

    @cached_property
    def _firsts(self) -> list[int]:
        """The first node of each type."""
        return [0, *np.cumsum([len(each) for each in self._domains.values()]).tolist()]

    def _type(self, slot: Slot) -> int:
        return list(self._domains).index(slot.type)

    def _nodes(self, slot: Slot, codes: Codes) -> Codes:
        return (self._firsts[self._type(slot)] + np.searchsorted(self._domains[slot.type], codes)).astype(np.int32)

    @cached_property
    def _graph(self) -> Graph:
        offsets, starts, successors = [], np.empty(0, np.int32), np.empty(0, np.int32)
        tests, types = np.ones(self._firsts[-1], np.uint64), np.empty((2, len(self._steps)), np.int32)
        for number, step in enumerate(self._steps):
            columns, slots = self._task.relations[step.mode.predicate].columns, step.mode.slots
            types[:, number] = self._type(slots[step.source]), self._type(slots[step.target])
            ends = [self._nodes(slots[at], columns[at]).astype(np.int64) for at in (step.source, step.target)]
            sources, targets = np.divmod(_distinct(ends[0] << 32 | ends[1]), 1 << 32)
            first, end = self._firsts[types[0, number] :][:2]
            offsets.append(len(starts) - first)
            places = len(successors) + np.searchsorted(sources, np.arange(first, end + 1))
            starts, successors = (
                np.append(starts, places.astype(np.int32)),
                np.append(successors, targets.astype(np.int32)),
            )
        for slot in {(each := step.mode.slots[step.target]).type: each for step in self._steps}.values():
            tests[self._nodes(slot, self._domains[slot.type])] = self._tests(slot)
        return Graph(types[0], types[1], np.array(offsets, np.int64), starts, successors, tests)

    def _tests(self, slot: Slot) -> Bitset:
        """For each value of a type, a word with the cheapest filters that it passes. The first is passed by all."""
        values = self._domains[slot.type]
        everything = np.ones(len(values), bool)
        bindings = Bindings(values[None], np.arange(len(values)), everything, everything)
        rows = {pack(everything).tobytes(): (0.0, pack(everything))}
        for batch in self._maker.batches(bindings, [slot], 0):
            for each, row in zip(batch.filters, batch.passes, strict=True):
                rows.setdefault(row.tobytes(), (each.bits, row))
        cheapest = [row for _, row in sorted(rows.values(), key=lambda each: each[0])[:TESTS]]
        return pack(unpack(np.array(cheapest), len(values)).T)[:, 0]


def _distinct(numbers: NDArray[Any]) -> NDArray[Any]:
    """Asking for counts makes NumPy sort, which is many times as fast here as its hashing."""
    return np.unique(numbers, return_counts=True)[0]


def _links_things(step: _Step) -> bool:
    slots = step.mode.slots
    return step.call(0).leaves_free() and not (slots[step.source].is_attribute or slots[step.target].is_attribute)
