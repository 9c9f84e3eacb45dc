"""Cutting a grown tree back, wherever a leaf is expected to do as well as the subtree that it replaces."""

import functools
import math
from collections.abc import Callable
from dataclasses import replace
from statistics import NormalDist

import numpy as np

from rulelearn.learners.trees.nodes import Node, distribute, top_down
from rulelearn.learners.trees.outcomes import Classes, Outcomes
from rulelearn.learners.trees.sweeps import NOTHING
from rulelearn.progress import trace

_ONE_HELD_IN = 3
_DRAWS = 4099


def prune_pessimistically(root: Node, outcomes: Outcomes, confidence: float, min_share: float) -> None:
    """A test stays if it sharpens the estimates by enough, or is expected to save enough mistakes."""
    least = min_share * outcomes.impurity(root)
    kept = _worth_keeping(root, outcomes.impurity, lambda node: max(least, outcomes.bit(node) * _bits_to_state(node)))
    _keep(root, kept | _saving_mistakes(root, confidence, min_share) if isinstance(outcomes, Classes) else kept)


def _saving_mistakes(root: Node, confidence: float, min_share: float) -> set[Node]:
    """The share is of the mistakes that the grown tree makes, so on clean data every test counts."""
    least = min_share * sum(node.wrong for node in top_down(root) if not node.branches)
    return _worth_keeping(
        root, lambda node: node.size * pessimistic_error(node.size, node.wrong, confidence), lambda node: least
    )


def _bits_to_state(node: Node) -> float:
    """A test, and the one more estimate that it brings (Rissanen, 1978)."""
    return node.price + math.log2(node.size) / 2


def prune_on_rows(root: Node, held: Outcomes) -> None:
    """Reduced-error pruning, on rows that the tree was not grown on. They join the nodes' sums."""
    errors = {}
    for node, rows in distribute(root, np.flatnonzero(held.weights)):
        sums = held.take(rows).sums()
        errors[node] = held.errors(node, sums)
        node.sums = node.sums + sums
        node.size = held.leaf(node.sums).size
    _keep(root, _worth_keeping(root, errors.__getitem__))


def hold_out(outcomes: Outcomes, seed: int) -> tuple[Outcomes, Outcomes]:
    """The rows as weighted to grow on, and to prune on: a random one of every three, in the order of their outcomes.

    A heavy row is shared between the two, as its copies would be.
    """
    weights = outcomes.weights if len(outcomes.weights) else np.ones(len(outcomes))
    order = np.argsort(outcomes.labels if len(outcomes.labels) else outcomes.numbers, kind="stable")
    threes, into = np.divmod(weights[order].cumsum(), _ONE_HELD_IN)
    drawn = np.random.default_rng(seed).integers(_ONE_HELD_IN, size=_DRAWS)[threes.astype(np.int64) % _DRAWS]
    drawn[threes == 0] = _ONE_HELD_IN - 1  # so that there is always something to grow on
    held = np.empty(len(weights))
    held[order] = np.diff(threes + (into - drawn).clip(0, 1), prepend=0).clip(0, weights[order])
    return replace(outcomes, weights=weights - held), replace(outcomes, weights=held)


def pessimistic_error(size: float, wrong: float, confidence: float) -> float:
    """C4.5's upper limit for an error rate: exact with no mistakes, else Wilson's with a continuity correction.

    >>> round(pessimistic_error(6, 0, 0.25), 3), round(pessimistic_error(1, 0, 0.25), 3)
    (0.206, 0.75)
    """
    if wrong + 0.5 >= size:
        return 1.0
    if not wrong:
        return 1 - math.pow(confidence, 1 / size)
    rate, z = (wrong + 0.5) / size, _deviations(confidence)
    spread = z * math.sqrt(rate * (1 - rate) / size + (z / (2 * size)) ** 2)
    return (rate + z * z / (2 * size) + spread) / (1 + z * z / size)


@functools.lru_cache(maxsize=1)
def _deviations(confidence: float) -> float:
    return NormalDist().inv_cdf(1 - confidence)


def _worth_keeping(
    root: Node, loss: Callable[[Node], float], cost: Callable[[Node], float] = lambda node: 0.0
) -> set[Node]:
    """The tests of the subtree with the least sum of its leaves' loss and its tests' cost."""
    least: dict[Node, float] = {}
    paying = set()
    for node in reversed(top_down(root)):
        least[node] = loss(node)
        if node.branches and (below := cost(node) + sum(least[each] for each in node.children)) < least[node] - NOTHING:
            least[node] = below
            paying.add(node)
    kept = [root] if root in paying else []
    for node in kept:
        kept.extend(each for each in node.children if each in paying)
    return set(kept)


def _keep(root: Node, tests: set[Node]) -> None:
    nodes = top_down(root)
    for node in nodes:
        if node not in tests:
            node.make_leaf()
    trace.info("pruning keeps %d of %d nodes", 2 * len(tests) + 1, len(nodes))
