"""Stochastic gradient descent over mini-batches, and when to stop it."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rulelearn.errors import TaskError
from rulelearn.learners.mlp.network import Array, Network
from rulelearn.learners.mlp.optimisers import OPTIMISERS
from rulelearn.learners.mlp.settings import MlpSettings
from rulelearn.search.budget import Run
from rulelearn.tasks.attributes import RowNumbers

_ROWS_TO_HOLD_OUT = 2000
"""With fewer, the held-out error is too noisy to stop by, and the rows are missed in training."""
_PROGRESS = 1e-4
"""A smaller fall in the mean error is none."""
_BLOWN_UP = 1e6
_VALUES_AT_ONCE = 2**20


class Examples(NamedTuple):
    inputs: Array
    targets: Array

    def take(self, rows: RowNumbers) -> "Examples":
        return Examples(self.inputs.take(rows, axis=0), self.targets.take(rows, axis=0))


class Outcome(NamedTuple):
    epochs: int
    kept: int
    """The epoch whose weights the network has."""
    error: float
    """The mean error of those weights: on the held-out rows, if there are any."""
    held_out: int
    has_settled: bool


def train(network: Network, examples: Examples, settings: MlpSettings, run: Run) -> Outcome:
    """Backpropagation from small random weights. The network is left with the best weights met."""
    random = np.random.default_rng(run.seed)
    network.randomise(random)
    rows, held_out = _split(len(examples.inputs), settings, random)
    judged = held_out if len(held_out) else rows
    batch = settings.batch or min(max(len(rows) // 32, 32), 256)
    decay = settings.decay / len(rows)
    gradient = replace(network, parameters=np.empty_like(network.parameters))
    optimiser = OPTIMISERS[settings.optimiser](network.parameters, settings.rate, settings.momentum)
    first = _mean_error(network, examples, judged)
    best = _Best(network.parameters)
    for epoch in range(1, settings.epochs + 1):
        random.shuffle(rows)
        error = 0.0
        for start in range(0, len(rows), batch):
            error += network.backpropagate(*examples.take(rows[start : start + batch]), decay, gradient) / len(rows)
            optimiser.step(gradient.parameters)
            if run.is_overdue:
                break
        optimiser.flush()
        if not (error < _BLOWN_UP * (first + 1) and np.isfinite(network.parameters).all()):
            raise _divergence(epoch, settings)
        if settings.stopping != "never":
            best.offer(epoch, _mean_error(network, examples, held_out) if len(held_out) else error)
        if (has_settled := best.idle >= settings.patience) or run.is_overdue:
            break
    kept = best.restore() if len(held_out) else epoch
    if not (error := _mean_error(network, examples, judged)) < 2 * first + 1:
        raise _divergence(epoch, settings)
    return Outcome(epoch, kept, error, len(held_out), has_settled)


class _Best:
    """The parameters that have had the least error, and for how many epochs it has hardly fallen."""

    def __init__(self, parameters: Array) -> None:
        self._parameters, self._saved = parameters, parameters.copy()
        self._error = self._milestone = math.inf
        self._epoch = self.idle = 0

    def offer(self, epoch: int, error: float) -> None:
        self.idle += 1
        if error < self._milestone - _PROGRESS:
            self._milestone, self.idle = error, 0
        if error < self._error:
            self._error, self._epoch, self._saved[:] = error, epoch, self._parameters

    def restore(self) -> int:
        self._parameters[:] = self._saved
        return self._epoch


def _split(count: int, settings: MlpSettings, random: np.random.Generator) -> tuple[RowNumbers, RowNumbers]:
    """The rows to train on, and those held out."""
    holds_out = settings.stopping == "held_out" or (settings.stopping == "auto" and count >= _ROWS_TO_HOLD_OUT)
    if holds_out and count < 2:
        raise TaskError("there is only one row, so none can be held out", hint="use --set stopping=training")
    size = min(math.ceil(count * settings.held_out), count - 1) if holds_out else 0
    rows = random.permutation(count)
    return rows[size:], rows[:size]


def _mean_error(network: Network, examples: Examples, rows: RowNumbers) -> float:
    parts = map(examples.take, np.array_split(rows, len(rows) * sum(network.sizes) // _VALUES_AT_ONCE + 1))
    return sum(network.error(network.forward(inputs)[-1], targets)[0] for inputs, targets in parts) / len(rows)


def _divergence(epoch: int, settings: MlpSettings) -> TaskError:
    remedies = [f"take smaller steps, as with --set rate={min(settings.rate / 10, 0.01):g}"]
    remedies += ["standardise the inputs with --set scale=standard"] if settings.scale == "none" else []
    remedies += ["use --set optimiser=adam"] if settings.optimiser == "sgd" else []
    return TaskError(
        f"training diverged: by epoch {epoch} the error had grown, not fallen", hint=", or ".join(remedies)
    )
