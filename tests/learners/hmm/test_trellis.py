"""Viterbi and forward-backward against every path, and against the umbrella world of Russell and Norvig."""

import itertools
import math
from decimal import Decimal

import numpy as np
import pytest

from rulelearn.learners.hmm import trellis
from rulelearn.learners.hmm.trellis import Chain, ImpossibleStepError, Steps, forward_backward, viterbi

UMBRELLA_WORLD = Chain(np.array([0.5, 0.5]), np.array([[0.7, 0.3], [0.3, 0.7]]))
UMBRELLA = np.array([[0.9, 0.2], [0.1, 0.8]])


def steps_of(*sequences):
    begins = [step == 0 for sequence in sequences for step in range(len(sequence))]
    return Steps(np.concatenate(sequences).astype(np.intp), np.array(begins))


def path_probability(chain, emissions, symbols, path):
    """As a decimal, which does not underflow."""
    tables = [each for each in chain if each is not None]
    factors = [emissions[symbol, state] for symbol, state in zip(symbols, path, strict=True) if symbol >= 0]
    for step in range(len(path)):
        order = min(step, len(tables) - 1)
        factors.append(tables[order][path[step - order : step + 1]])
    return math.prod(map(Decimal, factors))


def random_distributions(random, decades, *shape):
    """With some zeros, but never in the first place, so that every sequence is possible."""
    table = 0.1 ** (decades * random.random(shape))
    table[..., 1:] *= random.random(shape)[..., 1:] < 0.7
    return table / table.sum(axis=-1, keepdims=True)


@pytest.mark.parametrize("decades", [1, 300])
@pytest.mark.parametrize("seed", range(18))
def test_both_agree_with_every_path(seed, decades, monkeypatch):
    random = np.random.default_rng(seed)
    size = 1 + seed // 2 % 3
    monkeypatch.setattr(trellis, "_BLOCK_CELLS", int(random.choice([1, 7, 30, 10_000])))
    chain = Chain(*(random_distributions(random, decades, *[size] * axes) for axes in range(1, 3 + seed % 2)))
    emissions = random_distributions(random, decades, 3, size)
    sequences = [random.integers(-1, 3, random.integers(1, 6)) for _ in range(3)]
    steps = steps_of(*sequences)
    smoothed, best = forward_backward(chain, emissions, steps), viterbi(chain, emissions, steps)

    posteriors, transitions, log_likelihood = np.zeros((len(best), size)), np.zeros((size, size)), 0
    for first, symbols in zip(np.flatnonzero(steps.begins), sequences, strict=True):
        paths = itertools.product(range(size), repeat=len(symbols))
        chances = {path: path_probability(chain, emissions, symbols, path) for path in paths}
        total = sum(chances.values())
        log_likelihood += float(total.ln())
        assert float(chances[tuple(best[first : first + len(symbols)])] / max(chances.values())) == pytest.approx(1)
        for path, chance in chances.items():
            posteriors[first + np.arange(len(path)), path] += float(chance / total)
            for pair in itertools.pairwise(path):
                transitions[pair] += float(chance / total)
    assert smoothed.posteriors == pytest.approx(posteriors)
    assert smoothed.transitions == pytest.approx(transitions)
    assert smoothed.log_likelihood == pytest.approx(log_likelihood)


def test_the_umbrella_world():
    steps = steps_of([0, 0, 1, 0, 0])
    rain = forward_backward(UMBRELLA_WORLD, UMBRELLA, steps).posteriors[:, 0]
    assert rain == pytest.approx([0.8673, 0.8204, 0.3075, 0.8204, 0.8673], abs=5e-5)
    assert viterbi(UMBRELLA_WORLD, UMBRELLA, steps).tolist() == [0, 0, 1, 0, 0]


def test_a_state_that_falls_behind_by_more_than_a_float_can_tell_still_wins():
    chain = Chain(np.array([0.5, 0.5]), np.eye(2))
    emissions = np.array([[1 - 1e-9, 1e-9], [1e-9, 1 - 1e-9]])
    steps = steps_of([0] * 100 + [1] * 102)
    smoothed = forward_backward(chain, emissions, steps)
    assert smoothed.posteriors[:, 1] == pytest.approx(1)
    assert smoothed.transitions[1, 1] == pytest.approx(201)
    assert smoothed.log_likelihood == pytest.approx(math.log(0.5) + 100 * math.log(1e-9))
    assert viterbi(chain, emissions, steps).all()


def test_a_long_sequence_loses_no_precision():
    steps = steps_of(np.arange(4000) % 2)
    smoothed = forward_backward(UMBRELLA_WORLD, np.full((2, 2), 0.5), steps)
    assert smoothed.log_likelihood == pytest.approx(4000 * math.log(0.5), rel=1e-10)
    assert abs(smoothed.posteriors - 0.5).max() < 1e-10


@pytest.mark.parametrize("algorithm", [viterbi, forward_backward])
def test_the_first_impossible_step_is_named(algorithm, monkeypatch):
    monkeypatch.setattr(trellis, "_BLOCK_CELLS", 4)
    with pytest.raises(ImpossibleStepError) as raised:
        algorithm(Chain(np.array([0.5, 0.5]), np.eye(2)), np.eye(2), steps_of([0, 0], [1, 1, 1, 0, 0]))
    assert raised.value.step == 5
