"""From a task to an equation in the table's own units, with standard errors."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rulelearn.errors import LimitError
from rulelearn.features.encoding import Matrix, moments
from rulelearn.learners.linear.factorisation import Solution, Triangle
from rulelearn.learners.linear.terms import Slope, Term, spans, terms_of
from rulelearn.tasks.regression import RegressionTask

MOST_COEFFICIENTS = 2000
_CELLS_AT_ONCE = 2**19
_COLLINEAR = 1e-9
"""A column is left out if the earlier ones explain all but this share of its length."""
_ROUNDING = 1e-14


class Estimate(NamedTuple):
    value: float
    error: float | None = None
    """The standard error, where there is one."""
    is_collinear: bool = False


@dataclass(frozen=True)
class Equation:
    intercept: Estimate
    terms: list[tuple[Term, list[Estimate]]]
    """With an estimate for each column of the term."""
    r_squared: float | None
    """None if the target never varies."""
    freedom: int
    """The rows less the coefficients."""
    deviation: float | None
    """Of the residuals, if standard errors can be had."""


def least_squares(task: RegressionTask, ridge: float) -> Equation:
    terms = terms_of(task.view, has_baselines=not ridge)
    centres, scales = _units(terms)
    mean, spread = moments(task.numbers.numbers)
    unit = spread or 1.0
    triangle = _factorise(terms, (task.numbers.numbers - mean) / unit, len(scales))
    penalties = np.append(0.0, np.full(len(scales) - 1, ridge))
    solution = triangle.solve(_COLLINEAR + _ROUNDING * np.abs(centres), penalties)
    squared_error = triangle.squared_error(solution.coefficients)
    freedom = len(task.view) - int(solution.is_kept.sum())
    deviation = unit * math.sqrt(squared_error / freedom) if freedom > 0 and not ridge else None
    estimates = _estimates(solution, centres, scales, mean, unit, deviation)
    by_term = [(term, estimates[span]) for term, span in zip(terms, spans(terms), strict=True)]
    r_squared = max(1 - squared_error / len(task.view), 0) if spread else None
    return Equation(estimates[0], by_term, r_squared, freedom, deviation)


def _units(terms: list[Term]) -> tuple[Matrix, Matrix]:
    """Each column is its input divided by a scale, less a centre."""
    width = 1 + sum(each.width for each in terms)
    if width > MOST_COEFFICIENTS:
        message = f"the equation would have {width:,} coefficients, and the limit is {MOST_COEFFICIENTS:,}"
        raise LimitError(message, hint="choose columns with --use, or --ignore those that have the most values")
    centres, scales = np.zeros(width), np.ones(width)
    for term, span in zip(terms, spans(terms), strict=True):
        if isinstance(term, Slope):
            centres[span], scales[span] = term.mean / term.deviation, term.deviation
    return centres, scales


def _factorise(terms: list[Term], target: Matrix, width: int) -> Triangle:
    triangle, step = Triangle(width + 1), _CELLS_AT_ONCE // width
    for start in range(0, len(target), step):
        rows = slice(start, start + step)
        block = np.zeros((len(target[rows]), width + 1))
        block[:, 0], block[:, -1] = 1, target[rows]
        for term, span in zip(terms, spans(terms), strict=True):
            term.write(rows, block[:, span])
        triangle.absorb(block)
    return triangle


def _estimates(
    solution: Solution, centres: Matrix, scales: Matrix, mean: float, unit: float, deviation: float | None
) -> list[Estimate]:
    """Undoes the standardising. What is no larger than rounding error becomes 0."""
    values = np.where(np.abs(solution.coefficients) > _ROUNDING, solution.coefficients, 0) * unit
    parts = [mean, values[0], *(-values * centres)]
    intercept = math.fsum(parts)
    values[0] = intercept if abs(intercept) > _ROUNDING * max(map(abs, parts)) else 0
    inverse = solution.inverse.copy()
    inverse[0] -= np.einsum("i,ij->j", centres, inverse)
    lengths = np.sqrt(np.square(inverse).sum(axis=1))
    columns = zip(values.tolist(), lengths.tolist(), scales.tolist(), solution.is_kept.tolist(), strict=True)
    estimates = [
        Estimate(value / scale, deviation * length / scale if is_kept and deviation is not None else None, not is_kept)
        for value, length, scale, is_kept in columns
    ]
    if not all(math.isfinite(each.value) for each in estimates):
        raise LimitError("a coefficient is too large for a number", hint="give the columns units of more similar size")
    return estimates
