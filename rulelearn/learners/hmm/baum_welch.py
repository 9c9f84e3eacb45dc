"""Estimation from observations alone: expectation-maximisation with forward-backward as its E step."""

from collections.abc import Iterator, Sequence

import numpy as np

from rulelearn.core.distributions import normalised
from rulelearn.learners.hmm.kernels import Floats
from rulelearn.learners.hmm.model import HiddenMarkovModel
from rulelearn.learners.hmm.trellis import Steps, forward_backward
from rulelearn.search.budget import Run
from rulelearn.search.em import Fit, best_of, iterate
from rulelearn.values import Value

_TRIAL_ROUNDS = 20
"""How far each random start is followed before the best is chosen."""


def baum_welch(
    states: int, symbols: Sequence[Value], steps: Steps, smoothing: float, restarts: int, rounds: int, run: Run
) -> Fit[HiddenMarkovModel]:
    random = np.random.default_rng(run.seed)
    starts = (_random_model(states, symbols, steps, attempt % 2 == 0, random) for attempt in range(restarts))
    return best_of((improvements(each, steps, smoothing) for each in starts), _TRIAL_ROUNDS, rounds, run)


def improvements(model: HiddenMarkovModel, steps: Steps, smoothing: float) -> Iterator[Fit[HiddenMarkovModel]]:
    return iterate(model, lambda each: _reestimate(each, steps, smoothing), len(steps.symbols))


def _reestimate(model: HiddenMarkovModel, steps: Steps, smoothing: float) -> tuple[float, float, HiddenMarkovModel]:
    """Each distribution has `smoothing` imagined steps."""
    expected = forward_backward(model.chain, model.emissions, steps)
    uses = [np.bincount(steps.symbols + 1, each, len(model.symbols) + 1)[1:] for each in expected.posteriors.T]
    counts = expected.posteriors[steps.begins].sum(axis=0), expected.transitions, np.array(uses)
    start, transitions, emissions = (normalised(each + smoothing / each.shape[-1]) for each in counts)
    better = HiddenMarkovModel(model.states, model.symbols, start, transitions, emissions.T)
    return expected.log_likelihood, _log_prior(model, smoothing), better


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
