"""Least squares by Householder's QR factorisation, a block of rows at a time.

Only the triangle R of [X y] is kept, so memory does not grow with the rows. Nothing here calls LAPACK or BLAS,
whose last digits depend on the number of threads.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.kernel import kernel
from rulelearn.features.encoding import Matrix

_ROWS_IN_CACHE = 64


class Solution(NamedTuple):
    coefficients: Matrix
    is_kept: NDArray[np.bool_]
    """False for a column that the earlier ones determine. Its coefficient is 0."""
    inverse: Matrix
    """Of R. Times its transpose and the residual variance, it is the covariance of the coefficients."""


class Triangle:
    """R, for the rows so far. The last column is the target."""

    def __init__(self, width: int) -> None:
        self.cells = np.zeros((width, width))

    def absorb(self, rows: Matrix) -> None:
        """Overwrites the rows."""
        _reflect.sized(rows.size * len(self.cells))(self.cells, rows, np.empty(len(self.cells)))

    def squared_error(self, coefficients: Matrix) -> float:
        """The sum over the rows, as Q keeps lengths."""
        return float(np.square((self.cells * np.append(coefficients, -1)).sum(axis=1)).sum())

    def solve(self, tolerances: Matrix, penalties: Matrix) -> Solution:
        """Minimises the squared error plus each penalty times its coefficient squared."""
        reduced = Triangle(len(self.cells))
        reduced.cells[:] = self.cells
        reduced.absorb(np.diag(np.sqrt(np.append(penalties, 0)))[np.flatnonzero(penalties)])
        is_kept = reduced._drop_dependent(tolerances)
        inverse = reduced._back_substitute(np.eye(len(is_kept)), is_kept)
        return Solution(reduced._back_substitute(reduced.cells[:-1, -1:], is_kept)[:, 0], is_kept, inverse)

    def _drop_dependent(self, tolerances: Matrix) -> NDArray[np.bool_]:
        """The diagonal is the length of what the earlier columns leave unexplained of each."""
        lengths = np.sqrt(np.square(self.cells).sum(axis=0))
        is_kept = np.ones(len(tolerances), bool)
        for column, tolerance in enumerate(tolerances):
            if abs(self.cells[column, column]) <= tolerance * lengths[column]:
                is_kept[column] = False
                self.cells[:, column] = 0
                row = self.cells[column : column + 1].copy()
                self.cells[column] = 0
                self.absorb(row)
        return is_kept

    def _back_substitute(self, right: Matrix, is_kept: NDArray[np.bool_]) -> Matrix:
        found = np.zeros(right.shape)
        for row in np.flatnonzero(is_kept)[::-1]:
            later = np.einsum("i,ij->j", self.cells[row, row + 1 : -1], found[row + 1 :])
            found[row] = (right[row] - later) / self.cells[row, row]
        return found


@kernel
def _reflect(triangle: Matrix, rows: Matrix, products: Matrix) -> None:
    """For each column in turn, the reflection that moves all of it from the rows onto the triangle's diagonal."""
    for start in range(0, len(rows), _ROWS_IN_CACHE):
        block = rows[start : start + _ROWS_IN_CACHE]
        for column in range(len(triangle)):
            top, sums = triangle[column, column:], products[column:]
            sums[:] = 0.0
            for row in range(len(block)):
                cells = block[row, column:]
                lead = cells[0]
                for place in range(len(sums)):
                    sums[place] += lead * cells[place]
            if sums[0] < 1e-200:  # rounding error of rounding error, which would underflow
                continue
            diagonal = -math.copysign(math.sqrt(top[0] * top[0] + sums[0]), top[0])
            head = top[0] - diagonal
            for place in range(1, len(sums)):
                sums[place] = (sums[place] + head * top[place]) / (diagonal * head)
                top[place] += head * sums[place]
            top[0] = diagonal
            for row in range(len(block)):
                cells = block[row, column:]
                lead = cells[0]
                for place in range(len(sums)):
                    cells[place] += lead * sums[place]
