"""Forward selection of features: each round climbs to the one that best explains the residuals of those so far."""

import math
from collections.abc import Container, Hashable, Iterable, Sequence
from functools import cache, lru_cache
from heapq import nlargest
from typing import Generic, Protocol, TypeVar

import numpy as np

from rulelearn.progress import status
from rulelearn.search.budget import Budget, Run
from rulelearn.search.residuals import Bins, Residuals
from rulelearn.tasks.attributes import Floats
from rulelearn.tasks.bins import binned

Feature = TypeVar("Feature", bound=Hashable)

_COARSE, _FINE = 32, 1024
"""Numbers of bins."""
_SAMPLE_A_BIN = 32
_MOST_FEATURES = 24
_BEAM = 6
_MOST_CHANGES = 6
_REMEMBERED = 8192
_WORK = 600_000_000
"""In examples and bindings visited."""
_OVERHEAD = 8000
"""What a candidate costs however few the examples."""
_FIRST_LOOK, _SECOND_LOOK = _WORK // 6, _WORK // 60
"""The work for the starts in the first round, and in each later one."""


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
        self._bins, self._cost = lru_cache(_REMEMBERED)(self._coarse), cache(self._priced)
        self._scores: dict[Feature, float] = {}

    def select(self, attributes: Sequence[Floats]) -> list[Feature]:
        """The features that add to the known attributes. One that a later one makes needless is dropped."""
        known = [binned(each, _FINE).cells for each in attributes]
        chosen: dict[Feature, Bins] = {}
        starts, tested = (
            self._affordable(sorted(self._spaces, key=self._outlay), _FIRST_LOOK),
            self._residuals.refit(known),
        )
        looked, latest = starts, list[Feature]()
        for _ in range(_MOST_FEATURES):
            status.info(
                "searching for helpers: %d found, %d%% done", len(chosen), 100 - 100 * self._budget.left / _WORK
            )
            peaks, latest, least = self._peaks(looked, latest), [], 0.0
            starts = [*sorted(looked, key=self._score, reverse=True), *starts[len(looked) :]]
            while (best := self._best(peaks, chosen, least)) is not None:
                least = least or self._score(best) / 2  # a runner-up that is still half as good saves a round
                latest.append(best)
                chosen[best] = self._fine(best)
                chosen = {each: chosen[each] for each in sorted(chosen, key=self._cost)}  # ties go to the simpler
                tested = self._residuals.refit([*known, *chosen.values()])
                self._scores.clear()
            if self._budget.is_spent or len(chosen) >= _MOST_FEATURES or (not latest and len(looked) == len(starts)):
                break
            looked = self._affordable(starts, _SECOND_LOOK) if latest else starts
        return [each for place, each in enumerate(chosen, len(known)) if place in tested or self._score(each) > 0]

    def best_start(self) -> list[Feature]:
        """The one that explains most, whatever its cost, unless all are constant."""
        starts = self._affordable(sorted(self._spaces, key=self._outlay), _FIRST_LOOK)
        varying = (each for each in starts if np.ptp(self._bins(each)))
        return nlargest(1, varying, key=lambda each: self._residuals.gain(self._bins(each)))

    def _affordable(self, features: Sequence[Feature], work: int) -> list[Feature]:
        """The first of them."""
        spent = np.cumsum([_OVERHEAD + self._spaces[each].effort for each in features])
        return list(features[: int(np.searchsorted(spent, work, "right"))])

    def _peaks(self, starts: Sequence[Feature], latest: Iterable[Feature]) -> list[Feature]:
        """Climbs from the best start of each promising family, and from the features that were chosen last."""
        leaders: dict[object, Feature] = {}
        for feature in sorted(starts, key=self._score, reverse=True):
            leaders.setdefault((space := self._spaces[feature], space.family(feature)), feature)
        return [self._simplified(self._climb(each)) for each in [*list(leaders.values())[:_BEAM], *latest]]

    def _best(self, peaks: Iterable[Feature], chosen: Container[Feature], least: float) -> Feature | None:
        best = max((each for each in peaks if each not in chosen), key=self._score, default=None)
        return best if best is not None and self._score(best) > least else None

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
        best = max(rivals, key=lambda each: self._residuals.gain(self._fine(each)) - self._cost(each))
        return feature if best == feature else self._simplified(best)

    def _beside(self, feature: Feature, others: Iterable[Feature]) -> list[Feature]:
        self._spaces |= (found := dict.fromkeys([feature, *others], self._spaces[feature]))
        return list(found)

    def _score(self, feature: Feature) -> float:
        if (score := self._scores.get(feature)) is None:
            self._budget.charge(_OVERHEAD + self._residuals.size // 2)
            score = self._scores[feature] = self._residuals.gain(self._bins(feature)) - self._cost(feature)
        return score

    def _coarse(self, feature: Feature) -> Bins:
        """With edges from a sample. For so few, comparing with each is much quicker than a binary search."""
        values = self._spaces[feature].values(feature)
        self._budget.charge(self._spaces[feature].effort)
        if len(values) < _SAMPLE_A_BIN * _COARSE:
            return binned(values, _COARSE).cells
        some = np.sort(values[:: len(values) // (_SAMPLE_A_BIN * _COARSE)])
        distinct = np.unique(some := some[~np.isnan(some)])
        tops = distinct if len(distinct) <= _COARSE else np.unique(some[:: -(-len(some) // _COARSE)])
        is_above = values > np.append(tops, -np.inf)[:, None]
        return np.asarray(is_above.view(np.uint8).sum(axis=0, dtype=np.uint8), np.uint16)

    def _fine(self, feature: Feature) -> Bins:
        return binned(self._spaces[feature].values(feature), _FINE).cells

    def _outlay(self, feature: Feature) -> float:
        """Levin's order: the work of a feature, over the prior chance that its cost stands for."""
        return self._cost(feature) / 2 + math.log(_OVERHEAD + self._spaces[feature].effort)

    def _priced(self, feature: Feature) -> float:
        return self._spaces[feature].cost(feature)
