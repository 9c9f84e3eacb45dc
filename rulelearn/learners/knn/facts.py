"""A model as facts: writing the examples and the metric, and reading them back."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, overload

import numpy as np

from rulelearn.errors import SettingError, TaskError
from rulelearn.language.limits import MAX_ARITY
from rulelearn.language.syntax import Facts, Predicate
from rulelearn.learners.knn.scanning import Floats
from rulelearn.learners.knn.space import MOST_WEIGHT, Metric
from rulelearn.learners.knn.tuning import KnnSettings
from rulelearn.learners.knn.weighting import SMALLEST_UNIT
from rulelearn.learners.settings import describe
from rulelearn.models.parameters import FactTable, Parameters, parameter_facts
from rulelearn.tasks.attributes import Attribute, Flag, Nominal, Numeric, as_nominal
from rulelearn.tasks.view import AttributeView
from rulelearn.values import Value, canonical

_SAVED = ("task", "k", "vote", "distance", "symbols")
_EMPTY = ""
_CELLS_A_FACT = MAX_ARITY - 1


@dataclass(frozen=True)
class CaseBase:
    """All that a model holds."""

    settings: KnnSettings
    metric: Metric
    keys: Sequence[Value]
    examples: AttributeView
    target: Nominal | Numeric


class _NumberColumn(Sequence[Value]):
    """An argument of the examples that stays an array from the learner to the predictor."""

    def __init__(self, numbers: Floats) -> None:
        self.numbers = numbers

    def __len__(self) -> int:
        return len(self.numbers)

    def __iter__(self) -> Iterator[Value]:
        return (
            each if each % 1 > 0 else _EMPTY if math.isnan(each) else canonical(each) for each in self.numbers.tolist()
        )

    @overload
    def __getitem__(self, place: int) -> Value: ...
    @overload
    def __getitem__(self, place: slice) -> Sequence[Value]: ...
    def __getitem__(self, place: int | slice) -> Value | Sequence[Value]:
        cells = _NumberColumn(np.atleast_1d(self.numbers[place]))
        return cells if isinstance(place, slice) else next(iter(cells))


def write(cases: CaseBase, defines: Predicate) -> Iterator[Facts]:
    yield parameter_facts(defines, "setting", _SAVED, [getattr(cases.settings, name) for name in _SAVED])
    labels, attributes, metric = cases.examples.labels, cases.examples.attributes, cases.metric
    if labels:
        yield parameter_facts(defines, "weight", labels, list(map(canonical, metric.weights)))
    if places := [place for place, each in enumerate(attributes) if metric.measures(each)]:
        units = [canonical(metric.units[place]) for place in places]
        yield parameter_facts(defines, "unit", [labels[place] for place in places], units)
    columns = [_cells(each) for each in (*attributes, cases.target)]
    for name, part in _parts(len(columns)):
        yield parameter_facts(defines, name, cases.keys, *columns[part])


def read(parameters: Parameters) -> CaseBase:
    settings, reads = _settings(parameters), parameters.reads
    weights = _by_attribute(parameters, "weight", 0, MOST_WEIGHT)
    metric = Metric(settings.distance, settings.symbols, weights, _by_attribute(parameters, "unit", SMALLEST_UNIT))
    *columns, (table, last) = _columns(parameters)
    attributes = tuple(_attribute(each, *column) for each, column in zip(reads.attributes, columns, strict=True))
    target = Numeric("", table.numbers(last)) if settings.task == "regress" else _nominal("", table, last)
    if _EMPTY in table.columns[last]:
        raise table.fault(table.columns[last].index(_EMPTY), "the example has no class")
    return CaseBase(settings, metric, table.columns[0], AttributeView(attributes, len(table), frozenset()), target)


def _parts(cells: int) -> Iterator[tuple[str, slice]]:
    """An example too wide for one fact goes on in `example_2`, and so on."""
    for number, start in enumerate(range(0, cells, _CELLS_A_FACT), 1):
        yield f"example_{number}" if start else "example", slice(start, min(start + _CELLS_A_FACT, cells))


def _cells(attribute: Attribute) -> Sequence[Value]:
    if isinstance(attribute, Numeric):
        return _NumberColumn(attribute.numbers)
    nominal = as_nominal(attribute)
    cells: list[Value] = np.array([*nominal.values, _EMPTY], object)[nominal.codes].tolist()
    return cells


def _settings(parameters: Parameters) -> KnnSettings:
    table, known = parameters.facts("setting", 2), describe(KnnSettings)
    table.require_once(table.codes(0, _SAVED, "setting"))
    chosen: dict[str, Any] = {}
    for row, (name, value) in enumerate(zip(map(str, table.columns[0]), table.columns[1], strict=True)):
        try:
            chosen[name] = known[name].read(name, value)
        except SettingError as error:
            raise table.fault(row, error.message, error.hint) from None
        if value in (0, "auto"):
            raise table.fault(row, f"{name} is left open, which it may be only while learning")
    if lacking := [name for name in _SAVED if name not in chosen]:
        raise TaskError(f"this model lacks its fact {table.predicate.name}({lacking[0]}, ...)", parameters.origin)
    return KnnSettings(**chosen)


def _by_attribute(parameters: Parameters, name: str, least: float, most: float = np.inf) -> list[float]:
    """1 where none is given."""
    table, labels = parameters.facts(name, 2, required=False), parameters.reads.labels
    table.require_once(places := table.codes(0, labels, "attribute"))
    numbers = np.ones(len(labels))
    numbers[places] = table.numbers(1, least, most)
    return list(numbers.tolist())


def _columns(parameters: Parameters) -> list[tuple[FactTable, int]]:
    """Where each attribute stands, and last the target."""
    parts = _parts(len(parameters.reads.attributes) + 1)
    first, *others = [parameters.facts(name, part.stop - part.start + 1) for name, part in parts]
    for table in others:
        if table.columns[0] != first.columns[0]:
            message = f"{table.predicate.name} must have the keys of {first.predicate.name}, in the same order"
            raise TaskError(message, parameters.origin)
    return [(table, place) for table in (first, *others) for place in range(1, len(table.columns))]


def _attribute(like: Attribute, table: FactTable, place: int) -> Attribute:
    if isinstance(like, Flag):
        values = as_nominal(like).values
        return Nominal(like.name, values, table.codes(place, values, "truth value").astype(np.int32))
    if isinstance(like, Nominal):
        return _nominal(like.name, table, place)
    column = table.columns[place]
    if isinstance(column, _NumberColumn):
        return Numeric(like.name, column.numbers)
    if str not in set(map(type, column)):
        return Numeric(like.name, np.array(column, np.float64))
    filled = [np.nan if each == _EMPTY else each for each in column]
    if (row := next((row for row, each in enumerate(filled) if isinstance(each, str)), None)) is not None:
        raise table.fault(row, f"{like.name} is not a number", 'a missing value is written ""')
    return Numeric(like.name, np.array(filled, np.float64))


def _nominal(name: str, table: FactTable, place: int) -> Nominal:
    values = [each for each in table.distinct(place) if each != _EMPTY]
    return Nominal(name, values, table.codes(place, [_EMPTY, *values], "value").astype(np.int32) - 1)
