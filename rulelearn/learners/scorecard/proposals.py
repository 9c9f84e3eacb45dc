"""Rules worth trying next: LearnOneRule on the gradient, and variations of the rules that are there."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial, reduce

import numpy as np

from rulelearn.core.bitset import Bitset, pack, unpack
from rulelearn.learners.scorecard.fitting import Fit
from rulelearn.learners.scorecard.monotone import Directions
from rulelearn.learners.scorecard.ramps import RampSearch
from rulelearn.learners.scorecard.settings import ScorecardSettings
from rulelearn.learners.scorecard.terms import Term
from rulelearn.search.table.conjunctions import ConjunctionSearch, conjoin
from rulelearn.search.table.refinement import Refinements
from rulelearn.tasks.attributes import Attribute, Condition, Floats
from rulelearn.tasks.view import AttributeView

_BEAM = 2
_SHARE_OF_LUCK = 0.3
_LINES = 20
"""Many, since a number that goes with another shows its worth only once the points of both are fitted."""
_VARIED = 2
"""Of the rules that are there, so many are varied in each round."""


class Proposer:
    def __init__(
        self, view: AttributeView, settings: ScorecardSettings, directions: Directions, is_quantity: bool
    ) -> None:
        self._size, self._settings, self.directions = len(view), settings, directions
        self._refinements = Refinements(view.attributes, len(view), negation=True)
        has_ramps = is_quantity and settings.linear
        self._ramps = RampSearch(view.attributes, self._refinements.histogram) if has_ramps else None
        share = _SHARE_OF_LUCK * (2 if is_quantity else 1)  # a quantity's errors vary in size, which adds to luck
        self._luck: Mapping[Attribute, float] = {
            each: share * 2 * math.log(max(count, 1)) for each, count in self._refinements.choices.items()
        }
        self._everything = pack(np.ones(len(view), bool))
        self.price = cache(self._price)
        self._barred = {sign: self._refinements.matching(directions.barred(sign)) for sign in (1, -1)}

    def _price(self, term: Term) -> float:
        """What it must gain. The best of n useless conditions gains about 2 log n, but they overlap.

        The first condition is at half price, as a column is likelier to matter alone than together with another.
        """
        lucks = [self._luck[each.attribute] for each in term.tests]
        return sum(lucks) - min(lucks) / 2

    def rows(self, conditions: Sequence[Condition]) -> Bitset:
        return reduce(np.bitwise_and, map(self._refinements.rows_of, conditions), self._everything)

    def propose(self, fit: Fit, terms: Sequence[Term], turn: int) -> Iterator[Term]:
        rows = pack(fit.loss.weights > 0)
        pairs = zip(fit.derivatives.curvature, fit.derivatives.descent, strict=True)
        statistics = [_exact(np.column_stack(each)) for each in pairs]
        for output, own in enumerate(statistics):
            for sign in (1, -1):
                yield from self._narrowed(Term((), output), rows, own, fit, sign, self._settings.max_conditions)
        yield from self._sloped(Term(()), rows, statistics[0])
        for place in sorted({(turn * _VARIED + each) % len(terms) for each in range(_VARIED) if terms}):
            yield from self._varied(terms[place], turn, rows, statistics[terms[place].output], fit)

    def _varied(self, term: Term, turn: int, rows: Bitset, statistics: Floats, fit: Fit) -> Iterator[Term]:
        """With a condition less, or another in its place, or one more; or with a slope."""
        parents = [term] if len(term.tests) < self._settings.max_conditions else []
        shorter = [
            term._replace(conditions=(*term.conditions[:at], *term.conditions[at + 1 :]))
            for at in range(len(term.conditions))
        ]
        shorter = [each for each in shorter if each.tests]
        yield from shorter
        parents += [shorter[turn % len(shorter)]] if shorter else []
        for parent in parents:
            covered = rows & self.rows(parent.tests)
            own = statistics
            if parent.ramp:
                values = parent.values(covered, self._size)
                values /= math.sqrt((values @ values) / max(int(np.count_nonzero(values)), 1)) or 1
                own = _exact(statistics * np.column_stack([values**2, values]))
            yield from self._narrowed(parent, covered, own, fit, 0, 1)
            yield from self._sloped(Term(parent.tests), covered, statistics)

    def _narrowed(
        self, parent: Term, rows: Bitset, statistics: Floats, fit: Fit, sign: int, length: int
    ) -> Iterator[Term]:
        """With a `sign`, only rules whose points would have it. With none, both sides of each condition."""
        whole = unpack(rows, self._size) @ statistics
        objective = partial(_squared_gradient, whole=whole, penalty=fit.penalty, sign=sign)
        search = ConjunctionSearch(self._refinements, length, _BEAM, self._barred.get(sign))
        for found in search.explore(rows, statistics, objective):
            if found.conditions:
                yield parent._replace(conditions=reduce(conjoin, found.conditions, parent.conditions))
                if not sign and (other := _opposite(found.conditions[0])):
                    yield parent._replace(conditions=conjoin(parent.conditions, other))

    def _sloped(self, parent: Term, rows: Bitset, statistics: Floats) -> Iterator[Term]:
        if not self._ramps:
            return
        tally = self._refinements.tally(np.flatnonzero(unpack(rows, self._size)), statistics)
        lines, knots = (2, 2) if parent.conditions else (_LINES, 4)
        for ramp in self._ramps.best(tally, lines, knots, self._settings.min_coverage):
            term = Term(conjoin(parent.conditions, ramp.condition)[:-1], ramp=ramp)
            if len(term.tests) <= self._settings.max_conditions:
                yield term


def _squared_gradient(sums: Floats, whole: Floats, penalty: float, sign: int) -> Floats:
    """Twice the fall in loss that Newton's method expects from setting some rows apart from the rest."""
    curvature, descent = sums
    excess = descent - curvature * (whole[1] / (whole[0] or 1))
    gains = (
        excess * (sign * np.abs(excess) if sign else excess) / (curvature * (1 - curvature / (whole[0] or 1)) + penalty)
    )
    return np.where((curvature > 0) & (curvature < whole[0]), gains, -np.inf)


def _opposite(condition: Condition) -> Condition | None:
    pairs = {"<=": ">", ">": "<=", "holds": "fails", "fails": "holds", "!=": "="}
    return condition._replace(operator=pairs[condition.operator]) if condition.operator in pairs else None


def _exact(statistics: Floats) -> Floats:
    """Multiples of a power of two add up exactly, so that ties are ties on every machine. No curvature is 0."""
    unit = 2.0 ** (math.frexp(float(np.abs(statistics).sum()))[1] - 36)
    steps = np.rint(statistics / unit)
    np.maximum(steps[:, 0], 1, out=steps[:, 0])
    return steps * unit
