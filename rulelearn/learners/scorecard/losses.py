"""The negative log-likelihood of scores, which have a line for each output and a column for each row."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self, TypeAlias

import numpy as np

from rulelearn.tasks.attributes import Floats, RowNumbers

_SPREAD = 2
"""A quantity is scaled to this standard deviation, about that of log-odds, so that one prior suits both."""
_LEAST_VARIANCE = 1e-8


class Derivatives(NamedTuple):
    """Of the loss of each row, weighted. The Hessian of a row is `diag(diagonal) - outer(coupling, coupling)`."""

    descent: Floats
    diagonal: Floats
    coupling: Floats | None = None

    @property
    def curvature(self) -> Floats:
        return self.diagonal if self.coupling is None else self.diagonal - self.coupling**2


@dataclass(frozen=True)
class LogLoss:
    """With two classes the one score is the log-odds of the second. With more, each class has a score."""

    targets: Floats
    """1 where a row is of an output's class."""
    weights: Floats

    @classmethod
    def of(cls, codes: RowNumbers, count: int, weights: Floats) -> Self:
        classes = np.arange(count) if count > 2 else np.ones(1)
        return cls((codes == classes[:, None]).astype(np.float64), weights)

    def start(self) -> Floats:
        counts = self.targets @ self.weights + 0.5
        logs: Floats = np.log(counts / (self.weights.sum() + 1 - counts) if len(counts) == 1 else counts / counts.max())
        return logs

    def of_rows(self, scores: Floats) -> Floats:
        losses: Floats = _log_partition(scores) - (scores * self.targets).sum(axis=0)
        return losses

    def derivatives(self, scores: Floats) -> Derivatives:
        if len(scores) == 1:
            chances = 1 / (1 + np.exp(-scores.clip(-30, 30)))
            return Derivatives(self.weights * (self.targets - chances), self.weights * chances * (1 - chances))
        chances = np.exp(scores - _log_partition(scores))
        weighted = self.weights * chances
        return Derivatives(self.weights * self.targets - weighted, weighted, np.sqrt(self.weights) * chances)

    def dispersion(self, total: float) -> float:
        return 1.0


@dataclass(frozen=True)
class SquaredLoss:
    targets: Floats
    """In units of `unit`, from `centre`."""
    weights: Floats
    centre: float
    unit: float

    @classmethod
    def of(cls, numbers: Floats, weights: Floats) -> Self:
        shares = weights / weights.sum()
        centre = float(numbers[0] + shares @ (numbers - numbers[0]))
        reach = float(np.abs(numbers - centre).max()) or 1.0
        unit = reach * float(np.sqrt(shares @ ((numbers - centre) / reach) ** 2)) / _SPREAD or 1.0
        return cls((numbers[None] - centre) / unit, weights, centre, unit)

    def start(self) -> Floats:
        return np.zeros(1)

    def of_rows(self, scores: Floats) -> Floats:
        losses: Floats = (self.targets[0] - scores[0]) ** 2 / 2
        return losses

    def derivatives(self, scores: Floats) -> Derivatives:
        return Derivatives(self.weights * (self.targets - scores), self.weights[None])

    def dispersion(self, total: float) -> float:
        """From the total loss, the variance of what is unexplained. A loss divided by it is a log-likelihood."""
        return max(2 * total / float(self.weights.sum()), _LEAST_VARIANCE)


Loss: TypeAlias = LogLoss | SquaredLoss


def on_rows(loss: Loss, rows: RowNumbers, weights: Floats) -> Loss:
    return replace(loss, targets=loss.targets[:, rows], weights=weights)


def _log_partition(scores: Floats) -> Floats:
    if len(scores) == 1:
        softplus: Floats = np.maximum(scores[0], 0) + np.log1p(np.exp(-np.abs(scores[0])))
        return softplus
    top = scores.max(axis=0)
    logs: Floats = top + np.log(np.exp(scores - top).sum(axis=0))
    return logs
