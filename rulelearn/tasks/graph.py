"""Binary predicates as one graph, in which each fact is an edge in both directions."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.dictionary import Codes, Dictionary
from rulelearn.core.rows import concatenate
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Predicate
from rulelearn.values import Value

Numbers: TypeAlias = NDArray[np.int32]


class Edges(NamedTuple):
    """A label is twice a relation's number, and one more from object to subject. A bundle shares source and label."""

    first_bundles: Numbers
    """For each entity, and one more. Its bundles stand in the order of their labels."""
    labels: Numbers
    sources: Numbers
    first_edges: Numbers
    """For each bundle, and one more. Its edges stand in the order of their targets."""
    targets: Numbers
    reverses: Numbers
    """For each edge, that of the same fact in the other direction."""
    bundles: Numbers
    by_label: Numbers
    """The bundles, in the order of their labels."""
    first_by_label: Numbers


@dataclass(frozen=True)
class Graph:
    """Entities are numbered in the order of their values, so the order of a file decides nothing."""

    relations: tuple[Predicate, ...]
    entities: Codes
    edges: Edges
    dictionary: Dictionary

    @cached_property
    def values(self) -> list[Value]:
        return self.dictionary.decode_all(self.entities)

    @cached_property
    def numbers(self) -> dict[Value, int]:
        return {value: number for number, value in enumerate(self.values)}

    def edges_of(self, label: int) -> Numbers:
        return np.flatnonzero(self.edges.labels[self.edges.bundles] == label).astype(np.int32)


def graph_of(knowledge: Knowledge, relations: Sequence[Predicate], also: Sequence[int] = ()) -> Graph:
    """`also` are the codes of entities that may have no fact."""
    facts = [knowledge.relation(each).columns for each in relations]
    pairs = concatenate(facts, 2)
    codes, places = np.unique(np.concatenate([pairs.ravel(), np.array(also, np.int32)]), return_inverse=True)
    order = np.argsort(knowledge.dictionary.ranks(codes), kind="stable")
    subjects, objects = np.argsort(order)[places[: pairs.size]].reshape(2, -1)
    labels = 2 * np.repeat(np.arange(len(facts)), [each.shape[1] for each in facts])
    edges = _edges(
        np.r_[subjects, objects], np.r_[labels, labels + 1], np.r_[objects, subjects], len(codes), 2 * len(facts)
    )
    return Graph(tuple(relations), codes[order], edges, knowledge.dictionary)


def _edges(
    sources: NDArray[np.intp], labels: NDArray[np.intp], targets: NDArray[np.intp], size: int, width: int
) -> Edges:
    keys = sources * width + labels
    order = np.lexsort((targets, keys))
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    is_first = np.diff(keys[order], prepend=-1) != 0
    firsts = np.flatnonzero(is_first)
    own_sources, own_labels = sources[order[firsts]], labels[order[firsts]]
    by_label = np.argsort(own_labels, kind="stable")
    parts = (
        np.searchsorted(own_sources, np.arange(size + 1)),
        own_labels,
        own_sources,
        np.append(firsts, len(order)),
        targets[order],
        np.roll(places, len(order) // 2)[order],
        np.cumsum(is_first) - 1,
        by_label,
        np.searchsorted(own_labels[by_label], np.arange(width + 1)),
    )
    return Edges(*(each.astype(np.int32) for each in parts))


@dataclass(frozen=True)
class GraphTask:
    graph: Graph
    targets: tuple[int, ...]
    """The numbers of the relations whose missing facts are wanted."""
    knowledge: Knowledge
