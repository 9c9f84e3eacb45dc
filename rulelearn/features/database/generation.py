"""Searches a sample of a table's rows for features along its links, then computes those that it chose for all."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from rulelearn.core.bitset import pack
from rulelearn.features.aggregates.feature import Chain, Feature
from rulelearn.features.aggregates.join import merged
from rulelearn.features.aggregates.naming import feature_name
from rulelearn.features.aggregates.selection import SAMPLE_BINDINGS, best_aggregates, sample_of
from rulelearn.features.database.account import check_cutoff
from rulelearn.features.database.calendar import with_calendar
from rulelearn.features.database.chains import chain_of, first_down
from rulelearn.features.database.following import batches, follow
from rulelearn.features.database.lookups import with_lookups
from rulelearn.features.database.schema import Path, Schema
from rulelearn.features.helper_rules import helper_rules
from rulelearn.language.names import FreshNames
from rulelearn.plurals import counted
from rulelearn.progress import status
from rulelearn.search.budget import Run
from rulelearn.search.residuals import MOST_CLASSES, Residuals
from rulelearn.tasks.attributes import MISSING, Attribute, Flag, Floats, Nominal, Numeric, RowNumbers
from rulelearn.tasks.quantities import quantity
from rulelearn.tasks.tabular import TabularTask


def with_features(task: TabularTask, schema: Schema, regresses: bool, run: Run) -> TabularTask:
    check_cutoff(schema)
    places, names = task.source.places, FreshNames(each.name for each in schema.knowledge.predicates())
    targets, is_quantity = _targets(schema, places, regresses)
    view = with_lookups(task.view, schema, places, names)
    view = with_calendar(view, schema, places, Residuals(targets, is_quantity), names)
    paths = {chain_of(schema, path): path for path in schema.paths() if _is_aggregated(path)}
    classes = np.zeros(len(places), np.intp) if is_quantity else targets.astype(np.intp)
    sample = sample_of(classes, _linked(schema), run)
    status.info("following %s", counted(len(paths), "path"))
    joins = (follow(schema, path, chain, places[sample], _most_bindings(path)) for chain, path in paths.items())
    known = (each.take(sample) for each in view.attributes)
    features = best_aggregates(joins, Residuals(targets[sample], is_quantity), known, run)
    status.info("computing %s for all rows", counted(len(features), "helper"))
    values = _values(schema, paths, features, places)
    for feature in features:
        rules = helper_rules(feature, feature_name(feature), names)
        view = view.extended([_attribute(feature, values[feature], rules[0].head.name)], rules)
    return replace(task, view=view)


def with_parts_of_dates(task: TabularTask, schema: Schema, regresses: bool) -> TabularTask:
    """The only features of a table on its own."""
    places, names = task.source.places, FreshNames(each.name for each in schema.knowledge.predicates())
    residuals = Residuals(*_targets(schema, places, regresses), task.weights)
    return replace(task, view=with_calendar(task.view, schema, places, residuals, names))


def _is_aggregated(path: Path) -> bool:
    """It turns down from a parent at most once: the siblings of siblings are most of the database."""
    turns = sum(step.is_down and not before.is_down for before, step in pairwise(path))
    return first_down(path) < len(path) and turns <= 1


def _most_bindings(path: Path) -> int:
    """In a search. Paths that go on beyond a row's siblings or through a shared parent are many, and get fewer."""
    turns = [at for at in range(1, len(path)) if path[at].is_down and not path[at - 1].is_down]
    is_plain = not turns or turns == [first_down(path)] == [len(path) - 1]
    return SAMPLE_BINDINGS if is_plain else SAMPLE_BINDINGS // 10


def _linked(schema: Schema) -> int:
    """The rows of the largest table that hangs from the target's. What hangs from a parent is shared."""
    tables = (step.end for path in schema.paths() if path[0].is_down for step in path)
    return max(map(len, tables), default=0)


def _targets(schema: Schema, places: RowNumbers, regresses: bool) -> tuple[Floats, bool]:
    cells = schema.table.cells(schema.target.column)
    are_numbers = cells.kind == "numeric" and not np.isnan(cells.numbers[places]).any()
    is_quantity = are_numbers and (regresses or len(cells.values) > MOST_CLASSES)
    return (cells.numbers if is_quantity else cells.codes.astype(np.float64))[places], is_quantity


def _values(
    schema: Schema, paths: Mapping[Chain, Path], features: Sequence[Feature], examples: RowNumbers
) -> dict[Feature, Floats]:
    values = {each: np.empty(len(examples)) for each in features}
    for chain in dict.fromkeys(each.chain for each in features):
        for batch in batches(schema, paths[chain], chain, examples):
            join = follow(schema, paths[chain], chain, examples[batch])
            for feature in (each for each in features if each.chain is chain):
                values[feature][batch] = join.values(feature, exactly=True)
    return values


def _attribute(feature: Feature, values: Floats, name: str) -> Attribute:
    function, _, field, _ = feature.aggregation
    if function == "exists":
        return Flag(name, pack(values > 0), len(values))
    if field and (axis := field.axis(values)).exact:
        codes = np.nan_to_num(values, nan=MISSING).astype(np.int32)
        return quantity(Nominal(name, axis.exact.values, codes), axis.origin)
    return Numeric(name, values if function in ("min", "max") else merged(values))
