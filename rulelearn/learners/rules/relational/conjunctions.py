"""The best conjunction of filters on one skeleton, by beam search over bitsets."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.bitset import Bitset
from rulelearn.learners.rules.relational.bindings import Tally
from rulelearn.learners.rules.relational.description import Counts, Labels
from rulelearn.learners.rules.relational.skeletons import Skeleton

_MOST_FILTERS = 7


@dataclass(frozen=True)
class Aim:
    """What makes one rule better than another: the bits that it saves, less the bits that it takes."""

    labels: Labels
    is_exact: bool
    """Whether a rule must cover no negative."""
    least_right: int
    most_bits: float
    guard_bits: NDArray[np.float64]
    """For each head variable, the cost of a literal that only makes it safe: infinite if there is none."""

    def worth(self, right: Counts, wrong: Counts, bits: Counts) -> Counts:
        allowed = (right >= self.least_right) & (bits < self.most_bits) & ((wrong == 0) | (not self.is_exact))
        return np.where(allowed, self.labels.saving(right, wrong) - bits, -math.inf)

    def hope(self, right: Counts, bits: Counts) -> Counts:
        """The worth of a specialisation that loses every negative and no positive, at no cost."""
        return self.worth(right, 0.0, bits)

    def ranking(self, right: Counts, wrong: Counts, bits: Counts) -> NDArray[np.intp]:
        """The order in which to specialise candidates: by gain, and for an exact rule by purity in turn."""
        gain = self.labels.gain(right, wrong)
        by_gain = np.argsort(bits - gain, kind="stable")
        if not self.is_exact:
            return by_gain
        by_purity = np.argsort(bits / 16 - gain / np.sqrt(right), kind="stable")
        return np.stack([by_gain, by_purity], axis=1).ravel()

    def unsafety(self, binds: NDArray[np.int64]) -> NDArray[np.float64]:
        """The bits that it will take to bind the head variables that are still unbound."""
        unbound = (binds[:, None] >> np.arange(len(self.guard_bits))) & 1 == 0
        bits: NDArray[np.float64] = np.where(unbound, self.guard_bits, 0).sum(axis=1)
        return bits


class Conjunction(NamedTuple):
    filters: tuple[int, ...]
    passes: Bitset
    bits: float
    binds: int


class Outcome(NamedTuple):
    best: Conjunction | None
    promise: float
    """The highest gain that was seen, in a finished rule or not. It ranks the skeleton for further joins."""
    work: int


def refine(skeleton: Skeleton, tally: Tally, aim: Aim, to_beat: float, width: int) -> Outcome:
    """Find the rule on this skeleton that is worth most, if any is worth more than `to_beat`."""
    costs, options = skeleton.maker.costs, skeleton.filters
    # The first option adds nothing, so that the bare skeleton is judged too.
    passes = np.vstack([tally.counted, options.passes])
    option_bits, option_binds = np.append(0.0, options.bits), np.append(0, options.binds)
    beam = [Conjunction((), tally.counted, costs.rule + costs.literal * len(skeleton.joins), skeleton.binds)]
    seen = {(tally.counted.tobytes(), skeleton.binds)}
    best, promise, work = None, -math.inf, 0

    def extended(candidate: int) -> Conjunction:
        body, option = beam[candidate // len(passes)], candidate % len(passes)
        filters = (*body.filters, option - 1) if option else body.filters
        return Conjunction(filters, body.passes & passes[option], float(bits[candidate]), int(binds[candidate]))

    for _ in range(_MOST_FILTERS):
        right, wrong = np.vstack([tally.count(body.passes, passes) for body in beam]).T
        bits = np.add.outer([body.bits for body in beam], option_bits).ravel()
        binds = np.bitwise_or.outer([body.binds for body in beam], option_binds).ravel()
        work += len(beam) * (passes.size + 50 * len(passes)) + 50_000
        unsafety = aim.unsafety(binds)
        worth = np.asarray(aim.worth(right, wrong, bits + unsafety))
        top = int(worth.argmax())
        if worth[top] > to_beat + 1e-9:
            best, to_beat = extended(top), float(worth[top])
        promise = max(promise, float(np.max(aim.labels.gain(right, wrong) - bits)))
        is_unfinished = (wrong > 0) | (unsafety > 0)
        hopeful = np.flatnonzero(is_unfinished & (aim.hope(right, bits + 1) > to_beat))
        following = []
        for candidate in hopeful[aim.ranking(right[hopeful], wrong[hopeful], bits[hopeful])[: 8 * width]].tolist():
            body = extended(candidate)
            if (coverage := (body.passes.tobytes(), body.binds)) not in seen:
                seen.add(coverage)
                following.append(body)
                if len(following) == width:
                    break
        if not (beam := following):
            break
    return Outcome(best, promise, work)
