"""Estimation from observations alone: expectation-maximisation with forward-backward as its E step."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from rulelearn.core.distributions import normalised
from rulelearn.learners.hmm.kernels import Floats
from rulelearn.learners.hmm.model import HiddenMarkovModel
from rulelearn.learners.hmm.trellis import Steps, forward_backward
from rulelearn.search.budget import Run
from rulelearn.values import Value

_TRIAL_ROUNDS = 20
"""How far each random start is followed before the best is chosen."""
_TOLERANCE = 1e-7
"""The gain for each step of the data below which a round is the last."""


class Fit(NamedTuple):
    model: HiddenMarkovModel
    log_likelihood: float
    objective: float
    """With the prior. No round lowers it."""
    rounds: int
    has_converged: bool


def baum_welch(
    states: int, symbols: Sequence[Value], steps: Steps, smoothing: float, restarts: int, rounds: int, run: Run
) -> Fit:
    """Follows each of some random starts for a few rounds, and the best of them to the end."""
    random = np.random.default_rng(run.seed)
    trials = []
    for attempt in range(restarts):
        climb = improvements(_random_model(states, symbols, steps, attempt % 2 == 0, random), steps, smoothing)
        trials.append((_follow(next(climb), climb, min(rounds, _TRIAL_ROUNDS), run), climb))
        if run.is_overdue:
            break
    best, climb = max(trials, key=lambda trial: trial[0].objective)
    return _follow(best, climb, rounds, run)


def improvements(model: HiddenMarkovModel, steps: Steps, smoothing: float) -> Iterator[Fit]:
    """The model, and ever better ones."""
    previous = -np.inf
    for rounds in itertools.count():
        log_likelihood, better = _reestimate(model, steps, smoothing)
        objective = log_likelihood + _log_prior(model, smoothing)
        yield Fit(model, log_likelihood, objective, rounds, objective - previous < _TOLERANCE * len(steps.symbols))
        model, previous = better, objective


def _reestimate(model: HiddenMarkovModel, steps: Steps, smoothing: float) -> tuple[float, HiddenMarkovModel]:
    """The model's log-likelihood, and the next model. Each distribution has `smoothing` imagined steps."""
    expected = forward_backward(model.chain, model.emissions, steps)
    uses = [np.bincount(steps.symbols + 1, each, len(model.symbols) + 1)[1:] for each in expected.posteriors.T]
    counts = expected.posteriors[steps.begins].sum(axis=0), expected.transitions, np.array(uses)
    start, transitions, emissions = (normalised(each + smoothing / each.shape[-1]) for each in counts)
    return expected.log_likelihood, HiddenMarkovModel(model.states, model.symbols, start, transitions, emissions.T)


def _follow(fit: Fit, climb: Iterator[Fit], rounds: int, run: Run) -> Fit:
    while fit.rounds < rounds and not fit.has_converged and not run.is_overdue:
        fit = next(climb)
    return fit


def _log_prior(model: HiddenMarkovModel, smoothing: float) -> float:
    if not smoothing:
        return 0.0
    tables = model.start, model.transitions, model.emissions.T
    return smoothing * sum(float(np.log(each).mean(axis=-1).sum()) for each in tables)


def _random_model(
    states: int, symbols: Sequence[Value], steps: Steps, is_sticky: bool, random: np.random.Generator
) -> HiddenMarkovModel:
    """States that tend to stay find slow regimes, which a chain that mixes at once is slow to see."""
    frequencies = np.bincount(steps.symbols[steps.symbols >= 0], minlength=len(symbols)) + 1
    emissions: Floats = normalised(frequencies * random.gamma(2, size=(states, len(symbols))))
    transitions = normalised(random.gamma(2, size=(states, states)) + np.eye(states) * 8 * states * is_sticky)
    names = [f"s{number + 1}" for number in range(states)]
    return HiddenMarkovModel(names, symbols, np.full(states, 1 / states), transitions, emissions.T)
