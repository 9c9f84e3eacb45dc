"""The kernels that find a node's best test and divide its rows.

Each attribute has a line of entries, `rank << 32 | row`, in which rank 0 is a missing value. A node owns the same
span of every line, and within it the entries are in order of rank. So one sweep sees every test, and dividing
a span keeps the order: nothing is sorted twice (Shafer, Agrawal and Mehta, SPRINT, 1996).

Information is in bits for all the node's rows together, read from a table of `n * log2(n)`.
"""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.kernel import inlined, kernel

Integers: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]
Labels: TypeAlias = NDArray[np.int16]

RANK_SHIFT = 32
ROW_MASK = (1 << RANK_SHIFT) - 1
NOTHING = 1e-6
"""Differences of fewer bits than this are rounding."""


@kernel
def best_tests(
    lines: Integers,
    is_numeric: NDArray[np.bool_],
    labels: Labels,
    bits: Floats,
    start: int,
    end: int,
    total: Integers,
    least: int,
    charge: float,
    gains: Floats,
    parts: Integers,
) -> None:
    """For each line, the span `parts[line]` that is best set apart from the rest, and its gain, or -1 if none can be.

    The gain is less `charge` times the bits that it takes to name that test among the line's others.
    """
    whole = bits[end - start]
    for count in total:
        whole -= bits[count]
    inside = np.zeros(len(total), np.int64)
    for column in range(len(lines)):
        line = lines[column]
        gains[column] = -1.0
        if line[start] >> RANK_SHIFT == line[end - 1] >> RANK_SHIFT:
            continue
        numeric = is_numeric[column]
        left, low, high, choices = _sweep(line, labels, bits, start, start, end, total, inside, least, numeric)
        if numeric and line[start] >> RANK_SHIFT == 0:
            # That sweep kept the missing values with the low numbers. This one leaves them with the high.
            known = start
            while line[known] >> RANK_SHIFT == 0:
                known += 1
            other = _sweep(line, labels, bits, start, known, end, total, inside, least, numeric)
            if other[0] < left - NOTHING:
                left, low, high, choices = other
        if choices:
            gains[column] = whole - left - charge * math.log2(choices)
            parts[column, 0], parts[column, 1] = low, high


@inlined
def _sweep(
    line: Integers,
    labels: Labels,
    bits: Floats,
    start: int,
    first: int,
    end: int,
    total: Integers,
    inside: Integers,
    least: int,
    cumulative: bool,
) -> tuple[float, int, int, int]:
    """The least information that a test leaves, that test's span, and the number of tests tried.

    A test takes one run of equal ranks or, if `cumulative`, all runs from `first` up to one.
    """
    best, best_low, best_high, choices = math.inf, 0, 0, 0
    low = high = first
    while high < end:
        if high == first or not cumulative:
            low = high
            for label in range(len(total)):
                inside[label] = 0
        last_of_rank = line[high] | ROW_MASK
        while high < end and line[high] <= last_of_rank:
            inside[labels[line[high] & ROW_MASK]] += 1
            high += 1
        size, rest = high - low, end - start - (high - low)
        if size >= least and rest >= least:
            choices += 1
            left = bits[size] + bits[rest]
            for label in range(len(total)):
                left -= bits[inside[label]] + bits[total[label] - inside[label]]
            if left < best - NOTHING:
                best, best_low, best_high = left, low, high
    return best, best_low, best_high, choices


@kernel
def choose(gains: Floats, parts: Integers, bits: Floats, size: int, floor: float, by_ratio: bool) -> int:
    """The line of the best test that gains more than `floor`, or -1.

    As in C4.5, the ratio decides only among tests of at least average gain: it favours those that split little.
    """
    summed, useful = 0.0, 0
    for gain in gains:
        if gain > floor + NOTHING:
            summed, useful = summed + gain, useful + 1
    best, best_merit = -1, -math.inf
    for column in range(len(gains)):
        merit = gains[column]
        if merit > floor + NOTHING and merit >= summed / useful - NOTHING:
            if by_ratio:
                part = parts[column, 1] - parts[column, 0]
                merit *= size / (bits[size] - bits[part] - bits[size - part])
            if merit > best_merit + NOTHING:
                best, best_merit = column, merit
    return best


@kernel
def divide(
    lines: Integers,
    labels: Labels,
    start: int,
    end: int,
    column: int,
    low: int,
    high: int,
    counts: Integers,
    is_inside: NDArray[np.uint8],
    spare: Integers,
) -> None:
    """In every line, moves the rows of `lines[column, low:high]` to the front of the span. Adds them to `counts`."""
    for entry in lines[column, start:end]:
        is_inside[entry & ROW_MASK] = 0
    for entry in lines[column, low:high]:
        is_inside[entry & ROW_MASK] = 1
        counts[labels[entry & ROW_MASK]] += 1
    for each in range(len(lines)):
        span = lines[each, start:end]
        if span[0] >> RANK_SHIFT == span[-1] >> RANK_SHIFT:
            continue  # no test below this node will look at these rows
        kept = moved = 0
        for place in range(len(span)):
            entry = span[place]
            inside = int(is_inside[entry & ROW_MASK])
            span[kept] = spare[moved] = entry  # both, because a branch here would be mispredicted
            kept += inside
            moved += 1 - inside
        for place in range(moved):
            span[kept + place] = spare[place]
