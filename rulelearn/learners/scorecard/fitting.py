"""The points of given rules, by Newton's method with a ridge penalty, and what a rule more or less would change."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from rulelearn.learners.scorecard.losses import Derivatives, LogLoss, Loss
from rulelearn.tasks.attributes import Floats, RowNumbers

LIGHTER = 0.25
"""The share of the shrinkage that is kept where classes or numbers turn out to be nearly certain."""
_RIDGE = 8
"""The penalty on a rule's square, divided by the mean square of all. Chosen rules look better than they are."""
_PRIOR_RULES = 4
"""That mean is taken as if so many more rules had a size of 1."""
_HARDLY, _SLACK = 0.05, 3
"""A gain counts for at most so many times what it would be if other rules had this share of their penalty."""
_BASE_PENALTY = 1e-3
"""Only keeps the base finite where a class has no row."""
_MOST_STEPS = 50
_MOST_DRIFT = 0.1
_ROWS_AT_ONCE = 4096


class Columns(NamedTuple):
    """For each rule, a line of what it is worth in each row, the score that it adds to, and its mean square."""

    values: Floats
    outputs: RowNumbers
    squares: Floats
    """Over the rows where it fires. So 1, unless its points depend on a number."""

    @classmethod
    def of(cls, values: Floats, outputs: Sequence[int], weights: Floats) -> Self:
        squares = np.ones(len(values))
        for place, line in enumerate(values):
            if (line * line != line).any() and (fired := weights @ (line != 0)) > 0:
                squares[place] = weights @ (line * line) / fired
        return cls(values, np.array(outputs, np.intp), squares)

    def take(self, places: Sequence[int] | RowNumbers) -> "Columns":
        return Columns(self.values[places], self.outputs[places], self.squares[places])

    def joined(self, other: "Columns") -> "Columns":
        values = np.vstack([self.values, other.values])
        return Columns(values, np.r_[self.outputs, other.outputs], np.r_[self.squares, other.squares])


class _Curvature(NamedTuple):
    """The Hessian of the loss. It takes most of the time, so it is kept until the scores have moved."""

    hessian: Floats
    at: Derivatives
    drift: float = 0
    """About the mean square of the change in the scores since then."""

    @classmethod
    def of(cls, columns: Columns, at: Derivatives) -> Self:
        return cls(_hessian(columns, columns, at), at)


