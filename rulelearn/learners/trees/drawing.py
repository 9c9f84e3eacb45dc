"""A tree as lines of text."""

import heapq
from collections.abc import Iterator

from rulelearn.language.printer import show
from rulelearn.learners.trees.nodes import Node, top_down
from rulelearn.learners.trees.outcomes import Outcomes
from rulelearn.plurals import counted
from rulelearn.tasks.attributes import EPOCH, Attribute, Condition, Flag, Numeric

_MOST_LINES = 60
_MOST_BRANCHES = 20


def draw(root: Node, outcomes: Outcomes) -> Iterator[str]:
    """A line for each branch. Of a large tree, the parts with the fewest rows are folded."""
    unfolded = _unfolded(root)
    waiting = _branches(root, "")[::-1]
    while waiting:
        indent, test, node = waiting.pop()
        line = indent + test
        if node is None:
            yield line
        elif node in unfolded:
            yield line
            waiting.extend(_branches(node, indent + "|  ")[::-1])
        elif node.branches:
            leaves = sum(not each.branches for each in top_down(node))
            yield f"{line}: ... {leaves} leaves ({counted(round(node.size), 'row')})"
        else:
            yield f"{line}: {outcomes.describe(node)}"


def show_condition(condition: Condition) -> str:
    name, operator = _name(condition.attribute), condition.operator
    if operator in ("holds", "fails"):
        return name if operator == "holds" else f"not {name}"
    if operator == "known" and isinstance(condition.attribute, Numeric) and condition.attribute.words:
        return f"{name} is a {'date' if condition.attribute.origin == EPOCH else 'number'}"
    return f"{name} is {operator}" if operator in ("known", "missing") else f"{name} {operator} {show(condition.value)}"


def _name(attribute: Attribute) -> str:
    if isinstance(attribute, Flag):
        return " has ".join(map(show, (attribute.name, *attribute.arguments)))
    if isinstance(attribute, Numeric) and attribute.summary:
        return f"{attribute.summary} {show(attribute.name)}"
    return show(attribute.name)


def _branches(node: Node, indent: str) -> list[tuple[str, str, Node | None]]:
    """An `otherwise` that no training row reached is left out."""
    lines: list[tuple[str, str, Node | None]]
    lines = [(indent, show_condition(condition), child) for condition, child in node.branches[:_MOST_BRANCHES]]
    if len(node.branches) > _MOST_BRANCHES:
        lines.append((indent, f"... {len(node.branches) - _MOST_BRANCHES} more", None))
    if node.otherwise and node.otherwise.size:
        lines.append((indent, "otherwise", node.otherwise))
    return lines


def _unfolded(root: Node) -> set[Node]:
    unfolded: set[Node] = set()
    largest, lines = [(0.0, 0, root)], 0
    while largest:
        node = heapq.heappop(largest)[2]
        branches = _branches(node, "")
        if lines + len(branches) > _MOST_LINES:
            break
        unfolded.add(node)
        for _, _, child in branches:
            lines += 1
            if child and child.branches:
                heapq.heappush(largest, (-child.size, lines, child))
    return unfolded
