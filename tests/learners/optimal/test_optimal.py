"""`optimal` finds what brute force finds, and claims a proof only when it has one."""

import os
import random
import re
import subprocess
import sys
from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest

import rulelearn as rl
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Atom, Predicate, Rule
from rulelearn.learners.contract import Hypothesis
from rulelearn.learners.optimal import fit_relation, induction
from rulelearn.learners.optimal.selection import Candidate, Prices, Selection
from rulelearn.learners.optimal.settings import OptimalSettings
from rulelearn.search import skeletons
from rulelearn.search.budget import Budget, Run
from rulelearn.tasks.bias import Bias, Mode, Slot
from rulelearn.tasks.relational import relational_task
from tests.learners.optimal.brute_force import coverages, programs

KB = Path(__file__).parents[3] / "kb"
THING = Slot("thing", 9)
COLOUR = Slot("colour", 2, takes_constant=True, is_attribute=True)
WEIGHT = Slot("weight", 3, is_quantity=True, is_attribute=True)
BODY = {"big": (THING,), "next": (THING, THING), "colour": (THING, COLOUR), "weight": (THING, WEIGHT)}
HEADS = [(THING,), (THING, THING), (THING, COLOUR)]


def random_task(seed):
    """Labels are those of up to two rules of the space. For an odd seed, some are then flipped."""
    chance, head = random.Random(seed), HEADS[seed % 3]
    things = [f"t{number}" for number in range(14 if len(head) == 1 else 7)]
    values = {"thing": things, "colour": ["red", "blue"], "weight": [1, 2, 3]}
    facts = {}
    for name in chance.sample(list(BODY), 3 if len(head) == 1 else 2):
        rows = list(product(*(values[slot.type] for slot in BODY[name])))
        facts[name] = chance.sample(rows, len(things) if len(BODY[name]) > 1 else len(things) // 2)
    modes = tuple(Mode(Predicate(name, len(BODY[name])), BODY[name]) for name in facts)
    bias = Bias(
        Mode(Predicate("goal", len(head)), head),
        modes,
        recursion=False,
        invention=False,
        most_variables=len(head) + chance.randint(1, 2),
        most_literals=3 if seed % 4 == 0 else 2,
        most_rules=2,
    )
    examples, negation = chance.sample(list(product(*(values[slot.type] for slot in head))), 14), seed % 5 < 3
    smallest = coverages(bias, facts, examples, bias.most_variables, bias.most_literals, negation)
    proper = sorted(sorted(each) for each in smallest if 1 < len(each) < 7)
    positives = {example for each in chance.choices(proper, k=2) for example in each}
    positives ^= set(chance.sample(examples, seed % 2))
    lines = [f"{name}({', '.join(map(str, row))})." for name, rows in facts.items() for row in rows]
    lines += [f"{'pos' if each in positives else 'neg'}(goal({', '.join(each)}))." for each in examples]
    knowledge = Knowledge()
    knowledge.add_text("\n".join(lines))
    task = replace(relational_task(knowledge, bias.head.predicate), bias=bias)
    return task, negation, {(size, len(positives ^ derived)) for size, derived in programs(smallest, 2)}


def size_and_mistakes(task, rules):
    """As the engine evaluates them."""
    mistakes = task.examples.positives
    if rules:
        derived = task.knowledge.view(rules=rules).relation(task.target)
        covered = derived.index(tuple(range(derived.arity))).contains(task.examples.columns)
        mistakes = int((covered != task.examples.is_positive).sum())
    return sum(1 + len(rule.body) for rule in rules), mistakes


@pytest.mark.parametrize("seed", range(24))
@pytest.mark.slow
def test_a_proved_program_is_as_good_as_the_best_of_all(seed, monkeypatch):
    task, negation, outcomes = random_task(seed)
    if seed % 7 < 4:
        monkeypatch.setattr(induction.relations, "fit_relation", lambda *_: Hypothesis(()))
    consistent = [size for size, mistakes in outcomes if not mistakes]
    for noise in (False, True):
        found = fit_relation(task, OptimalSettings(negation=negation, noise=noise), Run())
        outcome = size_and_mistakes(task, found.statements)
        assert found.notes[1].startswith(f"size {outcome[0]}, proved best")
        if any("outside the bounds" in each for each in found.notes):
            assert sum(outcome) <= (min(consistent) if consistent and not noise else min(map(sum, outcomes)))
        elif consistent and not noise:
            assert outcome == (min(consistent), 0)
        else:
            assert sum(outcome) == min(map(sum, outcomes))


@pytest.mark.parametrize("seed", range(60))
def test_branch_and_bound_chooses_the_cheapest_set(seed):
    chance = random.Random(seed)
    prices, most = chance.choice([Prices(1, 1, 1), Prices(1, 50, 50), Prices(5, 5, 2)]), chance.randint(1, 4)
    sizes = {
        frozenset(chance.sample(range(30), 12)) | {*chance.sample(range(30, 36), chance.randint(0, 2))}: chance.randint(
            2, 5
        )
        for _ in range(14)
    }
    selection, budget = Selection(prices, 30, most, 10_000), Budget(1e9, Run())
    for covered, size in sizes.items():
        wrong, right = divmod(sum(1 << each for each in covered), 1 << 30)
        selection.add(Candidate(Rule(Atom("p")), size, right, wrong), budget)
    selection.choose(budget)
    positives = set(range(30))
    assert selection.cost == min(
        prices.literal * size + prices.missed * len(positives - derived) + prices.wrong * len(derived - positives)
        for size, derived in programs(sizes, most)
    )


def trains(**settings):
    return str(rl.learn(rl.load(KB / "trains.dl"), learner="optimal", **settings))


def test_a_spent_budget_keeps_the_greedy_program_and_claims_nothing():
    text = trains(effort=0)
    assert "covers 5 of 5 positive examples and 0 of 5" in text
    assert "not proved best: the search was cut short" in text


def test_a_timeout_claims_nothing():
    with pytest.warns(rl.RulelearnWarning, match="timeout"):
        assert "not proved best" in trains(timeout=0)


def test_a_skipped_join_claims_nothing(monkeypatch):
    monkeypatch.setattr(skeletons, "MOST_COMPLETE_BINDINGS", 12)
    assert "not proved best: joins of over" in trains()


def test_a_sampled_world_claims_nothing():
    kb = rl.load()
    kb.add("".join(f"next(n{each}, n{(each + 1) % 100}). back(n{(each + 1) % 100}, n{each}). " for each in range(100)))
    text = str(rl.learn(kb, target="back/2", learner="optimal"))
    assert "back(X, Y) :- next(Y, X)." in text
    assert "not proved best: the search was complete, but on a sample" in text


def test_bounds_that_are_set_hold_for_the_greedy_program_too():
    text = trains(literals=2, rules=1)  # with a second rule, an invented predicate would fit
    assert "no program within the bounds is consistent" in text
    assert "closed(C), short(C)" not in text


def test_things_are_not_listed_by_name():
    assert not re.search(r"\b(t\d+|c\d+[a-z])\b", trains(literals=2))


def test_a_column_is_refused():
    with pytest.raises(rl.RulelearnError, match="the optimal learner learns a relation"):
        rl.learn(rl.load(KB / "tennis.csv"), target="play", learner="optimal")


def test_the_bytes_do_not_depend_on_the_hash_seed():
    script = (
        f"import rulelearn as rl; print(rl.learn(rl.load({str(KB / 'trains.dl')!r}), learner='optimal', literals=2))"
    )
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    assert (
        subprocess.check_output([sys.executable, "-c", script], env=environment, text=True) == trains(literals=2) + "\n"
    )