class Fit:
    """The first columns are the bases, one for each output. Gains and costs are twice a log-likelihood."""

    def __init__(
        self, loss: Loss, columns: Columns, start: Floats, shrinkage: float, known: _Curvature | None = None
    ) -> None:
        """With a `known` curvature it is a step of a search, and stops sooner."""
        self.loss, self.columns, self.points, self.shrinkage = loss, columns, start, shrinkage
        self.bases = len(loss.targets)
        self.scores = self.scores_of(start)
        self._total = float(loss.weights @ loss.of_rows(self.scores))
        self._curvature = known or _Curvature.of(columns, loss.derivatives(self.scores))
        for _ in range(_MOST_STEPS):
            if self._newton_step(tolerance=0.2 if known else 1e-4):
                break

    @classmethod
    def of(cls, loss: Loss, values: Floats, outputs: Sequence[int], shrinkage: float) -> Self:
        """`values` begins with a line of ones for each base."""
        columns = Columns.of(values, [*range(len(loss.targets)), *outputs], loss.weights)
        return cls(loss, columns, np.r_[loss.start(), np.zeros(len(outputs))], shrinkage)

    def with_rule(self, column: Columns) -> "Fit":
        columns, hessian = self.columns.joined(column), np.pad(self._curvature.hessian, (0, 1))
        hessian[-1] = hessian[:, -1] = _hessian(column, columns, self._curvature.at)[0]
        known = self._curvature._replace(hessian=hessian)
        return Fit(self.loss, columns, np.r_[self.points, 0], self.shrinkage, known)

    def without_rule(self, rule: int) -> "Fit":
        kept = np.delete(np.arange(len(self.points)), self.bases + rule)
        known = self._curvature._replace(hessian=self._curvature.hessian[np.ix_(kept, kept)])
        return Fit(self.loss, self.columns.take(kept), self.points[kept], self.shrinkage, known)

    def gains(self, rivals: Columns) -> Floats:
        """What each would gain if all points were fitted again with it, negated if its own would be below 0.

        A near copy of a rule would gain by sharing its penalty. So it must also gain if the others have hardly any.
        """
        at, squared = self._curvature.at, rivals.values if (rivals.squares == 1).all() else rivals.values**2
        cross = _hessian(self.columns, rivals, at).T
        slopes = _by_output(rivals, rivals.values, self.derivatives.descent)
        own = _by_output(rivals, squared, at.curvature) + self.penalty * rivals.squares

        def gains(share: float) -> Floats:
            penalties = share * self._penalties
            explained = cross @ _inverse(self._curvature.hessian + np.diag(penalties))
            left = slopes - explained @ (self._descent - penalties * self.points)
            return np.asarray(left * np.abs(left) / np.maximum(own - (explained * cross).sum(axis=1), 1e-9 * own))

        penalised, free = gains(1), gains(_HARDLY)
        return np.asarray(penalised.clip(_SLACK * free.clip(max=0), _SLACK * free.clip(min=0)) / self.dispersion)

    def gain_over(self, other: "Fit") -> float:
        return (other._deviance(self.penalty) - self._deviance(self.penalty)) / self.dispersion

    def _deviance(self, penalty: float) -> float:
        return 2 * self._total + penalty * float((self.points**2 * self.columns.squares)[self.bases :].sum())

    def costs(self) -> Floats:
        """What would be lost without each rule, if the others' points were fitted again."""
        costs: Floats = (self.points**2 / self._inverse.diagonal())[self.bases :] / self.dispersion
        return costs

    def rounded(self, steps: Floats, offset: float = 0) -> Floats:
        """In whole steps, the bases last and after `offset`. Those not yet rounded make up for each rounding."""
        points, inverse = self.points.copy(), self._inverse.copy()
        points[: self.bases] += offset
        signs = np.sign(points)
        for place in [*range(self.bases, len(points)), *range(self.bases)]:
            whole = np.rint(points[place] / steps[place]) * steps[place]
            if place >= self.bases and whole * signs[place] <= 0:
                whole = 0
            if inverse[place, place] > 0:
                shift = inverse[place] / inverse[place, place]
                points += shift * (whole - points[place])
                inverse -= np.outer(shift, inverse[place])
            points[place], inverse[place], inverse[:, place] = whole, 0, 0
        return np.rint(points / steps)

    def _newton_step(self, tolerance: float) -> bool:
        """Takes one step, halved until it goes downhill, unless the fit is done."""
        self.derivatives, self.dispersion = self.loss.derivatives(self.scores), self.loss.dispersion(self._total)
        sizes = (self.points**2 * self.columns.squares)[self.bases :]
        precision = (len(sizes) + _PRIOR_RULES) / (sizes.sum() + _PRIOR_RULES)
        self.penalty = self.shrinkage * _RIDGE * self.dispersion * precision
        penalties = self._penalties = self.penalty * self.columns.squares
        penalties[: self.bases] = _BASE_PENALTY * self.dispersion
        self._descent = _by_output(self.columns, self.columns.values, self.derivatives.descent)
        slopes = self._descent - penalties * self.points
        if self._curvature.drift > _MOST_DRIFT and isinstance(self.loss, LogLoss):
            self._curvature = _Curvature.of(self.columns, self.derivatives)
        self._inverse = _inverse(self._curvature.hessian + np.diag(penalties))
        step = self._inverse @ slopes
        if slopes @ step < tolerance * self.dispersion:
            return True
        before = self._total + penalties @ self.points**2 / 2
        for halvings in range(_MOST_STEPS):
            points = self.points + step
            scores = self.scores_of(points)
            total = float(self.loss.weights @ self.loss.of_rows(scores))
            if total + penalties @ points**2 / 2 < before:
                moved = np.mean((scores - self.scores) ** 2) + (_MOST_DRIFT if halvings else _MOST_DRIFT / 10)
                self._curvature = self._curvature._replace(drift=self._curvature.drift + float(moved))
                self.points, self.scores, self._total = points, scores, total
                return False
            step = step / 2
        return True

    def scores_of(self, points: Floats) -> Floats:
        scores: Floats = (points * (self.columns.outputs == np.arange(self.bases)[:, None])) @ self.columns.values
        return scores


def _by_output(columns: Columns, values: Floats, by_row: Floats) -> Floats:
    sums: Floats = (values @ by_row.T)[np.arange(len(values)), columns.outputs]
    return sums


def _hessian(some: Columns, others: Columns, derivatives: Derivatives) -> Floats:
    _, diagonal, coupling = derivatives
    hessian = np.zeros((len(some.values), len(others.values)))
    for start in range(0, diagonal.shape[1], _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        left, right = some.values[:, rows], others.values[:, rows]
        if coupling is None:
            hessian += (left * diagonal[0, rows]) @ right.T
        else:
            hessian += (left * diagonal[some.outputs, rows]) @ right.T * (some.outputs[:, None] == others.outputs)
            hessian -= (left * coupling[some.outputs, rows]) @ (right * coupling[others.outputs, rows]).T
    return hessian


def _inverse(hessian: Floats) -> Floats:
    """Scaled first, since one number may be in millions and another in millionths."""
    scales = np.outer(*[hessian.diagonal() ** -0.5] * 2)
    inverse: Floats = np.linalg.inv(hessian * scales + 1e-11 * np.eye(len(hessian))) * scales
    return inverse
