"""Two ways to turn gradients into steps."""

import math

import numpy as np

from rulelearn.learners.mlp.network import Array

_SQUARES_KEPT = 0.999
_EPSILON = 1e-8
_NEGLIGIBLE = 1e-15


class Momentum:
    """Gradient descent in which each step keeps a share of the last."""

    def __init__(self, parameters: Array, rate: float, momentum: float) -> None:
        self.parameters, self.rate, self.momentum = parameters, rate, momentum
        self.velocity = np.zeros_like(parameters)

    def step(self, gradient: Array) -> None:
        self.velocity *= self.momentum
        self.velocity += gradient
        self.parameters -= self.rate * self.velocity

    def flush(self) -> None:
        """Zero what has all but decayed away: arithmetic on subnormal numbers is many times slower."""
        for each in (self.parameters, self.velocity):
            each[np.abs(each) < _NEGLIGIBLE] = 0


class Adam(Momentum):
    """Momentum, with each weight's step divided by the usual size of its gradient (Kingma and Ba, 2015)."""

    def __init__(self, parameters: Array, rate: float, momentum: float) -> None:
        super().__init__(parameters, rate, momentum)
        self.squares = np.zeros_like(parameters)
        self.steps = 0

    def step(self, gradient: Array) -> None:
        self.steps += 1
        self.velocity += (1 - self.momentum) * (gradient - self.velocity)
        self.squares += (1 - _SQUARES_KEPT) * (gradient * gradient + _EPSILON**2 - self.squares)
        rate = self.rate * math.sqrt(1 - _SQUARES_KEPT**self.steps) / (1 - self.momentum**self.steps)
        self.parameters -= rate * self.velocity / np.sqrt(self.squares)


OPTIMISERS: dict[str, type[Momentum]] = {"sgd": Momentum, "adam": Adam}
