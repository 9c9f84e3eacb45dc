"""One pass over a complete sample that crosses a family's table with every other variable at once."""

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.kernel import kernel
from rulelearn.learners.bayes_net.sample import Floats, Sample

_WORTH_COMPILING = 4_000_000
"""Stored cells times variables. A search makes some dozens of passes for each variable."""


class CrossCounter:
    """It stores only the cells that differ from their column's mode: the mode's count is what remains."""

    def __init__(self, sample: Sample) -> None:
        sizes = np.array(sample.sizes)
        self.starts, self.width = np.cumsum(sizes) - sizes, int(sizes.sum())
        """The states of all variables lie side by side, each variable's from its start."""
        modes = np.array([np.bincount(column).argmax() for column in sample.codes], np.int32)
        rows, variables = np.nonzero(modes != sample.codes.T)
        self._modes, self._weights = self.starts + modes, sample.weights
        self._states = (self.starts[variables] + sample.codes[variables, rows]).astype(np.uint32)
        self._lengths = np.bincount(rows, minlength=len(sample.weights))
        self._is_compiled = len(rows) * len(sizes) > _WORTH_COMPILING
        self._repeated = np.repeat(self._weights, 0 if self._is_compiled else self._lengths)
        self.work = len(rows) // 6 if self._is_compiled else len(rows)
        """What a pass costs, in cells that numpy would visit in the time."""

    def crossed(self, cells: NDArray[np.intp], counts: Floats) -> Floats:
        """The family's `counts` with one more axis, for the states of all variables. Each row is in one of `cells`."""
        joint = np.zeros(counts.size * self.width)
        if self._is_compiled:
            _count.compiled(cells * self.width, self._weights, self._lengths, self._states, joint)
        else:
            places = np.repeat(cells * self.width, self._lengths)
            places += self._states
            joint += np.bincount(places, self._repeated, len(joint))
        table = joint.reshape(*counts.shape, self.width)
        table[:, :, self._modes] = counts[:, :, None] - np.add.reduceat(table, self.starts, axis=2)
        return table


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
