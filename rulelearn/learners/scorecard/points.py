"""From fitted weights to round points."""

import math
from typing import NamedTuple

import numpy as np

from rulelearn.learners.scorecard.fitting import Fit
from rulelearn.learners.scorecard.losses import SquaredLoss
from rulelearn.tasks.attributes import Floats
from rulelearn.values import Number, canonical, significant

POINTS_A_LOGIT = 10
_STEPS_AN_ERROR = 12
"""A quantity's points go in steps so much finer than its error, at least."""


class Points(NamedTuple):
    bases: list[Number]
    rules: list[Number]
    scores: Floats
    """What these give the rows, in the units of the fit."""


def round_points(fit: Fit, points_a_logit: float = POINTS_A_LOGIT) -> Points:
    """Whole numbers for classes. For a quantity, multiples of a power of ten that is small beside the error."""
    if isinstance(loss := fit.loss, SquaredLoss):
        unit, offset = loss.unit, loss.centre / loss.unit
        finest = math.log10(unit * math.sqrt(fit.dispersion) / _STEPS_AN_ERROR)
        steps = 10.0 ** np.floor(finest - np.log10(fit.columns.squares) / 2).clip(-300, 300)
    else:
        unit, offset = points_a_logit, 0.0
        steps = 10.0 ** np.floor(-np.log10(fit.columns.squares) / 2)
    points = fit.rounded(steps / unit, offset) * steps
    written = [canonical(significant(each, 15)) for each in points.tolist()]
    return Points(written[: fit.bases], written[fit.bases :], fit.scores_of(points / unit) - offset)


def summary(fit: Fit, points: Points) -> str:
    loss, rows = fit.loss, f"{round(fit.loss.weights.sum()):,}"
    mean = np.average(loss.of_rows(points.scores), weights=loss.weights)
    error = (
        f"an RMSE of {loss.unit * math.sqrt(2 * mean):.3g}"
        if isinstance(loss, SquaredLoss)
        else f"a log loss of {mean:.3f}"
    )
    return f"Learned from {rows} row{'' if rows == '1' else 's'}, on which it has {error}."
