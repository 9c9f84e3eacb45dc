import math
from functools import reduce

import numpy as np
import pytest

from rulelearn.core.bitset import pack, unpack
from rulelearn.learners.rules.rule_set import RuleSet, extend, optimise, shorten
from rulelearn.learners.rules.settings import RuleSettings
from rulelearn.search.budget import Run
from rulelearn.search.table.candidates import ClassExamples, Step, Weights
from rulelearn.search.table.one_rule import RuleSearch
from rulelearn.search.table.pruning import Pruner
from rulelearn.search.table.refinement import Refinements
from rulelearn.tasks.attributes import Condition, Numeric

SIZE = 400
A, B, C = (Numeric(name, np.random.default_rng(ord(name)).integers(0, 10, SIZE) * 1.0) for name in "abc")
TRUTH = (A.numbers > 6) & (B.numbers <= 4)


def rules_for(labels, *bodies, weights=None, pruning=1.0):
    """A rule set for class 1."""
    weights = Weights(np.ones(SIZE) if weights is None else weights)
    examples, refinements = (
        ClassExamples.of(labels == 1, weights, pack(np.ones(SIZE, bool))),
        Refinements((A, B, C), len(weights.of_rows), True),
    )
    search = RuleSearch(
        refinements, Pruner(refinements.choices, weights.total, pruning), RuleSettings().of_search, Run()
    )
    steps = ([Step(Condition(*test), Condition(*test).rows()) for test in body] for body in bodies)
    return reduce(RuleSet.plus, map(examples.candidate, steps), RuleSet(search, examples, examples))


def bodies_of(found):
    return [set(rule.conditions) for rule in found.rules]


def test_the_description_length_counts_the_ways_to_choose_the_exceptions():
    found = rules_for(TRUTH, [(A, ">", 7)], [(C, ">", 2)], [(B, "<=", 0)], pruning=0)
    covered = (A.numbers > 7) | (B.numbers <= 0)
    ways = math.prod(math.comb(len(side), int(side.sum())) for side in (TRUTH[covered], TRUTH[~covered]))
    assert found.minus(found.rules[1]).bits == pytest.approx(math.log2(ways))


@pytest.mark.parametrize("body", [[(A, ">", 6)], [(A, ">", 6), (B, "<=", 4), (C, ">", 2)], [(B, "<=", 2), (C, ">", 5)]])
def test_optimising_mends_a_rule_that_is_too_general_too_specific_or_wrong(body):
    assert bodies_of(optimise(rules_for(TRUTH, body))) == [{(A, ">", 6), (B, "<=", 4)}]


def test_a_rule_that_another_makes_needless_is_dropped():
    right = [(A, ">", 6), (B, "<=", 4)]
    assert bodies_of(shorten(rules_for(TRUTH, [(A, ">", 8), (B, "<=", 1)], right))) == [set(right)]


def test_covering_stops_when_the_description_has_grown_too_long(monkeypatch):
    """Every rule here is for one odd row, and costs more bits than it saves."""
    noisy = rules_for(np.random.default_rng(0).random(SIZE) < 0.2)
    odd_rows = np.flatnonzero(noisy.examples.statistics[:, 1])

    def rule_for_one_row(search, examples):
        row = next(row for row in odd_rows if unpack(examples.rows, SIZE)[row])
        return examples.candidate([Step(Condition(A, "known"), pack(np.arange(SIZE) == row))] * 5)

    monkeypatch.setattr(RuleSearch, "learn_one_rule", rule_for_one_row)
    found = extend(noisy)
    assert found.minus(found.rules[-1]).bits <= noisy.bits + 64 < found.bits
