"""Small random networks and samples from them, with the obvious way to reason about them."""

import math
from itertools import product

import numpy as np

from rulelearn.learners.bayes_net.sample import families


def random_network(seed, count=5):
    """Sizes, structure and tables. Parents come first."""
    random = np.random.default_rng(seed)
    sizes = tuple(random.integers(2, 4, count).tolist())
    structure = tuple(tuple(random.permutation(child)[: random.integers(1, 3)].tolist()) for child in range(count))
    shapes = [[sizes[each] for each in family] for family in families(structure)]
    return sizes, structure, [random.dirichlet([0.6] * shape[-1], shape[:-1]) for shape in shapes]


def draw(structure, tables, rows, seed, missing=0.0):
    random, codes = np.random.default_rng(seed), np.zeros((len(structure), rows), np.int32)
    for child, parents in enumerate(structure):
        cumulative = tables[child][tuple(codes[list(parents)])].cumsum(axis=-1)
        codes[child] = (random.random((rows, 1)) > cumulative[..., :-1]).sum(axis=-1)
    codes[random.random(codes.shape) < missing] = -1
    return codes


def completions(sizes, structure, tables, row):
    """Each way to fill a row's gaps, with its joint probability."""
    ways = product(*(range(size) if code < 0 else [code] for size, code in zip(sizes, row, strict=True)))
    pairs = list(zip(families(structure), tables, strict=True))
    return {way: math.prod(table[tuple(way[each] for each in family)] for family, table in pairs) for way in ways}
