"""Whatever the search may try on facts has the same values on arrays as its helper rules have in the engine."""

import random

import numpy as np

from rulelearn.features.aggregates.naming import feature_name
from rulelearn.features.aggregates.refinement import Refinements
from rulelearn.features.helper_rules import helper_rules
from rulelearn.features.propositionalisation.chains import joins
from rulelearn.knowledge import Knowledge
from rulelearn.language.names import FreshNames
from rulelearn.language.parser import parse_program
from rulelearn.language.printer import show_program
from rulelearn.language.syntax import Atom, Predicate, Variable
from rulelearn.tasks.relational import relational_task


def school(draw):
    facts = []
    for course in (f"c{number}" for number in range(8)):
        facts += [f"hours({course}, {draw.choice([1.5, 2.25, 3, 4.5, 7, 8, 'unknown'])})."]
        facts += [f"room({course}, {draw.randint(100, 140)}.5). topic({course}, {draw.choice('abc')})." for _ in "12"]
        facts += [f"hard({course})."] if draw.random() < 0.5 else []
        for student in (f"s{number}" for number in range(6)):
            facts += [f"mark({student}, {course}, {draw.randint(1, 9)}.25)." for _ in range(draw.randint(0, 2))]
            facts += [f"{draw.choice(['pos', 'neg'])}(likes({student}, {course}))."]
    return " ".join(facts)


def test_helpers_give_the_values_of_the_arrays():
    draw, knowledge, head = random.Random(0), Knowledge(), (Variable("X"), Variable("Y"))
    knowledge.add_text(f"{school(draw)} row(X, Y) :- pos(likes(X, Y)). row(X, Y) :- neg(likes(X, Y)).")
    task = relational_task(knowledge, Predicate("likes", 2))
    examples = [tuple(task.dictionary.decode_all(each)) for each in task.examples.columns.T]
    for join in joins(task, head, Atom("row", head)):
        space = Refinements(join)
        feature = draw.choice(list(space.starts()))
        for _ in range(25):
            rules = helper_rules(feature, feature_name(feature), FreshNames())
            view = knowledge.view(rules=parse_program(text := show_program(rules)))
            facts = map(task.dictionary.decode_all, view.relation(rules[0].head.predicate).columns.T)
            values = {tuple(fact[:2]): [*fact, 1][2] for fact in facts}
            absent = 0 if feature.aggregation.function == "exists" else np.nan
            expected = [values.get(each, absent) for each in examples]
            np.testing.assert_allclose(join.values(feature), expected, err_msg=text)
            near = list(space.neighbours(feature))
            feature = draw.choice(draw.choice([near, [each for each in near if each.filters == feature.filters]]))
