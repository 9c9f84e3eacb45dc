import math
from collections import Counter
from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pytest

from rulelearn.learners.bayes_net import counting
from rulelearn.learners.bayes_net import scores as scoring
from rulelearn.learners.bayes_net.sample import tally
from rulelearn.learners.bayes_net.scores import Scores
from rulelearn.learners.bayes_net.search import Constraints, search
from rulelearn.search.budget import Run
from tests.learners.bayes_net.generated import draw, random_network


def sample_of(seed, count=5, rows=500):
    sizes, structure, tables = random_network(seed, count)
    return tally(sizes, draw(structure, tables, rows, seed)), structure


def as_set(variables):
    return sum(1 << each for each in variables)


@pytest.mark.parametrize("block_cells", [0, 1 << 22])
@pytest.mark.parametrize("kind", ["bic", "aic", "bdeu"])
def test_one_pass_ranks_further_parents_as_scoring_each_does(kind, block_cells, monkeypatch):
    monkeypatch.setattr(scoring, "_BLOCK_CELLS", block_cells)
    sample, _ = sample_of(0, 8)
    fast, slow = Scores(sample, kind, 2), Scores(sample, kind, 2)
    for child, parents in [(3, 0), (0, 0b10), (5, 0b1001), (1, 0), (4, 0b11100011)]:
        others = [1 << each for each in range(8) if each != child and not parents >> each & 1]
        gains = {other: slow.of(child, parents | other) - slow.of(child, parents) for other in others}
        expected = sorted((each for each in others if gains[each] > 0), key=gains.get, reverse=True)
        assert fast.additions(child, parents) == expected


def test_bdeu_is_the_probability_of_each_row_given_those_before():
    sizes, structure, tables = random_network(0)
    codes, size, seen, expected = draw(structure, tables, 200, 0), 3, Counter(), 0.0
    each = size / (sizes[0] * sizes[1])
    for first, second, state in codes[[0, 1, 4]].T.tolist():
        expected += math.log((seen[first, second, state] + each / sizes[4]) / (seen[first, second] + each))
        seen.update([(first, second), (first, second, state)])
    assert Scores(tally(sizes, codes), "bdeu", size).of(4, 0b11) == pytest.approx(expected)


@pytest.mark.parametrize("worth_compiling", [0, 10**9])
def test_listed_rows_cross_count_each_pair(worth_compiling, monkeypatch):
    monkeypatch.setattr(counting, "_MOST_PACKED_BYTES", 0)
    monkeypatch.setattr(counting, "_WORTH_COMPILING", worth_compiling)
    monkeypatch.setattr(type(counting._count), "compiled", property(lambda kernel: kernel.uncompiled))
    sample, _ = sample_of(1)
    found = counting.CrossCounter(sample).crossed(sample.codes[2].astype(np.intp), sample.counts((2,))[:, None])
    np.testing.assert_array_equal(found[:, 0], np.hstack([sample.counts((2, other)) for other in range(5)]))


@pytest.mark.parametrize("rows", [2, 255, 256, 510, 3000])
@pytest.mark.parametrize("sizes", [(2, 2), (3, 1, 4, 2, 9, 5), (300, 2, 7)])
def test_packed_rows_cross_count_each_pair(sizes, rows, monkeypatch):
    """The second column is constant, so that some cells are empty and others overflow a byte."""
    monkeypatch.setattr(counting, "_BYTES_WORTH_A_CELL", 10**9)
    codes = np.random.default_rng(rows).integers(sizes, size=(rows, len(sizes)), dtype=np.int32).T
    codes[1], codes[0, :2] = 0, (0, 1)
    sample = tally(sizes, codes)
    counter, scores = counting.CrossCounter(sample), Scores(sample, "bic", 1)
    assert isinstance(counter._rows, counting._PackedRows)
    for child, parent in permutations(range(len(sizes)), 2):
        expected = np.concatenate([sample.counts((child, parent, other)) for other in range(len(sizes))], axis=2)
        np.testing.assert_array_equal(counter.crossed(*scores._cells(child, 1 << parent)), expected)


@pytest.mark.parametrize("seed", range(5))
def test_the_search_finds_the_best_of_all_graphs(seed):
    scores = Scores(sample_of(seed)[0], "bic", 1)

    def best_family(child, before):
        subsets = (subset for size in range(len(before) + 1) for subset in combinations(before, size))
        return max(scores.of(child, as_set(subset)) for subset in subsets)

    totals = (sum(best_family(each, order[:at]) for at, each in enumerate(order)) for order in permutations(range(5)))
    assert search(scores, Constraints([0] * 5, [0] * 5, 8), 20, Run()).score == pytest.approx(max(totals))


@pytest.mark.parametrize("seed", range(3))
def test_constraints_hold_against_the_data(seed):
    sample, truth = sample_of(seed, 8)
    required = [0b10000000, 0, 0, 0, 0, 0, 0, 0b01000000]
    forbidden = [as_set(parents) & ~needed for parents, needed in zip(truth, required, strict=True)]
    scores = Scores(sample, "bic", 1)
    found = search(scores, Constraints(required, forbidden, 2), 10, Run(seed))
    assert nx.is_directed_acyclic_graph(nx.DiGraph(dict(enumerate(found.structure))))
    for parents, needed, barred in zip(found.structure, required, forbidden, strict=True):
        assert (as_set(parents) & needed, as_set(parents) & barred) == (needed, 0)
        assert len(parents) <= 2
    assert found.score == pytest.approx(sum(map(scores.of, range(8), map(as_set, found.structure))))
