"""An acyclic graph as SVG, in layers from the top down."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from rich.cells import cell_len

from rulelearn.report.markup import Markup, scrolling, tag

_LETTER = 7.5
_LINE = 15
_GAP = 16
_BETWEEN_LAYERS = 38
_SWEEPS = 4


@dataclass(eq=False)
class Box:
    """With no text it is a bend, which keeps room for an arrow that passes through a layer."""

    text: str = ""
    kind: str = ""
    x: float = 0
    y: float = 0
    lines: list[str] = field(init=False)

    def __post_init__(self) -> None:
        self.lines = textwrap.wrap(self.text, 26, max_lines=4, placeholder="…")

    @property
    def width(self) -> float:
        return max(map(cell_len, self.lines)) * _LETTER + 18 if self.lines else 4

    @property
    def height(self) -> float:
        return len(self.lines) * _LINE + 12


class Arrow(NamedTuple):
    start: Box
    end: Box
    label: str = ""


def drawing(boxes: Sequence[Box], arrows: Sequence[Arrow], description: str) -> Markup:
    layers, routes = _layered(boxes, arrows)
    _place(layers, [step for route in routes for step in pairwise(route)])
    width = max(box.x + box.width / 2 for layer in layers for box in layer) + _GAP
    height = max(box.y + box.height / 2 for box in boxes) + 4
    picture = tag(
        "svg",
        (_arrow(route, arrow.label) for route, arrow in zip(routes, arrows, strict=True)),
        map(_box, boxes),
        viewBox=f"0 0 {width:.0f} {height:.0f}",
        style=f"max-width:{width:.0f}px;min-width:{width * 0.6:.0f}px",
        role="img",
        aria_label=description,
    )
    return scrolling(picture)


def _layered(boxes: Sequence[Box], arrows: Sequence[Arrow]) -> tuple[list[list[Box]], list[list[Box]]]:
    """Each box lies below all that point to it. An arrow's route has a bend in each layer that it passes."""
    parents: dict[Box, list[Box]] = {box: [] for box in boxes}
    for start, end, _ in arrows:
        parents[end].append(start)
    depths: dict[Box, int] = {}
    for box in TopologicalSorter(parents).static_order():
        depths[box] = max((depths[each] + 1 for each in parents[box]), default=0)
    layers = [[box for box in boxes if depths[box] == depth] for depth in range(max(depths.values()) + 1)]
    routes, shared = [], dict[tuple[Box, int], Box]()
    for start, end, _ in arrows:
        passed = range(depths[start] + 1, depths[end])
        for depth in passed:
            if (end, depth) not in shared:
                layers[depth].append(shared.setdefault((end, depth), Box()))
        routes.append([start, *(shared[end, depth] for depth in passed), end])
    return layers, routes


def _place(layers: Sequence[list[Box]], steps: Sequence[tuple[Box, Box]]) -> None:
    above: dict[Box, list[Box]] = {}
    below: dict[Box, list[Box]] = {}
    for start, end in steps:
        above.setdefault(end, []).append(start)
        below.setdefault(start, []).append(end)
    for _ in range(_SWEEPS):
        for layer in layers:
            _pack(layer, above)
        for layer in reversed(layers):
            _pack(layer, below)
    left, top = min(box.x - box.width / 2 for layer in layers for box in layer) - _GAP, 4.0
    for layer in layers:
        height = max(box.height for box in layer)
        for box in layer:
            box.x, box.y = box.x - left, top + height / 2
        top += height + _BETWEEN_LAYERS


def _pack(layer: list[Box], neighbours: dict[Box, list[Box]]) -> None:
    """Each box goes as near to the middle of its neighbours as the others in its layer allow."""
    wanted = {box: fmean(each.x for each in neighbours.get(box, [box])) for box in layer}
    layer.sort(key=wanted.__getitem__)
    edge = -float("inf")
    for box in layer:
        box.x = max(wanted[box], edge + box.width / 2)
        edge = box.x + box.width / 2 + _GAP
    drift = fmean(box.x - wanted[box] for box in layer)
    for box in layer:
        box.x -= drift


def _arrow(route: Sequence[Box], label: str) -> Iterator[Markup]:
    first, *bends, last = route
    tip = last.y - last.height / 2
    points = [(first.x, first.y + first.height / 2)]
    points += [(bend.x, bend.y + offset) for bend in bends for offset in (-14, 14)] + [(last.x, tip - 6)]
    curves = (
        f"C{a:.0f} {(b + d) / 2:.0f} {c:.0f} {(b + d) / 2:.0f} {c:.0f} {d:.0f}" for (a, b), (c, d) in pairwise(points)
    )
    yield tag("path", d=f"M{points[0][0]:.0f} {points[0][1]:.0f}{''.join(curves)}", class_=f"arrow {label}".strip())
    yield tag("path", d=f"M{last.x:.0f} {tip:.0f}l-4 -7h8z", class_="tip")
    if label:
        (a, b), (c, d) = points[:2]
        yield tag("text", label, x=(a + c) / 2, y=(b + d) / 2 + 4, class_="label")


def _box(box: Box) -> Markup:
    top = box.y - box.height / 2
    frame = tag("rect", x=box.x - box.width / 2, y=top, width=box.width, height=box.height, rx=6)
    lines = (tag("text", line, x=box.x, y=top + 2 + _LINE * number) for number, line in enumerate(box.lines, 1))
    return tag("g", tag("title", box.text), frame, lines, class_=f"box {box.kind}".strip())
