"""How much each row of a table counts."""

from dataclasses import replace

import numpy as np

from rulelearn.errors import TaskError, warn
from rulelearn.tasks.attributes import Floats, Nominal
from rulelearn.tasks.tabular import TabularTask

_HEAVIEST = 2.0**53
"""Up to this sum, floats count whole rows exactly."""


def weighted(task: TabularTask, weights: Floats) -> TabularTask:
    """Given a weight for each row of its table. A row of weight 0 is left out, with any value that only it has."""
    check_weights(weights, len(task.source.table or ()))
    own = weights[task.source.places]
    check_weights(own, len(own))  # the rows that have weight may all lack a target
    if own.max() < 1:
        message = f"a weight counts rows, so these {len(own)} rows count as {own.sum():.3g}, and may support no rule"
        warn(message, hint="scale the weights to a mean of 1")
    if own.all():
        return replace(task, weights=own)
    task = replace(task, weights=own).take(np.flatnonzero(own))
    attributes = (each.narrowed() if isinstance(each, Nominal) else each for each in task.view.attributes)
    return replace(task, view=task.view.only(attributes), classes=task.classes.narrowed())


def check_weights(weights: Floats, rows: int) -> None:
    if weights.shape != (rows,):
        raise TaskError(f"there are {rows} rows, and the weights have the shape {weights.shape}")
    if (is_unfit := ~np.isfinite(weights) | (weights < 0)).any():
        place = int(is_unfit.argmax())
        raise TaskError(f"weights must be finite and not negative, but that of row {place + 1} is {weights[place]}")
    if not weights.any():
        raise TaskError("every weight is zero, so there is nothing to learn", hint="give some row a weight above zero")
    if weights.max() > _HEAVIEST or weights.sum() > _HEAVIEST:
        raise TaskError(f"a weight counts rows, so all may add up to {_HEAVIEST:.0e} at most", hint="scale them down")
