"""The kinds of rule for one relation, seen from the entity that a question gives, and as arrays for the kernels."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from rulelearn.tasks.graph import Numbers

ANY = -1


class Path(NamedTuple):
    """`r(X, Y) :- s(X, Z), t(Y, Z).` Its labels lead from X to Y."""

    labels: tuple[int, ...]

    def mirrored(self) -> "Path":
        return Path(tuple(each ^ 1 for each in reversed(self.labels)))


class Constant(NamedTuple):
    """`r(X, c) :- s(X, d).` The other argument has an edge with this label, to `end` or to ANY."""

    side: int
    """Of the constant in the head: 0 for the subject."""
    entity: int
    label: int
    end: int

    def mirrored(self) -> "Constant":
        return self._replace(side=1 - self.side)


class Trait(NamedTuple):
    """`r(X, _) :- s(X, _).` It proposes nothing, and only weighs what other rules propose."""

    side: int
    label: int

    def mirrored(self) -> "Trait":
        return self._replace(side=1 - self.side)


class Sameness(NamedTuple):
    """`X = Y` or `X != Y`. It too only weighs."""

    is_same: bool

    def mirrored(self) -> "Sameness":
        return self


Shape: TypeAlias = Path | Constant | Trait | Sameness


class Mined(NamedTuple):
    shape: Shape
    weight: float
    confidence: float | None
    """The share of what it proposes that is true. None if it proposes nothing."""
    merit: float
    """Its weight, times the right answers that it applied to."""


class Plan(NamedTuple):
    """Rules for questions that give the subject. A rule is its number, and -1 stands for none."""

    depths: Numbers
    """The paths as a trie in preorder: each node's depth from 1, label and rule, and the node after its descendants."""
    labels: Numbers
    rules: Numbers
    skips: Numbers
    answering: Numbers
    """The rules whose constant is the answer, sorted: rows of label, end, entity and rule."""
    asked: Numbers
    """Those whose constant is the subject, sorted: rows of entity, label, end and rule."""
    traits: Numbers
    """By side and label."""
    sameness: Numbers
    """For different entities, and for the same."""


def plan_of(shapes: Sequence[Shape], width: int, is_mirrored: bool) -> Plan:
    """`width` is the number of labels. A mirrored plan is for questions that give the object."""
    paths: dict[tuple[int, ...], int] = {}
    answering, asked = [], []
    traits, sameness = np.full((2, width), -1, np.int32), np.full(2, -1, np.int32)
    for rule, written in enumerate(shapes):
        match written.mirrored() if is_mirrored else written:
            case Path(labels):
                paths[labels] = rule
            case Constant(1, entity, label, end):
                answering.append((label, end, entity, rule))
            case Constant(_, entity, label, end):
                asked.append((entity, label, end, rule))
            case Trait(side, label):
                traits[side, label] = rule
            case Sameness(is_same):
                sameness[int(is_same)] = rule
    nodes = sorted({path[:depth] for path in paths for depth in range(1, len(path) + 1)})
    skips, open_nodes = [len(nodes)] * len(nodes), list[int]()
    for place, node in enumerate(nodes):
        while len(open_nodes) >= len(node):
            skips[open_nodes.pop()] = place
        open_nodes.append(place)
    trie = [list(map(len, nodes)), [each[-1] for each in nodes], [paths.get(each, -1) for each in nodes], skips]
    depths, labels_, rules, skipped = (np.array(each, np.int32) for each in trie)
    return Plan(depths, labels_, rules, skipped, _sorted_rows(answering), _sorted_rows(asked), traits, sameness)


def _sorted_rows(rows: list[tuple[int, int, int, int]]) -> Numbers:
    return np.array(sorted(rows), np.int32).reshape(-1, 4)
