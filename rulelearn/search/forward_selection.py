"""Forward selection of features: each round climbs to the one that best explains the residuals of those so far."""

from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from heapq import nlargest
from typing import Generic, Protocol, TypeVar

import numpy as np

from rulelearn.search.budget import Budget, Run
from rulelearn.search.residuals import Bins, Residuals
from rulelearn.tasks.attributes import Floats
from rulelearn.tasks.bins import binned

Feature = TypeVar("Feature", bound=Hashable)

_COARSE, _FINE = 32, 1024
"""Numbers of bins."""
_MOST_ROUNDS = 16
_BEAM = 6
_MOST_CHANGES = 6
_REMEMBERED = 8192
_WORK = 1_500_000_000
"""In examples and bindings visited."""
_OVERHEAD = 8000
"""What a candidate costs however few the examples."""


class Space(Protocol[Feature]):
    """Features that lead to one another by small changes. No feature is in two spaces."""

    effort: int
    """The work of computing one feature's values."""

    def starts(self) -> Iterable[Feature]: ...
    def neighbours(self, feature: Feature) -> Iterable[Feature]: ...
    def simplifications(self, feature: Feature) -> Iterable[Feature]: ...
    def values(self, feature: Feature) -> Floats: ...
    def cost(self, feature: Feature) -> float: ...
    def family(self, feature: Feature) -> Hashable:
        """Only the best start of a family is climbed from."""


class ForwardSelection(Generic[Feature]):
    def __init__(self, spaces: Sequence[Space[Feature]], residuals: Residuals, run: Run) -> None:
        self._residuals, self._budget = residuals, Budget(_WORK, run)
        self._spaces = {feature: space for space in spaces for feature in space.starts()}
        self._bins, self._cost = lru_cache(_REMEMBERED)(self._binned), lru_cache(_REMEMBERED)(self._priced)
        self._scores: dict[Feature, float] = {}

    def select(self, attributes: Sequence[Floats]) -> list[Feature]:
        """The features that add to the known attributes. One that a later one makes needless is dropped."""
        known = [binned(each, _FINE).cells for each in attributes]
        chosen: dict[Feature, Bins] = {}
        starts, tested = self._starts(), self._residuals.refit(known)
        for _ in range(_MOST_ROUNDS):
            if (best := self._best(starts, chosen)) is None:
                break
            chosen[best] = self._binned(best, _FINE)
            chosen = {each: chosen[each] for each in sorted(chosen, key=self._cost)}  # ties go to the simpler
            tested = self._residuals.refit([*known, *chosen.values()])
            self._scores.clear()
            if self._budget.is_spent:
                break
        return [each for place, each in enumerate(chosen, len(known)) if place in tested or self._score(each) > 0]

    def best_start(self) -> list[Feature]:
        """The one that explains most, whatever its cost, unless all are constant."""
        varying = (each for each in self._starts() if np.ptp(self._bins(each)))
        return nlargest(1, varying, key=lambda each: self._residuals.gain(self._bins(each)))

    def _starts(self) -> list[Feature]:
        """As many as a sixth of the work pays for, the simplest first."""
        starts, work = [], 0
        for feature in sorted(self._spaces, key=self._cost):
            if (work := work + _OVERHEAD + self._spaces[feature].effort) > _WORK // 6:
                break
            starts.append(feature)
        return starts

    def _best(self, starts: Sequence[Feature], chosen: Iterable[Feature]) -> Feature | None:
        """Climbs from the best start of each promising family, and from each feature already chosen."""
        leaders: dict[object, Feature] = {}
        for feature in sorted(starts, key=self._score, reverse=True):
            leaders.setdefault((space := self._spaces[feature], space.family(feature)), feature)
        peaks = [self._simplified(self._climb(each)) for each in [*list(leaders.values())[:_BEAM], *chosen]]
        best = max((each for each in peaks if each not in chosen), key=self._score, default=None)
        return best if best is not None and self._score(best) > 0 else None

    def _climb(self, feature: Feature) -> Feature:
        for _ in range(_MOST_CHANGES):
            best = max(self._beside(feature, self._spaces[feature].neighbours(feature)), key=self._score)
            if best == feature or self._budget.is_spent:
                return best
            feature = best
        return feature

    def _simplified(self, feature: Feature) -> Feature:
        """Without the filters whose only merit is to shift the values towards an edge of the coarse bins."""
        if len(rivals := self._beside(feature, self._spaces[feature].simplifications(feature))) == 1:
            return feature
        best = max(rivals, key=lambda each: self._residuals.gain(self._binned(each, _FINE)) - self._cost(each))
        return feature if best == feature else self._simplified(best)

    def _beside(self, feature: Feature, others: Iterable[Feature]) -> list[Feature]:
        self._spaces |= (found := dict.fromkeys([feature, *others], self._spaces[feature]))
        return list(found)

    def _score(self, feature: Feature) -> float:
        if (score := self._scores.get(feature)) is None:
            self._budget.charge(_OVERHEAD + self._spaces[feature].effort)
            score = self._scores[feature] = self._residuals.gain(self._bins(feature)) - self._cost(feature)
        return score

    def _binned(self, feature: Feature, most: int = _COARSE) -> Bins:
        return binned(self._spaces[feature].values(feature), most).cells

    def _priced(self, feature: Feature) -> float:
        return self._spaces[feature].cost(feature)
