"""LearnOneRule for any objective that depends only on sums over the rows that a rule covers.

With each row's weight and weighted target as the statistics, for instance, it can be the fall in squared error.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rulelearn.core.bitset import Bitset, unpack
from rulelearn.search.table.refinement import Objective, Refinements
from rulelearn.tasks.attributes import Condition, Floats, RowNumbers


class Conjunction(NamedTuple):
    conditions: tuple[Condition, ...]
    rows: Bitset
    """Those that it covers of the rows that were searched."""
    sums: Floats
    """Of each statistic, over those rows."""
    score: float


@dataclass(frozen=True)
class ConjunctionSearch:
    refinements: Refinements
    length: int
    """The most steps. A bound that tightens an earlier one takes a step, and replaces it."""
    width: int
    barred: RowNumbers | None = None
    """Conditions that are not to be tried, from `Refinements.matching`."""

    def learn_one_rule(
        self, rows: Bitset, statistics: Floats, objective: Objective, price: Callable[[Condition], float] = lambda _: 0
    ) -> Conjunction:
        """The conjunction that scores most, less the price of its conditions. It may be the empty one."""
        return max(self.explore(rows, statistics, objective), key=lambda each: each.score - sum(map(price, each[0])))

    def explore(self, rows: Bitset, statistics: Floats, objective: Objective) -> Iterator[Conjunction]:
        """All that a beam meets, each set of rows once, from the empty conjunction to the longest."""
        beam, seen = [_scored((), rows, statistics, objective)], {rows.tobytes()}
        yield from beam
        for _ in range(self.length):
            children = []
            for parent in beam:
                tally = self.refinements.tally(np.flatnonzero(unpack(parent.rows, len(statistics))), statistics)
                count = self.width + 1  # one of them may change nothing
                for condition in self.refinements.best(tally, objective, count, self.barred):
                    covered = parent.rows & self.refinements.rows_of(condition)
                    if covered.tobytes() not in seen:
                        seen.add(covered.tobytes())
                        children.append(_scored(conjoin(parent.conditions, condition), covered, statistics, objective))
            yield from children
            beam = sorted(children, key=lambda each: -each.score)[: self.width]


def conjoin(conditions: tuple[Condition, ...], new: Condition) -> tuple[Condition, ...]:
    """The conditions with one that narrows them further, less those that it implies."""
    implied = {"<=": ("<=", "known"), ">": (">", "known"), "=": ("!=",), "missing": ("!=",)}.get(new.operator, ())
    return (*(each for each in conditions if each.attribute is not new.attribute or each.operator not in implied), new)


def _scored(conditions: tuple[Condition, ...], rows: Bitset, statistics: Floats, objective: Objective) -> Conjunction:
    sums = unpack(rows, len(statistics)) @ statistics
    return Conjunction(conditions, rows, sums, float(objective(sums[:, None])[0]))
