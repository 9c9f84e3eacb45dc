"""The tables of a known structure: by counting, or by EM where cells are missing (Lauritzen, 1995).

`prior` is an imaginary count in every cell. With 0 the estimates have maximum likelihood; otherwise they are MAP
under a Dirichlet prior, and what EM never lowers is the likelihood times that prior.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from rulelearn.core.distributions import normalised
from rulelearn.learners.bayes_net.missing_data import Gaps
from rulelearn.learners.bayes_net.sample import Sample, Structure, Tables, families
from rulelearn.search.budget import Run

_TOLERANCE = 1e-7
"""EM has converged when a step gains less than this for each row."""
_STARTS, _TRIAL_STEPS = 8, 15
"""With hidden variables, EM goes on from the best of several short runs."""


class Estimate(NamedTuple):
    tables: Tables
    log_likelihood: float
    objective: float
    """The log-likelihood plus the log of the prior."""
    steps: int = 0
    has_converged: bool = False


def estimate(sample: Sample, structure: Structure, prior: float, most_steps: int, run: Run) -> Estimate:
    gaps, counts = Gaps(sample, structure), [sample.counts(family) for family in families(structure)]
    if sample.is_complete:
        return next(climb(gaps, [normalised(count + prior) for count in counts], prior))._replace(has_converged=True)
    tolerance = _TOLERANCE * sample.weights.sum()

    def converge(start: Tables, limit: int) -> Estimate:
        steps = climb(gaps, start, prior)
        last = next(steps)
        for step in islice(steps, limit):
            if step.objective - last.objective < tolerance:
                return step._replace(has_converged=True)
            last = step
            if run.is_overdue:
                break
        return last

    if all(count.any() for count in counts):
        return converge([normalised(count + 1) for count in counts], most_steps)
    random = np.random.default_rng(run.seed % 2**64)
    trials = (converge(_guess(counts, random), min(_TRIAL_STEPS, most_steps)) for _ in range(_STARTS))
    best = max(trials, key=lambda trial: trial.objective)
    final = converge(best.tables, most_steps - best.steps)
    return final._replace(steps=best.steps + final.steps)


def climb(gaps: Gaps, tables: Tables, prior: float) -> Iterator[Estimate]:
    """The given tables, and then those of each step of EM, without end."""
    steps = 0
    while True:
        counts, log_likelihood = gaps.expect(tables)
        log_prior = prior * sum(float(np.log(table).sum()) for table in tables) if prior else 0
        yield Estimate(tables, log_likelihood, log_likelihood + log_prior, steps)
        tables, steps = [normalised(count + prior) for count in counts], steps + 1


def _guess(counts: Tables, random: np.random.Generator) -> Tables:
    """Random tables for the families that no row shows whole: from uniform ones EM would never move."""
    return [normalised(count + 1 if count.any() else 0.1 + random.random(count.shape)) for count in counts]
