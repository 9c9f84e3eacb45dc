"""A tree as an ordered list of rules."""

from collections.abc import Iterator
from typing import TypeAlias

from rulelearn.learners.trees.nodes import Node
from rulelearn.tasks.attributes import Condition
from rulelearn.values import sort_key

Conditions: TypeAlias = tuple[Condition, ...]

_OPPOSITES = {"=": "!=", "<=": ">", ">": "<=", "missing": "known", "known": "missing", "holds": "fails"}


def ordered_leaves(root: Node) -> list[tuple[Conditions, Node]]:
    """The rules of a list that predicts just what the tree does.

    The rules of a branch take every row that passes its condition. So `otherwise` needs no test, as long as its
    rules come last. If it has no rows of its own, it stands for the leaves that have only its class.
    """
    leaves = []
    waiting: list[tuple[Node, Conditions]] = [(root, ())]
    while waiting:
        node, path = waiting.pop()
        if (rest := node.otherwise) is None:
            leaves.append((path, node))
            continue
        tested, is_empty = [], not rest.size
        for condition, child in node.branches:
            if is_empty and not child.branches and child.label == rest.label and not child.wrong:
                likelier = child if child.size > rest.size else rest
                rest = Node(rest.sums + child.sums, rest.size + child.size, rest.label, likelier.chances)
            else:
                tested.append((child, conjoin(path, condition)))
        waiting.extend([(rest, path), *reversed(tested)])
    return leaves


def whole_paths(root: Node) -> Iterator[tuple[Conditions, int]]:
    """For each leaf that training reached, its class and conditions that stand alone, out of any order."""
    waiting: list[tuple[Node, Conditions]] = [(root, ())]
    while waiting:
        node, path = waiting.pop()
        if node.otherwise is None:
            yield path, node.label
            continue
        if node.otherwise.size:
            ((condition, _),) = node.branches
            waiting.append((node.otherwise, conjoin(path, opposite(condition))))
        waiting.extend((child, conjoin(path, condition)) for condition, child in reversed(node.branches))


def opposite(condition: Condition) -> Condition:
    """What the other rows pass, except that a missing number or a stray word may pass neither."""
    return condition._replace(operator=_OPPOSITES[condition.operator])


def conjoin(path: Conditions, condition: Condition) -> Conditions:
    """The path and one more condition, without any test that another implies."""
    if any(_implies(each, condition) for each in path):
        return path
    return (*(each for each in path if not _implies(condition, each)), condition)


def _implies(strong: Condition, weak: Condition) -> bool:
    if strong.attribute is not weak.attribute:
        return False
    match strong.operator, weak.operator:
        case "<=", "<=":
            return sort_key(strong.value) <= sort_key(weak.value)
        case ">", ">":
            return sort_key(strong.value) >= sort_key(weak.value)
        case "=", "!=":
            return strong.value != weak.value
        case ("=" | "<=" | ">", "known") | ("missing", "!="):
            return True
    return strong == weak
