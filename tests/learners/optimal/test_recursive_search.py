"""With recursion too, a proved program is as good as the best that brute force finds."""

import random
from dataclasses import replace
from itertools import combinations, pairwise, product

import pytest

import rulelearn as rl
from rulelearn.knowledge import Knowledge
from rulelearn.language.parser import parse_program
from rulelearn.language.syntax import Predicate
from rulelearn.learners.contract import Hypothesis
from rulelearn.learners.optimal import fit_relation, induction
from rulelearn.learners.optimal.settings import OptimalSettings
from rulelearn.search.budget import Run
from rulelearn.tasks.bias import Bias, Mode
from rulelearn.tasks.relational import relational_task
from tests.learners.optimal.brute_force import coverages, programs
from tests.learners.optimal.test_optimal import KB, THING, size_and_mistakes

THINGS = [f"t{number}" for number in range(12)]
ARITIES = {"big": 1, "next": 2, "goal": 1}


def plain_rules():
    """For goal(0), on the variables 0 and 1: each body of up to two atoms that is linked to the head."""
    calls = [(name, used) for name, arity in ARITIES.items() for used in product((0, 1), repeat=arity)]
    for body in (*combinations(calls, 1), *combinations(calls, 2)):
        uses = [set(used) for _, used in body]
        if {0, 1} in uses or all(each == {0} for each in uses):
            yield body


def fixpoint(bodies, facts):
    known = {**facts, "goal": set()}
    for _ in THINGS:
        rows = list(product(THINGS, repeat=2))
        holds = (r for r in rows for b in bodies if all(tuple(r[at] for at in used) in known[n] for n, used in b))
        if (found := {row[:1] for row in holds}) == known["goal"]:
            break
        known["goal"] = found
    return known["goal"]


def reaching_task(seed):
    """The things that lead to a big one, or from one. Some are no examples, and for an odd seed a label is flipped."""
    chance = random.Random(seed)
    order = chance.sample(THINGS, len(THINGS))
    links = [pair for at, pair in enumerate(pairwise(order)) if at != 8]
    facts = {
        "big": {(order[chance.choice([0, 8])],)},
        "next": {each[:: chance.choice([1] * 9 + [-1])] for each in links},
    }
    truth = max(
        (fixpoint([[("big", (0,))], [("next", way), ("goal", (1,))]], facts) for way in ((0, 1), (1, 0))), key=len
    )
    examples = [(each,) for each in (order[-1], *chance.sample(order[:-1], 9))]
    positives = (truth & set(examples)) ^ set(examples[1 : 1 + seed % 2])
    lines = [f"{name}({', '.join(row)})." for name, rows in facts.items() for row in sorted(rows)]
    lines += [f"{'pos' if each in positives else 'neg'}(goal({each[0]}))." for each in examples]
    knowledge = Knowledge()
    knowledge.add_text("\n".join(lines))
    *body, head = (Mode(Predicate(name, arity), (THING,) * arity) for name, arity in ARITIES.items())
    bias = Bias(head, tuple(body), invention=False, most_variables=2, most_literals=2, most_rules=2)
    flat = programs(coverages(bias, facts, examples, 2, 2, False), 2)
    pairs = ((sum(len(b) + 1 for b in two), fixpoint(two, facts)) for two in combinations(plain_rules(), 2))
    outcomes = {(size, len(positives ^ (derived & set(examples)))) for size, derived in (*flat, *pairs)}
    return replace(relational_task(knowledge, head.predicate), bias=bias), outcomes


@pytest.mark.parametrize("seed", range(6))
def test_a_proved_program_is_as_good_as_the_best_recursive_one(seed, monkeypatch):
    monkeypatch.setattr(induction.relations, "fit_relation", lambda *_: Hypothesis(()))
    task, outcomes = reaching_task(seed)
    consistent = [size for size, mistakes in outcomes if not mistakes]
    for noise in (False, True):
        found = fit_relation(task, OptimalSettings(negation=False, noise=noise), Run())
        outcome = size_and_mistakes(task, found.statements)
        assert found.notes[1].startswith(f"size {outcome[0]}, proved best: ")
        if consistent and not noise:
            assert outcome == (min(consistent), 0)
        else:
            assert sum(outcome) == min(map(sum, outcomes))


def ancestors(**settings):
    return str(rl.learn(rl.load(KB / "family.dl", KB / "ancestor_examples.dl"), learner="optimal", **settings))


def test_ancestor_is_proved_smallest():
    assert "size 5, proved best: the smallest consistent program" in ancestors()


def test_a_better_program_outside_the_bounds_is_kept_and_said_to_be(monkeypatch):
    text = "ancestor(X, Y) :- up(X, Y). up(X, Y) :- parent(X, Y). up(X, Y) :- parent(X, Z), up(Z, Y)."
    monkeypatch.setattr(induction.relations, "fit_relation", lambda *_: Hypothesis(tuple(parse_program(text, ""))))
    model = ancestors(literals=1)
    assert "covers 18 of 18 positive examples and 0 of" in model
    assert "outside the bounds: it invents a predicate" in model
    assert "size 5, proved best" in ancestors()
