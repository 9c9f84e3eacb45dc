"""Hidden Markov models beside hmmlearn, on one long generated sequence, from arrays to arrays."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmarks.measuring import Job, Measurement, measure
from benchmarks.suite import PRODUCT, Comparison, InputError, Options

NAMES = ("viterbi", "forward-backward", "baum-welch")
PEERS = {"hmmlearn": "log", "hmmlearn, scaled": "scaling"}
"""Its default is logarithms. Scaling is quicker, and can underflow where a state is never left."""

_STEPS = 100_000
_FEWEST_STEPS = 100
_STATES, _SYMBOLS = 12, 50
_ROUNDS = 10

Floats = NDArray[np.float64]


def compare(options: Options) -> Iterator[Comparison]:
    if options.facts:
        raise InputError("the tagging suite generates its data, and takes no --facts")
    steps = max(round(_STEPS * options.scale), _FEWEST_STEPS)
    for name in options.names:
        outcomes = {PRODUCT: measure(_job(partial(run_rulelearn, name, steps)))}
        for peer, implementation in PEERS.items():
            outcomes[peer] = measure(_job(partial(run_hmmlearn, name, steps, implementation)), options.time_limit)
        results = [each.summary for each in outcomes.values() if isinstance(each, Measurement)]
        agree = all(np.allclose(each, results[0], rtol=0, atol=1e-6) for each in results)
        yield Comparison(name, steps, outcomes, None if agree else "the answers differ")


def _job(run: Callable[[], object]) -> Job:
    """The warm-up is the job itself, so the data are drawn and the kernels loaded before the clock starts."""
    return Job(run, run, np.asarray)


@cache
def generate(steps: int) -> tuple[Floats, Floats, Floats, NDArray[np.intp]]:
    """A model's start, transitions and emissions, and what it emitted."""
    random = np.random.default_rng(0)
    transitions = random.dirichlet(np.ones(_STATES), _STATES)
    emissions = random.dirichlet(np.full(_SYMBOLS, 0.5), _STATES)
    moves, outputs = transitions.cumsum(axis=1)[:, :-1], emissions.cumsum(axis=1)[:, :-1]
    symbols, state = np.empty(steps, np.intp), 0
    for step, (move, output) in enumerate(random.random((steps, 2))):
        state = int(moves[state].searchsorted(move))
        symbols[step] = outputs[state].searchsorted(output)
    return np.full(_STATES, 1 / _STATES), transitions, emissions, symbols


def run_rulelearn(name: str, length: int) -> Any:
    from rulelearn.learners.hmm.baum_welch import improvements
    from rulelearn.learners.hmm.model import HiddenMarkovModel
    from rulelearn.learners.hmm.trellis import Steps, forward_backward, viterbi

    start, transitions, emissions, symbols = generate(length)
    model = HiddenMarkovModel(range(_STATES), range(_SYMBOLS), start, transitions, emissions.T)
    steps = Steps(symbols, np.arange(length) == 0)
    if name == "viterbi":
        return _log_probability(viterbi(model.chain, model.emissions, steps))
    if name == "forward-backward":
        return forward_backward(model.chain, model.emissions, steps).posteriors
    return next(islice(improvements(model, steps, smoothing=0), _ROUNDS, None)).model.transitions


def run_hmmlearn(name: str, length: int, implementation: str) -> Any:
    from hmmlearn.hmm import CategoricalHMM

    start, transitions, emissions, symbols = generate(length)
    model = CategoricalHMM(
        _STATES, n_features=_SYMBOLS, n_iter=_ROUNDS, tol=-np.inf, init_params="", implementation=implementation
    )
    model.startprob_, model.transmat_, model.emissionprob_ = start, transitions, emissions
    column = symbols[:, np.newaxis]
    if name == "viterbi":
        return _log_probability(model.predict(column))
    return model.predict_proba(column) if name == "forward-backward" else model.fit(column).transmat_


def _log_probability(path: NDArray[np.intp]) -> float:
    """Two best paths may differ where they tie, and this may not."""
    start, transitions, emissions, symbols = generate(len(path))
    moved, emitted = transitions[path[:-1], path[1:]], emissions[path, symbols]
    return float(np.log(start[path[0]]) + np.log(moved).sum() + np.log(emitted).sum())
