"""Scatter plots and bars as SVG."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rulelearn.report.markup import Content, Markup, clipped, figure, note, tag

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6a3d9a", "#777777")
"""After Okabe and Ito's, which most colour-blind readers can tell apart."""
_MOST_POINTS = 1500
_LEFT, _RIGHT, _TOP, _BOTTOM = 80, 690, 12, 350
_LARGEST = 1e300


@dataclass(frozen=True)
class Axis:
    title: str
    numbers: NDArray[np.float64]


class _Scale:
    def __init__(self, numbers: NDArray[np.float64], start: float, end: float) -> None:
        low, high = (float(each) for each in np.clip([numbers.min(), numbers.max()], -_LARGEST, _LARGEST))
        margin = max((high - low) * 0.05, abs(high) * 1e-9, 1 / _LARGEST) if high > low else abs(high) * 0.1 + 1
        self._low, self._high, self._start, self._end = low - margin, high + margin, start, end

    def __call__(self, number: float) -> float:
        return self._start + (number - self._low) / (self._high - self._low) * (self._end - self._start)

    def ticks(self) -> list[float]:
        rough = (self._high - self._low) / 7
        unit = 10.0 ** math.floor(math.log10(rough))
        step = next(unit * each for each in (1, 2, 5, 10) if unit * each >= rough)
        return [step * each for each in range(math.ceil(self._low / step), math.floor(self._high / step) + 1)]


def scatter(across: Axis, up: Axis, groups: Sequence[int] = (), level: float | None = None) -> Content:
    """`groups` give the points their colours, and a line is drawn across at `level`."""
    total = len(across.numbers)
    chosen = np.sort(np.random.default_rng(0).permutation(total)[:_MOST_POINTS]).tolist()
    x = _Scale(across.numbers, _LEFT, _RIGHT)
    y = _Scale(up.numbers if level is None else np.append(up.numbers, level), _BOTTOM, _TOP)
    points = (
        tag("circle", cx=x(across.numbers[at]), cy=y(up.numbers[at]), r=3.5, fill=_colour(groups[at] if groups else 0))
        for at in chosen
    )
    line = () if level is None else tag("path", d=f"M{_LEFT} {y(level):.1f}H{_RIGHT}", class_="arrow")
    titles = (
        tag("text", across.title, x=(_LEFT + _RIGHT) / 2, y=_BOTTOM + 40),
        tag("text", up.title, transform=f"translate(14 {(_TOP + _BOTTOM) / 2}) rotate(-90)"),
    )
    picture = _plot(f"{up.title} against {across.title}", _BOTTOM + 50, _grid(x, y), line, points, titles)
    return picture, note(f"{len(chosen):,} of {total:,} points, drawn at random.") if len(chosen) < total else ()


def bars(names: Sequence[str], parts: Sequence[Sequence[int]], description: str) -> Markup:
    """A bar for each name, of parts laid end to end."""
    unit, shapes = 400 / max(map(sum, parts)), []
    for place, (name, sizes) in enumerate(zip(names, parts, strict=True)):
        left, top = 180.0, 28 * place + 4
        shapes.append(tag("text", clipped(name, 24), x=left - 8, y=top + 15, class_="end"))
        for part, size in enumerate(sizes):
            shapes.append(tag("rect", x=left, y=top, width=size * unit, height=20, fill=_colour(part)))
            left += size * unit
        shapes.append(tag("text", " + ".join(f"{each:,}" for each in sizes), x=left + 8, y=top + 15, class_="start"))
    return _plot(description, 28 * len(names) + 4, shapes)


def legend(names: Sequence[str]) -> Markup:
    """What is past the last colour shares it."""
    names = names if len(names) <= len(COLOURS) else [*names[: len(COLOURS) - 1], "all others"]
    return note((tag("span", " ● ", style=f"color:{_colour(at)}"), name) for at, name in enumerate(names))


def _colour(group: int) -> str:
    return COLOURS[min(group, len(COLOURS) - 1)]


def _grid(x: _Scale, y: _Scale) -> Iterator[Markup]:
    for tick in x.ticks():
        yield tag("path", d=f"M{x(tick):.1f} {_TOP}V{_BOTTOM}", class_="grid")
        yield tag("text", figure(tick), x=x(tick), y=_BOTTOM + 18)
    for tick in y.ticks():
        yield tag("path", d=f"M{_LEFT} {y(tick):.1f}H{_RIGHT}", class_="grid")
        yield tag("text", figure(tick), x=_LEFT - 8, y=y(tick) + 4, class_="end")


def _plot(description: str, height: int, *content: Content) -> Markup:
    return tag("svg", content, viewBox=f"0 0 720 {height}", style="max-width:720px", role="img", aria_label=description)
