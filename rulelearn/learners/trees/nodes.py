"""A decision tree. Trees can be deep, so nothing here or beside it recurses."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.bitset import unpack
from rulelearn.tasks.attributes import Condition, RowNumbers


class Branch(NamedTuple):
    condition: Condition
    child: "Node"


@dataclass(eq=False, slots=True)
class Node:
    """A row passes at most one branch's condition. If none, as with an unseen value, it goes to `otherwise`."""

    label: int
    """The class that the node predicts as a leaf."""
    size: int
    wrong: int
    """How many of its `size` training rows have another class."""
    branches: list[Branch] = field(default_factory=list)
    otherwise: "Node | None" = None

    @property
    def children(self) -> list["Node"]:
        return [*(branch.child for branch in self.branches), self.otherwise] if self.otherwise else []

    def make_leaf(self) -> None:
        self.branches, self.otherwise = [], None


def leaf_for(counts: NDArray[np.int64], favourite: int = 0) -> Node:
    """A leaf for rows with these counts by class. A tie goes to `favourite`, the parent's class, if it is in it."""
    sizes: list[int] = counts.tolist()
    most, size = max(sizes), sum(sizes)
    return Node(favourite if sizes[favourite] == most else sizes.index(most), size, size - most)


def top_down(root: Node) -> list[Node]:
    nodes = [root]
    for node in nodes:
        nodes.extend(node.children)
    return nodes


def distribute(root: Node, rows: RowNumbers) -> Iterator[tuple[Node, RowNumbers]]:
    """Each node, with those of the rows that reach it."""
    waiting = [(root, rows)]
    while waiting:
        node, rows = waiting.pop()
        yield node, rows
        for condition, child in node.branches:
            passing = passes(condition, rows)
            waiting.append((child, rows[passing]))
            rows = rows[~passing]
        if node.otherwise:
            waiting.append((node.otherwise, rows))


def passes(condition: Condition, rows: RowNumbers) -> NDArray[np.bool_]:
    return unpack(condition._replace(attribute=condition.attribute.take(rows)).rows(), len(rows))
