"""Two bounds that leave one whole number are written as the test for it."""

import re

import numpy as np
import pytest

import rulelearn as rl
from rulelearn.features.aggregates.feature import VALUE, Aggregation, Chain, Feature, Field, Filter, Place
from rulelearn.features.helper_rules import helper_rules
from rulelearn.language.names import FreshNames
from rulelearn.language.printer import show
from rulelearn.language.syntax import Atom, Variable
from rulelearn.tasks.attributes import Condition, Numeric, literals
from tests.tasks.tables import csv_text


def written(numbers, low, high, is_measured=False):
    day = Numeric("day", np.array(numbers, float))
    body = literals([Condition(day, "<=", high), Condition(day, ">", low)], day if is_measured else None)
    return ", ".join(map(show, body))


def test_only_one_whole_number_is_named():
    assert written([11, 12, 13], 11, 12) == "day(R, 12)"
    assert written([-3, -2, -1], -3, -2) == "day(R, -2)"
    assert written([10, 12, 14], 11, 13) == "day(R, D), D > 11, D <= 13"
    assert written([11, 11.5, 12], 11, 12) == "day(R, D), D > 11, D <= 12"
    assert written([11, 12, 13], 11, 12, is_measured=True) == "day(R, D), D > 11, D <= 12"


@pytest.mark.filterwarnings("ignore:column day gives late away")
@pytest.mark.parametrize("learner", ["rules", "tree", "scorecard"])
def test_no_learner_writes_the_two_bounds(tmp_path, learner):
    days = [*range(9, 16)] * 30
    (tmp_path / "t.csv").write_text(csv_text(day=days, late=["yes" if each == 12 else "no" for each in days]))
    knowledge = rl.load(tmp_path / "t.csv")
    model = rl.learn(knowledge, target="late", learner=learner)
    assert not re.search(r"(\w+) > 11, \1 <= 12", str(model))
    assert list(model.predict(knowledge).values()) == ["yes" if each == 12 else "no" for each in days]


def test_a_helper_names_the_number():
    member, visit = Variable("R"), Variable("visit 0")
    place = Place("visit", "visits", visit, (Atom("by", (visit, member)),), True)
    floor = Field(0, "floor", Numeric("floor", np.arange(7.0)), Atom("floor", (visit, VALUE)))
    filters = Filter(floor, ">", 3), Filter(floor, "<=", 4)
    feature = Feature(Chain((member,), (), (place,), (floor,)), Aggregation("exists", 0), filters)
    assert show(helper_rules(feature, "h", FreshNames())[0]) == "h(R) :- by(Visit, R), floor(Visit, 4)."
