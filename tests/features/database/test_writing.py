"""Whatever the search may try has the same values on arrays as its helper rules have in the engine."""

import random
from types import SimpleNamespace

import numpy as np
import pytest

from rulelearn.api import open_knowledge
from rulelearn.features.aggregates.naming import feature_name
from rulelearn.features.aggregates.refinement import Refinements
from rulelearn.features.database import following
from rulelearn.features.database.calendar import with_calendar
from rulelearn.features.database.chains import chain_of, first_down
from rulelearn.features.database.following import batches, follow
from rulelearn.features.database.lookups import with_lookups
from rulelearn.features.database.schema import Schema
from rulelearn.features.helper_rules import helper_rules
from rulelearn.language.names import FreshNames
from rulelearn.language.parser import parse_program
from rulelearn.language.printer import show_program
from rulelearn.language.syntax import Aggregate, variables
from rulelearn.language.windows import window_of
from rulelearn.sources.options import TableOptions
from rulelearn.tasks.attributes import ANY, Numeric
from rulelearn.tasks.targets import resolve_target
from rulelearn.tasks.view import AttributeView, rows_of
from tests.features.database.leagues import write_league
from tests.features.database.shops import write_shop

SLOWER = [("label", "2025-07-01"), ("orders.category", "placed"), ("reason", None)]
RULES = """
dear(O) :- orders_total(O, T), T > 200.
taxed(O, X) :- orders_total(O, T), X = T * 1.2.
weighs(O, W) :- items_order_id(I, O), items_product_id(I, P), products_weight(P, W).
made_by(O, B) :- items_order_id(I, O), items_product_id(I, P), products_brand(P, B).
sent(R, D) :- returns_order_id(R, O), orders_placed(O, D).
"""


@pytest.mark.parametrize(
    ("target", "as_of"),
    [("label", None), ("label", "cutoff"), *(pytest.param(*each, marks=pytest.mark.slow) for each in SLOWER)],
)
def test_helpers_give_the_values_of_the_arrays(tmp_path, target, as_of):
    write_shop(tmp_path, 12, lambda customer: customer.plan)
    knowledge, draw = open_knowledge([tmp_path], TableOptions()), random.Random(0)
    knowledge.add_text(RULES)
    outcomes = ["total"] if as_of == "placed" else []  # so that a customer's earlier orders are history
    schema = Schema(knowledge, resolve_target(knowledge, target), (), (), as_of, outcomes)
    joins = [join for path in aggregated(schema)[:8] if any(Refinements(join := join_of(schema, path)).starts())]
    assert joins
    for join in joins:
        space = Refinements(join)
        feature = draw.choice(list(space.starts()))
        for _ in range(5):
            check(schema, join, feature)
            near = list(space.neighbours(feature))
            feature = draw.choice(
                draw.choice([near, [each for each in near if each.filters == feature.filters]]) or near
            )


@pytest.mark.parametrize("seed", [0, *(pytest.param(each, marks=pytest.mark.slow) for each in (1, 2))])
def test_each_kind_of_window_has_its_values_in_the_engine(tmp_path, seed):
    schema, draw, kinds = league(tmp_path, seed), random.Random(seed), {}
    for path in aggregated(schema):
        space = Refinements(join := join_of(schema, path))
        starts = list(space.starts())
        for start in [*(each for each in starts if not each.filters), *draw.sample(starts, min(len(starts), 3))]:
            for each in space.neighbours(start):
                kind = (each.aggregation.function, each.window and each.window.unit, each.is_change)
                kinds.setdefault(kind, []).append((join, each))
    assert {("ratio", "rows", False), ("share", "days", False), ("mean", "rows", True), ("since", None, False)} <= {
        *kinds
    }
    for join, feature in (each for found in kinds.values() for each in draw.sample(found, 2)):
        rule = check(schema, join, feature)
        outer = {*variables(*(each.left if isinstance(each, Aggregate) else each for each in rule.body))}
        assert all(window_of(each, outer) for each in rule.body if isinstance(each, Aggregate))


def test_lookups_and_parts_of_dates_have_their_values_in_the_engine(tmp_path):
    schema, names = league(tmp_path, 0), FreshNames()
    examples, rows = np.arange(len(schema.table)), rows_of(schema.knowledge, schema.table)
    view = with_lookups(AttributeView((), len(examples), frozenset()), schema, examples, names)
    view = with_calendar(view, schema, examples, SimpleNamespace(gain=lambda _: 1), names)
    wanted = {"player_hand", "hour_of_match_start", "month_of_match_start", "days_from_player_born_to_match_start"}
    assert wanted <= {each.name for each in view.attributes}
    engine = schema.knowledge.view(rules=parse_program(show_program(view.helpers)))
    for attribute in view.attributes:
        relation = engine.relation(attribute.atom(ANY).predicate)
        if isinstance(attribute, Numeric):
            np.testing.assert_allclose(attribute.numbers, rows.numeric("", relation).numbers, err_msg=attribute.name)
        else:
            assert rows.nominal("", relation).recoded(attribute.values).tolist() == attribute.codes.tolist()


def test_siblings_share_their_bindings_and_batches_keep_them_together(tmp_path, monkeypatch):
    schema = league(tmp_path, 0)
    path = next(each for each in aggregated(schema) if [step.end.name for step in each] == ["players", "scores"])
    join = join_of(schema, path)
    assert len(join.owners) <= len(path[-1].end)
    monkeypatch.setattr(following, "_BINDINGS_A_BATCH", 20)
    feature, parts = next(Refinements(join).starts()), list(batches(schema, path, join.chain, join.examples))
    assert len(parts) > 2 and sorted(np.concatenate(parts)) == join.examples.tolist()
    for part in parts:
        np.testing.assert_array_equal(
            follow(schema, path, join.chain, part).values(feature), join.values(feature)[part]
        )
    assert 0 < len(follow(schema, path, join.chain, join.examples, most=30).owners) <= 30


def league(folder, seed):
    write_league(folder, seed)
    knowledge = open_knowledge([folder], TableOptions())
    knowledge.add_text("big(S) :- scores_points(S, P), P > 5.")
    return Schema(knowledge, resolve_target(knowledge, "won"), (), (), "matches.start")


def aggregated(schema):
    return [each for each in schema.paths() if first_down(each) < len(each)]


def join_of(schema, path):
    return follow(schema, path, chain_of(schema, path), np.arange(len(schema.table)))


def check(schema, join, feature):
    [rule] = helper_rules(feature, name := feature_name(feature), FreshNames())
    view = schema.knowledge.view(rules=parse_program(text := show_program([rule])))
    relation, rows = view.relation(rule.head.predicate), rows_of(schema.knowledge, schema.table)
    found = rows.flag(name, relation).truths if relation.arity == 1 else rows.numeric(name, relation).numbers
    np.testing.assert_allclose(join.values(feature, exactly=True), found, 1e-12, 1e-12, err_msg=text)
    return rule
