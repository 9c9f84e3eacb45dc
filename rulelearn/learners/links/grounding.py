"""Which rules propose which answers to a question, while one fact is hidden.

A path is followed a set of entities at a time, so a step costs at most the edges of its label, however many ways
lead there. Paths that begin alike share that work.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.kernel import inlined, kernel
from rulelearn.learners.links.shapes import ANY, Plan
from rulelearn.tasks.graph import Edges, Numbers

NO_EDGE = -1
LONGEST_PATH = 5
FIRED, CANDIDATES, STAMP, WORK = range(4)
"""The places in `Scratch.counts`."""


class Scratch(NamedTuple):
    frontiers: Numbers
    sizes: Numbers
    stamps: NDArray[np.int64]
    places: Numbers
    """Each entity's place among the candidates, or -1."""
    candidates: Numbers
    fired: Numbers
    """Rows of a candidate's place and a rule. Those that do not fit are only counted."""
    counts: NDArray[np.int64]
    work: NDArray[np.int64]
    """For each node of the trie."""


def scratch_for(edges: Edges, plan: Plan, room: int) -> Scratch:
    size = len(edges.first_bundles) - 1
    return Scratch(
        np.empty((LONGEST_PATH + 1, size), np.int32),
        np.zeros(LONGEST_PATH + 1, np.int32),
        np.zeros(size, np.int64),
        np.full(size, -1, np.int32),
        np.empty(size, np.int32),
        np.empty((room, 2), np.int32),
        np.zeros(4, np.int64),
        np.zeros(len(plan.depths), np.int64),
    )


@inlined
def bundle_of(edges: Edges, entity: int, label: int) -> int:
    low, high = int(edges.first_bundles[entity]), int(edges.first_bundles[entity + 1])
    while low < high:
        middle = (low + high) // 2
        if edges.labels[middle] == label:
            return middle
        low, high = (middle + 1, high) if edges.labels[middle] < label else (low, middle)
    return -1


@inlined
def _first_row(rows: Numbers, first: int, second: int) -> int:
    low, high = 0, len(rows)
    while low < high:
        middle = (low + high) // 2
        is_before = rows[middle, 0] < first or (rows[middle, 0] == first and rows[middle, 1] < second)
        low, high = (middle + 1, high) if is_before else (low, middle)
    return low


@inlined
def _is_there(edges: Edges, bundle: int, hidden: int, mirror: int) -> bool:
    """Whether it has an edge beside the hidden fact."""
    first = edges.first_edges[bundle]
    return bool(edges.first_edges[bundle + 1] - first > 1 or (first != hidden and first != mirror))


@inlined
def _note(scratch: Scratch, place: int, rule: int) -> None:
    count = scratch.counts[FIRED]
    if count < len(scratch.fired):
        scratch.fired[count, 0], scratch.fired[count, 1] = place, rule
    scratch.counts[FIRED] = count + 1


@inlined
def _propose(scratch: Scratch, entity: int, rule: int) -> None:
    if scratch.places[entity] < 0:
        scratch.places[entity] = scratch.counts[CANDIDATES]
        scratch.candidates[scratch.counts[CANDIDATES]] = entity
        scratch.counts[CANDIDATES] += 1
    _note(scratch, scratch.places[entity], rule)


@inlined
def _follow_paths(edges: Edges, plan: Plan, scratch: Scratch, entity: int, hidden: int, mirror: int) -> None:
    frontiers, stamps, node = scratch.frontiers, scratch.stamps, 0
    frontiers[0, 0], scratch.sizes[0] = entity, 1
    while node < len(plan.depths):
        depth, size, stamp = plan.depths[node], 0, scratch.counts[STAMP] + 1
        scratch.counts[STAMP], work = stamp, 4 * int(scratch.sizes[depth - 1])
        for place in range(scratch.sizes[depth - 1]):
            bundle = bundle_of(edges, frontiers[depth - 1, place], plan.labels[node])
            if bundle >= 0:
                work += edges.first_edges[bundle + 1] - edges.first_edges[bundle]
                for edge in range(edges.first_edges[bundle], edges.first_edges[bundle + 1]):
                    target = edges.targets[edge]
                    if stamps[target] != stamp and edge != hidden and edge != mirror:
                        stamps[target], frontiers[depth, size] = stamp, target
                        size += 1
        scratch.sizes[depth] = size
        scratch.work[node] += work
        scratch.counts[WORK] += work
        if plan.rules[node] >= 0:
            for place in range(size):
                _propose(scratch, frontiers[depth, place], plan.rules[node])
        node = node + 1 if size else plan.skips[node]


