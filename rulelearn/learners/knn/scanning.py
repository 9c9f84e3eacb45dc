"""The inner loops of the search: a k-d tree is walked by several queries at once, so each leaf is fetched once.

A cost is a distance before its root is taken. A box's cost and a row's add their terms in the same order, so
rounding never lifts a box above a row inside it.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.kernel import inlined, kernel

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.intp]

AXES_AT_ONCE = 4
"""The number of numeric axes must be a multiple of this."""


@kernel
def scan(
    tree: tuple[Floats, Integers, Integers, Floats],
    geometry: tuple[Floats, bool],
    answers: tuple[Integers, Floats],
    queries: Floats,
    homes: Integers,
    found: tuple[Floats, Integers, Integers, Floats],
) -> None:
    """Fills `found` for queries sorted by their home leaf. Node n has the children 2n and 2n + 1.

    The order of the visits depends on the home alone, so no result depends on the other queries.
    """
    leaves, members, sizes, boxes = tree
    heaps = found[0]
    height = int(np.log2(len(leaves)) + 0.5)
    active, counts = np.empty((height + 2, len(queries)), np.intp), np.empty(height + 2, np.intp)
    costs = np.empty(leaves.shape[2])
    start = 0
    while start < len(queries):
        home, counts[0] = homes[start], 0
        while start < len(queries) and homes[start] == home:
            active[0, counts[0]] = start
            counts[0] += 1
            start += 1
        pending = [(1, 0)]
        while pending:
            node, depth = pending.pop()
            count = 0
            for query in active[depth, : counts[depth]]:
                if _box_cost(queries[query], boxes[node], geometry) <= heaps[query, 0]:
                    active[depth + 1, count] = query
                    count += 1
            counts[depth + 1] = count
            if depth == height:
                leaf = node - len(leaves)
                for query in active[depth + 1, :count]:
                    _leaf_costs(queries[query], leaves[leaf], geometry, costs)
                    _offer(costs[: sizes[leaf]], members[leaf], answers, found, query)
            elif count:
                nearer = 2 * node + (home >> (height - depth - 1) & 1)
                pending.append((nearer ^ 1, depth + 1))
                pending.append((nearer, depth + 1))


@inlined
def _box_cost(query: Floats, box: Floats, geometry: tuple[Floats, bool]) -> float:
    mismatches, squared = geometry
    numeric, cost = len(query) - len(mismatches), 0.0
    for axis in range(numeric):
        gap = max(box[0, axis] - query[axis], query[axis] - box[1, axis], 0.0)
        cost += gap * gap if squared else gap
    for axis in range(numeric, len(query)):
        cost += mismatches[axis - numeric] * ((query[axis] < box[0, axis]) | (query[axis] > box[1, axis]))
    return cost


@inlined
def _leaf_costs(query: Floats, leaf: Floats, geometry: tuple[Floats, bool], costs: Floats) -> None:
    """A leaf is held by axis, so that these loops run on vector registers."""
    mismatches, squared = geometry
    numeric = len(query) - len(mismatches)
    for slot in range(len(costs)):
        costs[slot] = 0.0
    for axis in range(0, numeric, AXES_AT_ONCE):
        first, second, third, fourth = leaf[axis], leaf[axis + 1], leaf[axis + 2], leaf[axis + 3]
        w, x, y, z = query[axis], query[axis + 1], query[axis + 2], query[axis + 3]
        if squared:
            for slot in range(len(costs)):
                a, b, c, d = first[slot] - w, second[slot] - x, third[slot] - y, fourth[slot] - z
                costs[slot] = costs[slot] + a * a + b * b + c * c + d * d
        else:
            for slot in range(len(costs)):
                a, b, c, d = first[slot] - w, second[slot] - x, third[slot] - y, fourth[slot] - z
                costs[slot] = costs[slot] + abs(a) + abs(b) + abs(c) + abs(d)
    for axis in range(numeric, len(query)):
        codes, code, mismatch = leaf[axis], query[axis], mismatches[axis - numeric]
        for slot in range(len(costs)):
            costs[slot] += mismatch if codes[slot] != code else 0.0


@inlined
def _offer(
    costs: Floats,
    members: Integers,
    answers: tuple[Integers, Floats],
    found: tuple[Floats, Integers, Integers, Floats],
    query: int,
) -> None:
    """The k nearest are a heap with the farthest on top. Others just as far as that one are only tallied."""
    heap, rows, ties, tally = found[0][query], found[1][query], found[2], found[3][query]
    columns, amounts = answers
    farthest, near = heap[0], 0
    for slot in range(len(costs)):
        near += costs[slot] <= farthest
    for slot in range(len(costs) if near else 0):
        if costs[slot] > heap[0]:
            continue
        cost, row = costs[slot], members[slot]
        if cost < heap[0]:
            cost, row = heap[0], rows[0]
            _replace_top(heap, rows, costs[slot], members[slot])
        if cost == heap[0] and cost < np.inf:
            ties[query] += 1
            tally[columns[row]] += amounts[row]
        elif ties[query]:
            ties[query] = 0
            for column in range(len(tally)):
                tally[column] = 0.0


@inlined
def _replace_top(heap: Floats, rows: Integers, cost: float, row: int) -> None:
    place, child = 0, 1
    while child < len(heap):
        if child + 1 < len(heap) and heap[child + 1] > heap[child]:
            child += 1
        if heap[child] <= cost:
            break
        heap[place], rows[place] = heap[child], rows[child]
        place, child = child, 2 * child + 1
    heap[place], rows[place] = cost, row
