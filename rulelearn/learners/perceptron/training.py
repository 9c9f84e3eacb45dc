"""The perceptron rule, for any number of classes, and the average of the weights that it passes through."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.kernel import kernel
from rulelearn.features.encoding import Matrix
from rulelearn.learners.contract import task_setting
from rulelearn.learners.settings import setting
from rulelearn.search.budget import Run


@dataclass(frozen=True)
class PerceptronSettings:
    rate: float = setting(0.1, "the learning rate: how far one correction moves the weights", least=1e-9, most=1000)
    epochs: int = setting(50, "the most passes over the rows", least=1)
    averaged: bool = setting(True, "keep the average of the weights over all steps, not the last ones")
    shuffle: bool = setting(True, "take the rows in a new random order in each epoch, and not in the file's")
    scale: str = setting("standard", "standardise numbers, or leave them as they are", choices=("standard", "none"))
    task: str = task_setting()


@dataclass
class Training:
    weights: Matrix
    """For each class, a weight for each input and last the bias. In units of the rate, so that ties are exact."""
    lag: Matrix
    """The sum of each change times the steps before it, which gives the average with no work at the other steps."""
    epochs: int = 0
    steps: int = 0
    has_converged: bool = False

    def average(self, steps: int) -> Matrix:
        """Over so many steps. In any that come after training, the weights stand still."""
        return self.weights - self.lag / float(steps)


def train(inputs: Matrix, labels: NDArray[np.int32], classes: int, settings: PerceptronSettings, run: Run) -> Training:
    """From weights of 0, until an epoch needs no correction."""
    shape = classes, inputs.shape[1] + 1
    state, random = Training(np.zeros(shape), np.zeros(shape)), np.random.default_rng(run.seed)
    while state.epochs < settings.epochs and not state.has_converged:
        order = random.permutation(len(labels)) if settings.shuffle else np.arange(len(labels))
        epoch = _epoch.sized(len(labels) * state.weights.size)
        corrections = epoch(inputs, labels, order, state.weights, state.lag, state.steps)
        state.epochs += 1
        state.steps += len(labels)
        state.has_converged = not corrections
        if run.is_overdue:
            break
    return state


@kernel
def _epoch(
    inputs: Matrix,
    labels: NDArray[np.int32],
    order: NDArray[np.int64],
    weights: Matrix,
    lag: Matrix,
    steps: int,
) -> int:
    """Where a row's class does not beat its best rival, add the row to the one and take it from the other."""
    classes, width, corrections = len(weights), inputs.shape[1], 0
    for step in range(len(order)):
        row = order[step]
        label, own, rival, best = int(labels[row]), 0.0, -1, -np.inf
        for each in range(classes):
            score = weights[each, width]
            for place in range(width):
                score += weights[each, place] * inputs[row, place]
            if each == label:
                own = score
            elif score > best:
                rival, best = each, score
        if own <= best:
            corrections += 1
            for place in range(width + 1):
                change = inputs[row, place] if place < width else 1.0
                weights[label, place] += change
                weights[rival, place] -= change
                lag[label, place] += change * (steps + step)
                lag[rival, place] -= change * (steps + step)
    return corrections
