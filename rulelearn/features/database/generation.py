"""Searches a sample of a table's rows for features along its links, then computes those that it chose for all."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from rulelearn.core.bitset import pack
from rulelearn.errors import warn
from rulelearn.features.aggregates.feature import Feature
from rulelearn.features.aggregates.join import Join
from rulelearn.features.aggregates.naming import feature_name
from rulelearn.features.aggregates.selection import SAMPLE_BINDINGS, best_aggregates, sample_of
from rulelearn.features.database.account import check_cutoff
from rulelearn.features.database.chains import chain_of, follow
from rulelearn.features.database.schema import Schema
from rulelearn.features.helper_rules import helper_rules
from rulelearn.language.names import FreshNames
from rulelearn.language.syntax import Predicate, atoms
from rulelearn.search.budget import Run
from rulelearn.search.residuals import MOST_CLASSES, Residuals
from rulelearn.tasks.attributes import ANY, MISSING, Attribute, Flag, Nominal, Numeric, RowNumbers
from rulelearn.tasks.quantities import quantity
from rulelearn.tasks.tabular import TabularTask

_MOST_BINDINGS = 10_000_000
"""A path may lead to this many, or to as many as the largest table has rows."""


def with_features(task: TabularTask, schema: Schema, regresses: bool, run: Run) -> TabularTask:
    places, view = task.source.places, task.view
    check_cutoff(schema)
    _warn_of_own_rules(schema, (each.atom(ANY).predicate for each in view.attributes))
    largest = max((len(link.table) for link in schema.links), default=0)
    sample = sample_of(len(places), largest, run)
    room = 1.2 * len(sample) / len(places)  # a path that needs more joins most rows with most others
    most = min(max(_MOST_BINDINGS, largest) * room, max(2 * SAMPLE_BINDINGS, largest * room))
    paths = {chain_of(schema, path): path for path in schema.paths()}
    joins = filter(None, (follow(schema, path, chain, places[sample], most) for chain, path in paths.items()))
    known = (each.take(sample) for each in view.attributes)
    features = best_aggregates(joins, _residuals(schema, places, sample, regresses), known, run)
    names = FreshNames(each.name for each in schema.knowledge.predicates())
    for feature in features:
        rules = helper_rules(feature, feature_name(feature), names)
        _warn_of_own_rules(schema, (atom.predicate for rule in rules for atom in atoms(*rule.body)))
        join = follow(schema, paths[feature.chain], feature.chain, places)
        assert join
        view = view.extended([_attribute(join, feature, rules[0].head.name)], rules)
    return replace(task, view=view)


def _residuals(schema: Schema, places: RowNumbers, sample: RowNumbers, regresses: bool) -> Residuals:
    cells = schema.table.cells(schema.target.column)
    are_numbers = cells.kind == "numeric" and not np.isnan(cells.numbers[places]).any()
    is_quantity = are_numbers and (regresses or len(cells.values) > MOST_CLASSES)
    return Residuals((cells.numbers if is_quantity else cells.codes.astype(np.float64))[places[sample]], is_quantity)


def _attribute(join: Join, feature: Feature, name: str) -> Attribute:
    (function, _, field), values = feature.aggregation[:3], join.values(feature, exactly=True)
    if function == "exists":
        return Flag(name, pack(values > 0), len(values))
    if field and (axis := join.axis(field)).exact:
        codes = np.nan_to_num(values, nan=MISSING).astype(np.int32)
        return quantity(Nominal(name, axis.exact.values, codes), axis.origin)
    return Numeric(name, values)


def _warn_of_own_rules(schema: Schema, predicates: Iterable[Predicate]) -> None:
    """A user's rule means what it says, whatever the as-of."""
    knowledge = schema.knowledge
    for predicate in filter(knowledge.rules, dict.fromkeys(predicates)):
        claims = filter(None, map(knowledge.catalog.find, knowledge.dependencies.needed([predicate])))
        if dated := sorted(at.table.name for at in claims if at.table is not schema.table and schema.clock(at.table)):
            hint = f"compare the dates in its rule, or use --ignore {predicate.name}"
            warn(f"{predicate} reads {dated[0]} by your own rule, from which --as-of hides nothing", hint=hint)
