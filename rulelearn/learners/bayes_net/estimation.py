"""The tables of a known structure: by counting, or by EM where cells are missing (Lauritzen, 1995).

`prior` is an imaginary count in every cell. With 0 the estimates have maximum likelihood; otherwise they are MAP
under a Dirichlet prior, and what EM never lowers is the likelihood times that prior.
"""

from collections.abc import Iterator

import numpy as np

from rulelearn.core.distributions import normalised
from rulelearn.learners.bayes_net.missing_data import IncompleteSample
from rulelearn.learners.bayes_net.sample import Sample, Structure, Tables, families
from rulelearn.search.budget import Run
from rulelearn.search.em import Fit, best_of, iterate

_STARTS, _TRIAL_STEPS = 8, 15
"""With hidden variables, EM goes on from the best of several short runs."""


def estimate(sample: Sample, structure: Structure, prior: float, most_steps: int, run: Run) -> Fit[Tables]:
    counts, random = [sample.counts(family) for family in families(structure)], np.random.default_rng(run.seed % 2**64)
    incomplete, rows = IncompleteSample(sample, structure), sample.weights.sum()
    if sample.is_complete:
        tables = [normalised(count + prior) for count in counts]
        return next(improvements(incomplete, tables, prior, rows))._replace(has_converged=True)
    starts = (_guess(counts, random) for _ in range(1 if all(count.any() for count in counts) else _STARTS))
    return best_of((improvements(incomplete, each, prior, rows) for each in starts), _TRIAL_STEPS, most_steps, run)


def improvements(incomplete: IncompleteSample, start: Tables, prior: float, rows: float) -> Iterator[Fit[Tables]]:
    def step(tables: Tables) -> tuple[float, float, Tables]:
        counts, log_likelihood = incomplete.expect(tables)
        log_prior = prior * sum(float(np.log(table).sum()) for table in tables) if prior else 0
        return log_likelihood, log_prior, [normalised(count + prior) for count in counts]

    return iterate(start, step, rows)


def _guess(counts: Tables, random: np.random.Generator) -> Tables:
    """Random tables for the families that no row shows whole: from uniform ones EM would never move."""
    return [normalised(count + 1 if count.any() else 0.1 + random.random(count.shape)) for count in counts]
