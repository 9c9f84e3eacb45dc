"""Rules that end in a constant, from how often an edge of an entity goes with each of its answers."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import rel_entr

from rulelearn.learners.links.paths import Floats
from rulelearn.learners.links.shapes import ANY, Constant
from rulelearn.tasks.graph import Graph

_LEAST_RIGHT = 2
_LEAST_EVIDENCE = 8.0
"""In nats, against the chance that the constant has among all that have the relation's type."""
_MOST_PAIRS = 20_000_000
_RULES_A_FACT = 3


class Found(NamedTuple):
    shapes: list[Constant]
    confidences: Floats


class Conditions:
    """What holds of several entities: an edge to some entity, or any edge of a label."""

    def __init__(self, graph: Graph) -> None:
        self._graph, edges, size = graph, graph.edges, len(graph.entities)
        shared = np.flatnonzero(np.diff(edges.first_edges)[edges.bundles[edges.reverses]] >= _LEAST_RIGHT)
        width = 2 * len(graph.relations)
        rows = np.r_[edges.sources, edges.sources[edges.bundles[shared]]]
        columns = np.r_[edges.labels, width + edges.bundles[edges.reverses[shared]]]
        self._holds: Any = sparse.csr_array(
            (np.ones(len(rows), np.int32), (rows, columns)), (size, width + len(edges.labels))
        )
        self._labels, self._ends = np.r_[np.arange(width), edges.labels ^ 1], np.r_[np.full(width, ANY), edges.sources]
        self._holders = np.bincount(columns, minlength=len(self._labels))

    def rules(self, label: int, most: int) -> Found:
        """Those that answer with a constant where the edges of this label lead, the best attested first."""
        graph, size = self._graph, len(self._graph.entities)
        facts = graph.edges_of(label)
        sources, targets = graph.edges.sources[graph.edges.bundles[facts]], graph.edges.targets[facts]
        frequency = np.bincount(targets, minlength=size)
        pairs = np.diff(self._holds.indptr)[sources] * (frequency[targets] >= _LEAST_RIGHT)
        order = np.argsort(pairs, kind="stable")  # an entity with very many edges says little of any one
        used = order[(pairs[order] > 0) & (np.cumsum(pairs[order]) <= _MOST_PAIRS)]
        answers = sparse.csr_array((np.ones(len(used), np.int32), (targets[used], sources[used])), (size, size))
        counted = (answers @ self._holds).tocoo()
        is_trivial = (self._labels[counted.col] == label) & (self._ends[counted.col] == counted.row)
        kept = (counted.data >= _LEAST_RIGHT) & ~is_trivial
        entities, conditions, right = counted.row[kept], counted.col[kept], counted.data[kept] - 1  # one suggested it
        confidences = right / self._holders[conditions]
        usual = frequency[entities] / np.where(self._ends[conditions] == ANY, size, len(np.unique(sources)))
        divergence = rel_entr(confidences, usual) + rel_entr(1 - confidences, 1 - usual)
        evidence = np.where(confidences > usual, self._holders[conditions] * divergence, 0)
        best = np.lexsort((conditions, entities, -evidence.astype(np.float32)))
        best = best[evidence[best] >= _LEAST_EVIDENCE][: min(most, _RULES_A_FACT * len(facts))]
        columns = (
            each.tolist() for each in (entities[best], self._labels[conditions[best]], self._ends[conditions[best]])
        )
        return Found([Constant(1 - label % 2, *each) for each in zip(*columns, strict=True)], confidences[best])
