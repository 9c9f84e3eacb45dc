"""A directed graph as SVG. Graphviz places boxes of fixed sizes and sees no text, so no installed font matters."""

import textwrap
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from markupsafe import Markup
from rich.cells import cell_len

from rulelearn.report.rendering import render

Node = TypeVar("Node", bound=Hashable)

_POINTS_AN_INCH = 72


@dataclass(frozen=True)
class Box:
    text: str
    kind: str = ""

    @property
    def lines(self) -> list[str]:
        return textwrap.wrap(self.text, 26, max_lines=4, placeholder="…", break_on_hyphens=False)

    @property
    def size(self) -> tuple[float, float]:
        return max(map(cell_len, self.lines), default=0) * 7.5 + 18, len(self.lines) * 15 + 12


def drawing(boxes: Mapping[Node, Box], edges: Iterable[tuple[Node, Node, str]], description: str) -> Markup:
    """An edge is a tail, a head and a label."""
    from pygraphviz import AGraph

    # The y of Graphviz runs up and that of SVG down, so a layout from the bottom is drawn from the top.
    graph = AGraph(directed=True, strict=False, rankdir="BT", nodesep=0.25, ranksep=0.55)
    graph.node_attr.update(shape="box", fixedsize=True, label="")
    numbers = {node: number for number, node in enumerate(boxes)}
    for number, box in enumerate(boxes.values()):
        graph.add_node(number, width=box.size[0] / _POINTS_AN_INCH, height=box.size[1] / _POINTS_AN_INCH)
    for tail, head, label in edges:
        graph.add_edge(numbers[tail], numbers[head], comment=label, arrowsize=0.7)
    graph.layout("dot")
    placed = [(box, *_numbers(graph.get_node(number).attr["pos"])) for number, box in enumerate(boxes.values())]
    # A spline is written as "e,TIP START" and then three points for each Bézier curve.
    splines = [(each.attr["comment"], list(map(_numbers, each.attr["pos"][2:].split()))) for each in graph.edges()]
    *_, width, height = _numbers(graph.graph_attr["bb"])
    return render("graph.svg", boxes=placed, splines=splines, width=width, height=height, description=description)


def _numbers(text: str) -> list[float]:
    return [round(float(each), 1) for each in text.split(",")]