@inlined
def _answer_with_constants(
    edges: Edges, rows: Numbers, scratch: Scratch, entity: int, hidden: int, mirror: int
) -> None:
    for bundle in range(edges.first_bundles[entity], edges.first_bundles[entity + 1]):
        label, first = edges.labels[bundle], int(edges.first_edges[bundle])
        for edge in range(first - 1, edges.first_edges[bundle + 1]):
            holds = _is_there(edges, bundle, hidden, mirror) if edge < first else edge != hidden and edge != mirror
            end = ANY if edge < first else int(edges.targets[edge])
            row = _first_row(rows, label, end) if holds else len(rows)
            while row < len(rows) and rows[row, 0] == label and rows[row, 1] == end:
                _propose(scratch, rows[row, 2], rows[row, 3])
                row += 1


@inlined
def _answer_for_constant(edges: Edges, rows: Numbers, scratch: Scratch, entity: int, hidden: int, mirror: int) -> None:
    row = _first_row(rows, entity, 0)
    while row < len(rows) and rows[row, 0] == entity:
        label, end, rule = rows[row, 1], rows[row, 2], rows[row, 3]
        if end == ANY:
            for place in range(edges.first_by_label[label], edges.first_by_label[label + 1]):
                if _is_there(edges, edges.by_label[place], hidden, mirror):
                    _propose(scratch, edges.sources[edges.by_label[place]], rule)
        else:
            bundle = bundle_of(edges, end, label ^ 1)
            if bundle >= 0:
                for edge in range(edges.first_edges[bundle], edges.first_edges[bundle + 1]):
                    if edge != hidden and edge != mirror:
                        _propose(scratch, edges.targets[edge], rule)
        row += 1


@inlined
def weigh(edges: Edges, plan: Plan, scratch: Scratch, entity: int, place: int, hidden: int) -> None:
    """Notes the rules that weigh one candidate."""
    mirror, candidate = edges.reverses[hidden] if hidden >= 0 else NO_EDGE, scratch.candidates[place]
    for side in range(2):
        holder = candidate if side else entity
        for bundle in range(edges.first_bundles[holder], edges.first_bundles[holder + 1]):
            rule = plan.traits[side, edges.labels[bundle]]
            if rule >= 0 and _is_there(edges, bundle, hidden, mirror):
                _note(scratch, place, rule)
    if plan.sameness[int(candidate == entity)] >= 0:
        _note(scratch, place, plan.sameness[int(candidate == entity)])


@inlined
def propose(edges: Edges, plan: Plan, scratch: Scratch, entity: int, hidden: int) -> None:
    """Notes the candidates, and the rules that propose each."""
    for place in range(scratch.counts[CANDIDATES]):
        scratch.places[scratch.candidates[place]] = -1
    scratch.counts[FIRED] = scratch.counts[CANDIDATES] = 0
    mirror = edges.reverses[hidden] if hidden >= 0 else NO_EDGE
    _follow_paths(edges, plan, scratch, entity, hidden, mirror)
    _answer_with_constants(edges, plan.answering, scratch, entity, hidden, mirror)
    _answer_for_constant(edges, plan.asked, scratch, entity, hidden, mirror)


@kernel
def ground(edges: Edges, plan: Plan, scratch: Scratch, entity: int, given: Numbers) -> None:
    """With nothing hidden. `given` has rows of an entity and a rule that proposes it, from outside the plan."""
    propose(edges, plan, scratch, entity, NO_EDGE)
    for row in range(len(given)):
        _propose(scratch, given[row, 0], given[row, 1])
    for place in range(scratch.counts[CANDIDATES]):
        weigh(edges, plan, scratch, entity, place, NO_EDGE)
