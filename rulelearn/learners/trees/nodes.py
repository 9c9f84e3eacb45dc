"""A decision tree. Trees can be deep, so nothing here or beside it recurses."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.bitset import unpack
from rulelearn.tasks.attributes import Condition, Floats, RowNumbers


class Branch(NamedTuple):
    condition: Condition
    child: "Node"


@dataclass(eq=False, slots=True)
class Node:
    """A row passes at most one branch's condition. If none, as with an unseen value, it goes to `otherwise`."""

    sums: Floats
    """Over its training rows, as `outcomes` defines them."""
    size: float
    label: int = 0
    """The class that the node predicts as a leaf."""
    chances: Floats | None = None
    price: float = 0.0
    """The bits that it takes to name its test among all that were tried."""
    branches: list[Branch] = field(default_factory=list)
    otherwise: "Node | None" = None

    @property
    def wrong(self) -> float:
        """How many of its training rows have another class."""
        return self.size - self.sums.item(self.label)

    @property
    def children(self) -> list["Node"]:
        return [*(branch.child for branch in self.branches), self.otherwise] if self.otherwise else []

    def make_leaf(self) -> None:
        self.branches, self.otherwise = [], None


def leaf_for(counts: Floats, favourite: int = 0) -> Node:
    """A leaf for rows with these counts by class. A tie goes to `favourite`, the parent's class, if it is in it."""
    sizes: list[float] = counts.tolist()
    most, size = max(sizes), sum(sizes)
    return Node(counts, size, favourite if sizes[favourite] == most else sizes.index(most))


def estimate_chances(root: Node, smoothing: float) -> None:
    """Gives each node so many more rows, mixed as its parent's chances are, and then its likeliest class.

    So a small leaf leans on its ancestors, the nearest most (Cestnik and Bratko, 1991). Where that would overturn
    its majority it gets just one row, which can only settle a tie.
    """
    waiting = [(root, root.sums / root.size)]
    for node, prior in waiting:
        for rows in (smoothing, min(smoothing, 1)):
            node.chances = chances = (node.sums + rows * prior) / (node.size + rows)
            if chances.item(node.label) + 1e-12 >= chances.max():
                break
        else:
            node.label = int(chances.argmax())
        waiting.extend((child, chances) for child in node.children)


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
