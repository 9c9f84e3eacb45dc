"""Expectation-maximisation (Dempster, Laird and Rubin, 1977), from several starts, for any kind of model."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from typing import Generic, NamedTuple, TypeVar

from rulelearn.search.budget import Run

Model = TypeVar("Model")

_TOLERANCE = 1e-7
"""EM has converged when a round gains less than this for each case."""


class Fit(NamedTuple, Generic[Model]):
    model: Model
    log_likelihood: float
    objective: float
    """With the log of the prior. No round lowers it."""
    rounds: int
    has_converged: bool


def iterate(model: Model, step: Callable[[Model], tuple[float, float, Model]], cases: float) -> Iterator[Fit[Model]]:
    """The model, and ever better ones. `step` gives a model's log-likelihood and log prior, and the next model."""
    previous = -math.inf
    for rounds in itertools.count():
        log_likelihood, log_prior, better = step(model)
        objective = log_likelihood + log_prior
        yield Fit(model, log_likelihood, objective, rounds, objective - previous < _TOLERANCE * cases)
        model, previous = better, objective


def best_of(starts: Iterable[Iterator[Fit[Model]]], trial_rounds: int, most_rounds: int, run: Run) -> Fit[Model]:
    """Follows each start for a few rounds, and the best of them to the end."""

    def follow(fit: Fit[Model], later: Iterator[Fit[Model]], rounds: int) -> Fit[Model]:
        while fit.rounds < rounds and not fit.has_converged and not run.is_overdue:
            fit = next(later)
        return fit

    trials = []
    for fits in starts:
        trials.append((follow(next(fits), fits, min(trial_rounds, most_rounds)), fits))
        if run.is_overdue:
            break
    return follow(*max(trials, key=lambda trial: trial[0].objective), most_rounds)
