"""Baum-Welch against the textbook recurrences, and against the model that drew the data."""

from itertools import islice

import numpy as np
import pytest

from rulelearn.learners.hmm.baum_welch import baum_welch, improvements
from rulelearn.learners.hmm.model import HiddenMarkovModel
from rulelearn.learners.hmm.trellis import Steps, forward_backward
from rulelearn.search.budget import Run


def one_sequence(symbols):
    return Steps(np.array(symbols, np.intp), np.arange(len(symbols)) == 0)


def two_states(transitions, emissions):
    return HiddenMarkovModel("ab", range(3), np.array([0.5, 0.5]), np.array(transitions), np.array(emissions).T)


def test_a_round_is_the_textbooks():
    model = two_states([[0.8, 0.2], [0.4, 0.6]], [[0.7, 0.2, 0.1], [0.1, 0.3, 0.6]])
    symbols = np.array([1, 2, 2, 1, 0, 0, 2, 0, 1])
    emitted, alpha, beta = model.emissions[symbols], np.ones((9, 2)), np.ones((9, 2))
    for step in range(9):
        alpha[step] = (alpha[step - 1] @ model.transitions if step else model.start) * emitted[step]
    for step in range(7, -1, -1):
        beta[step] = model.transitions @ (emitted[step + 1] * beta[step + 1])
    gamma = alpha * beta / alpha[-1].sum()
    xi = alpha[:-1].T @ (emitted * beta)[1:] * model.transitions / alpha[-1].sum()

    _, after = islice(improvements(model, one_sequence(symbols), smoothing=0), 2)
    assert after.model.start == pytest.approx(gamma[0])
    assert after.model.transitions == pytest.approx(xi / gamma[:-1].sum(axis=0)[:, None])
    assert after.model.emissions == pytest.approx(np.eye(3)[symbols].T @ gamma / gamma.sum(axis=0))


@pytest.mark.parametrize("smoothing", [0, 1, 20])
def test_no_round_lowers_the_objective(smoothing):
    steps = one_sequence(np.random.default_rng(0).integers(-1, 3, 30))
    model = two_states([[0.8, 0.2], [0.4, 0.6]], [[0.7, 0.2, 0.1], [0.1, 0.3, 0.6]])
    objectives = [fit.objective for fit in islice(improvements(model, steps, smoothing), 15)]
    assert np.diff(objectives).min() > -1e-9
    assert objectives[-1] > objectives[0]


def test_it_finds_a_model_as_likely_as_the_one_that_drew_the_data():
    true = two_states([[0.9, 0.1], [0.1, 0.9]], [[0.8, 0.2, 0.0], [0.0, 0.2, 0.8]])
    random = np.random.default_rng(0)
    path = np.cumsum(random.random(150) < 0.1) % 2
    steps = one_sequence([random.choice(3, p=true.emissions[:, state]) for state in path])
    fit = baum_welch(2, range(3), steps, smoothing=0, restarts=2, rounds=30, run=Run())
    assert fit.log_likelihood >= forward_backward(true.chain, true.emissions, steps).log_likelihood
    assert fit.model.transitions == pytest.approx(true.transitions, abs=0.08)
