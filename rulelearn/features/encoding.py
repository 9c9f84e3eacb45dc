"""Attributes as a matrix of floats, for the learners that weigh their inputs or measure distances."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulelearn.errors import LimitError
from rulelearn.language.printer import show
from rulelearn.language.syntax import Facts, Predicate
from rulelearn.models.parameters import FactTable, Parameters, facts_by_name
from rulelearn.tasks.attributes import MISSING, Attribute, Flag, Numeric, as_nominal
from rulelearn.tasks.view import AttributeView
from rulelearn.values import Number, Value, canonical, significant

Matrix: TypeAlias = NDArray[np.float64]

MOST_VALUES = 100
"""Of one nominal attribute, only the commonest values have an input. The others count as never seen."""
MOST_CELLS = 250_000_000
_CELLS_AT_ONCE = 2**21
_FARTHEST = 1e100  # in deviations, so that no sum of squares overflows
_DIGITS = 6
_LEGEND = {
    "scaled": "scaled(Attribute, Mean, Deviation): the input is (number - Mean) / Deviation, or 0 if it is missing",
    "unscaled": "unscaled(Attribute, Mean): the input is the number, or Mean if it is missing",
    "value": "value(Attribute, Value): an input that is 1 if the row has this value, and otherwise 0",
    "missing": "missing(Attribute): an input that is 1 if the row has no value, and otherwise 0",
}


@dataclass(frozen=True)
class Inputs:
    """The inputs that one attribute gives: its number or its values, then whether it is missing."""

    label: str
    values: tuple[Value, ...] = ()
    mean: Number | None = None
    """Only a numeric attribute has one."""
    deviation: Number | None = None
    """Only a standardised number has one."""
    marks_missing: bool = False

    @property
    def labels(self) -> list[str]:
        own = [self.label] if self.mean is not None else [f"{self.label} = {show(each)}" for each in self.values]
        return [*own, f"{self.label} is missing"] if self.marks_missing else own

    @property
    def width(self) -> int:
        return len(self.values) + (self.mean is not None) + self.marks_missing

    def write(self, attribute: Attribute, zeros: Matrix) -> None:
        if isinstance(attribute, Numeric) and self.mean is not None:
            zeros[:, 0] = self._scaled(np.where(np.isnan(attribute.numbers), float(self.mean), attribute.numbers))
        elif self.values:
            codes = as_nominal(attribute).recoded(self.values)
            rows = np.flatnonzero(codes != MISSING)
            zeros[rows, codes[rows]] = 1
        if self.marks_missing:
            zeros[:, -1] = _is_missing(attribute)

    def facts(self) -> Iterator[tuple[str, tuple[Value, ...]]]:
        if self.mean is not None and self.deviation is not None:
            yield "scaled", (self.label, self.mean, self.deviation)
        elif self.mean is not None:
            yield "unscaled", (self.label, self.mean)
        yield from (("value", (self.label, value)) for value in self.values)
        if self.marks_missing:
            yield "missing", (self.label,)

    def _scaled(self, numbers: Matrix) -> Matrix:
        if self.mean is None or self.deviation is None:
            return numbers
        with np.errstate(over="ignore"):
            return ((numbers - float(self.mean)) / float(self.deviation)).clip(-_FARTHEST, _FARTHEST)


@dataclass(frozen=True)
class Encoding:
    """It is rounded as it is saved, so learning and predicting see the same inputs."""

    attributes: tuple[Inputs, ...]

    @classmethod
    def fit(cls, view: AttributeView, *, standardise: bool = True, mark_missing: bool = True) -> Self:
        """An attribute that is the same in every row gives no input."""
        pairs = zip(view.labels, view.attributes, strict=True)
        found = (_fit(label, attribute, standardise, mark_missing) for label, attribute in pairs)
        return cls(tuple(each for each in found if each.width))

    @classmethod
    def read(cls, parameters: Parameters) -> Self:
        """From the facts that `facts` wrote."""
        labels = parameters.reads.labels
        tables = (
            parameters.facts(name, arity, required=False).split(0, labels, "attribute")
            for name, arity in (("scaled", 3), ("unscaled", 2), ("value", 2), ("missing", 1))
        )
        found = map(_read, labels, parameters.reads.attributes, *tables)
        return cls(tuple(each for each in found if each.width))

    @cached_property
    def labels(self) -> list[str]:
        """What each input is called: `humidity`, `outlook = sunny`, `humidity is missing`."""
        return [label for each in self.attributes for label in each.labels]

    @property
    def width(self) -> int:
        return len(self.labels)

    @property
    def spans(self) -> list[slice]:
        """For each of `attributes`, its columns of the matrix."""
        ends = np.cumsum([each.width for each in self.attributes]).tolist()
        return [slice(end - each.width, end) for each, end in zip(self.attributes, ends, strict=True)]

    @property
    def legend(self) -> list[str]:
        """What the facts mean, for a model's notes."""
        used = {name for each in self.attributes for name, _ in each.facts()}
        return [f"  {line}" for name, line in _LEGEND.items() if name in used]

    def facts(self, defines: Predicate) -> list[Facts]:
        found = [fact for each in self.attributes for fact in each.facts()]
        return facts_by_name(defines, {name: [row for kind, row in found if kind == name] for name in _LEGEND})

    def reads(self, view: AttributeView) -> AttributeView:
        """The attributes that give an input, in order."""
        by_label = dict(zip(view.labels, view.attributes, strict=True))
        labels = (each.label for each in self.attributes)
        return view.only(by_label[each if each in by_label else each.removesuffix("/1")] for each in labels)

    def matrix(self, view: AttributeView) -> Matrix:
        """A row for each row, and a column for each of `labels`. A value never seen sets no input."""
        if len(view) * self.width > MOST_CELLS:
            message = f"{len(view):,} rows of {self.width:,} inputs are over {MOST_CELLS:,} numbers"
            raise LimitError(message, hint="learn from fewer rows, or --ignore the columns that have the most values")
        matrix = np.zeros((len(view), self.width))
        for inputs, attribute, span in zip(self.attributes, self.reads(view).attributes, self.spans, strict=True):
            inputs.write(attribute, matrix[:, span])
        return matrix

    def batches(self, view: AttributeView, outputs: int = 0) -> Iterator[Matrix]:
        """The matrix in one or more parts, each small even with `outputs` more numbers for each row."""
        count = len(view) * (self.width + outputs) // _CELLS_AT_ONCE + 1
        return (self.matrix(view.take(rows)) for rows in np.array_split(np.arange(len(view)), count))


