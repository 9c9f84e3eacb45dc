"""One pass over a complete sample that crosses a family's table with every other variable at once."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.kernel import kernel
from rulelearn.learners.bayes_net.sample import Floats, Sample

Cells: TypeAlias = NDArray[np.integer[Any]]
"""For each row, its cell in a table."""

_WORTH_COMPILING = 4_000_000
"""Stored cells times variables. A search makes some dozens of passes for each variable."""
_MOST_PACKED_BYTES = 1 << 21
"""What stays in a processor's cache. Past it, the compiled pass gains more than numba takes to start."""
_BYTES_WORTH_A_CELL = 16
"""How many packed bytes may stand for one stored cell, for about the same time and memory."""
_FULL_BYTE = 255


class CrossCounter:
    """It counts only the cells that differ from their column's mode: the mode's count is what remains."""

    def __init__(self, sample: Sample) -> None:
        sizes = np.array(sample.sizes)
        self.starts, self.width = np.cumsum(sizes) - sizes, int(sizes.sum())
        """The states of all variables lie side by side, each variable's from its start."""
        modes = np.array([np.bincount(column).argmax() for column in sample.codes], np.int32)
        rows, variables = np.nonzero(modes != sample.codes.T)
        self._modes = self.starts + modes
        states = (self.starts[variables] + sample.codes[variables, rows]).astype(np.uint32)
        is_large = len(rows) * len(sizes) > _WORTH_COMPILING
        self.work = len(rows) // 6 if is_large else len(rows)
        """About what a pass costs, in cells that numpy would visit in the time."""
        packed_bytes = sample.weights.sum() * (self.width - len(sizes) + 8)
        self._rows = (
            _PackedRows(rows, states, sample.weights, self.width)
            if packed_bytes <= min(_MOST_PACKED_BYTES, _BYTES_WORTH_A_CELL * len(rows)) and len(rows)
            else _ListedRows(rows, states, sample.weights, self.width, is_large)
        )

    def crossed(self, cells: Cells, counts: Floats) -> Floats:
        """The family's `counts` with one more axis, for the states of all variables. Each row is in one of `cells`."""
        table = self._rows.summed(cells, counts.ravel()).reshape(*counts.shape, self.width)
        table[:, :, self._modes] = counts[:, :, None] - np.add.reduceat(table, self.starts, axis=2)
        return table


class _PackedRows:
    """A byte for each state, so that adding two words counts eight states. A row is there as often as it occurs."""

    def __init__(self, rows: NDArray[np.intp], states: NDArray[np.uint32], weights: Floats, width: int) -> None:
        is_used = np.bincount(states, minlength=width) > 0
        self._states, self._width = np.flatnonzero(is_used), width
        flags = np.zeros((len(weights), -(-len(self._states) // 8) * 8), np.uint8)
        flags[rows, (is_used.cumsum() - 1)[states]] = 1
        self._rows = np.repeat(np.arange(len(weights)), weights.astype(np.intp))
        self._words = flags.view(np.uint64)[self._rows]
        self._breaks = np.arange(0, len(self._rows), _FULL_BYTE)

    def summed(self, cells: Cells, counts: Floats) -> Floats:
        """Sort the rows by cell, and add them up in runs too short for a byte to overflow."""
        if len(cells) < len(self._rows):
            cells = cells.take(self._rows)
        words = self._words.take(cells.argsort(kind="stable"), axis=0)
        [filled] = counts.nonzero()
        firsts = (counts.cumsum() - counts)[filled].astype(np.intp)
        runs = np.concatenate((firsts, self._breaks))
        runs.sort()
        runs = runs[np.append(True, runs[1:] != runs[:-1])]
        sums = np.add.reduceat(words, runs).view(np.uint8)[:, : len(self._states)]
        joint = np.zeros((len(counts), self._width))
        joint[filled[:, None], self._states] = np.add.reduceat(sums.astype(np.float64), runs.searchsorted(firsts))
        return joint


class _ListedRows:
    """Each row as a list of its states, for a sample that is large, has many states, or has heavy rows."""

    def __init__(
        self, rows: NDArray[np.intp], states: NDArray[np.uint32], weights: Floats, width: int, is_compiled: bool
    ) -> None:
        self._states, self._weights, self._width, self._is_compiled = states, weights, width, is_compiled
        self._lengths = np.bincount(rows, minlength=len(weights))
        self._repeated = np.repeat(weights, 0 if is_compiled else self._lengths)

    def summed(self, cells: Cells, counts: Floats) -> Floats:
        joint, offsets = np.zeros(len(counts) * self._width), np.multiply(cells, self._width, dtype=np.intp)
        if self._is_compiled:
            _count.compiled(offsets, self._weights, self._lengths, self._states, joint)
        else:
            places = np.repeat(offsets, self._lengths)
            places += self._states
            joint += np.bincount(places, self._repeated, len(joint))
        return joint


@kernel
def _count(
    offsets: NDArray[np.intp], weights: Floats, lengths: NDArray[np.intp], states: NDArray[np.uint32], joint: Floats
) -> None:
    start = 0
    for row in range(len(offsets)):
        line, weight = joint[offsets[row] :], weights[row]
        for state in states[start : start + lengths[row]]:
            line[state] += weight
        start += lengths[row]
