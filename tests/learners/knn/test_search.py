"""The tree and its screening against comparing all pairs."""

import numpy as np
import pytest

from rulelearn.learners.knn import search
from rulelearn.learners.knn.search import Answers, Geometry, Index

SHAPES = {
    "normal": lambda random, size: random.normal(size=size),
    "tied": lambda random, size: random.integers(0, 2, size).astype(float),
    "finer than single precision": lambda random, size: 1e9 + 60 * random.normal(size=size),
    "huge": lambda random, size: 1e100 * random.normal(size=size),
    "tiny": lambda random, size: 1e-30 * random.normal(size=size),
}


@pytest.mark.parametrize("k", [1, 4, 200])
@pytest.mark.parametrize("squared", [False, True])
@pytest.mark.parametrize("shape", SHAPES)
def test_the_search_finds_what_all_pairs_do(shape, squared, k, monkeypatch):
    for name, value in (("_LEAF", 16), ("_LANES", 4), ("_SAMPLE", 4), ("_STEPS_A_CALL", 2000)):
        monkeypatch.setattr(search, name, value)
    random = np.random.default_rng(k)
    both = np.hstack([SHAPES[shape](random, (96, 4)), random.integers(0, 3, (96, 2))])
    points, queries, mismatches, classes = both[:90], both[88:], np.array([1.0, 0.5]), random.integers(0, 3, 90)
    found = Index(points, Geometry(mismatches, squared), Answers(classes, np.ones(90), 3)).nearest(queries, k)

    gaps = np.abs(queries[:, None] - points)
    costs = np.concatenate([gaps[..., :4] ** (1 + squared), (gaps[..., 4:] > 0) * mismatches], axis=2).cumsum(axis=2)
    for query, cost in enumerate(costs[..., -1]):
        nearest = np.sort(cost)[:k]
        assert cost[found.rows[query]].tolist() == nearest.tolist()
        assert found.distances[query].tolist() == (np.sqrt(nearest) if squared else nearest).tolist()
        voters = np.bincount(classes[cost <= nearest[-1]], minlength=3)
        assert (np.bincount(classes[found.rows[query]], minlength=3) + found.tallies[query]).tolist() == voters.tolist()
        assert found.ties[query] == voters.sum() - len(nearest)
