"""Forward selection of features: each round climbs to those that say most beyond the attributes so far."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from rulelearn.features.database.feature import Feature
from rulelearn.features.database.guide import COARSE, FINE, Bins, Guide, binned
from rulelearn.features.database.moves import Moves

_MOST_ROUNDS = 16
_BEAM = 6
_MOST_CHANGES = 6
_REMEMBERED = 8192
_WORK = 1_500_000_000
"""In rows and bindings visited."""
_OVERHEAD = 8000
"""What a candidate costs however few the rows."""


class Search:
    def __init__(self, spaces: Sequence[Moves], guide: Guide, is_overdue: Callable[[], bool]) -> None:
        self._spaces = {each.join.path: each for each in spaces}
        self._guide, self._is_overdue = guide, is_overdue
        self._bins = lru_cache(_REMEMBERED)(self._binned)
        self._scores: dict[Feature, float] = {}
        self._work = 0

    def select(self, known: Sequence[Bins]) -> list[Feature]:
        """The features that add to the known attributes. One that a later one makes needless is dropped."""
        chosen: dict[Feature, Bins] = {}
        starts, tested = self._starts(), self._guide.regroup(known)
        for _ in range(_MOST_ROUNDS):
            self._scores.clear()
            best = self._best(starts, chosen)
            if best is None:
                break
            chosen[best] = self._binned(best, FINE)
            chosen = dict(sorted(chosen.items(), key=lambda each: self._cost(each[0])))  # ties go to the simpler
            tested = self._guide.regroup([*known, *chosen.values()])
            if self._work > _WORK or self._is_overdue():
                break
        self._scores.clear()
        return [each for place, each in enumerate(chosen, len(known)) if place in tested or self._score(each) > 0]

    def _starts(self) -> list[Feature]:
        """As many as a sixth of the work pays for, the simplest first."""
        starts, work = [], 0
        for feature in sorted((each for space in self._spaces.values() for each in space.starts()), key=self._cost):
            if (work := work + self._effort(feature)) > _WORK // 6:
                break
            starts.append(feature)
        return starts

    def _best(self, starts: Sequence[Feature], chosen: Iterable[Feature]) -> Feature | None:
        """Climbs from the best start of each promising path and summary, and from each feature already chosen."""
        leaders: dict[object, Feature] = {}
        for feature in sorted(starts, key=self._score, reverse=True):
            leaders.setdefault((feature.path, feature.summary.field), feature)
        peaks = [self._simplified(self._climb(each)) for each in [*list(leaders.values())[:_BEAM], *chosen]]
        best = max((each for each in peaks if each not in chosen), key=self._score, default=None)
        return best if best and self._score(best) > 0 else None

    def _climb(self, feature: Feature) -> Feature:
        for _ in range(_MOST_CHANGES):
            best = max((feature, *self._spaces[feature.path].near(feature)), key=self._score)
            if best == feature or self._work > _WORK or self._is_overdue():
                return best
            feature = best
        return feature

    def _simplified(self, feature: Feature) -> Feature:
        """Without the filters whose only merit is to shift the values towards an edge of the coarse bins."""
        if not feature.summary.field:
            return feature
        shorter = (feature.without(each) for each in feature.filters)
        best = max((feature, *shorter), key=lambda each: self._guide.worth(self._binned(each, FINE)) - self._cost(each))
        return feature if best == feature else self._simplified(best)

    def _score(self, feature: Feature) -> float:
        if (score := self._scores.get(feature)) is None:
            self._work += self._effort(feature)
            score = self._scores[feature] = self._guide.worth(self._bins(feature)) - self._cost(feature)
        return score

    def _binned(self, feature: Feature, most: int = COARSE) -> Bins:
        return binned(self._spaces[feature.path].join.values(feature), most)

    def _cost(self, feature: Feature) -> float:
        return self._spaces[feature.path].cost(feature)

    def _effort(self, feature: Feature) -> int:
        join = self._spaces[feature.path].join
        return _OVERHEAD + len(join.roots) + len(join) // 4
