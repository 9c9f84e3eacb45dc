"""Rows as points, placed so that the distance between two points is the one that the settings ask for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rulelearn.errors import LimitError
from rulelearn.learners.knn.scanning import AXES_AT_ONCE, Floats
from rulelearn.learners.knn.search import Answers, Geometry
from rulelearn.tasks.attributes import MISSING, Attribute, Nominal, Numeric, as_nominal
from rulelearn.values import Value

DISTANCES = ("euclidean", "manhattan", "overlap")
SYMBOLS = ("overlap", "value_difference")
MOST_WEIGHT = 1e6
_FARTHEST = 1e140
"""No sum of the squares of such coordinates overflows."""
_MOST_PROFILE_CELLS = 2**27
_UNSEEN = -2
_BITS = 32


class Metric(NamedTuple):
    """The distance is the sum over the attributes of weight * difference, or the root of weight * difference²."""

    distance: str
    symbols: str
    weights: Sequence[float]
    units: Sequence[float]
    """For each attribute that is a number, the gap that counts as a difference of 1."""

    def measures(self, attribute: Attribute) -> bool:
        """Whether it is taken as a number. The overlap distance takes each number as a symbol."""
        return isinstance(attribute, Numeric) and self.distance != "overlap"


@dataclass(frozen=True)
class _NumericAxis:
    """A number on one axis. A missing one lies at the median."""

    median: float
    factor: float

    @classmethod
    def fit(cls, numbers: Floats, factor: float) -> "_NumericAxis":
        known = numbers[~np.isnan(numbers)]
        median = np.quantile(known, 0.5, method="lower") if len(known) else 0.0
        mantissa, exponent = np.frexp(factor if len(known) else 0.0)
        # A short mantissa multiplies whole numbers exactly, so that equal gaps stay equal.
        return cls(float(median), float(np.ldexp(np.round(mantissa * 2**_BITS), exponent - _BITS)))

    def place(self, attribute: Attribute) -> Floats:
        assert isinstance(attribute, Numeric)
        with np.errstate(over="ignore", invalid="ignore"):
            places = (attribute.numbers / 2 - self.median / 2) * self.factor * 2
        return np.where(np.isnan(places), 0, places.clip(-_FARTHEST, _FARTHEST))[:, None]


@dataclass(frozen=True)
class _NominalAxes:
    """A symbol by a table, which has a row for each value, then one for unseen values and one for a missing one."""

    values: Sequence[Value]
    table: Floats

    def place(self, attribute: Attribute) -> Floats:
        nominal = _as_symbols(attribute)
        codes = nominal.recoded(self.values)
        codes[(codes == MISSING) & (nominal.codes != MISSING)] = _UNSEEN
        return self.table[codes]


class Space:
    def __init__(self, examples: Sequence[Attribute], answers: Answers, metric: Metric) -> None:
        squared = metric.distance == "euclidean"
        measured: dict[int, _NumericAxis | _NominalAxes] = {}
        coded: dict[int, _NominalAxes] = {}
        check_profiles(examples, answers, metric)
        for place in np.flatnonzero(metric.weights).tolist():
            attribute, stretch = examples[place], metric.weights[place] ** (0.5 if squared else 1)
            if isinstance(attribute, Numeric) and metric.measures(attribute):
                measured[place] = _NumericAxis.fit(attribute.numbers, stretch / metric.units[place])
            elif metric.symbols == "value_difference":
                measured[place] = _profiles(attribute, answers, stretch)
            else:
                values = _as_symbols(attribute).values
                coded[place] = _NominalAxes(values, np.arange(len(values) + 2.0)[:, None])
        self._axes = measured | coded
        numeric = sum(each.table.shape[1] if isinstance(each, _NominalAxes) else 1 for each in measured.values())
        self._padding = -numeric % AXES_AT_ONCE if self._axes else AXES_AT_ONCE
        self.width = self._padding + numeric + len(coded)
        self.geometry = Geometry(np.array([metric.weights[place] for place in coded], np.float64), squared)

    def points(self, attributes: Sequence[Attribute], size: int) -> Floats:
        parts = (axis.place(attributes[place]) for place, axis in self._axes.items())
        return np.ascontiguousarray(np.hstack([np.zeros((size, self._padding)), *parts]))


def _as_symbols(attribute: Attribute) -> Nominal:
    """A date counts by its number of days, which is all that the examples keep of it."""
    return as_nominal(Numeric(attribute.name, attribute.numbers) if isinstance(attribute, Numeric) else attribute)


def _profiles(attribute: Attribute, answers: Answers, stretch: float) -> _NominalAxes:
    """Stanfill and Waltz's value difference: a value lies at the shares of the classes among its examples.

    For a quantity it lies at their mean, as a share of the range. An unseen value lies where all examples do.
    """
    nominal, amounts = _as_symbols(attribute), answers.amounts
    if span := np.ptp(amounts):
        amounts = (amounts - amounts.min()) / span
    count = len(nominal.values) + 2
    codes = nominal.codes.astype(np.intp) % count
    sums = np.bincount(codes * answers.width + answers.columns, amounts, count * answers.width).reshape(count, -1)
    sizes = np.bincount(codes, minlength=count)[:, None]
    return _NominalAxes(nominal.values, stretch * np.where(sizes, sums / sizes.clip(1), sums.sum(axis=0) / len(codes)))


def profiles_fit(attributes: int, answers: Answers) -> bool:
    return attributes * answers.width * len(answers.columns) <= _MOST_PROFILE_CELLS


def check_profiles(examples: Sequence[Attribute], answers: Answers, metric: Metric) -> None:
    attributes = sum(not metric.measures(each) for each in examples)
    if metric.symbols == "value_difference" and not profiles_fit(attributes, answers):
        size = f"{len(answers.columns):,} rows of {attributes:,} symbols and {answers.width:,} classes"
        raise LimitError(f"value differences for {size} would take over 1 GB", hint="use --set symbols=overlap")
