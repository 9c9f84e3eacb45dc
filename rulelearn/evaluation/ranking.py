"""How well probabilities rank the cases, and how far they can be believed. It all follows from counts by chance."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rulelearn.values import Value, sort_key

Floats: TypeAlias = NDArray[np.float64]
Chances: TypeAlias = Mapping[Value, Floats]
"""For each class, the probability that a model gives it in each case."""

_BANDS = 10
_TOP = 0.1
_LEAST_CHANCE = float(np.finfo(np.float64).eps)
"""What a chance of 0 counts as in the log loss, as in scikit-learn."""


class Band(NamedTuple):
    """The cases whose chance of a class lies in one tenth of the scale."""

    cases: int
    predicted: float
    observed: float


@dataclass(frozen=True, eq=False)
class Ranking:
    """One class against the rest. Cases with one chance are one group, so no figure depends on their order."""

    chances: Floats
    """Distinct, from the highest down."""
    cases: Floats
    hits: Floats
    """The cases of each group that have the class."""

    @classmethod
    def of(cls, chances: ArrayLike, has_class: ArrayLike, counts: ArrayLike = 1) -> Self:
        distinct, groups = np.unique(-np.asarray(chances, float), return_inverse=True)
        weights = np.broadcast_to(np.asarray(counts, float), groups.shape)
        cases, hits = (np.bincount(groups, each).astype(float) for each in (weights, weights * np.asarray(has_class)))
        return cls((-distinct).clip(0, 1), cases, hits)

    @property
    def share(self) -> float:
        return float(self.hits.sum() / self.cases.sum())

    @property
    def complement(self) -> "Ranking":
        """Of the other class of two."""
        return Ranking(1 - self.chances[::-1], self.cases[::-1], (self.cases - self.hits)[::-1])

    def auc(self) -> float:
        """The chance that a case of the class stands above one of another. A tie counts as a half."""
        misses = self.cases - self.hits
        return float(misses @ (self.hits.cumsum() - self.hits / 2) / (self.hits.sum() * misses.sum()))

    def average_precision(self) -> float:
        return float(self.hits @ (self.hits.cumsum() / self.cases.cumsum()) / self.hits.sum())

    def gain(self, top: ArrayLike) -> Floats:
        """The share of the class that lies in each top share of the cases. A group that is cut counts in proportion."""
        taken, found = (np.append(0, each.cumsum()) / each.sum() for each in (self.cases, self.hits))
        return np.asarray(np.interp(np.asarray(top, float), taken, found))

    def lift(self) -> float:
        return float(self.gain(_TOP)) / _TOP

    def bands(self) -> list[Band]:
        band = np.searchsorted(np.arange(1, _BANDS) / _BANDS, self.chances)
        sums = (np.bincount(band, each).tolist() for each in (self.cases, self.cases * self.chances, self.hits))
        return [Band(round(size), said / size, hits / size) for size, said, hits in zip(*sums, strict=True) if size]

    def calibration_error(self) -> float:
        return float(sum(size * abs(said - seen) for size, said, seen in self.bands()) / self.cases.sum())

    def log_loss(self) -> float:
        """This class's part of it."""
        return float(self.hits @ np.log(1 / self.chances.clip(_LEAST_CHANCE)) / self.cases.sum())


class ProbabilityScore(NamedTuple):
    """A figure of ranking is None if all cases have one class."""

    auc: float | None
    average_precision: float | None
    log_loss: float
    lift: float | None
    """In the top tenth."""
    calibration_error: float
    positive: Value | None
    """Of two classes, the one that the figures are of. Of more, they are means over the classes."""
    rankings: Mapping[Value, Ranking]
    """Of the classes that the figures are of."""
    entropy: float
    """The log loss of giving every case the classes' shares."""

    @property
    def figures(self) -> dict[str, float | None]:
        return {name: getattr(self, name) for name in FIGURES}

    @property
    def base_rates(self) -> "ProbabilityScore":
        """What a model scores that gives every case the classes' shares."""
        flat = self._replace(log_loss=self.entropy, calibration_error=0.0)
        if self.auc is None:
            return flat
        return flat._replace(auc=0.5, average_precision=fmean(each.share for each in self.rankings.values()), lift=1.0)


FIGURES = {
    "auc": "AUC",
    "average_precision": "average precision",
    "log_loss": "log loss",
    "lift": "lift in top 10%",
    "calibration_error": "calibration error",
}
"""The heading of each."""


def probability_score(rankings: Mapping[Value, Ranking]) -> ProbabilityScore:
    """There is a ranking for every class that a case has or the model knows."""
    labels = sorted(rankings, key=sort_key)
    positive = min(reversed(labels), key=lambda each: rankings[each].share) if len(labels) == 2 else None
    present = {each: rankings[each] for each in labels if rankings[each].share}
    scored = present if positive is None else {positive: rankings[positive]}

    def mean(figure: Callable[[Ranking], float]) -> float | None:
        return fmean(map(figure, scored.values())) if len(present) > 1 else None

    return ProbabilityScore(
        auc=mean(Ranking.auc),
        average_precision=mean(Ranking.average_precision),
        log_loss=sum(each.log_loss() for each in present.values()),
        lift=mean(Ranking.lift),
        calibration_error=fmean(each.calibration_error() for each in scored.values()),
        positive=positive,
        rankings=scored,
        entropy=sum(each.share * float(np.log(1 / each.share)) for each in present.values()),
    )


def pooled(folds: Sequence[tuple[Sequence[Value], Chances]]) -> ProbabilityScore:
    """From each fold's true classes and chances. A class that a fold's model never saw has the chance 0 there."""
    places: dict[Value, int] = {}
    truths = np.array([places.setdefault(each, len(places)) for own, _ in folds for each in own])
    rankings = {}
    for label in {*places, *(each for _, chances in folds for each in chances)}:
        column = np.concatenate([chances.get(label, np.zeros(len(own))) for own, chances in folds])
        rankings[label] = Ranking.of(column, truths == places.get(label, -1))
    return probability_score(rankings)