def _is_missing(attribute: Attribute) -> NDArray[np.bool_]:
    return attribute.is_missing if isinstance(attribute, Numeric) else as_nominal(attribute).codes == MISSING


def _fit(label: str, attribute: Attribute, standardise: bool, mark_missing: bool) -> Inputs:
    missing = _is_missing(attribute)
    if missing.all():
        return Inputs(label)
    marks = mark_missing and bool(missing.any())
    if isinstance(attribute, Numeric):
        numbers = attribute.numbers[~np.isnan(attribute.numbers)]
        if not len(numbers) or numbers.min() == numbers.max():
            return Inputs(label, marks_missing=marks)
        mean, deviation = _rounded(*moments(numbers))
        return Inputs(label, (), mean, deviation if standardise else None, marks)
    values = as_nominal(attribute).narrowed(MOST_VALUES).values
    if len(values) < 2:
        return Inputs(label, marks_missing=marks)
    return Inputs(label, ("yes",) if isinstance(attribute, Flag) else tuple(values), marks_missing=marks)


def moments(numbers: Matrix) -> tuple[float, float]:
    """The mean and the standard deviation, found so that no square overflows."""
    size = float(np.abs(numbers).max()) or 1.0
    shares = numbers / size
    return float(shares.mean() * size), float(shares.std() * size)


def _rounded(mean: float, deviation: float) -> tuple[Number, Number]:
    """Both to six digits of the deviation."""
    deviation = max(deviation, math.ulp(0))
    decimals = _DIGITS - math.ceil(math.log10(deviation))
    return canonical(round(mean, decimals)), canonical(significant(deviation, _DIGITS))


def _read(
    label: str, attribute: Attribute, scaled: FactTable, unscaled: FactTable, values: FactTable, missing: FactTable
) -> Inputs:
    number = scaled or unscaled
    if isinstance(attribute, Numeric) and values:
        raise values.fault(0, f"{label} is read as a number")
    if not number:
        known = as_nominal(attribute).values if isinstance(attribute, Flag) else values.distinct(1)
        values.require_once(values.codes(1, known, "value"))
        return Inputs(label, tuple(values.distinct(1)), marks_missing=bool(missing))
    if not isinstance(attribute, Numeric):
        raise number.fault(0, f"{label} is not read as a number")
    if scaled and unscaled:
        raise unscaled.fault(0, f"{label} is also scaled", "keep one or the other")
    mean = float(number.single().numbers(1)[0])
    deviation = float(scaled.numbers(2)[0]) if scaled else None
    if deviation is not None and deviation <= 0:
        raise scaled.fault(0, "the standard deviation must be above 0")
    return Inputs(label, (), mean, deviation, bool(missing))
