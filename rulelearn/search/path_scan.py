"""A depth-first walk over all paths from a clause's variables, compiled. It scores the test that ends each."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.bitset import Bitset, popcount
from rulelearn.core.kernel import inlined, kernel

Integers = NDArray[np.int32]
Floats = NDArray[np.float64]

TESTS = 48
"""The low bits of a word say which tests a node passes. Each of the others says that it equals one variable."""
MOST_VARIABLES = 64 - TESTS


class Graph(NamedTuple):
    """The values of all types as nodes. A step is one way to follow a predicate from one argument to another."""

    sources: Integers
    targets: Integers
    """The type at either end of each step."""
    offsets: NDArray[np.int64]
    starts: Integers
    successors: Integers
    """Those of a node by a step begin at `starts[offsets[step] + node]`."""
    tests: Bitset
    """For each node."""


class Walk(NamedTuple):
    """The bindings at each depth. Those of an example are adjacent, and the positives come first."""

    nodes: Integers
    """By depth, variable and binding."""
    examples: Integers
    sizes: Integers
    types: Integers
    """Of each variable: those of the clause, then one for each depth."""
    positives: int
    negatives: int
    entropies: Floats
    """n log n, for each count."""
    literal_bits: float


class Paths(NamedTuple):
    """The best so far, in no order."""

    scores: Floats
    steps: Integers
    """A row for each: its first variable, its steps, and -1."""
    closes: NDArray[np.bool_]
    """Whether its last step leads to a variable that was already there."""


@kernel
def scan(graph: Graph, walk: Walk, origin: int, depth: int, best: Paths, work: int) -> int:
    """Offers each path of just `depth` steps from one variable, unless a beginning of it has no hope.

    Returns the work that is left, in bindings.
    """
    known = len(walk.types) - len(walk.sizes) + 1
    path, counts = np.full(depth + 2, -1, np.int32), np.zeros((2, 64), np.int32)
    path[0], level = origin, 1
    while level and work > 0:
        path[level] += 1
        step, new = path[level], known + level - 1
        start = new - 1 if level > 1 else origin
        if step == len(graph.sources):
            path[level] = -1
            level -= 1
        elif graph.sources[step] == walk.types[start]:
            walk.types[new] = graph.targets[step]
            if level == depth:
                work -= _count(graph, walk, level, step, start, new, counts) + 64
                _offer(walk, counts, level, path, best)
            else:
                right = _follow(graph, walk, level, step, start, new)
                work -= walk.sizes[level - 1] + walk.sizes[level] * new // 4
                if _saving(walk, right, 0) - depth * walk.literal_bits > best.scores.min():
                    level += 1
    return work


@inlined
def _follow(graph: Graph, walk: Walk, level: int, step: int, start: int, new: int) -> int:
    """Joins one step, and counts the positives that it leaves: none, if it leads only back or to too much."""
    nodes, examples, size, right, differs = walk.nodes, walk.examples, 0, 0, 0
    walk.sizes[level] = 0
    for binding in range(walk.sizes[level - 1]):
        place, example = graph.offsets[step] + nodes[level - 1, start, binding], examples[level - 1, binding]
        first, end = graph.starts[place], graph.starts[place + 1]
        if size + end - first > examples.shape[1]:
            return 0
        if end > first and example < walk.positives and (size == 0 or examples[level, size - 1] != example):
            right += 1
        for edge in range(first, end):
            for variable in range(new):
                nodes[level, variable, size] = nodes[level - 1, variable, binding]
                differs |= int(nodes[level, variable, size] != graph.successors[edge]) << variable
            nodes[level, new, size], examples[level, size] = graph.successors[edge], example
            size += 1
    walk.sizes[level] = size
    return right if differs == (1 << new) - 1 else 0


@inlined
def _count(graph: Graph, walk: Walk, level: int, step: int, start: int, new: int, counts: Integers) -> int:
    """For each test after a last step, how many positives and negatives pass it. Returns the work done."""
    nodes, examples, size = walk.nodes, walk.examples, walk.sizes[level - 1]
    passed, work = np.uint64(0), size
    counts[:] = 0
    for binding in range(size):
        place = graph.offsets[step] + nodes[level - 1, start, binding]
        for edge in range(graph.starts[place], graph.starts[place + 1]):
            node = graph.successors[edge]
            passed |= graph.tests[node]
            for variable in range(new):
                passed |= np.uint64(nodes[level - 1, variable, binding] == node) << np.uint64(TESTS + variable)
            work += 1
        example = examples[level - 1, binding]
        if binding + 1 == size or examples[level - 1, binding + 1] != example:
            while passed:
                below = passed - np.uint64(1)
                counts[int(example >= walk.positives), popcount(below & ~passed)] += 1
                passed &= below
    return int(work)


@inlined
def _offer(walk: Walk, counts: Integers, level: int, path: Integers, best: Paths) -> None:
    top, closes = 0.0, False
    for test in range(64):
        if counts[0, test]:
            literals = level + (0 < test < TESTS)
            score = _saving(walk, counts[0, test], counts[1, test]) - literals * walk.literal_bits
            if score > top:
                top, closes = score, test >= TESTS
    worst = best.scores.argmin()
    if top > best.scores[worst]:
        best.scores[worst], best.closes[worst] = top, closes
        for place in range(len(path)):
            best.steps[worst, place] = path[place]


@inlined
def _saving(walk: Walk, right: int, wrong: int) -> float:
    """The information, in bits, in a test that so many pass. None unless it favours the positives."""
    positives, negatives, terms = walk.positives, walk.negatives, walk.entropies
    if right * negatives <= wrong * positives:
        return 0.0
    before = terms[positives + negatives] - terms[positives] - terms[negatives]
    inside = terms[right + wrong] - terms[right] - terms[wrong]
    outside = terms[positives + negatives - right - wrong] - terms[positives - right] - terms[negatives - wrong]
    return float(before - inside - outside)
