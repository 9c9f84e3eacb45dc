"""The kernels that find a node's best test and divide its rows.

Each attribute has a line of entries, `rank << 32 | row`, in which rank 0 is a missing value. A node owns the same
span of every line, and within it the entries are in order of rank. So one sweep sees every test, and dividing
a span keeps the order: nothing is sorted twice (Shafer, Agrawal and Mehta, SPRINT, 1996).

A row has a label or a number, and may have a weight: an array that does not apply is empty. Gains are in bits for
all the node's rows together. With no weights, `n * log2(n)` is read from a table.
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
WEIGHT, SUM, SQUARES = range(3)
"""The places of the sums over numbers. Over labels there is a sum for each."""


@kernel
def best_tests(
    lines: Integers,
    is_numeric: NDArray[np.bool_],
    labels: Labels,
    numbers: Floats,
    weights: Floats,
    bits: Floats,
    start: int,
    end: int,
    size: float,
    total: Floats,
    least: int,
    charge: float,
    gains: Floats,
    sizes: Floats,
    parts: Integers,
) -> None:
    """For each line, the span that is best set apart from the rest, its size, and its gain, or -1 if none can be.

    `parts[line]` is that span's ends and the number of tests tried. The gain is less `charge` times the bits that it
    takes to name one of those. For numbers, it is what a normal code of their errors saves.
    """
    inside = np.zeros(len(total))
    whole = _left(numbers, bits, 0.0, size, inside, total)
    rows = labels, numbers, weights
    for column in range(len(lines)):
        line = lines[column]
        gains[column] = -1.0
        if line[start] >> RANK_SHIFT == line[end - 1] >> RANK_SHIFT:
            continue
        numeric = is_numeric[column]
        left, low, high, part, choices = _sweep(
            line, rows, bits, start, start, end, size, total, inside, least, numeric
        )
        if numeric and line[start] >> RANK_SHIFT == 0:
            # That sweep kept the missing values with the low numbers. This one leaves them with the high.
            known = start
            while line[known] >> RANK_SHIFT == 0:
                known += 1
            other = _sweep(line, rows, bits, start, known, end, size, total, inside, least, numeric)
            if other[0] < left - NOTHING:
                left, low, high, part, choices = other
        if choices:
            gain = size / 2 * math.log2(max(whole, NOTHING) / max(left, NOTHING)) if len(numbers) else whole - left
            gains[column], sizes[column] = gain - charge * math.log2(choices), part
            parts[column, 0], parts[column, 1], parts[column, 2] = low, high, choices


@inlined
def _sweep(
    line: Integers,
    rows: tuple[Labels, Floats, Floats],
    bits: Floats,
    start: int,
    first: int,
    end: int,
    size: float,
    total: Floats,
    inside: Floats,
    least: int,
    cumulative: bool,
) -> tuple[float, int, int, float, int]:
    """The least impurity that a test leaves, that test's span and its size, and the number of tests tried.

    A test takes one run of equal ranks or, if `cumulative`, all runs from `first` up to one.
    """
    labels, numbers, weights = rows
    best, best_low, best_high, best_part, choices = math.inf, 0, 0, 0.0, 0
    low, high, part = first, first, 0.0
    while high < end:
        if high == first or not cumulative:
            low, part = high, 0.0
            for place in range(len(total)):
                inside[place] = 0
        last_of_rank = line[high] | ROW_MASK
        while high < end and line[high] <= last_of_rank:
            part += _add(labels, numbers, weights, line[high] & ROW_MASK, inside)
            high += 1
        if part >= least and size - part >= least and high - low < end - start:
            choices += 1
            left = _left(numbers, bits, part, size, inside, total)
            if left < best - NOTHING:
                best, best_low, best_high, best_part = left, low, high, part
    return best, best_low, best_high, best_part, choices


@inlined
def _add(labels: Labels, numbers: Floats, weights: Floats, row: int, sums: Floats) -> float:
    """Adds a row to the sums, and returns its weight."""
    weight: float = weights[row] if len(weights) else 1.0
    if len(numbers):
        sums[WEIGHT] += weight
        sums[SUM] += weight * numbers[row]
        sums[SQUARES] += weight * numbers[row] ** 2
    else:
        sums[labels[row]] += weight
    return weight


@inlined
def _left(numbers: Floats, bits: Floats, part: float, size: float, inside: Floats, total: Floats) -> float:
    """The squared error or the information that is left, once a part of the rows is set apart."""
    left: float
    if len(numbers):
        left = total[SQUARES] - (total[SUM] - inside[SUM]) ** 2 / (size - part)
        return float(left - inside[SUM] ** 2 / part if part else left)
    left = _n_log_n(bits, part) + _n_log_n(bits, size - part)
    for label in range(len(total)):
        left -= _n_log_n(bits, inside[label]) + _n_log_n(bits, total[label] - inside[label])
    return left


@inlined
def _n_log_n(bits: Floats, n: float) -> float:
    if len(bits):
        return float(bits[int(n)])
    return n * math.log2(n) if n > 0 else 0.0


@kernel
def choose(gains: Floats, sizes: Floats, bits: Floats, size: float, floor: float, by_ratio: bool) -> int:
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
                part = sizes[column]
                merit *= size / max(_n_log_n(bits, size) - _n_log_n(bits, part) - _n_log_n(bits, size - part), NOTHING)
            if merit > best_merit + NOTHING:
                best, best_merit = column, merit
    return best


@kernel
def add_up(
    line: Integers,
    labels: Labels,
    numbers: Floats,
    weights: Floats,
    start: int,
    end: int,
    low: int,
    high: int,
    inside: Floats,
    outside: Floats,
    is_inside: NDArray[np.uint8],
) -> tuple[float, float]:
    """Marks the rows of `line[low:high]`, and sums them and the span's others. Returns the two sizes."""
    part = rest = 0.0
    for place in range(start, end):
        row = line[place] & ROW_MASK
        is_inside[row] = low <= place < high
        if is_inside[row]:
            part += _add(labels, numbers, weights, row, inside)
        else:
            rest += _add(labels, numbers, weights, row, outside)
    return part, rest


@kernel
def divide(lines: Integers, start: int, end: int, is_inside: NDArray[np.uint8], spare: Integers) -> None:
    """In every line, moves the marked rows to the front of the span."""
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
