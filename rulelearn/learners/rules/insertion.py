"""Make a list estimate better: insert the rule, at the place, that most shortens the description of the target."""

import math
from collections.abc import Sequence
from functools import reduce
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from rulelearn.core.bitset import Bitset, pack, unpack
from rulelearn.language.printer import show
from rulelearn.learners.helper_clauses import HelperCounter
from rulelearn.learners.rules.partition import Body, Partition
from rulelearn.learners.rules.settings import RuleSettings
from rulelearn.progress import status, trace
from rulelearn.search.budget import Run
from rulelearn.search.table.conjunctions import ConjunctionSearch, conjoin
from rulelearn.search.table.refinement import Refinements
from rulelearn.tasks.attributes import Floats, literals

_MOST_NEW_CONDITIONS = 3
"""In one insertion. A later one can narrow the rule further."""
_BITS_A_HELPER = 8
"""About the price of one more condition."""


class Insertion(NamedTuple):
    body: Body
    place: int
    gain: float
    """The bits by which the description of the target gets shorter."""
    saving: float
    """The gain, less the price of the rule."""


class ListSearch:
    """A rule must gain more than its price, and more than a share of the standard error of the description's length.

    The price keeps out what is luck. The error keeps out what is true but too slight for any test on as many rows
    to show, without which a list would grow in proportion to the table.
    """

    def __init__(self, refinements: Refinements, helpers: HelperCounter, settings: RuleSettings, run: Run) -> None:
        self._refinements, self._helpers, self._settings, self._run = refinements, helpers, settings, run
        self._search = ConjunctionSearch(refinements, _MOST_NEW_CONDITIONS, width=1)
        self._splits: dict[tuple[Body, bytes], Body] = {}
        self._gains: dict[Body, float] = {}

    def improve(self, found: Partition, given: Sequence[Body] = ()) -> Partition:
        """Start with the given rules before the default. They have paid their price already."""
        for place, body in enumerate(given):
            found = found.plus(place, body, self._cover(body))
        found = self._shortened(found, given)
        while not self._run.is_overdue and (best := self._best_insertion(found) or self._last_look(found)):
            status.info("refining a list of %d rules", len(found.bodies))
            trace.info("insert %s as rule %d: %.1f bits", _shown(best.body), best.place + 1, best.gain)
            found = found.plus(best.place, best.body, self._cover(best.body))
        return self._shortened(found, given)

    def _best_insertion(self, found: Partition) -> Insertion | None:
        least = self._least_gain(found)
        splits = filter(None, (self._split(found, place) for place in range(len(found.bodies))))
        pruned = (self._pruned(each, found) for each in self._most_gainful(list(splits), found))
        worthy = (each for each in pruned if each.saving > 0 and each.gain > least)
        return max(worthy, key=attrgetter("saving"), default=None)

    def _last_look(self, found: Partition) -> Insertion | None:
        self._gains.clear()
        return self._best_insertion(found)

    def _most_gainful(self, bodies: Sequence[Body], found: Partition) -> list[Insertion]:
        """Lazily (Minoux 1978): a gain seldom rises as the list grows, so the last one known serves as a bound."""
        placed: dict[Body, Insertion] = {}
        while True:
            beam = sorted(bodies, key=lambda each: -self._gains.get(each, math.inf))[: self._settings.beam]
            if all(each in placed for each in beam):
                return [placed[each] for each in beam]
            for body in set(beam) - set(placed):
                placed[body] = self._placed(body, found)
                self._gains[body] = placed[body].gain

    def _split(self, found: Partition, place: int) -> Body:
        """The rule at this place, with the conditions that best divide the rows that it takes. Empty if none do."""
        loss, body, rows = found.loss, found.bodies[place], pack(found.places == place)
        if (key := (body, rows.tobytes())) not in self._splits:
            statistics = loss.statistics(found.sums[:, place])
            total = (unpack(rows, len(statistics)) @ statistics)[:, None]

            def gain(kept: Floats) -> Floats:
                return loss.misfit(total) - loss.misfit(kept) - loss.misfit(total - kept)

            best = self._search.learn_one_rule(rows, statistics, gain)
            self._splits[key] = reduce(conjoin, best.conditions, body) if best.conditions else ()
        return self._splits[key]

    def _pruned(self, rule: Insertion, found: Partition) -> Insertion:
        """Without the conditions that do not pay. It may then take rows from other rules too."""
        while len(rule.body) > 1:
            shorter = (tuple(each for each in rule.body if each is not dropped) for dropped in rule.body)
            rival = max((self._placed(body, found) for body in shorter), key=attrgetter("saving"))
            if rival.saving < rule.saving:
                break
            rule = rival
        return rule

    def _placed(self, body: Body, found: Partition) -> Insertion:
        """At the last of the best places."""
        gains = found.gains(self._cover(body))
        place = len(gains) - 1 - int(gains[::-1].argmax())
        return Insertion(body, place, gains[place], gains[place] - self._price(body) - self._helper_price(body, found))

    def _shortened(self, found: Partition, given: Sequence[Body]) -> Partition:
        """From the last rule up, without those that the others have left too little to do."""
        for place, body in reversed(list(enumerate(found.bodies[:-1]))):
            rest, price = found.minus(place), 0 if body in given else self._price(body)
            price += self._helper_price(body, rest)
            if found.gain_over(rest) < max(price, self._least_gain(found)) and rest.unworthy <= found.unworthy:
                trace.info("drop %s: %.1f bits", _shown(body), found.gain_over(rest))
                found = rest
        return found

    def _least_gain(self, found: Partition) -> float:
        return self._settings.standard_errors * found.loss.standard_error(found.sums)

    def _price(self, body: Body) -> float:
        """The bits that say which conditions these are, in any order."""
        choices = sum(math.log2(self._refinements.choices[each.attribute]) for each in body)
        return self._settings.pruning * max(choices - math.log2(math.factorial(len(body))), 0)

    def _helper_price(self, body: Body, found: Partition) -> float:
        """Of the helper rules that it would bring into the list."""
        others = [each for other in found.bodies for each in other]
        return self._settings.pruning * _BITS_A_HELPER * (self._helpers([*others, *body]) - self._helpers(others))

    def _cover(self, body: Body) -> Bitset:
        return reduce(np.bitwise_and, map(self._refinements.rows_of, body))


def _shown(body: Body) -> str:
    return ", ".join(map(show, literals(body)))
