"""Whatever the search may try has the same values on arrays as its helper rules have in the engine."""

import random

import numpy as np
import pytest

from rulelearn.api import open_knowledge
from rulelearn.features.aggregates.naming import feature_name
from rulelearn.features.aggregates.refinement import Refinements
from rulelearn.features.database.chains import chain_of, follow
from rulelearn.features.database.schema import Schema
from rulelearn.features.helper_rules import helper_rules
from rulelearn.language.names import FreshNames
from rulelearn.language.parser import parse_program
from rulelearn.language.printer import show_program
from rulelearn.sources.options import TableOptions
from rulelearn.tasks.targets import resolve_target
from rulelearn.tasks.view import rows_of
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
    schema = Schema(knowledge, resolve_target(knowledge, target), (), (), as_of)
    rows = rows_of(knowledge, schema.table)
    for path in schema.paths()[:8]:
        join = follow(schema, path, chain_of(schema, path), np.arange(len(schema.table)))
        space = Refinements(join)
        feature = draw.choice(list(space.starts()))
        for _ in range(5):
            rules = helper_rules(feature, name := feature_name(feature), FreshNames())
            view = knowledge.view(rules=parse_program(text := show_program(rules)))
            relation = view.relation(rules[0].head.predicate)
            found = rows.flag(name, relation).truths if relation.arity == 1 else rows.numeric(name, relation).numbers
            np.testing.assert_array_equal(join.values(feature, exactly=True), found, text)
            near = list(space.neighbours(feature))
            feature = draw.choice(draw.choice([near, [each for each in near if each.filters == feature.filters]]))
