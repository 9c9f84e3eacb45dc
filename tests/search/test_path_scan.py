"""The compiled walk finds the score that following every path with plain sets does."""

from itertools import product

import numpy as np
import pytest
from scipy.stats import entropy

from rulelearn.search.path_scan import Graph, Paths, Walk, scan

NODES, STEPS, DEPTH, POSITIVES, EXAMPLES, LITERAL_BITS = 24, 2, 3, 9, 20, 0.01


def information(covered):
    right, wrong = sum(each < POSITIVES for each in covered), sum(each >= POSITIVES for each in covered)
    sides = [(right, wrong), (POSITIVES - right, EXAMPLES - POSITIVES - wrong)]
    after = sum(sum(side) * entropy(side, base=2) for side in sides if sum(side))
    before = EXAMPLES * entropy([POSITIVES, EXAMPLES - POSITIVES], base=2)
    return before - after if right * (EXAMPLES - POSITIVES) > wrong * POSITIVES else 0


def scores(edges, marked):
    for path in product(range(STEPS), repeat=DEPTH):
        rows = [(each,) for each in range(EXAMPLES)]
        for step in path:
            rows = [(*row, node) for row in rows for node in np.flatnonzero(edges[step, row[-1]])]
        yield information({row[0] for row in rows}) - DEPTH * LITERAL_BITS
        yield information({row[0] for row in rows if marked[row[-1]]}) - (DEPTH + 1) * LITERAL_BITS
        for place in range(DEPTH):
            yield information({row[0] for row in rows if row[place] == row[-1]}) - DEPTH * LITERAL_BITS


@pytest.mark.parametrize("form", ["uncompiled", "compiled"])
@pytest.mark.parametrize("seed", range(5))
def test_the_best_path_is_that_of_brute_force(form, seed):
    random = np.random.default_rng(seed)
    edges, marked = random.random((STEPS, NODES, NODES)) < 0.08, random.random(NODES) < 0.3
    starts = np.append(0, edges.sum(axis=2).cumsum()).astype(np.int32)
    types, successors = np.zeros(STEPS, np.int32), edges.nonzero()[2].astype(np.int32)
    graph = Graph(types, types, np.arange(STEPS) * NODES, starts, successors, (1 + 2 * marked).astype(np.uint64))
    nodes, examples = np.zeros((DEPTH + 1, DEPTH + 1, 999), np.int32), np.zeros((DEPTH + 1, 999), np.int32)
    nodes[0, 0, :EXAMPLES] = examples[0, :EXAMPLES] = np.arange(EXAMPLES)
    sizes, counts = np.array([EXAMPLES, 0, 0, 0], np.int32), np.arange(EXAMPLES + 1.0)
    entropies = counts * np.log2(np.maximum(counts, 1))
    walk = Walk(nodes, examples, sizes, np.zeros(4, np.int32), POSITIVES, EXAMPLES - POSITIVES, entropies, LITERAL_BITS)
    best = Paths(np.zeros(1), np.full((1, DEPTH + 2), -1, np.int32), np.zeros(1, bool))

    getattr(scan, form)(graph, walk, 0, DEPTH, best, 10**9)

    assert best.scores[0] == pytest.approx(max(scores(edges, marked)))
