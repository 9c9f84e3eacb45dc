"""The inner loops of the search: a k-d tree is walked by several queries at once, so each leaf is fetched once.

A cost is a distance before its root is taken. A box's cost and a row's add their terms in the same order, so
rounding never lifts a box above a row inside it. A leaf is first screened by rough costs in single precision, and
the few rows that pass are measured exactly.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.kernel import inlined, kernel

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.intp]
Singles: TypeAlias = NDArray[np.float32]
Found: TypeAlias = tuple[Floats, Integers, Integers, Floats]
"""For each query: a heap of costs, their rows, the number of ties, and the tally of those."""

ROUGH_BOUND = 1e15
"""Rough coordinates are clipped to this, which brings no two points further apart."""
_ROUNDING = 2.0**-22
_UNDERFLOW = 1e-15
_HIGHEST = 3e38

AXES_AT_ONCE = 4
"""The number of numeric axes must be a multiple of this."""


@kernel
def scan(
    tree: tuple[Floats, Singles, Integers, Integers, Floats],
    geometry: tuple[Floats, bool],
    answers: tuple[Integers, Floats],
    queries: Floats,
    homes: Integers,
    found: Found,
) -> None:
    """Fills `found` for queries sorted by their home leaf. Node n has the children 2n and 2n + 1.

    The order of the visits depends on the home alone, so no result depends on the other queries.
    """
    points, leaves, members, sizes, boxes = tree
    heaps = found[0]
    height = int(np.log2(len(leaves)) + 0.5)
    active, counts = np.empty((height + 2, len(queries)), np.intp), np.empty(height + 2, np.intp)
    costs, rough_geometry = np.empty(leaves.shape[2], np.float32), (geometry[0].astype(np.float32), geometry[1])
    rough = np.minimum(np.maximum(queries, -ROUGH_BOUND), ROUGH_BOUND).astype(np.float32)
    slacks = np.abs(queries[:, : queries.shape[1] - len(geometry[0])]).sum(axis=1) * _ROUNDING + _UNDERFLOW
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
                if _box_cost(queries[query], boxes[node, 0], boxes[node, 1], geometry) <= heaps[query, 0]:
                    active[depth + 1, count] = query
                    count += 1
            counts[depth + 1] = count
            if depth == height:
                leaf = node - len(leaves)
                for query in active[depth + 1, :count]:
                    _rough_costs(rough[query], leaves[leaf], rough_geometry, costs)
                    rows = members[leaf, : sizes[leaf]]
                    _measure(queries[query], slacks[query], costs, rows, points, geometry, answers, found, query)
            elif count:
                nearer = 2 * node + (home >> (height - depth - 1) & 1)
                pending.append((nearer ^ 1, depth + 1))
                pending.append((nearer, depth + 1))


@inlined
def _measure(
    point: Floats,
    slack: float,
    rough_costs: Singles,
    rows: Integers,
    points: Floats,
    geometry: tuple[Floats, bool],
    answers: tuple[Integers, Floats],
    found: Found,
    query: int,
) -> None:
    """Offers each row of a leaf that may be near enough. A row is a box with no width."""
    limit = _limit(found[0][query, 0], slack, len(point), geometry[1])
    for slot in range(len(rows) if _any_within(rough_costs, limit) else 0):
        if rough_costs[slot] <= limit:
            row = rows[slot]
            _offer(_box_cost(point, points[row], points[row], geometry), row, answers, found, query)
            limit = _limit(found[0][query, 0], slack, len(point), geometry[1])


@inlined
def _box_cost(query: Floats, low: Floats, high: Floats, geometry: tuple[Floats, bool]) -> float:
    mismatches, squared = geometry
    numeric, cost = len(query) - len(mismatches), 0.0
    for axis in range(numeric):
        gap = max(low[axis] - query[axis], query[axis] - high[axis], 0.0)
        cost += gap * gap if squared else gap
    for axis in range(numeric, len(query)):
        cost += mismatches[axis - numeric] * ((query[axis] < low[axis]) | (query[axis] > high[axis]))
    return cost


@inlined
def _rough_costs(query: Singles, leaf: Singles, geometry: tuple[Singles, bool], costs: Singles) -> None:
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
            costs[slot] += mismatch if codes[slot] != code else np.float32(0)


@inlined
def _limit(cost: float, slack: float, axes: int, squared: bool) -> np.float32:
    """No row that truly costs this much has a higher rough cost."""
    distance = ((np.sqrt(cost) if squared else cost) + slack) * (1 + (axes + 8) * _ROUNDING)
    return np.float32(min(distance * distance if squared else distance, _HIGHEST))


@inlined
def _any_within(costs: Singles, limit: np.float32) -> bool:
    within = False
    for slot in range(len(costs)):
        within |= costs[slot] <= limit
    return within


@inlined
def _offer(cost: float, row: int, answers: tuple[Integers, Floats], found: Found, query: int) -> None:
    """The k nearest are a heap with the farthest on top. Others just as far as that one are only tallied."""
    heap, rows, ties, tally = found[0][query], found[1][query], found[2], found[3][query]
    columns, amounts = answers
    if cost > heap[0]:
        return
    spare_cost, spare = cost, row
    if cost < heap[0]:
        spare_cost, spare = heap[0], rows[0]
        _replace_top(heap, rows, cost, row)
    if spare_cost == heap[0] and spare_cost < np.inf:
        ties[query] += 1
        tally[columns[spare]] += amounts[spare]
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
