"""Plots and graphs are read back as XML."""

from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulelearn.report.graphs import Box, drawing
from rulelearn.report.plots import plot, right_and_wrong, unit_plot

NUMBERS = st.floats(allow_nan=False) | st.floats(-10, 10) | st.integers(10**12, 10**12 + 9)
TEXT = r"$a^$ <b> &lt; \N {} 東"


@pytest.mark.filterwarnings("error")
@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(NUMBERS, NUMBERS), min_size=1, max_size=4))
def test_any_points_lie_inside_the_plot(points):
    dots = list(fromstring(plot("x", "y", {"rows": points})).iter("circle"))
    assert len(dots) == len(points)
    assert all(0 <= float(each.get("cx")) <= 720 and 0 <= float(each.get("cy")) <= 450 for each in dots)


def test_each_series_is_a_line_with_its_name():
    svg = fromstring(unit_plot("x", "y", {"model": [(0, 0, 1), (0.3, 0.8, 9), (1, 1, 4)]}, "chance"))
    assert len({each.get("stroke") for each in svg.iter("path")}) == 2
    assert {"model", "chance"} <= set(svg.itertext())
    small, large, middle = (float(each.get("r")) for each in svg.iter("circle"))
    assert small < middle < large


def test_text_stays_text():
    assert list(fromstring(plot(TEXT, TEXT, {TEXT: [(0, 0)], "": [(1, 1)]})).itertext()).count(TEXT) == 3
    assert f"{TEXT}: 2 + 1" in fromstring(right_and_wrong([(TEXT, 2, 1)], TEXT)).itertext()
    assert TEXT in fromstring(drawing({0: Box(TEXT), 1: Box("")}, [(0, 1, "")], TEXT)).itertext()


def test_an_arrow_points_down():
    svg = fromstring(drawing({"head": Box("b"), "tail": Box("a")}, [("tail", "head", "yes")], ""))
    head, tail = (float(each.get("transform").split()[1].rstrip(")")) for each in svg.iter("g"))
    assert tail < head
