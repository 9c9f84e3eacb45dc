"""Structure search over orderings of the variables (Teyssier and Koller, 2005).

Given an ordering, each variable picks its parents among those before it, independently of the others, and no
cycle can arise. Moving one variable can turn many arcs at once, which a search over single arcs cannot.
"""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rulelearn.learners.bayes_net.sample import Structure
from rulelearn.learners.bayes_net.scores import Scores, members
from rulelearn.search.budget import Run

_TIE = 1e-6
_RESTART_WORK = 4_000_000
"""What restarts may take on average, in the units of `Scores.work`. A large sample gets fewer than it asks for."""
_STEP_WORK = 60
"""What passing one variable costs, in those units."""


@dataclass(frozen=True)
class Constraints:
    required: Sequence[int]
    """For each variable, the set of parents that it must have. They make no cycle."""
    forbidden: Sequence[int]
    max_parents: int
    """The search adds no parent to a variable that has this many."""


class Found(NamedTuple):
    structure: Structure
    score: float
    restarts: int
    order: Sequence[int]


class _Family(NamedTuple):
    score: float
    parents: int
    consulted: int
    """The variables whose being available or not decided the choice. No other can change it."""


@dataclass
class _Ordering:
    order: list[int]
    families: list[_Family]

    @property
    def score(self) -> float:
        return sum(family.score for family in self.families)


def search(scores: Scores, constraints: Constraints, restarts: int, run: Run, start: Sequence[int] = ()) -> Found:
    """Climb to a local optimum, and then again and again from a disturbed copy of the best ordering so far."""
    searcher = _Searcher(scores, constraints, run)
    best = searcher.climb(searcher.arrange(start or searcher.shuffled(range(len(constraints.required)))), None)
    done, budget = 0, scores.work + restarts * _RESTART_WORK
    while done < restarts and scores.work < budget and not run.is_overdue:
        other = searcher.climb(searcher.arrange(searcher.disturb(best)), best)
        if other.score > best.score - _TIE:  # a tie is taken, to drift among equivalent graphs
            best = other
        done += 1
    return Found(tuple(tuple(members(family.parents)) for family in best.families), best.score, done, best.order)


class _Searcher:
    def __init__(self, scores: Scores, constraints: Constraints, run: Run) -> None:
        self._scores, self._constraints, self._run = scores, constraints, run
        self._random = random.Random(run.seed)
        self._chosen: dict[tuple[int, int], _Family] = {}

    def shuffled(self, variables: Iterable[int]) -> list[int]:
        return sorted(variables, key=lambda _: self._random.random())

    def arrange(self, wanted: Sequence[int]) -> _Ordering:
        """The ordering nearest to `wanted` in which required parents come first."""
        families: dict[int, _Family] = {}
        before, waiting = 0, list(reversed(wanted))
        while waiting:
            variable = waiting.pop()
            if absent := self._constraints.required[variable] & ~before:
                waiting += [variable, *members(absent)]
            elif variable not in families:
                families[variable] = self._choose(variable, before)
                before |= 1 << variable
        return _Ordering(list(families), [families[variable] for variable in range(len(wanted))])

    def disturb(self, ordering: _Ordering) -> list[int]:
        """Shuffle a few connected variables among their places."""
        count = len(ordering.order)
        region = 1 << self._random.randrange(count)
        for _ in range(self._random.randint(2, 12)):
            border = list(members(_adjacent(ordering, region) & ~region)) or range(count)
            region |= 1 << self._random.choice(border)
        moved = iter(self.shuffled(members(region)))
        return [next(moved) if region >> variable & 1 else variable for variable in ordering.order]

    def climb(self, ordering: _Ordering, settled: _Ordering | None) -> _Ordering:
        """Move variables to their best places, looking only near what differs from a settled ordering."""
        restless = _changed(ordering, settled) if settled else (1 << len(ordering.order)) - 1
        while restless and not self._run.is_overdue:
            earlier = ordering
            for variable in self.shuffled(members(restless)):
                ordering = ordering if self._run.is_overdue else self._move(ordering, variable)
            restless = _changed(ordering, earlier)
        return ordering

    def _move(self, ordering: _Ordering, variable: int) -> _Ordering:
        order, place = ordering.order, ordering.order.index(variable)
        self._scores.work += _STEP_WORK * len(order)
        before = [0]
        for each in order:
            before.append(before[-1] | 1 << each)
        slides = (
            self._slide(ordering, place, way, before)
            for way in (range(place - 1, -1, -1), range(place + 1, len(order)))
        )
        _, target, changes = max(slides, key=lambda slide: round(slide[0] / _TIE))
        if target == place:
            return ordering
        moved = _Ordering(order.copy(), ordering.families.copy())
        moved.order.insert(target, moved.order.pop(place))
        for each, family in changes:
            moved.families[each] = family
        return moved

    def _slide(
        self, ordering: _Ordering, place: int, way: range, before: list[int]
    ) -> tuple[float, int, list[tuple[int, _Family]]]:
        """The best place along the way for the variable at `place`: its gain, and the families that change."""
        order, families, required = ordering.order, ordering.families, self._constraints.required
        variable = order[place]
        bit, own, available = 1 << variable, families[variable], before[place]
        gain, changes = 0.0, list[tuple[int, _Family]]()
        best = (0.0, place, 0)
        for position in way:
            other = order[position]
            if required[other] & bit or required[variable] >> other & 1:
                break
            available ^= 1 << other
            if own.consulted >> other & 1:
                gain -= own.score
                own = self._choose(variable, available)
                gain += own.score
                changes.append((variable, own))
            if families[other].consulted & bit:
                theirs = self._choose(other, before[position] ^ bit)
                gain += theirs.score - families[other].score
                changes.append((other, theirs))
            if gain > best[0] + _TIE:
                best = (gain, position, len(changes))
        return best[0], best[1], changes[: best[2]]

    def _choose(self, child: int, available: int) -> _Family:
        """Add the best available parent while one helps, and then drop those that no longer do."""
        scores, constraints = self._scores, self._constraints
        scores.work += 20 * _STEP_WORK
        available &= ~constraints.forbidden[child]
        parents, consulted = constraints.required[child], 0
        while parents.bit_count() < constraints.max_parents:
            for addition in scores.additions(child, parents):
                consulted |= addition
                if addition & available:
                    parents |= addition
                    break
            else:
                break
        if (child, parents) not in self._chosen:
            self._chosen[child, parents] = self._shrink(child, parents)
        score, parents, _ = self._chosen[child, parents]
        return _Family(score, parents, consulted)

    def _shrink(self, child: int, parents: int) -> _Family:
        while True:
            optional = members(parents & ~self._constraints.required[child])
            options = [parents, *(parents ^ 1 << each for each in optional)]
            best = max(options, key=lambda option: round(self._scores.of(child, option) / _TIE))
            if best == parents:
                return _Family(self._scores.of(child, parents), parents, 0)
            parents = best


def _adjacent(ordering: _Ordering, variables: int) -> int:
    """The parents and the children of the variables."""
    found = 0
    for child, family in enumerate(ordering.families):
        if variables >> child & 1:
            found |= family.parents
        if family.parents & variables:
            found |= 1 << child
    return found


def _changed(new: _Ordering, old: _Ordering) -> int:
    """The variables in and beside the families that differ."""
    found = 0
    for child, (one, other) in enumerate(zip(new.families, old.families, strict=True)):
        if one.parents != other.parents:
            found |= 1 << child | one.parents | other.parents
    return found | _adjacent(new, found)
