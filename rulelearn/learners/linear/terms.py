"""What each attribute adds to the equation, and the columns of the design matrix that stand for it."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulelearn.features.encoding import MOST_VALUES, Matrix, moments
from rulelearn.tasks.attributes import MISSING, Attribute, Condition, Flag, Nominal, Numeric
from rulelearn.tasks.view import AttributeView


@dataclass(frozen=True)
class Slope:
    """A number times a coefficient. Its column is standardised, and a missing number counts as the mean."""

    label: str
    attribute: Numeric
    mean: float
    deviation: float
    width = 1

    def write(self, rows: slice, zeros: Matrix) -> None:
        numbers = self.attribute.numbers[rows]
        zeros[:, 0] = np.where(np.isnan(numbers), 0, numbers / self.deviation - self.mean / self.deviation)


@dataclass(frozen=True)
class Steps:
    """An amount for each level of a nominal attribute or a flag."""

    label: str
    levels: list[Condition | None]
    """The commonest first. None stands for all the values that are too rare to have an amount of their own."""
    counts: NDArray[np.intp]
    places: NDArray[np.intp]
    """The level of each row."""
    first: int
    """The first level that has a column: 1 if level 0 is the baseline that the others are measured from."""

    @property
    def width(self) -> int:
        return len(self.levels) - self.first

    def write(self, rows: slice, zeros: Matrix) -> None:
        columns = self.places[rows] - self.first
        marked = np.flatnonzero(columns >= 0)
        zeros[marked, columns[marked]] = 1


Term: TypeAlias = Slope | Steps


def terms_of(view: AttributeView, has_baselines: bool) -> list[Term]:
    """An attribute that is the same in every row gives none."""
    found = (_term(*each, has_baselines) for each in zip(view.labels, view.attributes, strict=True))
    return [each for each in found if each]


def spans(terms: list[Term]) -> list[slice]:
    """The columns of each term. Column 0 is the intercept's."""
    ends = (1 + np.cumsum([each.width for each in terms])).tolist()
    return [slice(end - each.width, end) for each, end in zip(terms, ends, strict=True)]


def _term(label: str, attribute: Attribute, has_baseline: bool) -> Term | None:
    if isinstance(attribute, Numeric):
        known = attribute.numbers[~np.isnan(attribute.numbers)]
        mean, deviation = moments(known) if len(known) else (0, 0)
        return Slope(label, attribute, mean, deviation) if deviation else None
    levels, places = _levels(attribute)
    counts = np.bincount(places, minlength=len(levels))
    order = np.argsort(-counts, kind="stable")
    used = order[: np.count_nonzero(counts)]
    if len(used) < 2:
        return None
    return Steps(label, [levels[each] for each in used], counts[used], np.argsort(order)[places], int(has_baseline))


def _levels(attribute: Nominal | Flag) -> tuple[list[Condition | None], NDArray[np.intp]]:
    if isinstance(attribute, Flag):
        return [Condition(attribute, "fails"), Condition(attribute, "holds")], attribute.truths.astype(np.intp)
    counts = np.bincount(attribute.codes[attribute.codes != MISSING], minlength=len(attribute.values))
    kept = np.argsort(-counts, kind="stable")[:MOST_VALUES]
    places = np.full(len(counts) + 1, len(kept) + 1)
    places[kept], places[MISSING] = np.arange(len(kept)), len(kept)
    own = [Condition(attribute, "=", attribute.values[each]) for each in kept]
    return [*own, Condition(attribute, "missing"), None], places[attribute.codes]
