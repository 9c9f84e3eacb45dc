"""Searches a sample of the rows for features, then computes those that it chose for all."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from rulelearn.core.bitset import pack
from rulelearn.errors import Origin, warn
from rulelearn.features.database.feature import Feature
from rulelearn.features.database.guide import FINE, Bins, Guide, binned
from rulelearn.features.database.join import follow
from rulelearn.features.database.moves import Moves
from rulelearn.features.database.naming import feature_name
from rulelearn.features.database.schema import Schema
from rulelearn.features.database.search import Search
from rulelearn.features.database.writing import helper_rules
from rulelearn.language.syntax import Predicate, Rule
from rulelearn.tasks.attributes import MISSING, Attribute, Flag, Floats, Nominal, Numeric, RowNumbers
from rulelearn.tasks.quantities import quantity
from rulelearn.tasks.tabular import TabularTask

_SAMPLE = 20_000
_SAMPLE_BINDINGS = 400_000
_FEWEST_ROOTS = 2000
_MOST_BINDINGS = 10_000_000
"""A path may lead to this many, or to as many as the largest table has rows."""
_MOST_FLAGS = 16
_MANY_CLASSES = 10


def with_features(
    task: TabularTask, schema: Schema, regresses: bool, seed: int, is_overdue: Callable[[], bool]
) -> TabularTask:
    places = task.source.places
    sample = np.sort(np.random.default_rng(seed).permutation(len(places))[: _sample_size(schema, len(places))])
    spaces = list(_spaces(schema, places[sample], len(sample) / len(places)))
    if not spaces:
        return task
    cells = schema.table.cells(schema.target.column)
    are_numbers = cells.kind == "numeric" and not np.isnan(cells.numbers[places]).any()
    is_quantity = are_numbers and (regresses or len(cells.values) > _MANY_CLASSES)
    guide = Guide((cells.numbers if is_quantity else cells.codes.astype(np.float64))[places[sample]], is_quantity)
    known = [bins for each in task.view.attributes for bins in _as_bins(each.take(sample))]
    features = Search(spaces, guide, is_overdue).select(known)
    _warn_of_undated(schema, features)
    attributes: list[Attribute] = []
    rules: list[Rule] = []
    for feature, name in zip(features, _names(schema, features), strict=True):
        attributes.append(_attribute(schema, feature, name, values_of(schema, feature, places)))
        rules += helper_rules(schema, feature, name)
    return replace(task, view=task.view.extended(attributes, rules))


def values_of(schema: Schema, feature: Feature, rows: RowNumbers) -> Floats:
    join = follow(schema, feature.path, rows)
    assert join is not None
    return join.values(feature, exactly=True)


def _sample_size(schema: Schema, rows: int) -> int:
    """Fewer rows, if each has many linked to it."""
    linked = max((len(link.table) for link in schema.links), default=0)
    return min(_SAMPLE, max(_FEWEST_ROOTS, _SAMPLE_BINDINGS * rows // max(linked, 1)))


def _spaces(schema: Schema, roots: RowNumbers, share: float) -> Iterator[Moves]:
    """Of each path, but those that fan out until they join most rows with most others."""
    largest = max((len(link.table) for link in schema.links), default=0)
    most = min(max(_MOST_BINDINGS, largest) * 1.2 * share, max(2 * _SAMPLE_BINDINGS, largest * 1.2 * share))
    for path in schema.paths():
        if join := follow(schema, path, roots, most):
            yield Moves(join)


def _as_bins(attribute: Attribute) -> Iterator[Bins]:
    if isinstance(attribute, Nominal):
        counts = np.bincount(attribute.codes + 1)
        for code in np.argsort(-counts, kind="stable")[:_MOST_FLAGS]:
            yield (attribute.codes + 1 == code).astype(np.uint16) + 1
    else:
        yield (
            binned(attribute.order, FINE) if isinstance(attribute, Numeric) else attribute.truths.astype(np.uint16) + 1
        )


def _attribute(schema: Schema, feature: Feature, name: str, values: Floats) -> Attribute:
    function, _, field = feature.summary
    if function == "exists":
        return Flag(name, pack(values > 0), len(values))
    if field and not field.is_date and (column := schema.quantity(feature.path[field.place].end, field.column)).exact:
        codes = np.nan_to_num(values, nan=MISSING).astype(np.int32)
        return quantity(Nominal(name, column.exact.values, codes), column.origin)
    return Numeric(name, values)


def _names(schema: Schema, features: Sequence[Feature]) -> list[str]:
    names: list[str] = []
    for stem in map(feature_name, features):
        name, number = stem, 1
        while name in names or any(schema.knowledge.defines(each) for each in _claimed(name)):
            number += 1
            name = f"{stem}_{number}"
        names.append(name)
    return names


def _claimed(name: str) -> list[Predicate]:
    return [Predicate(name, 1), Predicate(name, 2), Predicate(f"{name}_terms", 3)]


def _warn_of_undated(schema: Schema, features: Sequence[Feature]) -> None:
    tables = dict.fromkeys(step.end for each in features for step in each.path if step.is_down)
    for table in tables:
        if schema.as_of and not schema.clock(table):
            hint = f"if some came later, leave the table out with --ignore {table.name}"
            warn(f"{table.name} has no column of dates, so --as-of hides none of its rows", Origin(table.source), hint)
