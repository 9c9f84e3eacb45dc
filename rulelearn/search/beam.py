"""The best conjunction of filters on one skeleton, by beam search over bitsets."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulelearn.search.bindings import Tally
from rulelearn.search.mdl import Counts, Labels
from rulelearn.search.skeletons import Skeleton
from rulelearn.search.specialising import Bodies, Scoring, Shortlist, specialise

_MOST_FILTERS = 7
_STEP_WORK = 50_000


@dataclass(frozen=True)
class Aim:
    """What makes one rule better than another: the bits that it saves, less the bits that it takes."""

    labels: Labels
    tolerance: float
    """How many negatives a rule may cover for each positive: none, some, or an infinity."""
    least_right: int
    most_bits: float
    guard_bits: NDArray[np.float64]
    """For each head variable, the cost of a literal that only makes it safe: infinite if there is none."""
    most_literals: float = math.inf
    _hopes: dict[float, NDArray[np.float64]] = field(default_factory=dict, init=False)

    def worth(self, right: Counts, wrong: Counts, bits: Counts) -> Counts:
        allowed = (
            (right >= self.least_right) & (bits < self.most_bits) & (wrong / np.maximum(right, 1) <= self.tolerance)
        )
        return np.where(allowed, self.labels.saving(right, wrong) - bits, -math.inf)

    def hope(self, right: Counts, bits: Counts) -> Counts:
        """The worth of a specialisation that loses every negative and no positive, at no cost."""
        return self.worth(right, 0.0, bits)

    def scoring(self, tally: Tally) -> Scoring:
        labels, scale = self.labels, tally.right_scale
        if scale not in self._hopes:
            counts = np.arange(round(labels.positives / scale) + 1, dtype=np.float64) * scale
            self._hopes[scale] = np.asarray(self.hope(counts, 0.0))
        counting = (tally.ends, tally.positive, scale, tally.wrong_scale)
        examples = (float(labels.positives), float(labels.negatives), labels.are_presumed)
        limits = (float(self.tolerance), float(self.most_bits), float(self.most_literals))
        return Scoring(*counting, *examples, *limits, self.guard_bits, self._hopes[scale])


class Conjunction(NamedTuple):
    filters: tuple[int, ...]
    binds: int


class Outcome(NamedTuple):
    best: Conjunction | None
    promise: float
    """The highest gain that was seen, in a finished rule or not. It ranks the skeleton for further joins."""
    work: int


def refine(skeleton: Skeleton, tally: Tally, aim: Aim, to_beat: float, width: int) -> Outcome:
    """Find the rule on this skeleton that is worth most, if any is worth more than `to_beat`."""
    costs, filters, scoring = skeleton.maker.costs, skeleton.filters, aim.scoring(tally)
    options = Bodies(filters.passes, filters.bits, filters.binds, filters.lengths)
    joins = np.array([len(skeleton.joins)], np.int64)
    beam = Bodies(tally.counted[None], costs.rule + costs.literal * joins, np.array([skeleton.binds], np.int64), joins)
    chosen: list[tuple[int, ...]] = [()]
    is_open = np.ones((1, len(options.bits)), bool)
    seen: list[int] = []
    best, promise, work = None, -math.inf, 0
    for _ in range(_MOST_FILTERS):
        shape = (1 + math.isfinite(aim.tolerance), width)
        shortlist = Shortlist(np.full(shape, -math.inf), np.full(shape, -1, np.int64), np.zeros(shape, np.uint64))
        step = specialise.sized(8 * is_open.size * (len(tally.ends) + 2))
        with np.errstate(over="ignore"):
            top, to_beat, promise, steps = step(
                beam, options, is_open, scoring, np.array(seen, np.uint64), shortlist, float(to_beat), float(promise)
            )
        work += steps + _STEP_WORK
        if top >= 0:
            body, option = divmod(top, len(options.bits))
            best = Conjunction((*chosen[body], option), int(beam.binds[body] | options.binds[option]))
        if not (following := _in_turn(shortlist, width)):
            break
        seen += following
        bodies, added = np.divmod(list(following.values()), len(options.bits))
        chosen = [(*chosen[body], option) for body, option in zip(bodies.tolist(), added.tolist(), strict=True)]
        beam, is_open = _extended(beam, bodies, options, added), is_open[bodies]
        is_open[:, 0] = False
    return Outcome(best, promise, work)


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
