"""From a sample to a network: the structure if it is not given, and then the tables."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rulelearn.learners.bayes_net.estimation import estimate
from rulelearn.learners.bayes_net.missing_data import IncompleteSample
from rulelearn.learners.bayes_net.sample import Sample, Structure, Tables, tally
from rulelearn.learners.bayes_net.scores import Scores, members
from rulelearn.learners.bayes_net.search import Constraints, Found, search
from rulelearn.learners.bayes_net.settings import NetworkSettings
from rulelearn.search.budget import Run
from rulelearn.search.em import Fit

_ROUNDS, _STEPS_A_ROUND = 5, 3
_FILLING_PRIOR = 0.5


class Induced(NamedTuple):
    structure: Structure
    tables: Tables
    notes: tuple[str, ...]


def induce(sample: Sample, constraints: Constraints, settings: NetworkSettings, run: Run) -> Induced:
    structure, how = tuple(tuple(members(parents)) for parents in constraints.required), "as given"
    if not settings.arcs:
        found = (
            search(_scores(sample, settings), constraints, settings.restarts, run)
            if sample.is_complete
            else _structural_em(sample, structure, constraints, settings, run)
        )
        structure, how = found.structure, _searched(found, sample, settings)
    fitted = estimate(sample, structure, settings.prior, settings.iterations, run)
    shape = f"variables: {len(structure)}; arcs: {sum(map(len, structure))}, {how}"
    return Induced(structure, fitted.model, (shape, _estimated(fitted, sample, settings)))


def _structural_em(
    sample: Sample, structure: Structure, constraints: Constraints, settings: NetworkSettings, run: Run
) -> Found:
    """In turn, fill the gaps with draws from the network so far, and search on the filled rows."""
    random = np.random.default_rng(run.seed)
    codes = np.repeat(sample.codes, sample.weights.astype(np.intp), axis=1)
    each_row = Sample(sample.sizes, codes, np.ones(codes.shape[1]))
    steps = settings.iterations if settings.hidden else min(_STEPS_A_ROUND, settings.iterations)
    order: Sequence[int] = ()
    for _ in range(_ROUNDS):
        tables = estimate(sample, structure, _FILLING_PRIOR, steps, run).model
        scores = _scores(tally(sample.sizes, IncompleteSample(each_row, structure).draw(tables, random)), settings)
        found = search(scores, constraints, settings.restarts // _ROUNDS, run, order)
        if run.is_overdue or (order and found.structure == structure):
            break
        structure, order = found.structure, found.order
    return found


def _scores(sample: Sample, settings: NetworkSettings) -> Scores:
    return Scores(sample, settings.score, settings.equivalent_size)


def _searched(found: Found, sample: Sample, settings: NetworkSettings) -> str:
    score = f"{settings.score} {found.score:.2f}"
    if not sample.is_complete:
        return f"by structural EM; {score} with the gaps filled"
    stop = "" if found.restarts == settings.restarts else f" of {settings.restarts}, when the search was out of work"
    return f"with {score} after {found.restarts} restarts{stop}"


def _estimated(fitted: Fit[Tables], sample: Sample, settings: NetworkSettings) -> str:
    kind = f"MAP with prior={settings.prior:g}" if settings.prior else "maximum likelihood"
    ending = "converged at" if fitted.has_converged else "was still climbing at"
    em = "" if sample.is_complete else f"; EM {ending} step {fitted.rounds}"
    return f"rows: {sample.weights.sum():.0f}; {kind}; log-likelihood {fitted.log_likelihood + 0:.2f}{em}"
