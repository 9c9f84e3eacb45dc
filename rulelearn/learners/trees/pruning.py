"""Cutting a grown tree back, wherever a leaf is expected to do as well as the subtree that it replaces."""

import functools
import math
from collections.abc import Callable
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from rulelearn.learners.trees.nodes import Node, distribute, top_down
from rulelearn.progress import trace
from rulelearn.tasks.attributes import RowNumbers

_ONE_HELD_IN = 3


def prune_pessimistically(root: Node, confidence: float) -> None:
    _prune(root, lambda node: node.size * pessimistic_error(node.size, node.wrong, confidence))


def prune_on_rows(root: Node, held: RowNumbers, labels: NDArray[np.int32]) -> None:
    """Reduced-error pruning, on rows that the tree was not grown on. They join the nodes' counts."""
    mistakes = {}
    for node, rows in distribute(root, held):
        mistakes[node] = int(np.count_nonzero(labels[rows] != node.label))
        node.size += len(rows)
        node.wrong += mistakes[node]
    _prune(root, mistakes.__getitem__)


def hold_out(labels: NDArray[np.int32], seed: int) -> tuple[RowNumbers, RowNumbers]:
    """The rows to grow on, and a random third of each class to prune on."""
    order = np.lexsort((np.random.default_rng(seed).random(len(labels)), labels))
    is_held = np.arange(1, len(labels) + 1) % _ONE_HELD_IN == 0
    return np.sort(order[~is_held]), np.sort(order[is_held])


def pessimistic_error(size: int, wrong: int, confidence: float) -> float:
    """C4.5's upper limit for an error rate: exact with no mistakes, else Wilson's with a continuity correction.

    >>> round(pessimistic_error(6, 0, 0.25), 3), round(pessimistic_error(1, 0, 0.25), 3)
    (0.206, 0.75)
    """
    if wrong == size:
        return 1.0
    if not wrong:
        return 1 - math.pow(confidence, 1 / size)
    rate, z = (wrong + 0.5) / size, _deviations(confidence)
    spread = z * math.sqrt(rate * (1 - rate) / size + (z / (2 * size)) ** 2)
    return (rate + z * z / (2 * size) + spread) / (1 + z * z / size)


@functools.lru_cache(maxsize=1)
def _deviations(confidence: float) -> float:
    return NormalDist().inv_cdf(1 - confidence)


def _prune(root: Node, errors_as_leaf: Callable[[Node], float]) -> None:
    errors: dict[Node, float] = {}
    nodes = top_down(root)
    for node in reversed(nodes):
        errors[node] = errors_as_leaf(node)
        if children := node.children:
            below = sum(errors[child] for child in children)
            if errors[node] <= below or _agree(children, node.label):
                node.make_leaf()
            else:
                errors[node] = below
    trace.info("pruning keeps %d of %d nodes", len(top_down(root)), len(nodes))


def _agree(nodes: list[Node], label: int) -> bool:
    return all(not node.branches and node.label == label for node in nodes)
