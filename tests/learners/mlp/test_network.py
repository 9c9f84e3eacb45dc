"""Backpropagation against finite differences, and the optimisers against scikit-learn's."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.neural_network import MLPClassifier

from rulelearn.learners.mlp.network import Head, Network, count_weights
from rulelearn.learners.mlp.optimisers import OPTIMISERS

EVERY_HEAD = (
    Head("softmax", slice(0, 3)),
    Head("logistic", slice(3, 4)),
    Head("sigmoid", slice(4, 6)),
    Head("linear", slice(6, 7)),
)


def random_network(sizes, activation, heads):
    network = Network(sizes, activation, heads, np.random.default_rng(1).normal(size=count_weights(sizes)))
    return network, replace(network, parameters=np.empty_like(network.parameters))


@pytest.mark.parametrize("hidden", [(), (4,), (3, 5, 2)])
@pytest.mark.parametrize("activation", ["relu", "sigmoid", "tanh"])
def test_the_gradient_is_the_slope_of_the_error(hidden, activation):
    random = np.random.default_rng(0)
    inputs, decay, step = random.normal(size=(6, 3)), 0.1, 1e-6
    targets = np.hstack([np.eye(3)[random.integers(3, size=6)], random.random((6, 4))])
    network, gradient = random_network((3, *hidden, 7), activation, EVERY_HEAD)

    def objective(change):
        moved = replace(network, parameters=network.parameters + change)
        penalty = sum((layer.weights**2).sum() for layer in moved.layers)
        return moved.error(moved.forward(inputs)[-1], targets)[0] / len(inputs) + decay / 2 * penalty

    network.backpropagate(inputs, targets, decay, gradient)
    slopes = [(objective(each) - objective(-each)) / (2 * step) for each in step * np.eye(len(network.parameters))]
    assert gradient.parameters == pytest.approx(slopes, abs=1e-6)


@pytest.mark.parametrize("optimiser", ["sgd", "adam"])
@pytest.mark.parametrize("activation", ["relu", "sigmoid", "tanh"])
def test_steps_from_the_same_weights_are_those_of_scikit_learn(optimiser, activation):
    random = np.random.default_rng(0)
    inputs, classes = random.normal(size=(30, 4)), np.arange(30) % 3
    network, gradient = random_network((4, 5, 3, 3), activation, EVERY_HEAD[:1])
    peer = MLPClassifier((5, 3), activation.replace("sigmoid", "logistic"), solver=optimiser, alpha=0.3)
    peer.set_params(learning_rate_init=0.05, nesterovs_momentum=False).partial_fit(inputs, classes, classes=[0, 1, 2])
    peer.coefs_ = [layer.weights.copy() for layer in network.layers]
    peer.intercepts_ = [layer.biases.copy() for layer in network.layers]
    del peer._optimizer  # forget the step that gave it its shape

    ours = OPTIMISERS[optimiser](network.parameters, 0.05, 0.9)
    for _ in range(10):
        peer.partial_fit(inputs, classes)
        network.backpropagate(inputs, np.eye(3)[classes], 0.3 / 30, gradient)
        ours.step(gradient.parameters)
    assert EVERY_HEAD[0].values(network.forward(inputs)[-1]) == pytest.approx(peer.predict_proba(inputs), abs=1e-3)
