"""Plots as SVG, drawn by leather. It writes text as text, and the page's CSS overrides its fonts."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from xml.etree.ElementTree import tostring

import numpy as np
from leather import Axis, Chart, Dots, Linear, Series
from markupsafe import Markup
from numpy.typing import ArrayLike, NDArray

from rulelearn.report.rendering import clipped, figure
from rulelearn.spelling import printable

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6a3d9a", "#777777")
"""After Okabe and Ito's, which most colour-blind readers can tell apart."""
_WIDTH = 720
_LARGEST = 1e300
_FRAME = Markup('<svg class="plot" viewBox="0 {} {} {}" role="img" aria-label="{}">{}</svg>')
"""Wider than the chart: leather wraps a legend at the chart's width, but starts it at the axis."""


class _Marks(Dots):  # type: ignore[misc]
    """Dots on a line, which has the entry in the legend."""

    def legend_to_svg(self, *_: object) -> list[object]:
        return []


def plot(x_title: str, y_title: str, series: Mapping[str, ArrayLike]) -> Markup:
    """Each series is pairs of x and y, drawn as dots. Several get a legend."""
    points = {name: np.clip(each, -_LARGEST, _LARGEST) for name, each in series.items() if np.size(each)}
    xs, ys = np.concatenate(list(points.values())).T
    (x_scale, x_axis, x_unit), (y_scale, y_axis, y_unit) = _axis(x_title, xs), _axis(y_title, ys)
    chart = Chart()
    chart.set_x_scale(x_scale)
    chart.set_x_axis(x_axis)
    chart.set_y_scale(y_scale)
    chart.set_y_axis(y_axis)
    for (name, pairs), colour in zip(points.items(), cycle(COLOURS)):
        chart.add_dots((pairs / (x_unit, y_unit)).tolist(), None, None, _label(name), colour)
    return _svg(chart, 450, f"{y_title} against {x_title}")


def count_plot(x_title: str, y_title: str, points: Sequence[tuple[int, float]]) -> Markup:
    """A line with a dot at each point, over whole numbers from 0."""
    counts, figures = np.clip(points, -_LARGEST, _LARGEST).T
    y_scale, y_axis, unit = _axis(y_title, figures)
    most, chart = int(counts.max()), Chart()
    chart.add_x_scale(0, most)
    chart.add_x_axis(name=x_title, ticks=range(0, most + 1, 1 + most // 12))
    chart.set_y_scale(y_scale)
    chart.set_y_axis(y_axis)
    pairs = np.column_stack([counts, figures / unit]).tolist()
    chart.add_line(pairs, name=y_title, stroke_color=COLOURS[0])
    chart.add_series(Series(pairs), _Marks(COLOURS[0]))
    return _svg(chart, 320, f"{y_title} against {x_title}")


def unit_plot(x_title: str, y_title: str, series: Mapping[str, ArrayLike], diagonal: str) -> Markup:
    """Lines of shares against shares, over a named diagonal. A third number gives a point a dot of that area."""
    chart = Chart()
    chart.add_x_scale(0, 100)
    chart.add_y_scale(0, 100)
    chart.add_x_axis(name=x_title)
    chart.add_y_axis(name=y_title)
    chart.add_line([(0, 0), (100, 100)], name=diagonal, stroke_color=COLOURS[-1], width=1, stroke_dasharray="4 3")
    for (name, points), colour in zip(series.items(), cycle(COLOURS)):
        rows = np.asarray(points, float)
        shares = (100 * rows[:, :2]).round(2)
        chart.add_line(shares.tolist(), name=_label(name), stroke_color=colour)
        if rows.shape[1] > 2:
            radii = (2 + 8 * np.sqrt(rows[:, 2] / rows[:, 2].max())).round(1)
            chart.add_series(Series(np.column_stack([shares, radii]).tolist()), _Marks(colour, lambda dot: dot.row[2]))
    return _svg(chart, 420, f"{y_title} against {x_title}", _WIDTH // 2 + 40)


def right_and_wrong(counts: Sequence[tuple[object, int, int]], description: str) -> Markup:
    """A bar for each name, of its two counts laid end to end."""
    # Leather tells bars apart by their labels, so it is given their places, and the labels only for the ticks.
    labels = [f"{_label(str(name))}: {right:,} + {wrong:,}" for name, right, wrong in counts]
    chart = Chart()
    chart.add_bars([(a + b, str(at)) for at, (_, a, b) in enumerate(counts)], name="wrong", fill_color=COLOURS[1])
    chart.add_bars([(a, str(at)) for at, (_, a, _) in enumerate(counts)], name="right", fill_color=COLOURS[0])
    chart.add_x_axis(tick_formatter=lambda tick, *_: figure(float(tick)))
    chart.add_y_axis(tick_formatter=lambda place, *_: labels[int(place)])
    return _svg(chart, 28 * len(counts) + 110, description)


def _axis(title: str, numbers: NDArray[np.float64]) -> tuple[Linear, Axis, float]:
    """It counts in a power of ten, as leather finds no ticks for a range that is huge, tiny or empty."""
    low, high = float(numbers.min()), float(numbers.max())
    if high - low <= max(abs(high) * 1e-6, 1 / _LARGEST):
        low, high = low - abs(low) / 10 - 1, high + abs(high) / 10 + 1
    unit = 10.0 ** int(np.floor(np.log10(high - low)))
    axis = Axis(name=_label(title, 60), tick_formatter=lambda tick, *_: figure(float(tick) * unit))
    return Linear(low / unit, high / unit), axis, unit


def _label(text: str, most: int = 24) -> str:
    return clipped(printable(text), most)


def _svg(chart: Chart, height: int, description: str, width: int = _WIDTH) -> Markup:
    group, margin = chart.to_svg_group(width, height), width // 20
    for dot in group.iter("circle"):
        dot.attrib.update({name: f"{float(dot.attrib[name]):.1f}" for name in ("cx", "cy")})  # it writes 28 digits
    return _FRAME.format(
        margin - 20,
        width + 100,
        height - 2 * margin + 32,
        printable(description),
        Markup(tostring(group, encoding="unicode")),
    )
