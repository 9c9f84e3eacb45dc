"""The best conjunction of filters on one skeleton, by beam search over bitsets."""

import math

import numpy as np
from numpy.typing import NDArray

from rulelearn.search.bindings import Tally
from rulelearn.search.budget import Budget
from rulelearn.search.mdl import Goal
from rulelearn.search.skeletons import Skeleton
from rulelearn.search.specialising import Bodies, Scoring, Shortlist, specialise

_MOST_FILTERS = 7
_STEP_WORK = 50_000


def refine(
    skeleton: Skeleton, tally: Tally, goal: Goal, to_beat: float, width: int, budget: Budget
) -> tuple[tuple[int, ...], float]:
    """The filters of the rule that saves most, if any saves more than `to_beat`; and the highest gain that was seen."""
    costs, filters, scoring = skeleton.maker.costs, skeleton.filters, _scoring(goal, tally)
    options = Bodies(filters.passes, filters.bits, filters.binds, filters.lengths)
    joins = np.array([len(skeleton.joins)], np.int64)
    beam = Bodies(tally.counted[None], costs.rule + costs.literal * joins, np.array([skeleton.binds], np.int64), joins)
    chosen: list[tuple[int, ...]] = [()]
    is_open = np.ones((1, len(options.bits)), bool)
    seen: list[int] = []
    best: tuple[int, ...] = ()
    promise = -math.inf
    for _ in range(_MOST_FILTERS):
        shape = (1 + math.isfinite(goal.tolerance), width)
        shortlist = Shortlist(np.full(shape, -math.inf), np.full(shape, -1, np.int64), np.zeros(shape, np.uint64))
        step = specialise.sized(8 * is_open.size * (len(tally.ends) + 2))
        with np.errstate(over="ignore"):
            top, to_beat, promise, work = step(
                beam, options, is_open, scoring, np.array(seen, np.uint64), shortlist, float(to_beat), float(promise)
            )
        budget.charge(work + _STEP_WORK)
        if top >= 0:
            body, option = divmod(top, len(options.bits))
            best = (*chosen[body], option)
        if not (following := _in_turn(shortlist, width)):
            break
        seen += following
        bodies, added = np.divmod(list(following.values()), len(options.bits))
        chosen = [(*chosen[body], option) for body, option in zip(bodies.tolist(), added.tolist(), strict=True)]
        beam, is_open = _extended(beam, bodies, options, added), is_open[bodies]
        is_open[:, 0] = False
    return best, promise


def _scoring(goal: Goal, tally: Tally) -> Scoring:
    counting = (tally.ends, tally.positive, tally.weights, tally.right_scale, tally.wrong_scale)
    limits = (float(goal.tolerance), float(goal.most_bits), float(goal.most_literals))
    return Scoring(*counting, goal.labels, *limits, goal.guard_bits, goal.bounds(tally.right_scale))


def _in_turn(shortlist: Shortlist, width: int) -> dict[int, int]:
    """Candidates by their fingerprints: the best by gain, the best by purity, the second best by gain, and so on."""
    ranked = zip(shortlist.prints.T.ravel().tolist(), shortlist.candidates.T.ravel().tolist(), strict=True)
    following: dict[int, int] = {}
    for fingerprint, candidate in ranked:
        if candidate >= 0 and len(following) < width:
            following.setdefault(fingerprint, candidate)
    return following


def _extended(beam: Bodies, bodies: NDArray[np.int64], options: Bodies, added: NDArray[np.int64]) -> Bodies:
    return Bodies(
        beam.passes[bodies] & options.passes[added],
        beam.bits[bodies] + options.bits[added],
        beam.binds[bodies] | options.binds[added],
        beam.lengths[bodies] + options.lengths[added],
    )
