"""A layered feed-forward network, its error, and the gradient of that by backpropagation.

Rumelhart, Hinton and Williams (1986), "Learning representations by back-propagating errors".
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.distributions import log_softmax

Array: TypeAlias = NDArray[np.floating[Any]]


def sigmoid(net: Array) -> Array:
    return np.exp(-np.logaddexp(0, -net))


class Activation(NamedTuple):
    value: Callable[[Array], Array]
    slope: Callable[[Array], NDArray[Any]]
    """The derivative, from the unit's value."""


_ACTIVATIONS = {
    "relu": Activation(lambda net: np.maximum(net, 0), lambda value: value > 0),
    "sigmoid": Activation(lambda net: 0.5 + 0.5 * np.tanh(0.5 * net), lambda value: value * (1 - value)),
    "tanh": Activation(np.tanh, lambda value: 1 - value * value),
}


class Head(NamedTuple):
    """The output units of one target. Their kind is `linear`, `softmax`, `logistic` or `sigmoid`.

    The last two give the same values. Softmax and logistic units have cross-entropy, and the others squared error.
    """

    kind: str
    units: slice

    def values(self, net: Array) -> Array:
        if self.kind == "linear":
            return net
        return np.exp(log_softmax(net)) if self.kind == "softmax" else sigmoid(net)

    def error(self, net: Array, targets: Array) -> tuple[float, Array]:
        """The error summed over the rows, and its derivative by each net input."""
        if self.kind == "softmax":
            logs = log_softmax(net)
            return -float((targets * logs).sum()), np.exp(logs) - targets
        values = self.values(net)
        miss = values - targets
        if self.kind == "logistic":
            return float((np.logaddexp(0, net) - targets * net).sum()), miss
        return float((miss * miss).sum()) / 2, miss if self.kind == "linear" else miss * values * (1 - values)


class Layer(NamedTuple):
    weights: Array
    """A row for each unit below, and a column for each unit of this layer."""
    biases: Array


def count_weights(sizes: Sequence[int]) -> int:
    return sum((below + 1) * above for below, above in pairwise(sizes))


@dataclass(frozen=True, eq=False)
class Network:
    sizes: tuple[int, ...]
    """The number of inputs, of units in each hidden layer, and of outputs."""
    activation: str
    heads: tuple[Head, ...]
    parameters: Array
    """Every weight and bias in one array, so that an optimiser moves them all at once."""

    @cached_property
    def layers(self) -> list[Layer]:
        """Views of the parameters."""
        layers, start = [], 0
        for below, above in pairwise(self.sizes):
            block = self.parameters[start : start + (below + 1) * above].reshape(below + 1, above)
            layers.append(Layer(block[:-1], block[-1]))
            start += block.size
        return layers

    def randomise(self, random: np.random.Generator) -> None:
        """Small weights, which keep the spread of values alike in all layers (Glorot and Bengio, 2010)."""
        for weights, biases in self.layers:
            bound = np.sqrt(6 / sum(weights.shape))
            weights[:] = random.uniform(-bound, bound, weights.shape)
            biases[:] = 0

    def forward(self, inputs: Array, multiply: Callable[[Array, Array], Array] = np.matmul) -> list[Array]:
        """The inputs, the values of each hidden layer, and the net inputs of the output units."""
        values = [inputs]
        for layer in self.layers:
            net = multiply(values[-1], layer.weights)
            net += layer.biases
            values.append(net if layer is self.layers[-1] else _ACTIVATIONS[self.activation].value(net))
        return values

    def error(self, net: Array, targets: Array) -> tuple[float, Array]:
        """The error of all the heads summed over the rows, and its derivative by the output units' net inputs."""
        total, deltas = 0.0, np.empty_like(net)
        for head in self.heads:
            error, deltas[:, head.units] = head.error(net[:, head.units], targets[:, head.units])
            total += error
        return total, deltas

    def backpropagate(self, inputs: Array, targets: Array, decay: float, gradient: "Network") -> float:
        """Returns the summed error. Fills `gradient` for the mean error plus `decay` / 2 times the squared weights."""
        *values, net = self.forward(inputs)
        error, deltas = self.error(net, targets)
        deltas /= len(inputs)
        for depth in reversed(range(len(self.layers))):
            weights, biases = gradient.layers[depth]
            np.matmul(values[depth].T, deltas, out=weights)
            weights += decay * self.layers[depth].weights
            deltas.sum(axis=0, out=biases)
            if depth:
                deltas = np.dot(deltas, self.layers[depth].weights.T)
                deltas *= _ACTIVATIONS[self.activation].slope(values[depth])
        return error
