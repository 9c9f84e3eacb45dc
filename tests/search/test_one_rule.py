"""What the search prefers, what it leaves out, and the limits that it keeps to."""

import random
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from rulelearn.knowledge import Knowledge
from rulelearn.language.printer import show
from rulelearn.language.syntax import Predicate, variables
from rulelearn.learners.rules.relations import Induction
from rulelearn.learners.rules.settings import RuleSettings
from rulelearn.search.budget import Run
from rulelearn.search.coverage import Coverage
from rulelearn.search.one_rule import RuleSearch
from rulelearn.search.rewriting import readable
from rulelearn.search.settings import SearchSettings
from rulelearn.tasks.relational import relational_task


def task_of(background, labels):
    knowledge = Knowledge()
    examples = (f"{'pos' if label else 'neg'}(t({thing}))" for thing, label in labels.items())
    knowledge.add_text("".join(f"{fact}.\n" for fact in (*background, *examples)))
    return relational_task(knowledge, Predicate("t", 1))


def program_of(task):
    return Induction(task, RuleSettings(), Run()).best_program()


def text_of(task):
    return "\n".join(show(readable(rule)) for rule in program_of(task).rules)


def trains():
    """A train is positive if it has a long, open car, or a red one and a heavy one."""
    draw, background, labels = random.Random(1), [], {}
    for train in range(300):
        cars = [{kind for kind in ("long", "open", "red", "heavy") if draw.random() < 0.3} for _ in range(3)]
        for number, kinds in enumerate(cars):
            background += [f"car(t{train}, c{train}_{number})", *(f"{k}(c{train}_{number})" for k in sorted(kinds))]
        labels[f"t{train}"] = any({"long", "open"} <= car for car in cars) or {"red", "heavy"} <= set().union(*cars)
    return task_of(background, labels)


@pytest.mark.parametrize(("limit", "most"), [("most_literals", 3), ("most_variables", 2), ("most_rules", 1)])
def test_the_limits_of_a_bias_are_kept(limit, most):
    def size(rules):
        return {
            "most_literals": max(len(rule.body) for rule in rules),
            "most_variables": max(len(set(variables(rule.head, *rule.body))) for rule in rules),
            "most_rules": len(rules),
        }[limit]

    task = trains()
    assert size(program_of(task).rules) > most
    assert size(program_of(replace(task, bias=replace(task.bias, **{limit: most}))).rules) <= most


@pytest.mark.parametrize(("members", "is_named"), [(12, False), (120, True)])
def test_an_entity_is_named_only_if_many_positives_share_it(members, is_named):
    course = {person: 0 if person < members else 1 + person % 49 for person in range(600)}
    background = [f"takes(p{person}, c{each})" for person, each in course.items()]
    background += [f"level(c{each}, l{each % 2})" for each in range(50)]
    background += [f"keen(p{person})" for person in range(500, 600)]
    text = text_of(task_of(background, {f"p{person}": course[person] == 0 or person >= 500 for person in course}))
    assert "keen(X)" in text
    assert ("c0" in text) == is_named


def test_a_negated_value_needs_a_value_unless_an_example_shows_otherwise():
    colours = ["red", "green", "blue", "grey", "pink"]
    things = list(enumerate(product(colours, (True, False), range(8))))
    background = [f"colour(x{number}, {colour})" for number, (colour, _, _) in things]
    background += [f"{'big' if is_big else 'small'}(x{number})" for number, (_, is_big, _) in things]
    labels = {f"x{number}": is_big and colour != "red" for number, (colour, is_big, _) in things}

    assert "colour(X, _)" not in text_of(task_of(background, labels))
    assert "colour(X, _)" in text_of(task_of([*background, "small(plain)"], labels | {"plain": False}))
    assert "colour(X, _)" not in text_of(task_of([*background, "big(plain)"], labels | {"plain": True}))


@pytest.mark.parametrize("heavy", ["red", "long"])
def test_an_example_of_weight_three_is_three_examples(heavy):
    def best_rule(copies, weight):
        kinds = {f"{kind}{number}_{copy}": kind for kind in ("red", "long", "plain") for number in range(20)
                 for copy in range(copies if kind == heavy else 1)}  # fmt: skip
        background = [fact for each, kind in kinds.items() for fact in (f"car({each}, c{each})", f"{kind}(c{each})")]
        task = task_of(background, {each: kind != "plain" for each, kind in kinds.items()})
        things = task.dictionary.decode_all(task.examples.columns[0])
        weights = weight and np.array([weight if kinds[each] == heavy else 1.0 for each in things])
        search = RuleSearch(Coverage(task), SearchSettings(negation=False), Run())
        found = search.learn_one_rule(search.goal(task.examples.is_positive, tolerance=0, weights=weights))
        return show(readable(found.rule)), found.saving

    (rule, saving), (copied_rule, copied_saving) = best_rule(1, 3.0), best_rule(3, None)
    assert f"{heavy}(" in rule
    assert (rule, saving) == (copied_rule, pytest.approx(copied_saving))
