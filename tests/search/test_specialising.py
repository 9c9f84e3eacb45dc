import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulelearn.core.bitset import pack
from rulelearn.search.beam import _scoring
from rulelearn.search.bindings import Bindings, Tally
from rulelearn.search.mdl import Goal, Labels
from rulelearn.search.objective import foil_gain
from rulelearn.search.specialising import Bodies, Shortlist, specialise

SIZES = st.lists(st.sampled_from([0, 1, 2, 5, 63, 64, 65, 200]), min_size=2, max_size=14)


def bodies(passes, bits):
    return Bodies(passes, bits, np.zeros(len(bits), np.int64), np.ones(len(bits), np.int64))


@pytest.mark.parametrize("form", ["uncompiled", "compiled"])
@pytest.mark.parametrize("is_weighted", [False, True])
@given(
    sizes=SIZES, seed=st.integers(0, 1000), tolerance=st.sampled_from([0, 0.5, math.inf]), are_presumed=st.booleans()
)
def test_a_step_equals_scoring_every_candidate_by_sets(form, is_weighted, sizes, seed, tolerance, are_presumed):
    random = np.random.default_rng(seed)
    example = np.repeat(np.arange(len(sizes)), sizes)
    is_positive = np.array([True, False, *(random.random(len(sizes) - 2) < 0.5)])
    left = is_positive & np.array([True, *(random.random(len(sizes) - 1) < 0.8)])
    weights = random.integers(1, 5, len(sizes)).astype(float) if is_weighted else np.ones(len(sizes))
    bindings = Bindings(np.zeros((1, len(example)), np.int32), example, is_positive, np.ones(len(sizes), bool))
    tally = Tally(bindings, left, weights if is_weighted else None)
    labels = Labels(float(weights[left].sum()), float(weights[~is_positive].sum()), are_presumed)
    goal = Goal(left, labels, np.empty(0), tolerance)
    body = random.random(len(example)) < 0.7
    filters = random.random((6, len(example))) < np.array([[0], [0.01], [0.02], [0.3], [1], [1]])
    bits = random.random(6)

    covered = [set(example[body & each]) for each in filters]
    right = np.array([sum(weights[e] * left[e] for e in each) for each in covered], float)
    wrong = np.array([sum(weights[e] for e in each if not is_positive[e]) for each in covered], float)
    worth = np.array(list(map(goal.saving, right, wrong, bits)))
    scores = np.array([foil_gain(*each, *labels[:2]) for each in zip(right, wrong, strict=True)]) - bits

    beam, options = bodies(pack(body[None]) & tally.counted, np.zeros(1)), bodies(pack(filters), bits)
    shortlist = Shortlist(np.full((2, 6), -math.inf), np.full((2, 6), -1), np.zeros((2, 6), np.uint64))
    is_open, seen = np.ones((1, 6), bool), np.empty(0, np.uint64)
    with np.errstate(over="ignore"):
        step = getattr(specialise, form)
        best, found, promise, _ = step(beam, options, is_open, _scoring(goal, tally), seen, shortlist, -99.0, -math.inf)

    assert best == (worth.argmax() if worth.max() > -99 else -1)
    assert found == pytest.approx(max(-99, worth.max()), abs=1e-6)
    assert promise == pytest.approx(scores.max())
    is_hopeful = (wrong > 0) & (np.array(list(map(goal.bound, right, bits + 1))) > found)
    distinct = {}
    for option in np.argsort(-scores):
        if is_hopeful[option]:
            distinct.setdefault((beam.passes & options.passes[option]).tobytes(), option)
    assert [each for each in shortlist.candidates[0] if each >= 0 and is_hopeful[each]] == list(distinct.values())
