"""What one attribute says of each class, as read from a model's facts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulelearn.features.discretisation import Numbers, interval_names, intervals_of, read_cuts
from rulelearn.language.printer import show
from rulelearn.models.parameters import FactTable, Parameters
from rulelearn.tasks.attributes import MISSING, Attribute, Flag, Numeric, as_nominal
from rulelearn.values import Value


@dataclass(frozen=True)
class Discrete:
    values: Sequence[Value]
    table: Numbers
    """The logarithm for each value and class. A last row of zeros serves missing and unseen values."""
    cuts: Sequence[Value]

    def logs(self, attribute: Attribute) -> Numbers:
        return self.table.take(self._codes(attribute), axis=0)

    def remark(self, cell: Attribute) -> str | None:
        """What is made of a single row's value. None if it is no evidence."""
        code = int(self._codes(cell)[0])
        return None if code == MISSING else f" ({self.values[code]})" if isinstance(cell, Numeric) else ""

    def _codes(self, attribute: Attribute) -> NDArray[np.int32]:
        if isinstance(attribute, Numeric):
            return intervals_of(attribute, self.cuts)
        return as_nominal(attribute).recoded(self.values)


@dataclass(frozen=True)
class Gaussian:
    means: Numbers
    deviations: Numbers

    def logs(self, attribute: Attribute) -> Numbers:
        assert isinstance(attribute, Numeric)
        with np.errstate(over="ignore"):
            distances = ((attribute.numbers[:, None] - self.means) / self.deviations) ** 2
        logs: Numbers = -distances / 2 - (np.log(self.deviations) + np.log(2 * np.pi) / 2)
        logs[np.isnan(attribute.numbers)] = 0
        return logs

    def remark(self, cell: Attribute) -> str | None:
        return " (densities)"


Likelihood: TypeAlias = Discrete | Gaussian


def read_likelihoods(parameters: Parameters, classes: Sequence[Value]) -> Iterator[tuple[int, Likelihood]]:
    """Each with the place of its attribute. One whose facts have been deleted is no evidence."""
    labels = parameters.reads.labels
    tables, cuts, curves = (
        parameters.facts(name, arity, required=False).split(0, labels, "attribute")
        for name, arity in (("cpt", 4), ("cut", 2), ("gaussian", 4))
    )
    for place, attribute in enumerate(parameters.reads.attributes):
        table, cut, curve = tables[place], cuts[place], curves[place]
        if (cut or curve) and not isinstance(attribute, Numeric):
            raise (cut or curve).fault(0, f"{labels[place]} is not read as a number")
        if curve and table:
            raise curve.fault(0, f"{labels[place]} also has a table of probabilities", "keep one or the other")
        if curve:
            yield place, _gaussian(curve, classes)
        elif table:
            yield place, _discrete(attribute, table, cut, classes)


def _discrete(attribute: Attribute, table: FactTable, cut: FactTable, classes: Sequence[Value]) -> Discrete:
    cuts = read_cuts(cut, attribute) if isinstance(attribute, Numeric) else []
    values: Sequence[Value] = table.distinct(1)
    if isinstance(attribute, Numeric | Flag):
        values = interval_names(cuts) if isinstance(attribute, Numeric) else as_nominal(attribute).values
    places = table.codes(1, values, "interval" if cuts else "value"), table.codes(2, classes, "class")
    table.require_once(*places)
    probabilities = np.full((len(values) + 1, len(classes)), np.nan)
    probabilities[places], probabilities[MISSING] = table.numbers(least=0, most=1), 1
    for value, label in np.argwhere(np.isnan(probabilities))[:1].tolist():
        lacking = f"the attribute lacks the probability of {show(values[value])} given {show(classes[label])}"
        raise table.fault(int(np.argmax(places[0] == value)), lacking)
    with np.errstate(divide="ignore"):
        return Discrete(values, np.log(probabilities), cuts)


def _gaussian(curve: FactTable, classes: Sequence[Value]) -> Gaussian:
    labels = curve.codes(1, classes, "class")
    curve.require_once(labels)
    if lacking := [each for each in classes if each not in curve.columns[1]]:
        raise curve.fault(0, f"the attribute lacks a curve for {show(lacking[0])}")
    deviations, order = curve.numbers(3, least=0), np.argsort(labels)
    if not deviations.all():
        raise curve.fault(int(deviations.argmin()), "the standard deviation must be above 0")
    return Gaussian(curve.numbers(2)[order], deviations[order])
